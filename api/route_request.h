/* Reads a route's options, for wf_route and for the questions about it. */
#ifndef WF_API_ROUTE_REQUEST_H
#define WF_API_ROUTE_REQUEST_H

#include "hierarchy/plan/route/route.h"

wf_status wf_check_route_options(const wf_route_options *options, wf_error *error);

/* The name of an option that is given, of those that only a route to one goal has; or NULL. */
static inline const char *wf_route_only_option(const wf_route_options *options)
{
    return options->within != 0     ? "within"
           : options->partial       ? "partial"
           : options->alternatives  ? "alternatives"
           : options->via_count     ? "via"
           : options->spent         ? "spent"
           : options->refused.count ? "refused"
           : options->timed         ? "timed"
                                    : NULL;
}

static inline wf_question wf_question_of(const wf_route_options *options)
{
    return (wf_question){.by = WF_BY_COST,
                         .shape = options->path == WF_PATH_SMOOTH ? WF_PATH_TURNS : options->path,
                         .exact = options->algorithm == WF_ALGORITHM_EXACT};
}

static inline wf_style wf_style_of(const wf_route_options *options)
{
    return (wf_style){options->algorithm, options->path == WF_PATH_SMOOTH, options->show_search};
}

/* Does all that wf_begin_asking does, fills in the request, and spares its halts. */
wf_status wf_begin_route(wf_planner *planner, const void *answer, const wf_position *from, const wf_position *to,
                         const wf_route_options *options, wf_route_request *request, wf_error *error);

#endif
