/* An elbow is a run along one axis and then a run along the other. No way between two cells is shorter, so any part
 * of a walk may give way to an open one. */
#include "grid/elbows.h"

#include <string.h>

static int offset(wf_cell from, wf_cell to, int axis)
{
    return axis ? to.y - from.y : to.x - from.x;
}

static bool elbow_is_open(const wf_tiling *tiling, wf_cell from, wf_cell to, int axis)
{
    const int steps = offset(from, to, axis);
    return wf_line_is_open(tiling, from, axis, steps) &&
           wf_line_is_open(tiling, wf_cell_moved(from, axis, steps), !axis, offset(from, to, !axis));
}

/* The last of `count` cells if an elbow leads to it from the first, or else a far one, found by halving. */
static size_t far_in_reach(const wf_grid *grid, const wf_tiling *tiling, const wf_point *cells, size_t count)
{
    const wf_cell from = wf_centre_cell(grid, cells[0]);
    size_t open = 1, closed = count;
    for (size_t tried = count - 1; tried > open; tried = (open + closed) / 2) {
        const wf_cell to = wf_centre_cell(grid, cells[tried]);
        if (elbow_is_open(tiling, from, to, 0) || elbow_is_open(tiling, from, to, 1))
            open = tried;
        else
            closed = tried;
    }
    return open;
}

wf_status wf_grid_square_off(const wf_grid *grid, const wf_tiling *tiling, wf_points *points, size_t first)
{
    const size_t count = points->count - first;
    if (!wf_array_reserve(points, first + 3 * count))
        return WF_NO_MEMORY;
    wf_point *cells = points->items + first, *turns = cells + count, *last = turns;
    wf_cell at = wf_centre_cell(grid, cells[0]);
    int heading = -1; /* an axis: a shortest walk never turns back */
    *last = cells[0];
    for (size_t done = 0; done + 1 < count;) {
        done += far_in_reach(grid, tiling, cells + done, count - done);
        const wf_cell to = wf_centre_cell(grid, cells[done]);
        const int kept = heading == 1, leading = elbow_is_open(tiling, at, to, kept) ? kept : !kept;
        for (int i = 0; i < 2; i++) {
            const int axis = leading ^ i, steps = offset(at, to, axis);
            if (steps == 0)
                continue;
            at = wf_cell_moved(at, axis, steps);
            last += axis != heading;
            *last = wf_cell_centre(grid, at);
            heading = axis;
        }
    }
    points->count = first + (size_t)(last - turns) + 1;
    memmove(cells, turns, (points->count - first) * sizeof *cells);
    return WF_OK;
}
