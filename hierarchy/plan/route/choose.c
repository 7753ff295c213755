/* The best trip to any of the choices. One search does for them all unless something bars a walk in their zone. Then
 * they are tried one by one, the most hopeful first, and most are never tried: a route to one can be no cheaper than
 * the route to its neighbour, less the walk between them. */
#include <math.h>

#include "core/error.h"
#include "hierarchy/plan/route/routing.h"
#include "hierarchy/plan/stages.h"

enum { MOST_NEIGHBOURS_TRIED = 6 };

wf_status wf_use_choices(wf_routing *routing)
{
    const wf_zone *zone = wf_goal_zone(routing);
    routing->has_choices = true;
    routing->prospects.count = 0;
    wf_spots *spots = &routing->choices.spots;
    size_t kept = 0;
    for (size_t i = 0; i < spots->count; i++)
        if (wf_can_stand_at(&routing->planner->profile, zone, &spots->items[i]))
            spots->items[kept++] = spots->items[i];
    /* If none will do, one stays for the search to refuse. */
    spots->count = kept > 0 ? kept : 1;
    if (kept == 0)
        return WF_OK;
    return wf_has_bounds(routing->planner, zone) ? wf_choices_attach(routing->planner, zone, &routing->choices) : WF_OK;
}

/* The seconds of a straight walk by which any route to `from` could go on to `to`, or INFINITY. */
static wf_status measure_hop(const wf_routing *routing, const wf_spot *from, const wf_spot *to, double *seconds)
{
    wf_planner *planner = routing->planner;
    const wf_zone *zone = wf_goal_zone(routing);
    const wf_ground *ground = zone->ground;
    *seconds = INFINITY;
    for (size_t i = 0; i < zone->triggers.count; i++)
        if (wf_zone_holds(zone, &zone->triggers.items[i], from->at) &&
            !wf_zone_holds(zone, &zone->triggers.items[i], to->at))
            return WF_OK;
    wf_walk walk = {.from = *from, .to = *to, .shape = WF_PATH_ENDS, .points = &planner->trial};
    WF_TRY(wf_find_walker(planner, zone, &walk));
    for (size_t i = 0; i < walk.walker.barrier_count; i++)
        if (wf_barrier_meets(&walk.walker.barriers[i], wf_to_ground_axes(from->at, ground->up),
                             wf_to_ground_axes(to->at, ground->up)))
            return WF_OK;
    planner->trial.count = 0;
    const wf_status status = wf_walk_by_search(planner, zone, &walk);
    if (status == WF_OK)
        *seconds = wf_walk_seconds(planner, zone, walk.effort);
    return status == WF_NO_ROUTE ? WF_OK : status;
}

static bool is_in_sight(const wf_ground *ground, const wf_spot *from, const wf_spot *to)
{
    if (from->area != to->area)
        return false;
    wf_move move = {.from = *from, .towards = to->at};
    ground->kind->raycast(ground, &move);
    return !move.blocked && move.stop.piece == to->piece;
}

static int compare_angles(const void *a, const void *b)
{
    const wf_prospect *p = a, *q = b;
    return p->angle != q->angle ? (p->angle < q->angle ? -1 : 1) : wf_compare_spots(&p->spot, &q->spot);
}

static wf_status find_neighbour(const wf_routing *routing, size_t number)
{
    const size_t count = routing->prospects.count;
    wf_prospect *own = &routing->prospects.items[number];
    for (size_t step = 1; step <= MOST_NEIGHBOURS_TRIED && step < count; step++) {
        const size_t other = (number + step) % count;
        const wf_spot *spot = &routing->prospects.items[other].spot;
        if (!is_in_sight(wf_goal_zone(routing)->ground, &own->spot, spot))
            continue;
        WF_TRY(measure_hop(routing, &own->spot, spot, &own->there));
        WF_TRY(measure_hop(routing, spot, &own->spot, &own->back));
        if (own->there < INFINITY || own->back < INFINITY) {
            own->neighbour = (uint32_t)other;
            break;
        }
    }
    return WF_OK;
}

