#include "core/barrier.h"

#include <math.h>

#include "core/array.h"

static double outside(double value, double low, double high)
{
    return value < low ? low - value : value > high ? value - high : 0;
}

/* Positive on the polygon's side of the line through a corner and the next. */
static double inwards(const wf_barrier *polygon, uint32_t side, wf_point at)
{
    const wf_point a = wf_barrier_corner(polygon, side), b = wf_barrier_corner(polygon, side + 1);
    return (b.x - a.x) * (at.y - a.y) - (b.y - a.y) * (at.x - a.x);
}

static double squared_gap(wf_point a, wf_point b)
{
    return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y);
}

static wf_point nearest_on_side(const wf_barrier *polygon, uint32_t side, wf_point at)
{
    const wf_point a = wf_barrier_corner(polygon, side), b = wf_barrier_corner(polygon, side + 1);
    const double ahead = (b.x - a.x) * (at.x - a.x) + (b.y - a.y) * (at.y - a.y), whole = squared_gap(a, b);
    return ahead <= 0       ? a
           : ahead >= whole ? b
                            : (wf_point){a.x + ahead / whole * (b.x - a.x), a.y + ahead / whole * (b.y - a.y), 0};
}

wf_point wf_barrier_nearest(const wf_barrier *barrier, wf_point point)
{
    if (!barrier->corners)
        return (wf_point){fmin(fmax(point.x, barrier->min.x), barrier->max.x),
                          fmin(fmax(point.y, barrier->min.y), barrier->max.y), point.z};
    wf_point nearest = point;
    double least = INFINITY;
    for (uint32_t side = 0; side < barrier->corner_count; side++) {
        if (inwards(barrier, side, point) >= 0)
            continue;
        const wf_point on_side = nearest_on_side(barrier, side, point);
        if (squared_gap(on_side, point) <= least) {
            least = squared_gap(on_side, point);
            nearest = (wf_point){on_side.x, on_side.y, point.z};
        }
    }
    return nearest;
}

static bool within_reach(const wf_barrier *barrier, double x, double y)
{
    const double dx = outside(x, barrier->min.x, barrier->max.x), dy = outside(y, barrier->min.y, barrier->max.y);
    const double squared = barrier->reach * barrier->reach;
    const wf_point at = {x, y, 0};
    return dx * dx + dy * dy <= squared &&
           (!barrier->corners || squared_gap(wf_barrier_nearest(barrier, at), at) <= squared);
}

bool wf_barrier_holds(const wf_barrier *barrier, wf_point point)
{
    return point.z >= barrier->min.z && point.z <= barrier->max.z && within_reach(barrier, point.x, point.y);
}

static double larger(double a, double b)
{
    return a > b ? a : b;
}

/* How far its bounds are from a rectangle, along the axis that parts them most. It needs no branch, which matters to
 * a scan of many barriers. */
static double gap_to_bounds(const wf_barrier *barrier, wf_point low, wf_point high)
{
    return larger(larger(barrier->min.x - high.x, low.x - barrier->max.x),
                  larger(barrier->min.y - high.y, low.y - barrier->max.y));
}

bool wf_barriers_hold(wf_barriers barriers, wf_point point)
{
    for (size_t i = 0; i < barriers.count; i++)
        if (gap_to_bounds(&barriers.items[i], point, point) <= barriers.items[i].reach &&
            wf_barrier_holds(&barriers.items[i], point))
            return true;
    return false;
}

wf_barriers wf_barriers_near(wf_barriers all, wf_point a, wf_point b, double margin, wf_few_barriers *room)
{
    const wf_point low = {-larger(-a.x, -b.x), -larger(-a.y, -b.y), 0}, high = {larger(a.x, b.x), larger(a.y, b.y), 0};
    size_t count = 0;
    for (size_t i = 0; i < all.count; i++) {
        if (gap_to_bounds(&all.items[i], low, high) > all.items[i].reach + margin)
            continue;
        if (count == WF_COUNT_OF(room->items))
            return all;
        room->items[count++] = all.items[i];
    }
    return (wf_barriers){room->items, count};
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
    span boxed = clip(clip(level, from.x, to.x, min.x, max.x), from.y, to.y, min.y, max.y);
    for (uint32_t side = 0; side < barrier->corner_count && boxed.first <= boxed.last; side++)
        boxed = clip(boxed, inwards(barrier, side, from), inwards(barrier, side, to), 0, INFINITY);
    if (boxed.first <= boxed.last || level.first > level.last || barrier->reach == 0)
        return boxed.first <= boxed.last;
    /* A line that misses the shape comes nearest to it at an end, or beside one of its corners. */
    const double dx = to.x - from.x, dy = to.y - from.y;
    const uint32_t count = barrier->corners ? barrier->corner_count : 4;
    for (uint32_t i = 0; i < count + 2; i++) {
        const wf_point corner = barrier->corners ? wf_barrier_corner(barrier, i)
                                                 : (wf_point){i & 1 ? max.x : min.x, i & 2 ? max.y : min.y, 0};
        double share =
            i >= count ? i - count : ((corner.x - from.x) * dx + (corner.y - from.y) * dy) / (dx * dx + dy * dy);
        share = fmin(fmax(share, level.first), level.last);
        if (within_reach(barrier, from.x + share * dx, from.y + share * dy))
            return true;
    }
    return false;
}
