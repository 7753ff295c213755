#include "navmesh/exact/shapes.h"

#include "core/bits.h"
#include "navmesh/exact/walls.h"

/* A circle becomes 24 tangents, whose corners stand 0.86% outside it. These are a quarter of their normals, written
 * out so that every machine has the same; the coarse ones come first, since they rule out the most. */
static const wf_xy quarter[] = {
    {1, 0},
    {0.70710678118654752, 0.70710678118654752},
    {0.86602540378443865, 0.5},
    {0.5, 0.86602540378443865},
    {0.96592582628906829, 0.25881904510252076},
    {0.25881904510252076, 0.96592582628906829},
};

static void add_half(wf_shape *shape, wf_xy normal, double offset)
{
    if (offset < INFINITY)
        shape->halves[shape->count++] = (wf_half){normal, offset};
}

static wf_xy turned_left(wf_xy heading)
{
    return (wf_xy){-heading.y, heading.x};
}

static void add_wall_tangent(wf_shape *shape, wf_xy normal, wf_xy a, wf_xy b, double radius)
{
    const double to_a = wf_xy_dot(normal, a), to_b = wf_xy_dot(normal, b);
    shape->halves[shape->count++] = (wf_half){normal, (to_a > to_b ? to_a : to_b) + radius};
}

void wf_shape_round_wall(wf_xy a, wf_xy b, double radius, wf_shape *shape)
{
    shape->count = 0;
    if (a.x != b.x || a.y != b.y) {
        const wf_xy inwards = turned_left(wf_heading(a, b));
        add_wall_tangent(shape, inwards, a, b, radius);
        add_wall_tangent(shape, (wf_xy){-inwards.x, -inwards.y}, a, b, radius);
    }
    for (size_t i = 0; i < WF_COUNT_OF(quarter); i++) {
        wf_xy normal = quarter[i];
        for (int turn = 0; turn < 4; turn++, normal = turned_left(normal))
            add_wall_tangent(shape, normal, a, b, radius);
    }
}

static wf_xy from_above(wf_point at)
{
    return (wf_xy){at.x, at.y};
}

/* Never multiplies an infinite bound by zero. */
static double farthest(double normal, double min, double max)
{
    return normal > 0 ? normal * max : normal < 0 ? normal * min : 0;
}

static void add_tangent(wf_shape *shape, wf_xy normal, const wf_barrier *barrier, double margin)
{
    double most = barrier->corners ? -INFINITY
                                   : farthest(normal.x, barrier->min.x, barrier->max.x) +
                                         farthest(normal.y, barrier->min.y, barrier->max.y);
    for (uint32_t i = 0; i < barrier->corner_count; i++) {
        const double along = wf_xy_dot(normal, from_above(wf_barrier_corner(barrier, i)));
        most = along > most ? along : most;
    }
    add_half(shape, normal, most + barrier->reach + margin);
}

static void outline(const wf_barring *barring, const wf_barrier *barrier, double margin, wf_shape *shape)
{
    shape->count = 0;
    for (uint32_t i = 0; i < barrier->corner_count; i++) {
        const wf_xy a = from_above(wf_barrier_corner(barrier, i)), b = from_above(wf_barrier_corner(barrier, i + 1));
        if (a.x == b.x || a.y == b.y) /* those along the axes follow */
            continue;
        const wf_xy outwards = turned_left(wf_heading(b, a));
        add_half(shape, outwards, wf_xy_dot(outwards, a) + barrier->reach + margin);
    }
    for (size_t i = 0; i < (barrier->reach > 0 ? WF_COUNT_OF(quarter) : 1); i++) {
        wf_xy normal = quarter[i];
        for (int turn = 0; turn < 4; turn++, normal = turned_left(normal))
            add_tangent(shape, normal, barrier, margin);
    }
    for (int end = 0; end < 2; end++) {
        const wf_xy at = barring->ends[end],
                    nearest = from_above(wf_barrier_nearest(barrier, (wf_point){at.x, at.y, 0}));
        const double distance = wf_xy_distance(nearest, at);
        if (distance > barrier->reach && distance < 2 * barrier->reach)
            add_tangent(shape, wf_heading(nearest, at), barrier, margin);
    }
}

typedef struct extent {
    wf_point min, max;
} extent;

static const extent no_extent = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};

static void extend(extent *box, wf_point at)
{
    const wf_point min = box->min, max = box->max; /* fmin and fmax would be calls */
    box->min = (wf_point){at.x < min.x ? at.x : min.x, at.y < min.y ? at.y : min.y, at.z < min.z ? at.z : min.z};
    box->max = (wf_point){at.x > max.x ? at.x : max.x, at.y > max.y ? at.y : max.y, at.z > max.z ? at.z : max.z};
}

static wf_point relief_point(const wf_navmesh *mesh, size_t index)
{
    return mesh->relief.vertices.items[mesh->relief.triangles.items[index]];
}

