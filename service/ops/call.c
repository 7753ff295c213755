#include "service/ops/call.h"

#include <inttypes.h>
#include <math.h>

#include "service/ops/clock.h"
#include "service/ops/limits.h"

#define FUNCTION_OF(name, role) wf_op_##name,
#define NAME_OF(name, role) #name,
#define ROLE_OF(name, role) WF_ROLE_##role,

static wf_operation *const operations[] = {WF_OPERATIONS(FUNCTION_OF)};
static const wf_role least_roles[] = {WF_OPERATIONS(ROLE_OF)};

static const char *const operation_names[] = {WF_OPERATIONS(NAME_OF) NULL};

wf_status wf_call_read(const wf_call *call, const wf_key *keys, size_t count)
{
    return wf_read_map(&call->request, &(wf_keys){keys, count, false, call->common_keys});
}

wf_status wf_call_look(wf_call *call)
{
    const wf_message *message = call->message;
    const wf_status status = wf_host_look(message->host, message->view, call->error);
    call->world = message->view->world;
    call->planner = message->view->planner;
    return status;
}

bool wf_call_put_off(const wf_call *call, wf_delay delay)
{
    wf_message *message = call->message;
    message->put_off = message->delay && !message->acted;
    if (message->put_off)
        *message->delay = delay;
    return message->put_off;
}

wf_status wf_call_forbid(wf_call *call, const char *why)
{
    call->code = "forbidden";
    return wf_fail(call->error, WF_BAD_REQUEST, "%s", why);
}

static double deadline_ms_of(const wf_call *call)
{
    const bool shared = call->batch && !call->message->acted && call->batch->deadline_ms < call->deadline_ms;
    return shared ? call->batch->deadline_ms : call->deadline_ms;
}

bool wf_call_has_deadline(const wf_call *call)
{
    return deadline_ms_of(call) < INFINITY;
}

static bool is_abandoned(const wf_message *message)
{
    return message->abandoned && !message->acted && message->abandoned(message->asker);
}

static bool must_stop(void *context)
{
    wf_call *call = context;
    const double deadline_ms = deadline_ms_of(call);
    call->cut_short |= is_abandoned(call->message) ||
                       (deadline_ms < INFINITY && (wf_clock_seconds() - call->arrival) * 1000 >= deadline_ms);
    return call->cut_short;
}

wf_status wf_call_check_deadline(wf_call *call)
{
    if (!must_stop(call))
        return WF_OK;
    if (is_abandoned(call->message))
        return wf_fail(call->error, WF_BUSY, "the server is stopping, or the client has gone");
    return wf_fail(call->error, WF_DEADLINE, "the deadline of %g ms has passed: the request arrived %.3f ms ago",
                   deadline_ms_of(call), (wf_clock_seconds() - call->arrival) * 1000);
}

bool wf_call_goes_on(wf_call *call)
{
    enum { STEPS_A_LOOK = 256 };
    return ++call->steps % STEPS_A_LOOK ? !call->cut_short : !must_stop(call);
}

static void apply_allowance(wf_call *call)
{
    if (call->batch || call->message->role == WF_ROLE_ADMIN)
        return;
    const wf_allowance allowance = wf_host_allowance(call->message->host);
    if (allowance.deadline_ms > 0 && isinf(call->deadline_ms))
        call->deadline_ms = allowance.deadline_ms;
    if (allowance.most_deadline_ms > 0 && call->deadline_ms > allowance.most_deadline_ms)
        call->deadline_ms = allowance.most_deadline_ms;
}

static wf_status check_revision(wf_call *call, uint64_t wanted)
{
    if (wanted == 0)
        return WF_OK;
    wf_world_info info = WF_WORLD_INFO_INIT;
    wf_world_get_info(call->world, &info);
    if (wanted <= info.revision)
        return WF_OK;
    const double until = call->arrival + fmin(deadline_ms_of(call), WF_REVISION_WAIT_MS) / 1000;
    if (wf_clock_seconds() < until)
        (void)wf_call_put_off(call, (wf_delay){.revision = wanted, .until = until});
    return wf_fail(call->error, WF_CONFLICT, "\"min_revision\" is %" PRIu64 ", but the world is at revision %" PRIu64,
                   wanted, info.revision);
}

