/* Random worlds of grids, with Dijkstra's search over every cell, and over money, to say what the planner should
 * answer. */
#ifndef WF_TESTS_PLAIN_WORLD_H
#define WF_TESTS_PLAIN_WORLD_H

#include "hierarchy/world/make.h"
#include "tests/support/plain_grid.h"

/* Things are named by a word and their number: zone0, link7, kind2, hub1, region3, place4, stored1, own0, terrain3. The
 * attributes are a, b and c. A set of them is a word of bits. */
enum {
    WF_PLAIN_ZONES = 6,
    WF_PLAIN_LINKS = 60,
    WF_PLAIN_KINDS = 4,
    WF_PLAIN_HUBS = 2,
    WF_PLAIN_REGIONS = 4,
    WF_PLAIN_PATCHES = 8,
    WF_PLAIN_ROADS = 8,
    WF_PLAIN_PLACES = 8, /* the even ones are tagged "even", and all "any" */
    WF_PLAIN_STORED = 2,
    WF_PLAIN_OWN_CASTS = 2,
    WF_PLAIN_OBSTACLES = 6,
    WF_PLAIN_ATTRS = 3,
    WF_PLAIN_CONDITIONS = 8 /* the first is empty */
};

/* A cell of a zone, or with cell -1 any of them. A link's missing end has zone -1. */
typedef struct wf_plain_site {
    int zone, cell;
} wf_plain_site;

typedef struct wf_plain_zone {
    char name[16];
    const wf_plain_grid *grid;
    double speed;
    int first_node;
} wf_plain_zone;

typedef struct wf_plain_link {
    char name[16];
    wf_plain_site from, to;
    bool both_ways;
    double cost, trigger;            /* `trigger` is negative for none */
    int spread[4];                   /* the cells by which the trigger reaches further left, up, right and down */
    int price, kind, condition, hub; /* `hub` is -1 for none */
    uint64_t not_in_regions, not_in_zones;
} wf_plain_link;

typedef struct wf_plain_patch {
    int region, zone;
    double min_x, min_y, max_x, max_y;
} wf_plain_patch;

typedef struct wf_plain_road {
    wf_plain_site from, to;
    bool both_ways;
    double speed, cost; /* 0 and negative for none */
} wf_plain_road;

typedef struct wf_plain_obstacle {
    int zone;
    wf_barrier shape;
} wf_plain_obstacle;

/* A zeroed one is nobody in particular. */
typedef struct wf_plain_traveller {
    double attrs[WF_PLAIN_ATTRS], penalties[WF_PLAIN_KINDS];
    double speed, speeds[WF_PLAIN_ZONES];      /* 0 where not given */
    double radius, weights[WF_PLAIN_TERRAINS]; /* likewise */
    bool has_budget;
    int budget;
    uint64_t avoided_kinds, unlisted_kinds, avoided_links, avoided_zones, avoided_regions;
    wf_plain_link casts[WF_PLAIN_OWN_CASTS];
    int cast_count;
    wf_plain_obstacle obstacles[WF_PLAIN_OBSTACLES]; /* that their request brings */
    int obstacle_count;
} wf_plain_traveller;

typedef struct wf_plain_world {
    wf_plain_grid grids[WF_PLAIN_ZONES];
    wf_plain_zone zones[WF_PLAIN_ZONES];
    wf_plain_link links[WF_PLAIN_LINKS];
    wf_plain_patch patches[WF_PLAIN_PATCHES]; /* patch r belongs to region r, for as many as there are regions */
    int region_conditions[WF_PLAIN_REGIONS];
    wf_plain_road roads[WF_PLAIN_ROADS];
    wf_plain_site places[WF_PLAIN_PLACES];
    wf_plain_traveller stored[WF_PLAIN_STORED];
    int grid_count, zone_count, link_count, node_count, region_count, patch_count, road_count, stored_count;
    bool varied;
    wf_plain_traveller who; /* whom the searches and checks below are for; change it freely */
} wf_plain_world;

/* With islands, shared maps, and links that are one-way, free, very dear, or inside one zone. */
void wf_plain_world_random(wf_plain_world *plain, wf_dice *dice, int longest_side);
/* Whether the trigger at a link's start, or with `end` 1 at its other end, holds a point of a zone. */
bool wf_plain_trigger_holds(const wf_plain_world *plain, const wf_plain_link *link, int end, int zone, wf_point at);

/* Adds conditions, hubs, casts, regions, triggers, roads and stored travellers. Keep the sides under about 20. */
void wf_plain_world_enrich(wf_plain_world *plain, wf_dice *dice);
/* Between those two, adds terrains and heights, and gives the random travellers radii and weights of their own. Its
 * zones have no snap, so that every end stays where it is put. */
void wf_plain_world_vary(wf_plain_world *plain, wf_dice *dice);
void wf_plain_world_free(wf_plain_world *plain);
wf_world *wf_plain_world_make(const wf_plain_world *plain, const wf_make_options *options);

wf_plain_site wf_plain_random_site(const wf_plain_world *plain, wf_dice *dice);
wf_position wf_plain_position(const wf_plain_world *plain, wf_plain_site site);
wf_plain_site wf_plain_site_at(const wf_plain_world *plain, wf_position position);

static inline int wf_plain_node(const wf_plain_world *plain, wf_plain_site site)
{
    return plain->zones[site.zone].first_node + site.cell;
}

wf_plain_traveller wf_plain_random_traveller(const wf_plain_world *plain, wf_dice *dice);
/* As the library takes one. Its lists lie in the arena. */
wf_traveller wf_plain_given(const wf_plain_world *plain, const wf_plain_traveller *who, wf_arena *arena);

extern const double wf_plain_weights[WF_PLAIN_TERRAINS]; /* the world's own */

/* By their radius and terrains. */
bool wf_plain_can_stand(const wf_plain_world *plain, const wf_plain_traveller *who, wf_plain_site site);

const char *wf_plain_condition_text(int condition);
bool wf_plain_condition_holds(int condition, const double *attrs);

/* Stops `who` avoiding the zone and regions that hold a site. wf_plain_best and the checks do this for their two ends.
 */
void wf_plain_spare(const wf_plain_world *plain, wf_plain_traveller *who, wf_plain_site site);

typedef struct wf_plain_answer {
    bool found;
    int count; /* the hops or the price, where that is what comes first */
    double cost;
} wf_plain_answer;

wf_plain_answer wf_plain_best(const wf_plain_world *plain, wf_plain_site from, wf_plain_site to, wf_chain_measure by,
                              bool with_links);

/* The cost of the best route to every node, or INFINITY; nothing is spared. The caller frees it. */
double *wf_plain_costs(const wf_plain_world *plain, wf_plain_site from);

/* These fail the test unless the trip is legal, leads from end to end, and adds up to what it says. */
void wf_plain_check_route(const wf_plain_world *plain, const wf_trip *trip, wf_plain_site from, wf_plain_site to,
                          wf_path_shape shape);
void wf_plain_check_chain(const wf_plain_world *plain, const wf_trip *trip, wf_plain_site from, wf_plain_site to);

void wf_assert_close(double got, double expected);

#endif
