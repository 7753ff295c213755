/* The one writer of a world file's edits. It belongs to one thread at a time. */
#ifndef WF_STORE_JOURNAL_H
#define WF_STORE_JOURNAL_H

#include "data/store/database.h"
#include "hierarchy/live/ledger.h"

/* An edit and its id are forgotten only once it is both this old and this far behind. */
enum { WF_LOG_KEPT_SECONDS = 15 * 60, WF_LOG_KEPT_REVISIONS = 50000 };

typedef struct wf_journal wf_journal;

/* WF_CONFLICT if another has the file. One that cannot be written opens too, and refuses every commit. */
wf_status wf_journal_open(const char *world_file, wf_journal **journal, wf_error *error);
void wf_journal_close(wf_journal *journal);

/* The stored ledger, for the world with this hash, which later commits are taken to concern. Its revision is raised if
 * the world has changed under it. Entries are sound in form, but may no longer apply. */
wf_status wf_journal_read(wf_journal *journal, const char *hash, wf_ledger **ledger, wf_error *error);

typedef struct wf_commit {
    const wf_ledger *before;  /* as last read or committed */
    const wf_ledger *after;   /* at a later revision; or at the same one, and then nothing is logged */
    const char *id;           /* NULL or "" for none */
    const wf_change *changes; /* for the log, as they would be given to wf_journal_recall; there may be none */
    size_t change_count;
    double time; /* in seconds since 1970 */
    bool durable;
    uint64_t position; /* in the log that the file follows, or 0 to leave that alone */
} wf_commit;

/* Why the next commit would be refused, if that is known. */
wf_status wf_journal_check(wf_journal *journal, wf_error *error);

/* Stores all of it or none. */
wf_status wf_journal_commit(wf_journal *journal, const wf_commit *commit, wf_error *error);

/* The same, on moving to the world with this hash, which was loaded from `source`. If that is another file, its world
 * is copied into the journal's in the same step. A journal that cannot be written succeeds, and stores nothing. */
wf_status wf_journal_reload(wf_journal *journal, wf_database *source, const char *hash, const wf_commit *commit,
                            wf_error *error);

/* `revision` is that of the edit with this id, or 0 if none is remembered. WF_CONFLICT if it had other changes. */
wf_status wf_journal_recall(wf_journal *journal, const char *id, const wf_change *changes, size_t count,
                            uint64_t *revision, wf_error *error);

/* As wf_live_visit_log. */
wf_status wf_journal_visit(wf_journal *journal, uint64_t since, wf_edit_fn *visit, void *context, wf_error *error);

/* As wf_live_fingerprint and wf_detach. */
wf_status wf_journal_fingerprint(wf_journal *journal, uint64_t *fingerprint, wf_error *error);
wf_status wf_journal_detach(wf_journal *journal, wf_error *error);

#endif
