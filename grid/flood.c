/* A flood over a grid, cell by cell. It takes memory only for the tiles that it reaches. */
#include <math.h>

#include "core/error.h"
#include "core/heap.h"
#include "grid/footing.h"
#include "grid/kind.h"

enum { STEPS_A_RISE = 1 << 12 };

typedef struct wet_tile {
    wf_cost costs[WF_TILE][WF_TILE]; /* efforts as keys, plus 1, so that 0 is dry */
    uint32_t tags[WF_TILE][WF_TILE];
} wet_tile;

typedef struct tile_state {
    wet_tile *wet;
    uint64_t *watched; /* a word a row */
} tile_state;

typedef struct grid_flood {
    wf_flood flood;
    const wf_grid *grid;
    wf_ground_scratch scratch; /* holds what the footing borrows */
    wf_footing footing;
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
    wf_ground_scratch_free(&own->scratch);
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
    own->tiling = &grid->tiling;
    wf_grid_memory *memory = wf_grid_memory_of(&own->scratch);
    if (!own->tiles || !memory || wf_footing_make(grid, memory, walker, &own->footing) != WF_OK) {
        close_flood(&own->flood);
        return WF_NO_MEMORY;
    }
    own->flood = (wf_flood){INFINITY, grid->tiling.count * (sizeof(tile_state) + sizeof(void *)) +
                                          memory->overlays[0].copies_used * sizeof(wf_tile)};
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

static double effort_of(wf_cost key)
{
    double effort;
    memcpy(&effort, &key, sizeof effort);
    return effort;
}

static void note_level(grid_flood *own)
{
    own->flood.level = own->heap.count ? effort_of(own->heap.items[0].key.major) : INFINITY;
}

static wf_status pour(wf_flood *flood, const wf_spot *spot, double effort, uint32_t tag)
{
    grid_flood *own = (grid_flood *)flood;
    if (!(effort < INFINITY))
        return WF_TOO_LARGE;
    if (wf_can_stand(&own->footing, wf_piece_cell(spot->piece)))
        WF_TRY(wet(own, wf_piece_cell(spot->piece), wf_effort_key(effort > 0 ? effort : 0), tag));
    note_level(own);
    return WF_OK;
}

static wf_status spread(grid_flood *own, wf_cell cell, double effort, uint32_t tag)
{
    for (unsigned exits = wf_exits(&own->footing, cell, WF_FORWARD); exits; exits &= exits - 1) {
        const int heading = wf_lowest_bit(exits);
        const double step = wf_step_effort(&own->footing, cell, heading) * own->grid->cell_size;
        WF_TRY(wet(own, wf_cell_towards(cell, heading), wf_effort_key(effort + step), tag));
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
            WF_TRY(spread(own, cell, effort_of(next.key.major), tag));
            if (tile->watched && tile->watched[cell.y & 63] & wf_bit((size_t)cell.x))
                *wetting = (wf_wetting){{wf_cell_centre(own->grid, cell), next.node, wf_grid_area_at(own->grid, cell)},
                                        effort_of(next.key.major),
                                        tag};
        }
        note_level(own);
    }
    return WF_OK;
}

const wf_flood_kind wf_grid_flood = {open_flood, close_flood, watch, pour, rise};
