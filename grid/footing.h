/* A grid as one walker finds it, step by step: the one statement of who may step where, and at what effort. For this
 * folder alone. */
#ifndef WF_GRID_FOOTING_H
#define WF_GRID_FOOTING_H

#include <math.h>
#include <string.h>

#include "grid/clearance.h"
#include "grid/memory.h"

/* Heading h + 4 is the opposite of h. The odd ones are diagonal. */
enum { WF_HEADING_COUNT = 8 };

static inline wf_cell wf_heading(int heading)
{
    static const wf_cell headings[] = {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}};
    return headings[heading];
}

static inline wf_cell wf_cell_towards(wf_cell cell, int heading)
{
    return (wf_cell){cell.x + wf_heading(heading).x, cell.y + wf_heading(heading).y};
}

typedef struct wf_footing {
    const wf_grid *grid;
    wf_view view;                     /* with the walker's barriers taken out */
    double radius;                    /* in cells; 0 where the walker fits wherever the floor is */
    uint32_t room;                    /* that the radius needs, as in grid/clearance.h; 0 with it */
    const double *weights;            /* by wf_terrain_at */
    double least_weight, most_weight; /* of any cell that the walker can stand on */
    bool choosy;                      /* some of the view's floor may be too narrow, or impassable */
    bool plain; /* the view's bits say it all: every open step can be taken both ways, at `least_weight` */
} wf_footing;

/* It lasts until `memory` is next asked for a footing or a view. */
wf_status wf_footing_make(const wf_grid *grid, wf_grid_memory *memory, const wf_walker *walker, wf_footing *footing);

/* That of a zeroed walker. */
static inline wf_footing wf_own_footing(const wf_grid *grid)
{
    return (wf_footing){.grid = grid,
                        .view = {grid->tiling, grid->corner_count, grid->run_count},
                        .weights = grid->weights,
                        .least_weight = grid->least_weight,
                        .most_weight = grid->most_weight,
                        .plain = wf_grid_is_plain(grid)};
}

/* Of a floor cell. A step's effort is its length times the mean of its two cells' weights. */
static inline double wf_cell_weight(const wf_footing *footing, wf_cell cell)
{
    return footing->weights[wf_terrain_at(footing->grid, cell)];
}

/* In cells: times `cell_size` it is in the user's units. */
static inline double wf_step_effort(const wf_footing *footing, wf_cell from, int heading)
{
    return (wf_cell_weight(footing, from) + wf_cell_weight(footing, wf_cell_towards(from, heading))) *
           (heading % 2 ? footing->grid->diagonal / 2 : 0.5);
}

/* A heap's key: doubles above 0 are in the same order as their bits. */
static inline wf_cost wf_effort_key(double effort)
{
    wf_cost key;
    memcpy(&key, &effort, sizeof key);
    return key;
}

/* Whether a floor cell is passable, and wide enough. */
static inline bool wf_suits(const wf_footing *footing, wf_cell cell)
{
    return wf_cell_weight(footing, cell) < INFINITY &&
           (!footing->room || wf_fits_cell(footing->grid, cell, footing->room));
}

/* Takes any cell of the map, or next to it. */
static inline bool wf_can_stand(const wf_footing *footing, wf_cell cell)
{
    return wf_is_floor(&footing->view.tiling, cell) && (!footing->choosy || wf_suits(footing, cell));
}

/* One straight step, from a cell that can be stood on. A drop may be open one way only. */
static inline bool wf_can_step(const wf_footing *footing, wf_cell from, int axis, int sign)
{
    const wf_cell to = wf_cell_moved(from, axis, sign);
    return (axis ? wf_opens_y(&footing->view.tiling, from, sign) : wf_opens_x(&footing->view.tiling, from, sign)) &&
           (!footing->grid->one_way || wf_slope_allows(footing->grid, from, to)) &&
           (!footing->choosy || (wf_cell_weight(footing, to) < INFINITY &&
                                 (!footing->room || wf_fits_step(footing->grid, from, axis, sign, footing->room))));
}

/* To any of the eight neighbours, even on a four-way grid. */
static inline bool wf_can_step_by(const wf_footing *footing, wf_cell from, int dx, int dy)
{
    if (!dx || !dy)
        return wf_can_step(footing, from, !dx, dx + dy);
    return wf_can_step(footing, from, 0, dx) && wf_can_step(footing, from, 1, dy) &&
           wf_can_step(footing, wf_cell_moved(from, 0, dx), 1, dy) &&
           wf_can_step(footing, wf_cell_moved(from, 1, dy), 0, dx);
}

/* A bit for each heading in which a step can be taken from this cell, or on the backward side, from which a step can
 * arrive in it. A diagonal needs both ways round it, and a four-way grid has none. */
unsigned wf_exits(const wf_footing *footing, wf_cell cell, wf_side side);

#endif
