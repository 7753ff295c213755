/* Turns the way found into legs: each stretch between two links is refined, on its own ground, into one walk. */
#include "core/error.h"
#include "hierarchy/plan/choices.h"
#include "hierarchy/plan/stages.h"

typedef struct builder {
    wf_planner *planner;
    wf_trip_store *trip;
    wf_location here;
    bool placed;                 /* false while a trip that may begin anywhere has not begun */
    const wf_link_def *entrance; /* of the hub that the traveller is in */
    bool barred;
} builder;

/* Adds the nodes between an end and `top`, which its climb reached, in the order of travel. Where `gate` is one, the
 * way goes on between `top` and that gate. Every node but the first of a goal's stretch is added. */
static wf_status add_end_nodes(wf_planner *planner, wf_side side, uint32_t top, uint32_t gate)
{
    const wf_end *end = &planner->ends[side];
    const wf_chart *chart = planner->world->zones[end->halt.location.zone].chart;
    uint32_t seed;
    if (side == WF_BACKWARD && gate != WF_NONE)
        WF_TRY(wf_gates_trace(chart->gates, top, gate, side, &planner->crossings));
    WF_TRY(wf_climb_trace(&end->climb, chart->index, top, &planner->crossings, &seed));
    if (side == WF_BACKWARD && planner->choices)
        wf_choose_by_seed(planner, seed);
    if (side == WF_FORWARD && gate != WF_NONE)
        WF_TRY(wf_gates_trace(chart->gates, top, gate, side, &planner->crossings));
    if (side == WF_FORWARD && !wf_array_push(&planner->nodes, seed))
        return WF_NO_MEMORY;
    return wf_index_unpack(chart->index, &planner->crossings, &planner->spare, &planner->nodes);
}

static wf_status add_gate_nodes(wf_planner *planner, wf_side side, uint32_t node)
{
    const wf_end *end = &planner->ends[side];
    const wf_zone *zone = &planner->world->zones[end->halt.location.zone];
    if (end->halt.anywhere || !wf_is_charted(planner, zone) || node >= planner->world->network.first_junction)
        return WF_OK;
    const uint32_t gate = node - zone->first_node;
    return add_end_nodes(planner, side, wf_packed_node(end->gate_ways[gate]), gate);
}

/* Adds a passage's nodes but the first. */
static wf_status add_passage_nodes(wf_ids *nodes, const wf_gates *gates, wf_what what)
{
    const wf_passage *passage = &gates->passages.items[wf_what_number(what)];
    const uint32_t *own = gates->passage_nodes.items + passage->first_node, last = passage->node_count - 1;
    if (!wf_array_reserve(nodes, nodes->count + last))
        return WF_NO_MEMORY;
    uint32_t *out = nodes->items + nodes->count;
    for (uint32_t i = 1; i <= last; i++)
        *out++ = own[wf_what_is_reversed(what) ? last - i : i];
    nodes->count += last;
    return WF_OK;
}

static wf_leg walk_leg(const wf_zone *zone, wf_point from, wf_point to)
{
    return (wf_leg){.type = WF_LEG_WALK,
                    .from = wf_zone_position(zone, from),
                    .to = wf_zone_position(zone, to),
                    .name = "",
                    .kind = "",
                    .data = "",
                    .entrance = ""};
}

static wf_status make_walk(builder *build, const wf_zone *zone, wf_walk *walk)
{
    wf_planner *planner = build->planner;
    const size_t first = walk->points->count;
    bool passable = false;
    WF_TRY(wf_find_hopeful_walker(planner, zone, walk));
    if (wf_is_charted(planner, zone)) {
        WF_TRY(wf_refine_walk(planner, zone, walk, &passable));
        build->barred |= !passable;
        return passable || wf_array_push(&planner->barred_zones, build->here.zone) ? WF_OK : WF_NO_MEMORY;
    }
    WF_TRY(wf_recall_walk(planner, zone, walk, &passable));
    if (!passable && wf_has_bounds(planner, zone) && wf_chart_fits(&planner->profile, zone))
        WF_TRY(wf_walk_by_index(planner, zone, walk, &passable));
    if (passable)
        return WF_OK;
    walk->points->count = first;
    WF_TRY(wf_add_standing(planner, zone, walk));
    return wf_walk_by_search(planner, zone, walk);
}

