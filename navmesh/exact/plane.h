/* Points, segments and convex shapes, as seen from above. */
#ifndef WF_NAVMESH_EXACT_PLANE_H
#define WF_NAVMESH_EXACT_PLANE_H

#include "navmesh/surface.h"

/* The half of the plane in which dot(normal, point) is at most `offset`. The normal has length 1. */
typedef struct wf_half {
    wf_xy normal;
    double offset;
} wf_half;

/* A barrier's sides, the tangents of its round parts, and a triangle and two contours to narrow it. */
#define WF_SHAPE_HALVES (WF_BARRIER_MAX_CORNERS + 32)

/* What some halves have in common. */
typedef struct wf_shape {
    uint32_t count;
    wf_half halves[WF_SHAPE_HALVES];
} wf_shape;

static inline double wf_half_excess(const wf_half *half, wf_xy at)
{
    return wf_xy_dot(half->normal, at) - half->offset;
}

/* Of length 1, between distinct points. */
static inline wf_xy wf_heading(wf_xy from, wf_xy to)
{
    const double scale = 1 / wf_xy_distance(from, to);
    return (wf_xy){(to.x - from.x) * scale, (to.y - from.y) * scale};
}

static inline wf_xy wf_nearest_between(wf_xy a, wf_xy b, wf_xy at)
{
    const wf_xy along = wf_xy_minus(b, a);
    const double ahead = wf_xy_dot(along, wf_xy_minus(at, a)), whole = wf_xy_dot(along, along);
    return ahead <= 0 ? a : ahead >= whole ? b : wf_xy_between(a, b, ahead / whole);
}

static inline bool wf_is_near_segment(wf_xy a, wf_xy b, wf_xy at, double distance)
{
    const wf_xy gap = wf_xy_minus(wf_nearest_between(a, b, at), at);
    return wf_xy_dot(gap, gap) < distance * distance;
}

/* Whether `at` is more than `margin` to the left of the line from a to b. */
static inline bool wf_is_left_by(wf_xy a, wf_xy b, wf_xy at, double margin)
{
    const wf_xy along = wf_xy_minus(b, a);
    const double left = wf_xy_cross(along, wf_xy_minus(at, a));
    return left > 0 && left * left > margin * margin * wf_xy_dot(along, along);
}

/* Whether the line through a and b passes between the two points, and more than `margin` from each. */
static inline bool wf_line_parts(wf_xy a, wf_xy b, wf_xy one, wf_xy other, double margin)
{
    return (wf_is_left_by(a, b, one, margin) && wf_is_left_by(b, a, other, margin)) ||
           (wf_is_left_by(b, a, one, margin) && wf_is_left_by(a, b, other, margin));
}

#endif
