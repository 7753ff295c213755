#include "data/import/table_marks.h"

#include <string.h>

#include "core/text.h"

static void note_marks(wf_table *table, const wf_record *record)
{
    const wf_schema *schema = table->def->schema;
    for (uint32_t i = 0; i < schema->field_count; i++) {
        const uint32_t column = table->header.column_of[i];
        if (wf_field_is_text(&schema->fields[i]) || wf_field_is_index(&schema->fields[i]) || column >= record->count ||
            record->items[column].kind != WF_CELL_TEXT)
            continue;
        const wf_numeral numeral = wf_numeral_read(record->items[column].text);
        for (wf_decimal_mark mark = 0; mark < WF_DECIMAL_MARKS; mark++)
            if (numeral.valid[mark] && !numeral.valid[!mark] && !table->marks.line_of[mark])
                table->marks.line_of[mark] = record->items[column].line;
    }
}

static void survey_marks(wf_table *table)
{
    wf_records pass = {0};
    wf_table_rewind(table, &pass, table->records.csv.delimiter);
    wf_csv_result result;
    for (int broken = 0; result = wf_records_next(&pass), result == WF_CSV_RECORD || result == WF_CSV_BAD_QUOTE;) {
        if (result == WF_CSV_BAD_QUOTE && ++broken == WF_MAX_BAD_QUOTES)
            break;
        if (result == WF_CSV_RECORD && pass.csv.cells.items[0].line > table->header_line &&
            !wf_record_is_comment(&pass.csv.cells))
            note_marks(table, &pass.csv.cells);
    }
    wf_had_memory(table->findings, result != WF_CSV_NO_MEMORY);
    wf_records_free(&pass);
    table->marks.surveyed = true;
}

static bool field_allows(const wf_field *field, double value)
{
    wf_any_def scratch;
    wf_field at_start = *field;
    at_start.offset = 0;
    return wf_field_set_number(&at_start, &scratch, value, NULL) == WF_OK;
}

bool wf_table_settle_mark(wf_table *table, uint32_t field, const wf_cell *cell, wf_decimal_mark *mark)
{
    *mark = WF_DECIMAL_POINT;
    if (cell->kind == WF_CELL_NUMBER || !cell->text[strspn(cell->text, "-0123456789")])
        return true;
    const wf_numeral numeral = wf_numeral_read(cell->text);
    const double by_point = numeral.value[WF_DECIMAL_POINT], by_comma = numeral.value[WF_DECIMAL_COMMA];
    if (!numeral.valid[WF_DECIMAL_POINT] || !numeral.valid[WF_DECIMAL_COMMA] || by_point == by_comma)
        return true;
    /* Semicolons are what spreadsheets use where the comma marks decimals, and a point there may mark thousands. */
    const bool has_point = fabs(by_point) < fabs(by_comma);
    const char delimiter = table->records.csv.delimiter;
    if (!table->marks.surveyed)
        survey_marks(table);
    const uint32_t point_line = table->marks.line_of[WF_DECIMAL_POINT];
    const uint32_t comma_line = table->marks.line_of[WF_DECIMAL_COMMA];
    if (has_point && (comma_line ? point_line && delimiter == ',' : point_line || delimiter != ';'))
        return true;
    const wf_field *def = &table->def->schema->fields[field];
    const bool point_fits = field_allows(def, by_point), comma_fits = field_allows(def, by_comma);
    if (point_fits != comma_fits || !point_fits) {
        *mark = comma_fits ? WF_DECIMAL_COMMA : WF_DECIMAL_POINT;
        /* A number that is wrong by the table's own convention is a mistake, not a sign of another convention. */
        if (!point_line == !comma_line)
            return true;
    }
    /* Where commas split the cells, points were not put in by a spreadsheet to mark thousands. */
    if (!point_line == !comma_line || (has_point && delimiter == ',')) {
        const double small = has_point ? by_point : by_comma, large = has_point ? by_comma : by_point;
        wf_table_report(table, WF_BAD_ROW, field,
                        "%s may have decimals or thousands, and the table's other numbers do not settle it; write "
                        "%.4f or %.0f",
                        wf_quote(cell->text).text, small, large);
        return false;
    }
    *mark = comma_line ? WF_DECIMAL_COMMA : WF_DECIMAL_POINT;
    if (!table->marks.told)
        wf_table_report(table, WF_ASIDE, field, "%s is read as %.15g, since line %u has a decimal %s",
                        wf_quote(cell->text).text, numeral.value[*mark], point_line + comma_line,
                        comma_line ? "comma" : "point");
    table->marks.told = true;
    return true;
}
