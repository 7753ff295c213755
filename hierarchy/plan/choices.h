/* A goal that is whichever of many spots in one zone is cheapest to reach. One climb starts from them all, so wf_solve
 * pays little more than for one, but it can only choose while their zone is charted. */
#ifndef WF_PLAN_CHOICES_H
#define WF_PLAN_CHOICES_H

#include "hierarchy/plan/planner.h"

typedef struct wf_choices {
    wf_spots spots;
    wf_seeds seeds; /* of every spot, in the zone's index */
    wf_ids owners;  /* the spot of each seed */
    wf_spot direct; /* the best for a walk that needs no node */
    bool undecided; /* set by wf_solve, whose answer then means nothing */
} wf_choices;

void wf_choices_free(wf_choices *choices);

/* Finds the seeds. The zone has an index. */
wf_status wf_choices_attach(wf_planner *planner, const wf_zone *zone, wf_choices *choices);

/* These move the planner's goal to one of its choices: `direct`, which it finds, or the one that gave this seed. */
void wf_choose_direct(wf_planner *planner);
void wf_choose_by_seed(wf_planner *planner, uint32_t node);

#endif
