/* It answers from nng's own callbacks, in the request's own message, with a context for each that can be under way.
 * So it has no queue, thread or lock of its own. */
#include "tools/bench/echo.h"

#include <nng/nng.h>
#include <nng/protocol/reqrep0/rep.h>
#include <stdio.h>

#include "service/ops/pack.h"

enum { CONTEXTS = 128, LEAST_REPLY_BYTES = 16 };

typedef struct echo_context {
    const wf_echo *echo;
    nng_ctx context;
    nng_aio *aio;
    bool sending;
} echo_context;

struct wf_echo {
    nng_socket socket;
    echo_context contexts[CONTEXTS];
    uint8_t *reply;
    size_t reply_bytes;
    char url[40];
};

static void step_echo(void *argument)
{
    echo_context *self = argument;
    const int result = nng_aio_result(self->aio);
    if (result != 0 && self->sending)
        nng_msg_free(nng_aio_get_msg(self->aio));
    if (result == NNG_ECLOSED || result == NNG_ECANCELED)
        return;
    self->sending = !self->sending && result == 0;
    if (!self->sending) {
        nng_ctx_recv(self->context, self->aio);
        return;
    }
    nng_msg *message = nng_aio_get_msg(self->aio);
    nng_msg_clear(message);
    (void)nng_msg_append(message, self->echo->reply, self->echo->reply_bytes); /* the client refuses an empty one */
    nng_ctx_send(self->context, self->aio);
}

static int listen_for_echoes(wf_echo *self)
{
    nng_listener listener;
    int port = 0, result = nng_rep0_open(&self->socket);
    for (echo_context *each = self->contexts; result == 0 && each < self->contexts + CONTEXTS; each++) {
        each->echo = self;
        if ((result = nng_aio_alloc(&each->aio, step_echo, each)) == 0 &&
            (result = nng_ctx_open(&each->context, self->socket)) == 0)
            nng_ctx_recv(each->context, each->aio);
    }
    if (result == 0 && (result = nng_listen(self->socket, "tcp://127.0.0.1:0", &listener, 0)) == 0)
        result = nng_listener_get_int(listener, NNG_OPT_TCP_BOUND_PORT, &port);
    (void)snprintf(self->url, sizeof self->url, "tcp://127.0.0.1:%d", port);
    return result;
}

wf_status wf_echo_start(size_t reply_bytes, wf_echo **echo, wf_error *error)
{
    wf_echo *self = *echo = wf_allocate(wf_echo, 1);
    const size_t size = reply_bytes > LEAST_REPLY_BYTES ? reply_bytes : LEAST_REPLY_BYTES;
    if (!self || !(self->reply = wf_allocate(uint8_t, size)))
        return wf_fail_memory(error);
    self->reply_bytes = size;
    uint8_t *at = wf_put_bool(wf_put_literal(wf_put_map(self->reply, 2), "ok"), true);
    at = wf_put_literal(at, "pad");
    (void)wf_put_tagged(at, 0xDB, size - (size_t)(at - self->reply) - WF_HEAD_ROOM, 4);
    const int result = listen_for_echoes(self);
    return result ? wf_fail(error, WF_IO_ERROR, "cannot start an echo server: %s", nng_strerror(result)) : WF_OK;
}

const char *wf_echo_url(const wf_echo *echo)
{
    return echo->url;
}

void wf_echo_stop(wf_echo *echo)
{
    if (!echo)
        return;
    for (size_t i = 0; i < CONTEXTS && echo->contexts[i].aio; i++)
        nng_aio_stop(echo->contexts[i].aio);
    (void)nng_close(echo->socket);
    for (size_t i = 0; i < CONTEXTS; i++)
        nng_aio_free(echo->contexts[i].aio);
    free(echo->reply);
    free(echo);
}
