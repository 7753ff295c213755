/* Warnings about what is not read, but looks as if it were meant to be. A map's other properties are the game's own,
 * so none of this is an error. */
#ifndef WF_IMPORT_TILED_DOUBTS_H
#define WF_IMPORT_TILED_DOUBTS_H

#include "data/import/tiled/layers.h"

/* `tile` is the node of the object's tile, or NULL. Both give false once the map has failed. */
bool wf_tiled_doubt_object(wf_tiled_reading *reading, const wf_tiled_layer *layer, const wf_tiled_node *object,
                           const wf_tiled_node *tile, bool is_warp);
bool wf_tiled_doubt_layer(wf_tiled_reading *reading, const wf_tiled_layer *layer);

#endif
