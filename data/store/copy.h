/* Copying tables from one world file to another, inside the callers' transactions. */
#ifndef WF_STORE_COPY_H
#define WF_STORE_COPY_H

#include "data/store/database.h"

/* Adds every row, with the columns that the table has in `to`. */
wf_status wf_copy_table(wf_database *from, wf_database *to, const char *table, wf_error *error);

/* Replaces all that a build makes, and leaves the edits. */
wf_status wf_copy_built_tables(wf_database *from, wf_database *to, wf_error *error);

#endif
