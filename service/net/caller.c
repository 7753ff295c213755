#include "service/net/caller.h"

#include <string.h>

#include "service/net/busy.h"
#include "service/net/intake.h"
#include "service/net/tls.h"
#include "service/ops/clock.h"

enum {
    MOST_UNSENT_BYTES = 4 * WF_MEBIBYTE, /* beyond which a client's requests are passed over... */
    MOST_WAITING_REPLIES = 16384,        /* ...and no more are read, since even refusals take room */
    SMALL_BYTES = 16 * 1024              /* a buffer of this size is kept, and a reply is never too big for memory */
};

static const double CROWDED_SECONDS = 1, PROBE_SECONDS = 0.5;

struct wf_caller {
    wf_inbox *inbox;
    nng_stream *stream;
    nng_aio *reading, *writing;
    nng_aio *trying; /* has no callback; NULL where a write cannot be called off */
    void (*on_end)(void *);
    void *context;
    atomic_bool ended;
    atomic_size_t letters;
    wf_sender senders[WF_LANE_COUNT];
    pthread_mutex_t lock;      /* guards the rest; never held across a call into nng */
    wf_bytes sending, waiting; /* replies that nng has been given, and those that follow */
    size_t sent, waiting_replies;
    bool behind, deaf;          /* its requests are passed over; they are not read */
    double heard_at, sent_at;   /* when bytes last moved */
    double began_at, handed_at; /* when the unfinished message began; when `sending` was filled */
    double probed_at;           /* for whoever looks for stalls */
    wf_intake intake;
};

void wf_caller_hang_up(wf_caller *caller)
{
    if (atomic_exchange(&caller->ended, true))
        return;
    nng_stream_close(caller->stream);
    caller->on_end(caller->context);
}

/* Follows the start of each read and write: see wf_tls_has_broken. */
static void close_again_if_ended(wf_caller *caller)
{
    if (caller->ended)
        nng_stream_close(caller->stream);
}

/* ---- Writing ---- */

static size_t unsent(const wf_caller *caller)
{
    return caller->sending.count + caller->waiting.count;
}

/* Whoever fills `sending`, or has just seen a part of it go, is alone in calling this. */
static void start_write(wf_caller *caller, nng_aio *transfer)
{
    const nng_iov rest = {caller->sending.items + caller->sent, caller->sending.count - caller->sent};
    (void)nng_aio_set_iov(transfer, 1, &rest);
    nng_stream_send(caller->stream, transfer);
    close_again_if_ended(caller);
}

/* Writes what the socket will take now, and gives how much that was. A callback would wake another thread for each
 * reply. A fault is left for the next write to find. */
static size_t write_at_once(wf_caller *caller)
{
#if NNG_MINOR_VERSION >= 10
    if (caller->trying) {
        start_write(caller, caller->trying);
        if (nng_aio_busy(caller->trying))
            nng_aio_cancel(caller->trying);
        nng_aio_wait(caller->trying);
        return nng_aio_count(caller->trying);
    }
#endif
    (void)caller;
    return 0;
}

/* True if `sending` has been filled, and must now be written. */
static bool unlock_and_refill(wf_caller *caller)
{
    const wf_inbox *inbox = caller->inbox;
    const bool starting = !caller->sending.count && caller->waiting.count;
    if (starting) {
        const wf_bytes spare = caller->sending;
        caller->sending = caller->waiting;
        caller->waiting = spare;
        caller->sent = caller->waiting_replies = 0;
        caller->sent_at = caller->handed_at = wf_clock_seconds();
    }
    const bool behind = unsent(caller) > (inbox->held_bytes > inbox->bounds.held_bytes ? 0 : MOST_UNSENT_BYTES);
    if (behind != caller->behind)
        wf_inbox_pause(caller->inbox, caller->senders, caller->behind = behind);
    pthread_mutex_unlock(&caller->lock);
    return starting;
}

static void forget_bytes(wf_caller *caller, wf_bytes *bytes)
{
    caller->inbox->held_bytes -= bytes->count;
    caller->inbox->unsent_bytes -= bytes->count;
    bytes->count = 0;
    if (bytes->capacity > SMALL_BYTES)
        wf_array_free(bytes);
}

static void read_more(wf_caller *caller)
{
    nng_iov room;
    room.iov_buf = wf_intake_room(&caller->intake, &room.iov_len);
    (void)nng_aio_set_iov(caller->reading, 1, &room);
    nng_stream_recv(caller->stream, caller->reading);
    close_again_if_ended(caller);
}

