/* Trips are planned with the cheapest walks from cell to cell. This makes those walks again as the request wants them:
 * by a named algorithm, or smooth. */
#ifndef WF_PLAN_RESTYLE_H
#define WF_PLAN_RESTYLE_H

#include "hierarchy/plan/planner.h"

enum { WF_MAX_SEARCHED = 1000000 }; /* points of `searched` in one trip; any later ones are left out */

typedef struct wf_style {
    wf_algorithm algorithm;
    bool smooth, show_search;
} wf_style;

/* The `max_cost` to plan with, for a trip that is to be within this one once it is restyled. */
static inline double wf_planning_cap(wf_style style, double max_cost)
{
    return style.smooth ? 1.5 * max_cost : max_cost; /* a straight line saves at most a square's two sides for one */
}

/* Whether wf_solve's trips from here are proven to be the best. */
bool wf_plans_optimally(const wf_planner *planner, const wf_location *start);

/* Restyles a planned trip, whose `optimal` is set. A named algorithm's walk that would take it past `max_cost` is left
 * as planned. WF_NO_ROUTE if it is past that all the same. */
wf_status wf_restyle(wf_planner *planner, wf_style style, double max_cost, wf_trip_store *trip);

/* One walk by the style's algorithm, with no plan. WF_NO_ROUTE proves nothing, but sets the trip's `expanded`. */
wf_status wf_walk_unplanned(wf_planner *planner, wf_style style, const wf_location *from, const wf_location *to,
                            double max_cost, wf_trip_store *trip);

/* Expands at most `steps` nodes, and keeps `searched` to its limit. */
wf_status wf_resume_hunt(const wf_ground *ground, wf_hunt *hunt, uint64_t steps);

#endif
