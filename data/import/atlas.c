#include "data/import/atlas.h"

#include <string.h>

#include "core/error.h"
#include "data/store/packing.h"

typedef struct reading {
    wf_atlas *atlas;
    const wf_folder *folder;
    const wf_names *terrain_ids;
    uint32_t threads;
    wf_progress progress;
} reading;

uint32_t wf_atlas_add(wf_atlas *atlas, const char *path, const wf_zone_row *row)
{
    wf_digest key = wf_row_digest(&wf_schemas[WF_ZONES], row, offsetof(wf_zone_row, recipe), sizeof row->recipe,
                                  wf_digest_of(path, strlen(path), 0));
    uint32_t index = wf_names_find(&atlas->keys, key.text);
    if (index != WF_NONE)
        return index;
    index = (uint32_t)atlas->files.count;
    wf_map_file file = {
        .path = path, .recipe = row->recipe, .at_fault = WF_OVERLAY_COUNT, .index = WF_NONE, .map.file = path};
    const char *kept = wf_arena_text(&atlas->text, key.text, strlen(key.text));
    return kept && wf_array_push(&atlas->files, file) && wf_names_add(&atlas->keys, kept, index) ? index : WF_NONE;
}

static wf_status read_overlay(const reading *self, wf_map_file *file, wf_overlay overlay, wf_map_problem *problem)
{
    static wf_map_reader *const readers[WF_OVERLAY_COUNT] = {wf_read_walls, wf_read_terrain, wf_read_heights};
    wf_map_problem own = {0};
    wf_bytes bytes = {0};
    wf_status status = wf_folder_read(self->folder, file->recipe.overlays[overlay], &bytes, &own.what);
    if (status == WF_OK)
        status = readers[overlay](&bytes, &file->map, &own);
    wf_array_free(&bytes);
    if (status != WF_OK) {
        file->at_fault = overlay;
        *problem = own;
    }
    return status;
}

static wf_status fetch_nearby(const void *folder, const char *path, wf_bytes *bytes, wf_error *error)
{
    return wf_folder_read_nearby(folder, path, bytes, error);
}

static wf_status read_content(const reading *self, wf_map_file *file, const wf_bytes *bytes, wf_progress progress,
                              wf_map_problem *problem)
{
    const wf_map_format *format = wf_map_format_in(file->path, bytes);
    const wf_mesh_request request = {format, &file->recipe, self->terrain_ids, self->threads, progress};
    const wf_tiled_shelf shelf = {file->path, fetch_nearby, self->folder};
    if (!wf_format_is_grid(format))
        return wf_read_navmesh(bytes, &request, &file->map, &file->extras, problem);
    WF_TRY(format->read ? format->read(bytes, &file->map, problem)
                        : wf_read_tiled(bytes, &shelf, &file->map, &file->tiled, problem));
    for (wf_overlay overlay = 0; overlay < WF_OVERLAY_COUNT; overlay++)
        if (*file->recipe.overlays[overlay])
            WF_TRY(read_overlay(self, file, overlay, problem));
    return WF_OK;
}

/* A bad map fails only itself, so that the others are still checked. */
static wf_status read_file(const reading *self, wf_map_file *file, wf_progress progress)
{
    wf_map_problem problem = {0};
    wf_bytes bytes = {0};
    file->status = wf_folder_read(self->folder, file->path, &bytes, &problem.what);
    if (file->status == WF_OK)
        file->status = read_content(self, file, &bytes, progress, &problem);
    wf_array_free(&bytes);
    if (file->status == WF_OK)
        file->digest = wf_map_digest(&file->map);
    else
        wf_array_free(&file->map.bytes);
    if (problem.what.message[0]) {
        file->problem = malloc(sizeof problem);
        if (!file->problem)
            return WF_NO_MEMORY;
        *file->problem = problem;
    }
    return file->status == WF_NO_MEMORY ? WF_NO_MEMORY : WF_OK;
}

static wf_status read_job(void *context, size_t job, uint32_t worker)
{
    (void)worker;
    const reading *self = context;
    wf_map_file *file = &self->atlas->files.items[job];
    return file->recipe.bake ? WF_OK : read_file(self, file, (wf_progress){0});
}

typedef struct named_progress {
    wf_progress progress;
    const char *path;
} named_progress;

static void tell_with_name(void *context, const char *stage, uint64_t done, uint64_t total)
{
    const named_progress *self = context;
    wf_error named;
    wf_error_set(&named, "%s %s", stage, self->path);
    self->progress.tell(self->progress.context, named.message, done, total);
}

/* One after another, since each uses every thread. */
static wf_status bake_files(const reading *self)
{
    for (size_t i = 0; i < self->atlas->files.count; i++) {
        wf_map_file *file = &self->atlas->files.items[i];
        named_progress named = {self->progress, file->path};
        if (file->recipe.bake)
            WF_TRY(read_file(self, file, (wf_progress){self->progress.tell ? tell_with_name : NULL, &named}));
    }
    return WF_OK;
}

static bool gather_distinct(wf_atlas *atlas, wf_maps *maps)
{
    wf_names digests = {0};
    bool fits = true;
    for (size_t i = 0; fits && i < atlas->files.count; i++) {
        wf_map_file *file = &atlas->files.items[i];
        if (file->status != WF_OK)
            continue;
        file->index = wf_names_find(&digests, file->digest.text);
        if (file->index == WF_NONE) {
            file->index = (uint32_t)maps->count;
            fits = wf_names_add(&digests, file->digest.text, file->index) && wf_array_push(maps, file->map);
            if (fits)
                file->map.bytes = (wf_bytes){0};
        }
        wf_array_free(&file->map.bytes);
    }
    wf_names_free(&digests);
    return fits;
}

bool wf_atlas_load(wf_atlas *atlas, const wf_folder *folder, const wf_names *terrain_ids, uint32_t threads,
                   wf_progress progress, wf_maps *maps)
{
    reading self = {atlas, folder, terrain_ids, threads, progress};
    return wf_jobs_run(&(wf_jobs){read_job, &self, atlas->files.count, threads, progress, "reading maps"}) == WF_OK &&
           bake_files(&self) == WF_OK && gather_distinct(atlas, maps);
}

void wf_atlas_free(wf_atlas *atlas)
{
    for (size_t i = 0; i < atlas->files.count; i++) {
        free(atlas->files.items[i].problem);
        wf_mesh_extras_free(&atlas->files.items[i].extras);
        wf_tiled_extras_free(&atlas->files.items[i].tiled);
        wf_array_free(&atlas->files.items[i].map.bytes);
    }
    wf_array_free(&atlas->files);
    wf_names_free(&atlas->keys);
    wf_arena_free(&atlas->text);
}
