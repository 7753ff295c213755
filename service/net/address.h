/* The URLs that servers listen on and clients dial. */
#ifndef WF_NET_ADDRESS_H
#define WF_NET_ADDRESS_H

#include "wayfare.h"

typedef struct wf_address {
    char url[320];
} wf_address;

/* WF_BAD_REQUEST unless it is tcp://HOST:PORT or ipc://PATH. */
wf_status wf_address_check(const char *url, wf_error *error);

/* Whether only this machine can reach a checked address. */
bool wf_address_is_local(const char *url);

/* NULL for any other kind of URL. */
const char *wf_address_ipc_path(const char *url);

#endif
