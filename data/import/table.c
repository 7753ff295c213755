#include "data/import/table.h"

#include <string.h>

#include "core/text.h"
#include "data/import/cell.h"

enum {
    MOST_TITLE_ROWS = 20, /* above the header */
    MOST_BAD_QUOTES = 100 /* each may cost a pass over the rest of the file */
};

static void abandon(wf_table *table, uint32_t line, const char *reason)
{
    wf_report(table->findings, WF_FATAL, (wf_where){table->file, line, 0, NULL}, "%s", reason);
    table->ended = table->incomplete = true;
}

static bool starts_with(const wf_bytes *bytes, const char *start)
{
    return bytes->count >= strlen(start) && memcmp(bytes->items, start, strlen(start)) == 0;
}

/* Why the file is not text that can be read, or NULL. */
static const char *why_unreadable(const wf_bytes *bytes)
{
    if (starts_with(bytes, "PK\3\4") || starts_with(bytes, "\xD0\xCF\x11\xE0"))
        return "this is a workbook, not CSV; save it as \"CSV UTF-8\"";
    if (starts_with(bytes, "\xFF\xFE") || starts_with(bytes, "\xFE\xFF"))
        return "the table is in UTF-16; save it as \"CSV UTF-8\"";
    if (memchr(bytes->items, 0, bytes->count))
        return "the table holds NUL bytes, so it is damaged or not UTF-8; save it as \"CSV UTF-8\"";
    return NULL;
}

static size_t filled_cells(const wf_csv *csv)
{
    size_t count = 0;
    for (size_t i = 0; i < csv->cells.count; i++)
        count += csv->cells.items[i].text[0] != '\0';
    return count;
}

static bool is_comment(const wf_csv *csv)
{
    return csv->cells.items[0].text[0] == '#' && filled_cells(csv) == 1;
}

/* Reads up to the first record that has several cells, and says how many are known titles. What stands alone
 * above it is a heading or a comment, unless the table needs no more than names. */
static size_t seek_header(wf_table *table, char delimiter)
{
    wf_csv *csv = &table->csv;
    size_t mark = starts_with(&table->bytes, "\xEF\xBB\xBF") ? 3 : 0;
    wf_csv_free(csv);
    wf_csv_begin(csv, (const char *)table->bytes.items + mark, table->bytes.count - mark, delimiter);
    for (int row = 0; row <= MOST_TITLE_ROWS; row++) {
        wf_csv_result result = wf_csv_next(csv);
        if (!wf_had_memory(table->findings, result != WF_CSV_NO_MEMORY) || result != WF_CSV_RECORD)
            return 0;
        size_t score = wf_header_score(table->def, csv);
        if ((filled_cells(csv) > 1 || (score > 0 && table->def->names_suffice)) &&
            (score > 0 || csv->cells.items[0].text[0] != '#'))
            return score;
    }
    return 0;
}

static void explain_lack_of_header(wf_table *table)
{
    size_t mark = starts_with(&table->bytes, "\xEF\xBB\xBF") ? 3 : 0, length = table->bytes.count - mark;
    wf_trim((const char *)table->bytes.items + mark, &length);
    if (length == 0) {
        wf_report(table->findings, WF_REMARK, (wf_where){table->file, 0, 0, NULL}, "the table is empty");
        table->ended = true;
        return;
    }
    const wf_field *fields = table->def->schema->fields;
    wf_error reason;
    wf_error_set(&reason,
                 "the first row must hold the columns' titles, such as \"%s\" and \"%s\", split by commas, "
                 "semicolons or tabs",
                 wf_field_title(&fields[0]), wf_field_title(&fields[1]));
    abandon(table, 1, reason.message);
}

/* The delimiter is the one under which most titles are known. */
static void read_header(wf_table *table)
{
    size_t best_score = 0;
    char best = ',';
    for (const char *delimiter = ",;\t"; *delimiter; delimiter++) {
        size_t score = seek_header(table, *delimiter);
        if (score > best_score) {
            best_score = score;
            best = *delimiter;
        }
    }
    if (seek_header(table, best) == 0)
        explain_lack_of_header(table);
    else
        wf_header_read(&table->header, table->def, &table->csv, table->file, table->findings);
    table->incomplete |= !table->ended && table->header.column_of[WF_NAME_FIELD] == WF_NONE;
}

void wf_table_begin(wf_table *table)
{
    const char *reason = why_unreadable(&table->bytes);
    if (reason)
        abandon(table, 0, reason);
    else
        read_header(table);
}

