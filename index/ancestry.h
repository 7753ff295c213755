/* Every climb of an index, made beforehand: each node's cost to each of its ancestors, from the root down.
 *
 * A meeting then needs no arcs. It is the least sum of two such rows, over the few top ancestors that both sides share,
 * and those lie side by side, to be compared many at a time. The price is five bytes for each node and ancestor. */
#ifndef WF_INDEX_ANCESTRY_H
#define WF_INDEX_ANCESTRY_H

#include "index/climb.h"

/* The tree of parents is cut into limbs, each running from its top down through the heaviest children. */
typedef struct wf_limb {
    uint32_t top_depth;
    uint32_t above;      /* the limb that it grows from, or WF_NONE */
    uint32_t first_node; /* in `limb_nodes`, from the top down */
} wf_limb;

typedef struct wf_lineage {
    uint32_t row; /* where the node's costs begin */
    uint32_t limb, depth;
} wf_lineage;

typedef struct wf_ancestry {
    const wf_index *index;
    wf_lineage *lineages;
    wf_limb *limbs;
    uint32_t limb_count, *limb_nodes;
    uint32_t *costs[2];     /* by wf_side; one array unless the index is directed */
    uint8_t *first_arcs[2]; /* beside each cost: the place in the node's list of the arc that gives it, modulo 256 */
} wf_ancestry;

/* About how many bytes it would take; SIZE_MAX if there is no memory to find out. */
size_t wf_ancestry_size(const wf_index *index);

/* WF_TOO_LARGE if a cost needs more than 28 bits. */
wf_status wf_ancestry_make(const wf_index *index, wf_ancestry **ancestry);
void wf_ancestry_destroy(wf_ancestry *ancestry);

/* Stands for no way. Costs and seeds are under a quarter of it, so that no true meeting costs as much. */
#define WF_NO_ANCESTOR (UINT32_C(1) << 30)

/* One thread's memory for meetings. A zeroed one is ready, and grows to fit. */
typedef struct wf_reunion {
    WF_ARRAY(struct wf_limb_visit) visits;
    wf_ids visited, best;
    WF_ARRAY(struct wf_row_part) parts;
} wf_reunion;

void wf_reunion_free(wf_reunion *reunion);

/* Does the work of a climb from each side's seeds, but leaves in them only the nodes of one cheapest way. WF_TOO_LARGE,
 * with the climbs untouched, if a seed costs too much. */
wf_status wf_ancestry_climb(const wf_ancestry *ancestry, wf_reunion *reunion, const wf_seeds *seeds,
                            wf_climb *const *climbs);

#endif
