/* Tilesets and templates: what a tile's number stands for, and what an object inherits. */
#ifndef WF_IMPORT_TILED_TILESETS_H
#define WF_IMPORT_TILED_TILESETS_H

#include "data/import/tiled/shapes.h"

/* What something's properties say of walking on it. */
typedef enum wf_tiled_footing { WF_TILED_UNSAID, WF_TILED_OPEN, WF_TILED_SOLID } wf_tiled_footing;

typedef struct wf_tiled_tile {
    uint32_t id;
    const wf_tiled_node *node; /* NULL if its tileset does not describe it */
    wf_tiled_footing footing;
    const wf_tiled_shape *shapes;
    wf_tiled_pair size, offset; /* in pixels; the size is 0 if the tile is in no tileset */
    wf_tiled_pair anchor;       /* where its objects' positions are, as shares of its size */
    bool fits_grid;
} wf_tiled_tile;

typedef struct wf_tiled_palette {
    struct wf_tiled_range *ranges; /* by their first number */
    size_t count;
} wf_tiled_palette;

wf_tiled_footing wf_tiled_footing_of(wf_tiled_reading *reading, const wf_tiled_node *node, wf_tiled_footing otherwise);

/* The tilesets of a map or a template. */
bool wf_tiled_read_palette(wf_tiled_reading *reading, const wf_tiled_node *owner, wf_tiled_palette *palette);

/* Never NULL. */
const wf_tiled_tile *wf_tiled_tile_of(const wf_tiled_palette *palette, uint32_t gid);

/* Mirrors the unit square as a tile's number says. */
wf_tiled_frame wf_tiled_flips(uint32_t gid);

/* Joins an object to its template, if it has one. Where its tile is the template's, so then is the palette. */
bool wf_tiled_inherit(wf_tiled_reading *reading, wf_tiled_node *object, const wf_tiled_palette **palette);

#endif
