/* A quick way to attach a point to the corner graph of plain ground. For this folder alone.
 *
 * Most corners in sight of a point lead nowhere, like the steps of a slanting wall that faces it. Some shortest walk
 * goes diagonally first and then straight to a jump point, where a wall beside it ends. So only the runs that pass a
 * jump point or a pin need a seed. That seed is the run's first mark rather than the jump point, where the wall begins
 * rather than where it ends, because a walk seen from its other end bends there. Which runs those are is noted along
 * each diagonal, so that a scan strides from one to the next. */
#ifndef WF_GRID_STRIDES_H
#define WF_GRID_STRIDES_H

#include "grid/tiles.h"

/* A tile's diagonals, each wrapped round at the tile's sides, with bit y for its cell in row y. For each axis, a cell
 * is a stop if it is marked, if its run that way is worth taking, or if that run cannot begin. */
typedef struct wf_stride_tile {
    uint64_t stops[2][WF_TILE][2][2]; /* by slope, diagonal, direction along it, and axis */
} wf_stride_tile;

typedef struct wf_strides {
    uint32_t *places; /* of each tile in `store`, whose first is for those with no floor */
    wf_stride_tile *store;
} wf_strides;

/* `tiling` has the pins marked. */
wf_status wf_strides_make(const wf_tiling *tiling, const wf_spot *pins, uint32_t pin_count, wf_strides *strides);
void wf_strides_free(wf_strides *strides);

/* From a cell that is not marked. The seeds have the marks' numbers, and each can be reached by going diagonally first.
 */
void wf_strides_attach(const wf_grid *grid, const wf_tiling *tiling, const wf_strides *strides, wf_cell from,
                       wf_seeds *seeds);

/* Finds the walks that such seeds can miss, which are as short as on open ground: diagonally and then straight to
 * `bend`, and diagonally again from there. With two walls to slide along, each end sees only the other's far corner. */
bool wf_strides_join(const wf_tiling *tiling, const wf_strides *strides, wf_cell from, wf_cell to, wf_cell *bend);

#endif
