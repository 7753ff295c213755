#include "grid/bitmaps.h"

#include "grid/footing.h"
#include "grid/kind.h"

void wf_grid_get_frame(const wf_ground *ground, wf_grid_def *def)
{
    const wf_grid *grid = (const wf_grid *)ground;
    *def = (wf_grid_def){.width = (uint32_t)grid->width,
                         .height = (uint32_t)grid->height,
                         .origin_x = wf_decimal_at(&grid->xs, 0),
                         .origin_y = wf_decimal_at(&grid->ys, 0),
                         .cell_size = grid->cell_size};
}

static bool is_shut_either_way(const wf_footing *footing, wf_cell cell, int axis)
{
    const wf_cell next = wf_cell_moved(cell, axis, 1);
    return wf_can_stand(footing, next) &&
           !(wf_can_step(footing, cell, axis, 1) && wf_can_step(footing, next, axis, -1));
}

wf_status wf_grid_get_bitmaps(const wf_ground *ground, const wf_walker *walker, uint8_t *floor, uint8_t *walls_x,
                              uint8_t *walls_y)
{
    const wf_grid *grid = (const wf_grid *)ground;
    wf_ground_scratch scratch = {0};
    wf_grid_memory *memory = wf_grid_memory_of(&scratch);
    wf_footing footing;
    const wf_status status = memory ? wf_footing_make(grid, memory, walker, &footing) : WF_NO_MEMORY;
    for (int y = 0; status == WF_OK && y < grid->height; y++)
        for (int x = 0; x < grid->width; x++) {
            const wf_cell cell = {x + WF_TILE, y + WF_TILE};
            if (!wf_can_stand(&footing, cell))
                continue;
            const size_t at = (size_t)y * wf_bitmap_stride((uint32_t)grid->width) + (size_t)x / 8;
            const uint8_t bit = (uint8_t)(1 << x % 8);
            floor[at] |= bit;
            if (is_shut_either_way(&footing, cell, 0))
                walls_x[at] |= bit;
            if (is_shut_either_way(&footing, cell, 1))
                walls_y[at] |= bit;
        }
    wf_ground_scratch_free(&scratch);
    return status;
}
