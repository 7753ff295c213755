/* A crowd's scene, as a request gives it. All that can be checked without the world has been. */
#ifndef WF_OPS_SCENE_SCENE_H
#define WF_OPS_SCENE_SCENE_H

#include "service/ops/fields.h"

typedef struct wf_scene_unit {
    wf_unit_def def; /* its `speed` is WF_UNSET for the zone's */
    double goal[2];
    bool has_goal;
    uint32_t ignored[4], ignored_count; /* by their numbers in the scene */
    wf_unit_id id;                      /* that the crowd will give it */
} wf_scene_unit;

typedef enum wf_order_verb {
    WF_ORDER_MOVE,
    WF_ORDER_STOP,
    WF_ORDER_SPAWN,
    WF_ORDER_REMOVE,
    WF_ORDER_BLOCK,
    WF_ORDER_UNBLOCK
} wf_order_verb;

typedef struct wf_scene_order {
    uint64_t tick;
    uint32_t index; /* in the request */
    wf_order_verb verb;
    uint64_t unit;
    double goal[2];
    const char *name;
    const wf_outline *outline;
    uint32_t partner; /* the place in `orders` of a block's unblock, and the other way about; or WF_NONE */
} wf_scene_order;

typedef struct wf_checkpoint {
    uint64_t tick, hash;
} wf_checkpoint;

typedef struct wf_scene {
    const char *zone;
    wf_crowd_options options;
    uint64_t ticks, hashes_every, frames_every;
    wf_scene_unit *units; /* the first `starters`, then those that orders spawn */
    size_t unit_count, starters;
    wf_scene_order *orders; /* as they are to be applied */
    size_t order_count;
    wf_checkpoint *checkpoints; /* by tick; NULL if there are none */
    size_t checkpoint_count;
    uint64_t rules; /* the checkpoints' */
} wf_scene;

/* The scene lives in the request's scratch. `common` are the keys that were read before. */
wf_status wf_scene_read(const wf_field *request, const wf_keys *common, wf_scene *scene);

/* The reader's last step: sorts the orders, and checks that what each concerns is there at its time. */
wf_status wf_scene_schedule(wf_scene *scene, wf_error *error);

/* Puts a unit's or an order's place in the request before the message. Returns `status`. */
wf_status wf_scene_blame_unit(size_t number, wf_status status, wf_error *error);
wf_status wf_scene_blame_order(const wf_scene_order *order, wf_status status, wf_error *error);

#endif
