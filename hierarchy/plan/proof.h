/* A navmesh's chart is only near the truth, so in a world with one the planner's best trip may not be the best. */
#ifndef WF_PLAN_PROOF_H
#define WF_PLAN_PROOF_H

#include "hierarchy/plan/planner.h"

/* Whether a short search shows that every trip which sets foot on a navmesh costs at least `seconds`. `to` is NULL if
 * the trip may end anywhere. It uses the planner's ends and frontiers. */
bool wf_meshes_cost_more(wf_planner *planner, const wf_halt *from, const wf_halt *to, double seconds);

#endif
