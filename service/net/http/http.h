/* The operations as JSON over HTTP, read-only, and the files of a page. One thread of libmicrohttpd's does all the
 * reading, routing and writing, and never waits for an operation. */
#ifndef WF_HTTP_HTTP_H
#define WF_HTTP_HTTP_H

#include <stdio.h>

#include "service/net/server.h"

typedef struct wf_http_file {
    const char *name; /* "index.html" is also served as "/" */
    const uint8_t *bytes;
    size_t size;
} wf_http_file;

/* All that these point to must outlive the server. */
typedef struct wf_http_options {
    const char *address;       /* HOST:PORT, or :PORT or PORT for loopback */
    const char *const *names;  /* more names by which browsers may know the server, up to a NULL */
    const wf_http_file *files; /* up to one with no name */
    uint32_t threads;
    double travel_seconds; /* for a whole request to arrive, and again for its reply to leave */
    void (*write_metrics)(void *context, FILE *out);
    void *context;
} wf_http_options;

typedef struct wf_http wf_http;

/* Finds a malformed address or name, which is worth knowing before a world is loaded. */
wf_status wf_http_check(const wf_http_options *options, wf_error *error);

/* `bound` is the URL to open. Operations are refused until there is a host. */
wf_status wf_http_start(const wf_http_options *options, wf_http **http, wf_address *bound, wf_error *error);

/* Once. The host must outlive the server. */
wf_status wf_http_give_host(wf_http *http, wf_host *host, wf_error *error);

wf_server_load wf_http_get_load(wf_http *http);

/* Operations are refused once the process is draining. This then does as wf_server_drain. */
bool wf_http_drain(wf_http *http, double until);

/* Lets the workers finish what they have begun, and closes every connection. NULL is ignored. */
void wf_http_stop(wf_http *http);

#endif
