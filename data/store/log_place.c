#include "data/store/log_place.h"

#include <math.h>

#include "core/array.h"
#include "core/error.h"
#include "core/hash.h"

static bool has_log_place(wf_database *database)
{
    return !wf_database_answers(database, "SELECT count(*) FROM sqlite_master WHERE name = 'log_place'", "0");
}

wf_status wf_log_place_load(wf_database *database, wf_log_place *place, wf_error *error)
{
    *place = (wf_log_place){0};
    if (!has_log_place(database))
        return WF_OK;
    sqlite3_stmt *row = NULL;
    WF_TRY(wf_database_check_table(database, "log_place", error));
    WF_TRY(wf_database_prepare(database, "SELECT position, time FROM log_place", &row, error));
    const int result = sqlite3_step(row);
    wf_status status = result == SQLITE_ROW || result == SQLITE_DONE ? WF_OK : wf_database_fail(database, error);
    const int64_t position = sqlite3_column_int64(row, 0);
    *place = (wf_log_place){(uint64_t)position, sqlite3_column_double(row, 1)};
    sqlite3_finalize(row);
    if (status == WF_OK && (position < 1 || !isfinite(place->time)))
        status = wf_fail(error, WF_BAD_WORLD, "%s: table log_place has no sound row", database->name);
    return status;
}

wf_status wf_log_place_store(wf_database *database, wf_log_place place, wf_error *error)
{
    if (place.position == 0)
        return wf_database_run(database, "DROP TABLE IF EXISTS log_place", error);
    if (place.position > 1)
        return wf_database_execute(database, error, "UPDATE log_place SET position = ?, time = ?", "ud", place.position,
                                   place.time);
    WF_TRY(wf_database_run(database, "CREATE TABLE log_place (position INTEGER NOT NULL, time REAL NOT NULL) STRICT",
                           error));
    return wf_database_execute(database, error, "INSERT INTO log_place VALUES (1, ?)", "d", place.time);
}

static uint64_t hash_column(uint64_t hash, sqlite3_stmt *row, int column)
{
    if (sqlite3_column_type(row, column) != SQLITE_TEXT)
        return wf_hash_number(hash, sqlite3_column_double(row, column));
    const char *text = (const char *)sqlite3_column_text(row, column);
    return wf_hash_text(hash, text ? text : "");
}

static wf_status hash_rows(wf_database *database, const char *sql, uint64_t *hash, wf_error *error)
{
    sqlite3_stmt *row = NULL;
    WF_TRY(wf_database_prepare(database, sql, &row, error));
    int result;
    while ((result = sqlite3_step(row)) == SQLITE_ROW) {
        wf_database_renew(database);
        for (int i = 0; i < sqlite3_column_count(row); i++)
            *hash = hash_column(*hash, row, i);
    }
    const wf_status status = result == SQLITE_DONE ? WF_OK : wf_database_fail(database, error);
    sqlite3_finalize(row);
    return status;
}

wf_status wf_edits_fingerprint(wf_database *database, uint64_t *fingerprint, wf_error *error)
{
    static const char *const queries[] = {
        "SELECT revision, next_serial, remade, narrowed, widened, world, log_since FROM edit_state",
        "SELECT serial, revision, due, change FROM edits ORDER BY serial",
        "SELECT revision, id, time, changes FROM edit_log ORDER BY revision",
    };
    *fingerprint = 0;
    for (size_t i = 0; i < WF_COUNT_OF(queries); i++)
        WF_TRY(hash_rows(database, queries[i], fingerprint, error));
    return WF_OK;
}
