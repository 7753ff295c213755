#include "service/net/server.h"

#include <nng/nng.h>
#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include "core/error.h"
#include "service/net/caller.h"
#include "service/net/listener.h"
#include "service/net/switchboard.h"
#include "service/net/tray.h"
#include "service/ops/clock.h"

enum { LONG_WORK_NICENESS = 5 }; /* a third of a quick worker's share of a core */

static const double LINGER_SECONDS = 0.05; /* for TLS and the kernel to pass on the last replies */
static const double TIDY_SECONDS = 0.5;    /* between two rounds of the idle workers */
static const double GLANCE_SECONDS = 0.01; /* between two looks at the requests that wait, if no edit comes */

typedef struct worker {
    wf_helpers helpers; /* first, so that it leads back to its worker */
    wf_batch_offer offer;
    pthread_t thread;
    pthread_mutex_t busy; /* guards the answerer */
    wf_server *server;
    wf_answerer *answerer;
    wf_lane lane;
} worker;

struct wf_server {
    wf_host *host;
    wf_inbox inbox;
    wf_switchboard *board;
    wf_tray waiting; /* for a revision */
    pthread_t steward;
    bool has_steward;
    uint32_t running;
    worker workers[];
};

static void put_back(wf_server *server, wf_letter *letter)
{
    wf_letter *refused = NULL;
    wf_inbox_put_back(&server->inbox, letter, &refused);
    wf_letters_refuse(refused);
}

/* False if it has to be answered here and now after all. */
static bool put_aside(const worker *self, wf_letter *letter)
{
    if (!letter->delay.lengthy)
        return wf_tray_put(&self->server->waiting, letter);
    if (self->lane == WF_LANE_LONG)
        return false;
    letter->lane = WF_LANE_LONG;
    put_back(self->server, letter);
    return true;
}

static bool is_letter_abandoned(void *letter)
{
    return *wf_letter_abandoned(letter);
}

static void answer_letter(worker *self, wf_letter *letter)
{
    const uint8_t *request = letter->data + letter->id_size;
    pthread_mutex_lock(&self->busy);
    wf_answerer_heed(self->answerer, is_letter_abandoned, letter);
    const wf_bytes *reply = wf_answer_since(self->answerer, request, letter->size, letter->arrival, &letter->delay);
    if (!reply && !put_aside(self, letter))
        reply = wf_answer_since(self->answerer, request, letter->size, letter->arrival, NULL);
    if (reply)
        wf_letter_reply(letter, reply);
    wf_answerer_rest(self->answerer);
    pthread_mutex_unlock(&self->busy);
}

/* Only Linux gives a thread a priority of its own this way. Elsewhere the lanes share the cores evenly. */
static void give_way_to_quick_work(void)
{
#ifdef __linux__
    const id_t thread = (id_t)gettid();
    (void)setpriority(PRIO_PROCESS, thread, getpriority(PRIO_PROCESS, thread) + LONG_WORK_NICENESS);
#endif
}

static void offer_batch(wf_helpers *helpers, wf_shared_batch *batch)
{
    worker *self = (worker *)helpers;
    wf_inbox_offer(&self->server->inbox, &self->offer, batch);
}

/* Gives the seconds that a letter of its own lane took, or 0. */
static double run_errand(worker *self, const wf_errand *errand)
{
    wf_letters_refuse(errand->refused);
    if (errand->slice.batch) {
        pthread_mutex_lock(&self->busy);
        wf_answerer_help(self->answerer, errand->slice);
        pthread_mutex_unlock(&self->busy);
    } else if (errand->letter && *wf_letter_abandoned(errand->letter)) {
        wf_letter_discard(errand->letter);
    } else if (errand->letter) {
        const bool own = errand->letter->lane == self->lane;
        const double began = wf_clock_seconds();
        answer_letter(self, errand->letter);
        return own ? wf_clock_seconds() - began : 0;
    }
    return 0;
}

static void *work(void *argument)
{
    worker *self = argument;
    if (self->lane == WF_LANE_LONG)
        give_way_to_quick_work();
    wf_errand errand;
    for (double worked = 0; wf_inbox_take(&self->server->inbox, self->lane, worked, &errand);)
        worked = run_errand(self, &errand);
    return NULL;
}

