/* Questions about the floor of one zone. They need no index, only the ground. */
#include <math.h>

#include "api/asking.h"
#include "api/sized.h"
#include "api/snap.h"
#include "core/error.h"
#include "core/text.h"
#include "hierarchy/plan/planner.h"

static const double SAME_HEIGHT = 1e-3; /* no two storeys are this close */

/* Where a question begins. */
typedef struct standpoint {
    const wf_world *world;
    const wf_zone *zone;
    wf_spot spot;
    double snap;
} standpoint;

/* `height` stands in for a third coordinate that was left out. */
static wf_point point_of(const wf_position *position, double height)
{
    return (wf_point){position->at.x, position->at.y, position->axes == 3 ? position->at.z : height};
}

static double height_of(const wf_ground *ground, wf_point at)
{
    return wf_to_ground_axes(at, ground->up).z;
}

static double distance_between(wf_point a, wf_point b)
{
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y) + (a.z - b.z) * (a.z - b.z));
}

static bool share_cell(const wf_ground *grid, wf_point a, wf_point b)
{
    return floor((a.x - grid->min.x) / grid->grain) == floor((b.x - grid->min.x) / grid->grain) &&
           floor((a.y - grid->min.y) / grid->grain) == floor((b.y - grid->min.y) / grid->grain);
}

/* `result` is the caller's sized struct. */
static wf_status begin(const wf_planner *planner, const wf_position *position, const wf_surface_options *options,
                       const size_t *result, standpoint *start, wf_error *error)
{
    if (!planner || !planner->held || !result || *result <= sizeof *result)
        return wf_fail(error, WF_BAD_REQUEST,
                       "a question needs a planner with a world, and a result made from its WF_*_INIT");
    wf_surface_options chosen = WF_SURFACE_OPTIONS_INIT;
    WF_TRY(wf_sized_read(&chosen, options, error));
    WF_TRY(wf_check_snap(chosen.snap, error));
    wf_location location;
    WF_TRY(wf_world_locate(planner->held, position, chosen.snap, &location, error));
    const wf_zone *zone = &planner->held->zones[location.zone];
    *start = (standpoint){planner->held, zone, location.spot, chosen.snap < 0 ? zone->def->snap : chosen.snap};
    /* Routes run between a grid's cell centres, but these questions keep the point as it was given. */
    if (position->axes && zone->ground->kind->id == WF_KIND_GRID &&
        share_cell(zone->ground, position->at, location.spot.at))
        start->spot.at = (wf_point){position->at.x, position->at.y, location.spot.at.z};
    return WF_OK;
}

/* The blocks that a move of this length could meet. They last until the planner's next question. */
static wf_status find_barriers(wf_planner *planner, const standpoint *start, double length, wf_barriers *barriers,
                               wf_error *error)
{
    const wf_profile nobody = wf_onlooker(start->world);
    planner->barriers.count = 0;
    if (!wf_list_standing_near(&nobody, (uint32_t)(start->zone - start->world->zones), start->spot.at, length,
                               &planner->barriers))
        return wf_fail_memory(error);
    *barriers = (wf_barriers){planner->barriers.items, planner->barriers.count};
    return WF_OK;
}

static void describe(const standpoint *start, const wf_spot *spot, wf_point origin, wf_floor_point *point)
{
    const wf_ground *ground = start->zone->ground;
    const uint32_t terrain = ground->kind->terrain(ground, spot);
    wf_floor_point ours = WF_FLOOR_POINT_INIT;
    ours.position = wf_zone_position(start->zone, spot->at);
    ours.height = height_of(ground, spot->at);
    ours.distance = distance_between(origin, spot->at);
    ours.terrain_id = terrain == WF_NONE ? WF_NO_TERRAIN : (int64_t)terrain;
    ours.terrain_name = "";
    ours.terrain_weight = 1;
    const wf_blueprint *blueprint = &start->world->blueprint;
    for (size_t i = 0; i < blueprint->terrains.count; i++) {
        if (blueprint->terrains.items[i].id == ours.terrain_id) {
            ours.terrain_name = blueprint->terrains.items[i].name;
            ours.terrain_weight = blueprint->terrains.items[i].weight;
            break;
        }
    }
    wf_sized_write(point, &ours);
}

wf_status wf_locate(wf_planner *planner, const wf_position *position, const wf_surface_options *options,
                    wf_floor_point *point, wf_error *error)
{
    standpoint start;
    WF_TRY(begin(planner, position, options, (const size_t *)point, &start, error));
    describe(&start, &start.spot, position->axes ? point_of(position, start.spot.at.z) : start.spot.at, point);
    return WF_OK;
}

