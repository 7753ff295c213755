/* Warps become links. */
#include <stdio.h>
#include <string.h>

#include "core/text.h"
#include "data/import/tiled/destinations.h"
#include "tables/decimal.h"

typedef struct warp_tile {
    uint32_t area;
    double off_centre;
    wf_point at;
} warp_tile;

typedef struct warp_work {
    wf_importer *importer;
    wf_gazetteer gazetteer;
    const wf_listed_zone *zone;
    const wf_tiled_mark *mark;
    wf_where where;
    WF_ARRAY(warp_tile) tiles; /* its floor, area by area and from the middle outwards */
} warp_work;

static int by_area_and_middle(const void *left, const void *right)
{
    const warp_tile *a = left, *b = right;
    const double keys[] = {(double)a->area - b->area, a->off_centre - b->off_centre, a->at.y - b->at.y,
                           a->at.x - b->at.x};
    for (size_t i = 0; i < WF_COUNT_OF(keys); i++)
        if (keys[i] != 0)
            return keys[i] < 0 ? -1 : 1;
    return 0;
}

static void list_floor(warp_work *self)
{
    const wf_tiled_mark *mark = self->mark;
    const wf_ground *ground = self->zone->ground;
    self->tiles.count = 0;
    for (int32_t y = mark->min_y; y <= mark->max_y; y++)
        for (int32_t x = mark->min_x; x <= mark->max_x; x++) {
            const wf_point at = wf_tile_position(self->importer, self->zone, x, y);
            const double across = 2.0 * x - mark->min_x - mark->max_x, down = 2.0 * y - mark->min_y - mark->max_y;
            wf_spot spot;
            if (ground->kind->locate(ground, at, 0, &spot))
                wf_had_memory(&self->importer->findings,
                              wf_array_push(&self->tiles, (warp_tile){spot.area, across * across + down * down, at}));
        }
    if (self->tiles.count > 0)
        qsort(self->tiles.items, self->tiles.count, sizeof *self->tiles.items, by_area_and_middle);
}

static bool set_term(const warp_work *self, const char *column, const char *text, wf_any_def *row, wf_error *problem)
{
    const wf_field *field = &wf_schemas[WF_LINKS].fields[wf_schema_find(&wf_schemas[WF_LINKS], column)];
    wf_error cause;
    double value;
    if (!*text)
        return true;
    wf_error_set(&cause, "%s is not a number", wf_quote(text).text);
    if (wf_field_is_text(field) ? wf_set_from_mark(self->importer, WF_LINKS, column, text, row, &cause)
                                : wf_decimal_parse(text, strlen(text), '.', &value) &&
                                      wf_field_set_number(field, row, value, &cause) == WF_OK)
        return true;
    wf_error_set(problem, "its %s: %s", column, cause.message);
    return false;
}

static bool check_requires(const warp_work *self, const char *condition, wf_error *problem)
{
    uint32_t id;
    wf_error cause;
    const wf_status status = wf_condition_compile(&self->importer->rules.conditions, condition, &id, &cause);
    if (wf_had_memory(&self->importer->findings, status != WF_NO_MEMORY) && status != WF_OK)
        wf_error_set(problem, "its requires: %s", cause.message);
    return status == WF_OK;
}

/* A name that is too long is left for the links' reader to make. */
static bool set_terms(const warp_work *self, wf_any_def *row, wf_error *problem)
{
    enum { ROOM_FOR_NUMBER = 16 };
    const char *const *values = self->mark->values;
    char name[WF_MAX_NAME_BYTES - ROOM_FOR_NUMBER];
    if (!*self->mark->name ||
        snprintf(name, sizeof name, "%s:%s", self->zone->row.def.name, self->mark->name) >= (int)sizeof name)
        name[0] = '\0';
    row->link.kind = "warp";
    row->link.cited = (wf_citation){self->where.file, self->where.line};
    return set_term(self, "name", name, row, problem) && set_term(self, "kind", values[WF_TILED_KIND], row, problem) &&
           set_term(self, "cost", values[WF_TILED_COST], row, problem) &&
           set_term(self, "price", values[WF_TILED_PRICE], row, problem) &&
           set_term(self, "data", values[WF_TILED_DATA], row, problem) &&
           set_term(self, "requires", values[WF_TILED_REQUIRES], row, problem) &&
           check_requires(self, row->link.condition, problem);
}

/* The centres of its first and last tiles. */
static void find_extent(const warp_work *self, wf_point *min, wf_point *max)
{
    *min = wf_tile_position(self->importer, self->zone, self->mark->min_x, self->mark->min_y);
    *max = wf_tile_position(self->importer, self->zone, self->mark->max_x, self->mark->max_y);
}

