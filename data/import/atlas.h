/* The map files that a source names: each read once for each recipe, on every core, and kept once if several are alike.
 */
#ifndef WF_IMPORT_ATLAS_H
#define WF_IMPORT_ATLAS_H

#include "core/jobs.h"
#include "core/names.h"
#include "data/import/folder.h"
#include "data/import/formats.h"
#include "data/import/mesh/read.h"
#include "data/import/tiled/tiled.h"

typedef struct wf_map_file {
    const char *path;
    wf_recipe recipe;
    wf_status status;        /* WF_IO_ERROR if the file itself could not be had */
    wf_map_problem *problem; /* NULL if there is nothing to say */
    wf_overlay at_fault;     /* the picture that the problem is with; WF_OVERLAY_COUNT for the file itself */
    uint32_t index;          /* among the distinct maps; WF_NONE unless the status is WF_OK */
    wf_map map;
    wf_mesh_extras extras;
    wf_tiled_extras tiled;
    wf_digest digest;
} wf_map_file;

/* A zeroed one is ready. */
typedef struct wf_atlas {
    WF_ARRAY(wf_map_file) files;
    wf_names keys;
    wf_arena text;
} wf_atlas;

/* Returns the file's index, or WF_NONE when memory runs out. It borrows the path, whose format must be supported. */
uint32_t wf_atlas_add(wf_atlas *atlas, const char *path, const wf_zone_row *row);

/* Reads the files, and adds each distinct map to `maps`. False when memory runs out. */
bool wf_atlas_load(wf_atlas *atlas, const wf_folder *folder, const wf_names *terrain_ids, uint32_t threads,
                   wf_progress progress, wf_maps *maps);

void wf_atlas_free(wf_atlas *atlas);

#endif
