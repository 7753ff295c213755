/* Moves every unit along its bearing for one tick, so that none overlaps terrain or a unit that it heeds, even between
 * ticks. It sets their gaits, and keeps the space and the field up to date. */
#ifndef WF_CROWD_STEERING_H
#define WF_CROWD_STEERING_H

#include "crowd/crowd.h"

wf_status wf_steering_make(wf_crowd *crowd);
/* The slot has a new goal, or none, or is empty. */
void wf_steering_forget(wf_crowd *crowd, uint32_t slot);
void wf_steering_step(wf_crowd *crowd);

#endif