static extent face_extent(const wf_navmesh *mesh, uint32_t face)
{
    const uint32_t *first = mesh->relief.first.items;
    extent box = no_extent;
    for (uint32_t i = 0; i < mesh->faces[face].count; i++)
        extend(&box, mesh->vertices[mesh->corners[mesh->faces[face].first + i].vertex]);
    for (size_t i = 3 * (size_t)first[face]; i < 3 * (size_t)first[face + 1]; i++)
        extend(&box, relief_point(mesh, i));
    return box;
}

static bool may_touch(const wf_barrier *barrier, const extent *box, double margin)
{
    const double reach = barrier->reach + margin;
    return box->min.x <= barrier->max.x + reach && box->max.x >= barrier->min.x - reach &&
           box->min.y <= barrier->max.y + reach && box->max.y >= barrier->min.y - reach &&
           box->min.z <= barrier->max.z + margin && box->max.z >= barrier->min.z - margin;
}

/* Narrows the shape to where a plane through `base` is at the barrier's heights. False if that is nowhere. */
static bool keep_heights(wf_shape *shape, const wf_barrier *barrier, wf_point base, wf_xy slope, double margin)
{
    const double steepness = sqrt(wf_xy_dot(slope, slope));
    const double below = base.z - barrier->min.z + margin, above = barrier->max.z - base.z + margin;
    if (steepness < 1e-12)
        return below >= 0 && above >= 0;
    const wf_xy uphill = {slope.x / steepness, slope.y / steepness};
    const double here = wf_xy_dot(uphill, (wf_xy){base.x, base.y});
    add_half(shape, uphill, here + above / steepness + margin);
    add_half(shape, (wf_xy){-uphill.x, -uphill.y}, below / steepness - here + margin);
    return true;
}

static bool keep_triangle(wf_shape *shape, const wf_navmesh *mesh, size_t triangle, const wf_barrier *barrier,
                          double margin)
{
    wf_point points[3];
    wf_xy views[3];
    extent box = no_extent;
    for (size_t i = 0; i < 3; i++) {
        points[i] = relief_point(mesh, 3 * triangle + i);
        views[i] = (wf_xy){points[i].x, points[i].y};
        extend(&box, points[i]);
    }
    const wf_xy one = wf_xy_minus(views[1], views[0]), other = wf_xy_minus(views[2], views[0]);
    const double area = wf_xy_cross(one, other);
    if (area == 0 || !may_touch(barrier, &box, margin))
        return false;
    for (int i = 0, j = 2; i < 3; j = i++) {
        const wf_xy outwards = turned_left(area > 0 ? wf_heading(views[i], views[j]) : wf_heading(views[j], views[i]));
        add_half(shape, outwards, wf_xy_dot(outwards, views[i]) + margin);
    }
    const double rise = points[1].z - points[0].z, other_rise = points[2].z - points[0].z;
    const wf_xy slope = {(rise * other.y - other_rise * one.y) / area, (other_rise * one.x - rise * other.x) / area};
    return keep_heights(shape, barrier, points[0], slope, margin);
}

/* For a face that is only partly at the barrier's heights. */
static bool visit_slopes(const wf_navmesh *mesh, uint32_t face, const wf_barrier *barrier, double margin,
                         wf_shape *shape, wf_shape_fn *visit, void *context)
{
    const uint32_t *first = mesh->relief.first.items, count = shape->count;
    if (first[face] == first[face + 1]) {
        const wf_point base = mesh->vertices[mesh->corners[mesh->faces[face].first].vertex];
        return !keep_heights(shape, barrier, base, mesh->slopes[face], margin) || visit(context, shape);
    }
    for (uint32_t triangle = first[face]; triangle < first[face + 1]; triangle++, shape->count = count)
        if (keep_triangle(shape, mesh, triangle, barrier, margin) && !visit(context, shape))
            return false;
    return true;
}

bool wf_visit_barred(const wf_barring *barring, uint32_t face, double margin, wf_shape_fn *visit, void *context)
{
    if (barring->count == 0)
        return true;
    const extent box = face_extent(barring->mesh, face);
    const wf_strips strips =
        barring->sieve ? wf_sieve_strips(barring->sieve, box.min, box.max, margin) : (wf_strips){0};
    for (size_t first = 0; first < barring->count; first += 64) {
        const uint64_t all = barring->count - first < 64 ? wf_bit(barring->count) - 1 : ~UINT64_C(0);
        for (uint64_t left = barring->sieve ? wf_sieve_word(barring->sieve, &strips, first / 64) : all; left;
             left &= left - 1) {
            const wf_barrier *barrier = barring->barriers + first + wf_lowest_bit(left);
            if (!may_touch(barrier, &box, margin))
                continue;
            wf_shape shape;
            outline(barring, barrier, margin, &shape);
            const bool all_heights = box.min.z >= barrier->min.z - margin && box.max.z <= barrier->max.z + margin;
            if (all_heights ? !visit(context, &shape)
                            : !visit_slopes(barring->mesh, face, barrier, margin, &shape, visit, context))
                return false;
        }
    }
    return true;
}
