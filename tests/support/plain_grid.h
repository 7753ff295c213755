/* Random grids at a byte a cell, with the rules of movement spelt out, for the fast code to be compared with. */
#ifndef WF_TESTS_PLAIN_GRID_H
#define WF_TESTS_PLAIN_GRID_H

#include "grid/grid.h"
#include "tests/support/dice.h"

enum { WF_PLAIN_FLOOR = 1, WF_PLAIN_WALL_X = 2, WF_PLAIN_WALL_Y = 4 };
/* Above those bits a cell has two for its terrain, and then two for its height in eighths. */
enum { WF_PLAIN_TERRAINS = 4, WF_PLAIN_TERRAIN_SHIFT = 3, WF_PLAIN_HEIGHT_SHIFT = 5 };

typedef struct wf_plain_grid {
    int width, height, origin_x, origin_y;
    double diagonal;       /* 0 on a four-way grid */
    uint8_t *cells;        /* row by row; at least one is floor */
    const double *weights; /* by terrain; NULL where there are none */
    bool has_heights;
    int step_up, step_down; /* in eighths */
} wf_plain_grid;

/* Open ground, noise, rooms or blobs; some have thin walls, another diagonal or another origin. */
wf_plain_grid wf_plain_grid_random(wf_dice *dice, int longest_side);
/* Most get patches of terrain, and some get heights. */
void wf_plain_grid_vary(wf_plain_grid *grid, wf_dice *dice, const double *weights);
wf_ground *wf_plain_grid_ground(const wf_plain_grid *grid);
/* `def` has whatever a plain grid does not say. */
wf_ground *wf_plain_grid_ground_with(const wf_plain_grid *grid, wf_grid_def def);

int wf_plain_random_floor(const wf_plain_grid *grid, wf_dice *dice);
wf_point wf_plain_centre(const wf_plain_grid *grid, int cell);

/* Fails the test unless the point is the centre of a floor cell. */
int wf_plain_cell(const wf_plain_grid *grid, wf_point centre);

/* The length of one step, or 0 if it cannot be taken. */
double wf_plain_step(const wf_plain_grid *grid, int cell, int dx, int dy);

double wf_plain_weight(const wf_plain_grid *grid, int cell);
/* Of a walk that wf_plain_replay has passed. */
double wf_plain_walk_effort(const wf_plain_grid *grid, const wf_point *points, size_t count);

/* Whether a disc swept from a cell's centre by this straight step, or by none, keeps off every wall. */
bool wf_plain_has_room(const wf_plain_grid *grid, int cell, int dx, int dy, double radius);

/* The length of a walk. Fails the test unless every step is legal and the points have that shape. */
double wf_plain_replay(const wf_plain_grid *grid, const wf_point *points, size_t count, wf_path_shape shape);

/* Some shapes on and around the grid: boxes, thin walls, discs and half planes, a few of them at other heights. */
void wf_plain_random_shapes(const wf_plain_grid *grid, wf_dice *dice, wf_barrier *shapes, size_t count);

/* A copy in which the barriers' cells are blocked. It may have no floor. */
wf_plain_grid wf_plain_grid_without(const wf_plain_grid *grid, const wf_barrier *barriers, size_t count);

wf_spot wf_plain_spot(const wf_plain_grid *grid, const wf_ground *ground, int cell);

/* Dijkstra's search over any small graph: pop a node, then offer its neighbours. */
typedef struct wf_plain_search {
    double *costs; /* INFINITY where not reached */
    WF_ARRAY(struct wf_plain_entry) heap;
} wf_plain_search;

wf_plain_search wf_plain_search_begin(size_t node_count);
void wf_plain_search_offer(wf_plain_search *search, int node, double cost);
int wf_plain_search_pop(wf_plain_search *search); /* -1 when none is left */
void wf_plain_search_free(wf_plain_search *search);

/* The effort of the cheapest walk from one cell to each. */
wf_plain_search wf_plain_flood(const wf_plain_grid *grid, int start);

#endif
