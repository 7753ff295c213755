#include "tools/wayfare/question.h"

#include <string.h>
#include <sys/stat.h>

#include "tools/wayfare/picture/picture.h"

static bool same_file(const char *one, const char *other)
{
    struct stat a, b;
    return stat(one, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

/* The shape of path that the picture needs, if the reply's will not do. Walks that have only their ends would be drawn
 * through walls, and between its turns a 3D walk might be over a bridge or under it. */
static const char *shape_to_draw(const wf_question *question)
{
    const json_t *legs = json_object_get(question->reply, "legs");
    for (size_t i = 0; i < json_array_size(legs); i++)
        if (json_array_size(json_array_get(json_object_get(json_array_get(legs, i), "points"), 0)) == 3)
            return "cells";
    const char *path = wf_argument_text(question->arguments, "path");
    return path && strcmp(path, "ends") == 0 ? "turns" : NULL;
}

static wf_status ask_again(const wf_question *question, const char *shape, json_t **reply, wf_error *error)
{
    if (json_object_set_new(question->request, "path", json_string(shape)) != 0)
        return wf_fail_memory(error);
    WF_TRY(wf_endpoint_ask(question->endpoint, question->request, reply, error));
    return wf_reply_failure(*reply) ? wf_fail(error, WF_INTERNAL, "%s", wf_reply_message(*reply)) : WF_OK;
}

static wf_status save_picture(const wf_question *question, wf_error *error)
{
    const wf_arguments *arguments = question->arguments;
    const char *file = wf_argument_text(arguments, "svg"), *shape = shape_to_draw(question);
    if (!file)
        return WF_OK;
    if (same_file(file, wf_argument_text(arguments, "WORLD|URL")))
        return wf_fail(error, WF_BAD_REQUEST, "--svg would overwrite the world file %s", file);
    json_t *redone = NULL;
    wf_journey journey = {.from = wf_argument_text(arguments, "FROM"), .to = wf_argument_text(arguments, "TO")};
    wf_status status = shape ? ask_again(question, shape, &redone, error) : WF_OK;
    if (status == WF_OK)
        status = wf_journey_read(&journey, redone ? redone : question->reply, error);
    if (status == WF_OK)
        status = wf_picture_save(file, &journey, question->endpoint, error);
    wf_array_free(&journey.steps);
    json_decref(redone);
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
            WF_OPERAND_FROM,
            {.name = "TO", .key = "to", .type = WF_VALUE_POSITION, .help = "the goal, written the same way"},
        },
    .options =
        {
            {.name = "path",
             .key = "path",
             .value = "turns|cells|ends",
             .type = WF_VALUE_CHOICE,
             .help = "list each walk's turns, all its cells, or only its ends"},
            WF_OPTION_SNAP,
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
