/* Decides which waiting request is next, and which are refused. It has no lock and no clock of its own.
 *
 * Clients take turns. A burst, or a client that keeps many requests in flight, makes a pile that soon stops growing,
 * and all of it is served. While a client's pile does grow its newest go first, so that under overload those served are
 * served in time. Once it overflows, the clients that filled it are strained: their requests may wait only a moment,
 * until few of them need refusing. */
#ifndef WF_NET_BACKLOG_H
#define WF_NET_BACKLOG_H

#include "service/net/bounds.h"
#include "service/net/letter.h"

/* One client's part of a backlog. Begin with zeros. */
typedef struct wf_sender {
    struct wf_sender *next, *previous; /* in the ring of those who wait */
    wf_letter *oldest, *newest;
    size_t count, peak; /* since it last had none */
    uint32_t strain;
    double peaked_at, refused_at, served_at;
    bool paused; /* it is passed over */
} wf_sender;

/* Set the first two, and the rest to zero. */
typedef struct wf_backlog {
    const wf_server_bounds *bounds;
    bool in_order; /* each client's requests go oldest first, and may wait any time */
    wf_sender *turn;
    size_t count, senders;
    double swept_at;
    double pace; /* the seconds that a request has lately taken */
} wf_backlog;

/* Those that any of these refuses are pushed on the chain `refused`. */
void wf_backlog_add(wf_backlog *backlog, wf_letter *letter, double now, wf_letter **refused);
wf_letter *wf_backlog_take(wf_backlog *backlog, double now, wf_letter **refused);
void wf_backlog_expire(wf_backlog *backlog, double now, wf_letter **refused);
void wf_backlog_withdraw(wf_backlog *backlog, wf_sender *sender, wf_letter **refused);

void wf_backlog_note_work(wf_backlog *backlog, double seconds);

#endif
