/* A command's arguments as a request. */
#ifndef WF_TOOLS_REQUEST_H
#define WF_TOOLS_REQUEST_H

#include "tools/wayfare/cli.h"

/* The command's name is the operation, and each argument with a `key` fills that key. The caller releases the request,
 * also after a failure. */
wf_status wf_request_make(const wf_arguments *arguments, json_t **request, wf_error *error);

/* If the position under this key is a bare "x,y", makes it a point of the zone. */
wf_status wf_request_place_point(json_t *request, const char *key, const char *zone, wf_error *error);

/* The caller releases what these two give. A `file` that is NULL or "-" is standard input. */
wf_status wf_read_json_file(const char *file, json_t **value, wf_error *error);
wf_status wf_read_typed_shape(const char *option, const char *typed, json_t **shape, wf_error *error);

/* Whether a position looks meant for a point, but is read as a name. */
bool wf_is_slipped_point(const char *text);

#endif
