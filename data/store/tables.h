/* A blueprint to and from the world file's plain tables. */
#ifndef WF_STORE_TABLES_H
#define WF_STORE_TABLES_H

#include "core/jobs.h"
#include "data/store/database.h"
#include "tables/source.h"

/* Creates and fills the tables. Maps that no zone uses are left out. */
wf_status wf_tables_save(wf_database *database, const wf_source *source, wf_error *error);

/* Checks every value. Rows come in the order of their values, so neither the world nor its hash depends on the
 * order in which they were written. Free the blueprint even after a failure. */
wf_status wf_tables_load(wf_database *database, uint32_t threads, wf_progress progress, wf_blueprint *blueprint,
                         wf_error *error);

#endif
