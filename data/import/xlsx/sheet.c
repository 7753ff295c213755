/* The cells of one sheet. */
#include <math.h>
#include <stdio.h>

#include "core/error.h"
#include "core/text.h"
#include "data/import/xlsx/parts.h"
#include "tables/decimal.h"

/* A few bytes can name a far column or a long shared string, so what they come to is limited too. */
enum { MOST_ROWS = 1 << 20, MOST_CELLS = 32 << 20, MOST_TEXT = 512 << 20 };

typedef enum stored_type {
    STORED_NUMBER,
    STORED_SHARED,
    STORED_TEXT,
    STORED_FLAG,
    STORED_ERROR,
    STORED_DATE
} stored_type;

typedef struct cell_address {
    uint32_t row, column; /* both from 1 */
} cell_address;

typedef struct sheet_reader {
    wf_sheet *sheet;
    wf_record strings;
    wf_xlsx_styles styles;
    uint64_t cells, text_bytes; /* so far; the empty cells left of a filled one count */
    size_t own_cells;           /* those that are not copies from a merged one */
    cell_address last_kept;

    /* The cell in hand: */
    cell_address at;
    stored_type type;
    wf_xlsx_style style;
    bool in_cell, is_formula;
    wf_xlsx_text text;
} sheet_reader;

/* Such as "AB12". Returns what follows it, or NULL. */
static const char *read_address(const char *text, cell_address *address)
{
    *address = (cell_address){0, 0};
    for (; *text >= 'A' && *text <= 'Z' && address->column <= WF_MAX_COLUMNS; text++)
        address->column = 26 * address->column + (uint32_t)(*text - 'A' + 1);
    for (; *text >= '0' && *text <= '9' && address->row <= MOST_ROWS; text++)
        address->row = 10 * address->row + (uint32_t)(*text - '0');
    return address->row > 0 && address->row <= MOST_ROWS && address->column <= WF_MAX_COLUMNS ? text : NULL;
}

static wf_status refuse_address(const char *text, wf_error *error)
{
    return wf_fail(error, WF_BAD_SOURCE, "%s is no address in a sheet", wf_quote(text).text);
}

static wf_status keep_cell(sheet_reader *self, wf_cell cell, cell_address at, uint32_t cells, wf_error *error)
{
    self->cells += cells;
    self->text_bytes += strlen(cell.raw);
    if (self->cells > MOST_CELLS || self->text_bytes > MOST_TEXT)
        return wf_fail(error, WF_BAD_SOURCE, "the sheet passes the limit of %d cells or %d MiB of text at row %u",
                       MOST_CELLS, MOST_TEXT >> 20, at.row);
    cell.line = at.row;
    return wf_array_push(&self->sheet->cells, (wf_sheet_cell){cell, at.column - 1}) ? WF_OK : wf_fail_memory(error);
}

static stored_type type_named(const char *name)
{
    static const char *const names[] = {[STORED_NUMBER] = "n", [STORED_SHARED] = "s", [STORED_TEXT] = "str",
                                        [STORED_FLAG] = "b",   [STORED_ERROR] = "e",  [STORED_DATE] = "d"};
    for (stored_type type = 0; type < WF_COUNT_OF(names); type++)
        if (strcmp(name ? name : "n", names[type]) == 0)
            return type;
    return STORED_TEXT;
}

static wf_status begin_sheet_cell(sheet_reader *self, const wf_xml_element *element, wf_error *error)
{
    const char *address = wf_xml_attribute(element, "r"), *style = wf_xml_attribute(element, "s");
    self->at.column++;
    if ((address && !read_address(address, &self->at)) || self->at.column - 1 >= WF_MAX_COLUMNS ||
        self->at.row - 1 >= MOST_ROWS)
        return refuse_address(address ? address : "", error);
    const size_t index = style ? strtoul(style, NULL, 10) : 0;
    self->style = index < self->styles.count ? self->styles.items[index] : (wf_xlsx_style){0};
    self->type = type_named(wf_xml_attribute(element, "t"));
    self->in_cell = true;
    self->is_formula = false;
    return WF_OK;
}

/* A typed number keeps its exact value. A formula's is cut to the 15 digits that the spreadsheet shows, so that
 * 0.1 + 0.2 is 0.3. */
static wf_status spell_number(sheet_reader *self, wf_cell *cell, wf_error *error)
{
    double value = 0;
    if (!wf_decimal_parse(cell->text, strlen(cell->text), '.', &value))
        return WF_OK;
    char text[64];
    const int padding = value == floor(value) ? self->style.digits : 0;
    (void)snprintf(text, sizeof text, "%0*.15g", padding, value);
    cell->kind = self->style.is_date ? WF_CELL_DATE : WF_CELL_NUMBER;
    if (strcmp(text, cell->raw) != 0 && (self->is_formula || strtod(text, NULL) == value))
        cell->raw = cell->text = wf_arena_text(&self->sheet->text, text, strlen(text));
    return cell->text ? WF_OK : wf_fail_memory(error);
}

