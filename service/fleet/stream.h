/* One connection to a JetStream stream. It never reconnects, and buffers nothing for later: after a failure, make
 * another. WF_NO_CONNECTION says that NATS is away, or cannot serve just now. */
#ifndef WF_FLEET_STREAM_H
#define WF_FLEET_STREAM_H

#include "core/array.h"
#include "service/fleet/stream_address.h"

enum { WF_STREAM_PATIENCE_MS = 2000 };

typedef struct wf_stream wf_stream;

/* WF_FORBIDDEN if the credentials are refused. WF_CONFLICT if there is no such stream, unless it `creates` one. */
wf_status wf_stream_open(const wf_stream_address *address, bool creates, wf_stream **stream, wf_error *error);
void wf_stream_close(wf_stream *stream);

/* Ends the NATS library's threads, once every stream is closed. */
void wf_streams_finish(void);

typedef struct wf_stream_span {
    uint64_t first, last; /* the positions that it holds */
    double created;
} wf_stream_span;

/* These two are for any thread. It fails if the stream has been made anew since it was opened. */
wf_status wf_stream_get_span(wf_stream *stream, wf_stream_span *span, wf_error *error);

/* After any failure but WF_IN_DOUBT, it has not been stored. */
wf_status wf_stream_append(wf_stream *stream, const wf_bytes *bytes, uint64_t *position, wf_error *error);

/* Lent until the next. */
typedef struct wf_delivery {
    uint64_t position; /* 0 if none came in time */
    uint64_t behind;   /* how many more there were */
    double time;
    const uint8_t *bytes;
    size_t size;
} wf_delivery;

/* For one thread, which begins once. */
wf_status wf_stream_read_from(wf_stream *stream, uint64_t position, wf_error *error);
wf_status wf_stream_read(wf_stream *stream, double seconds, wf_delivery *delivery, wf_error *error);

#endif
