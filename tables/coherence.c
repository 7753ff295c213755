#include "tables/coherence.h"

#include <math.h>

#include "core/error.h"
#include "core/text.h"
#include "tables/graphs.h"
#include "tables/rules.h"

/* Only the first failure is kept. */
typedef struct checker {
    const char *file;
    wf_source *source;
    wf_table_id table;
    const char *row;
    wf_status status;
    wf_error *error;
} checker;

wf_status wf_fail_in_row(const char *file, const wf_schema *schema, const char *row, uint32_t field,
                         const char *problem, wf_error *error)
{
    return wf_fail(error, WF_BAD_WORLD, "%s%stable %s, row %s, column %s: %s", file, *file ? ": " : "", schema->name,
                   wf_quote(row ? row : "").text, schema->fields[field].name, problem);
}

static void refuse_field(void *context, uint32_t field, const char *message)
{
    checker *self = context;
    if (self->status == WF_OK)
        self->status = wf_fail_in_row(self->file, &wf_schemas[self->table], self->row, field, message, self->error);
}

static void refuse(checker *self, wf_table_id table, const char *row, const char *field, const char *message)
{
    self->table = table;
    self->row = row;
    refuse_field(self, wf_schema_find(&wf_schemas[table], field), message);
}

static bool had_memory(checker *self, bool allocated)
{
    if (!allocated)
        self->status = wf_fail_memory(self->error);
    return allocated;
}

static void add_graphs(checker *self, wf_graph_points *points)
{
    wf_blueprint *blueprint = &self->source->blueprint;
    for (uint32_t i = 0; i < blueprint->waypoints.count; i++) {
        const wf_site site = blueprint->waypoints.items[i].site;
        if (blueprint->zones.items[site.zone].map == WF_NONE &&
            !had_memory(self, wf_array_push(points, (wf_graph_point){site, i})))
            return;
    }
    wf_graph_points_sort(points);
    for (size_t i = 1; i < points->count; i++)
        if (wf_graph_points_coincide(&points->items[i - 1], &points->items[i]))
            refuse(self, WF_WAYPOINTS, blueprint->waypoints.items[points->items[i].number].name, "x",
                   "another waypoint of the graph is on this spot");
    size_t first = 0;
    for (uint32_t i = 0; self->status == WF_OK && i < blueprint->zones.count; i++) {
        wf_zone_def *zone = &blueprint->zones.items[i];
        if (first < points->count && points->items[first].site.zone == i) {
            const size_t count = wf_graph_size(points, first);
            had_memory(self, wf_graph_add_ground(blueprint, points->items + first, count, zone));
            first += count;
        } else if (zone->map == WF_NONE) {
            refuse(self, WF_ZONES, zone->name, "map", "the zone has no map and no waypoints");
        }
    }
}

static const wf_ground *ground_of(const checker *self, uint32_t zone)
{
    const wf_blueprint *blueprint = &self->source->blueprint;
    return blueprint->grounds.items[blueprint->zones.items[zone].ground];
}

static void check_heights(checker *self, const wf_schema *schema, const void *row)
{
    for (uint32_t i = 0; i < schema->stored_count; i++) {
        if (schema->fields[i].type != WF_FIELD_SITE || wf_field_is_default(&schema->fields[i], row))
            continue;
        const wf_site site = WF_FIELD_OF(row, &schema->fields[i], wf_site);
        const wf_ground *ground = ground_of(self, site.zone);
        const bool flat = ground->axes == 2;
        if (flat ? wf_filled_in(site.at).z != 0 : isnan(site.at.z) && wf_needs_z(ground))
            refuse_field(self, i + WF_SITE_FIELDS - 1,
                         flat ? "it must be 0 in a flat zone" : "it must be a number in a zone with three axes");
    }
}

static void check_named_rows(checker *self)
{
    static const wf_table_id tables[] = {WF_LINKS, WF_PLACES, WF_REGIONS, WF_WAYPOINTS};
    wf_rules rules = {.complain = refuse_field, .context = self};
    for (size_t i = 0; i < WF_COUNT_OF(tables); i++) {
        const wf_schema *schema = &wf_schemas[self->table = tables[i]];
        const void *row;
        for (size_t index = 0; self->status == WF_OK && (row = schema->row(self->source, index)); index++) {
            self->row = WF_FIELD_OF(row, schema->fields, const char *);
            wf_rules_check(&rules, schema, row);
            check_heights(self, schema, row);
        }
    }
    had_memory(self, !rules.out_of_memory);
    wf_rules_free(&rules);
}

