/* The reachable floor nearest to a goal that cannot be reached. Every route ends with a walk from an entry: the last
 * halt, or somewhere that it is set down. The entries are found with no thought of barriers, so some may be out of
 * reach: the nearest floor to any of them is put to a true search, and if that fails, those that led there are dropped.
 */
#include <math.h>

#include "core/error.h"
#include "core/hash.h"
#include "hierarchy/plan/route/routing.h"
#include "hierarchy/plan/stages.h"

#define TIE 1e-7 /* distances that differ by no more are the same */

/* What is left for the last stage, if those before it spend as little as they can. */
static wf_status save_money(wf_routing *routing, int64_t *budget)
{
    const wf_halt *halts = routing->request->halts;
    wf_status status = WF_OK;
    routing->planner->question.by = *budget == WF_NO_BUDGET ? WF_BY_COST : WF_BY_PRICE;
    for (size_t i = 0; status == WF_OK && i + 2 < routing->request->halt_count; i++) {
        status = wf_search_once(routing, &halts[i], &halts[i + 1], (wf_limits){*budget, INFINITY}, &routing->trial);
        if (status == WF_OK && *budget != WF_NO_BUDGET)
            *budget -= routing->trial.trip.price;
    }
    routing->planner->question.by = WF_BY_COST;
    return status;
}

/* Sets the walker of one who sets out from here, and means to end on no trigger. */
static wf_status set_out(const wf_routing *routing, const wf_spot *from, wf_walk *walk)
{
    *walk = (wf_walk){.from = *from, .to = *from, .shape = WF_PATH_ENDS, .points = &routing->planner->trial};
    routing->planner->trial.count = 0;
    return wf_find_walker(routing->planner, wf_goal_zone(routing), walk);
}

static uint64_t hash_point(uint64_t hash, wf_point point)
{
    return wf_hash_number(wf_hash_number(wf_hash_number(hash, point.x), point.y), point.z);
}

static wf_status add_entry(wf_routing *routing, const wf_spot *spot)
{
    wf_walk walk;
    if (!wf_can_stand_at(&routing->planner->profile, wf_goal_zone(routing), spot))
        return WF_OK;
    WF_TRY(set_out(routing, spot, &walk));
    uint64_t group = 0;
    for (size_t i = 0; i < walk.walker.barrier_count; i++) {
        const wf_barrier *shape = &walk.walker.barriers[i];
        group = wf_hash_number(hash_point(hash_point(group, shape->min), shape->max), shape->reach);
    }
    return wf_array_push(&routing->entries, (wf_entry){*spot, group, -1}) ? WF_OK : WF_NO_MEMORY;
}

static wf_status begin_at(wf_routing *routing, const wf_location *location, int64_t price)
{
    const wf_world *world = routing->planner->world;
    const wf_zone *zone = &world->zones[location->zone];
    wf_frontier *frontier = &routing->planner->frontiers[WF_FORWARD];
    const wf_key key = {(wf_cost)price, 0};
    const uint32_t end = wf_chart_first_port(zone->chart, location->spot.area + 1);
    for (uint32_t port = wf_chart_first_port(zone->chart, location->spot.area); port < end; port++)
        wf_frontier_offer(frontier, zone->first_node + port, key, WF_NONE, 0);
    for (uint32_t i = 0; i < world->junctions.count; i++)
        if (!world->junctions.items[i].is_hub && wf_can_cast(world, &world->junctions.items[i], location))
            wf_frontier_offer(frontier, world->network.first_junction + i, key, WF_NONE, 0);
    return zone == wf_goal_zone(routing) ? add_entry(routing, &location->spot) : WF_OK;
}

/* Searches the network by price. */
static wf_status find_entries(wf_routing *routing, int64_t budget)
{
    const wf_profile *profile = &routing->planner->profile;
    const wf_network *network = &profile->world->network;
    const wf_zone *zone = wf_goal_zone(routing);
    wf_frontier *frontier = &routing->planner->frontiers[WF_FORWARD];
    wf_frontier_clear(frontier);
    routing->entries.count = 0;
    WF_TRY(begin_at(routing, &wf_goal_of(routing)[-1].location, 0));
    for (const wf_own_cast *cast = profile->casts; cast && cast < profile->casts + profile->cast_count; cast++)
        if (cast->hindrance == WF_UNHINDERED && cast->price <= budget &&
            wf_location_hindrance(profile, &cast->to, NULL) == WF_UNHINDERED)
            WF_TRY(begin_at(routing, &cast->to, cast->price));
    for (uint32_t node; (node = wf_frontier_pop(frontier)) != WF_NONE;)
        for (uint32_t i = network->first[WF_FORWARD][node]; i < network->first[WF_FORWARD][node + 1]; i++) {
            const wf_way *way = &network->ways[WF_FORWARD][i];
            const wf_cost price = frontier->visits[node].key.major + (wf_cost)wf_way_price(profile->world, way->what);
            if (price > (wf_cost)budget || wf_way_cost(profile, way) >= WF_NO_COST)
                continue;
            wf_frontier_offer(frontier, way->other, (wf_key){price, 0}, WF_NONE, 0);
            if (wf_what_type(way->what) > WF_WAY_UNCHARTED &&
                network->node_zones[way->other] == wf_goal_of(routing)->location.zone)
                WF_TRY(add_entry(routing, &zone->chart->ports[way->other - zone->first_node]));
        }
    return WF_OK;
}

static double distance_to(const wf_routing *routing, const wf_spot *spot)
{
    const wf_point target = routing->request->target;
    const double level = hypot(spot->at.x - target.x, spot->at.y - target.y);
    /* On a grid a goal need have no height. */
    return wf_goal_zone(routing)->ground->grain > 0 ? level : hypot(level, spot->at.z - target.z);
}

