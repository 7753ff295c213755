#include "hierarchy/world/make.h"

#include <math.h>
#include <string.h>

#include "core/error.h"
#include "core/text.h"
#include "hierarchy/world/profile.h"
#include "hierarchy/world/stages.h"

enum { DEFAULT_MOST_ARCS = 100000000 }; /* about 1.7 GB, for as long as one index takes to build */

wf_status wf_enter_name(const wf_world *world, wf_names *names, const char *what, const char *name, size_t id,
                        wf_error *error)
{
    if (wf_names_find(names, name) != WF_NONE)
        return wf_fail(error, world->lending ? WF_CONFLICT : WF_BAD_WORLD, "two %ss are named %s", what,
                       wf_quote(name).text);
    return wf_names_add(names, name, (uint32_t)id) ? WF_OK : wf_fail_memory(error);
}

wf_status wf_locate_site(const wf_world *world, const char *what, const char *name, wf_site site,
                         const wf_location *known, wf_location *location, wf_error *error)
{
    if (site.zone >= world->blueprint.zones.count)
        return wf_fail(error, WF_BAD_WORLD, "%s %s is in no zone", what, wf_quote(name).text);
    const wf_zone *zone = &world->zones[site.zone];
    location->zone = site.zone;
    if (known && world->lending->lenders[0]->zones[known->zone].ground == zone->ground)
        location->spot = known->spot;
    else if (!zone->ground->kind->locate(zone->ground, site.at, zone->def->snap, &location->spot))
        return wf_fail(error, world->lending ? WF_OFF_MAP : WF_BAD_WORLD, "%s %s is off the floor of zone %s", what,
                       wf_quote(name).text, wf_quote(zone->def->name).text);
    return WF_OK;
}

wf_status wf_enter_condition(wf_world *world, const char *what, const char *name, const char *text, uint32_t *id,
                             wf_error *error)
{
    wf_error cause;
    const wf_status status = wf_condition_compile(&world->conditions, text, id, &cause);
    if (status == WF_OK)
        return WF_OK;
    return wf_fail(error, status == WF_BAD_REQUEST ? WF_BAD_WORLD : status, "the condition of %s %s: %s", what,
                   wf_quote(name).text, cause.message);
}

static wf_status enter_zones_and_places(wf_world *world, wf_error *error)
{
    const wf_blueprint *blueprint = &world->blueprint;
    world->zones = wf_allocate(wf_zone, blueprint->zones.count);
    world->places = wf_allocate(wf_location, blueprint->places.count);
    wf_lending *lending = world->lending;
    if (!world->zones || !world->places || !wf_names_reserve(&world->place_names, blueprint->places.count))
        return wf_fail_memory(error);
    for (size_t i = 0; i < blueprint->zones.count; i++) {
        const wf_zone_def *def = &blueprint->zones.items[i];
        const wf_ground *ground = blueprint->grounds.items[def->ground];
        world->zones[i] =
            (wf_zone){.def = def, .ground = ground, .seconds_per_cost = ground->effort_per_cost / def->speed};
        world->free_radius = ground->free_radius < world->free_radius ? ground->free_radius : world->free_radius;
        world->approximate |= ground->kind->approximate;
        world->zones[i].original = lending ? lending->zones.items[i].original : (uint32_t)i;
        if (!lending)
            WF_TRY(wf_enter_name(world, &world->zone_names, "zone", def->name, i, error));
        else if (world->zones[i].original != i)
            wf_note_copy(&world->zone_copies, world->zones[i].original, (uint32_t)i);
    }
    for (size_t i = 0; i < blueprint->places.count; i++) {
        const wf_place_def *place = &blueprint->places.items[i];
        const wf_location *known =
            lending ? &lending->lenders[0]->places[wf_take_up_row(lending, &lending->places, i)] : NULL;
        WF_TRY(wf_locate_site(world, "place", place->name, place->site, known, &world->places[i], error));
        WF_TRY(wf_enter_name(world, &world->place_names, "place", place->name, i, error));
    }
    return WF_OK;
}

