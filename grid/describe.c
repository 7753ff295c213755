#include "grid/describe.h"

/* Only bytes with a bit to set are written, so a sparse map's empty pages are never touched. */
void wf_bitmap_write_row(const wf_grid *grid, uint8_t *bitmap, wf_cell first, uint64_t bits)
{
    size_t at = (size_t)(first.y - WF_TILE) * wf_bitmap_stride((uint32_t)grid->width) + (size_t)(first.x - WF_TILE) / 8;
    for (; bits; bits >>= 8, at++)
        bitmap[at] = (uint8_t)bits;
}

wf_grid_def wf_grid_describe(const wf_grid *grid, const uint8_t *bitmaps, const wf_reweight *terrains)
{
    return (wf_grid_def){
        .width = (uint32_t)grid->width,
        .height = (uint32_t)grid->height,
        .floor = bitmaps,
        .walls_x = bitmaps + wf_bitmap_size(grid),
        .walls_y = bitmaps + 2 * wf_bitmap_size(grid),
        .origin_x = wf_decimal_at(&grid->xs, 0),
        .origin_y = wf_decimal_at(&grid->ys, 0),
        .cell_size = grid->cell_size,
        .diagonal = grid->diagonal,
        .four_way = grid->four_way,
        .terrain = grid->terrain,
        .terrains = terrains,
        .terrain_count = grid->terrain_count,
        .heights = grid->heights,
        .height_scale = wf_decimal_at(&grid->ups, 1),
        .step_up = wf_decimal_at(&grid->ups, grid->most_rise),
        .step_down = wf_decimal_at(&grid->ups, grid->most_fall),
    };
}
