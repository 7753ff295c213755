/* What bars a walk, and the least that it takes. */
#include "hierarchy/plan/track/judge.h"

static const double NEARLY_EVEN = 1.05; /* a line that takes no more than this times the bound needs no closer look */
static const double FAR_QUICKER = 0.8;  /* by more than a search underrates the same walk */

void wf_survey_zone(wf_judge *judge, uint32_t number)
{
    if (judge->surveyed == number)
        return;
    const wf_zone *zone = &judge->world->zones[number];
    const wf_network *network = &judge->world->network;
    judge->surveyed = number;
    judge->has_roads = judge->has_doors = judge->road_watch.has_road = false;
    judge->road_watch.clearance = 0;
    for (uint32_t i = 0; i < zone->patch_count && !judge->has_doors; i++)
        judge->has_doors = wf_region_is_shut(&judge->profile, zone->patches[i].region);
    const uint32_t *first = network->first[WF_FORWARD] + zone->first_node;
    for (uint32_t i = first[0]; judge->world->blueprint.roads.count && i < first[zone->chart->port_count]; i++)
        if ((judge->has_roads = wf_what_type(network->ways[WF_FORWARD][i].what) == WF_WAY_ROAD))
            break;
}

typedef struct block_look {
    wf_judge *judge;
    const wf_ground *ground;
    const wf_block_tree *tree;
    wf_point from, to; /* in ground axes */
    bool may_leave;    /* a block that holds `from` fell on the traveller */
} block_look;

static bool holds_start(void *context, const wf_barrier *shape)
{
    return wf_barrier_holds(shape, ((const block_look *)context)->from);
}

static bool cannot_list(void *context, const wf_barrier *shape)
{
    wf_judge *judge = ((block_look *)context)->judge;
    return judge->starved |= !wf_array_push(&judge->barriers, *shape);
}

static bool list_block(void *context, uint32_t index)
{
    block_look *look = context;
    const wf_standing_block *block = &look->tree->blocks[index];
    double radius = look->judge->profile.radius;
    look->judge->tread.work++;
    if (block->revision > look->judge->known)
        return false;
    /* Whoever is too near for their size must still keep out of the block itself. */
    if (look->may_leave && wf_find_block_shape(look->ground, &block->shape, radius, holds_start, look)) {
        radius = 0;
        if (wf_find_block_shape(look->ground, &block->shape, radius, holds_start, look))
            return false;
    }
    return wf_find_block_shape(look->ground, &block->shape, radius, cannot_list, look);
}

static void list_doors(wf_judge *judge, uint32_t number, wf_point start, wf_point middle, double margin)
{
    const wf_zone *zone = &judge->world->zones[number];
    judge->tread.work += zone->patch_count / 32;
    for (const wf_patch *patch = zone->patches; patch < zone->patches + zone->patch_count; patch++)
        if (wf_barrier_is_near(&patch->shape, middle, middle, margin) &&
            wf_patch_bars_track(judge, number, patch, start))
            judge->starved |= !wf_array_push(&judge->barriers, patch->shape);
}

/* Until `within_barriers` is cleared, light floor behind a shut door lends no pace to a walk from there. */
static inline void look_within_doors(wf_judge *judge, uint32_t number, const wf_spot *from, double reach)
{
    const wf_ground *ground = judge->world->zones[number].ground;
    if (ground->grain == 0 || (judge->surveyed == number && !judge->has_doors))
        return;
    judge->barriers.count = 0;
    list_doors(judge, number, wf_point_held(ground, from->at), wf_to_ground_axes(from->at, ground->up),
               reach + 2 * ground->grain);
    judge->tread.walker.barriers = judge->barriers.items;
    judge->tread.walker.barrier_count = judge->barriers.count;
    judge->tread.within_barriers = true;
}

