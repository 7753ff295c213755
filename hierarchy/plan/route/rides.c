/* Lists the rides that an alternative might add, each with a bound on the best trip that takes it.
 *
 * Two searches across the network, one from each end of a stage, give the bounds. They know nothing of barriers or the
 * budget, so each keeps a toll: the price of its way, or IN_DOUBT once that walks where the chart may be wrong. Where
 * the toll is within the budget the figure is exact, and most pointless rides can be dropped without being tried. */
#include <math.h>

#include "core/error.h"
#include "hierarchy/plan/route/routing.h"
#include "hierarchy/plan/stages.h"

enum { MOST_RIDES = 4096, MOST_PAIRS = 1 << 21 };
#define IN_DOUBT (UINT64_C(1) << 61)

/* In the forward search, a visit's `via` says whether its way has taken a link that led no nearer. */
typedef struct scouting {
    wf_routing *routing;
    wf_planner *planner;
    const wf_world *world;
    size_t stage, pairs;
    wf_cost budget;  /* as a toll */
    double others;   /* the least that the other stages cost */
    double dearest;  /* that is worth listing */
    double discount; /* for charts that may overrate a walk */
} scouting;

static wf_key add_keys(wf_key a, wf_key b)
{
    return (wf_key){a.major + b.major < WF_NO_COST ? a.major + b.major : WF_NO_COST,
                    a.minor + b.minor < IN_DOUBT ? a.minor + b.minor : IN_DOUBT};
}

static double seconds_of(wf_key key)
{
    return key.major < WF_NO_COST ? (double)key.major / WF_COSTS_A_SECOND : INFINITY;
}

static wf_cost zone_toll(const scouting *scout, uint32_t number)
{
    const wf_profile *profile = &scout->planner->profile;
    const wf_zone *zone = &scout->world->zones[number];
    bool doubt = !zone->chart->index || zone->ground->kind->approximate || zone->triggers.count > 0 ||
                 !wf_chart_fits(profile, zone);
    for (uint32_t i = 0; !doubt && i < zone->patch_count; i++)
        doubt = wf_region_is_shut(profile, zone->patches[i].region);
    return doubt || wf_zone_has_blocks(profile, number) ? IN_DOUBT : 0;
}

static wf_cost price_toll(const scouting *scout, int64_t price)
{
    return scout->planner->profile.budget == WF_NO_BUDGET ? 0 : (wf_cost)price;
}

static wf_key way_key(const scouting *scout, const wf_way *way)
{
    const wf_cost toll = price_toll(scout, wf_way_price(scout->world, way->what));
    return (wf_key){toll > scout->budget ? WF_NO_COST : wf_way_cost(&scout->planner->profile, way), toll};
}

static wf_location location_of(const wf_world *world, uint32_t node)
{
    const uint32_t zone = world->network.node_zones[node];
    return wf_port_location(world, (wf_port){zone, node - world->zones[zone].first_node});
}

/* From a port to the stage's end. The network offers casts only where they first become possible. */
static wf_key left_from(const scouting *scout, uint32_t node)
{
    const wf_frontier *back = &scout->planner->frontiers[WF_BACKWARD];
    const wf_location location = location_of(scout->world, node);
    wf_key left = wf_frontier_key(back, node);
    for (uint32_t i = 0; i < scout->world->junctions.count; i++) {
        const wf_junction *junction = &scout->world->junctions.items[i];
        const wf_key cast = wf_frontier_key(back, scout->world->network.first_junction + i);
        if (!junction->is_hub && cast.major < left.major && wf_can_cast(scout->world, junction, &location))
            left = cast;
    }
    return left;
}

/* Whether a ride between these nodes surely leads no nearer. `from` is WF_NONE for the stage's start. */
static bool leads_no_nearer(const scouting *scout, uint32_t from, uint32_t to)
{
    double before = scout->routing->stage_costs[scout->stage];
    if (from != WF_NONE) {
        const wf_key left = left_from(scout, from);
        before = left.minor <= scout->budget ? seconds_of(left) : INFINITY;
    }
    return seconds_of(left_from(scout, to)) * scout->discount >= before - WF_LEAST_GAIN / 2;
}

static bool goes_astray(const scouting *scout, uint32_t node, const wf_way *way)
{
    const uint32_t first_junction = scout->world->network.first_junction;
    const wf_visit *visit = &scout->planner->frontiers[WF_FORWARD].visits[node];
    return visit->via || (wf_what_type(way->what) == WF_WAY_LINK && way->other < first_junction &&
                          !wf_best_takes(scout->routing, wf_what_number(way->what)) &&
                          leads_no_nearer(scout, node < first_junction ? node : visit->previous, way->other));
}

