#include "core/frontier.h"

bool wf_frontier_reserve(wf_frontier *frontier, uint32_t node_count)
{
    if (frontier->visits && node_count <= frontier->capacity)
        return true;
    wf_frontier_free(frontier);
    frontier->visits = wf_allocate(wf_visit, node_count);
    frontier->heap = wf_allocate(wf_open, node_count);
    if (!frontier->visits || !frontier->heap) {
        wf_frontier_free(frontier);
        return false;
    }
    frontier->capacity = node_count;
    frontier->round = 1;
    return true;
}

void wf_frontier_free(wf_frontier *frontier)
{
    free(frontier->visits);
    free(frontier->heap);
    *frontier = (wf_frontier){0};
}

void wf_frontier_clear(wf_frontier *frontier)
{
    frontier->open_count = 0;
    if (++frontier->round != 0)
        return;
    for (uint32_t node = 0; node < frontier->capacity; node++)
        frontier->visits[node].round = 0;
    frontier->round = 1;
}

/* Equal keys fall back to the node, so that every machine pops the same one. */
static inline bool before(const wf_open *a, const wf_open *b)
{
    if (a->key.major != b->key.major)
        return a->key.major < b->key.major;
    return a->key.minor != b->key.minor ? a->key.minor < b->key.minor : a->node < b->node;
}

static inline void put(wf_frontier *frontier, uint32_t slot, wf_open entry)
{
    frontier->heap[slot] = entry;
    frontier->visits[entry.node].slot = slot;
}

static inline void lift(wf_frontier *frontier, uint32_t slot, wf_open entry)
{
    for (; slot > 0 && before(&entry, &frontier->heap[(slot - 1) / 2]); slot = (slot - 1) / 2)
        put(frontier, slot, frontier->heap[(slot - 1) / 2]);
    put(frontier, slot, entry);
}

void wf_frontier_open(wf_frontier *frontier, uint32_t node, wf_key key, uint32_t previous, uint32_t via)
{
    wf_visit *visit = &frontier->visits[node];
    uint32_t slot = visit->round == frontier->round && visit->slot != WF_NONE ? visit->slot : frontier->open_count++;
    *visit = (wf_visit){key, previous, via, slot, frontier->round};
    lift(frontier, slot, (wf_open){key, node});
}

uint32_t wf_frontier_pop(wf_frontier *frontier)
{
    if (frontier->open_count == 0)
        return WF_NONE;
    const wf_open *heap = frontier->heap;
    uint32_t top = heap[0].node, count = --frontier->open_count, slot = 0;
    /* The hole sinks to a leaf first: the last entry nearly always belongs down there. */
    for (uint32_t child = 1; child < count; child = 2 * slot + 1) {
        child += child + 1 < count && before(&heap[child + 1], &heap[child]);
        put(frontier, slot, heap[child]);
        slot = child;
    }
    lift(frontier, slot, heap[count]);
    frontier->visits[top].slot = WF_NONE;
    return top;
}
