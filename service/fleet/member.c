/* Joining and leaving, and trying again after every setback. */
#include "service/fleet/member.h"

#include <inttypes.h>
#include <sys/random.h>

#include "core/error.h"
#include "service/ops/clock.h"

static const double FIRST_REST = 0.05, LONGEST_REST = 1, LONGEST_REST_AFTER_WORK = 30, LONGEST_STAGGER = 0.02;

bool wf_fleet_note_progress(wf_fleet *fleet, uint64_t position, uint64_t behind, bool caught_up)
{
    pthread_mutex_lock(&fleet->guard);
    const wf_fleet_state state = {true, fleet->state.in_step || caught_up, position, behind, fleet->state.forks};
    if (caught_up && (!fleet->joined || fleet->troubled)) {
        wf_error news;
        wf_error_set(&news, "in step with the stream \"%s\" at %s, at entry %" PRIu64, fleet->address.name,
                     fleet->address.hosts, position);
        fleet->observer.on_news(false, news.message);
        fleet->troubled = false;
        fleet->joined = true;
    }
    fleet->state = state;
    fleet->observer.on_state(&state);
    const bool staying = !fleet->leaving;
    pthread_cond_broadcast(&fleet->moved);
    pthread_mutex_unlock(&fleet->guard);
    return staying;
}

/* Under `guard`. An outage leaves a replica ready: it strikes all of them, and the world stands still meanwhile. */
static void note_setback(wf_fleet *fleet, wf_status status, const wf_error *cause)
{
    const bool outage = status == WF_NO_CONNECTION || status == WF_FORBIDDEN;
    fleet->state.connected = false;
    fleet->state.in_step &= outage;
    fleet->setbacks++;
    fleet->observer.on_state(&fleet->state);
    if (!fleet->joined && (status == WF_CONFLICT || status == WF_FORBIDDEN)) {
        fleet->refusal = status == WF_CONFLICT ? status : WF_IO_ERROR;
    } else if (!fleet->troubled || strcmp(cause->message, fleet->trouble.message) != 0) {
        wf_error news;
        wf_error_set(&news, "%s: %s",
                     !fleet->joined         ? "waiting to catch up"
                     : fleet->state.in_step ? "taking no edits"
                                            : "not ready, and taking no edits",
                     cause->message);
        fleet->observer.on_news(true, news.message);
    }
    fleet->trouble = *cause;
    fleet->troubled = true;
    pthread_cond_broadcast(&fleet->moved);
}

static void *follow_until_left(void *argument)
{
    wf_fleet *fleet = argument;
    double rest = FIRST_REST;
    pthread_mutex_lock(&fleet->guard);
    while (!fleet->leaving && fleet->refusal == WF_OK) {
        wf_error cause;
        pthread_mutex_unlock(&fleet->guard);
        const double began = wf_clock_seconds();
        const wf_status status = wf_fleet_follow(fleet, &cause);
        pthread_mutex_lock(&fleet->guard);
        if (status == WF_OK)
            continue;
        rest = fleet->troubled ? fmin(2 * rest, LONGEST_REST) : FIRST_REST;
        if (fleet->troubled && status == WF_IO_ERROR) /* it may have loaded a whole world in vain */
            rest = fmax(rest, fmin(wf_clock_seconds() - began, LONGEST_REST_AFTER_WORK));
        note_setback(fleet, status, &cause);
        const struct timespec until = wf_clock_timespec(wf_clock_seconds() + rest);
        while (!fleet->leaving && pthread_cond_timedwait(&fleet->moved, &fleet->guard, &until) == 0)
            continue;
    }
    pthread_mutex_unlock(&fleet->guard);
    return NULL;
}

static wf_status start_following(wf_fleet *fleet, wf_error *error)
{
    if (getrandom(&fleet->next_ticket, sizeof fleet->next_ticket, 0) != sizeof fleet->next_ticket)
        return wf_fail(error, WF_IO_ERROR, "the system would not give a random number");
    fleet->next_ticket = fleet->next_ticket / 4 + 1;
    fleet->stagger = (double)(fleet->next_ticket % 1000) / 1000 * LONGEST_STAGGER;
    if (!wf_clock_make_condition(&fleet->moved) || pthread_create(&fleet->thread, NULL, follow_until_left, fleet) != 0)
        return wf_fail(error, WF_NO_MEMORY, "the system would not start a thread");
    return WF_OK;
}

wf_status wf_fleet_join(wf_live *live, const wf_stream_address *address, wf_fleet_observer observer, wf_fleet **fleet,
                        wf_error *error)
{
    wf_fleet *self = malloc(sizeof *self);
    *fleet = NULL;
    if (!self)
        return wf_fail_memory(error);
    *self = (wf_fleet){.live = live,
                       .address = *address,
                       .observer = observer,
                       .using = PTHREAD_RWLOCK_INITIALIZER,
                       .guard = PTHREAD_MUTEX_INITIALIZER};
    wf_status status = start_following(self, error);
    if (status != WF_OK) {
        free(self);
        return status;
    }
    pthread_mutex_lock(&self->guard);
    while (!self->joined && self->refusal == WF_OK)
        pthread_cond_wait(&self->moved, &self->guard);
    status = self->joined ? WF_OK : wf_fail(error, self->refusal, "%s", self->trouble.message);
    pthread_mutex_unlock(&self->guard);
    if (status == WF_OK)
        *fleet = self;
    else
        wf_fleet_leave(self);
    return status;
}

void wf_fleet_leave(wf_fleet *fleet)
{
    if (!fleet)
        return;
    pthread_mutex_lock(&fleet->guard);
    fleet->leaving = true;
    pthread_cond_broadcast(&fleet->moved);
    pthread_mutex_unlock(&fleet->guard);
    pthread_join(fleet->thread, NULL);
    wf_streams_finish();
    pthread_cond_destroy(&fleet->moved);
    pthread_mutex_destroy(&fleet->guard);
    pthread_rwlock_destroy(&fleet->using);
    free(fleet);
}
