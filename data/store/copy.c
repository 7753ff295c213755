#include "data/store/copy.h"

#include "core/error.h"
#include "data/store/cache.h"
#include "data/store/tables.h"
#include "tables/schema.h"

static wf_status prepare_copy(wf_database *from, wf_database *to, const char *table, sqlite3_stmt **select,
                              sqlite3_stmt **insert, wf_error *error)
{
    sqlite3_stmt *shape = NULL;
    sqlite3_str *all = sqlite3_str_new(NULL);
    sqlite3_str_appendf(all, "SELECT * FROM %s", table);
    WF_TRY(wf_database_prepare_built(to, all, &shape, error));
    sqlite3_str *reading = sqlite3_str_new(NULL), *writing = sqlite3_str_new(NULL);
    sqlite3_str_appendf(writing, "INSERT INTO %s VALUES (?", table);
    for (int i = 0; i < sqlite3_column_count(shape); i++) {
        sqlite3_str_appendf(reading, "%s %s", i ? "," : "SELECT", sqlite3_column_name(shape, i));
        sqlite3_str_appendall(writing, i ? ", ?" : "");
    }
    sqlite3_str_appendf(reading, " FROM %s", table);
    sqlite3_str_appendall(writing, ")");
    sqlite3_finalize(shape);
    wf_status read = wf_database_prepare_built(from, reading, select, error);
    wf_status written = wf_database_prepare_built(to, writing, insert, error);
    return written == WF_OK ? read : written;
}

static wf_status copy_rows(wf_database *from, wf_database *to, sqlite3_stmt *select, sqlite3_stmt *insert,
                           wf_error *error)
{
    int result;
    while ((result = sqlite3_step(select)) == SQLITE_ROW) {
        bool bound = true;
        for (int i = 0; bound && i < sqlite3_column_count(select); i++)
            bound = sqlite3_bind_value(insert, i + 1, sqlite3_column_value(select, i)) == SQLITE_OK;
        wf_database_renew(to);
        if (!bound || sqlite3_step(insert) != SQLITE_DONE)
            return wf_database_fail(to, error);
        sqlite3_reset(insert);
    }
    return result == SQLITE_DONE ? WF_OK : wf_database_fail(from, error);
}

wf_status wf_copy_table(wf_database *from, wf_database *to, const char *table, wf_error *error)
{
    WF_TRY(wf_database_check_table(from, table, error));
    sqlite3_stmt *select = NULL, *insert = NULL;
    wf_status status = prepare_copy(from, to, table, &select, &insert, error);
    if (status == WF_OK)
        status = copy_rows(from, to, select, insert, error);
    sqlite3_finalize(select);
    sqlite3_finalize(insert);
    return status;
}

wf_status wf_copy_built_tables(wf_database *from, wf_database *to, wf_error *error)
{
    /* Zeroing the old pages would only double the writing. */
    sqlite3_str *drop = sqlite3_str_new(NULL);
    sqlite3_str_appendall(drop,
                          "PRAGMA secure_delete = OFF; DROP TABLE IF EXISTS index_cache; DROP TABLE IF EXISTS maps; "
                          "DROP TABLE IF EXISTS build_warnings");
    for (size_t i = 0; i < WF_TABLE_COUNT; i++)
        sqlite3_str_appendf(drop, "; DROP TABLE IF EXISTS %s", wf_schemas[i].name);
    char *sql = sqlite3_str_finish(drop);
    wf_status status = sql ? wf_database_run(to, sql, error) : wf_fail_memory(error);
    sqlite3_free(sql);
    WF_TRY(status);
    WF_TRY(wf_tables_save(to, &(wf_source){0}, error));
    WF_TRY(wf_cache_create(to, error));
    WF_TRY(wf_copy_table(from, to, "maps", error));
    WF_TRY(wf_copy_table(from, to, "build_warnings", error));
    for (size_t i = 0; i < WF_TABLE_COUNT; i++)
        WF_TRY(wf_copy_table(from, to, wf_schemas[i].name, error));
    return wf_cache_of(from).database ? wf_copy_table(from, to, "index_cache", error) : WF_OK;
}
