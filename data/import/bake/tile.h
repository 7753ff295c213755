/* Bakes one tile. Any number may be baked at once. */
#ifndef WF_DATA_IMPORT_BAKE_TILE_H
#define WF_DATA_IMPORT_BAKE_TILE_H

#include "data/import/bake/level.h"
#include "data/import/bake/patch.h"

/* Tiles are counted row by row. `patch` starts empty; free it either way. */
wf_status wf_tile_bake(const wf_level *level, uint32_t tile, wf_patch *patch, wf_error *error);

#endif
