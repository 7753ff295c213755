#include "grid/relief.h"

#include <math.h>
#include <string.h>

#include "core/error.h"
#include "core/hash.h"

/* Bitmaps as in wf_grid_def. */
typedef struct survey {
    wf_grid *grid;
    const wf_grid_def *def;
    uint8_t *walls[2], *uneven[2]; /* of the step to each cell's next along that axis */
    uint8_t *seams;
} survey;

static bool has(const survey *map, const uint8_t *bitmap, int x, int y)
{
    return bitmap && bitmap[(size_t)y * wf_bitmap_stride(map->def->width) + (size_t)x / 8] >> x % 8 & 1;
}

static void set(const survey *map, uint8_t *bitmap, int x, int y)
{
    bitmap[(size_t)y * wf_bitmap_stride(map->def->width) + (size_t)x / 8] |= (uint8_t)(1 << x % 8);
}

/* The first set cell of a row from `x` on; past the map's width if there is none. Most of a sparse map is skipped. */
static int next_set(const survey *map, const uint8_t *bitmap, int x, int y)
{
    static const uint8_t blank[8] = {0};
    const size_t stride = wf_bitmap_stride(map->def->width);
    const uint8_t *row = bitmap + (size_t)y * stride;
    while (x < map->grid->width) {
        const size_t at = (size_t)x / 8;
        if (row[at] >> x % 8)
            return x + wf_lowest_bit((uint64_t)row[at] >> x % 8);
        x = (x & ~7) + (at + 8 <= stride && memcmp(row + at, blank, 8) == 0 ? 64 : 8);
    }
    return x;
}

/* From a floor cell. */
static void survey_step(survey *map, int x, int y, int axis)
{
    wf_grid *grid = map->grid;
    const int next_x = x + !axis, next_y = y + axis;
    const wf_cell from = {x + WF_TILE, y + WF_TILE}, to = wf_cell_moved(from, axis, 1);
    const bool joined = next_x < grid->width && next_y < grid->height && has(map, map->def->floor, next_x, next_y) &&
                        !has(map, axis ? map->def->walls_y : map->def->walls_x, x, y);
    const bool there = joined && (!grid->heights || wf_slope_allows(grid, from, to));
    const bool back = joined && (!grid->heights || wf_slope_allows(grid, to, from));
    if (!there && !back) {
        set(map, map->walls[axis], x, y);
    } else if (there != back || grid->weights[wf_terrain_at(grid, from)] != grid->weights[wf_terrain_at(grid, to)]) {
        grid->one_way |= there != back;
        set(map, map->uneven[axis], x, y);
        set(map, map->seams, x, y);
        set(map, map->seams, next_x, next_y);
    }
}

static bool is_like_neighbours(const wf_grid *grid, const void *cells, size_t bytes_each, size_t index)
{
    if (!cells)
        return true;
    const uint8_t *own = (const uint8_t *)cells + index * bytes_each;
    return memcmp(own, own + bytes_each, 8 * bytes_each) == 0 &&
           memcmp(own, own + (size_t)grid->width * bytes_each, 8 * bytes_each) == 0;
}

/* Eight cells at once, where no step from them changes terrain or height. False if that is not so. */
static bool survey_even_byte(survey *map, int x, int y)
{
    const wf_grid *grid = map->grid;
    const size_t index = (size_t)y * (size_t)grid->width + (size_t)x;
    if (x + 8 >= grid->width || y + 1 >= grid->height || !is_like_neighbours(grid, grid->terrain, 1, index) ||
        !is_like_neighbours(grid, grid->heights, sizeof *grid->heights, index))
        return false;
    const size_t at = (size_t)y * wf_bitmap_stride(map->def->width) + (size_t)x / 8;
    if (map->def->walls_x && map->def->walls_x[at])
        map->walls[0][at] = map->def->walls_x[at];
    if (map->def->walls_y && map->def->walls_y[at])
        map->walls[1][at] = map->def->walls_y[at];
    return true;
}

/* The four cells round an uneven step are seams too, if all four steps between them are open. */
static void mark_square(survey *map, int x, int y)
{
    if (x < 0 || y < 0 || x + 1 >= map->grid->width || y + 1 >= map->grid->height)
        return;
    for (int i = 0; i < 4; i++)
        if (!has(map, map->def->floor, x + i % 2, y + i / 2))
            return;
    if (has(map, map->walls[0], x, y) || has(map, map->walls[0], x, y + 1) || has(map, map->walls[1], x, y) ||
        has(map, map->walls[1], x + 1, y))
        return;
    for (int i = 0; i < 4; i++)
        set(map, map->seams, x + i % 2, y + i / 2);
}

