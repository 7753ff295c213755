#include "tools/wayfare/serve/watching.h"

#include <string.h>
#include <unistd.h>

#include "service/ops/clock.h"
#include "service/watch/log.h"
#include "service/watch/tally.h"
#include "service/watch/vitals.h"
#include "tools/wayfare/serve/signals.h"
#include "tools/wayfare/serve/systemd.h"

static wf_log_level least_log_level(const wf_arguments *arguments)
{
    const char *name = wf_argument_text(arguments, "log-level");
    for (int level = 0; name && wf_log_level_names[level]; level++)
        if (strcmp(name, wf_log_level_names[level]) == 0)
            return (wf_log_level)level;
    return WF_LOG_INFO;
}

/* On the signals' thread, since the main one may be deep in a reload. A server that is not ready may be failing, and
 * freeing its sockets. */
static void begin_draining(void *context)
{
    wf_watched *watched = context;
    watched->drain_until = wf_clock_seconds() + watched->drain_seconds;
    if (wf_vitals_enter(WF_PHASE_DRAINING) == WF_PHASE_READY) {
        wf_server_refuse_more(watched->public);
        wf_server_refuse_more(watched->admin);
    }
    wf_systemd_notify("STOPPING=1");
    wf_log(WF_LOG_INFO, "draining", NULL, "stopping, after at most %g s for the work in hand", watched->drain_seconds);
}

wf_status wf_watching_begin(wf_watched *watched, const wf_arguments *arguments, wf_error *error)
{
    const char *format = wf_argument_text(arguments, "log-format");
    const bool as_json = format && strcmp(format, "json") == 0;
    watched->started = wf_clock_date();
    watched->drain_seconds = wf_argument_number(arguments, "drain-seconds", 10);
    WF_TRY(wf_signals_take_over((wf_ending){begin_draining, watched, watched->drain_seconds}, error));
    WF_TRY(wf_log_start(as_json, least_log_level(arguments), error));
    wf_tallies_begin(wf_argument_number(arguments, "slow-ms", 1000) / 1000);
    /* At a terminal it would only be noise. */
    wf_log(as_json ? WF_LOG_INFO : WF_LOG_DEBUG, "start",
           json_pack("{sssi}", "version", wf_version(), "pid", (int)getpid()), "version %s is loading %s", wf_version(),
           wf_argument_text(arguments, "WORLD"));
    return WF_OK;
}

/* Takes the locks that every request needs, so that a deadlock starves the watchdog and mere load does not. */
static void take_pulse(void *context)
{
    wf_watched *watched = context;
    (void)wf_host_info(watched->host);
    if (watched->public)
        (void)wf_server_get_load(watched->public);
    if (watched->http)
        (void)wf_http_get_load(watched->http);
}

void wf_watching_announce(wf_watched *watched, const char *urls)
{
    const wf_world_info info = wf_host_info(watched->host);
    const unsigned threads = watched->threads;
    if (wf_vitals_enter(WF_PHASE_READY) != WF_PHASE_DRAINING) {
        wf_systemd_start_watchdog(take_pulse, watched);
        wf_systemd_notify("READY=1");
    }
    wf_log(WF_LOG_ALWAYS, "ready", json_pack("{sI}", "revision", (json_int_t)info.revision),
           "serving %u zone%s with %u thread%s, listening on %s", (unsigned)info.zones, info.zones == 1 ? "" : "s",
           threads, threads == 1 ? "" : "s", urls);
}

void wf_watching_drain(wf_watched *watched)
{
    const double until = watched->drain_until;
    wf_systemd_stop_watchdog();
    wf_server_refuse_more(watched->admin);
    bool drained = wf_server_drain(watched->public, until);
    drained &= wf_server_drain(watched->admin, until);
    drained &= wf_http_drain(watched->http, until);
    if (drained)
        wf_log(WF_LOG_INFO, "drained", NULL, "all accepted work is done");
    else
        wf_log(WF_LOG_WARNING, "drain_timeout", NULL, "--drain-seconds ran out, so some replies are not sent");
    wf_signals_hurry();
}
