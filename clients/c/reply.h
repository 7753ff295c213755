/* A request's outcome, decoded when it is first asked for. Nothing that a reply says is trusted. */
#ifndef WF_CLIENT_REPLY_H
#define WF_CLIENT_REPLY_H

#include <msgpack.h>

#include "core/answers.h"
#include "core/arena.h"

/* A zeroed one is empty. */
typedef struct wf_reply {
    uint8_t *bytes; /* NULL if none came, and then `status` says why */
    size_t size;
    wf_status status;
    wf_error error;
    const char *code; /* of a refusal */
    wf_reasons reasons;
    msgpack_zone *zone; /* once it is decoded */
    msgpack_object root;
    wf_arena arena;
    const wf_trip *trip;
    size_t listed; /* the targets, samples or legs of the request, if that is known; else 0 */
} wf_reply;

/* ---- reply.c ---- */

void wf_reply_fill(wf_reply *reply, const void *bytes, size_t size);

/* Fills it with its own part of a batch of `count`, or with the whole batch's failure. */
void wf_reply_take_share(wf_reply *reply, wf_reply *batch, size_t index, size_t count);

wf_status wf_reply_status(wf_reply *reply, wf_error *error);

/* Leaves it empty, but for `listed`. */
void wf_reply_free(wf_reply *reply);

/* ---- results.c, for a reply whose status is WF_OK ---- */

wf_status wf_reply_read_trip(wf_reply *reply, const wf_trip **trip, wf_error *error);
wf_status wf_reply_read_costs(wf_reply *reply, double *costs, size_t count, wf_error *error);
wf_status wf_reply_read_verdict(wf_reply *reply, const wf_verdict **verdict, wf_error *error);
wf_status wf_reply_read_recheck(wf_reply *reply, wf_recheck_verdict *verdict, wf_error *error);
wf_status wf_reply_read_stop(wf_reply *reply, wf_stop *stop, wf_error *error);
wf_status wf_reply_read_info(wf_reply *reply, wf_world_info *info, wf_error *error);
wf_status wf_reply_read_revision(wf_reply *reply, uint64_t *revision, wf_error *error);

#endif
