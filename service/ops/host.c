#include "service/ops/host.h"

#include <jansson.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "core/error.h"
#include "service/ops/clock.h"
#include "service/ops/pages.h"
#include "service/watch/vitals.h"

struct wf_host {
    struct wf_tokens *tokens;
    wf_live *live;
    wf_fleet *fleet;
    wf_world *world;           /* where there is no `live` */
    pthread_rwlock_t swapping; /* guards `world` */
    pthread_mutex_t reloading; /* takes reloads one at a time */
    char *file;
    wf_open_options options;
    wf_allowance allowance;
};

wf_status wf_host_adopt(wf_world *world, wf_host **host, wf_error *error)
{
    *host = malloc(sizeof **host);
    if (!*host) {
        wf_world_close(world);
        return wf_fail_memory(error);
    }
    **host = (wf_host){.world = world, .swapping = PTHREAD_RWLOCK_INITIALIZER, .reloading = PTHREAD_MUTEX_INITIALIZER};
    return WF_OK;
}

wf_status wf_host_open(const char *file, wf_host_kind kind, const wf_open_options *options, wf_host **host,
                       wf_error *error)
{
    WF_TRY(wf_host_adopt(NULL, host, error));
    wf_host *made = *host;
    made->options = *options;
    made->file = strdup(file);
    const wf_status status = !made->file               ? wf_fail_memory(error)
                             : kind == WF_HOST_REPLICA ? wf_live_open_ordered(file, options, &made->live, error)
                             : kind == WF_HOST_EDITOR  ? wf_live_open(file, options, &made->live, error)
                                                       : wf_world_open(file, options, &made->world, error);
    if (status != WF_OK) {
        wf_host_close(made);
        *host = NULL;
    }
    return status;
}

void wf_host_close(wf_host *host)
{
    if (!host)
        return;
    wf_fleet_leave(host->fleet);
    if (host->live)
        wf_live_close(host->live);
    wf_world_close(host->world);
    pthread_rwlock_destroy(&host->swapping);
    pthread_mutex_destroy(&host->reloading);
    free(host->file);
    free(host);
}

void wf_host_guard(wf_host *host, struct wf_tokens *tokens)
{
    host->tokens = tokens;
}

struct wf_tokens *wf_host_tokens(const wf_host *host)
{
    return host->tokens;
}

wf_live *wf_host_live(const wf_host *host)
{
    return host->live;
}

void wf_host_enlist(wf_host *host, wf_fleet *fleet)
{
    host->fleet = fleet;
}

wf_fleet *wf_host_fleet(const wf_host *host)
{
    return host->fleet;
}

static wf_world *borrow_world(wf_host *host)
{
    if (host->live)
        return wf_live_snapshot(host->live);
    pthread_rwlock_rdlock(&host->swapping);
    return host->world;
}

static void return_world(wf_host *host, wf_world *world)
{
    if (host->live)
        wf_world_close(world);
    else
        pthread_rwlock_unlock(&host->swapping);
}

void wf_host_allow(wf_host *host, wf_allowance allowance)
{
    host->allowance = allowance;
}

wf_allowance wf_host_allowance(const wf_host *host)
{
    return host->allowance;
}

wf_status wf_host_look(wf_host *host, wf_view *view, wf_error *error)
{
    wf_world *world = borrow_world(host);
    wf_status status = WF_OK;
    if (world != view->world) {
        status = view->planner ? wf_planner_set_world(view->planner, world, error)
                               : wf_planner_create(world, &view->planner, error);
        view->world = status == WF_OK ? world : NULL;
        wf_planner_limit_memory(view->planner, host->allowance.search_memory);
    }
    return_world(host, world);
    return status;
}

wf_world_info wf_host_info(wf_host *host)
{
    wf_world_info info = WF_WORLD_INFO_INIT;
    wf_world *world = borrow_world(host);
    wf_world_get_info(world, &info);
    return_world(host, world);
    info.hash = NULL;
    return info;
}

static bool count_change_in_force(void *context, const wf_edit_record *record)
{
    (void)record;
    ++*(size_t *)context;
    return true;
}

