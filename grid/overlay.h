/* A grid with some cells taken out: the ground's tiles, but for copies of those that differ. For this folder alone. */
#ifndef WF_GRID_OVERLAY_H
#define WF_GRID_OVERLAY_H

#include "grid/tiles.h"

/* What a search sees. Every corner is marked, and so may be cells that are corners no longer. */
typedef struct wf_view {
    wf_tiling tiling;
    uint32_t mark_count, run_count; /* including the numbers that changed tiles left behind */
} wf_view;

/* What an overlay is laid on: a grid's own tiles, or those of one of its sketches. */
typedef struct wf_underlay {
    const wf_grid *grid;
    const wf_tiling *tiling;
    uint64_t key; /* tells a sketch's tiles from all others */
} wf_underlay;

/* A zeroed one is ready. It keeps its memory from one use to the next. */
typedef struct wf_overlay {
    wf_view view;
    uint64_t ground_key;           /* of the ground whose tiles the table lists */
    WF_ARRAY(wf_barrier) barriers; /* that are laid; none if laying them failed */
    WF_ARRAY(double) corners;      /* of their polygons, one after another */
    WF_ARRAY(const wf_tile *) table;
    wf_ids changed;             /* where the table differs from the ground's */
    WF_ARRAY(wf_tile *) copies; /* the first `copies_used` are in the table */
    size_t copies_used;
} wf_overlay;

/* These two need at least one barrier. */
bool wf_overlay_shows(const wf_overlay *overlay, wf_underlay under, wf_barriers barriers);
wf_status wf_overlay_lay(wf_overlay *overlay, wf_underlay under, wf_barriers barriers);

void wf_overlay_free(wf_overlay *overlay);

#endif
