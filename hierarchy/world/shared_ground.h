/* A ground made from another, which passes from each world to the one remade from it. */
#ifndef WF_WORLD_SHARED_GROUND_H
#define WF_WORLD_SHARED_GROUND_H

#include <stdatomic.h>

#include "core/ground.h"

typedef struct wf_shared_ground {
    wf_ground *ground;
    atomic_size_t holders;
} wf_shared_ground;

/* Takes the ground over, even when memory runs out and it gives NULL. */
static inline wf_shared_ground *wf_share_ground(wf_ground *ground)
{
    wf_shared_ground *shared = malloc(sizeof *shared);
    if (shared)
        *shared = (wf_shared_ground){ground, 1};
    else
        wf_ground_destroy(ground);
    return shared;
}

static inline wf_shared_ground *wf_shared_ground_hold(wf_shared_ground *shared)
{
    atomic_fetch_add(&shared->holders, 1);
    return shared;
}

static inline void wf_shared_ground_release(wf_shared_ground *shared)
{
    if (!shared || atomic_fetch_sub(&shared->holders, 1) > 1)
        return;
    wf_ground_destroy(shared->ground);
    free(shared);
}

#endif
