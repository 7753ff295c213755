/* Explanations. */
#include "hierarchy/plan/explain/explain.h"

#include "api/asking.h"
#include "api/route_request.h"
#include "core/error.h"

static wf_status ask_explanation(wf_planner *planner, const wf_position *from, const wf_position *to,
                                 const wf_route_options *options, const wf_explanation **explanation, wf_error *error)
{
    wf_route_request request;
    WF_TRY(wf_begin_route(planner, explanation, from, to, options, &request, error));
    return wf_explain_route(planner, &request, explanation, error);
}

wf_status wf_explain(wf_planner *planner, const wf_position *from, const wf_position *to,
                     const wf_route_options *options, const wf_explanation **explanation, wf_error *error)
{
    return wf_end_asking(planner, ask_explanation(planner, from, to, options, explanation, error), error);
}

static wf_status ask_why_not(wf_planner *planner, const wf_position *from, const wf_position *to, const char *link,
                             const wf_route_options *options, const wf_explanation **explanation, wf_error *error)
{
    wf_route_request request;
    WF_TRY(wf_begin_route(planner, explanation, from, to, options, &request, error));
    return wf_explain_link(planner, &request, link, explanation, error);
}

wf_status wf_why_not(wf_planner *planner, const wf_position *from, const wf_position *to, const char *link,
                     const wf_route_options *options, const wf_explanation **explanation, wf_error *error)
{
    return wf_end_asking(planner, ask_why_not(planner, from, to, link, options, explanation, error), error);
}
