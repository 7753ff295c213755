/* An elbow is a run along one axis and then a run along the other. No way between two cells is shorter, so any part
 * of a walk may give way to an open one that is no dearer. */
#include "grid/elbows.h"

#include <string.h>

static const double ROUNDING = 1e-12;

static int offset(wf_cell from, wf_cell to, int axis)
{
    return axis ? to.y - from.y : to.x - from.x;
}

/* INFINITY unless every step can be taken. */
static double line_effort(const wf_footing *footing, wf_cell from, int axis, int steps)
{
    const int sign = wf_sign(steps);
    double effort = 0;
    for (int left = abs(steps); left > 0; left--, from = wf_cell_moved(from, axis, sign)) {
        if (!wf_can_step(footing, from, axis, sign))
            return INFINITY;
        effort += wf_step_effort(footing, from, 2 * axis + (sign < 0 ? 4 : 0));
    }
    return effort;
}

/* Whether the elbow that begins along this axis may replace the walk from the first of the cells to cell `last`. */
static bool elbow_will_do(const wf_footing *footing, const wf_point *cells, size_t last, int axis)
{
    const wf_cell from = wf_centre_cell(footing->grid, cells[0]), to = wf_centre_cell(footing->grid, cells[last]);
    const int first_leg = offset(from, to, axis), second_leg = offset(from, to, !axis);
    const wf_cell bend = wf_cell_moved(from, axis, first_leg);
    if (footing->plain)
        return wf_line_is_open(&footing->view.tiling, from, axis, first_leg) &&
               wf_line_is_open(&footing->view.tiling, bend, !axis, second_leg);
    double effort = line_effort(footing, from, axis, first_leg);
    if (effort < INFINITY)
        effort += line_effort(footing, bend, !axis, second_leg);
    double walked = 0;
    wf_cell at = from;
    for (size_t i = 1; i <= last && effort < INFINITY; i++) {
        const wf_cell next = wf_centre_cell(footing->grid, cells[i]);
        walked += (abs(next.x - at.x) + abs(next.y - at.y)) *
                  (wf_cell_weight(footing, at) + wf_cell_weight(footing, next)) / 2;
        at = next;
    }
    return effort <= walked * (1 + ROUNDING);
}

/* A far one of `count` cells to which an elbow leads from the first, found by halving. Where a try goes cell by cell,
 * near ones are tried first. */
static size_t far_in_reach(const wf_footing *footing, const wf_point *cells, size_t count)
{
    size_t open = 1, closed = count;
    for (size_t tried = footing->plain || count == 2 ? count - 1 : 2; tried > open;) {
        if (elbow_will_do(footing, cells, tried, 0) || elbow_will_do(footing, cells, tried, 1))
            open = tried;
        else
            closed = tried;
        tried = closed < count ? (open + closed) / 2 : 2 * open < count ? 2 * open : count - 1;
    }
    return open;
}

wf_status wf_grid_square_off(const wf_footing *footing, wf_points *points, size_t first)
{
    const wf_grid *grid = footing->grid;
    const size_t count = points->count - first;
    if (!wf_array_reserve(points, first + 3 * count))
        return WF_NO_MEMORY;
    wf_point *cells = points->items + first, *turns = cells + count, *last = turns;
    wf_cell at = wf_centre_cell(grid, cells[0]);
    int heading = 0; /* 1 along x or 2 along y, with the sign of the way it goes */
    *last = cells[0];
    for (size_t done = 0; done + 1 < count;) {
        const size_t reach = far_in_reach(footing, cells + done, count - done);
        const int kept = abs(heading) == 2, leading = elbow_will_do(footing, cells + done, reach, kept) ? kept : !kept;
        done += reach;
        const wf_cell to = wf_centre_cell(grid, cells[done]);
        for (int i = 0; i < 2; i++) {
            const int axis = leading ^ i, steps = offset(at, to, axis);
            if (steps == 0)
                continue;
            at = wf_cell_moved(at, axis, steps);
            last += heading != (axis + 1) * wf_sign(steps);
            *last = wf_cell_centre(grid, at);
            heading = (axis + 1) * wf_sign(steps);
        }
    }
    points->count = first + (size_t)(last - turns) + 1;
    memmove(cells, turns, (points->count - first) * sizeof *cells);
    return WF_OK;
}
