/* Going straight, and sliding, between any points of a grid. A cell is a square that includes its two lower sides.
 * Moves pass from cell to cell by open steps alone, so no rounding can carry one through a wall. */
#include <math.h>

#include "grid/footing.h"
#include "grid/footprint.h"
#include "grid/kind.h"

/* How far short of a wall a move stops, so that the stop is still this side of it as a float or to three decimals. */
static const double SKIN = 1e-3;

/* Points are in cells from the map's corner, and indexed by axis. */
typedef struct mover {
    const wf_grid *grid;
    wf_footing footing;
    wf_barriers barriers; /* those near the move */
    wf_move *move;
    wf_cell cell, goal;
    double at[2], target[2];
    double anchor[2]; /* where this straight stretch began */
    double allowance; /* once blocked, how much farther it may go */
} mover;

static int along(wf_cell cell, int axis)
{
    return (axis ? cell.y : cell.x) - WF_TILE;
}

static int heading(const mover *m, int axis)
{
    return wf_sign(along(m->goal, axis) - along(m->cell, axis));
}

static bool opens(const mover *m, int axis, int sign)
{
    return wf_can_step(&m->footing, m->cell, axis, sign) &&
           !wf_cell_is_barred(m->grid, m->barriers, wf_cell_moved(m->cell, axis, sign));
}

static double side_ahead(const mover *m, int axis)
{
    return along(m->cell, axis) + (heading(m, axis) > 0);
}

/* The share of the stretch after which it leaves the cell along that axis. */
static double leaving(const mover *m, int axis)
{
    if (!heading(m, axis))
        return INFINITY;
    const double span = m->target[axis] - m->anchor[axis];
    return span == 0 ? 0 : (side_ahead(m, axis) - m->anchor[axis]) / span;
}

/* To a point of the same cell. False if the allowance ran out first. */
static bool advance(mover *m, const double to[2])
{
    const double dx = to[0] - m->at[0], dy = to[1] - m->at[1];
    const double length = m->move->blocked ? sqrt(dx * dx + dy * dy) : 0;
    if (length > m->allowance) {
        m->at[0] += dx * m->allowance / length;
        m->at[1] += dy * m->allowance / length;
        return false;
    }
    m->allowance -= length;
    m->at[0] = to[0];
    m->at[1] = to[1];
    return true;
}

static bool advance_to_side(mover *m, int axis, double share)
{
    double to[2];
    to[axis] = side_ahead(m, axis);
    to[!axis] = m->anchor[!axis] + (m->target[!axis] - m->anchor[!axis]) * share;
    return advance(m, to);
}

static void step(mover *m, int axis)
{
    m->cell = wf_cell_moved(m->cell, axis, heading(m, axis));
}

static void meet_wall(mover *m, int axis)
{
    if (!m->move->blocked) {
        const double dx = m->target[0] - m->at[0], dy = m->target[1] - m->at[1];
        m->allowance = sqrt(dx * dx + dy * dy);
    }
    m->move->blocked = true;
    m->move->normal = axis ? (wf_point){0, -heading(m, 1), 0} : (wf_point){-heading(m, 0), 0, 0};
}

static int cell_towards(double at, int cells)
{
    return (int)floor(fmin(fmax(at, -1), cells)) + WF_TILE;
}

/* Even a slide keeps between its two ends, and looks only at the cells next to its own. */
static mover begin(const wf_ground *ground, wf_move *move, wf_few_barriers *room)
{
    const wf_grid *grid = (const wf_grid *)ground;
    const double x = wf_in_cells(grid, 0, move->from.at.x), y = wf_in_cells(grid, 1, move->from.at.y);
    const double to_x = wf_in_cells(grid, 0, move->towards.x), to_y = wf_in_cells(grid, 1, move->towards.y);
    move->blocked = false;
    move->normal = (wf_point){0, 0, 0};
    return (mover){.grid = grid,
                   .footing = wf_own_footing(grid),
                   .barriers = move->barriers.count ? wf_barriers_near(move->barriers, move->from.at, move->towards,
                                                                       2 * grid->cell_size, room)
                                                    : move->barriers,
                   .move = move,
                   .cell = wf_piece_cell(move->from.piece),
                   .goal = {cell_towards(to_x, grid->width), cell_towards(to_y, grid->height)},
                   .at = {x, y},
                   .target = {to_x, to_y},
                   .anchor = {x, y}};
}

