/* The ground under a crowd, in two layers: the facts (terrain, obstacles, who stands where), and bit maps derived from
 * them that say at once where each size fits. */
#ifndef WF_CROWD_FIELD_H
#define WF_CROWD_FIELD_H

#include "core/bits.h"
#include "crowd/crowd.h"

/* The most that cells times sizes may come to: 4,096 by 4,096 cells with radii up to 4, say. */
enum { WF_FIELD_MAX_CELL_SIZES = 1 << 27 };

/* Distances to terrain are known up to this many cells. A bit map's rim is wide enough for the largest disc. */
enum { WF_FIELD_HORIZON = 32, WF_FIELD_RIM_ROWS = WF_CROWD_MAX_RADIUS / WF_ONE + 2 };

/* The cells whose centres are within `reach` of a box. Obstacles that overlap come off independently. */
typedef struct wf_crowd_obstacle {
    wf_vector min, max;
    wf_fixed reach;
} wf_crowd_obstacle;

typedef struct wf_field_obstacle {
    wf_crowd_obstacle shape;
    uint32_t raised;
} wf_field_obstacle;

typedef struct wf_field_stand {
    wf_vector at;
    wf_fixed radius; /* 0 unless the unit is standing */
} wf_field_stand;

/* Open to view only so that the look-ups below can be inline. */
typedef struct wf_battlefield {
    int32_t width, height;
    uint32_t size_count;
    size_t stride, layer_words; /* of a bit map, with its rim: a word on either side, and rows above and below */
    bool has_walls;

    uint64_t *rock, *walls_x, *walls_y;
    wf_field_obstacle *obstacles; /* all that goes into a snapshot */
    wf_field_stand *stands;       /* by slot */
    uint32_t *obstacle_counts, *stand_counts;
    uint64_t *blocked, *covered; /* by rock or an obstacle; by part of a standing unit */

    uint64_t *barred, *crowded; /* a bit map for each size */
    uint8_t *distances; /* in king's moves: 0 if blocked, 1 if it touches terrain, and so on. The rim is one cell. */
} wf_battlefield;

/* Where a cell is in a bit map, in bits. */
static inline size_t wf_field_bit(const wf_battlefield *field, int32_t x, int32_t y)
{
    return (size_t)(y + WF_FIELD_RIM_ROWS) * field->stride * 64 + (size_t)(x + 64);
}

static inline uint8_t *wf_field_distance(const wf_battlefield *field, int32_t x, int32_t y)
{
    return field->distances + (size_t)(y + 1) * (size_t)(field->width + 2) + (size_t)(x + 1);
}

static inline bool wf_field_has_cell(const wf_battlefield *field, int32_t x, int32_t y)
{
    return (uint32_t)x < (uint32_t)field->width && (uint32_t)y < (uint32_t)field->height;
}

/* Fails with WF_TOO_LARGE or WF_NO_MEMORY. */
wf_status wf_field_make(wf_crowd *crowd);
/* After a restore. */
void wf_field_rebuild(wf_crowd *crowd);

/* Cells, both corners included. */
typedef struct wf_cell_box {
    int32_t min_x, min_y, max_x, max_y;
} wf_cell_box;

/* ---- Exact, against blocked cells, obstacles, thin walls and the map's edge. Touching is allowed. ---- */

/* In both, a radius of 0 counts as the least above it, so that a mere line does not slip through a thin wall. */
bool wf_disc_fits(const wf_crowd *crowd, wf_vector at, wf_fixed radius);
/* All the way from one point to the other, of any length. */
bool wf_sweep_fits(const wf_crowd *crowd, wf_vector from, wf_vector to, wf_fixed radius);

