/* The messages of a load, packed beforehand. They are sent in order, round and round. */
#ifndef WF_LOAD_SCRIPT_H
#define WF_LOAD_SCRIPT_H

#include "core/array.h"
#include "core/error.h"

typedef struct wf_script {
    wf_bytes bytes;
    wf_ids ends;    /* of each message */
    uint32_t batch; /* requests in each; 0 if the messages are not batches */
} wf_script;

wf_status wf_script_add(wf_script *script, const wf_bytes *message, wf_error *error);

/* Any number will do. */
const uint8_t *wf_script_message(const wf_script *script, uint64_t number, size_t *size);

/* The same requests in batches. Free it either way. */
wf_status wf_script_in_batches(const wf_script *singles, uint32_t batch, wf_script *batches, wf_error *error);

void wf_script_free(wf_script *script);

#endif
