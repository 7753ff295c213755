#include "tables/grid_map.h"

#include <inttypes.h>
#include <string.h>

#include "core/error.h"
#include "tables/little.h"

enum { OVERLAYS_AT = 2, HEIGHT_AT = 4, HEADER_SIZE = 8, PALETTE_SIZE = 4 + 4 * WF_GRID_MAX_TERRAINS };

const char *wf_overlay_name(wf_overlay overlay)
{
    static const char *const names[WF_OVERLAY_COUNT] = {"walls", "terrain", "heights"};
    return names[overlay];
}

static bool is_size_allowed(uint64_t width, uint64_t height)
{
    return width > 0 && height > 0 && width <= WF_GRID_MAX_SIDE && height <= WF_GRID_MAX_SIDE &&
           width * height <= WF_GRID_MAX_CELLS;
}

static bool has_overlay(const uint8_t *header, wf_overlay overlay)
{
    return header[OVERLAYS_AT] >> overlay & 1;
}

/* Where an overlay would begin; with WF_OVERLAY_COUNT, where the grid ends. */
static size_t offset_of(const uint8_t *header, wf_overlay overlay)
{
    const uint32_t width = wf_read_u16(header), height = wf_read_u32(header + HEIGHT_AT);
    const size_t bitmap = wf_bitmap_stride(width) * height, cells = (size_t)width * height;
    const size_t sizes[WF_OVERLAY_COUNT] = {2 * bitmap, PALETTE_SIZE + cells, 2 * cells};
    size_t offset = HEADER_SIZE + bitmap;
    for (wf_overlay earlier = 0; earlier < overlay; earlier++)
        offset += has_overlay(header, earlier) ? sizes[earlier] : 0;
    return offset;
}

wf_status wf_map_begin_grid(wf_map *map, uint64_t width, uint64_t height, wf_error *error)
{
    if (!is_size_allowed(width, height))
        return wf_fail(error, WF_TOO_LARGE,
                       "the map is %" PRIu64 " by %" PRIu64 " cells; the limits are 1 to %u a side and %u in all",
                       width, height, WF_GRID_MAX_SIDE, WF_GRID_MAX_CELLS);
    const size_t size = HEADER_SIZE + wf_bitmap_stride((uint32_t)width) * (size_t)height;
    uint8_t *bytes = wf_allocate(uint8_t, size);
    if (!bytes)
        return wf_fail_memory(error);
    wf_write_u32(bytes, (uint32_t)width); /* and no overlays */
    wf_write_u32(bytes + HEIGHT_AT, (uint32_t)height);
    map->kind = WF_KIND_GRID;
    map->bytes = (wf_bytes){bytes, size, size};
    return WF_OK;
}

wf_status wf_map_add_overlay(wf_map *map, wf_overlay overlay, uint32_t width, uint32_t height, wf_error *error)
{
    uint8_t *header = map->bytes.items;
    if (width != wf_read_u16(header) || height != wf_read_u32(header + HEIGHT_AT))
        return wf_fail(error, WF_BAD_SOURCE, "the picture of %s is %u by %u, but its map is %u by %u",
                       wf_overlay_name(overlay), width, height, wf_read_u16(header), wf_read_u32(header + HEIGHT_AT));
    header[OVERLAYS_AT] |= (uint8_t)(1U << overlay);
    const size_t size = offset_of(header, WF_OVERLAY_COUNT);
    if (!wf_array_reserve(&map->bytes, size))
        return wf_fail_memory(error);
    memset(map->bytes.items + map->bytes.count, 0, size - map->bytes.count);
    map->bytes.count = size;
    return WF_OK;
}

static wf_grid_parts parts_of(uint8_t *bytes)
{
    wf_grid_parts parts = {
        .width = wf_read_u16(bytes), .height = wf_read_u32(bytes + HEIGHT_AT), .floor = bytes + HEADER_SIZE};
    if (has_overlay(bytes, WF_OVERLAY_WALLS)) {
        parts.walls_x = bytes + offset_of(bytes, WF_OVERLAY_WALLS);
        parts.walls_y = parts.walls_x + wf_bitmap_stride(parts.width) * parts.height;
    }
    if (has_overlay(bytes, WF_OVERLAY_TERRAIN)) {
        parts.colour_count = bytes + offset_of(bytes, WF_OVERLAY_TERRAIN);
        parts.colours = parts.colour_count + 4;
        parts.terrain = parts.colour_count + PALETTE_SIZE;
    }
    if (has_overlay(bytes, WF_OVERLAY_HEIGHTS)) {
        parts.low_heights = bytes + offset_of(bytes, WF_OVERLAY_HEIGHTS);
        parts.high_heights = parts.low_heights + (size_t)parts.width * parts.height;
    }
    return parts;
}

wf_grid_parts wf_map_grid_parts(const wf_map *map)
{
    return parts_of(map->bytes.items);
}

uint8_t *wf_map_grid_row(const wf_map *map, uint32_t y)
{
    return map->bytes.items + HEADER_SIZE + wf_bitmap_stride(wf_read_u16(map->bytes.items)) * y;
}

