/* Where requests wait for workers, in two lanes so that long work never stands before quick. It also keeps a server's
 * counts. Any thread may use it. What it refuses is pushed on the chain `refused`, for the user to answer. */
#ifndef WF_NET_INBOX_H
#define WF_NET_INBOX_H

#include <pthread.h>
#include <stdatomic.h>

#include "service/net/backlog.h"

/* One worker's batch, with which the lane's others may help. */
typedef struct wf_batch_offer {
    struct wf_batch_offer *next;
    wf_shared_batch *batch;
} wf_batch_offer;

typedef struct wf_inbox {
    wf_server_bounds bounds;
    bool in_order;
    pthread_mutex_t lock; /* guards the next six lines, and every wf_sender */
    pthread_cond_t filled[WF_LANE_COUNT];
    wf_backlog lanes[WF_LANE_COUNT];
    wf_batch_offer *offers;
    size_t idle[WF_LANE_COUNT];     /* workers */
    double began_at[WF_LANE_COUNT]; /* when one last found an errand */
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

/* What a worker is to do: some letters to refuse, and a letter to answer or else a slice to help with. */
typedef struct wf_errand {
    wf_letter *refused, *letter;
    wf_slice slice;
} wf_errand;

/* Waits until there is any of those. False once stopped. `worked` is how many seconds this worker's last letter took,
 * or 0. A long worker with none of its own is given quick letters while slow ones hold all the quick workers. */
bool wf_inbox_take(wf_inbox *inbox, wf_lane lane, double worked, wf_errand *errand);

/* In the long lane. A NULL batch takes the offer back. */
void wf_inbox_offer(wf_inbox *inbox, wf_batch_offer *offer, wf_shared_batch *batch);

void wf_inbox_expire(wf_inbox *inbox, wf_letter **refused);

/* These take one client's senders. */
void wf_inbox_withdraw(wf_inbox *inbox, wf_sender *senders, wf_letter **refused);
void wf_inbox_pause(wf_inbox *inbox, wf_sender *senders, bool paused);

/* Requests are denied sooner than replies, or a pile of them would leave no room to answer any. */
typedef enum wf_claim { WF_CLAIM_REQUEST, WF_CLAIM_REPLY, WF_CLAIM_ANYWAY } wf_claim;

/* Adds to `held_bytes`, unless that would pass the bound. */
bool wf_inbox_claim(wf_inbox *inbox, size_t bytes, wf_claim claim);

size_t wf_inbox_depth(wf_inbox *inbox);
void wf_inbox_refuse_more(wf_inbox *inbox);
void wf_inbox_stop(wf_inbox *inbox);

#endif
