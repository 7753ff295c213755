/* From a grid back to a definition, so that a changed one is made as any other is. For this folder alone. */
#ifndef WF_GRID_DESCRIBE_H
#define WF_GRID_DESCRIBE_H

#include "grid/tiles.h"

static inline size_t wf_bitmap_size(const wf_grid *grid)
{
    return wf_bitmap_stride((uint32_t)grid->width) * (size_t)grid->height;
}

/* Writes the row of a tile that begins at `first` to a bitmap that was blank there. */
void wf_bitmap_write_row(const wf_grid *grid, uint8_t *bitmap, wf_cell first, uint64_t bits);

/* `bitmaps` are the floor and the walls of each axis, end to end. All else is borrowed from the grid. */
wf_grid_def wf_grid_describe(const wf_grid *grid, const uint8_t *bitmaps, const wf_reweight *terrains);

#endif
