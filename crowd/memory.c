/* The memory that a crowd's parts set aside. */
#include "crowd/crowd.h"

static void *set_aside(wf_crowd *crowd, size_t count, size_t item_size, bool kept)
{
    void *start = calloc(count ? count : 1, item_size);
    if (start && wf_array_push(&crowd->memory, (wf_crowd_memory){start, count * item_size, kept}))
        return start;
    free(start);
    return NULL;
}

void *wf_crowd_keep(wf_crowd *crowd, size_t count, size_t item_size)
{
    return set_aside(crowd, count, item_size, true);
}

void *wf_crowd_scratch(wf_crowd *crowd, size_t count, size_t item_size)
{
    return set_aside(crowd, count, item_size, false);
}

void wf_crowd_free_memory(wf_crowd *crowd)
{
    for (size_t i = 0; i < crowd->memory.count; i++)
        free(crowd->memory.items[i].start);
    wf_array_free(&crowd->memory);
}
