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

/* Row y of a grid's bitmap. */
uint8_t *wf_map_grid_row(const wf_map *map, uint32_t y);

static inline void wf_map_set_floor(uint8_t *row, size_t x)
{
    row[x / 8] |= (uint8_t)(1U << x % 8);
}

/* `weights` are by terrain id. WF_BAD_WORLD if the bytes make no sense. */
wf_status wf_map_make_ground(const wf_map *map, const wf_ground_settings *settings, const double *weights,
                             wf_ground **ground, wf_error *error);

/* Replaces `packed` with the map's bytes as one zstd frame. False when memory runs out. */
bool wf_map_pack(const wf_map *map, wf_bytes *packed);

/* Fills the bytes of a map whose kind is set. */
wf_status wf_map_unpack(wf_map *map, const wf_bytes *packed, wf_error *error);

void wf_maps_free(wf_maps *maps);

#endif
