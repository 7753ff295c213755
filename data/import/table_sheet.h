/* Which sheet of a workbook is a table. */
#ifndef WF_IMPORT_TABLE_SHEET_H
#define WF_IMPORT_TABLE_SHEET_H

#include "data/import/xlsx/workbook.h"

/* In any case, and with or without the ".csv" that a spreadsheet keeps from a file that it took in. */
bool wf_sheet_is_called(const char *sheet, const char *table);

/* Reads the sheet that is called after the table, or else the only one that holds anything. */
wf_status wf_sheet_read_table(wf_sheet *sheet, const wf_bytes *file, const char *table, wf_error *error);

#endif
