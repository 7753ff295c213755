/* Turns the specs of all but zones into rows. */
#include "api/builder/builder.h"
#include "core/error.h"
#include "core/text.h"

/* For messages. */
typedef struct row_cell {
    wf_table_id table;
    const char *row, *field;
} row_cell;

static wf_status find_added(const wf_builder *builder, row_cell cell, wf_table_id table, const char *name,
                            uint32_t *index, wf_error *error)
{
    const wf_names *names = &builder->names[table];
    name = name ? name : "";
    *index = wf_names_find(names, name);
    if (*index != WF_NONE)
        return WF_OK;
    wf_error problem;
    wf_error_set(&problem, "no %s %s has been added%s", table == WF_ZONES ? "zone" : "waypoint", wf_quote(name).text,
                 wf_names_hint(names, name).text);
    return wf_builder_refuse(cell.table, cell.row, cell.field, problem.message, error);
}

static wf_status read_site(const wf_builder *builder, row_cell cell, const wf_position *position, wf_site *site,
                           wf_error *error)
{
    const wf_point at = {position->at.x, position->at.y, position->axes == 3 ? position->at.z : 0};
    *site = (wf_site){WF_NONE, at};
    if ((position->axes != 2 && position->axes != 3) || isnan(at.x) || isnan(at.y) || isnan(at.z))
        return wf_builder_refuse(cell.table, cell.row, cell.field, "a position needs a zone and 2 or 3 numbers", error);
    return find_added(builder, cell, WF_ZONES, position->name, &site->zone, error);
}

/* Whether it needs one is judged once its zone has a ground. */
static void mark_missing_z(const wf_position *position, wf_site *site)
{
    if (position->name && position->axes == 2)
        site->at.z = NAN;
}

wf_status wf_builder_add_waypoint(wf_builder *builder, const wf_waypoint_spec *waypoint, wf_error *error)
{
    wf_waypoint_spec spec = WF_WAYPOINT_SPEC_INIT;
    WF_TRY(wf_builder_read(builder, &spec, waypoint, error));
    wf_any_def given = {.waypoint.name = spec.name}, row;
    WF_TRY(
        read_site(builder, (row_cell){WF_WAYPOINTS, spec.name, "zone"}, &spec.position, &given.waypoint.site, error));
    WF_TRY(wf_builder_vet(builder, WF_WAYPOINTS, &given, &row, error));
    mark_missing_z(&spec.position, &row.waypoint.site);
    return wf_builder_keep(builder, WF_WAYPOINTS, &row, error);
}

wf_status wf_builder_add_road(wf_builder *builder, const wf_road_spec *road, wf_error *error)
{
    wf_road_spec spec = WF_ROAD_SPEC_INIT;
    WF_TRY(wf_builder_read(builder, &spec, road, error));
    if (spec.speed == 0)
        return wf_builder_refuse(WF_ROADS, spec.from, "speed", "it cannot be 0; WF_UNSET gives the zone's", error);
    wf_road_def def = {
        .both_ways = spec.both_ways, .speed = spec.speed == WF_UNSET ? 0 : spec.speed, .cost = spec.cost};
    WF_TRY(find_added(builder, (row_cell){WF_ROADS, spec.from, "from_waypoint"}, WF_WAYPOINTS, spec.from, &def.from,
                      error));
    WF_TRY(find_added(builder, (row_cell){WF_ROADS, spec.from, "to_waypoint"}, WF_WAYPOINTS, spec.to, &def.to, error));
    wf_any_def row;
    WF_TRY(wf_builder_vet(builder, WF_ROADS, &(wf_any_def){.road = def}, &row, error));
    return wf_builder_keep(builder, WF_ROADS, &row, error);
}

