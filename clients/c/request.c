/* A request's life, and reading its answer. */
#include "api/sized.h"
#include "clients/c/client.h"
#include "core/error.h"
#include "service/ops/clock.h"

wf_request *wf_request_allocate(wf_client *client, double timeout)
{
    wf_request *request = calloc(1, sizeof *request);
    if (!request)
        return NULL;
    request->client = client;
    request->began = wf_clock_seconds();
    request->timeout = timeout;
    if (client)
        TAILQ_INSERT_TAIL(&client->stages[WF_REQUEST_HELD], request, neighbours);
    return request;
}

static wf_status check_request_options(const wf_client *client, const wf_request_options *how, wf_request_options *ours,
                                       wf_error *error)
{
    *ours = (wf_request_options)WF_REQUEST_OPTIONS_INIT;
    WF_TRY(wf_sized_read(ours, how, error));
    if (!client)
        return wf_fail(error, WF_BAD_REQUEST, "the client is NULL");
    if (ours->timeout == WF_UNSET)
        ours->timeout = client->options.timeout;
    if (!(ours->timeout > 0))
        return wf_fail(error, WF_BAD_REQUEST, "timeout must be more than 0, not %g", ours->timeout);
    return wf_client_check_process(error);
}

wf_request *wf_request_begin(wf_client *client, const wf_request_options *how, wf_request_options *ours)
{
    wf_error error;
    const wf_status status = check_request_options(client, how, ours, &error);
    if (status == WF_OK)
        (void)wf_dispatch_tend(client); /* or it might be sent down a connection that is known to be lost */
    wf_request *request = wf_request_allocate(client, ours->timeout);
    if (!request)
        return NULL;
    request->context = ours->context;
    if (status == WF_OK)
        return request;
    request->reply.error = error;
    return wf_request_submit(request, status, false);
}

wf_request *wf_request_submit(wf_request *request, wf_status status, bool batched)
{
    request->reply.status = status;
    if (status != WF_OK)
        wf_dispatch_finish(request);
    else if (!batched)
        wf_dispatch_send(request);
    return request;
}

void wf_request_close(wf_request *request)
{
    if (!request)
        return;
    wf_dispatch_move(request, WF_REQUEST_SEEN);
    if (request->client)
        TAILQ_REMOVE(&request->client->stages[WF_REQUEST_SEEN], request, neighbours);
    wf_batch_leave(request);
    wf_reply_free(&request->reply);
    wf_array_free(&request->message);
    free((void *)request->members.items);
    free(request->edit_id);
    free(request);
}

void *wf_request_context(const wf_request *request)
{
    return request ? request->context : NULL;
}

const char *wf_request_edit_id(const wf_request *request)
{
    return request && request->edit_id ? request->edit_id : "";
}

wf_status wf_request_get_status(wf_request *request, wf_error *error)
{
    if (!request)
        return wf_fail_memory(error);
    (void)wf_request_wait(request, INFINITY);
    return wf_reply_status(&request->reply, error);
}

const char *wf_request_code(wf_request *request)
{
    (void)wf_request_get_status(request, NULL);
    return request && request->reply.code ? request->reply.code : "";
}

const wf_explanation *wf_request_reasons(wf_request *request)
{
    static const wf_reasons none;
    (void)wf_request_get_status(request, NULL);
    return request ? &request->reply.reasons.explanation : &none.explanation;
}

static wf_status await_answer(wf_request *request, const void *answer, wf_error *error)
{
    if (!answer)
        return wf_fail(error, WF_BAD_REQUEST, "there is nowhere to put the answer");
    return request ? wf_request_get_status(request, error) : wf_fail_memory(error);
}

wf_status wf_request_get_trip(wf_request *request, const wf_trip **trip, wf_error *error)
{
    if (trip)
        *trip = NULL;
    WF_TRY(await_answer(request, (const void *)trip, error));
    return wf_reply_read_trip(&request->reply, trip, error);
}

wf_status wf_request_get_costs(wf_request *request, double *costs, size_t count, wf_error *error)
{
    WF_TRY(await_answer(request, count ? (const void *)costs : "", error));
    return wf_reply_read_costs(&request->reply, costs, count, error);
}

wf_status wf_request_get_verdict(wf_request *request, const wf_verdict **verdict, wf_error *error)
{
    if (verdict)
        *verdict = NULL;
    WF_TRY(await_answer(request, (const void *)verdict, error));
    return wf_reply_read_verdict(&request->reply, verdict, error);
}

wf_status wf_request_get_recheck(wf_request *request, wf_recheck_verdict *verdict, wf_error *error)
{
    wf_recheck_verdict ours = WF_RECHECK_VERDICT_INIT;
    WF_TRY(await_answer(request, verdict, error));
    WF_TRY(wf_reply_read_recheck(&request->reply, &ours, error));
    wf_sized_write(verdict, &ours);
    return WF_OK;
}

wf_status wf_request_get_stop(wf_request *request, wf_stop *stop, wf_error *error)
{
    wf_stop ours = WF_STOP_INIT;
    WF_TRY(await_answer(request, stop, error));
    WF_TRY(wf_reply_read_stop(&request->reply, &ours, error));
    wf_sized_write(stop, &ours);
    return WF_OK;
}

wf_status wf_request_get_info(wf_request *request, wf_world_info *info, wf_error *error)
{
    wf_world_info ours = WF_WORLD_INFO_INIT;
    WF_TRY(await_answer(request, info, error));
    WF_TRY(wf_reply_read_info(&request->reply, &ours, error));
    wf_sized_write(info, &ours);
    return WF_OK;
}

wf_status wf_request_get_revision(wf_request *request, uint64_t *revision, wf_error *error)
{
    WF_TRY(await_answer(request, revision, error));
    return wf_reply_read_revision(&request->reply, revision, error);
}

wf_status wf_request_get_bytes(wf_request *request, const void **bytes, size_t *size, wf_error *error)
{
    if (!bytes || !size)
        return wf_fail(error, WF_BAD_REQUEST, "there is nowhere to put the answer");
    (void)wf_request_wait(request, INFINITY);
    *bytes = request ? request->reply.bytes : NULL;
    *size = request ? request->reply.size : 0;
    return *bytes ? WF_OK : wf_request_get_status(request, error);
}
