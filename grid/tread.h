/* What the two halves of free movement share. For this folder alone. */
#ifndef WF_GRID_TREAD_H
#define WF_GRID_TREAD_H

#include "core/tread.h"
#include "grid/footing.h"
#include "grid/footprint.h"

static inline wf_barriers wf_tread_barriers(const wf_tread *tread)
{
    return (wf_barriers){tread->walker.barriers, tread->walker.barrier_count};
}

/* It leaves the barriers out: they are few, and change from step to step. With no memory, it is anybody's. */
static inline wf_footing wf_tread_footing(const wf_tread *tread)
{
    wf_footing footing = wf_own_footing((const wf_grid *)tread->ground);
    if (tread->walker.reweight_count == 0 && tread->walker.radius <= tread->ground->free_radius)
        return footing;
    wf_walker unbarred = tread->walker;
    unbarred.barrier_count = 0;
    wf_grid_memory *memory = wf_grid_memory_of(tread->scratch);
    if (memory)
        (void)wf_footing_make(footing.grid, memory, &unbarred, &footing);
    return footing;
}

static inline bool wf_tread_opens(const wf_tread *tread, const wf_footing *footing, wf_cell cell, int axis, int sign)
{
    return wf_can_step(footing, cell, axis, sign) &&
           !wf_cell_is_barred(footing->grid, wf_tread_barriers(tread), wf_cell_moved(cell, axis, sign));
}

wf_status wf_grid_detour(wf_tread *tread, const wf_spot *from, const wf_spot *to, double most, double *effort);

#endif
