/* Keeps the given heights: each polygon gets the triangles of the faces that it was made of, unless its own corners
 * tell the same. */
#include "navmesh/mend/mender.h"

#include <string.h>

#define SAME_HEIGHT 1e-9

/* Points are numbered as the mender's, followed by the given relief's. */
typedef struct writer {
    const wf_mender *mender;
    wf_mesh *mesh;
    wf_ids triangles;                     /* of the polygon at hand */
    uint32_t *vertex_of_point;            /* WF_NONE until it is written */
    uint32_t *face_taken, *outline_taken; /* the last polygon that took it, counted from 1 */
    const uint32_t *corners;              /* of the polygon at hand */
    uint32_t corner_count;
    size_t room; /* for triangles: the parts of a split face each take those of the whole that they touch */
} writer;

static wf_point point_of(const writer *out, uint32_t point)
{
    const wf_mender *mender = out->mender;
    return point < mender->points.count ? mender->points.items[point]
                                        : mender->relief->vertices.items[point - mender->points.count];
}

static wf_point polygon_corner(const writer *out, uint32_t at)
{
    return out->mesh->faces.vertices.items[out->corners[at % out->corner_count]];
}

static bool lies_outside(const writer *out, wf_point a, wf_point b, wf_point c)
{
    for (uint32_t i = 0; i < out->corner_count; i++) {
        wf_point from = polygon_corner(out, i), to = polygon_corner(out, i + 1);
        double most = fmax(wf_mend_turn(from, to, a), fmax(wf_mend_turn(from, to, b), wf_mend_turn(from, to, c)));
        if (most < 0 && most < -out->mender->options.weld * wf_mend_distance(from, to))
            return true;
    }
    return false;
}

static bool take_triangle(writer *out, uint32_t a, uint32_t b, uint32_t c)
{
    double turn = wf_mend_turn(point_of(out, a), point_of(out, b), point_of(out, c));
    if (turn == 0 || lies_outside(out, point_of(out, a), point_of(out, b), point_of(out, c)))
        return true;
    return wf_array_push(&out->triangles, a) && wf_array_push(&out->triangles, turn > 0 ? b : c) &&
           wf_array_push(&out->triangles, turn > 0 ? c : b);
}

static bool take_cell(writer *out, const wf_mend_cell *cell, uint32_t stamp)
{
    const wf_mender *mender = out->mender;
    uint32_t given = wf_mend_given_triangles(mender, cell->face), base = (uint32_t)mender->points.count;
    uint32_t *taken = given > 0 ? &out->face_taken[cell->face] : &out->outline_taken[cell->outline];
    if (*taken == stamp)
        return true;
    *taken = stamp;
    for (size_t i = 0; i < given; i++) {
        const uint32_t *triangle = mender->relief->triangles.items + 3 * (mender->relief->first.items[cell->face] + i);
        if (!take_triangle(out, base + triangle[0], base + triangle[1], base + triangle[2]))
            return false;
    }
    const uint32_t *outline = mender->outlines.items + cell->outline;
    for (uint32_t i = 2; given == 0 && i < cell->outline_count; i++)
        if (!take_triangle(out, outline[0], outline[i - 1], outline[i]))
            return false;
    return true;
}

static bool on_plane(wf_point origin, wf_point normal, wf_point point)
{
    return fabs(normal.x * (point.x - origin.x) + normal.y * (point.y - origin.y) + normal.z * (point.z - origin.z)) <=
           SAME_HEIGHT * normal.z;
}

static bool is_one_plane(const writer *out)
{
    wf_point origin = polygon_corner(out, 0), normal = {0, 0, 0};
    for (uint32_t i = 2; i < out->corner_count; i++) {
        wf_point other = wf_mend_normal(origin, polygon_corner(out, i - 1), polygon_corner(out, i));
        normal = other.z > normal.z ? other : normal;
    }
    for (uint32_t i = 1; i < out->corner_count; i++)
        if (!on_plane(origin, normal, polygon_corner(out, i)))
            return false;
    for (size_t i = 0; i < out->triangles.count; i++)
        if (!on_plane(origin, normal, point_of(out, out->triangles.items[i])))
            return false;
    return true;
}

static bool write_triangles(writer *out)
{
    wf_relief *relief = &out->mesh->relief;
    for (size_t i = 0; i < out->triangles.count; i++) {
        uint32_t point = out->triangles.items[i];
        if (out->vertex_of_point[point] == WF_NONE) {
            out->vertex_of_point[point] = (uint32_t)relief->vertices.count;
            if (!wf_array_push(&relief->vertices, point_of(out, point)))
                return false;
        }
        if (!wf_array_push(&relief->triangles, out->vertex_of_point[point]))
            return false;
    }
    return true;
}

static bool write_polygon(writer *out, uint32_t cell, uint32_t polygon)
{
    const wf_faces *faces = &out->mesh->faces;
    wf_relief *relief = &out->mesh->relief;
    out->corners = faces->corners.items + faces->first.items[polygon];
    out->corner_count = faces->first.items[polygon + 1] - faces->first.items[polygon];
    out->triangles.count = 0;
    for (; cell != WF_NONE; cell = out->mender->cells.items[cell].merged)
        if (!take_cell(out, &out->mender->cells.items[cell], polygon + 1))
            return false;
    return (is_one_plane(out) || write_triangles(out)) &&
           wf_array_push(&relief->first, (uint32_t)(relief->triangles.count / 3));
}

static wf_status write_polygons(writer *out)
{
    const wf_mender *mender = out->mender;
    wf_relief *relief = &out->mesh->relief;
    if (!wf_array_push(&relief->first, 0))
        return wf_fail_memory(mender->error);
    for (uint32_t cell = 0, polygon = 0; cell < mender->cells.count; cell++) {
        if (mender->cells.items[cell].corners > 0 && !write_polygon(out, cell, polygon++))
            return wf_fail_memory(mender->error);
        if (relief->triangles.count / 3 > out->room)
            return wf_fail(mender->error, WF_TOO_LARGE, "the mesh needs over %zu triangles for its heights", out->room);
    }
    if (relief->triangles.count == 0)
        wf_relief_free(relief);
    return WF_OK;
}

wf_status wf_mend_write_relief(const wf_mender *mender, wf_mesh *mesh)
{
    size_t points = mender->points.count + (mender->relief ? mender->relief->vertices.count : 0);
    writer out = {
        .mender = mender,
        .mesh = mesh,
        .vertex_of_point = wf_allocate(uint32_t, points),
        .face_taken = wf_allocate(uint32_t, wf_face_count(mender->faces)),
        .outline_taken = wf_allocate(uint32_t, mender->outlines.count),
        .room = 1000000 + 16 * mender->edges.count + (mender->relief ? 4 * mender->relief->triangles.count : 0),
    };
    bool ready = out.vertex_of_point && out.face_taken && out.outline_taken;
    if (ready)
        memset(out.vertex_of_point, 0xFF, points * sizeof *out.vertex_of_point);
    wf_status status = ready ? write_polygons(&out) : wf_fail_memory(mender->error);
    wf_array_free(&out.triangles);
    free(out.vertex_of_point);
    free(out.face_taken);
    free(out.outline_taken);
    return status;
}
