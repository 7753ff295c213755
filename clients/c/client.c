#include "clients/c/client.h"

#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

#include "api/sized.h"
#include "core/error.h"
#include "service/net/address.h"
#include "service/ops/clock.h"

wf_status wf_client_check_process(wf_error *error)
{
    static _Atomic pid_t first_user;
    const pid_t ours = getpid();
    pid_t known = 0;
    if (atomic_compare_exchange_strong(&first_user, &known, ours) || known == ours)
        return WF_OK;
    return wf_fail(error, WF_CONFLICT, "this process was forked after a client was opened; fork first, or exec");
}

static wf_status check_client_arguments(const char *const *urls, size_t count, const wf_client_options *options,
                                        wf_error *error)
{
    if (!urls || count == 0)
        return wf_fail(error, WF_BAD_REQUEST, "a client needs at least one URL");
    if (count > WF_MAX_PEERS)
        return wf_fail(error, WF_TOO_LARGE, "a client takes at most %d URLs, not %zu", WF_MAX_PEERS, count);
    if (!(options->timeout > 0 && options->patience > 0))
        return wf_fail(error, WF_BAD_REQUEST, "timeout and patience must be more than 0, not %g and %g",
                       options->timeout, options->patience);
    for (size_t i = 0; i < count; i++) {
        WF_TRY(wf_address_check(urls[i] ? urls[i] : "", error));
        if (wf_address_is_tls(urls[i]) && !options->tls_ca_file)
            return wf_fail(error, WF_BAD_REQUEST, "a tls+tcp:// address needs tls_ca_file");
    }
    return wf_client_check_process(error);
}

static bool add_peers(wf_client *client, const char *const *urls, size_t count)
{
    client->peers = wf_allocate(wf_peer, count);
    for (size_t i = 0; client->peers && i < count; i++) {
        client->peers[i] = (wf_peer){.client = client, .url = strdup(urls[i]), .bit = 1ULL << i, .failed_at = -1};
        if (!client->peers[client->peer_count++].url)
            return false;
    }
    return client->peers != NULL;
}

/* So that the first request leaves at once, even if its caller does not come back for a while. */
static void await_first_connection(wf_client *client)
{
    const double until = wf_clock_seconds() + client->options.patience;
    for (;;) {
        const double due = wf_dispatch_tend(client);
        for (size_t i = 0; i < client->peer_count; i++)
            if (wf_channel_is_ready(client->peers[i].connection))
                return;
        if (wf_peers_failed_since(client, 0) || wf_clock_seconds() >= until)
            return;
        wf_bell_await(&client->bell, fmin(due, until));
    }
}

wf_status wf_client_open(const char *const *urls, size_t url_count, const wf_client_options *options,
                         wf_client **client, wf_error *error)
{
    if (!client)
        return wf_fail(error, WF_BAD_REQUEST, "there is nowhere to put the client");
    *client = NULL;
    wf_client_options ours = WF_CLIENT_OPTIONS_INIT;
    WF_TRY(wf_sized_read(&ours, options, error));
    WF_TRY(check_client_arguments(urls, url_count, &ours, error));
    ours.patience = fmin(ours.patience, ours.timeout / 3);
    wf_client *made = calloc(1, sizeof *made);
    if (!made || !wf_bell_make(&made->bell)) {
        free(made);
        return wf_fail_memory(error);
    }
    made->options = ours;
    for (size_t i = 0; i < WF_REQUEST_STAGES; i++)
        TAILQ_INIT(&made->stages[i]);
    const wf_status status =
        add_peers(made, urls, url_count) ? wf_identity_read(&ours, &made->identity, error) : wf_fail_memory(error);
    if (status != WF_OK) {
        wf_client_close(made);
        return status;
    }
    await_first_connection(made);
    *client = made;
    return WF_OK;
}

void wf_client_close(wf_client *client)
{
    if (!client || wf_client_check_process(NULL) != WF_OK)
        return;
    for (size_t stage = 0; stage < WF_REQUEST_FINISHED; stage++) {
        for (wf_request *request; (request = TAILQ_FIRST(&client->stages[stage]));) {
            request->reply.status = wf_fail(&request->reply.error, WF_NO_CONNECTION, "the client was closed");
            wf_dispatch_finish(request);
        }
    }
    for (size_t stage = WF_REQUEST_FINISHED; stage < WF_REQUEST_STAGES; stage++)
        for (wf_request *each = TAILQ_FIRST(&client->stages[stage]); each; each = TAILQ_NEXT(each, neighbours))
            each->client = NULL;
    for (size_t i = 0; i < client->peer_count; i++) {
        wf_channel_close(client->peers[i].connection);
        free(client->peers[i].url);
    }
    wf_identity_free(&client->identity);
    wf_bell_destroy(&client->bell);
    free(client->peers);
    free((void *)client->by_id);
    free(client);
}

/* Waits for this request or, with NULL, for any. */
static bool await_finish(wf_client *client, const wf_request *request, double seconds)
{
    const double until = wf_clock_seconds() + (seconds > 0 ? seconds : 0);
    wf_batch_send_held(client);
    for (;;) {
        const double due = wf_dispatch_tend(client);
        if (request ? request->stage >= WF_REQUEST_FINISHED : !TAILQ_EMPTY(&client->stages[WF_REQUEST_FINISHED]))
            return true;
        if (client->under_way == 0 || wf_clock_seconds() >= until)
            return false;
        wf_bell_await(&client->bell, fmin(due, until));
    }
}

wf_request *wf_client_next(wf_client *client, double seconds)
{
    if (!client || !await_finish(client, NULL, seconds))
        return NULL;
    wf_request *request = TAILQ_FIRST(&client->stages[WF_REQUEST_FINISHED]);
    wf_dispatch_move(request, WF_REQUEST_SEEN);
    return request;
}

bool wf_request_wait(wf_request *request, double seconds)
{
    if (!request || request->stage == WF_REQUEST_SEEN)
        return true;
    if (request->stage != WF_REQUEST_FINISHED && !await_finish(request->client, request, seconds))
        return false;
    wf_dispatch_move(request, WF_REQUEST_SEEN);
    return true;
}
