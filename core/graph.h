/* Plain weighted graphs: what a ground is reduced to, and what the index is made from. */
#ifndef WF_CORE_GRAPH_H
#define WF_CORE_GRAPH_H

#include "core/array.h"

/* Whole numbers, so that every machine finds the same route. */
typedef uint64_t wf_cost;
#define WF_NO_COST (UINT64_MAX / 4) /* no way; two of them still add up without overflow */

#define WF_FAR (UINT64_C(1) << 38) /* an index cannot answer for ways that cost this much */

typedef struct wf_arc {
    uint32_t tail, head;
    wf_cost cost; /* at least 1 */
} wf_arc;
typedef WF_ARRAY(wf_arc) wf_arcs;

typedef struct wf_graph {
    uint32_t node_count;
    uint32_t busy_count; /* this many nodes at the end may have arcs to everywhere, and are then ranked highest */
    bool symmetric;      /* every arc may be taken both ways, and is listed once */
    wf_arcs arcs;
    float *layout; /* x and y of each node, which help to find small cuts; may be NULL */
} wf_graph;

static inline void wf_graph_free(wf_graph *graph)
{
    wf_array_free(&graph->arcs);
    free(graph->layout);
    graph->layout = NULL;
}

/* A node at which a search may begin or end, and what it costs to do so. */
typedef struct wf_seed {
    uint32_t node;
    wf_cost cost;
} wf_seed;
typedef WF_ARRAY(wf_seed) wf_seeds;

/* Which way a search runs: along the arcs from a start, or against them from a goal. */
typedef enum wf_side { WF_FORWARD = 0, WF_BACKWARD = 1 } wf_side;

#endif
