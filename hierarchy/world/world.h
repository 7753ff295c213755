/* A world in memory. Nothing in it changes once it is made, so questions take no lock. */
#ifndef WF_WORLD_WORLD_H
#define WF_WORLD_WORLD_H

#include "hierarchy/world/chart.h"
#include "hierarchy/world/condition.h"
#include "hierarchy/world/copies.h"
#include "hierarchy/world/network.h"
#include "hierarchy/world/shared_ground.h"
#include "hierarchy/world/standing.h"

enum { WF_PREPARED_TRAVELLERS = 32, WF_MAX_SIZE_CLASSES = 8 };

typedef struct wf_region {
    const char *name;
    const char *condition_text;
    uint32_t condition; /* WF_NONE unless it is a door or a gated area */
    uint32_t original;  /* the region that it copies; else its own number */
} wf_region;

/* One row of a region. */
typedef struct wf_patch {
    wf_barrier shape;
    uint32_t zone, region;
    uint32_t stretch; /* the same for all of a region's patches that touch */
} wf_patch;

typedef struct wf_zone {
    const wf_zone_def *def;
    const wf_ground *ground; /* as the author made it. Every spot is one of its spots */
    const wf_chart *chart;   /* in a sibling, perhaps of a tailored ground */
    uint32_t first_node;     /* gate g of its chart is the network's node first_node + g */
    double seconds_per_cost; /* of its chart */
    const wf_patch *patches;
    uint32_t patch_count;
    uint32_t original;     /* the zone that it copies; else its own number */
    uint32_t chart_number; /* of its root's chart, among the root's */
    WF_ARRAY(wf_barrier) triggers;
} wf_zone;

/* A spot and its zone. */
typedef struct wf_location {
    uint32_t zone;
    wf_spot spot;
} wf_location;

/* A spot where something other than walking begins or ends. In a sibling, those where its class cannot stand follow
 * the chart's `port_count`, and have no node. */
typedef struct wf_port {
    uint32_t zone, number;
} wf_port;

typedef struct wf_link {
    wf_port ends[2];   /* an end whose zone is WF_NONE is at the junction */
    uint32_t junction; /* or WF_NONE */
    uint32_t kind, condition;
} wf_link;

/* A node of the network that lies in no zone: a hub, or the start of all casts with one `not_in`. */
typedef struct wf_junction {
    bool is_hub;
    wf_ids barred_regions, barred_zones;
    WF_ARRAY(wf_port) rim; /* where a walk out of those regions can first cast */
} wf_junction;

/* How a ground's charts suit one traveller. */
typedef struct wf_fit {
    double discount; /* up to 1: no walk of theirs costs less than this share of what a chart says */
    bool exact;
} wf_fit;

/* The most that a planner has to hold, for a world or any of its siblings. */
typedef struct wf_demands {
    uint32_t chart_nodes, gates, seeds, network_nodes, junctions, zones, regions, grounds;
} wf_demands;

/* A size class is a stored traveller's radius and terrain weights, and has a sibling: the same world, charted for them.
 * A sibling owns its `zones`, `links`, `waypoints` and `junctions` (of whose lists, only the rims), and everything from
 * `charts` to `tailored`. The rest is its root's, and a zone's chart may be the root's or an elder sibling's. */
struct wf_world {
    wf_blueprint blueprint;
    wf_names zone_names, link_names, place_names, region_names, kind_names, traveller_names, terrain_names;
    wf_conditions conditions;
    wf_zone *zones;
    wf_location *places;
    WF_ARRAY(wf_region) regions;
    wf_patch *patches; /* zone by zone */
    wf_link *links;
    WF_ARRAY(wf_junction) junctions;
    wf_port *waypoints;
    /* Stored travellers who have been made ready, the first being nobody in particular; see profile.h. */
    WF_ARRAY(struct wf_profile) profiles;
    WF_ARRAY(wf_chart *) charts; /* held, like the indexes and tailored grounds */
    wf_network network;
    WF_ARRAY(wf_network_index *) network_indexes;
    const wf_network_index *profile_indexes[WF_PREPARED_TRAVELLERS + 1]; /* for each profile, one of those or NULL */
    wf_walker size_class;                                                /* zeroed in the root */
    wf_reweight *class_reweights;
    wf_fit *class_fits;                    /* by ground; NULL if all are exact */
    WF_ARRAY(wf_shared_ground *) tailored; /* by ground; NULL where it has none of its own */
    const wf_world *root;                  /* which is its own root */
    WF_ARRAY(wf_world *) siblings;         /* the root's alone, like `demands` */
    wf_demands demands;
    const uint64_t *omitted_links; /* in a carved sibling, those that its network leaves out; see carved.h */
    double free_radius;            /* the least of any ground's */
    bool approximate;              /* some zone's chart is, so the network's costs are no lower bound */
    bool unfinished;               /* it was remade in haste, and some index was left out */
    wf_copies zone_copies, region_copies, link_copies;
    const struct wf_remade *remade; /* NULL in a built world */
    struct wf_lending *lending;     /* only while it is being remade */
    struct wf_holding *holding;     /* apart, so that a world can be copied while others hold it. Siblings share it */
    /* These are a snapshot's alone, which is a copy of its root in all else. */
    uint64_t revision;
    const wf_standing *standing; /* NULL if nothing is blocked or closed */
    wf_world *carved;            /* held: a sibling that serves in the root's place; or NULL */
    struct wf_ledger *ledger;
};

