/* The best trip that takes a given link: a route to it, the ride, and a route on, which share the budget. The link may
 * come between any two stops, run either way, and be one half of many rides through its hub. */
#include <math.h>
#include <string.h>

#include "hierarchy/plan/explain/inquiry.h"
#include "hierarchy/plan/stages.h"

typedef struct ride {
    size_t stage;        /* the last halt before it */
    wf_location ends[2]; /* by side */
    wf_what rows[2];
    size_t row_count; /* 0 for an own cast */
    double cost;
    int64_t price;
    int64_t budgets[2]; /* of the routes to it and on from it, once it is the best */
} ride;

/* The last route found on one side of a ride, since many rides in a row share an end. */
typedef struct half {
    bool known;
    size_t stage;
    wf_location end;
    int64_t budget;
    wf_outcome outcome;
} half;

typedef struct weighing {
    wf_inquiry *inquiry;
    const wf_world *world; /* as supposed */
    const wf_profile *who;
    half halves[2];
    ride best;
    wf_outcome outcome; /* until one is found, its cost is the limit */
} weighing;

static wf_status solve_half(const weighing *work, const ride *r, wf_side side, int64_t budget, wf_outcome *outcome)
{
    const wf_route_request *whole = work->inquiry->request;
    wf_route_request part = *whole;
    part.max_cost = work->inquiry->limits.max_cost;
    if (side == WF_FORWARD) {
        part.halt_count = r->stage + 2;
        part.halts[r->stage + 1] = (wf_halt){r->ends[side], false};
        part.target = r->ends[side].spot.at;
        part.within = 0;
    } else {
        part.halt_count = whole->halt_count - r->stage;
        memcpy(part.halts, whole->halts + r->stage, part.halt_count * sizeof *part.halts);
        part.halts[0] = (wf_halt){r->ends[side], false};
    }
    return wf_try_request(work->inquiry, &part, budget, outcome);
}

static wf_status find_half(weighing *work, const ride *r, wf_side side, int64_t budget, wf_outcome *outcome)
{
    half *last = &work->halves[side];
    if (side == WF_BACKWARD && work->inquiry->ends_at_link) {
        *outcome = (wf_outcome){true, 0, 0};
        return WF_OK;
    }
    if (!last->known || last->stage != r->stage || last->budget != budget || last->end.zone != r->ends[side].zone ||
        wf_compare_spots(&last->end.spot, &r->ends[side].spot) != 0) {
        *last = (half){true, r->stage, r->ends[side], budget, {false, 0, 0}};
        WF_TRY(solve_half(work, r, side, budget, &last->outcome));
    }
    *outcome = last->outcome;
    return WF_OK;
}

static int64_t less(int64_t budget, int64_t price)
{
    return budget == WF_NO_BUDGET ? budget : budget - price;
}

static bool improves(const weighing *work, double cost)
{
    const double best = work->outcome.cost;
    return work->outcome.found ? cost < best : cost <= best + 1e-9 * (1 + best);
}

/* Tries ever thriftier routes to the ride, until one leaves enough for the best route on. */
static wf_status weigh(weighing *work, ride r, double least_before)
{
    const int64_t left = less(work->inquiry->limits.budget, r.price);
    wf_outcome before, after, best_after;
    if (left < 0 || wf_block_at(work->who, &r.ends[WF_FORWARD]) ||
        (!work->inquiry->ends_at_link && wf_location_is_blocked(work->who, &r.ends[WF_BACKWARD])))
        return WF_OK;
    WF_TRY(find_half(work, &r, WF_BACKWARD, left, &best_after));
    if (!best_after.found || !improves(work, least_before + r.cost + best_after.cost))
        return WF_OK;
    for (r.budgets[WF_FORWARD] = left; r.budgets[WF_FORWARD] >= 0; r.budgets[WF_FORWARD] = before.price - 1) {
        WF_TRY(find_half(work, &r, WF_FORWARD, r.budgets[WF_FORWARD], &before));
        if (!before.found || !improves(work, before.cost + r.cost + best_after.cost))
            break;
        r.budgets[WF_BACKWARD] = less(left, before.price);
        const bool leaves_enough = best_after.price <= r.budgets[WF_BACKWARD];
        after = best_after;
        if (!leaves_enough)
            WF_TRY(solve_half(work, &r, WF_BACKWARD, r.budgets[WF_BACKWARD], &after));
        if (after.found && improves(work, before.cost + r.cost + after.cost)) {
            work->outcome = (wf_outcome){true, before.cost + r.cost + after.cost, before.price + r.price + after.price};
            work->best = r;
        }
        if (leaves_enough)
            break;
    }
    return WF_OK;
}

