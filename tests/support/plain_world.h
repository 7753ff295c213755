/* Random worlds of grids, with Dijkstra's search over every cell to say what the planner should answer. */
#ifndef WF_TESTS_PLAIN_WORLD_H
#define WF_TESTS_PLAIN_WORLD_H

#include "hierarchy/world/make.h"
#include "tests/support/plain_grid.h"

enum { WF_PLAIN_ZONES = 6, WF_PLAIN_LINKS = 80 };

/* A cell of a zone, or with cell -1 any of them. */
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
    double cost;
    int price;
} wf_plain_link;

typedef struct wf_plain_world {
    wf_plain_grid grids[WF_PLAIN_ZONES];
    wf_plain_zone zones[WF_PLAIN_ZONES];
    wf_plain_link links[WF_PLAIN_LINKS];
    int grid_count, zone_count, link_count, node_count;
} wf_plain_world;

/* With islands, shared maps, and links that are one-way, free, very dear, or inside one zone. */
void wf_plain_world_random(wf_plain_world *plain, wf_dice *dice, int longest_side);
void wf_plain_world_free(wf_plain_world *plain);
wf_world *wf_plain_world_make(const wf_plain_world *plain, const wf_make_options *options);

wf_plain_site wf_plain_random_site(const wf_plain_world *plain, wf_dice *dice);
wf_position wf_plain_position(const wf_plain_world *plain, wf_plain_site site);

typedef struct wf_plain_answer {
    bool found;
    int count; /* the hops or the price, where that is what comes first */
    double cost;
} wf_plain_answer;

wf_plain_answer wf_plain_best(const wf_plain_world *plain, wf_plain_site from, wf_plain_site to, wf_chain_measure by,
                              bool with_links);

/* These fail the test unless the trip is legal, leads from end to end, and adds up to what it says. */
void wf_plain_check_route(const wf_plain_world *plain, const wf_trip *trip, wf_plain_site from, wf_plain_site to,
                          wf_path_shape shape);
void wf_plain_check_chain(const wf_plain_world *plain, const wf_trip *trip, wf_plain_site from, wf_plain_site to);

void wf_assert_close(double got, double expected);

#endif
