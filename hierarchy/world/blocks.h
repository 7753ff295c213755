/* Shapes in a question's way, though the world was built without them: its own obstacles, and standing blocks. */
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

/* The obstacles alone. */
wf_blocks wf_blocks_in(const wf_profile *profile, uint32_t zone);

/* Of either sort. */
static inline bool wf_zone_has_blocks(const wf_profile *profile, uint32_t zone)
{
    return wf_blocks_in(profile, zone).count > 0 || wf_standing_in(profile->standing, zone);
}

/* Whether any way of the network may be shut that the profile's index takes to be open. */
static inline bool wf_may_be_blocked(const wf_profile *profile)
{
    return profile->block_count > 0 || profile->standing;
}

typedef WF_ARRAY(wf_barrier) wf_barrier_list;

/* Appends where the zone's standing blocks keep out the traveller's centre. False when memory runs out. */
bool wf_list_standing(const wf_profile *profile, uint32_t zone, wf_barrier_list *shapes);

/* The same, of those that may come within `distance` of a point. */
bool wf_list_standing_near(const wf_profile *profile, uint32_t zone, wf_point at, double distance,
                           wf_barrier_list *shapes);

/* A snapshot's blocks as they are to someone of no size. It serves the functions here alone. */
static inline wf_profile wf_onlooker(const wf_world *world)
{
    return (wf_profile){.world = world, .standing = world->standing};
}

/* Moves a location that was found for `at`, if a standing block keeps the traveller from it, to the nearest floor that
 * is left. WF_OFF_MAP, and it stays, if there is none within `snap`. */
wf_status wf_step_off_blocks(const wf_profile *profile, wf_point at, double snap, wf_location *location);

/* Whether a straight part of a walk, at any angle, enters the shape. */
bool wf_stride_is_barred(const wf_ground *ground, const wf_point ends[2], const wf_barrier *shape);

/* The name of a standing block that bars a straight line, or NULL. One that is `walked` joins two turns of a walk. */
const char *wf_block_on_line(const wf_profile *profile, uint32_t zone, const wf_point ends[2], bool walked);

static inline const char *wf_block_at(const wf_profile *profile, const wf_location *location)
{
    return profile->standing
               ? wf_block_on_line(profile, location->zone, (wf_point[]){location->spot.at, location->spot.at}, false)
               : NULL;
}

/* Where the traveller's centre may not be. */
wf_barrier wf_block_shape(const wf_profile *profile, const wf_block *block);

/* The same for a walk or a road that begins at `from`, which is never trapped: it may stay as near as it is, and a
 * block that it begins inside is no barrier at all. */
bool wf_block_bars(const wf_profile *profile, const wf_block *block, wf_point from, wf_barrier *barrier);

bool wf_location_is_blocked(const wf_profile *profile, const wf_location *location);

/* Whether a road crosses a block, or a link sets the traveller down on one or begins under a standing one. */
bool wf_way_is_blocked(const wf_profile *profile, wf_what what);

#endif
