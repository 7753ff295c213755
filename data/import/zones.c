/* zones.csv or, without it, the folder's own maps. */
#include <string.h>

#include "core/hash.h"
#include "core/text.h"
#include "data/import/atlas.h"
#include "data/import/importer.h"
#include "data/import/unicode.h"
#include "data/store/grounds.h"
#include "data/store/packing.h"

static const wf_table_def zone_table = {.schema = &wf_schemas[WF_ZONES], .names_suffice = true};

static void list_zone(wf_importer *self, const wf_listed_zone *zone)
{
    uint32_t index = (uint32_t)self->zones.count;
    if (wf_had_memory(&self->findings, wf_array_push(&self->zones, *zone)) && zone->row.def.name &&
        wf_names_find(&self->zone_names, zone->row.def.name) == WF_NONE)
        wf_had_memory(&self->findings, wf_names_add(&self->zone_names, zone->row.def.name, index));
}

/* Reads the file if its name leaves the matter open. `is_map` is for a file that no table lists. */
static const wf_map_format *sniff_format(wf_importer *self, const char *file, bool *is_map)
{
    const wf_map_format *format = wf_map_format_of(file);
    *is_map = format != NULL;
    if (!format || !format->ambiguous)
        return format;
    wf_bytes bytes = {0};
    const wf_status status = wf_folder_read(&self->folder, file, &bytes, NULL);
    wf_had_memory(&self->findings, status != WF_NO_MEMORY);
    if (status == WF_OK)
        format = wf_map_format_in(file, &bytes);
    *is_map = status == WF_OK && (wf_format_is_tiled(format) || wf_is_navmesh(&bytes));
    wf_array_free(&bytes);
    return format;
}

static const char *keep_path(wf_importer *self, const wf_listed_zone *zone, const char *file)
{
    char *path = wf_arena_text(&self->source->blueprint.text, file, strlen(file));
    for (char *slash = path; slash && zone->where.line > 0 && (slash = strchr(slash, '\\'));)
        *slash = '/'; /* as typed on Windows */
    return path;
}

/* NULL, with the reason reported, unless the file can be read as a map. */
static const wf_map_format *find_format(wf_importer *self, wf_listed_zone *zone, const char *file)
{
    const wf_map_format *format = wf_map_format_of(file);
    if (!format) {
        wf_report(&self->findings, WF_BAD_ROW, zone->where, "%s is not a map: its name must end in " WF_MAP_EXTENSIONS,
                  wf_quote(file).text);
        return NULL;
    }
    const char *path = format->syntax == WF_SYNTAX_JSON ? keep_path(self, zone, file) : NULL;
    bool is_map;
    if (path)
        format = sniff_format(self, path, &is_map);
    zone->is_tiled = wf_format_is_tiled(format);
    return format;
}

static void name_map(wf_importer *self, wf_atlas *atlas, wf_listed_zone *zone, const char *file)
{
    const char *path = keep_path(self, zone, file);
    const char **overlays = zone->row.recipe.overlays;
    bool kept = path != NULL;
    for (wf_overlay overlay = 0; kept && overlay < WF_OVERLAY_COUNT; overlay++)
        kept = (overlays[overlay] = keep_path(self, zone, overlays[overlay])) != NULL;
    zone->map_file = kept ? wf_atlas_add(atlas, path, &zone->row) : WF_NONE;
    wf_had_memory(&self->findings, zone->map_file != WF_NONE);
}

