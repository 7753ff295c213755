/* A grid's bytes, which docs/world-file.md lays out. */
#ifndef WF_TABLES_GRID_MAP_H
#define WF_TABLES_GRID_MAP_H

#include "grid/grid.h"
#include "tables/map.h"

#define WF_MAX_GRID_BYTES (4 * (size_t)WF_GRID_MAX_CELLS) /* a little over three bytes and three bits a cell */
#define WF_NO_COLOUR 0xFFFFFFFFU                          /* of transparent terrain */

/* What further pictures add to a grid's floor. */
typedef enum wf_overlay { WF_OVERLAY_WALLS, WF_OVERLAY_TERRAIN, WF_OVERLAY_HEIGHTS, WF_OVERLAY_COUNT } wf_overlay;

/* Its column in zones.csv. */
const char *wf_overlay_name(wf_overlay overlay);

/* Where each part lies in the map's bytes; NULL for those that it lacks. */
typedef struct wf_grid_parts {
    uint32_t width, height;
    uint8_t *floor, *walls_x, *walls_y;  /* bitmaps */
    uint8_t *colour_count, *colours;     /* little-endian words; there is room for WF_GRID_MAX_TERRAINS */
    uint8_t *terrain;                    /* each cell's place among the colours */
    uint8_t *low_heights, *high_heights; /* the bytes of each cell's level, apart so that they pack well */
} wf_grid_parts;

/* Makes a grid that is all blocked. WF_TOO_LARGE if a side is 0 or past the limits. */
wf_status wf_map_begin_grid(wf_map *map, uint64_t width, uint64_t height, wf_error *error);

/* Adds an overlay of zeros, which must come after any that the grid has. WF_BAD_SOURCE if it has another size. */
wf_status wf_map_add_overlay(wf_map *map, wf_overlay overlay, uint32_t width, uint32_t height, wf_error *error);

wf_grid_parts wf_map_grid_parts(const wf_map *map);

/* Row y of the floor. */
uint8_t *wf_map_grid_row(const wf_map *map, uint32_t y);

static inline void wf_map_set_cell(uint8_t *row, size_t x)
{
    row[x / 8] |= (uint8_t)(1U << x % 8);
}

static inline bool wf_grid_parts_has_floor(const wf_grid_parts *parts, uint32_t x, uint32_t y)
{
    return parts->floor[wf_bitmap_stride(parts->width) * y + x / 8] >> x % 8 & 1;
}

/* The terrain with this colour or else, for a grey, the one with its level as a number. NULL if there is none. */
const wf_terrain_def *wf_terrain_of_colour(const wf_terrains *terrains, uint32_t colour);

/* As wf_map_make_ground. */
wf_status wf_map_make_grid(const wf_bytes *bytes, const wf_ground_plan *plan, const wf_terrains *terrains,
                           wf_ground **ground, wf_error *error);

#endif
