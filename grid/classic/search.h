/* The skeleton of the classic searches: a tree of the cells reached, which grows by one expansion at a time. */
#ifndef WF_GRID_CLASSIC_SEARCH_H
#define WF_GRID_CLASSIC_SEARCH_H

#include <string.h>

#include "core/heap.h"
#include "grid/classic/ledger.h"
#include "grid/footing.h"
#include "grid/leaps.h"

typedef enum wf_progress {
    WF_SEARCH_GOES_ON,
    WF_SEARCH_ARRIVED,
    WF_SEARCH_EXHAUSTED, /* nothing was left to expand */
    WF_SEARCH_NO_MEMORY
} wf_progress;

/* Which open node comes next. */
typedef enum wf_order { WF_NEWEST_FIRST, WF_OLDEST_FIRST, WF_NEAREST_FIRST, WF_CHEAPEST_FIRST } wf_order;

typedef struct wf_method {
    wf_order order;
    double lean; /* with WF_CHEAPEST_FIRST: how many times the distance left is added to the cost */
    bool leaps;  /* by jump points, where the footing has them */
} wf_method;

typedef struct wf_reached {
    double cost; /* WF_LEAP_STRAIGHT for a step at the least weight: whole numbers there, so that ties are exact */
    uint32_t piece, parent;
    uint16_t passes; /* bstar's own */
    uint8_t run;     /* of the leap that landed here */
    bool closed;
} wf_reached;

/* A zeroed one is ready to begin. */
typedef struct wf_tree_search {
    wf_leaper leaper; /* has the goal and the diagonal's cost, whether it leaps or not */
    const wf_footing *footing;
    wf_method method;
    WF_ARRAY(wf_reached) nodes; /* the start is the first */
    wf_ledger ledger;           /* each cell's node */
    wf_heap open;               /* a plain stack or queue for the orders by age */
    size_t queue_front;
    uint32_t current, nearest; /* the node last expanded; the one nearest the goal */
    double nearest_distance;
    bool out_of_memory;
} wf_tree_search;

static inline bool wf_same_cell(wf_cell a, wf_cell b)
{
    return a.x == b.x && a.y == b.y;
}

/* Of a step by these signs, which are not both 0. */
static inline int wf_heading_of(int dx, int dy)
{
    static const int headings[3][3] = {{5, 6, 7}, {4, 0, 0}, {3, 2, 1}};
    return headings[dy + 1][dx + 1];
}

static inline wf_cell wf_node_cell(const wf_tree_search *search, uint32_t node)
{
    return wf_piece_cell(search->nodes.items[node].piece);
}

/* The least that the way from here to the goal can cost. */
static inline double wf_distance_left(const wf_tree_search *search, wf_cell cell)
{
    const wf_steps left = wf_steps_between(cell, search->leaper.goal);
    return left.straight * (double)WF_LEAP_STRAIGHT + left.diagonal * (double)search->leaper.diagonal;
}

static inline double wf_step_cost(const wf_tree_search *search, wf_cell from, int heading)
{
    const wf_footing *footing = search->footing;
    const double length = heading % 2 ? (double)search->leaper.diagonal : (double)WF_LEAP_STRAIGHT;
    if (footing->plain)
        return length;
    const double weights = wf_cell_weight(footing, from) + wf_cell_weight(footing, wf_cell_towards(from, heading));
    return length * (weights / (2 * footing->least_weight));
}

/* The bits of numbers that are not negative sort as the numbers do. */
static inline wf_key wf_key_of(double major, double minor)
{
    wf_key key;
    memcpy(&key.major, &major, sizeof major);
    memcpy(&key.minor, &minor, sizeof minor);
    return key;
}

/* Both cells can be stood on. The footing must last as long as the search. */
wf_progress wf_tree_begin(wf_tree_search *search, const wf_footing *footing, wf_method method, wf_cell start,
                          wf_cell goal);
/* Expands one node, which becomes `current`. */
wf_progress wf_tree_step(wf_tree_search *search);

/* A cell's node; a new one has no parent and an infinite cost. WF_NONE, and `out_of_memory`, if there is no room. */
uint32_t wf_tree_node(wf_tree_search *search, wf_cell cell);
void wf_tree_open(wf_tree_search *search, uint32_t node);
/* Opens a cell by way of the current node, unless it has a better way. */
void wf_tree_offer(wf_tree_search *search, wf_cell cell, double cost, uint32_t run);

/* Whether the view's marks show every place where this walker's steps change, as the leaps to them need. */
bool wf_seams_are_marked(const wf_footing *footing);
void wf_leap_to_seams(wf_tree_search *search, wf_cell from, double cost);

/* Appends the piece of each cell on the way to a node, but for the start. False if memory runs out. */
bool wf_tree_trace(const wf_tree_search *search, uint32_t node, wf_ids *pieces);

void wf_tree_free(wf_tree_search *search);

#endif
