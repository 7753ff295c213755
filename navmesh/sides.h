/* For this folder alone. */
#ifndef WF_NAVMESH_SIDES_H
#define WF_NAVMESH_SIDES_H

#include "navmesh/surface.h"

/* The nearest point of the side that begins at this corner. Its ends come back exactly. */
static inline wf_xy wf_side_nearest(const wf_navmesh *mesh, uint32_t side, wf_xy at)
{
    const wf_xy from = mesh->corners[side].at, to = mesh->corners[mesh->corners[side].next].at;
    const wf_xy along = wf_xy_minus(to, from);
    const double share = wf_xy_dot(wf_xy_minus(at, from), along) / wf_xy_dot(along, along);
    return share >= 1 ? to : share > 0 ? wf_xy_between(from, to, share) : from;
}

#endif
