#include "core/barrier.h"

#include <math.h>

static double outside(double value, double low, double high)
{
    return value < low ? low - value : value > high ? value - high : 0;
}

static bool within_reach(const wf_barrier *barrier, double x, double y)
{
    const double dx = outside(x, barrier->min.x, barrier->max.x), dy = outside(y, barrier->min.y, barrier->max.y);
    return dx * dx + dy * dy <= barrier->reach * barrier->reach;
}

bool wf_barrier_holds(const wf_barrier *barrier, wf_point point)
{
    return point.z >= barrier->min.z && point.z <= barrier->max.z && within_reach(barrier, point.x, point.y);
}

/* A part of a line, as shares of its length. It is empty once `first` passes `last`. */
typedef struct span {
    double first, last;
} span;

static span clip(span part, double from, double to, double low, double high)
{
    if (from == to)
        return from >= low && from <= high ? part : (span){1, 0};
    const double a = (low - from) / (to - from), b = (high - from) / (to - from);
    return (span){fmax(part.first, fmin(a, b)), fmin(part.last, fmax(a, b))};
}

bool wf_barrier_meets(const wf_barrier *barrier, wf_point from, wf_point to)
{
    const wf_point min = barrier->min, max = barrier->max;
    const span level = clip((span){0, 1}, from.z, to.z, min.z, max.z);
    const span boxed = clip(clip(level, from.x, to.x, min.x, max.x), from.y, to.y, min.y, max.y);
    if (boxed.first <= boxed.last || level.first > level.last || barrier->reach == 0)
        return boxed.first <= boxed.last;
    /* A line that misses the box comes nearest to it at an end, or beside one of the box's corners. */
    const double dx = to.x - from.x, dy = to.y - from.y;
    for (int i = 0; i < 6; i++) {
        const double x = i & 1 ? max.x : min.x, y = i & 2 ? max.y : min.y;
        double share = i == 4 ? 0 : i == 5 ? 1 : ((x - from.x) * dx + (y - from.y) * dy) / (dx * dx + dy * dy);
        share = fmin(fmax(share, level.first), level.last);
        if (within_reach(barrier, from.x + share * dx, from.y + share * dy))
            return true;
    }
    return false;
}
