/* Crowds that only plan: their units walk straight along their bearings, through each other. */
#ifndef WF_TESTS_MARCHES_H
#define WF_TESTS_MARCHES_H

#include "crowd/ways.h"

enum { WF_MARCH_HZ = 10, WF_MARCH_OBSTACLES = 256 };

/* A square of open ground. */
wf_crowd *wf_march_make(uint32_t side, uint32_t max_units, uint32_t search_steps);
void wf_march_free(wf_crowd *crowd);

/* Blocks the cells of a box, and returns the obstacle's number. */
uint32_t wf_march_wall(wf_crowd *crowd, int32_t min_x, int32_t min_y, int32_t max_x, int32_t max_y);
void wf_march_drop(wf_crowd *crowd, uint32_t number);

/* The centre of a cell. */
wf_vector wf_march_spot(int32_t x, int32_t y);
/* A standing unit; returns its slot. */
uint32_t wf_march_add(wf_crowd *crowd, wf_vector at, wf_fixed radius);
void wf_march_send(wf_crowd *crowd, uint32_t slot, wf_vector goal);

/* Runs until no unit has a goal, and says whether that came within `ticks`. Fails if a tick passes its budget. */
bool wf_march_run(wf_crowd *crowd, uint32_t ticks);

#endif
