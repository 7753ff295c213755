#include <string.h>

#include "core/suggest.h"
#include "core/text.h"
#include "hierarchy/check/codes.h"
#include "tools/wayfare/check/findings.h"
#include "tools/wayfare/map_file.h"
#include "tools/wayfare/output.h"

#define CHECKED "SOURCE|WORLD|URL"

static wf_status vet_ignored_code(const char *code, wf_error *error)
{
    static const char *const codes[] = {WF_FLAW_KINDS(WF_FLAW_WORD)};
    wf_suggester suggester;
    wf_suggest_begin(&suggester, code);
    for (size_t i = 0; i < WF_COUNT_OF(codes); i++) {
        if (strcmp(codes[i], code) == 0)
            return WF_OK;
        wf_suggest_offer(&suggester, codes[i]);
    }
    return wf_fail(error, WF_BAD_REQUEST, "--ignore: no finding has the code %s%s", wf_quote(code).text,
                   wf_suggest_hint(&suggester).text);
}

static wf_status vet_check_options(const wf_question *question, wf_error *error)
{
    const wf_arguments *arguments = question->arguments;
    for (size_t i = 0; wf_argument_nth(arguments, "ignore", i); i++)
        WF_TRY(vet_ignored_code(wf_argument_nth(arguments, "ignore", i), error));
    if (wf_argument_text(arguments, "baseline") && wf_argument_text(arguments, "write-baseline"))
        return wf_fail(error, WF_BAD_REQUEST, "give either --baseline or --write-baseline");
    return WF_OK;
}

static bool is_ignored_finding(const wf_arguments *arguments, const json_t *finding)
{
    for (size_t i = 0; wf_argument_nth(arguments, "ignore", i); i++)
        if (strcmp(wf_argument_nth(arguments, "ignore", i), wf_text_at(finding, "code")) == 0)
            return true;
    return false;
}

/* Puts `kept`, which it takes over, in place of the reply's findings, and counts the rest under `key`. */
static wf_status narrow_findings(json_t *reply, json_t *kept, const char *key, wf_status status, wf_error *error)
{
    const size_t dropped = json_array_size(json_object_get(reply, "findings")) - json_array_size(kept);
    const bool set = json_object_set_new(reply, "findings", kept) == 0 &&
                     json_object_set_new(reply, key, json_integer((json_int_t)dropped)) == 0;
    return status == WF_OK && !set ? wf_fail_memory(error) : status;
}

static wf_status drop_ignored(const wf_question *question, wf_error *error)
{
    const json_t *findings = json_object_get(question->reply, "findings");
    json_t *kept = json_array();
    wf_status status = WF_OK;
    for (size_t i = 0; status == WF_OK && i < json_array_size(findings); i++)
        if (!is_ignored_finding(question->arguments, json_array_get(findings, i)) &&
            json_array_append(kept, json_array_get(findings, i)) != 0)
            status = wf_fail_memory(error);
    return narrow_findings(question->reply, kept, "ignored", status, error);
}

static wf_status drop_accepted(const wf_question *question, wf_error *error)
{
    const char *read = wf_argument_text(question->arguments, "baseline"),
               *written = wf_argument_text(question->arguments, "write-baseline");
    const json_t *findings = json_object_get(question->reply, "findings");
    if (!read && !written)
        return WF_OK;
    if (written && wf_is_same_file(written, wf_argument_text(question->arguments, CHECKED)))
        return wf_fail(error, WF_BAD_REQUEST, "the baseline would replace %s, which is being checked", written);
    json_t *fresh = json_array();
    const wf_status status =
        read ? wf_baseline_sift(read, findings, fresh, error) : wf_baseline_write(written, findings, error);
    return narrow_findings(question->reply, fresh, "accepted", status, error);
}

/* What a truncated reply left out may be of any severity. */
static bool passes_check(const wf_question *question)
{
    const char *least = wf_argument_text(question->arguments, "fail-on");
    if (least && strcmp(least, "never") == 0)
        return true;
    const json_t *findings = json_object_get(question->reply, "findings");
    for (size_t i = 0; i < json_array_size(findings); i++)
        if (wf_severity_named(wf_text_at(json_array_get(findings, i), "severity")) >=
            (least ? wf_severity_named(least) : WF_WARNING))
            return false;
    return !json_is_true(json_object_get(question->reply, "truncated"));
}

static wf_status ask_for_findings(wf_question *question, wf_error *error)
{
    WF_TRY(wf_endpoint_open_source(question->arguments, &question->endpoint, error));
    WF_TRY(wf_endpoint_ask(question->endpoint, question->request, &question->reply, error));
    if (wf_reply_failure(question->reply))
        return WF_OK;
    WF_TRY(drop_ignored(question, error));
    WF_TRY(drop_accepted(question, error));
    const bool set = json_object_set_new(question->reply, "passed", json_boolean(passes_check(question))) == 0;
    return set ? WF_OK : wf_fail_memory(error);
}

static wf_status show(const wf_question *question, wf_error *error)
{
    const char *checked = wf_argument_text(question->arguments, CHECKED);
    return wf_print_findings(question->reply, wf_is_source_folder(checked) ? checked : NULL,
                             wf_argument_text(question->arguments, "all") != NULL, error);
}

static int run(const wf_arguments *arguments)
{
    return wf_question_run(arguments,
                           &(wf_stages){.prepare = vet_check_options, .ask = ask_for_findings, .show = show});
}

const wf_command wf_command_check = {
    .name = "check",
    .summary = "find traps, loops, duplicates and other mistakes in a world",
    .about = "Lists what is probably a mistake in a world, by file and line, the gravest first. The exit status is 1 "
             "if there is a warning or an error.",
    .operands = {{.name = CHECKED, .help = "a folder of tables and maps, a world file, or a server's address"}},
    .options =
        {
            {.name = "fail-on",
             .value = "error|warning|note|never",
             .type = WF_VALUE_CHOICE,
             .help = "the least severity that gives exit status 1 (default: warning)"},
            {.name = "ignore", .value = "CODE", .repeats = true, .help = "leave out such findings; may be repeated"},
            {.name = "write-baseline", .value = "FILE", .help = "accept all of today's findings, and list them there"},
            {.name = "baseline", .value = "FILE", .help = "leave out the findings that are listed there"},
            {.name = "all", .help = "list every finding, not only the first few of each code"},
            WF_OPTION_JSON,
            WF_OPTIONS_SERVER,
        },
    .examples = {"wayfare check data/demo", "wayfare check demo.world --fail-on error --ignore in_wall --json"},
    .verdict = "passed",
    .run = run,
};
