#ifndef WF_API_STORED_OPEN_H
#define WF_API_STORED_OPEN_H

#include "data/store/database.h"

/* The world as it was built, without its edits. `options` are complete, with their count of threads. */
wf_status wf_world_load(wf_database *database, const wf_open_options *options, wf_world **built, wf_error *error);

typedef struct wf_drop_report {
    const char *file;
    wf_diagnostic_fn *on_diagnostic; /* may be NULL */
    void *context;
} wf_drop_report;

/* A wf_edit_fn that warns a wf_drop_report of an edit that no longer applies. */
bool wf_report_drop(void *report, const wf_edit_record *record);

#endif
