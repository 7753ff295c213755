#include "hierarchy/plan/probe.h"

#include <string.h>

#include "core/error.h"
#include "core/seep.h"
#include "hierarchy/plan/bounds.h"

enum {
    SHARE = 8,        /* of the search's work, it does one part in this many */
    GRACE = 32,       /* of its own work, is owed before it begins: most searches are over by then */
    LOOKS_A_WORK = 32 /* at a port */
};

typedef enum mark { UNREACHED, REACHED, WALKED_FROM } mark;

typedef struct zone_seep {
    const wf_zone *zone;
    wf_seep *seep; /* NULL if nothing bars it */
} zone_seep;

typedef struct probe {
    wf_planner *planner;
    bool begun, gave_up;
    uint64_t earned, spent;
    WF_ARRAY(uint8_t) marks; /* by node, the ends included */
    wf_ids reached;          /* the nodes that may lead to the goal */
    size_t followed, poured; /* of those, how many have had their ways followed back, and their walks */
    WF_ARRAY(zone_seep) seeps;
    zone_seep spreading; /* from the last node poured; its `seep` is NULL once that is done */
    wf_barrier_list barriers;
} probe;

static void close_seeps(probe *own)
{
    for (size_t i = 0; i < own->seeps.count; i++)
        if (own->seeps.items[i].seep)
            own->seeps.items[i].seep->kind->close(own->seeps.items[i].seep);
    own->seeps.count = 0;
    own->spreading.seep = NULL;
}

static void release_probe(void *memory)
{
    probe *own = memory;
    close_seeps(own);
    wf_array_free(&own->marks);
    wf_array_free(&own->reached);
    wf_array_free(&own->seeps);
    wf_array_free(&own->barriers);
    free(own);
}

wf_status wf_begin_probe(wf_planner *planner)
{
    wf_ground_scratch *scratch = &planner->extras[WF_EXTRA_PROBE];
    if (!scratch->memory)
        *scratch = (wf_ground_scratch){calloc(1, sizeof(probe)), release_probe};
    probe *own = scratch->memory;
    if (!own)
        return WF_NO_MEMORY;
    close_seeps(own);
    own->planner = planner;
    own->begun = false;
    own->gave_up = planner->choices != NULL;
    own->earned = own->reached.count = own->followed = own->poured = 0;
    own->spent = GRACE;
    return WF_OK;
}

static void reach(probe *own, uint32_t node, mark how)
{
    if (own->marks.items[node] == UNREACHED)
        own->reached.items[own->reached.count++] = node;
    if (own->marks.items[node] < how)
        own->marks.items[node] = (uint8_t)how;
}

static wf_status reach_goal(probe *own)
{
    const wf_planner *planner = own->planner;
    const uint32_t goal = wf_end_node(planner, WF_BACKWARD);
    if (!wf_array_reserve(&own->marks, goal + 1) || !wf_array_reserve(&own->reached, goal + 1))
        return WF_NO_MEMORY;
    memset(own->marks.items, UNREACHED, goal + 1);
    own->begun = true;
    const wf_halt *halt = &planner->ends[WF_BACKWARD].halt;
    const wf_zone *zone = wf_node_zone(planner, goal);
    if (!halt->anywhere) {
        reach(own, goal, REACHED);
        return WF_OK;
    }
    own->gave_up = zone == wf_node_zone(planner, goal - 1);
    for (uint32_t port = 0; port < zone->chart->port_count; port++)
        reach(own, zone->first_node + port, WALKED_FROM);
    return WF_OK;
}

static void follow_ways(probe *own, uint32_t node)
{
    const wf_planner *planner = own->planner;
    const wf_network *network = &planner->world->network;
    if (node >= network->node_count)
        return;
    const wf_seeds *seeds = &planner->ends[WF_FORWARD].seeds;
    for (size_t i = 0; node >= network->first_junction && i < seeds->count; i++)
        own->gave_up |= seeds->items[i].node == node;
    for (uint32_t i = network->first[WF_BACKWARD][node]; i < network->first[WF_BACKWARD][node + 1]; i++) {
        const wf_way *way = &network->ways[WF_BACKWARD][i];
        if (wf_what_type(way->what) > WF_WAY_UNCHARTED && wf_way_cost(&planner->profile, way) < WF_NO_COST)
            reach(own, way->other, REACHED);
    }
    own->spent++;
}

/* Someone may be set down inside a gated area, and is then let off it. */
static bool bars_every_walk(probe *own, const wf_zone *zone, const wf_patch *patch, const wf_spot *start)
{
    const wf_profile *profile = &own->planner->profile;
    bool bars = wf_region_is_shut(profile, patch->region) && (!start || wf_patch_bars(profile, zone, patch, start->at));
    uint32_t port = 0;
    for (; bars && port < zone->chart->port_count; port++)
        bars = wf_patch_bars(profile, zone, patch, zone->chart->ports[port].at);
    own->spent += port / 8;
    return bars;
}

