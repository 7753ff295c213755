/* What a trip follower shows of itself. */
#include "api/sized.h"
#include "core/segment.h"
#include "hierarchy/follow/follower.h"

static void measure_rest(const wf_follower *follower, wf_follower_info *info)
{
    const wf_itinerary *itinerary = &follower->itinerary;
    if (follower->joining) {
        info->distance_left = wf_points_apart(follower->position.at, follower->join);
        info->time_left = follower->speed > 0 ? info->distance_left / follower->speed : 0;
    }
    if (!wf_leg_in_hand(itinerary))
        return;
    const wf_itinerary_leg *own = &itinerary->legs[itinerary->leg];
    info->time_left += own->leg.time - itinerary->clock + own->time_after;
    info->distance_left += own->distance_after;
    if (own->distances)
        info->distance_left += own->distances[own->leg.point_count - 1] - wf_itinerary_distance(itinerary);
}

void wf_follower_get_info(const wf_follower *follower, wf_follower_info *info)
{
    if (!follower || !info)
        return;
    const bool held = follower->wants_raycast || (follower->at_threshold && !follower->joining);
    const wf_follower_state state = held ? WF_FOLLOWER_WAITING : follower->state;
    wf_follower_info ours = {.size = sizeof ours,
                             .position = follower->position,
                             .heading = follower->heading,
                             .speed = state == WF_FOLLOWER_WALKING ? follower->speed : 0,
                             .spent = follower->wishes.spent,
                             .link = state == WF_FOLLOWER_AT_LINK ? wf_leg_in_hand(&follower->itinerary) : NULL,
                             .state = state,
                             .status = follower->status,
                             .stopped = state != WF_FOLLOWER_WAITING && state != WF_FOLLOWER_WALKING &&
                                        state != WF_FOLLOWER_AT_LINK};
    measure_rest(follower, &ours);
    wf_sized_write(info, &ours);
}

typedef struct corner_list {
    wf_point *items, last;
    size_t room, count;
} corner_list;

static void add_corner_ahead(corner_list *list, wf_point corner)
{
    if (list->count > 0 && wf_points_apart(list->last, corner) <= WF_SAME_SPOT)
        return;
    if (list->count < list->room)
        list->items[list->count] = corner;
    list->last = corner;
    list->count++;
}

size_t wf_follower_get_corners(const wf_follower *follower, wf_point *corners, size_t room)
{
    if (!follower || follower->state != WF_FOLLOWER_WALKING)
        return 0;
    corner_list list = {.items = corners, .room = corners ? room : 0};
    add_corner_ahead(&list, follower->position.at);
    if (follower->joining)
        add_corner_ahead(&list, follower->join);
    wf_itinerary rest = follower->itinerary;
    for (const wf_leg *walk; (walk = wf_walk_in_hand(&rest)); rest.leg++, rest.point = 0)
        for (size_t i = rest.point + 1; i < walk->point_count; i++)
            add_corner_ahead(&list, walk->points[i]);
    return list.count;
}
