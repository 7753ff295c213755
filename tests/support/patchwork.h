/* Grids with patches of everything, each with a walker, and straight lines over them judged by exact geometry. */
#ifndef WF_TESTS_PATCHWORK_H
#define WF_TESTS_PATCHWORK_H

#include "grid/grid.h"
#include "tests/support/dice.h"

enum { WF_PATCHWORK_SIDE = 90, WF_PATCHWORK_STRIDE = (WF_PATCHWORK_SIDE + 7) / 8, WF_PATCHWORK_TERRAINS = 4 };

typedef struct wf_patchwork {
    wf_grid_def def;
    uint8_t floor[WF_PATCHWORK_SIDE * WF_PATCHWORK_STRIDE], walls[2][WF_PATCHWORK_SIDE * WF_PATCHWORK_STRIDE],
        terrain[WF_PATCHWORK_SIDE * WF_PATCHWORK_SIDE];
    uint16_t heights[WF_PATCHWORK_SIDE * WF_PATCHWORK_SIDE];
    wf_reweight terrains[WF_PATCHWORK_TERRAINS], reweight;
    wf_barrier barriers[2];
    wf_walker walker;
    int quarters; /* the walker's radius, in quarter cells */
    wf_ground *ground;
    wf_ground_scratch scratch;
    wf_points points;
} wf_patchwork;

typedef struct wf_xy {
    int x, y;
} wf_xy;

typedef struct wf_judgement {
    bool clear;
    double length, effort, dearest;
} wf_judgement;

/* All floor, with no ground made yet. */
void wf_patchwork_begin(wf_patchwork *s, int width, int height);
void wf_patchwork_block(wf_patchwork *s, wf_xy at);

/* Walls, thin walls, and perhaps terrain, heights, a radius and barriers; with its ground. */
void wf_patchwork_random(wf_patchwork *s, wf_dice *dice);
void wf_patchwork_free(wf_patchwork *s);

wf_xy wf_patchwork_any_cell(const wf_patchwork *s, wf_dice *dice);
wf_point wf_patchwork_centre(const wf_patchwork *s, wf_xy at);

/* Whether the walker may be in a cell, walls nearby aside. */
bool wf_patchwork_holds(const wf_patchwork *s, wf_xy at);

/* Adds a line to the sum. */
void wf_judge_line(const wf_patchwork *s, wf_xy from, wf_xy to, wf_judgement *sum);

/* Of `points`, from `first` on. Fails the test unless each is the centre of a passable cell, and none comes twice
 * running. */
wf_judgement wf_judge_points(const wf_patchwork *s, size_t first);

#endif
