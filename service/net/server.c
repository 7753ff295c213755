#include "service/net/server.h"

#include <nng/nng.h>
#include <nng/protocol/reqrep0/rep.h>
#include <pthread.h>

#include "core/error.h"
#include "service/net/inbox.h"
#include "service/net/listener.h"
#include "service/net/tray.h"
#include "service/ops/clock.h"

static const double TIDY_SECONDS = 0.5;    /* between two rounds of the idle workers */
static const double GLANCE_SECONDS = 0.01; /* between two looks at the requests that wait, if no edit comes */

typedef struct worker {
    pthread_t thread;
    pthread_mutex_t busy; /* guards the answerer */
    wf_server *server;
    wf_answerer *answerer;
} worker;

struct wf_server {
    nng_socket socket;
    wf_host *host;
    wf_inbox *inbox;
    wf_tray waiting, lengthy; /* for a revision, and for the worker that does long jobs */
    pthread_t steward;
    bool has_steward;
    uint32_t running;
    worker workers[];
};

static void answer_letter(worker *self, wf_letter *letter, bool may_put_off)
{
    wf_server *server = self->server;
    wf_delay *delay = may_put_off ? &letter->delay : NULL;
    pthread_mutex_lock(&self->busy);
    const wf_bytes *reply = wf_answer_since(self->answerer, letter->bytes, letter->size, letter->arrival, delay);
    if (!reply && !wf_tray_put(letter->delay.lengthy ? &server->lengthy : &server->waiting, letter))
        reply = wf_answer_since(self->answerer, letter->bytes, letter->size, letter->arrival, NULL);
    if (reply)
        wf_inbox_reply(server->inbox, letter, reply);
    wf_answerer_rest(self->answerer);
    pthread_mutex_unlock(&self->busy);
}

static void *work(void *argument)
{
    worker *self = argument;
    for (wf_letter *letter; (letter = wf_inbox_take(self->server->inbox));)
        answer_letter(self, letter, true);
    return NULL;
}

static void *work_at_length(void *argument)
{
    worker *self = argument;
    wf_tray *tray = &self->server->lengthy;
    for (size_t count; wf_tray_wait(tray, 3600, &count);)
        if (count)
            answer_letter(self, wf_tray_take(tray), false);
    return NULL;
}

static void release_those_due(wf_server *server, size_t count)
{
    const uint64_t revision = wf_host_info(server->host).revision;
    const double now = wf_clock_seconds();
    for (size_t i = 0; i < count; i++) {
        wf_letter *letter = wf_tray_take(&server->waiting);
        if (letter->delay.revision <= revision || letter->delay.until <= now || !wf_tray_put(&server->waiting, letter))
            wf_inbox_put_back(server->inbox, letter);
    }
    wf_host_await(server->host, revision + 1, GLANCE_SECONDS);
}

/* An idle worker would keep a world alive long after it was replaced. */
static void tidy_idle_workers(wf_server *server)
{
    for (worker *each = server->workers; each < server->workers + server->running; each++) {
        if (pthread_mutex_trylock(&each->busy) == 0) {
            wf_answerer_catch_up(each->answerer);
            pthread_mutex_unlock(&each->busy);
        }
    }
}

/* Does the waiting, so that no worker has to. */
static void *be_steward(void *argument)
{
    wf_server *server = argument;
    double tidied = wf_clock_seconds();
    for (size_t count; wf_tray_wait(&server->waiting, TIDY_SECONDS, &count);) {
        if (count)
            release_those_due(server, count);
        if (wf_clock_seconds() - tidied >= TIDY_SECONDS) {
            tidy_idle_workers(server);
            tidied = wf_clock_seconds();
        }
    }
    return NULL;
}

static wf_status refuse_thread(const wf_server *server, wf_error *error)
{
    return wf_fail(error, WF_NO_MEMORY, "the system would start only %u worker threads", (unsigned)server->running);
}

static wf_status add_worker(wf_server *server, wf_role role, void *(*job)(void *), wf_error *error)
{
    worker *added = &server->workers[server->running];
    *added = (worker){.busy = PTHREAD_MUTEX_INITIALIZER, .server = server};
    WF_TRY(wf_answerer_create(server->host, role, &added->answerer, error));
    if (pthread_create(&added->thread, NULL, job, added) != 0) {
        wf_answerer_destroy(added->answerer);
        return refuse_thread(server, error);
    }
    server->running++;
    return WF_OK;
}

static wf_status start_serving(wf_server *server, wf_role role, uint32_t threads, wf_error *error)
{
    const int fault = nng_rep0_open(&server->socket);
    if (fault)
        return wf_fail(error, WF_IO_ERROR, "cannot open a socket: %s", nng_strerror(fault));
    WF_TRY(wf_inbox_open(server->socket, &server->inbox, error));
    while (server->running < threads)
        WF_TRY(add_worker(server, role, work, error));
    if (role == WF_ROLE_ADMIN)
        WF_TRY(add_worker(server, role, work_at_length, error));
    server->has_steward = pthread_create(&server->steward, NULL, be_steward, server) == 0;
    return server->has_steward ? WF_OK : refuse_thread(server, error);
}

wf_status wf_server_start(wf_host *host, wf_role role, uint32_t threads, wf_server **server, wf_error *error)
{
    *server = NULL;
    wf_server *made = calloc(1, sizeof *made + (threads + 1) * sizeof *made->workers);
    if (!made || !wf_tray_begin(&made->waiting) || !wf_tray_begin(&made->lengthy)) {
        free(made);
        return wf_fail_memory(error);
    }
    made->host = host;
    const wf_status status = start_serving(made, role, threads, error);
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
    wf_tray_stop(&server->waiting);
    wf_tray_stop(&server->lengthy);
    if (server->has_steward)
        pthread_join(server->steward, NULL);
    for (uint32_t i = 0; i < server->running; i++) {
        pthread_join(server->workers[i].thread, NULL);
        wf_answerer_destroy(server->workers[i].answerer);
    }
    wf_tray_end(&server->waiting);
    wf_tray_end(&server->lengthy);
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
