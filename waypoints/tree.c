/* Finding the nearest waypoint. */
#include <math.h>

#include "core/hash.h"
#include "waypoints/graph.h"

static double along(const wf_point *point, int axis)
{
    return axis == 0 ? point->x : axis == 1 ? point->y : point->z;
}

static int widest_axis(const wf_point *points, int count)
{
    int widest = 0;
    double most = 0;
    for (int axis = 0; axis < 3; axis++) {
        double low = along(points, axis), high = low;
        for (int i = 1; i < count; i++) {
            const double value = along(&points[i], axis);
            low = value < low ? value : low;
            high = value > high ? value : high;
        }
        if (high - low > most) {
            most = high - low;
            widest = axis;
        }
    }
    return widest;
}

/* Quickselect. Its pivots are drawn by a hash, so that no tidy layout makes it slow. */
static void put_median_in_middle(wf_point *points, int count, int axis, uint64_t draw)
{
    for (int first = 0, last = count - 1; first < last;) {
        draw = wf_hash_add(draw, (uint64_t)first);
        const double pivot = along(&points[first + (int)(draw % (uint64_t)(last - first + 1))], axis);
        int low = first, high = last;
        while (low <= high) {
            while (along(&points[low], axis) < pivot)
                low++;
            while (along(&points[high], axis) > pivot)
                high--;
            if (low > high)
                break;
            const wf_point kept = points[low];
            points[low++] = points[high];
            points[high--] = kept;
        }
        first = high < count / 2 ? low : first;
        last = low > count / 2 ? high : last;
    }
}

static void arrange(wf_waypoints *graph, int first, int count)
{
    if (count < 2)
        return;
    const int axis = widest_axis(graph->points + first, count), half = count / 2;
    put_median_in_middle(graph->points + first, count, axis, graph->ground.fingerprint + (uint64_t)count);
    graph->parting_axes[first + half] = (uint8_t)axis;
    arrange(graph, first, half);
    arrange(graph, first + half + 1, count - half - 1);
}

void wf_waypoints_arrange(wf_waypoints *graph)
{
    arrange(graph, 0, (int)graph->ground.area_count);
}

typedef struct locating {
    const wf_waypoints *graph;
    wf_barriers barriers;
    wf_point wanted;
    double gaps[3]; /* from there to the box round the range in hand, along each axis */
    double least;   /* the square of the distance */
    uint32_t nearest;
} locating;

static double squared(double x, double y, double z)
{
    return x * x + y * y + z * z;
}

static void look_among(locating *best, uint32_t first, uint32_t count)
{
    const double gap = squared(best->gaps[0], best->gaps[1], best->gaps[2]);
    if (count == 0 || (best->nearest == WF_NONE ? gap > best->least : gap >= best->least))
        return;
    const uint32_t half = count / 2, middle = first + half, rest = count - half - 1;
    const wf_point *point = &best->graph->points[middle];
    const double distance = squared(point->x - best->wanted.x, point->y - best->wanted.y, point->z - best->wanted.z);
    if ((distance < best->least || (distance == best->least && best->nearest == WF_NONE)) &&
        !wf_barriers_hold(best->barriers, *point)) {
        best->least = distance;
        best->nearest = middle;
    }
    const int axis = best->graph->parting_axes[middle];
    const double beyond = along(&best->wanted, axis) - along(point, axis), kept = best->gaps[axis];
    look_among(best, beyond < 0 ? first : middle + 1, beyond < 0 ? half : rest);
    best->gaps[axis] = beyond;
    look_among(best, beyond < 0 ? middle + 1 : first, beyond < 0 ? rest : half);
    best->gaps[axis] = kept;
}

bool wf_waypoints_locate_among(const wf_ground *ground, wf_barriers barriers, wf_point at, double snap, wf_spot *spot)
{
    at.z = ground->axes == 2 ? 0 : at.z;
    locating best = {.graph = (const wf_waypoints *)ground,
                     .barriers = barriers,
                     .wanted = at,
                     .least = snap * snap,
                     .nearest = WF_NONE};
    for (int axis = 0; axis < 3; axis++)
        best.gaps[axis] =
            fmax(0, fmax(along(&ground->min, axis) - along(&at, axis), along(&at, axis) - along(&ground->max, axis)));
    look_among(&best, 0, ground->area_count);
    if (best.nearest == WF_NONE)
        return false;
    *spot = wf_waypoint_spot(best.graph, best.nearest);
    return true;
}

bool wf_waypoints_locate(const wf_ground *ground, wf_point at, double snap, wf_spot *spot)
{
    return wf_waypoints_locate_among(ground, (wf_barriers){0}, at, snap, spot);
}
