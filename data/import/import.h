/* Reads a world's source: a folder of tables and maps. */
#ifndef WF_IMPORT_IMPORT_H
#define WF_IMPORT_IMPORT_H

#include "tables/source.h"

/* Tells `on_diagnostic` of every finding, in the order of files, lines and columns, and gives WF_BAD_SOURCE if
 * any is an error. The source is only fit to be saved. Free it even after a failure. */
wf_status wf_import(const char *folder, const wf_build_options *options, wf_source *source, wf_error *error);

#endif
