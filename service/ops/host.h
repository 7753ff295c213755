/* Keeps the world that requests are about, through edits and reloads. Any thread may use it. */
#ifndef WF_OPS_HOST_H
#define WF_OPS_HOST_H

#include "service/fleet/fleet.h"

typedef struct wf_host wf_host;
struct wf_tokens;

typedef enum wf_host_kind {
    WF_HOST_READER, /* only reads the file, now and at each reload */
    WF_HOST_EDITOR, /* has the file to itself */
    WF_HOST_REPLICA /* likewise, but changes only with the fleet that it is given */
} wf_host_kind;

/* What `options` point to must outlive the host. */
wf_status wf_host_open(const char *file, wf_host_kind kind, const wf_open_options *options, wf_host **host,
                       wf_error *error);

/* For a world that has no file. The host closes it, also on failure. */
wf_status wf_host_adopt(wf_world *world, wf_host **host, wf_error *error);

/* Gives such a host another world, which it takes over. */
void wf_host_replace(wf_host *host, wf_world *world);

/* NULL is ignored. */
void wf_host_close(wf_host *host);

/* Admin requests must then show one of the tokens, which must outlive the host. Call it before any is answered. */
void wf_host_guard(wf_host *host, struct wf_tokens *tokens);

/* NULL unless it is guarded. */
struct wf_tokens *wf_host_tokens(const wf_host *host);

/* What the operator allows each request. 0 is no limit. */
typedef struct wf_allowance {
    double deadline_ms, most_deadline_ms; /* for a message that gives none, and for any; not at the admin address */
    size_t search_memory;
} wf_allowance;

/* Only before the host has answerers. */
void wf_host_allow(wf_host *host, wf_allowance allowance);
wf_allowance wf_host_allowance(const wf_host *host);

/* NULL for a reader. */
wf_live *wf_host_live(const wf_host *host);

/* Gives a replica its fleet, which it takes over, before any other thread uses it. Other hosts have NULL. */
void wf_host_enlist(wf_host *host, wf_fleet *fleet);
wf_fleet *wf_host_fleet(const wf_host *host);

/* One thread's sight of the world, which lasts because the planner holds it. Begin with zeros, and end by destroying
 * the planner. */
typedef struct wf_view {
    const wf_world *world;
    wf_planner *planner;
} wf_view;

/* Turns the view to the world as it now stands. */
wf_status wf_host_look(wf_host *host, wf_view *view, wf_error *error);

/* Its `hash` is NULL, since the world may be gone by the time it is read. */
wf_world_info wf_host_info(wf_host *host);

/* Of one moment. It takes time in proportion to the changes. */
typedef struct wf_host_survey {
    wf_world_info info; /* likewise without its `hash` */
    char hash[65];      /* up to any character that is not hexadecimal */
    size_t changes;     /* in force */
} wf_host_survey;

wf_host_survey wf_host_take_survey(wf_host *host);

/* Returns after this long, or sooner once the revision is reached. */
void wf_host_await(wf_host *host, uint64_t revision, double seconds);

/* As wf_live_reload, whether it is editable or not. */
wf_status wf_host_reload(wf_host *host, const char *file, wf_edit_fn *dropped, void *context, uint64_t *revision,
                         wf_error *error);

wf_status wf_host_backup(wf_host *host, const char *copy_file, wf_error *error);

/* A host that only reads must be reloaded for a lifetime to end. This is when the first does that ends after `since`,
 * in seconds since 1970; INFINITY if there is none. */
double wf_host_next_expiry(wf_host *host, double since);

#endif
