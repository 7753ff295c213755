/* A world with its edits, at one revision; and the way from one to the next. Nothing here reads a clock. */
#ifndef WF_LIVE_STAGE_H
#define WF_LIVE_STAGE_H

#include "hierarchy/live/remake.h"

/* It holds all four. */
typedef struct wf_stage {
    wf_world *built;
    wf_ledger *ledger;
    wf_world *remade; /* the built world itself, where no entry changes its structure */
    wf_world *snapshot;
} wf_stage;

wf_stage wf_stage_hold(const wf_stage *stage);

/* Leaves it zeroed. */
void wf_stage_release(wf_stage *stage);

/* With `fits`, the remaking's `earlier` already has the ledger's structure, and is used as it is. `shown` is a snapshot
 * of a ledger from which this one descends, or NULL. On failure the stage is left zeroed, and `culprit` is the entry to
 * blame, or NULL. */
wf_status wf_stage_make(const wf_remaking *remaking, bool fits, const wf_world *shown, wf_stage *stage,
                        const wf_entry **culprit, wf_error *error);

/* The next revision: all of the changes, made at `time`, or none. It builds no index. */
wf_status wf_stage_edit(const wf_stage *stage, const wf_change *changes, size_t count, double time,
                        const wf_make_options *options, wf_stage *next, wf_error *error);

/* When the first lifetime ends; INFINITY if none does. */
double wf_ledger_next_due(const wf_ledger *ledger);

/* A change that could not be made or kept. */
typedef struct wf_lapse {
    wf_entry *entry; /* held */
    char *problem;
} wf_lapse;
typedef WF_ARRAY(wf_lapse) wf_lapses;

bool wf_lapses_add(wf_lapses *lapses, const wf_entry *entry, const char *problem);
void wf_lapses_free(wf_lapses *lapses);

typedef struct wf_expiry {
    wf_stage next;
    WF_ARRAY(wf_change) changes; /* that were made, for the log. They borrow from the earlier stage */
    wf_lapses lapses;            /* those that fell due and could no longer be made */
} wf_expiry;

/* The next revision, with every lifetime ended that is over by `time`. An added link that would be left without floor
 * is removed. Free the expiry even on failure. */
wf_status wf_stage_expire(const wf_stage *stage, double time, const wf_make_options *options, wf_expiry *expiry,
                          wf_error *error);
void wf_expiry_free(wf_expiry *expiry);

#endif