static ride with_row(const weighing *work, ride r, wf_what what)
{
    const uint32_t number = wf_what_number(what);
    const wf_link *link = &work->world->links[number];
    const wf_link_def *def = &work->world->blueprint.links.items[number];
    for (int side = 0; side < 2; side++)
        if (link->ends[side ^ wf_what_is_reversed(what)].zone != WF_NONE)
            r.ends[side] = wf_port_location(work->world, link->ends[side ^ wf_what_is_reversed(what)]);
    r.rows[r.row_count++] = what;
    r.price += def->price;
    r.cost += def->cost + wf_profile_surcharge(work->who, number) +
              (wf_link_ends_leg(link, what) ? work->who->penalties[link->kind] : 0);
    return r;
}

static bool can_pair(const weighing *work, const wf_way *way)
{
    return wf_way_cost(work->who, way) < WF_NO_COST &&
           (wf_what_type(way->what) != WF_WAY_LINK || wf_what_number(way->what) != work->inquiry->link);
}

static bool seed_bounds(wf_planner *planner, wf_location from, wf_cost cost)
{
    wf_end *start = &planner->ends[WF_FORWARD];
    start->halt = (wf_halt){from, false};
    wf_join_end(planner, WF_FORWARD);
    for (size_t i = 0; i < start->seeds.count; i++)
        wf_frontier_offer(&planner->frontiers[0], start->seeds.items[i].node,
                          (wf_key){cost + start->seeds.items[i].cost, 0}, WF_NONE, 0);
    return wf_has_bounds(planner, &planner->world->zones[from.zone]);
}

/* Leaves the planner's first frontier at a lower bound of the cost from a halt to each node, if the charts give one. */
static bool find_bounds(wf_planner *planner, wf_location from)
{
    const wf_network *network = &planner->world->network;
    const wf_profile *who = &planner->profile;
    wf_frontier *bounds = &planner->frontiers[0];
    wf_frontier_clear(bounds);
    bool sound = seed_bounds(planner, from, 0) && !(planner->question.exact && planner->world->approximate);
    for (size_t i = 0; sound && i < who->cast_count; i++)
        if (who->casts[i].hindrance == WF_UNHINDERED)
            sound = seed_bounds(planner, who->casts[i].to, wf_cost_of_seconds(who->casts[i].cost));
    for (uint32_t node; sound && (node = wf_frontier_pop(bounds)) != WF_NONE;)
        for (uint32_t i = network->first[WF_FORWARD][node]; i < network->first[WF_FORWARD][node + 1]; i++) {
            const wf_way *way = &network->ways[WF_FORWARD][i];
            const wf_cost cost = bounds->visits[node].key.major + wf_way_cost(who, way);
            if (cost < WF_NO_COST)
                wf_frontier_offer(bounds, way->other, (wf_key){cost, 0}, WF_NONE, 0);
        }
    return sound;
}

static int compare_boardings(const void *a, const void *b)
{
    const wf_boarding *p = a, *q = b;
    return p->least != q->least ? (p->least < q->least ? -1 : 1) : (p->what > q->what) - (p->what < q->what);
}

/* A hub's entrances, or the first chances to cast, the nearest first. */
static wf_status list_boardings(const weighing *work, uint32_t junction, wf_location from)
{
    wf_inquiry *inquiry = work->inquiry;
    const wf_network *network = &work->world->network;
    const uint32_t *list = network->first[WF_BACKWARD] + network->first_junction + junction;
    const bool bounded = find_bounds(inquiry->planner, from);
    if (!wf_array_reserve(&inquiry->boardings, list[1] - list[0] + work->who->cast_count + 1))
        return WF_NO_MEMORY;
    wf_boarding *next = inquiry->boardings.items;
    for (uint32_t i = list[0]; i < list[1]; i++) {
        const wf_way *way = &network->ways[WF_BACKWARD][i];
        const uint32_t zone = network->node_zones[way->other];
        const wf_cost least = bounded ? wf_frontier_key(&inquiry->planner->frontiers[0], way->other).major : 0;
        if (least < WF_NO_COST && can_pair(work, way))
            *next++ = (wf_boarding){
                wf_port_location(work->world, (wf_port){zone, way->other - work->world->zones[zone].first_node}),
                way->what, (double)least / WF_COSTS_A_SECOND * 0.99999 - 0.001}; /* with room for rounding */
    }
    for (size_t i = 0; i < work->who->cast_count; i++)
        if (wf_can_cast(work->world, &work->world->junctions.items[junction], &work->who->casts[i].to))
            *next++ = (wf_boarding){work->who->casts[i].to, wf_what_is(WF_WAY_CAST, 0, false), 0};
    inquiry->boardings.count = (size_t)(next - inquiry->boardings.items);
    qsort(inquiry->boardings.items, inquiry->boardings.count, sizeof *next, compare_boardings);
    return WF_OK;
}

