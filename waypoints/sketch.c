/* A sketch of waypoints: its nodes are the pins, and it has no arcs. */
#include "waypoints/graph.h"

typedef struct pinning {
    wf_sketch sketch;
    uint32_t *nodes; /* of each waypoint; WF_NONE unless it is pinned */
} pinning;

void wf_waypoints_destroy_sketch(wf_sketch *sketch)
{
    free(((pinning *)sketch)->nodes);
    free(sketch);
}

wf_status wf_waypoints_sketch(const wf_ground *ground, const wf_spot *pins, uint32_t pin_count, uint32_t *pin_nodes,
                              wf_sketch **sketch)
{
    pinning *pinned = malloc(sizeof *pinned);
    uint32_t *nodes = wf_allocate(uint32_t, ground->area_count);
    if (!pinned || !nodes) {
        free(pinned);
        free(nodes);
        return WF_NO_MEMORY;
    }
    for (uint32_t piece = 0; piece < ground->area_count; piece++)
        nodes[piece] = WF_NONE;
    for (uint32_t i = 0; i < pin_count; i++)
        nodes[pins[i].piece] = pin_nodes[i] = i;
    *pinned = (pinning){{.ground = ground, .node_count = pin_count, .most_seeds = 1}, nodes};
    *sketch = &pinned->sketch;
    return WF_OK;
}

wf_status wf_waypoints_connect(const wf_sketch *sketch, size_t most_arcs, uint32_t threads, wf_graph *graph)
{
    (void)most_arcs;
    (void)threads;
    *graph = (wf_graph){.node_count = sketch->node_count, .symmetric = true};
    return WF_OK;
}

wf_status wf_waypoints_renumber(wf_sketch *sketch, const uint32_t *rank)
{
    uint32_t *nodes = ((pinning *)sketch)->nodes;
    for (uint32_t piece = 0; piece < sketch->ground->area_count; piece++)
        if (nodes[piece] != WF_NONE)
            nodes[piece] = rank[nodes[piece]];
    return WF_OK;
}

void wf_waypoints_attach(const wf_sketch *sketch, const wf_spot *spot, wf_side side, wf_seeds *seeds)
{
    (void)side;
    seeds->items[0] = (wf_seed){((const pinning *)sketch)->nodes[spot->piece], 0};
    seeds->count = seeds->items[0].node != WF_NONE;
}

wf_cost wf_waypoints_direct(const wf_sketch *sketch, const wf_spot *from, const wf_spot *to)
{
    (void)sketch;
    return from->piece == to->piece ? 0 : WF_NO_COST;
}

wf_status wf_waypoints_refine(const wf_sketch *sketch, wf_ground_scratch *scratch, const uint32_t *nodes, size_t count,
                              wf_walk *walk)
{
    (void)sketch;
    (void)scratch;
    (void)nodes;
    (void)count;
    return wf_waypoints_stay(walk);
}
