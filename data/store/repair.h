/* The index cache of a world that is being opened: whatever has to be rebuilt is written back, if that is safe.
 * Failing to write it back never fails the opening. */
#ifndef WF_STORE_REPAIR_H
#define WF_STORE_REPAIR_H

#include "data/store/cache.h"
#include "hierarchy/world/make.h"

typedef struct wf_repair {
    wf_database *database;
    wf_cache cache; /* whose lock guards the rest */
    WF_ARRAY(uint64_t) wanted;
    WF_ARRAY(struct wf_rebuilt_entry) waiting;
    size_t waiting_bytes, rebuilt;
    bool checked, given_up;
    wf_error reason; /* for giving up */
} wf_repair;

wf_index_cache wf_repair_begin(wf_repair *repair, wf_database *database);

/* With `opened`, writes what is still waiting. True if anything was rebuilt, and then `note` says what happened. */
bool wf_repair_end(wf_repair *repair, bool opened, wf_error *note);

#endif
