/* The state of one best-first search over numbered nodes: a heap, each node's key and where it came from.
 * Nothing is allocated after wf_frontier_reserve. A zeroed frontier is ready for that call. */
#ifndef WF_CORE_FRONTIER_H
#define WF_CORE_FRONTIER_H

#include "core/graph.h"

typedef struct wf_key {
    wf_cost major, minor;
} wf_key;

#define WF_NO_KEY ((wf_key){WF_NO_COST, WF_NO_COST})

static inline bool wf_key_less(wf_key a, wf_key b)
{
    return a.major != b.major ? a.major < b.major : a.minor < b.minor;
}

typedef struct wf_visit {
    wf_key key;
    uint32_t previous, via; /* the caller's own */
    uint32_t slot;          /* in the heap; WF_NONE once popped */
    uint32_t round;         /* the rest is stale unless this is the frontier's */
} wf_visit;

typedef struct wf_open {
    wf_key key;
    uint32_t node;
} wf_open;

typedef struct wf_frontier {
    wf_visit *visits;
    wf_open *heap;
    uint32_t capacity, open_count, round;
} wf_frontier;

bool wf_frontier_reserve(wf_frontier *frontier, uint32_t node_count);
void wf_frontier_free(wf_frontier *frontier);

/* Begins a new search, in constant time. */
void wf_frontier_clear(wf_frontier *frontier);

static inline bool wf_frontier_reached(const wf_frontier *frontier, uint32_t node)
{
    return frontier->visits[node].round == frontier->round;
}

static inline bool wf_frontier_settled(const wf_frontier *frontier, uint32_t node)
{
    return wf_frontier_reached(frontier, node) && frontier->visits[node].slot == WF_NONE;
}

static inline wf_key wf_frontier_key(const wf_frontier *frontier, uint32_t node)
{
    return wf_frontier_reached(frontier, node) ? frontier->visits[node].key : WF_NO_KEY;
}

/* The key that would be popped next. */
static inline wf_key wf_frontier_least(const wf_frontier *frontier)
{
    return frontier->open_count ? frontier->heap[0].key : WF_NO_KEY;
}

void wf_frontier_open(wf_frontier *frontier, uint32_t node, wf_key key, uint32_t previous, uint32_t via);

/* Opens the node, again if need be, unless it already has a key as low. */
static inline bool wf_frontier_offer(wf_frontier *frontier, uint32_t node, wf_key key, uint32_t previous, uint32_t via)
{
    if (!wf_key_less(key, wf_frontier_key(frontier, node)))
        return false;
    wf_frontier_open(frontier, node, key, previous, via);
    return true;
}

/* The open node with the least key, of those the lowest; WF_NONE when none is left. */
uint32_t wf_frontier_pop(wf_frontier *frontier);

#endif
