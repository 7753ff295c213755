/* What became of a load's requests. It takes the same memory however long the run. */
#ifndef WF_LOAD_TALLY_H
#define WF_LOAD_TALLY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { WF_SPREAD_STEPS = 128, WF_SPREAD_DOUBLINGS = 42, WF_MOST_TALLIED_CODES = 32 };

/* Durations, each kept to within 1%. */
typedef struct wf_spread {
    uint64_t count, buckets[WF_SPREAD_STEPS * WF_SPREAD_DOUBLINGS];
    double longest;
} wf_spread;

void wf_spread_add(wf_spread *spread, double seconds);

/* What this share of them do not exceed; 0 if there are none. */
double wf_spread_rank(const wf_spread *spread, double share);

typedef struct wf_tallied_code {
    char name[24];
    uint64_t count;
} wf_tallied_code;

/* Of the requests that were due after the warm-up. Each that was offered ends in one of the five counts after it. */
typedef struct wf_load_tally {
    uint64_t offered, accepted, busy, timeouts, lost, unsent;
    wf_tallied_code codes[WF_MOST_TALLIED_CODES]; /* the errors among the accepted */
    size_t code_count;
    uint64_t accepted_ever; /* with those of the warm-up */
    double achieved;        /* accepted a second, by when their replies came */
    double reply_bytes;     /* of the accepted, in all */
    double cpu_share;       /* of one core, that the generator took */
    wf_spread latency;      /* from when a message was due, if it was accepted */
    wf_spread lateness;     /* from then until it was sent */
} wf_load_tally;

/* Reads no more of a reply than it must. The server puts `ok` first, and in a failure `code` straight after. */
bool wf_tally_is_busy(const uint8_t *reply, size_t size);

/* Counts the errors in an accepted reply. `batch` is as in a script. */
void wf_tally_errors(wf_load_tally *tally, const uint8_t *reply, size_t size, uint32_t batch);

#endif
