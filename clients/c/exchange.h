/* One blocking call in msgpack, for this project's own tools. */
#ifndef WF_CLIENT_EXCHANGE_H
#define WF_CLIENT_EXCHANGE_H

#include "core/array.h"
#include "core/error.h"
#include "wayfare_client.h"

/* Replaces what `reply` held. A refusal is a reply too. */
static inline wf_status wf_client_exchange(wf_client *client, const wf_bytes *message, wf_bytes *reply, wf_error *error)
{
    wf_request *request = wf_client_call(client, message->items, message->count, NULL);
    const void *bytes;
    size_t size;
    wf_status status = wf_request_get_bytes(request, &bytes, &size, error);
    reply->count = 0;
    if (status == WF_OK && !wf_bytes_append(reply, bytes, size))
        status = wf_fail_memory(error);
    wf_request_close(request);
    return status;
}

#endif
