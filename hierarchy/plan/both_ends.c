/* For a traveller never seen before: Dijkstra's search across the network from both ends. Nothing is prepared, and only
 * the conditions that the search meets are worked out. */
#include "core/error.h"
#include "hierarchy/plan/stages.h"

typedef struct meeting {
    uint32_t node;
    wf_cost cost;
} meeting;

static inline void reach(wf_frontier *own, const wf_frontier *other, uint32_t node, wf_cost cost, wf_step from,
                         meeting *best)
{
    if (!wf_frontier_offer(own, node, (wf_key){cost, 0}, from.node, from.what))
        return;
    const wf_cost whole = cost + wf_frontier_key(other, node).major;
    if (whole < best->cost)
        *best = (meeting){node, whole};
}

/* Returns the number of ways looked at. */
static uint32_t expand(wf_planner *planner, wf_side side, meeting *best)
{
    const wf_network *network = &planner->world->network;
    wf_frontier *own = &planner->frontiers[side];
    const wf_frontier *other = &planner->frontiers[!side];
    const uint32_t node = wf_frontier_pop(own), *list = network->first[side] + node;
    const wf_cost so_far = own->visits[node].key.major;
    /* A node that the other side has not settled lies at least this far from its end. */
    const wf_cost beyond = wf_frontier_least(other).major;
    for (const wf_way *way = network->ways[side] + list[0], *last = network->ways[side] + list[1]; way < last; way++) {
        const wf_cost cost = so_far + wf_way_cost(&planner->profile, way);
        if (cost < best->cost && (cost + beyond < best->cost || wf_frontier_reached(other, way->other)))
            reach(own, other, way->other, cost, (wf_step){node, way->what}, best);
    }
    return list[1] - list[0];
}

static wf_status list_steps(wf_planner *planner, uint32_t middle)
{
    const wf_visit *forward = planner->frontiers[WF_FORWARD].visits, *backward = planner->frontiers[WF_BACKWARD].visits;
    size_t count = 0;
    for (uint32_t node = middle; node != WF_NONE; node = forward[node].previous)
        count++;
    if (!wf_array_reserve(&planner->steps, count))
        return WF_NO_MEMORY;
    planner->steps.count = count;
    for (uint32_t node = middle; node != WF_NONE; node = forward[node].previous)
        planner->steps.items[--count] = (wf_step){node, forward[node].via};
    for (uint32_t node = middle; backward[node].previous != WF_NONE; node = backward[node].previous)
        if (!wf_array_push(&planner->steps, (wf_step){backward[node].previous, backward[node].via}))
            return WF_NO_MEMORY;
    return WF_OK;
}

wf_status wf_cross_from_both_ends(wf_planner *planner)
{
    wf_frontier *frontiers = planner->frontiers;
    meeting best = {WF_NONE, planner->walk_cost};
    wf_frontier_clear(&frontiers[WF_FORWARD]);
    wf_frontier_clear(&frontiers[WF_BACKWARD]);
    for (int side = 0; side < 2; side++) {
        const wf_seeds *seeds = &planner->ends[side].seeds;
        for (size_t i = 0; i < seeds->count; i++)
            if (seeds->items[i].cost < best.cost)
                reach(&frontiers[side], &frontiers[!side], seeds->items[i].node, seeds->items[i].cost,
                      (wf_step){WF_NONE, 0}, &best);
    }
    /* The sides take turns by the work they have done, so a goal that few ways lead to is settled from its own end. */
    uint64_t work[2] = {0, 0};
    while (wf_frontier_least(&frontiers[WF_FORWARD]).major + wf_frontier_least(&frontiers[WF_BACKWARD]).major <
           best.cost) {
        const wf_side side = work[WF_FORWARD] <= work[WF_BACKWARD] ? WF_FORWARD : WF_BACKWARD;
        work[side] += expand(planner, side, &best) + 1;
    }
    /* It meets no node twice, so it is short enough to be counted at its end. */
    WF_TRY(wf_note_work(&planner->lookout, work[WF_FORWARD] + work[WF_BACKWARD]));
    if (best.node != WF_NONE)
        return list_steps(planner, best.node);
    return best.cost < WF_NO_COST ? WF_OK : WF_NO_ROUTE;
}
