#include "tests/support/meshes.h"

#include "core/hash.h"
#include "core/sets.h"
#include "navmesh/mend/mend.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define DECK_HEIGHT 3.0

double wf_test_mesh_random(uint64_t *seed)
{
    return (double)(wf_hash_add(0x6D657368, ++*seed) >> 11) / 0x1p53;
}

static double turn(wf_point a, wf_point b, wf_point c)
{
    return (b.x - a.x) * (c.y - b.y) - (b.y - a.y) * (c.x - b.x);
}

static uint32_t next_corner(const wf_faces *faces, uint32_t face, uint32_t corner)
{
    return corner + 1 < faces->first.items[face + 1] ? corner + 1 : faces->first.items[face];
}

static wf_point point_at(const wf_faces *faces, uint32_t corner)
{
    return faces->vertices.items[faces->corners.items[corner]];
}

/* The side of `other` that runs against a side of `face`, or WF_NONE. */
static uint32_t twin_in(const wf_faces *faces, uint32_t face, uint32_t side, uint32_t other)
{
    const uint32_t *corners = faces->corners.items;
    for (uint32_t at = faces->first.items[other]; at < faces->first.items[other + 1]; at++)
        if (corners[at] == corners[next_corner(faces, face, side)] &&
            corners[next_corner(faces, other, at)] == corners[side])
            return at;
    return WF_NONE;
}

/* Numbers each corner's fan, and returns how many there are. */
static uint32_t number_fans(const wf_mesh *mesh, uint32_t *fans)
{
    const wf_faces *faces = &mesh->faces;
    for (uint32_t corner = 0; corner < faces->corners.count; corner++)
        fans[corner] = corner;
    for (uint32_t face = 0; face < wf_face_count(faces); face++)
        for (uint32_t side = faces->first.items[face]; side < faces->first.items[face + 1]; side++) {
            uint32_t other = mesh->across.items[side];
            if (other == WF_NONE)
                continue;
            assert_true(other < wf_face_count(faces) && other != face);
            uint32_t twin = twin_in(faces, face, side, other);
            assert_true(twin != WF_NONE && mesh->across.items[twin] == face);
            wf_sets_join(fans, side, next_corner(faces, other, twin));
        }
    return wf_sets_number(fans, (uint32_t)faces->corners.count);
}

/* ---- Making ---- */

static void add_face(wf_faces *faces, const uint32_t *corners, uint32_t count, uint8_t terrain)
{
    for (uint32_t i = 0; i < count; i++)
        assert_true(wf_array_push(&faces->corners, corners[i]));
    assert_true(wf_array_push(&faces->first, (uint32_t)faces->corners.count));
    assert_true(wf_array_push(&faces->terrains, terrain));
}

/* A quad, or two triangles either way. Quads are kept to level ground, where they are planar. */
static void add_cell(wf_faces *faces, const uint32_t quad[4], const wf_test_mesh_def *def, uint64_t *seed)
{
    uint8_t terrain = (uint8_t)(wf_test_mesh_random(seed) * def->terrains);
    uint32_t shape = (uint32_t)(wf_test_mesh_random(seed) * 3);
    bool level = true;
    for (int i = 1; i < 4; i++)
        level &= faces->vertices.items[quad[i]].z == faces->vertices.items[quad[0]].z;
    if (shape == 2 && level) {
        add_face(faces, quad, 4, terrain);
        return;
    }
    add_face(faces, (uint32_t[]){quad[shape], quad[shape + 1], quad[(shape + 2) % 4]}, 3, terrain);
    add_face(faces, (uint32_t[]){quad[shape], quad[(shape + 2) % 4], quad[(shape + 3) % 4]}, 3, terrain);
}

static void add_vertices(wf_faces *faces, const wf_test_mesh_def *def, uint64_t *seed)
{
    double jitter = def->square ? 0 : 0.48, phase = 6 * wf_test_mesh_random(seed); /* cells stay convex below 0.5 */
    for (uint32_t row = 0; row <= def->rows; row++)
        for (uint32_t column = 0; column <= def->columns; column++) {
            double x = column + (column % def->columns ? jitter * (wf_test_mesh_random(seed) - 0.5) : 0);
            double y = row + (row % def->rows ? jitter * (wf_test_mesh_random(seed) - 0.5) : 0);
            double z = def->hills * (2 + sin(0.6 * x + phase) + cos(0.45 * y - phase)) / 4;
            assert_true(wf_array_push(&faces->vertices, (wf_point){x, y, z}));
        }
}

/* The deck runs from column 1 to the last but one, over the middle third of the rows. Each ramp takes three columns,
 * and has no ground under it. */
