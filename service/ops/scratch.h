/* Memory for what one request holds. Its block stays from request to request, so even a traveller with thousands of
 * attributes calls no allocator. */
#ifndef WF_OPS_SCRATCH_H
#define WF_OPS_SCRATCH_H

#include "core/arena.h"

typedef struct wf_scratch {
    char *block;
    size_t used, size;
    wf_arena overflow;
} wf_scratch;

/* Aligned for any type, but not zeroed; NULL when memory runs out. */
static inline void *wf_scratch_take(wf_scratch *scratch, size_t size)
{
    if (size > scratch->size - scratch->used)
        return wf_arena_take(&scratch->overflow, size);
    const size_t alignment = _Alignof(max_align_t); /* the block's size is a multiple of it */
    void *piece = scratch->block + scratch->used;
    scratch->used += (size + alignment - 1) & ~(alignment - 1);
    return piece;
}

static inline void wf_scratch_reset(wf_scratch *scratch)
{
    scratch->used = 0;
    wf_arena_reset(&scratch->overflow);
}

#endif
