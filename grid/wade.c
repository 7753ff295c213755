/* Costs are whole numbers held in doubles: ties are exact, and no weight is too great. Memory is taken only for the
 * tiles that a search reaches. */
#include "grid/wade.h"

#include <string.h>

#include "core/error.h"
#include "grid/trail.h"

static const double LIGHTEST_HALF_STEP = 0x1p25, HEAVIEST_SHARE = 1e200;

/* The goal may be sealed in. A probe, which spreads from it against the steps, finds that out before the search has
 * flooded the map. It has a head start, and then one turn in a few. */
enum { PROBE_HEAD_START = 16, TURNS_A_PROBE = 4 };

typedef struct wf_wade_tile {
    struct {
        uint64_t reached, closed, probed;
    } rows[WF_TILE];
    uint32_t number;
    /* These hold only for cells that have been reached. */
    double costs[WF_TILE][WF_TILE];
    uint8_t arrivals[WF_TILE][WF_TILE]; /* a bit for each heading that arrives at that cost */
} wade_tile;

typedef struct wader {
    const wf_footing *footing;
    wf_wade_memory *memory;
    wf_cell start, goal;
    double least_costs[2]; /* of a straight step and a diagonal one */
    double half_costs[WF_GRID_MAX_TERRAINS][2];
} wader;

static wade_tile *take_tile(wf_wade_memory *memory, size_t number)
{
    if (memory->tiles_used == memory->tiles.count) {
        wade_tile *fresh = malloc(sizeof *fresh);
        if (!fresh || !wf_array_push(&memory->tiles, fresh)) {
            free(fresh);
            return NULL;
        }
    }
    wade_tile *tile = memory->table.items[number] = memory->tiles.items[memory->tiles_used++];
    memset(tile->rows, 0, sizeof tile->rows);
    tile->number = (uint32_t)number;
    return tile;
}

/* NULL if memory runs out. */
WF_HOT_INLINE wade_tile *tile_at(const wader *search, wf_cell cell)
{
    const size_t number = wf_tile_number(&search->footing->view.tiling, cell);
    wade_tile *tile = search->memory->table.items[number];
    return tile ? tile : take_tile(search->memory, number);
}

static bool clear(wf_wade_memory *memory, size_t tile_count)
{
    while (memory->tiles_used > 0)
        memory->table.items[memory->tiles.items[--memory->tiles_used]->number] = NULL;
    if (!wf_array_reserve(&memory->table, tile_count))
        return false;
    while (memory->table.count < tile_count)
        memory->table.items[memory->table.count++] = NULL;
    memory->heap.count = memory->probe.count = 0;
    return true;
}

static void set_costs(wader *search)
{
    const wf_footing *footing = search->footing;
    const double diagonal = round(LIGHTEST_HALF_STEP * footing->grid->diagonal);
    search->least_costs[0] = 2 * LIGHTEST_HALF_STEP;
    search->least_costs[1] = 2 * diagonal;
    for (uint32_t i = 0; i < footing->grid->terrain_count; i++) {
        const double share = fmin(footing->weights[i] / footing->least_weight, HEAVIEST_SHARE);
        search->half_costs[i][0] = round(LIGHTEST_HALF_STEP * share);
        search->half_costs[i][1] = round(diagonal * share);
    }
}

WF_HOT_INLINE wf_status reach(wader *search, wf_cell cell, double cost, unsigned arrival)
{
    wade_tile *tile = tile_at(search, cell);
    if (!tile)
        return WF_NO_MEMORY;
    const int x = cell.x & 63, y = cell.y & 63;
    if (tile->rows[y].reached >> x & 1 && cost >= tile->costs[y][x]) {
        if (cost == tile->costs[y][x] && !(tile->rows[y].closed >> x & 1))
            tile->arrivals[y][x] |= (uint8_t)arrival;
        return WF_OK;
    }
    if (tile->rows[y].closed >> x & 1)
        return WF_OK;
    tile->rows[y].reached |= wf_bit((size_t)x);
    tile->costs[y][x] = cost;
    tile->arrivals[y][x] = (uint8_t)arrival;
    const wf_steps left = wf_steps_between(cell, search->goal);
    const double estimate = left.straight * search->least_costs[0] + left.diagonal * search->least_costs[1];
    const wf_open entry = {{wf_effort_key(cost + estimate), (wf_cost)estimate}, wf_cell_piece(cell)};
    return wf_heap_push(&search->memory->heap, entry) ? WF_OK : WF_NO_MEMORY;
}

