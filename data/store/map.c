#include "data/store/map.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <xxhash.h>
#include <zstd.h>

#include "core/error.h"
#include "data/store/little.h"
#include "data/store/mesh.h"
#include "grid/grid.h"
#include "navmesh/navmesh.h"

enum { GRID_HEADER_SIZE = 8, PACKING_LEVEL = 6 };

static bool grid_size_allowed(uint64_t width, uint64_t height)
{
    return width > 0 && height > 0 && width <= WF_GRID_MAX_SIDE && height <= WF_GRID_MAX_SIDE &&
           width * height <= WF_GRID_MAX_CELLS;
}

static size_t grid_byte_count(uint32_t width, uint32_t height)
{
    return GRID_HEADER_SIZE + wf_bitmap_stride(width) * height;
}

wf_status wf_map_begin_grid(wf_map *map, uint64_t width, uint64_t height, wf_error *error)
{
    if (!grid_size_allowed(width, height))
        return wf_fail(error, WF_TOO_LARGE,
                       "the map is %" PRIu64 " by %" PRIu64 " cells; the limits are 1 to %u a side and %u in all",
                       width, height, WF_GRID_MAX_SIDE, WF_GRID_MAX_CELLS);
    size_t size = grid_byte_count((uint32_t)width, (uint32_t)height);
    uint8_t *bytes = wf_allocate(uint8_t, size);
    if (!bytes)
        return wf_fail_memory(error);
    wf_write_u32(bytes, (uint32_t)width);
    wf_write_u32(bytes + 4, (uint32_t)height);
    map->kind = WF_KIND_GRID;
    map->bytes = (wf_bytes){bytes, size, size};
    return WF_OK;
}

wf_status wf_map_begin_walls(wf_map *map, uint64_t width, uint64_t height, wf_error *error)
{
    const uint32_t columns = wf_read_u32(map->bytes.items), rows = wf_read_u32(map->bytes.items + 4);
    if (width != columns || height != rows)
        return wf_fail(error, WF_BAD_SOURCE,
                       "the picture of walls is %" PRIu64 " by %" PRIu64 ", but its map is %u by %u", width, height,
                       columns, rows);
    const size_t size = grid_byte_count(columns, WF_GRID_LAYERS * rows);
    if (!wf_array_reserve(&map->bytes, size))
        return wf_fail_memory(error);
    memset(map->bytes.items + map->bytes.count, 0, size - map->bytes.count);
    map->bytes.count = size;
    return WF_OK;
}

uint8_t *wf_map_layer_row(const wf_map *map, wf_grid_layer layer, uint32_t y)
{
    uint8_t *bytes = map->bytes.items;
    return bytes + grid_byte_count(wf_read_u32(bytes), layer * wf_read_u32(bytes + 4) + y);
}

static wf_status make_grid(const wf_bytes *bytes, const wf_ground_plan *plan, const double *weights, wf_ground **ground,
                           wf_error *error)
{
    (void)weights;
    if (bytes->count < GRID_HEADER_SIZE)
        return wf_fail(error, WF_BAD_WORLD, "its data is too short for a grid");
    wf_grid_def def = {.width = wf_read_u32(bytes->items),
                       .height = wf_read_u32(bytes->items + 4),
                       .floor = bytes->items + GRID_HEADER_SIZE,
                       .origin_x = plan->grid.origin_x,
                       .origin_y = plan->grid.origin_y,
                       .diagonal = plan->grid.diagonal > 0 ? plan->grid.diagonal : 0,
                       .four_way = plan->grid.diagonal == 0};
    const bool walled = bytes->count == grid_byte_count(def.width, WF_GRID_LAYERS * def.height);
    if (!grid_size_allowed(def.width, def.height) ||
        (!walled && bytes->count != grid_byte_count(def.width, def.height)))
        return wf_fail(error, WF_BAD_WORLD, "its %zu bytes are not a grid of %u by %u cells", bytes->count, def.width,
                       def.height);
    if (walled) {
        def.walls_x = bytes->items + grid_byte_count(def.width, WF_WALLS_X * def.height);
        def.walls_y = bytes->items + grid_byte_count(def.width, WF_WALLS_Y * def.height);
    }
    return wf_grid_create(&def, ground) == WF_OK ? WF_OK : wf_fail_memory(error);
}

static wf_status make_navmesh(const wf_bytes *bytes, const wf_ground_plan *plan, const double *weights,
                              wf_ground **ground, wf_error *error)
{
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
    wf_status (*make)(const wf_bytes *bytes, const wf_ground_plan *plan, const double *weights, wf_ground **ground,
                      wf_error *error);
} kinds[WF_KIND_COUNT] = {
    [WF_KIND_GRID] = {"grid", GRID_HEADER_SIZE + WF_GRID_LAYERS *(WF_GRID_MAX_CELLS / 8 + WF_GRID_MAX_SIDE), make_grid},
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

wf_status wf_map_make_ground(const wf_map *map, const wf_ground_plan *plan, const double *weights, wf_ground **ground,
                             wf_error *error)
{
    return kinds[map->kind].make(&map->bytes, plan, weights, ground, error);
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
