/* One zone's part of the picture. The page is measured in pixels, with y down. */
#ifndef WF_TOOLS_PICTURE_PANEL_H
#define WF_TOOLS_PICTURE_PANEL_H

#include "tools/wayfare/endpoint.h"
#include "tools/wayfare/journey.h"

typedef struct wf_pixel {
    double x, y;
} wf_pixel;

typedef struct wf_panel {
    const wf_plan *plan;
    const char *zone;
    size_t number;
    double left, top, width, height; /* the map's place on the page */

    /* Set by wf_panel_frame: */
    size_t across, down; /* which of the zone's axes run that way on the page */
    bool flipped;        /* `down` runs up the page */
    bool flat;           /* the zone's heights, if any, are not drawn */
    bool graph;          /* its floor is waypoints */
    double centre[2], scale;
    json_t *floor; /* the reply, which the panel owns; NULL if it has too much floor to draw */

    bool goes_under; /* set by wf_panel_draw: a walk passes under another floor */
} wf_panel;

/* Chooses how much of the zone to show round the journey, and fetches that floor. */
wf_status wf_panel_frame(wf_panel *panel, const wf_journey *journey, wf_endpoint *endpoint, wf_error *error);

/* Measured from the map's own top left corner. */
wf_pixel wf_panel_project(const wf_panel *panel, const wf_spot *spot);

bool wf_panel_holds(const wf_panel *panel, const wf_spot *spot);

bool wf_panel_is_clockwise(const wf_panel *panel, const json_t *polygon);

/* The floor, the walks and the marks. */
wf_status wf_panel_draw(FILE *out, wf_panel *panel, const wf_journey *journey, wf_error *error);

#endif
