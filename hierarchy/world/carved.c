#include "hierarchy/world/carved.h"

#include <math.h>

#include "core/error.h"
#include "core/hash.h"
#include "hierarchy/world/profile.h"
#include "hierarchy/world/stages.h"

enum { DEFAULT_LEAST_CARVED = 10000 };

/* What a chart was carved from. */
typedef struct origin {
    const wf_chart *model;
    uint64_t cuts; /* a hash of their serials */
} origin;

/* Its `charts`, `tailored` and `origins` run side by side, with one of each for a carved zone. */
typedef struct carved_memory {
    wf_world world;
    wf_world *under;
    origin origins[WF_MOST_CARVED_ZONES];
    WF_ARRAY(uint64_t) serials;
    uint64_t *omitted_links;
} carved_memory;

typedef WF_ARRAY(wf_rework) reworks;

bool wf_is_worth_carving(const wf_zone *zone, const wf_make_options *options)
{
    const uint32_t least = options->least_carved ? options->least_carved : DEFAULT_LEAST_CARVED;
    return zone->ground->kind->match && zone->chart->index && zone->chart->index->node_count >= least;
}

const uint64_t *wf_carved_serials(const wf_world *carved, size_t *count)
{
    const carved_memory *own = (const carved_memory *)carved;
    *count = own->serials.count;
    return own->serials.items;
}

static void destroy_carved(wf_world *world)
{
    carved_memory *own = (carved_memory *)world;
    wf_world *under = own->under;
    wf_array_free(&own->serials);
    free(own->omitted_links);
    wf_sibling_destroy(world);
    wf_world_close(under);
}

static bool cannot_cut(void *context, const wf_barrier *shape)
{
    return !wf_array_push((reworks *)context, ((wf_rework){.shape = *shape, .terrain = {0, INFINITY}}));
}

static wf_status cut_ground(const wf_ground *ground, const wf_cuts *cuts, uint32_t zone, wf_shared_ground **shared)
{
    reworks changes = {0};
    wf_status status = WF_OK;
    for (size_t i = 0; status == WF_OK && i < cuts->count; i++)
        if (cuts->items[i].zone == zone && wf_find_block_shape(ground, &cuts->items[i].shape, 0, cannot_cut, &changes))
            status = WF_NO_MEMORY;
    wf_ground *made;
    const char *refusal;
    if (status == WF_OK)
        status = ground->kind->rework(ground, changes.items, changes.count, &made, &refusal);
    wf_array_free(&changes);
    WF_TRY(status);
    *shared = wf_share_ground(made);
    return *shared ? WF_OK : WF_NO_MEMORY;
}

static bool borrow_chart(wf_world *world, const wf_world *earlier, origin wanted)
{
    for (size_t i = 0; earlier && i < earlier->charts.count; i++) {
        const origin *had = &((const carved_memory *)earlier)->origins[i];
        if (had->model == wanted.model && had->cuts == wanted.cuts) {
            world->tailored.items[world->tailored.count++] = wf_shared_ground_hold(earlier->tailored.items[i]);
            world->charts.items[world->charts.count++] = wf_chart_hold(earlier->charts.items[i]);
            return true;
        }
    }
    return false;
}

static wf_status carve_zone(carved_memory *own, const wf_carving *carving, uint32_t number)
{
    wf_world *world = &own->world;
    wf_zone *zone = &world->zones[number];
    origin *from = &own->origins[world->charts.count];
    *from = (origin){zone->chart, 0};
    for (size_t i = 0; i < carving->cuts.count; i++)
        if (carving->cuts.items[i].zone == number)
            from->cuts = wf_hash_add(from->cuts + 1, carving->cuts.items[i].serial);
    if (!borrow_chart(world, carving->earlier, *from)) {
        wf_shared_ground *shared;
        WF_TRY(cut_ground(zone->ground, &carving->cuts, number, &shared));
        world->tailored.items[world->tailored.count++] = shared;
        wf_chart *chart = wf_draft_chart(zone->chart, shared->ground, shared->ground, &(wf_walker){0});
        if (!chart)
            return WF_NO_MEMORY;
        chart->elder = zone->chart;
        world->charts.items[world->charts.count++] = chart;
    }
    zone->chart = world->charts.items[world->charts.count - 1];
    zone->seconds_per_cost = zone->chart->ground->effort_per_cost / zone->def->speed;
    return WF_OK;
}

static wf_status make_cuts(carved_memory *own, const wf_carving *carving)
{
    wf_world *world = &own->world;
    world->omitted_links = own->omitted_links = wf_allocate(uint64_t, world->blueprint.links.count / 64 + 1);
    if (!own->omitted_links || !wf_array_reserve(&own->serials, carving->cuts.count) ||
        !wf_array_reserve(&world->charts, WF_MOST_CARVED_ZONES) ||
        !wf_array_reserve(&world->tailored, WF_MOST_CARVED_ZONES) ||
        !wf_array_reserve(&world->network_indexes, WF_PREPARED_TRAVELLERS + 1))
        return WF_NO_MEMORY;
    for (size_t i = 0; i < carving->cuts.count; i++) {
        const wf_cut *cut = &carving->cuts.items[i];
        own->serials.items[own->serials.count++] = cut->serial;
        if (cut->zone == WF_NONE)
            wf_bitset_add(own->omitted_links, cut->link);
        else if (world->zones[cut->zone].chart == world->root->zones[cut->zone].chart)
            WF_TRY(carve_zone(own, carving, cut->zone));
    }
    wf_renumber_ports(world);
    return WF_OK;
}

static wf_status fill_carved(carved_memory *own, const wf_carving *carving)
{
    wf_world *world = &own->world;
    const wf_make_options options = wf_settle_options(&carving->options);
    WF_TRY(make_cuts(own, carving));
    WF_TRY(wf_index_charts(world, &options));
    for (size_t i = 0; i < world->charts.count; i++)
        if (!world->charts.items[i]->index)
            return WF_TOO_LARGE;
    WF_TRY(wf_network_make(world));
    for (size_t number = 0; number < world->profiles.count; number++)
        WF_TRY(wf_index_network(world, number, &options));
    wf_add_demands(world, &world->demands);
    return WF_OK;
}

wf_status wf_world_carve(const wf_carving *carving, wf_world **carved)
{
    carved_memory *own = calloc(1, sizeof *own);
    if (!own)
        return WF_NO_MEMORY;
    wf_world *world = &own->world;
    wf_lending lending = {.lenders = {carving->root}, .indexes = true, .cancelled = carving->cancelled};
    own->under = wf_world_hold(carving->root);
    const bool copied = wf_copy_root(carving->root, world);
    world->lending = &lending;
    wf_status status = copied ? fill_carved(own, carving) : WF_NO_MEMORY;
    world->lending = NULL;
    if (status == WF_OK && !wf_world_count_holders(world, destroy_carved))
        status = WF_NO_MEMORY;
    if (status == WF_OK)
        *carved = world;
    else
        destroy_carved(world);
    return status;
}
