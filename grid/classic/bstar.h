/* B*: a branch heads for the goal; at an obstacle it splits in two, which follow the edge each way and send out free
 * branches where they can. The branch nearest the goal moves next. */
#ifndef WF_GRID_CLASSIC_BSTAR_H
#define WF_GRID_CLASSIC_BSTAR_H

#include "grid/classic/search.h"

typedef struct wf_branch {
    uint32_t node;
    int hand;      /* the turn from `facing` to the edge, in headings; 0 while it is free */
    int facing;    /* a straight heading */
    double record; /* the least distance left that it has had */
} wf_branch;

/* A zeroed one is ready to begin. */
typedef struct wf_bstar {
    WF_ARRAY(wf_branch) branches;
    wf_heap waiting;
    bool sweeping; /* every branch has ended, and a greedy search goes on from all that they reached */
} wf_bstar;

/* As wf_tree_begin and wf_tree_step. */
wf_progress wf_bstar_begin(wf_bstar *bstar, wf_tree_search *search, const wf_footing *footing, wf_cell start,
                           wf_cell goal);
wf_progress wf_bstar_step(wf_bstar *bstar, wf_tree_search *search);

void wf_bstar_free(wf_bstar *bstar);

#endif
