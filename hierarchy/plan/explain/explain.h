/* Why there is no route, and why a route leaves a link alone. */
#ifndef WF_PLAN_EXPLAIN_H
#define WF_PLAN_EXPLAIN_H

#include "hierarchy/plan/route/route.h"

/* For a question that has been begun. These leave the planner's profile and its last trip as they were. */
wf_status wf_explain_route(wf_planner *planner, const wf_route_request *request, const wf_explanation **explanation,
                           wf_error *error);
wf_status wf_explain_link(wf_planner *planner, const wf_route_request *request, const char *name,
                          const wf_explanation **explanation, wf_error *error);

#endif
