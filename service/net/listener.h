/* Opens one address on a socket, without the harm that nng would do unasked. */
#ifndef WF_NET_LISTENER_H
#define WF_NET_LISTENER_H

#include <nng/nng.h>

#include "service/net/address.h"

/* `bound` is the URL to dial: where `url` asks for port 0, it has the port that the system chose. */
wf_status wf_listener_open(const char *url, const wf_listening *how, nng_stream_listener **opened, wf_address *bound,
                           wf_error *error);

/* Call it before each accept but the first. Mbed TLS, as it is usually built, writes to a key without a lock as it
 * signs, so no two connections may share one. Returns nng's error. */
int wf_listener_secure_next(nng_stream_listener *listener, const struct wf_tls *tls);

#endif
