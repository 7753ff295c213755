/* `serve --edits`: a server that is one of a fleet. */
#ifndef WF_TOOLS_SERVE_REPLICA_H
#define WF_TOOLS_SERVE_REPLICA_H

#include "service/fleet/stream_address.h"
#include "tools/wayfare/cli.h"

/* clang-format off */
#define WF_OPTIONS_REPLICA \
    {.name = "edits", .value = "URL", .repeats = true, \
     .help = "be one of a fleet, whose edits NATS keeps at nats://HOST:PORT"}, \
    {.name = "stream", .value = "NAME", .help = "the fleet's stream in NATS (default: wayfare)"}, \
    {.name = "nats-credentials", .value = "FILE", .help = "a .creds file, or a line of USER:PASSWORD or a token"}
/* clang-format on */

/* Without --edits, the address has no URLs. */
wf_status wf_replica_read_arguments(const wf_arguments *arguments, wf_stream_address *address, wf_error *error);

/* Returns once the host has caught up. Without URLs it does nothing. */
wf_status wf_replica_join(wf_host *host, const wf_stream_address *address, wf_error *error);

#endif
