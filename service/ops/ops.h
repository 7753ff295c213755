/* The table of operations: one msgpack request in, one msgpack reply out. The socket and every command that
 * asks a question end here. */
#ifndef WF_OPS_OPS_H
#define WF_OPS_OPS_H

#include "core/array.h"
#include "service/ops/host.h"
#include "service/ops/spectator.h"

/* Each may do all that those before it may. */
typedef enum wf_role {
    WF_ROLE_PUBLIC, /* ask questions */
    WF_ROLE_READER, /* list the edits in force, as anyone could who has the file */
    WF_ROLE_ADMIN   /* anything; the host must be editable */
} wf_role;

/* One thread's planner and buffers. The host must outlive it. */
typedef struct wf_answerer wf_answerer;

wf_status wf_answerer_create(wf_host *host, wf_role role, wf_answerer **answerer, wf_error *error);
void wf_answerer_destroy(wf_answerer *answerer);

/* From now on scenes are shown to the spectator, who must last, and may take any time. */
void wf_answerer_watch(wf_answerer *answerer, const wf_spectator *spectator);

/* A longer reply becomes `too_large`. */
void wf_answerer_limit_replies(wf_answerer *answerer, size_t bytes);

/* Any bytes at all get a reply, which the answerer owns until its next one. */
const wf_bytes *wf_answer(wf_answerer *answerer, const uint8_t *request, size_t size);

/* Why a message is better answered later, or by another thread. */
typedef struct wf_delay {
    bool lengthy;      /* it takes long */
    uint64_t revision; /* or else it waits for this revision... */
    double until;      /* ...but not past this time */
} wf_delay;

/* The same, for a request that has waited: its deadline counts from `arrival`, a time from wf_clock_seconds. Given a
 * `delay`, it may fill that in and return NULL, having done nothing. */
const wf_bytes *wf_answer_since(wf_answerer *answerer, const uint8_t *request, size_t size, double arrival,
                                wf_delay *delay);

/* From now on work stops, and is answered `busy`, once `abandoned` says that nobody wants it. It is asked often,
 * must not change its mind, and may be NULL. */
void wf_answerer_heed(wf_answerer *answerer, wf_interrupt_fn *abandoned, void *context);

typedef struct wf_shared_batch wf_shared_batch;

/* The way to other answerers. `offer` is given a big batch, and later NULL, after which nobody may claim from it. */
typedef struct wf_helpers {
    void (*offer)(struct wf_helpers *helpers, wf_shared_batch *batch);
} wf_helpers;

typedef struct wf_slice {
    wf_shared_batch *batch;
    uint32_t index;
} wf_slice;

/* From now on it shares big batches. Only for the public role, whose requests change nothing. */
void wf_answerer_share(wf_answerer *answerer, wf_helpers *helpers);

/* False if there is no slice left. One that is claimed must be helped with. */
bool wf_shared_batch_claim(wf_shared_batch *batch, wf_slice *slice);
void wf_answerer_help(wf_answerer *answerer, wf_slice slice);

/* Lets go of a world that has been replaced, as the next request would. */
void wf_answerer_catch_up(wf_answerer *answerer);

/* Ends the last reply's life, and gives its memory back if it was a big one. */
void wf_answerer_rest(wf_answerer *answerer);

#endif
