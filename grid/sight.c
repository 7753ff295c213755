/* The corner graph's arcs. Two cells are in plain sight when every shortest way between them on open ground is
 * open here too, and passes no mark. Any shortest walk can be cut at marks into such pieces. Seams are
 * marked, so each piece has one weight and can be walked both ways, unless it is a single step between two marks. */
#include <stdatomic.h>

#include "core/error.h"
#include "core/jobs.h"
#include "grid/footing.h"
#include "grid/kind.h"

enum { NODES_A_JOB = 2048 };

typedef struct looker {
    const wf_tiling *tiling;
    wf_cost straight_cost, diagonal_cost;
    wf_seed *out; /* with the marks' numbers for now, or their pieces */
    bool by_piece;
} looker;

WF_HOT_INLINE void note_mark(looker *look, wf_cell mark, wf_cost cost)
{
    *look->out++ = (wf_seed){look->by_piece ? wf_cell_piece(mark) : wf_mark_number(look->tiling, mark), cost};
}

/* Of a straight or a diagonal step between two cells, or within one's terrain. */
static inline wf_cost step_cost(const wf_grid *grid, wf_cell from, wf_cell to, bool diagonal)
{
    if (grid->least_weight == grid->most_weight)
        return diagonal ? grid->diagonal_cost : grid->straight_cost;
    return grid->half_costs[wf_terrain_at(grid, from)][diagonal] + grid->half_costs[wf_terrain_at(grid, to)][diagonal];
}

/* Notes a mark within `reach` steps along a line, and returns the reach that is left for the lines beyond. */
WF_HOT_INLINE int look_along(looker *look, wf_cell from, wf_cost so_far, int axis, int sign, int reach)
{
    const wf_scan scan = wf_scan_line(look->tiling, from, axis, sign);
    if (scan.steps > reach)
        return reach;
    if (scan.marked)
        note_mark(look, wf_cell_moved(from, axis, sign * scan.steps),
                  so_far + (wf_cost)scan.steps * look->straight_cost);
    return scan.steps - scan.marked;
}

WF_HOT_INLINE void look_across(looker *look, wf_cell at, int dx, int dy, int reach_x, int reach_y)
{
    const wf_tiling *tiling = look->tiling;
    if (!wf_opens_diagonal(tiling, at, dx, dy))
        return;
    wf_cost cost = 0;
    /* At a cell that is no corner, two open straight steps mean an open diagonal. */
    do {
        at = (wf_cell){at.x + dx, at.y + dy};
        cost += look->diagonal_cost;
        if (wf_is_mark(tiling, at)) {
            note_mark(look, at, cost);
            return;
        }
        if (reach_x > 0)
            reach_x = look_along(look, at, cost, 0, dx, reach_x);
        if (reach_y > 0)
            reach_y = look_along(look, at, cost, 1, dy, reach_y);
    } while ((reach_x > 0 || wf_opens_x(tiling, at, dx)) && (reach_y > 0 || wf_opens_y(tiling, at, dy)));
}

static void name_nodes(const wf_corners *corners, wf_seeds *seeds)
{
    for (size_t i = 0; i < seeds->count; i++)
        seeds->items[i].node = corners->mark_nodes[seeds->items[i].node];
}

/* Lists the marks in plain sight: all of them, or only those that come later in reading order. */
WF_HOT_INLINE void list_marks(const wf_grid *grid, const wf_tiling *tiling, wf_cell from, bool all, bool by_piece,
                              wf_seeds *seeds)
{
    looker look = {tiling, step_cost(grid, from, from, false), step_cost(grid, from, from, true), seeds->items,
                   by_piece};
    const int left = look_along(&look, from, 0, 0, -1, INT32_MAX);
    if (!all)
        look.out = seeds->items;
    const int right = look_along(&look, from, 0, 0, 1, INT32_MAX), down = look_along(&look, from, 0, 1, 1, INT32_MAX);
    look_across(&look, from, 1, 1, right, down);
    look_across(&look, from, -1, 1, left, down);
    if (all) {
        const int up = look_along(&look, from, 0, 1, -1, INT32_MAX);
        look_across(&look, from, 1, -1, right, up);
        look_across(&look, from, -1, -1, left, up);
    }
    seeds->count = (size_t)(look.out - seeds->items);
}