/* One of the stop's coordinates for the user: inside the cell, and clear of its walls. */
static double settle(const mover *m, int axis)
{
    const wf_grid *grid = m->grid;
    const double low = along(m->cell, axis), skin = fmin(SKIN / fmin(grid->cell_size, 1), 0.25);
    const double least = opens(m, axis, -1) ? low : low + skin, most = low + 1 - (opens(m, axis, 1) ? 0 : skin);
    const double at = wf_from_cells(grid, axis, fmin(fmax(m->at[axis], least), most));
    const double found = wf_in_cells(grid, axis, at), nudge = skin * grid->cell_size;
    return found < low ? at + nudge : found >= low + 1 ? at - nudge : at;
}

static void finish(const mover *m)
{
    wf_move *move = m->move;
    const double height = wf_cell_height(m->grid, m->cell);
    move->stop = (wf_spot){{move->towards.x, move->towards.y, height}, wf_cell_piece(m->cell), move->from.area};
    if (move->blocked)
        move->stop.at = (wf_point){settle(m, 0), settle(m, 1), height};
}

static bool has_arrived(const mover *m)
{
    return m->cell.x == m->goal.x && m->cell.y == m->goal.y;
}

/* A ray exactly through a corner obeys the rule for diagonal steps. */
static void pass_corner(mover *m)
{
    const int dx = heading(m, 0), dy = heading(m, 1);
    const wf_cell beyond = {m->cell.x + dx, m->cell.y + dy};
    const bool open_x = opens(m, 0, dx), open_y = opens(m, 1, dy);
    if (open_x && open_y && wf_can_step_by(&m->footing, m->cell, dx, dy) &&
        !wf_cell_is_barred(m->grid, m->barriers, beyond)) {
        m->cell = beyond;
        return;
    }
    meet_wall(m, open_x);
    if (open_x == open_y)
        m->move->normal = (wf_point){-dx * M_SQRT1_2, -dy * M_SQRT1_2, 0};
}

void wf_grid_raycast(const wf_ground *ground, wf_move *move)
{
    wf_few_barriers room;
    mover m = begin(ground, move, &room);
    while (!move->blocked && !has_arrived(&m)) {
        const double shares[2] = {leaving(&m, 0), leaving(&m, 1)};
        const int axis = shares[1] < shares[0];
        advance_to_side(&m, axis, shares[axis]);
        if (shares[0] == shares[1])
            pass_corner(&m);
        else if (opens(&m, axis, heading(&m, axis)))
            step(&m, axis);
        else
            meet_wall(&m, axis);
    }
    finish(&m);
}

/* Along `axis` into the next cell, from where it heads for the target afresh. False if the move ends first. */
static bool follow_wall(mover *m, int axis)
{
    double to[2] = {m->at[0], m->at[1]};
    to[axis] = heading(m, axis) ? side_ahead(m, axis) : m->target[axis];
    if (!advance(m, to) || !heading(m, axis))
        return false;
    if (!opens(m, axis, heading(m, axis))) {
        meet_wall(m, axis);
        return false;
    }
    step(m, axis);
    m->anchor[0] = m->at[0];
    m->anchor[1] = m->at[1];
    return true;
}

static bool slide_one_cell(mover *m)
{
    const double shares[2] = {leaving(m, 0), leaving(m, 1)};
    const int axis = shares[1] < shares[0];
    if (!advance_to_side(m, axis, shares[axis]))
        return false;
    if (opens(m, axis, heading(m, axis))) {
        step(m, axis);
        return true;
    }
    meet_wall(m, axis);
    return follow_wall(m, !axis);
}

void wf_grid_slide(const wf_ground *ground, wf_move *move)
{
    wf_few_barriers room;
    mover m = begin(ground, move, &room);
    bool moving = true;
    while (moving && !has_arrived(&m))
        moving = slide_one_cell(&m);
    if (moving)
        advance(&m, m.target);
    finish(&m);
}
