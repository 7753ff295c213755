/* What keyboards and spreadsheets do to the text of a cell. */
#ifndef WF_IMPORT_TYPED_TEXT_H
#define WF_IMPORT_TYPED_TEXT_H

#include "data/import/table.h"

/* Gives the names, lists and conditions of the row in hand their one spelling. */
void wf_table_tidy_row(wf_table *table);

/* Why the cell no longer holds what was typed in it, or NULL. */
const char *wf_why_spoilt(const wf_field *field, const wf_cell *cell);

/* For the end of a message about an unknown name: advice if it looks like a date, and otherwise "". */
const char *wf_date_hint(const char *name);

#endif
