/* What one end of a TLS connection shows and trusts, and nng's configuration made of that. */
#ifndef WF_NET_TLS_H
#define WF_NET_TLS_H

#include "wayfare.h"

/* Any may be NULL, but the certificate and the key come together. */
typedef struct wf_tls_files {
    const char *ca; /* those who may vouch for the other end */
    const char *certificate, *key;
} wf_tls_files;

/* The PEM text of each. */
typedef struct wf_tls {
    char *ca, *certificate, *key;
} wf_tls;

/* Fails for whatever nng would not take. Free it after a failure too. */
wf_status wf_tls_read(const wf_tls_files *files, wf_tls *tls, wf_error *error);
void wf_tls_free(wf_tls *tls);

/* Swaps the two, even while other threads are configuring from them. */
void wf_tls_trade(wf_tls *one, wf_tls *other);

struct nng_tls_config;

/* For a client of the host of that name or, with NULL, for a server. Returns nng's error. */
int wf_tls_configure(const wf_tls *tls, const char *server_name, struct nng_tls_config **config);

struct nng_stream;

/* Once a TLS stream has broken, nng neither ends nor cancels a read or write that is begun on it, until the stream is
 * closed again. So one that broke between two reads shows only here. False for any other kind of stream. */
bool wf_tls_has_broken(struct nng_stream *stream);

#endif