static void add_cells(wf_faces *faces, const wf_test_mesh_def *def, uint64_t *seed)
{
    uint32_t stride = def->columns + 1, upper = (uint32_t)faces->vertices.count;
    for (uint32_t vertex = 0; def->storey && vertex < upper; vertex++) {
        wf_point point = faces->vertices.items[vertex];
        double column = vertex % stride, share = fmin(3, fmin(column, def->columns - column) - 1) / 3;
        point.z = (1 - share) * point.z + share * DECK_HEIGHT;
        assert_true(wf_array_push(&faces->vertices, point));
    }
    for (uint32_t row = 0; row < def->rows; row++)
        for (uint32_t column = 0; column < def->columns; column++) {
            uint32_t at = row * stride + column, quad[] = {at, at + 1, at + stride + 1, at + stride};
            uint32_t inward = column < def->columns - 1 - column ? column : def->columns - 1 - column;
            bool band = def->storey && row >= def->rows / 3 && row < def->rows - def->rows / 3;
            bool beside = def->storey && !band && row + 1 >= def->rows / 3 && row <= def->rows - def->rows / 3;
            bool ramp = inward >= 1 && inward <= 3, hole = wf_test_mesh_random(seed) < def->holes;
            /* Ground beside a ramp's foot would be within a step of it, and mending would join the two. */
            if (!(band && ramp) && !(beside && inward == 1) && (!hole || (band && inward == 0) || at == 0))
                add_cell(faces, quad, def, seed);
            if (!band || inward == 0 || (!ramp && wf_test_mesh_random(seed) < def->holes / 2))
                continue;
            for (int i = 0; i < 4; i++)
                quad[i] += quad[i] % stride == 1 || quad[i] % stride == def->columns - 1 ? 0 : upper;
            add_cell(faces, quad, def, seed);
        }
}

static void find_neighbours(wf_mesh *mesh)
{
    enum { MOST_FACES = 12 }; /* round one vertex */
    const wf_faces *faces = &mesh->faces;
    struct star {
        uint32_t count, faces[MOST_FACES];
    } *stars = wf_allocate(struct star, faces->vertices.count);
    assert_non_null(stars);
    for (uint32_t face = 0; face < wf_face_count(faces); face++)
        for (uint32_t side = faces->first.items[face]; side < faces->first.items[face + 1]; side++) {
            struct star *star = &stars[faces->corners.items[side]];
            uint32_t across = WF_NONE;
            for (uint32_t i = 0; i < star->count; i++) {
                uint32_t twin = twin_in(faces, face, side, star->faces[i]);
                if (twin != WF_NONE) {
                    across = star->faces[i];
                    mesh->across.items[twin] = face;
                }
            }
            assert_true(wf_array_push(&mesh->across, across) && star->count < MOST_FACES);
            star->faces[star->count++] = face;
        }
    free(stars);
}

static void part_fans(wf_mesh *mesh)
{
    wf_faces *faces = &mesh->faces;
    uint32_t *fans = wf_allocate(uint32_t, faces->corners.count);
    assert_non_null(fans);
    uint32_t count = number_fans(mesh, fans);
    wf_points vertices = {wf_allocate(wf_point, count), count, count};
    assert_non_null(vertices.items);
    for (uint32_t corner = 0; corner < faces->corners.count; corner++) {
        vertices.items[fans[corner]] = point_at(faces, corner);
        faces->corners.items[corner] = fans[corner];
    }
    wf_array_free(&faces->vertices);
    faces->vertices = vertices;
    free(fans);
}

wf_mesh wf_test_mesh(const wf_test_mesh_def *def)
{
    assert_true(def->storey ? def->columns >= 10 && def->rows >= 3 : def->columns > 0 && def->rows > 0);
    uint64_t seed = wf_hash_add(1, def->seed);
    wf_mesh mesh = {0};
    assert_true(wf_array_push(&mesh.faces.first, 0));
    add_vertices(&mesh.faces, def, &seed);
    add_cells(&mesh.faces, def, &seed);
    find_neighbours(&mesh);
    part_fans(&mesh);
    if (!def->merged)
        return mesh;
    wf_mend_options options = WF_MEND_OPTIONS_INIT;
    options.baked = true;
    wf_mesh merged;
    wf_mend_report report;
    assert_int_equal(wf_mesh_mend(&mesh.faces, NULL, &options, &merged, &report, NULL), WF_OK);
    wf_mesh_free(&mesh);
    return merged;
}

wf_point wf_test_mesh_point(const wf_mesh *mesh, uint64_t *seed, uint32_t *face)
{
    const wf_faces *faces = &mesh->faces;
    for (;;) {
        uint32_t chosen = (uint32_t)(wf_test_mesh_random(seed) * wf_face_count(faces));
        uint32_t first = faces->first.items[chosen], count = faces->first.items[chosen + 1] - first;
        uint32_t second = first + 1 + (uint32_t)(wf_test_mesh_random(seed) * (count - 2));
        wf_point a = point_at(faces, first), b = point_at(faces, second), c = point_at(faces, second + 1);
        double u = wf_test_mesh_random(seed), v = wf_test_mesh_random(seed), w = 1 - u - v;
        if (fmin(u, fmin(v, w)) < 0.01 || turn(a, b, c) < 1e-9)
            continue;
        if (face)
            *face = chosen;
        return (wf_point){w * a.x + u * b.x + v * c.x, w * a.y + u * b.y + v * c.y,
                          a.z + u * (b.z - a.z) + v * (c.z - a.z)};
    }
}

