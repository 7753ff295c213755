/* The waypoint graph: every zone's gates, joined by the zones' passages and by the links. */
#ifndef WF_WORLD_NETWORK_H
#define WF_WORLD_NETWORK_H

#include "hierarchy/world/make.h"
#include "index/index.h"

/* Its costs count about a microsecond each. */
#define WF_COSTS_A_SECOND 1048576.0

/* What a way is: the number of a passage of its zone's chart, or of a link, with these flags. */
#define WF_WAY_LINK 0x80000000U
#define WF_WAY_REVERSED 0x40000000U
#define WF_WAY_NUMBER 0x3FFFFFFFU

typedef struct wf_way {
    uint32_t other; /* the node at its far end */
    uint32_t what;
    wf_cost cost;
} wf_way;

typedef struct wf_network {
    uint32_t node_count;
    uint32_t *node_zones;
    /* For each side, node n's ways are ways[first[n]] up to ways[first[n + 1]]: those that leave it, or reach it.
     * An unindexed zone has no passages. */
    uint32_t *first[2];
    wf_way *ways[2];
    /* It takes walks in unindexed zones to be free, and so is a lower bound there. NULL if too tangled. */
    wf_index *index;
    uint32_t *rank_nodes;
} wf_network;

/* Fills in the world's network, and where each zone's nodes begin. */
wf_status wf_network_make(wf_world *world, const wf_make_options *options);
void wf_network_free(wf_network *network);

static inline wf_cost wf_cost_of_seconds(double seconds)
{
    const double cost = seconds * WF_COSTS_A_SECOND + 0.5;
    return cost < (double)WF_NO_COST ? (wf_cost)(int64_t)cost : WF_NO_COST;
}

#endif
