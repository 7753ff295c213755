/* One thread's working memory for grids. For this folder alone. */
#ifndef WF_GRID_MEMORY_H
#define WF_GRID_MEMORY_H

#include "core/heap.h"
#include "grid/overlay.h"

/* A trip crosses several zones, each with barriers of its own, and its walks are searched by turns. */
enum { WF_OVERLAYS_KEPT = 4 };

typedef struct wf_jump_memory {
    wf_frontier frontier; /* a visit's `via` is the axis and sign of the run that reached it */
    wf_ids pieces;
} wf_jump_memory;

typedef WF_ARRAY(struct wf_bend) wf_bends;

typedef struct wf_wade_memory {
    WF_ARRAY(struct wf_wade_tile *) table, tiles; /* the first `tiles_used` are in the table */
    size_t tiles_used;
    wf_heap heap;
    wf_ids probe;
} wf_wade_memory;

typedef struct wf_grid_memory {
    wf_jump_memory jumps[2]; /* by wf_side */
    wf_wade_memory wade;
    wf_ids cells;                         /* a path, or a flood's stack */
    WF_ARRAY(uint64_t) seen;              /* a set of cells, runs or areas */
    wf_bends bends;                       /* of a walk being smoothed */
    double weights[WF_GRID_MAX_TERRAINS]; /* the last footing's */
    wf_overlay overlays[WF_OVERLAYS_KEPT];
    uint64_t last_used[WF_OVERLAYS_KEPT], clock;
} wf_grid_memory;

/* NULL if there is none to be had. */
wf_grid_memory *wf_grid_memory_of(wf_ground_scratch *scratch);

/* The grid as this walker finds it. It lasts until the next call. */
wf_status wf_grid_view(const wf_grid *grid, wf_grid_memory *memory, const wf_walker *walker, wf_view *view);

#endif
