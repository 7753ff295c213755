/* What a walker must keep out of, as convex shapes. Round parts become polygons that lie outside their circles. */
#ifndef WF_NAVMESH_EXACT_SHAPES_H
#define WF_NAVMESH_EXACT_SHAPES_H

#include "navmesh/exact/plane.h"
#include "navmesh/exact/sieve.h"

/* Everything within `radius` of a wall. */
void wf_shape_round_wall(wf_xy a, wf_xy b, double radius, wf_shape *shape);

typedef struct wf_barring {
    const wf_navmesh *mesh;
    const wf_barrier *barriers;
    size_t count;
    wf_xy ends[2];         /* no polygon takes in one of these that its circle leaves out */
    const wf_sieve *sieve; /* of these barriers; may be NULL */
} wf_barring;

/* Returns whether to go on. */
typedef bool wf_shape_fn(void *context, const wf_shape *shape);

/* Visits shapes that together cover the barred parts of a face, each grown by `margin`. False if it was stopped. */
bool wf_visit_barred(const wf_barring *barring, uint32_t face, double margin, wf_shape_fn *visit, void *context);

#endif
