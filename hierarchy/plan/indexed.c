/* The fast path, for a traveller who has the network indexed: a climb from each side. */
#include "core/error.h"
#include "hierarchy/plan/stages.h"

static void climb_network(wf_planner *planner, wf_side side)
{
    const wf_index *index = planner->profile.index->index;
    const wf_seeds *joined = &planner->ends[side].seeds;
    wf_seeds *seeds = &planner->seeds;
    seeds->count = 0;
    for (size_t i = 0; i < joined->count; i++)
        if (joined->items[i].cost < planner->walk_cost)
            seeds->items[seeds->count++] = (wf_seed){index->rank[joined->items[i].node], joined->items[i].cost};
    wf_climb_run(&planner->network_climbs[side], index, side, seeds, NULL);
}

/* Looks from whichever end has fewer ways: a junction may have thousands. */
static wf_way cheapest_way(const wf_profile *profile, uint32_t from, uint32_t to)
{
    const wf_network *network = &profile->world->network;
    const uint32_t *out = network->first[WF_FORWARD] + from, *in = network->first[WF_BACKWARD] + to;
    const bool backward = in[1] - in[0] < out[1] - out[0];
    const wf_way *ways = network->ways[backward];
    wf_way best = {backward ? from : to, WF_NONE, WF_NO_COST};
    for (uint32_t i = backward ? in[0] : out[0], last = backward ? in[1] : out[1]; i < last; i++) {
        const wf_cost cost = ways[i].other == best.other ? wf_way_cost(profile, &ways[i]) : WF_NO_COST;
        if (cost < best.cost)
            best = (wf_way){best.other, ways[i].what, cost};
    }
    return best;
}

wf_what wf_cheapest_way(const wf_profile *profile, uint32_t from, uint32_t to)
{
    return cheapest_way(profile, from, to).what;
}

static wf_profile without_blocks(const wf_profile *profile)
{
    wf_profile unblocked = *profile;
    unblocked.block_count = 0;
    unblocked.standing = NULL;
    return unblocked;
}

wf_what wf_indexed_way(const wf_profile *profile, uint32_t from, uint32_t to)
{
    const wf_way left = cheapest_way(profile, from, to);
    if (!wf_may_be_blocked(profile))
        return left.what;
    const wf_profile unblocked = without_blocks(profile);
    return cheapest_way(&unblocked, from, to).cost == left.cost ? left.what : WF_NONE;
}

/* The index knows of no block or closed link. False if they leave no way for a step at the cost that it took. */
static bool keep_open_ways(wf_planner *planner, const wf_profile *unblocked)
{
    for (size_t i = 1; i < planner->steps.count; i++) {
        wf_step *step = &planner->steps.items[i];
        if (wf_what_type(step->what) == WF_WAY_PASSAGE)
            continue;
        const wf_way taken = cheapest_way(unblocked, step[-1].node, step->node);
        const wf_way left = cheapest_way(&planner->profile, step[-1].node, step->node);
        if (left.cost != taken.cost)
            return false;
        step->what = left.what;
    }
    return true;
}

static wf_status list_steps(wf_planner *planner, const wf_profile *unblocked, uint32_t top)
{
    const wf_network_index *network = planner->profile.index;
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
    const wf_network *ways = &planner->world->network;
    for (size_t i = 0; i < ranks->count; i++) {
        steps[i] = (wf_step){network->rank_nodes[ranks->items[i]], 0};
        for (int side = 0; side < 2; side++) {
            const uint32_t *list = ways->first[side] + steps[i].node;
            wf_prefetch(ways->ways[side] + list[0]);
            wf_prefetch(ways->ways[side] + (list[0] + list[1]) / 2);
            wf_prefetch(ways->ways[side] + list[1]);
        }
    }
    for (size_t i = 1; i < ranks->count; i++) {
        steps[i].what = wf_cheapest_way(unblocked, steps[i - 1].node, steps[i].node);
        if (steps[i].what == WF_NONE)
            return WF_BAD_WORLD;
    }
    planner->steps.count = ranks->count;
    return ranks->items[ranks->count - 1] == last ? WF_OK : WF_BAD_WORLD;
}

static wf_status list_open_steps(wf_planner *planner, uint32_t top, bool *answered)
{
    if (!wf_may_be_blocked(&planner->profile))
        return list_steps(planner, &planner->profile, top);
    const wf_profile unblocked = without_blocks(&planner->profile);
    WF_TRY(list_steps(planner, &unblocked, top));
    *answered = keep_open_ways(planner, &unblocked);
    planner->steps.count = *answered ? planner->steps.count : 0;
    return WF_OK;
}

wf_status wf_cross_by_index(wf_planner *planner, bool *answered)
{
    const wf_climb *climbs = planner->network_climbs;
    climb_network(planner, WF_FORWARD);
    climb_network(planner, WF_BACKWARD);
    const wf_seed meeting = wf_climbs_meet(&climbs[WF_FORWARD], &climbs[WF_BACKWARD]);
    *answered = meeting.cost < WF_FAR || planner->walk_cost < WF_FAR ||
                !(climbs[WF_FORWARD].fell_short || climbs[WF_BACKWARD].fell_short);
    if (*answered && meeting.cost < planner->walk_cost)
        return list_open_steps(planner, meeting.node, answered);
    return planner->walk_cost < WF_NO_COST || !*answered ? WF_OK : WF_NO_ROUTE;
}
