/* Shapes that stand in one question's way, though the world was built without them. */
#ifndef WF_WORLD_BLOCKS_H
#define WF_WORLD_BLOCKS_H

#include "hierarchy/world/profile.h"

typedef struct wf_block {
    wf_barrier shape; /* as given: the traveller's radius is added where it is met */
    uint32_t zone;
    uint32_t number; /* among the request's obstacles */
} wf_block;

typedef struct wf_blocks {
    const wf_block *items;
    size_t count;
} wf_blocks;

/* Sorts the blocks, and lends them to the profile. */
void wf_set_blocks(wf_profile *profile, wf_block *blocks, size_t count);

wf_blocks wf_blocks_in(const wf_profile *profile, uint32_t zone);

/* Where the traveller's centre may not be. */
wf_barrier wf_block_shape(const wf_profile *profile, const wf_block *block);

/* The same for a walk or a road that begins at `from`, which is never trapped: it may stay as near as it is, and a
 * block that it begins inside is no barrier at all. */
bool wf_block_bars(const wf_profile *profile, const wf_block *block, wf_point from, wf_barrier *barrier);

bool wf_location_is_blocked(const wf_profile *profile, const wf_location *location);

/* Whether a road crosses a block, or a link sets the traveller down on one. A link's start needs no such test, since
 * only someone who is there already can get to it. */
bool wf_way_is_blocked(const wf_profile *profile, wf_what what);

#endif
