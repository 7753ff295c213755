/* A whole table, from an operation that gives it a page at a time. */
#ifndef WF_TOOLS_PAGES_H
#define WF_TOOLS_PAGES_H

#include "tools/wayfare/endpoint.h"

/* Asks a `list` request, and gives one reply with all the rows of one revision, or else the refusal. The caller
 * releases it, also after a failure. */
wf_status wf_ask_for_all_rows(wf_endpoint *endpoint, json_t *request, json_t **reply, wf_error *error);

#endif
