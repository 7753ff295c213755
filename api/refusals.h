/* What has befallen a traveller on the way: money spent, and links that the game would not let them take. */
#ifndef WF_API_REFUSALS_H
#define WF_API_REFUSALS_H

#include "hierarchy/plan/planner.h"

/* As wf_begin_asking, for the options' traveller with their `spent` and `refused`. */
wf_status wf_begin_asking_midway(wf_planner *planner, const void *answer, wf_question question,
                                 const wf_route_options *options, wf_error *error);

#endif
