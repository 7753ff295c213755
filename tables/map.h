/* A map in the one form that the world file keeps, whichever format it was read from. */
#ifndef WF_TABLES_MAP_H
#define WF_TABLES_MAP_H

#include "hierarchy/world/blueprint.h"

/* docs/world-file.md gives the layout of each kind's bytes. */
typedef struct wf_map {
    wf_ground_kind_id kind;
    const char *file; /* where it came from, for people; borrowed */
    wf_bytes bytes;
} wf_map;
typedef WF_ARRAY(wf_map) wf_maps;

typedef struct wf_grid_settings {
    double origin_x, origin_y;
    double diagonal; /* 0 for no diagonal steps; WF_UNSET for the square root of 2 */
    double cell_size, height_scale;
    double step_up, step_down; /* INFINITY for no limit; WF_UNSET for the cell's size, and for `step_up` */
} wf_grid_settings;

/* What makes a ground of a map. */
typedef struct wf_ground_plan {
    uint32_t map;
    wf_ground_settings settings;
    wf_grid_settings grid;
} wf_ground_plan;

/* 128 bits in hexadecimal. */
typedef struct wf_digest {
    char text[33];
} wf_digest;

const char *wf_map_kind_name(wf_ground_kind_id kind);
size_t wf_map_most_bytes(wf_ground_kind_id kind);
bool wf_map_kind_find(const char *name, wf_ground_kind_id *kind);

/* WF_BAD_WORLD if the bytes make no sense. */
wf_status wf_map_make_ground(const wf_map *map, const wf_ground_plan *plan, const wf_terrains *terrains,
                             wf_ground **ground, wf_error *error);

/* A grid has one floor at each x and y, whatever its height. */
static inline bool wf_needs_z(const wf_ground *ground)
{
    return ground->axes == 3 && ground->kind->id != WF_KIND_GRID;
}

/* The first, or NULL. */
const wf_terrain_def *wf_terrain_with_id(const wf_terrains *terrains, int64_t id);

void wf_maps_free(wf_maps *maps);

#endif
