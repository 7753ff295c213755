/* One request, from its head to its response: where it leads, and what refuses it. */
#ifndef WF_HTTP_EXCHANGE_H
#define WF_HTTP_EXCHANGE_H

#include <microhttpd.h>
#include <stdatomic.h>

#include "service/net/http/crew.h"
#include "service/net/http/http.h"
#include "service/net/http/port.h"
#include "service/net/http/timer.h"

/* What the requests of one server share. */
typedef struct wf_http_site {
    wf_http_options options;
    wf_http_port port;
    wf_http_crew *crew;
    atomic_bool crewed; /* `crew` may be read */
    wf_http_timer timer;
    atomic_size_t held_bytes, in_hand;
    _Atomic uint64_t refused; /* operations, with `busy` */
} wf_http_site;

/* For the site's crew. */
extern const wf_http_hooks wf_http_exchange_hooks;

/* libmicrohttpd's callbacks, whose context is the site. */
enum MHD_Result wf_http_exchange_step(void *context, struct MHD_Connection *connection, const char *path,
                                      const char *method, const char *version, const char *upload, size_t *upload_size,
                                      void **state);
void wf_http_exchange_end(void *context, struct MHD_Connection *connection, void **state,
                          enum MHD_RequestTerminationCode why);

#endif
