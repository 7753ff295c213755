#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "core/error.h"
#include "core/hash.h"
#include "core/names.h"
#include "core/text.h"
#include "data/store/grounds.h"
#include "data/store/packing.h"
#include "data/store/recheck.h"
#include "data/store/tables.h"
#include "data/store/warnings.h"

typedef struct stored_map {
    const char *id;
    wf_ground_kind_id kind;
    wf_bytes packed;
    wf_digest digest;
} stored_map;

typedef struct loader {
    wf_database *database;
    wf_source source;
    sqlite3_stmt *find_map;
    wf_names zones, waypoints, map_ids;
    WF_ARRAY(stored_map) maps; /* in step with the source's */
    wf_ground_plans plans;
    wf_remarks remarks;
} loader;

/* Reads the map's row, on which `find_map` stands. */
static wf_status add_map(loader *self, const char *id, wf_error *error)
{
    stored_map map = {.id = wf_arena_text(&self->source.blueprint.text, id, strlen(id))};
    const char *kind = (const char *)sqlite3_column_text(self->find_map, 0);
    if (!kind || !wf_map_kind_find(kind, &map.kind))
        return wf_fail(error, WF_BAD_REQUEST, "map %s has the unknown kind %s", id, wf_quote(kind ? kind : "").text);
    const void *data = sqlite3_column_blob(self->find_map, 1);
    if (!data)
        return wf_fail(error, WF_BAD_REQUEST, "map %s has no data", id);
    if (map.id && wf_bytes_append(&map.packed, data, (size_t)sqlite3_column_bytes(self->find_map, 1)) &&
        wf_names_add(&self->map_ids, map.id, (uint32_t)self->maps.count) && wf_array_push(&self->maps, map))
        return WF_OK;
    wf_array_free(&map.packed);
    return wf_fail_memory(error);
}

static wf_status find_map(loader *self, int64_t number, uint32_t *index, wf_error *error)
{
    char id[24];
    (void)snprintf(id, sizeof id, "%" PRId64, number);
    *index = wf_names_find(&self->map_ids, id);
    if (*index != WF_NONE)
        return WF_OK;
    *index = (uint32_t)self->maps.count;
    sqlite3_reset(self->find_map);
    sqlite3_bind_int64(self->find_map, 1, number);
    int result = sqlite3_step(self->find_map);
    if (result == SQLITE_DONE)
        return wf_fail(error, WF_BAD_REQUEST, "there is no map %s", id);
    return result == SQLITE_ROW ? add_map(self, id, error) : wf_database_fail(self->database, error);
}

/* WF_BAD_REQUEST for a bad value. */
static wf_status load_field(loader *self, sqlite3_stmt *select, int column, const wf_field *field, wf_any_def *row,
                            wf_error *error)
{
    int type = sqlite3_column_type(select, column);
    if (type == SQLITE_NULL && wf_field_is_nullable(field))
        return WF_OK;
    bool is_text = wf_field_is_text(field) || (wf_field_is_index(field) && field->type != WF_FIELD_MAP);
    if (is_text ? type != SQLITE_TEXT : type != SQLITE_INTEGER && type != SQLITE_FLOAT)
        return wf_fail(error, WF_BAD_REQUEST, "it must be %s", is_text ? "text" : "a number");
    if (field->type == WF_FIELD_MAP)
        return find_map(self, sqlite3_column_int64(select, column), &WF_FIELD_IN(row, field, uint32_t), error);
    if (field->word && sqlite3_column_double(select, column) == field->word_value) {
        WF_FIELD_IN(row, field, double) = field->word_value;
        return WF_OK;
    }
    if (field->takes_colours && type == SQLITE_INTEGER && sqlite3_column_int64(select, column) / WF_COLOUR_ID == 1) {
        WF_FIELD_IN(row, field, int64_t) = sqlite3_column_int64(select, column);
        return WF_OK;
    }
    if (!is_text)
        return wf_field_set_number(field, row, sqlite3_column_double(select, column), error);
    const char *text = (const char *)sqlite3_column_text(select, column);
    size_t length = (size_t)sqlite3_column_bytes(select, column);
    if (!text)
        return wf_fail_memory(error);
    if (wf_field_is_text(field))
        return wf_field_set_text(field, row, text, length, &self->source.blueprint.text, error);
    const wf_names *names = field->type == WF_FIELD_WAYPOINT ? &self->waypoints : &self->zones;
    uint32_t index = strlen(text) == length ? wf_names_find(names, text) : WF_NONE;
    if (index == WF_NONE)
        return wf_fail(error, WF_BAD_REQUEST, "there is no %s %s%s", names == &self->zones ? "zone" : "waypoint",
                       wf_quote_bytes(text, length).text, wf_names_hint(names, text).text);
    WF_FIELD_IN(row, field, uint32_t) = index;
    return WF_OK;
}

