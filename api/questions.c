/* Routes and chains. */
#include <math.h>

#include "api/asking.h"
#include "api/route_request.h"
#include "api/sized.h"
#include "core/error.h"
#include "hierarchy/plan/timetable.h"

static wf_status ask_route(wf_planner *planner, const wf_position *from, const wf_position *to,
                           const wf_route_options *options, const wf_trip **trip, wf_error *error)
{
    wf_route_request request;
    WF_TRY(wf_begin_route(planner, trip, from, to, options, &request, error));
    WF_TRY(wf_answer_route(planner, &request, error));
    *trip = wf_store_seal(&planner->store, planner->held->revision);
    wf_route_options chosen = WF_ROUTE_OPTIONS_INIT;
    WF_TRY(wf_sized_read(&chosen, options, error));
    return !chosen.timed || wf_time_trip(planner, chosen.path) == WF_OK ? WF_OK : wf_fail_memory(error);
}

wf_status wf_route(wf_planner *planner, const wf_position *from, const wf_position *to, const wf_route_options *options,
                   const wf_trip **trip, wf_error *error)
{
    return wf_end_asking(planner, ask_route(planner, from, to, options, trip, error), error);
}

static wf_status ask_chain(wf_planner *planner, const wf_position *from, const wf_position *to,
                           const wf_chain_options *options, const wf_trip **trip, wf_error *error)
{
    wf_chain_options chosen = WF_CHAIN_OPTIONS_INIT;
    WF_TRY(wf_sized_read(&chosen, options, error));
    if ((unsigned)chosen.by > WF_BY_PRICE)
        return wf_fail(error, WF_BAD_REQUEST, "there is no chain measure %u", (unsigned)chosen.by);
    WF_TRY(wf_begin_asking(planner, trip, (wf_question){.by = chosen.by, .shape = WF_PATH_ENDS, .links_only = true},
                           chosen.traveller, error));
    wf_halt halts[2];
    WF_TRY(wf_find_zone_or_point(planner, from, &halts[0], error));
    WF_TRY(wf_find_zone_or_point(planner, to, &halts[1], error));
    wf_spare_halts(planner, halts, 2);
    const wf_limits limits = {planner->profile.budget, INFINITY};
    const wf_status status = wf_solve(planner, &halts[0], &halts[1], limits, &planner->store);
    if (status == WF_OK) {
        planner->store.trip.optimal =
            halts[0].anywhere ? !planner->world->approximate : wf_plans_optimally(planner, &halts[0].location);
        *trip = wf_store_seal(&planner->store, planner->held->revision);
        return WF_OK;
    }
    const wf_status reported = wf_report_failure(planner, status, &halts[0], &halts[1], error);
    if (status == WF_NO_ROUTE)
        wf_mention_limits(limits, error);
    return reported;
}

wf_status wf_chain(wf_planner *planner, const wf_position *from, const wf_position *to, const wf_chain_options *options,
                   const wf_trip **trip, wf_error *error)
{
    return wf_end_asking(planner, ask_chain(planner, from, to, options, trip, error), error);
}
