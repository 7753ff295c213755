/* The ground under a crowd, in two layers: the facts (terrain, obstacles, who stands where), and bit maps derived from
 * them that say at once where each size fits. */
#ifndef WF_CROWD_FIELD_H
#define WF_CROWD_FIELD_H

#include "crowd/crowd.h"

wf_status wf_field_make(wf_crowd *crowd);
/* After a restore. */
void wf_field_rebuild(wf_crowd *crowd);

/* Cells, both corners included. */
typedef struct wf_cell_box {
    int32_t min_x, min_y, max_x, max_y;
} wf_cell_box;

/* ---- Exact, against blocked cells, obstacles, thin walls and the map's edge. Touching is allowed. ---- */

bool wf_disc_fits(const wf_crowd *crowd, wf_vector at, wf_fixed radius);
/* All the way from one point to the other, of any length. */
bool wf_sweep_fits(const wf_crowd *crowd, wf_vector from, wf_vector to, wf_fixed radius);
/* True only if no terrain is within `reach`; it may say false when there is none. One look-up. */
bool wf_is_in_the_open(const wf_crowd *crowd, wf_vector at, wf_fixed reach);
/* The nearest point of each stretch of terrain within `reach`, nearest first. Returns how many, at most `room`. */
uint32_t wf_nearest_walls(const wf_crowd *crowd, wf_vector at, wf_fixed reach, wf_vector *points, uint32_t room);

/* ---- For planning. Radii fall into sizes, and each size has one standing point in each cell. ---- */

uint32_t wf_size_of_radius(wf_fixed radius);
wf_vector wf_standing_point(uint32_t size, int32_t x, int32_t y);
/* False off the map. */
bool wf_size_fits(const wf_crowd *crowd, uint32_t size, int32_t x, int32_t y);
/* A bit for each of the eight steps that it can take from there: +x first, then turning towards +y. */
uint32_t wf_size_exits(const wf_crowd *crowd, uint32_t size, int32_t x, int32_t y);
/* Whether it would overlap some standing unit there, of any team. Only then need a planner ask who. */
bool wf_size_meets_standing(const wf_crowd *crowd, uint32_t size, int32_t x, int32_t y);

/* ---- Changes ---- */

/* Brings who stands where up to date for one slot: after it is added or removed, has moved, or has changed its gait.
 * It costs next to nothing unless the unit was or is standing. */
void wf_field_note_unit(wf_crowd *crowd, uint32_t slot);

/* The cells whose centres are within `reach` of a box. Obstacles that overlap come off independently. */
typedef struct wf_crowd_obstacle {
    wf_vector min, max;
    wf_fixed reach;
} wf_crowd_obstacle;

/* `number` is under `max_obstacles`, and the caller's to choose. Each gives the cells that may have changed. */
wf_cell_box wf_field_raise(wf_crowd *crowd, uint32_t number, const wf_crowd_obstacle *obstacle);
wf_cell_box wf_field_drop(wf_crowd *crowd, uint32_t number);
bool wf_field_is_raised(const wf_crowd *crowd, uint32_t number);

#endif
