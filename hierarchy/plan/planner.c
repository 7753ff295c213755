#include "hierarchy/plan/planner.h"

#include <string.h>

#include "core/error.h"
#include "core/text.h"

static uint32_t larger(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

static bool reserve_memory(wf_planner *planner)
{
    const wf_world *world = planner->world;
    const uint32_t network_nodes = world->network.node_count;
    uint32_t nodes = 0, gates = 0, seeds = 0;
    for (size_t i = 0; i < world->charts.count; i++) {
        const wf_chart *chart = &world->charts.items[i];
        gates = larger(gates, wf_chart_gate_count(chart));
        nodes = larger(nodes, chart->index ? chart->index->node_count : 0);
        seeds = larger(seeds, chart->sketch ? chart->sketch->most_seeds : 0);
    }
    for (int side = 0; side < 2; side++) {
        wf_end *end = &planner->ends[side];
        end->gate_ways = wf_allocate(wf_packed, gates);
        if (!end->gate_ways || !wf_array_reserve(&end->gates, gates + 1) || !wf_climb_create(&end->climb, nodes) ||
            !wf_climb_create(&planner->network_climbs[side], world->network.index ? network_nodes : 0))
            return false;
        memset(end->gate_ways, 0xFF, gates * sizeof *end->gate_ways);
    }
    return wf_array_reserve(&planner->seeds, larger(seeds, gates) + 1) &&
           wf_frontier_reserve(&planner->frontier, 2 * (network_nodes + 2)) &&
           wf_frontier_reserve(&planner->bounds, network_nodes + 2);
}

wf_status wf_planner_create(const wf_world *world, wf_planner **planner, wf_error *error)
{
    if (!world || !planner)
        return wf_fail(error, WF_BAD_REQUEST, "a planner needs a world, and somewhere to be put");
    wf_planner *made = calloc(1, sizeof *made);
    if (made)
        made->world = world;
    if (!made || !reserve_memory(made)) {
        wf_planner_destroy(made);
        return wf_fail_memory(error);
    }
    *planner = made;
    return WF_OK;
}

void wf_planner_destroy(wf_planner *planner)
{
    if (!planner)
        return;
    for (int side = 0; side < 2; side++) {
        wf_climb_free(&planner->ends[side].climb);
        wf_array_free(&planner->ends[side].gates);
        free(planner->ends[side].gate_ways);
        wf_climb_free(&planner->network_climbs[side]);
    }
    wf_array_free(&planner->steps);
    wf_array_free(&planner->seeds);
    wf_frontier_free(&planner->frontier);
    wf_frontier_free(&planner->bounds);
    wf_array_free(&planner->crossings);
    wf_array_free(&planner->spare);
    wf_array_free(&planner->nodes);
    wf_array_free(&planner->trial);
    for (int kind = 0; kind < WF_KIND_COUNT; kind++)
        wf_ground_scratch_free(&planner->scratch[kind]);
    wf_array_free(&planner->store.legs);
    wf_array_free(&planner->store.points);
    free(planner);
}

wf_status wf_search_ground(wf_planner *planner, const wf_zone *zone, wf_walk *walk)
{
    const wf_ground_kind *kind = zone->ground->kind;
    walk->walker = planner->question.walker;
    const wf_status status = kind->search(zone->ground, &planner->scratch[kind->id], walk);
    if (status == WF_BAD_REQUEST) {
        planner->refusing_zone = zone;
        planner->refusal = walk->refusal;
    }
    return status;
}

static wf_status fail_no_route(const wf_planner *planner, wf_error *error)
{
    const wf_zone *from = &planner->world->zones[planner->ends[WF_FORWARD].location.zone];
    const wf_zone *to = &planner->world->zones[planner->ends[WF_BACKWARD].location.zone];
    if (from == to)
        return wf_fail(error, WF_NO_ROUTE, "no way leads from the start to the goal, in separate parts of zone %s",
                       wf_quote(from->def->name).text);
    return wf_fail(error, WF_NO_ROUTE, "no way leads from the start in zone %s to the goal in zone %s",
                   wf_quote(from->def->name).text, wf_quote(to->def->name).text);
}

wf_status wf_plan(wf_planner *planner, const wf_trip **trip, wf_error *error)
{
    planner->steps.count = planner->crossings.count = 0;
    wf_join_ends(planner);
    bool answered = false;
    wf_status status = wf_cross_by_index(planner, &answered);
    if (status == WF_OK && !answered)
        status = wf_cross_by_search(planner);
    if (status == WF_OK)
        status = wf_make_trip(planner);
    switch (status) {
    case WF_OK:
        *trip = &planner->store.trip;
        return WF_OK;
    case WF_NO_ROUTE:
        return fail_no_route(planner, error);
    case WF_BAD_REQUEST:
        return wf_fail(error, status, "zone %s %s", wf_quote(planner->refusing_zone->def->name).text, planner->refusal);
    case WF_NO_MEMORY:
        return wf_fail_memory(error);
    default:
        return wf_fail(error, WF_INTERNAL, "the world's index is damaged: build the world again, to a new file");
    }
}
