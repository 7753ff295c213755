/* From a navmesh file of any format, or level geometry, to a finished map. */
#ifndef WF_IMPORT_MESH_READ_H
#define WF_IMPORT_MESH_READ_H

#include "core/jobs.h"
#include "core/names.h"
#include "data/import/formats.h"
#include "tables/schema.h"

/* A move that the map itself provides, in the user's axes. */
typedef struct wf_connection {
    const char *kind;
    wf_point from, to;
    bool both_ways;
    uint32_t user_id; /* the file's own number for it, or 0 */
} wf_connection;

/* What a navmesh yields beside its map. A zeroed one is empty. */
typedef struct wf_mesh_extras {
    WF_ARRAY(wf_connection) connections;
    char *note; /* what was mended, for people */
} wf_mesh_extras;

typedef struct wf_mesh_request {
    const wf_map_format *format;
    const wf_recipe *recipe;  /* its `up` is sound */
    const wf_names *terrains; /* their ids */
    uint32_t threads;         /* for baking */
    wf_progress progress;
} wf_mesh_request;

/* As a wf_map_reader. Free the extras even after a failure. */
wf_status wf_read_navmesh(const wf_bytes *file, const wf_mesh_request *request, wf_map *map, wf_mesh_extras *extras,
                          wf_map_problem *problem);

/* Whether a file whose name leaves it open holds a navmesh. */
bool wf_is_navmesh(const wf_bytes *file);

/* 0, 1 or 2 for x, y or z; otherwise WF_NONE. */
uint32_t wf_axis_named(const char *name);

void wf_mesh_extras_free(wf_mesh_extras *extras);

#endif