/* The game will still take whoever steps on a warp that is left out, so its tiles are shut to everyone. */
static void shut_warp(const warp_work *self)
{
    wf_importer *importer = self->importer;
    wf_blueprint *blueprint = &importer->source->blueprint;
    wf_region_def region = {
        .condition = "0 > 1", .zone = self->zone->id, .cited = {self->where.file, self->where.line}};
    find_extent(self, &region.min, &region.max);
    region.min.z = -INFINITY;
    region.max.z = INFINITY;
    char name[WF_MAX_NAME_BYTES];
    const char *zone = self->zone->row.def.name;
    const int length = snprintf(name, sizeof name, "broken warp %s:%.15g,%.15g",
                                strlen(zone) < sizeof name / 2 ? zone : "", region.min.x, region.min.y);
    region.name = wf_arena_text(&blueprint->text, name, (size_t)length);
    if (blueprint->regions.count >= WF_MAX_REGION_ROWS)
        wf_report(&importer->findings, WF_FATAL, self->where,
                  "the warp cannot be left out after all: there are too many");
    else
        wf_had_memory(&importer->findings, region.name && wf_array_push(&blueprint->regions, region));
}

static void remark_on_move(const warp_work *self, const wf_listed_zone *zone, wf_point at, const char *verb)
{
    const wf_ground *ground = zone->ground;
    wf_spot spot;
    if (ground->kind->id == WF_KIND_GRID && !ground->kind->locate(ground, at, 0, &spot) &&
        ground->kind->locate(ground, at, zone->row.def.snap, &spot))
        wf_report(&self->importer->findings, WF_REMARK, self->where,
                  "the warp %s %s at (%.10g, %.10g), off the floor of %s, and that end moves to (%.10g, %.10g)",
                  wf_quote(self->mark->name).text, verb, at.x, at.y, wf_quote(zone->row.def.name).text, spot.at.x,
                  spot.at.y);
}

/* One for each area that the warp has floor in, since no walk joins them. */
static void add_links(const warp_work *self, wf_link_def link)
{
    wf_importer *importer = self->importer;
    wf_point min, max;
    find_extent(self, &min, &max);
    memcpy(link.trigger_box, (double[]){min.x, min.y, max.x, max.y}, sizeof link.trigger_box);
    for (size_t i = 0; i < self->tiles.count && importer->connections.count <= WF_MAX_LINKS; i++) {
        const warp_tile *tile = &self->tiles.items[i];
        link.from.at = tile->at;
        if (i == 0 || self->mark->per_tile || tile[-1].area != tile->area)
            wf_had_memory(&importer->findings, wf_array_push(&importer->connections, link));
    }
}

static void import_warp(warp_work *self)
{
    wf_importer *importer = self->importer;
    wf_any_def row;
    wf_row_clear(&wf_schemas[WF_LINKS], &row);
    wf_link_def *link = &row.link;
    link->from = (wf_site){self->zone->id, wf_mark_position(importer, self->zone, self->mark)};
    list_floor(self);
    wf_gravity verdict;
    wf_error problem = {""};
    const wf_listed_zone *to =
        wf_find_destination(&self->gazetteer, self->zone, self->mark, &link->to.at, &verdict, &problem);
    if (!to || !set_terms(self, &row, &problem) ||
        (self->tiles.count == 0 && !wf_is_near_floor(self->zone, link->from.at, &problem))) {
        wf_report(&importer->findings, verdict, self->where, "the warp %s: %s", wf_quote(self->mark->name).text,
                  problem.message);
        if (self->tiles.count > 0)
            shut_warp(self);
        return;
    }
    link->to.zone = to->id;
    remark_on_move(self, to, link->to.at, "arrives");
    add_links(self, *link);
    if (self->tiles.count == 0) { /* a door in a wall, which nobody can step on by chance */
        remark_on_move(self, self->zone, link->from.at, "begins");
        wf_had_memory(&importer->findings, wf_array_push(&importer->connections, *link));
    }
}

void wf_import_warps(wf_importer *importer)
{
    warp_work self = {.importer = importer, .gazetteer.importer = importer};
    bool filled = false;
    for (size_t zone = 0; zone < importer->zones.count; zone++) {
        self.zone = &importer->zones.items[zone];
        const wf_map_file *file = wf_tiled_file_of(importer, self.zone);
        for (size_t i = 0; file && i < file->tiled.marks.count && importer->connections.count <= WF_MAX_LINKS; i++) {
            if (!filled)
                wf_gazetteer_fill(&self.gazetteer);
            filled = true;
            self.mark = &file->tiled.marks.items[i];
            self.where = (wf_where){file->path, self.mark->line, 0, NULL};
            if (self.mark->is_warp)
                import_warp(&self);
        }
    }
    wf_gazetteer_free(&self.gazetteer);
    wf_array_free(&self.tiles);
}
