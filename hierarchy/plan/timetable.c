#include "hierarchy/plan/timetable.h"

#include <math.h>
#include <string.h>

#include "core/error.h"
#include "core/segment.h"

static const double BESIDE = 1e-4; /* far enough from a line to be on one side of it */

typedef struct timetable {
    const wf_planner *planner;
    wf_points points; /* of every walk so far */
    WF_ARRAY(double) times;
    size_t first; /* of the walk in hand */
    bool keeps_all;
    uint32_t zone;
} timetable;

static void release_timetable(void *memory)
{
    timetable *table = memory;
    wf_array_free(&table->points);
    wf_array_free(&table->times);
    free(table);
}

/* Whether the last point is passed at its time anyway, by going evenly from the one before it to this one. */
static bool last_is_needless(const timetable *table, wf_point next, double time)
{
    const size_t last = table->points.count - 1;
    if (table->keeps_all || last == table->first)
        return false;
    const wf_point *points = table->points.items;
    const double *times = table->times.items;
    const double share = (times[last] - times[last - 1]) / (time - times[last - 1]);
    return wf_points_apart(wf_point_between(points[last - 1], next, share), points[last]) <= 1e-9;
}

static wf_status add_timed_point(timetable *table, wf_point point, double effort)
{
    const double time = table->times.items[table->times.count - 1] + effort;
    if (last_is_needless(table, point, time))
        table->times.count = --table->points.count;
    return wf_array_push(&table->points, point) && wf_array_push(&table->times, time) ? WF_OK : WF_NO_MEMORY;
}

static double weight_under(const timetable *table, wf_point at)
{
    const wf_ground *ground = table->planner->world->zones[table->zone].ground;
    const wf_profile *profile = &table->planner->profile;
    wf_spot spot;
    if (!ground->kind->weight_of || !ground->kind->locate(ground, at, ground->grain > 0 ? 0 : 0.1, &spot))
        return 1;
    const uint32_t terrain = ground->kind->terrain(ground, &spot);
    for (size_t i = 0; i < profile->reweight_count; i++)
        if (profile->reweights[i].terrain == terrain && isfinite(profile->reweights[i].weight))
            return profile->reweights[i].weight;
    const double weight = terrain == WF_NONE ? 1 : ground->kind->weight_of(ground, terrain);
    return weight > 0 && isfinite(weight) ? weight : 1;
}

/* Along a side that parts two weights, the lower one counts. */
static double weight_along(const timetable *table, const wf_ground *mesh, wf_point from, wf_point to)
{
    const wf_point a = wf_to_ground_axes(from, mesh->up), b = wf_to_ground_axes(to, mesh->up);
    const wf_point middle = wf_point_between(a, b, 0.5);
    const double length = hypot(b.x - a.x, b.y - a.y), scale = length > 0 ? BESIDE / length : 0;
    const double x = (a.y - b.y) * scale, y = (b.x - a.x) * scale;
    return fmin(weight_under(table, wf_to_user_axes((wf_point){middle.x + x, middle.y + y, middle.z}, mesh->up)),
                weight_under(table, wf_to_user_axes((wf_point){middle.x - x, middle.y - y, middle.z}, mesh->up)));
}

static bool is_slanting(wf_point from, wf_point to)
{
    return from.x != to.x && from.y != to.y;
}

/* A grid may count its diagonal as more or less than it is. The walk's length tells by how much. */
static double slant_factor(const wf_leg *leg)
{
    double straight = 0, slanting = 0;
    for (const wf_point *at = leg->points + 1; at < leg->points + leg->point_count; at++)
        *(is_slanting(at[-1], *at) ? &slanting : &straight) += hypot(at->x - at[-1].x, at->y - at[-1].y);
    const double factor = slanting > 0 ? (leg->length - straight) / slanting : 1;
    return factor > 0 ? factor : 1;
}

/* A cell at a time, each half of a step at the weight of the cell that it is in. */
static wf_status time_grid_line(timetable *table, const wf_ground *grid, wf_point from, wf_point to, double slant)
{
    const double across = fabs(to.x - from.x), along = fabs(to.y - from.y);
    const double steps = fmax(1, round(fmax(across, along) / grid->grain));
    const double length = hypot(across, along) * (is_slanting(from, to) ? slant : 1) / steps;
    for (uint32_t step = 1; step <= (uint32_t)steps; step++) {
        const double weights = weight_under(table, wf_point_between(from, to, (step - 0.75) / steps)) +
                               weight_under(table, wf_point_between(from, to, (step - 0.25) / steps));
        wf_point at = wf_point_between(from, to, step / steps);
        wf_spot spot;
        if (grid->axes == 3 && grid->kind->locate(grid, at, 0, &spot))
            at.z = spot.at.z;
        WF_TRY(add_timed_point(table, at, length * weights / 2));
    }
    return WF_OK;
}

/* The quickest road from the port that ends at this point, or NULL. */
static const wf_way *quickest_road(const timetable *table, uint32_t port, wf_point to)
{
    const wf_world *world = table->planner->world;
    const wf_zone *zone = &world->zones[table->zone];
    const uint32_t *first = &world->network.first[WF_FORWARD][zone->first_node + port];
    const wf_way *ways = world->network.ways[WF_FORWARD], *best = NULL;
    wf_cost least = WF_NO_COST;
    for (const wf_way *way = ways + first[0]; way < ways + first[1]; way++) {
        if (wf_what_type(way->what) != WF_WAY_ROAD ||
            !wf_same_point(zone->chart->ports[way->other - zone->first_node].at, to))
            continue;
        const wf_cost cost = wf_way_cost(&table->planner->profile, way);
        if (cost < least) {
            least = cost;
            best = way;
        }
    }
    return best;
}

