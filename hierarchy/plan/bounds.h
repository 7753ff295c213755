/* What the search by labels knows of the network and its two ends. For this folder alone. */
#ifndef WF_PLAN_BOUNDS_H
#define WF_PLAN_BOUNDS_H

#include "hierarchy/plan/stages.h"
#include "index/potential.h"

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

/* Lower bounds of the cost, or the price, from each node of the network to the goal, worked out as they are asked for.
 * A zeroed one is ready. */
typedef struct wf_bounds {
    wf_planner *planner;
    bool of_price;
    const wf_index *index; /* of the network; without one, `frontier` holds a search back from the goal */
    wf_potential potential;
    wf_frontier *frontier;
    wf_cost ceiling; /* that search goes no further, and this is the bound of all beyond */
    int64_t credit;  /* how many more ways the search for prices may look at */
} wf_bounds;

/* Between them, these borrow the planner's frontiers and its backward climb of the network. Bounds of cost are
 * consistent, and stay as they are. Those of price rise with the number of times that they are asked for. */
wf_status wf_begin_cost_bounds(wf_planner *planner, int64_t budget, wf_bounds *bounds);
void wf_begin_price_bounds(wf_planner *planner, wf_bounds *bounds);
void wf_bounds_free(wf_bounds *bounds);

/* WF_NO_COST proves that no way leads to the goal. */
wf_cost wf_bound_at(wf_bounds *bounds, uint32_t node);

#endif
