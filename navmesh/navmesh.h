/* Navmesh ground: convex polygons, on as many storeys as there are. */
#ifndef WF_NAVMESH_NAVMESH_H
#define WF_NAVMESH_NAVMESH_H

#include "navmesh/mesh.h"

typedef struct wf_navmesh_def {
    const wf_mesh *mesh;
    uint32_t up;           /* as in wf_zone_info */
    double baked_radius;   /* clearance that the mesh already leaves */
    const double *weights; /* of each of the WF_TERRAIN_IDS; NULL for all 1 */
} wf_navmesh_def;

/* Copies what it needs. A mesh that is not sound, as one from a damaged file may be, gives WF_BAD_WORLD. */
wf_status wf_navmesh_create(const wf_navmesh_def *def, wf_ground **ground);

#endif
