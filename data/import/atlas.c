#include "data/import/atlas.h"

#include "core/error.h"

typedef struct reading {
    wf_atlas *atlas;
    const wf_folder *folder;
} reading;

uint32_t wf_atlas_add(wf_atlas *atlas, const char *path)
{
    uint32_t index = wf_names_find(&atlas->paths, path);
    if (index != WF_NONE)
        return index;
    index = (uint32_t)atlas->files.count;
    wf_map_file file = {.path = path, .ground = WF_NONE, .map.file = path};
    return wf_array_push(&atlas->files, file) && wf_names_add(&atlas->paths, path, index) ? index : WF_NONE;
}

/* A bad map fails only itself, so that the others are still checked. */
static wf_status read_job(void *context, size_t job, uint32_t worker)
{
    (void)worker;
    const reading *self = context;
    wf_map_file *file = &self->atlas->files.items[job];
    wf_map_problem problem = {0};
    wf_bytes bytes = {0};
    file->status = wf_folder_read(self->folder, file->path, &bytes, &problem.what);
    if (file->status == WF_OK)
        file->status = wf_map_format_of(file->path)->read(&bytes, &file->map, &problem);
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

static bool gather_distinct(wf_atlas *atlas, wf_maps *maps)
{
    wf_names digests = {0};
    bool fits = true;
    for (size_t i = 0; fits && i < atlas->files.count; i++) {
        wf_map_file *file = &atlas->files.items[i];
        if (file->status != WF_OK)
            continue;
        file->ground = wf_names_find(&digests, file->digest.text);
        if (file->ground == WF_NONE) {
            file->ground = (uint32_t)maps->count;
            fits = wf_names_add(&digests, file->digest.text, file->ground) && wf_array_push(maps, file->map);
            if (fits)
                file->map.bytes = (wf_bytes){0};
        }
        wf_array_free(&file->map.bytes);
    }
    wf_names_free(&digests);
    return fits;
}

static wf_status ground_job(void *context, size_t job, uint32_t worker)
{
    (void)worker;
    wf_source *source = context;
    return wf_map_make_ground(&source->maps.items[job], &source->blueprint.grounds.items[job], NULL);
}

bool wf_atlas_load(wf_atlas *atlas, const wf_folder *folder, uint32_t threads, wf_progress progress, wf_source *source)
{
    reading self = {atlas, folder};
    if (wf_jobs_run(&(wf_jobs){read_job, &self, atlas->files.count, threads, progress, "reading maps"}) != WF_OK ||
        !gather_distinct(atlas, &source->maps))
        return false;
    size_t count = source->maps.count;
    source->blueprint.grounds.items = wf_allocate(wf_ground *, count);
    if (!source->blueprint.grounds.items)
        return false;
    source->blueprint.grounds.count = source->blueprint.grounds.capacity = count;
    return wf_jobs_run(&(wf_jobs){ground_job, source, count, threads, progress, "checking maps"}) == WF_OK;
}

void wf_atlas_free(wf_atlas *atlas)
{
    for (size_t i = 0; i < atlas->files.count; i++) {
        free(atlas->files.items[i].problem);
        wf_array_free(&atlas->files.items[i].map.bytes);
    }
    wf_array_free(&atlas->files);
    wf_names_free(&atlas->paths);
}
