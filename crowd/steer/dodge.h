/* Looking ahead: sampled velocity obstacles, with a leaning to the right that turns a jam into a roundabout. */
#ifndef WF_CROWD_STEER_DODGE_H
#define WF_CROWD_STEER_DODGE_H

#include "crowd/crowd.h"

/* By how much to turn from `ahead`, a vector of length WF_ONE, in WF_TURN-ths of a turn to the right. `swerve` is the
 * last answer, `left` the distance to go, and `slots` scratch for wf_list_near. */
int32_t wf_choose_swerve(const wf_crowd *crowd, const wf_unit *unit, wf_vector ahead, wf_fixed left, int32_t swerve,
                         uint32_t *slots);
wf_vector wf_swerved(wf_vector ahead, int32_t swerve);

#endif
