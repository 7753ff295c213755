/* Which decimal mark a table's number has, where it reads both ways. */
#ifndef WF_IMPORT_TABLE_MARKS_H
#define WF_IMPORT_TABLE_MARKS_H

#include "data/import/table.h"

/* Goes by the table's other numbers, then by what the field allows. False, with a report, if that leaves a doubt. */
bool wf_table_settle_mark(wf_table *table, uint32_t field, const wf_cell *cell, wf_decimal_mark *mark);

#endif
