/* The table of operations: one msgpack request in, one msgpack reply out. The socket and every command that
 * asks a question end here. */
#ifndef WF_OPS_OPS_H
#define WF_OPS_OPS_H

#include "core/array.h"
#include "wayfare.h"

/* One thread's planner and buffers. */
typedef struct wf_answerer wf_answerer;

wf_status wf_answerer_create(const wf_world *world, wf_answerer **answerer, wf_error *error);
void wf_answerer_destroy(wf_answerer *answerer);

/* Any bytes at all get a reply, which the answerer owns until its next one. */
const wf_bytes *wf_answer(wf_answerer *answerer, const uint8_t *request, size_t size);

#endif
