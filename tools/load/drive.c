#include "tools/load/drive.h"

#include <poll.h>
#include <string.h>
#include <sys/prctl.h>

#include "core/text.h"
#include "service/ops/clock.h"

/* Messages that are due closer together than a tick go out together, since a system call costs more than they do. */
static const double TICK_SECONDS = 200e-6, SWEEP_SECONDS = 0.05;

enum { LONGEST_BURST = 32, MOST_A_TICK = 4096, MOST_UNWRITTEN_BYTES = 64 << 20 };

/* A message without a reply. Its id is its index, plus a multiple of the number of slots that tells its uses apart. */
typedef struct flight {
    double due;
    uint32_t id, wire; /* the wire is WF_NONE in a free slot */
    bool counted;
} flight;

typedef struct driver {
    const wf_load_plan *plan;
    wf_load_tally *tally;
    wf_wire *wires;
    struct pollfd *watches;
    uint32_t wire_count, turn, reading;
    flight *flights;
    uint32_t *free_slots;
    uint32_t slot_count, slots_used, free_count, flying;
    uint32_t weight;                /* requests in a message */
    uint64_t next, first, last;     /* messages by number: the next due, the first counted, and one past the last */
    double now, began, opens, ends; /* the warm-up lasts from `began` until `opens` */
    double sent_at, swept_at;
    bool running;
} driver;

static bool is_paced(const driver *self)
{
    return self->plan->rate > 0;
}

static double next_due(const driver *self)
{
    return self->began + (double)self->next * self->weight / self->plan->rate;
}

static bool has_more(const driver *self)
{
    return is_paced(self) ? self->next < self->last : self->now < self->ends;
}

static void end_flight(driver *self, flight *ended, uint64_t *outcome)
{
    if (ended->counted)
        *outcome += self->weight;
    ended->wire = WF_NONE;
    self->free_slots[self->free_count++] = (uint32_t)(ended - self->flights);
    self->flying--;
}

static bool launch_flight(driver *self, uint32_t wire, double due, bool counted)
{
    if (wire == WF_NONE || self->flying == self->plan->outstanding ||
        self->wires[wire].out.count > MOST_UNWRITTEN_BYTES / self->wire_count)
        return false;
    const uint32_t slot = self->free_count ? self->free_slots[self->free_count - 1] : self->slots_used;
    const uint32_t id = self->free_count ? (self->flights[slot].id + self->slot_count) & INT32_MAX : slot;
    size_t size;
    const uint8_t *message = wf_script_message(self->plan->script, self->next, &size);
    if (!wf_wire_queue(&self->wires[wire], id, message, size))
        return false;
    if (self->free_count)
        self->free_count--;
    else
        self->slots_used++;
    self->flights[slot] = (flight){due, id, wire, counted};
    self->flying++;
    return true;
}

static void offer_next(driver *self, uint32_t wire)
{
    const double due = is_paced(self) ? next_due(self) : self->now;
    const bool counted = is_paced(self) ? self->next >= self->first : self->now >= self->opens;
    const bool sent = launch_flight(self, wire, due, counted);
    self->next++;
    if (!counted)
        return;
    self->tally->offered += self->weight;
    self->tally->unsent += sent ? 0 : self->weight;
    wf_spread_add(&self->tally->lateness, self->now - due);
}

/* WF_NONE if all are down. */
static uint32_t next_wire(driver *self)
{
    for (uint32_t i = 0; i < self->wire_count; i++) {
        const uint32_t wire = self->turn;
        self->turn = (wire + 1) % self->wire_count;
        if (self->wires[wire].greeted)
            return wire;
    }
    return WF_NONE;
}

static void offer_due(driver *self)
{
    if (self->now < self->sent_at + TICK_SECONDS)
        return;
    uint32_t wire = WF_NONE;
    for (int i = 0; i < MOST_A_TICK && has_more(self) && next_due(self) <= self->now; i++) {
        if (i % LONGEST_BURST == 0)
            wire = next_wire(self);
        offer_next(self, wire);
        self->sent_at = self->now;
    }
}

static void fill_window(driver *self)
{
    for (uint32_t room = self->plan->outstanding - self->flying; room > 0 && has_more(self); room--)
        offer_next(self, next_wire(self));
}

static void take_reply(void *context, uint32_t id, const uint8_t *reply, size_t size)
{
    driver *self = context;
    wf_load_tally *tally = self->tally;
    flight *landed = &self->flights[id % self->slot_count];
    if (id % self->slot_count >= self->slots_used || landed->id != id || landed->wire != self->reading)
        return; /* its time ran out */
    const double took = self->now - landed->due;
    if (took > self->plan->timeout) {
        end_flight(self, landed, &tally->timeouts);
    } else if (wf_tally_is_busy(reply, size)) {
        end_flight(self, landed, &tally->busy);
    } else {
        tally->accepted_ever += self->weight;
        if (self->now >= self->opens && self->now < self->ends)
            tally->achieved += self->weight / self->plan->seconds;
        if (landed->counted) {
            wf_spread_add(&tally->latency, took);
            wf_tally_errors(tally, reply, size, self->plan->script->batch);
            tally->reply_bytes += (double)size;
        }
        end_flight(self, landed, &tally->accepted);
    }
    if (!is_paced(self) && has_more(self))
        offer_next(self, self->reading);
}

static void break_wire(driver *self, uint32_t wire)
{
    wf_wire_hang_up(&self->wires[wire]);
    for (uint32_t i = 0; i < self->slots_used; i++)
        if (self->flights[i].wire == wire)
            end_flight(self, &self->flights[i], &self->tally->lost);
}

