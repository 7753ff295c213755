#include "waypoints/waypoints.h"

#include <math.h>

#include "core/hash.h"
#include "waypoints/graph.h"

enum { MOST_TIES = 8 };

static void destroy(wf_ground *ground)
{
    wf_waypoints *graph = (wf_waypoints *)ground;
    free(graph->points);
    free(graph->parting_axes);
    free(graph);
}

static wf_status visit_free_waypoints(const wf_ground *ground, wf_barriers barriers, const double *rect,
                                      wf_floor_fn *visit, void *context)
{
    const wf_point *points = ((const wf_waypoints *)ground)->points;
    for (const wf_point *at = points; at < points + ground->area_count; at++)
        if (at->x >= rect[0] && at->y >= rect[1] && at->x <= rect[2] && at->y <= rect[3] &&
            !wf_barriers_hold(barriers, *at) && !visit(context, at, 1))
            break;
    return WF_OK;
}

static void visit_floor(const wf_ground *ground, const double *rect, wf_floor_fn *visit, void *context)
{
    visit_free_waypoints(ground, (wf_barriers){0}, rect, visit, context);
}

static double distance(const wf_ground *ground, wf_point a, wf_point b)
{
    const double x = a.x - b.x, y = a.y - b.y, z = ground->axes == 2 ? 0 : a.z - b.z;
    return sqrt(x * x + y * y + z * z);
}

static double least_effort(const wf_ground *ground, const wf_spot *from, const wf_spot *to)
{
    return distance(ground, from->at, to->at);
}

static bool is_barred(const wf_ground *ground, const wf_point *points, size_t count, const wf_barrier *barriers,
                      size_t barrier_count)
{
    (void)ground;
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < barrier_count; k++)
            if (wf_barrier_holds(&barriers[k], points[i]))
                return true;
    return false;
}

wf_status wf_waypoints_stay(wf_walk *walk)
{
    if (walk->from.piece != walk->to.piece)
        return WF_NO_ROUTE;
    walk->length = walk->effort = 0;
    return wf_array_push(walk->points, walk->from.at) ? WF_OK : WF_NO_MEMORY;
}

static wf_status search(const wf_ground *ground, wf_ground_scratch *scratch, wf_walk *walk)
{
    (void)scratch;
    if (is_barred(ground, &walk->from.at, 1, walk->walker.barriers, walk->walker.barrier_count))
        return WF_NO_ROUTE;
    return wf_waypoints_stay(walk);
}

/* A road may arrive at any waypoint inside, and no walk comes out. */
static wf_status rim(const wf_ground *ground, const wf_barrier *shapes, size_t count, bool inside, wf_spots *spots)
{
    const wf_waypoints *graph = (const wf_waypoints *)ground;
    for (uint32_t piece = 0; inside && piece < ground->area_count; piece++)
        if (is_barred(ground, &graph->points[piece], 1, shapes, count) &&
            !wf_array_push(spots, wf_waypoint_spot(graph, piece)))
            return WF_NO_MEMORY;
    return WF_OK;
}

static wf_status approach(const wf_ground *ground, wf_ground_scratch *scratch, const wf_walker *walker,
                          const wf_spots *entries, wf_point target, wf_spots *spots)
{
    (void)scratch;
    const size_t first = spots->count;
    double least = INFINITY;
    for (size_t i = 0; i < entries->count; i++) {
        const wf_spot *entry = &entries->items[i];
        const double away = distance(ground, entry->at, target);
        if (away > least || is_barred(ground, &entry->at, 1, walker->barriers, walker->barrier_count))
            continue;
        spots->count = away < least ? first : spots->count;
        least = away;
        bool wanted = spots->count < first + MOST_TIES;
        for (size_t k = first; k < spots->count; k++)
            wanted = wanted && spots->items[k].piece != entry->piece;
        if (wanted && !wf_array_push(spots, *entry))
            return WF_NO_MEMORY;
    }
    return WF_OK;
}

static uint32_t terrain(const wf_ground *ground, const wf_spot *spot)
{
    (void)ground;
    (void)spot;
    return WF_NONE;
}

