/* A grid with cells opened, or their terrain changed. An opened cell has the terrain and height that the map's layers
 * give it, and no thin wall to a cell that was already floor. */
#include <math.h>

#include "core/error.h"
#include "grid/describe.h"
#include "grid/footprint.h"
#include "grid/kind.h"
#include "grid/relief.h"

typedef struct draft {
    const wf_grid *grid;
    wf_grid_def def;
    uint8_t *floor, *walls[2]; /* bitmaps as in wf_grid_def */
    uint8_t *terrain;          /* NULL until it differs from the grid's */
    wf_reweight terrains[WF_GRID_MAX_TERRAINS];
    const char **refusal;
} draft;

/* A tile cannot tell a thin wall from a blocked neighbour, so only those between two floor cells are written. */
static void copy_tile(const draft *work, size_t number)
{
    const wf_grid *grid = work->grid;
    const wf_tile *tile = grid->tiling.tiles[number];
    const wf_tile *right = grid->tiling.tiles[number + 1], *below = grid->tiling.tiles[number + grid->tiling.across];
    uint64_t down[WF_TILE];
    for (int x = 0; x < WF_TILE; x++)
        down[x] = tile->lines[1][x].open;
    wf_transpose(down);
    for (int y = 0; y < WF_TILE; y++) {
        const wf_cell first = wf_cell_moved(wf_tile_corner(&grid->tiling, number), 1, y);
        const uint64_t floor = tile->floor[y], next_x = floor >> 1 | right->floor[y] << 63;
        const uint64_t next_y = y + 1 < WF_TILE ? tile->floor[y + 1] : below->floor[0];
        wf_bitmap_write_row(grid, work->floor, first, floor);
        wf_bitmap_write_row(grid, work->walls[0], first, floor & next_x & ~tile->lines[0][y].open);
        wf_bitmap_write_row(grid, work->walls[1], first, floor & next_y & ~down[y]);
    }
}

static void write_bit(const draft *work, uint8_t *bitmap, wf_cell cell, bool value)
{
    uint8_t *byte =
        bitmap + (size_t)(cell.y - WF_TILE) * wf_bitmap_stride(work->def.width) + (size_t)(cell.x - WF_TILE) / 8;
    if ((*byte >> cell.x % 8 & 1) != value)
        *byte ^= (uint8_t)(1 << cell.x % 8);
}

static wf_status find_terrain(draft *work, wf_reweight wanted, uint8_t *place)
{
    uint32_t at = 0;
    while (at < work->def.terrain_count &&
           (work->terrains[at].terrain != wanted.terrain || work->terrains[at].weight != wanted.weight))
        at++;
    if (at == WF_GRID_MAX_TERRAINS) {
        *work->refusal = "already has 256 terrains, which is the most that a grid can have";
        return WF_BAD_REQUEST;
    }
    work->def.terrain_count += at == work->def.terrain_count;
    work->terrains[at] = wanted;
    *place = (uint8_t)at;
    if (!work->terrain)
        work->def.terrain = work->terrain = wf_grid_copy_cells(work->grid, work->grid->terrain, 1);
    return work->terrain ? WF_OK : WF_NO_MEMORY;
}

static void clear_cell(const draft *work, const wf_footprint *print, wf_span row, wf_span next_row, wf_cell cell)
{
    write_bit(work, work->floor, cell, true);
    if (cell.x < row.last && (!print->patchy || wf_footprint_holds(print, wf_cell_moved(cell, 0, 1))))
        write_bit(work, work->walls[0], cell, false);
    if (cell.x >= next_row.first && cell.x <= next_row.last &&
        (!print->patchy || wf_footprint_holds(print, wf_cell_moved(cell, 1, 1))))
        write_bit(work, work->walls[1], cell, false);
}

static wf_status make_change(draft *work, const wf_rework *change)
{
    const wf_grid *grid = work->grid;
    const bool blocks = !change->clears && change->terrain.weight == INFINITY;
    wf_footprint print;
    uint8_t place = 0;
    if (!change->clears && !blocks)
        WF_TRY(find_terrain(work, change->terrain, &place));
    if (!wf_footprint_make(grid, &change->shape, &print))
        return WF_OK;
    for (int y = wf_greater(print.low.y, WF_TILE); y <= wf_lesser(print.high.y, WF_TILE + grid->height - 1); y++) {
        const wf_span row = wf_footprint_span(&print, 0, y), next_row = wf_footprint_span(&print, 0, y + 1);
        const int last = wf_lesser(row.last, WF_TILE + grid->width - 1);
        for (wf_cell cell = {wf_greater(row.first, WF_TILE), y}; cell.x <= last; cell.x++) {
            if (print.patchy && !wf_footprint_holds(&print, cell))
                continue;
            if (change->clears)
                clear_cell(work, &print, row, next_row, cell);
            else if (blocks)
                write_bit(work, work->floor, cell, false);
            else
                work->terrain[wf_cell_index(grid, cell)] = place;
        }
    }
    return WF_OK;
}

wf_status wf_grid_rework(const wf_ground *ground, const wf_rework *changes, size_t count, wf_ground **reworked,
                         const char **refusal)
{
    const wf_grid *grid = (const wf_grid *)ground;
    const size_t size = wf_bitmap_size(grid);
    uint8_t *bitmaps = wf_allocate(uint8_t, 3 * size);
    if (!bitmaps)
        return WF_NO_MEMORY;
    draft work = {.grid = grid, .floor = bitmaps, .walls = {bitmaps + size, bitmaps + 2 * size}, .refusal = refusal};
    work.def = wf_grid_describe(grid, bitmaps, work.terrains);
    for (uint32_t i = 0; i < grid->terrain_count; i++)
        work.terrains[i] = (wf_reweight){grid->terrain_ids[i], grid->weights[i]};
    for (size_t number = 0; number < grid->tiling.count; number++)
        if (grid->tiling.tiles[number] != grid->store)
            copy_tile(&work, number);
    *refusal = "cannot take a terrain of that weight";
    wf_status status = WF_OK;
    for (size_t i = 0; i < count && status == WF_OK; i++)
        status = make_change(&work, &changes[i]);
    if (status == WF_OK)
        status = wf_grid_create(&work.def, reworked);
    free(work.terrain);
    free(bitmaps);
    return status;
}
