/* One connection to one server, made and served by nng's threads.
 * It is an nng stream rather than a REQ socket, which would hide why a dial failed and which server has a request. */
#ifndef WF_CLIENT_CONNECTION_H
#define WF_CLIENT_CONNECTION_H

#include <pthread.h>

#include "clients/c/identity.h"
#include "core/array.h"
#include "wayfare.h"

/* Wakes the client's thread. Its lock also guards what connections share with nng's threads. */
typedef struct wf_bell {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    bool rung;
} wf_bell;

bool wf_bell_make(wf_bell *bell);
void wf_bell_destroy(wf_bell *bell);

/* Waits for it to ring, or for that time on wf_clock_seconds. */
void wf_bell_await(wf_bell *bell, double until);

typedef struct wf_channel wf_channel;

/* Begins to dial. The URL and the identity must outlive the connection. */
wf_status wf_channel_open(const char *url, const wf_identity *identity, wf_bell *bell, wf_channel **connection,
                          wf_error *error);
void wf_channel_close(wf_channel *connection);

/* Only once it is ready. A failure shows at the next wf_channel_collect. */
void wf_channel_send(wf_channel *connection, uint32_t id, const wf_bytes *request);

/* The bytes are lent for the length of the call. */
typedef void wf_reply_fn(void *context, uint32_t id, const uint8_t *bytes, size_t size);

/* Hands over each whole reply that has come, even if it then fails. `heard` says whether any bytes have. */
wf_status wf_channel_collect(wf_channel *connection, wf_reply_fn *take, void *context, bool *heard, wf_error *error);

/* Whether the server's greeting has been collected. */
bool wf_channel_is_ready(const wf_channel *connection);

#endif
