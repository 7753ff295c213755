/* The best trip between two halts. It hopes for the best: the cheapest way, with no thought of price or barriers, is a
 * lower bound, and so is the answer if it turns out to be allowed. Only otherwise does the slower search run. */
#include <math.h>

#include "core/error.h"
#include "hierarchy/plan/choices.h"
#include "hierarchy/plan/stages.h"

static bool steps_fit(const wf_planner *planner, int64_t budget)
{
    for (size_t i = 1; i < planner->steps.count && budget >= 0; i++)
        budget -= wf_way_price(planner->world, planner->steps.items[i].what);
    return budget >= 0;
}

static bool steps_are_charted(const wf_planner *planner)
{
    const wf_world *world = planner->world;
    for (size_t i = 0; i < planner->steps.count; i++) {
        const uint32_t zone = world->network.node_zones[planner->steps.items[i].node];
        if (zone != WF_NONE && !wf_is_charted(planner, &world->zones[zone]))
            return false;
    }
    return true;
}

/* Whether nothing but one walk could do, so that there is no need to measure it before making it. */
static bool is_lone_walk(const wf_planner *planner)
{
    const wf_halt *from = &planner->ends[WF_FORWARD].halt, *to = &planner->ends[WF_BACKWARD].halt;
    const wf_chart *chart = planner->world->zones[to->location.zone].chart;
    const uint32_t area = to->location.spot.area;
    return !from->anywhere && !to->anywhere && from->location.zone == to->location.zone &&
           from->location.spot.area == area && wf_chart_first_port(chart, area) == wf_chart_first_port(chart, area + 1);
}

static bool can_choose(wf_planner *planner)
{
    wf_location *goal = &planner->ends[WF_BACKWARD].halt.location;
    goal->spot = planner->choices->direct;
    planner->choices->undecided |= !wf_is_charted(planner, &planner->world->zones[goal->zone]);
    return !planner->choices->undecided;
}

static wf_status find_steps(wf_planner *planner, wf_limits limits)
{
    const wf_world *world = planner->world;
    planner->steps.count = planner->crossings.count = 0;
    if (planner->choices && !can_choose(planner))
        return WF_NO_ROUTE;
    if (!planner->choices && is_lone_walk(planner)) {
        /* An area may have drops that lead one way, or gaps too narrow for the chart's class. */
        const wf_zone *zone = &world->zones[planner->ends[WF_FORWARD].halt.location.zone];
        return planner->walk_cost < WF_NO_COST || !wf_has_bounds(planner, zone) ? WF_OK : WF_NO_ROUTE;
    }
    bool hopeful = planner->question.by == WF_BY_COST && planner->barred_zones.count == 0 &&
                   !(planner->question.exact && world->approximate);
    for (int side = 0; side < 2; side++)
        hopeful &= wf_is_charted(planner, &world->zones[planner->ends[side].halt.location.zone]);
    if (hopeful) {
        bool answered = false;
        if (planner->profile.index)
            WF_TRY(wf_cross_by_index(planner, &answered));
        if (!answered)
            WF_TRY(wf_cross_from_both_ends(planner));
        if (steps_fit(planner, limits.budget) && steps_are_charted(planner))
            return WF_OK;
    }
    /* Each sum of money needs a flood of its own, so where there are barriers, see first whether the budget binds at
     * all. */
    if (limits.budget != WF_NO_BUDGET && planner->barred_zones.count > 0) {
        WF_TRY(wf_cross_by_labels(planner, (wf_limits){WF_NO_BUDGET, limits.max_cost}));
        if (steps_fit(planner, limits.budget))
            return WF_OK;
    }
    return wf_cross_by_labels(planner, limits);
}

/* `cast` is one of the traveller's own, to be made first, or NULL. */
static wf_status solve_after(wf_planner *planner, const wf_own_cast *cast, const wf_halt *from, const wf_halt *to,
                             wf_limits limits, wf_trip_store *trip)
{
    WF_TRY(wf_note_work(&planner->lookout, WF_WORK_OF_A_CLIMB));
    wf_location origin;
    wf_limits left = limits;
    if (cast) {
        left = (wf_limits){limits.budget == WF_NO_BUDGET ? WF_NO_BUDGET : limits.budget - cast->price,
                           limits.max_cost - cast->cost - cast->penalty};
        if (left.budget < 0 || left.max_cost < -1e-6 || cast->hindrance != WF_UNHINDERED ||
            wf_location_hindrance(&planner->profile, &cast->to, NULL) != WF_UNHINDERED ||
            !wf_casting_spot(planner->world, from, NULL, &origin))
            return WF_NO_ROUTE;
    }
    while (planner->barred_zones.count > 0)
        planner->is_barred[planner->barred_zones.items[--planner->barred_zones.count] / 64] = 0;
    planner->ends[WF_FORWARD].halt = cast ? (wf_halt){cast->to, false} : *from;
    planner->ends[WF_BACKWARD].halt = *to;
    if (!wf_can_halt(planner, from) || !wf_can_halt(planner, to) ||
        (cast && !wf_can_halt(planner, &planner->ends[WF_FORWARD].halt)))
        return WF_NO_ROUTE;
    wf_join_ends(planner);
    for (bool barred = true; barred;) {
        wf_status status = find_steps(planner, left);
        if (status == WF_OK)
            wf_store_clear(trip);
        if (status == WF_OK && cast)
            status = wf_add_own_cast(planner, cast, &origin, trip);
        if (status == WF_OK)
            status = wf_add_legs(planner, trip, &barred);
        wf_forget_labels(planner);
        WF_TRY(status);
    }
    return trip->trip.cost <= limits.max_cost + 1e-9 * (1 + limits.max_cost) ? WF_OK : WF_NO_ROUTE;
}

static bool is_better(wf_chain_measure by, const wf_trip_store *a, const wf_trip_store *b)
{
    if (by == WF_BY_HOPS && a->hops != b->hops)
        return a->hops < b->hops;
    if (by == WF_BY_PRICE && a->trip.price != b->trip.price)
        return a->trip.price < b->trip.price;
    return a->trip.cost < b->trip.cost;
}

static void keep_links(wf_trip_store *trip)
{
    size_t kept = 0;
    for (size_t i = 0; i < trip->legs.count; i++)
        if (trip->legs.items[i].type == WF_LEG_LINK)
            trip->legs.items[kept++] = trip->legs.items[i];
    trip->legs.count = kept;
    trip->points.count = 0;
}

wf_status wf_solve(wf_planner *planner, const wf_halt *from, const wf_halt *to, wf_limits limits, wf_trip_store *trip)
{
    wf_status status = solve_after(planner, NULL, from, to, limits, trip);
    /* An own cast works anywhere, so if it is worth making at all, it is worth making first. */
    for (size_t i = 0; i < planner->profile.cast_count && (status == WF_OK || status == WF_NO_ROUTE); i++) {
        if (status == WF_OK && planner->question.by == WF_BY_COST)
            limits.max_cost = fmin(limits.max_cost, trip->trip.cost);
        const wf_status other = solve_after(planner, &planner->profile.casts[i], from, to, limits, &planner->cast_trip);
        if (other == WF_OK && (status != WF_OK || is_better(planner->question.by, &planner->cast_trip, trip)))
            wf_store_swap(trip, &planner->cast_trip);
        status = other == WF_NO_ROUTE ? status : other;
    }
    if (status == WF_OK && planner->question.links_only)
        keep_links(trip);
    return status;
}
