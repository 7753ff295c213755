/* Requests that the caller has packed. */
#include "clients/c/client.h"
#include "clients/c/decoder.h"
#include "core/error.h"
#include "service/ops/limits.h"
#include "service/ops/unpack.h"

static wf_resending resending_of(const msgpack_object *request)
{
    const msgpack_object *op = wf_decode_find(request, "op"), *inner = wf_decode_find(request, "requests");
    if (wf_decode_is_text(op, "edit"))
        return wf_decode_find(request, "id") ? WF_RESEND_IF_LOST : WF_RESEND_NEVER;
    if (wf_decode_is_text(op, "reload") || wf_decode_is_text(op, "backup"))
        return WF_RESEND_NEVER;
    wf_resending strictest = WF_RESEND_FREELY;
    for (uint32_t i = 0; inner && inner->type == MSGPACK_OBJECT_ARRAY && i < inner->via.array.size; i++) {
        const wf_resending own = resending_of(&inner->via.array.ptr[i]);
        strictest = own > strictest ? own : strictest;
    }
    return strictest;
}

static wf_status take_message(wf_request *request, const void *bytes, size_t size, const wf_request_options *how)
{
    wf_error *error = &request->reply.error;
    if (!bytes && size > 0)
        return wf_fail(error, WF_BAD_REQUEST, "the request has a size, but its bytes are missing");
    if (how->deadline != WF_UNSET || how->min_revision || how->explain)
        return wf_fail(error, WF_BAD_REQUEST, "deadline, min_revision and explain belong in the request's own bytes");
    /* A server refuses in words what is too large, unless it would spoil a batch or is too long even to read. */
    if (size > (how->batched ? WF_MAX_REQUEST_BYTES : WF_MAX_RECEIVED_BYTES))
        return wf_fail(error, WF_TOO_LARGE, "the request takes %zu bytes; the limit is %d", size, WF_MAX_REQUEST_BYTES);
    msgpack_zone zone;
    msgpack_object root;
    if (!msgpack_zone_init(&zone, MSGPACK_ZONE_CHUNK_SIZE))
        return wf_fail_memory(error);
    const wf_status status = wf_unpack(bytes, size, WF_MAX_VALUES, &zone, &root, error);
    if (status == WF_OK)
        request->resending = resending_of(&root);
    msgpack_zone_destroy(&zone);
    if (status != WF_OK && (status != WF_TOO_LARGE || how->batched))
        return status;
    return wf_bytes_append(&request->message, bytes, size) ? WF_OK : wf_fail_memory(error);
}

wf_request *wf_client_call(wf_client *client, const void *bytes, size_t size, const wf_request_options *how)
{
    wf_request_options ours;
    wf_request *request = wf_request_begin(client, how, &ours);
    if (!request || request->stage != WF_REQUEST_HELD)
        return request;
    return wf_request_submit(request, take_message(request, bytes, size, &ours), ours.batched);
}
