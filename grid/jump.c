/* A* with jump points, for walks that no index covers. Diagonals are followed at once, so only corners are ever
 * opened, and straight runs go 64 cells at a time. */
#include <math.h>

#include "core/frontier.h"
#include "grid/kind.h"
#include "grid/trail.h"

#define STRAIGHT (UINT64_C(1) << 28)

typedef struct jump_memory {
    wf_frontier frontier; /* a visit's `via` is the axis and sign of the run that reached it */
    wf_ids pieces, path;
} jump_memory;

typedef struct jumper {
    const wf_tiling *tiling;
    jump_memory *memory;
    wf_cost diagonal;
    wf_cell goal;
    uint32_t goal_node, expanding;
} jumper;

static void release(void *memory)
{
    jump_memory *own = memory;
    wf_frontier_free(&own->frontier);
    wf_array_free(&own->pieces);
    wf_array_free(&own->path);
    free(own);
}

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

static jump_memory *prepare(wf_ground_scratch *scratch, uint32_t node_count)
{
    if (!scratch->memory)
        *scratch = (wf_ground_scratch){calloc(1, sizeof(jump_memory)), release};
    jump_memory *memory = scratch->memory;
    if (!memory || !wf_frontier_reserve(&memory->frontier, node_count) ||
        !wf_array_reserve(&memory->pieces, node_count) || !wf_array_reserve(&memory->path, node_count))
        return NULL;
    wf_frontier_clear(&memory->frontier);
    return memory;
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
    const uint32_t node_count = grid->corner_count + 1;
    jump_memory *memory = prepare(scratch, node_count);
    if (!memory)
        return WF_NO_MEMORY;
    /* The pruning needs a diagonal strictly between one step and two. So slight a nudge only settles ties. */
    const double diagonal = fmin(fmax(round(grid->diagonal * STRAIGHT), STRAIGHT + 1), 2 * STRAIGHT - 1);
    jumper search = {&grid->tiling,      memory, (wf_cost)diagonal, wf_piece_cell(walk->to.piece),
                     grid->corner_count, WF_NONE};
    const wf_cell start = wf_piece_cell(walk->from.piece);
    for (int i = 0; i < 4; i++) {
        jump_straight(&search, start, 0, i / 2, i % 2 ? 1 : -1);
        jump_diagonally(&search, start, 0, i / 2 ? 1 : -1, i % 2 ? 1 : -1);
    }
    for (uint32_t node; (node = wf_frontier_pop(&memory->frontier)) != search.goal_node; expand(&search, node))
        if (node == WF_NONE)
            return WF_NO_ROUTE;
    const wf_visit *visits = memory->frontier.visits;
    uint32_t first = node_count;
    for (uint32_t node = visits[search.goal_node].previous; node != WF_NONE; node = visits[node].previous)
        memory->path.items[--first] = node;
    return wf_grid_trail(grid, memory->pieces.items, memory->path.items + first, node_count - first, false, walk);
}
