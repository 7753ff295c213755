#include "tools/wayfare/question.h"

#include <string.h>
#include <sys/stat.h>

#include "tools/wayfare/picture/picture.h"

static bool same_file(const char *one, const char *other)
{
    struct stat a, b;
    return stat(one, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

/* The same route with its turns: walks that have only their ends would be drawn through walls. */
static wf_status ask_for_turns(const wf_question *question, json_t **reply, wf_error *error)
{
    json_object_del(question->request, "path");
    WF_TRY(wf_endpoint_ask(question->endpoint, question->request, reply, error));
    return wf_reply_failure(*reply) ? wf_fail(error, WF_INTERNAL, "%s", wf_reply_message(*reply)) : WF_OK;
}

static wf_status save_picture(const wf_question *question, wf_error *error)
{
    const wf_arguments *arguments = question->arguments;
    const char *file = wf_argument_text(arguments, "svg"), *path = wf_argument_text(arguments, "path");
    if (!file)
        return WF_OK;
    if (same_file(file, wf_argument_text(arguments, "WORLD|URL")))
        return wf_fail(error, WF_BAD_REQUEST, "--svg would overwrite the world file %s", file);
    json_t *turns = NULL;
    wf_journey journey = {.from = wf_argument_text(arguments, "FROM"), .to = wf_argument_text(arguments, "TO")};
    wf_status status = path && strcmp(path, "ends") == 0 ? ask_for_turns(question, &turns, error) : WF_OK;
    if (status == WF_OK)
        status = wf_journey_read(&journey, turns ? turns : question->reply, error);
    if (status == WF_OK)
        status = wf_picture_save(file, &journey, question->endpoint, error);
    wf_array_free(&journey.steps);
    json_decref(turns);
    return status;
}

static int run(const wf_arguments *arguments)
{
    return wf_question_run(arguments, save_picture, wf_show_itinerary);
}

const wf_command wf_command_route = {
    .name = "route",
    .summary = "find the quickest trip between two points",
    .about = "Finds the quickest trip between two points of the world, and prints it walk by walk and link by link. "
             "The exit status is 1 if there is no way.",
    .operands =
        {
            WF_OPERAND_WORLD,
            {.name = "FROM", .key = "from", .type = WF_VALUE_POSITION, .help = "the start: a place, or zone:x,y[,z]"},
            {.name = "TO", .key = "to", .type = WF_VALUE_POSITION, .help = "the goal, written the same way"},
        },
    .options =
        {
            {.name = "path",
             .key = "path",
             .value = "turns|cells|ends",
             .type = WF_VALUE_CHOICE,
             .help = "list each walk's turns, all its cells, or only its ends"},
            {.name = "snap",
             .key = "snap",
             .value = "DISTANCE",
             .type = WF_VALUE_NUMBER,
             .most = 1e9,
             .help = "how far off the floor FROM and TO may be (default: the zone's own setting)"},
            {.name = "algorithm",
             .key = "algorithm",
             .value = "auto|exact",
             .type = WF_VALUE_CHOICE,
             .help = "exact takes longer, for the very shortest walks on navmeshes too"},
            WF_OPTION_RADIUS,
            {.name = "svg", .value = "FILE", .help = "also draw the trip, one panel for each zone"},
            WF_OPTION_JSON,
            WF_OPTION_TIMEOUT,
        },
    .examples =
        {
            "wayfare route demo.world lighthouse vault",
            "wayfare route demo.world town:16,42 wilds:36,78 --path turns",
            "wayfare route demo.world inn grotto --svg trip.svg",
            "wayfare route demo.world inn lighthouse --json",
        },
    .run = run,
};
