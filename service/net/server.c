#include "service/net/server.h"

#include <nng/nng.h>
#include <nng/protocol/reqrep0/rep.h>
#include <pthread.h>

#include "core/error.h"
#include "service/net/inbox.h"
#include "service/net/listener.h"
#include "service/ops/ops.h"

typedef struct worker {
    pthread_t thread;
    wf_inbox *inbox;
    wf_answerer *answerer;
} worker;

struct wf_server {
    nng_socket socket;
    wf_inbox *inbox;
    uint32_t running;
    worker workers[];
};

static void *work(void *argument)
{
    worker *self = argument;
    for (wf_letter *letter; (letter = wf_inbox_take(self->inbox));) {
        wf_inbox_reply(self->inbox, letter,
                       wf_answer_since(self->answerer, letter->bytes, letter->size, letter->arrival));
        wf_answerer_rest(self->answerer);
    }
    return NULL;
}

static wf_status add_worker(wf_server *server, const wf_world *world, wf_error *error)
{
    worker *added = &server->workers[server->running];
    added->inbox = server->inbox;
    WF_TRY(wf_answerer_create(world, &added->answerer, error));
    if (pthread_create(&added->thread, NULL, work, added) != 0) {
        wf_answerer_destroy(added->answerer);
        return wf_fail(error, WF_NO_MEMORY, "the system would start only %u worker threads", (unsigned)server->running);
    }
    server->running++;
    return WF_OK;
}

wf_status wf_server_start(const wf_world *world, uint32_t threads, wf_server **server, wf_error *error)
{
    *server = NULL;
    wf_server *made = calloc(1, sizeof *made + threads * sizeof *made->workers);
    if (!made)
        return wf_fail_memory(error);
    int fault = nng_rep0_open(&made->socket);
    if (fault) {
        free(made);
        return wf_fail(error, WF_IO_ERROR, "cannot open a socket: %s", nng_strerror(fault));
    }
    wf_status status = wf_inbox_open(made->socket, &made->inbox, error);
    while (status == WF_OK && made->running < threads)
        status = add_worker(made, world, error);
    if (status == WF_OK)
        *server = made;
    else
        wf_server_stop(made);
    return status;
}

wf_status wf_server_listen(wf_server *server, const char *url, wf_address *bound, wf_error *error)
{
    return wf_listener_open(server->socket, url, bound, error);
}

/* nng aborts if the socket is closed under a running worker. */
void wf_server_stop(wf_server *server)
{
    if (!server)
        return;
    if (server->inbox)
        wf_inbox_stop(server->inbox);
    for (uint32_t i = 0; i < server->running; i++) {
        pthread_join(server->workers[i].thread, NULL);
        wf_answerer_destroy(server->workers[i].answerer);
    }
    wf_inbox_close(server->inbox);
    (void)nng_close(server->socket);
    free(server);
}

const char *wf_nng_version(void)
{
    return nng_version();
}

bool wf_nng_is_fit_to_serve(const char *version)
{
    char *rest;
    unsigned long major = strtoul(version, &rest, 10);
    return major > 1 || (major == 1 && *rest == '.' && strtoul(rest + 1, NULL, 10) >= 10);
}
