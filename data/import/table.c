#include "data/import/table.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "core/text.h"
#include "data/import/cell.h"
#include "data/import/encoding.h"
#include "data/import/table_doubts.h"
#include "data/import/table_marks.h"
#include "data/import/table_sheet.h"
#include "data/import/table_top.h"
#include "data/import/typed_text.h"

static void abandon(wf_table *table, uint32_t line, const char *reason)
{
    wf_report(table->findings, WF_FATAL, (wf_where){table->file, line, 0, NULL}, "%s", reason);
    table->ended = table->incomplete = true;
}

static bool starts_with(const wf_bytes *bytes, const char *start)
{
    return bytes->count >= strlen(start) && memcmp(bytes->items, start, strlen(start)) == 0;
}

/* A workbook is known by its first bytes too, since people rename one to .csv. */
static bool load_rows(wf_table *table)
{
    table->is_sheet |= starts_with(&table->bytes, "PK\3\4") || starts_with(&table->bytes, "\xD0\xCF\x11\xE0");
    if (!table->is_sheet)
        return wf_decode_text(&table->bytes, table->encoding, table->file, table->findings);
    wf_error problem;
    const wf_status status = wf_sheet_read_table(&table->sheet, &table->bytes, table->def->schema->name, &problem);
    wf_array_free(&table->bytes);
    if (wf_had_memory(table->findings, status != WF_NO_MEMORY) && status != WF_OK)
        abandon(table, 0, problem.message);
    return status == WF_OK;
}

void wf_table_begin(wf_table *table)
{
    if (!load_rows(table)) {
        table->ended = table->incomplete = true;
    } else if (wf_table_find_header(table)) {
        table->header_line = table->records.csv.cells.items[0].line;
        wf_header_read(&table->header, table->def, &table->records.csv.cells, table->file, table->findings);
        table->incomplete |= table->header.column_of[WF_NAME_FIELD] == WF_NONE;
    }
}

void wf_table_open(wf_table *table, const wf_table_def *def, const wf_folder *folder, const char *file,
                   wf_findings *findings)
{
    *table = (wf_table){.def = def, .file = file, .findings = findings, .encoding = folder->encoding};
    wf_error problem;
    const char *sheet = *file && file[strlen(file) - 1] == ']' ? strrchr(file, '[') : NULL;
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%.*s", (int)(sheet ? (size_t)(sheet - file) : strlen(file)), file);
    table->is_sheet = strcasecmp(wf_file_extension(path), ".xlsx") == 0;
    wf_status status = wf_folder_read(folder, path, &table->bytes, &problem);
    wf_had_memory(findings, status != WF_NO_MEMORY);
    if (status == WF_OK)
        wf_table_begin(table);
    else
        abandon(table, 0, problem.message);
}

/* No build may go on from here, since nobody can tell where the rows begin and end. */
static void report_bad_quote(wf_table *table)
{
    size_t column = table->records.csv.cells.count;
    const char *title = column < table->header.columns.count ? table->header.columns.items[column].title : NULL;
    wf_report(table->findings, WF_FATAL,
              (wf_where){table->file, table->records.csv.cell_line, (uint32_t)column + 1, title},
              "the quote that opens this cell does not close at its end; write a quote inside quotes as \"\"");
    table->incomplete = true;
    if (++table->bad_quotes == WF_MAX_BAD_QUOTES)
        abandon(table, table->records.csv.line, "too many broken quotes; the rest of the table was not read");
}

/* Prose, which has such commas by right, is in the columns that take any text or are not read. */
static bool has_wide_comma(const wf_table *table)
{
    const wf_schema *schema = table->def->schema;
    for (uint32_t i = 0; i < schema->field_count; i++)
        if (schema->fields[i].type != WF_FIELD_TEXT && strstr(wf_table_text(table, i), "，"))
            return true;
    return false;
}

/* A sheet's cells cannot slip out of their columns, so those beyond the header are only untitled. */
static void widen_header(wf_table *table)
{
    while (
        table->header.columns.count < table->records.csv.cells.count &&
        wf_had_memory(table->findings, wf_array_push(&table->header.columns, (wf_column){.use = WF_COLUMN_UNTITLED}))) {
    }
}

static void check_width(wf_table *table)
{
    const wf_csv *csv = &table->records.csv;
    size_t width = table->header.columns.count, used = csv->cells.count;
    while (used > width && !csv->cells.items[used - 1].text[0])
        used--;
    wf_table_doubt_cells(table, used);
    while (used < width && table->header.columns.items[width - 1].use == WF_COLUMN_UNTITLED)
        width--;
    if (used > width) {
        wf_report(table->findings, WF_BAD_ROW, (wf_where){table->file, table->line, (uint32_t)width + 1, NULL},
                  "the row has %zu cells but the header has %zu; put quotes round a cell that holds a %s", used, width,
                  wf_delimiter_name(table));
        table->bad = table->shifted = true;
    } else if (used < width && has_wide_comma(table)) {
        wf_report(table->findings, WF_BAD_ROW, (wf_where){table->file, table->line, 0, NULL},
                  "the row has %zu cells but the header has %zu; a full-width comma does not split cells, so use an "
                  "ASCII one, or add the missing cells",
                  used, width);
        table->bad = table->shifted = true;
    } else if (used < width && !table->told_of_short_row) {
        wf_report(table->findings, WF_REMARK, (wf_where){table->file, table->line, 0, NULL},
                  "the row has %zu cells but the header has %zu; the rest count as empty, here and in later rows", used,
                  width);
        table->told_of_short_row = true;
    }
}