/* Sets `nearest` to the floor nearest the target for this entry's group, and tells them all how far off it is. */
static wf_status approach(wf_routing *routing, wf_entry one)
{
    const wf_ground *ground = wf_goal_zone(routing)->ground;
    wf_entry *entries = routing->entries.items;
    wf_walk walk;
    routing->spots.count = routing->nearest.count = 0;
    for (size_t i = 0; i < routing->entries.count; i++)
        if (entries[i].group == one.group && !wf_array_push(&routing->spots, entries[i].spot))
            return WF_NO_MEMORY;
    WF_TRY(set_out(routing, &one.spot, &walk));
    const wf_status status = ground->kind->approach(ground, &routing->planner->scratch[ground->kind->id], &walk.walker,
                                                    &routing->spots, routing->request->target, &routing->nearest);
    if (status == WF_BAD_REQUEST) {
        routing->planner->refusing_zone = wf_goal_zone(routing);
        routing->planner->refusal = "cannot be walked with this radius";
    }
    WF_TRY(status);
    const double away = routing->nearest.count ? distance_to(routing, &routing->nearest.items[0]) : INFINITY;
    for (size_t i = 0; i < routing->entries.count; i++)
        entries[i].away = entries[i].group == one.group ? away : entries[i].away;
    return WF_OK;
}

/* Whether, barriers aside, a walk is sure to lead from any spot of the goal's zone to any other in its area. */
static bool is_all_joined(const wf_routing *routing)
{
    const wf_index *index = wf_goal_zone(routing)->chart->index;
    return !wf_is_particular(&routing->planner->profile) && index && !index->directed;
}

/* Drops the entries of a group that lie in the spot's area or, with `by_walk`, only those that a walk joins to it. */
static wf_status drop_entries(wf_routing *routing, uint64_t group, const wf_spot *spot, bool by_walk)
{
    size_t kept = 0;
    for (size_t i = 0; i < routing->entries.count; i++) {
        wf_entry entry = routing->entries.items[i];
        wf_status joined = entry.group == group && entry.spot.area == spot->area ? WF_OK : WF_NO_ROUTE;
        if (joined == WF_OK && by_walk) {
            wf_walk walk;
            WF_TRY(set_out(routing, &entry.spot, &walk));
            walk.to = *spot;
            if (walk.walker.barrier_count > 0 || !is_all_joined(routing))
                joined = wf_walk_by_search(routing->planner, wf_goal_zone(routing), &walk);
        }
        if (joined != WF_OK && joined != WF_NO_ROUTE)
            return joined;
        entry.away = entry.group == group ? -1 : entry.away;
        if (joined == WF_NO_ROUTE)
            routing->entries.items[kept++] = entry;
    }
    routing->entries.count = kept;
    return WF_OK;
}

/* The entry whose group is not yet measured, or else comes nearest; NULL if none leads anywhere. */
static const wf_entry *most_hopeful(const wf_routing *routing)
{
    const wf_entry *best = NULL;
    for (size_t i = 0; i < routing->entries.count; i++)
        if (routing->entries.items[i].away < (best ? best->away : INFINITY))
            best = &routing->entries.items[i];
    return best;
}

/* Leaves in `nearest` some floor that is as near as any reachable, the first of which is reachable. */
static wf_status find_nearest(wf_routing *routing, int64_t budget)
{
    for (const wf_entry *hopeful; (hopeful = most_hopeful(routing));) {
        const uint64_t group = hopeful->group;
        WF_TRY(approach(routing, *hopeful));
        if (most_hopeful(routing) != hopeful)
            continue;
        const wf_halt end = {{wf_goal_of(routing)->location.zone, routing->nearest.items[0]}, false};
        const wf_status status =
            wf_search_once(routing, wf_goal_of(routing) - 1, &end, (wf_limits){budget, INFINITY}, &routing->trial);
        if (status != WF_NO_ROUTE)
            return status;
        const size_t before = routing->entries.count;
        WF_TRY(drop_entries(routing, group, &end.location.spot, true));
        if (routing->entries.count == before)
            WF_TRY(drop_entries(routing, group, &end.location.spot, false));
    }
    return WF_NO_ROUTE;
}

static wf_status add_ties(wf_routing *routing, const wf_spots *spots, double away)
{
    for (size_t i = 0; i < spots->count; i++)
        if (distance_to(routing, &spots->items[i]) >= away - TIE &&
            !wf_array_push(&routing->choices.spots, spots->items[i]))
            return WF_NO_MEMORY;
    return WF_OK;
}

wf_status wf_find_nearest_spots(wf_routing *routing, int64_t budget)
{
    WF_TRY(save_money(routing, &budget));
    WF_TRY(find_entries(routing, budget));
    WF_TRY(find_nearest(routing, budget));
    const double away = distance_to(routing, &routing->nearest.items[0]);
    routing->choices.spots.count = 0;
    for (wf_entry *entry = routing->entries.items; entry < routing->entries.items + routing->entries.count; entry++) {
        if (entry->away > away + TIE)
            continue;
        WF_TRY(approach(routing, *entry));
        WF_TRY(add_ties(routing, &routing->nearest, away));
        for (size_t i = 0; i < routing->entries.count; i++)
            if (routing->entries.items[i].group == entry->group)
                routing->entries.items[i].away = INFINITY;
    }
    /* A ground lists only a few ties. On a grid the rest are on the rim of a circle. */
    if (routing->choices.spots.count == 1 || wf_goal_zone(routing)->ground->grain == 0)
        return WF_OK;
    routing->spots.count = 0;
    WF_TRY(wf_find_near_spots(routing, away + TIE, &routing->spots));
    return add_ties(routing, &routing->spots, away);
}
