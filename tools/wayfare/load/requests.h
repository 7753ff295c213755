/* Where a load's requests come from. Free the script after a failure too. */
#ifndef WF_TOOLS_LOAD_REQUESTS_H
#define WF_TOOLS_LOAD_REQUESTS_H

#include "tools/load/script.h"
#include "tools/wayfare/endpoint.h"

/* A JSON object on each line that is not blank. "-" is standard input. */
wf_status wf_script_read(const char *file, wf_script *script, wf_error *error);

/* Routes between random points of the served world. */
wf_status wf_script_invent(wf_endpoint *endpoint, uint64_t seed, wf_script *script, wf_error *error);

#endif
