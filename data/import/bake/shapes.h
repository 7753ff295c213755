/* The geometry of single triangles and faces. */
#ifndef WF_DATA_IMPORT_BAKE_SHAPES_H
#define WF_DATA_IMPORT_BAKE_SHAPES_H

#include "data/import/bake/bins.h"

typedef struct wf_triangle {
    wf_point corners[3];
} wf_triangle;

/* Twice the area seen from above; negative if the three run clockwise. */
static inline double wf_ground_turn(wf_point a, wf_point b, wf_point c)
{
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

static inline wf_triangle wf_triangle_of(const wf_point *vertices, const uint32_t *ids)
{
    return (wf_triangle){{vertices[ids[0]], vertices[ids[1]], vertices[ids[2]]}};
}

/* Twice as long as the area, and upward if the corners run anticlockwise. */
wf_point wf_triangle_normal(const wf_triangle *triangle);

/* False unless the triangle is over or under the point. */
bool wf_triangle_height(const wf_triangle *triangle, wf_point at, double *height);

/* The bounds of the part that lies in a box. False if none does. */
bool wf_triangle_clip(const wf_triangle *triangle, wf_box box, wf_box *inside);

/* Cuts a face of 3 to WF_MESH_MAX_CORNERS corners, convex or not, into count - 2 triangles of the same winding. */
void wf_cut_face(const wf_point *vertices, const uint32_t *corners, uint32_t count, uint32_t *triangles);

#endif
