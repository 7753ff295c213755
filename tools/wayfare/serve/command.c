/* `wayfare serve` and `wayfare view`: their options, and the order of a server's life. */
#include "core/jobs.h"
#include "service/ops/limits.h"
#include "service/watch/log.h"
#include "tools/wayfare/map_file.h"
#include "tools/wayfare/serve/service.h"
#include "tools/wayfare/serve/signals.h"

#ifdef __GLIBC__
#include <malloc.h>
#endif

/* Every message is an allocation inside nng. Left alone, glibc maps fresh pages for ordinary batches at first, and
 * keeps huge buffers for good later. */
static void tune_allocator(void)
{
#ifdef __GLIBC__
    (void)mallopt(M_MMAP_THRESHOLD, 2 * WF_MEBIBYTE);
    (void)mallopt(M_TRIM_THRESHOLD, 4 * WF_MEBIBYTE);
#endif
}

static wf_status serve(wf_service *self, const wf_arguments *arguments, wf_error *error)
{
    WF_TRY(wf_watching_begin(self->watched, arguments, error));
    WF_TRY(wf_service_read_http_arguments(self, arguments, error));
    WF_TRY(wf_service_check_addresses(arguments, error));
    if (!self->viewing)
        WF_TRY(wf_read_bounds(arguments, &self->bounds, error));
    WF_TRY(wf_replica_read_arguments(arguments, &self->stream, error));
    WF_TRY(wf_read_allowance(arguments, &self->allowance, error));
    tune_allocator();
    WF_TRY(wf_server_access_read(arguments, &self->access, error)); /* may start threads, so signals come first */
    self->watched->threads = self->threads;
    self->watched->is_replica = self->stream.url_count > 0;
    WF_TRY(wf_service_open_http_port(self, error));
    if ((wf_argument_text(arguments, "listen") || self->admin_url) && !wf_nng_is_fit_to_serve(wf_nng_version()))
        wf_cli_warn("this program uses nng %s, which stops accepting connections after some clients die in "
                    "mid-request; build it with nng 1.10 or later for real use",
                    wf_nng_version());
    WF_TRY(wf_service_load(self, error));
    wf_host_allow(self->host, self->allowance);
    self->watched->host = self->host;
    WF_TRY(wf_replica_join(self->host, &self->stream, error));
    wf_host_guard(self->host, self->access.tokens);
    wf_signals_expect_tidying();
    WF_TRY(wf_service_listen(self, arguments, error));
    wf_service_reload_until_ended(self);
    wf_watching_drain(self->watched);
    return WF_OK;
}

static int run(const wf_arguments *arguments)
{
    static wf_watched watched; /* a signal may come after this has returned */
    wf_service self = {.file = wf_argument_text(arguments, "WORLD"),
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
    wf_service_move_mark(&self, false);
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
            {.name = "http-request-ms",
             .value = "MS",
             .type = WF_VALUE_NUMBER,
             .least = 100,
             .most = 3600000,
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
