/* One target's run, in a process of its own, so that its last input outlives any failure. */
#ifndef WF_FUZZ_CAMPAIGN_H
#define WF_FUZZ_CAMPAIGN_H

#include "tools/fuzz/fuzz.h"

typedef struct wf_fuzz_plan {
    uint64_t seed;
    uint64_t runs;      /* 0 for the target's own number */
    double seconds;     /* unless 0, the CPU time to go on for instead */
    const char *replay; /* a file to try instead, or NULL */
    const char *folder; /* for failing inputs */
} wf_fuzz_plan;

/* Prints a line, or all that is known of a failure. */
bool wf_fuzz_campaign(const wf_fuzz_target *target, const wf_fuzz_plan *plan);

#endif