static wf_status interpret_cell(sheet_reader *self, wf_cell *cell, wf_error *error)
{
    if (!*cell->text) {
        if (self->is_formula && self->type != STORED_TEXT)
            *cell = (wf_cell){"=", "=", 0, WF_CELL_UNCALCULATED};
    } else if (self->type == STORED_SHARED) {
        char *end = NULL;
        const size_t index = strtoul(cell->text, &end, 10);
        if (*end || index >= self->strings.count)
            return wf_fail(error, WF_BAD_SOURCE, "row %u names a string that the workbook lacks", self->at.row);
        *cell = self->strings.items[index];
    } else if (self->type == STORED_FLAG) {
        cell->raw = cell->text = strchr("0f", *cell->text) ? "FALSE" : "TRUE";
    } else if (self->type == STORED_NUMBER) {
        return spell_number(self, cell, error);
    } else if (self->type != STORED_TEXT) {
        cell->kind = self->type == STORED_DATE ? WF_CELL_DATE : WF_CELL_ERROR;
    }
    return WF_OK;
}

static wf_status end_sheet_cell(sheet_reader *self, wf_error *error)
{
    const cell_address at = self->at, last = self->last_kept;
    wf_cell cell = {0};
    self->in_cell = false;
    WF_TRY(wf_xlsx_text_take(&self->text, &self->sheet->text, &cell, error));
    WF_TRY(interpret_cell(self, &cell, error));
    if (!*cell.text)
        return WF_OK;
    if (at.row < last.row || (at.row == last.row && at.column <= last.column) ||
        self->own_cells < self->sheet->cells.count)
        return wf_fail(error, WF_BAD_SOURCE, "the cells are out of order at row %u", at.row);
    self->last_kept = at;
    self->own_cells++;
    return keep_cell(self, cell, at, at.column - (at.row == last.row ? last.column : 0), error);
}

static int by_address(const void *left, const void *right)
{
    const wf_sheet_cell *a = left, *b = right;
    if (a->cell.line != b->cell.line)
        return a->cell.line < b->cell.line ? -1 : 1;
    return (a->column > b->column) - (a->column < b->column);
}

static const wf_sheet_cell *own_cell_at(const sheet_reader *self, cell_address at)
{
    const wf_sheet_cell key = {.cell.line = at.row, .column = at.column - 1};
    return self->own_cells ? bsearch(&key, self->sheet->cells.items, self->own_cells, sizeof key, by_address) : NULL;
}

/* A cell that is merged down over several rows is seen to hold for them all, but is stored only in the first. */
static wf_status fill_merged(sheet_reader *self, const char *range, wf_error *error)
{
    cell_address first, last;
    const char *rest = read_address(range, &first);
    if (!rest || first.column == 0 || (*rest && !read_address(rest + 1, &last)))
        return refuse_address(range, error);
    const wf_sheet_cell *top = *rest ? own_cell_at(self, first) : NULL;
    if (!top)
        return WF_OK;
    const wf_cell cell = top->cell;
    while (first.row++ < last.row) {
        self->cells++;
        if (self->cells > MOST_CELLS || !own_cell_at(self, first))
            WF_TRY(keep_cell(self, cell, first, first.column, error));
    }
    return WF_OK;
}

static wf_status begin_in_sheet(void *context, const wf_xml_element *element, wf_error *error)
{
    sheet_reader *self = context;
    if (self->in_cell) {
        self->is_formula |= wf_xlsx_is(element, "f");
        wf_xlsx_text_follow(&self->text, element, true);
    } else if (element->depth == 3 && wf_xlsx_is(element, "c")) {
        return begin_sheet_cell(self, element, error);
    } else if (element->depth == 2 && wf_xlsx_is(element, "row")) {
        const char *number = wf_xml_attribute(element, "r");
        self->at = (cell_address){self->at.row + 1, 0};
        if (number && !read_address(number, &self->at))
            return refuse_address(number, error);
    } else if (wf_xlsx_is(element, "mergeCell") && wf_xml_attribute(element, "ref")) {
        return fill_merged(self, wf_xml_attribute(element, "ref"), error);
    }
    return WF_OK;
}

static wf_status text_in_sheet(void *context, const char *piece, size_t length, wf_error *error)
{
    return wf_xlsx_text_add(&((sheet_reader *)context)->text, piece, length, error);
}

static wf_status end_in_sheet(void *context, const wf_xml_element *element, wf_error *error)
{
    sheet_reader *self = context;
    wf_xlsx_text_follow(&self->text, element, false);
    return self->in_cell && element->depth == 3 ? end_sheet_cell(self, error) : WF_OK;
}

wf_status wf_sheet_read(wf_sheet *sheet, wf_workbook *workbook, size_t index, wf_error *error)
{
    *sheet = (wf_sheet){0};
    sheet_reader self = {.sheet = sheet};
    const wf_xml_reader reader = {begin_in_sheet, end_in_sheet, text_in_sheet, &self};
    wf_status status = wf_xlsx_read_strings(workbook, &self.strings, &sheet->text, error);
    if (status == WF_OK)
        status = wf_xlsx_read_styles(workbook, &self.styles, error);
    if (status == WF_OK)
        status = wf_xlsx_read_part(workbook, workbook->sheets.items[index].part, &reader, error);
    if (status == WF_OK && sheet->cells.count > self.own_cells)
        qsort(sheet->cells.items, sheet->cells.count, sizeof *sheet->cells.items, by_address);
    wf_array_free(&self.strings);
    wf_array_free(&self.styles);
    wf_array_free(&self.text.bytes);
    return status;
}

void wf_sheet_free(wf_sheet *sheet)
{
    wf_array_free(&sheet->cells);
    wf_arena_free(&sheet->text);
}
