#include "hierarchy/world/cached.h"

#include <string.h>

#include "core/hash.h"

static const uint8_t TOO_TANGLED[] = "too tangled";

static wf_status build(const wf_index_recipe *recipe, uint32_t threads, wf_index **index)
{
    wf_graph graph = {0};
    wf_status status = recipe->node_count > WF_INDEX_MAX_NODES
                           ? WF_TOO_LARGE
                           : recipe->draw(recipe->context, recipe->most_arcs, threads, &graph);
    if (status == WF_OK)
        status = wf_index_make_after(&graph, &recipe->heritage, recipe->most_arcs, threads, index);
    wf_graph_free(&graph);
    return status == WF_TOO_LARGE ? WF_OK : status;
}

wf_status wf_cached_index(const wf_index_recipe *recipe, const wf_make_options *options, wf_index **index)
{
    const wf_index_cache *cache = &options->cache;
    const uint64_t key = wf_hash_add(wf_hash_add(recipe->key, WF_INDEX_VERSION), recipe->most_arcs);
    wf_bytes bytes = {0};
    wf_status status = WF_BAD_WORLD;
    *index = NULL;
    if (cache->fetch && cache->fetch(cache->context, key, &bytes))
        status = bytes.count == sizeof TOO_TANGLED && memcmp(bytes.items, TOO_TANGLED, bytes.count) == 0
                     ? WF_OK
                     : wf_index_read(bytes.items, bytes.count, recipe->node_count, index);
    if (status == WF_BAD_WORLD) {
        wf_array_free(&bytes);
        status = build(recipe, options->threads, index);
        if (status == WF_OK && cache->keep) {
            const bool written =
                *index ? wf_index_write(*index, &bytes) : wf_bytes_append(&bytes, TOO_TANGLED, sizeof TOO_TANGLED);
            status = written ? cache->keep(cache->context, key, bytes.items, bytes.count) : WF_NO_MEMORY;
        }
    }
    wf_array_free(&bytes);
    return status;
}
