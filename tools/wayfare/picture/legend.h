/* The key at the foot of a page, which explains only what the panels have drawn. */
#ifndef WF_TOOLS_PICTURE_LEGEND_H
#define WF_TOOLS_PICTURE_LEGEND_H

#include "tools/wayfare/picture/page.h"

enum { WF_MOST_SWATCHES = 24 }; /* further terrains are drawn, but not named */

typedef struct wf_swatch {
    const char *colour;
    wf_words meaning;
} wf_swatch;

typedef struct wf_legend {
    bool links, roads, goes_under, searched, obstacles, blocks, heights, cliffs, drops;
    wf_swatch terrains[WF_MOST_SWATCHES];
    size_t terrain_count;
} wf_legend;

void wf_legend_add_terrain(wf_legend *legend, const wf_swatch *swatch);

/* Lengthens the page. `plan` is NULL where no journey is drawn. */
void wf_legend_draw(wf_page *page, const wf_legend *legend, const wf_plan *plan);

#endif
