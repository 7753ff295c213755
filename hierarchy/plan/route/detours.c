/* The best trip that takes a given ride, and whether it is a pointless detour. */
#include <math.h>
#include <string.h>

#include "core/error.h"
#include "hierarchy/plan/route/routing.h"
#include "hierarchy/plan/stages.h"

#define TOUCHING 1e-6
#define SAME_STOREY 1.0 /* lines that cross on the map meet if their heights differ by less */

wf_status wf_solve_ride(const wf_routing *routing, wf_limits limits, wf_trip_store *trip)
{
    const wf_ride *ride = routing->ride;
    const wf_profile *profile = &routing->planner->profile;
    const wf_world *world = profile->world;
    const wf_link_def *defs = world->blueprint.links.items;
    const size_t count = world->blueprint.links.count;
    const wf_link_def entrance = ride->entrance == WF_NONE ? (wf_link_def){.name = ""} : defs[ride->entrance];
    const wf_own_cast jump = ride->link >= count
                                 ? profile->casts[ride->link - count]
                                 : (wf_own_cast){.name = defs[ride->link].name,
                                                 .kind = defs[ride->link].kind,
                                                 .to = ride->to,
                                                 .cost = defs[ride->link].cost + entrance.cost,
                                                 .penalty = profile->penalties[world->links[ride->link].kind],
                                                 .price = defs[ride->link].price + entrance.price};
    if (jump.price > limits.budget)
        return WF_NO_ROUTE;
    wf_store_clear(trip);
    WF_TRY(wf_add_own_cast(routing->planner, &jump, &ride->from, trip));
    trip->legs.items[0].entrance = entrance.name;
    trip->legs.items[0].data = ride->link < count ? defs[ride->link].data : "";
    return WF_OK;
}

/* The ride's ends become two more stops, so the budget is shared as it is between any stages. */
wf_status wf_solve_with_ride(wf_routing *routing, const wf_ride *ride, wf_limits limits, wf_trip_store *trip)
{
    const wf_route_request *asked = routing->request;
    wf_route_request longer = *asked;
    wf_halt *added = &longer.halts[ride->stage + 1];
    memmove(added + 2, added, (asked->halt_count - ride->stage - 1) * sizeof *added);
    added[0] = (wf_halt){ride->from, false};
    added[1] = (wf_halt){ride->to, false};
    longer.halt_count += 2;
    routing->request = &longer;
    routing->ride = ride;
    const wf_status status = wf_solve_stages(routing, limits, trip);
    routing->request = asked;
    routing->ride = NULL;
    return status;
}

wf_status wf_measure_rest(wf_routing *routing, size_t stage, const wf_location *from, double most, double *cost)
{
    const wf_limits limits = {routing->planner->profile.budget, most};
    const wf_status status = wf_finish_stage(routing, stage, &(wf_halt){*from, false}, limits, &routing->stage);
    *cost = status == WF_OK ? routing->stage.trip.cost : INFINITY;
    return status == WF_NO_ROUTE ? WF_OK : status;
}

/* WF_NO_ROUTE unless the rest of the stage costs less from `to` than both from `from` and `most`. */
static wf_status check_gain(wf_routing *routing, size_t stage, const wf_location *from, const wf_location *to,
                            double most)
{
    double before, after;
    WF_TRY(wf_measure_rest(routing, stage, to, most - WF_LEAST_GAIN, &after));
    if (after == INFINITY)
        return WF_NO_ROUTE;
    WF_TRY(wf_measure_rest(routing, stage, from, after + WF_LEAST_GAIN, &before));
    return before == INFINITY ? WF_OK : WF_NO_ROUTE;
}

static wf_status check_leg(wf_routing *routing, size_t stage, const wf_leg *leg)
{
    const wf_profile *profile = &routing->planner->profile;
    wf_location from, to;
    if (leg->type != WF_LEG_LINK || wf_best_takes(routing, wf_link_number(profile, leg->name)))
        return WF_OK;
    if (wf_world_locate(profile->world, &leg->from, SAME_STOREY, &from, NULL) != WF_OK ||
        wf_world_locate(profile->world, &leg->to, SAME_STOREY, &to, NULL) != WF_OK)
        return WF_NO_ROUTE;
    return check_gain(routing, stage, &from, &to, INFINITY);
}

