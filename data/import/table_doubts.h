/* Warnings about a row of text that is well formed, but may have been split where its writer did not mean. */
#ifndef WF_IMPORT_TABLE_DOUBTS_H
#define WF_IMPORT_TABLE_DOUBTS_H

#include "data/import/table.h"

/* `used` counts the cells of the row in hand, less the empty ones beyond the header's. */
void wf_table_doubt_cells(wf_table *table, size_t used);

/* Such as "comma". */
const char *wf_delimiter_name(const wf_table *table);

#endif
