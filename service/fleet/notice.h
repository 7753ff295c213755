/* An entry of the stream: a line that names the format, then a msgpack map. */
#ifndef WF_FLEET_NOTICE_H
#define WF_FLEET_NOTICE_H

#include <msgpack.h>

#include "core/array.h"
#include "service/ops/scratch.h"
#include "wayfare.h"

typedef enum wf_notice_kind {
    WF_NOTICE_BEGIN, /* says what the replicas must start from */
    WF_NOTICE_TICK,  /* only tells the time */
    WF_NOTICE_EDIT,
    WF_NOTICE_RELOAD,
    WF_NOTICE_FOREIGN /* no version of this program wrote it, so every one passes over it */
} wf_notice_kind;

/* An entry's time tells it from any other that has had its position. */
typedef struct wf_landmark {
    uint64_t position; /* 0 for none */
    double time;
} wf_landmark;

typedef struct wf_notice {
    wf_notice_kind kind;
    uint64_t ticket;    /* by which its sender knows it; below 2^63 */
    wf_landmark seen;   /* the last entry that its sender had applied */
    const char *origin; /* a beginning's */
    wf_log_entry entry; /* its changes, id, world_file and world_hash */
    /* What one that has been read points into. */
    msgpack_zone *zone;
    wf_scratch scratch;
} wf_notice;

#define WF_NOTICE_OF(what) ((wf_notice){.kind = (what), .entry = WF_LOG_ENTRY_INIT})

/* Refuses one that could not be read back, since that would halt the fleet. The caller frees the bytes. */
wf_status wf_notice_write(const wf_notice *notice, wf_bytes *bytes, wf_error *error);

/* Free it even on failure. */
wf_status wf_notice_read(const uint8_t *bytes, size_t size, wf_notice *notice, wf_error *error);
void wf_notice_free(wf_notice *notice);

#endif
