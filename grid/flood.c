/* A flood over a grid, cell by cell. It takes memory only for the tiles that it reaches. */
#include <math.h>

#include "core/error.h"
#include "core/heap.h"
#include "grid/kind.h"
#include "grid/overlay.h"

#define UNITS_A_STEP 0x1p28
enum { STEPS_A_RISE = 1 << 14 };

typedef struct wet_tile {
    wf_cost costs[WF_TILE][WF_TILE]; /* plus 1, so that 0 is dry */
    uint32_t tags[WF_TILE][WF_TILE];
} wet_tile;

typedef struct tile_state {
    wet_tile *wet;
    uint64_t *watched; /* a word a row */
} tile_state;

typedef struct grid_flood {
    wf_flood flood;
    const wf_grid *grid;
    wf_overlay overlay;
    const wf_tiling *tiling;
    tile_state *tiles;
    wf_heap heap;
} grid_flood;

static void close_flood(wf_flood *flood)
{
    grid_flood *own = (grid_flood *)flood;
    for (size_t i = 0; own->tiles && i < own->grid->tiling.count; i++) {
        free(own->tiles[i].wet);
        free(own->tiles[i].watched);
    }
    free(own->tiles);
    wf_overlay_free(&own->overlay);
    wf_array_free(&own->heap);
    free(own);
}

static wf_status open_flood(const wf_ground *ground, const wf_walker *walker, wf_flood **flood)
{
    const wf_grid *grid = (const wf_grid *)ground;
    grid_flood *own = calloc(1, sizeof *own);
    if (!own)
        return WF_NO_MEMORY;
    own->grid = grid;
    own->tiles = wf_allocate(tile_state, grid->tiling.count);
    own->tiling = walker->barrier_count ? &own->overlay.view.tiling : &grid->tiling;
    if (!own->tiles || (walker->barrier_count &&
                        wf_overlay_lay(&own->overlay, grid, walker->barriers, walker->barrier_count) != WF_OK)) {
        close_flood(&own->flood);
        return WF_NO_MEMORY;
    }
    own->flood = (wf_flood){INFINITY, grid->tiling.count * (sizeof(tile_state) + sizeof(void *)) +
                                          own->overlay.copies_used * sizeof(wf_tile)};
    *flood = &own->flood;
    return WF_OK;
}

static wf_status watch(wf_flood *flood, const wf_spot *spot)
{
    grid_flood *own = (grid_flood *)flood;
    const wf_cell cell = wf_piece_cell(spot->piece);
    tile_state *tile = &own->tiles[wf_tile_number(own->tiling, cell)];
    if (!tile->watched) {
        tile->watched = wf_allocate(uint64_t, WF_TILE);
        flood->memory += WF_TILE * sizeof(uint64_t);
    }
    if (!tile->watched)
        return WF_NO_MEMORY;
    tile->watched[cell.y & 63] |= wf_bit((size_t)cell.x);
    return WF_OK;
}

static inline wf_status wet(grid_flood *own, wf_cell cell, wf_cost cost, uint32_t tag)
{
    tile_state *tile = &own->tiles[wf_tile_number(own->tiling, cell)];
    if (!tile->wet) {
        tile->wet = calloc(1, sizeof *tile->wet);
        own->flood.memory += sizeof *tile->wet;
    }
    if (!tile->wet)
        return WF_NO_MEMORY;
    wf_cost *known = &tile->wet->costs[cell.y & 63][cell.x & 63];
    if (*known - 1 <= cost)
        return WF_OK;
    *known = cost + 1;
    tile->wet->tags[cell.y & 63][cell.x & 63] = tag;
    return wf_heap_push(&own->heap, (wf_open){{cost, 0}, wf_cell_piece(cell)}) ? WF_OK : WF_NO_MEMORY;
}

static void note_level(grid_flood *own)
{
    own->flood.level = own->heap.count ? (double)own->heap.items[0].key.major / UNITS_A_STEP : INFINITY;
}

static wf_status pour(wf_flood *flood, const wf_spot *spot, double effort, uint32_t tag)
{
    grid_flood *own = (grid_flood *)flood;
    if (!(effort * UNITS_A_STEP < (double)WF_NO_COST))
        return WF_TOO_LARGE;
    if (wf_is_floor(own->tiling, wf_piece_cell(spot->piece)))
        WF_TRY(wet(own, wf_piece_cell(spot->piece), (wf_cost)(effort * UNITS_A_STEP), tag));
    note_level(own);
    return WF_OK;
}

static wf_status spread(grid_flood *own, wf_cell cell, wf_cost cost, uint32_t tag)
{
    const wf_cost straight = cost + (wf_cost)UNITS_A_STEP,
                  diagonal = cost + (wf_cost)(own->grid->diagonal * UNITS_A_STEP);
    const bool across[2] = {wf_opens_x(own->tiling, cell, -1), wf_opens_x(own->tiling, cell, 1)};
    const bool down[2] = {wf_opens_y(own->tiling, cell, -1), wf_opens_y(own->tiling, cell, 1)};
    const bool marked = wf_is_mark(own->tiling, cell);
    for (int i = 0; i < 4; i++) {
        const int dx = i % 2 ? 1 : -1, dy = i / 2 ? 1 : -1;
        if (i / 2 ? down[i % 2] : across[i % 2])
            WF_TRY(wet(own, wf_cell_moved(cell, i / 2, dx), straight, tag));
        /* A four-way grid's diagonal is 2, and so adds nothing. */
        if (across[i % 2] && down[i / 2] && (!marked || wf_opens_diagonal(own->tiling, cell, dx, dy)))
            WF_TRY(wet(own, (wf_cell){cell.x + dx, cell.y + dy}, diagonal, tag));
    }
    return WF_OK;
}

static wf_status rise(wf_flood *flood, double until, wf_wetting *wetting)
{
    grid_flood *own = (grid_flood *)flood;
    wetting->tag = WF_NONE;
    for (int step = 0;
         step < STEPS_A_RISE && own->heap.count > 0 && wetting->tag == WF_NONE && (step == 0 || flood->level <= until);
         step++) {
        const wf_open next = wf_heap_pop(&own->heap);
        const wf_cell cell = wf_piece_cell(next.node);
        const tile_state *tile = &own->tiles[wf_tile_number(own->tiling, cell)];
        if (tile->wet->costs[cell.y & 63][cell.x & 63] == next.key.major + 1) {
            const uint32_t tag = tile->wet->tags[cell.y & 63][cell.x & 63];
            WF_TRY(spread(own, cell, next.key.major, tag));
            if (tile->watched && tile->watched[cell.y & 63] & wf_bit((size_t)cell.x))
                *wetting = (wf_wetting){{wf_cell_centre(own->grid, cell), next.node, wf_grid_area_at(own->grid, cell)},
                                        (double)next.key.major / UNITS_A_STEP,
                                        tag};
        }
        note_level(own);
    }
    return WF_OK;
}

const wf_flood_kind wf_grid_flood = {open_flood, close_flood, watch, pour, rise};
