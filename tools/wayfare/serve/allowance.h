/* The options that say how much time and memory `wayfare serve` gives one request. */
#ifndef WF_CLI_SERVE_ALLOWANCE_H
#define WF_CLI_SERVE_ALLOWANCE_H

#include "service/ops/host.h"
#include "tools/wayfare/cli.h"

/* clang-format off */
#define WF_OPTIONS_ALLOWANCE \
    {.name = "deadline-ms", .value = "MS", .type = WF_VALUE_NUMBER, .least = 0.1, .most = 86400000, \
     .help = "the deadline of a request that gives none (default: none)"}, \
    {.name = "max-deadline-ms", .value = "MS", .type = WF_VALUE_NUMBER, .least = 0.1, .most = 86400000, \
     .help = "give no request longer, whatever it asks for"}, \
    {.name = "max-search-mib", .value = "N", .type = WF_VALUE_WHOLE, .least = 1, .most = 1000000, \
     .help = "answer `too_large` once one search holds about N MiB"}
/* clang-format on */

wf_status wf_read_allowance(const wf_arguments *arguments, wf_allowance *allowance, wf_error *error);

#endif
