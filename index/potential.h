/* The cost from any node of an index to one goal, worked out when it is first asked for: the least of the way down to
 * the goal and, over the node's upward arcs, the arc plus the same of its head. Neighbours share nearly all that is
 * above them, so after the first few each costs a handful of additions. */
#ifndef WF_INDEX_POTENTIAL_H
#define WF_INDEX_POTENTIAL_H

#include "index/gates.h"

/* The cost from a gate to the goal, in the index's units, or WF_NO_COST. It may be asked more than once. */
typedef wf_cost wf_gate_cost_fn(void *context, uint32_t gate);

typedef struct wf_potential_goal {
    const wf_index *index;
    const wf_climb *climb; /* backward from the goal; NULL if that lies beyond the gates */
    /* Optional. No way is followed past a gate, so its cost has to allow for every way on, in this graph or out. */
    const wf_gates *gates;
    wf_gate_cost_fn *gate_cost;
    void *context;
} wf_potential_goal;

typedef struct wf_known_cost {
    wf_cost cost;
    uint64_t round; /* the cost is stale unless this is the potential's */
} wf_known_cost;

/* One thread's memory. A zeroed one is ready, and grows to fit. */
typedef struct wf_potential {
    wf_potential_goal goal;
    wf_known_cost *known;
    struct wf_pending_node *pending;
    uint32_t capacity;
    uint64_t round;
} wf_potential;

/* Forgets the last goal, in constant time unless it has to grow. It borrows all that `goal` names. False when memory
 * runs out. */
bool wf_potential_begin(wf_potential *potential, wf_potential_goal goal);
void wf_potential_free(wf_potential *potential);

wf_cost wf_potential_work_out(wf_potential *potential, uint32_t node);

/* `node` is a rank. WF_NO_COST proves that there is no way. From WF_FAR up it is only a lower bound. */
static inline wf_cost wf_potential_at(wf_potential *potential, uint32_t node)
{
    const wf_known_cost *known = &potential->known[node];
    return known->round == potential->round ? known->cost : wf_potential_work_out(potential, node);
}

#endif
