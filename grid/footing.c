#include "grid/footing.h"

wf_status wf_footing_make(const wf_grid *grid, wf_grid_memory *memory, const wf_walker *walker, wf_footing *footing)
{
    *footing = (wf_footing){.grid = grid, .least_weight = 1, .plain = true};
    return wf_grid_view(grid, memory, walker, &footing->view);
}

bool wf_can_stand(const wf_footing *footing, wf_cell cell)
{
    return wf_is_floor(&footing->view.tiling, cell);
}

double wf_cell_weight(const wf_footing *footing, wf_cell cell)
{
    (void)cell;
    return footing->least_weight;
}

bool wf_can_step(const wf_footing *footing, wf_cell from, int axis, int sign)
{
    return axis ? wf_opens_y(&footing->view.tiling, from, sign) : wf_opens_x(&footing->view.tiling, from, sign);
}

unsigned wf_exits(const wf_footing *footing, wf_cell cell, wf_side side)
{
    (void)side;
    unsigned exits = 0;
    for (int heading = 0; heading < WF_HEADING_COUNT; heading++) {
        const wf_cell step = wf_heading(heading);
        const bool open =
            heading % 2 ? !footing->grid->four_way && wf_opens_diagonal(&footing->view.tiling, cell, step.x, step.y)
                        : wf_can_step(footing, cell, step.x == 0, step.x + step.y);
        exits |= (unsigned)open << heading;
    }
    return exits;
}
