/* Routes and chains. */
#include <math.h>

#include "api/asking.h"
#include "api/sized.h"
#include "core/error.h"

static wf_status answer(wf_planner *planner, const wf_halt *halts, const wf_trip **trip, wf_error *error)
{
    wf_spare_halts(planner, halts, 2);
    const wf_status status =
        wf_solve(planner, &halts[0], &halts[1], (wf_limits){planner->profile.budget, INFINITY}, &planner->store);
    if (status != WF_OK)
        return wf_report_failure(planner, status, &halts[0], &halts[1], error);
    *trip = wf_store_seal(&planner->store, planner->world->revision);
    return WF_OK;
}

wf_status wf_route(wf_planner *planner, const wf_position *from, const wf_position *to, const wf_route_options *options,
                   const wf_trip **trip, wf_error *error)
{
    wf_route_options chosen = WF_ROUTE_OPTIONS_INIT;
    WF_TRY(wf_sized_read(&chosen, options, error));
    if ((unsigned)chosen.path > WF_PATH_ENDS)
        return wf_fail(error, WF_BAD_REQUEST, "there is no path shape %u", (unsigned)chosen.path);
    if ((unsigned)chosen.algorithm > WF_ALGORITHM_EXACT)
        return wf_fail(error, WF_BAD_REQUEST, "there is no algorithm %u", (unsigned)chosen.algorithm);
    const wf_question question = {
        .by = WF_BY_COST, .shape = chosen.path, .exact = chosen.algorithm == WF_ALGORITHM_EXACT};
    WF_TRY(wf_begin_asking(planner, trip, question, chosen.traveller, error));
    wf_halt halts[2];
    WF_TRY(wf_find_point(planner->world, from, chosen.snap, &halts[0], error));
    WF_TRY(wf_find_point(planner->world, to, chosen.snap, &halts[1], error));
    return answer(planner, halts, trip, error);
}

wf_status wf_chain(wf_planner *planner, const wf_position *from, const wf_position *to, const wf_chain_options *options,
                   const wf_trip **trip, wf_error *error)
{
    wf_chain_options chosen = WF_CHAIN_OPTIONS_INIT;
    WF_TRY(wf_sized_read(&chosen, options, error));
    if ((unsigned)chosen.by > WF_BY_PRICE)
        return wf_fail(error, WF_BAD_REQUEST, "there is no chain measure %u", (unsigned)chosen.by);
    WF_TRY(wf_begin_asking(planner, trip, (wf_question){.by = chosen.by, .shape = WF_PATH_ENDS, .links_only = true},
                           chosen.traveller, error));
    wf_halt halts[2];
    WF_TRY(wf_find_zone_or_point(planner->world, from, &halts[0], error));
    WF_TRY(wf_find_zone_or_point(planner->world, to, &halts[1], error));
    return answer(planner, halts, trip, error);
}
