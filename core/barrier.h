/* Shapes on the ground: regions, triggers, and whatever else a walk may have to keep out of. */
#ifndef WF_CORE_BARRIER_H
#define WF_CORE_BARRIER_H

#include "wayfare.h"

/* Every point within `reach`, along the ground axes, of a box. The box is in ground axes and height, includes its
 * bounds, and may be infinite. On a grid it holds the cells whose centres it holds. */
typedef struct wf_barrier {
    wf_point min, max;
    double reach;
    /* A convex polygon in place of the box's ground extent, which then only bounds it: borrowed pairs of coordinates,
     * turning from the first axis towards the second. NULL for none. */
    const double *corners;
    uint32_t corner_count;
} wf_barrier;

/* A borrowed list. */
typedef struct wf_barriers {
    const wf_barrier *items;
    size_t count;
} wf_barriers;

/* In grains. Where a grid's origin is fractional, rounding puts a centre on either side of a bound that is meant to
 * pass through it, so shapes there are made this much larger. */
#define WF_BARRIER_SLACK 1e-6

/* The points are in ground axes and height too. */
bool wf_barrier_holds(const wf_barrier *barrier, wf_point point);
bool wf_barrier_meets(const wf_barrier *barrier, wf_point from, wf_point to);

#endif
