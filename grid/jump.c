/* A* with jump points, for walks that no index covers. Diagonals are followed at once, so only corners are ever
 * opened, and straight runs go 64 cells at a time. */
#include <math.h>

#include "grid/kind.h"
#include "grid/memory.h"
#include "grid/trail.h"

#define STRAIGHT (UINT64_C(1) << 28)

/* Barriers may seal the goal in. A second search, from the goal, finds that out before the first has flooded the map.
 * It has a head start, and then one turn in a few. */
enum { PROBE_HEAD_START = 8, TURNS_A_PROBE = 4 };

enum { NODES_ROUNDED_TO = 1 << 12 }; /* so that other barriers seldom need more memory */

typedef struct jumper {
    const wf_tiling *tiling;
    wf_jump_memory *memory;
    wf_cost diagonal;
    wf_cell goal;
    uint32_t goal_node, expanding;
} jumper;

static void reach(jumper *search, uint32_t node, wf_cell cell, wf_cost cost, int axis, int sign)
{
    const wf_steps left = wf_steps_between(cell, search->goal);
    const wf_cost estimate = (wf_cost)left.straight * STRAIGHT + (wf_cost)left.diagonal * search->diagonal;
    const uint32_t heading = (uint32_t)(2 * axis + (sign > 0));
    if (wf_frontier_offer(&search->memory->frontier, node, (wf_key){cost + estimate, estimate}, search->expanding,
                          heading))
        search->memory->pieces.items[node] = wf_cell_piece(cell);
}

/* Whether a run that arrives here must turn to this side, because it could not have cut across a step earlier. */
static bool is_forced(const wf_tiling *tiling, wf_cell at, int axis, int sign, int side)
{
    const wf_cell before = wf_cell_moved(at, axis, -sign);
    return axis ? wf_opens_x(tiling, at, side) && !wf_opens_diagonal(tiling, before, side, sign)
                : wf_opens_y(tiling, at, side) && !wf_opens_diagonal(tiling, before, sign, side);
}

WF_HOT_INLINE void jump_straight(jumper *search, wf_cell at, wf_cost cost, int axis, int sign)
{
    const wf_cell goal = search->goal;
    const bool in_line = axis ? at.x == goal.x : at.y == goal.y;
    for (;;) {
        const wf_scan scan = wf_scan_line(search->tiling, at, axis, sign);
        const int to_goal = sign * (axis ? goal.y - at.y : goal.x - at.x);
        if (in_line && to_goal >= 0 && to_goal <= scan.steps) {
            reach(search, search->goal_node, goal, cost + (wf_cost)to_goal * STRAIGHT, axis, sign);
            return;
        }
        if (!scan.marked)
            return;
        at = wf_cell_moved(at, axis, sign * scan.steps);
        cost += (wf_cost)scan.steps * STRAIGHT;
        if (is_forced(search->tiling, at, axis, sign, 1) || is_forced(search->tiling, at, axis, sign, -1)) {
            reach(search, wf_mark_number(search->tiling, at), at, cost, axis, sign);
            return;
        }
    }
}

static void jump_diagonally(jumper *search, wf_cell at, wf_cost cost, int dx, int dy)
{
    while (wf_opens_diagonal(search->tiling, at, dx, dy)) {
        at = (wf_cell){at.x + dx, at.y + dy};
        cost += search->diagonal;
        jump_straight(search, at, cost, 0, dx);
        jump_straight(search, at, cost, 1, dy);
    }
}

static void expand(jumper *search, uint32_t node)
{
    const wf_visit *visit = &search->memory->frontier.visits[node];
    const wf_cell at = wf_piece_cell(search->memory->pieces.items[node]);
    const wf_cost cost = visit->key.major - visit->key.minor;
    const int axis = (int)(visit->via / 2), sign = visit->via % 2 ? 1 : -1;
    search->expanding = node;
    jump_straight(search, at, cost, axis, sign);
    for (int side = -1; side <= 1; side += 2)
        if (is_forced(search->tiling, at, axis, sign, side)) {
            jump_straight(search, at, cost, !axis, side);
            jump_diagonally(search, at, cost, axis ? side : sign, axis ? sign : side);
        }
}

static bool begin(jumper *search, const wf_grid *grid, const wf_view *view, wf_jump_memory *memory, wf_cell start,
                  wf_cell goal)
{
    const uint32_t room = (view->mark_count / NODES_ROUNDED_TO + 1) * NODES_ROUNDED_TO;
    if (!wf_frontier_reserve(&memory->frontier, room) || !wf_array_reserve(&memory->pieces, room))
        return false;
    wf_frontier_clear(&memory->frontier);
    /* The pruning needs a diagonal strictly between one step and two. So slight a nudge only settles ties. */
    const double diagonal = fmin(fmax(round(grid->diagonal * STRAIGHT), STRAIGHT + 1), 2 * STRAIGHT - 1);
    *search = (jumper){&view->tiling, memory, (wf_cost)diagonal, goal, view->mark_count, WF_NONE};
    for (int i = 0; i < 4; i++) {
        jump_straight(search, start, 0, i / 2, i % 2 ? 1 : -1);
        jump_diagonally(search, start, 0, i / 2 ? 1 : -1, i % 2 ? 1 : -1);
    }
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
    while (probed != SEALED && (searched = advance(&search, TURNS_A_PROBE)) == SEARCHING)
        if (probed == SEARCHING)
            probed = wf_frontier_reached(&search.memory->frontier, probe.expanding) ? ARRIVED : advance(&probe, 1);
    return searched == ARRIVED ? WF_OK : WF_NO_ROUTE;
}

wf_status wf_grid_search(const wf_ground *ground, wf_ground_scratch *scratch, wf_walk *walk)
{
    const wf_grid *grid = (const wf_grid *)ground;
    if (walk->from.area != walk->to.area)
        return WF_NO_ROUTE;
    if (walk->walker.radius > ground->free_radius) {
        walk->refusal = "is a grid, where a radius above half a cell is not supported by this version";
        return WF_BAD_REQUEST;
    }
    wf_grid_memory *memory = wf_grid_memory_of(scratch);
    wf_view view;
    if (!memory || wf_grid_view(grid, memory, &walk->walker, &view) != WF_OK ||
        !wf_array_reserve(&memory->cells, view.mark_count + 1))
        return WF_NO_MEMORY;
    const wf_status status = find_way(grid, &view, memory, walk);
    if (status != WF_OK)
        return status;
    const wf_jump_memory *found = &memory->jumps[WF_FORWARD];
    const wf_visit *visits = found->frontier.visits;
    uint32_t first = view.mark_count;
    for (uint32_t node = visits[view.mark_count].previous; node != WF_NONE; node = visits[node].previous)
        memory->cells.items[--first] = node;
    return wf_grid_trail(grid, &view.tiling, found->pieces.items, memory->cells.items + first, view.mark_count - first,
                         false, walk);
}
