/* Samples of the floor along the edge of a union of shapes. Over each face, each curve of a shape's edge is cut
 * wherever a side or another curve crosses it. Every part is then on the rim or off it as a whole, so none is missed
 * however short it is. */
#include "navmesh/kind.h"
#include "navmesh/shapes_curves.h"

/* Samples are this far apart, unless that would give a rim fewer than FEWEST or more than MOST. On top of those, a
 * stretch has at most three: one wherever it is too short for any, and one at each end at which the rim stops. */
#define SPACING 0.25
enum { FEWEST = 32, MOST = 512 };

/* Twice as much as the search grows barriers by, so that it finds a sample outside them to be on its floor. */
#define LEAST_HAIR 2e-6
enum { SLACKS_A_HAIR = 128, HAIRS_FROM_AN_END = 4 };

/* A part of the rim that lies on one curve and over one face. */
typedef struct stretch {
    wf_curve curve;
    const wf_barrier *shape;
    uint32_t face;
    double first, last, length;
} stretch;

typedef struct tracer {
    const wf_navmesh *mesh;
    const wf_barrier *shapes, *shape; /* all, and the one being followed */
    size_t shape_count;
    bool inside, failed;
    double hair;
    wf_ids near; /* the other shapes that may touch it */
    wf_curves curves;
    WF_ARRAY(double) cuts;
    WF_ARRAY(stretch) stretches;
    wf_spots *spots;
} tracer;

/* Goes a short way over the floor; false at a wall. */
static bool go(const wf_navmesh *mesh, wf_bend from, wf_xy to, wf_bend *end)
{
    wf_ray ray = wf_ray_begin(from.face, from.at, to);
    while (ray.state == WF_RAY_GOING)
        wf_ray_step(mesh, &ray);
    *end = (wf_bend){to, ray.face};
    return ray.state == WF_RAY_ARRIVED;
}

static bool is_held(const wf_navmesh *mesh, const wf_barrier *shapes, size_t count, wf_bend place)
{
    const wf_point point = {place.at.x, place.at.y, wf_face_height(mesh, place.face, place.at)};
    for (size_t i = 0; i < count; i++)
        if (wf_barrier_holds(&shapes[i], point))
            return true;
    return false;
}

/* Whether a point of the stretch's curve is on the rim. If so, gives the floor beside it on the side asked for. */
static bool straddle(const tracer *trace, const stretch *part, double share, wf_bend at, wf_bend *beside)
{
    const wf_navmesh *mesh = trace->mesh;
    const wf_xy outwards = wf_curve_outwards(&part->curve, share);
    const wf_xy step = {trace->hair * outwards.x, trace->hair * outwards.y};
    wf_bend in, out;
    /* A shape that has no thickness, or that only touches a wall, holds nothing but its edge. */
    if (!go(mesh, at, wf_xy_minus(at.at, step), &in) || !is_held(mesh, part->shape, 1, in))
        in = at;
    if (!is_held(mesh, part->shape, 1, in) || !go(mesh, at, (wf_xy){at.at.x + step.x, at.at.y + step.y}, &out) ||
        is_held(mesh, trace->shapes, trace->shape_count, out))
        return false;
    *beside = trace->inside ? in : out;
    return true;
}

static bool is_on_rim(const tracer *trace, const stretch *part, double share, wf_bend *beside)
{
    const wf_bend at = {wf_curve_point(&part->curve, share), part->face};
    return wf_face_holds(trace->mesh, at.face, at.at) && straddle(trace, part, share, at, beside);
}

