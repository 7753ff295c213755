#include "hierarchy/world/network.h"

#include "core/error.h"
#include "core/hash.h"
#include "hierarchy/world/cached.h"
#include "hierarchy/world/world.h"

/* Searching the network without an index is bearable, so less is spent on one than on a ground's. */
enum { SHARE_OF_ARCS = 4 };

/* Counts the way on the first pass, and places it on the second. */
static void add_way(wf_network *network, uint32_t from, uint32_t to, uint32_t what, wf_cost cost)
{
    for (int side = 0; side < 2 && from != to; side++) {
        uint32_t *first = &network->first[side][side ? to : from];
        /* The extra unit keeps costs above 0, and settles ties in favour of fewer links. */
        if (network->ways[side])
            network->ways[side][--*first] =
                (wf_way){side ? from : to, what, cost + ((what & WF_WAY_LINK) || cost == 0)};
        else
            ++*first;
    }
}

static void add_ways(wf_world *world)
{
    wf_network *network = &world->network;
    for (size_t i = 0; i < world->blueprint.zones.count; i++) {
        const wf_zone *zone = &world->zones[i];
        const wf_gates *gates = zone->chart->gates;
        for (uint32_t number = 0; gates && number < gates->passages.count; number++) {
            const wf_passage *passage = &gates->passages.items[number];
            const uint32_t from = zone->first_node + passage->from, to = zone->first_node + passage->to;
            const wf_cost cost = wf_zone_cost(zone, passage->cost);
            add_way(network, from, to, number, cost);
            if (!gates->index->directed)
                add_way(network, to, from, number | WF_WAY_REVERSED, cost);
        }
    }
    for (uint32_t number = 0; number < world->blueprint.links.count; number++) {
        const wf_link_def *link = &world->blueprint.links.items[number];
        const uint32_t from = wf_port_node(world, world->link_ports[number][0]),
                       to = wf_port_node(world, world->link_ports[number][1]);
        add_way(network, from, to, number | WF_WAY_LINK, wf_cost_of_seconds(link->cost));
        if (link->both_ways)
            add_way(network, to, from, number | WF_WAY_LINK | WF_WAY_REVERSED, wf_cost_of_seconds(link->cost));
    }
}

static wf_status number_nodes(wf_world *world)
{
    wf_network *network = &world->network;
    uint64_t nodes = 0, ways = 2 * world->blueprint.links.count;
    for (size_t i = 0; i < world->blueprint.zones.count; i++) {
        const wf_chart *chart = world->zones[i].chart;
        world->zones[i].first_node = (uint32_t)nodes;
        nodes += wf_chart_gate_count(chart);
        ways += chart->gates ? 2 * chart->gates->passages.count : 0;
    }
    if (nodes > WF_WAY_NUMBER || ways > WF_WAY_NUMBER)
        return WF_TOO_LARGE;
    network->node_count = (uint32_t)nodes;
    network->node_zones = wf_allocate(uint32_t, nodes);
    if (!network->node_zones)
        return WF_NO_MEMORY;
    for (uint32_t i = 0; i < world->blueprint.zones.count; i++)
        for (uint32_t gate = 0; gate < wf_chart_gate_count(world->zones[i].chart); gate++)
            network->node_zones[world->zones[i].first_node + gate] = i;
    return WF_OK;
}

static wf_status list_ways(wf_world *world)
{
    wf_network *network = &world->network;
    for (int side = 0; side < 2; side++) {
        network->first[side] = wf_allocate(uint32_t, network->node_count + 1);
        if (!network->first[side])
            return WF_NO_MEMORY;
    }
    add_ways(world);
    for (int side = 0; side < 2; side++) {
        for (uint32_t node = 0; node < network->node_count; node++)
            network->first[side][node + 1] += network->first[side][node];
        network->ways[side] = wf_allocate(wf_way, network->first[side][network->node_count]);
        if (!network->ways[side])
            return WF_NO_MEMORY;
    }
    add_ways(world);
    return WF_OK;
}

static bool list_arcs(const wf_world *world, wf_arcs *arcs)
{
    const wf_network *network = &world->network;
    for (uint32_t node = 0; node < network->node_count; node++) {
        for (uint32_t i = network->first[WF_FORWARD][node]; i < network->first[WF_FORWARD][node + 1]; i++)
            if (!wf_array_push(arcs,
                               (wf_arc){node, network->ways[WF_FORWARD][i].other, network->ways[WF_FORWARD][i].cost}))
                return false;
        const wf_zone *zone = &world->zones[network->node_zones[node]];
        if (zone->chart->index)
            continue;
        const uint32_t hub =
            zone->first_node + wf_chart_first_port(zone->chart, zone->chart->ports[node - zone->first_node].area);
        if (!wf_array_push(arcs, (wf_arc){node, hub, 1}) || !wf_array_push(arcs, (wf_arc){hub, node, 1}))
            return false;
    }
    return true;
}

static wf_status draw(const void *context, size_t most_arcs, uint32_t threads, wf_graph *graph)
{
    (void)most_arcs, (void)threads;
    const wf_world *world = context;
    graph->node_count = world->network.node_count;
    return list_arcs(world, &graph->arcs) ? WF_OK : WF_NO_MEMORY;
}

static wf_status index_network(wf_world *world, const wf_make_options *options)
{
    wf_network *network = &world->network;
    wf_index_recipe recipe = {wf_hash_text(0, "network"), network->node_count, options->most_arcs / SHARE_OF_ARCS, draw,
                              world};
    wf_arcs arcs = {0};
    const bool listed = list_arcs(world, &arcs);
    for (size_t i = 0; i < arcs.count; i++)
        recipe.key = wf_hash_add(wf_hash_add(recipe.key, (uint64_t)arcs.items[i].tail << 32 | arcs.items[i].head),
                                 arcs.items[i].cost);
    recipe.key = wf_hash_add(recipe.key, network->node_count);
    wf_array_free(&arcs);
    network->rank_nodes = wf_allocate(uint32_t, network->node_count);
    if (!listed || !network->rank_nodes)
        return WF_NO_MEMORY;
    WF_TRY(wf_cached_index(&recipe, options, &network->index));
    for (uint32_t node = 0; network->index && node < network->node_count; node++)
        network->rank_nodes[network->index->rank[node]] = node;
    return WF_OK;
}

wf_status wf_network_make(wf_world *world, const wf_make_options *options)
{
    WF_TRY(number_nodes(world));
    WF_TRY(list_ways(world));
    return index_network(world, options);
}

void wf_network_free(wf_network *network)
{
    free(network->node_zones);
    for (int side = 0; side < 2; side++) {
        free(network->first[side]);
        free(network->ways[side]);
    }
    wf_index_destroy(network->index);
    free(network->rank_nodes);
}