wf_host_survey wf_host_take_survey(wf_host *host)
{
    wf_host_survey survey = {.info = WF_WORLD_INFO_INIT};
    wf_world *world = borrow_world(host);
    wf_world_get_info(world, &survey.info);
    const size_t length = strspn(survey.info.hash, "0123456789abcdef");
    memcpy(survey.hash, survey.info.hash, length < sizeof survey.hash ? length : sizeof survey.hash - 1);
    wf_world_visit_edits(world, count_change_in_force, &survey.changes);
    return_world(host, world);
    survey.info.hash = NULL;
    return survey;
}

void wf_host_await(wf_host *host, uint64_t revision, double seconds)
{
    const struct timespec pause = wf_clock_timespec(seconds);
    if (host->live)
        (void)wf_live_await(host->live, revision, seconds);
    else
        (void)nanosleep(&pause, NULL);
}

/* Finds the edits of one world that the next has not. */
typedef struct comparison {
    json_t *kept; /* for each name, a bit for each type of change */
    bool complete;
    wf_edit_fn *dropped;
    void *context;
} comparison;

static bool note_kept(void *context, const wf_edit_record *record)
{
    comparison *both = context;
    const wf_change *change = record->change;
    const json_int_t types = json_integer_value(json_object_get(both->kept, change->name)) | 1 << change->type;
    both->complete = json_object_set_new_nocheck(both->kept, change->name, json_integer(types)) == 0;
    return both->complete;
}

static bool tell_if_dropped(void *context, const wf_edit_record *record)
{
    const comparison *both = context;
    const bool kept = json_integer_value(json_object_get(both->kept, record->change->name)) >> record->change->type & 1;
    if (kept || (record->expires > 0 && record->expires <= wf_clock_date()))
        return true;
    wf_edit_record told = *record;
    told.problem = "it is not in force in the new file";
    return both->dropped(both->context, &told);
}

void wf_host_replace(wf_host *host, wf_world *world)
{
    pthread_rwlock_wrlock(&host->swapping);
    wf_world *stale = host->world;
    host->world = world;
    pthread_rwlock_unlock(&host->swapping);
    wf_world_close(stale);
}

static wf_status reopen(wf_host *host, const char *file, wf_edit_fn *dropped, void *context, wf_error *error)
{
    wf_world *fresh, *stale = host->world;
    WF_TRY(wf_world_open(file, &host->options, &fresh, error));
    comparison both = {json_object(), true, dropped, context};
    wf_world_visit_edits(fresh, note_kept, &both);
    if (both.complete) {
        wf_world_visit_edits(stale, tell_if_dropped, &both);
        wf_host_replace(host, fresh);
    } else {
        wf_world_close(fresh);
    }
    json_decref(both.kept);
    return both.complete ? WF_OK : wf_fail_memory(error);
}

static wf_status count_reload(wf_status status)
{
    ++*(status == WF_OK ? &wf_vitals.reloads : &wf_vitals.failed_reloads);
    return status;
}

wf_status wf_host_reload(wf_host *host, const char *file, wf_edit_fn *dropped, void *context, uint64_t *revision,
                         wf_error *error)
{
    if (host->fleet) {
        const wf_status status = wf_fleet_reload(host->fleet, file, dropped, context, revision, error);
        return file ? count_reload(status) : status; /* a SIGHUP that renews a token is no failed patch */
    }
    pthread_mutex_lock(&host->reloading);
    const wf_status status = host->live ? wf_live_reload(host->live, file, dropped, context, revision, error)
                                        : reopen(host, file ? file : host->file, dropped, context, error);
    if (!host->live)
        *revision = wf_host_info(host).revision;
    pthread_mutex_unlock(&host->reloading);
    wf_return_free_pages();
    return count_reload(status);
}

wf_status wf_host_backup(wf_host *host, const char *copy_file, wf_error *error)
{
    return wf_backup(host->file, copy_file, error);
}

typedef struct period {
    double since, until;
} period;

static bool note_expiry(void *context, const wf_edit_record *record)
{
    period *quiet = context;
    if (record->expires > quiet->since)
        quiet->until = fmin(quiet->until, record->expires);
    return true;
}

double wf_host_next_expiry(wf_host *host, double since)
{
    period quiet = {since, INFINITY};
    if (host->live)
        return INFINITY;
    wf_world *world = borrow_world(host);
    wf_world_visit_edits(world, note_expiry, &quiet);
    return_world(host, world);
    return quiet.until;
}
