#include "data/store/journal.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/error.h"
#include "data/store/copy.h"
#include "data/store/edit_log.h"
#include "data/store/edits.h"
#include "data/store/lock.h"
#include "data/store/log_place.h"

enum { HASH_ROOM = 64, LEAVING_PATIENCE_MS = 1000 };

struct wf_journal {
    wf_database database;
    wf_lock lock; /* not held if the file cannot be written, and then `refusal` says why */
    wf_error refusal;
    bool ahead;   /* the file is in write-ahead mode, where a commit takes one sync and readers hold nobody up */
    bool retired; /* another file has its name for good */
    char hash[HASH_ROOM];
    char name[PATH_MAX];
    char address[2 * PATH_MAX]; /* the name, whatever the working folder becomes */
    char path[PATH_MAX];        /* where that led on opening */
};

static bool leads_to(const char *path, const wf_database *database)
{
    struct stat about;
    return stat(path, &about) == 0 && about.st_dev == database->device && about.st_ino == database->inode;
}

/* By `cp`. What SQLite remembers of the old content must then never be written. */
static bool is_overwritten(wf_journal *self)
{
    return !self->database.sql || (self->ahead && !wf_database_is_write_ahead(&self->database));
}

/* An edit that went to a file that has lost its name would be gone at the next start. */
static bool is_replaced(wf_journal *self)
{
    return self->retired || !leads_to(self->address, &self->database) || is_overwritten(self);
}

static void empty_write_ahead_log(wf_journal *self, int patience_ms)
{
    sqlite3_busy_timeout(self->database.sql, patience_ms);
    if (self->ahead && !is_overwritten(self))
        (void)wf_database_run(&self->database, "PRAGMA wal_checkpoint(TRUNCATE)", NULL);
    wf_database_be_patient(&self->database);
}

static wf_status go_write_ahead(wf_journal *self, wf_error *error)
{
    if (self->ahead)
        return WF_OK;
    WF_TRY(wf_database_run(&self->database,
                           "PRAGMA journal_mode = WAL; PRAGMA wal_autocheckpoint = 512;"
                           "PRAGMA journal_size_limit = 16777216",
                           error));
    self->ahead = wf_database_is_write_ahead(&self->database);
    return WF_OK;
}

static wf_status connect_journal(wf_journal *self, wf_error *error)
{
    WF_TRY(wf_database_open_at(&self->database, self->path, self->name, error));
    WF_TRY(wf_database_run(&self->database, "COMMIT", error));
    if (!self->lock.held)
        return WF_OK;
    if (!self->database.writable) {
        wf_error_set(&self->refusal, "it is read-only");
        wf_lock_release(&self->lock);
        return WF_OK;
    }
    (void)go_write_ahead(self, NULL); /* or else at the first commit */
    wf_database_be_patient(&self->database);
    return WF_OK;
}

static wf_status claim_journal(wf_journal *self, wf_error *error)
{
    if (!realpath(self->address, self->path))
        return wf_fail(error, WF_IO_ERROR, "cannot open %s: %s", self->name, strerror(errno));
    struct stat about;
    bool plain = stat(self->path, &about) == 0 && S_ISREG(about.st_mode); /* nothing is made beside a device */
    if (plain && wf_lock_take(&self->lock, self->path, self->name, &self->refusal) == WF_CONFLICT)
        return wf_fail(error, WF_CONFLICT, "%s", self->refusal.message);
    if (self->lock.held && wf_database_has_foreign_log(self->path))
        WF_TRY(wf_database_remove_sidecars(self->path, error));
    return connect_journal(self, error);
}

wf_status wf_journal_open(const char *world_file, wf_journal **journal, wf_error *error)
{
    *journal = NULL;
    char folder[PATH_MAX] = "";
    if (strlen(world_file) >= PATH_MAX)
        return wf_fail(error, WF_IO_ERROR, "cannot open %s: %s", world_file, strerror(ENAMETOOLONG));
    if (*world_file != '/' && !getcwd(folder, sizeof folder))
        return wf_fail(error, WF_IO_ERROR, "cannot open %s: %s", world_file, strerror(errno));
    wf_journal *self = wf_allocate(wf_journal, 0);
    if (!self)
        return wf_fail_memory(error);
    (void)snprintf(self->name, sizeof self->name, "%s", world_file);
    (void)snprintf(self->address, sizeof self->address, "%s/%s", folder, world_file);
    wf_status status = claim_journal(self, error);
    if (status == WF_OK)
        *journal = self;
    else
        wf_journal_close(self);
    return status;
}

