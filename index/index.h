/* Any graph made fast: a contraction hierarchy on a nested-dissection order.
 *
 * Nodes are ranked, and inside the index a node is called by its rank. Every cheapest way can be made of arcs that
 * first only climb in rank and then only descend, so a search from each end climbs and the two meet. */
#ifndef WF_INDEX_INDEX_H
#define WF_INDEX_INDEX_H

#include "core/graph.h"
#include "wayfare.h"

/* A cost and a node in one word, so that one comparison keeps the least cost and where it came from. */
typedef uint64_t wf_packed;
enum { WF_NODE_BITS = 24 };
#define WF_INDEX_MAX_NODES ((1U << WF_NODE_BITS) - 1)

static inline wf_packed wf_pack(wf_cost cost, uint32_t node)
{
    return cost << WF_NODE_BITS | node;
}

static inline wf_cost wf_packed_cost(wf_packed packed)
{
    return packed >> WF_NODE_BITS;
}

static inline uint32_t wf_packed_node(wf_packed packed)
{
    return (uint32_t)packed & WF_INDEX_MAX_NODES;
}

/* What an arc stands for. A shortcut is two arcs of a lower node: `near` to the arc's own node and `far` to its head.
 * An arc of the graph has WF_PLAIN_ARC and its own node in `near`, and its head in `far`. */
typedef struct wf_halves {
    uint32_t near, far;
} wf_halves;
#define WF_PLAIN_ARC 0x80000000U

typedef struct wf_index {
    uint32_t node_count, arc_count;
    uint32_t directed; /* 1: each node has a list of arcs for each side; 0: one list serves both */
    uint32_t *rank;    /* of each of the graph's nodes */
    uint32_t *parent;  /* a climb reaches only a node's parent, that one's parent, and so on; WF_NONE at the top */
    uint32_t *first;   /* where each list begins, and one more */
    wf_packed *arcs;   /* a cost, at most WF_FAR, and a higher node */
    wf_halves *halves;
} wf_index;

/* The list's arcs are first[list] up to first[list + 1]. */
static inline size_t wf_index_list(const wf_index *index, uint32_t node, wf_side side)
{
    return (size_t)node << index->directed | (side & index->directed);
}

/* WF_TOO_LARGE if the graph is so tangled that the work would need more than `most_arcs` arcs, or time to match. */
wf_status wf_index_make(const wf_graph *graph, size_t most_arcs, uint32_t threads, wf_index **index);

/* The index of an earlier graph, and the rank there of each node of a later one: WF_NONE for a node that is new. */
typedef struct wf_heritage {
    const wf_index *elder; /* NULL if there is none */
    uint32_t *ranks;
} wf_heritage;

/* As wf_index_make, but keeps the elder's order if that still suits, which saves most of the time. */
wf_status wf_index_make_after(const wf_graph *graph, const wf_heritage *heritage, size_t most_arcs, uint32_t threads,
                              wf_index **index);

/* With its arrays allocated, and zeroed. NULL when memory runs out. */
wf_index *wf_index_allocate(uint32_t node_count, uint32_t arc_count, bool directed);
void wf_index_destroy(wf_index *index);

/* Rises whenever the bytes or their meaning change, or a kind of ground changes its sketches. */
#define WF_INDEX_VERSION 4

bool wf_index_write(const wf_index *index, wf_bytes *bytes);

/* WF_BAD_WORLD unless the bytes are an index of that many nodes which is safe to search. */
wf_status wf_index_read(const uint8_t *bytes, size_t size, uint32_t node_count, wf_index **index);

#endif
