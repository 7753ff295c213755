/* Turns the way found into legs: each stretch between two links is refined, on its own ground, into one walk. */
#include <string.h>

#include "core/error.h"
#include "hierarchy/plan/planner.h"

/* Adds the nodes between an end and `top`, which its climb reached, in the order of travel. Where `gate` is one, the
 * way goes on between `top` and that gate. Every node but the first of a goal's stretch is added. */
static wf_status add_end_nodes(wf_planner *planner, wf_side side, uint32_t top, uint32_t gate)
{
    const wf_end *end = &planner->ends[side];
    const wf_chart *chart = planner->world->zones[end->location.zone].chart;
    uint32_t seed;
    if (side == WF_BACKWARD && gate != WF_NONE)
        WF_TRY(wf_gates_trace(chart->gates, top, gate, side, &planner->crossings));
    WF_TRY(wf_climb_trace(&end->climb, chart->index, top, &planner->crossings, &seed));
    if (side == WF_FORWARD && gate != WF_NONE)
        WF_TRY(wf_gates_trace(chart->gates, top, gate, side, &planner->crossings));
    if (side == WF_FORWARD && !wf_array_push(&planner->nodes, seed))
        return WF_NO_MEMORY;
    return wf_index_unpack(chart->index, &planner->crossings, &planner->spare, &planner->nodes);
}

static wf_status add_gate_nodes(wf_planner *planner, wf_side side, uint32_t node)
{
    const wf_end *end = &planner->ends[side];
    const wf_zone *zone = &planner->world->zones[end->location.zone];
    if (end->anywhere || !wf_is_charted(planner, zone))
        return WF_OK;
    const uint32_t gate = node - zone->first_node;
    return add_end_nodes(planner, side, wf_packed_node(end->gate_ways[gate]), gate);
}

/* Adds a passage's nodes but the first. */
static wf_status add_passage_nodes(wf_ids *nodes, const wf_gates *gates, uint32_t what)
{
    const wf_passage *passage = &gates->passages.items[what & WF_WAY_NUMBER];
    const uint32_t *own = gates->passage_nodes.items + passage->first_node, last = passage->node_count - 1;
    if (!wf_array_reserve(nodes, nodes->count + last))
        return WF_NO_MEMORY;
    for (uint32_t i = 1; i <= last; i++)
        nodes->items[nodes->count++] = own[what & WF_WAY_REVERSED ? last - i : i];
    return WF_OK;
}

static wf_status add_leg(wf_planner *planner, const wf_leg *leg)
{
    wf_trip_store *store = &planner->store;
    store->trip.cost += leg->cost;
    store->trip.time += leg->cost;
    store->trip.price += leg->price;
    if (leg->type == WF_LEG_WALK && planner->question.links_only)
        return WF_OK;
    return wf_array_push(&store->legs, *leg) ? WF_OK : WF_NO_MEMORY;
}

/* The walk through the nodes gathered so far. */
static wf_status add_walk(wf_planner *planner, const wf_location *from, const wf_spot *to)
{
    const wf_zone *zone = &planner->world->zones[from->zone];
    const wf_ground_kind *kind = zone->ground->kind;
    wf_points *points = &planner->store.points;
    const size_t first = points->count;
    if (wf_compare_spots(&from->spot, to) == 0)
        return WF_OK;
    wf_walk walk = {.from = from->spot, .to = *to, .shape = planner->question.shape, .points = points};
    WF_TRY(wf_is_charted(planner, zone) ? kind->refine(zone->chart->sketch, &planner->scratch[kind->id],
                                                       planner->nodes.items, planner->nodes.count, &walk)
                                        : wf_search_ground(planner, zone, &walk));
    if (walk.length == 0) {
        points->count = first;
        return WF_OK;
    }
    if (walk.shape == WF_PATH_ENDS) {
        points->items[first + 1] = to->at;
        points->count = first + 2;
    }
    return add_leg(planner, &(wf_leg){.type = WF_LEG_WALK,
                                      .cost = walk.effort / zone->def->speed,
                                      .from = wf_zone_position(zone, from->spot.at),
                                      .to = wf_zone_position(zone, to->at),
                                      .length = walk.length,
                                      .point_count = points->count - first,
                                      .name = "",
                                      .kind = "",
                                      .data = ""});
}

