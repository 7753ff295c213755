/* The table of recent edits. Opening a world never reads it. The calls work inside the caller's transaction. */
#ifndef WF_STORE_EDIT_LOG_H
#define WF_STORE_EDIT_LOG_H

#include "data/store/journal.h"

/* Adds the commit's row, and now and then forgets the oldest. */
wf_status wf_edit_log_append(wf_database *database, const wf_commit *commit, wf_error *error);

/* As wf_journal_recall and wf_journal_visit. */
wf_status wf_edit_log_recall(wf_database *database, const char *id, const wf_change *changes, size_t count,
                             uint64_t *revision, wf_error *error);
wf_status wf_edit_log_visit(wf_database *database, uint64_t since, wf_edit_fn *visit, void *context, wf_error *error);

#endif