static wf_status expand(wader *search, wf_cell cell)
{
    const wf_grid *grid = search->footing->grid;
    wade_tile *tile = tile_at(search, cell);
    if (tile->rows[cell.y & 63].closed & wf_bit((size_t)cell.x))
        return WF_OK;
    tile->rows[cell.y & 63].closed |= wf_bit((size_t)cell.x);
    const double cost = tile->costs[cell.y & 63][cell.x & 63], *here = search->half_costs[wf_terrain_at(grid, cell)];
    for (unsigned exits = wf_exits(search->footing, cell, WF_FORWARD); exits; exits &= exits - 1) {
        const int heading = wf_lowest_bit(exits);
        const wf_cell next = wf_cell_towards(cell, heading);
        const double step = here[heading & 1] + search->half_costs[wf_terrain_at(grid, next)][heading & 1];
        WF_TRY(reach(search, next, cost + step, 1U << heading));
    }
    return WF_OK;
}

/* WF_NO_ROUTE once it has run dry. It ends, with nothing left to spread from, where it meets the search. */
static wf_status probe(wader *search, int turns)
{
    wf_ids *stack = &search->memory->probe;
    for (; turns > 0 && stack->count > 0; turns--) {
        const wf_cell cell = wf_piece_cell(stack->items[--stack->count]);
        for (unsigned ways = wf_exits(search->footing, cell, WF_BACKWARD); ways; ways &= ways - 1) {
            const wf_cell next = wf_cell_towards(cell, wf_lowest_bit(ways));
            wade_tile *tile = tile_at(search, next);
            if (!tile)
                return WF_NO_MEMORY;
            const uint64_t bit = wf_bit((size_t)next.x);
            if (tile->rows[next.y & 63].reached & bit) {
                stack->count = 0;
                return WF_OK;
            }
            if (!(tile->rows[next.y & 63].probed & bit) && !wf_array_push(stack, wf_cell_piece(next)))
                return WF_NO_MEMORY;
            tile->rows[next.y & 63].probed |= bit;
        }
        if (stack->count == 0)
            return WF_NO_ROUTE;
    }
    return WF_OK;
}

static wf_status find_way(wader *search, bool may_be_sealed, wf_lookout *lookout)
{
    wf_wade_memory *memory = search->memory;
    const uint32_t goal = wf_cell_piece(search->goal);
    WF_TRY(reach(search, search->start, 0, 0));
    if (may_be_sealed && goal != wf_cell_piece(search->start) && !wf_array_push(&memory->probe, goal))
        return WF_NO_MEMORY;
    WF_TRY(probe(search, PROBE_HEAD_START));
    for (unsigned turn = 1; memory->heap.count > 0; turn++) {
        const uint32_t piece = wf_heap_pop(&memory->heap).node;
        if (piece == goal)
            return WF_OK;
        WF_TRY(wf_note_growth(lookout, WF_WORK_OF_A_CELL, memory->tiles_used * sizeof(wade_tile)));
        WF_TRY(expand(search, wf_piece_cell(piece)));
        if (turn % TURNS_A_PROBE == 0)
            WF_TRY(probe(search, 1));
    }
    return WF_NO_ROUTE;
}

/* Appends the turns, from the goal back. Of equal ways it takes the one that goes straight on. */
static wf_status trace(const wader *search, wf_points *points)
{
    int heading = WF_HEADING_COUNT;
    for (wf_cell cell = search->goal;; cell = wf_cell_towards(cell, heading ^ 4)) {
        const unsigned arrivals = tile_at(search, cell)->arrivals[cell.y & 63][cell.x & 63];
        if (arrivals >> heading & 1)
            continue;
        if (!wf_array_push(points, wf_cell_centre(search->footing->grid, cell)))
            return WF_NO_MEMORY;
        if (!arrivals)
            return WF_OK;
        heading = wf_lowest_bit(arrivals);
    }
}

wf_status wf_grid_wade(const wf_footing *footing, wf_grid_memory *memory, wf_walk *walk)
{
    wader search; /* not zeroed: few of its costs are used */
    search.footing = footing;
    search.memory = &memory->wade;
    search.start = wf_piece_cell(walk->from.piece);
    search.goal = wf_piece_cell(walk->to.piece);
    if (!wf_can_stand(footing, search.start) || !wf_can_stand(footing, search.goal))
        return WF_NO_ROUTE;
    if (!clear(search.memory, footing->view.tiling.count))
        return WF_NO_MEMORY;
    set_costs(&search);
    WF_TRY(find_way(&search, footing->choosy || footing->grid->one_way || walk->walker.barrier_count > 0,
                    walk->walker.lookout));
    wf_points *points = walk->points;
    const size_t first = points->count;
    WF_TRY(trace(&search, points));
    for (wf_point *low = points->items + first, *high = points->items + points->count - 1; low < high; low++, high--) {
        const wf_point kept = *low;
        *low = *high;
        *high = kept;
    }
    return wf_grid_finish_trail(footing, first, walk);
}