static void read_row(wf_importer *self, wf_atlas *atlas, wf_table *table)
{
    const wf_schema *schema = zone_table.schema;
    const uint32_t map = wf_schema_find(schema, "map");
    wf_any_def row;
    wf_table_parse(table, &row, &self->source->blueprint.text);
    const char *path = wf_table_text(table, map);
    wf_listed_zone zone = {.row = row.zone,
                           .id = WF_NONE,
                           .map_file = WF_NONE,
                           .where = wf_table_where(table, map),
                           .is_graph = wf_table_has(table, map) && !*path};
    for (wf_overlay overlay = 0; overlay < WF_OVERLAY_COUNT; overlay++)
        zone.overlay_wheres[overlay] = wf_table_where(table, wf_schema_find(schema, wf_overlay_name(overlay)));
    if (!*wf_table_text(table, wf_schema_find(schema, "snap")))
        wf_scale_default_snap(&zone.row);
    const wf_map_format *format = wf_table_has(table, map) && *path ? find_format(self, &zone, path) : NULL;
    if (zone.is_graph)
        wf_check_zone_columns(table, WF_KIND_GRAPH, &zone.row);
    else if (format &&
             wf_check_zone_columns(table, wf_format_is_grid(format) ? WF_KIND_GRID : WF_KIND_NAVMESH, &zone.row))
        name_map(self, atlas, &zone, path);
    zone.bad = table->bad;
    zone.measurable = wf_table_has(table, wf_schema_find(schema, "cell_size")) &&
                      wf_table_has(table, wf_schema_find(schema, "snap")) &&
                      wf_table_has(table, wf_schema_find(schema, "origin_x")) &&
                      wf_table_has(table, wf_schema_find(schema, "origin_y"));
    list_zone(self, &zone);
}

static void read_table(wf_importer *self, wf_atlas *atlas, const char *file)
{
    wf_table table;
    wf_table_open(&table, &zone_table, &self->folder, file, &self->findings);
    while (wf_table_next(&table))
        read_row(self, atlas, &table);
    self->rolls[WF_ZONES].incomplete = table.incomplete;
    wf_table_close(&table);
}

/* The zone that a row with only this file and its name would give. */
static wf_status default_zone(const char *file, wf_arena *arena, wf_zone_row *row, wf_error *error)
{
    wf_any_def blank;
    wf_row_clear(zone_table.schema, &blank);
    *row = blank.zone;
    file = wf_compose(file, arena);
    if (!file)
        return wf_fail_memory(error);
    size_t length = (size_t)(wf_file_extension(file) - file);
    const char *name = wf_trim(file, &length);
    return wf_field_set_text(&zone_table.schema->fields[WF_NAME_FIELD], row, name, length, arena, error);
}

static void list_map_file(wf_importer *self, wf_atlas *atlas, const char *file)
{
    wf_listed_zone zone = {.id = WF_NONE, .map_file = WF_NONE, .where = {file, 0, 0, NULL}, .measurable = true};
    wf_error problem;
    wf_status status = default_zone(file, &self->source->blueprint.text, &zone.row, &problem);
    wf_had_memory(&self->findings, status != WF_NO_MEMORY);
    uint32_t namesake = status == WF_OK ? wf_names_find(&self->zone_names, zone.row.def.name) : WF_NONE;
    if (status != WF_OK)
        wf_report(&self->findings, WF_BAD_ROW, zone.where, "the file cannot name a zone: %s", problem.message);
    else if (namesake != WF_NONE)
        wf_report(&self->findings, WF_BAD_ROW, zone.where, "the zone %s is already made from %s",
                  wf_quote(zone.row.def.name).text, wf_quote(self->zones.items[namesake].where.file).text);
    else if (find_format(self, &zone, file))
        name_map(self, atlas, &zone, file);
    list_zone(self, &zone);
}

static bool is_map_file(wf_importer *self, const char *file)
{
    bool is_map;
    sniff_format(self, file, &is_map);
    return is_map;
}

/* A file that is read by several recipes may have the same to say each time. */
static void report_once(wf_importer *self, wf_names *told, wf_gravity verdict, wf_where where, const char *message)
{
    wf_digest key = wf_digest_of(message, strlen(message), wf_hash_text(where.line, where.file));
    if (wf_names_find(told, key.text) != WF_NONE)
        return;
    const char *kept = wf_arena_text(&self->findings.text, key.text, strlen(key.text));
    wf_had_memory(&self->findings, kept && wf_names_add(told, kept, 0));
    wf_report(&self->findings, verdict, where, "%s", message);
}

static const char *path_at_fault(const wf_map_file *file)
{
    if (file->tiled.faulty_file)
        return file->tiled.faulty_file;
    return file->at_fault < WF_OVERLAY_COUNT ? file->recipe.overlays[file->at_fault] : file->path;
}

