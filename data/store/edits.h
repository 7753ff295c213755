/* A ledger to and from the world file's tables, inside the caller's transaction. */
#ifndef WF_STORE_EDITS_H
#define WF_STORE_EDITS_H

#include "data/store/database.h"
#include "hierarchy/live/ledger.h"

/* Makes the tables afresh, for a ledger at revision 0 and an empty log. */
wf_status wf_edits_create(wf_database *database, wf_error *error);

bool wf_edits_exist(wf_database *database);

/* Empty if the file has no such tables. The revision is raised if `hash` is given and the ledger was stored with
 * another. A bad row is refused; or, with `skipped`, told to it and left out. */
wf_status wf_edits_load(wf_database *database, const char *hash, wf_diagnostic_fn *skipped, void *context,
                        wf_ledger **ledger, wf_error *error);

/* Moves a ledger that nobody else has seen to the next revision, at which anything may have changed. */
void wf_edits_raise(wf_ledger *ledger);

/* Writes the difference. With `before` NULL, the table is taken to be empty. */
wf_status wf_edits_store(wf_database *database, const wf_ledger *before, const wf_ledger *after, const char *hash,
                         wf_error *error);

/* Gives `to` this ledger, and the log of `from` if that is open and sound. */
wf_status wf_edits_transfer(wf_database *from, wf_database *to, const wf_ledger *ledger, const char *hash,
                            wf_error *error);

#endif
