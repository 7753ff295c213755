#include "data/import/findings.h"

#include <stdio.h>
#include <string.h>

#include "core/text.h"
#include "data/store/warnings.h"

enum { MOST_LISTED = 1000000 }; /* more are only counted */

typedef struct wf_finding {
    wf_diagnostic diagnostic;
    uint32_t file, sequence;
} finding;

static const char *keep_text(wf_findings *findings, const char *text)
{
    char *copy = wf_arena_text(&findings->text, text, strlen(text));
    if (!wf_had_memory(findings, copy != NULL))
        return "";
    wf_text_mend(copy);
    return copy;
}

static void add(wf_findings *findings, wf_severity severity, wf_where where, const char *message)
{
    const char *file = keep_text(findings, where.file), *header = where.header ? keep_text(findings, where.header) : "";
    finding found = {{severity, file, where.line, where.column, header, keep_text(findings, message)},
                     wf_names_find(&findings->files, file),
                     (uint32_t)findings->list.count};
    if (found.file == WF_NONE) {
        found.file = (uint32_t)findings->files.count;
        wf_had_memory(findings, wf_names_add(&findings->files, file, found.file));
    }
    wf_had_memory(findings, wf_array_push(&findings->list, found));
}

void wf_report_list(wf_findings *findings, wf_gravity verdict, wf_where where, const char *format, va_list arguments)
{
    if (verdict == WF_ORPHANED && !findings->lenient)
        return;
    bool is_error = verdict == WF_FATAL || (verdict == WF_BAD_ROW && !findings->lenient);
    if (verdict != WF_ASIDE)
        ++*(is_error ? &findings->errors : &findings->warnings);
    if (findings->list.count >= MOST_LISTED)
        return;
    char text[sizeof(wf_error)], message[sizeof text + 16];
    (void)vsnprintf(text, sizeof text, format, arguments);
    (void)snprintf(message, sizeof message, "%s%s", is_error || verdict <= WF_REMARK ? "" : "left out: ", text);
    add(findings, is_error ? WF_ERROR : verdict == WF_ASIDE ? WF_NOTE : WF_WARNING, where, message);
}

void wf_report(wf_findings *findings, wf_gravity verdict, wf_where where, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    wf_report_list(findings, verdict, where, format, arguments);
    va_end(arguments);
}

static int by_place(const void *left, const void *right)
{
    const finding *a = left, *b = right;
    const uint32_t keys[][2] = {{a->file, b->file},
                                {a->diagnostic.line, b->diagnostic.line},
                                {a->diagnostic.column, b->diagnostic.column},
                                {a->sequence, b->sequence}};
    for (size_t i = 0; i < WF_COUNT_OF(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return 0;
}

static const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

wf_status wf_findings_deliver(wf_findings *findings, const char *folder, wf_diagnostic_fn *tell, void *context,
                              wf_error *error)
{
    if (findings->out_of_memory)
        return wf_fail_memory(error);
    if (tell && findings->list.count > 0) {
        qsort(findings->list.items, findings->list.count, sizeof(finding), by_place);
        for (size_t i = 0; i < findings->list.count; i++)
            tell(context, &findings->list.items[i].diagnostic);
        if (findings->errors + findings->warnings > findings->list.count)
            tell(context, &(wf_diagnostic){WF_NOTE, "", 0, 0, "", "there are more findings than can be listed"});
    }
    if (findings->errors == 0)
        return WF_OK;
    /* A caller that does not listen still learns of one cause. */
    char first[sizeof(wf_error)] = "";
    for (size_t i = 0; !tell && !*first && i < findings->list.count; i++) {
        const wf_diagnostic *found = &findings->list.items[i].diagnostic;
        if (found->severity == WF_ERROR)
            (void)snprintf(first, sizeof first, "; %s:%u:%u: %s", found->file, found->line, found->column,
                           found->message);
    }
    return wf_fail(error, WF_BAD_SOURCE, "%s has %zu error%s and %zu warning%s%s", folder, findings->errors,
                   plural(findings->errors), findings->warnings, plural(findings->warnings), first);
}

static bool copy_diagnostic(wf_arena *arena, wf_diagnostic *to, wf_diagnostic from)
{
    *to = from;
    to->file = wf_arena_text(arena, from.file, strlen(from.file));
    to->header = wf_arena_text(arena, from.header, strlen(from.header));
    to->message = wf_arena_text(arena, from.message, strlen(from.message));
    return to->file && to->header && to->message;
}

bool wf_findings_keep(wf_findings *findings, wf_blueprint *blueprint)
{
    if (findings->warnings == 0)
        return true;
    const size_t most = findings->warnings < WF_MAX_KEPT_WARNINGS ? findings->warnings : WF_MAX_KEPT_WARNINGS;
    wf_diagnostic *kept = wf_arena_take(&blueprint->text, (most + 1) * sizeof *kept);
    if (!kept)
        return false;
    qsort(findings->list.items, findings->list.count, sizeof(finding), by_place);
    size_t count = 0;
    for (size_t i = 0; i < findings->list.count && count < most; i++)
        if (findings->list.items[i].diagnostic.severity == WF_WARNING &&
            !copy_diagnostic(&blueprint->text, &kept[count++], findings->list.items[i].diagnostic))
            return false;
    const size_t more = findings->warnings - count;
    wf_error rest;
    wf_error_set(&rest, "the build gave %zu more warning%s", more, plural(more));
    blueprint->warnings = kept;
    blueprint->warning_count = count + (more > 0);
    return !more ||
           copy_diagnostic(&blueprint->text, &kept[count], (wf_diagnostic){WF_WARNING, "", 0, 0, "", rest.message});
}

void wf_findings_free(wf_findings *findings)
{
    wf_array_free(&findings->list);
    wf_names_free(&findings->files);
    wf_arena_free(&findings->text);
}
