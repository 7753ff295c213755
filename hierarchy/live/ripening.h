/* Chooses the blocks and closed links that have stood long enough to be worth carving. Times are seconds on any steady
 * clock. */
#ifndef WF_LIVE_RIPENING_H
#define WF_LIVE_RIPENING_H

#include "hierarchy/world/carved.h"

#define WF_LEAST_RIPE_AGE 0.5

typedef struct wf_sighting {
    uint64_t serial;
    double since;
    bool chosen;
} wf_sighting;
typedef WF_ARRAY(wf_sighting) wf_sightings;

/* A zeroed one has seen nothing. */
typedef struct wf_ripening {
    wf_sightings seen;       /* by serial */
    double patience, raised; /* the age at which one was ripe when last a chosen one was taken back, and that time */
} wf_ripening;

typedef struct wf_harvest {
    wf_cuts cuts; /* which borrow from the snapshot. There are none unless one is a block */
    bool is_new;  /* the snapshot's carved sibling lacks some of them */
    double next;  /* when another will be ripe; INFINITY if none will */
} wf_harvest;

/* Looks at a snapshot that has been as it is since `edited`. A `now` of INFINITY finds everything ripe. The caller
 * frees the cuts, even on failure. */
wf_status wf_ripen(wf_ripening *ripening, const wf_world *snapshot, double edited, double now,
                   const wf_make_options *options, wf_harvest *harvest);

#endif