static void seed(const scouting *scout, wf_side side, wf_location location, wf_key head_start)
{
    wf_planner *planner = scout->planner;
    wf_end *end = &planner->ends[side];
    const wf_cost toll = zone_toll(scout, location.zone);
    end->halt = (wf_halt){location, !wf_has_bounds(planner, &scout->world->zones[location.zone])};
    if (!wf_can_halt(planner, &end->halt))
        return;
    wf_join_end(planner, side);
    for (size_t i = 0; i < end->seeds.count; i++)
        wf_frontier_offer(&planner->frontiers[side], end->seeds.items[i].node,
                          add_keys(head_start, (wf_key){end->seeds.items[i].cost, toll}), WF_NONE, false);
}

static void spread(const scouting *scout, wf_side side)
{
    const wf_network *network = &scout->world->network;
    wf_frontier *frontier = &scout->planner->frontiers[side];
    uint32_t zone = WF_NONE;
    wf_cost toll = 0;
    for (uint32_t node; (node = wf_frontier_pop(frontier)) != WF_NONE;) {
        if (network->node_zones[node] != WF_NONE && network->node_zones[node] != zone)
            toll = zone_toll(scout, zone = network->node_zones[node]);
        for (uint32_t i = network->first[side][node]; i < network->first[side][node + 1]; i++) {
            const wf_way *way = &network->ways[side][i];
            if (wf_frontier_settled(frontier, way->other))
                continue;
            wf_key key = add_keys(frontier->visits[node].key, way_key(scout, way));
            key = add_keys(key, (wf_key){0, wf_what_type(way->what) <= WF_WAY_UNCHARTED ||
                                                    wf_may_strand(&scout->planner->profile, zone)
                                                ? toll
                                                : 0});
            if (key.major < WF_NO_COST && wf_key_less(key, wf_frontier_key(frontier, way->other)))
                wf_frontier_open(frontier, way->other, key, node, side == WF_FORWARD && goes_astray(scout, node, way));
        }
    }
}

static bool can_make(const wf_profile *profile, const wf_own_cast *cast)
{
    return cast->hindrance == WF_UNHINDERED && cast->price <= profile->budget &&
           wf_location_hindrance(profile, &cast->to, NULL) == WF_UNHINDERED;
}

static void search_both_ways(const scouting *scout)
{
    wf_routing *routing = scout->routing;
    wf_planner *planner = scout->planner;
    const wf_halt *start = &routing->request->halts[scout->stage];
    wf_frontier_clear(&planner->frontiers[WF_BACKWARD]);
    planner->choices = routing->has_choices && start + 1 == wf_goal_of(routing) ? &routing->choices : NULL;
    seed(scout, WF_BACKWARD, start[1].location, (wf_key){0, 0});
    planner->choices = NULL;
    spread(scout, WF_BACKWARD);
    wf_frontier_clear(&planner->frontiers[WF_FORWARD]);
    seed(scout, WF_FORWARD, start->location, (wf_key){0, 0});
    for (size_t i = 0; i < planner->profile.cast_count; i++) {
        const wf_own_cast *cast = &planner->profile.casts[i];
        if (can_make(&planner->profile, cast))
            seed(scout, WF_FORWARD, cast->to,
                 (wf_key){wf_cost_of_seconds(cast->cost + cast->penalty), price_toll(scout, cast->price)});
    }
    spread(scout, WF_FORWARD);
}

static int compare_rides(const void *a, const void *b)
{
    const wf_ride *p = a, *q = b;
    return p->cost != q->cost ? (p->cost < q->cost ? -1 : 1) : (p->link > q->link) - (p->link < q->link);
}

static wf_status add_ride(scouting *scout, wf_ride ride, double least)
{
    wf_routing *routing = scout->routing;
    ride.stage = scout->stage;
    ride.cost = (scout->others + least * scout->discount) * 0.99999 - 0.001; /* with room for rounding */
    if (ride.cost == INFINITY || ride.cost > scout->dearest)
        return WF_OK;
    if (!wf_array_push(&routing->rides, ride))
        return WF_NO_MEMORY;
    if (routing->rides.count == 2 * (size_t)MOST_RIDES) {
        qsort(routing->rides.items, routing->rides.count, sizeof ride, compare_rides);
        routing->rides.count = MOST_RIDES;
        scout->dearest = routing->rides.items[MOST_RIDES - 1].cost;
    }
    return WF_OK;
}

