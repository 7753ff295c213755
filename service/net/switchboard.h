/* Accepts connections up to the bound, and keeps an eye on them from a thread of its own. */
#ifndef WF_NET_SWITCHBOARD_H
#define WF_NET_SWITCHBOARD_H

#include <nng/nng.h>

#include "service/net/inbox.h"
#include "service/net/tls.h"

typedef struct wf_switchboard wf_switchboard;

typedef struct wf_switchboard_counts {
    size_t connections;
    uint64_t turned_away, cut_off;
} wf_switchboard_counts;

/* The inbox must outlive it. */
wf_status wf_switchboard_open(wf_inbox *inbox, wf_switchboard **board, wf_error *error);

/* Takes over a listener that is listening, also on failure. */
wf_status wf_switchboard_add(wf_switchboard *board, nng_stream_listener *listener, bool ipc, const wf_tls *tls,
                             wf_error *error);

/* For the thread that adds listeners. */
void wf_switchboard_renew_tls(wf_switchboard *board);

wf_switchboard_counts wf_switchboard_count(wf_switchboard *board);

/* Closes every listener and connection. */
void wf_switchboard_hang_up(wf_switchboard *board);

/* After that, and once no letter is held outside the inbox. */
void wf_switchboard_close(wf_switchboard *board);

#endif