static wf_status read_link_ends(const wf_builder *builder, const wf_link_spec *spec, wf_link_def *link, wf_error *error)
{
    link->from = link->to = (wf_site){WF_NONE, {NAN, NAN, 0}};
    if (spec->from.name)
        WF_TRY(read_site(builder, (row_cell){WF_LINKS, spec->name, "from_zone"}, &spec->from, &link->from, error));
    if (spec->to.name)
        WF_TRY(read_site(builder, (row_cell){WF_LINKS, spec->name, "to_zone"}, &spec->to, &link->to, error));
    return WF_OK;
}

wf_status wf_builder_add_link(wf_builder *builder, const wf_link_spec *link, wf_error *error)
{
    wf_link_spec spec = WF_LINK_SPEC_INIT;
    WF_TRY(wf_builder_read(builder, &spec, link, error));
    wf_link_def def = {.name = spec.name,
                       .kind = spec.kind,
                       .data = spec.data,
                       .both_ways = spec.both_ways,
                       .cost = spec.cost,
                       .price = spec.price,
                       .hub = spec.hub,
                       .condition = spec.condition,
                       .not_in = spec.not_in,
                       .trigger = spec.trigger};
    for (size_t i = 0; i < WF_COUNT_OF(def.trigger_box); i++)
        def.trigger_box[i] = spec.has_trigger_box ? spec.trigger_box[i] : NAN;
    WF_TRY(read_link_ends(builder, &spec, &def, error));
    wf_any_def row;
    WF_TRY(wf_builder_vet(builder, WF_LINKS, &(wf_any_def){.link = def}, &row, error));
    mark_missing_z(&spec.from, &row.link.from);
    mark_missing_z(&spec.to, &row.link.to);
    return wf_builder_keep(builder, WF_LINKS, &row, error);
}

wf_status wf_builder_add_place(wf_builder *builder, const wf_place_spec *place, wf_error *error)
{
    wf_place_spec spec = WF_PLACE_SPEC_INIT;
    WF_TRY(wf_builder_read(builder, &spec, place, error));
    wf_any_def given = {.place = {.name = spec.name, .tags = spec.tags}}, row;
    WF_TRY(read_site(builder, (row_cell){WF_PLACES, spec.name, "zone"}, &spec.position, &given.place.site, error));
    WF_TRY(wf_builder_vet(builder, WF_PLACES, &given, &row, error));
    mark_missing_z(&spec.position, &row.place.site);
    return wf_builder_keep(builder, WF_PLACES, &row, error);
}

static double open_if_largest(double bound)
{
    return fabs(bound) == DBL_MAX ? copysign(INFINITY, bound) : bound;
}

static wf_point open_corner(wf_point corner)
{
    return (wf_point){open_if_largest(corner.x), open_if_largest(corner.y), open_if_largest(corner.z)};
}

wf_status wf_builder_add_region(wf_builder *builder, const wf_region_spec *region, wf_error *error)
{
    wf_region_spec spec = WF_REGION_SPEC_INIT;
    WF_TRY(wf_builder_read(builder, &spec, region, error));
    wf_region_def def = {
        .name = spec.name, .condition = spec.condition, .min = open_corner(spec.min), .max = open_corner(spec.max)};
    WF_TRY(find_added(builder, (row_cell){WF_REGIONS, spec.name, "zone"}, WF_ZONES, spec.zone, &def.zone, error));
    wf_any_def row;
    WF_TRY(wf_builder_vet(builder, WF_REGIONS, &(wf_any_def){.region = def}, &row, error));
    return wf_builder_keep(builder, WF_REGIONS, &row, error);
}

wf_status wf_builder_add_terrain(wf_builder *builder, const wf_terrain_spec *terrain, wf_error *error)
{
    wf_terrain_spec spec = WF_TERRAIN_SPEC_INIT;
    WF_TRY(wf_builder_read(builder, &spec, terrain, error));
    wf_any_def given = {.terrain = {.name = spec.name, .id = spec.id, .weight = spec.weight}}, row;
    WF_TRY(wf_builder_vet(builder, WF_TERRAINS, &given, &row, error));
    return wf_builder_keep(builder, WF_TERRAINS, &row, error);
}
