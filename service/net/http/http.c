#include "service/net/http/http.h"

#include "core/error.h"
#include "core/text.h"
#include "service/net/http/exchange.h"
#include "service/net/http/guard.h"
#include "service/net/http/limits.h"
#include "service/ops/clock.h"

struct wf_http {
    wf_http_site site;
    struct MHD_Daemon *daemon;
};

wf_status wf_http_check(const wf_http_options *options, wf_error *error)
{
    for (const char *const *name = options->names; *name; name++)
        if (!wf_http_is_host_name(*name))
            return wf_fail(error, WF_BAD_REQUEST,
                           "%s is not a host's name: write it with no scheme or port, as in maps.example.com",
                           wf_quote(*name).text);
    wf_http_port port;
    return wf_http_port_parse(options->address, &port, error);
}

static wf_status start_daemon(wf_http *http, wf_address *bound, wf_error *error)
{
    wf_http_site *site = &http->site;
    int listener;
    WF_TRY(wf_http_port_parse(site->options.address, &site->port, error));
    WF_TRY(wf_http_timer_start(&site->timer, site->options.travel_seconds, error));
    WF_TRY(wf_http_port_open(&site->port, &listener, bound, error));
    struct MHD_OptionItem settings[] = {
        {MHD_OPTION_LISTEN_SOCKET, listener, NULL},
        {MHD_OPTION_CONNECTION_LIMIT, WF_HTTP_MAX_CONNECTIONS, NULL},
        {MHD_OPTION_CONNECTION_TIMEOUT, WF_HTTP_IDLE_SECONDS, NULL},
        {MHD_OPTION_CONNECTION_MEMORY_LIMIT, WF_HTTP_MAX_HEAD_BYTES, NULL},
        {MHD_OPTION_END, 0, NULL},
    };
    /* With epoll, a connection could go unanswered until it timed out when hundreds spoke at once. */
    http->daemon =
        MHD_start_daemon(MHD_USE_POLL_INTERNAL_THREAD | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL, wf_http_exchange_step,
                         site, MHD_OPTION_NOTIFY_COMPLETED, wf_http_exchange_end, site, MHD_OPTION_NOTIFY_CONNECTION,
                         wf_http_timer_note, &site->timer, MHD_OPTION_ARRAY, settings, MHD_OPTION_END);
    return http->daemon ? WF_OK : wf_fail(error, WF_IO_ERROR, "cannot start serving %s", bound->url);
}

wf_status wf_http_start(const wf_http_options *options, wf_http **http, wf_address *bound, wf_error *error)
{
    *http = NULL;
    wf_http *made = calloc(1, sizeof *made);
    if (!made)
        return wf_fail_memory(error);
    made->site.options = *options;
    const wf_status status = start_daemon(made, bound, error);
    if (status == WF_OK)
        *http = made;
    else
        wf_http_stop(made);
    return status;
}

wf_status wf_http_give_host(wf_http *http, wf_host *host, wf_error *error)
{
    wf_http_site *site = &http->site;
    WF_TRY(wf_http_crew_start(host, site->options.threads, wf_http_exchange_hooks, &site->crew, error));
    site->crewed = true;
    return WF_OK;
}

wf_server_load wf_http_get_load(wf_http *http)
{
    wf_http_site *site = &http->site;
    return (wf_server_load){.queued = site->crewed ? wf_http_crew_queued(site->crew) : 0,
                            .in_hand = site->in_hand,
                            .connections = site->timer.connections,
                            .held_bytes = site->held_bytes,
                            .refused = site->refused,
                            .cut_off = site->timer.cut_off};
}

bool wf_http_drain(wf_http *http, double until)
{
    while (http && http->site.in_hand) {
        if (wf_clock_seconds() >= until)
            return false;
        (void)nanosleep(&(struct timespec){0, 2000000}, NULL);
    }
    return true;
}

/* The library aborts if it is stopped while a connection waits for a worker. */
void wf_http_stop(wf_http *http)
{
    if (!http)
        return;
    wf_http_crew_stop(http->site.crew);
    if (http->daemon)
        MHD_stop_daemon(http->daemon);
    wf_http_timer_stop(&http->site.timer);
    wf_http_crew_free(http->site.crew);
    free(http);
}