static void report_maps(wf_importer *self, const wf_atlas *atlas)
{
    wf_names told = {0};
    for (size_t i = 0; i < self->zones.count; i++) {
        const wf_listed_zone *zone = &self->zones.items[i];
        if (zone->map_file == WF_NONE)
            continue;
        const wf_map_file *file = &atlas->files.items[zone->map_file];
        const wf_map_problem *problem = file->problem;
        const wf_where whole = {file->path, 0, 0, NULL};
        if (problem && file->status != WF_IO_ERROR)
            report_once(self, &told, file->status == WF_OK ? WF_REMARK : WF_BAD_ROW,
                        (wf_where){path_at_fault(file), problem->line, problem->column, NULL}, problem->what.message);
        if (file->status != WF_OK)
            continue;
        if (file->extras.note)
            report_once(self, &told, WF_ASIDE, whole, file->extras.note);
        if (self->source->blueprint.grounds.items[zone->row.def.ground]->area_count == 0)
            report_once(self, &told, WF_REMARK, whole,
                        zone->is_tiled ? "the map has no floor"
                                       : "the map has no floor; in a picture, floor is light and opaque");
        for (size_t k = 0; k < file->tiled.doubts.count; k++) {
            const wf_tiled_doubt *doubt = &file->tiled.doubts.items[k];
            report_once(self, &told, WF_REMARK, (wf_where){file->path, doubt->line, 0, NULL}, doubt->message);
        }
        if (file->tiled.nothing_blocks)
            report_once(self, &told, WF_ASIDE, whole,
                        "every tile is floor; for walls, paint a layer called \"Collision\" or give tiles the property "
                        "\"collides\"");
    }
    for (const wf_map_file *file = atlas->files.items; file && file < atlas->files.items + atlas->files.count; file++) {
        const char *picture = file->recipe.overlays[WF_OVERLAY_TERRAIN];
        if (file->status == WF_OK && file->map.kind == WF_KIND_GRID && *picture)
            wf_check_colours(self, &self->source->maps.items[file->index], picture);
    }
    wf_names_free(&told);
}

/* The origin that was given is that of tile (0, 0), and an infinite map may begin anywhere. */
static void move_to_first_tile(wf_importer *self, wf_listed_zone *zone, const wf_tiled_extras *tiled)
{
    wf_grid_settings *grid = &zone->row.grid;
    const double x = grid->origin_x + tiled->first_x * grid->cell_size,
                 y = grid->origin_y + tiled->first_y * grid->cell_size;
    if (fmax(fabs(x), fabs(y)) > WF_MAX_COORDINATE) {
        wf_report(&self->findings, WF_FATAL, zone->where, "the map begins more than %g from zero", WF_MAX_COORDINATE);
        return;
    }
    grid->origin_x = x;
    grid->origin_y = y;
}

/* False, with the reason reported, if any ground cannot be made. */
static bool make_grounds(wf_importer *self, const wf_atlas *atlas)
{
    wf_source *source = self->source;
    wf_ground_plans plans = {0};
    wf_status status = WF_OK;
    for (size_t i = 0; status == WF_OK && i < self->zones.count; i++) {
        wf_listed_zone *zone = &self->zones.items[i];
        zone->row.def.map = zone->map_file == WF_NONE ? WF_NONE : atlas->files.items[zone->map_file].index;
        if (zone->row.def.map != WF_NONE)
            move_to_first_tile(self, zone, &atlas->files.items[zone->map_file].tiled);
        if (zone->row.def.map != WF_NONE && !wf_ground_plans_add(&plans, &zone->row))
            status = WF_NO_MEMORY;
    }
    uint32_t bad_map = WF_NONE;
    wf_error problem;
    if (status == WF_OK)
        status = wf_ground_plans_make(&plans, &source->maps, self->threads, self->progress, &source->blueprint,
                                      &bad_map, &problem);
    wf_ground_plans_free(&plans);
    if (wf_had_memory(&self->findings, status != WF_NO_MEMORY) && status != WF_OK)
        wf_report(&self->findings, WF_FATAL, (wf_where){source->maps.items[bad_map].file, 0, 0, NULL},
                  "the map cannot be used: %s", problem.message);
    return status == WF_OK;
}

