#include "tools/wayfare/cli.h"

#include <inttypes.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "core/jobs.h"
#include "core/text.h"
#include "service/net/server.h"
#include "service/ops/changes.h"
#include "service/ops/clock.h"
#include "service/ops/limits.h"
#include "service/watch/log.h"
#include "tools/wayfare/map_file.h"
#include "tools/wayfare/serve/access.h"
#include "tools/wayfare/serve/allowance.h"
#include "tools/wayfare/serve/bounds.h"
#include "tools/wayfare/serve/replica.h"
#include "tools/wayfare/serve/signals.h"
#include "tools/wayfare/serve/watching.h"
#include "tools/wayfare/served.h"
#include "tools/wayfare/viewer.h"

enum { MAX_ADDRESSES = 16 };

typedef struct service {
    const char *file, *admin_url;
    bool viewing, from_source; /* for `wayfare view`, whose `file` may be a folder */
    uint32_t threads;
    wf_reporter reporter;
    wf_host *host;
    wf_stream_address stream;
    wf_server *public, *admin;
    wf_server_bounds bounds;
    wf_server_access access;
    wf_allowance allowance;
    wf_http *http;
    wf_http_options http_options; /* with no address, there is no HTTP */
    const char *http_names[MAX_ADDRESSES + 1];
    wf_address http_bound;
    wf_watched *watched;
    int mark;
    double loaded; /* the date at which the last load began */
} service;

/* Every message is an allocation inside nng. Left alone, glibc maps fresh pages for ordinary batches at first, and
 * keeps huge buffers for good later. */
static void tune_allocator(void)
{
#ifdef __GLIBC__
    (void)mallopt(M_MMAP_THRESHOLD, 2 * WF_MEBIBYTE);
    (void)mallopt(M_TRIM_THRESHOLD, 4 * WF_MEBIBYTE);
#endif
}

static wf_status read_http_arguments(service *self, const wf_arguments *arguments, wf_error *error)
{
    if (wf_argument_nth(arguments, "http-host", MAX_ADDRESSES))
        return wf_fail(error, WF_BAD_REQUEST, "--http-host may be given at most %d times", MAX_ADDRESSES);
    for (size_t i = 0; i < MAX_ADDRESSES; i++)
        self->http_names[i] = wf_argument_nth(arguments, "http-host", i);
    const char *address = wf_argument_text(arguments, "http");
    if (!address && self->viewing)
        address = "0";
    self->http_options = (wf_http_options){address, self->http_names, wf_viewer_files, self->threads, wf_argument_number(arguments, "http-request-ms", 60000) / 1000, wf_watched_write_metrics, self->watched};
    if (address)
        return wf_http_check(&self->http_options, error);
    if (self->http_names[0])
        return wf_fail(error, WF_BAD_REQUEST, "--http-host needs --http");
    if (!wf_argument_text(arguments, "listen"))
        return wf_fail(error, WF_BAD_REQUEST, "--listen URL is required, unless there is --http HOST:PORT");
    return WF_OK;
}

static wf_status check_arguments(const wf_arguments *arguments, wf_error *error)
{
    if (wf_argument_nth(arguments, "listen", MAX_ADDRESSES))
        return wf_fail(error, WF_BAD_REQUEST, "--listen may be given at most %d times", MAX_ADDRESSES);
    const char *url;
    for (size_t i = 0; (url = wf_argument_nth(arguments, "listen", i)); i++)
        WF_TRY(wf_address_check(url, error));
    const char *admin = wf_argument_text(arguments, "admin");
    if (admin)
        WF_TRY(wf_address_check(admin, error));
    return WF_OK;
}

/* One worker, so that edits are made one after another. */
static wf_status listen_for_edits(service *self, wf_error *error)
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
static wf_status open_http_port(service *self, wf_error *error)
{
    if (!self->http_options.address)
        return WF_OK;
    WF_TRY(wf_http_start(&self->http_options, &self->http, &self->http_bound, error));
    self->watched->http = self->http;
    wf_log(WF_LOG_DEBUG, "http", NULL, "answering probes at %s", self->http_bound.url);
    return WF_OK;
}

