/* Joins a trip's ends to the network, by a climb in each end's zone. */
#include <math.h>

#include "hierarchy/plan/choices.h"
#include "hierarchy/plan/stages.h"

typedef struct casting {
    const wf_world *world;
    const wf_junction *junction;
    wf_location *location;
    bool found;
} casting;

static bool try_spot(casting *look, wf_spot spot)
{
    look->location->spot = spot;
    look->found = !look->junction || wf_can_cast(look->world, look->junction, look->location);
    return look->found;
}

static bool try_piece(void *context, const wf_point *corners, size_t count)
{
    casting *look = context;
    const wf_ground *ground = look->world->zones[look->location->zone].ground;
    wf_point middle = {0, 0, 0};
    for (size_t i = 0; i < count; i++)
        middle = (wf_point){middle.x + corners[i].x / (double)count, middle.y + corners[i].y / (double)count,
                            middle.z + corners[i].z / (double)count};
    wf_spot spot;
    return !ground->kind->locate(ground, middle, WF_MAX_SNAP, &spot) || !try_spot(look, spot);
}

bool wf_casting_spot(const wf_world *world, const wf_halt *halt, const wf_junction *junction, wf_location *location)
{
    static const double everywhere[4] = {-INFINITY, -INFINITY, INFINITY, INFINITY};
    const wf_zone *zone = &world->zones[halt->location.zone];
    casting look = {world, junction, location, false};
    *location = halt->location;
    if (!halt->anywhere)
        return try_spot(&look, halt->location.spot);
    if (junction && wf_bars_zone(world, junction, location->zone))
        return false;
    /* A piece of floor that is barred only in part has a port on the rim. */
    for (uint32_t port = 0; port < zone->chart->port_count; port++)
        if (try_spot(&look, zone->chart->ports[port]))
            return true;
    zone->ground->kind->visit_floor(zone->ground, everywhere, try_piece, &look);
    return look.found;
}

static void add_casts(const wf_world *world, wf_end *start)
{
    wf_location location;
    for (uint32_t i = 0; i < world->junctions.count; i++)
        if (!world->junctions.items[i].is_hub &&
            wf_casting_spot(world, &start->halt, &world->junctions.items[i], &location))
            start->seeds.items[start->seeds.count++] = (wf_seed){world->network.first_junction + i, 0};
}

bool wf_climb_by_ancestry(wf_planner *planner, const wf_chart *chart, const wf_spot *from, const wf_spot *to,
                          wf_climb *forward, wf_climb *backward)
{
    wf_seeds *seeds = planner->walk_seeds;
    for (int side = 0; side < 2; side++) {
        if (!chart->ancestry || !wf_array_reserve(&seeds[side], (size_t)chart->sketch->most_seeds + 1))
            return false;
        chart->ground->kind->attach(chart->sketch, side ? to : from, (wf_side)side, &seeds[side]);
    }
    return wf_ancestry_climb(chart->ancestry, &planner->reunion, seeds, (wf_climb *[]){forward, backward}) == WF_OK;
}

/* A chart with an ancestry has no gates, so once it has `climbed` by that there is only casting to see to. */
static void join_end(wf_planner *planner, wf_side side, bool climbed)
{
    wf_end *end = &planner->ends[side];
    const wf_location *location = &end->halt.location;
    const wf_zone *zone = &planner->world->zones[location->zone];
    const wf_chart *chart = zone->chart;
    while (end->gates.count > 0)
        end->gate_ways[end->gates.items[--end->gates.count]] = UINT64_MAX;
    end->seeds.count = 0;
    if (end->halt.anywhere) {
        for (uint32_t port = 0; port < chart->port_count; port++)
            end->seeds.items[end->seeds.count++] = (wf_seed){zone->first_node + port, 0};
    } else if (!climbed && wf_has_bounds(planner, zone)) {
        const bool many = side == WF_BACKWARD && planner->choices;
        if (!many)
            zone->ground->kind->attach(chart->sketch, &location->spot, side, &planner->seeds);
        wf_climb_run(&end->climb, chart->index, side, many ? &planner->choices->seeds : &planner->seeds,
                     chart->port_count ? chart->gates->is_gate : NULL);
        wf_gates_reach(chart->gates, &end->climb, end->gate_ways, &end->gates);
        for (size_t i = 0; i < end->gates.count; i++) {
            const uint32_t gate = end->gates.items[i];
            const wf_cost cost = wf_zone_cost(zone, wf_packed_cost(end->gate_ways[gate]));
            end->seeds.items[end->seeds.count++] =
                (wf_seed){zone->first_node + gate, wf_paced_cost(&planner->profile, location->zone, cost)};
        }
    }
    if (side == WF_FORWARD)
        add_casts(planner->world, end);
}

void wf_join_end(wf_planner *planner, wf_side side)
{
    join_end(planner, side, false);
}

void wf_join_ends(wf_planner *planner)
{
    wf_end *start = &planner->ends[WF_FORWARD], *goal = &planner->ends[WF_BACKWARD];
    const wf_location *from = &start->halt.location, *to = &goal->halt.location;
    const wf_zone *zone = &planner->world->zones[from->zone];
    const bool climbed =
        from->zone == to->zone && !start->halt.anywhere && !goal->halt.anywhere && !planner->choices &&
        wf_has_bounds(planner, zone) &&
        wf_climb_by_ancestry(planner, zone->chart, &from->spot, &to->spot, &start->climb, &goal->climb);
    join_end(planner, WF_FORWARD, climbed);
    join_end(planner, WF_BACKWARD, climbed);
    if (planner->choices)
        wf_choose_direct(planner);
    const bool there = from->zone == to->zone && (start->halt.anywhere || goal->halt.anywhere);
    planner->walk_cost = there ? 0 : WF_NO_COST;
    planner->walk_top = WF_NONE;
    if (there || from->zone != to->zone || from->spot.area != to->spot.area || !wf_has_bounds(planner, zone))
        return;
    wf_seed best = wf_climbs_meet(&start->climb, &goal->climb);
    const wf_cost direct = zone->ground->kind->direct(zone->chart->sketch, &from->spot, &to->spot);
    if (direct <= best.cost)
        best = (wf_seed){WF_NONE, direct};
    planner->walk_top = best.node;
    if (best.cost < WF_NO_COST)
        planner->walk_cost = wf_paced_cost(&planner->profile, from->zone, wf_zone_cost(zone, best.cost));
}
