/* The graph of a navmesh. Its nodes are the vertices at which a walk may turn, points spread along shared sides, and
 * the pins. Any two nodes of one face are joined. For this folder alone. */
#ifndef WF_NAVMESH_SKETCH_H
#define WF_NAVMESH_SKETCH_H

#include "navmesh/surface.h"

typedef enum wf_station_type { WF_AT_WALL_VERTEX, WF_AT_OPEN_VERTEX, WF_ON_SIDE, WF_IN_FACE } wf_station_type;

/* A face that has a node, and its corner for it: the one at the vertex, the one of the side, or any. */
typedef struct wf_seat {
    uint32_t face, corner;
    uint32_t onward; /* the side that leads to the next seat */
} wf_seat;

#define WF_MOST_SEATS 0x3FFFFFFFU

/* Where a node is. The seats at a vertex run anticlockwise, from the wall if there is one. */
typedef struct wf_station {
    wf_point at;
    uint32_t first_seat;
    uint32_t seat_count : 30, type : 2;
} wf_station;

typedef struct wf_mesh_sketch {
    wf_sketch sketch;
    WF_ARRAY(wf_station) stations;
    WF_ARRAY(wf_seat) seats;
    uint32_t *first; /* face f has the nodes members[first[f]] up to members[first[f + 1]] */
    uint32_t *members;
    double spacing; /* a side this long has a node */
} wf_mesh_sketch;

#endif
