#include "hierarchy/plan/bounds.h"

const wf_zone *wf_node_zone(const wf_planner *planner, uint32_t node)
{
    const wf_network *network = &planner->world->network;
    const uint32_t zone = node < network->node_count ? network->node_zones[node]
                                                     : planner->ends[node - network->node_count].halt.location.zone;
    return zone == WF_NONE ? NULL : &planner->world->zones[zone];
}

const wf_spot *wf_node_spot(const wf_planner *planner, const wf_zone *zone, uint32_t node)
{
    const uint32_t count = planner->world->network.node_count;
    return node < count ? &zone->chart->ports[node - zone->first_node]
                        : &planner->ends[node - count].halt.location.spot;
}

wf_node_range wf_area_nodes(const wf_planner *planner, const wf_zone *zone, uint32_t node)
{
    const uint32_t area = wf_node_spot(planner, zone, node)->area;
    return (wf_node_range){zone->first_node + wf_chart_first_port(zone->chart, area),
                           zone->first_node + wf_chart_first_port(zone->chart, area + 1)};
}

wf_cost wf_least_walk(const wf_planner *planner, const wf_zone *zone, uint32_t from, uint32_t to)
{
    return wf_crow_flight(planner, zone, wf_node_spot(planner, zone, from), wf_node_spot(planner, zone, to));
}

static wf_cost lesser(wf_cost a, wf_cost b)
{
    return a < b ? a : b;
}

static void offer(wf_frontier *frontier, uint32_t node, wf_cost bound, bool walked)
{
    if (bound < WF_NO_COST)
        wf_frontier_offer(frontier, node, (wf_key){bound, 0}, WF_NONE, walked);
}

static void begin_search(wf_planner *planner, bool of_price, wf_bounds *bounds)
{
    const wf_end *goal = &planner->ends[WF_BACKWARD];
    *bounds = (wf_bounds){.planner = planner,
                          .of_price = of_price,
                          .potential = bounds->potential,
                          .frontier = &planner->frontiers[of_price],
                          .ceiling = WF_NO_COST};
    wf_frontier_clear(bounds->frontier);
    offer(bounds->frontier, wf_end_node(planner, WF_BACKWARD), 0, goal->halt.anywhere);
    for (size_t i = 0; i < goal->seeds.count; i++)
        offer(bounds->frontier, goal->seeds.items[i].node, of_price ? 0 : goal->seeds.items[i].cost, false);
}

/* Settles the next node, and returns the number of ways looked at. */
static uint32_t search_back(wf_bounds *bounds)
{
    const wf_planner *planner = bounds->planner;
    const wf_network *network = &planner->world->network;
    wf_frontier *frontier = bounds->frontier;
    const uint32_t node = wf_frontier_pop(frontier);
    const wf_cost so_far = frontier->visits[node].key.major;
    const wf_zone *zone = wf_node_zone(planner, node);
    const bool by_crow = zone && !wf_has_bounds(planner, zone), of_price = bounds->of_price;
    const uint32_t *list = node < network->node_count ? network->first[WF_BACKWARD] + node : (const uint32_t[]){0, 0};
    for (uint32_t i = list[0]; i < list[1]; i++) {
        const wf_way *way = &network->ways[WF_BACKWARD][i];
        const wf_cost cost =
            by_crow && wf_what_type(way->what) <= WF_WAY_UNCHARTED ? WF_NO_COST : wf_way_cost(&planner->profile, way);
        if (cost < WF_NO_COST)
            offer(frontier, way->other, so_far + (of_price ? (wf_cost)wf_way_price(planner->world, way->what) : cost),
                  false);
    }
    if (!by_crow || frontier->visits[node].via)
        return list[1] - list[0];
    const wf_node_range others = wf_area_nodes(planner, zone, node);
    for (uint32_t other = others.first; other < others.end; other++)
        offer(frontier, other, so_far + (of_price ? 0 : wf_least_walk(planner, zone, other, node)), true);
    return list[1] - list[0] + others.end - others.first;
}

