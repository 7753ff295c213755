/* The world file: its bytes, its rows, and what lies behind its compression and its checksums. */
#include <sqlite3.h>
#include <stdio.h>
#include <xxhash.h>

#include "data/store/packing.h"
#include "service/ops/json.h"
#include "tables/map.h"
#include "tools/fuzz/worlds.h"

static sqlite3 *connect_to(const char *file)
{
    sqlite3 *sql;
    WF_FUZZ_EXPECT(sqlite3_open(file, &sql) == SQLITE_OK);
    return sql;
}

static sqlite3_stmt *statement_on(sqlite3 *sql, const char *text)
{
    sqlite3_stmt *statement;
    WF_FUZZ_EXPECT(sqlite3_prepare_v2(sql, text, -1, &statement, NULL) == SQLITE_OK);
    return statement;
}

static void hang_up(sqlite3_stmt *statement)
{
    sqlite3 *sql = sqlite3_db_handle(statement);
    sqlite3_finalize(statement);
    WF_FUZZ_EXPECT(sqlite3_close(sql) == SQLITE_OK);
}

static bool update_and_survey(sqlite3_stmt *update, const char *file)
{
    const bool changed = sqlite3_step(update) == SQLITE_DONE && sqlite3_changes(sqlite3_db_handle(update)) > 0;
    hang_up(update);
    return changed && wf_fuzz_survey(file);
}

/* ---- Blobs. An input is a byte that picks the row, and then the blob as its parser gets it. ---- */

static void sow_blobs(wf_fuzz_inputs *seeds, const char *query, bool are_maps)
{
    wf_fuzz_build_sample();
    sqlite3_stmt *select = statement_on(connect_to(WF_FUZZ_SAMPLE), query);
    for (uint8_t row = 0; sqlite3_step(select) == SQLITE_ROW; row++) {
        wf_bytes blob = {0}, seed = {0};
        wf_map map = {0};
        wf_fuzz_add(&blob, sqlite3_column_blob(select, 0), (size_t)sqlite3_column_bytes(select, 0));
        if (are_maps) {
            WF_FUZZ_EXPECT(wf_map_kind_find((const char *)sqlite3_column_text(select, 1), &map.kind));
            WF_FUZZ_TRY(wf_map_unpack(&map, &blob, &wf_fuzz_error));
        }
        const wf_bytes *plain = are_maps ? &map.bytes : &blob;
        wf_fuzz_add(&seed, &row, 1);
        wf_fuzz_add(&seed, plain->items, plain->count);
        wf_fuzz_sow(seeds, seed);
        wf_array_free(&blob);
        wf_array_free(&map.bytes);
    }
    hang_up(select);
}

static void sow_maps(wf_fuzz_inputs *seeds)
{
    sow_blobs(seeds, "SELECT data, kind FROM maps ORDER BY id", true);
}

static bool try_stored_map(const uint8_t *input, size_t size)
{
    wf_bytes packed = {0};
    WF_FUZZ_EXPECT(wf_map_pack(&(wf_map){.bytes = {(uint8_t *)input + 1, size - 1, 0}}, &packed));
    const char *file = wf_fuzz_copy_sample();
    sqlite3_stmt *update = statement_on(
        connect_to(file), "UPDATE maps SET data = ? WHERE id = (SELECT id FROM maps ORDER BY id LIMIT 1 OFFSET ?)");
    sqlite3_bind_blob(update, 1, packed.items, (int)packed.count, free);
    sqlite3_bind_int(update, 2, input[0]);
    return update_and_survey(update, file);
}

const wf_fuzz_target wf_fuzz_stored_maps = {"stored-maps", sow_maps, try_stored_map, 60, true};

static void sow_indexes(wf_fuzz_inputs *seeds)
{
    wf_fuzz_forges_indexes = true;
    sow_blobs(seeds, "SELECT bytes FROM index_cache ORDER BY key", false);
}

static bool try_index(const uint8_t *input, size_t size)
{
    const char *file = wf_fuzz_copy_sample();
    sqlite3 *sql = connect_to(file);
    sqlite3_stmt *select = statement_on(sql, "SELECT key FROM index_cache ORDER BY key LIMIT 1 OFFSET ?");
    sqlite3_bind_int(select, 1, input[0]);
    const int64_t key = sqlite3_step(select) == SQLITE_ROW ? sqlite3_column_int64(select, 0) : 0;
    sqlite3_finalize(select);
    sqlite3_stmt *update = statement_on(sql, "UPDATE index_cache SET bytes = ?, checksum = ? WHERE key = ?");
    sqlite3_bind_blob(update, 1, input + 1, (int)size - 1, SQLITE_STATIC);
    sqlite3_bind_int64(update, 2, (int64_t)XXH3_64bits_withSeed(input + 1, size - 1, (uint64_t)key));
    sqlite3_bind_int64(update, 3, key);
    return update_and_survey(update, file);
}

