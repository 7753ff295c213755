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

/* The same, for a request that has waited: its deadline counts from `arrival`, a time from wf_clock_seconds. */
const wf_bytes *wf_answer_since(wf_answerer *answerer, const uint8_t *request, size_t size, double arrival);

/* Ends the last reply's life, and gives its memory back if it was a big one. */
void wf_answerer_rest(wf_answerer *answerer);

#endif
