/* Dijkstra's search across the network from a start and its own casts. A node's key is its figure, and its `via` says
 * whether it was reached on foot. */
#include "hierarchy/plan/many/survey.h"

static inline void offer(wf_survey *survey, uint32_t node, wf_figure figure, bool on_foot)
{
    if (figure.cost < survey->most_cost)
        wf_frontier_offer(&survey->spread, node, (wf_key){figure.cost, figure.toll}, WF_NONE, on_foot);
}

static wf_figure figure_at(const wf_survey *survey, uint32_t node)
{
    const wf_key key = wf_frontier_key(&survey->spread, node);
    return (wf_figure){key.major, key.minor};
}

/* A walk may begin here, so queues the watched goals that it might lead to, each at a lower bound. */
static void queue_goals(wf_survey *survey, uint32_t zone, const wf_spot *spot, wf_figure so_far)
{
    const wf_zone_notes *notes = &survey->zones[zone];
    if (!survey->watched || notes->goal_round != survey->goal_round)
        return;
    for (uint32_t i = notes->first_goal; i != WF_NONE; i = survey->watched->goals[i].next) {
        const wf_goal *goal = &survey->watched->goals[i];
        const wf_spot *end = goal->halt->anywhere ? NULL : &goal->halt->location.spot;
        if (goal->figured || (end && end->area != spot->area))
            continue;
        const wf_cost bound = so_far.cost + (end ? wf_crow_cost(survey, zone, spot, end) : 0);
        if (bound < survey->most_cost)
            wf_frontier_offer(&survey->queue, i, (wf_key){bound, so_far.toll}, WF_NONE, 0);
    }
}

void wf_begin_spread(wf_survey *survey)
{
    wf_frontier_clear(&survey->spread);
    for (size_t i = 0; i < survey->origins.count; i++) {
        const wf_joined *origin = &survey->origins.items[i];
        for (size_t j = origin->gates.first; j < origin->gates.end; j++)
            offer(survey, survey->marks.items[j].node,
                  wf_add_figures(origin->head_start, survey->marks.items[j].figure), true);
        queue_goals(survey, origin->location.zone, &origin->location.spot, origin->head_start);
    }
}

static void set_down(wf_survey *survey, uint32_t zone, uint32_t node, wf_figure so_far)
{
    const wf_zone *own = &survey->planner->world->zones[zone];
    const wf_spot *ports = own->chart->ports, *spot = &ports[node - own->first_node];
    queue_goals(survey, zone, spot, so_far);
    if (!wf_goes_by_crow(survey, own))
        return;
    for (uint32_t port = wf_chart_first_port(own->chart, spot->area);
         port < own->chart->port_count && ports[port].area == spot->area; port++)
        offer(survey, own->first_node + port,
              (wf_figure){so_far.cost + wf_crow_cost(survey, zone, spot, &ports[port]), WF_IN_DOUBT}, true);
}

void wf_spread_further(wf_survey *survey)
{
    const wf_profile *profile = &survey->planner->profile;
    const wf_network *network = &profile->world->network;
    const uint32_t node = wf_frontier_pop(&survey->spread), zone = network->node_zones[node];
    const wf_figure so_far = figure_at(survey, node);
    const bool by_crow = zone != WF_NONE && wf_goes_by_crow(survey, &profile->world->zones[zone]);
    if (zone != WF_NONE && !survey->spread.visits[node].via)
        set_down(survey, zone, node, so_far);
    const uint32_t *list = network->first[WF_FORWARD] + node;
    for (const wf_way *way = network->ways[WF_FORWARD] + list[0], *last = way + (list[1] - list[0]); way < last;
         way++) {
        const bool on_foot = wf_what_type(way->what) <= WF_WAY_UNCHARTED;
        if (on_foot && by_crow)
            continue;
        const wf_cost cost = so_far.cost + wf_way_cost(profile, way);
        if (cost > wf_frontier_key(&survey->spread, way->other).major)
            continue;
        const wf_cost toll = wf_way_toll(survey, zone, way->what);
        if (on_foot || toll <= survey->budget)
            offer(survey, way->other, (wf_figure){cost, wf_add_tolls(so_far.toll, toll)}, on_foot);
    }
}

wf_figure wf_spread_to(wf_survey *survey, const wf_joined *goal, wf_figure known)
{
    const wf_span gates = goal->gates;
    for (bool moved = true; moved;) {
        wf_cost last_walk = WF_NO_COST; /* the least from any gate whose figure may still fall */
        for (size_t i = gates.first; i < gates.end; i++) {
            const wf_mark *gate = &survey->marks.items[i];
            if (wf_frontier_reached(&survey->spread, gate->node))
                wf_lower_figure(&known, wf_add_figures(figure_at(survey, gate->node), gate->figure));
            if (gate->figure.cost < last_walk && !wf_frontier_settled(&survey->spread, gate->node))
                last_walk = gate->figure.cost;
        }
        /* As many nodes as there are gates between looks, so that looking never costs more than searching. */
        const wf_cost enough = known.cost < survey->most_cost ? known.cost : survey->most_cost;
        size_t steps = 0;
        for (; steps < gates.end - gates.first && wf_frontier_least(&survey->spread).major + last_walk < enough;
             steps++)
            wf_spread_further(survey);
        moved = steps > 0;
    }
    return known;
}
