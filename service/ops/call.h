/* What an operation is given. To add one, write its function, which lists its keys, asks the library and packs the
 * reply, and name it in WF_OPERATIONS. */
#ifndef WF_OPS_CALL_H
#define WF_OPS_CALL_H

#include "service/ops/fields.h"
#include "service/ops/ops.h"
#include "service/ops/pack.h"
#include "service/watch/tally.h"

/* What the requests of one message share. */
typedef struct wf_message {
    wf_host *host;
    wf_view *view;
    wf_role role;
    const wf_spectator *spectator; /* may be NULL */
    wf_interrupt_fn *abandoned;    /* may be NULL */
    void *asker;                   /* its context */
    wf_delay *delay;               /* NULL if it must be answered now */
    wf_helpers *helpers;           /* may be NULL */
    struct wf_deputy *deputy;
    wf_tally *tally;     /* NULL outside a server */
    const char *refusal; /* the code of the failure just written */
    bool put_off;
    bool acted; /* it has done what cannot be taken back, so it must not be answered anew, nor said to be too late */
} wf_message;

/* One request being answered. */
typedef struct wf_call {
    wf_message *message;
    const wf_world *world;
    wf_planner *planner;
    wf_packer *reply; /* the caller looks at its status, and replaces the reply of an operation that fails */
    wf_scratch *scratch;
    wf_error *error;
    const char *code; /* set it for a failure that no wf_status names */
    const struct wf_call *batch;
    uint32_t place;   /* in its batch */
    size_t operation; /* as in a wf_tally_mark */
    double arrival, deadline_ms;
    unsigned steps; /* see wf_call_goes_on */
    bool cut_short;
    wf_field request;
    const wf_keys *common_keys;
} wf_call;

typedef wf_status wf_operation(wf_call *call);

/* Each with the least role that may ask for it. */
/* clang-format off */
#define WF_OPERATIONS(X) \
    X(route, PUBLIC) X(chain, PUBLIC) X(nearest, PUBLIC) X(matrix, PUBLIC) X(reach, PUBLIC) X(batch, PUBLIC) \
    X(info, PUBLIC) X(floor, PUBLIC) X(cells, PUBLIC) X(locate, PUBLIC) X(raycast, PUBLIC) X(slide, PUBLIC) \
    X(random_point, PUBLIC) X(recheck, PUBLIC) X(verify, PUBLIC) X(export, PUBLIC) X(simulate, PUBLIC) \
    X(list, PUBLIC) X(check, PUBLIC) \
    X(edits, READER) X(edit, ADMIN) X(reload, ADMIN) X(backup, ADMIN)
/* clang-format on */

#define WF_DECLARE_OPERATION(name, role) wf_operation wf_op_##name;
WF_OPERATIONS(WF_DECLARE_OPERATION)

/* Reads the operation's own keys. Any other, but for those that every request takes, is an error. */
wf_status wf_call_read(const wf_call *call, const wf_key *keys, size_t count);

/* Sets `world` and `planner` to the world as it now stands. */
wf_status wf_call_look(wf_call *call);

/* Whether the whole message has been put off. If so its reply is thrown away. */
bool wf_call_put_off(const wf_call *call, wf_delay delay);

wf_status wf_call_forbid(wf_call *call, const char *why);

bool wf_call_has_deadline(const wf_call *call);

/* Fails once the request is late or abandoned. Long operations ask between their steps; the planner asks by itself. */
wf_status wf_call_check_deadline(wf_call *call);

/* The same for visitors, whose steps are too small to read the clock at each. Once it is false the request fails,
 * whatever the operation returns. */
bool wf_call_goes_on(wf_call *call);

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
