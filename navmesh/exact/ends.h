/* The first step of a walk, or its last, for an end that is not on the cells. */
#ifndef WF_NAVMESH_EXACT_ENDS_H
#define WF_NAVMESH_EXACT_ENDS_H

#include "navmesh/exact/cells.h"
#include "navmesh/exact/queue.h"

/* A zeroed one is ready. */
typedef struct wf_stepping {
    wf_ids walls;
    wf_queue queue;
} wf_stepping;

void wf_stepping_free(wf_stepping *memory);

/* Moves an end, which no barrier holds, to the nearest point of a cell that one straight step reaches without crossing
 * a barrier or a neck. WF_NO_ROUTE if there is none within four radii. */
wf_status wf_step_clear(wf_stepping *memory, wf_cells *cells, wf_bend *end);

#endif
