#include "api/route_request.h"

#include <math.h>

#include "api/asking.h"
#include "api/obstacles.h"
#include "api/refusals.h"
#include "api/sized.h"
#include "core/error.h"
#include "core/text.h"

wf_status wf_check_route_options(const wf_route_options *options, wf_error *error)
{
    if ((unsigned)options->path > WF_PATH_SMOOTH)
        return wf_fail(error, WF_BAD_REQUEST, "there is no path shape %u", (unsigned)options->path);
    if ((unsigned)options->algorithm > WF_ALGORITHM_QUICK)
        return wf_fail(error, WF_BAD_REQUEST, "there is no algorithm %u", (unsigned)options->algorithm);
    if (options->max_cost != WF_UNSET && !(options->max_cost >= 0))
        return wf_fail(error, WF_BAD_REQUEST, "max_cost must be 0 or more, not %g", options->max_cost);
    if (!(options->within >= 0 && options->within <= WF_MAX_WITHIN))
        return wf_fail(error, WF_BAD_REQUEST, "within must be from 0 to %g, not %g", WF_MAX_WITHIN, options->within);
    if (options->alternatives > WF_MAX_ALTERNATIVES)
        return wf_fail(error, WF_TOO_LARGE, "a route may have at most %d alternatives, not %u", WF_MAX_ALTERNATIVES,
                       options->alternatives);
    if (options->via_count > WF_MAX_STOPS)
        return wf_fail(error, WF_TOO_LARGE, "via may have at most %d stops, not %zu", WF_MAX_STOPS, options->via_count);
    if (options->via_count > 0 && !options->via)
        return wf_fail(error, WF_BAD_REQUEST, "via_count is %zu, but via is missing", options->via_count);
    return WF_OK;
}

static wf_status find_stops(const wf_planner *planner, const wf_route_options *options, wf_halt *stops, wf_error *error)
{
    for (size_t i = 0; i < options->via_count; i++) {
        wf_error cause;
        const wf_status status = wf_find_point(planner, &options->via[i], options->snap, &stops[i], &cause);
        if (status != WF_OK)
            return wf_fail(error, status, "stop %zu: %s", i + 1, cause.message);
    }
    return WF_OK;
}

/* For a goal with no floor within `snap`. */
static wf_status find_floor_within(const wf_world *world, const wf_route_request *request, wf_location *goal,
                                   wf_error *error)
{
    const wf_zone *zone = &world->zones[goal->zone];
    const wf_ground *ground = zone->ground;
    const wf_point centre = wf_to_ground_axes(request->target, ground->up);
    const wf_barrier circle = wf_goal_circle(ground, centre, request->within);
    const wf_profile nobody = wf_onlooker(world);
    /* A grid measures its snap from the centre of a cell. */
    if (ground->kind->locate(ground, request->target, request->within + ground->grain, &goal->spot) &&
        wf_step_off_blocks(&nobody, request->target, request->within + ground->grain, goal) == WF_OK &&
        wf_zone_holds(zone, &circle, goal->spot.at))
        return WF_OK;
    return wf_fail(error, WF_OFF_MAP, "zone %s has no floor within %g of the goal, nor within its snap",
                   wf_quote(zone->def->name).text, request->within);
}

static wf_status find_goal(const wf_planner *planner, const wf_position *to, double snap, wf_route_request *request,
                           wf_error *error)
{
    wf_halt *goal = &request->halts[request->halt_count - 1];
    const wf_status status = wf_find_point(planner, to, snap, goal, error);
    if (status != WF_OK && (status != WF_OFF_MAP || request->within == 0))
        return status;
    request->target = to->axes ? (wf_point){to->at.x, to->at.y, to->axes == 3 ? to->at.z : 0} : goal->location.spot.at;
    return status == WF_OK ? WF_OK : find_floor_within(planner->held, request, &goal->location, error);
}

wf_status wf_begin_route(wf_planner *planner, const void *answer, const wf_position *from, const wf_position *to,
                         const wf_route_options *options, wf_route_request *request, wf_error *error)
{
    wf_route_options chosen = WF_ROUTE_OPTIONS_INIT;
    WF_TRY(wf_sized_read(&chosen, options, error));
    WF_TRY(wf_check_route_options(&chosen, error));
    wf_question question = wf_question_of(&chosen);
    question.timed = chosen.timed;
    if (chosen.timed && question.shape == WF_PATH_ENDS)
        question.shape = WF_PATH_TURNS;
    WF_TRY(wf_begin_asking_midway(planner, answer, question, &chosen, error));
    request->halt_count = chosen.via_count + 2;
    request->within = chosen.within;
    request->max_cost = chosen.max_cost == WF_UNSET ? INFINITY : chosen.max_cost;
    request->partial = chosen.partial;
    request->alternatives = chosen.alternatives;
    request->style = wf_style_of(&chosen);
    WF_TRY(wf_find_point(planner, from, chosen.snap, &request->halts[0], error));
    WF_TRY(find_stops(planner, &chosen, &request->halts[1], error));
    WF_TRY(find_goal(planner, to, chosen.snap, request, error));
    WF_TRY(wf_place_obstacles(planner, &chosen, request->halts, 1, error));
    wf_spare_halts(planner, request->halts, request->halt_count);
    return WF_OK;
}
