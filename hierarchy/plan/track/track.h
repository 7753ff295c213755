/* Judges a traveller's reported movement, a sample at a time. Nothing convicts but a lower bound on the time needed. */
#ifndef WF_TRACK_TRACK_H
#define WF_TRACK_TRACK_H

#include "hierarchy/plan/planner.h"

#define WF_MAX_SAMPLES 1000000U
#define WF_MAX_TOLERANCE 1e6
#define WF_MAX_TRACK_TIME 1e15

typedef struct wf_track_rules {
    double seconds, distance, height; /* the last two may be WF_UNSET, for each zone's own */
    bool declared_links, untimed;
    uint64_t settled; /* what was shut after this revision is too new to hold against a sample that names none */
} wf_track_rules;

typedef struct wf_judge wf_judge;

/* After wf_begin_question. The planner owns the judge. `carry` may be NULL. */
wf_status wf_judge_begin(wf_planner *planner, const wf_track_rules *rules, const char *carry, wf_judge **made,
                         wf_error *error);

/* A sample that fails sets `reason`, and leaves the judge as it was. Its numbers must be within their limits. */
wf_status wf_judge_sample(wf_judge *judge, const wf_sample *sample, const char **reason, wf_error *error);

/* `index` counts only if the last sample failed. */
wf_status wf_judge_finish(wf_judge *judge, size_t index, const wf_verdict **given, wf_error *error);

#endif