static void find_seams(survey *map)
{
    const wf_grid *grid = map->grid;
    for (int y = 0; y < grid->height; y++)
        for (int x = 0; (x = next_set(map, map->def->floor, x, y)) < grid->width; x = (x | 7) + 1) {
            if (survey_even_byte(map, x & ~7, y))
                continue;
            for (int at = x; at <= (x | 7) && at < grid->width; at++)
                for (int axis = 0; axis < 2 && has(map, map->def->floor, at, y); axis++)
                    survey_step(map, at, y, axis);
        }
    for (int y = 0; y < grid->height; y++)
        for (int axis = 0; axis < 2; axis++)
            for (int x = 0; (x = next_set(map, map->uneven[axis], x, y)) < grid->width; x++) {
                mark_square(map, x, y);
                mark_square(map, x - axis, y - !axis);
            }
}

/* Blank pages are left unwritten, and so take no memory. */
void *wf_grid_copy_cells(const wf_grid *grid, const void *cells, size_t bytes_each)
{
    static const uint8_t blank[4096] = {0};
    const size_t size = (size_t)grid->width * (size_t)grid->height * bytes_each;
    uint8_t *copy = calloc(size, 1);
    for (size_t at = 0; copy && cells && at < size; at += sizeof blank) {
        const size_t part = size - at < sizeof blank ? size - at : sizeof blank;
        if (memcmp((const uint8_t *)cells + at, blank, part) != 0)
            memcpy(copy + at, (const uint8_t *)cells + at, part);
    }
    return copy;
}

/* Looks through the floor for the terrains that occur and the range of heights, and adds both to the fingerprint. */
static wf_status take_stock(const survey *map)
{
    wf_grid *grid = map->grid;
    uint64_t hash =
        wf_hash_add(wf_hash_add(grid->ground.fingerprint, (uint64_t)grid->most_rise), (uint64_t)grid->most_fall);
    unsigned lowest = UINT16_MAX, highest = 0;
    for (int y = 0; y < grid->height; y++)
        for (int x = 0; (x = next_set(map, map->def->floor, x, y)) < grid->width; x++) {
            const size_t at = (size_t)y * (size_t)grid->width + (size_t)x;
            const unsigned terrain = grid->terrain ? grid->terrain[at] : 0,
                           level = grid->heights ? grid->heights[at] : 0;
            if (terrain >= grid->terrain_count)
                return WF_BAD_REQUEST;
            grid->occurs[terrain] = true;
            lowest = level < lowest ? level : lowest;
            highest = level > highest ? level : highest;
            hash = wf_hash_add(hash, level << 8 | terrain);
        }
    for (uint32_t i = 0; i < grid->terrain_count; i++)
        hash = wf_hash_number(wf_hash_add(hash, grid->terrain_ids[i]), grid->weights[i]);
    grid->ground.min.z = wf_decimal_at(&grid->ups, lowest < highest ? (int)lowest : (int)highest);
    grid->ground.max.z = wf_decimal_at(&grid->ups, (int)highest);
    grid->ground.fingerprint = wf_hash_number(hash, grid->ground.max.z);
    return WF_OK;
}

static wf_status list_terrains(wf_grid *grid, const wf_grid_def *def)
{
    grid->terrain_count = def->terrain ? def->terrain_count : 1;
    if (grid->terrain_count == 0 || grid->terrain_count > WF_GRID_MAX_TERRAINS)
        return WF_BAD_REQUEST;
    for (uint32_t i = 0; i < grid->terrain_count; i++) {
        grid->terrain_ids[i] = def->terrain ? def->terrains[i].terrain : WF_NONE;
        grid->weights[i] = def->terrain ? def->terrains[i].weight : 1;
        if (!(grid->weights[i] > 0 && grid->weights[i] < INFINITY))
            return WF_BAD_REQUEST;
    }
    return WF_OK;
}

wf_status wf_grid_lay_relief(wf_grid *grid, const wf_grid_def *def)
{
    WF_TRY(list_terrains(grid, def));
    grid->occurs[0] = !def->terrain;
    if (!def->terrain && !def->heights)
        return wf_grid_lay_tiles(grid, def, NULL);
    if ((def->terrain && !(grid->terrain = wf_grid_copy_cells(grid, def->terrain, sizeof *def->terrain))) ||
        (def->heights && !(grid->heights = wf_grid_copy_cells(grid, def->heights, sizeof *def->heights))))
        return WF_NO_MEMORY;
    const size_t size = wf_bitmap_stride(def->width) * def->height;
    uint8_t *bits = wf_allocate(uint8_t, 5 * size);
    if (!bits)
        return WF_NO_MEMORY;
    survey map = {grid, def, {bits, bits + size}, {bits + 2 * size, bits + 3 * size}, bits + 4 * size};
    wf_status status = take_stock(&map);
    if (status == WF_OK) {
        find_seams(&map);
        wf_grid_def walled = *def;
        walled.walls_x = map.walls[0];
        walled.walls_y = map.walls[1];
        status = wf_grid_lay_tiles(grid, &walled, map.seams);
    }
    free(bits);
    return status;
}
