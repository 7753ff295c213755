/* What the parts of a wf_fleet share. One thread follows the stream, and it alone changes the world. */
#ifndef WF_FLEET_MEMBER_H
#define WF_FLEET_MEMBER_H

#include <pthread.h>

#include "service/fleet/fleet.h"
#include "service/fleet/notice.h"
#include "service/fleet/stream.h"

/* A sender, who waits to hear what came of a notice. */
typedef struct wf_petition {
    struct wf_petition *next;
    const wf_notice *notice;
    bool in_hand; /* it is being applied, and the sender must stay */
    bool answered;
    wf_log_outcome outcome;
} wf_petition;

enum { WF_TRAIL_ROOM = 4096 };

struct wf_fleet {
    wf_live *live;
    wf_stream_address address;
    wf_fleet_observer observer;
    pthread_t thread;
    double stagger; /* seconds by which it ticks late, so that one tick mostly serves the whole fleet */
    wf_landmark trail[WF_TRAIL_ROOM]; /* the latest entries applied, by position; for that thread alone */

    pthread_rwlock_t using; /* guards the stream, which is NULL unless it is being followed */
    wf_stream *stream;

    pthread_mutex_t guard; /* for the rest, and never held for long */
    pthread_cond_t moved;
    wf_fleet_state state;
    wf_error trouble; /* the last setback */
    bool troubled;    /* it has not caught up since */
    uint64_t setbacks;
    wf_status refusal; /* why it will never join */
    bool joined, leaving;
    wf_petition *petitions;
    uint64_t next_ticket;
};

/* Follows the stream over one connection, until something fails or the fleet is left. WF_NO_CONNECTION and WF_FORBIDDEN
 * are an outage; WF_CONFLICT says that the world and the stream do not fit; any other failure is this machine's. */
wf_status wf_fleet_follow(wf_fleet *fleet, wf_error *error);

/* Tells of progress, and returns false once the fleet is being left. */
bool wf_fleet_note_progress(wf_fleet *fleet, uint64_t position, uint64_t behind, bool caught_up);

/* The last entry that has been applied. */
wf_landmark wf_fleet_last_seen(wf_fleet *fleet);

/* Applies the entry that is next, and answers its sender if that is here. */
wf_status wf_fleet_apply(wf_fleet *fleet, const wf_delivery *delivery, wf_error *error);

enum { WF_ORIGIN_ROOM = 160 };

/* In words, what the world would begin a stream from. Only equal worlds have equal words. */
wf_status wf_fleet_describe_origin(wf_fleet *fleet, char origin[WF_ORIGIN_ROOM], wf_error *error);

#endif
