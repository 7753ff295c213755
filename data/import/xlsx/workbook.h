/* Excel workbooks (.xlsx), read from memory: the names of their sheets, and a sheet's cells. */
#ifndef WF_XLSX_WORKBOOK_H
#define WF_XLSX_WORKBOOK_H

#include "core/arena.h"
#include "data/import/record.h"
#include "wayfare.h"

typedef struct wf_sheet_cell {
    wf_cell cell;    /* its line is its row */
    uint32_t column; /* from 0 */
} wf_sheet_cell;

typedef struct wf_sheet {
    WF_ARRAY(wf_sheet_cell) cells; /* those that are not blank, row by row */
    wf_arena text;
} wf_sheet;

typedef struct wf_sheet_entry {
    const char *name, *part;
} wf_sheet_entry;

typedef struct wf_workbook {
    WF_ARRAY(wf_sheet_entry) sheets;
    const char *strings_part, *styles_part; /* NULL if it has none */
    struct zip *zip;
    uint64_t allowance; /* the bytes that may still be unpacked */
    wf_arena text;
} wf_workbook;

/* These fail with WF_BAD_SOURCE or WF_NO_MEMORY. Free what they fill even then. */

/* Borrows the file. */
wf_status wf_workbook_open(wf_workbook *workbook, const wf_bytes *file, wf_error *error);
void wf_workbook_free(wf_workbook *workbook);

/* The sheet outlives the workbook. */
wf_status wf_sheet_read(wf_sheet *sheet, wf_workbook *workbook, size_t index, wf_error *error);
void wf_sheet_free(wf_sheet *sheet);

#endif
