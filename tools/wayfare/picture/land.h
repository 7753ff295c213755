/* Drawing a grid's terrain, heights and cliffs, from a reply of `cells`. */
#ifndef WF_TOOLS_PICTURE_LAND_H
#define WF_TOOLS_PICTURE_LAND_H

#include "tools/wayfare/picture/panel.h"

/* The terrain and the heights, which go under a search's shading. */
void wf_land_draw(FILE *out, const wf_panel *panel);

void wf_land_draw_cliffs(FILE *out, const wf_panel *panel);

#endif