static wf_status enter_waypoints(wf_world *world, wf_moorings *moorings, wf_error *error)
{
    const wf_blueprint *blueprint = &world->blueprint;
    world->waypoints = wf_allocate(wf_port, blueprint->waypoints.count);
    if (!world->waypoints)
        return wf_fail_memory(error);
    for (size_t i = 0; i < blueprint->waypoints.count; i++) {
        const wf_waypoint_def *waypoint = &blueprint->waypoints.items[i];
        wf_mooring mooring = {.port = &world->waypoints[i]};
        wf_lending *lending = world->lending;
        const wf_world *built = lending ? lending->lenders[0] : NULL;
        if (built)
            mooring.location =
                wf_port_location(built, built->waypoints[wf_take_up_row(lending, &lending->waypoints, i)]);
        const wf_location known = mooring.location;
        WF_TRY(wf_locate_site(world, "waypoint", waypoint->name, waypoint->site, built ? &known : NULL,
                              &mooring.location, error));
        if (!wf_array_push(moorings, mooring))
            return wf_fail_memory(error);
    }
    for (size_t i = 0; i < blueprint->roads.count; i++) {
        const wf_waypoint_def *from = &blueprint->waypoints.items[blueprint->roads.items[i].from];
        if (from->site.zone != blueprint->waypoints.items[blueprint->roads.items[i].to].site.zone)
            return wf_fail(error, WF_BAD_WORLD, "a road from waypoint %s leaves its zone", wf_quote(from->name).text);
    }
    return WF_OK;
}

static void warn_of_unindexed(const wf_world *world, const wf_make_options *options)
{
    wf_error text;
    const wf_diagnostic warning = {WF_WARNING, "", 0, 0, "", text.message};
    for (size_t i = 0; i < world->blueprint.zones.count; i++)
        if (!world->zones[i].chart->index) {
            wf_error_set(&text, "zone %s is too large and tangled to index; routes in it are exact, but slower",
                         wf_quote(world->zones[i].def->name).text);
            options->on_unindexed(options->context, &warning);
        }
    if (!world->profiles.items[0].index) {
        wf_error_set(&text, "the links are too many and tangled to index; routes are exact, but slower");
        options->on_unindexed(options->context, &warning);
    }
}

static void raise_to(uint32_t *most, size_t value)
{
    *most = value > *most ? (uint32_t)value : *most;
}

void wf_add_demands(const wf_world *world, wf_demands *demands)
{
    for (size_t i = 0; i < world->charts.count; i++) {
        const wf_chart *chart = world->charts.items[i];
        raise_to(&demands->gates, wf_chart_gate_count(chart));
        raise_to(&demands->chart_nodes, chart->index ? chart->index->node_count : 0);
        raise_to(&demands->seeds, chart->sketch ? chart->sketch->most_seeds : 0);
    }
    raise_to(&demands->network_nodes, world->network.node_count);
    raise_to(&demands->junctions, world->junctions.count);
    raise_to(&demands->zones, world->blueprint.zones.count);
    raise_to(&demands->regions, world->regions.count);
    raise_to(&demands->grounds, world->blueprint.grounds.count);
}

static wf_status run_stages(wf_world *world, wf_moorings *moorings, const wf_make_options *options, wf_error *error)
{
    WF_TRY(enter_zones_and_places(world, error));
    WF_TRY(wf_enter_regions(world, error));
    WF_TRY(wf_enter_links(world, moorings, error));
    WF_TRY(enter_waypoints(world, moorings, error));
    if (world->lending)
        world->lending->culprit = WF_NONE;
    wf_status status = wf_chart_zones(world, moorings, options);
    if (status == WF_OK)
        status = wf_network_make(world);
    if (status == WF_NO_MEMORY)
        return wf_fail_memory(error);
    if (status != WF_OK)
        return wf_fail(error, status, "the world could not be indexed (%s)", wf_status_name(status));
    WF_TRY(wf_prepare_travellers(world, options, error));
    for (size_t i = 0; i <= world->siblings.count; i++) {
        const wf_world *member = i ? world->siblings.items[i - 1] : world;
        wf_add_demands(member, &world->demands);
        world->unfinished |= member->unfinished;
        for (size_t k = 0; k < member->charts.count; k++)
            world->unfinished |= !member->charts.items[k]->finished;
    }
    if (options->on_unindexed)
        warn_of_unindexed(world, options);
    return WF_OK;
}

wf_make_options wf_settle_options(const wf_make_options *options)
{
    wf_make_options settled = *options;
    settled.threads = options->threads ? wf_thread_count(options->threads) : 1;
    settled.most_arcs = options->most_arcs ? options->most_arcs : DEFAULT_MOST_ARCS;
    return settled;
}

