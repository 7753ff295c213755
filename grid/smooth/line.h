/* Straight lines at any angle between cell centres. For grid/ alone. */
#ifndef WF_GRID_SMOOTH_LINE_H
#define WF_GRID_SMOOTH_LINE_H

#include <math.h>

#include "grid/footing.h"

typedef struct wf_beeline {
    double length, effort; /* in cells; the effort is the integral of weight along it */
    double dearest;        /* the greatest weight that it crosses */
    wf_cell stop;          /* if it is blocked, this alone is set: a cell of the line, near the obstruction */
} wf_beeline;

/* In cells. It is the distance, but where a diagonal step counts for less than that, the shorter axis is squeezed to
 * match. So no walk by steps is shorter. */
static inline double wf_beeline_length(const wf_grid *grid, wf_cell from, wf_cell to)
{
    const wf_steps steps = wf_steps_between(from, to);
    const double major = steps.straight + steps.diagonal, minor = steps.diagonal;
    const double squeeze = grid->diagonal * grid->diagonal - 1;
    return sqrt(major * major + (squeeze < 1 ? squeeze : 1) * minor * minor);
}

/* Whether the walker can go straight from a cell that it can stand on to another cell of the map. Each side that the
 * line crosses must be a step that it can take, and a corner that the line touches needs both ways round. Its disc must
 * stay clear all the way. */
bool wf_beeline_is_clear(const wf_footing *footing, wf_cell from, wf_cell to, wf_beeline *line);

/* Of a line that is known to be walkable, such as a run of steps. */
wf_beeline wf_beeline_measure(const wf_footing *footing, wf_cell from, wf_cell to);

#endif
