#include "tools/load/script.h"

#include "service/ops/pack.h"

enum { MOST_SCRIPT_MEBIBYTES = 256, MOST_MESSAGE_MEBIBYTES = 16 };

wf_status wf_script_add(wf_script *script, const wf_bytes *message, wf_error *error)
{
    if (message->count > MOST_MESSAGE_MEBIBYTES << 20)
        return wf_fail(error, WF_TOO_LARGE, "a message may take at most %d MiB", MOST_MESSAGE_MEBIBYTES);
    if (script->bytes.count + message->count > MOST_SCRIPT_MEBIBYTES << 20)
        return wf_fail(error, WF_TOO_LARGE, "the requests may take at most %d MiB in all", MOST_SCRIPT_MEBIBYTES);
    if (!wf_bytes_append(&script->bytes, message->items, message->count) ||
        !wf_array_push(&script->ends, (uint32_t)script->bytes.count))
        return wf_fail_memory(error);
    return WF_OK;
}

const uint8_t *wf_script_message(const wf_script *script, uint64_t number, size_t *size)
{
    const size_t index = number % script->ends.count, begin = index ? script->ends.items[index - 1] : 0;
    *size = script->ends.items[index] - begin;
    return script->bytes.items + begin;
}

static bool pack_batch(const wf_script *singles, size_t first, uint32_t count, wf_bytes *message)
{
    uint8_t head[32];
    uint8_t *at = wf_put_literal(wf_put_map(head, 2), "op");
    at = wf_put_literal(at, "batch");
    at = wf_put_list(wf_put_literal(at, "requests"), count);
    message->count = 0;
    bool packed = wf_bytes_append(message, head, (size_t)(at - head));
    for (size_t i = 0, size; packed && i < count && message->count <= MOST_MESSAGE_MEBIBYTES << 20; i++) {
        const uint8_t *request = wf_script_message(singles, first + i, &size);
        packed = wf_bytes_append(message, request, size);
    }
    return packed;
}

/* Batches go on until one ends with the last request, so that none is sent more often than another. In a long script
 * a few more hardly tell. */
static bool is_enough(const wf_script *singles, size_t batched, const wf_script *batches)
{
    const size_t count = singles->ends.count;
    if (count == 0)
        return true;
    return batched >= count && (batched % count == 0 || batches->bytes.count > MOST_MESSAGE_MEBIBYTES << 20);
}

wf_status wf_script_in_batches(const wf_script *singles, uint32_t batch, wf_script *batches, wf_error *error)
{
    *batches = (wf_script){.batch = batch};
    wf_bytes message = {0};
    wf_status status = WF_OK;
    for (size_t first = 0; status == WF_OK && !is_enough(singles, first, batches); first += batch)
        status = pack_batch(singles, first, batch, &message) ? wf_script_add(batches, &message, error)
                                                             : wf_fail_memory(error);
    wf_array_free(&message);
    return status;
}

void wf_script_free(wf_script *script)
{
    wf_array_free(&script->bytes);
    wf_array_free(&script->ends);
}