/* True if there is more to write. */
static bool count_written(wf_caller *caller, size_t count)
{
    pthread_mutex_lock(&caller->lock);
    caller->sent += count;
    if (caller->sent < caller->sending.count) {
        caller->sent_at = wf_clock_seconds();
        pthread_mutex_unlock(&caller->lock);
        return true;
    }
    forget_bytes(caller, &caller->sending);
    const bool resuming = caller->deaf;
    if (resuming)
        caller->heard_at = wf_clock_seconds();
    caller->deaf = false;
    const bool refilled = unlock_and_refill(caller);
    if (resuming)
        read_more(caller);
    return refilled;
}

static void on_written(void *argument)
{
    wf_caller *caller = argument;
    if (nng_aio_result(caller->writing) != 0)
        wf_caller_hang_up(caller);
    else if (count_written(caller, nng_aio_count(caller->writing)))
        start_write(caller, caller->writing);
}

/* Whatever one try leaves is for nng's threads, so that no client can keep a worker writing. */
static void unlock_and_flush(wf_caller *caller)
{
    if (!unlock_and_refill(caller))
        return;
    const size_t count = write_at_once(caller);
    if (count == 0 || count_written(caller, count))
        start_write(caller, caller->writing);
}

/* False if there is no memory for it. */
static bool append_reply(wf_caller *caller, const wf_letter *letter, const uint8_t *reply, size_t size)
{
    wf_inbox *inbox = caller->inbox;
    const uint64_t length = letter->id_size + size;
    const size_t total = (size_t)caller->intake.ipc + WF_LENGTH_BYTES + (size_t)length;
    /* An admin request may have changed something, so it cannot be refused afterwards. */
    if (!wf_inbox_claim(inbox, total, size <= SMALL_BYTES || inbox->in_order ? WF_CLAIM_ANYWAY : WF_CLAIM_REPLY))
        return false;
    if (!wf_array_reserve(&caller->waiting, caller->waiting.count + total)) {
        inbox->held_bytes -= total;
        return false;
    }
    uint8_t *at = caller->waiting.items + caller->waiting.count;
    if (caller->intake.ipc)
        *at++ = WF_IPC_MARK;
    for (int byte = WF_LENGTH_BYTES - 1; byte >= 0; byte--)
        *at++ = (uint8_t)(length >> 8 * byte);
    memcpy(at, letter->data, letter->id_size);
    memcpy(at + letter->id_size, reply, size);
    caller->waiting.count += total;
    caller->waiting_replies++;
    inbox->unsent_bytes += total;
    return true;
}

static bool append_refusal(wf_caller *caller, const wf_letter *letter, wf_refusal why)
{
    uint8_t reply[WF_BUSY_ROOM];
    caller->inbox->refused++;
    return append_reply(caller, letter, reply, wf_put_busy(reply, why));
}

const atomic_bool *wf_letter_abandoned(const wf_letter *letter)
{
    return &letter->caller->ended;
}

void wf_letter_discard(wf_letter *letter)
{
    wf_caller *caller = letter->caller;
    caller->inbox->held_bytes -= letter->room;
    caller->inbox->in_hand--;
    free(letter);
    caller->letters--; /* last, since it lets the caller be freed */
}

void wf_letter_reply(wf_letter *letter, const wf_bytes *reply)
{
    wf_caller *caller = letter->caller;
    pthread_mutex_lock(&caller->lock);
    const bool answered = append_reply(caller, letter, reply->items, reply->count) ||
                          (!caller->inbox->in_order && append_refusal(caller, letter, WF_REFUSAL_MEMORY));
    unlock_and_flush(caller);
    if (!answered)
        wf_caller_hang_up(caller); /* better than a silence */
    wf_letter_discard(letter);
}

void wf_letters_refuse(wf_letter *chain)
{
    for (wf_letter *letter; (letter = chain); wf_letter_discard(letter)) {
        wf_caller *caller = letter->caller;
        chain = letter->newer;
        if (caller->ended)
            continue;
        pthread_mutex_lock(&caller->lock);
        const bool answered = append_refusal(caller, letter, letter->refusal);
        if (chain && chain->caller == caller)
            pthread_mutex_unlock(&caller->lock);
        else
            unlock_and_flush(caller);
        if (!answered)
            wf_caller_hang_up(caller);
    }
}

/* ---- Reading ---- */

static void deliver(wf_caller *caller, wf_letter *chain)
{
    for (wf_letter *letter = chain; letter; letter = letter->newer) {
        letter->caller = caller;
        letter->senders = caller->senders;
        caller->letters++;
    }
    wf_letter *refused = NULL;
    wf_inbox_post(caller->inbox, chain, &refused);
    wf_letters_refuse(refused);
}

/* Leaves the next read to the end of the write that is under way. False if there is none. */
static bool turn_deaf(wf_caller *caller)
{
    pthread_mutex_lock(&caller->lock);
    const bool deaf = caller->deaf = caller->sending.count > 0;
    pthread_mutex_unlock(&caller->lock);
    return deaf;
}

