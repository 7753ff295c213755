/* A blocking client for a server's socket: one request at a time, never sent twice. */
#ifndef WF_NET_CLIENT_H
#define WF_NET_CLIENT_H

#include "core/array.h"
#include "wayfare.h"

typedef struct wf_client wf_client;

/* Connects now, so that a bad URL (WF_BAD_REQUEST) or an absent server (WF_IO_ERROR) is told at once. */
wf_status wf_client_dial(const char *url, wf_client **client, wf_error *error);

/* Replaces what `reply` held. A `timeout_ms` of 0 waits for ever. WF_IO_ERROR if no reply comes. */
wf_status wf_client_call(wf_client *client, const uint8_t *request, size_t size, uint32_t timeout_ms, wf_bytes *reply,
                         wf_error *error);

/* NULL is ignored. */
void wf_client_close(wf_client *client);

#endif
