/* What a client and its requests are made of. */
#ifndef WF_CLIENT_CLIENT_H
#define WF_CLIENT_CLIENT_H

#include <sys/queue.h>

#include "clients/c/connection.h"
#include "clients/c/reply.h"
#include "wayfare_client.h"

enum { WF_MAX_PEERS = 64 }; /* a set of them is one word */

/* A server, as its client knows it. */
typedef struct wf_peer {
    wf_client *client;
    char *url;
    uint64_t bit;
    wf_channel *connection; /* NULL between tries */
    double dial_at, pause;  /* when the next try begins, or this one is given up; the wait after a failure */
    size_t owed;            /* replies that it has yet to give, wanted or not */
    double heard_at;        /* or when it began to owe */
    double busy_until;
    bool silent;    /* it has owed a reply, and said nothing, for longer than the client's patience */
    bool abandoned; /* and a request has run out of time on it, so it gets no more until it is dialled again */
    double failed_at;
    wf_error failure; /* why it is not ready */
} wf_peer;

/* From the most free to the least. */
typedef enum wf_resending {
    WF_RESEND_FREELY,  /* a question: several servers may have it at once */
    WF_RESEND_IF_LOST, /* an edit with an id */
    WF_RESEND_NEVER
} wf_resending;

/* A request is in the client's list for its stage. */
typedef enum wf_request_stage {
    WF_REQUEST_HELD,
    WF_REQUEST_UNDER_WAY,
    WF_REQUEST_FINISHED,
    WF_REQUEST_SEEN,
    WF_REQUEST_STAGES
} wf_request_stage;

struct wf_request {
    wf_client *client; /* NULL once that is closed */
    TAILQ_ENTRY(wf_request) neighbours;
    wf_request_stage stage;
    void *context;
    char *edit_id;
    wf_bytes message;
    wf_resending resending;
    bool unanswered; /* a server was lost while it had this */
    uint32_t id;     /* while it is under way; the same on every server */
    double began, timeout;
    uint64_t holders, refusers; /* the peers that have it now, and that said `busy` */
    const wf_peer *last_sent_to;
    wf_request *carrier;            /* the batch that it travels in, which the client owns */
    WF_ARRAY(wf_request *) members; /* of such a batch; NULL for each that has left */
    size_t seat, members_left;      /* its place among its carrier's members; how many of its own remain */
    wf_reply reply;
    wf_ask_type asked; /* these three are for a follower's question */
    wf_follower_answer answer;
    wf_recheck_verdict verdict;
};

struct wf_client {
    wf_client_options options;
    wf_identity identity;
    wf_bell bell;
    wf_peer *peers;
    size_t peer_count, turn;
    TAILQ_HEAD(wf_request_list, wf_request) stages[WF_REQUEST_STAGES];
    wf_request **by_id; /* those under way, each at its id's lowest bits */
    size_t id_room, under_way;
    uint32_t last_id;
    double review_at; /* before this nothing can have changed for those under way, but for replies */
};

/* ---- peers.c ---- */

/* Takes the peer's replies, and dials or judges it if that is due. Returns when it next needs looking at. */
double wf_peer_tend(wf_peer *peer, double now);

/* It is dialled again after a pause. `failure` says why. */
void wf_peer_drop(wf_peer *peer, double now);

/* The best ready peer that neither has the request nor refused it, or NULL. */
wf_peer *wf_peer_choose(wf_client *client, const wf_request *request, double now);

void wf_peer_send(wf_peer *peer, wf_request *request, double now);

/* Whether every peer is down, and has failed since that time. */
bool wf_peers_failed_since(const wf_client *client, double time);

/* ---- dispatch.c ---- */

/* Sends a held request, or leaves it to wait for a server. */
void wf_dispatch_send(wf_request *request);

/* Its context is the peer. */
wf_reply_fn wf_dispatch_take_reply;

/* The peer's connection is gone, with what it held. */
void wf_dispatch_lose(const wf_peer *peer);

/* Does whatever is due, without waiting. Returns when more will be. */
double wf_dispatch_tend(wf_client *client);

/* Its reply holds the outcome. A batch hands that to its members, and is freed. */
void wf_dispatch_finish(wf_request *request);

void wf_dispatch_move(wf_request *request, wf_request_stage stage);

/* ---- request.c ---- */

/* A held request with no message yet, or NULL. */
wf_request *wf_request_allocate(wf_client *client, double timeout);

/* Checks the caller's options into `ours`. The request has failed if it is not held. */
wf_request *wf_request_begin(wf_client *client, const wf_request_options *how, wf_request_options *ours);

/* Sends a request that has its message, or fails it with a status whose words are in its reply's `error`. */
wf_request *wf_request_submit(wf_request *request, wf_status status, bool batched);

/* ---- questions.c ---- */

wf_request *wf_request_raycast(wf_client *client, const wf_position *from, const wf_position *to,
                               const wf_request_options *how);

/* ---- batch.c ---- */

void wf_batch_send_held(wf_client *client);
void wf_batch_share_out(wf_request *carrier);
void wf_batch_leave(wf_request *member);

/* ---- client.c ---- */

/* nng's threads do not survive a fork, and it aborts in the child. */
wf_status wf_client_check_process(wf_error *error);

#endif
