#include "data/store/map.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <xxhash.h>
#include <zstd.h>

#include "core/error.h"
#include "data/store/grid_map.h"
#include "data/store/mesh.h"
#include "navmesh/navmesh.h"

enum { PACKING_LEVEL = 6 };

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

wf_digest wf_digest_of(const void *bytes, size_t size, uint64_t seed)
{
    XXH128_hash_t hash = XXH3_128bits_withSeed(bytes, size, seed);
    wf_digest digest;
    (void)snprintf(digest.text, sizeof digest.text, "%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
    return digest;
}

bool wf_map_pack(const wf_map *map, wf_bytes *packed)
{
    size_t room = ZSTD_compressBound(map->bytes.count);
    if (!wf_array_reserve(packed, room))
        return false;
    ZSTD_CCtx *packer = ZSTD_createCCtx();
    if (!packer)
        return false;
    ZSTD_CCtx_setParameter(packer, ZSTD_c_compressionLevel, PACKING_LEVEL);
    ZSTD_CCtx_setParameter(packer, ZSTD_c_checksumFlag, 1);
    size_t size = ZSTD_compress2(packer, packed->items, room, map->bytes.items, map->bytes.count);
    ZSTD_freeCCtx(packer);
    packed->count = ZSTD_isError(size) ? 0 : size;
    return packed->count > 0;
}

wf_status wf_map_unpack(wf_map *map, const wf_bytes *packed, wf_error *error)
{
    unsigned long long size = ZSTD_getFrameContentSize(packed->items, packed->count);
    if (size == ZSTD_CONTENTSIZE_ERROR || size == ZSTD_CONTENTSIZE_UNKNOWN)
        return wf_fail(error, WF_BAD_WORLD, "its data is not a zstd frame that states its size");
    if (size > kinds[map->kind].most_bytes)
        return wf_fail(error, WF_BAD_WORLD, "its data claims %llu bytes, which is past the limit", size);
    if (!wf_array_reserve(&map->bytes, size + 1))
        return wf_fail_memory(error);
    size_t got = ZSTD_decompress(map->bytes.items, (size_t)size, packed->items, packed->count);
    if (ZSTD_isError(got))
        return wf_fail(error, WF_BAD_WORLD, "its data is damaged (%s)", ZSTD_getErrorName(got));
    map->bytes.count = got;
    return WF_OK;
}

void wf_maps_free(wf_maps *maps)
{
    for (size_t i = 0; i < maps->count; i++)
        wf_array_free(&maps->items[i].bytes);
    wf_array_free(maps);
}
