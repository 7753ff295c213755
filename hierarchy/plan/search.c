/* A* across the network, for what its index cannot answer: fewest hops, least price, and uncharted zones.
 *
 * A walk in an uncharted zone is dear to measure, so it waits in the heap at its lower bound and is searched for only
 * if it comes to the top. Each node has a twin that stands for the most promising of its walks still waiting. */
#include "core/error.h"
#include "hierarchy/plan/planner.h"

typedef struct search {
    wf_planner *planner;
    const wf_world *world;
    wf_frontier *frontier;
    uint32_t start, goal, first_twin; /* numbered after the network's nodes */
    bool guided;
} search;

/* The nodes that a walk in an uncharted zone may join to one node: its area's ports, then perhaps an end. */
typedef struct company {
    const wf_zone *zone;
    uint32_t first, end, extra;
} company;

static const wf_end *end_at(const search *s, uint32_t node)
{
    return node < s->start ? NULL : &s->planner->ends[node == s->goal];
}

static const wf_zone *zone_at(const search *s, uint32_t node)
{
    return &s->world->zones[node < s->start ? s->world->network.node_zones[node] : end_at(s, node)->location.zone];
}

static const wf_spot *spot_at(const search *s, const wf_zone *zone, uint32_t node)
{
    return node < s->start ? &zone->chart->ports[node - zone->first_node] : &end_at(s, node)->location.spot;
}

static company company_of(const search *s, uint32_t node, uint32_t far_end)
{
    const wf_zone *zone = zone_at(s, node);
    const uint32_t area = spot_at(s, zone, node)->area;
    const wf_end *end = end_at(s, far_end);
    return (company){zone, zone->first_node + wf_chart_first_port(zone->chart, area),
                     zone->first_node + wf_chart_first_port(zone->chart, area + 1),
                     !end->anywhere && zone_at(s, far_end) == zone && end->location.spot.area == area ? far_end
                                                                                                      : WF_NONE};
}

static wf_cost least_walk(const search *s, const wf_zone *zone, uint32_t from, uint32_t to)
{
    const double effort = zone->ground->kind->least_effort(zone->ground, spot_at(s, zone, from), spot_at(s, zone, to));
    return wf_cost_of_seconds(effort / zone->def->speed);
}

/* The cost between an end and a node of its zone that needs no search, or WF_NO_COST. */
static wf_cost joining_cost(const search *s, const wf_end *end, uint32_t node)
{
    const wf_zone *zone = &s->world->zones[end->location.zone];
    const uint32_t gate = node - zone->first_node;
    if (end->anywhere)
        return gate < zone->chart->port_count ? 0 : WF_NO_COST;
    const bool joined = gate < wf_chart_gate_count(zone->chart) && end->gate_ways[gate] != UINT64_MAX;
    return joined ? wf_end_cost(zone, end, gate) : WF_NO_COST;
}

static void offer_bound(const search *s, uint32_t node, wf_cost cost, uint32_t via)
{
    if (cost < WF_NO_COST)
        wf_frontier_offer(&s->planner->bounds, node, (wf_key){cost, 0}, WF_NONE, via);
}

/* Searches back from the goal, taking every unmeasured walk at its lower bound. */
static void find_bounds(const search *s)
{
    const wf_network *network = &s->world->network;
    wf_frontier *bounds = &s->planner->bounds;
    const wf_end *goal = end_at(s, s->goal);
    const wf_zone *last = zone_at(s, s->goal);
    wf_frontier_clear(bounds);
    offer_bound(s, s->goal, 0, goal->anywhere ? WF_WAY_SEARCHED : 0);
    for (uint32_t gate = 0; gate < wf_chart_gate_count(last->chart); gate++)
        offer_bound(s, last->first_node + gate, joining_cost(s, goal, last->first_node + gate), 0);
    for (uint32_t node; (node = wf_frontier_pop(bounds)) != WF_NONE;) {
        const wf_cost cost = bounds->visits[node].key.major;
        if (node < s->start)
            for (uint32_t i = network->first[WF_BACKWARD][node]; i < network->first[WF_BACKWARD][node + 1]; i++)
                offer_bound(s, network->ways[WF_BACKWARD][i].other, cost + network->ways[WF_BACKWARD][i].cost, 0);
        if (wf_is_charted(s->planner, zone_at(s, node)) || bounds->visits[node].via == WF_WAY_SEARCHED)
            continue;
        const company others = company_of(s, node, s->start);
        for (uint32_t other = others.first; other < others.end; other++)
            offer_bound(s, other, cost + least_walk(s, others.zone, other, node), WF_WAY_SEARCHED);
    }
}

static wf_cost bound_at(const search *s, uint32_t node)
{
    return s->guided && node < s->start ? wf_frontier_key(&s->planner->bounds, node).major : 0;
}

/* Keys hold the hops or the price, and then the cost so far plus the bound. */
static wf_key key_after(const search *s, uint32_t from, uint32_t to, wf_cost count, wf_cost cost)
{
    const wf_key before = s->frontier->visits[from].key;
    const wf_key key = {before.major + count, before.minor - bound_at(s, from) + cost + bound_at(s, to)};
    return key.minor < WF_NO_COST ? key : WF_NO_KEY;
}

static void offer(const search *s, uint32_t from, uint32_t to, uint32_t what, wf_cost count, wf_cost cost)
{
    wf_frontier_offer(s->frontier, to, key_after(s, from, to, count, cost), from, what);
}

/* Puts the node's twin in the heap for its next walk in order of promise, after the one to `after` if that is a node.
 */
