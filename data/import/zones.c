/* zones.csv or, without it, the folder's own maps. */
#include <string.h>

#include "core/text.h"
#include "data/import/atlas.h"
#include "data/import/cell.h"
#include "data/import/importer.h"

static const char *const reserved[] = {"cell_size", "origin_x", "origin_y", "diagonal", "walls",        "terrain",
                                       "heights",   "up",       "mirror_x", "bake",     "baked_radius", NULL};
static const wf_table_def zone_table = {&wf_schemas[WF_ZONES], reserved, false};

static void list_zone(wf_importer *self, const wf_listed_zone *zone)
{
    uint32_t index = (uint32_t)self->zones.count;
    if (wf_had_memory(&self->findings, wf_array_push(&self->zones, *zone)) && zone->def.name &&
        wf_names_find(&self->zone_names, zone->def.name) == WF_NONE)
        wf_had_memory(&self->findings, wf_names_add(&self->zone_names, zone->def.name, index));
}

static void name_map(wf_importer *self, wf_atlas *atlas, wf_listed_zone *zone, const char *file)
{
    const wf_map_format *format = wf_map_format_of(file);
    if (!format) {
        wf_report(&self->findings, WF_BAD_ROW, zone->where, "%s is not a map: its name must end in " WF_MAP_EXTENSIONS,
                  wf_quote(file).text);
    } else if (!format->read) {
        wf_report(&self->findings, WF_BAD_ROW, zone->where, "%s maps are not supported by this version", format->name);
    } else {
        char *path = wf_arena_text(&self->source->blueprint.text, file, strlen(file));
        for (char *slash = path; slash && zone->where.line > 0 && (slash = strchr(slash, '\\'));)
            *slash = '/'; /* as typed on Windows */
        zone->map_file = path ? wf_atlas_add(atlas, path) : WF_NONE;
        wf_had_memory(&self->findings, zone->map_file != WF_NONE);
    }
}

static void read_table(wf_importer *self, wf_atlas *atlas, const char *file)
{
    const uint32_t map = wf_schema_find(zone_table.schema, "map"), snap = wf_schema_find(zone_table.schema, "snap");
    wf_table table;
    wf_table_open(&table, &zone_table, &self->folder, file, &self->findings);
    while (wf_table_next(&table)) {
        if (!table.bad && table.header.column_of[map] != WF_NONE && !*wf_table_text(&table, map)) {
            wf_table_report(&table, WF_BAD_ROW, map,
                            "the zone needs a map file; zones of waypoints alone are not supported by this version");
            table.unsupported = true;
        }
        wf_any_def row;
        wf_table_parse(&table, &row, &self->source->blueprint.text);
        wf_listed_zone zone = {.def = row.zone,
                               .map_file = WF_NONE,
                               .where = wf_table_where(&table, map),
                               .bad = table.bad,
                               .measurable = !table.unsupported && wf_table_has(&table, snap)};
        if (wf_table_has(&table, map))
            name_map(self, atlas, &zone, wf_table_text(&table, map));
        list_zone(self, &zone);
    }
    self->zones_incomplete = table.incomplete;
    wf_table_close(&table);
}

/* The zone that a row with only this file and its name would give. */
static wf_status default_zone(const char *file, wf_arena *arena, wf_zone_def *def, wf_error *error)
{
    const wf_schema *schema = zone_table.schema;
    for (uint32_t i = 0; i < schema->field_count; i++)
        if (schema->fields[i].fallback)
            WF_TRY(wf_cell_parse(&schema->fields[i], schema->fields[i].fallback, def, arena, error));
    size_t length = (size_t)(wf_file_extension(file) - file);
    const char *name = wf_trim(file, &length);
    return wf_field_set_text(&schema->fields[WF_NAME_FIELD], def, name, length, arena, error);
}

