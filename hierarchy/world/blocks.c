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
    const wf_point nearest = wf_barrier_nearest(barrier, at);
    const double away = hypot(at.x - nearest.x, at.y - nearest.y);
    barrier->reach = away - ELBOW_ROOM * (ground->grain > 0 ? ground->grain : 1);
    return barrier->reach >= block->shape.reach;
}

/* A look along a line, in ground axes, for a standing block that is in the traveller's way. */
typedef struct sighting {
    const wf_profile *profile;
    const wf_ground *ground;
    const wf_blocked_zone *zone;
    const wf_point *line; /* for a walk, its ends in the user's axes; else NULL */
    wf_point from, to;
    const char *name;
} sighting;

static bool is_lifted(const wf_profile *profile, const wf_blocked_zone *zone, uint32_t index)
{
    return profile->lifted && wf_bitset_has(profile->lifted, zone->first + index);
}

bool wf_stride_is_barred(const wf_ground *ground, const wf_point ends[2], const wf_barrier *shape)
{
    if (ground->grain == 0)
        return ground->kind->is_barred(ground, ends, 2, shape, 1);
    wf_move move = {.towards = ends[1], .barriers = {shape, 1}};
    wf_spot last;
    if (!ground->kind->locate(ground, ends[0], 0, &move.from) || !ground->kind->locate(ground, ends[1], 0, &last))
        return true;
    const wf_point centres[2] = {move.from.at, last.at};
    const double slack = 1e-3 * ground->grain, dx = fabs(ends[1].x - ends[0].x), dy = fabs(ends[1].y - ends[0].y);
    const bool centred = fabs(ends[0].x - centres[0].x) + fabs(ends[0].y - centres[0].y) < slack &&
                         fabs(ends[1].x - centres[1].x) + fabs(ends[1].y - centres[1].y) < slack;
    if (centred && (dx < slack || dy < slack || fabs(dx - dy) < slack))
        return ground->kind->is_barred(ground, centres, 2, shape, 1);
    if (wf_barrier_holds(shape, centres[0]))
        return true;
    move.from.at = (wf_point){ends[0].x, ends[0].y, centres[0].z};
    ground->kind->raycast(ground, &move);
    return move.blocked;
}

static bool shape_is_met(void *context, const wf_barrier *shape)
{
    const sighting *look = context;
    if (look->line)
        return wf_stride_is_barred(look->ground, look->line, shape);
    return wf_same_point(look->from, look->to) ? wf_barrier_holds(shape, look->from)
                                               : wf_barrier_meets(shape, look->from, look->to);
}

static bool block_is_met(void *context, uint32_t index)
{
    sighting *look = context;
    const wf_standing_block *block = &look->zone->tree->blocks[index];
    look->name = block->name;
    return !is_lifted(look->profile, look->zone, index) &&
           wf_find_block_shape(look->ground, &block->shape, look->profile->radius, shape_is_met, look);
}

const char *wf_block_on_line(const wf_profile *profile, uint32_t zone, const wf_point ends[2], bool walked)
{
    const wf_blocked_zone *blocked = wf_standing_in(profile->standing, zone);
    if (!blocked)
        return NULL;
    const wf_ground *ground = profile->world->zones[zone].ground;
    sighting look = {profile,
                     ground,
                     blocked,
                     walked ? ends : NULL,
                     wf_to_ground_axes(ends[0], ground->up),
                     wf_to_ground_axes(ends[1], ground->up),
                     NULL};
    /* A diagonal step needs the cells beside it, and a wide traveller keeps clear of whole cells. */
    const double margin = profile->radius + 2 * ground->grain;
    return wf_block_tree_find(blocked->tree, look.from, look.to, margin, block_is_met, &look) ? look.name : NULL;
}

static bool cannot_add(void *context, const wf_barrier *shape)
{
    return !wf_array_push((wf_barrier_list *)context, *shape);
}

bool wf_list_standing(const wf_profile *profile, uint32_t zone, wf_barrier_list *shapes)
{
    const wf_blocked_zone *blocked = wf_standing_in(profile->standing, zone);
    for (uint32_t i = 0; blocked && i < blocked->tree->count; i++)
        if (!is_lifted(profile, blocked, i) &&
            wf_find_block_shape(profile->world->zones[zone].ground, &blocked->tree->blocks[i].shape, profile->radius,
                                cannot_add, shapes))
            return false;
    return true;
}

typedef struct gathering {
    const wf_profile *profile;
    const wf_blocked_zone *zone;
    wf_barrier_list *shapes;
} gathering;

static bool cannot_gather(void *context, uint32_t index)
{
    const gathering *work = context;
    return wf_find_block_shape(work->profile->world->zones[work->zone->zone].ground,
                               &work->zone->tree->blocks[index].shape, work->profile->radius, cannot_add, work->shapes);
}

bool wf_list_standing_near(const wf_profile *profile, uint32_t zone, wf_point at, double distance,
                           wf_barrier_list *shapes)
{
    gathering work = {profile, wf_standing_in(profile->standing, zone), shapes};
    const wf_ground *ground = profile->world->zones[zone].ground;
    const wf_point centre = wf_to_ground_axes(at, ground->up);
    const double margin = fmin(distance, 8 * WF_MAX_COORDINATE) + profile->radius + 2 * ground->grain;
    return !work.zone || !wf_block_tree_find(work.zone->tree, centre, centre, margin, cannot_gather, &work);
}

wf_status wf_step_off_blocks(const wf_profile *profile, wf_point at, double snap, wf_location *location)
{
    if (!wf_block_at(profile, location))
        return WF_OK;
    wf_barrier_list near = {0};
    wf_location found = *location;
    wf_status status = wf_list_standing_near(profile, location->zone, at, snap, &near) ? WF_OFF_MAP : WF_NO_MEMORY;
    if (status == WF_OFF_MAP &&
        wf_ground_locate(profile->world->zones[found.zone].ground, (wf_barriers){near.items, near.count}, at, snap,
                         &found.spot) &&
        !wf_block_at(profile, &found)) {
        *location = found;
        status = WF_OK;
    }
    wf_array_free(&near);
    return status;
}

bool wf_location_is_blocked(const wf_profile *profile, const wf_location *location)
{
    if (wf_block_at(profile, location))
        return true;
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
    if (wf_block_on_line(profile, start.zone, (wf_point[]){from, to}, false))
        return true;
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
    const wf_port *ends = world->links[wf_what_number(what)].ends, start = ends[reversed], end = ends[!reversed];
    if (start.zone != WF_NONE && wf_block_at(profile, &(wf_location){start.zone, *wf_port_spot(world, start)}))
        return true;
    return end.zone != WF_NONE && wf_location_is_blocked(profile, &(wf_location){end.zone, *wf_port_spot(world, end)});
}
