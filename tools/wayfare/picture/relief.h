/* Drawing a 3D zone: higher floor is lighter, and a walk is dotted where it passes under another floor. */
#ifndef WF_TOOLS_PICTURE_RELIEF_H
#define WF_TOOLS_PICTURE_RELIEF_H

#include "tools/wayfare/picture/storeys.h"

void wf_relief_draw_floor(FILE *out, const wf_panel *panel, const wf_storeys *storeys);

/* The stretches of a walk that are under another floor, or else those that are not. Returns whether there were any. */
bool wf_relief_draw_walk(FILE *out, const wf_panel *panel, const wf_storeys *storeys, const json_t *points,
                         bool hidden);

/* Which shade is which height. The width is 0 for level floor, which needs no key. `at` is the left middle. */
double wf_relief_key_width(const wf_panel *panel, const wf_storeys *storeys);
void wf_relief_draw_key(FILE *out, const wf_panel *panel, const wf_storeys *storeys, wf_pixel at);

#endif