/* Walks there, through the nodes gathered so far. */
static wf_status walk_to(builder *build, const wf_location *to)
{
    const wf_zone *zone = &build->planner->world->zones[to->zone];
    wf_points *points = &build->trip->points;
    const size_t first = points->count;
    const wf_question *question = &build->planner->question;
    const wf_path_shape shape = question->timed && zone->ground->grain == 0 ? WF_PATH_CELLS : question->shape;
    wf_walk walk = {.from = build->here.spot, .to = to->spot, .shape = shape, .points = points};
    if (build->placed && wf_compare_spots(&walk.from, &walk.to) != 0)
        WF_TRY(make_walk(build, zone, &walk));
    build->here = *to;
    build->placed = true;
    if (walk.length == 0) {
        points->count = first;
        return WF_OK;
    }
    if (shape == WF_PATH_ENDS) {
        points->items[first + 1] = walk.to.at;
        points->count = first + 2;
    }
    wf_leg leg = walk_leg(zone, walk.from.at, walk.to.at);
    leg.cost = wf_walk_seconds(build->planner, zone, walk.effort);
    leg.length = walk.length;
    leg.point_count = points->count - first;
    return wf_store_add(build->trip, &leg, 0);
}

static wf_status walk_to_port(builder *build, wf_port port)
{
    const wf_location location = wf_port_location(build->planner->world, port);
    return walk_to(build, &location);
}

/* Sets the traveller down at a port, where the next walk begins. */
static wf_status arrive(builder *build, wf_port port)
{
    wf_planner *planner = build->planner;
    const wf_gates *gates = planner->world->zones[port.zone].chart->gates;
    build->here = wf_port_location(planner->world, port);
    planner->nodes.count = 0;
    return !gates || wf_array_push(&planner->nodes, gates->nodes.items[port.number]) ? WF_OK : WF_NO_MEMORY;
}

static wf_leg link_leg(const wf_world *world, const wf_location *from, const wf_location *to)
{
    return (wf_leg){.type = WF_LEG_LINK,
                    .from = wf_zone_position(&world->zones[from->zone], from->spot.at),
                    .to = wf_zone_position(&world->zones[to->zone], to->spot.at),
                    .data = "",
                    .entrance = ""};
}

wf_status wf_add_own_cast(const wf_planner *planner, const wf_own_cast *cast, const wf_location *from,
                          wf_trip_store *trip)
{
    wf_leg leg = link_leg(planner->world, from, &cast->to);
    leg.name = cast->name;
    leg.kind = cast->kind;
    leg.cost = cast->cost + cast->penalty;
    leg.price = cast->price;
    return wf_store_add(trip, &leg, cast->penalty);
}

static wf_status take_link(builder *build, wf_what what)
{
    const wf_world *world = build->planner->world;
    const wf_link *link = &world->links[wf_what_number(what)];
    const wf_link_def *def = &world->blueprint.links.items[wf_what_number(what)], *entrance = build->entrance;
    const wf_port from = link->ends[wf_what_is_reversed(what)], to = link->ends[!wf_what_is_reversed(what)];
    if (from.zone != WF_NONE)
        WF_TRY(walk_to_port(build, from));
    else if (!build->placed)
        build->placed = wf_casting_spot(world, &build->planner->ends[WF_FORWARD].halt,
                                        &world->junctions.items[link->junction], &build->here);
    build->trip->trip.cost += wf_profile_surcharge(&build->planner->profile, wf_what_number(what));
    build->entrance = to.zone == WF_NONE ? def : NULL;
    if (to.zone == WF_NONE)
        return WF_OK;
    const wf_location origin = build->here;
    const double penalty = build->planner->profile.penalties[link->kind];
    WF_TRY(arrive(build, to));
    wf_leg leg = link_leg(world, &origin, &build->here);
    leg.name = def->name;
    leg.kind = def->kind;
    leg.data = def->data;
    leg.entrance = entrance ? entrance->name : "";
    leg.cost = def->cost + (entrance ? entrance->cost : 0) + penalty;
    leg.price = def->price + (entrance ? entrance->price : 0);
    return wf_store_add(build->trip, &leg, penalty);
}