/* Only those that no walk is let off. Nothing but the start can be inside an obstacle, and triggers are left out. */
static wf_status list_barriers(probe *own, const wf_zone *zone)
{
    const wf_planner *planner = own->planner;
    const wf_location *from = &planner->ends[WF_FORWARD].halt.location;
    const uint32_t number = (uint32_t)(zone - planner->world->zones);
    const wf_spot *start = from->zone == number ? &from->spot : NULL;
    const wf_blocks blocks = wf_blocks_in(&planner->profile, number);
    own->barriers.count = 0;
    if (!wf_array_reserve(&own->barriers, blocks.count + zone->patch_count))
        return WF_NO_MEMORY;
    for (size_t i = 0; i < blocks.count; i++) {
        const wf_barrier shape = wf_block_shape(&planner->profile, &blocks.items[i]);
        if (!start || !wf_zone_holds(zone, &shape, start->at))
            own->barriers.items[own->barriers.count++] = shape;
    }
    for (uint32_t i = 0; i < zone->patch_count; i++)
        if (bars_every_walk(own, zone, &zone->patches[i], start))
            own->barriers.items[own->barriers.count++] = zone->patches[i].shape;
    return wf_list_standing(&planner->profile, number, &own->barriers) ? WF_OK : WF_NO_MEMORY;
}

static wf_status find_seep(probe *own, const wf_zone *zone, wf_seep **seep)
{
    const wf_seep_kind *kind = zone->ground->kind->seep;
    *seep = NULL;
    own->spent += own->seeps.count / LOOKS_A_WORK;
    for (size_t i = 0; i < own->seeps.count; i++)
        if (own->seeps.items[i].zone == zone) {
            *seep = own->seeps.items[i].seep;
            return WF_OK;
        }
    if (!kind)
        return WF_OK;
    WF_TRY(list_barriers(own, zone));
    if (!wf_array_reserve(&own->seeps, own->seeps.count + 1))
        return WF_NO_MEMORY;
    if (own->barriers.count > 0)
        WF_TRY(kind->open(zone->ground, own->barriers.items, own->barriers.count, seep));
    own->seeps.items[own->seeps.count++] = (zone_seep){zone, *seep};
    own->spent += own->barriers.count;
    return WF_OK;
}

/* Reaches what the seep has wetted of a node's area, or with none the whole of it. */
static void gather_area(probe *own, const wf_zone *zone, uint32_t node, const wf_seep *seep)
{
    const wf_planner *planner = own->planner;
    const wf_node_range ports = wf_area_nodes(planner, zone, node);
    const wf_spot *spot = wf_node_spot(planner, zone, node);
    const wf_location *start = &planner->ends[WF_FORWARD].halt.location;
    for (uint32_t port = ports.first; port < ports.end; port++) {
        const wf_spot *other = &zone->chart->ports[port - zone->first_node];
        if (!seep || seep->kind->is_wet(seep, other) || wf_same_point(other->at, spot->at))
            reach(own, port, WALKED_FROM);
    }
    own->spent += (ports.end - ports.first) / LOOKS_A_WORK;
    if (zone == &planner->world->zones[start->zone] && start->spot.area == spot->area)
        own->gave_up |= !seep || seep->kind->is_wet(seep, &start->spot) || wf_same_point(start->spot.at, spot->at);
}

static wf_status pour_from(probe *own, uint32_t node)
{
    const wf_planner *planner = own->planner;
    const wf_zone *zone = wf_node_zone(planner, node);
    if (!zone || own->marks.items[node] == WALKED_FROM)
        return WF_OK;
    const wf_halt *start = &planner->ends[WF_FORWARD].halt;
    own->gave_up = start->anywhere && zone == &planner->world->zones[start->location.zone];
    wf_seep *seep;
    WF_TRY(find_seep(own, zone, &seep));
    own->spreading = (zone_seep){zone, seep};
    if (seep)
        return seep->kind->pour(seep, wf_node_spot(planner, zone, node));
    gather_area(own, zone, node, NULL);
    return WF_OK;
}

static wf_status take_probe_step(probe *own)
{
    wf_seep *seep = own->spreading.seep;
    if (!own->begun)
        return reach_goal(own);
    if (seep && seep->spreading)
        return seep->kind->spread(seep, &own->spent);
    if (seep) {
        gather_area(own, own->spreading.zone, own->reached.items[own->poured - 1], seep);
        own->spreading.seep = NULL;
        return WF_OK;
    }
    if (own->followed < own->reached.count) {
        follow_ways(own, own->reached.items[own->followed++]);
        return WF_OK;
    }
    return own->poured < own->reached.count ? pour_from(own, own->reached.items[own->poured++]) : WF_NO_ROUTE;
}

wf_status wf_probe_turn(wf_planner *planner, uint64_t work)
{
    probe *own = planner->extras[WF_EXTRA_PROBE].memory;
    own->earned += work;
    WF_TRY(wf_note_work(&planner->lookout, work));
    while (!own->gave_up && own->spent <= own->earned / SHARE) {
        WF_TRY(wf_note_work(&planner->lookout, WF_WORK_OF_A_NODE));
        WF_TRY(take_probe_step(own));
    }
    return WF_OK;
}
