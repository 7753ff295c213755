/* One connection's worth of following: proving that the stream is the world's own, then reading it with no gap. */
#include <inttypes.h>

#include "core/error.h"
#include "service/fleet/member.h"
#include "service/ops/clock.h"

/* In seconds. */
static const double LONGEST_READ = 0.1, BETWEEN_CHECKS = 1, BETWEEN_TICKS = 0.05;

typedef struct following {
    wf_fleet *fleet;
    wf_stream *stream;
    const char *name;
    wf_log_info log;
    uint64_t began_at, goal; /* the position on connecting, and the stream's last then */
    uint64_t last;           /* the stream's, as far as is known */
    double heard;            /* when an entry last came, or the stream was asked */
    bool owed;               /* it then had entries that have still not come */
    /* The stream's clock is this machine's plus the skew, which a tick of its own reveals. */
    bool knows_skew;
    double skew, tick_date, ticked;
    uint64_t tick_position;
} following;

static wf_status append_notice(following *self, const wf_notice *notice, uint64_t *position, wf_error *error)
{
    wf_bytes bytes;
    wf_status status = wf_notice_write(notice, &bytes, error);
    if (status == WF_OK && wf_stream_append(self->stream, &bytes, position, error) != WF_OK)
        status = WF_NO_CONNECTION;
    wf_array_free(&bytes);
    return status;
}

/* Several replicas may do this at once. Only the first entry counts; the rest pass as ticks. */
static wf_status begin_stream(following *self, wf_error *error)
{
    char origin[WF_ORIGIN_ROOM];
    WF_TRY(wf_fleet_describe_origin(self->fleet, origin, error));
    wf_notice notice = WF_NOTICE_OF(WF_NOTICE_BEGIN);
    notice.origin = origin;
    uint64_t position;
    return append_notice(self, &notice, &position, error);
}

static wf_status refuse_history(const following *self, wf_error *error)
{
    return wf_fail(error, WF_CONFLICT,
                   "the stream \"%s\" does not have the entry %" PRIu64 " that this world file last applied: it is "
                   "another stream, or was made anew, or has lost its end",
                   self->name, self->log.position);
}

static wf_status refuse_gap(const following *self, wf_error *error)
{
    return wf_fail(error, WF_CONFLICT,
                   "the stream \"%s\" no longer has entry %" PRIu64 ", which this world file needs next; start from a "
                   "backup of a replica that is in step",
                   self->name, self->log.position + 1);
}

/* An entry's time, to the microsecond, tells it from any other that has had its position. */
static wf_status match_last_applied(following *self, wf_error *error)
{
    wf_delivery delivery;
    WF_TRY(wf_stream_read_from(self->stream, self->log.position, error));
    WF_TRY(wf_stream_read(self->stream, WF_STREAM_PATIENCE_MS / 1000.0, &delivery, error));
    if (delivery.position < self->log.position) /* a server of a cluster may be behind */
        return wf_fail(error, WF_NO_CONNECTION, "the stream \"%s\" is not delivering yet", self->name);
    const bool same = delivery.position == self->log.position && delivery.time == self->log.time;
    return same ? WF_OK : refuse_history(self, error);
}

static wf_status find_place(following *self, wf_error *error)
{
    const uint64_t position = self->log.position;
    wf_stream_span span;
    WF_TRY(wf_stream_get_span(self->stream, &span, error));
    self->began_at = position;
    self->goal = self->last = span.last ? span.last : 1;
    if (span.last < position)
        return refuse_history(self, error);
    if (span.first > position + 1)
        return refuse_gap(self, error);
    if (position > 0 && span.first <= position)
        return match_last_applied(self, error);
    if (position > 0 && span.created > self->log.time)
        return refuse_history(self, error);
    if (span.last == 0)
        WF_TRY(begin_stream(self, error));
    return wf_stream_read_from(self->stream, position + 1, error);
}

