#include "hierarchy/world/network.h"

#include <math.h>

#include "core/error.h"
#include "hierarchy/world/stages.h"

double wf_road_length(const wf_world *world, uint32_t road)
{
    const wf_road_def *def = &world->blueprint.roads.items[road];
    const wf_point a = wf_port_spot(world, world->waypoints[def->from])->at,
                   b = wf_port_spot(world, world->waypoints[def->to])->at;
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y) + (a.z - b.z) * (a.z - b.z));
}

double wf_road_seconds(const wf_world *world, uint32_t road)
{
    const wf_road_def *def = &world->blueprint.roads.items[road];
    const double speed = def->speed > 0 ? def->speed : world->zones[world->waypoints[def->from].zone].def->speed;
    return def->cost >= 0 ? def->cost : wf_road_length(world, road) / speed;
}

/* Counts the way on the first pass, and places it on the second. No way is free, as the index needs. */
static void add_way(wf_network *network, uint32_t from, uint32_t to, wf_what what, wf_cost cost)
{
    for (int side = 0; side < 2 && from != WF_NONE && to != WF_NONE; side++) {
        uint32_t *first = &network->first[side][side ? to : from];
        if (network->ways[side])
            network->ways[side][--*first] = (wf_way){side ? from : to, what, cost + (cost == 0)};
        else
            ++*first;
    }
}

static void add_pair(wf_network *network, const uint32_t *nodes, wf_way_type type, uint32_t number, wf_cost cost,
                     bool both_ways)
{
    for (int reversed = 0; reversed <= both_ways; reversed++)
        add_way(network, nodes[reversed], nodes[!reversed], wf_what_is(type, number, reversed), cost);
}

static void add_walks(wf_network *network, const wf_zone *zone)
{
    const wf_chart *chart = zone->chart;
    for (uint32_t i = 0; chart->gates && i < chart->gates->passages.count; i++) {
        const wf_passage *passage = &chart->gates->passages.items[i];
        const uint32_t nodes[2] = {zone->first_node + passage->from, zone->first_node + passage->to};
        add_pair(network, nodes, WF_WAY_PASSAGE, i, wf_zone_cost(zone, passage->cost), !chart->index->directed);
    }
    for (uint32_t port = 0; !chart->gates && port < chart->port_count; port++) {
        const uint32_t nodes[2] = {zone->first_node + port,
                                   zone->first_node + wf_chart_first_port(chart, chart->ports[port].area)};
        add_pair(network, nodes, WF_WAY_UNCHARTED, 0, 0, true);
    }
}

static bool can_cast_at(const wf_world *world, const wf_junction *junction, wf_port port)
{
    if (port.zone == WF_NONE)
        return false;
    const wf_location location = wf_port_location(world, port);
    return wf_can_cast(world, junction, &location);
}

/* A cast is best made at the first chance: at the start, on walking out of where it is barred, or on being set down
 * outside. */
static void add_casting_points(wf_world *world, uint32_t number)
{
    const wf_junction *junction = &world->junctions.items[number];
    wf_network *network = &world->network;
    const wf_what what = wf_what_is(WF_WAY_CAST, 0, false);
    const size_t links = world->blueprint.links.count;
    if (junction->barred_regions.count + junction->barred_zones.count == 0)
        return;
    for (size_t i = 0; i < junction->rim.count; i++)
        add_way(network, wf_port_node(world, junction->rim.items[i]), network->first_junction + number, what, 0);
    for (size_t i = 0; i < links + world->blueprint.roads.count; i++) {
        const wf_road_def *road = i < links ? NULL : &world->blueprint.roads.items[i - links];
        const wf_port ends[2] = {road ? world->waypoints[road->from] : world->links[i].ends[0],
                                 road ? world->waypoints[road->to] : world->links[i].ends[1]};
        const bool both_ways = road ? road->both_ways : world->blueprint.links.items[i].both_ways;
        for (int reversed = 0; reversed <= both_ways && (road || world->links[i].junction != number); reversed++)
            if (!can_cast_at(world, junction, ends[reversed]) && can_cast_at(world, junction, ends[!reversed]))
                add_way(network, wf_port_node(world, ends[!reversed]), network->first_junction + number, what, 0);
    }
}

