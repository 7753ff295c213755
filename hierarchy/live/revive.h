/* Takes a stored ledger up on a world that may have been rebuilt since. */
#ifndef WF_LIVE_REVIVE_H
#define WF_LIVE_REVIVE_H

#include "hierarchy/live/stage.h"

typedef struct wf_revival {
    const wf_world *built;
    const wf_world *earlier; /* as in wf_remaking */
    wf_ledger *ledger;
    bool indexes; /* likewise */
    wf_make_options options;
    wf_edit_fn *on_dropped; /* on success, told of each change in force that no longer applies, and why. May be NULL */
    void *context;
    bool advances; /* to the next revision, at which anything may have changed */
} wf_revival;

typedef struct wf_revived {
    wf_ledger *ledger;  /* what still applies, at the same revision unless it advances */
    wf_entries dropped; /* the rest */
    wf_world *remade;   /* the built world itself, where no entry changes its structure */
    wf_world *snapshot;
    wf_lapses lapses; /* those dropped that were in force, and why */
} wf_revived;

/* Reads no clock, so ends no lifetime. On failure `revived` is left zeroed. */
wf_status wf_revive(const wf_revival *revival, wf_revived *revived, wf_error *error);

void wf_revived_tell(const wf_revived *revived, wf_edit_fn *on_dropped, void *context);

/* Lets go of it all. To keep one, set it to NULL first. */
void wf_revived_free(wf_revived *revived);

#endif