static int compare_numbers(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static bool find_cuts(tracer *trace, uint32_t face, const wf_curve *curve)
{
    const wf_navmesh *mesh = trace->mesh;
    const wf_corner *corners = mesh->corners + mesh->faces[face].first;
    if (!wf_array_reserve(&trace->cuts, 2 * (trace->curves.count + mesh->faces[face].count + 1)))
        return false;
    double *cuts = trace->cuts.items;
    size_t count = 0;
    cuts[count++] = 0;
    cuts[count++] = 1;
    for (uint32_t i = 0; i < mesh->faces[face].count; i++)
        count += wf_curve_crossings(curve, &(wf_curve){.from = corners[i].at, .to = mesh->corners[corners[i].next].at},
                                    cuts + count);
    for (const wf_curve *other = trace->curves.items; other < trace->curves.items + trace->curves.count; other++)
        count += other == curve ? 0 : wf_curve_crossings(curve, other, cuts + count);
    qsort(cuts, count, sizeof *cuts, compare_numbers);
    trace->cuts.count = count;
    return true;
}

static bool find_stretches(tracer *trace, uint32_t face, const wf_curve *curve)
{
    if (!find_cuts(trace, face, curve))
        return false;
    const double *cuts = trace->cuts.items;
    stretch part = {.curve = *curve, .shape = trace->shape, .face = face};
    for (size_t i = 0; i < trace->cuts.count; i++) {
        wf_bend beside;
        if (i + 1 < trace->cuts.count &&
            (cuts[i] == cuts[i + 1] || is_on_rim(trace, &part, (cuts[i] + cuts[i + 1]) / 2, &beside)))
            continue;
        part.last = cuts[i];
        /* Along an arc, a share covers the most ground in the middle: two radii. */
        part.length =
            (part.last - part.first) * (curve->radius > 0 ? 2 * curve->radius : wf_xy_distance(curve->from, curve->to));
        if (part.length > trace->mesh->slack && !wf_array_push(&trace->stretches, part))
            return false;
        part.first = i + 1 < trace->cuts.count ? cuts[i + 1] : 1;
    }
    return true;
}

static bool trace_face(void *context, uint32_t face)
{
    tracer *trace = context;
    trace->curves.count = 0;
    bool fits = wf_curves_over_face(trace->mesh, face, trace->shape, &trace->curves);
    const size_t own = trace->curves.count;
    for (size_t i = 0; fits && own > 0 && i < trace->near.count; i++)
        fits = wf_curves_over_face(trace->mesh, face, &trace->shapes[trace->near.items[i]], &trace->curves);
    for (size_t i = 0; fits && i < own; i++)
        fits = find_stretches(trace, face, &trace->curves.items[i]);
    trace->failed |= !fits;
    return fits;
}

static void trace_shape(tracer *trace, const wf_barrier *shape)
{
    const double reach = shape->reach + trace->hair;
    const double rect[4] = {shape->min.x - reach, shape->min.y - reach, shape->max.x + reach, shape->max.y + reach};
    trace->shape = shape;
    trace->near.count = 0;
    for (uint32_t i = 0; i < trace->shape_count; i++) {
        const wf_barrier *other = &trace->shapes[i];
        if (other != shape && other->min.x - other->reach <= rect[2] && other->max.x + other->reach >= rect[0] &&
            other->min.y - other->reach <= rect[3] && other->max.y + other->reach >= rect[1])
            trace->failed |= !wf_array_push(&trace->near, i);
    }
    wf_box_tree_within(&trace->mesh->tree, rect, trace_face, trace);
}

static void sample(tracer *trace, const stretch *part, double share)
{
    wf_bend beside;
    if (is_on_rim(trace, part, share, &beside))
        trace->failed |= !wf_array_push(trace->spots, wf_face_spot(trace->mesh, beside.face, beside.at));
}

/* Walks tend to make for the places where a rim stops or turns: at walls, and at the corners of boxes. */
static void sample_end(tracer *trace, const stretch *part, double end, double inwards)
{
    const wf_bend within = {wf_curve_point(&part->curve, end + inwards), part->face};
    wf_bend beyond, beside;
    if (!go(trace->mesh, within, wf_curve_point(&part->curve, end - inwards), &beyond) ||
        !straddle(trace, part, end - inwards, beyond, &beside))
        sample(trace, part, end + inwards);
}

static void sample_stretches(tracer *trace)
{
    double total = 0;
    for (size_t i = 0; i < trace->stretches.count; i++)
        total += trace->stretches.items[i].length;
    const double spacing = fmax(fmin(SPACING, total / FEWEST), total / MOST);
    for (size_t i = 0; i < trace->stretches.count; i++) {
        const stretch *part = &trace->stretches.items[i];
        const double span = part->last - part->first, inwards = span * HAIRS_FROM_AN_END * trace->hair / part->length;
        const int count = (int)ceil(part->length / spacing);
        for (int k = 0; k < count; k++)
            sample(trace, part, part->first + span * (k + 0.5) / count);
        if (4 * inwards < span) {
            sample_end(trace, part, part->first, inwards);
            sample_end(trace, part, part->last, -inwards);
        }
    }
}

wf_status wf_navmesh_rim(const wf_ground *ground, const wf_barrier *shapes, size_t count, bool inside, wf_spots *spots)
{
    const wf_navmesh *mesh = (const wf_navmesh *)ground;
    tracer trace = {.mesh = mesh,
                    .shapes = shapes,
                    .shape_count = count,
                    .inside = inside,
                    .hair = fmax(LEAST_HAIR, SLACKS_A_HAIR * mesh->slack),
                    .spots = spots};
    for (size_t i = 0; i < count && !trace.failed; i++)
        trace_shape(&trace, &shapes[i]);
    sample_stretches(&trace);
    wf_array_free(&trace.near);
    wf_array_free(&trace.curves);
    wf_array_free(&trace.cuts);
    wf_array_free(&trace.stretches);
    return trace.failed ? WF_NO_MEMORY : WF_OK;
}