static inline wf_tread *bare_tread(wf_judge *judge, const wf_ground *ground)
{
    wf_tread *tread = &judge->tread;
    tread->ground = ground;
    tread->graze = judge->rules.untimed ? 0 : WF_GRAZE * judge->to.distance;
    tread->scratch = &judge->planner->scratch[ground->kind->id];
    tread->detour_scratch = &judge->detour_scratch[ground->kind->id];
    tread->walker.barrier_count = judge->barriers.count = 0;
    return tread;
}

wf_tread *wf_ready_tread(wf_judge *judge, uint32_t number, const wf_spot *from, wf_point centre, double reach)
{
    const wf_zone *zone = &judge->world->zones[number];
    const wf_ground *ground = zone->ground;
    const wf_blocked_zone *blocked = judge->profile.standing ? wf_standing_in(judge->profile.standing, number) : NULL;
    wf_tread *tread = bare_tread(judge, ground);
    if (blocked || (from && zone->patch_count > 0 && (judge->surveyed != number || judge->has_doors))) {
        const wf_point middle = wf_to_ground_axes(centre, ground->up);
        const wf_point start = from ? wf_point_held(ground, from->at) : centre;
        const double margin = fmin(reach, 8 * WF_MAX_COORDINATE) + 2 * ground->grain;
        if (from)
            list_doors(judge, number, start, middle, margin);
        block_look look = {judge,  ground,      blocked ? blocked->tree : NULL, wf_to_ground_axes(start, ground->up),
                           middle, from != NULL};
        if (blocked)
            wf_block_tree_find(look.tree, middle, middle, margin + judge->profile.radius, list_block, &look);
    }
    tread->walker.barriers = judge->barriers.items;
    tread->walker.barrier_count = judge->barriers.count;
    return tread;
}

static bool block_meets_line(void *context, uint32_t index)
{
    const block_look *look = context;
    const wf_standing_block *block = &look->tree->blocks[index];
    return block->revision <= look->judge->known && wf_barrier_meets(&block->shape, look->from, look->to) &&
           !(look->may_leave && wf_barrier_holds(&block->shape, look->from));
}

bool wf_line_is_shut(wf_judge *judge, uint32_t zone, wf_point from, wf_point to)
{
    const wf_blocked_zone *blocked = wf_standing_in(judge->profile.standing, zone);
    if (!blocked)
        return false;
    const wf_ground *ground = judge->world->zones[zone].ground;
    block_look look = {judge,
                       ground,
                       blocked->tree,
                       wf_to_ground_axes(from, ground->up),
                       wf_to_ground_axes(to, ground->up),
                       !wf_same_point(from, to)};
    return wf_block_tree_find(look.tree, look.from, look.to, 0, block_meets_line, &look);
}

static inline double weight_near_spot(wf_judge *judge, const wf_ground *ground, const wf_spot *spot, double distance)
{
    judge->tread.ground = ground;
    judge->tread.scratch = &judge->planner->scratch[ground->kind->id];
    return ground->kind->tread ? ground->kind->tread->lightest(&judge->tread, spot, distance) : 1;
}

double wf_pace_near(wf_judge *judge, uint32_t zone, const wf_spot *spot, double distance)
{
    return weight_near_spot(judge, judge->world->zones[zone].ground, spot, distance) / wf_track_speed(judge, zone);
}

/* How far a sample may be from the truth, by the track's zigzag. */
static double doubt_of(const wf_judge *judge)
{
    const double calm = judge->last.calm;
    return WF_GRAZE * judge->to.distance * (calm <= 0 ? 1 : calm < 1 ? 1 - calm : 0);
}

/* Each half of any walk lies within half the span of its own end, so it can gain no more by lighter floor. */
static inline wf_course least_course(wf_judge *judge, uint32_t zone, const wf_spot *from, const wf_spot *to)
{
    const wf_ground *ground = judge->world->zones[zone].ground;
    const double span = wf_track_span(ground, from->at, to->at);
    const double look = wf_gap(from->at, to->at) / 2 + doubt_of(judge);
    look_within_doors(judge, zone, from, 3 * look);
    const double speed = wf_track_speed(judge, zone);
    const double pace =
        (weight_near_spot(judge, ground, from, look) / speed + weight_near_spot(judge, ground, to, look) / speed) / 2;
    judge->tread.within_barriers = false;
    return (wf_course){.seconds = span * pace, .walked = span * pace, .pace = pace, .end = *to, .grounded = true};
}

