#include "service/net/inbox.h"

#include <pthread.h>
#include <string.h>

#include "core/error.h"
#include "service/ops/clock.h"
#include "service/ops/limits.h"

enum {
    SLOT_COUNT = 512,                     /* requests in hand; more wait in their connections */
    MOST_RECEIVING = 4,                   /* few, so that the next limit is not overshot by much */
    MOST_QUEUED_BYTES = 64 * WF_MEBIBYTE, /* of requests in hand */
    MOST_UNSENT_BYTES = 4 * WF_MEBIBYTE,  /* of one client's replies, beyond which its requests are passed over */
    SEND_TIMEOUT_MS = 10000,              /* a client that takes no reply for this long is cut off... */
    CROWDED_SEND_TIMEOUT_S = 1            /* ...or for this long, while nobody else can be heard */
};

typedef enum slot_state { IDLE, RECEIVING, QUEUED, WORKING, SENDING } slot_state;

/* One request's way from the socket, through a worker, and back. */
typedef struct slot {
    wf_letter letter; /* first, so that a letter leads back to its slot */
    wf_inbox *inbox;
    struct slot *next; /* among the idle or the queued */
    nng_ctx context;
    nng_aio *transfer;
    nng_msg *message;
    nng_pipe client;
    slot_state state;
    size_t reply_size;
    double sending_since;
} slot;

struct wf_inbox {
    pthread_mutex_t lock; /* guards the fields below and the slots' states; never held across a call into nng */
    pthread_cond_t changed;
    slot *idle, *queue, **queue_end;
    size_t receiving, queued_bytes, unsent_bytes;
    bool stopped;
    slot slots[SLOT_COUNT];
};

static void make_idle(wf_inbox *inbox, slot *done)
{
    done->state = IDLE;
    done->next = inbox->idle;
    inbox->idle = done;
}

/* Every change of state ends here, so that the socket is read whenever there is room. */
static void unlock_and_receive(wf_inbox *inbox)
{
    slot *starting[MOST_RECEIVING];
    size_t count = 0;
    while (!inbox->stopped && inbox->idle && inbox->receiving < MOST_RECEIVING &&
           inbox->queued_bytes < MOST_QUEUED_BYTES) {
        starting[count++] = inbox->idle;
        inbox->idle->state = RECEIVING;
        inbox->idle = inbox->idle->next;
        inbox->receiving++;
    }
    pthread_mutex_unlock(&inbox->lock);
    for (size_t i = 0; i < count; i++) {
        nng_aio_set_timeout(starting[i]->transfer, NNG_DURATION_INFINITE);
        nng_ctx_recv(starting[i]->context, starting[i]->transfer);
    }
}

static void finish_receiving(wf_inbox *inbox, slot *taken)
{
    nng_msg *message = nng_aio_result(taken->transfer) == 0 ? nng_aio_get_msg(taken->transfer) : NULL;
    nng_pipe client = message ? nng_msg_get_pipe(message) : (nng_pipe)NNG_PIPE_INITIALIZER;
    if (message)
        taken->letter =
            (wf_letter){.bytes = nng_msg_body(message), .size = nng_msg_len(message), .arrival = wf_clock_seconds()};
    pthread_mutex_lock(&inbox->lock);
    inbox->receiving--;
    if (message) {
        taken->message = message;
        taken->client = client;
        taken->state = QUEUED;
        taken->next = NULL;
        *inbox->queue_end = taken;
        inbox->queue_end = &taken->next;
        inbox->queued_bytes += taken->letter.size;
    } else {
        make_idle(inbox, taken);
    }
    unlock_and_receive(inbox);
    pthread_cond_signal(&inbox->changed);
}

static void finish_sending(wf_inbox *inbox, slot *sent)
{
    if (nng_aio_result(sent->transfer) != 0) {
        nng_msg_free(sent->message);
        (void)nng_pipe_close(sent->client);
    }
    pthread_mutex_lock(&inbox->lock);
    if (inbox->queue && inbox->unsent_bytes > MOST_UNSENT_BYTES)
        pthread_cond_broadcast(&inbox->changed); /* some may have been passed over */
    inbox->unsent_bytes -= sent->reply_size;
    sent->message = NULL;
    make_idle(inbox, sent);
    unlock_and_receive(inbox);
}

static void on_transfer(void *argument)
{
    slot *moved = argument;
    wf_inbox *inbox = moved->inbox;
    pthread_mutex_lock(&inbox->lock);
    slot_state state = moved->state;
    pthread_mutex_unlock(&inbox->lock);
    if (state == RECEIVING)
        finish_receiving(inbox, moved);
    else
        finish_sending(inbox, moved);
}

static bool is_behind(const wf_inbox *inbox, nng_pipe client)
{
    if (inbox->unsent_bytes <= MOST_UNSENT_BYTES)
        return false;
    size_t unsent = 0;
    for (const slot *each = inbox->slots; each < inbox->slots + SLOT_COUNT; each++)
        if (each->state == SENDING && each->client.id == client.id)
            unsent += each->reply_size;
    return unsent > MOST_UNSENT_BYTES;
}

/* The oldest request whose client is keeping up with its replies. */
static slot *dequeue(wf_inbox *inbox)
{
    uint32_t last_behind = 0; /* no pipe has this id */
    for (slot **link = &inbox->queue; *link; link = &(*link)->next) {
        slot *first = *link;
        if (first->client.id == last_behind || is_behind(inbox, first->client)) {
            last_behind = first->client.id;
            continue;
        }
        *link = first->next;
        if (!first->next)
            inbox->queue_end = link;
        first->state = WORKING;
        return first;
    }
    return NULL;
}

