#include "data/import/bake/level.h"

#include "core/error.h"

enum { BIN_CELLS = 32, MOST_CELLS_ACROSS = 1 << 24 /* which a float still counts one by one */ };

#define TURN_THE_FACES "Turn the faces over in the exporter, or check the columns up and mirror_x"

/* Areas are as seen from above. */
typedef struct survey {
    wf_box everything, floor;
    double floor_area, overturned_area, too_finely_stepped_area;
} survey;

static wf_status check_vertices(const wf_points *vertices, wf_error *error)
{
    for (size_t i = 0; i < vertices->count; i++) {
        wf_point at = vertices->items[i];
        if (!(fabs(at.x) + fabs(at.y) + fabs(at.z) < WF_MEND_MAX_COORDINATE))
            return wf_fail(error, WF_BAD_SOURCE, "vertex %zu is not a finite point within %g of the origin", i + 1,
                           WF_MEND_MAX_COORDINATE);
    }
    return WF_OK;
}

static wf_status count_triangles(const wf_faces *faces, uint32_t *total, wf_error *error)
{
    if (wf_face_count(faces) == 0)
        return wf_fail(error, WF_BAD_SOURCE, "there are no faces to bake");
    for (uint32_t face = 0; face < wf_face_count(faces); face++) {
        uint32_t first = faces->first.items[face], count = faces->first.items[face + 1] - first;
        if (count < 3 || count > WF_MESH_MAX_CORNERS)
            return wf_fail(error, WF_BAD_SOURCE, "face %u has %u corners, and must have from 3 to %u", face + 1, count,
                           WF_MESH_MAX_CORNERS);
        for (uint32_t i = 0; i < count; i++)
            if (faces->corners.items[first + i] >= faces->vertices.count)
                return wf_fail(error, WF_BAD_SOURCE, "face %u names a vertex that does not exist", face + 1);
        *total += count - 2;
        if (*total > 2 * WF_MESH_MAX_FACES)
            return wf_fail(error, WF_TOO_LARGE, "there are over %u triangles to bake; export the collision geometry",
                           2 * WF_MESH_MAX_FACES);
    }
    return WF_OK;
}

/* `top` is 1 if faces that look up run anticlockwise, and otherwise -1. */
static bool survey_triangle(const wf_level *level, uint32_t id, double top, survey *seen)
{
    static const double slack = 1e-5; /* a ramp built at the very limit, and written with six digits, counts */
    wf_triangle triangle = wf_level_triangle(level, id);
    wf_point normal = wf_triangle_normal(&triangle);
    double area = fabs(normal.z) / 2, gradient = area > 0 ? hypot(normal.x, normal.y) / (2 * area) : INFINITY;
    bool gentle = gradient <= level->scale.gradient + slack, walkable = gentle && normal.z * top > 0;
    for (int i = 0; i < 3; i++) {
        wf_box_include(&seen->everything, triangle.corners[i]);
        if (walkable)
            wf_box_include(&seen->floor, triangle.corners[i]);
    }
    if (gentle)
        *(walkable ? &seen->floor_area : &seen->overturned_area) += area;
    if (walkable && gradient > level->scale.sampled_gradient + slack)
        seen->too_finely_stepped_area += area;
    return walkable;
}

/* Areas rise with terrain ids, so which of two overlapping surfaces wins does not depend on the faces' order. */
static wf_status name_areas(const wf_faces *faces, wf_level *level, uint8_t *area_of_terrain, wf_error *error)
{
    for (uint32_t face = 0; face < wf_face_count(faces); face++)
        area_of_terrain[faces->terrains.items[face]] = 1;
    uint8_t count = 0;
    for (int terrain = 0; terrain < WF_TERRAIN_IDS; terrain++) {
        if (!area_of_terrain[terrain])
            continue;
        if (count == WF_RECAST_MOST_AREAS)
            return wf_fail(error, WF_TOO_LARGE, "the faces have over %d terrains, which is the most that can be baked",
                           WF_RECAST_MOST_AREAS);
        area_of_terrain[terrain] = ++count;
        level->terrain_of_area[count] = (uint8_t)terrain;
    }
    return WF_OK;
}

static wf_status make_triangles(const wf_bake_def *def, wf_level *level, survey *seen, wf_error *error)
{
    const wf_faces *faces = def->geometry;
    uint8_t area_of_terrain[WF_TERRAIN_IDS] = {0};
    WF_TRY(count_triangles(faces, &level->triangle_count, error));
    WF_TRY(name_areas(faces, level, area_of_terrain, error));
    level->triangles = wf_allocate(uint32_t, (size_t)level->triangle_count * 3);
    level->areas = wf_allocate(uint8_t, level->triangle_count);
    if (!level->triangles || !level->areas)
        return wf_fail_memory(error);
    /* Moving y to the end swaps two axes, which mirrors the level just as negating x does. */
    double top = (def->up == 1) == def->mirrored ? 1 : -1;
    for (uint32_t face = 0, made = 0; face < wf_face_count(faces); face++) {
        uint32_t first = faces->first.items[face], count = faces->first.items[face + 1] - first;
        wf_cut_face(level->vertices, &faces->corners.items[first], count, &level->triangles[(size_t)made * 3]);
        for (uint32_t end = made + count - 2; made < end; made++)
            if (survey_triangle(level, made, top, seen))
                level->areas[made] = area_of_terrain[faces->terrains.items[face]];
    }
    return WF_OK;
}

