/* Finds where an agent can jump down from the edge of a baked mesh. */
#ifndef WF_DATA_IMPORT_BAKE_JUMPS_H
#define WF_DATA_IMPORT_BAKE_JUMPS_H

#include "data/import/bake/level.h"

/* WF_OK or WF_NO_MEMORY. */
wf_status wf_jumps_find(const wf_level *level, const wf_mesh *mesh, wf_progress progress, wf_jumps *jumps);

#endif
