#include "grid/relief.h"

#include <math.h>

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

static void survey_step(survey *map, int x, int y, int axis)
{
    wf_grid *grid = map->grid;
    const int next_x = x + !axis, next_y = y + axis;
    const wf_cell from = {x + WF_TILE, y + WF_TILE}, to = wf_cell_moved(from, axis, 1);
    const bool joined = next_x < grid->width && next_y < grid->height && has(map, map->def->floor, x, y) &&
                        has(map, map->def->floor, next_x, next_y) &&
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

/* Whether any side of the four cells' square is in these bitmaps. */
static bool square_has(const survey *map, uint8_t *const steps[2], int x, int y)
{
    return has(map, steps[0], x, y) || has(map, steps[0], x, y + 1) || has(map, steps[1], x, y) ||
           has(map, steps[1], x + 1, y);
}

static void find_seams(survey *map)
{
    const wf_grid *grid = map->grid;
    for (int y = 0; y < grid->height; y++)
        for (int x = 0; x < grid->width; x++) {
            survey_step(map, x, y, 0);
            survey_step(map, x, y, 1);
        }
    for (int y = 0; y + 1 < grid->height; y++)
        for (int x = 0; x + 1 < grid->width; x++)
            if (square_has(map, map->uneven, x, y) && !square_has(map, map->walls, x, y))
                for (int i = 0; i < 4; i++)
                    set(map, map->seams, x + i % 2, y + i / 2);
}

static void *copy_cells(const wf_grid *grid, const void *cells, size_t bytes_each)
{
    const size_t size = (size_t)grid->width * (size_t)grid->height * bytes_each;
    void *copy = malloc(size);
    return copy ? memcpy(copy, cells, size) : NULL;
}

/* Looks through the floor for the terrains that occur and the range of heights, and adds both to the fingerprint. */
static wf_status take_stock(const survey *map)
{
    wf_grid *grid = map->grid;
    uint64_t hash =
        wf_hash_add(wf_hash_add(grid->ground.fingerprint, (uint64_t)grid->most_rise), (uint64_t)grid->most_fall);
    unsigned lowest = UINT16_MAX, highest = 0;
    size_t at = 0;
    for (int y = 0; y < grid->height; y++)
        for (int x = 0; x < grid->width; x++, at++) {
            if (!has(map, map->def->floor, x, y))
                continue;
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
    if ((def->terrain && !(grid->terrain = copy_cells(grid, def->terrain, sizeof *def->terrain))) ||
        (def->heights && !(grid->heights = copy_cells(grid, def->heights, sizeof *def->heights))))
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