static void look_round(const wf_corners *corners, wf_cell from, bool all, wf_seeds *seeds)
{
    list_marks((const wf_grid *)corners->sketch.ground, &corners->tiling, from, all, false, seeds);
    name_nodes(corners, seeds);
}

/* A single step may cross a seam. WF_NO_COST where it cannot be taken, or is left to two straight ones. */
static wf_cost cost_in_sight(const wf_footing *footing, wf_cell from, wf_cell to, wf_cost even_cost)
{
    const wf_grid *grid = footing->grid;
    const int dx = to.x - from.x, dy = to.y - from.y;
    if (abs(dx) > 1 || abs(dy) > 1)
        return even_cost;
    /* On a four-way grid a diagonal stands for either way round, and those may differ here. */
    if (grid->four_way && dx && dy && wf_is_mark(&grid->tiling, (wf_cell){from.x, to.y}) &&
        wf_is_mark(&grid->tiling, (wf_cell){to.x, from.y}))
        return WF_NO_COST;
    return wf_can_step_by(footing, from, dx, dy) ? step_cost(grid, from, to, dx && dy) : WF_NO_COST;
}

void wf_grid_look(const wf_footing *footing, wf_cell from, wf_seeds *seen)
{
    list_marks(footing->grid, &footing->view.tiling, from, true, true, seen);
    if (footing->plain)
        return;
    size_t kept = 0;
    for (size_t i = 0; i < seen->count; i++) {
        const wf_seed mark = seen->items[i];
        seen->items[kept] = (wf_seed){mark.node, cost_in_sight(footing, from, wf_piece_cell(mark.node), mark.cost)};
        kept += seen->items[kept].cost < WF_NO_COST;
    }
    seen->count = kept;
}

void wf_grid_attach(const wf_sketch *sketch, const wf_spot *spot, wf_side side, wf_seeds *seeds)
{
    (void)side; /* only steps between two marks can be one-way */
    const wf_corners *corners = (const wf_corners *)sketch;
    const wf_cell cell = wf_piece_cell(spot->piece);
    if (wf_is_mark(&corners->tiling, cell)) {
        seeds->items[0] = (wf_seed){corners->mark_nodes[wf_mark_number(&corners->tiling, cell)], 0};
        seeds->count = 1;
    } else if (corners->strides.store) {
        wf_strides_attach((const wf_grid *)sketch->ground, &corners->tiling, &corners->strides, cell, seeds);
        name_nodes(corners, seeds);
    } else {
        look_round(corners, cell, true, seeds);
    }
}

/* Where there are seams a walk that touches any mark is left to the nodes. */
wf_cost wf_grid_cost_between_marks(const wf_grid *grid, const wf_tiling *tiling, wf_cell at, wf_cell goal)
{
    const wf_steps steps = wf_steps_between(at, goal);
    const int dx = wf_sign(goal.x - at.x), dy = wf_sign(goal.y - at.y);
    for (int i = 0; i < steps.diagonal; i++, at = (wf_cell){at.x + dx, at.y + dy})
        if (wf_is_mark(tiling, at) || !wf_opens_x(tiling, at, dx) || !wf_opens_y(tiling, at, dy))
            return WF_NO_COST;
    const int axis = at.x == goal.x;
    if (wf_is_mark(tiling, at) ||
        (steps.straight > 0 && wf_scan_line(tiling, at, axis, axis ? dy : dx).steps < steps.straight))
        return WF_NO_COST;
    return (wf_cost)steps.straight * step_cost(grid, at, at, false) +
           (wf_cost)steps.diagonal * step_cost(grid, at, at, true);
}

wf_cost wf_grid_direct(const wf_sketch *sketch, const wf_spot *from, const wf_spot *to)
{
    const wf_grid *grid = (const wf_grid *)sketch->ground;
    const wf_corners *corners = (const wf_corners *)sketch;
    const wf_cell start = wf_piece_cell(from->piece), goal = wf_piece_cell(to->piece);
    const wf_steps steps = wf_steps_between(start, goal);
    wf_cell bend;
    if (!corners->strides.store)
        return wf_grid_cost_between_marks(grid, &grid->tiling, start, goal);
    if (!wf_strides_join(&corners->tiling, &corners->strides, start, goal, &bend))
        return WF_NO_COST;
    return (wf_cost)steps.straight * grid->straight_cost + (wf_cost)steps.diagonal * grid->diagonal_cost;
}

