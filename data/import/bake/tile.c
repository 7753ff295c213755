#include "data/import/bake/tile.h"

#include <stdio.h>

#include "core/error.h"
#include "data/import/bake/detail.h"

typedef struct oven {
    const wf_level *level;
    uint32_t column, row;
    wf_point corner; /* where Recast's coordinates begin, in cells */
    wf_box bounds;   /* the margin included */
    wf_ids nearby;
    WF_ARRAY(float) triangles;
    wf_bytes areas;
    wf_patch *patch;
} oven;

/* ---- Into Recast ---- */

/* The heights between which there may be floor. */
static wf_box floor_of_tile(const oven *tile)
{
    wf_box floor = WF_EMPTY_BOX, part;
    for (size_t i = 0; i < tile->nearby.count; i++) {
        wf_triangle triangle = wf_level_triangle(tile->level, tile->nearby.items[i]);
        if (tile->level->areas[tile->nearby.items[i]] && wf_triangle_clip(&triangle, tile->bounds, &part)) {
            wf_box_include(&floor, part.min);
            wf_box_include(&floor, part.max);
        }
    }
    return floor;
}

/* Rounded before it is moved, so that the floats are exact and neighbouring tiles see the very same level. */
static float to_cells(double coordinate, double cell, double origin)
{
    return (float)(round(coordinate / cell * 256) / 256 - origin);
}

static bool load_triangles(oven *tile)
{
    double cell = tile->level->scale.settings.cell;
    if (!wf_array_reserve(&tile->triangles, 9 * tile->nearby.count))
        return false;
    for (size_t i = 0; i < tile->nearby.count; i++) {
        wf_triangle triangle = wf_level_triangle(tile->level, tile->nearby.items[i]);
        for (int k = 0; k < 3; k++) {
            float *out = &tile->triangles.items[9 * i + 3 * (size_t)k];
            out[0] = to_cells(triangle.corners[k].x, cell, tile->corner.x);
            out[1] = to_cells(triangle.corners[k].z, cell, tile->corner.z);
            out[2] = to_cells(triangle.corners[k].y, cell, tile->corner.y);
        }
        if (!wf_array_push(&tile->areas, tile->level->areas[tile->nearby.items[i]]))
            return false;
    }
    return true;
}

/* ---- Out of Recast ---- */

/* Recast's floor hovers a notch or more over the real one, so each vertex is put back on the geometry. False if none
 * is near. */
static bool settle(const oven *tile, const float *vertex, wf_point *at)
{
    const wf_bake_scale *scale = &tile->level->scale;
    double cell = scale->settings.cell;
    *at = (wf_point){(tile->corner.x + vertex[0]) * cell, (tile->corner.y + vertex[2]) * cell,
                     (tile->corner.z + vertex[1]) * cell - scale->notch};
    return wf_level_settle(tile->level, at, fmin(scale->settings.step + 2 * cell, scale->settings.height / 2));
}

static bool is_level(const wf_relief *relief, size_t first)
{
    for (size_t i = first + 1; i < relief->vertices.count; i++)
        if (relief->vertices.items[i].z != relief->vertices.items[first].z)
            return false;
    return true;
}

static bool add_relief(oven *tile, const wf_recast_polygon *polygon)
{
    wf_relief *relief = &tile->patch->relief;
    uint32_t base = (uint32_t)relief->vertices.count;
    bool trusted[WF_DETAIL_MOST_VERTICES];
    for (size_t i = 0; i < polygon->vertex_count; i++) {
        wf_point at;
        trusted[i] = settle(tile, &polygon->vertices[3 * i], &at) || i < polygon->corner_count;
        if (!wf_array_push(&relief->vertices, trusted[i] ? at : relief->vertices.items[base]))
            return false;
    }
    wf_detail detail;
    detail.count = 0;
    if (is_level(relief, base))
        relief->vertices.count = base;
    else
        wf_detail_cover(polygon, trusted, &detail);
    for (size_t i = 0; i < 3 * detail.count; i++)
        if (!wf_array_push(&relief->triangles, base + detail.triangles[i / 3][i % 3]))
            return false;
    return wf_array_push(&relief->first, (uint32_t)(relief->triangles.count / 3));
}

static wf_point corner_at(const wf_faces *faces, uint32_t place)
{
    return faces->vertices.items[faces->corners.items[place]];
}

/* Joins the side from `a` to `b` to the same side of an earlier face. */
static bool add_seam(wf_patch *patch, uint32_t side, wf_point a, wf_point b, uint32_t neighbour)
{
    uint32_t first = patch->faces.first.items[neighbour], end = patch->faces.first.items[neighbour + 1];
    for (uint32_t other = first; other < end; other++)
        if (wf_same_point(corner_at(&patch->faces, other), b) &&
            wf_same_point(corner_at(&patch->faces, other + 1 < end ? other + 1 : first), a))
            return wf_array_push(&patch->seams, (wf_seam){other, side});
    return true;
}

static bool add_hem(oven *tile, uint32_t side, wf_point a, wf_point b, const float *raw_a, const float *raw_b)
{
    float margin = (float)tile->level->scale.agent.margin;
    bool along_x = raw_a[2] == raw_b[2];
    float across = (along_x ? raw_a[2] : raw_a[0]) - margin;
    if ((!along_x && raw_a[0] != raw_b[0]) || (across != 0 && across != WF_TILE_CELLS))
        return true;
    double from = along_x ? a.x : a.y, to = along_x ? b.x : b.y;
    uint32_t line = 2 * ((along_x ? tile->row : tile->column) + (across != 0)) + along_x;
    wf_hem hem = {wf_face_count(&tile->patch->faces), side, line, across != 0, fmin(from, to), fmax(from, to)};
    return wf_array_push(&tile->patch->hems, hem);
}

