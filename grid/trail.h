/* Turns a walk's straight and diagonal runs into its points and its length. For this folder alone. */
#ifndef WF_GRID_TRAIL_H
#define WF_GRID_TRAIL_H

#include "grid/footing.h"

/* Makes the walk through these cells. From each to the next the way that goes diagonally first must be
 * open. Where `roomy`, the last stretch goes straight first instead, and those between the cells may go either way,
 * to save a turn. Cell i is pieces[through[i]]. */
wf_status wf_grid_trail(const wf_footing *footing, const uint32_t *pieces, const uint32_t *through, size_t count,
                        bool roomy, wf_walk *walk);

/* Makes the walk whose turns are the last of its points, from `first` on. */
wf_status wf_grid_finish_trail(const wf_footing *footing, size_t first, wf_walk *walk);

#endif
