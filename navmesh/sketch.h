/* The graph of a navmesh. Its nodes are the vertices at which a walk may turn, points spread along shared sides, and
 * the pins. Any two nodes of one face are joined. For this folder alone. */
#ifndef WF_NAVMESH_SKETCH_H
#define WF_NAVMESH_SKETCH_H

#include "navmesh/surface.h"

typedef enum wf_station_type { WF_AT_VERTEX, WF_ON_SIDE, WF_IN_FACE } wf_station_type;

/* Where a node is. */
typedef struct wf_station {
    wf_point at;
    uint32_t corner; /* one at its vertex, one of its side, or any of its face */
    wf_station_type type;
} wf_station;

typedef struct wf_mesh_sketch {
    wf_sketch sketch;
    WF_ARRAY(wf_station) stations;
    uint32_t *first; /* face f has the nodes members[first[f]] up to members[first[f + 1]] */
    uint32_t *members;
    double spacing; /* between the nodes of a long side */
} wf_mesh_sketch;

#endif
