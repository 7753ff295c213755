#include "tools/wayfare/serve/bounds.h"

#include <sys/resource.h>

#include "core/error.h"

enum {
    ADMIN_CONNECTIONS = 128,
    OTHER_DESCRIPTORS = 448 /* for the admin address, HTTP and files */
};

static void fit_descriptors(wf_server_bounds *bounds)
{
    const rlim_t wanted = bounds->connections + OTHER_DESCRIPTORS;
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur >= wanted)
        return;
    const struct rlimit raised = {wanted < limit.rlim_max ? wanted : limit.rlim_max, limit.rlim_max};
    const size_t allowed = (size_t)(setrlimit(RLIMIT_NOFILE, &raised) == 0 ? raised.rlim_cur : limit.rlim_cur);
    const size_t spare = allowed / 2 < OTHER_DESCRIPTORS ? allowed / 2 : allowed - OTHER_DESCRIPTORS;
    if (spare >= bounds->connections)
        return;
    wf_cli_warn("this process may open only %zu files, so it takes %zu connections rather than %zu; raise `ulimit -n`",
                allowed, spare, bounds->connections);
    bounds->connections = spare;
}

static void read_count(const wf_arguments *arguments, const char *name, size_t unit, size_t *count)
{
    if (wf_argument_text(arguments, name))
        *count = (size_t)wf_argument_number(arguments, name, 0) * unit;
}

static void read_time(const wf_arguments *arguments, const char *name, double *seconds)
{
    *seconds = wf_argument_number(arguments, name, *seconds * 1000) / 1000;
}

wf_status wf_read_bounds(const wf_arguments *arguments, wf_server_bounds *bounds, wf_error *error)
{
    *bounds = (wf_server_bounds)WF_SERVER_BOUNDS_INIT;
    read_count(arguments, "max-queue", 1, &bounds->queued);
    read_count(arguments, "max-connections", 1, &bounds->connections);
    read_count(arguments, "max-buffer-mib", WF_MEBIBYTE, &bounds->held_bytes);
    read_count(arguments, "max-reply-mib", WF_MEBIBYTE, &bounds->reply_bytes);
    read_time(arguments, "max-wait-ms", &bounds->wait_seconds);
    read_time(arguments, "overload-wait-ms", &bounds->overload_seconds);
    read_time(arguments, "stall-ms", &bounds->stall_seconds);
    if (bounds->reply_bytes > bounds->held_bytes / 2) {
        if (wf_argument_text(arguments, "max-reply-mib"))
            return wf_fail(error, WF_BAD_REQUEST, "--max-reply-mib may be at most half of --max-buffer-mib");
        bounds->reply_bytes = bounds->held_bytes / 2;
    }
    if (wf_argument_text(arguments, "listen"))
        fit_descriptors(bounds);
    return WF_OK;
}

wf_server_bounds wf_admin_bounds(const wf_server_bounds *public)
{
    wf_server_bounds bounds = WF_SERVER_BOUNDS_INIT;
    bounds.connections = ADMIN_CONNECTIONS;
    bounds.stall_seconds = public->stall_seconds;
    return bounds;
}
