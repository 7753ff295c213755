#include "clients/c/connection.h"

#include <nng/nng.h>
#include <nng/supplemental/tls/tls.h>

#include "core/error.h"
#include "core/text.h"
#include "service/net/address.h"
#include "service/ops/clock.h"
#include "service/ops/limits.h"
#include "service/ops/pack.h"

enum {
    GREETING_SIZE = 8,
    LENGTH_SIZE = 8,
    ID_SIZE = 4,
    IPC_MARK = 1,
    CHUNK_SIZE = 64 * 1024,
    MOST_UNCOLLECTED = 16 * WF_MEBIBYTE, /* reading pauses here until the client's thread comes by */
    LONGEST_REPLY = WF_MAX_REPLY_BYTES + WF_MEBIBYTE
};

static const uint8_t OUR_GREETING[GREETING_SIZE] = {0, 'S', 'P', 0, 0, 0x30, 0, 0};
static const uint8_t THEIR_GREETING[GREETING_SIZE] = {0, 'S', 'P', 0, 0, 0x31, 0, 0};

struct wf_channel {
    const char *url;
    const wf_identity *identity;
    size_t mark_size; /* on ipc a byte comes before each message */
    wf_bell *bell;
    nng_stream_dialer *dialer;
    nng_aio *dialing, *writing, *reading;
    /* The client's thread's own: */
    wf_bytes unparsed;
    bool ready;
    /* Under the bell's lock: */
    nng_stream *stream;
    int fault;
    bool write_under_way, read_under_way;
    wf_bytes queued, outgoing, arrived;
    size_t written;
    uint8_t chunk[CHUNK_SIZE];
};

bool wf_bell_make(wf_bell *bell)
{
    if (pthread_mutex_init(&bell->lock, NULL) != 0)
        return false;
    if (wf_clock_make_condition(&bell->changed))
        return true;
    pthread_mutex_destroy(&bell->lock);
    return false;
}

void wf_bell_destroy(wf_bell *bell)
{
    pthread_cond_destroy(&bell->changed);
    pthread_mutex_destroy(&bell->lock);
}

void wf_bell_await(wf_bell *bell, double until)
{
    const struct timespec end = wf_clock_timespec(fmin(until, wf_clock_seconds() + 3600));
    pthread_mutex_lock(&bell->lock);
    while (!bell->rung && pthread_cond_timedwait(&bell->changed, &bell->lock, &end) == 0)
        continue;
    bell->rung = false;
    pthread_mutex_unlock(&bell->lock);
}

/* ---- Under the lock ---- */

static void ring_bell(wf_channel *self, int fault)
{
    if (!self->fault)
        self->fault = fault;
    self->bell->rung = true;
    pthread_cond_signal(&self->bell->changed);
}

static void trade_bytes(wf_bytes *a, wf_bytes *b)
{
    const wf_bytes first = *a;
    *a = *b;
    *b = first;
}

static void write_more(wf_channel *self)
{
    if (self->fault || self->write_under_way)
        return;
    if (self->written == self->outgoing.count) {
        self->written = self->outgoing.count = 0;
        trade_bytes(&self->queued, &self->outgoing);
    }
    if (self->outgoing.count == 0)
        return;
    const nng_iov rest = {self->outgoing.items + self->written, self->outgoing.count - self->written};
    (void)nng_aio_set_iov(self->writing, 1, &rest);
    self->write_under_way = true;
    nng_stream_send(self->stream, self->writing);
}

static void read_more(wf_channel *self)
{
    if (self->fault || !self->stream || self->read_under_way || self->arrived.count > MOST_UNCOLLECTED)
        return;
    (void)nng_aio_set_iov(self->reading, 1, &(nng_iov){self->chunk, sizeof self->chunk});
    self->read_under_way = true;
    nng_stream_recv(self->stream, self->reading);
}

/* ---- On nng's threads ---- */

static void on_dialed(void *argument)
{
    wf_channel *self = argument;
    pthread_mutex_lock(&self->bell->lock);
    const int fault = nng_aio_result(self->dialing);
    if (fault)
        ring_bell(self, fault);
    else
        self->stream = nng_aio_get_output(self->dialing, 0);
    write_more(self);
    read_more(self);
    pthread_mutex_unlock(&self->bell->lock);
}

static void on_written(void *argument)
{
    wf_channel *self = argument;
    pthread_mutex_lock(&self->bell->lock);
    self->write_under_way = false;
    self->written += nng_aio_count(self->writing);
    if (nng_aio_result(self->writing))
        ring_bell(self, nng_aio_result(self->writing));
    write_more(self);
    pthread_mutex_unlock(&self->bell->lock);
}

