/* The URLs that servers listen on and clients dial. */
#ifndef WF_NET_ADDRESS_H
#define WF_NET_ADDRESS_H

#include <sys/types.h>

#include "wayfare.h"

typedef struct wf_address {
    char url[320];
} wf_address;

/* Who may connect to an address that is listened on. */
typedef struct wf_listening {
    const struct wf_tls *tls; /* for tls+tcp */
    bool has_group;           /* an ipc socket is open to `group` too */
    gid_t group;
} wf_listening;

/* WF_BAD_REQUEST unless it is tcp://HOST:PORT, tls+tcp://HOST:PORT or ipc://PATH. */
wf_status wf_address_check(const char *url, wf_error *error);

/* Whether only this machine can reach a checked address. */
bool wf_address_is_local(const char *url);

bool wf_address_is_tls(const char *url);

/* Of a checked address that is not ipc, without the brackets of IPv6. */
wf_address wf_address_host(const char *url);

/* NULL for any other kind of URL. */
const char *wf_address_ipc_path(const char *url);

#endif
