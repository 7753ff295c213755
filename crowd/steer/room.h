/* The hard rule. In a tick a unit may close at most half of the gap to a neighbour, measured along the line between
 * them, or all of it if the neighbour is at rest. So they stay apart along that line at every moment of the tick,
 * whatever each would like to do and in whatever order they choose. */
#ifndef WF_CROWD_STEER_ROOM_H
#define WF_CROWD_STEER_ROOM_H

#include "crowd/crowd.h"

enum { WF_WALLS_TO_SLIDE_ALONG = 6 };
#define WF_A_WALL UINT32_MAX

/* A neighbour or a wall that is near enough to limit a move. */
typedef struct wf_contact {
    uint32_t slot;            /* or WF_A_WALL */
    wf_vector offset, normal; /* to it; the normal is of length WF_ONE */
    wf_fixed distance, gap;
    wf_fixed share; /* of the gap: the most that may be closed */
    wf_fixed limit; /* a little less, which leaves rounding some play */
} wf_contact;

/* One thread's scratch, with space for every unit and for the walls, so that no neighbour is ever left out. */
typedef struct wf_steering_desk {
    uint32_t *slots;
    wf_contact *contacts;
} wf_steering_desk;

typedef struct wf_room {
    const wf_crowd *crowd;
    const wf_unit *unit;
    wf_contact *contacts; /* in no promised order */
    uint32_t count;
    bool near_walls;
} wf_room;

/* Such a unit does not move in this tick. */
static inline bool wf_is_at_rest(const wf_unit *unit)
{
    return !unit->has_goal && unit->gait != WF_GAIT_GIVING_WAY;
}

/* Whether their goals are too close for both to stand on them. */
static inline bool wf_share_a_goal(const wf_unit *a, const wf_unit *b)
{
    wf_vector apart = wf_minus(a->goal, b->goal);
    int64_t radii = a->radius + b->radius;
    return wf_dot(apart, apart) < radii * radii;
}

/* The part of `a` along a vector of length WF_ONE. */
static inline wf_fixed wf_part_along(wf_vector a, wf_vector normal)
{
    return (wf_fixed)(wf_dot(a, normal) / WF_ONE);
}

/* A quarter turn from +x towards +y, which is to the right where y runs down. */
static inline wf_vector wf_to_the_right(wf_vector a)
{
    return (wf_vector){-a.y, a.x};
}

wf_room wf_room_around(const wf_crowd *crowd, const wf_unit *unit, const wf_steering_desk *desk);
/* The move nearest to `wish` that keeps the rule, clears terrain and is no longer than `pace`. */
wf_vector wf_room_allow(const wf_room *room, wf_vector wish, wf_fixed pace);

#endif
