/* A trip by way of stops. Each stage is first solved as if it had the whole budget. Only if they then spend too much
 * between them is each asked for its thriftier ways too, and the budget shared out for the least cost in all. */
#include <math.h>

#include "core/error.h"
#include "hierarchy/plan/route/routing.h"

enum { MOST_PLANS = 4000000 };

wf_status wf_finish_stage(wf_routing *routing, size_t stage, const wf_halt *from, wf_limits limits, wf_trip_store *trip)
{
    const wf_halt *to = &routing->request->halts[stage + 1];
    return routing->has_choices && to == wf_goal_of(routing) ? wf_solve_to_choices(routing, from, limits, trip)
                                                             : wf_search_once(routing, from, to, limits, trip);
}

static wf_status solve_stage(wf_routing *routing, size_t stage, wf_limits limits, wf_trip_store *trip)
{
    return routing->ride && stage == routing->ride->stage + 1
               ? wf_solve_ride(routing, limits, trip)
               : wf_finish_stage(routing, stage, &routing->request->halts[stage], limits, trip);
}

static wf_status append(wf_trip_store *trip, const wf_trip_store *stage)
{
    if (!wf_array_reserve(&trip->legs, trip->legs.count + stage->legs.count) ||
        !wf_array_reserve(&trip->points, trip->points.count + stage->points.count))
        return WF_NO_MEMORY;
    for (size_t i = 0; i < stage->legs.count; i++)
        trip->legs.items[trip->legs.count++] = stage->legs.items[i];
    for (size_t i = 0; i < stage->points.count; i++)
        trip->points.items[trip->points.count++] = stage->points.items[i];
    trip->trip.cost += stage->trip.cost;
    trip->trip.time += stage->trip.time;
    trip->trip.price += stage->trip.price;
    trip->hops += stage->hops;
    return WF_OK;
}

/* Solves each stage under its own offer's budget, and fills in the rest of the offer. */
static wf_status join_stages(wf_routing *routing, wf_offer *stages, double max_cost, wf_trip_store *trip)
{
    wf_store_clear(trip);
    for (size_t i = 0; i + 1 < routing->request->halt_count; i++) {
        const wf_status status = solve_stage(routing, i, (wf_limits){stages[i].budget, max_cost}, &routing->stage);
        if (status == WF_NO_ROUTE)
            routing->failed_stage = i;
        WF_TRY(status);
        WF_TRY(append(trip, &routing->stage));
        routing->first_legs[i + 1] = trip->legs.count;
        if (wf_is_over(trip->trip.cost, max_cost))
            return WF_NO_ROUTE;
        stages[i].price = routing->stage.trip.price;
        stages[i].cost = routing->stage.trip.cost;
    }
    return WF_OK;
}

/* Lists a stage's ways from the best on, each cheaper in price than the last, until one leaves the rest all they want.
 */
static wf_status list_offers(wf_routing *routing, size_t stage, wf_offer offer, int64_t low_enough, double max_cost)
{
    routing->offers.count = 0;
    for (;;) {
        if (!wf_array_push(&routing->offers, offer))
            return WF_NO_MEMORY;
        if (offer.price == 0 || offer.price <= low_enough)
            return WF_OK;
        offer.budget = offer.price - 1;
        const wf_status status = solve_stage(routing, stage, (wf_limits){offer.budget, max_cost}, &routing->stage);
        if (status != WF_OK)
            return status == WF_NO_ROUTE ? WF_OK : status;
        offer.price = routing->stage.trip.price;
        offer.cost = routing->stage.trip.cost;
    }
}

static int compare_plans(const void *a, const void *b)
{
    const wf_offer *p = a, *q = b;
    return p->price != q->price ? (p->price < q->price ? -1 : 1) : (p->cost > q->cost) - (p->cost < q->cost);
}

/* Follows each plan from `first` on with each offer, and keeps those that no other beats in both price and cost. */
static wf_status extend_plans(wf_routing *routing, size_t first, int64_t budget)
{
    const size_t end = routing->plans.count;
    if (end + (end - first) * routing->offers.count > MOST_PLANS)
        return WF_TOO_LARGE;
    for (size_t i = first; i < end; i++)
        for (size_t k = 0; k < routing->offers.count; k++) {
            const wf_offer plan = routing->plans.items[i], offer = routing->offers.items[k];
            const wf_offer longer = {plan.price + offer.price, offer.budget, plan.cost + offer.cost, (uint32_t)i};
            if (longer.price <= budget && !wf_array_push(&routing->plans, longer))
                return WF_NO_MEMORY;
        }
    wf_offer *plans = routing->plans.items;
    qsort(plans + end, routing->plans.count - end, sizeof *plans, compare_plans);
    size_t kept = end;
    for (size_t i = end; i < routing->plans.count; i++)
        if (kept == end || plans[i].cost < plans[kept - 1].cost)
            plans[kept++] = plans[i];
    routing->plans.count = kept;
    return kept > end ? WF_OK : WF_NO_ROUTE;
}

/* `stages` are the best ways, which `lavish` adds up. Sets the budget of each. */
static wf_status share_budget(wf_routing *routing, wf_offer *stages, const wf_trip *lavish, wf_limits limits)
{
    const size_t count = routing->request->halt_count - 1;
    routing->plans.count = 0;
    if (!wf_array_push(&routing->plans, (wf_offer){0}))
        return WF_NO_MEMORY;
    for (size_t i = 0, first = 0; i < count; i++) {
        const size_t next = routing->plans.count;
        WF_TRY(list_offers(routing, i, stages[i], limits.budget - (lavish->price - stages[i].price),
                           limits.max_cost * (1 + 1e-9) - (lavish->cost - stages[i].cost)));
        WF_TRY(extend_plans(routing, first, limits.budget));
        first = next;
    }
    const wf_offer *plan = &routing->plans.items[routing->plans.count - 1];
    for (size_t i = count; i-- > 0; plan = &routing->plans.items[plan->before])
        stages[i].budget = plan->budget;
    return WF_OK;
}

wf_status wf_solve_stages(wf_routing *routing, wf_limits limits, wf_trip_store *trip)
{
    const size_t count = routing->request->halt_count - 1;
    if (count == 1)
        return solve_stage(routing, 0, limits, trip);
    wf_offer stages[WF_MAX_STOPS + 3] = {0};
    for (size_t i = 0; i < count; i++)
        stages[i].budget = limits.budget;
    WF_TRY(join_stages(routing, stages, limits.max_cost, trip));
    if (trip->trip.price <= limits.budget)
        return WF_OK;
    WF_TRY(share_budget(routing, stages, &trip->trip, limits));
    return join_stages(routing, stages, limits.max_cost, trip);
}
