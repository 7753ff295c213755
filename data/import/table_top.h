/* The top of a table: its delimiter, and which row is its header. */
#ifndef WF_IMPORT_TABLE_TOP_H
#define WF_IMPORT_TABLE_TOP_H

#include "data/import/table.h"

/* Leaves the header as the row in hand. Otherwise it reports why there is none, and ends the table. */
bool wf_table_find_header(wf_table *table);

#endif