/* `r` begins at its stage's halt, and `what` leads out of the junction. */
static wf_status weigh_boardings(weighing *work, ride r, wf_what what, uint32_t junction)
{
    const wf_inquiry *inquiry = work->inquiry;
    if (wf_can_cast(work->world, &work->world->junctions.items[junction], &r.ends[WF_FORWARD]))
        return weigh(work, with_row(work, r, what), 0);
    wf_outcome so_far;
    WF_TRY(find_half(work, &r, WF_FORWARD, inquiry->limits.budget, &so_far));
    if (!so_far.found)
        return WF_OK;
    WF_TRY(list_boardings(work, junction, r.ends[WF_FORWARD]));
    for (size_t i = 0; i < inquiry->boardings.count; i++) {
        const wf_boarding *boarding = &inquiry->boardings.items[i];
        r.ends[WF_FORWARD] = boarding->location;
        const ride begun = wf_what_type(boarding->what) == WF_WAY_LINK ? with_row(work, r, boarding->what) : r;
        WF_TRY(weigh(work, with_row(work, begun, what), so_far.cost + boarding->least));
    }
    return WF_OK;
}

static wf_status weigh_exits(weighing *work, ride r, uint32_t junction)
{
    const wf_network *network = &work->world->network;
    const uint32_t *list = network->first[WF_FORWARD] + network->first_junction + junction;
    wf_outcome before;
    WF_TRY(find_half(work, &r, WF_FORWARD, work->inquiry->limits.budget, &before));
    if (work->inquiry->ends_at_link)
        return weigh(work, r, 0);
    for (uint32_t i = list[0]; i < list[1] && before.found; i++)
        if (can_pair(work, &network->ways[WF_FORWARD][i]))
            WF_TRY(weigh(work, with_row(work, r, network->ways[WF_FORWARD][i].what), before.cost));
    return WF_OK;
}

static bool runs_backwards(const weighing *work)
{
    const uint32_t number = work->inquiry->link;
    const wf_network *network = &work->world->network;
    const wf_link *link = &work->world->links[number];
    const uint32_t end = link->ends[1].zone == WF_NONE ? network->first_junction + link->junction
                                                       : wf_port_node(work->world, link->ends[1]);
    for (uint32_t i = network->first[WF_FORWARD][end]; i < network->first[WF_FORWARD][end + 1]; i++)
        if (network->ways[WF_FORWARD][i].what == wf_what_is(WF_WAY_LINK, number, true))
            return network->ways[WF_FORWARD][i].cost < WF_NO_COST;
    return false;
}

static wf_status weigh_stage(weighing *work, size_t stage)
{
    const wf_inquiry *inquiry = work->inquiry;
    ride r = {.stage = stage, .ends = {inquiry->request->halts[stage].location}};
    const wf_own_cast *cast = wf_own_cast_of(inquiry, inquiry->link);
    if (cast) {
        r.ends[WF_BACKWARD] = cast->to;
        r.cost = cast->cost + cast->penalty;
        r.price = cast->price;
        return weigh(work, r, 0);
    }
    const wf_link *link = &work->world->links[inquiry->link];
    for (int reversed = 0; reversed <= runs_backwards(work); reversed++) {
        const wf_what what = wf_what_is(WF_WAY_LINK, inquiry->link, reversed);
        if (link->junction == WF_NONE)
            WF_TRY(weigh(work, with_row(work, r, what), 0));
        else if (wf_link_ends_leg(link, what))
            WF_TRY(weigh_boardings(work, r, what, link->junction));
        else
            WF_TRY(weigh_exits(work, with_row(work, r, what), link->junction));
    }
    return WF_OK;
}

static wf_status note_half(const weighing *work, wf_side side)
{
    wf_outcome again;
    WF_TRY(solve_half(work, &work->best, side, work->best.budgets[side], &again));
    if (again.found)
        wf_note_trip(work->inquiry);
    return WF_OK;
}

wf_status wf_try_through(wf_inquiry *inquiry, wf_outcome *outcome)
{
    weighing work = {.inquiry = inquiry,
                     .world = inquiry->planner->world,
                     .who = &inquiry->planner->profile,
                     .outcome = {false, inquiry->limits.max_cost, 0}};
    const bool allowed =
        wf_own_cast_of(inquiry, inquiry->link) || wf_link_hindrance(work.who, inquiry->link) == WF_UNHINDERED;
    for (size_t stage = 0; allowed && stage + 1 < inquiry->request->halt_count; stage++)
        WF_TRY(weigh_stage(&work, stage));
    *outcome = work.outcome;
    if (!outcome->found || inquiry->ends_at_link)
        return WF_OK;
    WF_TRY(note_half(&work, WF_FORWARD));
    for (size_t i = 0; i < work.best.row_count; i++)
        wf_note_ride(inquiry, wf_what_number(work.best.rows[i]), wf_what_is_reversed(work.best.rows[i]),
                     &work.best.ends[WF_FORWARD]);
    wf_note_arrival(inquiry, work.best.ends[WF_BACKWARD].zone, work.best.ends[WF_BACKWARD].spot.at);
    return note_half(&work, WF_BACKWARD);
}