const wf_fuzz_target wf_fuzz_index_cache = {"index-cache", sow_indexes, try_index, 40, true};

/* ---- Rows. An input is a line of a table and a row's number, and then lines of a column and its new value. ---- */

/* Small pages leave less empty room for changes to fall in. */
static void build_edited_sample(void)
{
    wf_fuzz_inputs edits = {0};
    wf_fuzz_session session;
    wf_fuzz_build_sample();
    wf_fuzz_sow_file(&edits, "edits");
    WF_FUZZ_EXPECT(wf_fuzz_open(WF_FUZZ_SAMPLE, WF_ROLE_ADMIN, &session));
    for (const wf_bytes *edit = edits.items; edit < edits.items + 2; edit++)
        WF_FUZZ_EXPECT(wf_fuzz_was_ok(wf_fuzz_ask(&session, json_loadb((char *)edit->items, edit->count, 0, NULL))));
    wf_fuzz_close(&session);
    wf_fuzz_inputs_free(&edits);
    sqlite3 *sql = connect_to(WF_FUZZ_SAMPLE);
    WF_FUZZ_EXPECT(sqlite3_exec(sql,
                                "UPDATE edit_log SET time = 0; PRAGMA journal_mode = DELETE; PRAGMA page_size = 512; "
                                "VACUUM",
                                NULL, NULL, NULL) == SQLITE_OK);
    sqlite3_close(sql);
}

static void sow_first_rows(wf_fuzz_inputs *seeds, sqlite3 *sql, const char *table)
{
    char line[4096];
    sqlite3_snprintf(sizeof line, line, "SELECT rowid, * FROM \"%w\" LIMIT IIF(%Q = 'edits', 6, 2)", table, table);
    sqlite3_stmt *select = statement_on(sql, line);
    while (sqlite3_step(select) == SQLITE_ROW) {
        wf_bytes seed = {0};
        for (int i = 0; i < sqlite3_column_count(select); i++) {
            if (sqlite3_column_type(select, i) == SQLITE_BLOB)
                continue;
            const char *value = (const char *)sqlite3_column_text(select, i);
            (void)snprintf(line, sizeof line, "%s %s\n", i ? sqlite3_column_name(select, i) : table,
                           value ? value : "null");
            wf_fuzz_add_text(&seed, line);
        }
        wf_fuzz_sow(seeds, seed);
    }
    sqlite3_finalize(select);
}

static void sow_rows(wf_fuzz_inputs *seeds)
{
    build_edited_sample();
    sqlite3 *sql = connect_to(WF_FUZZ_SAMPLE);
    sqlite3_stmt *tables = statement_on(sql, "SELECT name FROM pragma_table_list WHERE schema = 'main' AND NOT wr AND "
                                             "name NOT LIKE 'sqlite%' ORDER BY name");
    while (sqlite3_step(tables) == SQLITE_ROW)
        sow_first_rows(seeds, sql, (const char *)sqlite3_column_text(tables, 0));
    hang_up(tables);
}

/* Cuts the line in two. */
static const char *value_in_line(char *line)
{
    char *space = strchr(line, ' ');
    if (space)
        *space = '\0';
    return space && strcmp(space + 1, "null") != 0 ? space + 1 : NULL;
}

static bool try_row(const uint8_t *input, size_t size)
{
    char *text = wf_fuzz_text(input, size), *rest = text, *table = strsep(&rest, "\n");
    const char *row = value_in_line(table), *file = wf_fuzz_copy_sample();
    sqlite3 *sql = connect_to(file);
    sqlite3_str *update = sqlite3_str_new(sql);
    sqlite3_str_appendf(update, "UPDATE \"%w\" SET rowid = rowid", table);
    for (char *line; (line = strsep(&rest, "\n")) && *line;) {
        const char *value = value_in_line(line);
        sqlite3_str_appendf(update, ", \"%w\" = %Q", line, value);
    }
    sqlite3_str_appendf(update, " WHERE rowid = %Q", row);
    const bool changed = sqlite3_exec(sql, sqlite3_str_value(update), NULL, NULL, NULL) == SQLITE_OK;
    sqlite3_free(sqlite3_str_finish(update));
    sqlite3_close(sql);
    free(text);
    return changed && wf_fuzz_survey(file);
}

const wf_fuzz_target wf_fuzz_world_rows = {"world-rows", sow_rows, try_row, 60, false};

/* ---- The whole file ---- */

static void sow_world_file(wf_fuzz_inputs *seeds)
{
    build_edited_sample();
    wf_fuzz_sow(seeds, wf_fuzz_read(WF_FUZZ_SAMPLE));
}

static bool try_world_file(const uint8_t *input, size_t size)
{
    wf_fuzz_clear_folder("copy");
    wf_fuzz_write("copy/world", input, size);
    return wf_fuzz_survey("copy/world");
}

const wf_fuzz_target wf_fuzz_world_file = {"world-file", sow_world_file, try_world_file, 60, true};
