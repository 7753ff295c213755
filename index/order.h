/* Ranks a graph's nodes so that contracting them in order adds few arcs. For this folder alone. */
#ifndef WF_INDEX_ORDER_H
#define WF_INDEX_ORDER_H

#include "index/cut.h"

/* Each arc is listed at both its ends. The caller frees the arrays, even on failure. */
wf_status wf_list_neighbours(const wf_graph *graph, wf_adjacency *out);

/* The ranks do not depend on `threads`. WF_TOO_LARGE as soon as a cut has more than `widest_cut` nodes. */
wf_status wf_order_nodes(const wf_graph *graph, uint32_t widest_cut, uint32_t threads, uint32_t *rank);

#endif