/* For a worker with nothing to do while the inbox is full: clients that do not read must be holding it. nng cannot
 * stop reading from just one of them, so the worst is cut off. */
static void wait_for_room(wf_inbox *inbox)
{
    const struct timespec until = wf_clock_timespec(wf_clock_seconds() + CROWDED_SEND_TIMEOUT_S / 10.0);
    if (pthread_cond_timedwait(&inbox->changed, &inbox->lock, &until) == 0 || inbox->receiving > 0)
        return;
    const slot *oldest = NULL;
    for (const slot *each = inbox->slots; each < inbox->slots + SLOT_COUNT; each++)
        if (each->state == SENDING && (!oldest || each->sending_since < oldest->sending_since))
            oldest = each;
    if (oldest && wf_clock_seconds() - oldest->sending_since >= CROWDED_SEND_TIMEOUT_S) {
        nng_pipe client = oldest->client;
        pthread_mutex_unlock(&inbox->lock);
        (void)nng_pipe_close(client);
        pthread_mutex_lock(&inbox->lock);
    }
}

static slot *wait_for_request(wf_inbox *inbox)
{
    slot *taken = NULL;
    pthread_mutex_lock(&inbox->lock);
    while (!inbox->stopped && !(taken = dequeue(inbox))) {
        if (inbox->receiving > 0)
            pthread_cond_wait(&inbox->changed, &inbox->lock);
        else
            wait_for_room(inbox);
    }
    pthread_mutex_unlock(&inbox->lock);
    return taken;
}

static void discard(wf_inbox *inbox, slot *unanswered)
{
    nng_msg_free(unanswered->message);
    unanswered->message = NULL;
    pthread_mutex_lock(&inbox->lock);
    inbox->queued_bytes -= unanswered->letter.size;
    make_idle(inbox, unanswered);
    unlock_and_receive(inbox);
}

wf_letter *wf_inbox_take(wf_inbox *inbox)
{
    for (slot *taken; (taken = wait_for_request(inbox));) {
        bool still_connected = nng_socket_id(nng_pipe_socket(taken->client)) > 0;
        if (still_connected)
            return &taken->letter;
        discard(inbox, taken);
    }
    return NULL;
}

void wf_inbox_reply(wf_inbox *inbox, wf_letter *letter, const wf_bytes *reply)
{
    slot *answered = (slot *)letter;
    nng_msg *copy;
    if (nng_msg_alloc(&copy, reply->count) != 0) {
        (void)nng_pipe_close(answered->client); /* better than a silence */
        discard(inbox, answered);
        return;
    }
    memcpy(nng_msg_body(copy), reply->items, reply->count);
    nng_msg_free(answered->message);
    answered->message = copy;
    double now = wf_clock_seconds();

    pthread_mutex_lock(&inbox->lock);
    answered->state = SENDING;
    answered->sending_since = now;
    answered->reply_size = reply->count;
    inbox->unsent_bytes += reply->count;
    inbox->queued_bytes -= letter->size;
    unlock_and_receive(inbox);

    nng_aio_set_msg(answered->transfer, answered->message);
    nng_aio_set_timeout(answered->transfer, SEND_TIMEOUT_MS);
    nng_ctx_send(answered->context, answered->transfer);
}

void wf_inbox_put_back(wf_inbox *inbox, wf_letter *letter)
{
    slot *again = (slot *)letter;
    pthread_mutex_lock(&inbox->lock);
    again->state = QUEUED;
    again->next = inbox->queue;
    inbox->queue = again;
    if (!again->next)
        inbox->queue_end = &again->next;
    pthread_cond_signal(&inbox->changed);
    pthread_mutex_unlock(&inbox->lock);
}

static wf_inbox *allocate_inbox(void)
{
    wf_inbox *inbox = calloc(1, sizeof *inbox);
    if (!inbox || !wf_clock_make_condition(&inbox->changed)) {
        free(inbox);
        return NULL;
    }
    inbox->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    inbox->queue_end = &inbox->queue;
    return inbox;
}

wf_status wf_inbox_open(nng_socket socket, wf_inbox **inbox, wf_error *error)
{
    wf_inbox *made = allocate_inbox();
    *inbox = NULL;
    if (!made)
        return wf_fail_memory(error);
    for (slot *each = made->slots; each < made->slots + SLOT_COUNT; each++) {
        each->inbox = made;
        if (nng_ctx_open(&each->context, socket) != 0 || nng_aio_alloc(&each->transfer, on_transfer, each) != 0) {
            wf_inbox_close(made);
            return wf_fail_memory(error);
        }
        make_idle(made, each);
    }
    pthread_mutex_lock(&made->lock);
    unlock_and_receive(made);
    *inbox = made;
    return WF_OK;
}

void wf_inbox_stop(wf_inbox *inbox)
{
    pthread_mutex_lock(&inbox->lock);
    inbox->stopped = true;
    pthread_cond_broadcast(&inbox->changed);
    pthread_mutex_unlock(&inbox->lock);
}

void wf_inbox_close(wf_inbox *inbox)
{
    if (!inbox)
        return;
    wf_inbox_stop(inbox);
    /* A callback may still be starting another slot's transfer, so all must stop before any is freed. */
    for (slot *each = inbox->slots; each < inbox->slots + SLOT_COUNT && each->transfer; each++)
        nng_aio_stop(each->transfer);
    for (slot *each = inbox->slots; each < inbox->slots + SLOT_COUNT && each->inbox; each++) {
        (void)nng_ctx_close(each->context);
        nng_aio_free(each->transfer);
        nng_msg_free(each->message);
    }
    pthread_cond_destroy(&inbox->changed);
    pthread_mutex_destroy(&inbox->lock);
    free(inbox);
}
