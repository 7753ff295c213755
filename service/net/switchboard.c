#include "service/net/switchboard.h"

#include "core/error.h"
#include "service/net/caller.h"
#include "service/net/listener.h"
#include "service/ops/clock.h"

enum { ACCEPT_RETRY_MS = 50 };

static const double ROUND_SECONDS = 0.1;

typedef struct entrance {
    struct entrance *next;
    wf_switchboard *board;
    nng_stream_listener *listener;
    const wf_tls *tls;       /* NULL for none */
    pthread_mutex_t turning; /* held from the end of one accept until the next has begun */
    nng_aio *accepting;
    bool ipc, resting;
} entrance;

typedef WF_ARRAY(wf_caller *) caller_list;

struct wf_switchboard {
    wf_inbox *inbox;
    entrance *entrances;
    pthread_t keeper;
    caller_list callers; /* the keeper's alone */
    atomic_size_t connections;
    atomic_uint_fast64_t turned_away, cut_off;
    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t changed;
    caller_list newcomers;
    bool summoned, stopped;
};

static void summon_keeper(void *context)
{
    wf_switchboard *board = context;
    pthread_mutex_lock(&board->lock);
    board->summoned = true;
    pthread_cond_signal(&board->changed);
    pthread_mutex_unlock(&board->lock);
}

static void admit(const entrance *way, nng_stream *stream)
{
    wf_switchboard *board = way->board;
    const size_t others = board->connections++;
    const wf_transport transport = way->ipc ? WF_OVER_IPC : way->tls ? WF_OVER_TLS : WF_OVER_TCP;
    wf_caller *caller = NULL;
    if (others < board->inbox->bounds.connections)
        caller = wf_caller_open(stream, transport, board->inbox, summon_keeper, board);
    else
        nng_stream_free(stream);
    if (!caller) {
        board->connections--;
        board->turned_away++;
        return;
    }
    pthread_mutex_lock(&board->lock);
    board->newcomers.items[board->newcomers.count++] = caller;
    pthread_mutex_unlock(&board->lock);
}

/* With no descriptor to spare, accepting fails at once, so it rests between tries. */
static void admit_and_go_on(entrance *way)
{
    const int fault = nng_aio_result(way->accepting);
    pthread_mutex_lock(&way->board->lock);
    const bool stopped = way->board->stopped;
    pthread_mutex_unlock(&way->board->lock);
    if (!fault && !way->resting)
        admit(way, nng_aio_get_output(way->accepting, 0));
    way->resting = fault != 0;
    if (stopped)
        return;
    way->resting = way->resting || (way->tls && wf_listener_secure_next(way->listener, way->tls) != 0);
    if (way->resting)
        nng_sleep_aio(ACCEPT_RETRY_MS, way->accepting);
    else
        nng_stream_listener_accept(way->listener, way->accepting);
}

static void on_accepted(void *argument)
{
    entrance *way = argument;
    pthread_mutex_lock(&way->turning);
    admit_and_go_on(way);
    pthread_mutex_unlock(&way->turning);
}

static void take_newcomers(wf_switchboard *board)
{
    while (board->newcomers.count > 0)
        board->callers.items[board->callers.count++] = board->newcomers.items[--board->newcomers.count];
}

static void free_the_ended(wf_switchboard *board)
{
    caller_list *callers = &board->callers;
    for (size_t i = callers->count; i-- > 0;) {
        if (wf_caller_free_if_ended(callers->items[i])) {
            callers->items[i] = callers->items[--callers->count];
            board->connections--;
        }
    }
}

static void make_round(wf_switchboard *board, double now)
{
    const bool crowded = atomic_exchange(&board->inbox->crowded, false);
    for (size_t i = 0; i < board->callers.count; i++)
        board->cut_off += wf_caller_drop_if_stalled(board->callers.items[i], now, crowded);
    wf_letter *refused = NULL;
    wf_inbox_expire(board->inbox, &refused);
    wf_letters_refuse(refused);
}