static wf_status judge(const wf_level *level, const survey *seen, wf_error *warning, wf_error *error)
{
    const wf_bake_settings *settings = &level->scale.settings;
    if (seen->floor_area == 0 && seen->overturned_area > 0)
        return wf_fail(
            error, WF_BAD_SOURCE,
            "nothing can be walked on: every level face looks down, so they are wound the wrong way. " TURN_THE_FACES);
    if (seen->floor_area == 0)
        return wf_fail(error, WF_BAD_SOURCE,
                       "nothing can be walked on: with %c as up, every face is steeper than agent_slope (%g degrees). "
                       "Check the column up",
                       (int)('x' + level->up), settings->slope);
    if (seen->overturned_area > 2 * seen->floor_area)
        wf_error_set(warning,
                     "%.0f%% of the level ground looks down and was not baked, so it may be wound the wrong "
                     "way. " TURN_THE_FACES,
                     100 * seen->overturned_area / (seen->overturned_area + seen->floor_area));
    else if (seen->too_finely_stepped_area > settings->height * settings->height)
        wf_error_set(warning,
                     "slopes of over %.0f degrees may be left out, though agent_slope is %g: they rise by more than "
                     "agent_step (%g) in two cells of %g. Raise agent_step, or lower bake_cell",
                     atan(level->scale.sampled_gradient) * 180 / M_PI, settings->slope, settings->step, settings->cell);
    return WF_OK;
}

static wf_status lay_tiles(wf_level *level, const survey *seen, wf_error *error)
{
    double cell = level->scale.settings.cell;
    wf_point min = seen->everything.min, max = seen->everything.max;
    double across = fmax(fmax(max.x - min.x, max.y - min.y), max.z - min.z);
    level->first_column = floor(seen->floor.min.x / cell);
    level->first_row = floor(seen->floor.min.y / cell);
    double columns = fmax(1, ceil((seen->floor.max.x / cell - level->first_column) / WF_TILE_CELLS));
    double rows = fmax(1, ceil((seen->floor.max.y / cell - level->first_row) / WF_TILE_CELLS));
    if (columns * rows > WF_BAKE_MAX_TILES || across / cell > MOST_CELLS_ACROSS)
        return wf_fail(error, WF_TOO_LARGE,
                       "the level is too large to bake: %.6g by %.6g and %.6g high, in cells of %.3g, where the most "
                       "is a square of %.6g. If it is not in metres, give agent_radius, agent_height and agent_step in "
                       "its units. Otherwise remove far-off geometry, raise bake_cell, or split it into zones",
                       max.x - min.x, max.y - min.y, max.z - min.z, cell,
                       sqrt(WF_BAKE_MAX_TILES) * WF_TILE_CELLS * cell);
    level->tile_columns = (uint32_t)columns;
    level->tile_rows = (uint32_t)rows;
    return WF_OK;
}

static wf_box box_of_triangle(const void *context, uint32_t id)
{
    wf_triangle triangle = wf_level_triangle(context, id);
    wf_box box = WF_EMPTY_BOX;
    for (int i = 0; i < 3; i++)
        wf_box_include(&box, triangle.corners[i]);
    return box;
}

wf_status wf_level_prepare(const wf_bake_def *def, wf_level *level, wf_error *warning, wf_error *error)
{
    *level = (wf_level){.up = def->up, .vertices = def->geometry->vertices.items};
    survey seen = {.everything = WF_EMPTY_BOX, .floor = WF_EMPTY_BOX};
    WF_TRY(wf_bake_scale_choose(&def->settings, &level->scale, error));
    WF_TRY(check_vertices(&def->geometry->vertices, error));
    WF_TRY(make_triangles(def, level, &seen, error));
    WF_TRY(judge(level, &seen, warning, error));
    WF_TRY(lay_tiles(level, &seen, error));
    wf_status status = wf_bins_fill(&level->bins, seen.floor, BIN_CELLS * level->scale.settings.cell,
                                    level->triangle_count, box_of_triangle, level);
    if (status == WF_TOO_LARGE)
        return wf_fail(error, status, "too many large faces overlap to be baked; simplify them, or raise bake_cell");
    return status == WF_OK ? WF_OK : wf_fail_memory(error);
}

void wf_level_free(wf_level *level)
{
    free(level->triangles);
    free(level->areas);
    wf_bins_free(&level->bins);
}

bool wf_level_settle(const wf_level *level, wf_point *at, double reach)
{
    double guess = at->z;
    bool found = false;
    wf_bin bin = wf_bins_at(&level->bins, *at);
    for (uint32_t i = 0; i < bin.count; i++) {
        if (!level->areas[bin.items[i]])
            continue;
        wf_triangle triangle = wf_level_triangle(level, bin.items[i]);
        double height = 0;
        if (wf_triangle_height(&triangle, *at, &height) && fabs(height - guess) < reach) {
            reach = fabs(height - guess);
            at->z = height;
            found = true;
        }
    }
    return found;
}
