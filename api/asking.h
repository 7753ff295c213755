/* What every question does first: checks what the caller gave, and turns names into halts. */
#ifndef WF_API_ASKING_H
#define WF_API_ASKING_H

#include "hierarchy/plan/planner.h"

/* Checks the planner, that there is somewhere to put the answer, and the traveller, and begins the question. */
wf_status wf_begin_asking(wf_planner *planner, const void *answer, wf_question question, const wf_traveller *traveller,
                          wf_error *error);

/* Coordinates go to the nearest floor where the question's traveller can stand, if there is any within `snap`. */
wf_status wf_find_point(const wf_planner *planner, const wf_position *position, double snap, wf_halt *halt,
                        wf_error *error);

/* A name alone is a whole zone, or else a place. */
wf_status wf_find_zone_or_point(const wf_planner *planner, const wf_position *position, wf_halt *halt, wf_error *error);

#endif
