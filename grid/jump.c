/* A* with jump points, for walks that no index covers. */
#include "core/error.h"
#include "grid/kind.h"
#include "grid/leaps.h"
#include "grid/memory.h"
#include "grid/trail.h"
#include "grid/wade.h"

/* Barriers may seal the goal in. A second search, from the goal, finds that out before the first has flooded the map.
 * It has a head start, and then one turn in a few. */
enum { PROBE_HEAD_START = 8, TURNS_A_PROBE = 4 };

enum { NODES_ROUNDED_TO = 1 << 12 }; /* so that other barriers seldom need more memory */

typedef struct jumper {
    wf_leaper leaper;
    wf_jump_memory *memory;
    uint32_t goal_node, expanding;
} jumper;

static void land(wf_leaper *leaper, wf_cell cell, wf_cost cost, uint32_t run)
{
    jumper *search = (jumper *)leaper;
    const wf_steps left = wf_steps_between(cell, leaper->goal);
    const wf_cost estimate = (wf_cost)left.straight * WF_LEAP_STRAIGHT + (wf_cost)left.diagonal * leaper->diagonal;
    const uint32_t node = estimate == 0 ? search->goal_node : wf_mark_number(leaper->tiling, cell);
    if (wf_frontier_offer(&search->memory->frontier, node, (wf_key){cost + estimate, estimate}, search->expanding, run))
        search->memory->pieces.items[node] = wf_cell_piece(cell);
}

static void expand(jumper *search, uint32_t node)
{
    const wf_visit *visit = &search->memory->frontier.visits[node];
    search->expanding = node;
    wf_leap_on(&search->leaper, wf_piece_cell(search->memory->pieces.items[node]), visit->key.major - visit->key.minor,
               visit->via);
}

static bool begin(jumper *search, const wf_grid *grid, const wf_view *view, wf_jump_memory *memory, wf_cell start,
                  wf_cell goal)
{
    const uint32_t room = (view->mark_count / NODES_ROUNDED_TO + 1) * NODES_ROUNDED_TO;
    if (!wf_frontier_reserve(&memory->frontier, room) || !wf_array_reserve(&memory->pieces, room))
        return false;
    wf_frontier_clear(&memory->frontier);
    *search = (jumper){{&view->tiling, wf_leap_diagonal(grid), goal, land}, memory, view->mark_count, WF_NONE};
    wf_leap_from_start(&search->leaper, start);
    return true;
}

typedef enum outcome { SEARCHING, ARRIVED, SEALED } outcome;

static outcome advance(jumper *search, int turns)
{
    for (; turns > 0; turns--) {
        const uint32_t node = wf_frontier_pop(&search->memory->frontier);
        if (node == WF_NONE || node == search->goal_node)
            return node == WF_NONE ? SEALED : ARRIVED;
        expand(search, node);
    }
    return SEARCHING;
}

static wf_status find_way(const wf_grid *grid, const wf_view *view, wf_grid_memory *memory, const wf_walk *walk)
{
    const wf_cell start = wf_piece_cell(walk->from.piece), goal = wf_piece_cell(walk->to.piece);
    if (!wf_is_floor(&view->tiling, start) || !wf_is_floor(&view->tiling, goal))
        return WF_NO_ROUTE;
    jumper search, probe;
    outcome searched = SEARCHING, probed = ARRIVED;
    if (walk->walker.barrier_count > 0) {
        if (!begin(&probe, grid, view, &memory->jumps[WF_BACKWARD], goal, start))
            return WF_NO_MEMORY;
        probed = advance(&probe, PROBE_HEAD_START);
    }
    if (probed != SEALED && !begin(&search, grid, view, &memory->jumps[WF_FORWARD], start, goal))
        return WF_NO_MEMORY;
    while (probed != SEALED && (searched = advance(&search, TURNS_A_PROBE)) == SEARCHING) {
        WF_TRY(wf_note_work(walk->walker.lookout, (uint64_t)TURNS_A_PROBE * WF_WORK_OF_A_NODE));
        if (probed == SEARCHING)
            probed = wf_frontier_reached(&search.memory->frontier, probe.expanding) ? ARRIVED : advance(&probe, 1);
    }
    return searched == ARRIVED ? WF_OK : WF_NO_ROUTE;
}

wf_status wf_grid_search(const wf_ground *ground, wf_ground_scratch *scratch, wf_walk *walk)
{
    const wf_grid *grid = (const wf_grid *)ground;
    if (walk->from.area != walk->to.area)
        return WF_NO_ROUTE;
    wf_grid_memory *memory = wf_grid_memory_of(scratch);
    wf_footing footing;
    if (!memory || wf_footing_make(grid, memory, &walk->walker, &footing) != WF_OK)
        return WF_NO_MEMORY;
    if (!footing.plain)
        return wf_grid_wade(&footing, memory, walk);
    const wf_view view = footing.view;
    if (!wf_array_reserve(&memory->cells, view.mark_count + 1))
        return WF_NO_MEMORY;
    const wf_status status = find_way(grid, &view, memory, walk);
    if (status != WF_OK)
        return status;
    const wf_jump_memory *found = &memory->jumps[WF_FORWARD];
    const wf_visit *visits = found->frontier.visits;
    uint32_t first = view.mark_count;
    for (uint32_t node = visits[view.mark_count].previous; node != WF_NONE; node = visits[node].previous)
        memory->cells.items[--first] = node;
    return wf_grid_trail(&footing, found->pieces.items, memory->cells.items + first, view.mark_count - first, false,
                         walk);
}
