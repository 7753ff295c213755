#include "service/ops/ops.h"

#include "service/ops/call.h"
#include "service/ops/clock.h"
#include "service/ops/deputy.h"
#include "service/ops/limits.h"
#include "service/ops/shared.h"
#include "service/ops/tokens.h"
#include "service/ops/unpack.h"

/* Memory that stays with an answerer, so that ordinary batches need no more. Pages never touched cost nothing. */
enum { KEPT_REQUEST_BYTES = WF_MEBIBYTE, KEPT_REPLY_BYTES = 4 * WF_MEBIBYTE };

struct wf_answerer {
    wf_host *host;
    wf_role role;
    const wf_spectator *spectator;
    wf_interrupt_fn *abandoned;
    void *asker; /* its context */
    wf_helpers *helpers;
    wf_deputy deputy;
    wf_tally *tally;
    wf_view view;
    msgpack_zone *decoded;
    wf_scratch scratch;
    wf_packer reply; /* always has room for a failure */
    wf_error error;
};

wf_status wf_answerer_create(wf_host *host, wf_role role, wf_answerer **answerer, wf_error *error)
{
    *answerer = NULL;
    wf_answerer *made = calloc(1, sizeof *made);
    if (!made || !wf_deputy_begin(&made->deputy)) {
        free(made);
        return wf_fail_memory(error);
    }
    made->host = host;
    made->role = role;
    made->reply.limit = WF_MAX_REPLY_BYTES;
    made->decoded = msgpack_zone_new(KEPT_REQUEST_BYTES);
    made->scratch = (wf_scratch){.block = malloc(KEPT_REQUEST_BYTES), .size = KEPT_REQUEST_BYTES};
    if (!made->decoded || !made->scratch.block || !wf_pack_begin(&made->reply, KEPT_REPLY_BYTES)) {
        wf_answerer_destroy(made);
        return wf_fail_memory(error);
    }
    wf_status status = wf_tally_create(&made->tally, error);
    if (status == WF_OK)
        status = wf_host_look(host, &made->view, error);
    if (status == WF_OK)
        *answerer = made;
    else
        wf_answerer_destroy(made);
    return status;
}

void wf_answerer_destroy(wf_answerer *answerer)
{
    if (!answerer)
        return;
    wf_deputy_end(&answerer->deputy);
    if (answerer->view.planner)
        wf_planner_destroy(answerer->view.planner);
    msgpack_zone_free(answerer->decoded);
    free(answerer->scratch.block);
    wf_arena_free(&answerer->scratch.overflow);
    wf_array_free(&answerer->reply.bytes);
    free(answerer);
}

void wf_answerer_watch(wf_answerer *answerer, const wf_spectator *spectator)
{
    answerer->spectator = spectator;
}

void wf_answerer_limit_replies(wf_answerer *answerer, size_t bytes)
{
    answerer->reply.limit = bytes;
}

void wf_answerer_rest(wf_answerer *answerer)
{
    wf_bytes *bytes = &answerer->reply.bytes;
    wf_pack_rewind(&answerer->reply, 0);
    uint8_t *smaller = bytes->capacity > KEPT_REPLY_BYTES ? realloc(bytes->items, KEPT_REPLY_BYTES) : NULL;
    if (smaller)
        *bytes = (wf_bytes){smaller, 0, KEPT_REPLY_BYTES};
}

void wf_answerer_heed(wf_answerer *answerer, wf_interrupt_fn *abandoned, void *context)
{
    answerer->abandoned = abandoned;
    answerer->asker = context;
}

void wf_answerer_catch_up(wf_answerer *answerer)
{
    (void)wf_host_look(answerer->host, &answerer->view, NULL); /* the next request tries again, and tells */
}

