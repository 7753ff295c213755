/* A grid's terrain and heights, as the tiles need them. For this folder alone. */
#ifndef WF_GRID_RELIEF_H
#define WF_GRID_RELIEF_H

#include "grid/tiles.h"

/* Copies the terrain and the heights, and then lays the tiles. A step too steep both ways becomes a thin wall. Seams
 * are marked: both ends of every step, straight or diagonal, that is one-way or joins two weights. */
wf_status wf_grid_lay_relief(wf_grid *grid, const wf_grid_def *def);

/* Chooses the whole numbers that its sketches count in. The tiles must be laid. */
wf_status wf_grid_choose_costs(wf_grid *grid);

/* A copy of one of a grid's layers, or with NULL a blank one. NULL when memory runs out. */
void *wf_grid_copy_cells(const wf_grid *grid, const void *cells, size_t bytes_each);

#endif
