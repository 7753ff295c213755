/* The cheapest means that will do: a straight line; at short range a greedy search; a bounded search that gets nearer,
 * from whose end all this is tried again; and last the full search. */
#ifndef WF_GRID_CLASSIC_QUICK_H
#define WF_GRID_CLASSIC_QUICK_H

#include "grid/classic/search.h"

typedef enum wf_quick_stage { WF_QUICK_LINE, WF_QUICK_GREEDY, WF_QUICK_BOUNDED, WF_QUICK_FULL } wf_quick_stage;

/* A zeroed one is ready to begin. */
typedef struct wf_quick {
    wf_quick_stage stage;
    wf_ids way;          /* the pieces from the start to where this stage began, and then those of a line */
    size_t settled;      /* how many come before the line's */
    uint32_t steps_left; /* of a bounded stage */
    wf_cell current;     /* the cell last expanded */
    double dearest;      /* a line crosses no weight above this */
} wf_quick;

/* As wf_tree_begin and wf_tree_step. */
wf_progress wf_quick_begin(wf_quick *quick, wf_tree_search *search, const wf_footing *footing, wf_cell start,
                           wf_cell goal);
wf_progress wf_quick_step(wf_quick *quick, wf_tree_search *search);

/* Replaces `pieces` with the way from the start to the goal, or as near as it has got; it may have loops. False if
 * memory runs out. */
bool wf_quick_trace(const wf_quick *quick, const wf_tree_search *search, wf_ids *pieces);

void wf_quick_free(wf_quick *quick);

#endif
