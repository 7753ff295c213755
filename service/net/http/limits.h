/* What the HTTP port takes. docs/protocol.md states these. */
#ifndef WF_HTTP_LIMITS_H
#define WF_HTTP_LIMITS_H

#include "service/ops/limits.h"

enum {
    WF_HTTP_MAX_CONNECTIONS = 256,
    WF_HTTP_MAX_IN_HAND = 224, /* leaves connections for probes while the workers are busy */
    WF_HTTP_IDLE_SECONDS = 30,
    WF_HTTP_MAX_HEAD_BYTES = 32 * 1024,
    WF_HTTP_MAX_BODY_BYTES = 4 * WF_MEBIBYTE,   /* parsed JSON can take forty times its text */
    WF_HTTP_MAX_HELD_BYTES = 256 * WF_MEBIBYTE, /* of requests and unsent replies together */
    WF_HTTP_LEAST_GZIP_BYTES = 16 * 1024
};

#endif
