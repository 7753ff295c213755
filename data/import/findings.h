/* What is wrong with a source, gathered so that it can be told in order. A zeroed list is ready. */
#ifndef WF_IMPORT_FINDINGS_H
#define WF_IMPORT_FINDINGS_H

#include <stdarg.h>

#include "core/arena.h"
#include "core/error.h"
#include "core/names.h"
#include "hierarchy/world/blueprint.h"

typedef enum wf_gravity {
    WF_ASIDE,    /* a note */
    WF_REMARK,   /* a warning */
    WF_BAD_ROW,  /* an error, or a warning in a lenient build, which leaves the row out */
    WF_ORPHANED, /* the row depends on a bad one: worth a word only in a lenient build, which leaves it out too */
    WF_FATAL     /* an error in any build */
} wf_gravity;

/* As in wf_diagnostic, but `header` may be NULL. */
typedef struct wf_where {
    const char *file;
    uint32_t line, column;
    const char *header;
} wf_where;

static inline wf_where wf_whole_file(const char *file)
{
    return (wf_where){file, 0, 0, NULL};
}

typedef struct wf_findings {
    bool lenient;
    bool out_of_memory; /* set by any reader, and looked at when all are done */
    size_t errors, warnings;
    WF_ARRAY(struct wf_finding) list;
    wf_names files; /* numbered as they first come up */
    wf_arena text;
} wf_findings;

void wf_report(wf_findings *findings, wf_gravity verdict, wf_where where, const char *format, ...) WF_PRINTF(4, 5);
void wf_report_list(wf_findings *findings, wf_gravity verdict, wf_where where, const char *format, va_list arguments)
    WF_PRINTF(4, 0);

/* Passes on whether an allocation succeeded, and remembers if not. */
static inline bool wf_had_memory(wf_findings *findings, bool allocated)
{
    findings->out_of_memory |= !allocated;
    return allocated;
}

/* Tells all the findings to `tell`, which may be NULL, and sums them up. */
wf_status wf_findings_deliver(wf_findings *findings, const char *folder, wf_diagnostic_fn *tell, void *context,
                              wf_error *error);

/* Copies the warnings, in order, for the world file. False when memory runs out. */
bool wf_findings_keep(wf_findings *findings, wf_blueprint *blueprint);

void wf_findings_free(wf_findings *findings);

#endif
