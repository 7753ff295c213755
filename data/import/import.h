/* Reads a world's source: a folder of tables and maps. */
#ifndef WF_IMPORT_IMPORT_H
#define WF_IMPORT_IMPORT_H

#include "data/store/map.h"
#include "hierarchy/world/blueprint.h"

typedef struct wf_source {
    wf_blueprint blueprint; /* without a hash */
    wf_maps maps;           /* no two alike */
} wf_source;

/* Tells `on_diagnostic` of every finding, in the order of files, lines and columns, and gives WF_BAD_SOURCE if
 * any is an error. Free the source even after a failure. */
wf_status wf_import(const char *folder, const wf_build_options *options, wf_source *source, wf_error *error);

void wf_source_free(wf_source *source);

#endif
