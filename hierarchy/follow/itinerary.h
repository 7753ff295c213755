/* A follower's own copy of a timed trip, and its place along it. A zeroed one is empty and ready. */
#ifndef WF_FOLLOW_ITINERARY_H
#define WF_FOLLOW_ITINERARY_H

#include "core/array.h"
#include "wayfare.h"

typedef struct wf_itinerary_leg {
    wf_leg leg;
    const double *distances;           /* of a walk, from its start to each point */
    double time_after, distance_after; /* of all the later legs */
} wf_itinerary_leg;

typedef struct wf_itinerary {
    wf_itinerary_leg *legs; /* one block, with all that they point to */
    size_t leg_count, longest_name;
    bool reached;
    size_t leg, point; /* the leg in hand and, on a walk, the point that was last passed */
    double clock;      /* seconds into that leg */
} wf_itinerary;

/* Into an empty one. */
wf_status wf_itinerary_copy(wf_itinerary *itinerary, const wf_trip *trip, wf_error *error);
void wf_itinerary_clear(wf_itinerary *itinerary);

/* NULL past the last. */
static inline const wf_leg *wf_leg_in_hand(const wf_itinerary *itinerary)
{
    return itinerary->leg < itinerary->leg_count ? &itinerary->legs[itinerary->leg].leg : NULL;
}

/* NULL unless the leg in hand is a walk, as the functions below need it to be. */
static inline const wf_leg *wf_walk_in_hand(const wf_itinerary *itinerary)
{
    const wf_leg *leg = wf_leg_in_hand(itinerary);
    return leg && leg->type == WF_LEG_WALK ? leg : NULL;
}

wf_point wf_itinerary_point(const wf_itinerary *itinerary);
double wf_itinerary_distance(const wf_itinerary *itinerary); /* from the walk's start */
double wf_itinerary_speed(const wf_itinerary *itinerary);    /* 0 if the stretch takes no time */

/* Moves to this share of the stretch that begins at a point. */
void wf_itinerary_seek(wf_itinerary *itinerary, size_t point, double share);

/* Moves to the nearest of the points that lie within `window` along the walk, and says how far off it is. */
double wf_itinerary_seek_nearest(wf_itinerary *itinerary, wf_point point, double window);

/* Moves on towards the end of the walk, and returns the seconds that are left over. */
double wf_itinerary_walk(wf_itinerary *itinerary, double seconds);

#endif
