/* Which cells can be walked between. Runs are joined rather than cells, of which there are far more. */
#include "core/sets.h"
#include "grid/tiles.h"

/* Joins a tile's runs to those below them and to the right. */
static void join_runs(wf_grid *grid, const wf_tile *tile, wf_cell corner)
{
    const wf_tiling *tiling = &grid->tiling;
    for (int y = 0; y < WF_TILE; y++) {
        const wf_line *row = &tile->lines[0][y];
        /* Where a run meets one below, the leftmost cell they share starts one of the two. */
        const wf_tile *lower = wf_tile_at(tiling, (wf_cell){corner.x, corner.y + y + 1});
        uint64_t meetings = wf_run_starts(tile, y) | wf_run_starts(lower, (y + 1) & 63);
        /* Thin walls may keep them apart there. The first gap is then a corner. */
        for (meetings = (meetings | row->mark) & tile->floor[y]; meetings; meetings &= meetings - 1) {
            wf_cell cell = {corner.x + wf_lowest_bit(meetings), corner.y + y};
            if (wf_opens_y(tiling, cell, 1))
                wf_sets_join(grid->run_areas, wf_run_at(tiling, cell), wf_run_at(tiling, wf_cell_moved(cell, 1, 1)));
        }
        if (row->open >> 63) {
            wf_cell cell = {corner.x + WF_TILE - 1, corner.y + y};
            wf_sets_join(grid->run_areas, wf_run_at(tiling, cell), wf_run_at(tiling, wf_cell_moved(cell, 0, 1)));
        }
    }
}

wf_status wf_grid_find_areas(wf_grid *grid)
{
    const wf_tiling *tiling = &grid->tiling;
    uint32_t runs = 0;
    for (size_t number = 0; number < tiling->count; number++) {
        wf_tile *tile = grid->store + (tiling->tiles[number] - grid->store);
        for (int y = 0; y < WF_TILE && tile != grid->store; y++) {
            tile->first_run[y] = runs;
            runs += (uint32_t)wf_count_bits(wf_run_starts(tile, y));
        }
    }
    grid->run_count = runs;
    grid->run_areas = wf_allocate(uint32_t, runs);
    if (!grid->run_areas)
        return WF_NO_MEMORY;
    for (uint32_t run = 0; run < runs; run++)
        grid->run_areas[run] = run;
    for (size_t number = 0; number < tiling->count; number++)
        if (tiling->tiles[number] != grid->store)
            join_runs(grid, tiling->tiles[number], wf_tile_corner(tiling, number));
    grid->ground.area_count = wf_sets_number(grid->run_areas, runs);
    return WF_OK;
}

uint32_t wf_grid_area_at(const wf_grid *grid, wf_cell cell)
{
    return grid->ground.area_count == 1 ? 0 : grid->run_areas[wf_run_at(&grid->tiling, cell)];
}