static wf_status load_row(loader *self, const wf_schema *schema, sqlite3_stmt *select, wf_any_def *row, wf_error *error)
{
    wf_error problem;
    wf_row_clear(schema, row);
    for (uint32_t i = 0; i < schema->stored_count; i++) {
        wf_status status = load_field(self, select, (int)i, &schema->fields[i], row, &problem);
        if (status == WF_BAD_REQUEST)
            return wf_fail_in_row(self->database->name, schema, (const char *)sqlite3_column_text(select, 0), i,
                                  problem.message, error);
        if (status != WF_OK)
            return wf_fail(error, status, "%s", problem.message);
    }
    const wf_citation cited = wf_read_citation(&self->remarks, select, (int)schema->stored_count);
    wf_row_cite(schema, row, cited);
    return cited.file ? WF_OK : wf_fail_memory(error);
}

static wf_status load_rows(loader *self, const wf_schema *schema, sqlite3_stmt *select, wf_error *error)
{
    wf_names *names = schema == &wf_schemas[WF_ZONES]       ? &self->zones
                      : schema == &wf_schemas[WF_WAYPOINTS] ? &self->waypoints
                                                            : NULL;
    const char *previous = "";
    int result;
    for (uint32_t count = 0; (result = sqlite3_step(select)) == SQLITE_ROW; count++) {
        if (count == schema->most_rows)
            return wf_fail(error, WF_BAD_WORLD, "%s has more than %u %s", self->database->name, count, schema->name);
        wf_any_def row;
        WF_TRY(load_row(self, schema, select, &row, error));
        if (schema->naming == WF_UNIQUE_NAMES && strcmp(previous, row.name) >= 0)
            return wf_fail_in_row(self->database->name, schema, row.name, WF_NAME_FIELD,
                                  "the name is repeated or out of order", error);
        previous = row.name;
        if (!schema->append(&self->source, &row) || (names && !wf_names_add(names, row.name, count)))
            return wf_fail_memory(error);
    }
    return result == SQLITE_DONE ? WF_OK : wf_database_fail(self->database, error);
}

static wf_status load_table(loader *self, const wf_schema *schema, wf_error *error)
{
    WF_TRY(wf_database_check_table(self->database, schema->name, error));
    sqlite3_str *text = sqlite3_str_new(NULL);
    for (uint32_t i = 0; i < schema->stored_count; i++)
        sqlite3_str_appendf(text, "%s %s", i == 0 ? "SELECT" : ",", schema->fields[i].name);
    sqlite3_str_appendf(text, ", source_file, source_line FROM %s", schema->name);
    for (uint32_t i = 0; i < (schema->naming == WF_UNIQUE_NAMES ? 1 : schema->stored_count); i++)
        sqlite3_str_appendf(text, "%s %s COLLATE BINARY", i == 0 ? " ORDER BY" : ",", schema->fields[i].name);
    sqlite3_stmt *select = NULL;
    WF_TRY(wf_database_prepare_built(self->database, text, &select, error));
    wf_status status = load_rows(self, schema, select, error);
    sqlite3_finalize(select);
    return status;
}

static wf_status unpack_map(const loader *self, size_t index, wf_error *error)
{
    stored_map *stored = &self->maps.items[index];
    wf_map *map = &self->source.maps.items[index];
    map->kind = stored->kind;
    WF_TRY(wf_map_unpack(map, &stored->packed, error));
    stored->digest = wf_map_digest(map);
    wf_array_free(&stored->packed);
    return WF_OK;
}

static wf_status unpack_job(void *context, size_t job, uint32_t worker)
{
    (void)worker;
    return unpack_map(context, job, NULL);
}

static wf_status unpack_maps(loader *self, uint32_t threads, wf_progress progress, uint32_t *bad_map, wf_error *error)
{
    const size_t count = self->maps.count;
    self->source.maps.items = wf_allocate(wf_map, count);
    if (!self->source.maps.items)
        return wf_fail_memory(error);
    self->source.maps.count = self->source.maps.capacity = count;
    if (wf_jobs_run(&(wf_jobs){unpack_job, self, count, threads, progress, "loading maps"}) == WF_OK)
        return WF_OK;
    /* Going over the rest alone names the same bad map whatever the threads did. */
    for (*bad_map = 0; *bad_map < count; ++*bad_map)
        if (self->maps.items[*bad_map].packed.items)
            WF_TRY(unpack_map(self, *bad_map, error));
    return WF_OK;
}

static wf_status make_grounds(loader *self, uint32_t threads, wf_progress progress, wf_error *error)
{
    wf_blueprint *blueprint = &self->source.blueprint;
    for (size_t i = 0; i < self->source.zones.count; i++) {
        wf_zone_row *zone = &self->source.zones.items[i];
        if ((zone->def.map != WF_NONE && !wf_ground_plans_add(&self->plans, zone)) ||
            !wf_array_push(&blueprint->zones, zone->def))
            return wf_fail_memory(error);
    }
    uint32_t bad_map = WF_NONE;
    wf_error problem;
    wf_status status = unpack_maps(self, threads, progress, &bad_map, &problem);
    if (status == WF_OK)
        status =
            wf_ground_plans_make(&self->plans, &self->source.maps, threads, progress, blueprint, &bad_map, &problem);
    if (status == WF_OK)
        return WF_OK;
    if (bad_map >= self->maps.count)
        return wf_fail_memory(error);
    return wf_fail(error, status, "%s: map %s: %s", self->database->name, self->maps.items[bad_map].id,
                   problem.message);
}

