/* A layer's tiles, in any of Tiled's encodings. */
#ifndef WF_IMPORT_TILED_ENCODINGS_H
#define WF_IMPORT_TILED_ENCODINGS_H

#include "data/import/tiled/document.h"

/* `holder` is `data` or one of its chunks. Gives exactly `count` tiles for the caller to free, or NULL after failing.
 */
uint32_t *wf_tiled_decode(wf_tiled_reading *reading, const wf_tiled_node *data, const wf_tiled_node *holder,
                          size_t count);

/* Reads a tile's number with its flips, and moves on past it. */
bool wf_tiled_read_gid(const char **text, uint32_t *gid);

#endif
