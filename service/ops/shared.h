/* A big batch that idle workers help with. Its owner answers slices from the front, straight into its reply, and
 * helpers answer them from the back, on the owner's world. The owner does again whatever a helper could not finish, so
 * the reply is always the one that it would have made alone. */
#ifndef WF_OPS_SHARED_H
#define WF_OPS_SHARED_H

#include <pthread.h>
#include <stdatomic.h>

#include "service/ops/call.h"

enum { WF_SLICE_REQUESTS = 16 };

struct wf_shared_batch {
    wf_call call;       /* a copy of the batch's own, for helpers to read */
    wf_message message; /* likewise */
    const msgpack_object_array *requests;
    size_t most_bytes;
    atomic_bool unwanted;
    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t helped;
    uint32_t front, back; /* the slices that nobody has taken */
    uint32_t helpers;
    wf_bytes *replies; /* for each slice; empty unless a helper has finished it */
    size_t bytes;
};

/* Offers it to the message's helpers. False if there is no memory for that. */
bool wf_shared_batch_open(wf_shared_batch *batch, const wf_call *call, const msgpack_object_array *requests);

/* For the owner, slice by slice. Gives a helper's replies, or NULL if the owner must answer it. */
const wf_bytes *wf_shared_batch_collect(wf_shared_batch *batch, uint32_t slice);

void wf_shared_batch_close(wf_shared_batch *batch);

/* For a helper, whose call has its own message, reply, scratch and error. */
void wf_slice_answer(wf_slice slice, wf_call *call);

#endif