void wf_admit_zone(wf_importer *importer, wf_listed_zone *zone)
{
    wf_source *source = importer->source;
    if (!zone->row.def.cited.file) {
        zone->row.def.cited.file = wf_arena_text(&source->blueprint.text, zone->where.file, strlen(zone->where.file));
        wf_had_memory(&importer->findings, zone->row.def.cited.file != NULL);
    }
    zone->ground = zone->measurable ? source->blueprint.grounds.items[zone->row.def.ground] : NULL;
    if (!zone->bad && wf_had_memory(&importer->findings, wf_array_push(&source->zones, zone->row) &&
                                                             wf_array_push(&source->blueprint.zones, zone->row.def)))
        zone->id = (uint32_t)source->zones.count - 1;
}

static void settle_zone(wf_importer *self, const wf_atlas *atlas, wf_listed_zone *zone)
{
    enum { LISTING_WORK = 100000 };
    if (zone->map_file == WF_NONE)
        return;
    const wf_map_file *file = &atlas->files.items[zone->map_file];
    if (file->status == WF_IO_ERROR)
        wf_report(&self->findings, WF_BAD_ROW,
                  file->at_fault < WF_OVERLAY_COUNT ? zone->overlay_wheres[file->at_fault] : zone->where, "%s%s",
                  file->problem->what.message,
                  wf_afford_hint(self, LISTING_WORK) ? wf_folder_hint(&self->folder, path_at_fault(file)).text : "");
    else if (file->status != WF_OK && zone->where.line > 0)
        wf_report(&self->findings, WF_ORPHANED, zone->where, "its map %s cannot be used",
                  wf_quote(path_at_fault(file)).text);
    else if (file->tiled.faulty_file)
        wf_report(&self->findings, WF_ORPHANED, zone->where, "the map needs %s, which cannot be used",
                  wf_quote(path_at_fault(file)).text);
    if (file->status != WF_OK)
        return;
    wf_admit_zone(self, zone);
    if (zone->id != WF_NONE)
        wf_import_connections(self, zone, &file->extras);
}

void wf_close_zones(wf_importer *importer)
{
    const wf_listed_zone *zones = importer->zones.items;
    for (size_t i = 0; i < importer->zones.count; i++)
        wf_enrol(importer, WF_ZONES, zones[i].row.def.name, zones[i].id == WF_NONE ? WF_LEFT_OUT : zones[i].id);
    if (importer->zones.count > 0 && importer->source->zones.count == 0 && importer->findings.errors == 0)
        wf_report(&importer->findings, WF_FATAL, wf_whole_file(zones->where.line > 0 ? zones->where.file : ""),
                  "no zone is left to build");
}

static void check_not_empty(wf_importer *self, const char *file)
{
    wf_where where = {file ? file : "", 0, 0, NULL};
    if (self->zones.count == 0 && !self->rolls[WF_ZONES].incomplete) {
        wf_report(&self->findings, WF_FATAL, where, "%s",
                  file ? "the table lists no zones"
                       : "the folder has no zones.csv and no " WF_MAP_EXTENSIONS
                         " file; maps in other folders must be listed in zones.csv");
        self->rolls[WF_ZONES].incomplete = true;
    }
}

void wf_import_zones(wf_importer *importer, const char *file)
{
    wf_atlas *atlas = &importer->atlas;
    if (file)
        read_table(importer, atlas, file);
    for (size_t i = 0; !file && !importer->rolls[WF_ZONES].incomplete && i < importer->folder.entries.count; i++)
        if (is_map_file(importer, importer->folder.entries.items[i]))
            list_map_file(importer, atlas, importer->folder.entries.items[i]);
    if (wf_had_memory(&importer->findings,
                      wf_atlas_load(atlas, &importer->folder, &importer->terrain_ids, importer->threads,
                                    importer->progress, &importer->source->maps)) &&
        make_grounds(importer, atlas)) {
        for (size_t i = 0; i < importer->zones.count; i++)
            settle_zone(importer, atlas, &importer->zones.items[i]);
        report_maps(importer, atlas);
        check_not_empty(importer, file);
    }
}
