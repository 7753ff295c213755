#include "data/import/table_top.h"

#include <string.h>
#include <strings.h>

enum { MOST_TITLE_ROWS = 20 };

typedef struct header_guess {
    size_t score; /* known titles */
    int row;      /* among those that are not empty */
    size_t filled;
    char delimiter;
} header_guess;

/* The first row that is mostly titles, or else the one with most. A lone cell is a heading, unless the table needs no
 * more than names. */
static header_guess guess_header(wf_table *table, char delimiter)
{
    const wf_record *record = &table->records.csv.cells;
    header_guess best = {.delimiter = delimiter};
    wf_table_rewind(table, &table->records, delimiter);
    for (int row = 0; row <= MOST_TITLE_ROWS; row++) {
        const wf_csv_result result = wf_records_next(&table->records);
        if (!wf_had_memory(table->findings, result != WF_CSV_NO_MEMORY) || result == WF_CSV_END ||
            result == WF_CSV_TOO_WIDE)
            break;
        if (result != WF_CSV_RECORD)
            continue;
        const size_t score = wf_header_score(table->def, record), filled = wf_record_filled(record);
        if (score > best.score && (filled > 1 || table->def->names_suffice))
            best = (header_guess){score, row, filled, delimiter};
        if (best.row == row && filled > 1 && 2 * score > filled && record->items[0].text[0] != '#')
            break;
    }
    return best;
}

/* What a first line such as "sep=|" names, or else a comma. */
static char stated_delimiter(const wf_bytes *text)
{
    const size_t quote = text->count > 0 && text->items[0] == '"', at = quote + strlen("sep=");
    if (text->count <= at || strncasecmp((const char *)text->items + quote, "sep=", at - quote) != 0)
        return ',';
    return (char)(text->items[at] >= 0x80 || strchr("\"\r\n", text->items[at]) ? ',' : text->items[at]);
}

/* The delimiter is the one under which most titles are known. */
static header_guess best_header(wf_table *table)
{
    header_guess best = guess_header(table, stated_delimiter(&table->bytes));
    for (const char *delimiter = table->is_sheet ? "" : ",;\t"; *delimiter; delimiter++) {
        const header_guess other = *delimiter == best.delimiter ? best : guess_header(table, *delimiter);
        if (other.score > best.score)
            best = other;
    }
    return best;
}

static void explain_lack_of_header(wf_table *table)
{
    wf_table_rewind(table, &table->records, ',');
    wf_csv_result result = wf_records_next(&table->records);
    const wf_record *record = &table->records.csv.cells;
    const uint32_t line = result == WF_CSV_RECORD ? record->items[0].line : 1;
    const bool wide = result == WF_CSV_RECORD && !table->is_sheet &&
                      (strstr(record->items[0].text, "，") || strstr(record->items[0].text, "；"));
    const wf_field *fields = table->def->schema->fields;
    table->ended = true;
    table->incomplete = result != WF_CSV_END;
    if (result == WF_CSV_END)
        wf_report(table->findings, WF_REMARK, wf_whole_file(table->file), "the table is empty");
    else
        wf_report(table->findings, WF_FATAL, (wf_where){table->file, line, 0, NULL},
                  "the first row must hold the columns' titles, such as \"%s\" and \"%s\"%s%s",
                  wf_field_title(&fields[0]), wf_field_title(&fields[1]),
                  table->is_sheet ? "" : ", split by commas, semicolons or tabs",
                  wide ? "; full-width ones do not split cells" : "");
}

/* Sorting a sheet can carry its header down among the rows, and those above it must not be lost in silence. */
static void judge_heading(wf_table *table, const header_guess *header)
{
    const wf_record *record = &table->records.csv.cells;
    const size_t filled = wf_record_filled(record);
    if (filled < 2 || record->items[0].text[0] == '#')
        return;
    bool has_number = false;
    for (size_t i = 0; i < record->count; i++) {
        const wf_numeral numeral = wf_numeral_read(record->items[i].text);
        has_number |= numeral.valid[WF_DECIMAL_POINT] || numeral.valid[WF_DECIMAL_COMMA];
    }
    const bool is_data = has_number && (filled > 3 || filled >= header->filled);
    wf_report(table->findings, is_data ? WF_FATAL : WF_REMARK, (wf_where){table->file, record->items[0].line, 0, NULL},
              is_data ? "the row looks like data, but stands above the header; move it, or begin it with \"# \""
                      : "the row stands above the header, so it is ignored; begin it with \"# \" if that is right");
}

bool wf_table_find_header(wf_table *table)
{
    const header_guess header = best_header(table);
    if (header.score == 0) {
        explain_lack_of_header(table);
        return false;
    }
    wf_table_rewind(table, &table->records, header.delimiter);
    for (int row = 0; row < header.row; row++)
        if (wf_records_next(&table->records) == WF_CSV_RECORD)
            judge_heading(table, &header);
    table->ended = !wf_had_memory(table->findings, wf_records_next(&table->records) == WF_CSV_RECORD);
    return !table->ended;
}
