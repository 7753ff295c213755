/* Whether a finished walk enters a barrier's cell, or cuts the corner of one. Boxes round the whole walk, and round
 * its parts, rule out nearly every pair of barrier and run. */
#include "grid/footprint.h"
#include "grid/kind.h"

enum { MOST_PARTS = 32, LEAST_RUNS_A_PART = 8 };

typedef struct bounds {
    double min_x, min_y, max_x, max_y;
} bounds;

static bounds bounds_of(const wf_point *points, size_t count)
{
    bounds box = {points->x, points->y, points->x, points->y};
    for (const wf_point *at = points + 1; at < points + count; at++)
        box = (bounds){at->x < box.min_x ? at->x : box.min_x, at->y < box.min_y ? at->y : box.min_y,
                       at->x > box.max_x ? at->x : box.max_x, at->y > box.max_y ? at->y : box.max_y};
    return box;
}

static bool overlap(const bounds *a, const bounds *b)
{
    return a->min_x <= b->max_x && a->max_x >= b->min_x && a->min_y <= b->max_y && a->max_y >= b->min_y;
}

/* Of these steps along one axis, those taken from a cell between `low` and `high`, or beside them. */
static wf_span narrow(wf_span steps, int start, int sign, int low, int high)
{
    if (sign == 0)
        return steps;
    return (wf_span){wf_greater(steps.first, (sign > 0 ? low - start : start - high) - 1),
                     wf_lesser(steps.last, sign > 0 ? high - start : start - low)};
}

static bool run_is_barred(const wf_grid *grid, const wf_barrier *barrier, wf_cell from, wf_cell to)
{
    wf_footprint print;
    if (!wf_footprint_make(grid, barrier, &print))
        return false;
    const int dx = wf_sign(to.x - from.x), dy = wf_sign(to.y - from.y);
    const int length = wf_greater(abs(to.x - from.x), abs(to.y - from.y));
    wf_span steps = narrow((wf_span){0, length}, from.x, dx, print.low.x, print.high.x);
    steps = narrow(steps, from.y, dy, print.low.y, print.high.y);
    for (int step = steps.first; step <= steps.last; step++) {
        const wf_cell at = {from.x + step * dx, from.y + step * dy};
        if (wf_footprint_holds(&print, at))
            return true;
        if (dx && dy && step < length &&
            (wf_footprint_holds(&print, wf_cell_moved(at, 0, dx)) ||
             wf_footprint_holds(&print, wf_cell_moved(at, 1, dy))))
            return true;
    }
    return false;
}

static bool part_is_barred(const wf_grid *grid, const wf_barrier *barrier, const bounds *near, const wf_point *points,
                           size_t count)
{
    for (size_t i = 0; i + 1 < count; i++) {
        const bounds run = bounds_of(points + i, 2);
        if (overlap(&run, near) &&
            run_is_barred(grid, barrier, wf_centre_cell(grid, points[i]), wf_centre_cell(grid, points[i + 1])))
            return true;
    }
    return count == 1 && wf_barrier_holds(barrier, points[0]);
}

bool wf_grid_is_barred(const wf_ground *ground, const wf_point *points, size_t count, const wf_barrier *barriers,
                       size_t barrier_count)
{
    if (count == 0 || barrier_count == 0)
        return false;
    const size_t runs = count / MOST_PARTS + LEAST_RUNS_A_PART, part_count = (count + runs - 1) / runs;
    const bounds whole = bounds_of(points, count);
    bounds parts[MOST_PARTS];
    size_t sizes[MOST_PARTS];
    for (size_t part = 0; part < part_count; part++) {
        sizes[part] = part + 1 < part_count ? runs + 1 : count - part * runs;
        parts[part] = bounds_of(points + part * runs, sizes[part]);
    }
    for (const wf_barrier *barrier = barriers; barrier < barriers + barrier_count; barrier++) {
        const double reach = barrier->reach + ground->grain / 2; /* ample for rounding */
        const bounds near = {barrier->min.x - reach, barrier->min.y - reach, barrier->max.x + reach,
                             barrier->max.y + reach};
        if (!overlap(&whole, &near))
            continue;
        for (size_t part = 0; part < part_count; part++)
            if (overlap(&parts[part], &near) &&
                part_is_barred((const wf_grid *)ground, barrier, &near, points + part * runs, sizes[part]))
                return true;
    }
    return false;
}
