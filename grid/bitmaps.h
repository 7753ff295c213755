/* A grid given back as the bitmaps of a wf_grid_def. */
#ifndef WF_GRID_BITMAPS_H
#define WF_GRID_BITMAPS_H

#include "grid/grid.h"

/* Sets only the sides, the origin and the cell size. */
void wf_grid_get_frame(const wf_ground *ground, wf_grid_def *def);

/* Fills three zeroed bitmaps with the floor as the walker finds it. A step that cannot be taken both ways is a wall. */
wf_status wf_grid_get_bitmaps(const wf_ground *ground, const wf_walker *walker, uint8_t *floor, uint8_t *walls_x,
                              uint8_t *walls_y);

#endif
