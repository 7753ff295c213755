/* Takes convex shapes out of a face, and leaves the rest in convex pieces. */
#ifndef WF_NAVMESH_EXACT_CARVE_H
#define WF_NAVMESH_EXACT_CARVE_H

#include "navmesh/exact/plane.h"

/* A corner of a piece, and the side from it to the next. Cuts make vertices and lines, numbered after the mesh's. */
typedef struct wf_rim {
    wf_xy at;
    uint32_t vertex;
    uint32_t line; /* the mesh's corner whose side this is part of; or a cut, whose other bank is `line ^ 1` */
} wf_rim;
typedef WF_ARRAY(wf_rim) wf_rims;

typedef struct wf_piece {
    uint32_t first, count; /* its rims */
} wf_piece;

/* A zeroed one is ready for wf_carving_reset. */
typedef struct wf_carving {
    wf_rims rims;
    WF_ARRAY(wf_piece) pieces;
    uint32_t vertex_count, line_count; /* over all faces since the reset */
    double slack;                      /* nothing thinner is cut off */
    bool failed;                       /* memory ran out */
} wf_carving;

void wf_carving_reset(wf_carving *carving, const wf_navmesh *mesh, double slack);
void wf_carving_free(wf_carving *carving);

/* Begins again, with the whole face as the only piece. */
void wf_carving_begin(wf_carving *carving, const wf_navmesh *mesh, uint32_t face);

/* Returns whether anything is left. */
bool wf_carve(wf_carving *carving, const wf_shape *shape);

#endif
