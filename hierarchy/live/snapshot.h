/* A world at one revision: a built or remade one, with a ledger's blocks standing and its links closed. Those only
 * make ways dearer, so every index remains a lower bound, and a snapshot costs nothing in proportion to the world. */
#ifndef WF_LIVE_SNAPSHOT_H
#define WF_LIVE_SNAPSHOT_H

#include "hierarchy/live/ledger.h"
#include "hierarchy/world/world.h"

/* The result's `root` is `world`, whose siblings serve it too.
 * It holds both; let go of it with wf_world_close. Where one entry is to blame, `culprit` says which. */
wf_status wf_snapshot_make(const wf_world *world, wf_ledger *ledger, wf_world **snapshot, const wf_entry **culprit,
                           wf_error *error);

/* The same, but shares the blocks of unchanged zones, and a carved sibling that still fits, with `earlier`: a snapshot
 * of a ledger from which this one descends, on the same built world; or NULL. */
wf_status wf_snapshot_follow(const wf_world *earlier, const wf_world *world, wf_ledger *ledger, wf_world **snapshot,
                             const wf_entry **culprit, wf_error *error);

/* Before anyone else has seen the snapshot. False, and nothing changes, unless the sibling is of the snapshot's root
 * and all that was carved into it is still in force. */
bool wf_snapshot_take_carved(wf_world *snapshot, const wf_world *carved);

/* The last revision at which the zone or link of this name may have changed in a way that left no entry: by a reload,
 * or when a change to it was taken back. It may be too late, never too early. */
uint64_t wf_snapshot_unrecorded(const wf_world *snapshot, const char *name);

#endif
