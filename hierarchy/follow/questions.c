/* What a follower asks, when, and what it makes of the answers. One question counts at a time. */
#include <string.h>

#include "core/error.h"
#include "core/segment.h"
#include "hierarchy/follow/follower.h"

enum { MOST_DOUBLINGS = 3 };

static const double SHORT_OF_WALL = 0.99; /* a path may touch a wall, which would stop a ray that went all the way */

static void back_off(wf_follower *follower)
{
    follower->rest = follower->options.retry_seconds * (1U << follower->failures);
    follower->failures += follower->failures < MOST_DOUBLINGS;
}

static bool route_is_due(const wf_follower *follower)
{
    if (follower->state == WF_FOLLOWER_NO_ROUTE || follower->state == WF_FOLLOWER_FELL_SHORT)
        return follower->displaced || follower->heard > follower->planned;
    return follower->state == WF_FOLLOWER_WAITING;
}

static wf_leg_outline outline_of_leg(const wf_leg *leg)
{
    wf_leg_outline outline = WF_LEG_OUTLINE_INIT;
    if (leg->type == WF_LEG_LINK) {
        outline.link = leg->name;
        outline.entrance = leg->entrance;
        return outline;
    }
    outline.zone = leg->from.name;
    outline.axes = leg->from.axes;
    outline.points = leg->points;
    outline.point_count = leg->point_count;
    outline.on_road = leg->on_road;
    outline.length = leg->length;
    return outline;
}

/* The walk in hand is two legs: the rest of its stretch, and all after that. Each repeats a point, since two alone
 * would be taken for the ends of a winding walk. */
static void outline_walk_in_hand(wf_follower *follower, const wf_leg *walk)
{
    const size_t next = follower->itinerary.point + 1, later = walk->point_count - next;
    wf_point *points = follower->outline_points.items;
    points[0] = wf_itinerary_point(&follower->itinerary);
    points[1] = points[2] = points[3] = points[4] = walk->points[next];
    memcpy(points + 5, walk->points + next, later * sizeof *points);
    wf_leg_outline *outlines = follower->outlines.items;
    outlines[0] = outlines[1] = outline_of_leg(walk);
    outlines[0].points = points;
    outlines[0].point_count = 3;
    outlines[1].points = points + 3;
    outlines[1].point_count = later + 2;
    follower->outlines.count = 2;
}

static bool outline_rest(wf_follower *follower)
{
    const wf_itinerary *itinerary = &follower->itinerary;
    const wf_leg *walk = wf_walk_in_hand(itinerary);
    if (!wf_array_reserve(&follower->outlines, itinerary->leg_count + 1) ||
        (walk && !wf_array_reserve(&follower->outline_points, walk->point_count + 4)))
        return false;
    follower->outlines.count = 0;
    if (walk)
        outline_walk_in_hand(follower, walk);
    for (size_t i = itinerary->leg + (walk != NULL); i < itinerary->leg_count; i++)
        follower->outlines.items[follower->outlines.count++] = outline_of_leg(&itinerary->legs[i].leg);
    follower->asked_leg = itinerary->leg;
    follower->asked_point = itinerary->point;
    return true;
}

static wf_follower_question *put_question(wf_follower *follower, wf_ask_type type)
{
    follower->asking = true;
    follower->heard_when_asked = follower->heard;
    follower->question = (wf_follower_question){.id = follower->question.id + 1,
                                                .type = type,
                                                .from = follower->position,
                                                .to = follower->goal,
                                                .options = &follower->wishes,
                                                .revision = follower->checked};
    return &follower->question;
}

