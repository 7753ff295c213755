/* Baked polygons on their way to being mended: one tile's, or all of them. */
#ifndef WF_DATA_IMPORT_BAKE_PATCH_H
#define WF_DATA_IMPORT_BAKE_PATCH_H

#include "data/import/bake/shapes.h"
#include "navmesh/mend/mend.h"

/* A side that lies on its tile's border. */
typedef struct wf_hem {
    uint32_t face, side; /* `side` is a place in `corners` */
    uint32_t line;       /* twice the count of tiles before it, plus 1 if it runs along x */
    bool ends_tile;      /* the tile is before the line, not after it */
    double low, high;    /* how far along the line it runs */
} wf_hem;

typedef struct wf_patch {
    wf_faces faces; /* no two share a vertex */
    wf_relief relief;
    wf_seams seams;
    WF_ARRAY(wf_hem) hems;
} wf_patch;

/* These give false when memory runs out. */
bool wf_patch_append(wf_patch *whole, const wf_patch *part);
/* Adds a seam wherever hems face each other with their surfaces within `gap` in height. */
bool wf_patch_sew(wf_patch *patch, double gap);

void wf_patch_free(wf_patch *patch);

/* False unless the face is over or under the point. */
bool wf_surface_height(const wf_faces *faces, const wf_relief *relief, uint32_t face, wf_point at, double *height);

#endif