static wf_status list_prospects(wf_routing *routing)
{
    const wf_spots *spots = &routing->choices.spots;
    const uint32_t up = wf_goal_zone(routing)->ground->up;
    const wf_point centre = wf_to_ground_axes(routing->request->target, up);
    if (!wf_array_reserve(&routing->prospects, spots->count))
        return WF_NO_MEMORY;
    for (size_t i = 0; i < spots->count; i++) {
        const wf_point at = wf_to_ground_axes(spots->items[i].at, up);
        routing->prospects.items[i] = (wf_prospect){
            .spot = spots->items[i], .angle = atan2(at.y - centre.y, at.x - centre.x), .neighbour = WF_NONE};
    }
    routing->prospects.count = spots->count;
    qsort(routing->prospects.items, spots->count, sizeof(wf_prospect), compare_angles);
    for (size_t i = 0; i < spots->count; i++)
        WF_TRY(find_neighbour(routing, i));
    return WF_OK;
}

static void raise_bound(wf_prospect *own, const wf_prospect *other, double seconds)
{
    if (seconds < INFINITY)
        own->least = fmax(own->least, other->least - seconds);
}

/* Twice round the ring, each way. */
static void spread_bounds(wf_prospect *all, size_t count)
{
    for (size_t i = 0; i < 2 * count; i++) {
        wf_prospect *ahead = &all[i % count], *behind = &all[count - 1 - i % count];
        if (ahead->neighbour != WF_NONE)
            raise_bound(&all[ahead->neighbour], ahead, ahead->back);
        if (behind->neighbour != WF_NONE)
            raise_bound(behind, &all[behind->neighbour], behind->there);
    }
}

static wf_status try_one_by_one(wf_routing *routing, const wf_halt *from, wf_limits limits, wf_trip_store *trip)
{
    if (routing->prospects.count == 0)
        WF_TRY(list_prospects(routing));
    wf_prospect *all = routing->prospects.items;
    const size_t count = routing->prospects.count;
    double best = INFINITY;
    for (size_t i = 0; i < count; i++)
        all[i].least = 0;
    for (;;) {
        wf_prospect *next = all;
        for (size_t i = 1; i < count; i++)
            next = all[i].least < next->least ? &all[i] : next;
        if (next->least >= best * (1 - 1e-9) || wf_is_over(next->least, limits.max_cost))
            return best == INFINITY || wf_is_over(best, limits.max_cost) ? WF_NO_ROUTE : WF_OK;
        /* With no cap, since the dearer this one proves, the more it rules out. */
        const wf_halt to = {{wf_goal_of(routing)->location.zone, next->spot}, false};
        const wf_status status =
            wf_search_once(routing, from, &to, (wf_limits){limits.budget, INFINITY}, &routing->trial);
        if (status != WF_OK && status != WF_NO_ROUTE)
            return status;
        next->least = status == WF_OK ? routing->trial.trip.cost : INFINITY;
        if (next->least < best) {
            best = next->least;
            wf_store_swap(trip, &routing->trial);
        }
        spread_bounds(all, count);
    }
}

wf_status wf_solve_to_choices(wf_routing *routing, const wf_halt *from, wf_limits limits, wf_trip_store *trip)
{
    wf_planner *planner = routing->planner;
    wf_choices *choices = &routing->choices;
    const wf_halt first = {{wf_goal_of(routing)->location.zone, choices->spots.items[0]}, false};
    if (choices->spots.count == 1 || (from->location.zone == first.location.zone &&
                                      wf_compare_spots(&from->location.spot, &first.location.spot) == 0))
        return wf_search_once(routing, from, &first, limits, trip);
    if (wf_has_bounds(planner, wf_goal_zone(routing))) {
        choices->undecided = false;
        planner->choices = choices;
        const wf_status status = wf_search_once(routing, from, &first, limits, trip);
        planner->choices = NULL;
        if (!choices->undecided)
            return status;
    }
    return try_one_by_one(routing, from, limits, trip);
}
