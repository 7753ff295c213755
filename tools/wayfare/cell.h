/* CSV that a spreadsheet will show, and not run. */
#ifndef WF_TOOLS_CELL_H
#define WF_TOOLS_CELL_H

#include <stdio.h>

/* In quotes, and after an apostrophe if it could be taken for a formula. */
void wf_write_text_cell(FILE *out, const char *text);

#endif