const wf_follower_question *wf_follower_next_question(wf_follower *follower)
{
    const bool walking = follower->state == WF_FOLLOWER_WALKING;
    wf_follower_question *question = NULL;
    if (follower->asking || (follower->rest > 0 && !follower->wants_raycast))
        return NULL;
    if (follower->wants_raycast) {
        question = put_question(follower, WF_ASK_RAYCAST);
        question->to = follower->position;
        question->to.at = wf_point_between(follower->position.at, follower->join, SHORT_OF_WALL);
    } else if (route_is_due(follower)) {
        question = put_question(follower, WF_ASK_ROUTE);
        follower->origin = follower->position.at;
        follower->displaced = false;
        if (follower->on_road)
            question->from.at = follower->join;
    } else if (walking && follower->heard > follower->checked && outline_rest(follower)) {
        question = put_question(follower, WF_ASK_RECHECK);
        question->legs = follower->outlines.items;
        question->leg_count = follower->outlines.count;
    }
    return question;
}

static bool is_own_fault(wf_status status)
{
    return status == WF_BAD_REQUEST || status == WF_UNKNOWN_NAME || status == WF_TOO_LARGE || status == WF_FORBIDDEN;
}

static void fail_to_plan(wf_follower *follower, wf_status status)
{
    wf_follower_halt(follower, false);
    follower->status = status;
    follower->planned = follower->heard_when_asked;
    follower->state = status == WF_NO_ROUTE || status == WF_OFF_MAP ? WF_FOLLOWER_NO_ROUTE
                      : is_own_fault(status)                        ? WF_FOLLOWER_FAILED
                                                                    : WF_FOLLOWER_WAITING;
    back_off(follower);
}

static wf_status take_route(wf_follower *follower, const wf_trip *trip, wf_error *error)
{
    wf_itinerary_clear(&follower->itinerary);
    wf_status status = wf_itinerary_copy(&follower->itinerary, trip, error);
    if (status == WF_OK && !wf_array_reserve(&follower->zone, follower->itinerary.longest_name))
        status = wf_fail_memory(error);
    follower->position.name = (const char *)follower->zone.items;
    if (status != WF_OK) {
        wf_itinerary_clear(&follower->itinerary);
        fail_to_plan(follower, status);
        return status;
    }
    follower->status = WF_OK;
    follower->wants_route = false;
    follower->planned = follower->checked = trip->revision;
    if (trip->reached)
        follower->failures = 0;
    else if (trip->leg_count == 0)
        back_off(follower);
    wf_follower_set_out(follower);
    return WF_OK;
}

static void take_verdict(wf_follower *follower, const wf_follower_answer *answer)
{
    const wf_itinerary *itinerary = &follower->itinerary;
    if (answer->status != WF_OK) {
        if (is_own_fault(answer->status))
            wf_follower_plan_again(follower, false);
        else
            back_off(follower);
    } else if (!answer->verdict->stands) {
        wf_follower_plan_again(follower, answer->verdict->leg == 0 && itinerary->leg == follower->asked_leg &&
                                             itinerary->point == follower->asked_point);
    } else {
        follower->checked = answer->verdict->revision;
        if (follower->checked < follower->heard_when_asked) /* the server that answered lags */
            back_off(follower);
    }
}

wf_status wf_follower_take_answer(wf_follower *follower, const wf_follower_answer *answer, wf_error *error)
{
    if (!follower->asking || answer->id != follower->question.id)
        return WF_OK;
    const wf_ask_type type = follower->question.type;
    if (answer->status == WF_OK &&
        ((type == WF_ASK_ROUTE && !answer->trip) || (type == WF_ASK_RECHECK && !answer->verdict)))
        return wf_fail(error, WF_BAD_REQUEST, "the answer lacks its %s", type == WF_ASK_ROUTE ? "trip" : "verdict");
    follower->asking = false;
    if (type == WF_ASK_RECHECK) {
        take_verdict(follower, answer);
    } else if (type == WF_ASK_RAYCAST) {
        follower->wants_raycast = false;
        if (answer->status != WF_OK || !answer->reached)
            wf_follower_plan_again(follower, false);
    } else if (answer->status == WF_OK) {
        WF_TRY(take_route(follower, answer->trip, error));
    } else {
        fail_to_plan(follower, answer->status);
    }
    wf_follower_move(follower, 0);
    return WF_OK;
}
