/* Who can get where, in a graph with no costs. */
#ifndef WF_CHECK_DIGRAPH_H
#define WF_CHECK_DIGRAPH_H

#include "core/graph.h"

typedef struct wf_edge {
    uint32_t ends[2]; /* from and to */
    uint32_t label;   /* the caller's own */
} wf_edge;
typedef WF_ARRAY(wf_edge) wf_edges;

typedef struct wf_digraph {
    uint32_t node_count, component_count;
    uint32_t *first[2], *others[2]; /* by side: node n's neighbours are others[first[n]] up to others[first[n + 1]] */
    uint32_t *components;           /* nodes that can reach each other share one. No edge leads to a lower one */
    uint32_t *stack;
} wf_digraph;

/* False when memory runs out. Free it either way. */
bool wf_digraph_make(wf_digraph *graph, uint32_t node_count, const wf_edges *edges);
void wf_digraph_free(wf_digraph *graph);

/* Gives the mark, which is not 0, to each unmarked node that `start` leads to, or that leads to it. */
void wf_digraph_mark(const wf_digraph *graph, uint32_t start, wf_side side, uint32_t *marks, uint32_t mark);

#endif