static wf_status ask_random_point(wf_planner *planner, const wf_position *from, double within, uint64_t seed,
                                  const wf_surface_options *options, wf_floor_point *point, wf_error *error)
{
    if (!(within >= 0))
        return wf_fail(error, WF_BAD_REQUEST, "within must be 0 or more, not %g", within);
    standpoint start;
    WF_TRY(begin(planner, from, options, (const size_t *)point, &start, error));
    const wf_ground *ground = start.zone->ground;
    wf_spot spot;
    wf_barriers barriers = {NULL, 0};
    WF_TRY(find_barriers(planner, &start, within, &barriers, error));
    if (wf_ground_random_spot(ground, barriers, &start.spot, within, seed, &planner->lookout, &spot) != WF_OK)
        return wf_fail_memory(error);
    describe(&start, &spot, start.spot.at, point);
    return WF_OK;
}

wf_status wf_random_point(wf_planner *planner, const wf_position *from, double within, uint64_t seed,
                          const wf_surface_options *options, wf_floor_point *point, wf_error *error)
{
    return wf_end_asking(planner, ask_random_point(planner, from, within, seed, options, point, error), error);
}

/* Unlike a start, a target need not be near any floor. */
static wf_status find_target(const standpoint *start, const wf_position *to, wf_point *target, wf_error *error)
{
    const wf_world *world = start->world;
    wf_location location = {0};
    if (to &&
        (to->axes == start->zone->ground->axes || (to->axes == 2 && start->zone->ground->kind->id == WF_KIND_GRID))) {
        WF_TRY(wf_world_find_zone(world, to->name, &location.zone, error));
        location.spot.at = point_of(to, start->spot.at.z);
    } else { /* a place, or a mistake */
        WF_TRY(wf_world_locate(world->root, to, WF_ZONE_SNAP, &location, error));
    }
    if (&world->zones[location.zone] != start->zone)
        return wf_fail(error, WF_BAD_REQUEST, "a move stays in one zone, but this one is from %s to %s",
                       wf_quote(start->zone->def->name).text, wf_quote(world->zones[location.zone].def->name).text);
    *target = location.spot.at;
    if (!(fabs(target->x) <= WF_MAX_COORDINATE && fabs(target->y) <= WF_MAX_COORDINATE &&
          fabs(target->z) <= WF_MAX_COORDINATE))
        return wf_fail(error, WF_BAD_REQUEST, "a target's coordinates must be within %g of 0", WF_MAX_COORDINATE);
    return WF_OK;
}

/* Whether the floor that a route to the target would end on is the one that a clear move stopped on. */
static bool is_on_storey(const standpoint *start, const wf_move *move)
{
    const wf_ground *ground = start->zone->ground;
    wf_spot meant;
    if (ground->kind->id == WF_KIND_GRID || ground->axes == 2 ||
        fabs(height_of(ground, move->stop.at) - height_of(ground, move->towards)) <= SAME_HEIGHT)
        return true;
    if (!ground->kind->locate(ground, move->towards, start->snap, &meant))
        return false;
    wf_move rest = {.from = move->stop, .towards = meant.at};
    ground->kind->raycast(ground, &rest);
    return distance_between(rest.stop.at, meant.at) <= SAME_HEIGHT;
}

static wf_status make_move(wf_planner *planner, const wf_position *from, const wf_position *to, bool sliding,
                           const wf_surface_options *options, wf_stop *stop, wf_error *error)
{
    standpoint start;
    WF_TRY(begin(planner, from, options, (const size_t *)stop, &start, error));
    const wf_ground *ground = start.zone->ground;
    wf_move move = {.from = start.spot};
    WF_TRY(find_target(&start, to, &move.towards, error));
    WF_TRY(find_barriers(planner, &start, distance_between(start.spot.at, move.towards), &move.barriers, error));
    (sliding ? ground->kind->slide : ground->kind->raycast)(ground, &move);
    wf_stop ours = WF_STOP_INIT;
    ours.position = wf_zone_position(start.zone, move.stop.at);
    ours.distance = distance_between(start.spot.at, move.stop.at);
    ours.normal = move.normal;
    ours.blocked = move.blocked;
    ours.reached = !move.blocked && is_on_storey(&start, &move);
    wf_sized_write(stop, &ours);
    return WF_OK;
}

wf_status wf_raycast(wf_planner *planner, const wf_position *from, const wf_position *to,
                     const wf_surface_options *options, wf_stop *stop, wf_error *error)
{
    return make_move(planner, from, to, false, options, stop, error);
}

wf_status wf_slide(wf_planner *planner, const wf_position *from, const wf_position *to,
                   const wf_surface_options *options, wf_stop *stop, wf_error *error)
{
    return make_move(planner, from, to, true, options, stop, error);
}
