#include "tools/wayfare/cli.h"

#include <pthread.h>
#include <signal.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "core/jobs.h"
#include "core/text.h"
#include "service/net/server.h"
#include "service/ops/limits.h"

enum { MAX_ADDRESSES = 16, EXIT_DEADLINE_SECONDS = 3 };

/* The world file is never left half written, so there is nothing to tidy. */
static void leave_at_once(int signal_number)
{
    (void)signal_number;
    _exit(WF_EXIT_OK);
}

static void set_handler(int signal_number, void (*handler)(int))
{
    struct sigaction action = {.sa_handler = handler};
    (void)sigaction(signal_number, &action, NULL);
}

/* Every message is an allocation inside nng. Left alone, glibc maps fresh pages for ordinary batches at first, and
 * keeps huge buffers for good later. */
static void tune_allocator(void)
{
#ifdef __GLIBC__
    (void)mallopt(M_MMAP_THRESHOLD, 2 * WF_MEBIBYTE);
    (void)mallopt(M_TRIM_THRESHOLD, 4 * WF_MEBIBYTE);
#endif
}

static wf_status check_arguments(const wf_arguments *arguments, wf_error *error)
{
    static const char *const unsupported[] = {"admin", "http"};
    for (size_t i = 0; i < WF_COUNT_OF(unsupported); i++)
        if (wf_argument_text(arguments, unsupported[i]))
            return wf_fail(error, WF_BAD_REQUEST, "--%s is not supported by this version", unsupported[i]);
    if (wf_argument_nth(arguments, "listen", MAX_ADDRESSES))
        return wf_fail(error, WF_BAD_REQUEST, "--listen may be given at most %d times", MAX_ADDRESSES);
    const char *url;
    for (size_t i = 0; (url = wf_argument_nth(arguments, "listen", i)); i++)
        WF_TRY(wf_address_check(url, error));
    return WF_OK;
}

/* Ends with the one line that tells a supervisor or a script that the server is ready. */
static wf_status listen_everywhere(wf_server *server, const wf_arguments *arguments, const wf_world *world,
                                   uint32_t threads, wf_error *error)
{
    char urls[MAX_ADDRESSES * (sizeof(wf_address) + 2)] = "";
    const char *url;
    for (size_t i = 0, used = 0; (url = wf_argument_nth(arguments, "listen", i)); i++) {
        wf_address bound;
        WF_TRY(wf_server_listen(server, url, &bound, error));
        used += (size_t)snprintf(urls + used, sizeof urls - used, "%s%s", i ? ", " : "", bound.url);
    }
    wf_text_mend(urls);
    wf_world_info info = WF_WORLD_INFO_INIT;
    wf_world_get_info(world, &info);
    (void)fprintf(stderr, "wayfare: serving %u zone%s with %u thread%s, listening on %s\n", (unsigned)info.zones,
                  info.zones == 1 ? "" : "s", (unsigned)threads, threads == 1 ? "" : "s", urls);
    return WF_OK;
}

static wf_status serve_until_signalled(const wf_arguments *arguments, const wf_world *world, uint32_t threads,
                                       wf_error *error)
{
    sigset_t endings;
    sigemptyset(&endings);
    sigaddset(&endings, SIGTERM);
    sigaddset(&endings, SIGINT);
    pthread_sigmask(SIG_BLOCK, &endings, NULL); /* before any thread starts, so that all inherit it */

    wf_server *server;
    WF_TRY(wf_server_start(world, threads, &server, error));
    wf_status status = listen_everywhere(server, arguments, world, threads, error);
    if (status == WF_OK) {
        int signal_number;
        (void)sigwait(&endings, &signal_number);
        /* A long request or a hang inside nng must not keep the process alive, and nor does a second signal wait. */
        set_handler(SIGALRM, leave_at_once);
        (void)alarm(EXIT_DEADLINE_SECONDS);
        pthread_sigmask(SIG_UNBLOCK, &endings, NULL);
    }
    wf_server_stop(server);
    return status;
}

static wf_status serve(const wf_arguments *arguments, wf_error *error)
{
    WF_TRY(check_arguments(arguments, error));
    set_handler(SIGPIPE, SIG_IGN);
    set_handler(SIGTERM, leave_at_once);
    set_handler(SIGINT, leave_at_once);
    tune_allocator();
    if (!wf_nng_is_fit_to_serve(wf_nng_version()))
        wf_cli_warn("this program uses nng %s, which stops accepting connections after some clients die in "
                    "mid-request; build it with nng 1.10 or later for real use",
                    wf_nng_version());
    uint32_t threads = wf_thread_count((uint32_t)wf_argument_number(arguments, "threads", 0));
    wf_world *world;
    WF_TRY(wf_cli_open_world(wf_argument_text(arguments, "WORLD"), threads, &world, error));
    wf_status status = serve_until_signalled(arguments, world, threads, error);
    wf_world_close(world);
    return status;
}

static int run(const wf_arguments *arguments)
{
    wf_error error;
    wf_status status = serve(arguments, &error);
    return status == WF_OK ? WF_EXIT_OK : wf_cli_fail(arguments, status, "%s", error.message);
}

const wf_command wf_command_serve = {
    .name = "serve",
    .summary = "answer requests about a world over tcp or ipc",
    .about = "Loads a world, then answers msgpack requests on an nng REP socket until SIGTERM or Ctrl-C. One line on "
             "stderr says when it is ready. Anyone who can connect may ask, so listen on loopback, ipc or a private "
             "network.",
    .operands = {{.name = "WORLD", .help = "the world file"}},
    .options =
        {
            {.name = "listen",
             .value = "URL",
             .required = true,
             .repeats = true,
             .help = "tcp://HOST:PORT (port 0 picks a free one) or ipc://PATH"},
            WF_OPTION_THREADS,
            {.name = "admin", .value = "URL", .help = "not supported by this version"},
            {.name = "http", .value = "HOST:PORT", .help = "not supported by this version"},
        },
    .examples =
        {
            "wayfare serve demo.world --listen tcp://127.0.0.1:7400",
            "wayfare serve demo.world --listen ipc://demo.sock --threads 4",
        },
    .run = run,
};
