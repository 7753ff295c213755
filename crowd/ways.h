/* Each unit's way round terrain and standing units. */
#ifndef WF_CROWD_WAYS_H
#define WF_CROWD_WAYS_H

#include "crowd/field.h"

wf_status wf_ways_make(wf_crowd *crowd);

/* The slot has a new goal, or none, or was put somewhere else, or is empty. */
void wf_ways_forget(wf_crowd *crowd, uint32_t slot);
/* It makes no headway, so is to plan again when its turn comes. */
void wf_ways_note_stuck(wf_crowd *crowd, uint32_t slot);
/* Only the units whom this concerns plan again. */
void wf_ways_note_terrain(wf_crowd *crowd, wf_cell_box changed, bool raised);

/* Spends the tick's budget of search steps, and sets the bearing of every unit with a goal. */
void wf_ways_step(wf_crowd *crowd);

/* The corners ahead, the last being where it will stop. Returns how many there are, and writes up to `room`. */
uint32_t wf_ways_ahead(const wf_crowd *crowd, uint32_t slot, wf_vector *corners, uint32_t room);

/* The work done since the crowd was made. It is no part of the state. */
typedef struct wf_ways_tally {
    uint64_t steps, plans, full_searches, flows, failures;
} wf_ways_tally;

wf_ways_tally wf_ways_tally_of(const wf_crowd *crowd);

#endif
