/* The triangles that give a baked polygon its heights. Recast's own sometimes leave gaps, overlap, or have a vertex far
 * from any floor; then they are made again from its other vertices. */
#ifndef WF_DATA_IMPORT_BAKE_DETAIL_H
#define WF_DATA_IMPORT_BAKE_DETAIL_H

#include "data/import/bake/recast.h"

enum { WF_DETAIL_MOST_VERTICES = 256 }; /* Recast names them by a byte */

typedef struct wf_detail {
    uint8_t triangles[2 * WF_DETAIL_MOST_VERTICES][3];
    size_t count;
} wf_detail;

/* Covers the polygon, using its corners and those other vertices that are `trusted`. */
void wf_detail_cover(const wf_recast_polygon *polygon, const bool *trusted, wf_detail *detail);

#endif
