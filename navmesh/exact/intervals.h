/* The shortest line over the cells, by interval search. */
#ifndef WF_NAVMESH_EXACT_INTERVALS_H
#define WF_NAVMESH_EXACT_INTERVALS_H

#include "navmesh/exact/cells.h"
#include "navmesh/exact/queue.h"

/* A zeroed one is ready. */
typedef struct wf_intervals {
    WF_ARRAY(struct wf_root) roots;
    WF_ARRAY(struct wf_cone) cones;
    WF_ARRAY(double) sweeps; /* two for an edge */
    wf_ids spare_cones;
    wf_ids vertex_rounds;
    WF_ARRAY(double) vertex_lengths; /* of the shortest line that has turned at each vertex */
    uint32_t round;
    wf_queue queue;
} wf_intervals;

void wf_intervals_free(wf_intervals *memory);

/* Once for each reset of the cells. Adds the bends between the ends: WF_OK, WF_NO_ROUTE or WF_NO_MEMORY. */
wf_status wf_shortest_line(wf_intervals *memory, wf_cells *cells, const wf_bend ends[2], wf_bends *bends);

#endif
