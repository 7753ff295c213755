/* Keeps a replica's world in step with its fleet's stream, and sends edits there. Any thread may use it. */
#ifndef WF_FLEET_FLEET_H
#define WF_FLEET_FLEET_H

#include "service/fleet/stream_address.h"

typedef struct wf_fleet wf_fleet;

typedef struct wf_fleet_state {
    bool connected;
    bool in_step; /* it has caught up, and has met nothing since that it could not apply */
    uint64_t position, behind;
    uint64_t forks; /* entries whose senders had been given another history */
} wf_fleet_state;

/* Both are called from the fleet's own thread, and must not call back. */
typedef struct wf_fleet_observer {
    void (*on_state)(const wf_fleet_state *state);
    void (*on_news)(bool bad, const char *message);
} wf_fleet_observer;

/* Returns once the world, from wf_live_open_ordered, has caught up. It waits for NATS, and for what this machine lacks,
 * but fails if the world does not belong to the stream. */
wf_status wf_fleet_join(wf_live *live, const wf_stream_address *address, wf_fleet_observer observer, wf_fleet **fleet,
                        wf_error *error);

/* NULL is ignored. Nobody else may be using it. */
void wf_fleet_leave(wf_fleet *fleet);

/* Waits until this replica has applied all that the stream now holds. Call it before an edit: then an outage is nearly
 * always met before anything has been sent. */
wf_status wf_fleet_catch_up(wf_fleet *fleet, wf_error *error);

/* As wf_live_edit and wf_live_reload, for the whole fleet. After WF_IN_DOUBT it may take effect all the same. */
wf_status wf_fleet_edit(wf_fleet *fleet, const wf_change *changes, size_t count, const wf_edit_options *options,
                        uint64_t *revision, wf_error *error);
wf_status wf_fleet_reload(wf_fleet *fleet, const char *world_file, wf_edit_fn *dropped, void *context,
                          uint64_t *revision, wf_error *error);

#endif
