/* waypoints.csv, and the zones that are made of it. */
#include "core/text.h"
#include "data/import/importer.h"
#include "tables/graphs.h"

static const wf_table_def waypoint_table = {.schema = &wf_schemas[WF_WAYPOINTS]};

/* A bad waypoint, or a graph's, waits until all the others are known. */
typedef struct waiting_row {
    const char *name;
    uint32_t line;
} waiting_row;

typedef struct reader {
    wf_importer *importer;
    wf_table table;
    WF_ARRAY(waiting_row) rows;
    wf_graph_points points; /* in listed zones, and numbered by `rows` */
    wf_names spoilt;        /* the graphs that have a bad waypoint */
} reader;

static void add_waypoint(wf_importer *self, wf_waypoint_def def)
{
    wf_blueprint *blueprint = &self->source->blueprint;
    if (wf_had_memory(&self->findings, wf_array_push(&blueprint->waypoints, def)))
        wf_enrol(self, WF_WAYPOINTS, def.name, (uint32_t)blueprint->waypoints.count - 1);
}

static void read_row(reader *self)
{
    wf_importer *importer = self->importer;
    wf_table *table = &self->table;
    wf_any_def row;
    wf_table_parse(table, &row, &importer->source->blueprint.text);
    const uint32_t zone =
        wf_names_find(&importer->zone_names, wf_table_text(table, wf_schema_find(waypoint_table.schema, "zone")));
    const bool in_graph = zone != WF_NONE && importer->zones.items[zone].is_graph;
    if (!in_graph)
        wf_import_sites(importer, table, &row);
    if (!in_graph && !table->bad) {
        add_waypoint(importer, row.waypoint);
        return;
    }
    const wf_graph_point point = {{zone, row.waypoint.site.at}, (uint32_t)self->rows.count};
    if (!wf_had_memory(table->findings, wf_array_push(&self->rows, (waiting_row){row.name, table->line})) || !in_graph)
        return;
    if (!table->bad) {
        wf_had_memory(table->findings, wf_array_push(&self->points, point));
    } else if (wf_names_find(&self->spoilt, importer->zones.items[zone].row.def.name) == WF_NONE) {
        wf_had_memory(table->findings, wf_names_add(&self->spoilt, importer->zones.items[zone].row.def.name, 0));
    }
}

static wf_where where_is(const reader *self, const wf_graph_point *point, const char *field)
{
    wf_where where = wf_table_where(&self->table, wf_schema_find(waypoint_table.schema, field));
    where.line = self->rows.items[point->number].line;
    return where;
}

/* Moves the sound points to the front, and counts them. */
static size_t sift(const reader *self, wf_graph_point *points, size_t count, const char *zone)
{
    const uint32_t axes = wf_graph_axes(points, count);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (axes == 3 && isnan(points[i].site.at.z)) {
            wf_report(self->table.findings, WF_BAD_ROW, where_is(self, &points[i], "z"),
                      "other waypoints of %s have a z, so this one needs it too", wf_quote(zone).text);
        } else if (kept > 0 && wf_graph_points_coincide(&points[kept - 1], &points[i])) {
            const waiting_row *other = &self->rows.items[points[kept - 1].number];
            wf_report(self->table.findings, WF_BAD_ROW, where_is(self, &points[i], "x"),
                      "%s, on line %u, is on the same spot; a graph's waypoints are told apart by their positions",
                      wf_quote(other->name).text, other->line);
        } else {
            points[kept++] = points[i];
        }
    }
    return kept;
}

static void make_graph(const reader *self, wf_listed_zone *zone, wf_graph_point *points, size_t count)
{
    wf_importer *importer = self->importer;
    const size_t kept = sift(self, points, count, zone->row.def.name);
    if (!wf_had_memory(&importer->findings,
                       wf_graph_add_ground(&importer->source->blueprint, points, kept, &zone->row.def)))
        return;
    /* A position may be at the waypoint that is missing. That stops a strict build already. */
    if (!importer->findings.lenient && (kept < count || wf_names_find(&self->spoilt, zone->row.def.name) != WF_NONE))
        zone->measurable = false;
    zone->measurable &= !self->table.incomplete;
    wf_admit_zone(importer, zone);
    for (size_t i = 0; i < kept; i++) {
        if (zone->id == WF_NONE)
            wf_report(&importer->findings, WF_ORPHANED, where_is(self, &points[i], "zone"),
                      "its zone %s cannot be used", wf_quote(zone->row.def.name).text);
        else
            add_waypoint(importer,
                         (wf_waypoint_def){self->rows.items[points[i].number].name,
                                           {zone->id, points[i].site.at},
                                           {self->table.cited_file, self->rows.items[points[i].number].line}});
    }
}

static void make_graphs(reader *self)
{
    wf_importer *importer = self->importer;
    wf_graph_points_sort(&self->points);
    size_t first = 0;
    for (uint32_t i = 0; i < importer->zones.count; i++) {
        wf_listed_zone *zone = &importer->zones.items[i];
        if (first < self->points.count && self->points.items[first].site.zone == i) {
            const size_t count = wf_graph_size(&self->points, first);
            make_graph(self, zone, self->points.items + first, count);
            first += count;
        } else if (zone->is_graph && !zone->bad) {
            const bool explained = self->table.incomplete || self->table.header.missing ||
                                   wf_names_find(&self->spoilt, zone->row.def.name) != WF_NONE;
            wf_report(&importer->findings, explained ? WF_ORPHANED : WF_BAD_ROW, zone->where,
                      "the zone needs a map file, or else rows in waypoints.csv");
        }
    }
}

void wf_import_waypoints(wf_importer *importer, const char *file)
{
    reader self = {.importer = importer, .table = {.findings = &importer->findings, .ended = true}};
    if (file)
        wf_table_open(&self.table, &waypoint_table, &importer->folder, file, &importer->findings);
    while (wf_table_next(&self.table))
        read_row(&self);
    make_graphs(&self);
    wf_close_zones(importer);
    for (size_t i = 0; i < self.rows.count; i++)
        wf_enrol(importer, WF_WAYPOINTS, self.rows.items[i].name, WF_LEFT_OUT);
    importer->rolls[WF_WAYPOINTS].incomplete = self.table.incomplete;
    wf_array_free(&self.rows);
    wf_array_free(&self.points);
    wf_names_free(&self.spoilt);
    wf_table_close(&self.table);
}
