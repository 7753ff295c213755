/* Moving to a rebuilt world. Edits wait only for the last, quick step. */
#include <string.h>

#include "api/stored/live.h"
#include "core/error.h"
#include "hierarchy/world/world.h"

/* Indexes the new world with the edits as they are now, so that it is as fast as the old from its first request. */
static wf_status rehearse(wf_live *live, const wf_world *built, wf_revived *rehearsal, wf_error *error)
{
    wf_revival revival = {.built = built, .indexes = true, .options = {.threads = live->options.threads}};
    pthread_mutex_lock(&live->guard);
    revival.ledger = wf_ledger_hold(live->stage.ledger);
    pthread_mutex_unlock(&live->guard);
    const wf_status status = wf_revive(&revival, rehearsal, error);
    wf_ledger_release(revival.ledger);
    return status;
}

static wf_status carry_over(wf_live *live, const wf_world *built, const wf_world *rehearsed, wf_revived *revived,
                            wf_error *error)
{
    const wf_revival revival = {
        .built = built, .earlier = rehearsed, .ledger = live->stage.ledger, .options = live->making, .advances = true};
    return wf_revive(&revival, revived, error);
}

static wf_status store_reload(wf_live *live, wf_database *source, wf_world *built, const wf_revived *revived,
                              wf_log_place place, wf_error *error)
{
    const wf_commit commit = {live->stage.ledger, revived->ledger, .time = place.time, .durable = true,
                              .position = place.position};
    WF_TRY(wf_journal_reload(live->journal, source, built->blueprint.hash, &commit, error));
    wf_stage next = wf_stage_of_revived(built, revived);
    wf_live_publish(live, &next, true);
    return WF_OK;
}

static wf_status change_over(wf_live *live, wf_database *source, wf_world *built, const wf_world *rehearsed,
                             wf_revived *revived, wf_error *error)
{
    wf_live_end_lifetimes(live);
    WF_TRY(carry_over(live, built, rehearsed, revived, error));
    return store_reload(live, source, built, revived, (wf_log_place){0, live->clock.read(live->clock.context)}, error);
}

static wf_status reload_from(wf_live *live, const char *world_file, wf_revived *revived, wf_error *error)
{
    wf_database database;
    wf_world *built = NULL;
    wf_revived rehearsal = {0};
    wf_status status = wf_database_open(&database, world_file, error);
    if (status == WF_OK)
        status = wf_live_load(live, &database, &built, error);
    if (status == WF_OK)
        status = rehearse(live, built, &rehearsal, error);
    if (status == WF_OK) {
        wf_live_take_turn(live);
        status = change_over(live, &database, built, rehearsal.remade, revived, error);
        wf_live_end_turn(live);
    }
    wf_revived_free(&rehearsal);
    wf_world_close(built);
    wf_database_close(&database);
    return status;
}

wf_status wf_live_reload(wf_live *live, const char *world_file, wf_edit_fn *dropped, void *context, uint64_t *revision,
                         wf_error *error)
{
    if (!live || live->ordered || (world_file && !*world_file))
        return wf_fail(error, WF_BAD_REQUEST, "a reload needs a world from wf_live_open, and a path or none");
    wf_revived revived = {0};
    pthread_mutex_lock(&live->reloading);
    const wf_status status = reload_from(live, world_file ? world_file : live->path, &revived, error);
    pthread_mutex_unlock(&live->reloading);
    if (status == WF_OK)
        wf_revived_tell(&revived, dropped, context);
    if (revision)
        *revision = status == WF_OK ? revived.ledger->revision : 0;
    wf_revived_free(&revived);
    return status;
}

static wf_status change_over_in_order(wf_live *live, wf_database *source, wf_world *built, const wf_log_entry *entry,
                                      wf_log_outcome *outcome, wf_error *error)
{
    wf_revived rehearsal = {0}, revived = {0};
    /* Its only use is speed, so it has no say in the outcome. */
    (void)rehearse(live, built, &rehearsal, NULL);
    wf_status status = carry_over(live, built, rehearsal.remade, &revived, error);
    if (status == WF_OK)
        status = store_reload(live, source, built, &revived, (wf_log_place){entry->position, entry->time}, error);
    else if (wf_live_refuse_entry(status, error, outcome))
        status = wf_live_pass_entry(live, entry, error);
    if (status == WF_OK && outcome->status == WF_OK) {
        outcome->revision = revived.ledger->revision;
        wf_revived_tell(&revived, entry->dropped, entry->context);
    }
    wf_revived_free(&revived);
    wf_revived_free(&rehearsal);
    return status;
}

wf_status wf_live_apply_reload(wf_live *live, const wf_log_entry *entry, wf_log_outcome *outcome, wf_error *error)
{
    wf_database database;
    wf_world *built = NULL;
    wf_status status = wf_database_open(&database, entry->world_file, error);
    if (status == WF_OK)
        status = wf_live_load(live, &database, &built, error);
    if (status == WF_OK && strcmp(built->blueprint.hash, entry->world_hash) != 0)
        status = wf_fail(error, WF_BAD_WORLD, "%s holds the world %s, not %s", entry->world_file, built->blueprint.hash,
                         entry->world_hash);
    if (status == WF_OK)
        status = change_over_in_order(live, &database, built, entry, outcome, error);
    wf_world_close(built);
    wf_database_close(&database);
    return status;
}
