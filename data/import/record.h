/* A row of a table, whatever kind of file it came from. */
#ifndef WF_IMPORT_RECORD_H
#define WF_IMPORT_RECORD_H

#include "core/array.h"

enum { WF_MAX_COLUMNS = 16384 }; /* as many as a spreadsheet has */

/* Only a workbook has any but the first. */
typedef enum wf_cell_kind {
    WF_CELL_TEXT,
    WF_CELL_NUMBER, /* written with a point */
    WF_CELL_DATE,
    WF_CELL_ERROR,
    WF_CELL_UNCALCULATED /* a formula that was saved without its result */
} wf_cell_kind;

typedef struct wf_cell {
    const char *raw;  /* as written, less its quotes */
    const char *text; /* trimmed; the same pointer if there was nothing to trim */
    uint32_t line;
    wf_cell_kind kind;
} wf_cell;

typedef WF_ARRAY(wf_cell) wf_record;

#endif