/* Along the ground axes, with z for height. */
typedef struct line {
    wf_point from, to;
} line;

static wf_point along(line l, double share)
{
    return (wf_point){l.from.x + share * (l.to.x - l.from.x), l.from.y + share * (l.to.y - l.from.y),
                      l.from.z + share * (l.to.z - l.from.z)};
}

static bool lies_on(wf_point p, line l)
{
    const double dx = l.to.x - l.from.x, dy = l.to.y - l.from.y, square = dx * dx + dy * dy;
    const double share = square > 0 ? ((p.x - l.from.x) * dx + (p.y - l.from.y) * dy) / square : 0;
    const wf_point nearest = along(l, fmin(1, fmax(0, share)));
    return fabs(nearest.x - p.x) < TOUCHING && fabs(nearest.y - p.y) < TOUCHING && fabs(nearest.z - p.z) < SAME_STOREY;
}

static double side_of(wf_point p, line l)
{
    return (l.to.x - l.from.x) * (p.y - l.from.y) - (l.to.y - l.from.y) * (p.x - l.from.x);
}

static bool lines_meet(line a, line b)
{
    const double first = side_of(a.from, b), last = side_of(a.to, b);
    return (first * last < 0 && lies_on(along(a, first / (first - last)), b)) || lies_on(a.from, b) ||
           lies_on(a.to, b) || lies_on(b.from, a) || lies_on(b.to, a);
}

/* A walk's points, or else the one point where a link is left or, before the ride, taken. */
typedef struct track {
    const char *zone;
    const wf_point *points;
    size_t count;
} track;

static track track_of(const wf_leg *leg, const wf_position *end)
{
    return leg->type == WF_LEG_WALK ? (track){end->name, leg->points, leg->point_count}
                                    : (track){end->name, &end->at, 1};
}

static line line_of(track t, size_t i, uint32_t up)
{
    return (line){wf_to_ground_axes(t.points[i ? i - 1 : 0], up), wf_to_ground_axes(t.points[i], up)};
}

static bool tracks_meet(const wf_world *world, track a, track b)
{
    if (strcmp(a.zone, b.zone) != 0)
        return false;
    const uint32_t up = world->zones[wf_names_find(&world->zone_names, a.zone)].ground->up;
    for (size_t i = 0; i < a.count; i++)
        for (size_t k = 0; k < b.count; k++)
            if (lines_meet(line_of(a, i, up), line_of(b, k, up)))
                return true;
    return false;
}

/* The ways to the ride and on from it are each the best, so only one can meet the other. */
static bool comes_back(const wf_world *world, const wf_leg *first, const wf_leg *ride, const wf_leg *end)
{
    for (const wf_leg *early = first; early <= ride; early++)
        for (const wf_leg *late = ride; late < end; late++)
            if (tracks_meet(world, track_of(early, &early->from), track_of(late, &late->to)))
                return true;
    return false;
}

static wf_status judge(wf_routing *routing, const wf_ride *ride, wf_limits limits, wf_trip_store *trip)
{
    const wf_world *world = routing->planner->world;
    WF_TRY(check_gain(routing, ride->stage, &ride->from, &ride->to, routing->stage_costs[ride->stage]));
    WF_TRY(wf_solve_with_ride(routing, ride, limits, trip));
    wf_store_seal(trip, world->revision);
    const wf_leg *legs = trip->legs.items;
    const size_t *firsts = routing->first_legs + ride->stage;
    if (comes_back(world, legs + firsts[0], legs + firsts[1], legs + firsts[3]))
        return WF_NO_ROUTE;
    for (size_t i = firsts[0]; i < firsts[1]; i++)
        WF_TRY(check_leg(routing, ride->stage, &legs[i]));
    return WF_OK;
}

wf_status wf_try_ride(wf_routing *routing, const wf_ride *ride, wf_limits limits, wf_trip_store *trip)
{
    wf_question *question = &routing->planner->question;
    const wf_path_shape shape = question->shape;
    question->shape = WF_PATH_TURNS;
    const wf_status status = judge(routing, ride, limits, trip);
    question->shape = shape;
    return status;
}