/* Walks to the link, unless the trip may begin anywhere, and takes it. */
static wf_status add_link(wf_planner *planner, uint32_t what, bool walk_there, wf_location *here)
{
    const wf_world *world = planner->world;
    const wf_link_def *link = &world->blueprint.links.items[what & WF_WAY_NUMBER];
    const bool reversed = what & WF_WAY_REVERSED;
    const wf_port from = world->link_ports[what & WF_WAY_NUMBER][reversed],
                  to = world->link_ports[what & WF_WAY_NUMBER][!reversed];
    if (walk_there)
        WF_TRY(add_walk(planner, here, wf_port_spot(world, from)));
    *here = (wf_location){to.zone, *wf_port_spot(world, to)};
    const wf_gates *gates = world->zones[to.zone].chart->gates;
    planner->nodes.count = 0;
    if (gates && !wf_array_push(&planner->nodes, gates->nodes.items[to.number]))
        return WF_NO_MEMORY;
    return add_leg(planner, &(wf_leg){.type = WF_LEG_LINK,
                                      .cost = link->cost,
                                      .from = wf_zone_position(&world->zones[from.zone], wf_port_spot(world, from)->at),
                                      .to = wf_zone_position(&world->zones[to.zone], here->spot.at),
                                      .name = link->name,
                                      .kind = link->kind,
                                      .data = link->data,
                                      .price = link->price});
}

static wf_status add_legs(wf_planner *planner)
{
    const wf_end *start = &planner->ends[WF_FORWARD], *goal = &planner->ends[WF_BACKWARD];
    const wf_step *steps = planner->steps.items;
    const size_t count = planner->steps.count;
    wf_location here = start->location;
    bool placed = !start->anywhere;
    if (count > 0)
        WF_TRY(add_gate_nodes(planner, WF_FORWARD, steps[0].node));
    for (size_t i = 1; i < count; i++) {
        if (steps[i].what & WF_WAY_LINK) {
            WF_TRY(add_link(planner, steps[i].what, placed, &here));
            placed = true;
        } else if (steps[i].what != WF_WAY_SEARCHED) {
            WF_TRY(add_passage_nodes(&planner->nodes, planner->world->zones[here.zone].chart->gates, steps[i].what));
        }
    }
    if (count > 0)
        WF_TRY(add_gate_nodes(planner, WF_BACKWARD, steps[count - 1].node));
    else if (planner->walk_cost < WF_NO_COST && planner->walk_top != WF_NONE)
        for (int side = 0; side < 2; side++)
            WF_TRY(add_end_nodes(planner, (wf_side)side, planner->walk_top, WF_NONE));
    return placed && !goal->anywhere ? add_walk(planner, &here, &goal->location.spot) : WF_OK;
}

wf_status wf_make_trip(wf_planner *planner)
{
    wf_trip_store *store = &planner->store;
    store->trip = (wf_trip){.revision = planner->world->revision};
    store->legs.count = store->points.count = planner->nodes.count = planner->crossings.count = 0;
    WF_TRY(add_legs(planner));
    /* Only now have the points stopped moving. */
    for (size_t i = 0, first = 0; i < store->legs.count; first += store->legs.items[i++].point_count)
        if (store->legs.items[i].point_count > 0)
            store->legs.items[i].points = store->points.items + first;
    store->trip.leg_count = store->legs.count;
    return WF_OK;
}

const wf_leg *wf_trip_leg(const wf_trip *trip, size_t index)
{
    return trip && index < trip->leg_count ? &((const wf_trip_store *)trip)->legs.items[index] : NULL;
}
