/* Where a ray first meets a barrier. Round shapes are met as they are, not as polygons. For this folder alone. */
#ifndef WF_NAVMESH_TOUCH_H
#define WF_NAVMESH_TOUCH_H

#include "navmesh/surface.h"

typedef struct wf_touch {
    const wf_barrier *barrier; /* NULL if none was met */
    double distance;           /* along the ray */
    wf_xy normal;              /* pointing out of the barrier */
} wf_touch;

/* Within the ray's last step. */
wf_touch wf_ray_touch(const wf_navmesh *mesh, const wf_ray *ray, wf_barriers barriers);

/* How far to keep from a wall or barrier: a point on it might be found again on its other side. */
static inline double wf_navmesh_skin(const wf_navmesh *mesh)
{
    return fmax(1e-3, 16 * mesh->slack);
}

#endif