/* Height counts for nothing in a stride. */
static bool is_same_line(const wf_stumble *known, const wf_spot *from, wf_point to, uint32_t up)
{
    const wf_point a = wf_to_ground_axes(known->towards, up), b = wf_to_ground_axes(to, up);
    return a.x == b.x && a.y == b.y && known->from.piece == from->piece && wf_same_point(known->from.at, from->at);
}

static inline wf_stride stride_from(wf_judge *judge, uint32_t zone, const wf_spot *from, wf_point to)
{
    const bool clear = !judge->profile.standing && judge->surveyed == zone && !judge->has_doors;
    wf_tread *tread = clear
                          ? bare_tread(judge, judge->world->zones[zone].ground)
                          : wf_ready_tread(judge, zone, from, wf_part_way(from->at, to, 0.5), wf_gap(from->at, to) / 2);
    wf_stumble *known = &judge->stumble;
    if (known->zone == zone && judge->barriers.count == 0 && is_same_line(known, from, to, tread->ground->up))
        return known->stride;
    const wf_stride stride = tread->ground->kind->tread->stride(tread, from, to);
    if (!stride.arrived && judge->barriers.count == 0 && known->zone == WF_NONE)
        *known = (wf_stumble){zone, *from, to, stride};
    return stride;
}

/* The lattice keeps near the line, but on a long step a wide way round slow ground may be far quicker. */
static double least_mixed_effort(wf_judge *judge, uint32_t zone, const wf_spot *from, const wf_stride *stride)
{
    look_within_doors(judge, zone, from, 2 * wf_gap(from->at, stride->stop.at));
    const double near = wf_least_effort(judge, from, &stride->stop, doubt_of(judge), stride->effort);
    judge->tread.within_barriers = false;
    const wf_ground *ground = judge->world->zones[zone].ground;
    const double span = wf_track_span(ground, from->at, stride->stop.at);
    if (ground->grain == 0 || span <= 2 * judge->to.distance)
        return near;
    const double most = FAR_QUICKER * near, reach = most / ground->kind->tread->lightest(&judge->tread, from, INFINITY);
    if (reach < M_SQRT2 * span) /* no walk that leaves the lattice is shorter */
        return near;
    wf_tread *tread = wf_ready_tread(judge, zone, from, from->at, 2 * reach);
    const uint64_t most_work = tread->most_work;
    double wide;
    tread->most_work = tread->work + WF_WORK_A_STEP;
    const wf_status status = ground->kind->tread->detour(tread, from, &stride->stop, most, &wide);
    tread->most_work = most_work;
    judge->starved |= status == WF_NO_MEMORY;
    return status == WF_OK && wide < most ? wide : near;
}

static wf_course course_of_stride(wf_judge *judge, uint32_t zone, const wf_spot *from, const wf_stride *stride)
{
    wf_course course = least_course(judge, zone, from, &stride->stop);
    const double speed = wf_track_speed(judge, zone);
    if (judge->rules.untimed) {
        course.seconds = course.walked = stride->effort / speed;
    } else if (stride->effort > NEARLY_EVEN * course.seconds * speed &&
               wf_gap(from->at, stride->stop.at) > WF_GRAZE * judge->to.distance) {
        const double seconds = least_mixed_effort(judge, zone, from, stride) / speed;
        if (seconds > course.seconds && course.seconds > 0) {
            course.pace *= seconds / course.seconds;
            course.seconds = course.walked = seconds;
        }
    }
    return course;
}

wf_course wf_walk_straight(wf_judge *judge, const wf_spot *from, const wf_sighting *to, wf_stride *stride)
{
    *stride = stride_from(judge, to->zone, from, to->at);
    return stride->arrived && wf_offset_from(judge, to, stride->stop.at) < INFINITY
               ? course_of_stride(judge, to->zone, from, stride)
               : WF_NO_COURSE;
}

