#include "tools/bench/detour.h"

#include <recastnavigation/DetourNavMeshBuilder.h>
#include <recastnavigation/DetourNavMeshQuery.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <memory>
#include <vector>

namespace
{

constexpr unsigned short NOTHING = 0xffff;
constexpr int LONGEST_PATH = WF_DETOUR_MOST_POLYGONS;

using triple = std::array<float, 3>;

/* Detour has y up, and its polygons run clockwise from x to z. */
triple to_detour(wf_point at)
{
    return {float(at.x), float(at.z), float(-at.y)};
}

/* A row for each polygon: its corners, and then its neighbours. */
std::vector<unsigned short> tabulate(const wf_detour_polygon *polygons, size_t count)
{
    std::map<std::pair<uint32_t, uint32_t>, size_t> owners;
    for (size_t id = 0; id < count; id++)
        for (uint32_t i = 0; i < polygons[id].count; i++)
            owners[{polygons[id].corners[i], polygons[id].corners[(i + 1) % polygons[id].count]}] = id;
    std::vector<unsigned short> table(count * 2 * WF_DETOUR_CORNERS, NOTHING);
    for (size_t id = 0; id < count; id++) {
        const wf_detour_polygon &polygon = polygons[id];
        unsigned short *row = &table[id * 2 * WF_DETOUR_CORNERS];
        for (uint32_t i = 0; i < polygon.count; i++) {
            row[i] = static_cast<unsigned short>(polygon.corners[i]);
            const auto beyond = owners.find({polygon.corners[(i + 1) % polygon.count], polygon.corners[i]});
            if (beyond != owners.end())
                row[WF_DETOUR_CORNERS + i] = static_cast<unsigned short>(beyond->second);
        }
    }
    return table;
}

/* Detour takes vertices as steps on a lattice. This sets the finest that fits. */
std::vector<unsigned short> place_on_lattice(const std::vector<triple> &points, dtNavMeshCreateParams &tile)
{
    for (size_t axis = 0; axis < 3; axis++) {
        const auto [least, most] = std::minmax_element(
            points.begin(), points.end(), [axis](const triple &a, const triple &b) { return a[axis] < b[axis]; });
        tile.bmin[axis] = (*least)[axis] - 1;
        tile.bmax[axis] = (*most)[axis] + 1;
        tile.cs = tile.ch = std::max(tile.cs, (tile.bmax[axis] - tile.bmin[axis]) / 65000);
    }
    std::vector<unsigned short> steps;
    for (const triple &point : points)
        for (size_t axis = 0; axis < 3; axis++)
            steps.push_back(static_cast<unsigned short>(std::lround((point[axis] - tile.bmin[axis]) / tile.cs)));
    return steps;
}

bool fill(dtNavMesh &mesh, const std::vector<triple> &points, const wf_detour_polygon *polygons, size_t count)
{
    dtNavMeshCreateParams tile = {};
    const std::vector<unsigned short> steps = place_on_lattice(points, tile), table = tabulate(polygons, count);
    const std::vector<unsigned short> walkable(count, 1);
    const std::vector<unsigned char> plain(count, 0);
    tile.vertCount = int(points.size());
    tile.verts = steps.data();
    tile.polyCount = int(count);
    tile.nvp = WF_DETOUR_CORNERS;
    tile.polys = table.data();
    tile.polyAreas = plain.data();
    tile.polyFlags = walkable.data();
    tile.buildBvTree = true;
    unsigned char *bytes = nullptr;
    int size = 0;
    if (!dtCreateNavMeshData(&tile, &bytes, &size))
        return false;
    if (dtStatusFailed(mesh.init(bytes, size, DT_TILE_FREE_DATA))) {
        dtFree(bytes);
        return false;
    }
    /* Lengths are compared, so the lattice must not move any corner. */
    float *stored = mesh.getTileAt(0, 0, 0)->verts;
    for (const triple &point : points)
        stored = std::copy(point.begin(), point.end(), stored);
    return true;
}

} // namespace

struct wf_detour {
    dtNavMesh mesh;
    dtNavMeshQuery query;
    dtQueryFilter anywhere;
    std::array<dtPolyRef, LONGEST_PATH> corridor;
    std::array<float, 3 * size_t(LONGEST_PATH)> turns;
};

wf_detour *wf_detour_create(const wf_point *vertices, size_t vertex_count, const wf_detour_polygon *polygons,
                            size_t polygon_count)
{
    if (vertex_count > WF_DETOUR_MOST_VERTICES || polygon_count > WF_DETOUR_MOST_POLYGONS || polygon_count == 0)
        return nullptr;
    try {
        std::vector<triple> points(vertex_count);
        std::transform(vertices, vertices + vertex_count, points.begin(), to_detour);
        auto detour = std::make_unique<wf_detour>();
        /* More nodes than polygons, so that no search runs out. */
        const bool ready = fill(detour->mesh, points, polygons, polygon_count) &&
                           dtStatusSucceed(detour->query.init(&detour->mesh, 2 * WF_DETOUR_MOST_POLYGONS));
        return ready ? detour.release() : nullptr;
    } catch (const std::bad_alloc &) {
        return nullptr;
    }
}

void wf_detour_destroy(wf_detour *detour)
{
    delete detour;
}

double wf_detour_route(wf_detour *detour, wf_point from, wf_point to)
{
    static const triple near = {1, 1, 1};
    const dtNavMeshQuery &query = detour->query;
    triple ends[] = {to_detour(from), to_detour(to)};
    dtPolyRef under[] = {0, 0};
    for (size_t i = 0; i < 2; i++)
        query.findNearestPoly(ends[i].data(), near.data(), &detour->anywhere, &under[i], nullptr);
    int crossed = 0, turns = 0;
    if (query.findPath(under[0], under[1], ends[0].data(), ends[1].data(), &detour->anywhere, detour->corridor.data(),
                       &crossed, LONGEST_PATH) != DT_SUCCESS ||
        query.findStraightPath(ends[0].data(), ends[1].data(), detour->corridor.data(), crossed, detour->turns.data(),
                               nullptr, nullptr, &turns, LONGEST_PATH) != DT_SUCCESS)
        return -1;
    double length = 0;
    for (const float *at = detour->turns.data(); --turns > 0; at += 3)
        length += std::sqrt((at[3] - at[0]) * (at[3] - at[0]) + (at[5] - at[2]) * (at[5] - at[2]));
    return length;
}
