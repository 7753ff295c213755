/* Whether a finished walk meets a barrier. */
#include "navmesh/kind.h"

bool wf_navmesh_is_barred(const wf_ground *ground, const wf_point *points, size_t count, const wf_barrier *barriers,
                          size_t barrier_count)
{
    const wf_navmesh *mesh = (const wf_navmesh *)ground;
    wf_point low = {INFINITY, INFINITY, 0}, high = {-INFINITY, -INFINITY, 0};
    for (size_t i = 0; i < count; i++) {
        const wf_xy at = wf_plan_view(mesh, points[i]);
        low = (wf_point){fmin(low.x, at.x), fmin(low.y, at.y), 0};
        high = (wf_point){fmax(high.x, at.x), fmax(high.y, at.y), 0};
    }
    /* The floor may be this far above or below the walk's line. */
    const double doubt = mesh->level ? 0 : WF_HEIGHT_TOLERANCE + mesh->slack;
    for (size_t k = 0; k < barrier_count; k++) {
        if (!wf_barrier_is_near(&barriers[k], low, high, 0))
            continue;
        wf_barrier taller = barriers[k];
        taller.min.z -= doubt;
        taller.max.z += doubt;
        for (size_t i = 0; i < count; i++) {
            const wf_point from = wf_to_ground_axes(points[i - (i > 0)], ground->up),
                           to = wf_to_ground_axes(points[i], ground->up);
            if (wf_barrier_is_near(&taller, from, to, 0) && wf_barrier_meets(&taller, from, to))
                return true;
        }
    }
    return false;
}
