/* The edge of a shape, seen from above: its outline, and the contours at which a sloping floor enters its heights.
 * For this folder alone. */
#ifndef WF_NAVMESH_SHAPES_CURVES_H
#define WF_NAVMESH_SHAPES_CURVES_H

#include "navmesh/surface.h"

/* A straight line from `from` to `to`; or, with a radius, the arc, a quarter circle at most, that has that line as its
 * chord. The shape lies to its left. A share, from 0 to 1, names a point of it. */
typedef struct wf_curve {
    wf_xy from, to, centre;
    double radius;
} wf_curve;
typedef WF_ARRAY(wf_curve) wf_curves;

wf_xy wf_curve_point(const wf_curve *curve, double share);
wf_xy wf_curve_outwards(const wf_curve *curve, double share);

/* Writes the shares, between 0 and 1, at which the whole line or circle of `other` crosses. Returns up to 2. */
size_t wf_curve_crossings(const wf_curve *curve, const wf_curve *other, double *shares);

/* Appends at least those parts of the shape's edge that pass over a face. False if memory runs out. */
bool wf_curves_over_face(const wf_navmesh *mesh, uint32_t face, const wf_barrier *shape, wf_curves *curves);

#endif