static void sweep(driver *self)
{
    self->swept_at = self->now;
    for (uint32_t i = 0; i < self->slots_used; i++)
        if (self->flights[i].wire != WF_NONE && self->now - self->flights[i].due > self->plan->timeout)
            end_flight(self, &self->flights[i], &self->tally->timeouts);
    for (uint32_t i = 0; i < self->wire_count; i++)
        if (self->wires[i].socket < 0 && wf_wire_dial(&self->wires[i], NULL) != WF_OK)
            wf_wire_hang_up(&self->wires[i]);
}

/* A broken connection is a failure only before the run. */
static wf_status settle_wire(driver *self, uint32_t wire, wf_status status)
{
    if (status != WF_OK)
        break_wire(self, wire);
    return self->running ? WF_OK : status;
}

/* Writes what is queued, sleeps until that time or until a socket has something, and reads. */
static wf_status trade(driver *self, double until, wf_error *error)
{
    for (uint32_t i = 0; i < self->wire_count; i++) {
        wf_wire *wire = &self->wires[i];
        const struct pollfd last = self->watches[i];
        if (wf_wire_has_output(wire) && (!(last.events & POLLOUT) || last.revents))
            WF_TRY(settle_wire(self, i, wf_wire_write(wire, error)));
        self->watches[i] = (struct pollfd){wire->socket, wf_wire_has_output(wire) ? POLLIN | POLLOUT : POLLIN, 0};
    }
    const struct timespec wait = wf_clock_timespec(fmax(until - wf_clock_seconds(), 0));
    (void)ppoll(self->watches, self->wire_count, &wait, NULL);
    for (uint32_t i = 0; i < self->wire_count; i++) {
        if (!(self->watches[i].revents & ~POLLOUT))
            continue;
        self->reading = i;
        self->now = wf_clock_seconds();
        WF_TRY(settle_wire(self, i, wf_wire_read(&self->wires[i], take_reply, self, error)));
    }
    self->now = wf_clock_seconds();
    return WF_OK;
}

static wf_status connect_all(driver *self, wf_error *error)
{
    /* A test of short timeouts must still be able to start. */
    const double until = wf_clock_seconds() + fmax(self->plan->timeout, 5);
    for (uint32_t i = 0; i < self->wire_count; i++) {
        WF_TRY(wf_wire_dial(&self->wires[i], error));
        while (!self->wires[i].greeted) {
            if (self->now >= until)
                return wf_fail(error, WF_TIMEOUT, "%s did not greet connection %u",
                               wf_quote(self->wires[i].target->url).text, (unsigned)i + 1);
            WF_TRY(trade(self, until, error));
        }
    }
    return WF_OK;
}

static double thread_cpu_seconds(void)
{
    struct timespec used = {0};
    (void)clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (double)used.tv_sec + (double)used.tv_nsec * 1e-9;
}

static void run_timetable(driver *self)
{
    const wf_load_plan *plan = self->plan;
    const double cpu_before = thread_cpu_seconds();
    self->running = true;
    self->swept_at = self->began = self->now = wf_clock_seconds();
    self->opens = self->began + plan->warm_up;
    self->ends = self->opens + plan->seconds;
    self->first = (uint64_t)llround(plan->warm_up * plan->rate / self->weight);
    self->last = self->first + (uint64_t)llround(fmax(plan->seconds * plan->rate / self->weight, 1));
    while (has_more(self) || self->flying > 0) {
        if (is_paced(self))
            offer_due(self);
        else
            fill_window(self);
        double until = self->swept_at + SWEEP_SECONDS;
        if (is_paced(self) && has_more(self))
            until = fmin(until, fmax(next_due(self), self->sent_at + TICK_SECONDS));
        (void)trade(self, until, NULL);
        if (self->now >= self->swept_at + SWEEP_SECONDS)
            sweep(self);
    }
    self->tally->cpu_share = (thread_cpu_seconds() - cpu_before) / (self->now - self->began);
}

wf_status wf_load_drive(const wf_load_plan *plan, wf_load_tally *tally, wf_error *error)
{
    memset(tally, 0, sizeof *tally);
    driver self = {.plan = plan,
                   .tally = tally,
                   .wire_count = (uint32_t)plan->target_count * plan->connections,
                   .weight = plan->script->batch ? plan->script->batch : 1,
                   .slot_count = 1};
    while (self.slot_count < plan->outstanding)
        self.slot_count *= 2;
    self.wires = wf_allocate(wf_wire, self.wire_count);
    self.watches = wf_allocate(struct pollfd, self.wire_count);
    self.flights = wf_allocate(flight, self.slot_count);
    self.free_slots = wf_allocate(uint32_t, self.slot_count);
    for (uint32_t i = 0; self.wires && i < self.wire_count; i++)
        self.wires[i] = (wf_wire){.target = &plan->targets[i % plan->target_count], .socket = -1};
    const bool made = self.wires && self.watches && self.flights && self.free_slots;
    const wf_status status = made ? connect_all(&self, error) : wf_fail_memory(error);
    if (status == WF_OK) {
        /* By default the system may wake us 50 microseconds late, which would pass for latency. */
        (void)prctl(PR_SET_TIMERSLACK, 1000UL);
        run_timetable(&self);
        (void)prctl(PR_SET_TIMERSLACK, 0UL);
    }
    for (uint32_t i = 0; self.wires && i < self.wire_count; i++)
        wf_wire_hang_up(&self.wires[i]);
    free(self.wires);
    free(self.watches);
    free(self.flights);
    free(self.free_slots);
    return status;
}
