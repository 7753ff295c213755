/* The fast path: a climb in each end's zone, then a climb from each side in the network. */
#include "core/error.h"
#include "hierarchy/plan/planner.h"

static void join_end(wf_planner *planner, wf_side side)
{
    wf_end *end = &planner->ends[side];
    const wf_zone *zone = &planner->world->zones[end->location.zone];
    while (end->gates.count > 0)
        end->gate_ways[end->gates.items[--end->gates.count]] = UINT64_MAX;
    if (end->anywhere || !wf_is_charted(planner, zone))
        return;
    const wf_chart *chart = zone->chart;
    zone->ground->kind->attach(chart->sketch, &end->location.spot, side, &planner->seeds);
    wf_climb_run(&end->climb, chart->index, side, &planner->seeds, chart->port_count ? chart->gates->is_gate : NULL);
    wf_gates_reach(chart->gates, &end->climb, end->gate_ways, &end->gates);
}

void wf_join_ends(wf_planner *planner)
{
    const wf_end *start = &planner->ends[WF_FORWARD], *goal = &planner->ends[WF_BACKWARD];
    const wf_zone *zone = &planner->world->zones[start->location.zone];
    join_end(planner, WF_FORWARD);
    join_end(planner, WF_BACKWARD);
    planner->walk_cost = WF_NO_COST;
    if (start->anywhere || goal->anywhere || start->location.zone != goal->location.zone ||
        start->location.spot.area != goal->location.spot.area || !wf_is_charted(planner, zone))
        return;
    wf_seed best = wf_climbs_meet(&start->climb, &goal->climb);
    const wf_cost direct = zone->ground->kind->direct(zone->chart->sketch, &start->location.spot, &goal->location.spot);
    if (direct <= best.cost)
        best = (wf_seed){WF_NONE, direct};
    planner->walk_top = best.node;
    if (best.cost < WF_NO_COST)
        planner->walk_cost = wf_zone_cost(zone, best.cost);
}

static void climb_network(wf_planner *planner, wf_side side)
{
    const wf_index *index = planner->world->network.index;
    const wf_end *end = &planner->ends[side];
    const wf_zone *zone = &planner->world->zones[end->location.zone];
    wf_seeds *seeds = &planner->seeds;
    seeds->count = 0;
    for (size_t i = 0; i < end->gates.count; i++) {
        const uint32_t gate = end->gates.items[i];
        const wf_cost cost = wf_end_cost(zone, end, gate);
        if (cost < planner->walk_cost)
            seeds->items[seeds->count++] = (wf_seed){index->rank[zone->first_node + gate], cost};
    }
    wf_climb_run(&planner->network_climbs[side], index, side, seeds, NULL);
}

static uint32_t cheapest_way(const wf_network *network, uint32_t from, uint32_t to)
{
    wf_way best = {to, WF_NONE, UINT64_MAX};
    const wf_way *ways = network->ways[WF_FORWARD];
    for (uint32_t i = network->first[WF_FORWARD][from]; i < network->first[WF_FORWARD][from + 1]; i++)
        if (ways[i].other == to && ways[i].cost < best.cost)
            best = ways[i];
    return best.what;
}

static wf_status list_steps(wf_planner *planner, uint32_t top, bool *answered)
{
    const wf_world *world = planner->world;
    const wf_network *network = &world->network;
    wf_ids *ranks = &planner->nodes;
    uint32_t first, last;
    WF_TRY(wf_climb_trace(&planner->network_climbs[WF_FORWARD], network->index, top, &planner->crossings, &first));
    WF_TRY(wf_climb_trace(&planner->network_climbs[WF_BACKWARD], network->index, top, &planner->crossings, &last));
    ranks->count = 0;
    if (!wf_array_push(ranks, first))
        return WF_NO_MEMORY;
    WF_TRY(wf_index_unpack(network->index, &planner->crossings, &planner->spare, ranks));
    if (!wf_array_reserve(&planner->steps, ranks->count))
        return WF_NO_MEMORY;
    wf_step *steps = planner->steps.items;
    for (size_t i = 0; i < ranks->count; i++) {
        const uint32_t node = network->rank_nodes[ranks->items[i]];
        if (!wf_is_charted(planner, &world->zones[network->node_zones[node]]))
            return WF_OK;
        steps[i] = (wf_step){node, i ? cheapest_way(network, steps[i - 1].node, node) : 0};
        if (steps[i].what == WF_NONE)
            return WF_BAD_WORLD;
    }
    planner->steps.count = ranks->count;
    *answered = ranks->items[ranks->count - 1] == last;
    return *answered ? WF_OK : WF_BAD_WORLD;
}

wf_status wf_cross_by_index(wf_planner *planner, bool *answered)
{
    const wf_world *world = planner->world;
    *answered = false;
    if (!world->network.index || planner->question.by != WF_BY_COST ||
        (planner->question.walker.exact && world->approximate))
        return WF_OK;
    for (int side = 0; side < 2; side++)
        if (planner->ends[side].anywhere || !wf_is_charted(planner, &world->zones[planner->ends[side].location.zone]))
            return WF_OK;
    const wf_climb *climbs = planner->network_climbs;
    climb_network(planner, WF_FORWARD);
    climb_network(planner, WF_BACKWARD);
    const wf_seed meeting = wf_climbs_meet(&climbs[WF_FORWARD], &climbs[WF_BACKWARD]);
    if (meeting.cost >= WF_FAR && planner->walk_cost >= WF_FAR &&
        (climbs[WF_FORWARD].fell_short || climbs[WF_BACKWARD].fell_short))
        return WF_OK;
    if (meeting.cost < planner->walk_cost)
        return list_steps(planner, meeting.node, answered);
    *answered = true;
    return planner->walk_cost < WF_NO_COST ? WF_OK : WF_NO_ROUTE;
}
