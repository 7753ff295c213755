/* The waypoint graph: every zone's gates and every junction, joined by passages, links and roads. It holds every way
 * that anyone might take; what each costs one traveller is for a profile to say. */
#ifndef WF_WORLD_NETWORK_H
#define WF_WORLD_NETWORK_H

#include <stdatomic.h>

#include "hierarchy/world/make.h"
#include "index/index.h"

/* Its costs count about a microsecond each. */
#define WF_COSTS_A_SECOND 1048576.0

typedef enum wf_way_type {
    WF_WAY_PASSAGE,   /* of its zone's chart */
    WF_WAY_UNCHARTED, /* some walk that only its ground's own search can measure; as a way, it is all but free */
    WF_WAY_ROAD,
    WF_WAY_LINK,
    WF_WAY_CAST /* from a port to the junction of the casts that may be cast there */
} wf_way_type;

/* What a way is: its type, whether it is taken from its end to its start, and its number among those of that type. */
typedef uint32_t wf_what;
#define WF_MOST_WAYS (1U << 28)

static inline wf_what wf_what_is(wf_way_type type, uint32_t number, bool reversed)
{
    return (uint32_t)type << 29 | (uint32_t)reversed << 28 | number;
}

static inline wf_way_type wf_what_type(wf_what what)
{
    return (wf_way_type)(what >> 29);
}

static inline bool wf_what_is_reversed(wf_what what)
{
    return what >> 28 & 1;
}

static inline uint32_t wf_what_number(wf_what what)
{
    return what & (WF_MOST_WAYS - 1);
}

typedef struct wf_way {
    uint32_t other; /* the node at its far end */
    wf_what what;
    wf_cost cost;
} wf_way;

typedef struct wf_network {
    uint32_t node_count, first_junction;
    uint32_t *node_zones; /* WF_NONE for a junction */
    /* For each side, node n's ways are ways[first[n]] up to ways[first[n + 1]]: those that leave it, or reach it. */
    uint32_t *first[2];
    wf_way *ways[2];
} wf_network;

void wf_network_free(wf_network *network);

/* The network at one traveller's costs, made fast. */
typedef struct wf_network_index {
    uint64_t key;
    wf_index *index;
    uint32_t *rank_nodes;
    atomic_size_t holders;
} wf_network_index;

void wf_network_index_release(wf_network_index *index);

static inline wf_cost wf_cost_of_seconds(double seconds)
{
    const double cost = seconds * WF_COSTS_A_SECOND + 0.5;
    return cost < (double)WF_NO_COST ? (wf_cost)(int64_t)cost : WF_NO_COST;
}

#endif
