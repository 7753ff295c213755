/* Walks on a four-way grid. For this folder alone. */
#ifndef WF_GRID_ELBOWS_H
#define WF_GRID_ELBOWS_H

#include "grid/tiles.h"

/* The points from `first` on are every cell of a shortest walk in which a diagonal step counts as two. Replaces them
 * with the turns of a walk as short that has straight runs only, and few of them. */
wf_status wf_grid_square_off(const wf_grid *grid, const wf_tiling *tiling, wf_points *points, size_t first);

#endif
