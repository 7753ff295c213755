/* The steps of a scene that can take tenths of a second. They fail at the request's deadline. */
#ifndef WF_OPS_SCENE_CHORES_H
#define WF_OPS_SCENE_CHORES_H

#include "service/ops/call.h"

wf_status wf_scene_create_crowd(wf_call *call, const wf_zone_info *zone, const wf_crowd_options *options,
                                wf_crowd **crowd);

/* Whether a single tick could overrun the request's deadline by much. */
bool wf_scene_ticks_are_long(const wf_call *call, const wf_crowd_options *options);

/* For those that could. A failure may take the crowd, and leave NULL. */
wf_status wf_scene_step_crowd(wf_call *call, uint64_t ticks, wf_crowd **crowd);

#endif
