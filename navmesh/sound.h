/* Checks a mesh against what mesh.h promises, so that no query needs to. For this folder alone. */
#ifndef WF_NAVMESH_SOUND_H
#define WF_NAVMESH_SOUND_H

#include "navmesh/surface.h"

/* Whether the counts agree, every number is finite and every id names something. */
bool wf_mesh_is_well_formed(const wf_mesh *mesh);

/* Finds each corner's twin. WF_BAD_WORLD unless the faces are convex, neighbours agree and each vertex has one fan. */
wf_status wf_navmesh_join_faces(wf_navmesh *mesh, const uint32_t *across);

#endif
