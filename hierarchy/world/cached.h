/* Gets an index from the cache, or builds it and puts it there. */
#ifndef WF_WORLD_CACHED_H
#define WF_WORLD_CACHED_H

#include "hierarchy/world/make.h"
#include "index/index.h"

typedef struct wf_index_recipe {
    uint64_t key; /* of everything that decides the graph */
    uint32_t node_count;
    size_t most_arcs;
    wf_status (*draw)(const void *context, size_t most_arcs, uint32_t threads, wf_graph *graph);
    const void *context;
    wf_heritage heritage;
} wf_index_recipe;

/* A graph too tangled to index gives WF_OK and NULL. That is cached too, since finding it out is slow. */
wf_status wf_cached_index(const wf_index_recipe *recipe, const wf_make_options *options, wf_index **index);

#endif
