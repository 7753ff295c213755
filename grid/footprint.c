#include "grid/footprint.h"

#include <math.h>

/* The cells along an axis whose centres lie between two coordinates, give or take one for rounding. */
static wf_span cells_between(const wf_grid *grid, int axis, double low, double high)
{
    const double side = axis ? grid->height : grid->width;
    return (wf_span){(int)fmin(fmax(floor(wf_in_cells(grid, axis, low) - 0.5), -1), side + 1) + WF_TILE,
                     (int)fmax(fmin(ceil(wf_in_cells(grid, axis, high) - 0.5), side), -2) + WF_TILE};
}

bool wf_footprint_make(const wf_grid *grid, const wf_barrier *shape, wf_footprint *print)
{
    const wf_span x = cells_between(grid, 0, shape->min.x - shape->reach, shape->max.x + shape->reach);
    const wf_span y = cells_between(grid, 1, shape->min.y - shape->reach, shape->max.y + shape->reach);
    const double lowest = grid->ground.min.z, highest = grid->ground.max.z;
    const wf_barrier outline = {{shape->min.x, shape->min.y, -INFINITY},
                                {shape->max.x, shape->max.y, INFINITY},
                                shape->reach,
                                shape->corners,
                                shape->corner_count};
    *print = (wf_footprint){
        grid, shape, outline, shape->min.z > lowest || shape->max.z < highest, {x.first, y.first}, {x.last, y.last}};
    return x.first <= x.last && y.first <= y.last && shape->min.z <= highest && shape->max.z >= lowest;
}

static bool outline_holds(const wf_footprint *print, wf_cell cell)
{
    return wf_barrier_holds(&print->outline, wf_cell_centre(print->grid, cell));
}

/* Narrows the bounds along a line to those of the polygon's part that is within reach of it. */
static void narrow_to_polygon(const wf_footprint *print, int axis, double line, double *low, double *high)
{
    const wf_barrier *shape = print->shape;
    const double reach = shape->reach + WF_BARRIER_SLACK * print->grid->cell_size;
    *low = INFINITY;
    *high = -INFINITY;
    for (size_t i = 0, before = shape->corner_count - 1; i < shape->corner_count; before = i++) {
        const double *a = shape->corners + 2 * before, *b = shape->corners + 2 * i;
        const double from = a[!axis] - line, to = b[!axis] - line;
        if ((from < -reach && to < -reach) || (from > reach && to > reach))
            continue;
        for (int end = 0; end < 2; end++) {
            const double share = from == to ? end : (fmin(fmax(end ? to : from, -reach), reach) - from) / (to - from);
            const double at = a[axis] + share * (b[axis] - a[axis]);
            *low = fmin(*low, at);
            *high = fmax(*high, at);
        }
    }
}

wf_span wf_footprint_span(const wf_footprint *print, int axis, int line)
{
    const wf_barrier *shape = print->shape;
    const wf_cell start = axis ? (wf_cell){line, 0} : (wf_cell){0, line};
    const wf_point at = wf_cell_centre(print->grid, start);
    const double off =
        axis ? fmax(shape->min.x - at.x, at.x - shape->max.x) : fmax(shape->min.y - at.y, at.y - shape->max.y);
    if (off > shape->reach)
        return (wf_span){1, 0};
    const double bulge = off > 0 ? sqrt(shape->reach * shape->reach - off * off) : shape->reach;
    double low = axis ? shape->min.y : shape->min.x, high = axis ? shape->max.y : shape->max.x;
    if (shape->corners)
        narrow_to_polygon(print, axis, axis ? at.x : at.y, &low, &high);
    wf_span span = cells_between(print->grid, axis, low - bulge, high + bulge);
    while (span.first <= span.last && !outline_holds(print, wf_cell_moved(start, axis, span.first)))
        span.first++;
    while (span.first < span.last && !outline_holds(print, wf_cell_moved(start, axis, span.last)))
        span.last--;
    return span.first <= span.last ? span : (wf_span){1, 0};
}
