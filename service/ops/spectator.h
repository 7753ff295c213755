/* Lets a program that has the world to itself watch a scene as it is played, with no reply to hold every tick. */
#ifndef WF_OPS_SPECTATOR_H
#define WF_OPS_SPECTATOR_H

#include "wayfare.h"

/* Where each unit is after that many ticks, in the scene's order. `x` is NAN for one that is not on the field. */
typedef struct wf_scene_frame {
    uint64_t tick;
    const wf_point *at;
    size_t count;
} wf_scene_frame;

typedef struct wf_spectator {
    uint32_t threads;
    uint64_t every; /* it sees tick 0, every such tick after that, and the last; with 0, none */
    wf_status (*see)(void *context, const wf_scene_frame *frame, wf_error *error);
    void *context;
} wf_spectator;

#endif
