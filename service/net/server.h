/* Answers requests about one world, on any number of addresses, with worker threads of its own. */
#ifndef WF_NET_SERVER_H
#define WF_NET_SERVER_H

#include "service/net/address.h"
#include "service/ops/ops.h"

typedef struct wf_server wf_server;

/* Starts the workers, each with a planner of its own. The host must outlive the server. An admin server has one
 * more, for reloads and backups. */
wf_status wf_server_start(wf_host *host, wf_role role, uint32_t threads, wf_server **server, wf_error *error);

/* `bound` is the URL to dial, which differs from `url` where that asks for port 0. */
wf_status wf_server_listen(wf_server *server, const char *url, wf_address *bound, wf_error *error);

/* Lets the workers finish what they have begun, and closes every connection. nng can hang while closing, so a process
 * that must end needs a deadline of its own. NULL is ignored. */
void wf_server_stop(wf_server *server);

/* The version of the nng that is linked. */
const char *wf_nng_version(void);

/* Before 1.10, clients that die in mid-request can stop nng from accepting any more. */
bool wf_nng_is_fit_to_serve(const char *version);

#endif
