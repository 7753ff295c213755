/* Getting onto the path from wherever the unit really is. */
#include <string.h>

#include "core/segment.h"
#include "hierarchy/follow/follower.h"

static const double SLANT =
    3; /* it rejoins this many times as far ahead as it is off, so that it keeps going forward */

static void head_for(wf_follower *follower, wf_point join)
{
    follower->join = join;
    follower->joining = true;
}

/* From the nearest point, which is `off` away. It looks past no corner but one that is as good as reached. */
static void aim_ahead(wf_follower *follower, const wf_leg *walk, double off)
{
    wf_itinerary *itinerary = &follower->itinerary;
    wf_point nearest = wf_itinerary_point(itinerary);
    size_t point = itinerary->point;
    if (wf_points_apart(nearest, walk->points[point + 1]) < off / 2) {
        if (point + 2 < walk->point_count)
            nearest = walk->points[++point];
        else if (off <= WF_NUDGE_SHARE * follower->options.tolerance) /* or a steady nudge would keep it from its end */
            follower->position.at = walk->points[point + 1];
    }
    const double length = wf_points_apart(walk->points[point], walk->points[point + 1]);
    const double along = wf_points_apart(walk->points[point], nearest) + SLANT * off;
    wf_itinerary_seek(itinerary, point, along < length ? along / length : 1);
    follower->speed = wf_itinerary_speed(itinerary);
    head_for(follower, wf_itinerary_point(itinerary));
}

static void be_thrown(wf_follower *follower)
{
    wf_follower_plan_again(follower, false);
    follower->on_road = false;
}

/* The unit is walking, and has been moved from `before` within its zone. */
static void steer_back(wf_follower *follower, wf_point before)
{
    wf_itinerary *itinerary = &follower->itinerary;
    const wf_leg *walk = follower->on_road ? NULL : wf_walk_in_hand(itinerary);
    const wf_point at = follower->position.at;
    double off = wf_points_apart(before, at);
    follower->drift += off;
    if (walk)
        off = wf_itinerary_seek_nearest(itinerary, at, 2 * wf_points_apart(wf_itinerary_point(itinerary), at));
    if (off > follower->options.tolerance) {
        be_thrown(follower);
        return;
    }
    if (walk)
        aim_ahead(follower, walk, off);
    else if (!follower->joining)
        head_for(follower, before);
    const bool over_floor = !follower->on_road && !(walk && walk->on_road);
    if (over_floor && off > WF_SAME_SPOT && follower->drift > WF_NUDGE_SHARE * follower->options.tolerance) {
        follower->wants_raycast = true;
        follower->asking = false;
        follower->drift = 0;
    }
}

/* The unit has no path to be off, but a plan from where it stood may no longer hold. */
static void be_moved_idle(wf_follower *follower, bool same_zone)
{
    if (same_zone && wf_points_apart(follower->origin, follower->position.at) <= follower->options.tolerance)
        return;
    follower->displaced = true;
    follower->on_road = follower->asking = false;
}

bool wf_follower_put(wf_follower *follower, const wf_position *position)
{
    const wf_position before = follower->position;
    const bool same_zone = before.axes && position->axes && strcmp(before.name, position->name) == 0;
    if (same_zone) {
        /* A grid's height may be left out, and a flat one has none. */
        follower->position.at = position->at;
        if (position->axes == 2 || before.axes == 2)
            follower->position.at.z = before.at.z;
        if (wf_points_apart(before.at, follower->position.at) == 0)
            return true;
    } else {
        const size_t size = strlen(position->name) + 1;
        if (!wf_array_reserve(&follower->zone, size))
            return false;
        const wf_point at = {position->at.x, position->at.y, position->axes == 3 ? position->at.z : 0};
        follower->position = (wf_position){memmove(follower->zone.items, position->name, size), position->axes,
                                           position->axes ? at : (wf_point){0, 0, 0}};
    }
    if (follower->state == WF_FOLLOWER_WALKING && same_zone)
        steer_back(follower, before.at);
    else if (follower->state == WF_FOLLOWER_WALKING)
        be_thrown(follower);
    else if (follower->state != WF_FOLLOWER_AT_LINK)
        be_moved_idle(follower, same_zone);
    return true;
}

/* The route knows where a place is, and whether the zone has heights. */
static void adopt_start(wf_follower *follower, const wf_position *start)
{
    wf_position *position = &follower->position;
    if (position->axes == 0)
        position->at = follower->origin = start->at;
    if (position->axes != start->axes)
        position->at.z = follower->origin.z = start->at.z;
    position->axes = start->axes;
    position->name = memcpy(follower->zone.items, start->name, strlen(start->name) + 1);
}

/* A route begins at a cell's centre, which the unit may have passed. */
static void join_first_walk(wf_follower *follower, const wf_leg *walk)
{
    const wf_point at = follower->position.at;
    const double share = wf_nearest_share(walk->points[0], walk->points[1], at);
    if (wf_points_apart(wf_point_between(walk->points[0], walk->points[1], share), at) <= WF_SAME_SPOT) {
        wf_itinerary_seek(&follower->itinerary, 0, share);
        follower->joining = follower->on_road = false;
    }
    if (!follower->on_road)
        follower->speed = wf_itinerary_speed(&follower->itinerary);
}

void wf_follower_set_out(wf_follower *follower)
{
    const wf_leg *first = wf_leg_in_hand(&follower->itinerary);
    follower->state = WF_FOLLOWER_WALKING;
    follower->joining = follower->on_road;
    if (!first)
        return;
    adopt_start(follower, &first->from);
    const wf_point really = follower->position.at;
    follower->position.at = follower->origin;
    head_for(follower, first->from.at);
    if (first->type == WF_LEG_WALK)
        join_first_walk(follower, first);
    follower->position.at = really;
    if (wf_points_apart(follower->origin, really) > 0)
        steer_back(follower, follower->origin);
}
