/* Shapes on the ground: regions, triggers, and whatever else a walk may have to keep out of. */
#ifndef WF_CORE_BARRIER_H
#define WF_CORE_BARRIER_H

#include "wayfare.h"

#define WF_BARRIER_MAX_CORNERS 64

/* Every point within `reach`, along the ground axes, of a box. The box is in ground axes and height, includes its
 * bounds, and may be infinite. On a grid it holds the cells whose centres it holds. */
typedef struct wf_barrier {
    wf_point min, max;
    double reach;
    /* A convex polygon in place of the box's ground extent, which then only bounds it: borrowed pairs of coordinates,
     * turning from the first axis towards the second. No corner is given twice. NULL, and 0, for none. */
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

bool wf_barriers_hold(wf_barriers barriers, wf_point point);

/* The nearest point of the box or polygon itself, seen from above; the height is kept. */
wf_point wf_barrier_nearest(const wf_barrier *barrier, wf_point point);

/* Corner `number` of a polygon, counting on round it past the last. */
static inline wf_point wf_barrier_corner(const wf_barrier *barrier, uint32_t number)
{
    const double *pair =
        barrier->corners + 2 * (size_t)(number < barrier->corner_count ? number : number - barrier->corner_count);
    return (wf_point){pair[0], pair[1], 0};
}

/* Whether its bounds come within `margin` of the rectangle that has these two opposite corners. */
static inline bool wf_barrier_is_near(const wf_barrier *barrier, wf_point a, wf_point b, double margin)
{
    const double reach = barrier->reach + margin;
    const double min_x = barrier->min.x - reach, max_x = barrier->max.x + reach;
    if ((a.x < min_x && b.x < min_x) || (a.x > max_x && b.x > max_x))
        return false;
    const double min_y = barrier->min.y - reach, max_y = barrier->max.y + reach;
    return !((a.y < min_y && b.y < min_y) || (a.y > max_y && b.y > max_y));
}

typedef struct wf_few_barriers {
    wf_barrier items[16];
} wf_few_barriers;

/* Those that are near in that sense, copied to `room`; or all of them, if it is too small. */
wf_barriers wf_barriers_near(wf_barriers all, wf_point a, wf_point b, double margin, wf_few_barriers *room);

#endif
