/* The mode in which units reserve cells by time slice along their paths, so that those who cross take turns. */
#ifndef WF_CROWD_TURNS_H
#define WF_CROWD_TURNS_H

#include "crowd/crowd.h"

wf_status wf_turns_make(wf_crowd *crowd);
/* Gives up the slot's reservations. */
void wf_turns_forget(wf_crowd *crowd, uint32_t slot);
/* After the bearings are set: slows or holds those who must yield. */
void wf_turns_step(wf_crowd *crowd);
/* Whether in this tick reservations keep the two apart, so that neither need swerve. False in the other mode. */
bool wf_take_turns(const wf_crowd *crowd, const wf_unit *a, const wf_unit *b);

#endif
