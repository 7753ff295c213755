#include "index/potential.h"

#include "core/bits.h"

/* A node that waits for the head of `arc`. Heads are higher, so no node waits twice. */
typedef struct wf_pending_node {
    uint32_t node, arc, end;
    wf_cost least;
} pending_node;

bool wf_potential_begin(wf_potential *potential, wf_potential_goal goal)
{
    const uint32_t count = goal.index->node_count;
    if (!potential->known || count > potential->capacity) {
        wf_potential_free(potential);
        potential->known = wf_allocate(wf_known_cost, count);
        potential->pending = wf_allocate(pending_node, count);
        if (!potential->known || !potential->pending) {
            wf_potential_free(potential);
            return false;
        }
        potential->capacity = count;
    }
    potential->goal = goal;
    potential->round++;
    return true;
}

void wf_potential_free(wf_potential *potential)
{
    free(potential->known);
    free(potential->pending);
    *potential = (wf_potential){0};
}

/* By ways that only descend: to the goal, or to a gate. */
static wf_cost cost_downwards(const wf_potential_goal *goal, uint32_t node)
{
    wf_cost least = WF_NO_COST;
    if (goal->climb && goal->climb->best[node] != UINT64_MAX)
        least = wf_packed_cost(goal->climb->best[node]);
    else if (goal->climb && goal->climb->fell_short)
        least = WF_FAR;
    if (!goal->gates)
        return least;
    const uint32_t *list = goal->gates->first + wf_index_list(goal->index, node, WF_BACKWARD);
    for (uint32_t i = list[0]; i < list[1]; i++) {
        const wf_packed entry = goal->gates->entries.items[i];
        const wf_cost cost = wf_packed_cost(entry) + goal->gate_cost(goal->context, wf_packed_node(entry));
        least = cost < least ? cost : least;
    }
    return least;
}

static pending_node take_up(const wf_potential_goal *goal, uint32_t node)
{
    const uint32_t *list = goal->index->first + wf_index_list(goal->index, node, WF_FORWARD);
    const bool stops = goal->gates && wf_bitset_has(goal->gates->is_gate, node);
    wf_prefetch(&goal->index->arcs[list[0]]);
    return (pending_node){node, list[0], stops ? list[0] : list[1], cost_downwards(goal, node)};
}

wf_cost wf_potential_work_out(wf_potential *potential, uint32_t node)
{
    const wf_packed *arcs = potential->goal.index->arcs;
    const uint64_t round = potential->round;
    wf_known_cost *known = potential->known;
    size_t waiting = 0;
    for (pending_node own = take_up(&potential->goal, node);;) {
        for (; own.arc < own.end && known[wf_packed_node(arcs[own.arc])].round == round; own.arc++) {
            const wf_cost cost = wf_packed_cost(arcs[own.arc]) + known[wf_packed_node(arcs[own.arc])].cost;
            own.least = cost < own.least ? cost : own.least;
        }
        if (own.arc < own.end) {
            potential->pending[waiting++] = own;
            own = take_up(&potential->goal, wf_packed_node(arcs[own.arc]));
            continue;
        }
        known[own.node] = (wf_known_cost){own.least, round};
        if (waiting == 0)
            return own.least;
        own = potential->pending[--waiting];
    }
}
