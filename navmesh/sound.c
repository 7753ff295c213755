#include "navmesh/sound.h"

/* Beyond this, boxes of floats and products of coordinates could overflow. */
#define FARTHEST 1e15

static bool are_in_range(const wf_points *points)
{
    for (size_t i = 0; i < points->count; i++) {
        const wf_point point = points->items[i];
        if (!(fabs(point.x) <= FARTHEST && fabs(point.y) <= FARTHEST && fabs(point.z) <= FARTHEST))
            return false;
    }
    return points->count < WF_NONE / 2;
}

static bool are_below(const wf_ids *ids, size_t limit)
{
    for (size_t i = 0; i < ids->count; i++)
        if (ids->items[i] >= limit)
            return false;
    return true;
}

static bool are_ranges(const wf_ids *first, size_t count, size_t total, uint32_t shortest, uint32_t longest)
{
    if (first->count != count + 1 || first->items[0] != 0 || first->items[count] != total)
        return false;
    for (const uint32_t *range = first->items; range < first->items + count; range++)
        if (range[1] < range[0] || range[1] - range[0] < shortest || range[1] - range[0] > longest)
            return false;
    return true;
}

bool wf_mesh_is_well_formed(const wf_mesh *mesh)
{
    const wf_faces *faces = &mesh->faces;
    const wf_relief *relief = &mesh->relief;
    const size_t count = faces->terrains.count;
    return count > 0 && count <= WF_MESH_MAX_FACES && faces->corners.count < WF_NONE / 2 &&
           are_ranges(&faces->first, count, faces->corners.count, 3, WF_MESH_MAX_CORNERS) &&
           mesh->across.count == faces->corners.count && are_in_range(&faces->vertices) &&
           are_below(&faces->corners, faces->vertices.count) && are_in_range(&relief->vertices) &&
           are_below(&relief->triangles, relief->vertices.count) &&
           (relief->first.count == 0 || are_ranges(&relief->first, count, relief->triangles.count / 3, 0, WF_NONE));
}

static bool is_convex(const wf_navmesh *mesh, const wf_face *face)
{
    const wf_corner *corners = mesh->corners;
    double area = 0;
    uint32_t laps = 0;
    for (uint32_t i = face->first; i < face->first + face->count; i++) {
        const wf_xy a = corners[i].at, b = corners[corners[i].next].at, c = corners[corners[corners[i].next].next].at;
        const wf_xy in = wf_xy_minus(b, a), out = wf_xy_minus(c, b), origin = corners[face->first].at;
        const double turn = wf_xy_cross(in, out);
        if (wf_xy_dot(in, in) == 0 || turn < -mesh->slack / 4 * wf_xy_distance(a, c))
            return false;
        laps += turn > 0 && wf_xy_cross(in, (wf_xy){0.8, 0.6001}) > 0 && wf_xy_cross(out, (wf_xy){0.8, 0.6001}) <= 0;
        area += wf_xy_cross(wf_xy_minus(a, origin), wf_xy_minus(b, origin));
    }
    return area > 0 && laps <= 1;
}

static uint32_t find_twin(const wf_navmesh *mesh, const wf_corner *side, uint32_t face)
{
    if (face >= mesh->face_count || face == side->face)
        return WF_NONE;
    const wf_corner *corners = mesh->corners;
    for (uint32_t i = mesh->faces[face].first; i < mesh->faces[face].first + mesh->faces[face].count; i++)
        if (corners[i].vertex == corners[side->next].vertex && corners[corners[i].next].vertex == side->vertex)
            return i;
    return WF_NONE;
}

static uint32_t fan_size(const wf_navmesh *mesh, uint32_t corner)
{
    uint32_t size = 1, at = wf_corner_clockwise(mesh, corner);
    for (; at != WF_NONE && at != corner; at = wf_corner_clockwise(mesh, at))
        size++;
    if (at == WF_NONE)
        for (at = wf_corner_anticlockwise(mesh, corner); at != WF_NONE; at = wf_corner_anticlockwise(mesh, at))
            size++;
    return size;
}

static wf_status check_fans(const wf_navmesh *mesh)
{
    uint32_t *uses = wf_allocate(uint32_t, mesh->vertex_count);
    if (!uses)
        return WF_NO_MEMORY;
    for (uint32_t corner = 0; corner < mesh->corner_count; corner++)
        uses[mesh->corners[corner].vertex]++;
    bool sound = true;
    for (uint32_t corner = 0; sound && corner < mesh->corner_count; corner++) {
        uint32_t *unchecked = &uses[mesh->corners[corner].vertex];
        sound = *unchecked == 0 || *unchecked == fan_size(mesh, corner);
        *unchecked = 0;
    }
    free(uses);
    return sound ? WF_OK : WF_BAD_WORLD;
}

wf_status wf_navmesh_join_faces(wf_navmesh *mesh, const uint32_t *across)
{
    wf_corner *corners = mesh->corners;
    for (uint32_t face = 0; face < mesh->face_count; face++)
        if (!is_convex(mesh, &mesh->faces[face]))
            return WF_BAD_WORLD;
    for (uint32_t i = 0; i < mesh->corner_count; i++)
        corners[i].twin = find_twin(mesh, &corners[i], across[i]);
    for (uint32_t i = 0; i < mesh->corner_count; i++)
        if (across[i] != WF_NONE && (corners[i].twin == WF_NONE || corners[corners[i].twin].twin != i))
            return WF_BAD_WORLD;
    return check_fans(mesh);
}
