/* What a client shows its servers, and whom it trusts. */
#ifndef WF_CLIENT_IDENTITY_H
#define WF_CLIENT_IDENTITY_H

#include "core/array.h"
#include "service/net/tls.h"
#include "wayfare_client.h"

typedef struct wf_identity {
    wf_tls tls;
    wf_bytes token; /* the key and its value, packed; empty if there is none */
} wf_identity;

/* Free it after a failure too. */
wf_status wf_identity_read(const wf_client_options *options, wf_identity *identity, wf_error *error);
void wf_identity_free(wf_identity *identity);

enum { WF_MAP_HEAD_SIZE = 5 };

/* Writes the head of the request's map with the token counted in, and returns the size of the head that this
 * replaces: 0 if there is no token, or the request is no map. */
size_t wf_identity_widen_map(const wf_identity *identity, const wf_bytes *request, uint8_t head[WF_MAP_HEAD_SIZE]);

#endif
