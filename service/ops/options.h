/* The keys that fill a wf_route_options, for every operation that takes one. */
#ifndef WF_OPS_OPTIONS_H
#define WF_OPS_OPTIONS_H

#include "service/ops/traveller.h"

wf_reader wf_read_path;      /* wf_path_shape */
wf_reader wf_read_algorithm; /* wf_algorithm */

/* clang-format off */
#define WF_SEARCH_KEYS(options) \
    WF_OPTIONAL("traveller", wf_read_traveller, &(options).traveller), \
    WF_OPTIONAL("snap", wf_read_amount, &(options).snap), \
    WF_OPTIONAL("algorithm", wf_read_algorithm, &(options).algorithm), \
    WF_OPTIONAL("max_cost", wf_read_amount, &(options).max_cost)
/* clang-format on */

#endif