typedef struct connecting {
    const wf_corners *corners;
    wf_arcs *shares; /* one a job, so that the order does not depend on the threads */
    atomic_size_t total;
    size_t most_arcs;
} connecting;

/* Lists an arc found by sight, each way that it can be walked. */
static bool add_arc(const wf_corners *corners, const wf_footing *footing, wf_arc arc, wf_arcs *arcs)
{
    const wf_grid *grid = footing->grid;
    if (footing->plain)
        return wf_array_push(arcs, arc);
    const wf_cell from = wf_piece_cell(corners->node_pieces[arc.tail]),
                  to = wf_piece_cell(corners->node_pieces[arc.head]);
    const wf_cost there = cost_in_sight(footing, from, to, arc.cost);
    const wf_cost back = grid->one_way ? cost_in_sight(footing, to, from, arc.cost) : WF_NO_COST;
    return (there == WF_NO_COST || wf_array_push(arcs, (wf_arc){arc.tail, arc.head, there})) &&
           (back == WF_NO_COST || wf_array_push(arcs, (wf_arc){arc.head, arc.tail, back}));
}

static wf_status connect_share(void *context, size_t job, uint32_t worker)
{
    (void)worker;
    connecting *work = context;
    const wf_corners *corners = work->corners;
    wf_arcs *arcs = &work->shares[job];
    const wf_footing footing = wf_own_footing((const wf_grid *)corners->sketch.ground);
    wf_seeds seen = {0};
    bool fits = wf_array_reserve(&seen, (size_t)corners->sketch.most_seeds + 1);
    uint32_t node = (uint32_t)job * NODES_A_JOB;
    for (; fits && node < (job + 1) * NODES_A_JOB && node < corners->sketch.node_count; node++) {
        look_round(corners, wf_piece_cell(corners->node_pieces[node]), false, &seen);
        for (size_t i = 0; fits && i < seen.count; i++)
            fits = add_arc(corners, &footing, (wf_arc){node, seen.items[i].node, seen.items[i].cost}, arcs);
    }
    wf_array_free(&seen);
    if (!fits)
        return WF_NO_MEMORY;
    return atomic_fetch_add(&work->total, arcs->count) + arcs->count > work->most_arcs ? WF_TOO_LARGE : WF_OK;
}

wf_status wf_grid_connect(const wf_sketch *sketch, size_t most_arcs, uint32_t threads, wf_graph *graph)
{
    const size_t job_count = (sketch->node_count + NODES_A_JOB - 1) / NODES_A_JOB;
    connecting work = {(const wf_corners *)sketch, wf_allocate(wf_arcs, job_count), 0, most_arcs};
    *graph = (wf_graph){.node_count = sketch->node_count, .symmetric = !((const wf_grid *)sketch->ground)->one_way};
    if (!work.shares)
        return WF_NO_MEMORY;
    wf_status status =
        wf_jobs_run(&(wf_jobs){.run = connect_share, .context = &work, .count = job_count, .threads = threads});
    graph->layout = wf_allocate(float, 2 * (size_t)sketch->node_count);
    const size_t total = work.total;
    if (status == WF_OK && !(graph->layout && wf_array_reserve(&graph->arcs, total)))
        status = WF_NO_MEMORY;
    for (size_t job = 0; job < job_count; job++) {
        for (size_t i = 0; status == WF_OK && i < work.shares[job].count; i++)
            graph->arcs.items[graph->arcs.count++] = work.shares[job].items[i];
        wf_array_free(&work.shares[job]);
    }
    free(work.shares);
    for (size_t node = 0; status == WF_OK && node < sketch->node_count; node++) {
        const wf_cell cell = wf_piece_cell(work.corners->node_pieces[node]);
        graph->layout[2 * node] = (float)cell.x;
        graph->layout[2 * node + 1] = (float)cell.y;
    }
    return status;
}
