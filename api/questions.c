/* Routes and chains: checks what the caller gave, and hands it to the planner. */
#include "api/sized.h"
#include "api/snap.h"
#include "core/error.h"
#include "core/text.h"
#include "hierarchy/plan/planner.h"

static wf_status check_call(const wf_planner *planner, const wf_trip *const *trip, wf_error *error)
{
    return planner && trip
               ? WF_OK
               : wf_fail(error, WF_BAD_REQUEST, "a question needs a planner, and somewhere to put the trip");
}

static wf_status set_traveller(wf_planner *planner, const wf_traveller *given, wf_error *error)
{
    wf_traveller traveller = WF_TRAVELLER_INIT;
    WF_TRY(wf_sized_read(&traveller, given, error));
    if (traveller.radius != WF_UNSET && !(traveller.radius >= 0 && traveller.radius <= WF_MAX_RADIUS))
        return wf_fail(error, WF_BAD_REQUEST, "radius must be from 0 to %g, not %g", WF_MAX_RADIUS, traveller.radius);
    planner->question.walker.radius = traveller.radius == WF_UNSET ? 0 : traveller.radius;
    return WF_OK;
}

static wf_status set_point(wf_planner *planner, wf_side side, const wf_position *position, double snap, wf_error *error)
{
    planner->ends[side].anywhere = false;
    return wf_world_locate(planner->world, position, snap, &planner->ends[side].location, error);
}

wf_status wf_route(wf_planner *planner, const wf_position *from, const wf_position *to, const wf_route_options *options,
                   const wf_trip **trip, wf_error *error)
{
    wf_route_options chosen = WF_ROUTE_OPTIONS_INIT;
    WF_TRY(check_call(planner, trip, error));
    WF_TRY(wf_sized_read(&chosen, options, error));
    WF_TRY(wf_check_snap(chosen.snap, error));
    if ((unsigned)chosen.path > WF_PATH_ENDS)
        return wf_fail(error, WF_BAD_REQUEST, "there is no path shape %u", (unsigned)chosen.path);
    if ((unsigned)chosen.algorithm > WF_ALGORITHM_EXACT)
        return wf_fail(error, WF_BAD_REQUEST, "there is no algorithm %u", (unsigned)chosen.algorithm);
    WF_TRY(set_point(planner, WF_FORWARD, from, chosen.snap, error));
    WF_TRY(set_point(planner, WF_BACKWARD, to, chosen.snap, error));
    planner->question =
        (wf_question){.by = WF_BY_COST, .shape = chosen.path, .walker.exact = chosen.algorithm == WF_ALGORITHM_EXACT};
    WF_TRY(set_traveller(planner, chosen.traveller, error));
    return wf_plan(planner, trip, error);
}

static wf_status set_zone_or_point(wf_planner *planner, wf_side side, const wf_position *position, wf_error *error)
{
    const wf_world *world = planner->world;
    if (!position || !position->name || position->axes != 0)
        return set_point(planner, side, position, WF_ZONE_SNAP, error);
    const uint32_t zone = wf_names_find(&world->zone_names, position->name);
    if (zone != WF_NONE) {
        planner->ends[side].anywhere = true;
        planner->ends[side].location = (wf_location){.zone = zone};
        return WF_OK;
    }
    if (wf_names_find(&world->place_names, position->name) != WF_NONE)
        return set_point(planner, side, position, WF_ZONE_SNAP, error);
    wf_suggester suggester;
    wf_suggest_begin(&suggester, position->name);
    wf_names_offer(&world->zone_names, &suggester);
    wf_names_offer(&world->place_names, &suggester);
    return wf_fail(error, WF_UNKNOWN_NAME, "there is no zone or place %s%s", wf_quote(position->name).text,
                   wf_suggest_hint(&suggester).text);
}

wf_status wf_chain(wf_planner *planner, const wf_position *from, const wf_position *to, const wf_chain_options *options,
                   const wf_trip **trip, wf_error *error)
{
    wf_chain_options chosen = WF_CHAIN_OPTIONS_INIT;
    WF_TRY(check_call(planner, trip, error));
    WF_TRY(wf_sized_read(&chosen, options, error));
    if ((unsigned)chosen.by > WF_BY_PRICE)
        return wf_fail(error, WF_BAD_REQUEST, "there is no chain measure %u", (unsigned)chosen.by);
    WF_TRY(set_zone_or_point(planner, WF_FORWARD, from, error));
    WF_TRY(set_zone_or_point(planner, WF_BACKWARD, to, error));
    planner->question = (wf_question){.by = chosen.by, .shape = WF_PATH_ENDS, .links_only = true};
    WF_TRY(set_traveller(planner, chosen.traveller, error));
    return wf_plan(planner, trip, error);
}
