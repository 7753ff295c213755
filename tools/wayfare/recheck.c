#include "tools/wayfare/question.h"

#include "tools/wayfare/request.h"
#include "tools/wayfare/words.h"

static wf_status read_planned_route(const wf_question *question, wf_error *error)
{
    json_t *route;
    WF_TRY(wf_read_json_file(wf_argument_text(question->arguments, "FILE"), &route, error));
    const bool read = json_object_set(question->request, "legs", json_object_get(route, "legs")) == 0 &&
                      json_object_set(question->request, "revision", json_object_get(route, "revision")) == 0;
    json_decref(route);
    return read ? WF_OK
                : wf_fail(error, WF_BAD_REQUEST,
                          "a route needs \"legs\" and \"revision\", as `wayfare route --json` prints them");
}

static wf_status show_recheck(const wf_question *question, wf_error *error)
{
    (void)error;
    const json_t *reply = question->reply;
    printf("At revision %" JSON_INTEGER_FORMAT " the route ", json_integer_value(json_object_get(reply, "revision")));
    if (json_is_true(json_object_get(reply, "stands")))
        puts(json_is_true(json_object_get(reply, "best")) ? "stands" : "stands, but there may now be a better one");
    else
        printf("fails at leg %" JSON_INTEGER_FORMAT " of %zu: %s [%s]\n",
               json_integer_value(json_object_get(reply, "leg")) + 1,
               json_array_size(json_object_get(question->request, "legs")),
               wf_say_name(wf_text_at(reply, "cause")).text, wf_say_name(wf_text_at(reply, "name")).text);
    return WF_OK;
}

static int run(const wf_arguments *arguments)
{
    return wf_question_run(arguments, &(wf_stages){.prepare = read_planned_route, .show = show_recheck});
}

const wf_command wf_command_recheck = {
    .name = "recheck",
    .summary = "say whether a route still stands after edits",
    .about = "Checks a route against the edits made since it was planned, without searching. If it can no longer be "
             "taken, the exit status is 1.",
    .operands =
        {
            WF_OPERAND_WORLD,
            {.name = "FILE", .optional = true, .help = "what `wayfare route --json` printed (default: standard input)"},
        },
    .options = {WF_OPTION_JSON, WF_OPTIONS_SERVER, WF_OPTIONS_TRAVELLER},
    .examples = {"wayfare route demo.world inn mill --json | wayfare recheck demo.world"},
    .verdict = "stands",
    .run = run,
};