static void check_grid_settings(checker *self)
{
    const wf_schema *schema = &wf_schemas[WF_ZONES];
    for (uint32_t i = 0; i < self->source->zones.count; i++) {
        const wf_zone_row *zone = &self->source->zones.items[i];
        for (const wf_field *field = schema->fields; field < schema->fields + schema->stored_count; field++)
            if (field->offset >= offsetof(wf_zone_row, grid) && ground_of(self, i)->kind->id != WF_KIND_GRID &&
                !wf_field_is_default(field, zone))
                refuse(self, WF_ZONES, zone->def.name, field->name, "the column is for grids");
    }
}

static void check_regions_and_roads(checker *self)
{
    const wf_blueprint *blueprint = &self->source->blueprint;
    wf_error problem;
    for (size_t i = 0; i < blueprint->regions.count; i++) {
        const wf_region_def *region = &blueprint->regions.items[i];
        if (ground_of(self, region->zone)->axes == 2 && (region->min.z > 0 || region->max.z < 0))
            refuse(self, WF_REGIONS, region->name, region->min.z > 0 ? "min_z" : "max_z", "a flat zone lies at z = 0");
    }
    for (size_t i = 0; i < blueprint->roads.count; i++) {
        const wf_road_def *road = &blueprint->roads.items[i];
        if (!wf_road_is_sound(blueprint, road, &problem))
            refuse(self, WF_ROADS, blueprint->waypoints.items[road->from].name, "to_waypoint", problem.message);
    }
}

static void check_trigger_boxes(checker *self)
{
    const wf_blueprint *blueprint = &self->source->blueprint;
    for (size_t i = 0; self->status == WF_OK && i < blueprint->links.count; i++) {
        const wf_link_def *link = &blueprint->links.items[i];
        if (!isnan(link->trigger_box[0]) && !wf_trigger_box_holds_start(link, ground_of(self, link->from.zone)->up))
            refuse(self, WF_LINKS, link->name, "trigger_min_x", "the link starts outside its trigger's rectangle");
    }
}

static void check_terrain_ids(checker *self)
{
    const wf_terrains *terrains = &self->source->blueprint.terrains;
    for (const wf_terrain_def *terrain = terrains->items; terrain && terrain < terrains->items + terrains->count;
         terrain++)
        if (wf_terrain_with_id(terrains, terrain->id) != terrain)
            refuse(self, WF_TERRAINS, terrain->name, "id", "another terrain has this id");
}

wf_status wf_check_coherence(const char *file, wf_source *source, wf_error *error)
{
    checker self = {.file = file, .source = source, .error = error};
    wf_graph_points points = {0};
    add_graphs(&self, &points);
    wf_array_free(&points);
    WF_TRY(self.status);
    check_terrain_ids(&self);
    check_grid_settings(&self);
    check_named_rows(&self);
    check_trigger_boxes(&self);
    check_regions_and_roads(&self);
    return self.status;
}

void wf_fill_blanks(wf_blueprint *blueprint)
{
    for (size_t i = 0; i < blueprint->links.count; i++) {
        wf_link_def *link = &blueprint->links.items[i];
        link->from.at = wf_filled_in(link->from.at);
        link->to.at = wf_filled_in(link->to.at);
        link->has_trigger_box = !isnan(link->trigger_box[0]);
        if (link->has_trigger_box && link->trigger == WF_UNSET)
            link->trigger = 0;
        link->has_trigger = link->trigger != WF_UNSET;
    }
    for (size_t i = 0; i < blueprint->places.count; i++)
        blueprint->places.items[i].site.at = wf_filled_in(blueprint->places.items[i].site.at);
    for (size_t i = 0; i < blueprint->waypoints.count; i++)
        blueprint->waypoints.items[i].site.at = wf_filled_in(blueprint->waypoints.items[i].site.at);
}
