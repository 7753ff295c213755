/* A world's tables, row by row, in the source's own terms. */
#include <stdio.h>
#include <string.h>

#include "core/error.h"
#include "core/text.h"
#include "hierarchy/world/world.h"
#include "tables/schema.h"

enum { MOST_WORKED_OUT = 12 }; /* values that are no column of the source */

typedef struct shown_row {
    wf_row row;
    wf_row_value values[WF_MAX_FIELDS + MOST_WORKED_OUT];
    char colour[8];
} shown_row;

static void show_text(shown_row *shown, const char *column, const char *text)
{
    if (text && *text)
        shown->values[shown->row.value_count++] = (wf_row_value){column, text, 0, false};
}

static void show_number(shown_row *shown, const char *column, double number, bool is_switch)
{
    shown->values[shown->row.value_count++] = (wf_row_value){column, NULL, number, is_switch};
}

static void show_field(shown_row *shown, const wf_world *world, const wf_field *field, const void *row)
{
    const char *column = field->title ? field->title : field->name;
    if (field->type == WF_FIELD_MAP || (wf_field_is_nullable(field) && wf_field_is_default(field, row)))
        return;
    if (wf_field_is_text(field)) {
        show_text(shown, column, WF_FIELD_OF(row, field, const char *));
    } else if (wf_field_is_index(field)) {
        const uint32_t index = WF_FIELD_OF(row, field, uint32_t);
        show_text(shown, column,
                  field->type == WF_FIELD_WAYPOINT ? world->blueprint.waypoints.items[index].name
                                                   : world->blueprint.zones.items[index].name);
    } else if (field->word && wf_field_number(field, row) == field->word_value) {
        show_text(shown, column, field->word);
    } else if (field->takes_colours && wf_field_number(field, row) >= WF_COLOUR_ID) {
        (void)snprintf(shown->colour, sizeof shown->colour, "#%06x", (unsigned)wf_field_number(field, row) & 0xFFFFFF);
        show_text(shown, column, shown->colour);
    } else {
        show_number(shown, column, wf_field_number(field, row), field->type == WF_FIELD_FLAG);
    }
}

/* How many of a site's fields mean anything: none for a missing end, and z only where there is height. */
static uint32_t fields_of_site(const wf_world *world, wf_site site)
{
    if (site.zone == WF_NONE)
        return 0;
    return wf_needs_z(world->zones[site.zone].ground) || site.at.z != 0 ? WF_SITE_FIELDS : WF_SITE_FIELDS - 1;
}

static void show_fields(shown_row *shown, const wf_world *world, wf_table_id table, const void *row)
{
    const wf_schema *schema = &wf_schemas[table];
    for (const wf_field *field = schema->fields; field < schema->fields + schema->stored_count;) {
        const bool is_site = field->type == WF_FIELD_SITE;
        const uint32_t count = is_site ? fields_of_site(world, WF_FIELD_OF(row, field, wf_site)) : 1;
        for (uint32_t i = 0; i < count; i++)
            show_field(shown, world, field + i, row);
        field += is_site ? WF_SITE_FIELDS : 1;
    }
}

static void show_extent(shown_row *shown, const wf_ground *ground)
{
    static const char *const columns[] = {"min_x", "min_y", "min_z", "max_x", "max_y", "max_z"};
    const double bounds[] = {ground->min.x, ground->min.y, ground->min.z, ground->max.x, ground->max.y, ground->max.z};
    show_number(shown, "axes", ground->axes, false);
    show_number(shown, "up", ground->up, false);
    for (size_t i = 0; i < WF_COUNT_OF(columns); i++)
        show_number(shown, columns[i], bounds[i], false);
}

