#include "hierarchy/plan/proof.h"

#include "hierarchy/plan/stages.h"

enum { MOST_WAYS = 256 }; /* looked at from each end, so that the proof costs less than the route */

static bool is_on_mesh(const wf_world *world, uint32_t zone)
{
    return zone != WF_NONE && world->zones[zone].ground->kind->approximate;
}

/* A lower bound on the cost between a halt and any navmesh. The search stops once that is `enough`. */
static wf_cost cost_to_mesh(wf_planner *planner, wf_side side, const wf_halt *halt, wf_cost enough)
{
    const wf_world *world = planner->world;
    const wf_network *network = &world->network;
    if (is_on_mesh(world, halt->location.zone) || !wf_has_bounds(planner, &world->zones[halt->location.zone]))
        return 0;
    wf_end *end = &planner->ends[side];
    wf_frontier *frontier = &planner->frontiers[side];
    end->halt = *halt;
    wf_join_end(planner, side);
    wf_frontier_clear(frontier);
    for (size_t i = 0; i < end->seeds.count; i++)
        wf_frontier_offer(frontier, end->seeds.items[i].node, (wf_key){end->seeds.items[i].cost, 0}, WF_NONE, 0);
    for (size_t ways = 0;;) {
        const wf_cost so_far = wf_frontier_least(frontier).major;
        if (so_far >= enough)
            return so_far;
        const uint32_t node = wf_frontier_pop(frontier), *list = network->first[side] + node;
        ways += list[1] - list[0] + 1;
        if (ways > MOST_WAYS || is_on_mesh(world, network->node_zones[node]))
            return so_far;
        for (const wf_way *way = network->ways[side] + list[0]; way < network->ways[side] + list[1]; way++)
            wf_frontier_offer(frontier, way->other, (wf_key){so_far + wf_way_cost(&planner->profile, way), 0}, node, 0);
    }
}

bool wf_meshes_cost_more(wf_planner *planner, const wf_halt *from, const wf_halt *to, double seconds)
{
    const wf_cost cost = wf_cost_of_seconds(seconds);
    wf_cost there = cost_to_mesh(planner, WF_FORWARD, from, cost);
    for (size_t i = 0; i < planner->profile.cast_count; i++) {
        const wf_cost cast = wf_cost_of_seconds(planner->profile.casts[i].cost);
        there = cast < there ? cast : there;
    }
    return there >= cost || (to && cost_to_mesh(planner, WF_BACKWARD, to, cost - there) >= cost - there);
}