static bool ends_at_spot(const wf_ground *ground, const wf_stride *stride, const wf_spot *spot)
{
    const wf_tread_kind *kind = ground->kind->tread;
    return stride->arrived && wf_gap(stride->stop.at, spot->at) < 0.02 &&
           (stride->stop.piece == spot->piece || !kind->joins || kind->joins(ground, &stride->stop, spot));
}

bool wf_is_in_plain_sight(wf_judge *judge, uint32_t zone, const wf_spot *from, const wf_spot *to)
{
    const wf_stride stride = stride_from(judge, zone, from, to->at);
    return ends_at_spot(judge->tread.ground, &stride, to);
}

static wf_course straight_to_spot(wf_judge *judge, uint32_t zone, const wf_spot *from, const wf_spot *to)
{
    const wf_stride stride = stride_from(judge, zone, from, to->at);
    return ends_at_spot(judge->tread.ground, &stride, to) ? course_of_stride(judge, zone, from, &stride) : WF_NO_COURSE;
}

wf_status wf_walk_between(wf_judge *judge, uint32_t zone, const wf_spot *from, const wf_spot *to, double most,
                          wf_course *course)
{
    const wf_ground *ground = judge->world->zones[zone].ground;
    *course = WF_NO_COURSE;
    if (from->area != to->area)
        return WF_OK;
    wf_course least = least_course(judge, zone, from, to);
    if (!ground->kind->tread) {
        *course = least;
        return WF_OK;
    }
    if (least.seconds > most || (*course = straight_to_spot(judge, zone, from, to)).seconds < INFINITY)
        return WF_OK;
    /* A proposed path may only graze a corner, which a grid's bound is too coarse to tell. */
    if (judge->rules.untimed && ground->grain > 0)
        return WF_OK;
    if (judge->rules.untimed)
        most = least.seconds + WF_GRAZE / 4 * judge->to.distance * least.pace;
    const double speed = wf_track_speed(judge, zone), reach = most / wf_pace_near(judge, zone, from, INFINITY);
    double effort;
    const wf_status status = ground->kind->tread->detour(wf_ready_tread(judge, zone, from, from->at, 2 * reach), from,
                                                         to, most * speed, &effort);
    if (status == WF_OK) {
        least.seconds = least.walked = fmax(least.seconds, effort / speed);
        *course = least;
    }
    return status == WF_NO_ROUTE ? WF_OK : status;
}

wf_status wf_walk_to_sample(wf_judge *judge, const wf_spot *from, const wf_sighting *to, double most, wf_course *course)
{
    const wf_stands *stands = &to->stands;
    *course = WF_NO_COURSE;
    if (judge->world->zones[to->zone].ground->kind->tread) {
        wf_stride stride;
        *course = wf_walk_straight(judge, from, to, &stride);
        for (uint32_t i = 0; i < stands->count && course->seconds == INFINITY; i++)
            *course = straight_to_spot(judge, to->zone, from, &stands->spots[i]);
        if (course->seconds < INFINITY)
            return WF_OK;
        const double slack = stride.pinched || !wf_is_on_floor(stands) ? to->shortfall : WF_GRAZE * to->distance;
        if (wf_offset_from(judge, to, stride.stop.at) <= slack)
            *course = least_course(judge, to->zone, from, &stride.stop);
        if (course->seconds < INFINITY)
            return WF_OK;
    }
    for (uint32_t i = 0; i < stands->count; i++) {
        wf_course other;
        WF_TRY(wf_walk_between(judge, to->zone, from, &stands->spots[i], fmin(most, course->seconds), &other));
        /* A farther place must save more than the way to it. */
        if (other.seconds + 2 * (stands->offsets[i] - stands->offsets[0]) * other.pace < course->seconds)
            *course = other;
    }
    return WF_OK;
}
