/* Which file of the source folder holds each table. */
#ifndef WF_IMPORT_TABLE_FILES_H
#define WF_IMPORT_TABLE_FILES_H

#include "data/import/findings.h"
#include "data/import/folder.h"

typedef struct wf_listed_sheet {
    const char *name;
    const char *file; /* such as "world.xlsx[Links]" */
} wf_listed_sheet;

typedef struct wf_table_files {
    const wf_folder *folder;
    wf_findings *findings;
    wf_arena *text; /* for the sheets' names */
    WF_ARRAY(wf_listed_sheet) sheets;
    bool has_unread_workbook;
} wf_table_files;

/* Lists the sheets of the folder's workbooks. Free `sheets` afterwards. */
void wf_table_files_survey(wf_table_files *files);

/* The file or sheet for a name such as "links.csv", in whichever form it was saved. If there is none, it reports what
 * may have been meant for it, and sets `meant` if something surely was. */
const char *wf_table_files_find(const wf_table_files *files, const char *name, bool *meant);

#endif
