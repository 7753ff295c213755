#include "navmesh/shapes_curves.h"

static wf_xy stepped(wf_xy from, wf_xy heading, double distance)
{
    return (wf_xy){from.x + distance * heading.x, from.y + distance * heading.y};
}

static wf_xy heading_between(wf_xy from, wf_xy to)
{
    const double length = wf_xy_distance(from, to);
    return (wf_xy){(to.x - from.x) / length, (to.y - from.y) / length};
}

wf_xy wf_curve_outwards(const wf_curve *curve, double share)
{
    if (curve->radius > 0)
        return heading_between(curve->centre, wf_xy_between(curve->from, curve->to, share));
    const wf_xy heading = heading_between(curve->from, curve->to);
    return (wf_xy){heading.y, -heading.x};
}

wf_xy wf_curve_point(const wf_curve *curve, double share)
{
    return curve->radius > 0 ? stepped(curve->centre, wf_curve_outwards(curve, share), curve->radius)
                             : wf_xy_between(curve->from, curve->to, share);
}

/* Of a point on the curve's whole line or circle. */
static double share_at(const wf_curve *curve, wf_xy at)
{
    const wf_xy chord = wf_xy_minus(curve->to, curve->from), spoke = wf_xy_minus(at, curve->centre);
    if (curve->radius == 0)
        return wf_xy_dot(wf_xy_minus(at, curve->from), chord) / wf_xy_dot(chord, chord);
    const double facing = wf_xy_cross(spoke, chord);
    return facing > 0 ? wf_xy_cross(wf_xy_minus(curve->from, curve->centre), spoke) / facing : -1;
}

/* The heading has length 1. */
static size_t meet_circle(wf_xy on_line, wf_xy heading, const wf_curve *circle, wf_xy *points)
{
    const wf_xy spoke = wf_xy_minus(circle->centre, on_line);
    const double ahead = wf_xy_dot(spoke, heading), aside = wf_xy_cross(spoke, heading);
    if (fabs(aside) > circle->radius)
        return 0;
    const double half = sqrt((circle->radius - aside) * (circle->radius + aside));
    points[0] = stepped(on_line, heading, ahead - half);
    points[1] = stepped(on_line, heading, ahead + half);
    return 2;
}

static size_t meet(const wf_curve *a, const wf_curve *b, wf_xy *points)
{
    if (a->radius > 0 && b->radius > 0) {
        const double apart = wf_xy_distance(a->centre, b->centre);
        if (apart == 0)
            return 0;
        const wf_xy heading = heading_between(a->centre, b->centre);
        const double to_chord = (apart + (a->radius - b->radius) * (a->radius + b->radius) / apart) / 2;
        return meet_circle(stepped(a->centre, heading, to_chord), (wf_xy){-heading.y, heading.x}, a, points);
    }
    if (a->radius > 0)
        return meet(b, a, points);
    const wf_xy heading = heading_between(a->from, a->to), other = wf_xy_minus(b->to, b->from);
    if (b->radius > 0)
        return meet_circle(a->from, heading, b, points);
    if (wf_xy_cross(heading, other) == 0)
        return 0;
    points[0] =
        stepped(a->from, heading, wf_xy_cross(wf_xy_minus(b->from, a->from), other) / wf_xy_cross(heading, other));
    return 1;
}

size_t wf_curve_crossings(const wf_curve *curve, const wf_curve *other, double *shares)
{
    wf_xy points[2];
    size_t count = 0;
    for (size_t i = meet(curve, other, points); i-- > 0;) {
        shares[count] = share_at(curve, points[i]);
        count += shares[count] > 0 && shares[count] < 1;
    }
    return count;
}

typedef struct lister {
    const wf_barrier *shape;
    wf_xy low, high; /* round the face, with room to spare */
    double slack;
    wf_curves *curves;
    bool failed;
} lister;

static void add(lister *list, wf_curve curve)
{
    const wf_xy a = curve.from, b = curve.to;
    const double bulge = list->shape->corners ? curve.radius : 0; /* a box's arcs keep within their ends' bounds */
    if ((a.x != b.x || a.y != b.y) && fmax(a.x, b.x) + bulge >= list->low.x && fmin(a.x, b.x) - bulge <= list->high.x &&
        fmax(a.y, b.y) + bulge >= list->low.y && fmin(a.y, b.y) - bulge <= list->high.y)
        list->failed |= !wf_array_push(list->curves, curve);
}

static wf_xy polygon_corner(const wf_barrier *shape, uint32_t number)
{
    const wf_point corner = wf_barrier_corner(shape, number);
    return (wf_xy){corner.x, corner.y};
}

