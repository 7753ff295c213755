#include "clients/c/reply.h"

#include "clients/c/decoder.h"
#include "core/error.h"
#include "service/ops/unpack.h"

enum { MOST_REPLY_VALUES = 32000000, ZONE_CHUNK = 4096 };

void wf_reply_fill(wf_reply *reply, const void *bytes, size_t size)
{
    reply->bytes = malloc(size + 1);
    reply->size = reply->bytes ? size : 0;
    if (!reply->bytes)
        reply->status = wf_fail_memory(&reply->error);
    else if (size > 0)
        memcpy(reply->bytes, bytes, size);
}

void wf_reply_free(wf_reply *reply)
{
    if (reply->zone)
        msgpack_zone_free(reply->zone);
    wf_arena_free(&reply->arena);
    free(reply->bytes);
    *reply = (wf_reply){.listed = reply->listed};
}

static void decode_reasons(wf_decoder *decoder, const msgpack_object *map, wf_reasons *reasons)
{
    if (!wf_decode_find(map, "reasons"))
        return;
    const msgpack_object_array list = wf_decode_list(decoder, map, "reasons");
    wf_reason *items = wf_decoder_take(decoder, "reasons", list.size, sizeof *items);
    for (uint32_t i = 0; items && i < list.size; i++) {
        const msgpack_object *item = &list.ptr[i], *amount = wf_decode_find(item, "amount");
        items[i].cause = wf_decode_string(decoder, item, "cause");
        items[i].message = wf_decode_string(decoder, item, "message");
        items[i].link = wf_decode_any_string(decoder, item, "link");
        items[i].region = wf_decode_any_string(decoder, item, "region");
        items[i].zone = wf_decode_any_string(decoder, item, "zone");
        items[i].kind = wf_decode_any_string(decoder, item, "kind");
        items[i].condition = wf_decode_any_string(decoder, item, "condition");
        items[i].block = wf_decode_any_string(decoder, item, "block");
        items[i].amount = amount ? wf_decode_number(decoder, amount, "amount") : 0;
    }
    if (decoder->status == WF_OK)
        *reasons = (wf_reasons){{list.size}, {items, list.size, list.size}};
}

/* No refusal may pass for success, or for a failure that the client finds for itself. */
static wf_status status_of_code(const char *code)
{
    for (wf_status status = WF_BAD_REQUEST; status <= WF_BUSY; status++)
        if (strcmp(code, wf_status_name(status)) == 0)
            return status;
    return strcmp(code, wf_status_name(WF_IN_DOUBT)) == 0 ? WF_IN_DOUBT : WF_INTERNAL;
}

static wf_status decode_outcome(wf_reply *reply)
{
    wf_error cause;
    const wf_status status = wf_unpack(reply->bytes, reply->size, MOST_REPLY_VALUES, reply->zone, &reply->root, &cause);
    if (status != WF_OK)
        return wf_fail(&reply->error, status == WF_BAD_REQUEST ? WF_BAD_REPLY : status, "the reply cannot be read: %s",
                       cause.message);
    wf_decoder decoder = wf_decoder_begin(reply, &reply->error);
    if (wf_decode_switch(&decoder, &reply->root, "ok")) {
        decode_reasons(&decoder, &reply->root, &reply->reasons);
        return decoder.status;
    }
    const msgpack_object *refusal = wf_decode_find(&reply->root, "error");
    const char *code = wf_decode_string(&decoder, refusal, "code");
    const char *message = wf_decode_string(&decoder, refusal, "message");
    decode_reasons(&decoder, refusal, &reply->reasons);
    WF_TRY(decoder.status);
    reply->code = code;
    return wf_fail(&reply->error, status_of_code(code), "%s", *message ? message : "the server refused it");
}

wf_status wf_reply_status(wf_reply *reply, wf_error *error)
{
    if (reply->status == WF_OK && !reply->zone) {
        reply->zone = msgpack_zone_new(ZONE_CHUNK);
        reply->status = reply->zone ? decode_outcome(reply) : wf_fail_memory(&reply->error);
    }
    return reply->status == WF_OK ? WF_OK : wf_fail(error, reply->status, "%s", reply->error.message);
}

static int append_packed(void *bytes, const char *more, size_t size)
{
    return wf_bytes_append(bytes, more, size) ? 0 : -1;
}

void wf_reply_take_share(wf_reply *reply, wf_reply *batch, size_t index, size_t count)
{
    enum { LONGEST_COPIED_REFUSAL = 4096 };
    reply->status = wf_reply_status(batch, &reply->error);
    if (batch->code && batch->size <= LONGEST_COPIED_REFUSAL) {
        reply->status = WF_OK;
        wf_reply_fill(reply, batch->bytes, batch->size);
        return;
    }
    wf_decoder decoder = wf_decoder_begin(batch, &reply->error);
    decoder.status = reply->status;
    const msgpack_object_array replies = wf_decode_list(&decoder, &batch->root, "replies");
    if (replies.size != count)
        wf_decoder_complain(&decoder, "replies", "as many as the requests");
    reply->status = decoder.status;
    if (reply->status != WF_OK || index >= replies.size)
        return;
    wf_bytes packed = {0};
    msgpack_packer packer = {&packed, append_packed};
    if (msgpack_pack_object(&packer, replies.ptr[index]) == 0)
        wf_reply_fill(reply, packed.items, packed.count);
    else
        reply->status = wf_fail_memory(&reply->error);
    wf_array_free(&packed);
}
