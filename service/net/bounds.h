/* How much one server takes on. docs/protocol.md states the defaults. */
#ifndef WF_NET_BOUNDS_H
#define WF_NET_BOUNDS_H

#include <stddef.h>

#include "service/ops/limits.h"

typedef struct wf_server_bounds {
    size_t connections;
    size_t queued;           /* messages that wait in one lane */
    double wait_seconds;     /* the longest that one may wait... */
    double overload_seconds; /* ...or this, if its client has been asking too much */
    double stall_seconds;    /* for a client to go on with a greeting, a message or the reading of a reply */
    size_t held_bytes;       /* in requests and replies */
    size_t reply_bytes;
} wf_server_bounds;

#define WF_SERVER_BOUNDS_INIT                                                                                          \
    {                                                                                                                  \
        .connections = 4096, .queued = 4096, .wait_seconds = 2, .overload_seconds = 0.001, .stall_seconds = 10,        \
        .held_bytes = (size_t)512 * WF_MEBIBYTE, .reply_bytes = WF_MAX_REPLY_BYTES                                     \
    }

#endif
