/* Where a route may end that need only come near its goal: wherever it can first find itself there. That is on the rim
 * of the circle, or where it is set down inside. It may not end on a trigger, which would carry the traveller off,
 * unless the goal is on that trigger too; so the rims of triggers count as well. */
#include <math.h>

#include "core/error.h"
#include "hierarchy/plan/route/routing.h"

static bool may_end_at(const wf_routing *routing, const wf_spot *spot)
{
    const wf_zone *zone = wf_goal_zone(routing);
    const wf_location *goal = &wf_goal_of(routing)->location;
    for (size_t i = 0; i < zone->triggers.count; i++)
        if (wf_zone_holds(zone, &zone->triggers.items[i], spot->at) &&
            !wf_zone_holds(zone, &zone->triggers.items[i], goal->spot.at))
            return false;
    const wf_profile *profile = &routing->planner->profile;
    const wf_hindrance hindrance = wf_location_hindrance(profile, &(wf_location){goal->zone, *spot}, NULL);
    /* Someone who begins inside a block may end in it. */
    return hindrance == WF_UNHINDERED ||
           (hindrance == WF_HINDERED_BY_BLOCK && !wf_block_at(profile, &(wf_location){goal->zone, *spot}) &&
            wf_location_is_blocked(profile, &wf_goal_of(routing)[-1].location));
}

static wf_status add_rims(const wf_routing *routing, const wf_barrier *circle, wf_spots *spots)
{
    const wf_zone *zone = wf_goal_zone(routing);
    const wf_ground *ground = zone->ground;
    WF_TRY(ground->kind->rim(ground, circle, 1, true, spots));
    for (size_t i = 0; i < zone->triggers.count; i++) {
        const wf_barrier *trigger = &zone->triggers.items[i];
        wf_barrier grown = *trigger;
        grown.reach += circle->reach + 2 * ground->grain;
        if (wf_barrier_meets(&grown,
                             (wf_point){circle->min.x, circle->min.y, ground->axes == 2 ? 0 : -WF_MAX_COORDINATE},
                             (wf_point){circle->min.x, circle->min.y, WF_MAX_COORDINATE}))
            WF_TRY(ground->kind->rim(ground, trigger, 1,
                                     wf_zone_holds(zone, trigger, wf_goal_of(routing)->location.spot.at), spots));
    }
    return WF_OK;
}

static wf_status add_arrivals(const wf_routing *routing, const wf_barrier *circle, wf_spots *spots)
{
    const wf_zone *zone = wf_goal_zone(routing);
    const wf_profile *profile = &routing->planner->profile;
    for (uint32_t i = 0; i < zone->chart->port_count; i++)
        if (wf_zone_holds(zone, circle, zone->chart->ports[i].at) && !wf_array_push(spots, zone->chart->ports[i]))
            return WF_NO_MEMORY;
    for (size_t i = 0; i < profile->cast_count; i++)
        if (profile->casts[i].to.zone == wf_goal_of(routing)->location.zone &&
            !wf_array_push(spots, profile->casts[i].to.spot))
            return WF_NO_MEMORY;
    return WF_OK;
}

wf_status wf_find_near_spots(const wf_routing *routing, double distance, wf_spots *spots)
{
    const wf_zone *zone = wf_goal_zone(routing);
    const wf_halt *goal = wf_goal_of(routing), *from = goal - 1;
    const wf_point centre = wf_to_ground_axes(routing->request->target, zone->ground->up);
    const wf_barrier circle = wf_goal_circle(zone->ground, centre, distance);
    if (from->location.zone == goal->location.zone && wf_zone_holds(zone, &circle, from->location.spot.at))
        return wf_array_push(spots, from->location.spot) ? WF_OK : WF_NO_MEMORY;
    size_t kept = spots->count;
    WF_TRY(add_rims(routing, &circle, spots));
    WF_TRY(add_arrivals(routing, &circle, spots));
    for (size_t i = kept; i < spots->count; i++)
        if (wf_zone_holds(zone, &circle, spots->items[i].at) && may_end_at(routing, &spots->items[i]))
            spots->items[kept++] = spots->items[i];
    spots->count = kept;
    return WF_OK;
}
