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

static void offer(wf_frontier *bounds, uint32_t node, wf_cost bound, bool walked)
{
    if (bound < WF_NO_COST)
        wf_frontier_offer(bounds, node, (wf_key){bound, 0}, WF_NONE, walked);
}

void wf_find_bounds(const wf_planner *planner, bool of_price, wf_frontier *bounds)
{
    const wf_network *network = &planner->world->network;
    const wf_end *goal = &planner->ends[WF_BACKWARD];
    wf_frontier_clear(bounds);
    offer(bounds, wf_end_node(planner, WF_BACKWARD), 0, goal->halt.anywhere);
    for (size_t i = 0; i < goal->seeds.count; i++)
        offer(bounds, goal->seeds.items[i].node, of_price ? 0 : goal->seeds.items[i].cost, false);
    for (uint32_t node; (node = wf_frontier_pop(bounds)) != WF_NONE;) {
        const wf_cost so_far = bounds->visits[node].key.major;
        const wf_zone *zone = wf_node_zone(planner, node);
        const bool by_crow = zone && !wf_has_bounds(planner, zone);
        const uint32_t *list =
            node < network->node_count ? network->first[WF_BACKWARD] + node : (const uint32_t[]){0, 0};
        for (uint32_t i = list[0]; i < list[1]; i++) {
            const wf_way *way = &network->ways[WF_BACKWARD][i];
            const wf_cost cost = by_crow && wf_what_type(way->what) <= WF_WAY_UNCHARTED
                                     ? WF_NO_COST
                                     : wf_way_cost(&planner->profile, way);
            if (cost < WF_NO_COST)
                offer(bounds, way->other, so_far + (of_price ? (wf_cost)wf_way_price(planner->world, way->what) : cost),
                      false);
        }
        if (!by_crow || bounds->visits[node].via)
            continue;
        const wf_node_range others = wf_area_nodes(planner, zone, node);
        for (uint32_t other = others.first; other < others.end; other++)
            offer(bounds, other, so_far + (of_price ? 0 : wf_least_walk(planner, zone, other, node)), true);
    }
}
