/* Opens an indexed graph to a larger one at a few of its nodes, the gates.
 *
 * Passages join the gates to each other at the graph's own costs. A node above some gates lists them, with their costs,
 * so that one climb finds the way to all. Where such a list would grow long, the node becomes a gate itself: a room
 * with five doors gets a passage between each two, and a continent with thousands gets a road map. */
#ifndef WF_INDEX_GATES_H
#define WF_INDEX_GATES_H

#include "index/climb.h"

typedef struct wf_passage {
    uint32_t from, to; /* gates */
    wf_cost cost;
    uint32_t first_node, node_count; /* in `passage_nodes`, both ends included */
} wf_passage;

/* How a listed gate climbs to the node that lists it: by `arc`, from the node where it has the entry `below`. */
typedef struct wf_ascent {
    uint32_t below, arc;
} wf_ascent;

typedef struct wf_gates {
    const wf_index *index;
    wf_ids nodes;                /* of each gate; the ones that were asked for come first */
    uint64_t *is_gate;           /* a set of nodes */
    uint32_t *first;             /* of each list of entries, numbered as the index numbers its lists of arcs */
    WF_ARRAY(wf_packed) entries; /* a cost and a gate */
    WF_ARRAY(wf_ascent) ascents;
    WF_ARRAY(wf_passage) passages; /* in a symmetric graph each leads both ways */
    wf_ids passage_nodes;
} wf_gates;

enum { WF_LONGEST_GATE_LIST = 20 };

/* `nodes` are distinct. No list gets longer than `longest_list`, which is at least 1. */
wf_status wf_gates_make(const wf_index *index, const uint32_t *nodes, uint32_t count, uint32_t longest_list,
                        wf_gates **gates);
void wf_gates_destroy(wf_gates *gates);

/* After a climb that stopped at the gates: lowers best[gate] to the cost of each gate in its reach, packed with the
 * node where the way turns down. Appends to `found`, which has room, the gates whose `best` was UINT64_MAX. */
void wf_gates_reach(const wf_gates *gates, const wf_climb *climb, wf_packed *best, wf_ids *found);

/* Adds the arcs between `top` and a gate that it lists: down to the gate on the forward side, else up from it. */
wf_status wf_gates_trace(const wf_gates *gates, uint32_t top, uint32_t gate, wf_side side, wf_ids *crossings);

#endif
