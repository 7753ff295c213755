#include "grid/memory.h"

static void release(void *memory)
{
    wf_grid_memory *own = memory;
    for (size_t i = 0; i < WF_COUNT_OF(own->jumps); i++) {
        wf_frontier_free(&own->jumps[i].frontier);
        wf_array_free(&own->jumps[i].pieces);
    }
    for (size_t i = 0; i < WF_OVERLAYS_KEPT; i++)
        wf_overlay_free(&own->overlays[i]);
    for (size_t i = 0; i < own->wade.tiles.count; i++)
        free(own->wade.tiles.items[i]);
    wf_array_free(&own->wade.tiles);
    wf_array_free(&own->wade.table);
    wf_array_free(&own->wade.heap);
    wf_array_free(&own->wade.probe);
    wf_array_free(&own->cells);
    wf_array_free(&own->seen);
    wf_array_free(&own->bends);
    free(own);
}

wf_grid_memory *wf_grid_memory_of(wf_ground_scratch *scratch)
{
    if (!scratch->memory)
        *scratch = (wf_ground_scratch){calloc(1, sizeof(wf_grid_memory)), release};
    return scratch->memory;
}

wf_status wf_grid_view(const wf_grid *grid, wf_grid_memory *memory, const wf_walker *walker, wf_view *view)
{
    *view = (wf_view){grid->tiling, grid->corner_count, grid->run_count};
    if (walker->barrier_count == 0)
        return WF_OK;
    const wf_underlay under = {grid, &grid->tiling, 0};
    const wf_barriers barriers = {walker->barriers, walker->barrier_count};
    size_t slot = 0, oldest = 0;
    for (; slot < WF_OVERLAYS_KEPT && !wf_overlay_shows(&memory->overlays[slot], under, barriers); slot++)
        if (memory->last_used[slot] < memory->last_used[oldest])
            oldest = slot;
    if (slot == WF_OVERLAYS_KEPT) {
        slot = oldest;
        if (wf_overlay_lay(&memory->overlays[slot], under, barriers) != WF_OK)
            return WF_NO_MEMORY;
    }
    memory->last_used[slot] = ++memory->clock;
    *view = memory->overlays[slot].view;
    return WF_OK;
}
