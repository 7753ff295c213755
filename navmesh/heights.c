/* The height of the floor. A face is either one plane or covered by triangles. */
#include "navmesh/surface.h"

/* Twice the area from above, and the slope of the triangle's plane. */
static double triangle_slope(wf_point a, wf_point b, wf_point c, wf_xy *slope)
{
    const wf_xy u = {b.x - a.x, b.y - a.y}, v = {c.x - a.x, c.y - a.y};
    const double area = wf_xy_cross(u, v);
    if (area != 0)
        *slope =
            (wf_xy){((b.z - a.z) * v.y - (c.z - a.z) * u.y) / area, ((c.z - a.z) * u.x - (b.z - a.z) * v.x) / area};
    return fabs(area);
}

static double plane_height(const wf_navmesh *mesh, uint32_t face, wf_xy at)
{
    const wf_corner *first = &mesh->corners[mesh->faces[face].first];
    return mesh->vertices[first->vertex].z + wf_xy_dot(mesh->slopes[face], wf_xy_minus(at, first->at));
}

static wf_point triangle_point(const wf_relief *relief, size_t triangle, size_t number)
{
    return relief->vertices.items[relief->triangles.items[3 * triangle + number]];
}

/* False unless the triangle is under the point, rounding aside. */
static bool height_within(const wf_relief *relief, size_t triangle, wf_xy at, double *height)
{
    const wf_point a = triangle_point(relief, triangle, 0), b = triangle_point(relief, triangle, 1),
                   c = triangle_point(relief, triangle, 2);
    const wf_xy u = {b.x - a.x, b.y - a.y}, v = {c.x - a.x, c.y - a.y}, spoke = {at.x - a.x, at.y - a.y};
    const double whole = wf_xy_cross(u, v), along_u = wf_xy_cross(spoke, v), along_v = wf_xy_cross(u, spoke);
    const double least = -1e-9 * whole * whole;
    if ((along_u * whole <= least) | (along_v * whole <= least) | ((whole - along_u - along_v) * whole <= least))
        return false;
    *height = a.z + along_u / whole * (b.z - a.z) + along_v / whole * (c.z - a.z);
    return true;
}

/* The height of the nearest point of the triangle's sides. Returns the squared distance to it from above. */
static double height_beside(const wf_relief *relief, size_t triangle, wf_xy at, double *height)
{
    wf_point points[3];
    wf_xy spokes[3];
    for (size_t i = 0; i < 3; i++) {
        points[i] = triangle_point(relief, triangle, i);
        spokes[i] = (wf_xy){points[i].x - at.x, points[i].y - at.y};
    }
    double least = INFINITY;
    for (int i = 0, before = 2; i < 3; before = i++) {
        const wf_xy side = wf_xy_minus(spokes[i], spokes[before]);
        const double along = -wf_xy_dot(spokes[before], side), span = wf_xy_dot(side, side);
        const double share = along <= 0 ? 0 : along >= span ? 1 : along / span;
        const wf_xy gap = wf_xy_between(spokes[before], spokes[i], share);
        if (wf_xy_dot(gap, gap) < least) {
            least = wf_xy_dot(gap, gap);
            *height = points[before].z + share * (points[i].z - points[before].z);
        }
    }
    return least;
}

double wf_face_height(const wf_navmesh *mesh, uint32_t face, wf_xy at)
{
    if (mesh->level)
        return mesh->vertices[mesh->corners[0].vertex].z;
    const uint32_t *range = mesh->relief.first.items + face;
    if (range[0] == range[1])
        return plane_height(mesh, face, at);
    double least = INFINITY, best = 0;
    for (uint32_t triangle = range[0]; triangle < range[1]; triangle++)
        if (height_within(&mesh->relief, triangle, at, &best))
            return best;
    for (uint32_t triangle = range[0]; triangle < range[1]; triangle++) {
        double height = 0;
        const double gap = height_beside(&mesh->relief, triangle, at, &height);
        best = gap < least ? height : best;
        least = gap < least ? gap : least;
    }
    return best;
}

wf_spot wf_face_spot(const wf_navmesh *mesh, uint32_t face, wf_xy at)
{
    const wf_point point = {at.x, at.y, wf_face_height(mesh, face, at)};
    return (wf_spot){wf_to_user_axes(point, mesh->ground.up), face, mesh->faces[face].area};
}

