/* The navmesh's share of the zone interface, each as core/ground.h describes it. For this folder alone. */
#ifndef WF_NAVMESH_KIND_H
#define WF_NAVMESH_KIND_H

#include "navmesh/surface.h"

bool wf_navmesh_locate(const wf_ground *ground, wf_point at, double snap, wf_spot *spot);
void wf_navmesh_visit_floor(const wf_ground *ground, const double *rect, wf_floor_fn *visit, void *context);

/* `scratch` is the search's own part: see wf_navmesh_scratch. */
wf_status wf_navmesh_search(const wf_ground *ground, wf_ground_scratch *scratch, wf_walk *walk);

void wf_navmesh_raycast(const wf_ground *ground, wf_move *move);
void wf_navmesh_slide(const wf_ground *ground, wf_move *move);
wf_status wf_navmesh_random_spot(const wf_ground *ground, const wf_spot *centre, double distance, uint64_t seed,
                                 wf_spot *spot);

#endif
