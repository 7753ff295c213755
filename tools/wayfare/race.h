/* One route request, put to every algorithm and timed. */
#ifndef WF_TOOLS_RACE_H
#define WF_TOOLS_RACE_H

#include "tools/wayfare/question.h"

enum { WF_RUNNERS = 9 };
extern const char *const wf_runner_names[WF_RUNNERS]; /* the first is "auto" */

/* Sums over the pairs so far. */
typedef struct wf_runner {
    double cost, excess, expanded, seconds;
    size_t optimal;
} wf_runner;

typedef struct wf_race {
    wf_runner runners[WF_RUNNERS];
    size_t pairs;
} wf_race;

/* Adds the pair in the question's request. If an algorithm is refused, nothing is added. Either way the question is
 * left with the last reply. */
wf_status wf_race_run(wf_race *race, wf_question *question, wf_error *error);

/* The same with random pairs on a zone's floor, passing over those with no route. The request is left with the dearest.
 */
wf_status wf_race_run_random(wf_race *race, wf_question *question, const char *zone, size_t pairs, uint64_t seed,
                             wf_error *error);

#endif
