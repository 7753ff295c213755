/* A grid as one walker finds it, step by step: the one statement of who may step where, and at what effort. For this
 * folder alone. */
#ifndef WF_GRID_FOOTING_H
#define WF_GRID_FOOTING_H

#include "grid/memory.h"

/* Heading h + 4 is the opposite of h. The odd ones are diagonal. */
enum { WF_HEADING_COUNT = 8 };

static inline wf_cell wf_heading(int heading)
{
    static const wf_cell headings[] = {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}};
    return headings[heading];
}

typedef struct wf_footing {
    const wf_grid *grid;
    wf_view view;        /* with the walker's barriers taken out */
    double radius;       /* in cells; 0 where the walker fits wherever the floor is */
    double least_weight; /* of any cell that the walker can stand on */
    bool plain;          /* the view's bits say it all: every open step can be taken both ways, at `least_weight` */
} wf_footing;

/* It lasts until `memory` is next asked for a view. */
wf_status wf_footing_make(const wf_grid *grid, wf_grid_memory *memory, const wf_walker *walker, wf_footing *footing);

/* These take any cell of the map, or next to it. */
bool wf_can_stand(const wf_footing *footing, wf_cell cell);

/* Of a cell that can be stood on. A step's effort is its length times the mean of its two cells' weights. */
double wf_cell_weight(const wf_footing *footing, wf_cell cell);

/* One straight step, from a cell that can be stood on. A drop may be open one way only. */
bool wf_can_step(const wf_footing *footing, wf_cell from, int axis, int sign);

/* A bit for each heading in which a step can be taken from this cell, or on the backward side, from which a step can
 * arrive in it. A diagonal needs both ways round it, and a four-way grid has none. */
unsigned wf_exits(const wf_footing *footing, wf_cell cell, wf_side side);

#endif
