/* A grid as one walker finds it, made as any other grid is: cells that they cannot stand on are blocked, and steps that
 * are too narrow become thin walls. */
#include <math.h>

#include "core/hash.h"
#include "grid/clearance.h"
#include "grid/describe.h"
#include "grid/kind.h"

typedef struct pattern {
    const wf_grid *grid;
    uint32_t needed;
    wf_reweight terrains[WF_GRID_MAX_TERRAINS];
    bool impassable[WF_GRID_MAX_TERRAINS];
    uint8_t *floor, *walls[2]; /* bitmaps as in wf_grid_def */
} pattern;

static uint32_t room_for(const wf_grid *grid, double radius)
{
    return radius > grid->ground.free_radius ? wf_room_needed(grid, radius) : 1;
}

static double walkers_weight(const wf_grid *grid, const wf_walker *walker, unsigned terrain)
{
    for (size_t i = 0; i < walker->reweight_count && grid->terrain; i++)
        if (walker->reweights[i].terrain == grid->terrain_ids[terrain])
            return walker->reweights[i].weight;
    return grid->weights[terrain];
}

double wf_grid_size_of(const wf_ground *ground, double radius)
{
    const wf_grid *grid = (const wf_grid *)ground;
    const uint32_t needed = room_for(grid, radius);
    return needed > 1 ? wf_room_radius(grid, needed) : 0;
}

/* Returns whether any of the floor has a new weight. */
static bool take_weights(pattern *cut, const wf_walker *walker)
{
    const wf_grid *grid = cut->grid;
    bool differs = false;
    for (uint32_t i = 0; i < grid->terrain_count; i++) {
        const double weight = walkers_weight(grid, walker, i);
        cut->impassable[i] = weight == INFINITY;
        cut->terrains[i] = (wf_reweight){grid->terrain_ids[i], cut->impassable[i] ? grid->weights[i] : weight};
        differs |= grid->occurs[i] && weight != grid->weights[i];
    }
    return differs;
}

static void cut_tile(const pattern *cut, size_t number)
{
    const wf_grid *grid = cut->grid;
    const wf_tile *tile = grid->tiling.tiles[number];
    const wf_cell corner = wf_tile_corner(&grid->tiling, number);
    wf_room_tile room;
    if (cut->needed > 1)
        wf_measure_room(grid, number, cut->needed, &room);
    for (int y = 0; y < WF_TILE; y++) {
        uint64_t floor = 0, walls[2] = {0, 0};
        for (uint64_t left = tile->floor[y]; left; left &= left - 1) {
            const int x = wf_lowest_bit(left);
            const uint32_t entry = cut->needed > 1 ? room.cells[y][x] : 1 << 2;
            if (entry >> 2 < cut->needed || cut->impassable[wf_terrain_at(grid, (wf_cell){corner.x + x, corner.y + y})])
                continue;
            floor |= wf_bit((size_t)x);
            walls[0] |= (uint64_t)(wf_room_onward(entry, 0) < cut->needed || !(tile->lines[0][y].open >> x & 1)) << x;
            walls[1] |= (uint64_t)(wf_room_onward(entry, 1) < cut->needed || !(tile->lines[1][x].open >> y & 1)) << x;
        }
        const wf_cell first = wf_cell_moved(corner, 1, y);
        wf_bitmap_write_row(grid, cut->floor, first, floor);
        wf_bitmap_write_row(grid, cut->walls[0], first, walls[0]);
        wf_bitmap_write_row(grid, cut->walls[1], first, walls[1]);
    }
}

/* Terrain and heights take far more room than tiles, so the copies are given up for the originals. */
static void finish(wf_grid *made, const pattern *cut)
{
    free(made->terrain);
    free(made->heights);
    made->terrain = cut->grid->terrain;
    made->heights = cut->grid->heights;
    made->borrows_cells = true;
    made->ground.free_radius = fmax(wf_room_radius(made, cut->needed), cut->grid->ground.free_radius);
    made->ground.fingerprint = wf_hash_add(made->ground.fingerprint, cut->needed);
}

wf_status wf_grid_tailor(const wf_ground *ground, const wf_walker *walker, wf_ground **tailored)
{
    const wf_grid *grid = (const wf_grid *)ground;
    pattern cut = {.grid = grid, .needed = room_for(grid, walker->radius)};
    *tailored = NULL;
    if (!take_weights(&cut, walker) && cut.needed == 1)
        return WF_OK;
    const size_t size = wf_bitmap_size(grid);
    if (!(cut.floor = wf_allocate(uint8_t, 3 * size)))
        return WF_NO_MEMORY;
    cut.walls[0] = cut.floor + size;
    cut.walls[1] = cut.floor + 2 * size;
    for (size_t number = 0; number < grid->tiling.count; number++)
        if (grid->tiling.tiles[number] != grid->store)
            cut_tile(&cut, number);
    const wf_grid_def def = wf_grid_describe(grid, cut.floor, cut.terrains);
    const wf_status status = wf_grid_create(&def, tailored);
    free(cut.floor);
    if (status == WF_OK)
        finish((wf_grid *)*tailored, &cut);
    return status;
}
