/* Sends an edit or a reload to the stream, and waits for it to come back in its place. */
#include <inttypes.h>

#include "core/error.h"
#include "service/fleet/member.h"
#include "service/ops/clock.h"

static const double PATIENCE_SECONDS = 10; /* with a replica that is behind */

static wf_status fail_unsent(const wf_error *cause, wf_error *error)
{
    return wf_fail(error, WF_IO_ERROR, "nothing was stored: %s", cause->message);
}

/* Holds `using` if it succeeds. */
static wf_status borrow_stream(wf_fleet *fleet, uint64_t *setbacks, wf_error *error)
{
    pthread_mutex_lock(&fleet->guard);
    const bool usable = fleet->state.connected && fleet->state.in_step;
    *setbacks = fleet->setbacks;
    wf_error_set(error, "%s", fleet->troubled ? fleet->trouble.message : "the connection to NATS was lost");
    pthread_mutex_unlock(&fleet->guard);
    if (!usable)
        return WF_NO_CONNECTION;
    pthread_rwlock_rdlock(&fleet->using);
    if (fleet->stream)
        return WF_OK;
    pthread_rwlock_unlock(&fleet->using);
    return WF_NO_CONNECTION;
}

/* Under `guard`. Once it is no use to wait, it says why instead. */
static bool wait_for_move(wf_fleet *fleet, uint64_t setbacks, double until, wf_error *cause)
{
    const double now = wf_clock_seconds();
    if (fleet->setbacks != setbacks) {
        *cause = fleet->trouble;
        return false;
    }
    if (now >= until) {
        wf_error_set(cause, "this replica is still behind the stream, at entry %" PRIu64, fleet->state.position);
        return false;
    }
    const struct timespec limit = wf_clock_timespec(fmin(until, now + PATIENCE_SECONDS));
    (void)pthread_cond_timedwait(&fleet->moved, &fleet->guard, &limit);
    return true;
}

wf_status wf_fleet_catch_up(wf_fleet *fleet, wf_error *error)
{
    wf_error cause;
    wf_stream_span span;
    uint64_t setbacks;
    if (borrow_stream(fleet, &setbacks, &cause) != WF_OK)
        return fail_unsent(&cause, error);
    const wf_status status = wf_stream_get_span(fleet->stream, &span, &cause);
    pthread_rwlock_unlock(&fleet->using);
    if (status != WF_OK)
        return fail_unsent(&cause, error);
    const double until = wf_clock_seconds() + PATIENCE_SECONDS;
    pthread_mutex_lock(&fleet->guard);
    while (fleet->state.position < span.last && wait_for_move(fleet, setbacks, until, &cause))
        continue;
    const bool reached = fleet->state.position >= span.last;
    pthread_mutex_unlock(&fleet->guard);
    return reached ? WF_OK : fail_unsent(&cause, error);
}

static wf_status append_petition(wf_fleet *fleet, const wf_petition *petition, uint64_t *position, uint64_t *setbacks,
                                 wf_error *error)
{
    wf_bytes bytes;
    wf_status status = wf_notice_write(petition->notice, &bytes, error);
    if (status == WF_OK)
        status = borrow_stream(fleet, setbacks, error);
    if (status == WF_OK) {
        status = wf_stream_append(fleet->stream, &bytes, position, error);
        pthread_rwlock_unlock(&fleet->using);
    }
    wf_array_free(&bytes);
    return status;
}

/* Under `guard`. */
static void withdraw_petition(wf_fleet *fleet, const wf_petition *petition)
{
    while (petition->in_hand)
        pthread_cond_wait(&fleet->moved, &fleet->guard);
    wf_petition **link = &fleet->petitions;
    while (*link != petition)
        link = &(*link)->next;
    *link = petition->next;
}

static wf_status explain_silence(wf_status sent, uint64_t position, const wf_error *cause, wf_error *error)
{
    if (sent == WF_OK)
        return wf_fail(error, WF_IN_DOUBT, "it is stored as entry %" PRIu64 ", but its outcome is not known: %s",
                       position, cause->message);
    if (sent == WF_IN_DOUBT)
        return wf_fail(error, WF_IN_DOUBT, "it may have been stored: %s", cause->message);
    const wf_status status = fail_unsent(cause, error);
    return sent == WF_TOO_LARGE || sent == WF_BAD_REQUEST || sent == WF_NO_MEMORY ? sent : status;
}

static wf_status send_and_wait(wf_fleet *fleet, wf_notice *notice, double patience, uint64_t *revision, wf_error *error)
{
    notice->seen = wf_fleet_last_seen(fleet);
    pthread_mutex_lock(&fleet->guard);
    wf_petition petition = {.next = fleet->petitions, .notice = notice, .outcome = WF_LOG_OUTCOME_INIT};
    notice->ticket = fleet->next_ticket++;
    fleet->petitions = &petition;
    pthread_mutex_unlock(&fleet->guard);
    wf_error cause;
    uint64_t position = 0, setbacks = 0;
    const wf_status sent = append_petition(fleet, &petition, &position, &setbacks, &cause);
    const double until = wf_clock_seconds() + patience;
    pthread_mutex_lock(&fleet->guard);
    while (sent == WF_OK && !petition.answered && wait_for_move(fleet, setbacks, until, &cause))
        continue;
    withdraw_petition(fleet, &petition);
    pthread_mutex_unlock(&fleet->guard);
    *revision = petition.outcome.revision;
    if (!petition.answered)
        return explain_silence(sent, position, &cause, error);
    const wf_log_outcome *outcome = &petition.outcome;
    return outcome->status == WF_OK ? WF_OK : wf_fail(error, outcome->status, "%s", outcome->error.message);
}

wf_status wf_fleet_edit(wf_fleet *fleet, const wf_change *changes, size_t count, const wf_edit_options *options,
                        uint64_t *revision, wf_error *error)
{
    wf_notice notice = WF_NOTICE_OF(WF_NOTICE_EDIT);
    notice.entry.changes = changes;
    notice.entry.change_count = count;
    notice.entry.id = options->id;
    notice.entry.durable = options->durable;
    return send_and_wait(fleet, &notice, PATIENCE_SECONDS, revision, error);
}

/* The world is opened here first, so that a bad file never reaches the stream, where every replica would wait at it. */
wf_status wf_fleet_reload(wf_fleet *fleet, const char *world_file, wf_edit_fn *dropped, void *context,
                          uint64_t *revision, wf_error *error)
{
    if (!world_file)
        return wf_fail(error, WF_BAD_REQUEST,
                       "a replica reloads with its whole fleet: give `wayfare reload` the new world's file");
    wf_world *world;
    wf_world_info info = WF_WORLD_INFO_INIT;
    char hash[WF_ORIGIN_ROOM];
    wf_open_options options = WF_OPEN_OPTIONS_INIT;
    options.brief = true;
    WF_TRY(wf_world_open(world_file, &options, &world, error));
    wf_world_get_info(world, &info);
    (void)snprintf(hash, sizeof hash, "%s", info.hash);
    wf_world_close(world);
    WF_TRY(wf_fleet_catch_up(fleet, error));
    wf_notice notice = WF_NOTICE_OF(WF_NOTICE_RELOAD);
    notice.entry.world_file = world_file;
    notice.entry.world_hash = hash;
    notice.entry.dropped = dropped;
    notice.entry.context = context;
    return send_and_wait(fleet, &notice, INFINITY, revision, error);
}
