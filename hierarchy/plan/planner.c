#include "hierarchy/plan/planner.h"

#include <string.h>

#include "core/error.h"
#include "core/text.h"
#include "hierarchy/plan/stages.h"

enum { PATIENCE = 24 }; /* on a continent, these many searches take about as long as one flood */

static uint32_t larger(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

static size_t set_size(size_t members)
{
    return (members / 64 + 1) * sizeof(uint64_t);
}

static bool reserve_memory(wf_planner *planner)
{
    const wf_demands *most = &planner->capacity;
    const uint32_t nodes = most->chart_nodes, gates = most->gates, network_nodes = most->network_nodes;
    const uint32_t network_seeds = gates + most->junctions + 1;
    for (int side = 0; side < 2; side++) {
        wf_end *end = &planner->ends[side];
        end->gate_ways = wf_allocate(wf_packed, gates);
        if (!end->gate_ways || !wf_array_reserve(&end->gates, gates + 1) ||
            !wf_array_reserve(&end->seeds, network_seeds) || !wf_climb_create(&end->climb, nodes) ||
            !wf_climb_create(&planner->walk_climbs[side], nodes) ||
            !wf_climb_create(&planner->network_climbs[side], network_nodes) ||
            !wf_frontier_reserve(&planner->frontiers[side], network_nodes + 2))
            return false;
        memset(end->gate_ways, 0xFF, gates * sizeof *end->gate_ways);
    }
    planner->is_barred = calloc(1, set_size(most->zones));
    planner->spared_zones = malloc(set_size(most->zones));
    planner->spared_regions = malloc(set_size(most->regions));
    planner->fits = wf_allocate(wf_fit, most->grounds);
    return planner->is_barred && planner->spared_zones && planner->spared_regions && planner->fits &&
           wf_array_reserve(&planner->seeds, larger(most->seeds + 1, network_seeds));
}

/* All whose size goes by the planner's capacity. */
static void release_memory(wf_planner *planner)
{
    for (int side = 0; side < 2; side++) {
        wf_end *end = &planner->ends[side];
        wf_climb_free(&end->climb);
        wf_array_free(&end->gates);
        wf_array_free(&end->seeds);
        free(end->gate_ways);
        wf_climb_free(&planner->network_climbs[side]);
        wf_climb_free(&planner->walk_climbs[side]);
        wf_frontier_free(&planner->frontiers[side]);
        *end = (wf_end){0};
        planner->network_climbs[side] = planner->walk_climbs[side] = (wf_climb){0};
    }
    free(planner->spared_zones);
    free(planner->spared_regions);
    free(planner->is_barred);
    free(planner->fits);
    wf_labels_destroy(planner->labels);
    wf_array_free(&planner->barred_zones);
    wf_ground_scratch_free(&planner->extras[WF_EXTRA_MANY]);
    planner->spared_zones = planner->spared_regions = planner->is_barred = NULL;
    planner->fits = NULL;
    planner->labels = NULL;
}

/* A living world grows a little at a time, so a planner that has had to grow takes room for more. */
static uint32_t grown(uint32_t had, uint32_t needed)
{
    return needed <= had ? had : had == 0 ? needed : needed + needed / 8 + 16;
}

static wf_demands greater_demands(const wf_demands *a, const wf_demands *b)
{
    return (wf_demands){grown(a->chart_nodes, b->chart_nodes),
                        grown(a->gates, b->gates),
                        grown(a->seeds, b->seeds),
                        grown(a->network_nodes, b->network_nodes),
                        grown(a->junctions, b->junctions),
                        grown(a->zones, b->zones),
                        grown(a->regions, b->regions),
                        grown(a->grounds, b->grounds)};
}

static wf_status change_root(wf_planner *planner, const wf_world *world)
{
    const wf_world *root = world->root;
    const wf_demands wanted = greater_demands(&planner->capacity, &(world->carved ? world->carved : root)->demands);
    const bool roomy = planner->fits && memcmp(&wanted, &planner->capacity, sizeof wanted) == 0;
    planner->world = NULL;
    planner->capacity = wanted;
    if (!roomy)
        release_memory(planner);
    /* Room for a traveller is laid out for one world's names. */
    wf_ground_scratch_free(&planner->extras[WF_EXTRA_EXPLAIN]);
    wf_profile_free(&planner->room);
    if (wf_profile_create(&planner->room, root) && (roomy || reserve_memory(planner)))
        return WF_OK;
    release_memory(planner);
    return WF_NO_MEMORY;
}

wf_status wf_bind_planner(wf_planner *planner, const wf_world *world)
{
    wf_world *before = planner->held;
    const bool alike = world && before && before->root == world->root && before->carved == world->carved;
    const wf_status status = world && !alike ? change_root(planner, world) : WF_OK;
    planner->held = world && status == WF_OK ? wf_world_hold(world) : NULL;
    planner->world = planner->held ? planner->held->root : NULL;
    wf_world_close(before);
    return status;
}

wf_status wf_planner_set_world(wf_planner *planner, const wf_world *world, wf_error *error)
{
    if (!planner)
        return wf_fail(error, WF_BAD_REQUEST, "there is no planner to turn");
    return (world && world == planner->held) || wf_bind_planner(planner, world) == WF_OK ? WF_OK
                                                                                         : wf_fail_memory(error);
}

wf_status wf_planner_create(const wf_world *world, wf_planner **planner, wf_error *error)
{
    if (!world || !planner)
        return wf_fail(error, WF_BAD_REQUEST, "a planner needs a world, and somewhere to be put");
    wf_planner *made = calloc(1, sizeof *made);
    if (!made || wf_bind_planner(made, world) != WF_OK) {
        wf_planner_destroy(made);
        return wf_fail_memory(error);
    }
    made->patience = PATIENCE;
    made->lookout = (wf_lookout)WF_LOOKOUT_INIT;
    *planner = made;
    return WF_OK;
}

void wf_planner_set_interrupt(wf_planner *planner, wf_interrupt_fn *interrupt, void *context)
{
    if (!planner)
        return;
    planner->lookout.interrupt = interrupt;
    planner->lookout.context = context;
}

void wf_planner_limit_memory(wf_planner *planner, size_t bytes)
{
    if (planner)
        planner->lookout.most_memory = bytes ? bytes : SIZE_MAX;
}

void wf_planner_destroy(wf_planner *planner)
{
    if (!planner)
        return;
    release_memory(planner);
    wf_profile_free(&planner->room);
    wf_array_free(&planner->steps);
    wf_array_free(&planner->seeds);
    wf_array_free(&planner->walk_seeds[WF_FORWARD]);
    wf_array_free(&planner->walk_seeds[WF_BACKWARD]);
    wf_reunion_free(&planner->reunion);
    wf_array_free(&planner->crossings);
    wf_array_free(&planner->spare);
    wf_array_free(&planner->nodes);
    wf_array_free(&planner->trial);
    wf_array_free(&planner->barriers);
    wf_array_free(&planner->blocks);
    wf_arena_free(&planner->corners);
    wf_array_free(&planner->verdict_name);
    for (int kind = 0; kind < WF_KIND_COUNT; kind++)
        wf_ground_scratch_free(&planner->scratch[kind]);
    for (int extra = 0; extra < WF_EXTRA_COUNT; extra++)
        wf_ground_scratch_free(&planner->extras[extra]);
    wf_store_free(&planner->cast_trip);
    wf_store_free(&planner->store);
    wf_world_close(planner->held);
    free(planner);
}

wf_status wf_begin_question(wf_planner *planner, wf_question question, const wf_traveller *traveller, wf_error *error)
{
    if (!planner->held)
        return wf_fail(error, WF_BAD_REQUEST, "the planner has no world");
    planner->question = question;
    WF_TRY(wf_profile_resolve(&planner->room, traveller, &planner->asked, error));
    planner->asked.lookout = &planner->lookout;
    planner->asked.standing = planner->held->standing;
    planner->world = wf_best_world(&planner->asked);
    if (planner->held->carved && planner->world == planner->held->root)
        planner->world = planner->held->carved;
    if (planner->world != planner->asked.world || wf_is_particular(&planner->asked))
        wf_fit_profile(&planner->asked, planner->world, planner->fits);
    planner->profile = planner->asked;
    return WF_OK;
}

/* Takes a member out of one of the profile's sets, which becomes the planner's own copy first. */
static void spare(wf_profile *profile, uint64_t **set, uint64_t *own, size_t members, uint32_t member)
{
    if (!wf_bitset_has(*set, member))
        return;
    if (*set != own)
        *set = memcpy(own, *set, set_size(members));
    own[member / 64] &= ~wf_bit(member);
    profile->index = NULL;
}

void wf_spare_halts(wf_planner *planner, const wf_halt *halts, size_t count)
{
    const wf_world *world = planner->world;
    wf_profile *profile = &planner->profile;
    *profile = planner->asked;
    for (size_t i = 0; i < count && (profile->avoids_zones || profile->avoids_regions); i++) {
        const wf_location *location = &halts[i].location;
        const wf_zone *zone = &world->zones[location->zone];
        spare(profile, &profile->avoided_zones, planner->spared_zones, world->blueprint.zones.count, location->zone);
        for (uint32_t j = 0; j < zone->patch_count && !halts[i].anywhere; j++)
            if (wf_zone_holds(zone, &zone->patches[j].shape, location->spot.at))
                spare(profile, &profile->avoided_regions, planner->spared_regions, world->regions.count,
                      zone->patches[j].region);
    }
}

static wf_status report_no_footing(const wf_planner *planner, const wf_halt *halt, const char *which, wf_error *error)
{
    const wf_zone *zone = &planner->world->zones[halt->location.zone];
    wf_walker slim = wf_profile_walker(&planner->profile);
    slim.radius = 0;
    if (wf_ground_admits(zone->ground, &slim, &halt->location.spot))
        return wf_fail(error, WF_NO_ROUTE, "the %s in zone %s has no room for a radius of %.9g", which,
                       wf_quote(zone->def->name).text, planner->profile.radius);
    return wf_fail(error, WF_NO_ROUTE, "the %s in zone %s is on terrain that the traveller cannot walk on", which,
                   wf_quote(zone->def->name).text);
}

wf_status wf_report_failure(const wf_planner *planner, wf_status status, const wf_halt *from, const wf_halt *to,
                            wf_error *error)
{
    const wf_zone *zones = planner->world->zones;
    switch (status) {
    case WF_NO_ROUTE:
        if (!wf_can_halt(planner, from))
            return report_no_footing(planner, from, "start", error);
        if (!wf_can_halt(planner, to))
            return report_no_footing(planner, to, "goal", error);
        if (from->location.zone == to->location.zone)
            return wf_fail(error, status, "no way leads from the start to the goal, both in zone %s",
                           wf_quote(zones[from->location.zone].def->name).text);
        return wf_fail(error, status, "no way leads from the start in zone %s to the goal in zone %s",
                       wf_quote(zones[from->location.zone].def->name).text,
                       wf_quote(zones[to->location.zone].def->name).text);
    case WF_BAD_REQUEST:
        return wf_fail(error, status, "zone %s %s", wf_quote(planner->refusing_zone->def->name).text, planner->refusal);
    case WF_TOO_LARGE:
        return wf_fail(error, status, "the search has more ways to compare than it may keep in memory");
    case WF_NO_MEMORY:
        return wf_fail_memory(error);
    default:
        return wf_fail(error, WF_INTERNAL, "the world's index is damaged: build the world again, to a new file");
    }
}
