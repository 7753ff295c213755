/* What `wayfare check` does with the findings of a reply. */
#ifndef WF_TOOLS_CHECK_FINDINGS_H
#define WF_TOOLS_CHECK_FINDINGS_H

#include "tools/wayfare/question.h"

wf_severity wf_severity_named(const char *word);

/* baseline.c: a file of accepted findings. Each entry accepts one, whatever its line has become. */
wf_status wf_baseline_write(const char *file, const json_t *findings, wf_error *error);
/* Appends to `fresh` the findings that it does not accept. */
wf_status wf_baseline_sift(const char *file, const json_t *findings, json_t *fresh, wf_error *error);

/* listing.c: code by code, the gravest first. `folder` goes before each file's name, and may be NULL. */
wf_status wf_print_findings(const json_t *reply, const char *folder, bool all, wf_error *error);

#endif
