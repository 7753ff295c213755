/* A world at one revision: a built or remade one, with a ledger's blocks standing and its links closed. Those only
 * make ways dearer, so every index remains a lower bound, and a snapshot costs nothing in proportion to the world. */
#ifndef WF_LIVE_SNAPSHOT_H
#define WF_LIVE_SNAPSHOT_H

#include "hierarchy/live/ledger.h"
#include "hierarchy/world/world.h"

/* The result holds both; let go of it with wf_world_close. Where one entry is to blame, `culprit` says which. */
wf_status wf_snapshot_make(const wf_world *world, wf_ledger *ledger, wf_world **snapshot, const wf_entry **culprit,
                           wf_error *error);

#endif
