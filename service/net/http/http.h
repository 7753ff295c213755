/* The operations as JSON over HTTP, read-only, and the files of a page. One thread of libmicrohttpd's does all the
 * reading, routing and writing, and never waits for an operation. */
#ifndef WF_HTTP_HTTP_H
#define WF_HTTP_HTTP_H

#include "service/net/address.h"
#include "service/ops/host.h"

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
} wf_http_options;

typedef struct wf_http wf_http;

/* Finds a malformed address or name, which is worth knowing before a world is loaded. */
wf_status wf_http_check(const wf_http_options *options, wf_error *error);

/* The host must outlive the server. `bound` is the URL to open. */
wf_status wf_http_start(wf_host *host, const wf_http_options *options, wf_http **http, wf_address *bound,
                        wf_error *error);

/* Lets the workers finish what they have begun, and closes every connection. NULL is ignored. */
void wf_http_stop(wf_http *http);

#endif
