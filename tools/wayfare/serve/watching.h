/* What an operator sees of a server, and how it ends. */
#ifndef WF_SERVE_WATCHING_H
#define WF_SERVE_WATCHING_H

#include "service/net/http/http.h"
#include "tools/wayfare/cli.h"

/* clang-format off */
#define WF_OPTIONS_WATCHING \
    {.name = "log-format", .value = "text|json", .type = WF_VALUE_CHOICE, .heading = "Monitoring", \
     .help = "the form of the lines on stderr (default: text)"}, \
    {.name = "log-level", .value = "debug|info|warning|error", .type = WF_VALUE_CHOICE, \
     .help = "the least that is logged (default: info)"}, \
    {.name = "slow-ms", .value = "MS", .type = WF_VALUE_NUMBER, .least = 0, .most = 3600000, \
     .help = "log requests that take longer (default: 1000)"}, \
    {.name = "drain-seconds", .value = "N", .type = WF_VALUE_NUMBER, .least = 0, .most = 3600, \
     .help = "after SIGTERM, finish accepted work for up to this long (default: 10)"}
/* clang-format on */

/* Other threads read these while the server starts, so each is NULL until it is whole. */
typedef struct wf_watched {
    _Atomic(wf_host *) host;
    _Atomic(wf_server *) public, admin;
    _Atomic(wf_http *) http;
    bool is_replica;
    uint32_t threads;
    double started; /* a date */
    double drain_seconds;
    _Atomic double drain_until; /* by wf_clock_seconds */
} wf_watched;

/* Takes the signals over, and starts the log and the counting. Call it before any thread starts. */
wf_status wf_watching_begin(wf_watched *watched, const wf_arguments *arguments, wf_error *error);

/* Tells probes, systemd and the log. */
void wf_watching_announce(wf_watched *watched, const char *urls);

/* After WF_SUMMONS_END. Waits for the work that was accepted. */
void wf_watching_drain(wf_watched *watched);

/* The whole of /metrics, for a wf_watched (metrics.c). */
void wf_watched_write_metrics(void *context, FILE *out);

#endif