static void list_map_file(wf_importer *self, wf_atlas *atlas, const char *file)
{
    wf_listed_zone zone = {.map_file = WF_NONE, .where = {file, 0, 0, NULL}, .measurable = true};
    wf_error problem;
    wf_status status = default_zone(file, &self->source->blueprint.text, &zone.def, &problem);
    wf_had_memory(&self->findings, status != WF_NO_MEMORY);
    uint32_t namesake = status == WF_OK ? wf_names_find(&self->zone_names, zone.def.name) : WF_NONE;
    if (status != WF_OK)
        wf_report(&self->findings, WF_BAD_ROW, zone.where, "the file cannot name a zone: %s", problem.message);
    else if (namesake != WF_NONE)
        wf_report(&self->findings, WF_BAD_ROW, zone.where, "the zone %s is already made from %s",
                  wf_quote(zone.def.name).text, wf_quote(self->zones.items[namesake].where.file).text);
    else
        name_map(self, atlas, &zone, file);
    list_zone(self, &zone);
}

static void report_maps(wf_importer *self, const wf_atlas *atlas)
{
    for (size_t i = 0; i < atlas->files.count; i++) {
        const wf_map_file *file = &atlas->files.items[i];
        const wf_map_problem *problem = file->problem;
        if (problem && file->status != WF_IO_ERROR)
            wf_report(&self->findings, file->status == WF_OK ? WF_REMARK : WF_BAD_ROW,
                      (wf_where){file->path, problem->line, problem->column, NULL}, "%s", problem->what.message);
        if (file->status == WF_OK && self->source->blueprint.grounds.items[file->ground]->area_count == 0)
            wf_report(&self->findings, WF_REMARK, (wf_where){file->path, 0, 0, NULL},
                      "the map has no floor; in a picture, floor is light and opaque");
    }
}

static void settle_zone(wf_importer *self, const wf_atlas *atlas, wf_listed_zone *zone)
{
    enum { LISTING_WORK = 100000 };
    wf_blueprint *blueprint = &self->source->blueprint;
    zone->id = WF_NONE;
    if (zone->map_file == WF_NONE)
        return;
    const wf_map_file *file = &atlas->files.items[zone->map_file];
    if (file->status == WF_IO_ERROR)
        wf_report(&self->findings, WF_BAD_ROW, zone->where, "%s%s", file->problem->what.message,
                  wf_afford_hint(self, LISTING_WORK) ? wf_folder_hint(&self->folder, file->path).text : "");
    else if (file->status != WF_OK && zone->where.line > 0)
        wf_report(&self->findings, WF_ORPHANED, zone->where, "its map %s cannot be used", wf_quote(file->path).text);
    if (file->status != WF_OK)
        return;
    zone->def.ground = file->ground;
    zone->ground = zone->measurable ? blueprint->grounds.items[file->ground] : NULL;
    if (!zone->bad && wf_had_memory(&self->findings, wf_array_push(&blueprint->zones, zone->def)))
        zone->id = (uint32_t)blueprint->zones.count - 1;
}

static void check_not_empty(wf_importer *self, const char *file)
{
    wf_where where = {file ? file : "", 0, 0, NULL};
    if (self->zones.count > 0) {
        if (self->source->blueprint.zones.count == 0 && self->findings.errors == 0)
            wf_report(&self->findings, WF_FATAL, where, "no zone is left to build");
    } else if (!self->zones_incomplete) {
        wf_report(&self->findings, WF_FATAL, where, "%s",
                  file ? "the table lists no zones"
                       : "the folder has no zones.csv and no " WF_MAP_EXTENSIONS
                         " file; maps in other folders must be listed in zones.csv");
        self->zones_incomplete = true;
    }
}

void wf_import_zones(wf_importer *importer, const char *file)
{
    wf_atlas atlas = {0};
    if (file)
        read_table(importer, &atlas, file);
    for (size_t i = 0; !file && !importer->zones_incomplete && i < importer->folder.entries.count; i++) {
        const wf_map_format *format = wf_map_format_of(importer->folder.entries.items[i]);
        if (format && !format->ambiguous)
            list_map_file(importer, &atlas, importer->folder.entries.items[i]);
    }
    if (wf_had_memory(&importer->findings, wf_atlas_load(&atlas, &importer->folder, importer->threads,
                                                         importer->progress, importer->source))) {
        for (size_t i = 0; i < importer->zones.count; i++)
            settle_zone(importer, &atlas, &importer->zones.items[i]);
        report_maps(importer, &atlas);
        check_not_empty(importer, file);
    }
    wf_atlas_free(&atlas);
}