const wf_terrain_def *wf_terrain_of_colour(const wf_terrains *terrains, uint32_t colour)
{
    const uint32_t level = colour & 0xFF;
    const wf_terrain_def *terrain = wf_terrain_with_id(terrains, (int64_t)WF_COLOUR_ID + colour);
    return terrain || colour != level * 0x010101 ? terrain : wf_terrain_with_id(terrains, level);
}

static wf_status check_size(const wf_bytes *bytes, wf_error *error)
{
    if (bytes->count < HEADER_SIZE)
        return wf_fail(error, WF_BAD_WORLD, "its data is too short for a grid");
    const uint32_t width = wf_read_u16(bytes->items), height = wf_read_u32(bytes->items + HEIGHT_AT);
    if (!is_size_allowed(width, height) || wf_read_u16(bytes->items + OVERLAYS_AT) >> WF_OVERLAY_COUNT != 0 ||
        bytes->count != offset_of(bytes->items, WF_OVERLAY_COUNT))
        return wf_fail(error, WF_BAD_WORLD, "its %zu bytes are not a grid of %u by %u cells", bytes->count, width,
                       height);
    return WF_OK;
}

static wf_status weigh_colours(const wf_grid_parts *parts, const wf_terrains *terrains, wf_reweight *weights,
                               wf_error *error)
{
    const uint32_t count = wf_read_u32(parts->colour_count);
    if (count == 0 || count > WF_GRID_MAX_TERRAINS)
        return wf_fail(error, WF_BAD_WORLD, "its terrain claims %u colours", count);
    for (size_t i = 0; i < count; i++) {
        const uint32_t colour = wf_read_u32(parts->colours + 4 * i);
        if ((colour >= WF_COLOUR_ID && colour != WF_NO_COLOUR) ||
            (i > 0 && colour <= wf_read_u32(parts->colours + 4 * (i - 1))))
            return wf_fail(error, WF_BAD_WORLD, "its terrain's colours are out of range or out of order");
        const wf_terrain_def *terrain = wf_terrain_of_colour(terrains, colour);
        weights[i] = terrain ? (wf_reweight){(uint32_t)terrain->id, terrain->weight}
                             : (wf_reweight){colour == WF_NO_COLOUR ? WF_NONE : WF_COLOUR_ID + colour, 1};
    }
    for (size_t cell = 0; cell < (size_t)parts->width * parts->height; cell++)
        if (parts->terrain[cell] >= count)
            return wf_fail(error, WF_BAD_WORLD, "a cell has colour number %u, but its terrain has only %u",
                           parts->terrain[cell], count);
    return WF_OK;
}

static uint16_t *join_heights(const wf_grid_parts *parts)
{
    const size_t count = (size_t)parts->width * parts->height;
    uint16_t *heights = wf_allocate(uint16_t, count);
    for (size_t cell = 0; heights && cell < count; cell++)
        heights[cell] = (uint16_t)(parts->high_heights[cell] << 8 | parts->low_heights[cell]);
    return heights;
}

static wf_grid_def describe(const wf_grid_parts *parts, const wf_grid_settings *settings)
{
    const double step_up = settings->step_up < 0 ? settings->cell_size : settings->step_up;
    return (wf_grid_def){.width = parts->width,
                         .height = parts->height,
                         .floor = parts->floor,
                         .walls_x = parts->walls_x,
                         .walls_y = parts->walls_y,
                         .origin_x = settings->origin_x,
                         .origin_y = settings->origin_y,
                         .cell_size = settings->cell_size,
                         .diagonal = settings->diagonal > 0 ? settings->diagonal : 0,
                         .four_way = settings->diagonal == 0,
                         .terrain = parts->terrain,
                         .height_scale = settings->height_scale,
                         .step_up = step_up,
                         .step_down = settings->step_down < 0 ? step_up : settings->step_down};
}

wf_status wf_map_make_grid(const wf_bytes *bytes, const wf_ground_plan *plan, const wf_terrains *terrains,
                           wf_ground **ground, wf_error *error)
{
    WF_TRY(check_size(bytes, error));
    const wf_grid_parts parts = parts_of(bytes->items);
    wf_grid_def def = describe(&parts, &plan->grid);
    wf_reweight weights[WF_GRID_MAX_TERRAINS];
    if (parts.terrain) {
        WF_TRY(weigh_colours(&parts, terrains, weights, error));
        def.terrains = weights;
        def.terrain_count = wf_read_u32(parts.colour_count);
    }
    uint16_t *heights = parts.low_heights ? join_heights(&parts) : NULL;
    def.heights = heights;
    const wf_status status = parts.low_heights && !heights ? WF_NO_MEMORY : wf_grid_create(&def, ground);
    free(heights);
    if (status == WF_OK || status == WF_NO_MEMORY)
        return status == WF_OK ? WF_OK : wf_fail_memory(error);
    return wf_fail(error, status, "its size, weights and settings do not make a grid");
}
