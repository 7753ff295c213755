/* Gives each request and each reply a time to travel in. libmicrohttpd times only silence, which a trickle never is. */
#ifndef WF_HTTP_TIMER_H
#define WF_HTTP_TIMER_H

#include <microhttpd.h>
#include <pthread.h>
#include <stdatomic.h>

#include "service/net/http/limits.h"
#include "wayfare.h"

typedef struct wf_http_timing {
    bool taken;
    int socket;
    _Atomic double since; /* by wf_clock_seconds; INFINITY while it is the server that takes time */
} wf_http_timing;

typedef struct wf_http_timer {
    double seconds;
    atomic_size_t connections;
    _Atomic uint64_t cut_off;
    bool running;
    pthread_t thread;
    pthread_mutex_t lock; /* guards the rest, and so keeps the sockets open */
    pthread_cond_t stirred;
    bool stopped;
    wf_http_timing timings[WF_HTTP_MAX_CONNECTIONS];
} wf_http_timer;

/* It must be zeroed at first, and outlive the daemon. */
wf_status wf_http_timer_start(wf_http_timer *timer, double seconds, wf_error *error);
void wf_http_timer_stop(wf_http_timer *timer);

/* libmicrohttpd's callback, whose context is the timer. */
void wf_http_timer_note(void *context, struct MHD_Connection *connection, void **state,
                        enum MHD_ConnectionNotificationCode what);

/* Sets the connection's `since`. */
void wf_http_time_from(struct MHD_Connection *connection, double since);

#endif
