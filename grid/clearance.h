/* The clearance map: how large a disc fits at each cell's centre, and swept along each straight step. It may touch
 * a blocked cell, a thin wall or the map's edge, but not overlap one. A diagonal step needs both L ways round it.
 *
 * `Room` is the squared distance to the nearest such thing in half cells, which is a whole number: 0 off the floor,
 * 1 beside a wall. Each tile is measured at first need, by whichever thread asks. For this folder alone. */
#ifndef WF_GRID_CLEARANCE_H
#define WF_GRID_CLEARANCE_H

#include <stdatomic.h>

#include "grid/tiles.h"

/* For each cell, four times its room, plus 1 << axis if the end of a wall leaves the step to the next cell one less. */
typedef struct wf_room_tile {
    uint32_t cells[WF_TILE][WF_TILE];
} wf_room_tile;

typedef struct wf_clearance {
    _Atomic(wf_room_tile *) measured;
} wf_clearance;

/* The least room that holds a radius, in the user's units; 1 for any that fits wherever there is floor. Two radii
 * that need the same room are alike at every cell and step of every map. */
uint32_t wf_room_needed(const wf_grid *grid, double radius);
/* The largest radius that the room holds. */
double wf_room_radius(const wf_grid *grid, uint32_t room);

/* Measures one tile without keeping it. Any room above `enough` may be given as less, but never as less than that. */
void wf_measure_room(const wf_grid *grid, size_t number, uint32_t enough, wf_room_tile *room);

uint32_t wf_clearance_measure(const wf_grid *grid, wf_cell cell);
void wf_clearance_free(wf_grid *grid);

static inline uint32_t wf_clearance_entry(const wf_grid *grid, wf_cell cell)
{
    const wf_room_tile *room =
        atomic_load_explicit(&grid->clearance[wf_tile_number(&grid->tiling, cell)].measured, memory_order_acquire);
    return room ? room->cells[cell.y & 63][cell.x & 63] : wf_clearance_measure(grid, cell);
}

/* Whether it is floor with that much room. The cell may lie in the ring round the map. */
static inline bool wf_fits_cell(const wf_grid *grid, wf_cell cell, uint32_t needed)
{
    return wf_clearance_entry(grid, cell) >> 2 >= needed;
}

/* The room that a cell's entry leaves for the step to the next cell along an axis, whose own room counts too. */
static inline uint32_t wf_room_onward(uint32_t entry, int axis)
{
    return (entry >> 2) - (entry >> axis & 1);
}

/* Whether one straight step has that much room, both ends included. Where more than 1 is needed, it is then open. */
static inline bool wf_fits_step(const wf_grid *grid, wf_cell from, int axis, int sign, uint32_t needed)
{
    const wf_cell first = wf_cell_moved(from, axis, sign < 0 ? -1 : 0);
    return wf_room_onward(wf_clearance_entry(grid, first), axis) >= needed &&
           wf_fits_cell(grid, wf_cell_moved(first, axis, 1), needed);
}

#endif
