/* The baseline on navmeshes: Detour's own library. Points have z up. */
#ifndef WF_BENCH_DETOUR_H
#define WF_BENCH_DETOUR_H

#include "wayfare.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What one of Detour's tiles can hold. */
enum { WF_DETOUR_CORNERS = 6, WF_DETOUR_MOST_POLYGONS = 32767, WF_DETOUR_MOST_VERTICES = 65534 };

/* Convex and anticlockwise. Neighbours share a side's two vertices. */
typedef struct wf_detour_polygon {
    uint32_t count, corners[WF_DETOUR_CORNERS];
} wf_detour_polygon;

typedef struct wf_detour wf_detour;

/* NULL if Detour cannot take the mesh. */
wf_detour *wf_detour_create(const wf_point *vertices, size_t vertex_count, const wf_detour_polygon *polygons,
                            size_t polygon_count);
void wf_detour_destroy(wf_detour *detour);

/* Locates both ends, finds the corridor and pulls it tight. Gives the length as seen from above, or a negative number
 * if the path falls short of the goal. */
double wf_detour_route(wf_detour *detour, wf_point from, wf_point to);

#ifdef __cplusplus
}
#endif

#endif
