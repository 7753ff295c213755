#include "hierarchy/world/make.h"

#include <string.h>

#include "core/error.h"
#include "core/text.h"
#include "hierarchy/world/world.h"

enum { DEFAULT_MOST_ARCS = 100000000 }; /* about 1.7 GB, for as long as one index takes to build */

typedef wf_spots spots;

static wf_status add_name(wf_names *names, const char *what, const char *name, size_t id, wf_error *error)
{
    if (wf_names_find(names, name) != WF_NONE)
        return wf_fail(error, WF_BAD_WORLD, "two %ss are named %s", what, wf_quote(name).text);
    return wf_names_add(names, name, (uint32_t)id) ? WF_OK : wf_fail_memory(error);
}

static wf_status locate_site(const wf_world *world, const char *what, const char *name, wf_site site, wf_spot *spot,
                             wf_error *error)
{
    const wf_zone *zone = &world->zones[site.zone];
    if (!zone->ground->kind->locate(zone->ground, site.at, zone->def->snap, spot))
        return wf_fail(error, WF_BAD_WORLD, "%s %s is off the floor of zone %s", what, wf_quote(name).text,
                       wf_quote(zone->def->name).text);
    return WF_OK;
}

static wf_status enter_zones_and_places(wf_world *world, wf_error *error)
{
    const wf_blueprint *blueprint = &world->blueprint;
    world->zones = wf_allocate(wf_zone, blueprint->zones.count);
    world->places = wf_allocate(wf_location, blueprint->places.count);
    if (!world->zones || !world->places)
        return wf_fail_memory(error);
    for (size_t i = 0; i < blueprint->zones.count; i++) {
        const wf_zone_def *def = &blueprint->zones.items[i];
        const wf_ground *ground = blueprint->grounds.items[def->ground];
        world->zones[i] =
            (wf_zone){.def = def, .ground = ground, .seconds_per_cost = ground->effort_per_cost / def->speed};
        world->approximate |= ground->kind->approximate;
        WF_TRY(add_name(&world->zone_names, "zone", def->name, i, error));
    }
    for (size_t i = 0; i < blueprint->places.count; i++) {
        const wf_place_def *place = &blueprint->places.items[i];
        world->places[i].zone = place->site.zone;
        WF_TRY(locate_site(world, "place", place->name, place->site, &world->places[i].spot, error));
        WF_TRY(add_name(&world->place_names, "place", place->name, i, error));
    }
    return WF_OK;
}

static void keep_distinct(spots *ports)
{
    if (ports->count == 0)
        return;
    qsort(ports->items, ports->count, sizeof *ports->items, wf_compare_spots);
    size_t kept = 1;
    for (size_t i = 1; i < ports->count; i++)
        if (wf_compare_spots(&ports->items[kept - 1], &ports->items[i]) != 0)
            ports->items[kept++] = ports->items[i];
    ports->count = kept;
}

/* Gives each zone its link ends, once each, and each link its two ports. */
static wf_status find_ports(wf_world *world, spots *zone_ports, wf_error *error)
{
    const wf_blueprint *blueprint = &world->blueprint;
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < 2 * blueprint->links.count; i++) {
            const wf_link_def *link = &blueprint->links.items[i / 2];
            const wf_site site = i % 2 ? link->to : link->from;
            spots *ports = &zone_ports[site.zone];
            wf_spot spot;
            WF_TRY(locate_site(world, "an end of link", link->name, site, &spot, error));
            if (pass == 0 && !wf_array_push(ports, spot))
                return wf_fail_memory(error);
            if (pass == 1 && ports->items) {
                const wf_spot *port = bsearch(&spot, ports->items, ports->count, sizeof spot, wf_compare_spots);
                world->link_ports[i / 2][i % 2] = (wf_port){site.zone, (uint32_t)(port - ports->items)};
            }
        }
        for (size_t zone = 0; pass == 0 && zone < blueprint->zones.count; zone++)
            keep_distinct(&zone_ports[zone]);
    }
    for (size_t i = 0; i < blueprint->links.count; i++)
        WF_TRY(add_name(&world->link_names, "link", blueprint->links.items[i].name, i, error));
    return WF_OK;
}

typedef struct wish {
    uint64_t key;
    uint32_t ground, zone;
} wish;

static int compare_wishes(const void *a, const void *b)
{
    const wish *p = a, *q = b;
    if (p->ground != q->ground)
        return p->ground < q->ground ? -1 : 1;
    return p->key != q->key ? (p->key < q->key ? -1 : 1) : (p->zone > q->zone) - (p->zone < q->zone);
}

