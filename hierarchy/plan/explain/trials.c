/* Puts a supposition to the planner. */
#include "hierarchy/plan/explain/inquiry.h"

wf_status wf_try_request(wf_inquiry *inquiry, const wf_route_request *request, int64_t budget, wf_outcome *outcome)
{
    if (++inquiry->searches > WF_MOST_SEARCHES)
        return WF_TOO_LARGE;
    inquiry->effort += (request->halt_count - 1) * (1 + inquiry->traveller.cast_count);
    const wf_status status = wf_solve_route(inquiry->planner, request, budget, &inquiry->trip);
    *outcome = (wf_outcome){status == WF_OK, inquiry->trip.trip.cost, inquiry->trip.trip.price};
    /* A zone that refuses this traveller is one more dead end, unless the question as asked leads there. */
    return status == WF_NO_ROUTE || (status == WF_BAD_REQUEST && inquiry->searches > 1) ? WF_OK : status;
}

wf_status wf_try_trip(wf_inquiry *inquiry, wf_outcome *outcome)
{
    inquiry->encounters.count = 0;
    wf_refit(inquiry);
    if (inquiry->link != WF_NONE) {
        WF_TRY(wf_try_through(inquiry, outcome));
    } else {
        wf_route_request request = *inquiry->request;
        request.max_cost = inquiry->limits.max_cost;
        WF_TRY(wf_try_request(inquiry, &request, inquiry->limits.budget, outcome));
        if (outcome->found)
            wf_note_trip(inquiry);
    }
    return inquiry->out_of_room ? WF_NO_MEMORY : WF_OK;
}

wf_status wf_try_supposing(wf_inquiry *inquiry, const wf_supposition *supposition, wf_outcome *outcome)
{
    WF_TRY(wf_suppose(inquiry, supposition));
    return wf_try_trip(inquiry, outcome);
}