void wf_table_open(wf_table *table, const wf_table_def *def, const wf_folder *folder, const char *file,
                   wf_findings *findings)
{
    *table = (wf_table){.def = def, .file = file, .findings = findings};
    wf_error problem;
    wf_status status = wf_folder_read(folder, file, &table->bytes, &problem);
    wf_had_memory(findings, status != WF_NO_MEMORY);
    if (status == WF_OK)
        wf_table_begin(table);
    else
        abandon(table, 0, problem.message);
}

/* No build may go on from here, since nobody can tell where the rows begin and end. */
static void report_bad_quote(wf_table *table)
{
    size_t column = table->csv.cells.count;
    const char *title = column < table->header.columns.count ? table->header.columns.items[column].title : NULL;
    wf_report(table->findings, WF_FATAL, (wf_where){table->file, table->csv.cell_line, (uint32_t)column + 1, title},
              "the quote that opens this cell does not close at its end; write a quote inside quotes as \"\"");
    table->incomplete = true;
    if (++table->bad_quotes == MOST_BAD_QUOTES)
        abandon(table, table->csv.line, "too many broken quotes; the rest of the table was not read");
}

static void check_width(wf_table *table)
{
    const wf_csv *csv = &table->csv;
    size_t width = table->header.columns.count, used = csv->cells.count;
    while (used > width && !csv->cells.items[used - 1].text[0])
        used--;
    while (used < width && table->header.columns.items[width - 1].use == WF_COLUMN_UNTITLED)
        width--;
    if (used > width) {
        wf_report(table->findings, WF_BAD_ROW, (wf_where){table->file, table->line, (uint32_t)width + 1, NULL},
                  "the row has %zu cells but the header has %zu; put quotes round a cell that holds a %s", used, width,
                  csv->delimiter == ','   ? "comma"
                  : csv->delimiter == ';' ? "semicolon"
                                          : "tab");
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
    for (uint32_t i = 0; i < table->csv.cells.count && i < table->header.columns.count; i++) {
        const wf_cell *cell = &table->csv.cells.items[i];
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
    table->line = table->csv.cells.items[0].line;
    table->bad = table->shifted = false;
    table->unread = 0;
    if (table->rows++ == table->def->schema->most_rows) {
        wf_error reason;
        wf_error_set(&reason, "a world may have at most %u %s", table->def->schema->most_rows,
                     table->def->schema->name);
        abandon(table, table->line, reason.message);
        return false;
    }
    check_width(table);
    if (!table->shifted)
        check_unread_columns(table);
    return true;
}

bool wf_table_next(wf_table *table)
{
    while (!table->ended && !table->findings->out_of_memory) {
        wf_csv_result result = wf_csv_next(&table->csv);
        if (result == WF_CSV_RECORD && !is_comment(&table->csv))
            return begin_row(table);
        if (result == WF_CSV_BAD_QUOTE)
            report_bad_quote(table);
        else if (result == WF_CSV_TOO_WIDE)
            abandon(table, table->csv.cell_line, "the row has too many cells");
        else if (result == WF_CSV_END)
            table->ended = true;
        wf_had_memory(table->findings, result != WF_CSV_NO_MEMORY);
    }
    return false;
}

static const wf_cell *cell_of(const wf_table *table, uint32_t field)
{
    static const wf_cell absent = {"", "", 0};
    uint32_t column = table->header.column_of[field];
    return column < table->csv.cells.count ? &table->csv.cells.items[column] : &absent;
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
    if (verdict != WF_REMARK)
        mark_unread(table, field);
}

static void parse_field(wf_table *table, uint32_t index, wf_any_def *row, wf_arena *arena)
{
    const wf_field *field = &table->def->schema->fields[index];
    const wf_cell *cell = cell_of(table, index);
    bool verbatim = field->type == WF_FIELD_TEXT && *cell->raw &&
                    !table->header.columns.items[table->header.column_of[index]].padded;
    const char *text = verbatim ? cell->raw : cell->text;
    if (!wf_utf8_valid(text, strlen(text))) {
        wf_table_report(table, WF_BAD_ROW, index, "%s is not UTF-8; save the table as \"CSV UTF-8\"",
                        wf_quote(text).text);
    } else if (table->header.missing >> index & 1) {
        mark_unread(table, index); /* the cause has been reported */
    } else if (!*text && wf_field_required(table->def, index)) {
        wf_table_report(table, WF_BAD_ROW, index, "the cell is empty, and needs a value");
    } else if (*text && wf_field_is_index(field)) {
        WF_FIELD_IN(row, field, uint32_t) = 0;
    } else if (*text) {
        wf_error problem;
        wf_status status = wf_cell_parse(field, text, row, arena, &problem);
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
    wf_csv_free(&table->csv);
    wf_names_free(&table->names);
}
