/* A model of a small world under edits, which can write itself out as a source. It shares no code with the ledger. */
#ifndef WF_TESTS_LIVING_H
#define WF_TESTS_LIVING_H

#include "tests/support/plain_grid.h"
#include "tests/support/polygons.h"

/* Zone z copies template z % WF_LIVING_TEMPLATES. Its instance is z / WF_LIVING_TEMPLATES, or 0 for the built world. */
enum {
    WF_LIVING_TEMPLATES = 3,
    WF_LIVING_INSTANCES = 2,
    WF_LIVING_ZONES = WF_LIVING_TEMPLATES * (1 + WF_LIVING_INSTANCES),
    WF_LIVING_SIDE = 24,
    WF_LIVING_SHAPES = 64,
    WF_LIVING_LINKS = 160
};

typedef struct wf_living_name {
    char text[32];
} wf_living_name;

/* A link's missing end has zone -1. */
typedef struct wf_living_site {
    int zone, cell;
} wf_living_site;

typedef struct wf_living_link {
    wf_living_name name, hub;
    wf_living_site from, to;
    bool both_ways, gated, trigger, closed, removed, added;
    int cost, price;
    int not_in;   /* a template, or -1 */
    int instance; /* that copied it, or 0 */
} wf_living_link;

typedef struct wf_living_shape {
    wf_living_name name;
    wf_change_type type;
    int zone, terrain;
    wf_barrier barrier; /* whose `corners` are not to be followed, since shapes are moved */
    wf_test_corners corners;
} wf_living_shape;

/* Plain data but for the maps' cells, which never change, so a copy can be gone back to. */
typedef struct wf_living {
    wf_plain_grid maps[WF_LIVING_TEMPLATES];
    bool has_mesh; /* the last template is a navmesh, with a square for each floor cell */
    bool exists[WF_LIVING_ZONES];
    int gates[WF_LIVING_TEMPLATES]; /* a column that needs a key, or -1 */
    wf_living_shape shapes[WF_LIVING_SHAPES];
    wf_living_link links[WF_LIVING_LINKS]; /* the built ones first */
    int shape_count, link_count, built_count;
} wf_living;

void wf_living_random(wf_living *model, wf_dice *dice);
void wf_living_free(wf_living *model);

wf_living_name wf_living_named(int instance, const char *word, int number);
wf_living_name wf_living_zone_name(int zone);
bool wf_living_is_mesh(const wf_living *model, int zone);

/* As a plain grid has it, after clears and terrains. */
uint8_t wf_living_cell(const wf_living *model, wf_living_site site, bool with_blocks);

/* Whether a block lies on either end. */
bool wf_living_is_buried(const wf_living *model, const wf_living_link *link);

int wf_living_any_zone(const wf_living *model, wf_dice *dice);
/* On the floor, though perhaps under a block. */
wf_living_site wf_living_any_site(const wf_living *model, wf_dice *dice);
wf_living_link wf_living_any_link(const wf_living *model, wf_dice *dice, int number);
wf_point wf_living_point(const wf_living *model, wf_living_site site);

/* Its zones must be marked in `exists` first. */
void wf_living_copy_links(wf_living *model, int instance);
void wf_living_remove_instance(wf_living *model, int instance);

/* The source of a world in this state, with the stored travellers "keyed" and "wide". */
void wf_living_write(const wf_living *model, const char *folder);

#endif
