/* The cells that a shape holds, exactly as wf_barrier_holds has it. For this folder alone. */
#ifndef WF_GRID_FOOTPRINT_H
#define WF_GRID_FOOTPRINT_H

#include "grid/tiles.h"

typedef struct wf_footprint {
    const wf_grid *grid;
    const wf_barrier *shape;
    wf_barrier outline; /* the shape at any height */
    bool patchy;        /* its heights leave out some of the cells in its outline */
    wf_cell low, high;  /* no cell of the map beyond these is held */
} wf_footprint;

/* Both ends are included. It is empty if `first` is past `last`. */
typedef struct wf_span {
    int first, last;
} wf_span;

/* False if the shape is nowhere near the map. */
bool wf_footprint_make(const wf_grid *grid, const wf_barrier *shape, wf_footprint *print);

/* What its outline holds of row `line` where `axis` is 0, else of that column, up to one cell past the map's edges. */
wf_span wf_footprint_span(const wf_footprint *print, int axis, int line);

static inline bool wf_footprint_holds(const wf_footprint *print, wf_cell cell)
{
    return wf_barrier_holds(print->patchy ? print->shape : &print->outline, wf_cell_centre(print->grid, cell));
}

static inline bool wf_cell_is_barred(const wf_grid *grid, wf_barriers barriers, wf_cell cell)
{
    return barriers.count && wf_barriers_hold(barriers, wf_cell_centre(grid, cell));
}

#endif
