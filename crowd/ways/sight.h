/* What a unit can see and reach from a point, without a search. */
#ifndef WF_CROWD_WAYS_SIGHT_H
#define WF_CROWD_WAYS_SIGHT_H

#include "crowd/field.h"

/* A cell in one word. */
typedef uint32_t wf_square;

static inline wf_square wf_square_at(int32_t x, int32_t y)
{
    return (uint32_t)y << 16 | (uint32_t)x;
}

static inline int32_t wf_square_x(wf_square square)
{
    return (int32_t)(square & 0xFFFF);
}

static inline int32_t wf_square_y(wf_square square)
{
    return (int32_t)(square >> 16);
}

static inline wf_vector wf_square_point(uint32_t size, wf_square square)
{
    return wf_standing_point(size, wf_square_x(square), wf_square_y(square));
}

/* Within 3% of the distance, and exact along an axis. */
static inline wf_fixed wf_rough_distance(wf_vector a, wf_vector b)
{
    const wf_fixed x = a.x > b.x ? a.x - b.x : b.x - a.x, y = a.y > b.y ? a.y - b.y : b.y - a.y;
    const wf_fixed most = x > y ? x : y, slanted = most - most / 8 + (x > y ? y : x) / 2;
    return slanted > most ? slanted : most;
}

wf_vector wf_nearest_on_leg(wf_vector from, wf_vector to, wf_vector at);

/* Whom a way is for. */
typedef struct wf_seeker {
    uint32_t slot, size;
    wf_vector aim;
    uint32_t minds_standing; /* 0 for not at all, and more each time that it is stuck */
    wf_fixed settled;        /* so near the aim standing units are not minded, as there is no way round them */
} wf_seeker;

/* Whether a standing unit that it minds is in the way there. */
bool wf_seeker_is_hindered(const wf_crowd *crowd, const wf_seeker *seeker, int32_t x, int32_t y);
bool wf_seeker_meets_standing(const wf_crowd *crowd, const wf_seeker *seeker, wf_vector from, wf_vector to);
/* Clear of terrain, and of the standing units that it minds. */
bool wf_seeker_sees(const wf_crowd *crowd, const wf_seeker *seeker, wf_vector from, wf_vector to);
/* How deep the aim lies in a block of standing units, coming from `from`. */
wf_fixed wf_settled_depth(const wf_crowd *crowd, const wf_seeker *seeker, wf_vector from);

enum { WF_MAX_FOOTHOLDS = 25 };
/* The cells round a point that it can walk straight to and plan from, nearest first. Returns how many. */
uint32_t wf_footholds(const wf_crowd *crowd, const wf_seeker *seeker, wf_vector at, wf_square *squares);
/* The standing point nearest to one where it does not fit. False if none is close by. */
bool wf_nearest_footing(const wf_crowd *crowd, const wf_seeker *seeker, wf_vector at, wf_vector *footing);

#endif
