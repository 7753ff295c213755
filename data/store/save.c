#include "core/error.h"
#include "data/store/packing.h"
#include "data/store/tables.h"
#include "data/store/warnings.h"
#include "tables/schema.h"

static const char *column_type(const wf_field *field)
{
    switch (field->type) {
    case WF_FIELD_NUMBER:
        return "REAL";
    case WF_FIELD_WHOLE:
    case WF_FIELD_FLAG:
        return "INTEGER";
    case WF_FIELD_MAP:
        return "INTEGER REFERENCES maps (id)";
    case WF_FIELD_WAYPOINT:
        return "TEXT REFERENCES waypoints (name)";
    case WF_FIELD_ZONE:
    case WF_FIELD_SITE:
        return "TEXT REFERENCES zones (name)";
    default:
        return "TEXT";
    }
}

static wf_status create_table(wf_database *database, const wf_schema *schema, wf_error *error)
{
    sqlite3_str *text = sqlite3_str_new(NULL);
    sqlite3_str_appendf(text, "CREATE TABLE %s (\n", schema->name);
    for (const wf_field *field = schema->fields; field < schema->fields + schema->stored_count; field++) {
        sqlite3_str_appendf(text, "%s    %s %s", field == schema->fields ? "" : ",\n", field->name, column_type(field));
        if (wf_field_is_nullable(field))
            continue;
        sqlite3_str_appendall(text, " NOT NULL");
        if (field->fallback)
            sqlite3_str_appendf(text, wf_field_is_text(field) ? " DEFAULT %Q" : " DEFAULT %s", field->fallback);
    }
    sqlite3_str_appendall(text, ",\n    source_file TEXT NOT NULL DEFAULT '',"
                                "\n    source_line INTEGER NOT NULL DEFAULT 0");
    sqlite3_str_appendf(text, "%s\n) STRICT", schema->naming == WF_UNIQUE_NAMES ? ",\n    PRIMARY KEY (name)" : "");
    return wf_database_run_built(database, text, error);
}

static wf_status prepare_insert(wf_database *database, const wf_schema *schema, sqlite3_stmt **insert, wf_error *error)
{
    sqlite3_str *text = sqlite3_str_new(NULL);
    sqlite3_str_appendf(text, "INSERT INTO %s VALUES (", schema->name);
    for (uint32_t i = 0; i < schema->stored_count; i++)
        sqlite3_str_appendall(text, "?, ");
    sqlite3_str_appendall(text, "?, ?)");
    return wf_database_prepare_built(database, text, insert, error);
}

static int bind_field(sqlite3_stmt *insert, int slot, const wf_field *field, const void *row,
                      const wf_blueprint *blueprint)
{
    if (wf_field_is_nullable(field) && wf_field_is_default(field, row))
        return sqlite3_bind_null(insert, slot);
    if (wf_field_is_text(field))
        return sqlite3_bind_text(insert, slot, WF_FIELD_OF(row, field, const char *), -1, SQLITE_STATIC);
    if (!wf_field_is_index(field))
        return sqlite3_bind_double(insert, slot, wf_field_number(field, row));
    const uint32_t index = WF_FIELD_OF(row, field, uint32_t);
    if (field->type == WF_FIELD_MAP)
        return sqlite3_bind_int64(insert, slot, (int64_t)index + 1);
    const char *name =
        field->type == WF_FIELD_WAYPOINT ? blueprint->waypoints.items[index].name : blueprint->zones.items[index].name;
    return sqlite3_bind_text(insert, slot, name, -1, SQLITE_STATIC);
}

static bool bind_citation(sqlite3_stmt *insert, int slot, wf_citation cited)
{
    return sqlite3_bind_text(insert, slot, cited.file ? cited.file : "", -1, SQLITE_STATIC) == SQLITE_OK &&
           sqlite3_bind_int64(insert, slot + 1, cited.line) == SQLITE_OK;
}

static wf_status save_table(wf_database *database, const wf_schema *schema, const wf_source *source, wf_error *error)
{
    sqlite3_stmt *insert = NULL;
    WF_TRY(create_table(database, schema, error));
    WF_TRY(prepare_insert(database, schema, &insert, error));
    bool saved = true;
    const void *row;
    for (size_t index = 0; saved && (row = schema->row(source, index)); index++) {
        for (uint32_t i = 0; saved && i < schema->stored_count; i++)
            saved = bind_field(insert, (int)i + 1, &schema->fields[i], row, &source->blueprint) == SQLITE_OK;
        saved = saved && bind_citation(insert, (int)schema->stored_count + 1, wf_row_citation(schema, row)) &&
                sqlite3_step(insert) == SQLITE_DONE && sqlite3_reset(insert) == SQLITE_OK;
    }
    wf_status status = saved ? WF_OK : wf_database_fail(database, error);
    sqlite3_finalize(insert);
    return status;
}

static wf_status save_map(wf_database *database, sqlite3_stmt *insert, uint32_t index, const wf_map *map,
                          wf_error *error)
{
    wf_bytes packed = {0};
    wf_status status = WF_OK;
    if (!wf_map_pack(map, &packed))
        status = wf_fail_memory(error);
    else if (sqlite3_bind_int64(insert, 1, (int64_t)index + 1) != SQLITE_OK ||
             sqlite3_bind_text(insert, 2, wf_map_kind_name(map->kind), -1, SQLITE_STATIC) != SQLITE_OK ||
             sqlite3_bind_text(insert, 3, map->file, -1, SQLITE_STATIC) != SQLITE_OK ||
             sqlite3_bind_blob64(insert, 4, packed.items, packed.count, SQLITE_STATIC) != SQLITE_OK ||
             sqlite3_step(insert) != SQLITE_DONE)
        status = wf_database_fail(database, error);
    sqlite3_reset(insert);
    wf_array_free(&packed);
    return status;
}

static wf_status save_maps(wf_database *database, const wf_blueprint *blueprint, const wf_maps *maps, wf_error *error)
{
    WF_TRY(wf_database_run(database,
                           "CREATE TABLE maps (\n"
                           "    id INTEGER PRIMARY KEY,\n"
                           "    kind TEXT NOT NULL,\n"
                           "    file TEXT NOT NULL,\n"
                           "    data BLOB NOT NULL\n"
                           ") STRICT",
                           error));
    bool *used = wf_allocate(bool, maps->count);
    if (!used)
        return wf_fail_memory(error);
    for (size_t i = 0; i < blueprint->zones.count; i++)
        if (blueprint->zones.items[i].map != WF_NONE)
            used[blueprint->zones.items[i].map] = true;
    sqlite3_stmt *insert = NULL;
    wf_status status = wf_database_prepare(database, "INSERT INTO maps VALUES (?, ?, ?, ?)", &insert, error);
    for (uint32_t i = 0; status == WF_OK && i < maps->count; i++)
        if (used[i])
            status = save_map(database, insert, i, &maps->items[i], error);
    sqlite3_finalize(insert);
    free(used);
    return status;
}

wf_status wf_tables_save(wf_database *database, const wf_source *source, wf_error *error)
{
    WF_TRY(save_maps(database, &source->blueprint, &source->maps, error));
    for (size_t i = 0; i < WF_TABLE_COUNT; i++)
        WF_TRY(save_table(database, &wf_schemas[i], source, error));
    return wf_warnings_save(database, &source->blueprint, error);
}
