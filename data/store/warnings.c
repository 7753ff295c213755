#include "data/store/warnings.h"

#include <string.h>

#include "core/error.h"
#include "core/text.h"

enum { MOST_TEXT_BYTES = 4096 };

static const char *read_remark(wf_remarks *remarks, sqlite3_stmt *select, int column)
{
    const char *stored = (const char *)sqlite3_column_text(select, column);
    if (!stored)
        return "";
    char text[MOST_TEXT_BYTES + 1];
    const size_t length = strnlen(stored, MOST_TEXT_BYTES);
    memcpy(text, stored, length);
    text[length] = '\0';
    wf_text_mend(text);
    const uint32_t number = wf_names_find(&remarks->numbers, text);
    if (number != WF_NONE)
        return remarks->texts.items[number];
    const char *copy = wf_arena_text(remarks->arena, text, strlen(text));
    const bool kept = copy && wf_array_push(&remarks->texts, copy) &&
                      wf_names_add(&remarks->numbers, copy, (uint32_t)remarks->texts.count - 1);
    return kept ? copy : NULL;
}

static uint32_t read_ordinal(sqlite3_stmt *select, int column)
{
    const int64_t value = sqlite3_column_int64(select, column);
    return value > 0 && value <= UINT32_MAX ? (uint32_t)value : 0;
}

wf_citation wf_read_citation(wf_remarks *remarks, sqlite3_stmt *select, int column)
{
    return (wf_citation){read_remark(remarks, select, column), read_ordinal(select, column + 1)};
}

void wf_remarks_free(wf_remarks *remarks)
{
    wf_names_free(&remarks->numbers);
    wf_array_free(&remarks->texts);
}

wf_status wf_warnings_save(wf_database *database, const wf_blueprint *blueprint, wf_error *error)
{
    WF_TRY(wf_database_run(database,
                           "CREATE TABLE build_warnings (\n"
                           "    number INTEGER PRIMARY KEY,\n"
                           "    source_file TEXT NOT NULL,\n"
                           "    source_line INTEGER NOT NULL,\n"
                           "    source_column INTEGER NOT NULL,\n"
                           "    header TEXT NOT NULL,\n"
                           "    message TEXT NOT NULL\n"
                           ") STRICT",
                           error));
    for (size_t i = 0; i < blueprint->warning_count; i++) {
        const wf_diagnostic *warning = &blueprint->warnings[i];
        WF_TRY(wf_database_execute(database, error, "INSERT INTO build_warnings VALUES (NULL, ?, ?, ?, ?, ?)", "tuutt",
                                   warning->file, (uint64_t)warning->line, (uint64_t)warning->column, warning->header,
                                   warning->message));
    }
    return WF_OK;
}

typedef WF_ARRAY(wf_diagnostic) warning_list;

static wf_status read_warnings(wf_database *database, sqlite3_stmt *select, wf_remarks *remarks, warning_list *list,
                               wf_error *error)
{
    int result;
    while ((result = sqlite3_step(select)) == SQLITE_ROW && list->count <= WF_MAX_KEPT_WARNINGS) {
        const wf_citation cited = wf_read_citation(remarks, select, 0);
        const wf_diagnostic warning = {.severity = WF_WARNING,
                                       .file = cited.file,
                                       .line = cited.line,
                                       .column = read_ordinal(select, 2),
                                       .header = read_remark(remarks, select, 3),
                                       .message = read_remark(remarks, select, 4)};
        if (!warning.file || !warning.header || !warning.message || !wf_array_push(list, warning))
            return wf_fail_memory(error);
    }
    return result == SQLITE_ROW || result == SQLITE_DONE ? WF_OK : wf_database_fail(database, error);
}

wf_status wf_warnings_load(wf_database *database, wf_remarks *remarks, wf_blueprint *blueprint, wf_error *error)
{
    WF_TRY(wf_database_check_table(database, "build_warnings", error));
    sqlite3_stmt *select = NULL;
    WF_TRY(wf_database_prepare(
        database, "SELECT source_file, source_line, source_column, header, message FROM build_warnings ORDER BY number",
        &select, error));
    warning_list list = {0};
    wf_status status = read_warnings(database, select, remarks, &list, error);
    sqlite3_finalize(select);
    if (status == WF_OK && list.count > 0) {
        void *kept = wf_arena_take(&blueprint->text, list.count * sizeof *list.items);
        if (kept) {
            blueprint->warnings = memcpy(kept, list.items, list.count * sizeof *list.items);
            blueprint->warning_count = list.count;
        } else {
            status = wf_fail_memory(error);
        }
    }
    wf_array_free(&list);
    return status;
}
