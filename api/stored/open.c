#include "api/stored/open.h"

#include <math.h>
#include <time.h>

#include "api/sized.h"
#include "core/error.h"
#include "data/store/edits.h"
#include "data/store/repair.h"
#include "data/store/tables.h"
#include "hierarchy/live/revive.h"
#include "hierarchy/live/ripening.h"
#include "hierarchy/live/snapshot.h"
#include "hierarchy/world/world.h"

static wf_status make_world(wf_database *database, wf_blueprint *blueprint, const wf_open_options *options,
                            wf_world **world, wf_error *error)
{
    wf_repair repair;
    wf_make_options making = {.cache = wf_repair_begin(&repair, database),
                              .progress = {options->on_progress, options->context},
                              .threads = options->threads,
                              .on_unindexed = options->on_diagnostic,
                              .context = options->context};
    wf_error problem = {""}, note;
    wf_status status = wf_world_make(blueprint, &making, world, &problem);
    if (wf_repair_end(&repair, status == WF_OK, &note) && options->on_diagnostic)
        options->on_diagnostic(options->context, &(wf_diagnostic){WF_NOTE, database->name, 0, 0, "", note.message});
    return status == WF_OK ? WF_OK : wf_fail(error, status, "%s: %s", database->name, problem.message);
}

wf_status wf_world_load(wf_database *database, const wf_open_options *options, wf_world **built, wf_error *error)
{
    wf_blueprint blueprint = {0};
    wf_progress progress = {options->on_progress, options->context};
    wf_status status = wf_tables_load(database, options->threads, progress, &blueprint, error);
    if (status == WF_OK)
        status = make_world(database, &blueprint, options, built, error);
    wf_blueprint_free(&blueprint);
    return status;
}

bool wf_report_drop(void *report, const wf_edit_record *record)
{
    const wf_drop_report *to = report;
    wf_error warning;
    wf_error_set(&warning, "the edit \"%s\" no longer applies: %s", record->change->name, record->problem);
    if (to->on_diagnostic)
        to->on_diagnostic(to->context, &(wf_diagnostic){WF_WARNING, to->file, 0, 0, "", warning.message});
    return true;
}

/* Replaces the revival's ledger with the one that a wf_live would go on to. The file stays as it is. */
static wf_status end_past_lifetimes(wf_revival *revival, wf_world *built, wf_error *error)
{
    struct timespec date;
    (void)clock_gettime(CLOCK_REALTIME, &date);
    const double now = (double)date.tv_sec + (double)date.tv_nsec * 1e-9;
    if (wf_ledger_next_due(revival->ledger) > now)
        return WF_OK;
    wf_revival quick = *revival;
    quick.indexes = false;
    wf_revived stored;
    WF_TRY(wf_revive(&quick, &stored, error));
    const wf_stage stage = {built, stored.ledger, stored.remade, stored.snapshot};
    wf_expiry expiry;
    const wf_status status = wf_stage_expire(&stage, now, &revival->options, &expiry, error);
    if (status == WF_OK) {
        wf_ledger_release(revival->ledger);
        revival->ledger = wf_ledger_hold(expiry.next.ledger);
    }
    wf_expiry_free(&expiry);
    wf_revived_free(&stored);
    return status;
}

/* A world that is only opened has no thread to do this later. If it fails, routes are slower and as exact. */
static void index_blocks(wf_world *world, wf_make_options options)
{
    wf_ripening ripening = {0};
    wf_harvest harvest;
    wf_world *carved = NULL;
    if (wf_ripen(&ripening, world, 0, INFINITY, &options, &harvest) == WF_OK && harvest.is_new)
        (void)wf_world_carve(&(wf_carving){.root = world->root, .cuts = harvest.cuts, .options = options}, &carved);
    if (carved)
        (void)wf_snapshot_take_carved(world, carved);
    wf_world_close(carved);
    wf_array_free(&harvest.cuts);
    wf_array_free(&ripening.seen);
}

static wf_status apply_stored_edits(wf_database *database, const wf_open_options *options, wf_world *built,
                                    wf_world **world, wf_error *error)
{
    wf_drop_report report = {database->name, options->on_diagnostic, options->context};
    wf_revival revival = {.built = built,
                          .indexes = true,
                          .options = {.threads = options->threads},
                          .on_dropped = wf_report_drop,
                          .context = &report};
    wf_revived revived = {0};
    WF_TRY(wf_edits_load(database, built->blueprint.hash, NULL, NULL, &revival.ledger, error));
    wf_database_close(database); /* so that no writer waits for the indexing */
    wf_status status = end_past_lifetimes(&revival, built, error);
    if (status == WF_OK)
        status = wf_revive(&revival, &revived, error);
    if (status == WF_OK && revived.snapshot->ledger && !options->brief)
        index_blocks(revived.snapshot, revival.options);
    *world = revived.snapshot;
    revived.snapshot = NULL;
    wf_revived_free(&revived);
    wf_ledger_release(revival.ledger);
    return status;
}

wf_status wf_world_open(const char *world_file, const wf_open_options *options, wf_world **world, wf_error *error)
{
    if (world)
        *world = NULL;
    if (!world_file || !*world_file || !world)
        return wf_fail(error, WF_BAD_REQUEST, "opening a world needs its file and somewhere to put it");
    wf_open_options ours = WF_OPEN_OPTIONS_INIT;
    WF_TRY(wf_sized_read(&ours, options, error));
    ours.threads = wf_thread_count(ours.threads);
    wf_database database;
    wf_world *built = NULL;
    wf_status status = wf_database_open(&database, world_file, error);
    if (status == WF_OK)
        status = wf_world_load(&database, &ours, &built, error);
    if (status == WF_OK)
        status = apply_stored_edits(&database, &ours, built, world, error);
    wf_world_close(built);
    wf_database_close(&database);
    return status;
}
