#include "tools/wayfare/question.h"

#include "tools/wayfare/words.h"

/* Leaves one reply that holds them all. */
static wf_status ask_for_every_page(wf_question *question, wf_error *error)
{
    const bool needs_log = wf_argument_text(question->arguments, "since");
    WF_TRY((needs_log ? wf_endpoint_open_to_edit : wf_endpoint_open)(question->arguments, &question->endpoint, error));
    WF_TRY(wf_endpoint_ask(question->endpoint, question->request, &question->reply, error));
    for (json_t *next; (next = json_object_get(question->reply, "next"));) {
        json_t *page, *edits = json_object_get(question->reply, "edits");
        if (json_object_set(question->request, "after", next) != 0)
            return wf_fail_memory(error);
        WF_TRY(wf_endpoint_ask(question->endpoint, question->request, &page, error));
        const bool joined = wf_reply_failure(page) || (json_array_extend(edits, json_object_get(page, "edits")) == 0 &&
                                                       json_object_set(page, "edits", edits) == 0);
        json_decref(question->reply);
        question->reply = page;
        if (!joined)
            return wf_fail_memory(error);
    }
    return WF_OK;
}

static wf_status print_change(json_int_t revision, json_t *change, wf_error *error)
{
    printf("%8" JSON_INTEGER_FORMAT "  %-15s %s", revision, wf_say_name(wf_text_at(change, "do")).text,
           wf_say_name(wf_text_at(change, "name")).text);
    json_object_del(change, "do");
    json_object_del(change, "name");
    fputs(json_object_size(change) ? "  " : "\n", stdout);
    return json_object_size(change) ? wf_cli_print_json(change, error) : WF_OK;
}

static wf_status show_edits(const wf_question *question, wf_error *error)
{
    const json_t *edits = json_object_get(question->reply, "edits");
    const char *since = wf_argument_text(question->arguments, "since");
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(edits); i++)
        count += json_array_size(json_object_get(json_array_get(edits, i), "changes"));
    printf("Revision %" JSON_INTEGER_FORMAT ", with %s %s%s\n",
           json_integer_value(json_object_get(question->reply, "revision")), wf_say_count(count, "change").text,
           since ? "since " : "in force", since ? since : "");
    for (size_t i = 0; i < json_array_size(edits); i++) {
        const json_t *edit = json_array_get(edits, i), *changes = json_object_get(edit, "changes");
        for (size_t k = 0; k < json_array_size(changes); k++)
            WF_TRY(
                print_change(json_integer_value(json_object_get(edit, "revision")), json_array_get(changes, k), error));
    }
    return WF_OK;
}

static int run(const wf_arguments *arguments)
{
    return wf_question_run(arguments, &(wf_stages){.ask = ask_for_every_page, .show = show_edits});
}

const wf_command wf_command_edits = {
    .name = "edits",
    .summary = "list the changes made to a world",
    .about = "Lists the changes that are in force, oldest first, each with the revision that made it. What --json "
             "prints can be given to `wayfare edit`.",
    .operands = {WF_OPERAND_ADMIN},
    .options =
        {
            {.name = "since",
             .key = "since",
             .value = "REVISION",
             .type = WF_VALUE_WHOLE,
             .most = 1e15,
             .help = "list every change made after this revision instead"},
            WF_OPTION_JSON,
            WF_OPTIONS_SERVER,
            WF_OPTION_TOKEN,
        },
    .examples = {"wayfare edits demo.world", "wayfare edits demo.world --since 0 --json"},
    .run = run,
};
