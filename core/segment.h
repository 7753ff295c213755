/* Straight lines in three dimensions. */
#ifndef WF_CORE_SEGMENT_H
#define WF_CORE_SEGMENT_H

#include <math.h>

#include "wayfare.h"

static inline double wf_points_apart(wf_point a, wf_point b)
{
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y) + (a.z - b.z) * (a.z - b.z));
}

/* Exactly `to` where the share is 1. */
static inline wf_point wf_point_between(wf_point from, wf_point to, double share)
{
    if (share >= 1)
        return to;
    return (wf_point){from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share,
                      from.z + (to.z - from.z) * share};
}

/* How far along the line its nearest point is, from 0 to 1. */
static inline double wf_nearest_share(wf_point from, wf_point to, wf_point point)
{
    const double x = to.x - from.x, y = to.y - from.y, z = to.z - from.z, square = x * x + y * y + z * z;
    const double along = (point.x - from.x) * x + (point.y - from.y) * y + (point.z - from.z) * z;
    return square > 0 ? fmin(1, fmax(0, along / square)) : 0;
}

#endif
