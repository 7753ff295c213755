#include "data/import/table_doubts.h"

#include <string.h>

const char *wf_delimiter_name(const wf_table *table)
{
    const char delimiter = table->records.csv.delimiter;
    return delimiter == ',' ? "comma" : delimiter == ';' ? "semicolon" : delimiter == '\t' ? "tab" : "delimiter";
}

/* Some programs end every row with a delimiter. Where only some rows have one too many, a cell such as 1,5 has split in
 * two, and pushed an empty one over the end. */
static void doubt_overhang(wf_table *table, size_t used)
{
    const size_t count = table->records.csv.cells.count, width = table->header.columns.count;
    if (count == width)
        table->exact_line = table->line;
    else if (count > width && used <= width)
        table->long_line = table->line;
    if (!table->long_line || !table->exact_line)
        return;
    wf_report(table->findings, WF_REMARK, (wf_where){table->file, table->long_line, 0, NULL},
              "the row has more cells than the header and line %u, so its values may have slipped to the right; put "
              "quotes round a cell that holds a %s, or remove the spare cell",
              table->exact_line, wf_delimiter_name(table));
    table->long_line = 0;
}

static bool holds_a_row(const char *text, char delimiter, size_t width)
{
    for (const char *at = strpbrk(text, "\r\n"); at && *at;) {
        size_t cells = 1;
        for (at++; *at && *at != '\r' && *at != '\n'; at++)
            cells += *at == delimiter;
        if (cells == width)
            return true;
    }
    return false;
}

/* A quote that was left open is closed by the next stray one, and all between is one sound cell. */
static void doubt_quotes(const wf_table *table)
{
    enum { LEAST_TELLING_WIDTH = 4 };
    const wf_csv *csv = &table->records.csv;
    const size_t width = table->header.columns.count;
    for (uint32_t i = 0; width >= LEAST_TELLING_WIDTH && i < width && i < csv->cells.count; i++)
        if (holds_a_row(csv->cells.items[i].text, csv->delimiter, width))
            wf_report(table->findings, WF_REMARK,
                      (wf_where){table->file, csv->cells.items[i].line, i + 1, table->header.columns.items[i].title},
                      "a line inside this cell's quotes looks like a row, but is read as its text; close the quote "
                      "if it was left open");
}

void wf_table_doubt_cells(wf_table *table, size_t used)
{
    doubt_overhang(table, used);
    doubt_quotes(table);
}
