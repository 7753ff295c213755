/* Random grids with terrain, heights and a cell size, and the rules of walking on them spelt out. */
#ifndef WF_TESTS_PLAIN_TERRAIN_H
#define WF_TESTS_PLAIN_TERRAIN_H

#include "tests/support/plain_grid.h"

typedef struct wf_plain_terrain {
    wf_plain_grid flat;
    double cell_size, height_scale, step_up, step_down;
    wf_reweight terrains[WF_PLAIN_TERRAINS];
    uint8_t *terrain;  /* may be NULL */
    uint16_t *heights; /* may be NULL */
    wf_ground *ground;
} wf_plain_terrain;

wf_plain_terrain wf_plain_terrain_random(wf_dice *dice, int longest_side);
wf_ground *wf_plain_terrain_ground(const wf_plain_terrain *land);
void wf_plain_terrain_free(wf_plain_terrain *land);

wf_point wf_plain_terrain_centre(const wf_plain_terrain *land, int cell);
wf_spot wf_plain_terrain_spot(const wf_plain_terrain *land, int cell);

/* The cell whose square holds a point. */
int wf_plain_terrain_cell(const wf_plain_terrain *land, wf_point point);

/* What one walker can do there. */
typedef struct wf_plain_walker {
    const wf_plain_terrain *land;
    double *weights; /* of each cell; INFINITY where it cannot stand */
    uint8_t *opens;  /* a bit for each straight step from each cell */
} wf_plain_walker;

wf_plain_walker wf_plain_walker_make(const wf_plain_terrain *land, const wf_walker *walker);
void wf_plain_walker_free(wf_plain_walker *walker);

/* INFINITY if the step cannot be taken. */
double wf_plain_step_effort(const wf_plain_walker *walker, int cell, int dx, int dy);

/* The least effort from one cell to each. */
wf_plain_search wf_plain_efforts(const wf_plain_walker *walker, int start);

/* Fails the test unless the walk's steps are legal, and its ends, shape, length and effort are as it says. */
void wf_plain_check_walk(const wf_plain_walker *walker, const wf_walk *walk);

#endif
