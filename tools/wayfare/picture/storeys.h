/* A 3D floor seen from above: which piece lies over which, and which sides are walls. */
#ifndef WF_TOOLS_PICTURE_STOREYS_H
#define WF_TOOLS_PICTURE_STOREYS_H

#include "tools/wayfare/picture/panel.h"

typedef struct wf_corner {
    wf_pixel at;
    double height;
    bool walled; /* the side from here to the next corner has no floor beyond it */
} wf_corner;

/* Convex, and clockwise on the page. */
typedef struct wf_piece {
    wf_corner *corners;
    size_t count;
    wf_pixel min, max;
    double order;
    bool raised, covered; /* other floor lies under it; over it */
} wf_piece;

typedef struct wf_storeys {
    wf_corner *corners;
    wf_piece *pieces; /* each comes after those that it hides */
    size_t corner_count, count;
    double lowest, highest;
    double slack; /* heights this close are the same */
} wf_storeys;

/* From the panel's floor. Free the result either way. */
wf_status wf_storeys_read(wf_storeys *storeys, const wf_panel *panel, wf_error *error);
void wf_storeys_free(wf_storeys *storeys);

wf_corner wf_corner_read(const wf_panel *panel, const json_t *point);
wf_corner wf_corner_between(wf_corner a, wf_corner b, double share);

/* Whether there is floor above the floor that is nearest in height to the point. */
bool wf_storeys_hide(const wf_storeys *storeys, wf_corner point);

#endif
