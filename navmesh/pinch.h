/* Where a ray passes between two walls that are too close for a disc. For this folder alone. */
#ifndef WF_NAVMESH_PINCH_H
#define WF_NAVMESH_PINCH_H

#include "navmesh/surface.h"

/* The distance along the ray, within its last step, or INFINITY. It adds what it looks at to `work`. */
double wf_ray_pinch(const wf_navmesh *mesh, const wf_ray *ray, double radius, uint64_t *work);

#endif