static void show_zone(shown_row *shown, const wf_world *world, const wf_zone *zone)
{
    const wf_schema *schema = &wf_schemas[WF_ZONES];
    const wf_as_written *written = world->blueprint.written;
    const wf_ground_kind_id kind = zone->ground->kind->id;
    wf_zone_row row = {.def = *zone->def};
    if (written)
        row.grid = written->grids[zone->original];
    show_field(shown, world, schema->fields, &row);
    show_text(shown, "kind", zone->ground->kind->name);
    for (const wf_field *field = schema->fields + 1; field < schema->fields + schema->stored_count; field++) {
        const bool of_grids = field->offset >= offsetof(wf_zone_row, grid);
        const bool of_meshes = !of_grids && field->offset >= offsetof(wf_zone_def, settings);
        if (of_grids ? written && kind == WF_KIND_GRID : !of_meshes || kind == WF_KIND_NAVMESH)
            show_field(shown, world, field, &row);
    }
    show_extent(shown, zone->ground);
    if (written && row.def.map != WF_NONE)
        show_text(shown, "map_hash", written->maps[row.def.map].text);
}

static void show_link(shown_row *shown, const wf_world *world, uint32_t index)
{
    wf_link_def link = world->blueprint.links.items[index];
    if (!link.has_trigger)
        link.trigger = WF_UNSET;
    for (size_t i = 0; !link.has_trigger_box && i < WF_COUNT_OF(link.trigger_box); i++)
        link.trigger_box[i] = NAN;
    show_fields(shown, world, WF_LINKS, &link);
    if (wf_link_is_closed(world->standing, index))
        show_number(shown, "closed", 1, true);
}

/* NULL past the last. */
static const void *row_at(const wf_source *tables, wf_table_id table, size_t index)
{
    const wf_blueprint *blueprint = &tables->blueprint;
    if (table == WF_ZONES)
        return index < blueprint->zones.count ? &blueprint->zones.items[index] : NULL;
    if (table == WF_TRAVELLERS)
        return blueprint->written && index < blueprint->travellers.count ? &blueprint->written->travellers[index]
                                                                         : NULL;
    return wf_schemas[table].row(tables, index);
}

static void show_row(shown_row *shown, const wf_world *world, wf_table_id table, const void *row, uint32_t index)
{
    const wf_citation cited = wf_row_citation(&wf_schemas[table], row);
    shown->row = (wf_row){0, cited.file ? cited.file : "", cited.line};
    if (table == WF_ZONES)
        show_zone(shown, world, &world->zones[index]);
    else if (table == WF_LINKS)
        show_link(shown, world, index);
    else
        show_fields(shown, world, table, row);
    if (table == WF_ROADS)
        show_text(shown, "zone",
                  world->zones[world->waypoints[world->blueprint.roads.items[index].from].zone].def->name);
}

static wf_status find_table(const char *name, wf_table_id *table, wf_error *error)
{
    for (*table = 0; *table < WF_TABLE_COUNT; ++*table)
        if (strcmp(wf_schemas[*table].name, name) == 0)
            return WF_OK;
    return wf_fail(error, WF_BAD_REQUEST,
                   "there is no table %s; there are zones, links, places, regions, waypoints, roads, terrains and "
                   "travellers",
                   wf_quote(name).text);
}

wf_status wf_world_visit_rows(const wf_world *world, const char *table, wf_row_fn *visit, void *context,
                              wf_error *error)
{
    if (!world || !table || !visit)
        return wf_fail(error, WF_BAD_REQUEST, "listing needs a world, a table's name and a function to call");
    wf_table_id id;
    WF_TRY(find_table(table, &id, error));
    const wf_source tables = {.blueprint = world->blueprint};
    shown_row shown;
    const void *row;
    for (uint32_t index = 0; (row = row_at(&tables, id, index)); index++) {
        show_row(&shown, world, id, row, index);
        if (!visit(context, &shown.row))
            break;
    }
    return WF_OK;
}

const wf_row_value *wf_row_get(const wf_row *row, size_t index)
{
    return row && index < row->value_count ? &((const shown_row *)(const void *)row)->values[index] : NULL;
}
