/* Spending time along the itinerary. Nothing here takes memory. */
#include <string.h>

#include "core/segment.h"
#include "hierarchy/follow/follower.h"

static void face(wf_follower *follower, wf_point from, wf_point to)
{
    const double length = wf_points_apart(from, to);
    if (length > WF_SAME_SPOT)
        follower->heading = (wf_point){(to.x - from.x) / length, (to.y - from.y) / length, (to.z - from.z) / length};
}

static double go_to_join(wf_follower *follower, double seconds)
{
    wf_point *at = &follower->position.at;
    const double needed = follower->speed > 0 ? wf_points_apart(*at, follower->join) / follower->speed : 0;
    face(follower, *at, follower->join);
    if (seconds < needed) {
        *at = wf_point_between(*at, follower->join, seconds / needed);
        return 0;
    }
    *at = follower->join;
    follower->joining = follower->on_road = false;
    follower->drift = 0;
    return seconds - needed;
}

static void begin_next_leg(wf_itinerary *itinerary)
{
    itinerary->leg++;
    itinerary->point = 0;
    itinerary->clock = 0;
}

static double go_along_walk(wf_follower *follower, const wf_leg *walk, double seconds)
{
    wf_itinerary *itinerary = &follower->itinerary;
    seconds = wf_itinerary_walk(itinerary, seconds);
    follower->position.at = wf_itinerary_point(itinerary);
    follower->speed = wf_itinerary_speed(itinerary);
    face(follower, walk->points[itinerary->point], walk->points[itinerary->point + 1]);
    return seconds;
}

/* A link may have been closed by an edit that was heard of on the way here. Later ones cannot hold it up for ever. */
static bool may_take_link(wf_follower *follower)
{
    if (!follower->at_threshold)
        follower->threshold = follower->heard;
    follower->at_threshold = follower->checked < follower->threshold;
    return !follower->at_threshold;
}

void wf_follower_cross_link(wf_follower *follower)
{
    const wf_leg *link = wf_leg_in_hand(&follower->itinerary);
    const char *zone = memcpy(follower->zone.items, link->to.name, strlen(link->to.name) + 1);
    follower->position = (wf_position){zone, link->to.axes, link->to.at};
    const int64_t room = INT64_MAX - follower->wishes.spent;
    follower->wishes.spent += link->price < room ? link->price : room;
    follower->state = WF_FOLLOWER_WALKING;
    begin_next_leg(&follower->itinerary);
    if (follower->wants_route)
        wf_follower_plan_again(follower, false);
}

/* Each of these spends what it can, and says whether there is more to do. */
static bool ride_link(wf_follower *follower, double *seconds)
{
    wf_itinerary *itinerary = &follower->itinerary;
    const double time = wf_leg_in_hand(itinerary)->time, reached = itinerary->clock + *seconds;
    itinerary->clock = fmin(reached, time);
    const bool over = follower->options.takes_links && reached >= time;
    *seconds = over ? reached - time : 0;
    if (over)
        wf_follower_cross_link(follower);
    return over;
}

static bool walk_on(wf_follower *follower, double *seconds)
{
    const wf_leg *leg = wf_leg_in_hand(&follower->itinerary);
    if (follower->joining) {
        *seconds = go_to_join(follower, *seconds);
        return !follower->joining;
    }
    if (leg && leg->type == WF_LEG_WALK) {
        *seconds = go_along_walk(follower, leg, *seconds);
        if (follower->itinerary.clock < leg->time)
            return false;
        begin_next_leg(&follower->itinerary);
        return true;
    }
    if (leg && !may_take_link(follower))
        return false;
    follower->asking = false;
    follower->state = leg                           ? WF_FOLLOWER_AT_LINK
                      : follower->itinerary.reached ? WF_FOLLOWER_ARRIVED
                                                    : WF_FOLLOWER_FELL_SHORT;
    if (!leg)
        follower->origin = follower->position.at;
    return true;
}

double wf_follower_move(wf_follower *follower, double seconds)
{
    for (bool more = true; more;)
        more = follower->state == WF_FOLLOWER_AT_LINK
                   ? ride_link(follower, &seconds)
                   : follower->state == WF_FOLLOWER_WALKING && !follower->wants_raycast && walk_on(follower, &seconds);
    return seconds;
}

void wf_follower_halt(wf_follower *follower, bool turns_back)
{
    const wf_itinerary *itinerary = &follower->itinerary;
    const wf_leg *walk = wf_walk_in_hand(itinerary);
    if (walk && walk->on_road && !follower->on_road) {
        const bool has_left = itinerary->clock > walk->times[itinerary->point];
        follower->join = walk->points[itinerary->point + (has_left && !turns_back)];
        follower->on_road = true;
    }
    wf_itinerary_clear(&follower->itinerary);
    follower->joining = follower->asking = follower->at_threshold = false;
    follower->wants_route = follower->wants_raycast = false;
    follower->drift = 0;
    follower->state = WF_FOLLOWER_STOPPED;
    follower->origin = follower->position.at;
}

void wf_follower_plan_again(wf_follower *follower, bool turns_back)
{
    wf_follower_halt(follower, turns_back);
    follower->state = WF_FOLLOWER_WAITING;
    follower->wants_route = true;
    follower->rest = 0;
}
