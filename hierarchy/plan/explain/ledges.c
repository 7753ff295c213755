/* Tells a way that is cut only by one-way ledges from one that is not there. Areas take no notice of a ledge's
 * direction, so it is enough to spread from area to area. */
#include "hierarchy/plan/explain/inquiry.h"

typedef struct spreading {
    const wf_world *world;
    const wf_location *goal;
    uint64_t *seen;
    uint32_t *waiting, waiting_count;
    bool arrived;
} spreading;

static void meet_node(spreading *spread, uint32_t node)
{
    if (wf_bitset_has(spread->seen, node))
        return;
    wf_bitset_add(spread->seen, node);
    spread->waiting[spread->waiting_count++] = node;
}

static void meet_area(spreading *spread, uint32_t zone_number, uint32_t area)
{
    const wf_zone *zone = &spread->world->zones[zone_number];
    const uint32_t first = wf_chart_first_port(zone->chart, area), end = wf_chart_first_port(zone->chart, area + 1);
    spread->arrived |= zone_number == spread->goal->zone && area == spread->goal->spot.area;
    if (first < end && !wf_bitset_has(spread->seen, zone->first_node + first))
        for (uint32_t port = first; port < end; port++)
            meet_node(spread, zone->first_node + port);
}

/* A junction, or a whole area at once. */
static void meet_far_end(spreading *spread, const wf_way *way)
{
    const uint32_t number = spread->world->network.node_zones[way->other];
    if (number == WF_NONE) {
        meet_node(spread, way->other);
    } else if (wf_what_type(way->what) == WF_WAY_LINK || wf_what_type(way->what) == WF_WAY_ROAD) {
        const wf_zone *zone = &spread->world->zones[number];
        meet_area(spread, number, zone->chart->ports[way->other - zone->first_node].area);
    }
}

wf_status wf_areas_connect(const wf_inquiry *inquiry, const wf_location *from, const wf_location *to, bool *connect)
{
    const wf_world *world = &inquiry->supposed;
    const wf_network *network = &world->network;
    spreading spread = {.world = world,
                        .goal = to,
                        .seen = wf_allocate(uint64_t, network->node_count / 64),
                        .waiting = wf_allocate(uint32_t, network->node_count)};
    const bool has_room = spread.seen && spread.waiting;
    if (has_room) {
        meet_area(&spread, from->zone, from->spot.area);
        for (uint32_t i = 0; i < world->junctions.count; i++)
            if (!world->junctions.items[i].is_hub)
                meet_node(&spread, network->first_junction + i);
        for (size_t i = 0; i < inquiry->traveller.cast_count; i++)
            meet_area(&spread, inquiry->traveller.casts[i].to.zone, inquiry->traveller.casts[i].to.spot.area);
    }
    while (spread.waiting_count > 0 && !spread.arrived) {
        const uint32_t *list = network->first[WF_FORWARD] + spread.waiting[--spread.waiting_count];
        for (uint32_t way = list[0]; way < list[1]; way++)
            meet_far_end(&spread, &network->ways[WF_FORWARD][way]);
    }
    free(spread.seen);
    free(spread.waiting);
    *connect = spread.arrived;
    return has_room ? WF_OK : WF_NO_MEMORY;
}
