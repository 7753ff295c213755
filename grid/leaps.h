/* The jump points that follow from a cell, where a tiling's bits say it all. Diagonals are followed at once, so only
 * corners and the goal are ever landed on, and straight runs go 64 cells at a time. For this folder alone. */
#ifndef WF_GRID_LEAPS_H
#define WF_GRID_LEAPS_H

#include "grid/tiles.h"

#define WF_LEAP_STRAIGHT (UINT64_C(1) << 28) /* the cost of a straight step */

/* Its user puts it first in a struct of their own. */
typedef struct wf_leaper {
    const wf_tiling *tiling;
    wf_cost diagonal;
    wf_cell goal;
    /* The way to `cell` goes diagonally first. `run` stands for the axis and sign of its last run. */
    void (*land)(struct wf_leaper *leaper, wf_cell cell, wf_cost cost, uint32_t run);
} wf_leaper;

/* The cost of a diagonal step. */
wf_cost wf_leap_diagonal(const wf_grid *grid);

void wf_leap_from_start(wf_leaper *leaper, wf_cell start);
/* From where an earlier leap landed. */
void wf_leap_on(wf_leaper *leaper, wf_cell at, wf_cost cost, uint32_t run);

#endif
