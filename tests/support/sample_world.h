/* A seeded world with something of everything that a wf_builder takes. It uses only the core's public calls. */
#ifndef WF_TESTS_SAMPLE_WORLD_H
#define WF_TESTS_SAMPLE_WORLD_H

#include "wayfare.h"

enum {
    WF_SAMPLE_WIDTH = 29,
    WF_SAMPLE_HEIGHT = 22,
    WF_SAMPLE_CELLS = WF_SAMPLE_WIDTH * WF_SAMPLE_HEIGHT,
    WF_SAMPLE_MESH_SIDE = 6,
    WF_SAMPLE_QUADS = WF_SAMPLE_MESH_SIDE * WF_SAMPLE_MESH_SIDE,
    WF_SAMPLE_ROWS = 12 /* of each table below that has this many */
};

/* Its specs point into it. */
typedef struct wf_sample_world {
    uint64_t seed;
    uint8_t floor[WF_SAMPLE_CELLS], walls[WF_SAMPLE_CELLS], terrain[WF_SAMPLE_CELLS], areas[WF_SAMPLE_QUADS];
    uint16_t heights[WF_SAMPLE_CELLS];
    wf_point vertices[4 * WF_SAMPLE_QUADS];
    uint32_t corners[4 * WF_SAMPLE_QUADS], sizes[WF_SAMPLE_QUADS];
    wf_grid_spec plain, hills;
    wf_navmesh_spec mesh;
    wf_graph_spec graph;
    wf_terrain_spec terrains[2];
    wf_region_spec regions[2];
    wf_waypoint_spec waypoints[WF_SAMPLE_ROWS];
    wf_road_spec roads[WF_SAMPLE_ROWS];
    wf_link_spec links[WF_SAMPLE_ROWS];
    wf_place_spec places[WF_SAMPLE_ROWS];
} wf_sample_world;

void wf_sample_world_draw(wf_sample_world *sample, uint64_t seed);
wf_status wf_sample_world_make(const wf_sample_world *sample, wf_world **world, wf_error *error);

typedef struct wf_sample_outcome {
    uint64_t routes, crowd; /* hashes, down to the last bit of every cost and point */
    unsigned found;         /* routes */
} wf_sample_outcome;

/* Routes between every two places, and plays a crowd. */
wf_status wf_sample_world_try(const wf_sample_world *sample, const wf_world *world, wf_sample_outcome *outcome,
                              wf_error *error);

#endif
