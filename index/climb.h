/* Searching an index: a climb from each end, their meeting, and the way back down to the graph's own arcs. */
#ifndef WF_INDEX_CLIMB_H
#define WF_INDEX_CLIMB_H

#include "index/index.h"

/* One thread's memory for one side. It serves any index of up to `capacity` nodes, and allocates nothing once made. */
typedef struct wf_climb {
    wf_packed *best;   /* each node's cost and the node before it, which for a seed is itself */
    uint32_t *reached; /* the nodes that the climb reached, from low to high along any way */
    uint32_t reached_count;
    bool fell_short; /* some way was given up for costing WF_FAR */
    bool knows_arcs; /* `room` has the arc to each node */
    wf_side side;
    uint32_t capacity, *room;
} wf_climb;

bool wf_climb_create(wf_climb *climb, uint32_t capacity);
void wf_climb_free(wf_climb *climb);

/* Climbs from the seeds. It reaches the nodes in the set `stops`, which may be NULL, but does not go on from them. */
void wf_climb_run(wf_climb *climb, const wf_index *index, wf_side side, const wf_seeds *seeds, const uint64_t *stops);

/* Empties the climb. wf_climb_add then puts in a node that was found some other way, and the arc to it from below. */
void wf_climb_clear(wf_climb *climb, wf_side side);

static inline void wf_climb_add(wf_climb *climb, wf_seed reached, uint32_t below, uint32_t arc)
{
    climb->best[reached.node] = wf_pack(reached.cost, below);
    climb->reached[climb->reached_count++] = reached.node;
    climb->room[reached.node] = arc;
    climb->knows_arcs = true;
}

/* The cost of the cheapest meeting, and its node; WF_NO_COST if the climbs have no node in common. */
wf_seed wf_climbs_meet(const wf_climb *forward, const wf_climb *backward);

/* A way through an index, arc by arc. An arc is crossed upwards, or downwards with WF_DOWNWARDS added. */
#define WF_DOWNWARDS 0x80000000U

/* Adds the climb's arcs between its seed and `top`, in the order of travel, and says which seed that is. */
wf_status wf_climb_trace(const wf_climb *climb, const wf_index *index, uint32_t top, wf_ids *crossings, uint32_t *seed);

/* Appends the node that each of the graph's own arcs leads to. It uses `crossings` up, and `spare` as room. */
wf_status wf_index_unpack(const wf_index *index, wf_ids *crossings, wf_ids *spare, wf_ids *nodes);

/* Reverses the ids from `first` on. */
void wf_ids_reverse(wf_ids *ids, size_t first);

#endif
