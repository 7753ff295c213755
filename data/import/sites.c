/* Positions in tables: link ends, places and waypoints. */
#include <math.h>
#include <stdio.h>

#include "core/text.h"
#include "data/import/importer.h"
#include "data/import/typed_text.h"

enum { X = 1, Y, Z }; /* fields after the zone's */

typedef struct point_text {
    char text[96];
} point_text;

static point_text show(wf_point at, uint32_t axes)
{
    point_text shown;
    if (axes == 2)
        (void)snprintf(shown.text, sizeof shown.text, "(%.10g, %.10g)", at.x, at.y);
    else
        (void)snprintf(shown.text, sizeof shown.text, "(%.10g, %.10g, %.10g)", at.x, at.y, at.z);
    return shown;
}

/* Those that decide where a position is. */
static uint32_t axes_of(const wf_ground *ground)
{
    return wf_needs_z(ground) ? 3 : 2;
}

static bool is_outside(const wf_ground *ground, wf_point at)
{
    return at.x < ground->min.x || at.x > ground->max.x || at.y < ground->min.y || at.y > ground->max.y ||
           (wf_needs_z(ground) && (at.z < ground->min.z || at.z > ground->max.z));
}

/* Inside a map, a swapped point lies on the floor by chance too often to be told of. */
static const char *axes_hint(const wf_listed_zone *zone, wf_point at)
{
    const wf_ground *ground = zone->ground;
    wf_spot spot;
    if (ground->kind->id == WF_KIND_NAVMESH &&
        ground->kind->locate(ground, (wf_point){-at.x, at.y, at.z}, zone->row.def.snap, &spot))
        return "; with x negated it is on the floor, so check the zone's mirror_x";
    if (ground->kind->id == WF_KIND_GRID && is_outside(ground, at) &&
        ground->kind->locate(ground, (wf_point){at.y, at.x, at.z}, 0, &spot))
        return "; with x and y swapped it is on the floor";
    return "";
}

bool wf_is_near_floor(const wf_listed_zone *zone, wf_point at, wf_error *problem)
{
    const wf_ground *ground = zone->ground;
    wf_spot spot;
    if (ground->kind->locate(ground, at, zone->row.def.snap, &spot))
        return true;
    wf_error where, nearest;
    if (zone->is_graph)
        wf_error_set(&where, "at no waypoint of %s", wf_quote(zone->row.def.name).text);
    else if (is_outside(ground, at))
        wf_error_set(&where, "outside %s, which spans %s to %s", wf_quote(zone->row.def.name).text,
                     show(ground->min, axes_of(ground)).text, show(ground->max, axes_of(ground)).text);
    else
        wf_error_set(&where, "off the floor of %s", wf_quote(zone->row.def.name).text);
    if (ground->kind->locate(ground, at, WF_MAX_SNAP, &spot))
        wf_error_set(&nearest, "the nearest floor is %.4g away at %s, and the zone's snap is %g",
                     wf_site_distance((wf_point){at.x, at.y, wf_needs_z(ground) ? at.z : spot.at.z}, spot.at),
                     show(spot.at, axes_of(ground)).text, zone->row.def.snap);
    else
        wf_error_set(&nearest, "there is no floor within %g", WF_MAX_SNAP);
    wf_error_set(problem, "%s is %s; %s%s", show(at, axes_of(ground)).text, where.message, nearest.message,
                 axes_hint(zone, at));
    return false;
}

/* A navmesh only comes near the true height of the ground, so a point a little above or below it is on it. */
static bool is_on_floor(const wf_listed_zone *zone, wf_point at, wf_point floor)
{
    const double ROUNDING = 0.001;
    wf_point given = wf_to_ground_axes(at, zone->ground->up), found = wf_to_ground_axes(floor, zone->ground->up);
    return hypot(given.x - found.x, given.y - found.y) <= ROUNDING && fabs(given.z - found.z) <= zone->row.def.snap / 2;
}

static void check_floor(wf_table *table, uint32_t field, const wf_listed_zone *zone, wf_point at)
{
    const wf_ground *ground = zone->ground;
    wf_spot spot;
    wf_error problem;
    if (ground->axes == 2 && at.z != 0)
        wf_table_report(table, WF_BAD_ROW, field + Z, "the zone %s is flat, so z must be empty or 0",
                        wf_quote(zone->row.def.name).text);
    else if (wf_needs_z(ground) && !*wf_table_text(table, field + Z))
        wf_table_report(table, WF_BAD_ROW, field + Z, "the zone %s %s, so the position needs %s too",
                        wf_quote(zone->row.def.name).text, zone->is_graph ? "has waypoints with z" : "is a navmesh",
                        table->def->schema->fields[field + Z].name);
    else if (ground->kind->locate(ground, at, 0, &spot))
        return;
    else if (!wf_is_near_floor(zone, at, &problem))
        wf_table_report(table, WF_BAD_ROW, field + X, "%s", problem.message);
    else if (ground->kind->locate(ground, at, zone->row.def.snap, &spot) &&
             (ground->kind->id != WF_KIND_NAVMESH || !is_on_floor(zone, at, spot.at)))
        wf_table_report(table, WF_REMARK, field + X, "%s is off the floor of %s, and moves to %s",
                        show(at, axes_of(ground)).text, wf_quote(zone->row.def.name).text,
                        show(spot.at, axes_of(ground)).text);
}

wf_listed_zone *wf_import_zone(wf_importer *importer, wf_table *table, uint32_t field)
{
    const char *name = wf_table_text(table, field);
    const uint32_t index = wf_names_find(&importer->zone_names, name);
    if (index != WF_NONE)
        return &importer->zones.items[index];
    if (importer->rolls[WF_ZONES].incomplete)
        table->bad = true; /* the cause has been reported, and stops the build */
    else
        wf_table_report(
            table, WF_BAD_ROW, field, "there is no zone %s%s%s", wf_quote(name).text,
            wf_afford_hint(importer, importer->zones.count) ? wf_names_hint(&importer->zone_names, name).text : "",
            wf_date_hint(name));
    return NULL;
}

static void import_site(wf_importer *self, wf_table *table, uint32_t field, wf_site *site)
{
    const wf_listed_zone *zone = wf_import_zone(self, table, field);
    if (!zone)
        return;
    site->zone = zone->id;
    if (zone->ground && wf_table_has(table, field + X) && wf_table_has(table, field + Y) &&
        wf_table_has(table, field + Z))
        check_floor(table, field, zone, wf_filled_in(site->at));
    if (zone->id == WF_NONE && !table->bad)
        wf_table_report(table, WF_ORPHANED, field, "its zone %s cannot be used", wf_quote(zone->row.def.name).text);
}

void wf_import_sites(wf_importer *importer, wf_table *table, wf_any_def *row)
{
    const wf_schema *schema = table->def->schema;
    for (uint32_t i = 0; i < schema->field_count; i++)
        if (schema->fields[i].type == WF_FIELD_SITE && wf_table_has(table, i) && *wf_table_text(table, i))
            import_site(importer, table, i, &WF_FIELD_IN(row, &schema->fields[i], wf_site));
}