static uint64_t hash_field(const loader *self, uint64_t hash, const wf_field *field, const void *row)
{
    if (wf_field_is_default(field, row))
        return hash; /* so that a column which a later version adds changes no world's hash */
    hash = wf_hash_text(hash, field->name);
    if (wf_field_is_text(field))
        return wf_hash_text(hash, WF_FIELD_OF(row, field, const char *));
    if (field->type == WF_FIELD_MAP)
        return wf_hash_text(hash, self->maps.items[WF_FIELD_OF(row, field, uint32_t)].digest.text);
    if (wf_field_is_index(field))
        return wf_hash_add(hash, WF_FIELD_OF(row, field, uint32_t));
    return wf_hash_number(hash, wf_field_number(field, row));
}

/* Made from the content at every load, so it follows edits by hand too. */
static wf_status set_hash(loader *self, wf_error *error)
{
    uint64_t hash = 0;
    for (const wf_schema *schema = wf_schemas; schema < wf_schemas + WF_TABLE_COUNT; schema++) {
        const void *row;
        for (size_t index = 0; (row = schema->row(&self->source, index)); index++) {
            hash = wf_hash_text(hash, schema->name);
            for (uint32_t i = 0; i < schema->stored_count; i++)
                hash = hash_field(self, hash, &schema->fields[i], row);
        }
    }
    char text[17];
    (void)snprintf(text, sizeof text, "%016" PRIx64, hash);
    self->source.blueprint.hash = wf_arena_text(&self->source.blueprint.text, text, strlen(text));
    return self->source.blueprint.hash ? WF_OK : wf_fail_memory(error);
}

static wf_status keep_as_written(loader *self, wf_error *error)
{
    const wf_source *source = &self->source;
    wf_arena *arena = &self->source.blueprint.text;
    wf_as_written *written = wf_arena_take(arena, sizeof *written);
    wf_grid_settings *grids = wf_arena_take(arena, source->zones.count * sizeof *grids);
    wf_digest *maps = wf_arena_take(arena, (self->maps.count + 1) * sizeof *maps);
    wf_traveller_row *travellers = wf_arena_take(arena, (source->travellers.count + 1) * sizeof *travellers);
    if (!written || !grids || !maps || !travellers)
        return wf_fail_memory(error);
    for (size_t i = 0; i < source->zones.count; i++)
        grids[i] = source->zones.items[i].grid;
    for (size_t i = 0; i < self->maps.count; i++)
        maps[i] = self->maps.items[i].digest;
    for (size_t i = 0; i < source->travellers.count; i++)
        travellers[i] = source->travellers.items[i];
    *written = (wf_as_written){grids, maps, travellers};
    self->source.blueprint.written = written;
    return WF_OK;
}

static wf_status load(loader *self, uint32_t threads, wf_progress progress, wf_error *error)
{
    WF_TRY(wf_database_check_table(self->database, "maps", error));
    WF_TRY(wf_database_prepare(self->database, "SELECT kind, data FROM maps WHERE id = ?", &self->find_map, error));
    for (size_t i = 0; i < WF_TABLE_COUNT; i++)
        WF_TRY(load_table(self, &wf_schemas[i], error));
    if (self->source.zones.count == 0)
        return wf_fail(error, WF_BAD_WORLD, "%s has no zones", self->database->name);
    WF_TRY(make_grounds(self, threads, progress, error));
    WF_TRY(wf_check_stored(self->database->name, &self->source, error));
    WF_TRY(set_hash(self, error));
    wf_fill_blanks(&self->source.blueprint);
    WF_TRY(keep_as_written(self, error));
    return wf_warnings_load(self->database, &self->remarks, &self->source.blueprint, error);
}

wf_status wf_tables_load(wf_database *database, uint32_t threads, wf_progress progress, wf_blueprint *blueprint,
                         wf_error *error)
{
    loader self = {.database = database};
    self.remarks.arena = &self.source.blueprint.text;
    wf_status status = load(&self, threads, progress, error);
    sqlite3_finalize(self.find_map);
    for (size_t i = 0; i < self.maps.count; i++)
        wf_array_free(&self.maps.items[i].packed);
    wf_array_free(&self.maps);
    *blueprint = self.source.blueprint;
    self.source.blueprint = (wf_blueprint){0};
    wf_source_free(&self.source);
    wf_names_free(&self.waypoints);
    wf_ground_plans_free(&self.plans);
    wf_names_free(&self.zones);
    wf_names_free(&self.map_ids);
    wf_remarks_free(&self.remarks);
    return status;
}
