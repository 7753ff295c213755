/* A map in the one form that the world file keeps, whichever format it was read from. */
#ifndef WF_STORE_MAP_H
#define WF_STORE_MAP_H

#include "hierarchy/world/blueprint.h"

/* docs/world-file.md gives the layout of each kind's bytes. */
typedef struct wf_map {
    wf_ground_kind_id kind;
    const char *file; /* where it came from, for people; borrowed */
    wf_bytes bytes;
} wf_map;
typedef WF_ARRAY(wf_map) wf_maps;

typedef struct wf_grid_settings {
    double origin_x, origin_y;
    double diagonal; /* 0 for no diagonal steps; WF_UNSET for the square root of 2 */
} wf_grid_settings;

/* What makes a ground of a map. */
typedef struct wf_ground_plan {
    uint32_t map;
    wf_ground_settings settings;
    wf_grid_settings grid;
} wf_ground_plan;

/* 128 bits in hexadecimal. */
typedef struct wf_digest {
    char text[33];
} wf_digest;

wf_digest wf_digest_of(const void *bytes, size_t size, uint64_t seed);

static inline wf_digest wf_map_digest(const wf_map *map)
{
    return wf_digest_of(map->bytes.items, map->bytes.count, map->kind);
}

const char *wf_map_kind_name(wf_ground_kind_id kind);
bool wf_map_kind_find(const char *name, wf_ground_kind_id *kind);

/* Makes a grid that is all blocked. WF_TOO_LARGE if a side is 0 or past the limits. */
wf_status wf_map_begin_grid(wf_map *map, uint64_t width, uint64_t height, wf_error *error);

/* Gives a grid its two bitmaps of thin walls, with none set. WF_BAD_SOURCE if it has another size. */
wf_status wf_map_begin_walls(wf_map *map, uint64_t width, uint64_t height, wf_error *error);

typedef enum wf_grid_layer { WF_FLOOR, WF_WALLS_X, WF_WALLS_Y, WF_GRID_LAYERS } wf_grid_layer;

/* Row y of one of a grid's bitmaps. */
uint8_t *wf_map_layer_row(const wf_map *map, wf_grid_layer layer, uint32_t y);

static inline uint8_t *wf_map_grid_row(const wf_map *map, uint32_t y)
{
    return wf_map_layer_row(map, WF_FLOOR, y);
}

static inline void wf_map_set_cell(uint8_t *row, size_t x)
{
    row[x / 8] |= (uint8_t)(1U << x % 8);
}

/* `weights` are by terrain id. WF_BAD_WORLD if the bytes make no sense. */
wf_status wf_map_make_ground(const wf_map *map, const wf_ground_plan *plan, const double *weights, wf_ground **ground,
                             wf_error *error);

/* Replaces `packed` with the map's bytes as one zstd frame. False when memory runs out. */
bool wf_map_pack(const wf_map *map, wf_bytes *packed);

/* Fills the bytes of a map whose kind is set. */
wf_status wf_map_unpack(wf_map *map, const wf_bytes *packed, wf_error *error);

void wf_maps_free(wf_maps *maps);

#endif
