/* Many requests in one message. */
#include "service/ops/limits.h"
#include "service/ops/shared.h"

enum { LEAST_SHARED = 256 }; /* sharing wakes threads and copies replies, which a smaller batch would feel */

static bool is_wanted(const wf_call *call)
{
    return call->reply->status == WF_OK && !call->message->put_off;
}

static wf_status answer_range(wf_call *call, const msgpack_object_array *requests, uint32_t first, uint32_t end)
{
    wf_call inner = *call;
    inner.batch = call;
    for (uint32_t i = first; i < end && i < requests->size && is_wanted(call); i++) {
        if (!call->message->acted)
            WF_TRY(wf_call_check_deadline(call));
        inner.place = i;
        wf_call_answer(&inner, &requests->ptr[i]);
    }
    return WF_OK;
}

static wf_status answer_with_help(wf_call *call, wf_shared_batch *shared)
{
    for (uint32_t first = 0; first < shared->requests->size && is_wanted(call); first += WF_SLICE_REQUESTS) {
        const wf_bytes *replies = wf_shared_batch_collect(shared, first / WF_SLICE_REQUESTS);
        uint8_t *room = replies ? wf_pack_begin(call->reply, replies->count) : NULL;
        if (room)
            wf_pack_end(call->reply, (uint8_t *)memcpy(room, replies->items, replies->count) + replies->count);
        else
            WF_TRY(answer_range(call, shared->requests, first, first + WF_SLICE_REQUESTS));
    }
    return WF_OK;
}

wf_status wf_op_batch(wf_call *call)
{
    if (call->batch)
        return wf_fail(call->error, WF_BAD_REQUEST, "a batch cannot hold another batch");
    static const msgpack_object_array none = {0, NULL};
    const msgpack_object_array *requests = &none;
    const wf_key keys[] = {WF_REQUIRED("requests", wf_read_list, &requests)};
    WF_TRY(wf_call_read(call, keys, WF_COUNT_OF(keys)));
    if (requests->size > WF_MAX_BATCH)
        return wf_fail(call->error, WF_TOO_LARGE, "the batch holds %u requests; the limit is %d",
                       (unsigned)requests->size, WF_MAX_BATCH);
    if (call->message->tally)
        wf_tally_expect_batch(call->message->tally, requests->size);
    wf_call_succeed(call, 1);
    wf_pack_text(call->reply, "replies");
    wf_pack_list(call->reply, requests->size);
    wf_shared_batch shared;
    if (requests->size < LEAST_SHARED || !call->message->helpers || !wf_shared_batch_open(&shared, call, requests))
        return answer_range(call, requests, 0, requests->size);
    const wf_status status = answer_with_help(call, &shared);
    wf_shared_batch_close(&shared);
    return status;
}
