/* Recast, as C sees it: one tile's triangles in, its polygons out. All lengths are in cells, from the corner of the
 * tile's margin, and points are x, height and y, as Recast has them. */
#ifndef WF_DATA_IMPORT_BAKE_RECAST_H
#define WF_DATA_IMPORT_BAKE_RECAST_H

#include "wayfare.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    WF_TILE_CELLS = 128,
    WF_NOTCHES_A_CELL = 4, /* heights are counted in notches */
    /* What Recast's bit fields can hold: */
    WF_RECAST_MOST_NOTCHES = 8191,
    WF_RECAST_MOST_HEADROOM = 255,
    WF_RECAST_MOST_RADIUS = 127,
    WF_RECAST_MOST_AREAS = 63,
    WF_RECAST_MOST_STOREYS = 62,
    WF_RECAST_CORNERS = 6
};

typedef struct wf_recast_agent {
    int radius, margin; /* cells */
    int height, step;   /* notches */
} wf_recast_agent;

typedef struct wf_recast_polygon {
    const float *vertices; /* its corners, then the other vertices of its detail */
    uint32_t corner_count, vertex_count;
    const uint8_t *triangles; /* four bytes each, of which the first three are vertices */
    uint32_t triangle_count;
    uint32_t beyond[WF_RECAST_CORNERS]; /* each side's neighbour in this tile, or UINT32_MAX */
    uint8_t area;
} wf_recast_polygon;

typedef struct wf_recast_tile {
    wf_recast_agent agent;
    const float *triangles; /* nine numbers each */
    const uint8_t *areas;   /* of each; 0 where it cannot be walked on */
    int triangle_count;
    wf_status (*take)(void *context, const wf_recast_polygon *polygon);
    void *context;
} wf_recast_tile;

/* Passes each polygon to `take`, or none. WF_TOO_LARGE for too many storeys; WF_INTERNAL, with Recast's own
 * complaint, if it cannot make the tile whole. Only WF_INTERNAL sets `error`. */
wf_status wf_recast_bake(const wf_recast_tile *tile, wf_error *error);

#ifdef __cplusplus
}
#endif

#endif