static void on_read(void *argument)
{
    wf_caller *caller = argument;
    if (nng_aio_result(caller->reading) != 0) {
        wf_caller_hang_up(caller);
        return;
    }
    wf_letter *chain;
    pthread_mutex_lock(&caller->lock);
    const bool rested = wf_intake_is_at_rest(&caller->intake);
    const bool sound = wf_intake_advance(&caller->intake, nng_aio_count(caller->reading), &chain);
    if (caller->intake.greeted && !wf_intake_is_at_rest(&caller->intake)) {
        caller->heard_at = wf_clock_seconds();
        caller->began_at = rested || chain ? caller->heard_at : caller->began_at;
    }
    const bool flooded = caller->waiting_replies > MOST_WAITING_REPLIES;
    pthread_mutex_unlock(&caller->lock);
    if (chain)
        deliver(caller, chain);
    if (!sound)
        wf_caller_hang_up(caller);
    else if (!flooded || !turn_deaf(caller))
        read_more(caller);
}

/* ---- Beginning and end ---- */

static void free_caller(wf_caller *caller)
{
    nng_aio_free(caller->reading);
    nng_aio_free(caller->writing);
    nng_aio_free(caller->trying);
    nng_stream_free(caller->stream);
    forget_bytes(caller, &caller->sending);
    forget_bytes(caller, &caller->waiting);
    wf_array_free(&caller->sending);
    wf_array_free(&caller->waiting);
    wf_intake_end(&caller->intake);
    pthread_mutex_destroy(&caller->lock);
    free(caller);
}

wf_caller *wf_caller_open(nng_stream *stream, wf_transport transport, wf_inbox *inbox, void (*on_end)(void *),
                          void *context)
{
    static const uint8_t greeting[WF_GREETING_BYTES] = {0, 'S', 'P', 0, 0, 0x31, 0, 0};
    wf_caller *caller = calloc(1, sizeof *caller);
    if (!caller) {
        nng_stream_free(stream);
        return NULL;
    }
    caller->inbox = caller->intake.inbox = inbox;
    caller->intake.ipc = transport == WF_OVER_IPC;
    caller->stream = stream;
    caller->on_end = on_end;
    caller->context = context;
    caller->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    caller->heard_at = caller->began_at = wf_clock_seconds();
    if (nng_aio_alloc(&caller->reading, on_read, caller) != 0 ||
        nng_aio_alloc(&caller->writing, on_written, caller) != 0 ||
        (transport != WF_OVER_TLS && nng_aio_alloc(&caller->trying, NULL, NULL) != 0) ||
        !wf_bytes_append(&caller->waiting, greeting, sizeof greeting)) {
        free_caller(caller);
        return NULL;
    }
    inbox->held_bytes += sizeof greeting;
    inbox->unsent_bytes += sizeof greeting;
    pthread_mutex_lock(&caller->lock);
    unlock_and_flush(caller);
    read_more(caller);
    return caller;
}

bool wf_caller_drop_if_stalled(wf_caller *caller, double now, bool crowded)
{
    if (now - caller->probed_at >= PROBE_SECONDS) {
        caller->probed_at = now;
        if (wf_tls_has_broken(caller->stream))
            wf_caller_hang_up(caller);
    }
    const wf_server_bounds *bounds = &caller->inbox->bounds;
    const size_t share = bounds->held_bytes / (bounds->connections < 64 ? 64 : bounds->connections) / 2;
    pthread_mutex_lock(&caller->lock);
    const wf_letter *unfinished = caller->intake.letter;
    const bool stalled =
        (caller->sending.count && now - caller->sent_at > bounds->stall_seconds) ||
        (!caller->deaf && !wf_intake_is_at_rest(&caller->intake) && now - caller->heard_at > bounds->stall_seconds);
    const bool hoarding = (unsent(caller) > share && now - caller->handed_at > CROWDED_SECONDS) ||
                          (unfinished && unfinished->room > share && now - caller->began_at > CROWDED_SECONDS);
    pthread_mutex_unlock(&caller->lock);
    const bool dropped = !caller->ended && (stalled || (crowded && hoarding));
    if (dropped)
        wf_caller_hang_up(caller);
    return dropped;
}

bool wf_caller_free_if_ended(wf_caller *caller)
{
    if (!caller->ended)
        return false;
    nng_aio_stop(caller->reading); /* so that no more letters come */
    wf_letter *unwanted = NULL;
    wf_inbox_withdraw(caller->inbox, caller->senders, &unwanted);
    wf_letters_refuse(unwanted);
    if (caller->letters > 0)
        return false;
    nng_aio_stop(caller->writing);
    nng_aio_stop(caller->reading); /* the last write may have tried to resume it */
    free_caller(caller);
    return true;
}