/* No terrain is nearer than this along both axes at once. It is below 0 inside terrain. One look-up. */
static inline wf_fixed wf_open_reach(const wf_crowd *crowd, wf_vector at)
{
    const int32_t x = (int32_t)((uint32_t)at.x / WF_ONE), y = (int32_t)((uint32_t)at.y / WF_ONE);
    return wf_field_has_cell(crowd->field, x, y) ? (*wf_field_distance(crowd->field, x, y) - 1) * WF_ONE : -WF_ONE;
}

/* True only if no terrain is within `reach`; it may say false when there is none. */
static inline bool wf_is_in_the_open(const wf_crowd *crowd, wf_vector at, wf_fixed reach)
{
    return reach < wf_open_reach(crowd, at);
}

/* The nearest point of each stretch of terrain within `reach`, nearest first. Returns how many, at most `room`.
 * Unless room runs out, all terrain within reach lies on or behind the lines through them that face `at`. */
uint32_t wf_nearest_walls(const wf_crowd *crowd, wf_vector at, wf_fixed reach, wf_vector *points, uint32_t room);

/* ---- For planning. Radii fall into sizes, and each size has one standing point in each cell. ---- */

/* Size 0 is one cell across, size 1 two cells, and so on. */
static inline uint32_t wf_size_of_radius(wf_fixed radius)
{
    return radius > 0 ? (uint32_t)(radius - 1) / (WF_ONE / 2) : 0;
}

static inline wf_fixed wf_radius_of_size(uint32_t size)
{
    return (wf_fixed)(size + 1) * (WF_ONE / 2);
}

/* The cell's centre, or its least corner for an even number of cells across, so that a size fits a door as wide. */
static inline wf_vector wf_standing_point(uint32_t size, int32_t x, int32_t y)
{
    const wf_fixed inset = size % 2 ? 0 : WF_ONE / 2;
    return (wf_vector){x * WF_ONE + inset, y * WF_ONE + inset};
}

/* Along either axis, the cell whose standing point is nearest to a place on the map. */
static inline int32_t wf_standing_cell(uint32_t size, wf_fixed place)
{
    return (place + (size % 2 ? WF_ONE / 2 : 0)) / WF_ONE;
}

/* False off the map. Here and below, `size` is at most that of the crowd's `max_radius`. */
static inline bool wf_size_fits(const wf_crowd *crowd, uint32_t size, int32_t x, int32_t y)
{
    const wf_battlefield *field = crowd->field;
    return wf_field_has_cell(field, x, y) &&
           !wf_bitset_has(field->barred + size * field->layer_words, wf_field_bit(field, x, y));
}

/* A bit for each of the eight steps that it can take from there: +x first, then turning towards +y. No corner is cut,
 * each step passes wf_sweep_fits, and each can be taken back. */
uint32_t wf_size_exits(const wf_crowd *crowd, uint32_t size, int32_t x, int32_t y);

/* Whether it would share a cell with some standing unit there, of any team. Only then need a planner ask who. */
static inline bool wf_size_meets_standing(const wf_crowd *crowd, uint32_t size, int32_t x, int32_t y)
{
    const wf_battlefield *field = crowd->field;
    return wf_field_has_cell(field, x, y) &&
           wf_bitset_has(field->crowded + size * field->layer_words, wf_field_bit(field, x, y));
}

/* ---- Changes ---- */

/* Brings who stands where up to date for one slot: after it is added or removed, has moved, or has changed its gait.
 * It costs next to nothing unless the unit was or is standing. */
void wf_field_note_unit(wf_crowd *crowd, uint32_t slot);

/* `number` is under `max_obstacles`, and the caller's to choose. Raising it again moves it. Each gives the cells
 * that may have been blocked or freed, with min above max if there are none; sizes feel it a radius further out. */
wf_cell_box wf_field_raise(wf_crowd *crowd, uint32_t number, const wf_crowd_obstacle *obstacle);
wf_cell_box wf_field_drop(wf_crowd *crowd, uint32_t number);
bool wf_field_is_raised(const wf_crowd *crowd, uint32_t number);

#endif
