/* Where a server listens. */
#include "core/text.h"
#include "service/watch/log.h"
#include "tools/wayfare/serve/service.h"
#include "tools/wayfare/viewer.h"

wf_status wf_service_read_http_arguments(wf_service *self, const wf_arguments *arguments, wf_error *error)
{
    if (wf_argument_nth(arguments, "http-host", WF_MAX_ADDRESSES))
        return wf_fail(error, WF_BAD_REQUEST, "--http-host may be given at most %d times", WF_MAX_ADDRESSES);
    for (size_t i = 0; i < WF_MAX_ADDRESSES; i++)
        self->http_names[i] = wf_argument_nth(arguments, "http-host", i);
    const char *address = wf_argument_text(arguments, "http");
    if (!address && self->viewing)
        address = "0";
    self->http_options = (wf_http_options){address,
                                           self->http_names,
                                           wf_viewer_files,
                                           self->threads,
                                           wf_argument_number(arguments, "http-request-ms", 60000) / 1000,
                                           wf_watched_write_metrics,
                                           self->watched};
    if (address)
        return wf_http_check(&self->http_options, error);
    if (self->http_names[0])
        return wf_fail(error, WF_BAD_REQUEST, "--http-host needs --http");
    if (!wf_argument_text(arguments, "listen"))
        return wf_fail(error, WF_BAD_REQUEST, "--listen URL is required, unless there is --http HOST:PORT");
    return WF_OK;
}

wf_status wf_service_check_addresses(const wf_arguments *arguments, wf_error *error)
{
    if (wf_argument_nth(arguments, "listen", WF_MAX_ADDRESSES))
        return wf_fail(error, WF_BAD_REQUEST, "--listen may be given at most %d times", WF_MAX_ADDRESSES);
    const char *url;
    for (size_t i = 0; (url = wf_argument_nth(arguments, "listen", i)); i++)
        WF_TRY(wf_address_check(url, error));
    const char *admin = wf_argument_text(arguments, "admin");
    if (admin)
        WF_TRY(wf_address_check(admin, error));
    return WF_OK;
}

/* One worker, so that edits are made one after another. */
static wf_status listen_for_edits(wf_service *self, wf_error *error)
{
    wf_address bound;
    const wf_server_bounds bounds = wf_admin_bounds(&self->bounds);
    WF_TRY(wf_server_start(self->host, WF_ROLE_ADMIN, 1, &bounds, &self->admin, error));
    WF_TRY(wf_server_listen(self->admin, self->admin_url, &self->access.admin, &bound, error));
    wf_text_mend(bound.url);
    self->watched->admin = self->admin;
    wf_log(WF_LOG_ALWAYS, "admin", NULL, "taking edits on %s", bound.url);
    return WF_OK;
}

/* Before the world is loaded, so that probes can tell a server that is starting from one that is dead. */
wf_status wf_service_open_http_port(wf_service *self, wf_error *error)
{
    if (!self->http_options.address)
        return WF_OK;
    WF_TRY(wf_http_start(&self->http_options, &self->http, &self->http_bound, error));
    self->watched->http = self->http;
    wf_log(WF_LOG_DEBUG, "http", NULL, "answering probes at %s", self->http_bound.url);
    return WF_OK;
}

/* Ends with the one line that tells a supervisor or a script that the server is ready. */
wf_status wf_service_listen(wf_service *self, const wf_arguments *arguments, wf_error *error)
{
    const uint32_t threads = self->threads;
    if (wf_argument_text(arguments, "listen"))
        WF_TRY(wf_server_start(self->host, WF_ROLE_PUBLIC, threads, &self->bounds, &self->public, error));
    self->watched->public = self->public;
    if (self->admin_url)
        WF_TRY(listen_for_edits(self, error));
    char urls[(WF_MAX_ADDRESSES + 1) * (sizeof(wf_address) + 2)] = "";
    const char *url;
    size_t used = 0;
    for (size_t i = 0; (url = wf_argument_nth(arguments, "listen", i)); i++) {
        wf_address bound;
        WF_TRY(wf_server_listen(self->public, url, &self->access.public, &bound, error));
        used += (size_t)snprintf(urls + used, sizeof urls - used, "%s%s", i ? ", " : "", bound.url);
    }
    if (self->http) {
        WF_TRY(wf_http_give_host(self->http, self->host, error));
        (void)snprintf(urls + used, sizeof urls - used, "%s%s", used ? ", " : "", self->http_bound.url);
    }
    wf_text_mend(urls);
    wf_watching_announce(self->watched, urls);
    if (self->viewing && (puts(urls) < 0 || fflush(stdout) != 0))
        return wf_fail(error, WF_IO_ERROR, "cannot print the viewer's address");
    return WF_OK;
}
