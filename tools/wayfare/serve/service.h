/* A running `wayfare serve` or `wayfare view`. */
#ifndef WF_SERVE_SERVICE_H
#define WF_SERVE_SERVICE_H

#include "tools/wayfare/serve/access.h"
#include "tools/wayfare/serve/allowance.h"
#include "tools/wayfare/serve/bounds.h"
#include "tools/wayfare/serve/replica.h"
#include "tools/wayfare/serve/watching.h"

enum { WF_MAX_ADDRESSES = 16 };

typedef struct wf_service {
    const char *file, *admin_url;
    bool viewing, from_source; /* for `wayfare view`, whose `file` may be a folder */
    uint32_t threads;
    wf_reporter reporter;
    wf_host *host;
    wf_stream_address stream;
    wf_server *public, *admin;
    wf_server_bounds bounds;
    wf_server_access access;
    wf_allowance allowance;
    wf_http *http;
    wf_http_options http_options; /* with no address, there is no HTTP */
    const char *http_names[WF_MAX_ADDRESSES + 1];
    wf_address http_bound;
    wf_watched *watched;
    int mark;
    double loaded; /* the date at which the last load began */
} wf_service;

/* ---- Its addresses (sockets.c) ---- */

wf_status wf_service_read_http_arguments(wf_service *self, const wf_arguments *arguments, wf_error *error);
wf_status wf_service_check_addresses(const wf_arguments *arguments, wf_error *error);
wf_status wf_service_open_http_port(wf_service *self, wf_error *error);
wf_status wf_service_listen(wf_service *self, const wf_arguments *arguments, wf_error *error);

/* ---- Its world (loading.c) ---- */

void wf_service_move_mark(wf_service *self, bool serving);
wf_status wf_service_load(wf_service *self, wf_error *error);
void wf_service_reload_until_ended(wf_service *self);

#endif