static void queue_walk(const search *s, uint32_t node, uint32_t after)
{
    const company others = company_of(s, node, s->goal);
    const uint32_t *first_way = s->world->network.first[WF_FORWARD];
    const wf_key floor =
        after == WF_NONE ? WF_NO_KEY : key_after(s, node, after, 0, least_walk(s, others.zone, node, after));
    wf_open next = {WF_NO_KEY, WF_NONE};
    for (uint32_t i = others.first; i <= others.end; i++) {
        const uint32_t to = i < others.end ? i : others.extra;
        if (to == WF_NONE || (to < s->start && first_way[to] == first_way[to + 1]))
            continue;
        const wf_key key = key_after(s, node, to, 0, least_walk(s, others.zone, node, to));
        const bool tried = after != WF_NONE && (wf_key_less(key, floor) || (!wf_key_less(floor, key) && to <= after));
        if (!tried && wf_key_less(key, next.key) && wf_key_less(key, wf_frontier_key(s->frontier, to)))
            next = (wf_open){key, to};
    }
    const uint32_t twin = s->first_twin + node;
    const bool waiting = wf_frontier_reached(s->frontier, twin) && !wf_frontier_settled(s->frontier, twin);
    if (next.node != WF_NONE && (!waiting || wf_key_less(next.key, s->frontier->visits[twin].key)))
        wf_frontier_open(s->frontier, twin, next.key, node, next.node);
}

static wf_status measure_walk(const search *s, uint32_t from, uint32_t to)
{
    wf_planner *planner = s->planner;
    const wf_zone *zone = zone_at(s, from);
    if (wf_key_less(key_after(s, from, to, 0, least_walk(s, zone, from, to)), wf_frontier_key(s->frontier, to))) {
        wf_walk walk = {.from = *spot_at(s, zone, from),
                        .to = *spot_at(s, zone, to),
                        .shape = WF_PATH_ENDS,
                        .points = &planner->trial};
        planner->trial.count = 0;
        const wf_status status = wf_search_ground(planner, zone, &walk);
        if (status == WF_OK)
            offer(s, from, to, WF_WAY_SEARCHED, 0, wf_cost_of_seconds(walk.effort / zone->def->speed));
        else if (status != WF_NO_ROUTE)
            return status;
    }
    queue_walk(s, from, to);
    return WF_OK;
}

static void expand_start(const search *s)
{
    const wf_end *start = end_at(s, s->start), *goal = end_at(s, s->goal);
    const wf_zone *zone = zone_at(s, s->start);
    const bool there = zone == zone_at(s, s->goal) && (start->anywhere || goal->anywhere);
    offer(s, s->start, s->goal, 0, 0, there ? 0 : s->planner->walk_cost);
    for (uint32_t node = zone->first_node; node < zone->first_node + wf_chart_gate_count(zone->chart); node++)
        offer(s, s->start, node, 0, 0, joining_cost(s, start, node));
    if (!start->anywhere && !wf_is_charted(s->planner, zone))
        queue_walk(s, s->start, WF_NONE);
}

static void expand(const search *s, uint32_t node)
{
    const wf_network *network = &s->world->network;
    const wf_chain_measure by = s->planner->question.by;
    const bool charted = wf_is_charted(s->planner, zone_at(s, node));
    for (uint32_t i = network->first[WF_FORWARD][node]; i < network->first[WF_FORWARD][node + 1]; i++) {
        const wf_way way = network->ways[WF_FORWARD][i];
        const bool link = way.what & WF_WAY_LINK;
        wf_cost count = link && by == WF_BY_HOPS;
        if (link && by == WF_BY_PRICE)
            count = (wf_cost)s->world->blueprint.links.items[way.what & WF_WAY_NUMBER].price;
        if (link || charted)
            offer(s, node, way.other, way.what, count, way.cost);
    }
    offer(s, node, s->goal, 0, 0, joining_cost(s, end_at(s, s->goal), node));
    /* Two walks running are never better than one. */
    if (!charted && s->frontier->visits[node].via & WF_WAY_LINK)
        queue_walk(s, node, WF_NONE);
}

static wf_status list_steps(const search *s)
{
    const wf_visit *visits = s->frontier->visits;
    size_t count = 0;
    for (uint32_t node = visits[s->goal].previous; node != s->start; node = visits[node].previous)
        count++;
    if (!wf_array_reserve(&s->planner->steps, count))
        return WF_NO_MEMORY;
    s->planner->steps.count = count;
    for (uint32_t node = visits[s->goal].previous; node != s->start; node = visits[node].previous)
        s->planner->steps.items[--count] = (wf_step){node, visits[node].via};
    return WF_OK;
}

wf_status wf_cross_by_search(wf_planner *planner)
{
    const wf_world *world = planner->world;
    const uint32_t count = world->network.node_count;
    search s = {planner, world, &planner->frontier, count, count + 1, count + 2, false};
    for (size_t zone = 0; zone < world->blueprint.zones.count && !s.guided; zone++)
        s.guided = !wf_is_charted(planner, &world->zones[zone]);
    if (s.guided)
        find_bounds(&s);
    wf_frontier_clear(s.frontier);
    wf_frontier_open(s.frontier, s.start, (wf_key){0, 0}, WF_NONE, 0);
    for (uint32_t node; (node = wf_frontier_pop(s.frontier)) != s.goal;) {
        if (node == WF_NONE)
            return WF_NO_ROUTE;
        if (node >= s.first_twin)
            WF_TRY(measure_walk(&s, node - s.first_twin, s.frontier->visits[node].via));
        else if (node == s.start)
            expand_start(&s);
        else
            expand(&s, node);
    }
    return list_steps(&s);
}
