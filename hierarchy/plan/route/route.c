#include "hierarchy/plan/route/route.h"

wf_status wf_solve_route(wf_planner *planner, const wf_route_request *request, int64_t budget, wf_trip_store *trip)
{
    return wf_solve(planner, &request->halts[0], &request->halts[1], (wf_limits){budget, request->max_cost}, trip);
}