static void check_unread_columns(wf_table *table)
{
    for (uint32_t i = 0; i < table->records.csv.cells.count && i < table->header.columns.count; i++) {
        const wf_cell *cell = &table->records.csv.cells.items[i];
        wf_column *column = &table->header.columns.items[i];
        wf_where where = {table->file, cell->line, i + 1, column->title};
        if (cell->text[0] && column->use == WF_COLUMN_UNTITLED) {
            wf_report(table->findings, WF_REMARK, where, "this column has no title, so it is ignored");
            column->use = WF_COLUMN_IGNORED;
        }
    }
}

static bool begin_row(wf_table *table)
{
    table->line = table->records.csv.cells.items[0].line;
    table->bad = table->shifted = false;
    table->unread = 0;
    if (table->rows++ == table->def->schema->most_rows) {
        wf_error reason;
        wf_error_set(&reason, "a world may have at most %u %s", table->def->schema->most_rows,
                     table->def->schema->name);
        abandon(table, table->line, reason.message);
        return false;
    }
    if (table->is_sheet)
        widen_header(table);
    else
        check_width(table);
    if (!table->shifted)
        check_unread_columns(table);
    wf_table_tidy_row(table);
    return true;
}

bool wf_table_next(wf_table *table)
{
    while (!table->ended && !table->findings->out_of_memory) {
        wf_csv_result result = wf_records_next(&table->records);
        if (result == WF_CSV_RECORD && !wf_record_is_comment(&table->records.csv.cells))
            return begin_row(table);
        if (result == WF_CSV_BAD_QUOTE)
            report_bad_quote(table);
        else if (result == WF_CSV_TOO_WIDE)
            abandon(table, table->records.csv.cell_line, "the row has too many cells");
        else if (result == WF_CSV_END)
            table->ended = true;
        wf_had_memory(table->findings, result != WF_CSV_NO_MEMORY);
    }
    return false;
}

static const wf_cell *cell_of(const wf_table *table, uint32_t field)
{
    static const wf_cell absent = {"", "", 0, WF_CELL_TEXT};
    uint32_t column = table->header.column_of[field];
    return column < table->records.csv.cells.count ? &table->records.csv.cells.items[column] : &absent;
}

const char *wf_table_text(const wf_table *table, uint32_t field)
{
    return cell_of(table, field)->text;
}

wf_where wf_table_where(const wf_table *table, uint32_t field)
{
    uint32_t line = cell_of(table, field)->line, column = table->header.column_of[field];
    if (column == WF_NONE)
        return (wf_where){table->file, table->line, 0, NULL};
    return (wf_where){table->file, line ? line : table->line, column + 1, table->header.columns.items[column].title};
}

static void mark_unread(wf_table *table, uint32_t field)
{
    table->bad = true;
    table->unread |= 1U << field;
}

void wf_table_report(wf_table *table, wf_gravity verdict, uint32_t field, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    wf_report_list(table->findings, verdict, wf_table_where(table, field), format, arguments);
    va_end(arguments);
    if (verdict > WF_REMARK)
        mark_unread(table, field);
}

static void parse_field(wf_table *table, uint32_t index, wf_any_def *row, wf_arena *arena)
{
    const wf_field *field = &table->def->schema->fields[index];
    const wf_cell *cell = cell_of(table, index);
    bool verbatim = field->type == WF_FIELD_TEXT && *cell->raw &&
                    !table->header.columns.items[table->header.column_of[index]].padded;
    const char *text = verbatim ? cell->raw : cell->text;
    wf_decimal_mark mark = WF_DECIMAL_POINT;
    const char *spoilt = wf_why_spoilt(field, cell);
    if (spoilt) {
        wf_table_report(table, WF_BAD_ROW, index, "%s", spoilt);
    } else if (table->header.missing >> index & 1) {
        mark_unread(table, index); /* the cause has been reported */
    } else if (!*text && wf_field_required(table->def, index)) {
        wf_table_report(table, WF_BAD_ROW, index, "the cell is empty, and needs a value");
    } else if (*text && wf_field_is_index(field)) {
        WF_FIELD_IN(row, field, uint32_t) = 0;
    } else if (*text && (wf_field_is_text(field) || wf_table_settle_mark(table, index, cell, &mark))) {
        wf_error problem;
        wf_status status = wf_cell_parse(field, text, mark, row, arena, &problem);
        wf_had_memory(table->findings, status != WF_NO_MEMORY);
        if (status != WF_OK)
            wf_table_report(table, WF_BAD_ROW, index, "%s", problem.message);
    }
}

void wf_table_parse(wf_table *table, wf_any_def *row, wf_arena *arena)
{
    const wf_naming naming = table->def->schema->naming;
    wf_row_clear(table->def->schema, row);
    if (!table->cited_file)
        table->cited_file = wf_arena_text(arena, table->file, strlen(table->file));
    wf_had_memory(table->findings, table->cited_file != NULL);
    wf_row_cite(table->def->schema, row, (wf_citation){table->cited_file, table->line});
    for (uint32_t i = 0; i < table->def->schema->field_count; i++) {
        if (table->shifted && (i != WF_NAME_FIELD || naming == WF_NO_NAMES))
            mark_unread(table, i);
        else
            parse_field(table, i, row, arena);
    }
    if (naming != WF_UNIQUE_NAMES || !row->name)
        return;
    uint32_t first_line = wf_names_find(&table->names, row->name);
    if (first_line == WF_NONE)
        wf_had_memory(table->findings, wf_names_add(&table->names, row->name, table->line));
    else
        wf_table_report(table, WF_BAD_ROW, WF_NAME_FIELD, "the name %s is already used on line %u",
                        wf_quote(row->name).text, first_line);
}

void wf_table_close(wf_table *table)
{
    wf_array_free(&table->header.columns);
    wf_array_free(&table->bytes);
    wf_records_free(&table->records);
    wf_sheet_free(&table->sheet);
    wf_names_free(&table->names);
}
