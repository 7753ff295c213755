#include "data/import/detour.h"

#include "data/import/detour_tiles.h"

#include <math.h>

typedef struct reading {
    wf_detour_tiles tiles;
    wf_faces faces;
    wf_relief relief; /* borrows the faces' vertices */
    wf_seams seams;
} reading;

static bool add_polygon(reading *read, const wf_detour_tile *tile, wf_detour_polygon *polygon, uint32_t first_point)
{
    wf_faces *faces = &read->faces;
    polygon->first_side = (uint32_t)faces->corners.count;
    for (uint32_t i = 0; i < polygon->corner_count; i++)
        if (!wf_array_push(&faces->corners, first_point + polygon->corners[i]))
            return false;
    const uint32_t *triangles = tile->triangles + 3 * (size_t)polygon->first_triangle;
    for (uint32_t i = 0; i < 3U * polygon->triangle_count; i++)
        if (!wf_array_push(&read->relief.triangles, first_point + triangles[i]))
            return false;
    return wf_array_push(&faces->first, (uint32_t)faces->corners.count) &&
           wf_array_push(&faces->terrains, polygon->area) &&
           wf_array_push(&read->relief.first, (uint32_t)(read->relief.triangles.count / 3));
}

static bool add_tile(reading *read, const wf_detour_tile *tile, wf_detour_set *set)
{
    uint32_t first_point = (uint32_t)read->faces.vertices.count;
    for (uint32_t i = 0; i < tile->point_count; i++)
        if (!wf_array_push(&read->faces.vertices, tile->points[i]))
            return false;
    for (uint32_t i = 0; i < tile->polygon_count; i++) {
        set->unwalkable += !tile->polygons[i].walkable;
        if (wf_detour_is_floor(&tile->polygons[i]) && !add_polygon(read, tile, &tile->polygons[i], first_point))
            return false;
    }
    return true;
}

/* Puts the tile and the polygon before a message about one face. */
static void name_bad_face(const reading *read, uint32_t face, wf_error *error)
{
    wf_error cause = *error;
    for (size_t index = 0; index < read->tiles.list.count; index++) {
        const wf_detour_tile *tile = &read->tiles.list.items[index];
        for (uint32_t i = 0; i < tile->polygon_count; i++)
            if (wf_detour_is_floor(&tile->polygons[i]) && face-- == 0)
                wf_detour_blame(tile, error, "polygon %u: %s", i, cause.message);
    }
}

static wf_status read_set(const uint8_t *bytes, size_t size, reading *read, wf_detour_set *set, wf_error *error)
{
    WF_TRY(wf_detour_decode(bytes, size, &read->tiles, error));
    if (!wf_array_push(&read->faces.first, 0) || !wf_array_push(&read->relief.first, 0))
        return wf_fail_memory(error);
    wf_mend_options options = {WF_MEND_WELD, 0, true, &read->seams};
    for (size_t i = 0; i < read->tiles.list.count; i++) {
        const wf_detour_tile *tile = &read->tiles.list.items[i];
        if (!add_tile(read, tile, set))
            return wf_fail_memory(error);
        options.step = fmax(options.step, 2 * tile->climb);
        set->baked_radius = set->tiles++ == 0 ? tile->radius : fmin(set->baked_radius, tile->radius);
    }
    if (wf_face_count(&read->faces) == 0)
        return wf_fail(error, WF_BAD_SOURCE,
                       "the set has no walkable polygon; %u have flags of 0, which Detour's default filter refuses too",
                       set->unwalkable);
    WF_TRY(wf_detour_find_seams(&read->tiles, &read->seams, error));
    WF_TRY(wf_detour_attach(&read->tiles, set, error));
    wf_relief relief = read->relief;
    relief.vertices = read->faces.vertices;
    wf_status status = wf_mesh_mend(&read->faces, &relief, &options, &set->mesh, &set->report, error);
    if (status != WF_OK && set->report.bad_face != WF_NONE && error)
        name_bad_face(read, set->report.bad_face, error);
    return status;
}

wf_status wf_detour_read(const uint8_t *bytes, size_t size, wf_detour_set *set, wf_error *error)
{
    *set = (wf_detour_set){0};
    reading read = {0};
    wf_status status = size > UINT32_MAX ? wf_fail(error, WF_TOO_LARGE, "the file is larger than the limit of 4 GiB")
                                         : read_set(bytes, size, &read, set, error);
    if (status != WF_OK) {
        wf_detour_set_free(set);
        *set = (wf_detour_set){.report.bad_face = WF_NONE};
    }
    wf_array_free(&read.tiles.list);
    wf_arena_free(&read.tiles.arena);
    wf_faces_free(&read.faces);
    wf_relief_free(&read.relief);
    wf_array_free(&read.seams);
    return status;
}