static wf_status fill_world(wf_world *world, const wf_make_options *options, wf_error *error)
{
    world->root = world;
    world->free_radius = INFINITY;
    wf_make_options settled = wf_settle_options(options);
    settled.on_unindexed = world->lending ? NULL : options->on_unindexed; /* they were told at the start */
    wf_moorings moorings = {0};
    const wf_status status =
        wf_array_reserve(&moorings, 2 * world->blueprint.links.count + world->blueprint.waypoints.count)
            ? run_stages(world, &moorings, &settled, error)
            : wf_fail_memory(error);
    wf_array_free(&moorings);
    return status;
}

wf_status wf_world_fill_again(wf_world *world, wf_lending *lending, const wf_make_options *options, wf_error *error)
{
    const wf_world *built = lending->lenders[0];
    world->lending = lending;
    const bool ready = wf_stock_shelf(lending) == WF_OK &&
                       wf_copies_create(&world->zone_copies, &built->zone_names, lending->zones.count) &&
                       wf_copies_create(&world->region_copies, &built->region_names, lending->regions.count) &&
                       wf_copies_create(&world->link_copies, &built->link_names, lending->links.count);
    const wf_status status = ready ? fill_world(world, options, error) : wf_fail_memory(error);
    wf_free_shelf(lending);
    for (size_t i = 0; i <= world->siblings.count; i++)
        (i ? world->siblings.items[i - 1] : world)->lending = NULL;
    return status;
}

static void destroy_world(wf_world *world)
{
    wf_world_empty(world);
    wf_blueprint_free(&world->blueprint);
    free(world);
}

wf_status wf_world_make(wf_blueprint *blueprint, const wf_make_options *options, wf_world **world, wf_error *error)
{
    wf_world *made = calloc(1, sizeof *made);
    if (!made || !wf_world_count_holders(made, destroy_world)) {
        free(made);
        wf_blueprint_free(blueprint);
        return wf_fail_memory(error);
    }
    made->blueprint = *blueprint;
    memset(blueprint, 0, sizeof *blueprint);
    const wf_status status = fill_world(made, options, error);
    if (status == WF_OK)
        *world = made;
    else
        wf_world_close(made);
    return status;
}

void wf_free_indexes(wf_world *world)
{
    for (size_t i = 0; i < world->network_indexes.count; i++)
        wf_network_index_release(world->network_indexes.items[i]);
    for (size_t i = 0; i < world->charts.count; i++)
        wf_chart_release(world->charts.items[i]);
    wf_array_free(&world->network_indexes);
    wf_array_free(&world->charts);
    wf_network_free(&world->network);
}

static void free_lists(wf_world *world)
{
    for (size_t i = 0; i < world->siblings.count; i++)
        wf_sibling_destroy(world->siblings.items[i]);
    for (size_t i = 0; i < world->profiles.count; i++)
        wf_profile_free(&world->profiles.items[i]);
    for (size_t i = 0; i < world->junctions.count; i++) {
        wf_array_free(&world->junctions.items[i].barred_regions);
        wf_array_free(&world->junctions.items[i].barred_zones);
        wf_array_free(&world->junctions.items[i].rim);
    }
    for (size_t i = 0; world->zones && i < world->blueprint.zones.count; i++)
        wf_array_free(&world->zones[i].triggers);
    wf_array_free(&world->siblings);
    wf_array_free(&world->profiles);
    wf_array_free(&world->junctions);
    wf_array_free(&world->regions);
}

void wf_world_empty(wf_world *world)
{
    free_lists(world);
    wf_free_indexes(world);
    free(world->zones);
    free(world->places);
    free(world->patches);
    free(world->links);
    free(world->waypoints);
    wf_names *const tables[] = {&world->zone_names, &world->link_names,      &world->place_names,  &world->region_names,
                                &world->kind_names, &world->traveller_names, &world->terrain_names};
    for (size_t i = 0; i < WF_COUNT_OF(tables); i++)
        wf_names_free(tables[i]);
    wf_conditions_free(&world->conditions);
    wf_copies_free(&world->zone_copies);
    wf_copies_free(&world->region_copies);
    wf_copies_free(&world->link_copies);
}
