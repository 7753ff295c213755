#include <string.h>

#include "tools/wayfare/check/findings.h"
#include "tools/wayfare/words.h"

static const char *const severity_words[] = {"note", "warning", "error"};
static const size_t most_shown[] = {3, 10, 50}; /* of each code, by severity */

wf_severity wf_severity_named(const char *word)
{
    return strcmp(word, "note") == 0 ? WF_NOTE : strcmp(word, "warning") == 0 ? WF_WARNING : WF_ERROR;
}

static void print_finding(const json_t *finding, const char *folder, wf_severity severity)
{
    const json_t *source = json_object_get(finding, "source");
    const json_int_t line = json_integer_value(json_object_get(source, "line"));
    if (source && folder) {
        wf_print_text(stdout, folder);
        fputs(folder[strlen(folder) - 1] == '/' ? "" : "/", stdout);
    }
    wf_print_text(stdout, source ? wf_text_at(source, "file") : "wayfare");
    if (line > 0)
        printf(":%lld", (long long)line);
    printf(": %s: ", severity_words[severity]);
    wf_print_text(stdout, wf_text_at(finding, "message"));
    printf(" [%s]\n", wf_say_name(wf_text_at(finding, "code")).text);
}

/* Prints the findings that share the code of the first, marks them, and returns how many there are. */
static size_t print_findings_like(const json_t *findings, size_t first, bool *done, const char *folder, bool all)
{
    const char *code = wf_text_at(json_array_get(findings, first), "code");
    const wf_severity severity = wf_severity_named(wf_text_at(json_array_get(findings, first), "severity"));
    const size_t most = all ? SIZE_MAX : most_shown[severity];
    size_t count = 0;
    for (size_t i = first; i < json_array_size(findings); i++) {
        if (strcmp(wf_text_at(json_array_get(findings, i), "code"), code) != 0)
            continue;
        if (count++ < most)
            print_finding(json_array_get(findings, i), folder, severity);
        done[i] = true;
    }
    if (count > most)
        printf("  and %zu more [%s]; --all lists them\n", count - most, wf_say_name(code).text);
    putchar('\n');
    return count;
}

wf_status wf_print_findings(const json_t *reply, const char *folder, bool all, wf_error *error)
{
    const json_t *findings = json_object_get(reply, "findings");
    bool *done = wf_allocate(bool, json_array_size(findings));
    if (!done)
        return wf_fail_memory(error);
    size_t counts[WF_COUNT_OF(severity_words)] = {0};
    for (int severity = WF_ERROR; severity >= WF_NOTE; severity--)
        for (size_t i = 0; i < json_array_size(findings); i++)
            if (!done[i] && (int)wf_severity_named(wf_text_at(json_array_get(findings, i), "severity")) == severity)
                counts[severity] += print_findings_like(findings, i, done, folder, all);
    free(done);
    printf("%s, %s, %s", wf_say_count(counts[WF_ERROR], "error").text, wf_say_count(counts[WF_WARNING], "warning").text,
           wf_say_count(counts[WF_NOTE], "note").text);
    static const char *const set_aside[] = {"ignored", "accepted"};
    for (size_t i = 0; i < WF_COUNT_OF(set_aside); i++) {
        const json_int_t count = json_integer_value(json_object_get(reply, set_aside[i]));
        if (count > 0)
            printf("; %lld %s", (long long)count, set_aside[i]);
    }
    puts(json_is_true(json_object_get(reply, "truncated")) ? "; there are more than a reply can hold" : "");
    return WF_OK;
}
