/* A growing heap of numbered items, for searches that make their nodes as they go. A zeroed one is ready. */
#ifndef WF_NAVMESH_EXACT_QUEUE_H
#define WF_NAVMESH_EXACT_QUEUE_H

#include "core/array.h"

typedef struct wf_queued {
    double key;
    uint32_t item;
} wf_queued;
typedef WF_ARRAY(wf_queued) wf_queue;

static inline bool wf_queue_push(wf_queue *queue, double key, uint32_t item)
{
    if (!wf_array_reserve(queue, queue->count + 1))
        return false;
    size_t slot = queue->count++;
    for (; slot > 0 && key <= queue->items[(slot - 1) / 2].key; slot = (slot - 1) / 2)
        queue->items[slot] = queue->items[(slot - 1) / 2];
    queue->items[slot] = (wf_queued){key, item};
    return true;
}

/* The queue is not empty. */
static inline wf_queued wf_queue_pop(wf_queue *queue)
{
    wf_queued *items = queue->items;
    const wf_queued least = items[0], last = items[--queue->count];
    size_t slot = 0;
    for (size_t child = 1; child < queue->count; slot = child, child = 2 * slot + 1) {
        child += items[child + 1].key < items[child].key;
        if (last.key <= items[child].key)
            break;
        items[slot] = items[child];
    }
    items[slot] = last;
    return least;
}

#endif
