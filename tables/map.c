#include "tables/map.h"

#include <string.h>

#include "core/error.h"
#include "navmesh/navmesh.h"
#include "tables/grid_map.h"
#include "tables/mesh.h"

static wf_status make_navmesh(const wf_bytes *bytes, const wf_ground_plan *plan, const wf_terrains *terrains,
                              wf_ground **ground, wf_error *error)
{
    double weights[WF_TERRAIN_IDS];
    for (size_t id = 0; id < WF_TERRAIN_IDS; id++)
        weights[id] = 1;
    for (size_t i = 0; i < terrains->count; i++)
        if (terrains->items[i].id < WF_TERRAIN_IDS)
            weights[terrains->items[i].id] = terrains->items[i].weight;
    wf_mesh mesh = {0};
    wf_navmesh_def def = {.mesh = &mesh, .baked_radius = plan->settings.baked_radius, .weights = weights};
    wf_status status = wf_mesh_decode(bytes, &mesh, &def.up, error);
    if (status == WF_OK) {
        status = wf_navmesh_create(&def, ground);
        if (status != WF_OK)
            wf_error_set(error, "%s",
                         status == WF_NO_MEMORY ? "out of memory" : "its polygons do not form a sound mesh");
    }
    wf_mesh_free(&mesh);
    return status;
}

static const struct {
    const char *name;
    size_t most_bytes;
    wf_status (*make)(const wf_bytes *bytes, const wf_ground_plan *plan, const wf_terrains *terrains,
                      wf_ground **ground, wf_error *error);
} kinds[WF_KIND_COUNT] = {
    [WF_KIND_GRID] = {"grid", WF_MAX_GRID_BYTES, wf_map_make_grid},
    [WF_KIND_NAVMESH] = {"navmesh", WF_MAX_MESH_BYTES, make_navmesh},
};

const char *wf_map_kind_name(wf_ground_kind_id kind)
{
    return kinds[kind].name;
}

size_t wf_map_most_bytes(wf_ground_kind_id kind)
{
    return kinds[kind].most_bytes;
}

bool wf_map_kind_find(const char *name, wf_ground_kind_id *kind)
{
    for (unsigned id = 0; id < WF_KIND_COUNT; id++)
        if (kinds[id].name && strcmp(name, kinds[id].name) == 0) {
            *kind = (wf_ground_kind_id)id;
            return true;
        }
    return false;
}

wf_status wf_map_make_ground(const wf_map *map, const wf_ground_plan *plan, const wf_terrains *terrains,
                             wf_ground **ground, wf_error *error)
{
    return kinds[map->kind].make(&map->bytes, plan, terrains, ground, error);
}

const wf_terrain_def *wf_terrain_with_id(const wf_terrains *terrains, int64_t id)
{
    for (size_t i = 0; i < terrains->count; i++)
        if (terrains->items[i].id == id)
            return &terrains->items[i];
    return NULL;
}

void wf_maps_free(wf_maps *maps)
{
    for (size_t i = 0; i < maps->count; i++)
        wf_array_free(&maps->items[i].bytes);
    wf_array_free(maps);
}
