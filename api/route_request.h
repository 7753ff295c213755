/* Reads a route's options, for wf_route and for the questions about it. */
#ifndef WF_API_ROUTE_REQUEST_H
#define WF_API_ROUTE_REQUEST_H

#include "hierarchy/plan/route/route.h"

wf_status wf_check_route_options(const wf_route_options *options, wf_error *error);

/* Does all that wf_begin_asking does, fills in the request, and spares its halts. */
wf_status wf_begin_route(wf_planner *planner, const void *answer, const wf_position *from, const wf_position *to,
                         const wf_route_options *options, wf_route_request *request, wf_error *error);

#endif