/* Gives a root, which may be a copy of another, a count of its own and one holder. When the last lets go, `destroy` is
 * called. False when memory runs out; the caller then destroys it. Siblings are copied from it afterwards. */
bool wf_world_count_holders(wf_world *root, void (*destroy)(wf_world *root));

/* One more holder of its root, which it returns; let go with wf_world_close. From any thread. */
wf_world *wf_world_hold(const wf_world *world);

/* Whether the caller's hold is the only one. */
bool wf_world_is_held_once(const wf_world *world);

/* `what` is the kind of thing, such as "zone". Fails with a suggestion. */
wf_status wf_find_name(const wf_names *names, const char *what, const char *name, uint32_t *id, wf_error *error);

static inline wf_status wf_world_find_zone(const wf_world *world, const char *name, uint32_t *zone, wf_error *error)
{
    return wf_find_name(&world->zone_names, "zone", name, zone, error);
}

/* Checks the point of a caller's position in a zone of this ground. */
wf_status wf_read_point(const wf_ground *ground, const wf_position *position, wf_point *at, wf_error *error);

/* Checks a caller's position and moves it to the floor. A negative `snap` is the zone's own. */
wf_status wf_world_locate(const wf_world *world, const wf_position *position, double snap, wf_location *location,
                          wf_error *error);

/* Whether a junction's `not_in` names this zone or region, or what it copies. */
bool wf_bars_zone(const wf_world *world, const wf_junction *junction, uint32_t zone);
bool wf_bars_region(const wf_world *world, const wf_junction *junction, uint32_t region);
/* A place moves off a standing block as a position does. After WF_OFF_MAP the location is under the block. */
wf_status wf_locate_place(const wf_world *world, uint32_t place, wf_location *location, wf_error *error);

/* Whether the casts that start at this junction can be cast here. */
bool wf_can_cast(const wf_world *world, const wf_junction *junction, const wf_location *location);

static inline bool wf_zone_holds(const wf_zone *zone, const wf_barrier *shape, wf_point at)
{
    return wf_barrier_holds(shape, wf_to_ground_axes(at, zone->ground->up));
}

static inline wf_position wf_zone_position(const wf_zone *zone, wf_point at)
{
    return (wf_position){zone->def->name, zone->ground->axes, at};
}

/* A cost of the zone's chart as one of the network. */
static inline wf_cost wf_zone_cost(const wf_zone *zone, wf_cost chart_cost)
{
    return wf_cost_of_seconds((double)(int64_t)chart_cost * zone->seconds_per_cost);
}

/* WF_NONE if it has none. */
static inline uint32_t wf_port_node(const wf_world *world, wf_port port)
{
    const wf_zone *zone = &world->zones[port.zone];
    return port.number < zone->chart->port_count ? zone->first_node + port.number : WF_NONE;
}

static inline const wf_spot *wf_port_spot(const wf_world *world, wf_port port)
{
    return &world->zones[port.zone].chart->ports[port.number];
}

static inline wf_location wf_port_location(const wf_world *world, wf_port port)
{
    return (wf_location){port.zone, *wf_port_spot(world, port)};
}

/* False for the way into a hub: a ride is one leg, counted and penalised at its exit. */
static inline bool wf_link_ends_leg(const wf_link *link, wf_what what)
{
    return link->ends[!wf_what_is_reversed(what)].zone != WF_NONE;
}

double wf_road_length(const wf_world *world, uint32_t road);
double wf_road_seconds(const wf_world *world, uint32_t road);

#endif
