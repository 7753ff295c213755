/* The options that say how much `wayfare serve` takes on. */
#ifndef WF_CLI_SERVE_BOUNDS_H
#define WF_CLI_SERVE_BOUNDS_H

#include "service/net/bounds.h"
#include "tools/wayfare/cli.h"

/* clang-format off */
#define WF_OPTIONS_BOUNDS \
    {.name = "max-queue", .value = "N", .type = WF_VALUE_WHOLE, .least = 1, .most = 1000000, .heading = "Load", \
     .help = "answer `busy` once N messages wait (default: 4096)"}, \
    {.name = "max-wait-ms", .value = "MS", .type = WF_VALUE_NUMBER, .least = 1, .most = 3600000, \
     .help = "answer `busy` to a message that has waited this long (default: 2000)"}, \
    {.name = "overload-wait-ms", .value = "MS", .type = WF_VALUE_NUMBER, .least = 0.1, .most = 3600000, \
     .help = "the same, while its client overloads the server (default: 1)"}, \
    {.name = "max-connections", .value = "N", .type = WF_VALUE_WHOLE, .least = 1, .most = 1000000, \
     .help = "close connections beyond the first N (default: 4096)"}, \
    {.name = "max-buffer-mib", .value = "N", .type = WF_VALUE_WHOLE, .least = 64, .most = 1000000, \
     .help = "hold at most N MiB of requests and replies (default: 512)"}, \
    {.name = "max-reply-mib", .value = "N", .type = WF_VALUE_WHOLE, .least = 1, .most = 128, \
     .help = "answer `too_large` rather than send more (default: 128)"}, \
    {.name = "stall-ms", .value = "MS", .type = WF_VALUE_NUMBER, .least = 100, .most = 3600000, \
     .help = "drop a client that stops this long within a message (default: 10000)"}
/* clang-format on */

/* Also raises the process's limit of open files to suit, or else lowers the bound on connections and warns. */
wf_status wf_read_bounds(const wf_arguments *arguments, wf_server_bounds *bounds, wf_error *error);

/* The admin address keeps to bounds of its own, so that it can be reached whatever the others suffer. */
wf_server_bounds wf_admin_bounds(const wf_server_bounds *public);

#endif
