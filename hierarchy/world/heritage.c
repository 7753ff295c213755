#include "hierarchy/world/heritage.h"

#include <string.h>

wf_heritage wf_chart_heritage(const wf_sketch *sketch, const wf_chart *elder)
{
    const wf_ground_kind *kind = sketch->ground->kind;
    uint32_t *ranks = elder && elder->index && kind->match ? wf_allocate(uint32_t, sketch->node_count) : NULL;
    if (!ranks)
        return (wf_heritage){0};
    kind->match(sketch, elder->sketch, ranks);
    return (wf_heritage){elder->index, ranks};
}

/* Sets `ranks`, by the chart's gates, from `elder_ranks`, by the elder's. */
static void match_gates(const wf_chart *chart, const wf_chart *elder, const uint32_t *elder_ranks, uint32_t *ranks)
{
    const wf_heritage nodes = chart->gates ? wf_chart_heritage(chart->sketch, elder) : (wf_heritage){0};
    uint32_t *node_ranks = nodes.elder ? wf_allocate(uint32_t, nodes.elder->node_count) : NULL;
    if (node_ranks) {
        memset(node_ranks, 0xFF, nodes.elder->node_count * sizeof *node_ranks);
        for (size_t gate = 0; gate < elder->gates->nodes.count; gate++)
            node_ranks[elder->gates->nodes.items[gate]] = elder_ranks[gate];
        for (size_t gate = 0; gate < chart->gates->nodes.count; gate++) {
            const uint32_t node = nodes.ranks[chart->gates->nodes.items[gate]];
            ranks[gate] = node == WF_NONE ? WF_NONE : node_ranks[node];
        }
    }
    free(node_ranks);
    free(nodes.ranks);
}

wf_heritage wf_network_heritage(const wf_world *world, const wf_world *elder, size_t number)
{
    const wf_index *index = elder->profile_indexes[number] ? elder->profile_indexes[number]->index : NULL;
    uint32_t *ranks = index ? wf_allocate(uint32_t, world->network.node_count) : NULL;
    if (!ranks)
        return (wf_heritage){0};
    memset(ranks, 0xFF, world->network.node_count * sizeof *ranks);
    for (size_t i = 0; i < elder->blueprint.zones.count; i++) {
        const wf_zone *zone = &world->zones[i], *was = &elder->zones[i];
        if (zone->chart == was->chart)
            memcpy(ranks + zone->first_node, index->rank + was->first_node,
                   wf_chart_gate_count(zone->chart) * sizeof *ranks);
        else
            match_gates(zone->chart, was->chart, index->rank + was->first_node, ranks + zone->first_node);
    }
    /* A junction that has changed its number is merely placed anew. */
    for (size_t i = 0; i < world->junctions.count && i < elder->junctions.count; i++)
        ranks[world->network.first_junction + i] = index->rank[elder->network.first_junction + i];
    return (wf_heritage){index, ranks};
}