static bool await_summons(wf_switchboard *board, double until)
{
    const struct timespec time = wf_clock_timespec(until);
    pthread_mutex_lock(&board->lock);
    for (int late = 0; !board->summoned && !board->stopped && !late;)
        late = pthread_cond_timedwait(&board->changed, &board->lock, &time);
    board->summoned = false;
    take_newcomers(board);
    const bool stopped = board->stopped;
    pthread_mutex_unlock(&board->lock);
    return !stopped;
}

static void *keep(void *argument)
{
    wf_switchboard *board = argument;
    for (double due = 0; await_summons(board, due); free_the_ended(board)) {
        const double now = wf_clock_seconds();
        if (now < due)
            continue;
        /* After a stall of its own, the server first has to catch up with what clients did meanwhile. */
        if (now < due + 5 * ROUND_SECONDS)
            make_round(board, now);
        due = now + ROUND_SECONDS;
    }
    return NULL;
}

static void free_switchboard(wf_switchboard *board)
{
    wf_array_free(&board->callers);
    wf_array_free(&board->newcomers);
    pthread_cond_destroy(&board->changed);
    pthread_mutex_destroy(&board->lock);
    free(board);
}

wf_status wf_switchboard_open(wf_inbox *inbox, wf_switchboard **board, wf_error *error)
{
    *board = NULL;
    wf_switchboard *made = calloc(1, sizeof *made);
    if (!made || !wf_clock_make_condition(&made->changed)) {
        free(made);
        return wf_fail_memory(error);
    }
    made->inbox = inbox;
    made->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    if (!wf_array_reserve(&made->callers, inbox->bounds.connections) ||
        !wf_array_reserve(&made->newcomers, inbox->bounds.connections) ||
        pthread_create(&made->keeper, NULL, keep, made) != 0) {
        free_switchboard(made);
        return wf_fail_memory(error);
    }
    *board = made;
    return WF_OK;
}

wf_status wf_switchboard_add(wf_switchboard *board, nng_stream_listener *listener, bool ipc, const wf_tls *tls,
                             wf_error *error)
{
    entrance *way = malloc(sizeof *way);
    if (way)
        *way = (entrance){.next = board->entrances,
                          .board = board,
                          .listener = listener,
                          .tls = tls,
                          .turning = PTHREAD_MUTEX_INITIALIZER,
                          .ipc = ipc};
    if (!way || nng_aio_alloc(&way->accepting, on_accepted, way) != 0) {
        free(way);
        nng_stream_listener_free(listener);
        return wf_fail_memory(error);
    }
    board->entrances = way;
    nng_stream_listener_accept(listener, way->accepting);
    return WF_OK;
}

/* nng ties a certificate to an accept as that begins. Whoever connects before the next waits in the kernel. */
void wf_switchboard_renew_tls(wf_switchboard *board)
{
    for (entrance *way = board->entrances; way; way = way->next) {
        pthread_mutex_lock(&way->turning);
        if (way->tls)
            nng_aio_cancel(way->accepting);
        pthread_mutex_unlock(&way->turning);
    }
}

wf_switchboard_counts wf_switchboard_count(wf_switchboard *board)
{
    return (wf_switchboard_counts){board->connections, board->turned_away, board->cut_off};
}

void wf_switchboard_hang_up(wf_switchboard *board)
{
    pthread_mutex_lock(&board->lock);
    board->stopped = true;
    pthread_cond_signal(&board->changed);
    pthread_mutex_unlock(&board->lock);
    pthread_join(board->keeper, NULL);
    for (entrance *way; (way = board->entrances); free(way)) {
        board->entrances = way->next;
        nng_stream_listener_close(way->listener);
        nng_aio_stop(way->accepting);
        nng_aio_free(way->accepting);
        nng_stream_listener_free(way->listener);
        pthread_mutex_destroy(&way->turning);
    }
    pthread_mutex_lock(&board->lock);
    take_newcomers(board);
    pthread_mutex_unlock(&board->lock);
    for (size_t i = 0; i < board->callers.count; i++)
        wf_caller_hang_up(board->callers.items[i]);
}

void wf_switchboard_close(wf_switchboard *board)
{
    /* One caller's read may still be refusing another's letters. */
    while (board->callers.count > 0)
        free_the_ended(board);
    free_switchboard(board);
}
