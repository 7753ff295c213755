/* Walks from many spots to many, all found at once: the part of the zone interface for when searching for them one by
 * one would take longer. It is Dijkstra's search, to which starts may be added while it runs. */
#ifndef WF_CORE_FLOOD_H
#define WF_CORE_FLOOD_H

#include "core/ground.h"

typedef struct wf_flood {
    double level;  /* the least effort still to be settled; INFINITY once it has run dry */
    size_t memory; /* in bytes */
} wf_flood;

/* A watched spot, the least effort to it, and the tag of the start that gives that. */
typedef struct wf_wetting {
    wf_spot spot;
    double effort;
    uint32_t tag;
} wf_wetting;

typedef struct wf_flood_kind {
    /* It takes any walker. Nothing is borrowed but the ground. */
    wf_status (*open)(const wf_ground *ground, const wf_walker *walker, wf_flood **flood);
    void (*close)(wf_flood *flood);
    wf_status (*watch)(wf_flood *flood, const wf_spot *spot);
    /* Adds a start, even below the level. */
    wf_status (*pour)(wf_flood *flood, const wf_spot *spot, double effort, uint32_t tag);
    /* Goes on for a step at least, until it settles a watched spot or the level passes `until`, but not for very long.
     * Without a spot, the tag is WF_NONE. */
    wf_status (*rise)(wf_flood *flood, double until, wf_wetting *wetting);
} wf_flood_kind;

#endif
