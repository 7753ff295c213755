#include "data/import/bake/shapes.h"

#include <string.h>

#include "navmesh/mesh.h"

wf_point wf_triangle_normal(const wf_triangle *triangle)
{
    wf_point a = triangle->corners[0], b = triangle->corners[1], c = triangle->corners[2];
    return (wf_point){(b.y - a.y) * (c.z - a.z) - (b.z - a.z) * (c.y - a.y),
                      (b.z - a.z) * (c.x - a.x) - (b.x - a.x) * (c.z - a.z), wf_ground_turn(a, b, c)};
}

bool wf_triangle_height(const wf_triangle *triangle, wf_point at, double *height)
{
    static const double slack = 1e-9; /* so that nothing falls between two neighbours */
    wf_point a = triangle->corners[0], b = triangle->corners[1], c = triangle->corners[2];
    double whole = wf_ground_turn(a, b, c);
    if (whole == 0)
        return false;
    double of_b = wf_ground_turn(a, at, c) / whole, of_c = wf_ground_turn(a, b, at) / whole;
    if (of_b < -slack || of_c < -slack || of_b + of_c > 1 + slack)
        return false;
    *height = a.z + of_b * (b.z - a.z) + of_c * (c.z - a.z);
    return true;
}

/* ---- Clipping ---- */

/* Each of six cuts adds one corner. The rest is for shapes that rounding has left not quite convex. */
typedef struct outline {
    wf_point corners[24];
    size_t count;
} outline;

static double along(wf_point at, int axis)
{
    return axis == 0 ? at.x : axis == 1 ? at.y : at.z;
}

/* Keeps what is on the `side` (1 or -1) of `bound`. */
static void cut(outline *shape, int axis, double bound, double side)
{
    outline kept;
    kept.count = 0;
    for (size_t i = 0; i < shape->count && kept.count + 2 <= WF_COUNT_OF(kept.corners); i++) {
        wf_point a = shape->corners[i], b = shape->corners[(i + 1) % shape->count];
        double depth_a = (along(a, axis) - bound) * side, depth_b = (along(b, axis) - bound) * side;
        if (depth_a >= 0)
            kept.corners[kept.count++] = a;
        if ((depth_a >= 0) != (depth_b >= 0)) {
            double t = depth_a / (depth_a - depth_b);
            kept.corners[kept.count++] =
                (wf_point){a.x + t * (b.x - a.x), a.y + t * (b.y - a.y), a.z + t * (b.z - a.z)};
        }
    }
    memcpy(shape->corners, kept.corners, kept.count * sizeof *kept.corners);
    shape->count = kept.count;
}

bool wf_triangle_clip(const wf_triangle *triangle, wf_box box, wf_box *inside)
{
    outline shape;
    memcpy(shape.corners, triangle->corners, sizeof triangle->corners);
    shape.count = 3;
    for (int axis = 0; axis < 3; axis++) {
        cut(&shape, axis, along(box.min, axis), 1);
        cut(&shape, axis, along(box.max, axis), -1);
    }
    *inside = WF_EMPTY_BOX;
    for (size_t i = 0; i < shape.count; i++)
        wf_box_include(inside, shape.corners[i]);
    return shape.count > 0;
}

/* ---- Cutting faces into triangles ---- */

/* What is left of a face, laid flat so that it runs anticlockwise. */
typedef struct ring {
    wf_point flat[WF_MESH_MAX_CORNERS];
    uint32_t ids[WF_MESH_MAX_CORNERS];
    uint32_t count;
} ring;

static void lay_flat(const wf_point *vertices, const uint32_t *corners, uint32_t count, ring *face)
{
    wf_point normal = {0, 0, 0};
    for (uint32_t i = 2; i < count; i++) {
        wf_triangle blade = {{vertices[corners[0]], vertices[corners[i - 1]], vertices[corners[i]]}};
        wf_point part = wf_triangle_normal(&blade);
        normal = (wf_point){normal.x + part.x, normal.y + part.y, normal.z + part.z};
    }
    int axis = fabs(normal.x) > fabs(normal.y) ? 0 : 1;
    if (fabs(normal.z) >= fabs(along(normal, axis)))
        axis = 2;
    double flip = along(normal, axis) < 0 ? -1 : 1;
    for (uint32_t i = 0; i < count; i++) {
        wf_point at = vertices[corners[i]];
        face->flat[i] = (wf_point){along(at, (axis + 1) % 3), flip * along(at, (axis + 2) % 3), 0};
        face->ids[i] = corners[i];
    }
    face->count = count;
}

static bool is_ear(const ring *face, uint32_t tip)
{
    uint32_t count = face->count;
    wf_point a = face->flat[(tip + count - 1) % count], b = face->flat[tip], c = face->flat[(tip + 1) % count];
    if (wf_ground_turn(a, b, c) <= 0)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        wf_point at = face->flat[i];
        if (wf_ground_turn(a, b, at) >= 0 && wf_ground_turn(b, c, at) >= 0 && wf_ground_turn(c, a, at) >= 0 &&
            !wf_same_point(at, a) && !wf_same_point(at, b) && !wf_same_point(at, c))
            return false;
    }
    return true;
}

void wf_cut_face(const wf_point *vertices, const uint32_t *corners, uint32_t count, uint32_t *triangles)
{
    ring face;
    lay_flat(vertices, corners, count, &face);
    bool has_ears = true; /* a face that crosses itself runs out of them, and the rest becomes a fan */
    for (uint32_t tip = 1; face.count >= 3; triangles += 3) {
        uint32_t tried = 0;
        for (tip %= face.count; has_ears && face.count > 3 && !is_ear(&face, tip); tip = (tip + 1) % face.count)
            has_ears = ++tried < face.count;
        for (uint32_t i = 0; i < 3; i++)
            triangles[i] = face.ids[(tip + face.count - 1 + i) % face.count];
        face.count--;
        memmove(&face.flat[tip], &face.flat[tip + 1], (face.count - tip) * sizeof *face.flat);
        memmove(&face.ids[tip], &face.ids[tip + 1], (face.count - tip) * sizeof *face.ids);
    }
}
