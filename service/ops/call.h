/* What an operation is given. To add one, write its function, which lists its keys, asks the library and packs the
 * reply, and name it in WF_OPERATIONS. */
#ifndef WF_OPS_CALL_H
#define WF_OPS_CALL_H

#include "service/ops/fields.h"
#include "service/ops/pack.h"

/* One request being answered. */
typedef struct wf_call {
    const wf_world *world;
    wf_planner *planner;
    wf_packer *reply; /* the caller looks at its status, and replaces the reply of an operation that fails */
    wf_scratch *scratch;
    wf_error *error;
    const char *code; /* set it for a failure that no wf_status names */
    const struct wf_call *batch;
    double arrival, deadline_ms;
    wf_field request;
    const wf_keys *common_keys;
} wf_call;

typedef wf_status wf_operation(wf_call *call);

#define WF_OPERATIONS(X)                                                                                               \
    X(route)                                                                                                           \
    X(chain)                                                                                                           \
    X(nearest) X(matrix) X(reach) X(batch) X(info) X(floor) X(cells) X(locate) X(raycast) X(slide) X(random_point)

#define WF_DECLARE_OPERATION(name) wf_operation wf_op_##name;
WF_OPERATIONS(WF_DECLARE_OPERATION)

/* Reads the operation's own keys. Any other, but for those that every request takes, is an error. */
wf_status wf_call_read(const wf_call *call, const wf_key *keys, size_t count);

/* Long operations ask between their steps. */
wf_status wf_call_check_deadline(wf_call *call);

/* Begins a successful reply, which `count` more keys will follow. */
void wf_call_succeed(const wf_call *call, size_t count);

/* Appends the reply to a request, success or failure. Only the fields above `code`, and `batch` and `arrival`,
 * need be set. */
void wf_call_answer(wf_call *call, const msgpack_object *request);

/* Begins a failure, with the message in `call->error`. More keys of its `error` follow, then more of the reply. An
 * operation that writes its own failure returns WF_OK. */
void wf_call_begin_refusal(const wf_call *call, wf_status status, size_t error_keys, size_t reply_keys);
#define wf_call_refuse(call, status) wf_call_begin_refusal((call), (status), 0, 0)

#endif
