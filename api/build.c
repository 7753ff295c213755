#include "api/sized.h"
#include "core/error.h"
#include "data/import/import.h"
#include "data/store/draft.h"
#include "data/store/tables.h"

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
static wf_status save_index(wf_draft *draft, const wf_build_options *options, wf_error *error)
{
    wf_make_options making = {.cache = wf_draft_cache(draft),
                              .progress = {options->on_progress, options->context},
                              .threads = options->threads,
                              .on_unindexed = options->on_diagnostic,
                              .context = options->context};
    wf_blueprint blueprint = {0};
    wf_world *world = NULL;
    wf_status status = wf_tables_load(&draft->database, making.threads, making.progress, &blueprint, error);
    if (status == WF_OK)
        status = wf_world_make(&blueprint, &making, &world, error);
    if (status != WF_OK && draft->failure.message[0])
        wf_error_set(error, "%s", draft->failure.message);
    wf_world_close(world);
    wf_blueprint_free(&blueprint);
    return status;
}

static wf_status build(wf_draft *draft, const char *folder, const char *world_file, const wf_build_options *options,
                       wf_error *error)
{
    WF_TRY(wf_draft_begin(draft, world_file, error));
    WF_TRY(save_source(draft, folder, options, error));
    WF_TRY(save_index(draft, options, error));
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
