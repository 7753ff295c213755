#include "data/import/typed_text.h"

#include <string.h>
#include <strings.h>

#include "core/text.h"
#include "data/import/unicode.h"

#define RETYPE "format the column as Text, and type it again"

/* ="001-1" is how a CSV file keeps a spreadsheet from making a date of it. */
static const char *unwrap_formula(const char *text, wf_arena *arena)
{
    const size_t length = strlen(text);
    const bool wrapped = length > 2 && strncmp(text, "=\"", 2) == 0 && strchr(text + 2, '"') == text + length - 1;
    return wrapped ? wf_arena_text(arena, text + 2, length - 3) : text;
}

static void tidy_cell(wf_table *table, uint32_t index, wf_cell *cell)
{
    const wf_schema *schema = table->def->schema;
    const wf_field_type type = schema->fields[index].type;
    wf_arena *arena = &table->records.csv.memory;
    const char *text = unwrap_formula(cell->text, arena);
    if (text && type == WF_FIELD_FORMULA)
        text = wf_narrow_condition(text, arena);
    if (text && type == WF_FIELD_LIST)
        text = wf_narrow_list(text, arena);
    /* The fields that are not stored are paths, like the map's, and a path must stay as the disk has it. */
    const bool is_path = type == WF_FIELD_MAP || index >= schema->stored_count;
    const char *composed = text && !is_path ? wf_compose(text, arena) : text;
    if (!wf_had_memory(table->findings, composed != NULL))
        return;
    cell->text = composed;
    if (composed != text && !table->told_of_composing) {
        wf_table_report(table, WF_ASIDE, index, "%s is kept in Unicode's composed form (NFC), as all names are",
                        wf_quote(composed).text);
        table->told_of_composing = true;
    }
}

/* "#ferry" may be a name, or a row that someone meant to switch off. */
static void doubt_comment(wf_table *table)
{
    const wf_schema *schema = table->def->schema;
    for (uint32_t i = 0; i < schema->field_count; i++)
        if (table->header.column_of[i] == 0 && schema->fields[i].takes_colours)
            return;
    const wf_cell *first = table->records.csv.cells.items;
    if (first->text[0] == '#' && first->kind == WF_CELL_TEXT && !table->def->shared)
        wf_report(table->findings, WF_REMARK, (wf_where){table->file, table->line, 1, NULL},
                  "the row is read, though it begins with #; to make it a comment, put a space after the #");
}

void wf_table_tidy_row(wf_table *table)
{
    const wf_schema *schema = table->def->schema;
    wf_record *record = &table->records.csv.cells;
    doubt_comment(table);
    for (uint32_t i = 0; i < schema->field_count; i++)
        if (table->header.column_of[i] < record->count && schema->fields[i].type != WF_FIELD_TEXT)
            tidy_cell(table, i, &record->items[table->header.column_of[i]]);
}

static bool is_formula_error(const char *text)
{
    static const char *const errors[] = {"#N/A", "#REF!", "#NAME?", "#VALUE!", "#DIV/0!", "#NUM!", "#NULL!", "#SPILL!"};
    for (size_t i = 0; *text == '#' && i < WF_COUNT_OF(errors); i++)
        if (strcmp(text, errors[i]) == 0)
            return true;
    return false;
}

const char *wf_why_spoilt(const wf_field *field, const wf_cell *cell)
{
    if (cell->kind == WF_CELL_DATE)
        return wf_field_is_text(field) || wf_field_is_index(field)
                   ? "the spreadsheet has made a date or time of this cell; " RETYPE
                   : "the spreadsheet has made a date or time of this cell; format it as a Number, and type it again";
    if (cell->kind == WF_CELL_UNCALCULATED)
        return "the formula was saved without its result; open the workbook in a spreadsheet, and save it";
    if (cell->kind == WF_CELL_ERROR || (field->type != WF_FIELD_TEXT && is_formula_error(cell->text)))
        return "the cell holds a formula's error, such as #REF! or #N/A, in place of a value; mend the formula";
    return NULL;
}

/* Such as 1-Jan, Jan-01, 1月1日 and 1/1/2001. */
const char *wf_date_hint(const char *name)
{
    static const char *const months[] = {"jan", "feb", "mar", "apr", "may", "jun", "jul",
                                         "aug", "sep", "oct", "nov", "dec", "月"};
    static const char *const numeric = "0123456789-/. ";
    const char *word = name + strspn(name, numeric);
    bool is_date = !*word && strchr(name, '/') != strrchr(name, '/');
    for (size_t i = 0; i < WF_COUNT_OF(months) && strpbrk(name, "0123456789"); i++) {
        if (strncasecmp(word, months[i], strlen(months[i])) != 0)
            continue;
        const char *rest = word + strlen(months[i]);
        rest += strspn(rest, numeric);
        is_date |= !*rest || strcmp(rest, "日") == 0;
    }
    return is_date ? "; if a spreadsheet has made a date of the name, " RETYPE : "";
}
