#include "grid/footing.h"

static void reweigh(wf_footing *footing, wf_grid_memory *memory, const wf_walker *walker)
{
    const wf_grid *grid = footing->grid;
    double least = INFINITY, most = 0;
    for (uint32_t i = 0; i < grid->terrain_count; i++) {
        memory->weights[i] = grid->weights[i];
        for (size_t k = 0; k < walker->reweight_count; k++)
            if (walker->reweights[k].terrain == grid->terrain_ids[i])
                memory->weights[i] = walker->reweights[k].weight;
        if (!grid->occurs[i])
            continue;
        footing->choosy |= memory->weights[i] == INFINITY;
        least = fmin(least, memory->weights[i]);
        most = memory->weights[i] < INFINITY ? fmax(most, memory->weights[i]) : most;
    }
    footing->weights = memory->weights;
    footing->least_weight = least < INFINITY ? least : 1;
    footing->most_weight = fmax(most, footing->least_weight);
}

wf_status wf_footing_make(const wf_grid *grid, wf_grid_memory *memory, const wf_walker *walker, wf_footing *footing)
{
    *footing = wf_own_footing(grid);
    if (grid->terrain && walker->reweight_count > 0)
        reweigh(footing, memory, walker);
    if (walker->radius > grid->ground.free_radius) {
        footing->radius = walker->radius / grid->cell_size;
        footing->room = wf_room_needed(grid, walker->radius);
        footing->choosy = true;
    }
    footing->plain = !footing->choosy && !grid->one_way && footing->least_weight == footing->most_weight;
    return wf_grid_view(grid, memory, walker, &footing->view);
}

/* The straight step from a cell that can be stood on to the next; on the backward side, the step back. */
WF_HOT_INLINE bool joins(const wf_footing *footing, wf_cell near, int axis, int sign, wf_side side)
{
    const wf_grid *grid = footing->grid;
    const wf_cell far = wf_cell_moved(near, axis, sign);
    if (!(axis ? wf_opens_y(&footing->view.tiling, near, sign) : wf_opens_x(&footing->view.tiling, near, sign)))
        return false;
    if (grid->one_way && !(side == WF_FORWARD ? wf_slope_allows(grid, near, far) : wf_slope_allows(grid, far, near)))
        return false;
    return !footing->choosy || (wf_cell_weight(footing, far) < INFINITY &&
                                (!footing->room || wf_fits_step(grid, near, axis, sign, footing->room)));
}

unsigned wf_exits(const wf_footing *footing, wf_cell cell, wf_side side)
{
    unsigned exits = (unsigned)joins(footing, cell, 0, 1, side) | (unsigned)joins(footing, cell, 1, 1, side) << 2 |
                     (unsigned)joins(footing, cell, 0, -1, side) << 4 |
                     (unsigned)joins(footing, cell, 1, -1, side) << 6;
    if (footing->grid->four_way)
        return exits;
    const unsigned between = exits << 1 & (exits >> 1 | exits << 7) & 0xAA;
    /* At a cell that is neither corner nor seam, two open straight steps mean an open diagonal. */
    if (!footing->choosy && !wf_is_mark(&footing->view.tiling, cell))
        return exits | between;
    for (unsigned left = between; left; left &= left - 1) {
        const int heading = wf_lowest_bit(left);
        const wf_cell step = wf_heading(heading);
        if (joins(footing, wf_cell_moved(cell, 0, step.x), 1, step.y, side) &&
            joins(footing, wf_cell_moved(cell, 1, step.y), 0, step.x, side))
            exits |= 1U << heading;
    }
    return exits;
}
