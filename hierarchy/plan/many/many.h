/* Questions with many goals. Each answer is what wf_solve gives for that pair, with those two halts spared. */
#ifndef WF_MANY_MANY_H
#define WF_MANY_MANY_H

#include "hierarchy/plan/planner.h"

typedef WF_ARRAY(wf_halt) wf_halts;

/* Leaves the trip to the cheapest goal in the planner's store, with that goal's number as its `target`. */
wf_status wf_solve_nearest(wf_planner *planner, const wf_halt *from, const wf_halts *goals, double max_cost);

/* A cost for each goal, or INFINITY. Goals may be whole zones, and those beyond `max_cost` take next to no time. */
wf_status wf_solve_reach(wf_planner *planner, const wf_halt *from, const wf_halts *goals, double max_cost,
                         double *costs);

/* A row of costs for each start. Every halt is a point. */
wf_status wf_solve_matrix(wf_planner *planner, const wf_halts *starts, const wf_halts *goals, double max_cost,
                          double *costs);

#endif
