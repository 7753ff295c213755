/* The world as it would have been built with a ledger's clears, terrains, links and instances in its source. */
#ifndef WF_LIVE_REMAKE_H
#define WF_LIVE_REMAKE_H

#include "hierarchy/live/ledger.h"
#include "hierarchy/world/make.h"

typedef struct wf_remaking {
    const wf_world *built;   /* as wf_world_make gave it */
    const wf_world *earlier; /* the latest remade one, or NULL. Grounds, charts and indexes that still fit are shared */
    wf_ledger *ledger;
    bool indexes; /* make those that are missing. Otherwise it is quick, and as exact, but answers more slowly */
    const atomic_bool *cancelled; /* may be NULL; once set, indexing soon gives up with WF_CONFLICT */
    wf_make_options options;
} wf_remaking;

/* The result holds what it shares; let go of it with wf_world_close. Where one entry is to blame, `culprit` says which.
 */
wf_status wf_world_remake(const wf_remaking *remaking, wf_world **world, const wf_entry **culprit, wf_error *error);

/* Whether remaking with `indexes` would make it faster. */
bool wf_world_wants_repair(const wf_world *world);

#endif
