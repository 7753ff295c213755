/* Counts and times requests. Each worker has a tally that it alone writes, so counting takes no lock. */
#ifndef WF_WATCH_TALLY_H
#define WF_WATCH_TALLY_H

#include <msgpack.h>
#include <stdio.h>

#include "wayfare.h"

typedef struct wf_tally wf_tally;

/* Before any worker starts. A message that takes longer than `slow_seconds` is logged. */
void wf_tallies_begin(double slow_seconds);

/* It lasts as long as the process. `*tally` is NULL unless tallies have begun. */
wf_status wf_tally_create(wf_tally **tally, wf_error *error);

/* What came of a request. */
typedef struct wf_tally_mark {
    size_t operation; /* its place in WF_OPERATIONS, from 1; 0 if it is unknown */
    const char *code; /* NULL for success */
} wf_tally_mark;

/* Each message is opened, and closed unless it is put off. A batch's requests count once it is closed as a success. */
void wf_tally_open(wf_tally *tally);
void wf_tally_expect_batch(wf_tally *tally, uint32_t size);
void wf_tally_close(wf_tally *tally, wf_tally_mark mark, double arrival, const msgpack_object *request);

/* Whoever helps with the batch may call this. The last mark at a place stands. */
void wf_tally_mark_batched(wf_tally *tally, uint32_t place, wf_tally_mark mark);

/* The sums of all tallies, as metrics. */
void wf_tallies_write(FILE *out);

#endif
