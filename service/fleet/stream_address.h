/* Where a fleet's stream is. No message ever quotes a URL or the credentials, since either may hold a password. */
#ifndef WF_FLEET_STREAM_ADDRESS_H
#define WF_FLEET_STREAM_ADDRESS_H

#include "wayfare.h"

enum { WF_MAX_NATS_URLS = 16, WF_NATS_URL_ROOM = 1024, WF_MAX_STREAM_NAME = 64 };

/* Begin with zeros. */
typedef struct wf_stream_address {
    char urls[WF_MAX_NATS_URLS][WF_NATS_URL_ROOM];
    size_t url_count;
    char hosts[256]; /* for people: the URLs without their credentials */
    bool secure;
    const char *name;
    const char *credentials_file; /* may be NULL */
} wf_stream_address;

/* One URL, or several with commas between them. */
wf_status wf_stream_address_add(wf_stream_address *address, const char *urls, wf_error *error);
wf_status wf_stream_address_check(const wf_stream_address *address, wf_error *error);

typedef struct wf_nats_credentials {
    bool signed_in_file;  /* a .creds file, which the library reads for itself */
    const char *password; /* NULL if `line` is a token, and not a user */
    char line[WF_NATS_URL_ROOM];
} wf_nats_credentials;

wf_status wf_nats_credentials_read(const char *file, wf_nats_credentials *credentials, wf_error *error);

#endif
