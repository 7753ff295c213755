#include "data/import/detour.h"

#include "core/sets.h"
#include "data/import/detour_tiles.h"

#include <math.h>

typedef struct origin {
    const wf_detour_tile *tile;
    const wf_detour_polygon *polygon;
} origin;

typedef struct reading {
    wf_detour_tiles tiles;
    wf_faces faces;
    wf_relief relief; /* borrows the faces' vertices */
    wf_seams seams;
    WF_ARRAY(origin) origins; /* by face */
    wf_ids face_of_side;
    uint32_t *islands; /* by face */
} reading;

static bool add_polygon(reading *read, const wf_detour_tile *tile, wf_detour_polygon *polygon, uint32_t first_point)
{
    wf_faces *faces = &read->faces;
    polygon->first_side = (uint32_t)faces->corners.count;
    for (uint32_t i = 0; i < polygon->corner_count; i++)
        if (!wf_array_push(&faces->corners, first_point + polygon->corners[i]) ||
            !wf_array_push(&read->face_of_side, wf_face_count(faces)))
            return false;
    const uint32_t *triangles = tile->triangles + 3 * (size_t)polygon->first_triangle;
    for (uint32_t i = 0; i < 3U * polygon->triangle_count; i++)
        if (!wf_array_push(&read->relief.triangles, first_point + triangles[i]))
            return false;
    return wf_array_push(&read->origins, (origin){tile, polygon}) &&
           wf_array_push(&faces->first, (uint32_t)faces->corners.count) &&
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

static wf_point beside(const reading *read, uint32_t side)
{
    origin from = read->origins.items[read->face_of_side.items[side]];
    wf_point a = wf_detour_corner(from.tile, from.polygon, side - from.polygon->first_side);
    wf_point b = wf_detour_corner(from.tile, from.polygon, side - from.polygon->first_side + 1);
    return wf_detour_move_inside(from.tile, from.polygon, (wf_point){(a.x + b.x) / 2, (a.y + b.y) / 2, 0});
}

/* Connects the floors at two sides, unless their islands are joined already. */
static bool bridge(const reading *read, uint32_t a, uint32_t b, uint32_t *joined, wf_detour_set *set)
{
    uint32_t face = read->face_of_side.items[a], other = read->face_of_side.items[b];
    if (wf_sets_leader(joined, read->islands[face]) == wf_sets_leader(joined, read->islands[other]))
        return true;
    wf_sets_join(joined, read->islands[face], read->islands[other]);
    return wf_array_push(&set->connections,
                         (wf_off_mesh){beside(read, a), beside(read, b), true, read->faces.terrains.items[face], 0});
}

/* `slivers` are disjoint sets of the dropped faces. `shores` has, for each, the first side of floor found beside it. */
static bool bridge_seams(const reading *read, uint32_t *joined, uint32_t *slivers, uint32_t *shores, wf_detour_set *set)
{
    const uint32_t *face_of = read->face_of_side.items;
    for (uint32_t face = 0; face < wf_face_count(&read->faces); face++) {
        slivers[face] = face;
        shores[face] = WF_NONE;
    }
    for (uint32_t island = 0; island < set->report.islands; island++)
        joined[island] = island;
    for (size_t i = 0; i < read->seams.count; i++) {
        uint32_t a = face_of[read->seams.items[i].a], b = face_of[read->seams.items[i].b];
        if (read->islands[a] == WF_NONE && read->islands[b] == WF_NONE)
            wf_sets_join(slivers, a, b);
    }
    for (size_t i = 0; i < read->seams.count; i++) {
        wf_seam seam = read->seams.items[i];
        if (read->islands[face_of[seam.a]] == WF_NONE)
            seam = (wf_seam){seam.b, seam.a};
        if (read->islands[face_of[seam.a]] == WF_NONE)
            continue;
        if (read->islands[face_of[seam.b]] == WF_NONE) {
            uint32_t *shore = &shores[wf_sets_leader(slivers, face_of[seam.b])];
            seam.b = *shore = *shore == WF_NONE ? seam.a : *shore;
        }
        if (!bridge(read, seam.a, seam.b, joined, set))
            return false;
    }
    return true;
}

/* Detour also walks along polygons of no width, and over folded ones, which no sound mesh can express. */
static wf_status keep_lost_seams(const reading *read, wf_detour_set *set, wf_error *error)
{
    uint32_t *joined = wf_allocate(uint32_t, set->report.islands);
    uint32_t *slivers = wf_allocate(uint32_t, wf_face_count(&read->faces));
    uint32_t *shores = wf_allocate(uint32_t, wf_face_count(&read->faces));
    bool done = joined && slivers && shores && bridge_seams(read, joined, slivers, shores, set);
    free(joined);
    free(slivers);
    free(shores);
    return done ? WF_OK : wf_fail_memory(error);
}

static void name_bad_face(origin from, wf_error *error)
{
    wf_error cause = *error;
    wf_detour_blame(from.tile, error, "polygon %td: %s", from.polygon - from.tile->polygons, cause.message);
}

static wf_status read_set(const uint8_t *bytes, size_t size, reading *read, wf_detour_set *set, wf_error *error)
{
    WF_TRY(wf_detour_decode(bytes, size, &read->tiles, error));
    if (!wf_array_push(&read->faces.first, 0) || !wf_array_push(&read->relief.first, 0))
        return wf_fail_memory(error);
    wf_mend_options options = {.weld = WF_MEND_WELD, .baked = true, .seams = &read->seams};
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
    options.islands = read->islands = wf_allocate(uint32_t, wf_face_count(&read->faces));
    if (!read->islands)
        return wf_fail_memory(error);
    wf_relief relief = read->relief;
    relief.vertices = read->faces.vertices;
    wf_status status = wf_mesh_mend(&read->faces, &relief, &options, &set->mesh, &set->report, error);
    if (status != WF_OK && set->report.bad_face != WF_NONE && error)
        name_bad_face(read->origins.items[set->report.bad_face], error);
    return status == WF_OK ? keep_lost_seams(read, set, error) : status;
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
    wf_array_free(&read.origins);
    wf_array_free(&read.face_of_side);
    free(read.islands);
    return status;
}
