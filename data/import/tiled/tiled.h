/* Tiled maps, as XML or JSON: from bytes in memory to a grid, its warps and its points. See docs/tiled.md. */
#ifndef WF_IMPORT_TILED_TILED_H
#define WF_IMPORT_TILED_TILED_H

#include "core/arena.h"
#include "data/import/formats.h"

/* What an object may say of itself. */
typedef enum wf_tiled_key {
    WF_TILED_DEST_MAP,
    WF_TILED_DEST_X,
    WF_TILED_DEST_Y,
    WF_TILED_DEST_Z,
    WF_TILED_DEST_POINT,
    WF_TILED_KIND,
    WF_TILED_COST,
    WF_TILED_PRICE,
    WF_TILED_REQUIRES,
    WF_TILED_DATA,
    WF_TILED_TAGS,
    WF_TILED_KEY_COUNT
} wf_tiled_key;

/* A warp or a named point. No text is NULL. */
typedef struct wf_tiled_mark {
    const char *name, *class_name, *values[WF_TILED_KEY_COUNT];
    int32_t min_x, min_y, max_x, max_y; /* the tiles that it covers, which may be off the map */
    uint32_t line;
    bool is_warp, per_tile;
} wf_tiled_mark;

typedef struct wf_tiled_doubt {
    const char *message;
    uint32_t line;
} wf_tiled_doubt;

/* What a map yields beside its grid. A zeroed one is empty. */
typedef struct wf_tiled_extras {
    int32_t first_x, first_y; /* the tile that is the grid's first cell */
    WF_ARRAY(wf_tiled_mark) marks;
    WF_ARRAY(wf_tiled_doubt) doubts;
    const char *faulty_file; /* the tileset or template that the problem lies in; NULL for the map */
    bool nothing_blocks;
    wf_arena text;
} wf_tiled_extras;

/* Where tilesets and templates come from. Paths begin where the map's own does. */
typedef struct wf_tiled_shelf {
    const char *map_path;
    wf_status (*fetch)(const void *context, const char *path, wf_bytes *bytes, wf_error *error);
    const void *context;
} wf_tiled_shelf;

/* As a wf_map_reader. Free the extras even after a failure. */
wf_status wf_read_tiled(const wf_bytes *file, const wf_tiled_shelf *shelf, wf_map *map, wf_tiled_extras *extras,
                        wf_map_problem *problem);

/* Whether a JSON file looks like a map, rather than a tileset or something else. */
bool wf_is_tiled_json(const wf_bytes *file);

void wf_tiled_extras_free(wf_tiled_extras *extras);

#endif
