/* Held requests travel together in one `batch`, whose reply is shared out among them. */
#include <math.h>

#include "clients/c/client.h"
#include "core/error.h"
#include "service/ops/limits.h"
#include "service/ops/pack.h"

/* A value takes at least a byte, so this keeps a batch under the server's limit on values too. */
enum { MOST_BATCH_BYTES = WF_MEBIBYTE };

static wf_status board_batch(wf_request *carrier, wf_packer *packer)
{
    struct wf_request_list *held = &carrier->client->stages[WF_REQUEST_HELD];
    wf_pack_map(packer, 2);
    wf_pack_text(packer, "op");
    wf_pack_text(packer, "batch");
    wf_pack_text(packer, "requests");
    const size_t mark = wf_pack_open_list(packer);
    for (wf_request *member; (member = TAILQ_FIRST(held)) != carrier && carrier->members.count < WF_MAX_BATCH;) {
        if (carrier->members.count && packer->bytes.count + member->message.count > MOST_BATCH_BYTES)
            break;
        if (!wf_array_push(&carrier->members, member))
            return WF_NO_MEMORY;
        member->seat = carrier->members_left++;
        member->carrier = carrier;
        wf_dispatch_move(member, WF_REQUEST_UNDER_WAY);
        carrier->client->review_at = fmin(carrier->client->review_at, member->began + member->timeout);
        if (member->resending > carrier->resending)
            carrier->resending = member->resending;
        if (!wf_bytes_append(&packer->bytes, member->message.items, member->message.count))
            return WF_NO_MEMORY;
    }
    wf_pack_close_list(packer, mark, carrier->members.count);
    return packer->status;
}

void wf_batch_send_held(wf_client *client)
{
    for (wf_request *first; (first = TAILQ_FIRST(&client->stages[WF_REQUEST_HELD]));) {
        wf_request *carrier = wf_request_allocate(client, INFINITY);
        wf_packer packer = {.limit = SIZE_MAX};
        const wf_status status = carrier ? board_batch(carrier, &packer) : WF_NO_MEMORY;
        if (!carrier || carrier->members.count == 0) {
            wf_array_free(&packer.bytes);
            wf_request_close(carrier);
            wf_dispatch_send(first);
            continue;
        }
        carrier->message = packer.bytes;
        if (status == WF_OK) {
            wf_dispatch_send(carrier);
        } else {
            carrier->reply.status = wf_fail_memory(&carrier->reply.error);
            wf_dispatch_finish(carrier);
        }
    }
}

void wf_batch_share_out(wf_request *carrier)
{
    for (size_t i = 0; i < carrier->members.count; i++) {
        wf_request *member = carrier->members.items[i];
        if (!member)
            continue;
        member->carrier = NULL;
        wf_reply_take_share(&member->reply, &carrier->reply, i, carrier->members.count);
        wf_dispatch_finish(member);
    }
}

void wf_batch_leave(wf_request *member)
{
    wf_request *carrier = member->carrier;
    if (!carrier)
        return;
    member->carrier = NULL;
    carrier->members.items[member->seat] = NULL;
    if (--carrier->members_left == 0)
        wf_request_close(carrier);
}
