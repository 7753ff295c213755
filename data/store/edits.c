#include "data/store/edits.h"

#include <math.h>
#include <string.h>

#include "core/error.h"
#include "data/store/change_text.h"
#include "data/store/copy.h"

#define MOST_COUNTED (INT64_C(1) << 62) /* leaves room to count on */

enum { COUNTER_COUNT = 5 };

wf_status wf_edits_create(wf_database *database, wf_error *error)
{
    return wf_database_run(database,
                           "DROP TABLE IF EXISTS edits; DROP TABLE IF EXISTS edit_log; DROP TABLE IF EXISTS edit_state;"
                           "CREATE TABLE edits (\n"
                           "    serial INTEGER PRIMARY KEY,\n"
                           "    revision INTEGER NOT NULL,\n"
                           "    due REAL,\n"
                           "    change TEXT NOT NULL\n"
                           ") STRICT;"
                           "CREATE TABLE edit_log (\n"
                           "    revision INTEGER PRIMARY KEY,\n"
                           "    id TEXT UNIQUE,\n"
                           "    time REAL NOT NULL,\n"
                           "    changes TEXT NOT NULL\n"
                           ") STRICT;"
                           "CREATE TABLE edit_state (\n"
                           "    revision INTEGER NOT NULL,\n"
                           "    next_serial INTEGER NOT NULL,\n"
                           "    remade INTEGER NOT NULL,\n"
                           "    narrowed INTEGER NOT NULL,\n"
                           "    widened INTEGER NOT NULL,\n"
                           "    world TEXT NOT NULL,\n"
                           "    log_since INTEGER NOT NULL\n"
                           ") STRICT;"
                           "INSERT INTO edit_state VALUES (0, 1, 0, 0, 0, '', 0)",
                           error);
}

bool wf_edits_exist(wf_database *database)
{
    return !wf_database_answers(database, "SELECT count(*) FROM sqlite_master WHERE name IN ('edits', 'edit_state')",
                                "0");
}

void wf_edits_raise(wf_ledger *ledger)
{
    ledger->remade = ledger->narrowed = ledger->widened = ++ledger->revision;
}

static bool read_counter(sqlite3_stmt *row, int column, int64_t most, uint64_t *counter)
{
    bool whole = sqlite3_column_type(row, column) == SQLITE_INTEGER;
    int64_t value = sqlite3_column_int64(row, column);
    *counter = (uint64_t)value;
    return whole && value >= 0 && value <= most;
}

static wf_status read_counters(const wf_database *database, sqlite3_stmt *row, const char *hash, wf_ledger *ledger,
                               wf_error *error)
{
    uint64_t *counters[COUNTER_COUNT] = {&ledger->revision, &ledger->next_serial, &ledger->remade, &ledger->narrowed,
                                         &ledger->widened};
    int result = sqlite3_step(row);
    if (result != SQLITE_ROW && result != SQLITE_DONE)
        return wf_database_fail(database, error);
    if (result == SQLITE_DONE)
        return wf_fail(error, WF_BAD_WORLD, "%s: table edit_state has no row", database->name);
    for (int i = 0; i < COUNTER_COUNT; i++)
        if (!read_counter(row, i, i < 2 ? MOST_COUNTED : (int64_t)ledger->revision, counters[i]))
            return wf_fail(error, WF_BAD_WORLD, "%s: table edit_state, column %s: the value is out of range",
                           database->name, sqlite3_column_name(row, i));
    const char *stored = (const char *)sqlite3_column_text(row, COUNTER_COUNT);
    if (hash && stored && *stored && strcmp(stored, hash) != 0)
        wf_edits_raise(ledger);
    return WF_OK;
}

/* Whether the ledger can hold such an entry. The world decides later whether it applies. */
static bool is_entry(const wf_change *change, double due)
{
    switch (change->type) {
    case WF_BLOCK:
    case WF_CLEAR:
    case WF_SET_TERRAIN:
        return change->outline && change->outline->zone && (change->type != WF_SET_TERRAIN || change->terrain);
    case WF_ADD_INSTANCE:
        return change->zones.count > 0;
    case WF_ADD_LINK:
    case WF_REMOVE_LINK:
    case WF_CLOSE_LINK:
        return true;
    default:
        return due > 0;
    }
}

static wf_status read_entry(sqlite3_stmt *row, json_t *object, wf_arena *arena, wf_ledger *ledger, wf_error *error)
{
    const wf_entries *entries = &ledger->entries;
    uint64_t serial = 0, revision = 0;
    double due = sqlite3_column_double(row, 2);
    if (!read_counter(row, 0, (int64_t)ledger->next_serial - 1, &serial) ||
        (entries->count && entries->items[entries->count - 1]->serial >= serial))
        return wf_fail(error, WF_BAD_WORLD, "its serial must be unique, and below next_serial in edit_state");
    if (!read_counter(row, 1, (int64_t)ledger->revision, &revision))
        return wf_fail(error, WF_BAD_WORLD, "its revision is out of range");
    if (!isfinite(due) || due < 0)
        return wf_fail(error, WF_BAD_WORLD, "its due time is out of range");
    wf_change change;
    WF_TRY(wf_change_from_json(object, arena, &change, error));
    if (!is_entry(&change, due))
        return wf_fail(error, WF_BAD_WORLD, "the change is incomplete");
    wf_entry *entry = wf_entry_make(&change, serial, revision, due);
    return entry && wf_ledger_append(ledger, entry) ? WF_OK : wf_fail_memory(error);
}

