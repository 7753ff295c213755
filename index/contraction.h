/* A graph with every shortcut that its ranks could call for, whatever the costs. For this folder alone. */
#ifndef WF_INDEX_CONTRACTION_H
#define WF_INDEX_CONTRACTION_H

#include "index/index.h"

typedef struct wf_contraction {
    uint32_t node_count;
    uint32_t *first; /* each node's arcs go to higher nodes, in ascending order */
    wf_ids heads;
    wf_cost *costs[2];  /* of going up each arc, and of coming down it; one array if the graph is symmetric */
    uint8_t *needed[2]; /* whether that is cheaper than every way by another higher node */
} wf_contraction;

static inline uint32_t wf_contraction_parent(const wf_contraction *all, uint32_t node)
{
    return all->first[node] < all->first[node + 1] ? all->heads.items[all->first[node]] : WF_NONE;
}

/* Finds the arcs, and gives those of the graph their costs. Free it on failure too. */
wf_status wf_contract(const wf_graph *graph, const uint32_t *rank, size_t most_arcs, wf_contraction *all);
void wf_contraction_free(wf_contraction *all);

/* Gives every arc its true cost, and fills in `needed`. */
wf_status wf_customise(wf_contraction *all, uint32_t threads);

#endif