static bool add_face(oven *tile, const wf_recast_polygon *polygon)
{
    wf_faces *faces = &tile->patch->faces;
    uint32_t first = (uint32_t)faces->corners.count;
    for (size_t i = 0; i < polygon->corner_count; i++) {
        wf_point at;
        (void)settle(tile, &polygon->vertices[3 * i], &at);
        if (!wf_array_push(&faces->corners, (uint32_t)faces->vertices.count) || !wf_array_push(&faces->vertices, at))
            return false;
    }
    for (uint32_t i = 0; i < polygon->corner_count; i++) {
        uint32_t next = (i + 1) % polygon->corner_count, beyond = polygon->beyond[i];
        wf_point a = corner_at(faces, first + i), b = corner_at(faces, first + next);
        if (beyond < wf_face_count(faces) && !add_seam(tile->patch, first + i, a, b, beyond))
            return false;
        if (beyond == WF_NONE &&
            !add_hem(tile, first + i, a, b, &polygon->vertices[3 * (size_t)i], &polygon->vertices[3 * (size_t)next]))
            return false;
    }
    return wf_array_push(&faces->first, (uint32_t)faces->corners.count) &&
           wf_array_push(&faces->terrains, tile->level->terrain_of_area[polygon->area]);
}

static wf_status take_polygon(void *context, const wf_recast_polygon *polygon)
{
    return add_face(context, polygon) && add_relief(context, polygon) ? WF_OK : WF_NO_MEMORY;
}

/* ---- The tile ---- */

typedef struct place_name {
    char text[96];
} place_name;

static place_name name_place(const oven *tile)
{
    static const char *const ground_axes[] = {"yz", "xz", "xy"};
    const char *axes = ground_axes[tile->level->up];
    place_name name;
    (void)snprintf(name.text, sizeof name.text, "near %c %.6g, %c %.6g", axes[0],
                   (tile->bounds.min.x + tile->bounds.max.x) / 2, axes[1],
                   (tile->bounds.min.y + tile->bounds.max.y) / 2);
    return name;
}

static wf_status run_recast(oven *tile, wf_error *error)
{
    wf_recast_tile job = {tile->level->scale.agent, tile->triangles.items, tile->areas.items,
                          (int)tile->areas.count,   take_polygon,          tile};
    wf_error complaint = {""};
    wf_status status = wf_recast_bake(&job, &complaint);
    if (status == WF_TOO_LARGE)
        return wf_fail(error, status, "%s, over %d floors lie above each other; split them into zones",
                       name_place(tile).text, WF_RECAST_MOST_STOREYS);
    if (status == WF_INTERNAL)
        return wf_fail(error, WF_BAD_SOURCE,
                       "%s, Recast could not bake the floor whole (%s); simplify the geometry there, or change "
                       "bake_cell a little",
                       name_place(tile).text, complaint.message);
    return status == WF_OK ? WF_OK : wf_fail_memory(error);
}

static wf_status bake(oven *tile, wf_error *error)
{
    const wf_bake_scale *scale = &tile->level->scale;
    double cell = scale->settings.cell;
    if (!wf_bins_gather(&tile->level->bins, tile->bounds, &tile->nearby))
        return wf_fail_memory(error);
    wf_box heights = floor_of_tile(tile);
    if (heights.min.z > heights.max.z)
        return WF_OK;
    tile->corner.z = floor(heights.min.z / cell) - 1;
    double room = (WF_RECAST_MOST_NOTCHES - scale->agent.height - scale->agent.step) * scale->notch - 3 * cell;
    if (heights.max.z - heights.min.z > room)
        return wf_fail(error, WF_TOO_LARGE,
                       "%s, floors lie at heights from %g to %g, and cells of %.3g allow a difference of %.0f; remove "
                       "what is far above or below the level, or raise bake_cell",
                       name_place(tile).text, heights.min.z, heights.max.z, cell, room);
    if (!load_triangles(tile) || !wf_array_push(&tile->patch->faces.first, 0) ||
        !wf_array_push(&tile->patch->relief.first, 0))
        return wf_fail_memory(error);
    return run_recast(tile, error);
}

wf_status wf_tile_bake(const wf_level *level, uint32_t tile, wf_patch *patch, wf_error *error)
{
    uint32_t column = tile % level->tile_columns, row = tile / level->tile_columns;
    double cell = level->scale.settings.cell, margin = level->scale.agent.margin, side = WF_TILE_CELLS + 2 * margin;
    double x = level->first_column + column * WF_TILE_CELLS - margin;
    double y = level->first_row + row * WF_TILE_CELLS - margin;
    oven work = {.level = level,
                 .column = column,
                 .row = row,
                 .corner = {x, y, 0},
                 .bounds = {{x * cell, y * cell, -INFINITY}, {(x + side) * cell, (y + side) * cell, INFINITY}},
                 .patch = patch};
    wf_status status = bake(&work, error);
    wf_array_free(&work.nearby);
    wf_array_free(&work.triangles);
    wf_array_free(&work.areas);
    return status;
}
