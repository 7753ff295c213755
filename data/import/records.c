#include "data/import/records.h"

#include <string.h>

void wf_records_begin(wf_records *records, const wf_sheet *sheet, const wf_bytes *text, char delimiter)
{
    wf_records_free(records);
    *records = (wf_records){.sheet = sheet};
    wf_csv_begin(&records->csv, (const char *)text->items, text->count, delimiter);
}

static wf_csv_result next_in_sheet(wf_records *records)
{
    const wf_sheet *sheet = records->sheet;
    wf_record *cells = &records->csv.cells;
    if (records->next == sheet->cells.count)
        return WF_CSV_END;
    const uint32_t line = sheet->cells.items[records->next].cell.line;
    cells->count = 0;
    wf_arena_reset(&records->csv.memory);
    for (; records->next < sheet->cells.count && sheet->cells.items[records->next].cell.line == line; records->next++) {
        const wf_sheet_cell *found = &sheet->cells.items[records->next];
        if (!wf_array_reserve(cells, found->column + 1))
            return WF_CSV_NO_MEMORY;
        while (cells->count <= found->column)
            cells->items[cells->count++] = (wf_cell){"", "", line, WF_CELL_TEXT};
        cells->items[found->column] = found->cell;
    }
    return WF_CSV_RECORD;
}

wf_csv_result wf_records_next(wf_records *records)
{
    return records->sheet ? next_in_sheet(records) : wf_csv_next(&records->csv);
}

void wf_records_free(wf_records *records)
{
    wf_csv_free(&records->csv);
}

size_t wf_record_filled(const wf_record *record)
{
    size_t count = 0;
    for (size_t i = 0; i < record->count; i++)
        count += record->items[i].text[0] != '\0';
    return count;
}

bool wf_record_is_comment(const wf_record *record)
{
    const char *first = record->items[0].text;
    const size_t mark = *first == '#' ? 1 : strncmp(first, "＃", strlen("＃")) == 0 ? strlen("＃") : 0;
    if (mark == 0 || record->items[0].kind != WF_CELL_TEXT)
        return false;
    return !first[mark] || first[mark] == ' ' || first[mark] == '#' || wf_record_filled(record) == 1;
}
