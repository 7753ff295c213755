/* What people type in a cell, as a field's value. */
#ifndef WF_IMPORT_CELL_H
#define WF_IMPORT_CELL_H

#include "data/import/numeral.h"
#include "tables/schema.h"

/* For text, numbers and flags. Fails as wf_field_set_text does. `mark` decides a number that reads both ways. */
wf_status wf_cell_parse(const wf_field *field, const char *text, wf_decimal_mark mark, void *row, wf_arena *arena,
                        wf_error *error);

#endif