/* This machine's clock says only when to ask. Whether a lifetime is over goes by the time that the tick is given. */
static double seconds_to_tick(const following *self)
{
    if (self->log.next_due == 0 || self->log.position < self->last)
        return INFINITY;
    const double to_due =
        self->knows_skew ? self->log.next_due + self->fleet->stagger - self->skew - wf_clock_date() : 0;
    return fmax(to_due, self->ticked + BETWEEN_TICKS - wf_clock_seconds());
}

static wf_status send_tick(following *self, wf_error *error)
{
    wf_notice tick = WF_NOTICE_OF(WF_NOTICE_TICK);
    tick.seen = wf_fleet_last_seen(self->fleet);
    WF_TRY(append_notice(self, &tick, &self->tick_position, error));
    self->tick_date = wf_clock_date();
    self->ticked = wf_clock_seconds();
    if (self->tick_position > self->last)
        self->last = self->tick_position;
    return WF_OK;
}

/* A reader can lose its way, so only a new one shows that the entry is really gone. */
static wf_status miss_entry(const following *self, uint64_t delivered, wf_error *error)
{
    if (self->log.position == self->began_at && delivered > self->began_at)
        return refuse_gap(self, error);
    return wf_fail(error, WF_NO_CONNECTION, "entry %" PRIu64 " of the stream \"%s\" did not come",
                   self->log.position + 1, self->name);
}

static wf_status take_delivery(following *self, const wf_delivery *delivery, wf_error *error)
{
    if (delivery->position != self->log.position + 1)
        return miss_entry(self, delivery->position, error);
    if (delivery->position + delivery->behind > self->last)
        self->last = delivery->position + delivery->behind;
    WF_TRY(wf_fleet_apply(self->fleet, delivery, error));
    wf_live_get_log_info(self->fleet->live, &self->log);
    if (delivery->position == self->tick_position) {
        self->skew = delivery->time - self->tick_date;
        self->knows_skew = true;
    }
    self->heard = wf_clock_seconds();
    self->owed = false;
    return WF_OK;
}

/* Silence may also mean that NATS hangs, or that the stream or the reader is gone. */
static wf_status question_silence(following *self, wf_error *error)
{
    wf_stream_span span;
    WF_TRY(wf_stream_get_span(self->stream, &span, error));
    if (span.last < self->log.position)
        return refuse_history(self, error);
    if (self->owed) {
        wf_error_set(error, "the stream \"%s\" does not deliver entry %" PRIu64, self->name, self->log.position + 1);
        return self->log.position < self->goal ? WF_IO_ERROR : WF_NO_CONNECTION;
    }
    self->owed = span.last > self->log.position;
    self->heard = wf_clock_seconds();
    return WF_OK;
}

static wf_status read_on(following *self, wf_error *error)
{
    if (seconds_to_tick(self) <= 0)
        WF_TRY(send_tick(self, error));
    wf_delivery delivery;
    WF_TRY(wf_stream_read(self->stream, fmin(LONGEST_READ, seconds_to_tick(self)), &delivery, error));
    if (delivery.position)
        return take_delivery(self, &delivery, error);
    return wf_clock_seconds() - self->heard < BETWEEN_CHECKS ? WF_OK : question_silence(self, error);
}

static void offer_stream(wf_fleet *fleet, wf_stream *stream)
{
    pthread_rwlock_wrlock(&fleet->using);
    fleet->stream = stream;
    pthread_rwlock_unlock(&fleet->using);
}

wf_status wf_fleet_follow(wf_fleet *fleet, wf_error *error)
{
    following self = {.fleet = fleet, .name = fleet->address.name, .log = WF_LOG_INFO_INIT};
    const uint64_t *position = &self.log.position;
    wf_live_get_log_info(fleet->live, &self.log);
    WF_TRY(wf_stream_open(&fleet->address, *position == 0, &self.stream, error));
    wf_status status = find_place(&self, error);
    if (status == WF_OK)
        offer_stream(fleet, self.stream);
    self.heard = wf_clock_seconds();
    while (status == WF_OK && wf_fleet_note_progress(fleet, *position, self.last - *position, *position >= self.goal))
        status = read_on(&self, error);
    offer_stream(fleet, NULL);
    wf_stream_close(self.stream);
    return status;
}
