/* What the world file keeps only for people to read: where each row came from, and what its build warned of. No answer
 * depends on it, so an odd value is mended rather than refused. */
#ifndef WF_STORE_WARNINGS_H
#define WF_STORE_WARNINGS_H

#include "core/names.h"
#include "data/store/database.h"
#include "hierarchy/world/blueprint.h"

enum { WF_MAX_KEPT_WARNINGS = 10000 }; /* and one more, which counts the rest */

/* Keeps one copy of each text. It is ready once it has its arena. */
typedef struct wf_remarks {
    wf_arena *arena;
    wf_names numbers;
    WF_ARRAY(const char *) texts;
} wf_remarks;

/* From this column and the next. Its file is NULL when memory runs out. */
wf_citation wf_read_citation(wf_remarks *remarks, sqlite3_stmt *select, int column);

void wf_remarks_free(wf_remarks *remarks);

/* Creates the table too. */
wf_status wf_warnings_save(wf_database *database, const wf_blueprint *blueprint, wf_error *error);
wf_status wf_warnings_load(wf_database *database, wf_remarks *remarks, wf_blueprint *blueprint, wf_error *error);

#endif
