/* Turns a blueprint into a world that answers questions. */
#ifndef WF_WORLD_MAKE_H
#define WF_WORLD_MAKE_H

#include "core/jobs.h"
#include "hierarchy/world/blueprint.h"

/* Where indexes are kept between runs. A key covers an index's inputs and its format's version, so an entry
 * is never stale, only unwanted. Both calls come from many threads at once, and either may be NULL. */
typedef struct wf_index_cache {
    /* Appends the entry to `bytes`. False if it is missing or damaged. */
    bool (*fetch)(void *context, uint64_t key, wf_bytes *bytes);
    /* Given each index that had to be built. A failure fails wf_world_make with that status. */
    wf_status (*keep)(void *context, uint64_t key, const uint8_t *bytes, size_t size);
    void *context;
} wf_index_cache;

typedef struct wf_make_options {
    wf_index_cache cache;
    wf_progress progress;
    uint32_t threads;               /* at least 1 */
    wf_diagnostic_fn *on_unindexed; /* warned of what is too tangled to index, and so slower; may be NULL */
    void *context;
    size_t most_arcs;           /* in one index while it is built; 0 for the default */
    uint32_t longest_gate_list; /* see index/gates.h; 0 for the default */
    uint32_t least_carved;      /* nodes in a chart that is worth carving; 0 for the default */
} wf_make_options;

/* Takes the blueprint over and leaves it empty, even on failure. The blueprint's values must be within their
 * limits and its ids in range. A repeated name, or a site with no floor near it, gives WF_BAD_WORLD.
 * Free the world with wf_world_close. */
wf_status wf_world_make(wf_blueprint *blueprint, const wf_make_options *options, wf_world **world, wf_error *error);

#endif
