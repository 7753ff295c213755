/* The checks that take in more than one value, for rows from a world file or a wf_builder. */
#ifndef WF_TABLES_COHERENCE_H
#define WF_TABLES_COHERENCE_H

#include "tables/schema.h"

/* Always WF_BAD_WORLD. `file` may be "". `row` is its name; a road's is its first waypoint's. */
wf_status wf_fail_in_row(const char *file, const wf_schema *schema, const char *row, uint32_t field,
                         const char *problem, wf_error *error);

/* For rows whose maps have grounds. It adds the grounds of graphs to the blueprint. */
wf_status wf_check_coherence(const char *file, wf_source *source, wf_error *error);

/* The tables mark what is not given by its value, and the planner has other ways. */
void wf_fill_blanks(wf_blueprint *blueprint);

#endif
