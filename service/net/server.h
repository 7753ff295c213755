/* Answers requests about one world, on any number of addresses, with worker threads of its own. */
#ifndef WF_NET_SERVER_H
#define WF_NET_SERVER_H

#include "service/net/address.h"
#include "service/net/bounds.h"
#include "service/ops/ops.h"

typedef struct wf_server wf_server;

/* Starts `threads` workers for quick requests and as many for long ones, each with a planner of its own. The host must
 * outlive the server. On an admin server only reloads and backups count as long, and the rest keep their order. */
wf_status wf_server_start(wf_host *host, wf_role role, uint32_t threads, const wf_server_bounds *bounds,
                          wf_server **server, wf_error *error);

/* `bound` is the URL to dial, which differs from `url` where that asks for port 0. `how` must outlive the server. */
wf_status wf_server_listen(wf_server *server, const char *url, const wf_listening *how, wf_address *bound,
                           wf_error *error);

/* After wf_tls_trade, so that the very next connection gets the new certificates. NULL is ignored. */
void wf_server_renew_tls(wf_server *server);

typedef struct wf_server_load {
    size_t queued, in_hand; /* messages that wait for a worker; all that are not yet answered */
    size_t connections, held_bytes;
    uint64_t refused;              /* with `busy`, since the start */
    uint64_t turned_away, cut_off; /* connections: for being too many, and for stalling */
} wf_server_load;

wf_server_load wf_server_get_load(wf_server *server);

/* From now on every new request gets `busy`. NULL is ignored. */
void wf_server_refuse_more(wf_server *server);

/* The same, and waits until all that was accepted has been answered and sent. False if `until`, a time from
 * wf_clock_seconds, came first. NULL is ignored. */
bool wf_server_drain(wf_server *server, double until);

/* Closes every connection, and waits for the workers. nng can hang while closing, so a process
 * that must end needs a deadline of its own. NULL is ignored. */
void wf_server_stop(wf_server *server);

/* The version of the nng that is linked. */
const char *wf_nng_version(void);

/* Before 1.10, clients that die in mid-request can stop nng from accepting any more. */
bool wf_nng_is_fit_to_serve(const char *version);

#endif
