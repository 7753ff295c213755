/* A file that is replaced whole or not at all. It is written under another name beside its target. */
#ifndef WF_TOOLS_OUTPUT_H
#define WF_TOOLS_OUTPUT_H

#include <limits.h>
#include <stdio.h>

#include "core/error.h"

bool wf_is_same_file(const char *one, const char *other);

/* A zeroed one has nothing to end. */
typedef struct wf_output {
    FILE *out;
    const char *target;
    char draft[PATH_MAX];
} wf_output;

wf_status wf_output_begin(wf_output *output, const char *target, wf_error *error);

/* Fails if what was just written is lost, so that a long job can stop. */
wf_status wf_output_check(const wf_output *output, wf_error *error);

/* Closes them all. They take their targets' places if `status`, that of the writing, is WF_OK and nothing was lost. */
wf_status wf_outputs_end(wf_output *outputs, size_t count, wf_status status, wf_error *error);

#endif