static void release_those_due(wf_server *server, size_t count)
{
    const uint64_t revision = wf_host_info(server->host).revision;
    const double now = wf_clock_seconds();
    for (size_t i = 0; i < count; i++) {
        wf_letter *letter = wf_tray_take(&server->waiting);
        if (letter->delay.revision <= revision || letter->delay.until <= now || !wf_tray_put(&server->waiting, letter))
            put_back(server, letter);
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

static wf_status add_worker(wf_server *server, wf_role role, wf_lane lane, wf_error *error)
{
    worker *added = &server->workers[server->running];
    *added = (worker){.helpers = {offer_batch}, .busy = PTHREAD_MUTEX_INITIALIZER, .server = server, .lane = lane};
    WF_TRY(wf_answerer_create(server->host, role, &added->answerer, error));
    wf_answerer_limit_replies(added->answerer, server->inbox.bounds.reply_bytes);
    if (role == WF_ROLE_PUBLIC && lane == WF_LANE_LONG)
        wf_answerer_share(added->answerer, &added->helpers);
    if (pthread_create(&added->thread, NULL, work, added) != 0) {
        wf_answerer_destroy(added->answerer);
        return refuse_thread(server, error);
    }
    server->running++;
    return WF_OK;
}

static wf_status start_serving(wf_server *server, wf_role role, uint32_t threads, wf_error *error)
{
    WF_TRY(wf_switchboard_open(&server->inbox, &server->board, error));
    for (wf_lane lane = 0; lane < WF_LANE_COUNT; lane++)
        for (uint32_t i = 0; i < threads; i++)
            WF_TRY(add_worker(server, role, lane, error));
    server->has_steward = pthread_create(&server->steward, NULL, be_steward, server) == 0;
    return server->has_steward ? WF_OK : refuse_thread(server, error);
}

wf_status wf_server_start(wf_host *host, wf_role role, uint32_t threads, const wf_server_bounds *bounds,
                          wf_server **server, wf_error *error)
{
    *server = NULL;
    wf_server *made = calloc(1, sizeof *made + (size_t)threads * WF_LANE_COUNT * sizeof *made->workers);
    if (!made || !wf_tray_begin(&made->waiting)) {
        free(made);
        return wf_fail_memory(error);
    }
    made->host = host;
    wf_inbox_begin(&made->inbox, bounds, role == WF_ROLE_ADMIN);
    const wf_status status = start_serving(made, role, threads, error);
    if (status == WF_OK)
        *server = made;
    else
        wf_server_stop(made);
    return status;
}

wf_status wf_server_listen(wf_server *server, const char *url, const wf_listening *how, wf_address *bound,
                           wf_error *error)
{
    nng_stream_listener *listener;
    WF_TRY(wf_listener_open(url, how, &listener, bound, error));
    const struct wf_tls *tls = wf_address_is_tls(url) ? how->tls : NULL;
    return wf_switchboard_add(server->board, listener, wf_address_ipc_path(url) != NULL, tls, error);
}

void wf_server_renew_tls(wf_server *server)
{
    if (server)
        wf_switchboard_renew_tls(server->board);
}

wf_server_load wf_server_get_load(wf_server *server)
{
    const wf_switchboard_counts counts = wf_switchboard_count(server->board);
    return (wf_server_load){.queued = wf_inbox_depth(&server->inbox),
                            .in_hand = server->inbox.in_hand,
                            .connections = counts.connections,
                            .held_bytes = server->inbox.held_bytes,
                            .refused = server->inbox.refused,
                            .turned_away = counts.turned_away,
                            .cut_off = counts.cut_off};
}

void wf_server_refuse_more(wf_server *server)
{
    if (server)
        wf_inbox_refuse_more(&server->inbox);
}

static bool await_none(const atomic_size_t *count, double until)
{
    while (*count > 0 && wf_clock_seconds() < until)
        nng_msleep(1);
    return *count == 0 || wf_clock_seconds() < until;
}

bool wf_server_drain(wf_server *server, double until)
{
    if (!server)
        return true;
    wf_server_refuse_more(server);
    if (!await_none(&server->inbox.in_hand, until) || !await_none(&server->inbox.unsent_bytes, until))
        return false;
    until = fmin(until, wf_clock_seconds() + LINGER_SECONDS);
    while (wf_switchboard_count(server->board).connections > 0 && wf_clock_seconds() < until)
        nng_msleep(1);
    return true;
}

void wf_server_stop(wf_server *server)
{
    if (!server)
        return;
    wf_inbox_stop(&server->inbox);
    wf_tray_stop(&server->waiting);
    if (server->board)
        wf_switchboard_hang_up(server->board);
    if (server->has_steward)
        pthread_join(server->steward, NULL);
    for (uint32_t i = 0; i < server->running; i++) {
        pthread_join(server->workers[i].thread, NULL);
        wf_answerer_destroy(server->workers[i].answerer);
    }
    while (server->waiting.count > 0)
        wf_letter_discard(wf_tray_take(&server->waiting));
    if (server->board)
        wf_switchboard_close(server->board);
    wf_tray_end(&server->waiting);
    wf_inbox_end(&server->inbox);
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
