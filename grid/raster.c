/* A grid's cells, row by row, as one walker finds them. */
#include "core/error.h"
#include "grid/footing.h"
#include "grid/kind.h"

/* A drop that can be taken one way is no wall. */
static bool is_walled(const wf_footing *footing, wf_cell cell, int axis)
{
    const wf_cell next = wf_cell_moved(cell, axis, 1);
    return wf_can_stand(footing, next) && !wf_can_step(footing, cell, axis, 1) && !wf_can_step(footing, next, axis, -1);
}

static uint8_t bits_of_cell(const wf_footing *footing, wf_cell cell)
{
    if (!wf_can_stand(footing, cell))
        return 0;
    return (uint8_t)(WF_RASTER_FLOOR | (is_walled(footing, cell, 0) ? WF_RASTER_WALL_X : 0) |
                     (is_walled(footing, cell, 1) ? WF_RASTER_WALL_Y : 0));
}

wf_status wf_grid_raster(const wf_ground *ground, wf_ground_scratch *scratch, const wf_walker *walker,
                         const wf_storey *storey, wf_raster_fn *visit, void *context)
{
    (void)storey;
    const wf_grid *grid = (const wf_grid *)ground;
    wf_grid_memory *memory = wf_grid_memory_of(scratch);
    if (!memory)
        return WF_NO_MEMORY;
    wf_footing footing;
    WF_TRY(wf_footing_make(grid, memory, walker, &footing));
    uint8_t *cells = wf_allocate(uint8_t, grid->width);
    if (!cells)
        return WF_NO_MEMORY;
    wf_raster_row row = {.width = (uint32_t)grid->width,
                         .height = (uint32_t)grid->height,
                         .cells = cells,
                         .origin = {wf_decimal_at(&grid->xs, 0), wf_decimal_at(&grid->ys, 0)},
                         .cell_size = grid->cell_size,
                         .diagonal = grid->four_way ? 0 : grid->diagonal};
    for (bool going = true; going && row.number < row.height; row.number++) {
        for (int x = 0; x < grid->width; x++)
            cells[x] = bits_of_cell(&footing, (wf_cell){x + WF_TILE, (int)row.number + WF_TILE});
        going = visit(context, &row);
    }
    free(cells);
    return WF_OK;
}
