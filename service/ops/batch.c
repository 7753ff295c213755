/* Many requests in one message. */
#include "service/ops/call.h"
#include "service/ops/limits.h"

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
    wf_call_succeed(call, 1);
    wf_pack_text(call->reply, "replies");
    wf_pack_list(call->reply, requests->size);
    wf_call inner = *call;
    inner.batch = call;
    for (uint32_t i = 0; i < requests->size && call->reply->status == WF_OK && !call->message->put_off; i++) {
        if (!call->message->acted)
            WF_TRY(wf_call_check_deadline(call));
        wf_call_answer(&inner, &requests->ptr[i]);
    }
    return WF_OK;
}
