/* Where requests wait for workers, in two lanes so that long work never stands before quick. It also keeps a server's
 * counts. Any thread may use it. What it refuses is pushed on the chain `refused`, for the user to answer. */
#ifndef WF_NET_INBOX_H
#define WF_NET_INBOX_H

#include <pthread.h>
#include <stdatomic.h>

#include "service/net/backlog.h"

typedef struct wf_inbox {
    wf_server_bounds bounds;
    bool in_order;
    pthread_mutex_t lock; /* guards the next three lines, and every wf_sender */
    pthread_cond_t filled[WF_LANE_COUNT];
    wf_backlog lanes[WF_LANE_COUNT];
    bool refusing, stopped;
    atomic_size_t in_hand, held_bytes, unsent_bytes;
    atomic_uint_fast64_t refused;
    atomic_bool crowded; /* memory has been denied */
} wf_inbox;

/* If `in_order`, requests all join the quick lane, and are neither reordered nor refused for waiting. */
void wf_inbox_begin(wf_inbox *inbox, const wf_server_bounds *bounds, bool in_order);
void wf_inbox_end(wf_inbox *inbox);

/* Takes a chain of new letters. */
void wf_inbox_post(wf_inbox *inbox, wf_letter *chain, wf_letter **refused);

/* Takes one that had been accepted before, into its `lane`. */
void wf_inbox_put_back(wf_inbox *inbox, wf_letter *letter, wf_letter **refused);

/* Waits until it has a letter to give, or some to refuse. False once stopped. `worked` is how many seconds this
 * worker's last letter took, or 0. */
bool wf_inbox_take(wf_inbox *inbox, wf_lane lane, double worked, wf_letter **letter, wf_letter **refused);

void wf_inbox_expire(wf_inbox *inbox, wf_letter **refused);

/* These take one client's senders. */
void wf_inbox_withdraw(wf_inbox *inbox, wf_sender *senders, wf_letter **refused);
void wf_inbox_pause(wf_inbox *inbox, wf_sender *senders, bool paused);

/* Adds to `held_bytes`, unless that would pass the bound. What is `needed` is always granted. */
bool wf_inbox_claim(wf_inbox *inbox, size_t bytes, bool needed);

size_t wf_inbox_depth(wf_inbox *inbox);
void wf_inbox_refuse_more(wf_inbox *inbox);
void wf_inbox_stop(wf_inbox *inbox);

#endif
