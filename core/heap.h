/* A heap that grows, for searches whose entries are not one to a node. A zeroed one is empty and ready. */
#ifndef WF_CORE_HEAP_H
#define WF_CORE_HEAP_H

#include "core/frontier.h"

typedef WF_ARRAY(wf_open) wf_heap;

/* Of equal keys the highest `node` comes first: where those count up, the newest. */
static inline bool wf_heap_before(const wf_open *a, const wf_open *b)
{
    if (a->key.major != b->key.major)
        return a->key.major < b->key.major;
    return a->key.minor != b->key.minor ? a->key.minor < b->key.minor : a->node > b->node;
}

static inline void wf_heap_lift(wf_open *entries, size_t slot, wf_open entry)
{
    for (; slot > 0 && wf_heap_before(&entry, &entries[(slot - 1) / 2]); slot = (slot - 1) / 2)
        entries[slot] = entries[(slot - 1) / 2];
    entries[slot] = entry;
}

static inline bool wf_heap_push(wf_heap *heap, wf_open entry)
{
    if (!wf_array_reserve(heap, heap->count + 1))
        return false;
    wf_heap_lift(heap->items, heap->count++, entry);
    return true;
}

/* The heap must not be empty. */
static inline wf_open wf_heap_pop(wf_heap *heap)
{
    wf_open *entries = heap->items;
    const wf_open top = entries[0];
    const size_t count = --heap->count;
    size_t slot = 0;
    for (size_t child = 1; child < count; slot = child, child = 2 * slot + 1) {
        child += child + 1 < count && wf_heap_before(&entries[child + 1], &entries[child]);
        entries[slot] = entries[child];
    }
    wf_heap_lift(entries, slot, entries[count]);
    return top;
}

#endif
