/* The tiles of a Detour set, decoded and checked: every index in them is in range, and every number is finite. */
#ifndef WF_IMPORT_DETOUR_TILES_H
#define WF_IMPORT_DETOUR_TILES_H

#include "core/arena.h"
#include "core/error.h"
#include "data/import/detour.h"

enum {
    WF_DETOUR_CORNERS = 6,
    WF_DETOUR_BORDER = 0x8000, /* in a neighbour: the side is on the tile's border, and the rest is its direction */
    WF_DETOUR_INSIDE = 0xFF    /* as a direction: the same place in the grid of tiles */
};

typedef struct wf_detour_polygon {
    uint16_t corners[WF_DETOUR_CORNERS];
    uint16_t neighbours[WF_DETOUR_CORNERS]; /* 0 for a wall, else a border or 1 more than a polygon's number */
    uint8_t corner_count, area, triangle_count;
    bool walkable, ground; /* one that is not ground stands for a connection */
    uint32_t first_triangle;
    uint32_t first_side; /* its place in the corners that are handed to mending, if it is floor */
} wf_detour_polygon;

/* A node of the tile's tree of boxes, in Detour's own axes and in whole steps from the tile's `min`. */
typedef struct wf_detour_node {
    uint16_t min[3], max[3];
    int32_t polygon; /* if negative, minus the number of nodes to skip when the box is missed */
} wf_detour_node;

typedef struct wf_detour_connection {
    wf_point from, to;
    float radius;
    uint16_t polygon;
    uint8_t direction; /* of the tile that it ends in: anticlockwise in eighths from +x */
    bool both_ways;
    uint32_t user_id;
} wf_detour_connection;

/* Its points are in ground axes. */
typedef struct wf_detour_tile {
    uint32_t number; /* in the file, from 1 */
    size_t offset;
    int32_t x, y, layer;
    float radius, climb, steps_per_unit;
    wf_point min, max;
    uint32_t vertex_count, point_count, polygon_count, triangle_count, node_count, connection_count;
    wf_point *points; /* the polygons' vertices, then the detail's */
    wf_detour_polygon *polygons;
    uint32_t *triangles; /* three points each */
    wf_detour_node *nodes;
    wf_detour_connection *connections;
} wf_detour_tile;

typedef struct wf_detour_tiles {
    WF_ARRAY(wf_detour_tile) list; /* in order of x, y and layer */
    wf_arena arena;
} wf_detour_tiles;

/* The caller frees the list and the arena, after a failure too. */
wf_status wf_detour_decode(const uint8_t *bytes, size_t size, wf_detour_tiles *tiles, wf_error *error);

/* The layers that lie in a direction from a tile: returns the first, and sets their number. */
const wf_detour_tile *wf_detour_layers(const wf_detour_tiles *tiles, const wf_detour_tile *from, uint32_t direction,
                                       size_t *count);

/* Fails with a message that begins by naming the tile. */
void wf_detour_blame(const wf_detour_tile *tile, wf_error *error, const char *format, ...) WF_PRINTF(3, 4);
#define wf_detour_refuse(tile, error, ...) (wf_detour_blame((tile), (error), __VA_ARGS__), WF_BAD_SOURCE)

/* The sides that Detour links, inside tiles and between them. */
wf_status wf_detour_find_seams(const wf_detour_tiles *tiles, wf_seams *seams, wf_error *error);

/* Adds the connections that Detour attaches to the set, and counts the others. */
wf_status wf_detour_attach(const wf_detour_tiles *tiles, wf_detour_set *set, wf_error *error);

/* A point just inside: one on a polygon's very edge could be taken for a point of another floor that touches it. */
wf_point wf_detour_move_inside(const wf_detour_tile *tile, const wf_detour_polygon *polygon, wf_point at);

static inline bool wf_detour_is_floor(const wf_detour_polygon *polygon)
{
    return polygon->ground && polygon->walkable;
}

static inline wf_point wf_detour_corner(const wf_detour_tile *tile, const wf_detour_polygon *polygon, uint32_t at)
{
    return tile->points[polygon->corners[at % polygon->corner_count]];
}

#endif
