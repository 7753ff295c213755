/* A carved sibling: a world charted with some blocks cut out of its floor, and some closed links left out of its
 * network. While they all stand it serves in its root's place, and its indexes know the ways round them. */
#ifndef WF_WORLD_CARVED_H
#define WF_WORLD_CARVED_H

#include "hierarchy/world/world.h"

enum { WF_MOST_CARVED_ZONES = 16 };

typedef struct wf_cut {
    uint64_t serial;  /* never the same for two different cuts */
    uint32_t zone;    /* of a block; WF_NONE for a closed link */
    uint32_t link;    /* of a closed link */
    wf_barrier shape; /* of a block */
} wf_cut;
typedef WF_ARRAY(wf_cut) wf_cuts;

typedef struct wf_carving {
    const wf_world *root;
    wf_cuts cuts;                 /* by serial; in at most WF_MOST_CARVED_ZONES zones, each worth carving */
    const wf_world *earlier;      /* a carved sibling of any root, which lends the charts that still fit; or NULL */
    const atomic_bool *cancelled; /* may be NULL; once set, it soon gives up with WF_CONFLICT */
    wf_make_options options;
} wf_carving;

/* In a small zone, searching round a block is quick enough. */
bool wf_is_worth_carving(const wf_zone *zone, const wf_make_options *options);

/* The result holds its root, and counts its own holders: let go of it with wf_world_close. WF_TOO_LARGE if a zone
 * would be too tangled to index. */
wf_status wf_world_carve(const wf_carving *carving, wf_world **carved);

/* Those of its cuts, in ascending order. */
const uint64_t *wf_carved_serials(const wf_world *carved, size_t *count);

#endif
