/* The plain references of walks.h. */
#include "tests/support/walks.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#include "core/frontier.h"
#include "navmesh/navmesh.h"
#include "tests/support/meshes.h"

#define TOUCH 1e-8

static double turn(wf_point a, wf_point b, wf_point c)
{
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

static double point_gap(wf_point a, wf_point b, wf_point at)
{
    const double x = b.x - a.x, y = b.y - a.y;
    const double share = fmin(fmax(((at.x - a.x) * x + (at.y - a.y) * y) / (x * x + y * y), 0), 1);
    const double gap_x = a.x + share * x - at.x, gap_y = a.y + share * y - at.y;
    return sqrt(gap_x * gap_x + gap_y * gap_y);
}

static double segment_gap(wf_point a, wf_point b, wf_point c, wf_point d)
{
    if (turn(a, b, c) * turn(a, b, d) < -1e-20 && turn(c, d, a) * turn(c, d, b) < -1e-20)
        return 0;
    return fmin(fmin(point_gap(a, b, c), point_gap(a, b, d)), fmin(point_gap(c, d, a), point_gap(c, d, b)));
}

/* One past a face's last corner is its first again. */
static wf_point corner_of(const wf_mesh *mesh, uint32_t face, uint32_t corner)
{
    const uint32_t *first = mesh->faces.first.items;
    return mesh->faces.vertices.items[mesh->faces.corners.items[corner < first[face + 1] ? corner : first[face]]];
}

static bool holds(const wf_mesh *mesh, uint32_t face, wf_point at)
{
    for (uint32_t i = mesh->faces.first.items[face]; i < mesh->faces.first.items[face + 1]; i++)
        if (turn(corner_of(mesh, face, i), corner_of(mesh, face, i + 1), at) < -TOUCH)
            return false;
    return true;
}

/* Adds to `reached` every face that the line touches, and can come to from there by sides that it touches. */
static void flood(const wf_mesh *mesh, uint32_t face, wf_point from, wf_point to, bool *reached)
{
    reached[face] = true;
    for (uint32_t i = mesh->faces.first.items[face]; i < mesh->faces.first.items[face + 1]; i++) {
        const uint32_t beyond = mesh->across.items[i];
        if (beyond != WF_NONE && !reached[beyond] &&
            segment_gap(from, to, corner_of(mesh, face, i), corner_of(mesh, face, i + 1)) <= TOUCH)
            flood(mesh, beyond, from, to, reached);
    }
}

enum { MOST_FACES = 1024 };

bool wf_plain_sees(const wf_mesh *mesh, uint32_t from_face, wf_point from, uint32_t to_face, wf_point to)
{
    bool reached[MOST_FACES] = {false};
    assert_true(wf_face_count(&mesh->faces) <= MOST_FACES);
    flood(mesh, from_face, from, to, reached);
    return reached[to_face];
}

double wf_field_check_walk(const wf_field *field)
{
    const wf_point *points = field->points.items;
    const uint32_t face_count = wf_face_count(&field->mesh.faces);
    assert_true(face_count <= MOST_FACES);
    assert_true(wf_same_point(points[0], field->walk.from.at));
    assert_true(wf_same_point(points[field->points.count - 1], field->walk.to.at));
    uint32_t face = field->walk.from.piece;
    double length = 0;
    for (size_t i = 1; i < field->points.count; i++) {
        bool reached[MOST_FACES] = {false};
        flood(&field->mesh, face, points[i - 1], points[i], reached);
        for (face = 0; face < face_count && !(reached[face] && holds(&field->mesh, face, points[i]));)
            face++;
        assert_true(face < face_count);
        length += hypot(points[i].x - points[i - 1].x, points[i].y - points[i - 1].y);
    }
    assert_true(wf_plain_sees(&field->mesh, face, field->walk.to.at, field->walk.to.piece, field->walk.to.at));
    return length;
}

double wf_plain_clearance(const wf_mesh *mesh, wf_point a, wf_point b, double storey)
{
    double least = INFINITY;
    for (uint32_t face = 0; face < wf_face_count(&mesh->faces); face++)
        for (uint32_t i = mesh->faces.first.items[face]; i < mesh->faces.first.items[face + 1]; i++) {
            if (mesh->across.items[i] != WF_NONE)
                continue;
            const wf_point c = corner_of(mesh, face, i), d = corner_of(mesh, face, i + 1);
            if (fmin(fabs(c.z - a.z), fabs(d.z - a.z)) <= storey)
                least = fmin(least, segment_gap(a, b, c, d));
        }
    return least;
}

static wf_point centre_of(const wf_raster *raster, uint32_t square)
{
    const uint32_t column = square % raster->side, row = square / raster->side;
    return (wf_point){(column + 0.5) * WF_RASTER_STEP - 1, (row + 0.5) * WF_RASTER_STEP - 1, 0};
}

static uint32_t square_at(const wf_raster *raster, wf_point at)
{
    return (uint32_t)((at.y + 1) / WF_RASTER_STEP) * raster->side + (uint32_t)((at.x + 1) / WF_RASTER_STEP);
}

wf_raster wf_raster_of(const wf_mesh *mesh, double size, wf_square_fn *weigh, const void *context)
{
    wf_raster raster = {(uint32_t)((size + 2) / WF_RASTER_STEP), NULL};
    raster.weights = wf_allocate(double, raster.side *raster.side);
    assert_non_null(raster.weights);
    for (uint32_t square = 0; square < raster.side * raster.side; square++) {
        uint32_t face = 0;
        while (face < wf_face_count(&mesh->faces) && !holds(mesh, face, centre_of(&raster, square)))
            face++;
        raster.weights[square] =
            face < wf_face_count(&mesh->faces) ? weigh(context, centre_of(&raster, square), face) : INFINITY;
    }
    return raster;
}

bool wf_raster_pick(const wf_raster *raster, uint64_t *seed, wf_point *centre)
{
    for (int tries = 0; tries < 1000; tries++) {
        const uint32_t square = (uint32_t)(wf_test_mesh_random(seed) * raster->side * raster->side);
        *centre = centre_of(raster, square);
        if (isfinite(raster->weights[square]))
            return true;
    }
    return false;
}

double wf_raster_effort(const wf_raster *raster, wf_point from, wf_point to)
{
    const double unit = 1e-9;
    const uint32_t goal = square_at(raster, to);
    wf_frontier frontier = {0};
    assert_true(wf_frontier_reserve(&frontier, raster->side * raster->side));
    wf_frontier_clear(&frontier);
    wf_frontier_open(&frontier, square_at(raster, from), (wf_key){0, 0}, WF_NONE, 0);
    uint32_t square;
    while ((square = wf_frontier_pop(&frontier)) != WF_NONE && square != goal)
        for (uint32_t i = 0; i < 9; i++) {
            /* The rim of the raster is closed, so every open square has eight neighbours. */
            const uint32_t next = square + i / 3 * raster->side + i % 3 - raster->side - 1;
            const double step = (raster->weights[square] + raster->weights[next]) / 2 * (i % 2 ? 1 : M_SQRT2);
            if (isfinite(step))
                wf_frontier_offer(
                    &frontier, next,
                    (wf_key){frontier.visits[square].key.major + (wf_cost)(step * WF_RASTER_STEP / unit), 0}, square,
                    0);
        }
    const double effort = square == goal ? (double)frontier.visits[goal].key.major * unit : INFINITY;
    wf_frontier_free(&frontier);
    return effort;
}
