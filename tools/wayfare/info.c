#include "tools/wayfare/question.h"

#include "tools/wayfare/words.h"

/* Every number and text in the reply, so that a later server's additions show too. */
static wf_status show(const wf_question *question, wf_error *error)
{
    (void)error;
    for (void *at = json_object_iter(question->reply); at; at = json_object_iter_next(question->reply, at)) {
        const char *key = json_object_iter_key(at);
        const json_t *value = json_object_iter_value(at);
        if (json_is_string(value))
            printf("%-9s %s\n", wf_say_name(key).text, wf_say_name(json_string_value(value)).text);
        else if (json_is_number(value))
            printf("%-9s %s\n", wf_say_name(key).text, wf_say_number(json_number_value(value), 3).text);
    }
    return WF_OK;
}

static int run(const wf_arguments *arguments)
{
    return wf_question_run(arguments, &(wf_stages){.show = show});
}

const wf_command wf_command_info = {
    .name = "info",
    .summary = "describe a world or a running server",
    .about = "Shows a world's hash, revision and counts, and the version of the program that answers for it.",
    .operands = {WF_OPERAND_WORLD},
    .options = {WF_OPTION_JSON, WF_OPTIONS_SERVER},
    .examples = {"wayfare info demo.world", "wayfare info demo.world --json"},
    .run = run,
};
