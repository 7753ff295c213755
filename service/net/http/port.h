/* The listening socket, opened here because libmicrohttpd would not say why it could not. */
#ifndef WF_HTTP_PORT_H
#define WF_HTTP_PORT_H

#include "service/net/address.h"

typedef struct wf_http_port {
    char host[256]; /* an IPv6 address has its brackets */
    char number[6];
} wf_http_port;

wf_status wf_http_port_parse(const char *address, wf_http_port *port, wf_error *error);
wf_status wf_http_port_open(const wf_http_port *port, int *descriptor, wf_address *bound, wf_error *error);

#endif
