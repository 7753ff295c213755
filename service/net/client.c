#include "service/net/client.h"

#include <nng/nng.h>
#include <nng/protocol/reqrep0/req.h>
#include <string.h>

#include "core/error.h"
#include "core/text.h"
#include "service/net/address.h"
#include "service/ops/limits.h"

struct wf_client {
    nng_socket socket;
    wf_quoted url;
    bool connected; /* false after a failed call */
    char address[];
};

static wf_status explain_dial(const wf_client *client, int fault, wf_error *error)
{
    if (fault == NNG_ECONNREFUSED || fault == NNG_ENOENT)
        return wf_fail(error, WF_IO_ERROR, "nothing is listening at %s; is `wayfare serve` running there?",
                       client->url.text);
    if (fault == NNG_EPROTO || fault == NNG_ECONNSHUT || fault == NNG_ECLOSED)
        return wf_fail(error, WF_IO_ERROR, "what listens at %s is not a Wayfare server", client->url.text);
    return wf_fail(error, WF_IO_ERROR, "cannot connect to %s: %s", client->url.text, nng_strerror(fault));
}

static wf_status connect_socket(wf_client *client, wf_error *error)
{
    int fault = nng_req0_open(&client->socket);
    if (fault)
        return explain_dial(client, fault, error);
    /* With resending off, a lost connection is an error instead of a wait. */
    fault = nng_socket_set_ms(client->socket, NNG_OPT_REQ_RESENDTIME, NNG_DURATION_INFINITE);
    if (!fault)
        fault = nng_socket_set_size(client->socket, NNG_OPT_RECVMAXSZ, (size_t)WF_MAX_REPLY_BYTES + WF_MEBIBYTE);
    if (!fault)
        fault = nng_dial(client->socket, client->address, NULL, 0);
    client->connected = !fault;
    if (!fault)
        return WF_OK;
    (void)nng_close(client->socket);
    return explain_dial(client, fault, error);
}

static void disconnect(wf_client *client)
{
    if (client->connected)
        (void)nng_close(client->socket);
    client->connected = false;
}

wf_status wf_client_dial(const char *url, wf_client **client, wf_error *error)
{
    *client = NULL;
    WF_TRY(wf_address_check(url, error));
    size_t url_size = strlen(url) + 1;
    wf_client *made = calloc(1, sizeof *made + url_size);
    if (!made)
        return wf_fail_memory(error);
    made->url = wf_quote(url);
    memcpy(made->address, url, url_size);
    wf_status status = connect_socket(made, error);
    if (status == WF_OK)
        *client = made;
    else
        free(made);
    return status;
}

static int exchange(nng_socket socket, const uint8_t *request, size_t size, nng_duration timeout, nng_msg **answer)
{
    int fault = nng_socket_set_ms(socket, NNG_OPT_SENDTIMEO, timeout);
    if (!fault)
        fault = nng_socket_set_ms(socket, NNG_OPT_RECVTIMEO, timeout);
    if (!fault)
        fault = nng_send(socket, (void *)request, size, 0); /* which copies it */
    return fault ? fault : nng_recvmsg(socket, answer, 0);
}

wf_status wf_client_call(wf_client *client, const uint8_t *request, size_t size, uint32_t timeout_ms, wf_bytes *reply,
                         wf_error *error)
{
    if (size > WF_MAX_RECEIVED_BYTES)
        return wf_fail(error, WF_TOO_LARGE, "the request takes %zu bytes; the limit is %d", size, WF_MAX_REQUEST_BYTES);
    if (!client->connected)
        WF_TRY(connect_socket(client, error));
    nng_duration timeout = timeout_ms == 0 || timeout_ms > INT32_MAX ? NNG_DURATION_INFINITE : (nng_duration)timeout_ms;
    nng_msg *answer = NULL;
    int fault = exchange(client->socket, request, size, timeout, &answer);
    if (fault) {
        disconnect(client);
        if (fault == NNG_ETIMEDOUT)
            return wf_fail(error, WF_IO_ERROR, "no reply from %s within %g s", client->url.text, timeout_ms / 1000.0);
        return wf_fail(error, WF_IO_ERROR, "lost the connection to %s: %s", client->url.text, nng_strerror(fault));
    }
    reply->count = 0;
    bool copied = wf_bytes_append(reply, nng_msg_body(answer), nng_msg_len(answer));
    nng_msg_free(answer);
    return copied ? WF_OK : wf_fail_memory(error);
}

void wf_client_close(wf_client *client)
{
    if (client)
        disconnect(client);
    free(client);
}
