#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "core/error.h"
#include "data/store/database.h"

wf_status wf_database_run(wf_database *database, const char *sql, wf_error *error)
{
    return sqlite3_exec(database->sql, sql, NULL, NULL, NULL) == SQLITE_OK ? WF_OK : wf_database_fail(database, error);
}

wf_status wf_database_prepare(wf_database *database, const char *sql, sqlite3_stmt **statement, wf_error *error)
{
    int result = sqlite3_prepare_v2(database->sql, sql, -1, statement, NULL);
    return result == SQLITE_OK ? WF_OK : wf_database_fail(database, error);
}

wf_status wf_database_prepare_built(wf_database *database, sqlite3_str *text, sqlite3_stmt **statement, wf_error *error)
{
    char *sql = sqlite3_str_finish(text);
    if (!sql)
        return wf_fail_memory(error);
    wf_status status = wf_database_prepare(database, sql, statement, error);
    sqlite3_free(sql);
    return status;
}

wf_status wf_database_run_built(wf_database *database, sqlite3_str *text, wf_error *error)
{
    sqlite3_stmt *statement = NULL;
    WF_TRY(wf_database_prepare_built(database, text, &statement, error));
    wf_status status = sqlite3_step(statement) == SQLITE_DONE ? WF_OK : wf_database_fail(database, error);
    sqlite3_finalize(statement);
    return status;
}

bool wf_database_answers(wf_database *database, const char *sql, const char *expected)
{
    sqlite3_stmt *statement = NULL;
    if (wf_database_prepare(database, sql, &statement, NULL) != WF_OK)
        return false;
    const char *answer = sqlite3_step(statement) == SQLITE_ROW ? (const char *)sqlite3_column_text(statement, 0) : NULL;
    bool same = answer && strcmp(answer, expected) == 0;
    sqlite3_finalize(statement);
    return same;
}

wf_status wf_database_check_table(wf_database *database, const char *table, wf_error *error)
{
    enum { HIDDEN_COLUMN = 6 };
    if (sqlite3_table_column_metadata(database->sql, "main", table, NULL, NULL, NULL, NULL, NULL, NULL) != SQLITE_OK)
        return wf_fail(error, WF_BAD_WORLD, "%s has no table %s; build it again", database->name, table);
    char sql[128];
    (void)snprintf(sql, sizeof sql, "PRAGMA table_xinfo(%s)", table);
    sqlite3_stmt *columns = NULL;
    WF_TRY(wf_database_prepare(database, sql, &columns, error));
    bool computed = false;
    while (!computed && sqlite3_step(columns) == SQLITE_ROW)
        computed = sqlite3_column_int(columns, HIDDEN_COLUMN) != 0;
    sqlite3_finalize(columns);
    return computed ? wf_fail(error, WF_BAD_WORLD, "%s: table %s has a generated column", database->name, table)
                    : WF_OK;
}

wf_status wf_database_execute(wf_database *database, wf_error *error, const char *sql, const char *types, ...)
{
    sqlite3_stmt *statement = NULL;
    WF_TRY(wf_database_prepare(database, sql, &statement, error));
    va_list values;
    va_start(values, types);
    int result = SQLITE_OK;
    for (int i = 0; result == SQLITE_OK && types[i]; i++) {
        if (types[i] == 'u')
            result = sqlite3_bind_int64(statement, i + 1, (int64_t)va_arg(values, uint64_t));
        else if (types[i] == 'd')
            result = sqlite3_bind_double(statement, i + 1, va_arg(values, double));
        else
            result = sqlite3_bind_text(statement, i + 1, va_arg(values, const char *), -1, SQLITE_STATIC);
    }
    va_end(values);
    bool done = result == SQLITE_OK && sqlite3_step(statement) == SQLITE_DONE;
    wf_status status = done ? WF_OK : wf_database_fail(database, error);
    sqlite3_finalize(statement);
    return status;
}
