/* Named points become places. */
#include <stdio.h>
#include <string.h>

#include "core/text.h"
#include "data/import/tiled/marks.h"

wf_point wf_tile_position(const wf_importer *importer, const wf_listed_zone *zone, double x, double y)
{
    const wf_tiled_extras *extras = &importer->atlas.files.items[zone->map_file].tiled;
    const wf_grid_settings *grid = &zone->row.grid;
    return (wf_point){grid->origin_x + (x - extras->first_x) * grid->cell_size,
                      grid->origin_y + (y - extras->first_y) * grid->cell_size, 0};
}

bool wf_set_from_mark(wf_importer *importer, wf_table_id table, const char *column, const char *text, wf_any_def *row,
                      wf_error *problem)
{
    const wf_field *field = &wf_schemas[table].fields[wf_schema_find(&wf_schemas[table], column)];
    size_t length = strlen(text);
    if (field->type != WF_FIELD_TEXT)
        text = wf_trim(text, &length);
    const wf_status status = wf_field_set_text(field, row, text, length, &importer->source->blueprint.text, problem);
    wf_had_memory(&importer->findings, status != WF_NO_MEMORY);
    return status == WF_OK;
}

typedef struct found_point {
    wf_any_def row;
    bool is_shared; /* its name is another's too */
} found_point;
typedef WF_ARRAY(found_point) found_points;

static bool read_point(wf_importer *self, const wf_listed_zone *zone, const wf_tiled_mark *mark, wf_any_def *row,
                       wf_error *problem)
{
    const char *own = mark->values[WF_TILED_TAGS];
    const size_t size = strlen(mark->class_name) + strlen(own) + 2;
    char *tags = wf_arena_take(&self->source->blueprint.text, size);
    if (!wf_had_memory(&self->findings, tags != NULL))
        return false;
    (void)snprintf(tags, size, "%s;%s", mark->class_name, own);
    wf_row_clear(&wf_schemas[WF_PLACES], row);
    row->place.site = (wf_site){zone->id, wf_mark_position(self, zone, mark)};
    row->place.cited = (wf_citation){wf_tiled_file_of(self, zone)->path, mark->line};
    return wf_set_from_mark(self, WF_PLACES, "name", mark->name, row, problem) &&
           wf_set_from_mark(self, WF_PLACES, "tags", tags, row, problem) &&
           wf_is_near_floor(zone, row->place.site.at, problem);
}

/* A point may mark a lamp or a sound, so one that cannot be a place stops no build. */
static void find_points(wf_importer *self, const wf_listed_zone *zone, found_points *points)
{
    const wf_map_file *file = wf_tiled_file_of(self, zone);
    for (size_t i = 0; file && i < file->tiled.marks.count && points->count <= WF_MAX_PLACES; i++) {
        const wf_tiled_mark *mark = &file->tiled.marks.items[i];
        found_point point = {0};
        wf_error problem = {""};
        if (mark->is_warp)
            continue;
        if (read_point(self, zone, mark, &point.row, &problem))
            wf_had_memory(&self->findings, wf_array_push(points, point));
        else
            wf_report(&self->findings, WF_REMARK, (wf_where){file->path, mark->line, 0, NULL},
                      "left out: the point %s: %s", wf_quote(mark->name).text, problem.message);
    }
}

static void find_namesakes(wf_importer *self, const found_points *points)
{
    wf_names seen = {0};
    for (uint32_t i = 0; i < points->count; i++) {
        found_point *point = &points->items[i];
        const uint32_t other = wf_names_find(&seen, point->row.name);
        point->is_shared = other != WF_NONE || wf_names_find(&self->rolls[WF_PLACES].names, point->row.name) != WF_NONE;
        if (other != WF_NONE)
            points->items[other].is_shared = true;
        else
            wf_had_memory(&self->findings, wf_names_add(&seen, point->row.name, i));
    }
    wf_names_free(&seen);
}

/* "zone:name", and if that is taken too, with the point's position. */
static bool qualify_name(wf_importer *self, wf_any_def *row, wf_error *problem)
{
    const wf_names *taken = &self->rolls[WF_PLACES].names;
    const wf_site site = row->place.site;
    char name[2 * WF_MAX_NAME_BYTES + 64];
    const int used =
        snprintf(name, sizeof name, "%s:%s", self->source->blueprint.zones.items[site.zone].name, row->name);
    if (wf_names_find(taken, name) != WF_NONE)
        (void)snprintf(name + used, sizeof name - (size_t)used, ":%.15g,%.15g", site.at.x, site.at.y);
    return wf_set_from_mark(self, WF_PLACES, "name", name, row, problem);
}

static void add_point(wf_importer *self, found_point *point)
{
    wf_blueprint *blueprint = &self->source->blueprint;
    wf_any_def *row = &point->row;
    wf_error problem = {"there is already a place of that name"};
    if ((point->is_shared && !qualify_name(self, row, &problem)) ||
        wf_names_find(&self->rolls[WF_PLACES].names, row->name) != WF_NONE) {
        wf_report(&self->findings, WF_REMARK, (wf_where){row->place.cited.file, row->place.cited.line, 0, NULL},
                  "left out: the point %s: %s", wf_quote(row->name).text, problem.message);
        return;
    }
    wf_enrol(self, WF_PLACES, row->name, (uint32_t)blueprint->places.count);
    wf_had_memory(&self->findings, wf_array_push(&blueprint->places, row->place));
}

void wf_import_points(wf_importer *importer)
{
    found_points points = {0};
    for (size_t i = 0; i < importer->zones.count; i++)
        find_points(importer, &importer->zones.items[i], &points);
    find_namesakes(importer, &points);
    if (importer->source->blueprint.places.count + points.count > WF_MAX_PLACES)
        wf_report(&importer->findings, WF_FATAL, wf_whole_file(""),
                  "a world may have at most %u places, the points of Tiled maps included", WF_MAX_PLACES);
    else
        for (size_t i = 0; i < points.count; i++)
            add_point(importer, &points.items[i]);
    wf_array_free(&points);
}
