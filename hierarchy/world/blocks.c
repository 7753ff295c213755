#include "hierarchy/world/blocks.h"

#include <math.h>

#define ELBOW_ROOM 1e-3 /* left to a start that is too near a block; more than any ground rounds by */

static int compare_blocks(const void *first, const void *second)
{
    const wf_block *a = first, *b = second;
    return a->zone != b->zone ? (a->zone < b->zone ? -1 : 1) : (a->number > b->number) - (a->number < b->number);
}

void wf_set_blocks(wf_profile *profile, wf_block *blocks, size_t count)
{
    size_t in_order = 1;
    while (in_order < count && compare_blocks(&blocks[in_order - 1], &blocks[in_order]) < 0)
        in_order++;
    if (in_order < count) /* seldom, and qsort may allocate */
        qsort(blocks, count, sizeof *blocks, compare_blocks);
    profile->blocks = blocks;
    profile->block_count = count;
    /* Walks are checked as they are made, but the network's index takes links and roads on trust. */
    for (size_t i = 0; i < count; i++)
        if (profile->world->zones[blocks[i].zone].chart->port_count > 0)
            profile->index = NULL;
}

static size_t count_before(const wf_profile *profile, uint32_t zone)
{
    size_t low = 0, high = profile->block_count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (profile->blocks[middle].zone < zone)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

wf_blocks wf_blocks_in(const wf_profile *profile, uint32_t zone)
{
    if (profile->block_count == 0)
        return (wf_blocks){NULL, 0};
    const size_t first = count_before(profile, zone);
    return (wf_blocks){profile->blocks + first, count_before(profile, zone + 1) - first};
}

wf_barrier wf_block_shape(const wf_profile *profile, const wf_block *block)
{
    /* A shape holds its bounds, but a traveller of some size may touch it, as they may a wall. */
    const double slack = WF_BARRIER_SLACK * profile->world->zones[block->zone].ground->grain;
    wf_barrier shape = block->shape;
    shape.reach += fmax(profile->radius - slack, slack);
    return shape;
}

bool wf_block_bars(const wf_profile *profile, const wf_block *block, wf_point from, wf_barrier *barrier)
{
    const wf_ground *ground = profile->world->zones[block->zone].ground;
    const wf_point at = wf_to_ground_axes(from, ground->up);
    *barrier = wf_block_shape(profile, block);
    if (!wf_barrier_holds(barrier, at))
        return true;
    const double away = hypot(at.x - fmin(fmax(at.x, barrier->min.x), barrier->max.x),
                              at.y - fmin(fmax(at.y, barrier->min.y), barrier->max.y));
    barrier->reach = away - ELBOW_ROOM * (ground->grain > 0 ? ground->grain : 1);
    return barrier->reach >= block->shape.reach;
}

bool wf_location_is_blocked(const wf_profile *profile, const wf_location *location)
{
    const wf_blocks blocks = wf_blocks_in(profile, location->zone);
    for (size_t i = 0; i < blocks.count; i++) {
        const wf_barrier shape = wf_block_shape(profile, &blocks.items[i]);
        if (wf_zone_holds(&profile->world->zones[location->zone], &shape, location->spot.at))
            return true;
    }
    return false;
}

static bool road_is_blocked(const wf_profile *profile, wf_port start, wf_port end)
{
    const wf_world *world = profile->world;
    const uint32_t up = world->zones[start.zone].ground->up;
    const wf_point from = wf_port_spot(world, start)->at, to = wf_port_spot(world, end)->at;
    const wf_blocks blocks = wf_blocks_in(profile, start.zone);
    wf_barrier shape;
    for (size_t i = 0; i < blocks.count; i++)
        if (wf_block_bars(profile, &blocks.items[i], from, &shape) &&
            wf_barrier_meets(&shape, wf_to_ground_axes(from, up), wf_to_ground_axes(to, up)))
            return true;
    return false;
}

bool wf_way_is_blocked(const wf_profile *profile, wf_what what)
{
    const wf_world *world = profile->world;
    const bool reversed = wf_what_is_reversed(what);
    if (wf_what_type(what) == WF_WAY_ROAD) {
        const wf_road_def *road = &world->blueprint.roads.items[wf_what_number(what)];
        return road_is_blocked(profile, world->waypoints[reversed ? road->to : road->from],
                               world->waypoints[reversed ? road->from : road->to]);
    }
    if (wf_what_type(what) != WF_WAY_LINK)
        return false;
    const wf_port end = world->links[wf_what_number(what)].ends[!reversed];
    return end.zone != WF_NONE && wf_location_is_blocked(profile, &(wf_location){end.zone, *wf_port_spot(world, end)});
}
