/* The checks of a world file that take in more than one value, since it may have been edited by hand. */
#ifndef WF_STORE_RECHECK_H
#define WF_STORE_RECHECK_H

#include "data/store/schema.h"

/* Always WF_BAD_WORLD. `row` is its name; a road's is its first waypoint's. */
wf_status wf_fail_in_row(const char *file, const wf_schema *schema, const char *row, uint32_t field,
                         const char *problem, wf_error *error);

/* For loaded rows whose maps have grounds. It adds the grounds of graphs and the travellers to the blueprint. */
wf_status wf_check_stored(const char *file, wf_source *source, wf_error *error);

#endif
