#include "tables/rules.h"

#include <math.h>
#include <string.h>

#include "core/error.h"
#include "core/text.h"

static void complain(const wf_rules *rules, wf_table_id table, const char *field, const char *message)
{
    rules->complain(rules->context, wf_schema_find(&wf_schemas[table], field), message);
}

static bool compiles(wf_rules *rules, wf_table_id table, const char *condition)
{
    uint32_t id;
    wf_error problem;
    const wf_status status = wf_condition_compile(&rules->conditions, condition, &id, &problem);
    rules->out_of_memory |= status == WF_NO_MEMORY;
    if (status != WF_OK)
        complain(rules, table, "requires", problem.message);
    return status == WF_OK;
}

/* Whether any of the end is given. */
static bool check_end(const wf_rules *rules, const char *zone_field, wf_site site)
{
    const uint32_t first = wf_schema_find(&wf_schemas[WF_LINKS], zone_field);
    const bool given[] = {site.zone != WF_NONE, !isnan(site.at.x), !isnan(site.at.y)};
    if (!given[0] && !given[1] && !given[2] && site.at.z == 0)
        return false;
    for (uint32_t i = 0; i < WF_COUNT_OF(given); i++)
        if (!given[i])
            rules->complain(rules->context, first + i, "the cell is empty, and needs a value");
    return true;
}

static void check_trigger_box(const wf_rules *rules, const wf_link_def *link, bool has_start)
{
    const uint32_t first = wf_schema_find(&wf_schemas[WF_LINKS], "trigger_min_x");
    const double *box = link->trigger_box;
    if (isnan(box[0]) && isnan(box[1]) && isnan(box[2]) && isnan(box[3]))
        return;
    for (uint32_t i = 0; i < WF_COUNT_OF(link->trigger_box); i++)
        if (isnan(box[i]))
            rules->complain(rules->context, first + i, "the cell is empty, and a trigger's rectangle needs all four");
        else if (i < 2 && box[i] > box[i + 2])
            rules->complain(rules->context, first + i, "the minimum is above the maximum");
    if (!has_start)
        rules->complain(rules->context, first, "a trigger lies round the link's start, and this row has no from_*");
    else if (link->both_ways)
        complain(rules, WF_LINKS, "both_ways",
                 "a trigger's rectangle lies at one end, so give the way back its own row");
}

static void check_link(wf_rules *rules, const wf_link_def *link)
{
    const bool from = check_end(rules, "from_zone", link->from), to = check_end(rules, "to_zone", link->to);
    const bool hub = *link->hub, cast = !hub && !from;
    if (hub && from && to && !link->hub[strspn(link->hub, "0123456789.,")])
        complain(rules, WF_LINKS, "hub",
                 "a link with two ends has a number for its hub; have the row's cells shifted by a column?");
    else if (hub && from && to)
        complain(rules, WF_LINKS, "hub",
                 "a hub's row has one end: from_* for an entrance, or to_* for an exit; both_ways makes it both");
    else if (hub && !from && !to)
        complain(rules, WF_LINKS, "hub", "a hub's row needs an end: from_* for an entrance, or to_* for an exit");
    else if (!hub && !to)
        complain(rules, WF_LINKS, "to_zone", "the link leads nowhere: give it to_*, or a hub if it is an entrance");
    else if (cast && link->both_ways)
        complain(rules, WF_LINKS, "both_ways", "a link with no start is cast from anywhere, and cannot go both ways");
    if (!cast && *link->not_in)
        complain(rules, WF_LINKS, "not_in", "the column is for casts, which have no from_* and no hub");
    if (link->trigger >= 0 && !from && !(hub && link->both_ways))
        complain(rules, WF_LINKS, "trigger", "a trigger lies round the link's start, and this row has no from_*");
    check_trigger_box(rules, link, from);
    compiles(rules, WF_LINKS, link->condition);
}

static void check_bounds(const wf_rules *rules, const char *field, double min, double max)
{
    wf_error problem;
    if (min <= max)
        return;
    wf_error_set(&problem, "the minimum %.15g is above the maximum %.15g", min, max);
    complain(rules, WF_REGIONS, field, problem.message);
}

static void check_region(wf_rules *rules, const wf_region_def *region)
{
    check_bounds(rules, "min_x", region->min.x, region->max.x);
    check_bounds(rules, "min_y", region->min.y, region->max.y);
    check_bounds(rules, "min_z", region->min.z, region->max.z);
    if (!*region->condition || !compiles(rules, WF_REGIONS, region->condition) || !region->name)
        return;
    const uint32_t gate = wf_names_find(&rules->gates, region->name);
    if (gate == WF_NONE) {
        rules->out_of_memory |= !wf_array_push(&rules->gate_texts, region->condition) ||
                                !wf_names_add(&rules->gates, region->name, (uint32_t)rules->gate_texts.count - 1);
    } else if (strcmp(rules->gate_texts.items[gate], region->condition) != 0) {
        wf_error problem;
        wf_error_set(&problem, "another row of %s requires %s; a region has one condition, so write it alike or once",
                     wf_quote(region->name).text, wf_quote(rules->gate_texts.items[gate]).text);
        complain(rules, WF_REGIONS, "requires", problem.message);
    }
}

void wf_rules_check(wf_rules *rules, const wf_schema *schema, const void *row)
{
    if (schema == &wf_schemas[WF_LINKS])
        check_link(rules, row);
    else if (schema == &wf_schemas[WF_REGIONS])
        check_region(rules, row);
}

void wf_scale_default_snap(wf_zone_row *zone)
{
    zone->def.snap = fmin(zone->def.snap * zone->grid.cell_size, WF_MAX_SNAP);
}

void wf_rules_free(wf_rules *rules)
{
    wf_conditions_free(&rules->conditions);
    wf_names_free(&rules->gates);
    wf_array_free(&rules->gate_texts);
}

bool wf_road_is_sound(const wf_blueprint *blueprint, const wf_road_def *road, wf_error *problem)
{
    const wf_waypoint_def *from = &blueprint->waypoints.items[road->from], *to = &blueprint->waypoints.items[road->to];
    if (from == to)
        wf_error_set(problem, "the road leads from %s to itself", wf_quote(from->name).text);
    else if (from->site.zone != to->site.zone)
        wf_error_set(problem, "%s is in %s and %s is in %s; a road stays in one zone, and a link joins two",
                     wf_quote(from->name).text, wf_quote(blueprint->zones.items[from->site.zone].name).text,
                     wf_quote(to->name).text, wf_quote(blueprint->zones.items[to->site.zone].name).text);
    return from != to && from->site.zone == to->site.zone;
}
