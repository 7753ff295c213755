/* What each sort of layer puts on the map. */
#ifndef WF_IMPORT_TILED_LAYERS_H
#define WF_IMPORT_TILED_LAYERS_H

#include "data/import/tiled/tilesets.h"

typedef struct wf_tiled_scene {
    wf_tiled_reading *reading;
    wf_tiled_canvas canvas;
    wf_tiled_palette palette;
    wf_tiled_pair tile_size;
    bool is_infinite;
    bool per_tile;    /* for warps that do not say */
    bool has_scenery; /* there is a tile outside the collision layers */
} wf_tiled_scene;

/* A layer, with what its groups hand down to it. */
typedef struct wf_tiled_layer {
    const wf_tiled_node *node;
    wf_tiled_pair offset; /* in pixels */
    wf_tiled_footing footing;
} wf_tiled_layer;

/* A chunk, or the whole of a layer that has none, in the map's tiles. */
typedef struct wf_tiled_patch {
    int32_t x, y, width, height;
    wf_tiled_pair rest; /* of the layer's offset, in pixels */
} wf_tiled_patch;

/* The names that each key goes by, as for wf_tiled_is_one_of. */
extern const char *const wf_tiled_key_words[WF_TILED_KEY_COUNT];

wf_tiled_patch wf_tiled_patch_of(const wf_tiled_scene *scene, const wf_tiled_layer *layer, const wf_tiled_node *holder);

bool wf_tiled_draw_tiles(wf_tiled_scene *scene, const wf_tiled_layer *layer);
bool wf_tiled_draw_objects(wf_tiled_scene *scene, const wf_tiled_layer *layer);

/* Blocks what a tile's collision shapes cover. `frame` takes the unit square to where the tile is drawn, in tiles. */
bool wf_tiled_block_shapes(wf_tiled_scene *scene, const wf_tiled_node *at, const wf_tiled_tile *tile,
                           wf_tiled_frame frame);

#endif