static void on_read(void *argument)
{
    wf_channel *self = argument;
    pthread_mutex_lock(&self->bell->lock);
    self->read_under_way = false;
    int fault = nng_aio_result(self->reading);
    if (!fault && !wf_bytes_append(&self->arrived, self->chunk, nng_aio_count(self->reading)))
        fault = NNG_ENOMEM;
    ring_bell(self, fault);
    read_more(self);
    pthread_mutex_unlock(&self->bell->lock);
}

/* ---- On the client's thread ---- */

static wf_status explain_fault(const wf_channel *self, int fault, wf_error *error)
{
    const wf_quoted url = wf_quote(self->url);
    if (self->ready)
        return wf_fail(error, WF_NO_CONNECTION, "lost the connection to %s: %s", url.text, nng_strerror(fault));
    if (fault == NNG_ECONNREFUSED || fault == NNG_ENOENT)
        return wf_fail(error, WF_NO_CONNECTION, "nothing is listening at %s; is `wayfare serve` running there?",
                       url.text);
    const bool rebuffed = fault == NNG_EPROTO || fault == NNG_ECONNSHUT || fault == NNG_ECLOSED;
    if (wf_address_is_tls(self->url) && (rebuffed || fault == NNG_ECRYPTO || fault == NNG_EPEERAUTH))
        return wf_fail(error, WF_NO_CONNECTION,
                       "the TLS handshake with %s failed: its certificate must be in date, from the given CA and for "
                       "that host name, and it may want a certificate of ours",
                       url.text);
    if (rebuffed)
        return wf_fail(error, WF_NO_CONNECTION, "what listens at %s is not a Wayfare server, or wants tls+tcp://",
                       url.text);
    return wf_fail(error, WF_NO_CONNECTION, "cannot connect to %s: %s", url.text, nng_strerror(fault));
}

static int secure_dialer(wf_channel *self)
{
    nng_tls_config *config;
    int fault = wf_tls_configure(&self->identity->tls, wf_address_host(self->url).url, &config);
    if (fault)
        return fault;
    fault = nng_stream_dialer_set_ptr(self->dialer, NNG_OPT_TLS_CONFIG, config);
    nng_tls_config_free(config);
    return fault;
}

static int begin_dialing(wf_channel *self)
{
    if (!wf_bytes_append(&self->queued, OUR_GREETING, GREETING_SIZE) ||
        nng_aio_alloc(&self->dialing, on_dialed, self) || nng_aio_alloc(&self->writing, on_written, self) ||
        nng_aio_alloc(&self->reading, on_read, self))
        return NNG_ENOMEM;
    int fault = nng_stream_dialer_alloc(&self->dialer, self->url);
    if (!fault && wf_address_is_tls(self->url))
        fault = secure_dialer(self);
    if (fault)
        return fault;
    (void)nng_stream_dialer_set_bool(self->dialer, NNG_OPT_TCP_NODELAY, true); /* ipc has neither */
    (void)nng_stream_dialer_set_bool(self->dialer, NNG_OPT_TCP_KEEPALIVE, true);
    nng_stream_dialer_dial(self->dialer, self->dialing);
    return 0;
}

wf_status wf_channel_open(const char *url, const wf_identity *identity, wf_bell *bell, wf_channel **connection,
                          wf_error *error)
{
    wf_channel *self = *connection = calloc(1, sizeof *self);
    if (!self)
        return wf_fail_memory(error);
    self->url = url;
    self->identity = identity;
    self->mark_size = wf_address_ipc_path(url) != NULL;
    self->bell = bell;
    const int fault = begin_dialing(self);
    if (!fault)
        return WF_OK;
    const wf_status status = explain_fault(self, fault, error);
    wf_channel_close(self);
    *connection = NULL;
    return status;
}

void wf_channel_close(wf_channel *connection)
{
    wf_channel *self = connection;
    if (!self)
        return;
    pthread_mutex_lock(&self->bell->lock);
    self->fault = NNG_ECLOSED; /* so that no callback starts anything more */
    pthread_mutex_unlock(&self->bell->lock);
    nng_aio_stop(self->dialing);
    if (self->stream) /* before its reads and writes are stopped: see wf_tls_has_broken */
        nng_stream_close(self->stream);
    nng_aio *const aios[] = {self->dialing, self->writing, self->reading};
    for (size_t i = 0; i < WF_COUNT_OF(aios); i++)
        nng_aio_stop(aios[i]);
    if (self->dialer)
        nng_stream_dialer_free(self->dialer);
    if (self->stream)
        nng_stream_free(self->stream);
    for (size_t i = 0; i < WF_COUNT_OF(aios); i++)
        nng_aio_free(aios[i]);
    wf_array_free(&self->unparsed);
    wf_array_free(&self->queued);
    wf_array_free(&self->outgoing);
    wf_array_free(&self->arrived);
    free(self);
}

