/* Splits delimited text into records, one at a time, knowing the line on which each cell begins. */
#ifndef WF_IMPORT_CSV_H
#define WF_IMPORT_CSV_H

#include <csv.h>

#include "core/arena.h"
#include "data/import/record.h"

typedef enum wf_csv_result {
    WF_CSV_RECORD,
    WF_CSV_END,
    WF_CSV_BAD_QUOTE, /* in the cell after the last; reading goes on from the line after `cell_line` */
    WF_CSV_TOO_WIDE,
    WF_CSV_NO_MEMORY
} wf_csv_result;

typedef struct wf_csv {
    wf_record cells;    /* of the latest record */
    uint32_t cell_line; /* where the cell being read began */
    const char *text;
    size_t size, at, cell_at;
    uint32_t line;
    char delimiter;
    bool between_cells, record_ended, out_of_memory;
    struct csv_parser parser;
    wf_arena memory;
} wf_csv;

/* Borrows the text, which holds no NUL. */
void wf_csv_begin(wf_csv *csv, const char *text, size_t size, char delimiter);

/* Skips records in which every cell is empty. */
wf_csv_result wf_csv_next(wf_csv *csv);

void wf_csv_free(wf_csv *csv);

#endif