/* Leaves one file, which needs no others. If it is still being read, the last reader does that. */
static void disconnect_journal(wf_journal *self)
{
    if (self->database.sql && self->ahead) {
        empty_write_ahead_log(self, LEAVING_PATIENCE_MS);
        sqlite3_busy_timeout(self->database.sql, 0);
        if (self->retired || !leads_to(self->path, &self->database) || is_overwritten(self))
            sqlite3_db_config(self->database.sql, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
        else
            (void)wf_database_run(&self->database, "PRAGMA synchronous = FULL; PRAGMA journal_mode = DELETE", NULL);
    }
    wf_database_close(&self->database);
}

void wf_journal_close(wf_journal *journal)
{
    if (!journal)
        return;
    disconnect_journal(journal);
    wf_lock_release(&journal->lock);
    free(journal);
}

static wf_status finish_transaction(wf_journal *self, wf_status status, wf_error *error)
{
    if (status == WF_OK)
        status = wf_database_run(&self->database, "COMMIT", error);
    if (status == WF_OK)
        return WF_OK;
    (void)wf_database_run(&self->database, "ROLLBACK", NULL);
    /* That makes room, and a commit that failed only to sync cannot come back after a crash. */
    if (status == WF_IO_ERROR)
        empty_write_ahead_log(self, 0);
    return status;
}

static wf_status begin_reading(wf_journal *self, wf_error *error)
{
    if (is_overwritten(self))
        return wf_fail(error, WF_IO_ERROR, "%s has been overwritten; reload it first", self->name);
    wf_database_renew(&self->database);
    return wf_database_run(&self->database, "BEGIN", error);
}

static wf_status begin_writing(wf_journal *self, bool durable, wf_error *error)
{
    wf_database_renew(&self->database);
    WF_TRY(go_write_ahead(self, error));
    WF_TRY(
        wf_database_run(&self->database, durable ? "PRAGMA synchronous = FULL" : "PRAGMA synchronous = NORMAL", error));
    return wf_database_run(&self->database, "BEGIN IMMEDIATE", error);
}

wf_status wf_journal_read(wf_journal *journal, const char *hash, wf_ledger **ledger, wf_error *error)
{
    wf_database *database = &journal->database;
    *ledger = NULL;
    (void)snprintf(journal->hash, sizeof journal->hash, "%s", hash);
    WF_TRY(begin_reading(journal, error));
    wf_status status = wf_edits_load(database, hash, NULL, NULL, ledger, error);
    bool exist = wf_edits_exist(database);
    if (status == WF_OK && exist)
        status = wf_database_check_table(database, "edit_log", error);
    bool current = exist && wf_database_answers(database, "SELECT world FROM edit_state", hash);
    (void)wf_database_run(database, "COMMIT", NULL);
    if (status != WF_OK) {
        wf_ledger_release(*ledger);
        *ledger = NULL;
    } else if (!current) {
        /* So that a raised revision is never given to another world. A full disk must not stop the opening. */
        (void)wf_journal_commit(journal, &(wf_commit){.before = *ledger, .after = *ledger, .durable = true}, NULL);
    }
    return status;
}

static wf_status write_commit(wf_database *database, const wf_commit *commit, const char *hash, wf_error *error)
{
    if (!wf_edits_exist(database))
        WF_TRY(wf_edits_create(database, error));
    WF_TRY(wf_edits_store(database, commit->before, commit->after, hash, error));
    if (commit->position)
        WF_TRY(wf_log_place_store(database, (wf_log_place){commit->position, commit->time}, error));
    return commit->after->revision == commit->before->revision ? WF_OK : wf_edit_log_append(database, commit, error);
}

wf_status wf_journal_check(wf_journal *journal, wf_error *error)
{
    if (!journal->lock.held)
        return wf_fail(error, WF_IO_ERROR, "%s takes no edits: %s", journal->name, journal->refusal.message);
    if (is_replaced(journal))
        return wf_fail(error, WF_IO_ERROR, "%s has been moved or replaced; reload it first", journal->name);
    return WF_OK;
}

wf_status wf_journal_commit(wf_journal *journal, const wf_commit *commit, wf_error *error)
{
    WF_TRY(wf_journal_check(journal, error));
    WF_TRY(begin_writing(journal, commit->durable, error));
    return finish_transaction(journal, write_commit(&journal->database, commit, journal->hash, error), error);
}

/* With `old`, the file is new to the edits, and takes them from there. */
static wf_status commit_reload(wf_journal *self, wf_database *old, wf_database *source, const char *hash,
                               const wf_commit *commit, wf_error *error)
{
    wf_database *database = &self->database;
    bool foreign = source->device != database->device || source->inode != database->inode;
    WF_TRY(begin_writing(self, true, error));
    wf_status status = foreign ? wf_copy_built_tables(source, database, error) : WF_OK;
    if (status == WF_OK && old)
        status = wf_edits_transfer(old, database, commit->before, hash, error);
    if (status == WF_OK)
        status = write_commit(database, commit, hash, error);
    WF_TRY(finish_transaction(self, status, error));
    (void)snprintf(self->hash, sizeof self->hash, "%s", hash);
    return WF_OK;
}

/* Opens the file that now has the journal's name, as `next`. */
static wf_status connect_successor(wf_journal *self, wf_journal *next, wf_error *error)
{
    memcpy(next->name, self->name, sizeof next->name);
    memcpy(next->address, self->address, sizeof next->address);
    if (!realpath(next->address, next->path) || strcmp(next->path, self->path) != 0)
        return claim_journal(next, error);
    /* The files beside it are the old one's. Once they are gone, they may be the new one's. */
    empty_write_ahead_log(self, LEAVING_PATIENCE_MS);
    if (is_overwritten(self))
        disconnect_journal(self);
    if (!self->retired)
        WF_TRY(wf_database_remove_sidecars(self->path, error));
    self->retired = true;
    WF_TRY(wf_database_open_at(&next->database, next->path, next->name, error));
    wf_database_be_patient(&next->database);
    return wf_database_run(&next->database, "COMMIT", error);
}

static wf_status move_to_successor(wf_journal *self, wf_database *source, const char *hash, const wf_commit *commit,
                                   wf_error *error)
{
    wf_journal *next = wf_allocate(wf_journal, 0);
    if (!next)
        return wf_fail_memory(error);
    if (leads_to(self->address, source))
        (void)wf_database_run(source, "COMMIT", NULL); /* its reading would hold the writing up */
    wf_status status = connect_successor(self, next, error);
    if (status == WF_OK && !next->lock.held && strcmp(next->path, self->path) != 0)
        status = wf_fail(error, WF_IO_ERROR, "%s takes no edits: %s", next->name, next->refusal.message);
    if (status == WF_OK)
        status = commit_reload(next, &self->database, source, hash, commit, error);
    if (status != WF_OK) {
        wf_journal_close(next);
        return status;
    }
    disconnect_journal(self);
    if (next->lock.held)
        wf_lock_release(&self->lock);
    else
        next->lock = self->lock;
    *self = *next;
    free(next);
    wf_database_moved(&self->database, self->name);
    return WF_OK;
}

wf_status wf_journal_reload(wf_journal *journal, wf_database *source, const char *hash, const wf_commit *commit,
                            wf_error *error)
{
    if (commit->position)
        WF_TRY(wf_journal_check(journal, error));
    if (!journal->lock.held)
        return WF_OK;
    return is_replaced(journal) ? move_to_successor(journal, source, hash, commit, error)
                                : commit_reload(journal, NULL, source, hash, commit, error);
}

wf_status wf_journal_recall(wf_journal *journal, const char *id, const wf_change *changes, size_t count,
                            uint64_t *revision, wf_error *error)
{
    *revision = 0;
    if (!id || !*id)
        return WF_OK;
    WF_TRY(begin_reading(journal, error));
    wf_database *database = &journal->database;
    wf_status status =
        wf_edits_exist(database) ? wf_edit_log_recall(database, id, changes, count, revision, error) : WF_OK;
    return finish_transaction(journal, status, error);
}

wf_status wf_journal_visit(wf_journal *journal, uint64_t since, wf_edit_fn *visit, void *context, wf_error *error)
{
    WF_TRY(begin_reading(journal, error));
    wf_database *database = &journal->database;
    wf_status status = wf_edits_exist(database) ? wf_edit_log_visit(database, since, visit, context, error) : WF_OK;
    return finish_transaction(journal, status, error);
}

wf_status wf_journal_fingerprint(wf_journal *journal, uint64_t *fingerprint, wf_error *error)
{
    WF_TRY(begin_reading(journal, error));
    return finish_transaction(journal, wf_edits_fingerprint(&journal->database, fingerprint, error), error);
}

wf_status wf_journal_detach(wf_journal *journal, wf_error *error)
{
    WF_TRY(wf_journal_check(journal, error));
    WF_TRY(begin_writing(journal, true, error));
    return finish_transaction(journal, wf_log_place_store(&journal->database, (wf_log_place){0}, error), error);
}
