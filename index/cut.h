/* Finds few nodes whose removal splits a connected graph into large parts. For this folder alone. */
#ifndef WF_INDEX_CUT_H
#define WF_INDEX_CUT_H

#include "core/graph.h"
#include "wayfare.h"

/* Who is next to whom, in either direction. Node n's neighbours are heads[first[n]] up to heads[first[n + 1]]. */
typedef struct wf_adjacency {
    uint32_t node_count;
    uint32_t *first, *heads;
} wf_adjacency;

/* Sets `in_cut` for at least one node. `layout` may be NULL. */
wf_status wf_find_cut(const wf_adjacency *graph, const float *layout, bool *in_cut);

#endif
