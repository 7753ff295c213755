#include <errno.h>
#include <string.h>

#include "tools/wayfare/check/findings.h"
#include "tools/wayfare/output.h"

/* One line of JSON, which the caller frees. A row that the build left out has no name, so its message stands in. */
static char *identify_finding(const json_t *finding)
{
    const char *code = wf_text_at(finding, "code"), *name = wf_text_at(finding, "name");
    json_t *entry = *name ? json_pack("{ss ss ss}", "code", code, "table", wf_text_at(finding, "table"), "name", name)
                          : json_pack("{ss ss}", "code", code, "message", wf_text_at(finding, "message"));
    char *text = json_dumps(entry, 0);
    json_decref(entry);
    return text;
}

static int by_entry_text(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

/* Sorted and one to a line, so that it changes little from commit to commit. */
static wf_status write_baseline_entries(const char *file, char **entries, size_t count, wf_error *error)
{
    qsort((void *)entries, count, sizeof *entries, by_entry_text);
    wf_output output = {0};
    const wf_status status = wf_output_begin(&output, file, error);
    if (status == WF_OK) {
        fputs("{\"accepted\": [\n", output.out);
        for (size_t i = 0; i < count; i++)
            fprintf(output.out, "  %s%s\n", entries[i], i + 1 < count ? "," : "");
        fputs("]}\n", output.out);
    }
    return wf_outputs_end(&output, 1, status, error);
}

wf_status wf_baseline_write(const char *file, const json_t *findings, wf_error *error)
{
    const size_t count = json_array_size(findings);
    char **entries = wf_allocate(char *, count);
    size_t made = 0;
    for (; entries && made < count; made++) {
        entries[made] = identify_finding(json_array_get(findings, made));
        if (!entries[made])
            break;
    }
    const wf_status status =
        entries && made == count ? write_baseline_entries(file, entries, count, error) : wf_fail_memory(error);
    for (size_t i = 0; i < made; i++)
        free(entries[i]);
    free((void *)entries);
    return status;
}

/* Changes the count of such findings, and gives the new one. False when memory runs out. */
static bool count_finding(json_t *counts, const json_t *finding, int change, json_int_t *count)
{
    char *key = identify_finding(finding);
    *count = key ? json_integer_value(json_object_get(counts, key)) + change : 0;
    const bool counted = key && json_object_set_new(counts, key, json_integer(*count)) == 0;
    free(key);
    return counted;
}

static bool keep_unaccepted(const json_t *accepted, const json_t *findings, json_t *fresh)
{
    json_t *counts = json_object();
    json_int_t left = 0;
    bool had_memory = counts != NULL;
    for (size_t i = 0; had_memory && i < json_array_size(accepted); i++)
        had_memory = count_finding(counts, json_array_get(accepted, i), 1, &left);
    for (size_t i = 0; had_memory && i < json_array_size(findings); i++)
        had_memory = count_finding(counts, json_array_get(findings, i), -1, &left) &&
                     (left >= 0 || json_array_append(fresh, json_array_get(findings, i)) == 0);
    json_decref(counts);
    return had_memory;
}

wf_status wf_baseline_sift(const char *file, const json_t *findings, json_t *fresh, wf_error *error)
{
    FILE *in = fopen(file, "rb");
    if (!in)
        return wf_fail(error, WF_IO_ERROR, "cannot read %s: %s", file, strerror(errno));
    json_error_t problem;
    json_t *baseline = json_loadf(in, 0, &problem);
    (void)fclose(in);
    if (!baseline)
        return wf_fail(error, WF_BAD_REQUEST, "%s:%d: %s", file, problem.line, problem.text);
    const json_t *accepted = json_object_get(baseline, "accepted");
    wf_status status = WF_OK;
    if (!json_is_array(accepted))
        status = wf_fail(error, WF_BAD_REQUEST, "%s has no list \"accepted\"; make it with --write-baseline", file);
    else if (!keep_unaccepted(accepted, findings, fresh))
        status = wf_fail_memory(error);
    json_decref(baseline);
    return status;
}