/* Searches until it has met the start, and returns the cost of the trip if nothing were in the way. */
static wf_cost hoped_for_cost(wf_bounds *bounds)
{
    const wf_seeds *seeds = &bounds->planner->ends[WF_FORWARD].seeds;
    wf_cost best = bounds->planner->walk_cost;
    while (wf_frontier_least(bounds->frontier).major < best) {
        for (size_t work = 0; work <= 4 * seeds->count && bounds->frontier->open_count > 0;)
            work += search_back(bounds) + 1;
        for (size_t i = 0; i < seeds->count; i++)
            best = lesser(best, seeds->items[i].cost + wf_frontier_key(bounds->frontier, seeds->items[i].node).major);
    }
    return best;
}

/* An index takes the walks of a zone with no bounds to be free, or overrates them. The crow's flight does better. */
static const wf_index *index_for_bounds(const wf_planner *planner)
{
    const wf_network_index *network = planner->profile.index;
    for (size_t zone = 0; network && zone < planner->world->blueprint.zones.count; zone++)
        if (!wf_has_bounds(planner, &planner->world->zones[zone]))
            return NULL;
    return network ? network->index : NULL;
}

wf_status wf_begin_cost_bounds(wf_planner *planner, int64_t budget, wf_bounds *bounds)
{
    const wf_index *index = index_for_bounds(planner);
    if (!index) {
        begin_search(planner, false, bounds);
        /* A barrier seldom adds much to a trip, but a budget may add anything. */
        const wf_cost hope = budget == WF_NO_BUDGET ? hoped_for_cost(bounds) : WF_NO_COST;
        bounds->ceiling = lesser(hope + hope / 4, WF_NO_COST);
        return WF_OK;
    }
    const wf_seeds *joined = &planner->ends[WF_BACKWARD].seeds;
    wf_climb *climb = &planner->network_climbs[WF_BACKWARD];
    for (size_t i = 0; i < joined->count; i++)
        planner->seeds.items[i] = (wf_seed){index->rank[joined->items[i].node], joined->items[i].cost};
    planner->seeds.count = joined->count;
    wf_climb_run(climb, index, WF_BACKWARD, &planner->seeds, NULL);
    bounds->index = index;
    return wf_potential_begin(&bounds->potential, (wf_potential_goal){.index = index, .climb = climb}) ? WF_OK
                                                                                                       : WF_NO_MEMORY;
}

void wf_begin_price_bounds(wf_planner *planner, wf_bounds *bounds)
{
    begin_search(planner, true, bounds);
}

void wf_bounds_free(wf_bounds *bounds)
{
    wf_potential_free(&bounds->potential);
}

/* Prices prune only where a toll cannot be avoided, so their search gets a small share of the time. */
static wf_cost price_bound(wf_bounds *bounds, uint32_t node)
{
    enum { ASKS_A_WAY = 2 };
    const wf_frontier *frontier = bounds->frontier;
    for (bounds->credit++; bounds->credit > 0 && frontier->open_count > 0;)
        bounds->credit -= ASKS_A_WAY * ((int64_t)search_back(bounds) + 1);
    return lesser(wf_frontier_key(frontier, node).major, wf_frontier_least(frontier).major);
}

wf_cost wf_bound_at(wf_bounds *bounds, uint32_t node)
{
    if (bounds->index) {
        const wf_cost cost = wf_potential_at(&bounds->potential, bounds->index->rank[node]);
        return cost < WF_NO_COST ? lesser(cost, WF_FAR) : WF_NO_COST;
    }
    if (bounds->of_price)
        return price_bound(bounds, node);
    const wf_frontier *frontier = bounds->frontier;
    while (wf_frontier_least(frontier).major < lesser(wf_frontier_key(frontier, node).major, bounds->ceiling))
        search_back(bounds);
    if (frontier->open_count == 0 && !wf_frontier_reached(frontier, node))
        return WF_NO_COST;
    return lesser(wf_frontier_key(frontier, node).major, bounds->ceiling);
}