/* Each corner's arc is added in two halves, since it may be nearly half a circle. */
static void add_polygon(lister *list)
{
    const wf_barrier *shape = list->shape;
    const double reach = shape->reach;
    for (uint32_t i = 0; i < shape->corner_count; i++) {
        const wf_xy before = polygon_corner(shape, i), corner = polygon_corner(shape, i + 1);
        const wf_xy in = heading_between(before, corner), out = heading_between(corner, polygon_corner(shape, i + 2));
        const wf_xy right = {in.y, -in.x}, next_right = {out.y, -out.x};
        const wf_xy between =
            heading_between(wf_xy_minus(out, in), (wf_xy){right.x + next_right.x, right.y + next_right.y});
        const wf_xy end = stepped(corner, right, reach), middle = stepped(corner, between, reach);
        add(list, (wf_curve){.from = stepped(before, right, reach), .to = end});
        if (wf_xy_cross(in, out) * reach <= list->slack && wf_xy_dot(in, out) > 0)
            continue;
        add(list, (wf_curve){end, middle, corner, reach});
        add(list, (wf_curve){middle, stepped(corner, next_right, reach), corner, reach});
    }
}

static void add_outline(lister *list)
{
    static const wf_xy outwards[4] = {{0, -1}, {1, 0}, {0, 1}, {-1, 0}};
    const wf_barrier *shape = list->shape;
    /* Bounds far from the face, infinite ones among them, are drawn in to where they still miss it. */
    const wf_xy min = {fmin(fmax(shape->min.x, list->low.x - 1), shape->max.x),
                       fmin(fmax(shape->min.y, list->low.y - 1), shape->max.y)};
    const wf_xy max = {fmax(fmin(shape->max.x, list->high.x + 1), min.x),
                       fmax(fmin(shape->max.y, list->high.y + 1), min.y)};
    const wf_xy corners[4] = {min, {max.x, min.y}, max, {min.x, max.y}};
    for (int side = 0, before = 3; side < 4; before = side++) {
        const wf_xy start = stepped(corners[side], outwards[side], shape->reach);
        add(list,
            (wf_curve){stepped(corners[side], outwards[before], shape->reach), start, corners[side], shape->reach});
        add(list, (wf_curve){.from = start, .to = stepped(corners[(side + 1) % 4], outwards[side], shape->reach)});
    }
}

/* Over a flat polygon whose corners go anticlockwise. `sign` is 1 for the shape's top, and -1 for its bottom. */
static void add_contour(lister *list, const wf_point *corners, uint32_t count, double height, double sign)
{
    wf_curve contour = {0};
    for (uint32_t i = 0, before = count - 1; i < count; before = i++) {
        const wf_point a = corners[before], b = corners[i];
        const bool leaves = sign * b.z > sign * height;
        if (leaves != (sign * a.z > sign * height))
            *(leaves ? &contour.from : &contour.to) =
                wf_xy_between((wf_xy){a.x, a.y}, (wf_xy){b.x, b.y}, (height - a.z) / (b.z - a.z));
    }
    add(list, contour);
}

static void add_contours(lister *list, const wf_point *corners, uint32_t count)
{
    add_contour(list, corners, count, list->shape->min.z, -1);
    add_contour(list, corners, count, list->shape->max.z, 1);
}

bool wf_curves_over_face(const wf_navmesh *mesh, uint32_t face, const wf_barrier *shape, wf_curves *curves)
{
    lister list = {shape, {INFINITY, INFINITY}, {-INFINITY, -INFINITY}, mesh->slack, curves, false};
    wf_point corners[WF_MESH_MAX_CORNERS];
    const uint32_t count = mesh->faces[face].count, *triangles = mesh->relief.first.items + face;
    for (uint32_t i = 0; i < count; i++) {
        const wf_point at = corners[i] = mesh->vertices[mesh->corners[mesh->faces[face].first + i].vertex];
        list.low = (wf_xy){fmin(list.low.x, at.x - mesh->slack), fmin(list.low.y, at.y - mesh->slack)};
        list.high = (wf_xy){fmax(list.high.x, at.x + mesh->slack), fmax(list.high.y, at.y + mesh->slack)};
    }
    if (isfinite(shape->reach))
        (shape->corners ? add_polygon : add_outline)(&list);
    if (triangles[0] == triangles[1])
        add_contours(&list, corners, count);
    for (size_t triangle = triangles[0]; triangle < triangles[1]; triangle++) {
        const uint32_t *ids = mesh->relief.triangles.items + 3 * triangle;
        const wf_point *points = mesh->relief.vertices.items, a = points[ids[0]], b = points[ids[1]],
                       c = points[ids[2]];
        const bool anticlockwise = wf_xy_cross((wf_xy){b.x - a.x, b.y - a.y}, (wf_xy){c.x - a.x, c.y - a.y}) > 0;
        add_contours(&list, (const wf_point[]){a, anticlockwise ? b : c, anticlockwise ? c : b}, 3);
    }
    return !list.failed;
}