/* `port` is where the last road ended, or WF_NONE. Waypoints may share a point, so it is only the first guess. */
static double seconds_by_road(const timetable *table, const wf_point ends[2], uint32_t *port)
{
    const wf_world *world = table->planner->world;
    const wf_zone *zone = &world->zones[table->zone];
    const wf_way *road = *port < zone->chart->port_count ? quickest_road(table, *port, ends[1]) : NULL;
    for (uint32_t each = 0; !road && each < zone->chart->port_count; each++)
        if (wf_same_point(zone->chart->ports[each].at, ends[0]))
            road = quickest_road(table, each, ends[1]);
    *port = road ? road->other - zone->first_node : WF_NONE;
    return road ? wf_road_seconds(world, wf_what_number(road->what))
                : wf_points_apart(ends[0], ends[1]) / zone->def->speed;
}

static wf_status add_stretches(timetable *table, const wf_leg *leg)
{
    const wf_ground *ground = table->planner->world->zones[table->zone].ground;
    const double slant = slant_factor(leg);
    uint32_t port = WF_NONE;
    for (const wf_point *at = leg->points; at + 1 < leg->points + leg->point_count; at++) {
        if (leg->on_road) {
            WF_TRY(add_timed_point(table, at[1], seconds_by_road(table, at, &port)));
        } else if (ground->grain > 0) {
            WF_TRY(time_grid_line(table, ground, at[0], at[1], slant));
        } else {
            const double weight = weight_along(table, ground, at[0], at[1]);
            WF_TRY(add_timed_point(table, at[1], wf_points_apart(at[0], at[1]) * weight));
        }
    }
    return WF_OK;
}

/* Efforts share out the walk's cost, so the last time is exactly that. */
static wf_status time_walk(timetable *table, wf_leg *leg, wf_path_shape shape)
{
    table->zone = wf_names_find(&table->planner->world->zone_names, leg->from.name);
    table->first = table->points.count;
    table->keeps_all = leg->on_road || shape == WF_PATH_CELLS;
    if (!wf_array_push(&table->points, leg->points[0]) || !wf_array_push(&table->times, 0.0))
        return WF_NO_MEMORY;
    WF_TRY(add_stretches(table, leg));
    double *times = table->times.items + table->first;
    size_t last = table->points.count - table->first - 1;
    if (shape == WF_PATH_ENDS && last > 1) {
        table->points.items[table->first + 1] = leg->points[leg->point_count - 1];
        table->points.count = table->times.count = table->first + 2;
        last = 1;
    }
    for (size_t i = 1; i < last; i++)
        times[i] = times[last] > 0 ? times[i] / times[last] * leg->cost : 0;
    times[last] = leg->time = leg->cost;
    leg->point_count = last + 1;
    return WF_OK;
}

static double penalty_of_leg(const wf_profile *profile, const wf_leg *leg)
{
    for (size_t i = 0; i < profile->cast_count; i++)
        if (strcmp(profile->casts[i].name, leg->name) == 0 && strcmp(profile->casts[i].kind, leg->kind) == 0)
            return profile->casts[i].penalty;
    const uint32_t kind = wf_names_find(&profile->world->kind_names, leg->kind);
    return kind == WF_NONE ? 0 : profile->penalties[kind];
}

static wf_status time_legs(timetable *table, const wf_trip *trip, wf_path_shape shape)
{
    for (size_t i = 0; i < trip->leg_count; i++) {
        wf_leg *leg = (wf_leg *)wf_trip_leg(trip, i);
        if (leg->type == WF_LEG_WALK)
            WF_TRY(time_walk(table, leg, shape));
        else
            leg->time = fmax(0, leg->cost - penalty_of_leg(&table->planner->profile, leg));
    }
    return WF_OK;
}

static const wf_trip *trip_or_alternative(const wf_trip *best, size_t rank)
{
    return rank == 0 ? best : wf_trip_alternative(best, rank - 1);
}

wf_status wf_time_trip(wf_planner *planner, wf_path_shape shape)
{
    wf_ground_scratch *own = &planner->extras[WF_EXTRA_TIMETABLE];
    if (!own->memory)
        *own = (wf_ground_scratch){calloc(1, sizeof(timetable)), release_timetable};
    timetable *table = own->memory;
    if (!table)
        return WF_NO_MEMORY;
    table->planner = planner;
    table->points.count = table->times.count = 0;
    const wf_trip *best = &planner->store.trip;
    for (size_t rank = 0; rank <= best->alternative_count; rank++)
        WF_TRY(time_legs(table, trip_or_alternative(best, rank), shape));
    /* Only now have the arrays stopped moving. */
    for (size_t rank = 0, first = 0; rank <= best->alternative_count; rank++) {
        const wf_trip *trip = trip_or_alternative(best, rank);
        for (size_t i = 0; i < trip->leg_count; i++) {
            wf_leg *leg = (wf_leg *)wf_trip_leg(trip, i);
            if (leg->type != WF_LEG_WALK)
                continue;
            leg->points = table->points.items + first;
            leg->times = table->times.items + first;
            first += leg->point_count;
        }
    }
    return WF_OK;
}
