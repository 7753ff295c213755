#include "tables/graphs.h"

#include <math.h>

#include "tables/schema.h"
#include "waypoints/waypoints.h"

static int compare_points(const void *left, const void *right)
{
    const wf_graph_point *a = left, *b = right;
    const double keys[][2] = {{a->site.zone, b->site.zone},
                              {a->site.at.x, b->site.at.x},
                              {a->site.at.y, b->site.at.y},
                              {!isnan(a->site.at.z), !isnan(b->site.at.z)},
                              {wf_filled_in(a->site.at).z, wf_filled_in(b->site.at).z},
                              {a->number, b->number}};
    for (size_t i = 0; i < WF_COUNT_OF(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return 0;
}

void wf_graph_points_sort(wf_graph_points *points)
{
    if (points->count > 0)
        qsort(points->items, points->count, sizeof *points->items, compare_points);
}

size_t wf_graph_size(const wf_graph_points *points, size_t first)
{
    size_t end = first;
    while (end < points->count && points->items[end].site.zone == points->items[first].site.zone)
        end++;
    return end - first;
}

uint32_t wf_graph_axes(const wf_graph_point *points, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!isnan(points[i].site.at.z))
            return 3;
    return 2;
}

bool wf_graph_points_coincide(const wf_graph_point *a, const wf_graph_point *b)
{
    return compare_points(a, &(wf_graph_point){b->site, a->number}) == 0;
}

bool wf_graph_add_ground(wf_blueprint *blueprint, const wf_graph_point *points, size_t count, wf_zone_def *zone)
{
    wf_point *positions = wf_allocate(wf_point, count);
    if (!positions)
        return false;
    for (size_t i = 0; i < count; i++)
        positions[i] = wf_filled_in(points[i].site.at);
    wf_ground *ground = NULL;
    const wf_status status = wf_waypoints_create(positions, count, wf_graph_axes(points, count), &ground);
    free(positions);
    if (status != WF_OK)
        return false;
    zone->ground = (uint32_t)blueprint->grounds.count;
    if (wf_array_push(&blueprint->grounds, ground))
        return true;
    wf_ground_destroy(ground);
    return false;
}
