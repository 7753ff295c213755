#include "data/store/repair.h"

#include "core/error.h"

/* Entries are written in batches: one transaction each would be slow, and one for all would lock readers out. */
enum { BATCH_BYTES = 32 << 20 };

typedef struct wf_rebuilt_entry {
    uint64_t key;
    wf_bytes bytes;
} rebuilt_entry;

static void give_up(wf_repair *self, const char *reason)
{
    if (!self->given_up)
        wf_error_set(&self->reason, "%s", reason);
    self->given_up = true;
}

static void drop_waiting(wf_repair *self)
{
    for (size_t i = 0; i < self->waiting.count; i++)
        wf_array_free(&self->waiting.items[i].bytes);
    self->waiting.count = self->waiting_bytes = 0;
}

static wf_status check_safe(wf_repair *self, wf_error *error)
{
    int moved = 0;
    sqlite3_file_control(self->database->sql, "main", SQLITE_FCNTL_HAS_MOVED, &moved);
    if (moved)
        return wf_fail(error, WF_IO_ERROR, "the file has been replaced");
    /* Writing among damaged pages could spread the damage to the world's own tables. */
    if (!self->checked && !wf_database_answers(self->database, "PRAGMA quick_check(1)", "ok"))
        return wf_fail(error, WF_BAD_WORLD, "the file is damaged");
    self->checked = true;
    return WF_OK;
}

static wf_status write_waiting(wf_repair *self, bool last, wf_error *error)
{
    wf_database *database = self->database;
    WF_TRY(check_safe(self, error));
    /* A reader that turns writer cannot wait its turn, so the reading ends first. */
    (void)wf_database_run(database, "COMMIT", NULL);
    WF_TRY(wf_database_run(database, "BEGIN IMMEDIATE", error));
    WF_TRY(wf_cache_create(database, error));
    wf_cache table = wf_cache_of(database);
    for (const rebuilt_entry *entry = self->waiting.items; entry < self->waiting.items + self->waiting.count; entry++)
        WF_TRY(wf_cache_put(&table, entry->key, entry->bytes.items, entry->bytes.count, error));
    if (last)
        WF_TRY(wf_cache_prune(database, self->wanted.items, self->wanted.count, error));
    return wf_database_run(database, "COMMIT; BEGIN", error);
}

static void flush(wf_repair *self, bool last)
{
    wf_error problem;
    if (!self->given_up && write_waiting(self, last, &problem) != WF_OK) {
        give_up(self, problem.message);
        if (sqlite3_txn_state(self->database->sql, "main") == SQLITE_TXN_WRITE)
            (void)wf_database_run(self->database, "ROLLBACK", NULL);
        (void)wf_database_run(self->database, "BEGIN", NULL); /* the edits are still to be read, as of one moment */
    }
    drop_waiting(self);
}

static bool fetch(void *context, uint64_t key, wf_bytes *bytes)
{
    wf_repair *self = context;
    pthread_mutex_lock(&self->cache.lock);
    if (!wf_array_push(&self->wanted, key))
        give_up(self, "out of memory");
    pthread_mutex_unlock(&self->cache.lock);
    return wf_cache_fetch(&self->cache, key, bytes);
}

static wf_status keep(void *context, uint64_t key, const uint8_t *bytes, size_t size)
{
    wf_repair *self = context;
    rebuilt_entry entry = {.key = key};
    pthread_mutex_lock(&self->cache.lock);
    self->rebuilt++;
    if (!self->given_up && !(wf_bytes_append(&entry.bytes, bytes, size) && wf_array_push(&self->wanted, key) &&
                             wf_array_push(&self->waiting, entry))) {
        wf_array_free(&entry.bytes);
        give_up(self, "out of memory");
    }
    self->waiting_bytes += size;
    if (self->waiting_bytes >= BATCH_BYTES)
        flush(self, false);
    pthread_mutex_unlock(&self->cache.lock);
    return WF_OK;
}

wf_index_cache wf_repair_begin(wf_repair *repair, wf_database *database)
{
    *repair = (wf_repair){.database = database, .cache = wf_cache_of(database)};
    if (!database->writable)
        give_up(repair, "the file is read-only");
    return (wf_index_cache){fetch, keep, repair};
}

bool wf_repair_end(wf_repair *repair, bool opened, wf_error *note)
{
    bool worth_a_note = opened && repair->rebuilt > 0;
    if (worth_a_note) {
        flush(repair, true);
        const char *what = repair->rebuilt == 1 ? "index that was" : "indexes that were";
        if (repair->given_up)
            wf_error_set(note,
                         "rebuilt %zu %s missing, stale or damaged, but could not save the result (%s); "
                         "build the world again for a quick start",
                         repair->rebuilt, what, repair->reason.message);
        else
            wf_error_set(note, "rebuilt and saved %zu %s missing, stale or damaged", repair->rebuilt, what);
    }
    drop_waiting(repair);
    wf_array_free(&repair->waiting);
    wf_array_free(&repair->wanted);
    return worth_a_note;
}
