/* A world file in the making. It is written beside its target as NAME.building, and takes the target's place in
 * one step. A killed build leaves that one file, which the next build takes over. */
#ifndef WF_STORE_DRAFT_H
#define WF_STORE_DRAFT_H

#include <limits.h>

#include "data/store/cache.h"
#include "data/store/lock.h"
#include "hierarchy/world/make.h"

typedef struct wf_draft {
    wf_database database;
    wf_database old; /* the world being replaced; closed if there is none that can be read */
    wf_cache cache, old_cache;
    const char *name;
    char target[PATH_MAX], path[PATH_MAX];
    int descriptor;   /* holds the lock that keeps other builds out; -1 until it does */
    wf_lock lock;     /* on the target, once claimed */
    bool served;      /* another has that lock */
    bool published;   /* `path` is no longer ours to remove */
    wf_error failure; /* of a write to the cache, or "" */
} wf_draft;

/* Refuses a target that is anything but absent, empty or a world. Call wf_draft_end even after a failure. */
wf_status wf_draft_begin(wf_draft *draft, const char *world_file, wf_error *error);

/* Takes what it can from the old world, and puts every entry that is asked for or built into the draft. */
wf_index_cache wf_draft_cache(wf_draft *draft);

/* Makes the draft a copy of a whole world, page by page. */
wf_status wf_draft_fill(wf_draft *draft, wf_database *world, wf_error *error);

/* Opens `old` as it now is. Unless it turns out to be served, it then stays so until the draft ends. */
wf_status wf_draft_claim(wf_draft *draft, wf_error *error);

/* Claims the target if need be. A served one keeps its file and its edits, and is given the draft's other tables.
 * Once it returns WF_OK, the new world survives a power cut. */
wf_status wf_draft_publish(wf_draft *draft, wf_error *error);

void wf_draft_end(wf_draft *draft);

#endif