/* Without the token, a caller is not even told what else is wrong. */
static wf_status admit_message(wf_call *call, msgpack_zone *decoded, const uint8_t *bytes, size_t size,
                               msgpack_object *request)
{
    const wf_status status = size > WF_MAX_REQUEST_BYTES
                                 ? wf_fail(call->error, WF_TOO_LARGE, "the request takes %zu bytes; the limit is %d",
                                           size, WF_MAX_REQUEST_BYTES)
                                 : wf_unpack(bytes, size, WF_MAX_VALUES, decoded, request, call->error);
    if (status != WF_OK)
        *request = (msgpack_object){.type = MSGPACK_OBJECT_NIL};
    const msgpack_object shown = wf_token_take(request);
    wf_tokens *tokens = call->message->role == WF_ROLE_ADMIN ? wf_host_tokens(call->message->host) : NULL;
    if (tokens && !wf_tokens_admit(tokens, &shown))
        return wf_call_forbid(call, "this address takes only well-formed requests with the right \"token\"");
    return status;
}

/* Fails only for what concerns the whole message; a request's own failure is a reply like any other. */
static wf_status answer_message(wf_call *call, msgpack_zone *decoded, const uint8_t *bytes, size_t size,
                                msgpack_object *request)
{
    WF_TRY(admit_message(call, decoded, bytes, size, request));
    WF_TRY(wf_call_look(call));
    wf_call_answer(call, request);
    if (call->reply->status == WF_TOO_LARGE)
        return wf_fail(call->error, WF_TOO_LARGE, "the reply would take more than %zu bytes; ask for less at a time",
                       call->reply->limit);
    return call->reply->status == WF_OK ? WF_OK : wf_fail_memory(call->error);
}

static wf_message begin_message(wf_answerer *answerer, wf_delay *delay)
{
    return (wf_message){.host = answerer->host,
                        .view = &answerer->view,
                        .role = answerer->role,
                        .spectator = answerer->spectator,
                        .abandoned = answerer->abandoned,
                        .asker = answerer->asker,
                        .deputy = &answerer->deputy,
                        .tally = answerer->tally,
                        .delay = delay,
                        .helpers = answerer->helpers};
}

static wf_call begin_call(wf_answerer *answerer, wf_message *message, double arrival)
{
    return (wf_call){.message = message,
                     .reply = &answerer->reply,
                     .scratch = &answerer->scratch,
                     .error = &answerer->error,
                     .arrival = arrival};
}

void wf_answerer_share(wf_answerer *answerer, wf_helpers *helpers)
{
    answerer->helpers = helpers;
}

void wf_answerer_help(wf_answerer *answerer, wf_slice slice)
{
    wf_message message = begin_message(answerer, NULL);
    wf_call call = begin_call(answerer, &message, 0);
    wf_answerer_rest(answerer);
    wf_slice_answer(slice, &call);
    wf_answerer_rest(answerer);
}

const wf_bytes *wf_answer_since(wf_answerer *answerer, const uint8_t *request, size_t size, double arrival,
                                wf_delay *delay)
{
    wf_message message = begin_message(answerer, delay);
    wf_call call = begin_call(answerer, &message, arrival);
    if (message.tally)
        wf_tally_open(message.tally);
    wf_answerer_rest(answerer);
    msgpack_object decoded = {.type = MSGPACK_OBJECT_NIL};
    wf_status status = answer_message(&call, answerer->decoded, request, size, &decoded);
    if (status != WF_OK) {
        wf_pack_rewind(call.reply, 0);
        wf_call_refuse(&call, status);
    }
    if (message.tally && !message.put_off)
        wf_tally_close(message.tally, (wf_tally_mark){call.operation, message.refusal}, arrival, &decoded);
    msgpack_zone_clear(answerer->decoded);
    return message.put_off ? NULL : &answerer->reply.bytes;
}

const wf_bytes *wf_answer(wf_answerer *answerer, const uint8_t *request, size_t size)
{
    return wf_answer_since(answerer, request, size, wf_clock_seconds(), NULL);
}
