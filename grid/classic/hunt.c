/* The named algorithms as the planner sees them: chooses one, runs it in slices, and makes its walk. */
#include "grid/classic/bstar.h"
#include "grid/classic/quick.h"
#include "grid/kind.h"

#define ROUNDING 1e-10 /* as a share of an effort */

typedef struct hunter {
    wf_ground_scratch views; /* what the footing points into */
    wf_footing footing;
    wf_tree_search search;
    wf_bstar bstar;
    wf_quick quick;
    wf_ids pieces;    /* every cell of a walk */
    wf_ledger places; /* of cells in it */
    wf_progress progress;
    bool begun; /* false where the ends alone show that there is no way */
} hunter;

static void release(void *memory)
{
    hunter *own = memory;
    wf_ground_scratch_free(&own->views);
    wf_tree_free(&own->search);
    wf_bstar_free(&own->bstar);
    wf_quick_free(&own->quick);
    wf_array_free(&own->pieces);
    wf_ledger_free(&own->places);
    free(own);
}

static wf_method method_of(wf_algorithm algorithm)
{
    switch (algorithm) {
    case WF_ALGORITHM_DFS:
        return (wf_method){.order = WF_NEWEST_FIRST};
    case WF_ALGORITHM_BFS:
        return (wf_method){.order = WF_OLDEST_FIRST};
    case WF_ALGORITHM_GREEDY:
        return (wf_method){.order = WF_NEAREST_FIRST};
    case WF_ALGORITHM_DIJKSTRA:
        return (wf_method){.order = WF_CHEAPEST_FIRST};
    default:
        return (wf_method){.order = WF_CHEAPEST_FIRST, .lean = 1, .leaps = algorithm != WF_ALGORITHM_ASTAR};
    }
}

static wf_status begin(const wf_ground *ground, wf_hunt *hunt)
{
    hunt->expanded = 0;
    hunt->finished = hunt->optimal = false;
    if (!hunt->scratch.memory)
        hunt->scratch = (wf_ground_scratch){calloc(1, sizeof(hunter)), release};
    hunter *own = hunt->scratch.memory;
    if (!own)
        return WF_NO_MEMORY;
    own->begun = false;
    own->progress = WF_SEARCH_NO_MEMORY;
    wf_grid_memory *memory = wf_grid_memory_of(&own->views);
    const wf_footing *footing = &own->footing;
    const wf_status status =
        memory ? wf_footing_make((const wf_grid *)ground, memory, &hunt->walk.walker, &own->footing) : WF_NO_MEMORY;
    if (status != WF_OK)
        return status;
    const wf_cell start = wf_piece_cell(hunt->walk.from.piece), goal = wf_piece_cell(hunt->walk.to.piece);
    if (hunt->walk.from.area != hunt->walk.to.area || !wf_can_stand(footing, start) || !wf_can_stand(footing, goal)) {
        own->progress = WF_SEARCH_EXHAUSTED;
        return WF_OK;
    }
    if (hunt->algorithm == WF_ALGORITHM_BSTAR)
        own->progress = wf_bstar_begin(&own->bstar, &own->search, footing, start, goal);
    else if (hunt->algorithm == WF_ALGORITHM_QUICK)
        own->progress = wf_quick_begin(&own->quick, &own->search, footing, start, goal);
    else
        own->progress = wf_tree_begin(&own->search, footing, method_of(hunt->algorithm), start, goal);
    own->begun = own->progress == WF_SEARCH_GOES_ON;
    return own->begun ? WF_OK : WF_NO_MEMORY;
}

/* Wherever the way comes back to a cell, what lies between is dropped. */
static bool cut_loops(wf_ledger *places, wf_ids *pieces)
{
    size_t kept = 0;
    wf_ledger_clear(places);
    for (size_t i = 0; i < pieces->count; i++) {
        const uint32_t piece = pieces->items[i];
        uint32_t *place = wf_ledger_entry(places, wf_piece_cell(piece));
        if (!place)
            return false;
        if (*place < kept && pieces->items[*place] == piece)
            kept = *place;
        *place = (uint32_t)kept;
        pieces->items[kept++] = piece;
    }
    pieces->count = kept;
    return true;
}

/* Fills in the pieces, up to the cell nearest the goal: on arrival, the goal itself. */
static bool trace(hunter *own, const wf_hunt *hunt)
{
    wf_ids *pieces = &own->pieces;
    pieces->count = 0;
    if (!wf_array_push(pieces, hunt->walk.from.piece))
        return false;
    if (!own->begun)
        return true;
    const bool quick = hunt->algorithm == WF_ALGORITHM_QUICK;
    if (quick ? !wf_quick_trace(&own->quick, &own->search, pieces)
              : !wf_tree_trace(&own->search, own->search.nearest, pieces))
        return false;
    /* Stages may cross, and so may leaps that are not yet known to be the cheapest. */
    const bool may_loop =
        own->search.method.leaps ? quick || own->progress != WF_SEARCH_ARRIVED : quick && own->quick.settled > 1;
    return !may_loop || cut_loops(&own->places, pieces);
}

