/* Walks on a four-way grid. For this folder alone. */
#ifndef WF_GRID_ELBOWS_H
#define WF_GRID_ELBOWS_H

#include "grid/footing.h"

/* The points from `first` on are every cell of a cheapest walk in which a diagonal step counts as two. Replaces them
 * with the turns of a walk as cheap that has straight runs only, and few of them. */
wf_status wf_grid_square_off(const wf_footing *footing, wf_points *points, size_t first);

#endif
