/* What the search by labels knows of the network and its two ends. For this folder alone. */
#ifndef WF_PLAN_BOUNDS_H
#define WF_PLAN_BOUNDS_H

#include "hierarchy/plan/stages.h"

/* The start and the goal are numbered after the network's nodes. */
static inline uint32_t wf_end_node(const wf_planner *planner, wf_side side)
{
    return planner->world->network.node_count + side;
}

/* NULL for a junction. */
const wf_zone *wf_node_zone(const wf_planner *planner, uint32_t node);

/* Of a port or an end. */
const wf_spot *wf_node_spot(const wf_planner *planner, const wf_zone *zone, uint32_t node);

/* The ports in the same area as a port or an end: the nodes from `first` up to `end`. */
typedef struct wf_node_range {
    uint32_t first, end;
} wf_node_range;
wf_node_range wf_area_nodes(const wf_planner *planner, const wf_zone *zone, uint32_t node);

/* As the crow flies. */
wf_cost wf_least_walk(const wf_planner *planner, const wf_zone *zone, uint32_t from, uint32_t to);

/* Searches back from the goal, and leaves each node's key at a lower bound of the cost, or the price, from there on. */
void wf_find_bounds(const wf_planner *planner, bool of_price, wf_frontier *bounds);

#endif