void wf_channel_send(wf_channel *connection, uint32_t id, const wf_bytes *request)
{
    wf_channel *self = connection;
    enum { FRAME_SIZE = 1 + LENGTH_SIZE + ID_SIZE };
    uint8_t head[FRAME_SIZE + WF_MAP_HEAD_SIZE];
    const wf_bytes *token = &self->identity->token;
    const size_t replaced = wf_identity_widen_map(self->identity, request, head + FRAME_SIZE);
    const size_t map_size = replaced ? WF_MAP_HEAD_SIZE : 0, added = replaced ? map_size + token->count : 0;
    (void)wf_put_tagged(head + LENGTH_SIZE, 0, id, ID_SIZE); /* the length then covers its tag */
    (void)wf_put_tagged(head, IPC_MARK, ID_SIZE + added + request->count - replaced, LENGTH_SIZE);
    const size_t skipped = 1 - self->mark_size;
    pthread_mutex_lock(&self->bell->lock);
    if (!wf_bytes_append(&self->queued, head + skipped, FRAME_SIZE + map_size - skipped) ||
        (replaced && !wf_bytes_append(&self->queued, token->items, token->count)) ||
        !wf_bytes_append(&self->queued, request->items + replaced, request->count - replaced))
        ring_bell(self, NNG_ENOMEM);
    write_more(self);
    pthread_mutex_unlock(&self->bell->lock);
}

static uint64_t big_endian_at(const uint8_t *at, size_t size)
{
    uint64_t number = 0;
    for (size_t i = 0; i < size; i++)
        number = number << 8 | at[i];
    return number;
}

/* No memory is set aside for a length that is only claimed. */
static int split_replies(wf_channel *self, wf_reply_fn *take, void *context)
{
    const size_t head = self->mark_size + LENGTH_SIZE;
    const uint8_t *at = self->unparsed.items;
    size_t left = self->unparsed.count;
    if (!self->ready && left >= GREETING_SIZE) {
        if (memcmp(at, THEIR_GREETING, GREETING_SIZE) != 0)
            return NNG_EPROTO;
        self->ready = true;
        at += GREETING_SIZE;
        left -= GREETING_SIZE;
    }
    while (self->ready && left >= head) {
        const uint64_t length = big_endian_at(at + self->mark_size, LENGTH_SIZE);
        if (length > LONGEST_REPLY)
            return NNG_EMSGSIZE;
        if (length < ID_SIZE || (self->mark_size && *at != IPC_MARK))
            return NNG_EPROTO;
        if (length > left - head)
            break;
        take(context, (uint32_t)big_endian_at(at + head, ID_SIZE), at + head + ID_SIZE, (size_t)length - ID_SIZE);
        at += head + length;
        left -= head + (size_t)length;
    }
    if (left < self->unparsed.count)
        memmove(self->unparsed.items, at, left);
    self->unparsed.count = left;
    return 0;
}

wf_status wf_channel_collect(wf_channel *connection, wf_reply_fn *take, void *context, bool *heard, wf_error *error)
{
    wf_channel *self = connection;
    pthread_mutex_lock(&self->bell->lock);
    *heard = self->arrived.count > 0;
    if (self->unparsed.count == 0)
        trade_bytes(&self->unparsed, &self->arrived);
    else if (*heard && !wf_bytes_append(&self->unparsed, self->arrived.items, self->arrived.count))
        ring_bell(self, NNG_ENOMEM);
    self->arrived.count = 0;
    if (!*heard && self->stream && wf_address_is_tls(self->url) && wf_tls_has_broken(self->stream))
        nng_stream_close(self->stream); /* which ends the read, after any that has brought bytes */
    read_more(self);
    const int fault = self->fault;
    pthread_mutex_unlock(&self->bell->lock);
    const int garbled = *heard ? split_replies(self, take, context) : 0;
    return garbled || fault ? explain_fault(self, garbled ? garbled : fault, error) : WF_OK;
}

bool wf_channel_is_ready(const wf_channel *connection)
{
    return connection && connection->ready;
}
