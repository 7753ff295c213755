/* Finds out that barriers seal a goal in, before a search from the start has covered the mesh to learn the same. */
#ifndef WF_NAVMESH_EXACT_POCKET_H
#define WF_NAVMESH_EXACT_POCKET_H

#include "navmesh/exact/cells.h"

/* A zeroed one is ready. */
typedef struct wf_pocket {
    wf_ids cells;
    WF_ARRAY(bool) is_in; /* by cell */
} wf_pocket;

void wf_pocket_free(wf_pocket *pocket);

/* Spreads from the second end over a small share of the mesh. WF_NO_ROUTE if that is all that is joined to it, and the
 * first end is not there. */
wf_status wf_look_for_pocket(wf_pocket *pocket, wf_cells *cells, const wf_bend ends[2]);

#endif
