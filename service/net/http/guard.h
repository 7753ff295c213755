/* Keeps other sites' pages out, by what browsers say of a request. */
#ifndef WF_HTTP_GUARD_H
#define WF_HTTP_GUARD_H

#include "wayfare.h"

/* Each header is NULL if it was not sent. */
typedef struct wf_http_caller {
    const char *host, *origin;
    const char *site, *destination; /* Sec-Fetch-Site and Sec-Fetch-Dest */
    bool reads;                     /* GET or HEAD */
    bool by_any_name;               /* what it asks is safe even if a stranger's name leads here */
} wf_http_caller;

/* A name or an IP address, with no scheme, port or path. */
bool wf_http_is_host_name(const char *text);

/* By its User-Agent, Accept-Language and Referer. A page can change the first two, but take neither away. */
bool wf_http_may_be_browser(const wf_http_caller *caller, const char *agent, const char *language,
                            const char *referrer);

/* `own` is the host that the server listens on, and `names`, up to a NULL, those that its user vouches for. */
wf_status wf_http_admit(const wf_http_caller *caller, const char *own, const char *const *names, wf_error *error);

/* Whether a Content-Type, which may be NULL, is JSON's. No page can send that to another site without leave. */
bool wf_http_is_json(const char *content_type);

/* By an Accept-Encoding, which may be NULL. */
bool wf_http_takes_gzip(const char *encodings);

#endif
