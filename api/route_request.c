#include "api/route_request.h"

#include <math.h>

#include "api/asking.h"
#include "api/sized.h"
#include "core/error.h"

static wf_status check_options(const wf_route_options *options, wf_error *error)
{
    if ((unsigned)options->path > WF_PATH_ENDS)
        return wf_fail(error, WF_BAD_REQUEST, "there is no path shape %u", (unsigned)options->path);
    if ((unsigned)options->algorithm > WF_ALGORITHM_EXACT)
        return wf_fail(error, WF_BAD_REQUEST, "there is no algorithm %u", (unsigned)options->algorithm);
    if (options->max_cost != WF_UNSET && !(options->max_cost >= 0))
        return wf_fail(error, WF_BAD_REQUEST, "max_cost must be 0 or more, not %g", options->max_cost);
    if (options->within != 0 || options->partial || options->alternatives || options->via_count)
        return wf_fail(error, WF_BAD_REQUEST,
                       "within, partial, via and alternatives are not supported by this version");
    return WF_OK;
}

wf_status wf_begin_route(wf_planner *planner, const void *answer, const wf_position *from, const wf_position *to,
                         const wf_route_options *options, wf_route_request *request, wf_error *error)
{
    wf_route_options chosen = WF_ROUTE_OPTIONS_INIT;
    WF_TRY(wf_sized_read(&chosen, options, error));
    WF_TRY(check_options(&chosen, error));
    const wf_question question = {
        .by = WF_BY_COST, .shape = chosen.path, .exact = chosen.algorithm == WF_ALGORITHM_EXACT};
    WF_TRY(wf_begin_asking(planner, answer, question, chosen.traveller, error));
    request->halt_count = chosen.via_count + 2;
    request->within = chosen.within;
    request->max_cost = chosen.max_cost == WF_UNSET ? INFINITY : chosen.max_cost;
    request->partial = chosen.partial;
    request->alternatives = chosen.alternatives;
    WF_TRY(wf_find_point(planner->world, from, chosen.snap, &request->halts[0], error));
    WF_TRY(wf_find_point(planner->world, to, chosen.snap, &request->halts[1], error));
    request->target = request->halts[1].location.spot.at;
    wf_spare_halts(planner, request->halts, request->halt_count);
    return WF_OK;
}
