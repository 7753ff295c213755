/* The grounds of zones that have no map, which are made of their waypoints. */
#ifndef WF_TABLES_GRAPHS_H
#define WF_TABLES_GRAPHS_H

#include "hierarchy/world/blueprint.h"

typedef struct wf_graph_point {
    wf_site site;    /* z is NaN where it is not given */
    uint32_t number; /* the caller's own */
} wf_graph_point;

typedef WF_ARRAY(wf_graph_point) wf_graph_points;

/* By zone, position and number. */
void wf_graph_points_sort(wf_graph_points *points);

/* Of sorted points: how many from `first` on are in its zone. */
size_t wf_graph_size(const wf_graph_points *points, size_t first);

/* 3 if any point has a z. */
uint32_t wf_graph_axes(const wf_graph_point *points, size_t count);

bool wf_graph_points_coincide(const wf_graph_point *a, const wf_graph_point *b);

/* Adds a ground to the blueprint, and sets the zone's. False when memory runs out. */
bool wf_graph_add_ground(wf_blueprint *blueprint, const wf_graph_point *points, size_t count, wf_zone_def *zone);

#endif
