#include "data/import/bake/bake.h"

#include <stdatomic.h>

#include "core/error.h"
#include "data/import/bake/jumps.h"
#include "data/import/bake/tile.h"

/* A worker's first failure. */
typedef struct failure {
    wf_status status;
    size_t tile;
    wf_error error;
} failure;

typedef struct bakery {
    wf_level level;
    wf_patch *tiles;
    failure *failures;
    atomic_size_t polygons;
} bakery;

static wf_status bake_tile(void *context, size_t tile, uint32_t worker)
{
    bakery *work = context;
    failure *own = &work->failures[worker];
    wf_patch *patch = &work->tiles[tile];
    own->tile = tile;
    own->status = wf_tile_bake(&work->level, (uint32_t)tile, patch, &own->error);
    size_t made = wf_face_count(&patch->faces);
    if (own->status == WF_OK && atomic_fetch_add(&work->polygons, made) + made > WF_MESH_MAX_FACES)
        own->status = wf_fail(&own->error, WF_TOO_LARGE,
                              "the baked mesh has over %u polygons; raise bake_cell, or split the level into zones",
                              WF_MESH_MAX_FACES);
    return own->status;
}

/* Tiles start in order, so the earliest failure is the same whatever the number of threads. */
static wf_status earliest_failure(const failure *failures, uint32_t count, wf_error *error)
{
    const failure *earliest = NULL;
    for (const failure *each = failures; each < failures + count; each++)
        if (each->status != WF_OK && (!earliest || each->tile < earliest->tile))
            earliest = each;
    return earliest ? wf_fail(error, earliest->status, "%s", earliest->error.message) : WF_OK;
}

static wf_status bake_tiles(const wf_bake_def *def, bakery *work, uint32_t count, wf_patch *whole, wf_error *error)
{
    uint32_t threads = def->threads ? wf_thread_count(def->threads) : 1;
    work->tiles = wf_allocate(wf_patch, count);
    work->failures = wf_allocate(failure, threads);
    wf_status status = work->tiles && work->failures ? WF_OK : wf_fail_memory(error);
    if (status == WF_OK && wf_jobs_run(&(wf_jobs){bake_tile, work, count, threads, def->progress, "baking"}) != WF_OK)
        status = earliest_failure(work->failures, threads, error);
    for (uint32_t tile = 0; work->tiles && tile < count; tile++) {
        if (status == WF_OK && !wf_patch_append(whole, &work->tiles[tile]))
            status = wf_fail_memory(error);
        wf_patch_free(&work->tiles[tile]);
    }
    free(work->tiles);
    free(work->failures);
    return status;
}

static wf_status join_tiles(const wf_bake_settings *settings, wf_patch *whole, wf_baked *baked, wf_error *error)
{
    if (wf_face_count(&whole->faces) == 0)
        return wf_fail(error, WF_BAD_SOURCE,
                       "nothing can be walked on: no floor has room for an agent %g in radius and %g tall. Give "
                       "agent_radius and agent_height in the level's units, and check the column up.%s%s",
                       settings->radius, settings->height, *baked->warning.message ? " Also, " : "",
                       baked->warning.message);
    /* One floor differs from itself by little more than a step, and from the next storey by at least a height. */
    double gap = (settings->step + settings->height) / 2;
    if (!wf_patch_sew(whole, gap))
        return wf_fail_memory(error);
    wf_mend_options options = {.weld = settings->cell / 1000, .step = gap, .baked = true, .seams = &whole->seams};
    wf_error cause;
    wf_status status = wf_mesh_mend(&whole->faces, &whole->relief, &options, &baked->mesh, &baked->mended, &cause);
    if (status == WF_BAD_SOURCE)
        return wf_fail(error, status, "the baked tiles do not fit together (%s); change bake_cell a little",
                       cause.message);
    return status == WF_OK ? WF_OK : wf_fail(error, status, "%s", cause.message);
}

static wf_status bake(const wf_bake_def *def, bakery *work, wf_baked *baked, wf_error *error)
{
    WF_TRY(wf_level_prepare(def, &work->level, &baked->warning, error));
    baked->tiles = work->level.tile_columns * work->level.tile_rows;
    wf_patch whole = {0};
    wf_status status = bake_tiles(def, work, baked->tiles, &whole, error);
    if (status == WF_OK)
        status = join_tiles(&work->level.scale.settings, &whole, baked, error);
    wf_patch_free(&whole);
    if (status == WF_OK && def->settings.drop > 0 &&
        wf_jumps_find(&work->level, &baked->mesh, def->progress, &baked->jumps) != WF_OK)
        return wf_fail_memory(error);
    return status;
}

wf_status wf_bake(const wf_bake_def *def, wf_baked *baked, wf_error *error)
{
    *baked = (wf_baked){0};
    bakery work = {0};
    wf_status status = bake(def, &work, baked, error);
    wf_level_free(&work.level);
    if (status != WF_OK)
        wf_baked_free(baked);
    return status;
}