/* Ends with the one line that tells a supervisor or a script that the server is ready. */
static wf_status listen_everywhere(service *self, const wf_arguments *arguments, wf_error *error)
{
    const uint32_t threads = self->threads;
    if (wf_argument_text(arguments, "listen"))
        WF_TRY(wf_server_start(self->host, WF_ROLE_PUBLIC, threads, &self->bounds, &self->public, error));
    self->watched->public = self->public;
    if (self->admin_url)
        WF_TRY(listen_for_edits(self, error));
    char urls[(MAX_ADDRESSES + 1) * (sizeof(wf_address) + 2)] = "";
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

static wf_host_kind kind_of_host(const service *self)
{
    return self->stream.url_count ? WF_HOST_REPLICA : self->admin_url ? WF_HOST_EDITOR : WF_HOST_READER;
}

/* A build leaves a new file at the path, so this follows each load. */
static void move_mark(service *self, bool serving)
{
    const int old = self->mark;
    self->mark =
        serving && kind_of_host(self) == WF_HOST_READER && !self->from_source ? wf_mark_served(self->file) : -1;
    if (old >= 0)
        (void)close(old);
}

static bool log_dropped(void *context, const wf_edit_record *record)
{
    (void)context;
    wf_cli_warn("%s %s no longer applies: %s", wf_change_verb(record->change->type),
                wf_quote(record->change->name).text, record->problem);
    return true;
}

static wf_status load_source(service *self, wf_error *error)
{
    wf_world *world;
    WF_TRY(wf_source_folder_open(self->file, &world, error));
    if (!self->host)
        return wf_host_adopt(world, &self->host, error);
    wf_host_replace(self->host, world);
    return WF_OK;
}

static void reload_until_ended(service *self)
{
    for (wf_summons why; (why = wf_signals_await(wf_host_next_expiry(self->host, self->loaded))) != WF_SUMMONS_END;) {
        if (why == WF_SUMMONS_RELOAD)
            wf_server_access_renew(&self->access);
        wf_error error;
        uint64_t revision = 0;
        self->loaded = wf_clock_date();
        const wf_status status = self->from_source
                                     ? load_source(self, &error)
                                     : wf_host_reload(self->host, NULL, log_dropped, NULL, &revision, &error);
        if (status != WF_OK) {
            wf_log(WF_LOG_WARNING, "reload_failed", NULL, "the old world is still served: %s", error.message);
            continue;
        }
        move_mark(self, true);
        wf_log(WF_LOG_INFO, "reload", json_pack("{sI}", "revision", (json_int_t)revision), "reloaded at revision %" PRIu64 "%s", revision,
                      why == WF_SUMMONS_TIME ? ", as a lifetime has ended" : "");
    }
}

static wf_status serve(service *self, const wf_arguments *arguments, wf_error *error)
{
    WF_TRY(wf_watching_begin(self->watched, arguments, error));
    WF_TRY(read_http_arguments(self, arguments, error));
    WF_TRY(check_arguments(arguments, error));
    if (!self->viewing)
        WF_TRY(wf_read_bounds(arguments, &self->bounds, error));
    WF_TRY(wf_replica_read_arguments(arguments, &self->stream, error));
    WF_TRY(wf_read_allowance(arguments, &self->allowance, error));
    tune_allocator();
    WF_TRY(wf_server_access_read(arguments, &self->access, error)); /* may start threads, so signals come first */
    self->watched->threads = self->threads;
    self->watched->is_replica = kind_of_host(self) == WF_HOST_REPLICA;
    WF_TRY(open_http_port(self, error));
    if ((wf_argument_text(arguments, "listen") || self->admin_url) && !wf_nng_is_fit_to_serve(wf_nng_version()))
        wf_cli_warn("this program uses nng %s, which stops accepting connections after some clients die in "
                    "mid-request; build it with nng 1.10 or later for real use",
                    wf_nng_version());
    move_mark(self, true);
    self->loaded = wf_clock_date();
    if (self->from_source)
        WF_TRY(load_source(self, error));
    else
        WF_TRY(wf_cli_open_host(self->file, kind_of_host(self), self->threads, &self->reporter, &self->host, error));
    wf_host_allow(self->host, self->allowance);
    self->watched->host = self->host;
    WF_TRY(wf_replica_join(self->host, &self->stream, error));
    wf_host_guard(self->host, self->access.tokens);
    wf_signals_expect_tidying();
    WF_TRY(listen_everywhere(self, arguments, error));
    reload_until_ended(self);
    wf_watching_drain(self->watched);
    return WF_OK;
}

static int run(const wf_arguments *arguments)
{
    static wf_watched watched; /* a signal may come after this has returned */
    service self = {.file = wf_argument_text(arguments, "WORLD"),
                    .admin_url = wf_argument_text(arguments, "admin"),
                    .viewing = arguments->command == &wf_command_view,
                    .threads = wf_thread_count((uint32_t)wf_argument_number(arguments, "threads", 0)),
                    .watched = &watched,
                    .mark = -1};
    self.from_source = self.viewing && wf_is_source_folder(self.file);
    wf_error error;
    const wf_status status = serve(&self, arguments, &error);
    wf_http_stop(self.http);
    wf_server_stop(self.public);
    wf_server_stop(self.admin);
    wf_host_close(self.host);
    wf_server_access_free(&self.access);
    move_mark(&self, false);
    const int exit_status = status == WF_OK ? WF_EXIT_OK : wf_cli_fail(arguments, status, "%s", error.message);
    wf_log_flush(1);
    return exit_status;
}

#define OPTION_HTTP_HOST                                                                                               \
    {                                                                                                                  \
        .name = "http-host", .value = "NAME", .repeats = true,                                                         \
        .help = "a name by which browsers reach the HTTP port, such as a proxy's"                                      \
    }

const wf_command wf_command_serve = {
    .name = "serve",
    .summary = "answer requests about a world over tcp, ipc or HTTP",
    .about = "Loads a world, then answers msgpack requests on an nng REP socket until SIGTERM or Ctrl-C. One line on "
             "stderr says when it is ready, and SIGHUP reloads the file. Anyone who can connect may ask, so listen on "
             "loopback, ipc or a private network, or use TLS with client certificates.",
    .operands = {{.name = "WORLD", .help = "the world file"}},
    .options =
        {
            {.name = "listen",
             .value = "URL",
             .repeats = true,
             .help = "tcp://HOST:PORT (port 0 picks a free one), tls+tcp://HOST:PORT or ipc://PATH"},
            WF_OPTION_THREADS,
            {.name = "admin",
             .value = "URL",
             .help = "also take edits, reloads and backups here; beyond loopback and ipc, only with a token"},
            {.name = "http",
             .value = "HOST:PORT",
             .help = "also serve the viewer, and JSON at /api; a bare port is on loopback"},
            OPTION_HTTP_HOST,
            WF_OPTIONS_ACCESS,
            {.name = "http-request-ms", .value = "MS", .type = WF_VALUE_NUMBER, .least = 100, .most = 3600000,
             .help = "time for an HTTP request to arrive, or a reply to leave (default: 60000)"},
            WF_OPTIONS_WATCHING,
            WF_OPTIONS_BOUNDS,
            WF_OPTIONS_ALLOWANCE,
            WF_OPTIONS_REPLICA,
        },
    .examples =
        {
            "wayfare serve demo.world --listen tcp://127.0.0.1:7400",
            "wayfare serve demo.world --listen ipc://demo.sock --threads 4",
            "wayfare serve demo.world --listen tcp://127.0.0.1:7400 --admin tcp://127.0.0.1:7401",
            "wayfare serve demo.world --listen tcp://127.0.0.1:7400 --http 7480",
        },
    .run = run,
};

const wf_command wf_command_view = {
    .name = "view",
    .summary = "look at a world and its routes in a browser",
    .about = "Serves the viewer on a free port of loopback, and prints the address to open. It runs until Ctrl-C, "
             "and changes nothing. SIGHUP reloads the world.",
    .operands = {{.name = "WORLD", .help = "the world file, or a source folder"}},
    .options =
        {
            {.name = "http", .value = "HOST:PORT", .help = "listen here instead; a bare port is on loopback"},
            OPTION_HTTP_HOST,
            WF_OPTION_THREADS,
        },
    .examples = {"wayfare view demo.world", "wayfare view demo.world --http 7480"},
    .run = run,
};
