/* A world in memory. Nothing in it changes once it is made, so questions take no lock. */
#ifndef WF_WORLD_WORLD_H
#define WF_WORLD_WORLD_H

#include "core/names.h"
#include "hierarchy/world/chart.h"
#include "hierarchy/world/network.h"

typedef struct wf_zone {
    const wf_zone_def *def;
    const wf_ground *ground;
    const wf_chart *chart;
    uint32_t first_node;     /* gate g of its chart is the network's node first_node + g */
    double seconds_per_cost; /* of its chart */
} wf_zone;

typedef struct wf_port {
    uint32_t zone, number;
} wf_port;
typedef wf_port wf_port_pair[2];

/* A spot and its zone. */
typedef struct wf_location {
    uint32_t zone;
    wf_spot spot;
} wf_location;

struct wf_world {
    wf_blueprint blueprint;
    wf_names zone_names, link_names, place_names;
    wf_zone *zones;
    wf_port_pair *link_ports; /* each link's start and end */
    wf_location *places;
    WF_ARRAY(wf_chart) charts;
    wf_network network;
    bool approximate; /* some zone's chart is, so the network's costs are no lower bound */
    uint64_t revision;
};

/* Fails with a suggestion. */
wf_status wf_world_find_zone(const wf_world *world, const char *name, uint32_t *zone, wf_error *error);

/* Checks a caller's position and moves it to the floor. A negative `snap` is the zone's own. */
wf_status wf_world_locate(const wf_world *world, const wf_position *position, double snap, wf_location *location,
                          wf_error *error);

static inline wf_position wf_zone_position(const wf_zone *zone, wf_point at)
{
    return (wf_position){zone->def->name, zone->ground->axes, at};
}

/* A cost of the zone's chart as one of the network. */
static inline wf_cost wf_zone_cost(const wf_zone *zone, wf_cost chart_cost)
{
    return wf_cost_of_seconds((double)(int64_t)chart_cost * zone->seconds_per_cost);
}

static inline uint32_t wf_port_node(const wf_world *world, wf_port port)
{
    return world->zones[port.zone].first_node + port.number;
}

static inline const wf_spot *wf_port_spot(const wf_world *world, wf_port port)
{
    return &world->zones[port.zone].chart->ports[port.number];
}

#endif
