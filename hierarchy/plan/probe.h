/* Proves that a goal is sealed off, where a search from the start would have to cover a continent to find that out. It
 * spreads back from the goal, over the floor that barriers leave and along every way that the traveller may take, and
 * takes turns with that search. For this folder alone. */
#ifndef WF_PLAN_PROBE_H
#define WF_PLAN_PROBE_H

#include "hierarchy/plan/planner.h"

/* Rough rates of exchange. */
enum { WF_WORK_OF_LABEL = 2, WF_WORK_OF_INDEXED_WALK = 64, WF_WORK_OF_SEARCH = 1024, WF_FLOOD_BYTES_A_WORK = 64 };

/* For the planner's ends, once they are joined. */
wf_status wf_begin_probe(wf_planner *planner);

/* Gives it its share of time for a search that has expanded `work` more nodes. WF_NO_ROUTE is a proof. */
wf_status wf_probe_turn(wf_planner *planner, uint64_t work);

#endif