static wf_status read_entries(const wf_database *database, sqlite3_stmt *row, wf_diagnostic_fn *skipped, void *context,
                              wf_ledger *ledger, wf_error *error)
{
    int result;
    while ((result = sqlite3_step(row)) == SQLITE_ROW) {
        const char *text = (const char *)sqlite3_column_text(row, 3);
        json_t *object = text ? json_loads(text, JSON_REJECT_DUPLICATES, NULL) : NULL;
        wf_arena arena = {0};
        wf_error problem, placed;
        wf_status status = read_entry(row, object, &arena, ledger, &problem);
        wf_arena_free(&arena);
        json_decref(object);
        if (status == WF_OK)
            continue;
        wf_error_set(&placed, "table edits, row %lld: %s", sqlite3_column_int64(row, 0), problem.message);
        if (status != WF_BAD_WORLD || !skipped)
            return wf_fail(error, status, "%s: %s", database->name, placed.message);
        skipped(context, &(wf_diagnostic){WF_WARNING, database->name, 0, 0, "", placed.message});
    }
    return result == SQLITE_DONE ? WF_OK : wf_database_fail(database, error);
}

static wf_status fill_ledger(wf_database *database, const char *hash, wf_diagnostic_fn *skipped, void *context,
                             wf_ledger *ledger, wf_error *error)
{
    static const char counters[] = "SELECT revision, next_serial, remade, narrowed, widened, world FROM edit_state",
                      entries[] = "SELECT serial, revision, due, change FROM edits ORDER BY serial";
    WF_TRY(wf_database_check_table(database, "edit_state", error));
    WF_TRY(wf_database_check_table(database, "edits", error));
    sqlite3_stmt *row = NULL;
    WF_TRY(wf_database_prepare(database, counters, &row, error));
    wf_status status = read_counters(database, row, hash, ledger, error);
    sqlite3_finalize(row);
    WF_TRY(status);
    WF_TRY(wf_database_prepare(database, entries, &row, error));
    status = read_entries(database, row, skipped, context, ledger, error);
    sqlite3_finalize(row);
    return status;
}

wf_status wf_edits_load(wf_database *database, const char *hash, wf_diagnostic_fn *skipped, void *context,
                        wf_ledger **ledger, wf_error *error)
{
    if (!(*ledger = wf_ledger_make()))
        return wf_fail_memory(error);
    wf_status status = wf_edits_exist(database) ? fill_ledger(database, hash, skipped, context, *ledger, error) : WF_OK;
    if (status != WF_OK) {
        wf_ledger_release(*ledger);
        *ledger = NULL;
    }
    return status;
}

static wf_status put_entry(wf_database *database, const wf_entry *entry, wf_error *error)
{
    char *text = NULL;
    WF_TRY(wf_change_to_text(&entry->change, &text, error));
    wf_status status =
        wf_database_execute(database, error, "INSERT OR REPLACE INTO edits VALUES (?, ?, nullif(?, 0), ?)", "uudt",
                            entry->serial, entry->revision, entry->due, text);
    free(text);
    return status;
}

wf_status wf_edits_store(wf_database *database, const wf_ledger *before, const wf_ledger *after, const char *hash,
                         wf_error *error)
{
    const wf_entries old = before ? before->entries : (wf_entries){0}, now = after->entries;
    for (size_t i = 0, j = 0; i < old.count || j < now.count;) {
        if (i < old.count && j < now.count && old.items[i] == now.items[j]) {
            i++;
            j++;
        } else if (j == now.count || (i < old.count && old.items[i]->serial <= now.items[j]->serial)) {
            WF_TRY(wf_database_execute(database, error, "DELETE FROM edits WHERE serial = ?", "u",
                                       old.items[i++]->serial));
        } else {
            WF_TRY(put_entry(database, now.items[j++], error));
        }
    }
    return wf_database_execute(
        database, error,
        "UPDATE edit_state SET revision = ?, next_serial = ?, remade = ?, narrowed = ?, widened = ?, world = ?",
        "uuuuut", after->revision, after->next_serial, after->remade, after->narrowed, after->widened, hash);
}

static wf_status copy_log(wf_database *from, wf_database *to, wf_error *error)
{
    WF_TRY(wf_database_run(to, "DELETE FROM edit_state", error));
    WF_TRY(wf_copy_table(from, to, "edit_state", error));
    return wf_copy_table(from, to, "edit_log", error);
}

wf_status wf_edits_transfer(wf_database *from, wf_database *to, const wf_ledger *ledger, const char *hash,
                            wf_error *error)
{
    WF_TRY(wf_edits_create(to, error));
    wf_status status = from && from->sql ? copy_log(from, to, error) : WF_BAD_WORLD;
    if (status == WF_BAD_WORLD) {
        WF_TRY(wf_edits_create(to, error));
        status = wf_database_execute(to, error, "UPDATE edit_state SET log_since = ?", "u", ledger->revision);
    }
    WF_TRY(status);
    return wf_edits_store(to, NULL, ledger, hash, error);
}
