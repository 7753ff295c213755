#include "api/sized.h"
#include "api/stored/open.h"
#include "core/error.h"
#include "data/import/import.h"
#include "data/store/draft.h"
#include "data/store/edits.h"
#include "data/store/log_place.h"
#include "data/store/tables.h"
#include "hierarchy/live/revive.h"
#include "hierarchy/world/world.h"

static wf_status save_source(wf_draft *draft, const char *folder, const wf_build_options *options, wf_error *error)
{
    wf_source source = {0};
    wf_status status = wf_import(folder, options, &source, error);
    if (status == WF_OK)
        status = wf_tables_save(&draft->database, &source, error);
    wf_source_free(&source);
    return status;
}

/* The index is made from the saved tables, just as opening them will ask for it. That also proves that they open. */
static wf_status save_index(wf_draft *draft, const wf_build_options *options, wf_world **world, wf_error *error)
{
    wf_make_options making = {.cache = wf_draft_cache(draft),
                              .progress = {options->on_progress, options->context},
                              .threads = options->threads,
                              .on_unindexed = options->on_diagnostic,
                              .context = options->context};
    wf_blueprint blueprint = {0};
    wf_status status = wf_tables_load(&draft->database, making.threads, making.progress, &blueprint, error);
    if (status == WF_OK)
        status = wf_world_make(&blueprint, &making, world, error);
    if (status != WF_OK && draft->failure.message[0])
        wf_error_set(error, "%s", draft->failure.message);
    wf_blueprint_free(&blueprint);
    return status;
}

static void ignore_diagnostic(void *context, const wf_diagnostic *diagnostic)
{
    (void)context;
    (void)diagnostic;
}

/* Building again is the cure for a damaged file, so damage to its edits is only warned of. */
static wf_status load_old_edits(wf_draft *draft, const wf_build_options *options, wf_ledger **ledger, wf_error *error)
{
    wf_diagnostic_fn *warn = options->on_diagnostic ? options->on_diagnostic : ignore_diagnostic;
    wf_error problem = {"it is damaged"}, warning;
    wf_status status = WF_BAD_WORLD;
    if (draft->old.sql)
        status = wf_edits_load(&draft->old, NULL, warn, options->context, ledger, &problem);
    if (status != WF_BAD_WORLD)
        return status == WF_OK ? WF_OK : wf_fail(error, status, "%s", problem.message);
    wf_error_set(&warning, "any edits of the old world are lost: %s", problem.message);
    if (draft->old.ours)
        warn(options->context, &(wf_diagnostic){WF_WARNING, draft->name, 0, 0, "", warning.message});
    if (!draft->served)
        wf_database_close(&draft->old);
    return (*ledger = wf_ledger_make()) ? WF_OK : wf_fail_memory(error);
}

static wf_status spare_replica(wf_draft *draft, wf_error *error)
{
    wf_log_place place;
    if (!draft->old.sql || wf_log_place_load(&draft->old, &place, NULL) != WF_OK || place.position == 0)
        return WF_OK;
    return wf_fail(error, WF_CONFLICT, "%s is a replica's file; build to another file, and reload the fleet with that",
                   draft->name);
}

/* Those of a served world are its server's to drop, when it reloads. */
static wf_status keep_edits(wf_draft *draft, const wf_build_options *options, const wf_world *world, wf_error *error)
{
    wf_ledger *ledger = NULL;
    WF_TRY(wf_draft_claim(draft, error));
    WF_TRY(spare_replica(draft, error));
    WF_TRY(load_old_edits(draft, options, &ledger, error));
    if (draft->old.sql)
        wf_edits_raise(ledger);
    wf_drop_report report = {draft->name, options->on_diagnostic, options->context};
    wf_revival revival = {.built = world,
                          .ledger = ledger,
                          .options = {.threads = options->threads},
                          .on_dropped = wf_report_drop,
                          .context = &report};
    wf_revived revived = {0};
    wf_status status = ledger->entries.count ? wf_revive(&revival, &revived, error) : WF_OK;
    if (status == WF_OK)
        status = wf_edits_transfer(draft->served ? NULL : &draft->old, &draft->database,
                                   revived.ledger ? revived.ledger : ledger, world->blueprint.hash, error);
    wf_revived_free(&revived);
    wf_ledger_release(ledger);
    return status;
}

static wf_status build(wf_draft *draft, const char *folder, const char *world_file, const wf_build_options *options,
                       wf_error *error)
{
    WF_TRY(wf_draft_begin(draft, world_file, error));
    WF_TRY(spare_replica(draft, error));
    WF_TRY(save_source(draft, folder, options, error));
    wf_world *world = NULL;
    wf_status status = save_index(draft, options, &world, error);
    if (status == WF_OK)
        status = keep_edits(draft, options, world, error);
    wf_world_close(world);
    WF_TRY(status);
    return wf_draft_publish(draft, error);
}

wf_status wf_build(const char *source_folder, const char *world_file, const wf_build_options *options, wf_error *error)
{
    if (!source_folder || !*source_folder || !world_file || !*world_file)
        return wf_fail(error, WF_BAD_REQUEST, "a build needs a source folder and a world file");
    wf_build_options ours = WF_BUILD_OPTIONS_INIT;
    WF_TRY(wf_sized_read(&ours, options, error));
    ours.threads = wf_thread_count(ours.threads);
    wf_draft draft;
    wf_status status = build(&draft, source_folder, world_file, &ours, error);
    wf_draft_end(&draft);
    return status;
}