/* The charts take over the ports that they need. */
static wf_status share_charts(wf_world *world, spots *zone_ports)
{
    const size_t count = world->blueprint.zones.count;
    wish *wishes = wf_allocate(wish, count);
    if (!wishes || !wf_array_reserve(&world->charts, count + 1)) {
        free(wishes);
        return WF_NO_MEMORY;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!wf_array_reserve(&zone_ports[i], 1)) {
            free(wishes);
            return WF_NO_MEMORY;
        }
        wishes[i] = (wish){wf_chart_key(world->zones[i].ground, zone_ports[i].items, (uint32_t)zone_ports[i].count),
                           world->zones[i].def->ground, i};
    }
    qsort(wishes, count, sizeof *wishes, compare_wishes);
    for (size_t i = 0; i < count; i++) {
        wf_zone *zone = &world->zones[wishes[i].zone];
        spots *ports = &zone_ports[wishes[i].zone];
        if (i == 0 || wishes[i].ground != wishes[i - 1].ground || wishes[i].key != wishes[i - 1].key) {
            world->charts.items[world->charts.count++] = (wf_chart){.ground = zone->ground,
                                                                    .ports = ports->items,
                                                                    .port_count = (uint32_t)ports->count,
                                                                    .key = wishes[i].key};
            *ports = (spots){0};
        }
        zone->chart = &world->charts.items[world->charts.count - 1];
    }
    free(wishes);
    return WF_OK;
}

static wf_status plan_charts(wf_world *world, wf_error *error)
{
    spots *zone_ports = wf_allocate(spots, world->blueprint.zones.count);
    world->link_ports = wf_allocate(wf_port_pair, world->blueprint.links.count);
    wf_status status = zone_ports && world->link_ports ? find_ports(world, zone_ports, error) : wf_fail_memory(error);
    if (status == WF_OK && share_charts(world, zone_ports) != WF_OK)
        status = wf_fail_memory(error);
    for (size_t zone = 0; zone_ports && zone < world->blueprint.zones.count; zone++)
        wf_array_free(&zone_ports[zone]);
    free(zone_ports);
    return status;
}

typedef struct charting {
    wf_chart **charts; /* the largest first, so that no thread is left with one at the end */
    const wf_make_options *options;
    uint64_t total_size;
} charting;

static int compare_sizes(const void *a, const void *b)
{
    const wf_chart *p = *(wf_chart *const *)a, *q = *(wf_chart *const *)b;
    return p->ground->size != q->ground->size ? (p->ground->size > q->ground->size ? -1 : 1) : (p > q) - (p < q);
}

static wf_status index_chart(void *context, size_t job, uint32_t worker)
{
    (void)worker;
    const charting *work = context;
    wf_make_options own = *work->options;
    /* Each chart gets its share of the threads, rounded up: one large map keeps every core busy too. */
    own.threads = (uint32_t)(own.threads * work->charts[job]->ground->size / (work->total_size + 1)) + 1;
    return wf_chart_index(work->charts[job], &own);
}

static wf_status index_charts(wf_world *world, const wf_make_options *options)
{
    charting work = {wf_allocate(wf_chart *, world->charts.count), options, 0};
    if (!work.charts)
        return WF_NO_MEMORY;
    for (size_t i = 0; i < world->charts.count; i++) {
        work.charts[i] = &world->charts.items[i];
        work.total_size += work.charts[i]->ground->size;
    }
    qsort(work.charts, world->charts.count, sizeof(wf_chart *), compare_sizes);
    const wf_status status = wf_jobs_run(
        &(wf_jobs){index_chart, &work, world->charts.count, options->threads, options->progress, "indexing"});
    free(work.charts);
    return status;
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
    if (!world->network.index) {
        wf_error_set(&text, "the links are too many and tangled to index; routes are exact, but slower");
        options->on_unindexed(options->context, &warning);
    }
}

static wf_status fill_world(wf_world *world, const wf_make_options *options, wf_error *error)
{
    WF_TRY(enter_zones_and_places(world, error));
    WF_TRY(plan_charts(world, error));
    wf_status status = index_charts(world, options);
    if (status == WF_OK)
        status = wf_network_make(world, options);
    if (status == WF_NO_MEMORY)
        return wf_fail_memory(error);
    if (status != WF_OK)
        return wf_fail(error, status, "the world could not be indexed (%s)", wf_status_name(status));
    if (options->on_unindexed)
        warn_of_unindexed(world, options);
    return WF_OK;
}

wf_status wf_world_make(wf_blueprint *blueprint, const wf_make_options *options, wf_world **world, wf_error *error)
{
    wf_world *made = calloc(1, sizeof *made);
    if (!made) {
        wf_blueprint_free(blueprint);
        return wf_fail_memory(error);
    }
    made->blueprint = *blueprint;
    memset(blueprint, 0, sizeof *blueprint);
    wf_make_options settled = *options;
    settled.threads = options->threads ? wf_thread_count(options->threads) : 1;
    settled.most_arcs = options->most_arcs ? options->most_arcs : DEFAULT_MOST_ARCS;
    const wf_status status = fill_world(made, &settled, error);
    if (status == WF_OK)
        *world = made;
    else
        wf_world_close(made);
    return status;
}

void wf_world_close(wf_world *world)
{
    if (!world)
        return;
    wf_network_free(&world->network);
    for (size_t i = 0; i < world->charts.count; i++)
        wf_chart_free(&world->charts.items[i]);
    wf_array_free(&world->charts);
    free(world->zones);
    free(world->link_ports);
    free(world->places);
    wf_names_free(&world->zone_names);
    wf_names_free(&world->link_names);
    wf_names_free(&world->place_names);
    wf_blueprint_free(&world->blueprint);
    free(world);
}
