/* What a snapshot lays over its world: blocks, and closed links. It never changes once made. */
#ifndef WF_WORLD_STANDING_H
#define WF_WORLD_STANDING_H

#include <stdatomic.h>

#include "core/bits.h"
#include "core/ground.h"

/* It borrows from the edit that made it. */
typedef struct wf_standing_block {
    wf_barrier shape;
    const char *name;
    uint64_t revision;
} wf_standing_block;

typedef struct wf_extent {
    double min[2], max[2];
} wf_extent;

/* One zone's blocks, as a tree: the middle one of any stretch splits it, and has the extent of the whole stretch. */
typedef struct wf_block_tree {
    wf_standing_block *blocks;
    wf_extent *extents;
    uint32_t count;
    atomic_uint holders;
} wf_block_tree;

/* With a copy of the blocks, in an order of its own, and one holder. NULL when memory runs out. */
wf_block_tree *wf_block_tree_make(const wf_standing_block *blocks, uint32_t count);
wf_block_tree *wf_block_tree_hold(wf_block_tree *tree);
void wf_block_tree_release(wf_block_tree *tree);

/* Offers each block that may be within `margin` of a line in ground axes, until one is taken; says whether one was. */
typedef bool wf_take_block_fn(void *context, uint32_t index);
bool wf_block_tree_find(const wf_block_tree *tree, wf_point from, wf_point to, double margin, wf_take_block_fn *take,
                        void *context);

typedef struct wf_blocked_zone {
    uint32_t zone;
    uint32_t first; /* its blocks are numbered from this, among all that stand */
    wf_block_tree *tree;
} wf_blocked_zone;

typedef struct wf_standing {
    WF_ARRAY(wf_blocked_zone) zones; /* in their order */
    uint32_t block_count;
    uint64_t *closed_links; /* NULL if none is */
} wf_standing;

/* NULL if it has no blocks. `standing` may be NULL. */
const wf_blocked_zone *wf_standing_in(const wf_standing *standing, uint32_t zone);

static inline bool wf_link_is_closed(const wf_standing *standing, uint32_t link)
{
    return standing && standing->closed_links && wf_bitset_has(standing->closed_links, link);
}

/* Offers shapes that together are where a block keeps out the centre of someone of this radius, until one is taken.
 * On a grid they keep as clear of the cells that it holds as of any wall. */
typedef bool wf_take_shape_fn(void *context, const wf_barrier *shape);
bool wf_find_block_shape(const wf_ground *ground, const wf_barrier *block, double radius, wf_take_shape_fn *take,
                         void *context);

#endif
