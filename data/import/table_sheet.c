#include "data/import/table_sheet.h"

#include <string.h>

#include "core/error.h"
#include "core/text.h"
#include "data/import/unicode.h"

bool wf_sheet_is_called(const char *sheet, const char *table)
{
    const wf_folded name = wf_fold_title(sheet);
    const size_t length = strlen(table);
    return strncmp(name.text, table, length) == 0 && (!name.text[length] || strcmp(name.text + length, "csv") == 0);
}

static wf_status read_only_sheet(wf_sheet *sheet, wf_workbook *workbook, const char *table, wf_error *error)
{
    const char *first = NULL;
    for (size_t i = 0; i < workbook->sheets.count; i++) {
        const char *name = workbook->sheets.items[i].name;
        wf_sheet next;
        wf_status status = wf_sheet_read(&next, workbook, i, error);
        if (status == WF_OK && next.cells.count > 0 && !first) {
            first = name;
            *sheet = next;
            continue;
        }
        if (status == WF_OK && next.cells.count > 0)
            status = wf_fail(error, WF_BAD_SOURCE, "the sheets %s and %s both hold something; call the table's \"%s\"",
                             wf_quote(first).text, wf_quote(name).text, table);
        wf_sheet_free(&next);
        WF_TRY(status);
    }
    return WF_OK;
}

static wf_status read_chosen_sheet(wf_sheet *sheet, wf_workbook *workbook, const char *table, wf_error *error)
{
    const wf_sheet_entry *sheets = workbook->sheets.items;
    size_t chosen = SIZE_MAX;
    for (size_t i = 0; i < workbook->sheets.count; i++) {
        if (!wf_sheet_is_called(sheets[i].name, table))
            continue;
        if (chosen != SIZE_MAX)
            return wf_fail(error, WF_BAD_SOURCE, "the workbook has the sheets %s and %s; keep only one",
                           wf_quote(sheets[chosen].name).text, wf_quote(sheets[i].name).text);
        chosen = i;
    }
    return chosen == SIZE_MAX ? read_only_sheet(sheet, workbook, table, error)
                              : wf_sheet_read(sheet, workbook, chosen, error);
}

wf_status wf_sheet_read_table(wf_sheet *sheet, const wf_bytes *file, const char *table, wf_error *error)
{
    *sheet = (wf_sheet){0};
    wf_workbook workbook;
    wf_status status = wf_workbook_open(&workbook, file, error);
    if (status == WF_OK)
        status = read_chosen_sheet(sheet, &workbook, table, error);
    wf_workbook_free(&workbook);
    return status;
}