static wf_status make_walk(const wf_grid *grid, hunter *own, const wf_hunt *hunt, wf_walk *walk)
{
    if (!trace(own, hunt) || !wf_array_push(walk->points, hunt->walk.from.at))
        return WF_NO_MEMORY;
    const uint32_t *pieces = own->pieces.items;
    double steps[2] = {0, 0}, weights[2] = {0, 0}; /* straight, then diagonal */
    for (size_t i = 1; i < own->pieces.count; i++) {
        const wf_cell from = wf_piece_cell(pieces[i - 1]), to = wf_piece_cell(pieces[i]);
        const bool slants = from.x != to.x && from.y != to.y;
        steps[slants]++;
        weights[slants] += own->footing.plain
                               ? own->footing.least_weight
                               : (wf_cell_weight(&own->footing, from) + wf_cell_weight(&own->footing, to)) / 2;
        const bool turns = i + 1 == own->pieces.count || pieces[i + 1] - pieces[i] != pieces[i] - pieces[i - 1];
        if ((turns || walk->shape == WF_PATH_CELLS) && !wf_array_push(walk->points, wf_cell_centre(grid, to)))
            return WF_NO_MEMORY;
    }
    walk->length = (steps[0] + steps[1] * grid->diagonal) * grid->ground.grain;
    walk->effort = (weights[0] + weights[1] * grid->diagonal) * grid->ground.grain;
    return WF_OK;
}

static bool is_proven(const wf_grid *grid, const hunter *own, const wf_hunt *hunt)
{
    const wf_method method = own->search.method;
    const bool even_steps = own->footing.plain && (grid->four_way || grid->diagonal == 1);
    if (hunt->algorithm == WF_ALGORITHM_QUICK
            ? own->quick.stage == WF_QUICK_FULL
            : method.order == WF_CHEAPEST_FIRST || (method.order == WF_OLDEST_FIRST && even_steps))
        return true;
    const wf_steps least = wf_steps_between(wf_piece_cell(hunt->walk.from.piece), wf_piece_cell(hunt->walk.to.piece));
    const double length = (least.straight + least.diagonal * grid->diagonal) * grid->ground.grain;
    return hunt->walk.effort <= length * own->footing.least_weight * (1 + ROUNDING);
}

static wf_progress expand_one(const wf_grid *grid, hunter *own, wf_hunt *hunt)
{
    const bool quick = hunt->algorithm == WF_ALGORITHM_QUICK;
    const wf_progress progress = quick                                   ? wf_quick_step(&own->quick, &own->search)
                                 : hunt->algorithm == WF_ALGORITHM_BSTAR ? wf_bstar_step(&own->bstar, &own->search)
                                                                         : wf_tree_step(&own->search);
    if (progress != WF_SEARCH_GOES_ON && progress != WF_SEARCH_ARRIVED)
        return progress;
    hunt->expanded++;
    if (!hunt->searched)
        return progress;
    const wf_cell cell = quick ? own->quick.current : wf_node_cell(&own->search, own->search.current);
    return wf_array_push(hunt->searched, wf_cell_centre(grid, cell)) ? progress : WF_SEARCH_NO_MEMORY;
}

static wf_status resume(const wf_ground *ground, wf_hunt *hunt, uint64_t steps)
{
    const wf_grid *grid = (const wf_grid *)ground;
    hunter *own = hunt->scratch.memory;
    for (; steps > 0 && own->progress == WF_SEARCH_GOES_ON; steps--)
        own->progress = expand_one(grid, own, hunt);
    hunt->memory =
        own->search.nodes.count * (sizeof(wf_reached) + sizeof(uint32_t)) + own->search.open.count * sizeof(wf_open);
    if (own->progress == WF_SEARCH_ARRIVED && !hunt->finished) {
        hunt->finished = make_walk(grid, own, hunt, &hunt->walk) == WF_OK;
        hunt->optimal = hunt->finished && is_proven(grid, own, hunt);
        own->progress = hunt->finished ? WF_SEARCH_ARRIVED : WF_SEARCH_NO_MEMORY;
    }
    return own->progress == WF_SEARCH_EXHAUSTED   ? WF_NO_ROUTE
           : own->progress == WF_SEARCH_NO_MEMORY ? WF_NO_MEMORY
                                                  : WF_OK;
}

static wf_status best_so_far(const wf_ground *ground, wf_hunt *hunt, wf_walk *walk)
{
    const wf_grid *grid = (const wf_grid *)ground;
    hunter *own = hunt->scratch.memory;
    if (own->progress == WF_SEARCH_NO_MEMORY || make_walk(grid, own, hunt, walk) != WF_OK)
        return WF_NO_MEMORY;
    walk->from = hunt->walk.from;
    walk->to = wf_grid_spot(grid, wf_piece_cell(own->pieces.items[own->pieces.count - 1]));
    return WF_OK;
}

const wf_hunt_kind wf_grid_hunt = {.begin = begin, .resume = resume, .best_so_far = best_so_far};
