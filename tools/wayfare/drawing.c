/* --svg: what to ask for, and where the picture may go. */
#include "tools/wayfare/journey.h"

#include <string.h>

#include "tools/wayfare/map_file.h"
#include "tools/wayfare/output.h"
#include "tools/wayfare/picture/picture.h"

static bool has_3d_walk(const json_t *route)
{
    const json_t *legs = json_object_get(route, "legs");
    for (size_t i = 0; i < json_array_size(legs); i++)
        if (json_array_size(json_array_get(json_object_get(json_array_get(legs, i), "points"), 0)) == 3)
            return true;
    return false;
}

/* The shape of path that the picture needs, if the reply's will not do. Walks that have only their ends would be drawn
 * through walls, and between its turns a 3D walk might be over a bridge or under it. */
static const char *shape_to_draw(const wf_question *question)
{
    const char *path = wf_argument_text(question->arguments, "path");
    if (path && strcmp(path, "smooth") == 0) /* any other shape would be another route */
        return NULL;
    const json_t *others = json_object_get(question->reply, "alternatives");
    for (size_t i = 0; i <= json_array_size(others); i++)
        if (has_3d_walk(i ? json_array_get(others, i - 1) : question->reply))
            return "cells";
    return path && strcmp(path, "ends") == 0 ? "turns" : NULL;
}

/* Only a route can show its search, and only a named algorithm has one to show. */
static bool has_search(const json_t *request)
{
    const char *algorithm = wf_text_at(request, "algorithm");
    return strcmp(wf_text_at(request, "op"), "route") == 0 && *algorithm && strcmp(algorithm, "auto") != 0 &&
           strcmp(algorithm, "exact") != 0;
}

wf_status wf_ask_for_picture(const wf_question *question, json_t **reply, wf_error *error)
{
    const char *shape = shape_to_draw(question);
    if ((shape && json_object_set_new(question->request, "path", json_string(shape)) != 0) ||
        (has_search(question->request) && json_object_set_new(question->request, "show_search", json_true()) != 0))
        return wf_fail_memory(error);
    const wf_status status = wf_endpoint_ask(question->endpoint, question->request, reply, error);
    json_object_del(question->request, "show_search");
    WF_TRY(status);
    return wf_reply_failure(*reply) ? wf_fail(error, WF_INTERNAL, "%s", wf_reply_message(*reply)) : WF_OK;
}

wf_status wf_check_picture_file(const wf_arguments *arguments, wf_error *error)
{
    const char *file = wf_argument_text(arguments, "svg");
    if (file && wf_is_same_file(file, wf_argument_text(arguments, arguments->command->operands[0].name)))
        return wf_fail(error, WF_BAD_REQUEST, "--svg would overwrite the %s file %s",
                       wf_is_map_file(file) ? "map" : "world", file);
    const char *track = wf_argument_text(arguments, "TRACK");
    if (file && track && wf_is_same_file(file, track))
        return wf_fail(error, WF_BAD_REQUEST, "--svg would overwrite the track %s", file);
    return WF_OK;
}

wf_status wf_save_picture(const wf_question *question, wf_error *error)
{
    const char *file = wf_argument_text(question->arguments, "svg");
    if (!file)
        return WF_OK;
    WF_TRY(wf_check_picture_file(question->arguments, error));
    json_t *redone = NULL;
    wf_plan plan = {.falls_short = false};
    const bool lacking = shape_to_draw(question) || has_search(question->request);
    wf_status status = lacking ? wf_ask_for_picture(question, &redone, error) : WF_OK;
    if (status == WF_OK)
        status = wf_plan_read(&plan, question, redone ? redone : question->reply, error);
    if (status == WF_OK)
        status = wf_picture_save(file, &plan, question->endpoint, error);
    wf_plan_free(&plan);
    json_decref(redone);
    return status;
}
