/* Opening a world that takes edits, and showing it to readers. */
#include "api/stored/live.h"

#include <math.h>
#include <string.h>
#include <time.h>

#include "api/sized.h"
#include "api/stored/open.h"
#include "core/error.h"
#include "core/text.h"
#include "hierarchy/world/world.h"

static double seconds_on(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static double read_wall_clock(void *context)
{
    (void)context;
    return seconds_on(CLOCK_REALTIME);
}

double wf_steady_seconds(void)
{
    return seconds_on(CLOCK_MONOTONIC);
}

void wf_wait_until(pthread_cond_t *condition, pthread_mutex_t *mutex, double steady_seconds)
{
    const double until = fmax(0, fmin(steady_seconds, wf_steady_seconds() + 3600));
    const struct timespec limit = {(time_t)until, (long)((until - floor(until)) * 1e9)};
    pthread_cond_timedwait(condition, mutex, &limit);
}

void wf_live_take_turn(wf_live *live)
{
    pthread_mutex_lock(&live->guard);
    const uint64_t ticket = live->turns_asked++;
    while (live->turns_ended != ticket)
        pthread_cond_wait(&live->turn_ended, &live->guard);
    pthread_mutex_unlock(&live->guard);
}

void wf_live_end_turn(wf_live *live)
{
    pthread_mutex_lock(&live->guard);
    live->turns_ended++;
    pthread_cond_broadcast(&live->turn_ended);
    pthread_mutex_unlock(&live->guard);
}

/* Without the memory for it, the last reader frees the world instead. */
static void retire(wf_live *live, wf_world *world)
{
    for (size_t i = 0; i < live->retired.count; i++)
        if (live->retired.items[i] == world)
            return;
    if (wf_array_push(&live->retired, world))
        wf_world_hold(world);
}

void wf_live_publish(wf_live *live, wf_stage *next, bool repairable)
{
    wf_stage earlier = live->stage;
    wf_repairs *repairs = &live->repairs;
    const double due = wf_ledger_next_due(next->ledger), next_due = live->ordered ? INFINITY : due;
    const bool remade = next->remade != earlier.remade;
    const bool wanted = remade && repairable && next->remade != next->built && wf_world_wants_repair(next->remade);
    pthread_mutex_lock(&live->guard);
    if (remade || next_due < live->next_due)
        pthread_cond_broadcast(&live->stirred);
    live->next_due = next_due;
    live->log_due = due;
    if (remade) {
        repairs->last_wanted = wf_steady_seconds();
        repairs->first_wanted = repairs->wanted ? repairs->first_wanted : repairs->last_wanted;
        repairs->wanted = wanted;
    }
    if (remade && earlier.remade != earlier.built)
        retire(live, earlier.remade);
    if (earlier.built && earlier.built != next->built) {
        retire(live, earlier.built);
        atomic_store(&repairs->cancelled, true);
    }
    if (earlier.snapshot && earlier.snapshot->carved && earlier.snapshot->carved != next->snapshot->carved)
        retire(live, earlier.snapshot->carved);
    wf_live_note_standing(live, earlier.snapshot, next->snapshot);
    live->stage = *next;
    pthread_mutex_lock(&live->showing);
    live->snapshot = next->snapshot;
    pthread_cond_broadcast(&live->shown);
    pthread_mutex_unlock(&live->showing);
    pthread_mutex_unlock(&live->guard);
    *next = (wf_stage){0};
    wf_stage_release(&earlier);
}

wf_world *wf_live_snapshot(wf_live *live)
{
    if (!live)
        return NULL;
    pthread_mutex_lock(&live->showing);
    wf_world *snapshot = wf_world_hold(live->snapshot);
    pthread_mutex_unlock(&live->showing);
    return snapshot;
}

bool wf_live_await(wf_live *live, uint64_t revision, double seconds)
{
    if (!live)
        return false;
    const double until = wf_steady_seconds() + seconds;
    pthread_mutex_lock(&live->showing);
    while (live->snapshot->revision < revision && wf_steady_seconds() < until)
        wf_wait_until(&live->shown, &live->showing, until);
    const bool reached = live->snapshot->revision >= revision;
    pthread_mutex_unlock(&live->showing);
    return reached;
}

static void pass_on_diagnostic(void *context, const wf_diagnostic *diagnostic)
{
    wf_live *live = context;
    pthread_mutex_lock(&live->telling);
    if (live->options.on_diagnostic)
        live->options.on_diagnostic(live->options.context, diagnostic);
    pthread_mutex_unlock(&live->telling);
}

static void pass_on_progress(void *context, const char *stage, uint64_t done, uint64_t total)
{
    const wf_live *live = context;
    live->options.on_progress(live->options.context, stage, done, total);
}

void wf_live_warn(wf_live *live, const char *what, const char *name, const char *cause)
{
    wf_error text;
    wf_error_set(&text, "%s%s%s: %s", what, name ? " " : "", name ? wf_quote(name).text : "", cause);
    pass_on_diagnostic(live, &(wf_diagnostic){WF_WARNING, live->path, 0, 0, "", text.message});
}

wf_status wf_live_load(wf_live *live, wf_database *database, wf_world **built, wf_error *error)
{
    wf_open_options options = live->options;
    options.on_diagnostic = pass_on_diagnostic;
    options.on_progress = options.on_progress ? pass_on_progress : NULL;
    options.context = live;
    return wf_world_load(database, &options, built, error);
}

wf_stage wf_stage_of_revived(wf_world *built, const wf_revived *revived)
{
    return wf_stage_hold(&(wf_stage){built, revived->ledger, revived->remade, revived->snapshot});
}

/* Missing indexes are left to the repairer, so that edits do not slow the start. */
static wf_status take_up_edits(wf_live *live, wf_world *built, wf_error *error)
{
    wf_revival revival = {.built = built, .options = live->making};
    wf_revived revived = {0};
    WF_TRY(wf_journal_read(live->journal, built->blueprint.hash, &revival.ledger, error));
    wf_status status = wf_revive(&revival, &revived, error);
    if (live->place.position && revived.lapses.count > 0)
        status = wf_fail(error, WF_BAD_WORLD, "%s would differ from the other copies, as %s no longer applies: %s",
                         live->path, wf_quote(revived.lapses.items[0].entry->change.name).text,
                         revived.lapses.items[0].problem);
    for (size_t i = 0; status == WF_OK && i < revived.lapses.count; i++)
        wf_live_warn(live, "dropped the change", revived.lapses.items[i].entry->change.name,
                     revived.lapses.items[i].problem);
    if (status == WF_OK) {
        /* A file that cannot be written keeps them, and they are dropped again at its next start. */
        const wf_commit commit = {revival.ledger, revived.ledger, .time = live->clock.read(live->clock.context),
                                  .durable = true};
        wf_error cause;
        if (revived.dropped.count > 0 && wf_journal_commit(live->journal, &commit, &cause) != WF_OK)
            wf_live_warn(live, "the dropped changes are still in the file", NULL, cause.message);
        wf_stage stage = wf_stage_of_revived(built, &revived);
        wf_live_publish(live, &stage, true);
    }
    wf_revived_free(&revived);
    wf_ledger_release(revival.ledger);
    return status;
}

static wf_status find_log_place(wf_live *live, wf_database *database, wf_error *error)
{
    WF_TRY(wf_log_place_load(database, &live->place, error));
    if (live->place.position && !live->ordered)
        return wf_fail(error, WF_BAD_REQUEST,
                       "%s is a replica's file, and takes edits only from its fleet; `wayfare backup --detach` makes "
                       "a copy that stands alone",
                       live->path);
    return live->ordered ? wf_journal_check(live->journal, error) : WF_OK;
}

static wf_status start_living(wf_live *live, wf_error *error)
{
    wf_database database;
    wf_world *built = NULL;
    WF_TRY(wf_journal_open(live->path, &live->journal, error));
    wf_status status = wf_database_open(&database, live->path, error);
    if (status == WF_OK)
        status = find_log_place(live, &database, error);
    if (status == WF_OK)
        status = wf_live_load(live, &database, &built, error);
    if (status == WF_OK && live->place.position &&
        !wf_database_answers(&database, "SELECT world FROM edit_state", built->blueprint.hash))
        status = wf_fail(error, WF_BAD_WORLD, "%s is a replica's file, but its world has been altered", live->path);
    wf_database_close(&database);
    if (status == WF_OK)
        status = take_up_edits(live, built, error);
    wf_world_close(built);
    if (status != WF_OK)
        return status;
    live->options.on_progress = NULL;
    wf_live_end_lifetimes(live);
    return wf_live_start_threads(live) ? WF_OK : wf_fail(error, WF_NO_MEMORY, "no thread could be started");
}

static void make_locks(wf_live *live)
{
    pthread_condattr_t steady;
    pthread_condattr_init(&steady);
    pthread_condattr_setclock(&steady, CLOCK_MONOTONIC);
    pthread_cond_init(&live->turn_ended, &steady);
    pthread_cond_init(&live->stirred, &steady);
    pthread_cond_init(&live->shown, &steady);
    pthread_condattr_destroy(&steady);
    pthread_mutex_init(&live->reloading, NULL);
    pthread_mutex_init(&live->telling, NULL);
    pthread_mutex_init(&live->guard, NULL);
    pthread_mutex_init(&live->showing, NULL);
}

static wf_status open_live(const char *world_file, const wf_open_options *options, wf_wall_clock clock, bool ordered,
                           wf_live **live, wf_error *error)
{
    if (live)
        *live = NULL;
    if (!world_file || !*world_file || !live)
        return wf_fail(error, WF_BAD_REQUEST, "opening a world needs its file and somewhere to put it");
    wf_open_options ours = WF_OPEN_OPTIONS_INIT;
    WF_TRY(wf_sized_read(&ours, options, error));
    ours.threads = wf_thread_count(ours.threads);
    wf_live *made = wf_allocate(wf_live, 0);
    if (!made)
        return wf_fail_memory(error);
    make_locks(made);
    made->options = ours;
    made->making.threads = 1; /* the other cores are the readers' */
    made->clock = clock;
    made->ordered = ordered;
    made->path = strdup(world_file);
    const wf_status status = made->path ? start_living(made, error) : wf_fail_memory(error);
    if (status == WF_OK)
        *live = made;
    else
        wf_live_close(made);
    return status;
}

wf_status wf_live_open_by(const char *world_file, const wf_open_options *options, wf_wall_clock clock, wf_live **live,
                          wf_error *error)
{
    return open_live(world_file, options, clock, false, live, error);
}

wf_status wf_live_open_ordered(const char *world_file, const wf_open_options *options, wf_live **live, wf_error *error)
{
    return open_live(world_file, options, (wf_wall_clock){read_wall_clock, NULL}, true, live, error);
}

wf_status wf_live_open(const char *world_file, const wf_open_options *options, wf_live **live, wf_error *error)
{
    return wf_live_open_by(world_file, options, (wf_wall_clock){read_wall_clock, NULL}, live, error);
}

void wf_live_close(wf_live *live)
{
    if (!live)
        return;
    wf_live_stop_threads(live);
    wf_journal_close(live->journal);
    wf_stage_release(&live->repairs.done);
    wf_carvings_free(&live->carvings);
    wf_stage_release(&live->stage);
    for (size_t i = 0; i < live->retired.count; i++)
        wf_world_close(live->retired.items[i]);
    wf_array_free(&live->retired);
    pthread_cond_destroy(&live->turn_ended);
    pthread_cond_destroy(&live->stirred);
    pthread_cond_destroy(&live->shown);
    pthread_mutex_destroy(&live->reloading);
    pthread_mutex_destroy(&live->telling);
    pthread_mutex_destroy(&live->guard);
    pthread_mutex_destroy(&live->showing);
    free(live->path);
    free(live);
}
