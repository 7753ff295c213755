#include "data/import/detour_tiles.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { SET_MAGIC = 0x4D534554, CACHE_MAGIC = 0x54534554, TILE_MAGIC = 0x444E4156, SET_VERSION = 1, TILE_VERSION = 7 };

/* Sizes in the file, in bytes. A link holds a reference, so it has two. */
enum {
    SET_HEADER = 40,
    TILE_HEADER = 100,
    VERTEX = 12,
    POLYGON = 32,
    SHORT_LINK = 12,
    LONG_LINK = 16,
    DETAIL = 12,
    TRIANGLE = 4,
    NODE = 16,
    CONNECTION = 36
};

/* Past its end a cursor reads zeros. */
typedef struct cursor {
    const uint8_t *bytes;
    size_t at, end;
    bool big_endian;
    size_t bad_number; /* the offset of the first that is not a usable coordinate; 0 if none */
} cursor;

static uint32_t read_unsigned(cursor *in, size_t size)
{
    uint32_t value = 0;
    for (size_t i = 0; i < size && in->at + size <= in->end; i++)
        value |= (uint32_t)in->bytes[in->at + i] << 8 * (in->big_endian ? size - 1 - i : i);
    in->at += size;
    return value;
}

static uint32_t peek(cursor in, size_t ahead)
{
    in.at += ahead;
    return read_unsigned(&in, 4);
}

static float read_number(cursor *in)
{
    uint32_t bits = read_unsigned(in, 4);
    float value;
    memcpy(&value, &bits, sizeof value);
    if (!(fabsf(value) <= WF_MEND_MAX_COORDINATE) && in->bad_number == 0)
        in->bad_number = in->at - 4;
    return value;
}

static wf_point read_point(cursor *in)
{
    wf_point point;
    point.x = read_number(in);
    point.z = read_number(in);
    point.y = read_number(in);
    return point;
}