/* Boards at the node `from`, or with WF_NONE at the stage's start. `entrance` is a hub's, or NULL. */
static wf_status consider(scouting *scout, uint32_t from, const wf_way *entrance, const wf_way *way)
{
    const wf_routing *routing = scout->routing;
    const wf_visit *visit = from == WF_NONE ? &(wf_visit){0} : &scout->planner->frontiers[WF_FORWARD].visits[from];
    const wf_key own = add_keys(way_key(scout, way), entrance ? way_key(scout, entrance) : (wf_key){0, 0});
    wf_ride ride = {.entrance = entrance ? wf_what_number(entrance->what) : WF_NONE, .link = wf_what_number(way->what)};
    if (own.major == WF_NO_COST || own.minor > scout->budget ||
        (wf_best_takes(routing, ride.link) && (!entrance || wf_best_takes(routing, ride.entrance))) ||
        leads_no_nearer(scout, WF_NONE, way->other) || leads_no_nearer(scout, from, way->other))
        return WF_OK;
    const wf_key whole = add_keys(add_keys(visit->key, own), left_from(scout, way->other));
    const bool comes_that_way =
        visit->key.minor == 0 || (routing->request->halt_count == 2 && whole.minor <= scout->budget);
    if (visit->via && comes_that_way)
        return WF_OK;
    ride.from = from == WF_NONE ? routing->request->halts[scout->stage].location : location_of(scout->world, from);
    ride.to = location_of(scout->world, way->other);
    return add_ride(scout, ride, seconds_of(whole));
}

static wf_status consider_exits(scouting *scout, uint32_t from, const wf_way *entrance, uint32_t junction_node)
{
    const wf_network *network = &scout->world->network;
    const uint32_t *list = network->first[WF_FORWARD] + junction_node;
    for (uint32_t i = list[0]; i < list[1] && scout->pairs < MOST_PAIRS; i++, scout->pairs++)
        WF_TRY(consider(scout, from, entrance, &network->ways[WF_FORWARD][i]));
    return WF_OK;
}

static wf_status list_links(scouting *scout)
{
    const wf_network *network = &scout->world->network;
    const wf_frontier *forward = &scout->planner->frontiers[WF_FORWARD];
    for (uint32_t node = 0; node < network->first_junction; node++) {
        const uint32_t *list = network->first[WF_FORWARD] + node;
        for (uint32_t i = list[0]; i < list[1] && wf_frontier_reached(forward, node); i++) {
            const wf_way *way = &network->ways[WF_FORWARD][i];
            if (wf_what_type(way->what) == WF_WAY_LINK)
                WF_TRY(way->other < network->first_junction ? consider(scout, node, NULL, way)
                                                            : consider_exits(scout, node, way, way->other));
        }
    }
    return WF_OK;
}

/* Each is made at the first chance. */
static wf_status list_casts(scouting *scout)
{
    const wf_world *world = scout->world;
    const wf_profile *profile = &scout->planner->profile;
    const wf_frontier *forward = &scout->planner->frontiers[WF_FORWARD];
    const wf_location *start = &scout->routing->request->halts[scout->stage].location;
    for (uint32_t i = 0; i < world->junctions.count; i++) {
        const uint32_t node = world->network.first_junction + i;
        if (world->junctions.items[i].is_hub || !wf_frontier_reached(forward, node))
            continue;
        if (wf_can_cast(world, &world->junctions.items[i], start))
            WF_TRY(consider_exits(scout, WF_NONE, NULL, node));
        else if (forward->visits[node].previous != WF_NONE)
            WF_TRY(consider_exits(scout, forward->visits[node].previous, NULL, node));
    }
    for (size_t i = 0; i < profile->cast_count; i++) {
        const wf_own_cast *cast = &profile->casts[i];
        const wf_ride ride = {
            .entrance = WF_NONE, .link = (uint32_t)(world->blueprint.links.count + i), .from = *start, .to = cast->to};
        if (can_make(profile, cast) && !wf_best_takes(scout->routing, ride.link))
            WF_TRY(add_ride(scout, ride, cast->cost + cast->penalty));
    }
    return WF_OK;
}

wf_status wf_list_rides(wf_routing *routing, wf_limits limits)
{
    const size_t stages = routing->request->halt_count - 1;
    wf_planner *planner = routing->planner;
    scouting scout = {.routing = routing,
                      .planner = planner,
                      .world = planner->world,
                      .budget = (wf_cost)limits.budget < IN_DOUBT ? (wf_cost)limits.budget : IN_DOUBT - 1,
                      .dearest = limits.max_cost,
                      .discount = planner->world->approximate ? 0.9 : 1};
    double total = 0;
    routing->rides.count = 0;
    for (size_t i = 0; i < stages; i++) {
        WF_TRY(wf_measure_rest(routing, i, &routing->request->halts[i].location, INFINITY, &routing->stage_costs[i]));
        total += routing->stage_costs[i];
    }
    for (; scout.stage < stages; scout.stage++) {
        scout.others = total - routing->stage_costs[scout.stage];
        search_both_ways(&scout);
        WF_TRY(list_casts(&scout));
        WF_TRY(list_links(&scout));
    }
    return WF_OK;
}
