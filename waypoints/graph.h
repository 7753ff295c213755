/* How waypoints are kept, and their share of the zone interface. For this folder alone. */
#ifndef WF_WAYPOINTS_GRAPH_H
#define WF_WAYPOINTS_GRAPH_H

#include "waypoints/waypoints.h"

/* The points form a k-d tree: the middle one of any range parts the rest of it along an axis. */
typedef struct wf_waypoints {
    wf_ground ground; /* `area_count` is the number of points */
    wf_point *points;
    uint8_t *parting_axes;
} wf_waypoints;

static inline wf_spot wf_waypoint_spot(const wf_waypoints *graph, uint32_t piece)
{
    return (wf_spot){graph->points[piece], piece, piece};
}

/* Puts the points in the tree's order. */
void wf_waypoints_arrange(wf_waypoints *graph);

bool wf_waypoints_locate(const wf_ground *ground, wf_point at, double snap, wf_spot *spot);
bool wf_waypoints_locate_among(const wf_ground *ground, wf_barriers barriers, wf_point at, double snap, wf_spot *spot);

/* Makes the only walk that there is, which goes nowhere. */
wf_status wf_waypoints_stay(wf_walk *walk);

wf_status wf_waypoints_sketch(const wf_ground *ground, const wf_spot *pins, uint32_t pin_count, uint32_t *pin_nodes,
                              wf_sketch **sketch);
void wf_waypoints_destroy_sketch(wf_sketch *sketch);
wf_status wf_waypoints_connect(const wf_sketch *sketch, size_t most_arcs, uint32_t threads, wf_graph *graph);
wf_status wf_waypoints_renumber(wf_sketch *sketch, const uint32_t *rank);
void wf_waypoints_attach(const wf_sketch *sketch, const wf_spot *spot, wf_side side, wf_seeds *seeds);
wf_cost wf_waypoints_direct(const wf_sketch *sketch, const wf_spot *from, const wf_spot *to);
wf_status wf_waypoints_refine(const wf_sketch *sketch, wf_ground_scratch *scratch, const uint32_t *nodes, size_t count,
                              wf_walk *walk);

#endif
