/* A good sequence of cells, by A* over a few points on each edge. It heeds weights, which interval search cannot. */
#ifndef WF_NAVMESH_EXACT_CORRIDOR_H
#define WF_NAVMESH_EXACT_CORRIDOR_H

#include "navmesh/exact/cells.h"
#include "navmesh/exact/necks.h"
#include "navmesh/exact/queue.h"

/* Where a corridor enters a cell. */
typedef struct wf_gate {
    wf_xy right, left;
    wf_xy at; /* where it is crossed */
    uint32_t face, cell;
} wf_gate;

/* The first gate is the start and the last the goal, each with no width. */
typedef WF_ARRAY(wf_gate) wf_gates;

/* A zeroed one is ready. */
typedef struct wf_sampling {
    WF_ARRAY(struct wf_edge_sample) samples;
    WF_ARRAY(wf_banks) banks; /* for each corner of the mesh */
    wf_ids surveyed;          /* for each face, the round in which its banks were filled in */
    uint32_t round;
    wf_queue queue;
} wf_sampling;

typedef struct wf_corridor_def {
    wf_bend ends[2];
    uint32_t points;     /* on each edge; at least 2 */
    double least_weight; /* in the area */
    /* For cells made without the radius: corridors that this radius plainly cannot use are passed over. No other is, so
     * WF_NO_ROUTE is a proof for the radius too. */
    double radius;
} wf_corridor_def;

void wf_sampling_free(wf_sampling *memory);

/* Once for each reset of the cells: WF_OK, WF_NO_ROUTE or WF_NO_MEMORY. */
wf_status wf_find_corridor(wf_sampling *memory, wf_cells *cells, const wf_corridor_def *def, wf_gates *gates);

/* Whether that search came into any of a face's cells from another. */
bool wf_corridor_entered(wf_cells *cells, uint32_t face);

/* Adds the bends of a line of little effort through the gates, and moves their crossings. */
wf_status wf_tighten(const wf_navmesh *mesh, wf_gates *gates, wf_bends *bends);

#endif
