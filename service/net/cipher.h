/* A client's TLS on a plain socket that never blocks, for the load generator. */
#ifndef WF_NET_CIPHER_H
#define WF_NET_CIPHER_H

#include <gnutls/gnutls.h>
#include <sys/types.h>

#include "service/net/address.h"
#include "service/net/tls.h"

typedef struct wf_cipher_keys {
    gnutls_certificate_credentials_t credentials;
} wf_cipher_keys;

/* Begin with zeros, and free it after a failure too. */
wf_status wf_cipher_keys_read(const wf_tls_files *files, wf_cipher_keys *keys, wf_error *error);
void wf_cipher_keys_free(wf_cipher_keys *keys);

/* All zeros on a plain connection. It must not move while in use. */
typedef struct wf_cipher {
    gnutls_session_t session;
    wf_address host; /* that the server's certificate must name */
    bool shaken, awaits_server;
    char problem[256]; /* empty unless TLS has failed */
} wf_cipher;

/* False if memory runs out. End it either way. */
bool wf_cipher_begin(wf_cipher *cipher, const wf_cipher_keys *keys, const char *host, int socket);
void wf_cipher_end(wf_cipher *cipher);

/* As send and recv. Both carry the handshake on, and fail with EAGAIN until it is over. What was not sent must be
 * offered again. `room` must take a whole record, so that nothing is left where poll cannot see it. */
ssize_t wf_cipher_send(wf_cipher *cipher, const uint8_t *bytes, size_t size);
ssize_t wf_cipher_receive(wf_cipher *cipher, uint8_t *bytes, size_t room);

#endif