static void go_nowhere(const wf_ground *ground, wf_move *move)
{
    (void)ground;
    const double x = move->from.at.x - move->towards.x, y = move->from.at.y - move->towards.y, length = hypot(x, y);
    move->stop = move->from;
    move->blocked = length > 0;
    move->normal = move->blocked ? (wf_point){x / length, y / length, 0} : (wf_point){0, 0, 0};
}

static wf_status random_spot(const wf_ground *ground, const wf_spot *centre, double within, uint64_t seed,
                             wf_spot *spot)
{
    (void)ground;
    (void)within;
    (void)seed;
    *spot = *centre;
    return WF_OK;
}

static const wf_ground_kind graph_kind = {
    .id = WF_KIND_GRAPH,
    .name = "graph",
    .destroy = destroy,
    .locate = wf_waypoints_locate,
    .visit_floor = visit_floor,
    .locate_among = wf_waypoints_locate_among,
    .visit_floor_among = visit_free_waypoints,
    .least_effort = least_effort,
    .search = search,
    .is_barred = is_barred,
    .rim = rim,
    .approach = approach,
    .terrain = terrain,
    .raycast = go_nowhere,
    .slide = go_nowhere,
    .random_spot = random_spot,
    .sketch = wf_waypoints_sketch,
    .destroy_sketch = wf_waypoints_destroy_sketch,
    .connect = wf_waypoints_connect,
    .renumber = wf_waypoints_renumber,
    .attach = wf_waypoints_attach,
    .direct = wf_waypoints_direct,
    .refine = wf_waypoints_refine,
};

static int compare_points(const void *left, const void *right)
{
    const wf_point *a = left, *b = right;
    const double difference = a->x != b->x ? a->x - b->x : a->y != b->y ? a->y - b->y : a->z - b->z;
    return (difference > 0) - (difference < 0);
}

/* Sorting first makes the ground the same whatever order its points came in. */
static void keep_distinct(wf_waypoints *graph, size_t count)
{
    wf_ground *ground = &graph->ground;
    qsort(graph->points, count, sizeof *graph->points, compare_points);
    ground->min = ground->max = graph->points[0];
    for (size_t i = 0; i < count; i++) {
        const wf_point at = graph->points[i], min = ground->min, max = ground->max;
        if (i > 0 && wf_same_point(at, graph->points[ground->area_count - 1]))
            continue;
        graph->points[ground->area_count++] = at;
        ground->min = (wf_point){fmin(min.x, at.x), fmin(min.y, at.y), fmin(min.z, at.z)};
        ground->max = (wf_point){fmax(max.x, at.x), fmax(max.y, at.y), fmax(max.z, at.z)};
        ground->fingerprint = wf_hash_number(wf_hash_number(wf_hash_number(ground->fingerprint, at.x), at.y), at.z);
    }
}

wf_status wf_waypoints_create(const wf_point *points, size_t count, uint32_t axes, wf_ground **ground)
{
    if (axes != 2 && axes != 3)
        return WF_BAD_REQUEST;
    if (count > WF_WAYPOINTS_MAX)
        return WF_TOO_LARGE;
    for (size_t i = 0; i < count; i++)
        if (!isfinite(points[i].x) || !isfinite(points[i].y) || (axes == 3 && !isfinite(points[i].z)))
            return WF_BAD_REQUEST;
    wf_waypoints *graph = calloc(1, sizeof *graph);
    if (!graph)
        return WF_NO_MEMORY;
    graph->points = wf_allocate(wf_point, count);
    graph->parting_axes = wf_allocate(uint8_t, count);
    if (!graph->points || !graph->parting_axes) {
        destroy(&graph->ground);
        return WF_NO_MEMORY;
    }
    graph->ground = (wf_ground){.kind = &graph_kind,
                                .fingerprint = wf_hash_text(axes, "graph"),
                                .axes = axes,
                                .up = 2,
                                .effort_per_cost = 1,
                                .free_radius = INFINITY};
    /* Adding 0 turns -0 into 0, which hashes differently. */
    for (size_t i = 0; i < count; i++)
        graph->points[i] = (wf_point){points[i].x + 0.0, points[i].y + 0.0, axes == 2 ? 0 : points[i].z + 0.0};
    keep_distinct(graph, count);
    wf_waypoints_arrange(graph);
    *ground = &graph->ground;
    return WF_OK;
}
