/* Turns a walk by steps into straight lines at any angle. See docs/smooth-paths.md. */
#include "grid/kind.h"
#include "grid/smooth/cord.h"

static bool thread(wf_cord *cord, const wf_point *turns, size_t count)
{
    if (!wf_array_reserve(cord->bends, count))
        return false;
    wf_bend *bends = cord->bends->items;
    for (uint32_t i = 0; i < count; i++) {
        bends[i] = (wf_bend){.cell = wf_centre_cell(cord->footing->grid, turns[i]),
                             .previous = i > 0 ? i - 1 : WF_NONE,
                             .next = i + 1 < count ? i + 1 : WF_NONE};
        if (i > 0)
            bends[i].line = wf_beeline_measure(cord->footing, bends[i - 1].cell, bends[i].cell);
    }
    cord->bends->count = count;
    return true;
}

static wf_status hand_over(const wf_cord *cord, size_t first, wf_walk *walk)
{
    const wf_grid *grid = cord->footing->grid;
    wf_beeline sum = {0};
    walk->points->count = first;
    for (uint32_t at = 0; at != WF_NONE; at = wf_bend_at(cord, at)->next) {
        if (!wf_array_push(walk->points, wf_cell_centre(grid, wf_bend_at(cord, at)->cell)))
            return WF_NO_MEMORY;
        wf_beeline_add(&sum, &wf_bend_at(cord, at)->line);
    }
    /* Only rounding can make these greater than they were. */
    walk->length = fmin(walk->length, sum.length * grid->ground.grain);
    walk->effort = fmin(walk->effort, sum.effort * grid->ground.grain);
    return WF_OK;
}

wf_status wf_grid_smooth(const wf_ground *ground, wf_ground_scratch *scratch, size_t first, wf_walk *walk)
{
    const size_t count = walk->points->count - first;
    if (count < 2)
        return WF_OK;
    wf_grid_memory *memory = wf_grid_memory_of(scratch);
    wf_footing footing;
    if (!memory)
        return WF_NO_MEMORY;
    const wf_status status = wf_footing_make((const wf_grid *)ground, memory, &walk->walker, &footing);
    if (status != WF_OK)
        return status;
    wf_cord cord = {&footing, &walk->walker, &memory->bends, false};
    if (!thread(&cord, walk->points->items + first, count))
        return WF_NO_MEMORY;
    wf_cord_thin(&cord);
    wf_cord_reroute(&cord);
    wf_cord_tighten(&cord);
    return cord.failed ? WF_NO_MEMORY : hand_over(&cord, first, walk);
}