/* ---- Checking ---- */

/* Keeps the height from the triangle that the point is deepest inside. */
static void offer_triangle(wf_point a, wf_point b, wf_point c, wf_point at, double *depth, double *height)
{
    double whole = turn(a, b, c);
    if (whole <= 0)
        return;
    double u = turn(b, c, at) / whole, v = turn(c, a, at) / whole, w = 1 - u - v;
    if (fmin(u, fmin(v, w)) > *depth) {
        *depth = fmin(u, fmin(v, w));
        *height = u * a.z + v * b.z + w * c.z;
    }
}

static double height_in(const wf_mesh *mesh, uint32_t face, wf_point at)
{
    const wf_faces *faces = &mesh->faces;
    const wf_relief *relief = &mesh->relief;
    double depth = -INFINITY, height = NAN;
    if (relief->first.count > 0 && relief->first.items[face] < relief->first.items[face + 1]) {
        for (size_t i = relief->first.items[face]; i < relief->first.items[face + 1]; i++) {
            const uint32_t *corners = relief->triangles.items + 3 * i;
            const wf_point *points = relief->vertices.items;
            offer_triangle(points[corners[0]], points[corners[1]], points[corners[2]], at, &depth, &height);
        }
        return height;
    }
    for (uint32_t first = faces->first.items[face], i = first + 2; i < faces->first.items[face + 1]; i++)
        offer_triangle(point_at(faces, first), point_at(faces, i - 1), point_at(faces, i), at, &depth, &height);
    return height;
}

uint32_t wf_test_mesh_face_at(const wf_mesh *mesh, wf_point at, double *height)
{
    const wf_faces *faces = &mesh->faces;
    uint32_t found = WF_NONE;
    *height = INFINITY;
    for (uint32_t face = 0; face < wf_face_count(faces); face++) {
        bool inside = true;
        for (uint32_t side = faces->first.items[face]; inside && side < faces->first.items[face + 1]; side++)
            inside = turn(point_at(faces, side), point_at(faces, next_corner(faces, face, side)), at) >= -1e-9;
        double here = inside ? height_in(mesh, face, at) : INFINITY;
        if (fabs(here - at.z) < fabs(*height - at.z)) {
            found = face;
            *height = here;
        }
    }
    return found;
}

uint32_t *wf_test_mesh_islands(const wf_mesh *mesh, uint32_t *count)
{
    uint32_t faces = wf_face_count(&mesh->faces), *islands = wf_allocate(uint32_t, faces);
    assert_non_null(islands);
    for (uint32_t face = 0; face < faces; face++)
        islands[face] = face;
    for (uint32_t face = 0; face < faces; face++)
        for (uint32_t side = mesh->faces.first.items[face]; side < mesh->faces.first.items[face + 1]; side++)
            if (mesh->across.items[side] != WF_NONE)
                wf_sets_join(islands, face, mesh->across.items[side]);
    *count = wf_sets_number(islands, faces);
    return islands;
}

static void assert_convex(const wf_faces *faces, uint32_t face)
{
    uint32_t first = faces->first.items[face], end = faces->first.items[face + 1];
    assert_in_range(end - first, 3, WF_MESH_MAX_CORNERS);
    for (uint32_t corner = first; corner < end; corner++)
        assert_true(faces->corners.items[corner] < faces->vertices.count);
    double area = 0;
    for (uint32_t corner = first; corner < end; corner++) {
        uint32_t next = next_corner(faces, face, corner);
        wf_point a = point_at(faces, corner), b = point_at(faces, next);
        assert_true(isfinite(a.z) && (a.x != b.x || a.y != b.y));
        assert_true(turn(a, b, point_at(faces, next_corner(faces, face, next))) >= 0);
        area += turn(point_at(faces, first), a, b);
    }
    assert_true(area > 0);
}

static void assert_sound_relief(const wf_relief *relief, uint32_t faces)
{
    if (relief->first.count == 0)
        return;
    assert_int_equal(relief->first.count, faces + 1);
    assert_int_equal(3 * relief->first.items[faces], relief->triangles.count);
    for (uint32_t face = 0; face < faces; face++)
        assert_true(relief->first.items[face] <= relief->first.items[face + 1]);
    for (size_t i = 0; i < relief->triangles.count; i++)
        assert_true(relief->triangles.items[i] < relief->vertices.count);
}

void wf_test_assert_sound(const wf_mesh *mesh)
{
    const wf_faces *faces = &mesh->faces;
    uint32_t count = wf_face_count(faces);
    assert_int_equal(faces->first.count, count + 1);
    assert_int_equal(faces->first.items[count], faces->corners.count);
    assert_int_equal(mesh->across.count, faces->corners.count);
    for (uint32_t face = 0; face < count; face++)
        assert_convex(faces, face);
    uint32_t *fans = wf_allocate(uint32_t, faces->corners.count);
    assert_non_null(fans);
    assert_int_equal(number_fans(mesh, fans), faces->vertices.count);
    free(fans);
    assert_sound_relief(&mesh->relief, count);
}