static wf_point corner_point(const wf_navmesh *mesh, uint32_t face, uint32_t number)
{
    return mesh->vertices[mesh->corners[mesh->faces[face].first + number].vertex];
}

static bool on_plane(const wf_navmesh *mesh, uint32_t face, wf_point point)
{
    return fabs(plane_height(mesh, face, (wf_xy){point.x, point.y}) - point.z) <= mesh->slack;
}

static void fit_plane(wf_navmesh *mesh, uint32_t face)
{
    double largest = 0;
    for (uint32_t i = 2; i < mesh->faces[face].count; i++) {
        wf_xy slope = {0, 0};
        const double area = triangle_slope(corner_point(mesh, face, 0), corner_point(mesh, face, i - 1),
                                           corner_point(mesh, face, i), &slope);
        mesh->slopes[face] = area > largest ? slope : mesh->slopes[face];
        largest = fmax(largest, area);
    }
}

static bool add_given_triangles(wf_navmesh *mesh, uint32_t face, const wf_relief *given)
{
    const size_t begin = 3 * (size_t)given->first.items[face], end = 3 * (size_t)given->first.items[face + 1];
    bool plane = true;
    for (size_t i = begin; i < end; i++)
        plane &= on_plane(mesh, face, given->vertices.items[given->triangles.items[i]]);
    for (size_t i = begin; i < end && !plane; i++)
        if (!wf_array_push(&mesh->relief.triangles, given->triangles.items[i]))
            return false;
    return true;
}

static bool add_fan(wf_navmesh *mesh, uint32_t face)
{
    wf_relief *relief = &mesh->relief;
    const uint32_t count = mesh->faces[face].count, hub = (uint32_t)relief->vertices.count;
    bool plane = true;
    for (uint32_t i = 0; i < count; i++)
        plane &= on_plane(mesh, face, corner_point(mesh, face, i));
    for (uint32_t i = 0; i < count && !plane; i++) {
        if (!wf_array_push(&relief->vertices, corner_point(mesh, face, i)))
            return false;
        if (i >= 2 && !(wf_array_push(&relief->triangles, hub) && wf_array_push(&relief->triangles, hub + i - 1) &&
                        wf_array_push(&relief->triangles, hub + i)))
            return false;
    }
    return true;
}

bool wf_face_is_plain(const wf_navmesh *mesh, uint32_t face)
{
    const wf_face *own = &mesh->faces[face];
    bool plain = mesh->relief.first.items[face] == mesh->relief.first.items[face + 1];
    for (uint32_t i = 0; i < own->count; i++)
        plain &= corner_point(mesh, face, i).z == corner_point(mesh, face, 0).z &&
                 (mesh->corners[own->first + i].twin == WF_NONE || !wf_side_parts_weights(mesh, own->first + i));
    return plain;
}

wf_status wf_navmesh_shape(wf_navmesh *mesh, const wf_relief *given)
{
    wf_relief *relief = &mesh->relief;
    mesh->slopes = wf_allocate(wf_xy, mesh->face_count);
    if (!mesh->slopes || !wf_array_push(&relief->first, 0))
        return WF_NO_MEMORY;
    for (size_t i = 0; i < given->vertices.count; i++)
        if (!wf_array_push(&relief->vertices, given->vertices.items[i]))
            return WF_NO_MEMORY;
    for (uint32_t face = 0; face < mesh->face_count; face++) {
        fit_plane(mesh, face);
        const bool has_own = given->first.count > 0 && given->first.items[face] < given->first.items[face + 1];
        if (!(has_own ? add_given_triangles(mesh, face, given) : add_fan(mesh, face)) ||
            !wf_array_push(&relief->first, (uint32_t)(relief->triangles.count / 3)))
            return WF_NO_MEMORY;
    }
    mesh->level = relief->triangles.count == 0;
    for (uint32_t corner = 0; corner < mesh->corner_count; corner++)
        mesh->level &= mesh->vertices[mesh->corners[corner].vertex].z == corner_point(mesh, 0, 0).z;
    return WF_OK;
}