static void add_ways(wf_world *world)
{
    wf_network *network = &world->network;
    const wf_blueprint *blueprint = &world->blueprint;
    for (size_t i = 0; i < blueprint->zones.count; i++)
        add_walks(network, &world->zones[i]);
    for (uint32_t i = 0; i < blueprint->links.count; i++) {
        const wf_link *link = &world->links[i];
        if (world->omitted_links && wf_bitset_has(world->omitted_links, i))
            continue;
        uint32_t nodes[2];
        for (int end = 0; end < 2; end++)
            nodes[end] = link->ends[end].zone == WF_NONE ? network->first_junction + link->junction
                                                         : wf_port_node(world, link->ends[end]);
        /* The extra unit settles ties in favour of fewer links. */
        add_pair(network, nodes, WF_WAY_LINK, i, wf_cost_of_seconds(blueprint->links.items[i].cost) + 1,
                 blueprint->links.items[i].both_ways);
    }
    for (uint32_t i = 0; i < blueprint->roads.count; i++) {
        const wf_road_def *road = &blueprint->roads.items[i];
        const uint32_t nodes[2] = {wf_port_node(world, world->waypoints[road->from]),
                                   wf_port_node(world, world->waypoints[road->to])};
        if (nodes[0] != nodes[1]) /* two waypoints may fall on one spot, and no leg may go nowhere */
            add_pair(network, nodes, WF_WAY_ROAD, i, wf_cost_of_seconds(wf_road_seconds(world, i)), road->both_ways);
    }
    for (uint32_t i = 0; i < world->junctions.count; i++)
        add_casting_points(world, i);
}

static wf_status number_nodes(wf_world *world)
{
    wf_network *network = &world->network;
    uint64_t nodes = 0, passages = 0;
    for (size_t i = 0; i < world->blueprint.zones.count; i++) {
        const wf_chart *chart = world->zones[i].chart;
        world->zones[i].first_node = (uint32_t)nodes;
        nodes += wf_chart_gate_count(chart);
        passages += chart->gates ? chart->gates->passages.count : 0;
    }
    if (nodes > WF_MOST_WAYS || passages > WF_MOST_WAYS)
        return WF_TOO_LARGE;
    network->first_junction = (uint32_t)nodes;
    network->node_count = (uint32_t)(nodes + world->junctions.count);
    network->node_zones = wf_allocate(uint32_t, network->node_count);
    if (!network->node_zones)
        return WF_NO_MEMORY;
    for (uint32_t i = 0; i < world->blueprint.zones.count; i++)
        for (uint32_t gate = 0; gate < wf_chart_gate_count(world->zones[i].chart); gate++)
            network->node_zones[world->zones[i].first_node + gate] = i;
    for (uint32_t node = network->first_junction; node < network->node_count; node++)
        network->node_zones[node] = WF_NONE;
    return WF_OK;
}

wf_status wf_network_make(wf_world *world)
{
    wf_network *network = &world->network;
    WF_TRY(number_nodes(world));
    for (int side = 0; side < 2; side++) {
        network->first[side] = wf_allocate(uint32_t, network->node_count + 1);
        if (!network->first[side])
            return WF_NO_MEMORY;
    }
    add_ways(world);
    for (int side = 0; side < 2; side++) {
        uint64_t total = 0;
        for (uint32_t node = 0; node <= network->node_count; node++)
            network->first[side][node] = (uint32_t)(total += network->first[side][node]);
        if (total > WF_MOST_WAYS)
            return WF_TOO_LARGE;
        network->ways[side] = wf_allocate_table(total, sizeof(wf_way));
        if (!network->ways[side])
            return WF_NO_MEMORY;
    }
    add_ways(world);
    return WF_OK;
}

void wf_network_free(wf_network *network)
{
    free(network->node_zones);
    for (int side = 0; side < 2; side++) {
        free(network->first[side]);
        free(network->ways[side]);
    }
}
