/* A navmesh whose faces are being cut into convex parts. A side is always divided in both faces that share it, so the
 * mesh stays sound. For this folder alone. */
#ifndef WF_NAVMESH_PARTS_H
#define WF_NAVMESH_PARTS_H

#include "navmesh/exact/plane.h"

typedef struct wf_part {
    uint32_t corner;  /* one of its own */
    uint32_t face;    /* that it was cut from, whose first part has the same number */
    uint32_t sibling; /* the next part of that face, or WF_NONE */
    uint8_t terrain;
} wf_part;

typedef WF_ARRAY(wf_xy) wf_polygon;

typedef struct wf_parts {
    const wf_navmesh *mesh;
    double thinnest; /* nothing thinner is cut off */
    WF_ARRAY(wf_part) parts;
    WF_ARRAY(wf_corner) corners; /* whose `face` is a part */
    wf_points vertices;
    wf_polygon clipped, spare;
    bool failed; /* memory ran out */
} wf_parts;

/* Each face is one part. The caller frees it, even if it has failed. */
wf_parts wf_parts_of(const wf_navmesh *mesh);
void wf_parts_free(wf_parts *cut);

/* Cuts away, as new parts, whatever of a part is outside the shape. If they do not overlap: false, and no change. */
bool wf_parts_trim(wf_parts *cut, uint32_t part, const wf_shape *shape);

/* To an empty mesh, which the caller frees. */
wf_status wf_parts_write(wf_parts *cut, wf_mesh *mesh);

#endif
