/* Seeded random worlds for players to move about in, each with a traveller. Whatever goes wrong fails the running test.
 */
#ifndef WF_TESTS_STAGES_H
#define WF_TESTS_STAGES_H

#include "tests/support/meshes.h"
#include "tests/support/plain_world.h"

typedef enum wf_stage_kind {
    WF_STAGE_GRIDS,   /* a plain world of several zones, with all that one can have */
    WF_STAGE_SCALED,  /* one grid whose cells are not 1 across */
    WF_STAGE_STOREYS, /* a navmesh with a deck over the ground, ladders and a door */
    WF_STAGE_ROADS,   /* a graph */
    WF_STAGE_KINDS
} wf_stage_kind;

enum { WF_STAGE_WAYPOINTS = 12 };

typedef struct wf_stage_def {
    wf_stage_kind kind;
    uint64_t seed;
    int side;    /* the most cells across a map */
    bool frugal; /* no triggers, penalties, radius or avoiding: a route is then the quickest way that there is */
} wf_stage_def;

typedef struct wf_stage {
    wf_stage_def def;
    wf_dice dice;
    wf_plain_world plain; /* of a navmesh or a graph, only `who` and the first zone's name and speed */
    wf_mesh mesh;
    wf_point waypoints[WF_STAGE_WAYPOINTS];
    wf_point door[2]; /* the navmesh's, which is shut */
    double cell;      /* 1 unless it is scaled */
    bool y_up, has_mesh_terrains;
    wf_arena arena;
    wf_traveller traveller;
    wf_world *world;
    wf_planner *planner;
} wf_stage;

void wf_stage_open(wf_stage *stage, wf_stage_def def);
void wf_stage_close(wf_stage *stage);

double wf_stage_between(wf_stage *stage, double low, double high);

/* A cell's centre, a waypoint, or any point of a navmesh. */
wf_position wf_stage_anywhere(wf_stage *stage);

/* To ground axes with z as height, or back. */
wf_point wf_stage_upright(const wf_stage *stage, wf_point at);

const wf_plain_zone *wf_stage_zone(const wf_stage *stage, wf_position position);

/* The cell that holds a position, or -1. */
int wf_stage_cell(const wf_stage *stage, wf_position position);

/* The traveller's seconds for a unit of distance there, at a `speed` of 1. On a navmesh it also sets the height. */
double wf_stage_slowness(wf_stage *stage, wf_position *position);

/* Whether it lies in a region that is shut to the traveller, in a trigger, or on terrain that they cannot cross. */
bool wf_stage_bars(const wf_stage *stage, wf_position position);

#endif
