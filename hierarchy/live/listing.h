/* Shows entries to users. */
#ifndef WF_LIVE_LISTING_H
#define WF_LIVE_LISTING_H

#include "hierarchy/live/ledger.h"

/* Whether `due` is the end of the lifetime of `made`. */
bool wf_entry_undoes(const wf_entry *due, const wf_entry *made);

/* Gives what `visit` gives. */
bool wf_entry_tell(const wf_entry *entry, double expires, const char *problem, wf_edit_fn *visit, void *context);

/* As wf_world_visit_edits. Something that is away for a time shows as the change that took it away. */
void wf_ledger_visit(const wf_ledger *ledger, wf_edit_fn *visit, void *context);

#endif
