/* What the parts of a wf_builder share. */
#ifndef WF_API_BUILDER_BUILDER_H
#define WF_API_BUILDER_BUILDER_H

#include "core/names.h"
#include "tables/schema.h"

/* A zeroed one is empty and ready. */
struct wf_builder {
    wf_source source;
    wf_names names[WF_TABLE_COUNT]; /* each row's index, in the order of adding */
};

/* Copies the caller's spec over the defaults in `ours`. */
wf_status wf_builder_read(const wf_builder *builder, void *ours, const void *theirs, wf_error *error);

/* Checks the caller's values and makes a row of them, with texts of its own. Its indexes are taken as they are. */
wf_status wf_builder_vet(wf_builder *builder, wf_table_id table, const wf_any_def *given, wf_any_def *row,
                         wf_error *error);

/* Adds a row that has been vetted, or changes nothing. */
wf_status wf_builder_keep(wf_builder *builder, wf_table_id table, const wf_any_def *row, wf_error *error);

/* Always WF_BAD_SOURCE. */
wf_status wf_builder_refuse(wf_table_id table, const char *row, const char *field, const char *problem,
                            wf_error *error);

/* Puts the rows in the order that a world file gives them, which decides between routes of one cost. `names` is then
 * out of date. False when memory runs out. */
bool wf_builder_sort(wf_builder *builder);

#endif
