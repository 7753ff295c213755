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
    struct wf_legend *legend; /* told of what is drawn */
    const char *zone;
    size_t number;
    size_t twin; /* the number of an earlier panel with the same view, whose ground is used again; or 0 */
    double left, top, width, height; /* the map's place on the page */
    bool close_up;                   /* it is not widened to take in landmarks */

    /* Set by wf_panel_frame: */
    size_t across, down; /* which of the zone's axes run that way on the page */
    bool flipped;        /* `down` runs up the page */
    bool flat;           /* it has no storeys */
    bool graph;          /* its floor is waypoints */
    double cell_size;    /* 0 unless it is a grid */
    double centre[2], scale;
    json_t *floor; /* the reply, which the panel owns; NULL if it has too much floor to draw */
    json_t *cells; /* likewise; NULL but for a grid with terrain, heights or thin walls */
} wf_panel;

/* Chooses how much of the zone to show round the journey, and fetches that floor. Release it either way. */
wf_status wf_panel_frame(wf_panel *panel, const wf_journey *journey, wf_endpoint *endpoint, wf_error *error);
void wf_panel_release(wf_panel *panel);

/* Measured from the map's own top left corner. */
wf_pixel wf_panel_project(const wf_panel *panel, const wf_spot *spot);

wf_pixel wf_panel_project_nth(const wf_panel *panel, const json_t *points, size_t index);

/* Writes the points as a path's data. */
void wf_panel_trace(FILE *out, const wf_panel *panel, const json_t *points, bool backwards);

bool wf_panel_holds(const wf_panel *panel, const wf_spot *spot);

bool wf_panel_is_clockwise(const wf_panel *panel, const json_t *polygon);

/* The floor, the walks and the marks. */
wf_status wf_panel_draw(FILE *out, wf_panel *panel, const wf_journey *journey, wf_error *error);

#endif