void wf_call_succeed(const wf_call *call, size_t count)
{
    wf_pack_map(call->reply, count + 1);
    wf_pack_text(call->reply, "ok");
    wf_pack_bool(call->reply, true);
}

static const char *code_of(wf_status status)
{
    switch (status) {
    case WF_BAD_REQUEST:
    case WF_UNKNOWN_NAME:
    case WF_OFF_MAP:
    case WF_NO_ROUTE:
    case WF_TOO_LARGE:
    case WF_CONFLICT:
    case WF_DEADLINE:
    case WF_BUSY:
    case WF_BAD_WORLD:
    case WF_IO_ERROR:
    case WF_IN_DOUBT:
        return wf_status_name(status);
    default:
        return "internal";
    }
}

void wf_call_begin_refusal(const wf_call *call, wf_status status, size_t error_keys, size_t reply_keys)
{
    wf_packer *reply = call->reply;
    call->message->refusal = call->code ? call->code : code_of(status);
    wf_pack_map(reply, 2 + reply_keys);
    wf_pack_text(reply, "ok");
    wf_pack_bool(reply, false);
    wf_pack_text(reply, "error");
    wf_pack_map(reply, 2 + error_keys);
    wf_pack_text(reply, "code");
    wf_pack_text(reply, call->message->refusal);
    wf_pack_text(reply, "message");
    wf_pack_text(reply, call->error->message[0] ? call->error->message : wf_status_name(status));
}

static wf_status dispatch(wf_call *call)
{
    wf_choice operation = {operation_names, 0};
    uint64_t min_revision = 0;
    const wf_key keys[] = {
        WF_REQUIRED("op", wf_read_choice, &operation),
        WF_OPTIONAL("deadline_ms", wf_read_amount, &call->deadline_ms),
        WF_OPTIONAL("min_revision", wf_read_whole, &min_revision),
    };
    const wf_keys common_keys = {keys, WF_COUNT_OF(keys), true, NULL};
    WF_TRY(wf_read_map(&call->request, &common_keys));
    call->operation = operation.chosen + 1;
    if (call->message->role < least_roles[operation.chosen])
        return wf_call_forbid(call, call->message->role == WF_ROLE_PUBLIC
                                        ? "this operation is taken only at the server's --admin address"
                                        : "`wayfare call` only reads a file; use `wayfare edit` or `wayfare backup`, "
                                          "or a server's --admin address");
    if (call->message->acted) /* a batch sees its own edits */
        WF_TRY(wf_call_look(call));
    apply_allowance(call);
    WF_TRY(check_revision(call, min_revision));
    WF_TRY(wf_call_check_deadline(call));
    call->common_keys = &common_keys;
    wf_planner_set_interrupt(call->planner, must_stop, call);
    wf_status status = operations[operation.chosen](call);
    wf_planner_set_interrupt(call->planner, NULL, NULL);
    call->common_keys = NULL;
    if (call->cut_short || ((status == WF_OK || status == WF_NO_ROUTE) && !call->message->acted))
        WF_TRY(wf_call_check_deadline(call));
    return status;
}

void wf_call_answer(wf_call *call, const msgpack_object *request)
{
    size_t start = call->reply->bytes.count;
    call->request = (wf_field){request, NULL, NULL, 0, call->scratch, call->error};
    call->code = NULL;
    call->cut_short = false;
    call->operation = 0;
    call->deadline_ms = INFINITY;
    call->error->message[0] = '\0';
    wf_status status = dispatch(call);
    wf_scratch_reset(call->scratch);
    if (status != WF_OK) {
        wf_pack_rewind(call->reply, start);
        wf_call_refuse(call, status);
    }
    if (call->batch && call->message->tally) {
        wf_tally_mark_batched(call->message->tally, call->place,
                              (wf_tally_mark){call->operation, call->message->refusal});
        call->message->refusal = NULL;
    }
}
