/* A pass over the rows of delimited text or of a sheet. */
#ifndef WF_IMPORT_RECORDS_H
#define WF_IMPORT_RECORDS_H

#include "data/import/csv.h"
#include "data/import/xlsx/workbook.h"

typedef struct wf_records {
    wf_csv csv; /* its `cells` are the row in hand, for a sheet too */
    const wf_sheet *sheet;
    size_t next; /* of the sheet's cells */
} wf_records;

/* Starts, or starts again, a pass that is zeroed or used. It borrows the sheet or, if that is NULL, the text. */
void wf_records_begin(wf_records *records, const wf_sheet *sheet, const wf_bytes *text, char delimiter);

/* As wf_csv_next. */
wf_csv_result wf_records_next(wf_records *records);

void wf_records_free(wf_records *records);

size_t wf_record_filled(const wf_record *record);

/* "#" and a space begin a comment; so does "#" alone in a row that has nothing else, since colours begin so too. */
bool wf_record_is_comment(const wf_record *record);

#endif
