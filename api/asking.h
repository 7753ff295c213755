/* What every question does first: checks what the caller gave, and turns names into halts. */
#ifndef WF_API_ASKING_H
#define WF_API_ASKING_H

#include "hierarchy/plan/planner.h"

/* Checks the planner, that there is somewhere to put the answer, and the traveller, and begins the question. */
wf_status wf_begin_asking(wf_planner *planner, const void *answer, wf_question question, const wf_traveller *traveller,
                          wf_error *error);

wf_status wf_word_lookout(const wf_lookout *lookout, wf_error *error);

/* Every question that reports to the lookout must end here. If that has failed, nothing else counts. */
static inline wf_status wf_end_asking(wf_planner *planner, wf_status status, wf_error *error)
{
    if (!planner)
        return status;
    if (planner->lookout.failure != WF_OK)
        status = wf_word_lookout(&planner->lookout, error);
    wf_lookout_reset(&planner->lookout);
    return status;
}

/* Coordinates go to the nearest floor where the question's traveller can stand, if there is any within `snap`. */
wf_status wf_find_point(const wf_planner *planner, const wf_position *position, double snap, wf_halt *halt,
                        wf_error *error);

/* A name alone is a whole zone, or else a place. */
wf_status wf_find_zone_or_point(const wf_planner *planner, const wf_position *position, wf_halt *halt, wf_error *error);

#endif