void wf_detour_blame(const wf_detour_tile *tile, wf_error *error, const char *format, ...)
{
    char cause[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    wf_error_set(error, "tile %u, at offset %zu: %s", tile->number, tile->offset, cause);
}

/* ---- One tile ---- */

/* What the header says of the parts that are not kept as they are. */
typedef struct layout {
    uint32_t detail_count, detail_vertex_count;
    uint64_t link_bytes;
} layout;

static wf_status read_header(cursor *in, wf_detour_tile *tile, layout *parts, wf_error *error)
{
    uint64_t size = in->end - in->at;
    if (size < TILE_HEADER)
        return wf_detour_refuse(tile, error, "its %u bytes are too few for a tile's header", (unsigned)size);
    if (read_unsigned(in, 4) != TILE_MAGIC)
        return wf_detour_refuse(tile, error, "it does not begin with a Detour tile's magic number");
    uint32_t version = read_unsigned(in, 4);
    if (version != TILE_VERSION)
        return wf_detour_refuse(tile, error, "its version is %u; only %d is supported", version, TILE_VERSION);
    tile->x = (int32_t)read_unsigned(in, 4);
    tile->y = (int32_t)read_unsigned(in, 4);
    tile->layer = (int32_t)read_unsigned(in, 4);
    in->at += 4; /* the tile's user id */
    tile->polygon_count = read_unsigned(in, 4);
    tile->vertex_count = read_unsigned(in, 4);
    uint64_t links = read_unsigned(in, 4);
    parts->detail_count = read_unsigned(in, 4);
    parts->detail_vertex_count = read_unsigned(in, 4);
    tile->triangle_count = read_unsigned(in, 4);
    tile->node_count = read_unsigned(in, 4);
    tile->connection_count = read_unsigned(in, 4);
    in->at += 8; /* the first connection's polygon, and the agent's height */
    tile->radius = read_number(in);
    tile->climb = read_number(in);
    tile->min = read_point(in);
    tile->max = read_point(in);
    if (tile->node_count > 0)
        tile->steps_per_unit = read_number(in);
    else
        in->at += 4;

    uint64_t known = TILE_HEADER + VERTEX * ((uint64_t)tile->vertex_count + parts->detail_vertex_count) +
                     POLYGON * (uint64_t)tile->polygon_count + DETAIL * (uint64_t)parts->detail_count +
                     TRIANGLE * (uint64_t)tile->triangle_count + NODE * (uint64_t)tile->node_count +
                     CONNECTION * (uint64_t)tile->connection_count;
    if (size != known + SHORT_LINK * links && size != known + LONG_LINK * links)
        return wf_detour_refuse(tile, error,
                                "it is inconsistent: it has %llu bytes, but the counts in its header need %llu with "
                                "32-bit references, or %llu with 64-bit ones",
                                (unsigned long long)size, (unsigned long long)(known + SHORT_LINK * links),
                                (unsigned long long)(known + LONG_LINK * links));
    if (parts->detail_count > tile->polygon_count)
        return wf_detour_refuse(tile, error, "it is inconsistent: it has %u detail meshes for %u polygons",
                                parts->detail_count, tile->polygon_count);
    if (tile->radius < 0 || tile->climb < 0 || tile->steps_per_unit < 0)
        return wf_detour_refuse(tile, error, "its agent's radius or climb, or its cell size, is negative");
    parts->link_bytes = size - known;
    tile->point_count = tile->vertex_count + parts->detail_vertex_count;
    return WF_OK;
}

static wf_status read_polygon(cursor *in, const wf_detour_tile *tile, uint32_t index, wf_error *error)
{
    wf_detour_polygon *polygon = &tile->polygons[index];
    in->at += 4; /* Detour makes its links anew when it loads a tile, so the stored ones mean nothing */
    for (int i = 0; i < WF_DETOUR_CORNERS; i++)
        polygon->corners[i] = (uint16_t)read_unsigned(in, 2);
    for (int i = 0; i < WF_DETOUR_CORNERS; i++)
        polygon->neighbours[i] = (uint16_t)read_unsigned(in, 2);
    polygon->walkable = read_unsigned(in, 2) != 0;
    polygon->corner_count = (uint8_t)read_unsigned(in, 1);
    uint32_t area_and_type = read_unsigned(in, 1), type = area_and_type >> 6;
    polygon->area = area_and_type & 0x3F;
    polygon->ground = type == 0;
    if (type > 1)
        return wf_detour_refuse(tile, error, "polygon %u is of the unknown type %u", index, type);
    if (!polygon->ground)
        return WF_OK;
    if (polygon->corner_count < 3 || polygon->corner_count > WF_DETOUR_CORNERS)
        return wf_detour_refuse(tile, error, "polygon %u is degenerate: its corners number %u, not 3 to %d", index,
                                polygon->corner_count, WF_DETOUR_CORNERS);
    for (int i = 0; i < polygon->corner_count; i++) {
        if (polygon->corners[i] >= tile->vertex_count)
            return wf_detour_refuse(tile, error, "polygon %u has the vertex index %u, out of range: there are %u",
                                    index, polygon->corners[i], tile->vertex_count);
        if (polygon->neighbours[i] < WF_DETOUR_BORDER && polygon->neighbours[i] > tile->polygon_count)
            return wf_detour_refuse(tile, error, "polygon %u has the neighbour %d, out of range: there are %u", index,
                                    polygon->neighbours[i] - 1, tile->polygon_count);
    }
    return WF_OK;
}

/* `triangles` is at the tile's first. Their indexes count the polygon's corners, then its own detail vertices. */
static wf_status read_detail(cursor *in, cursor triangles, const wf_detour_tile *tile, uint32_t index, wf_error *error)
{
    wf_detour_polygon *polygon = &tile->polygons[index];
    uint64_t first_point = (uint64_t)tile->vertex_count + read_unsigned(in, 4), first = read_unsigned(in, 4);
    uint32_t point_count = read_unsigned(in, 1), count = read_unsigned(in, 1);
    in->at += 2;
    if (!polygon->ground)
        return WF_OK;
    if ((point_count > 0 && first_point + point_count > tile->point_count) || first + count > tile->triangle_count)
        return wf_detour_refuse(tile, error, "the detail mesh of polygon %u is out of range", index);
    polygon->first_triangle = (uint32_t)first;
    polygon->triangle_count = (uint8_t)count;
    for (size_t corner = 3 * first; corner < 3 * (first + count); corner++) {
        cursor at = triangles;
        at.at += TRIANGLE * (corner / 3) + corner % 3;
        uint32_t own = read_unsigned(&at, 1);
        if (own >= polygon->corner_count + point_count)
            return wf_detour_refuse(tile, error, "a detail triangle of polygon %u has a vertex index out of range",
                                    index);
        if (tile->triangles[corner] != WF_NONE)
            return wf_detour_refuse(tile, error, "it is inconsistent: polygon %u has another's detail triangles",
                                    index);
        tile->triangles[corner] =
            own < polygon->corner_count ? polygon->corners[own] : (uint32_t)first_point + own - polygon->corner_count;
    }
    return WF_OK;
}

static wf_status read_node(cursor *in, const wf_detour_tile *tile, uint32_t index, wf_error *error)
{
    wf_detour_node *node = &tile->nodes[index];
    for (int axis = 0; axis < 3; axis++)
        node->min[axis] = (uint16_t)read_unsigned(in, 2);
    for (int axis = 0; axis < 3; axis++)
        node->max[axis] = (uint16_t)read_unsigned(in, 2);
    node->polygon = (int32_t)read_unsigned(in, 4);
    if (node->polygon >= (int64_t)tile->polygon_count || -(int64_t)node->polygon > tile->node_count - index)
        return wf_detour_refuse(tile, error, "node %u of its bounding tree has an index out of range", index);
    return WF_OK;
}

static wf_status read_connection(cursor *in, const wf_detour_tile *tile, uint32_t index, wf_error *error)
{
    wf_detour_connection *connection = &tile->connections[index];
    connection->from = read_point(in);
    connection->to = read_point(in);
    connection->radius = read_number(in);
    connection->polygon = (uint16_t)read_unsigned(in, 2);
    connection->both_ways = read_unsigned(in, 1) & 1;
    connection->direction = (uint8_t)read_unsigned(in, 1);
    connection->user_id = read_unsigned(in, 4);
    if (connection->polygon >= tile->polygon_count || tile->polygons[connection->polygon].ground)
        return wf_detour_refuse(tile, error,
                                "off-mesh connection %u names polygon %u, which is out of range or is ground", index,
                                connection->polygon);
    if (connection->radius < 0 || (connection->direction > 7 && connection->direction != WF_DETOUR_INSIDE))
        return wf_detour_refuse(tile, error, "off-mesh connection %u has a radius or a side out of range", index);
    return WF_OK;
}

/* The counts fit the file's size by now, so they cannot ask for much more memory than that. */
static bool allocate_parts(wf_detour_tile *tile, wf_arena *arena)
{
    size_t corners = 3 * (size_t)tile->triangle_count;
    tile->points = wf_arena_take(arena, (tile->point_count + 1) * sizeof *tile->points);
    tile->polygons = wf_arena_take(arena, (tile->polygon_count + 1) * sizeof *tile->polygons);
    tile->triangles = wf_arena_take(arena, (corners + 1) * sizeof *tile->triangles);
    tile->nodes = wf_arena_take(arena, (tile->node_count + 1) * sizeof *tile->nodes);
    tile->connections = wf_arena_take(arena, (tile->connection_count + 1) * sizeof *tile->connections);
    if (tile->triangles)
        memset(tile->triangles, 0xFF, corners * sizeof *tile->triangles);
    return tile->points && tile->polygons && tile->triangles && tile->nodes && tile->connections;
}

static wf_status read_tile(cursor in, wf_detour_tile *tile, wf_arena *arena, wf_error *error)
{
    layout parts;
    WF_TRY(read_header(&in, tile, &parts, error));
    if (!allocate_parts(tile, arena))
        return wf_fail_memory(error);
    for (uint32_t i = 0; i < tile->vertex_count; i++)
        tile->points[i] = read_point(&in);
    for (uint32_t i = 0; i < tile->polygon_count; i++)
        WF_TRY(read_polygon(&in, tile, i, error));
    in.at += parts.link_bytes;
    cursor triangles = in;
    triangles.at += DETAIL * (size_t)parts.detail_count + VERTEX * (size_t)parts.detail_vertex_count;
    for (uint32_t i = 0; i < parts.detail_count; i++)
        WF_TRY(read_detail(&in, triangles, tile, i, error));
    for (uint32_t i = tile->vertex_count; i < tile->point_count; i++)
        tile->points[i] = read_point(&in);
    in.at += TRIANGLE * (size_t)tile->triangle_count;
    for (uint32_t i = 0; i < tile->node_count; i++)
        WF_TRY(read_node(&in, tile, i, error));
    for (uint32_t i = 0; i < tile->connection_count; i++)
        WF_TRY(read_connection(&in, tile, i, error));
    if (in.bad_number)
        return wf_detour_refuse(tile, error, "the number at offset %zu is NaN, infinite or beyond the limit of %.0f",
                                in.bad_number, WF_MEND_MAX_COORDINATE);
    return WF_OK;
}

/* ---- The set ---- */

static cursor open_set(const uint8_t *bytes, size_t size)
{
    return (cursor){.bytes = bytes, .end = size, .big_endian = size >= 4 && bytes[1] == 'S'};
}

/* A tile cache is recognised too, so that it can be refused by name. */
bool wf_detour_recognise(const uint8_t *bytes, size_t size)
{
    uint32_t magic = peek(open_set(bytes, size), 0);
    return magic == SET_MAGIC || magic == CACHE_MAGIC;
}

static wf_status read_set_header(cursor *in, uint32_t *count, wf_error *error)
{
    uint32_t magic = read_unsigned(in, 4), version = read_unsigned(in, 4);
    *count = read_unsigned(in, 4);
    in->at = SET_HEADER;
    if (magic == CACHE_MAGIC)
        return wf_fail(error, WF_BAD_SOURCE,
                       "this is a Detour tile cache (TSET), which holds no polygons; save its navmesh as a set (MSET)");
    if (in->end >= 4 && magic != SET_MAGIC)
        return wf_fail(error, WF_BAD_SOURCE, "this is not a Detour navmesh set: offset 0 lacks the magic number MSET");
    if (in->end < SET_HEADER)
        return wf_fail(error, WF_BAD_SOURCE, "the file is truncated at offset %zu, inside its header", in->end);
    if (version != SET_VERSION)
        return wf_fail(error, WF_BAD_SOURCE,
                       "the set's version, at offset 4, is 0x%X; only 1 is supported, which recast4j and DotRecast "
                       "write when cCompatibility is on",
                       version);
    if (*count == 0)
        return wf_fail(error, WF_BAD_SOURCE, "the set has no tiles: its count, at offset 8, is 0");
    return WF_OK;
}

/* Before each tile come its reference and its size: 4 + 4 bytes, 8 + 4, or 8 + 4 and padding. Nothing in the set's
 * header tells which, but the first tile's magic number does. */
static size_t find_prefix(cursor in)
{
    for (size_t prefix = 8; prefix <= 16; prefix += 4)
        if (peek(in, prefix) == TILE_MAGIC)
            return prefix;
    return 0;
}

static int compare_places(const wf_detour_tile *tile, int64_t x, int64_t y)
{
    return tile->x != x ? (tile->x > x) - (tile->x < x) : (tile->y > y) - (tile->y < y);
}

static int by_place(const void *left, const void *right)
{
    const wf_detour_tile *a = left, *b = right;
    int order = compare_places(a, b->x, b->y);
    if (order == 0)
        order = (a->layer > b->layer) - (a->layer < b->layer);
    return order != 0 ? order : (a->number > b->number) - (a->number < b->number);
}

static wf_status sort_tiles(wf_detour_tiles *tiles, wf_error *error)
{
    enum { MOST_LAYERS = 1024 };
    if (tiles->list.count > 1)
        qsort(tiles->list.items, tiles->list.count, sizeof *tiles->list.items, by_place);
    for (size_t i = 1, layers = 1; i < tiles->list.count; i++) {
        const wf_detour_tile *tile = &tiles->list.items[i], *before = tile - 1;
        layers = compare_places(before, tile->x, tile->y) == 0 ? layers + 1 : 1;
        if (layers > 1 && tile->layer == before->layer)
            return wf_detour_refuse(tile, error, "it is inconsistent: tile %u is also at (%d, %d), on layer %d",
                                    before->number, tile->x, tile->y, tile->layer);
        if (layers > MOST_LAYERS)
            return wf_detour_refuse(tile, error, "its place has more than the limit of %d layers", MOST_LAYERS);
    }
    return WF_OK;
}

wf_status wf_detour_decode(const uint8_t *bytes, size_t size, wf_detour_tiles *tiles, wf_error *error)
{
    cursor in = open_set(bytes, size);
    uint32_t count;
    WF_TRY(read_set_header(&in, &count, error));
    size_t prefix = find_prefix(in);
    for (uint32_t i = 0; i < count; i++) {
        wf_detour_tile tile = {.number = i + 1, .offset = in.at};
        if (size - in.at < 20)
            return wf_fail(error, WF_BAD_SOURCE, "the file is truncated at offset %zu, with %u of its %u tiles", size,
                           i, count);
        if (prefix == 0)
            return wf_detour_refuse(&tile, error, "it does not begin with a Detour tile's magic number");
        size_t length = peek(in, prefix == 8 ? 4 : 8);
        in.at += prefix;
        if (length > size - in.at)
            return wf_detour_refuse(&tile, error, "the file is truncated: the tile needs %zu bytes and %zu are left",
                                    length, size - in.at);
        WF_TRY(read_tile((cursor){bytes, in.at, in.at + length, in.big_endian, 0}, &tile, &tiles->arena, error));
        if (!wf_array_push(&tiles->list, tile))
            return wf_fail_memory(error);
        in.at += length;
    }
    if (in.at < size)
        return wf_fail(error, WF_BAD_SOURCE,
                       "the file is inconsistent: its %u tiles end at offset %zu, and %zu more bytes follow", count,
                       in.at, size - in.at);
    return sort_tiles(tiles, error);
}

const wf_detour_tile *wf_detour_layers(const wf_detour_tiles *tiles, const wf_detour_tile *from, uint32_t direction,
                                       size_t *count)
{
    static const int steps[8] = {1, 1, 0, -1, -1, -1, 0, 1};
    int64_t x = from->x, y = from->y;
    if (direction < 8) {
        x += steps[direction];
        y += steps[(direction + 6) % 8];
    }
    const wf_detour_tile *list = tiles->list.items;
    size_t low = 0, high = tiles->list.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (compare_places(&list[middle], x, y) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    for (*count = 0; low + *count < tiles->list.count && compare_places(&list[low + *count], x, y) == 0;)
        ++*count;
    return list + low;
}
