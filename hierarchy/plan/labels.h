/* The state of the search by labels, shared by its parts. For this folder alone. */
#ifndef WF_PLAN_LABELS_H
#define WF_PLAN_LABELS_H

#include "core/flood.h"
#include "core/heap.h"
#include "core/stream.h"
#include "hierarchy/plan/bounds.h"

/* How well a label's cost is known. A FLOOD or STREAM label is no way at all, but the turn of the one numbered by its
 * `node`. */
typedef enum wf_certainty { WF_BY_CROW, WF_BY_INDEX, WF_MEASURED, WF_FLOOD, WF_STREAM } wf_certainty;

/* One way of reaching a node. */
typedef struct wf_label {
    wf_cost count, cost; /* `count` is the hops or the price, if that comes first */
    int64_t spent;       /* 0 unless there is a budget */
    uint32_t node, previous;
    wf_what what;
    wf_certainty certainty;
} wf_label;

/* A node's, kept apart for labels that came on foot through an uncharted zone, since those may not walk on. */
typedef struct wf_record {
    wf_key best, settled; /* count and cost: of the best measured label, and of the thriftiest expanded one */
    wf_key latest;        /* of the last expanded one, which stops a late label from going round a free loop for ever */
    int64_t best_spent, settled_spent, latest_spent;
    uint64_t round;
} wf_record;

typedef struct wf_walk_record {
    uint32_t from, to;
    wf_certainty certainty;
    wf_cost cost;
    uint64_t round;
} wf_walk_record;

/* The walks in one zone of all labels that differ only in cost. */
typedef struct wf_label_flood {
    const wf_zone *zone;
    wf_cost count;
    int64_t spent;
    wf_flood *flood; /* NULL once it has run dry */
    uint32_t turn;   /* its one label in the heap that counts */
} wf_label_flood;

/* A walk that a stream found. Its label's `what` has its number, counted from 1. */
typedef struct wf_trail_record {
    wf_stream *stream;
    uint32_t trail;
} wf_trail_record;

#define WF_MOST_FLOOD_MEMORY ((size_t)512 << 20) /* streams included */

enum { WF_REMEMBERED_WALKS = 1 << 12 };

typedef struct wf_labels {
    WF_ARRAY(wf_label) all;
    wf_heap heap; /* whose `node` is a label */
    wf_record *records;
    wf_walk_record walks[WF_REMEMBERED_WALKS];
    WF_ARRAY(wf_label_flood) floods;
    wf_bounds cost_bounds, price_bounds;
    WF_ARRAY(struct wf_label_stream *) streams; /* the first `streams_used` are this search's */
    size_t streams_used;
    WF_ARRAY(wf_trail_record) trails;
    uint32_t winner; /* the label that reached the goal, until its legs have been made; else 0 */
    uint64_t round;
} wf_labels;

typedef struct wf_label_search {
    wf_planner *planner;
    wf_labels *labels;
    wf_bounds *cost_bounds, *price_bounds; /* NULL where they would not pay */
    int64_t budget;
    wf_cost most_cost;
    uint32_t start, goal;
    bool flooding;
    double patience; /* what is left of it for measuring walks one by one that a flood could find */
    size_t flood_memory;
} wf_label_search;

/* Adds a label unless it is hopeless or beaten. */
wf_status wf_push_label(wf_label_search *search, wf_label label);
/* Adds it come what may. */
wf_status wf_queue_label(wf_labels *labels, wf_label label, wf_key key);
/* Pushes the label that follows `from` by this way. */
wf_status wf_extend_label(wf_label_search *search, uint32_t from, wf_way way, wf_certainty certainty);
wf_record *wf_record_at(const wf_label_search *search, uint32_t node, bool on_foot);

/* Walks in uncharted zones: those from a label's node, one that has come to the top, and a flood's turn. */
wf_status wf_queue_walks(wf_label_search *search, uint32_t from);
wf_status wf_measure_walk(wf_label_search *search, const wf_label *label);
wf_status wf_take_flood_turn(wf_label_search *search, uint32_t turn);
void wf_close_floods(wf_labels *labels);
/* Follows the label `from` by a walk to a spot, if that is a port or the goal. `cost` is of the whole trip so far. */
wf_status wf_arrive_on_foot(wf_label_search *search, const wf_zone *zone, const wf_spot *spot, wf_cost cost,
                            uint32_t from, uint32_t trail);
bool wf_is_goal_in(const wf_label_search *search, const wf_zone *zone);

/* The same by streams, which take the place of floods wherever they can. */
bool wf_can_stream(const wf_planner *planner, const wf_zone *zone);
wf_status wf_pour_into_stream(wf_label_search *search, uint32_t from, const wf_zone *zone, const wf_spot *spot);
wf_status wf_take_stream_turn(wf_label_search *search, uint32_t turn);
void wf_forget_streams(wf_labels *labels);
void wf_free_streams(wf_labels *labels);

#endif
