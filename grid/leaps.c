#include "grid/leaps.h"

#include <math.h>

/* The pruning needs a diagonal strictly between one step and two. So slight a nudge only settles ties. */
wf_cost wf_leap_diagonal(const wf_grid *grid)
{
    return (wf_cost)fmin(fmax(round(grid->diagonal * WF_LEAP_STRAIGHT), WF_LEAP_STRAIGHT + 1),
                         2 * WF_LEAP_STRAIGHT - 1);
}

/* Whether a run that arrives here must turn to this side, because it could not have cut across a step earlier. */
static bool is_forced(const wf_tiling *tiling, wf_cell at, int axis, int sign, int side)
{
    const wf_cell before = wf_cell_moved(at, axis, -sign);
    return axis ? wf_opens_x(tiling, at, side) && !wf_opens_diagonal(tiling, before, side, sign)
                : wf_opens_y(tiling, at, side) && !wf_opens_diagonal(tiling, before, sign, side);
}

WF_HOT_INLINE void jump_straight(wf_leaper *leaper, wf_cell at, wf_cost cost, int axis, int sign)
{
    const wf_cell goal = leaper->goal;
    const bool in_line = axis ? at.x == goal.x : at.y == goal.y;
    const uint32_t run = (uint32_t)(2 * axis + (sign > 0));
    for (;;) {
        const wf_scan scan = wf_scan_line(leaper->tiling, at, axis, sign);
        const int to_goal = sign * (axis ? goal.y - at.y : goal.x - at.x);
        if (in_line && to_goal >= 0 && to_goal <= scan.steps) {
            leaper->land(leaper, goal, cost + (wf_cost)to_goal * WF_LEAP_STRAIGHT, run);
            return;
        }
        if (!scan.marked)
            return;
        at = wf_cell_moved(at, axis, sign * scan.steps);
        cost += (wf_cost)scan.steps * WF_LEAP_STRAIGHT;
        if (is_forced(leaper->tiling, at, axis, sign, 1) || is_forced(leaper->tiling, at, axis, sign, -1)) {
            leaper->land(leaper, at, cost, run);
            return;
        }
    }
}

static void jump_diagonally(wf_leaper *leaper, wf_cell at, wf_cost cost, int dx, int dy)
{
    while (wf_opens_diagonal(leaper->tiling, at, dx, dy)) {
        at = (wf_cell){at.x + dx, at.y + dy};
        cost += leaper->diagonal;
        jump_straight(leaper, at, cost, 0, dx);
        jump_straight(leaper, at, cost, 1, dy);
    }
}

void wf_leap_from_start(wf_leaper *leaper, wf_cell start)
{
    for (int i = 0; i < 4; i++) {
        jump_straight(leaper, start, 0, i / 2, i % 2 ? 1 : -1);
        jump_diagonally(leaper, start, 0, i / 2 ? 1 : -1, i % 2 ? 1 : -1);
    }
}

void wf_leap_on(wf_leaper *leaper, wf_cell at, wf_cost cost, uint32_t run)
{
    const int axis = (int)(run / 2), sign = run % 2 ? 1 : -1;
    jump_straight(leaper, at, cost, axis, sign);
    for (int side = -1; side <= 1; side += 2)
        if (is_forced(leaper->tiling, at, axis, sign, side)) {
            jump_straight(leaper, at, cost, !axis, side);
            jump_diagonally(leaper, at, cost, axis ? side : sign, axis ? sign : side);
        }
}
