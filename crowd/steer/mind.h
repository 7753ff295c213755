/* What steering remembers of each unit, and what each unit decides in a tick. */
#ifndef WF_CROWD_STEER_MIND_H
#define WF_CROWD_STEER_MIND_H

#include "crowd/steer/room.h"

/* A request to get out of the way. It is made in the name of a walker, its patron, and is passed on from unit to unit.
 */
typedef struct wf_nudge {
    uint32_t ticks_left, patron, hops;
    wf_vector way; /* of length WF_ONE; none for a unit that is asked only to carry on as it was going */
} wf_nudge;

/* Only 32-bit words. */
typedef struct wf_mind {
    uint32_t since;      /* the tick from which it has had its place in the order of precedence, or was last astir */
    uint32_t pressed_at; /* the last tick in which it asked for way in its own name */
    int32_t swerve;
    wf_fixed headway;  /* the part of its pace that has lately brought it on, of WF_ONE */
    uint32_t stalled;  /* ticks with too little of that */
    uint32_t vexed;    /* such ticks less the others, so that mere jostling does not clear it */
    uint32_t wedged;   /* ticks in which it could hardly move for walls and others, and then in which it wriggles */
    uint32_t lingered; /* ticks since its order in which it was hindered near its goal, or turned off it */
    uint32_t insists;  /* ticks for which it still asks walkers for way, and not only those who stand */
    uint32_t settled;  /* it has arrived, and comes back to `home` after giving way */
    wf_vector home;
    wf_nudge nudge;
} wf_mind;

/* A unit keeps a hair's breadth from what it slides along, and so may never stand exactly on a goal that touches it. */
enum { WF_AS_GOOD_AS_THERE = WF_ONE / 128 };

/* In moments. */
enum { WF_WRIGGLES_AFTER = 6 };

enum { WF_MAX_ASKED = 2, WF_MAX_STEERERS = 16 };

/* Made from the state at the start of the tick, which no unit changes until all have decided. */
typedef struct wf_decision {
    wf_vector move, ahead; /* `ahead` is where it wants to go, of length WF_ONE */
    int32_t swerve;
    uint32_t asked[WF_MAX_ASKED], asked_count; /* those who are most in its way */
    bool is_there, meets_its_group, is_by_a_wall;
} wf_decision;

typedef struct wf_steering {
    wf_mind *minds;         /* by slot */
    uint32_t *awake, count; /* the slots that are not at rest, in order */
    wf_decision *decisions; /* beside `awake` */
    uint32_t threads;
    wf_steering_desk desks[WF_MAX_STEERERS];
} wf_steering;

/* About a quarter of a second, in ticks: the measure of a unit's patience. */
static inline uint32_t wf_moment(const wf_crowd *crowd)
{
    return crowd->def.tick_hz > 12 ? (crowd->def.tick_hz + 3) / 4 : 3;
}

static inline bool wf_is_stepping_aside(const wf_mind *mind)
{
    return mind->nudge.ticks_left && (mind->nudge.way.x || mind->nudge.way.y);
}

/* Of length WF_ONE, or none. */
static inline wf_vector wf_way_of(wf_vector a)
{
    wf_fixed length = wf_length(a);
    return length ? wf_scaled(a, WF_ONE, length) : a;
}

/* Reads the crowd and writes nothing but the desk, so that many may decide at once. */
wf_decision wf_decide_move(const wf_crowd *crowd, uint32_t slot, const wf_steering_desk *desk);

/* Moves the unit, and sets its gait. */
void wf_carry_out(wf_crowd *crowd, uint32_t slot, const wf_decision *decision);

/* Asks those in the unit's way to make room, as far as it has precedence over them. */
void wf_ask_for_way(wf_crowd *crowd, uint32_t slot, const wf_decision *decision);

#endif