/* Roads that follow one another make one leg. */
static wf_status take_road(builder *build, wf_what what)
{
    const wf_world *world = build->planner->world;
    const wf_road_def *road = &world->blueprint.roads.items[wf_what_number(what)];
    wf_trip_store *trip = build->trip;
    WF_TRY(walk_to_port(build, world->waypoints[wf_what_is_reversed(what) ? road->to : road->from]));
    const wf_zone *zone = &world->zones[build->here.zone];
    if (trip->legs.count == 0 || !trip->legs.items[trip->legs.count - 1].on_road) {
        wf_leg begun = walk_leg(zone, build->here.spot.at, build->here.spot.at);
        begun.on_road = true;
        begun.point_count = 1;
        WF_TRY(wf_array_push(&trip->points, begun.from.at) ? wf_store_add(trip, &begun, 0) : WF_NO_MEMORY);
    }
    WF_TRY(arrive(build, world->waypoints[wf_what_is_reversed(what) ? road->from : road->to]));
    wf_leg *leg = &trip->legs.items[trip->legs.count - 1];
    const double seconds =
        wf_road_seconds(world, wf_what_number(what)) / wf_profile_speed(&build->planner->profile, build->here.zone);
    const bool replaces_last = build->planner->question.shape == WF_PATH_ENDS && leg->point_count == 2;
    leg->to.at = build->here.spot.at;
    leg->length += wf_road_length(world, wf_what_number(what));
    leg->cost += seconds;
    leg->point_count += !replaces_last;
    trip->trip.cost += seconds;
    trip->trip.time += seconds;
    trip->points.count -= replaces_last;
    return wf_array_push(&trip->points, leg->to.at) ? WF_OK : WF_NO_MEMORY;
}

static wf_status take_step(builder *build, uint32_t from, wf_what what)
{
    const wf_world *world = build->planner->world;
    const uint32_t zone = world->network.node_zones[from];
    switch (wf_what_type(what)) {
    case WF_WAY_PASSAGE:
        return add_passage_nodes(&build->planner->nodes, world->zones[zone].chart->gates, what);
    case WF_WAY_ROAD:
        return take_road(build, what);
    case WF_WAY_LINK:
        return take_link(build, what);
    case WF_WAY_CAST:
        return walk_to_port(build, (wf_port){zone, from - world->zones[zone].first_node});
    default:
        return WF_OK;
    }
}

/* Passages lie far apart in memory, so all are sent for before any is read. */
WF_HOT_INLINE void send_for_passages(const wf_world *world, const wf_step *steps, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        if (wf_what_type(steps[i].what) != WF_WAY_PASSAGE)
            continue;
        const wf_gates *gates = world->zones[world->network.node_zones[steps[i - 1].node]].chart->gates;
        const wf_passage *passage = &gates->passages.items[wf_what_number(steps[i].what)];
        wf_prefetch(gates->passage_nodes.items + passage->first_node);
        wf_prefetch(gates->passage_nodes.items + passage->first_node + passage->node_count / 2);
        wf_prefetch(gates->passage_nodes.items + passage->first_node + passage->node_count - 1);
    }
}

wf_status wf_add_legs(wf_planner *planner, wf_trip_store *trip, bool *barred)
{
    const wf_halt *start = &planner->ends[WF_FORWARD].halt, *goal = &planner->ends[WF_BACKWARD].halt;
    const wf_step *steps = planner->steps.items;
    const size_t count = planner->steps.count, barred_before = planner->barred_zones.count;
    builder build = {.planner = planner, .trip = trip, .here = start->location, .placed = !start->anywhere};
    planner->nodes.count = planner->crossings.count = 0;
    send_for_passages(planner->world, steps, count);
    if (count > 0)
        WF_TRY(add_gate_nodes(planner, WF_FORWARD, steps[0].node));
    for (size_t i = 1; i < count; i++)
        WF_TRY(take_step(&build, steps[i - 1].node, steps[i].what));
    if (count > 0)
        WF_TRY(add_gate_nodes(planner, WF_BACKWARD, steps[count - 1].node));
    for (int side = 0; side < 2 && count == 0 && planner->walk_top != WF_NONE; side++)
        WF_TRY(add_end_nodes(planner, (wf_side)side, planner->walk_top, WF_NONE));
    if (!goal->anywhere)
        WF_TRY(walk_to(&build, &goal->location));
    for (size_t i = barred_before; i < planner->barred_zones.count; i++)
        wf_bitset_add(planner->is_barred, planner->barred_zones.items[i]);
    *barred = build.barred;
    return WF_OK;
}
