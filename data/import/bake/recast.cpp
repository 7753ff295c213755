#include "data/import/bake/recast.h"

#include <recastnavigation/Recast.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <initializer_list>
#include <memory>

namespace
{

constexpr float NOTCH = 1.0F / float(WF_NOTCHES_A_CELL);
/* In cells. An outline that may stray less than 0.71 keeps every stair of a diagonal wall. */
constexpr float OUTLINE_ERROR = 1, DETAIL_SPACING = 6, DETAIL_ERROR = 0.5F;
constexpr int MERGED_REGION_CELLS = 400, LEAST_ISLAND_CELLS = 9;
constexpr unsigned short NO_NEIGHBOUR = 0x8000;

static_assert(WF_RECAST_MOST_NOTCHES <= RC_SPAN_MAX_HEIGHT && WF_RECAST_MOST_AREAS <= RC_WALKABLE_AREA &&
              WF_RECAST_MOST_STOREYS < RC_NOT_CONNECTED);

template <class T> using owned = std::unique_ptr<T, void (*)(T *)>;

/* Recast often logs that it left something out, and then reports success. */
struct listener : rcContext {
    char complaint[256] = "";

    void doLog(const rcLogCategory category, const char *message, const int length) override
    {
        if (category != RC_LOG_PROGRESS && !complaint[0])
            (void)std::snprintf(complaint, sizeof complaint, "%.*s", length, message);
    }

    wf_status verdict(bool succeeded) const
    {
        if (std::strstr(complaint, "Out of memory"))
            return WF_NO_MEMORY;
        return succeeded && !complaint[0] ? WF_OK : WF_INTERNAL;
    }
};

bool has_too_many_storeys(const rcHeightfield &solid)
{
    for (int column = 0; column < solid.width * solid.height; column++) {
        int storeys = 0;
        for (const rcSpan *span = solid.spans[column]; span; span = span->next)
            storeys += span->area != RC_NULL_AREA;
        if (storeys > WF_RECAST_MOST_STOREYS)
            return true;
    }
    return false;
}

wf_status find_floor(listener &log, const wf_recast_tile &tile, rcCompactHeightfield &floor)
{
    const wf_recast_agent &agent = tile.agent;
    const int side = WF_TILE_CELLS + 2 * agent.margin;
    const float min[3] = {0, 0, 0}, max[3] = {float(side), float(WF_RECAST_MOST_NOTCHES) * NOTCH, float(side)};
    rcHeightfield solid;
    if (!rcCreateHeightfield(&log, solid, side, side, min, max, 1, NOTCH) ||
        !rcRasterizeTriangles(&log, tile.triangles, tile.areas, tile.triangle_count, solid, agent.step))
        return WF_NO_MEMORY;
    rcFilterLowHangingWalkableObstacles(&log, agent.step, solid);
    rcFilterLedgeSpans(&log, agent.height, agent.step, solid);
    rcFilterWalkableLowHeightSpans(&log, agent.height, solid);
    if (has_too_many_storeys(solid))
        return WF_TOO_LARGE;
    return log.verdict(rcBuildCompactHeightfield(&log, agent.height, agent.step, solid, floor) &&
                       rcErodeWalkableArea(&log, agent.radius, floor));
}

/* The first makes the best polygons, and the last never overlaps itself or has holes. */
enum class partition { watershed, layers, monotone };

bool divide(listener &log, const wf_recast_agent &agent, partition method, rcCompactHeightfield &floor)
{
    const int speck = std::max(4 * agent.radius * agent.radius, LEAST_ISLAND_CELLS);
    for (int i = 0; i < floor.spanCount; i++)
        floor.spans[i].reg = 0;
    if (method == partition::watershed)
        return rcBuildDistanceField(&log, floor) &&
               rcBuildRegions(&log, floor, agent.margin, speck, MERGED_REGION_CELLS);
    if (method == partition::layers)
        return rcBuildLayerRegions(&log, floor, agent.margin, speck);
    return rcBuildRegionsMonotone(&log, floor, agent.margin, speck, MERGED_REGION_CELLS);
}

/* Recast does not always notice a region that winds over itself, whose outline then crosses itself. */
bool regions_lie_flat(listener &log, const rcCompactHeightfield &floor)
{
    for (int column = 0; column < floor.width * floor.height; column++) {
        const rcCompactSpan *spans = &floor.spans[floor.cells[column].index];
        for (unsigned upper = 1; upper < floor.cells[column].count; upper++) {
            const unsigned short region = spans[upper].reg;
            for (unsigned lower = 0; region && !(region & RC_BORDER_REG) && lower < upper; lower++)
                if (spans[lower].reg == region) {
                    log.log(RC_LOG_ERROR, "a region lies over itself");
                    return false;
                }
        }
    }
    return true;
}

wf_status hand_over(const wf_recast_tile &tile, const rcPolyMesh &polygons, const rcPolyMeshDetail &detail)
{
    wf_status status = WF_OK;
    for (size_t i = 0; status == WF_OK && i < size_t(polygons.npolys); i++) {
        const unsigned short *corners = &polygons.polys[i * 2 * WF_RECAST_CORNERS];
        const unsigned int *part = &detail.meshes[i * 4];
        wf_recast_polygon polygon = {};
        polygon.vertices = &detail.verts[size_t(part[0]) * 3];
        polygon.vertex_count = part[1];
        polygon.triangles = &detail.tris[size_t(part[2]) * 4];
        polygon.triangle_count = part[3];
        polygon.area = polygons.areas[i];
        for (size_t side = 0; side < WF_RECAST_CORNERS && corners[side] != RC_MESH_NULL_IDX; side++) {
            const unsigned short beyond = corners[WF_RECAST_CORNERS + side];
            polygon.beyond[polygon.corner_count++] = beyond & NO_NEIGHBOUR ? UINT32_MAX : beyond;
        }
        status = tile.take(tile.context, &polygon);
    }
    return status;
}

wf_status make_polygons(listener &log, const wf_recast_tile &tile, partition method, rcCompactHeightfield &floor)
{
    rcContourSet outlines;
    rcPolyMesh polygons;
    const owned<rcPolyMeshDetail> detail(rcAllocPolyMeshDetail(), rcFreePolyMeshDetail);
    if (!detail)
        return WF_NO_MEMORY;
    const wf_status status =
        log.verdict(divide(log, tile.agent, method, floor) && regions_lie_flat(log, floor) &&
                    rcBuildContours(&log, floor, OUTLINE_ERROR, 0, outlines) &&
                    (outlines.nconts == 0 || rcBuildPolyMesh(&log, outlines, WF_RECAST_CORNERS, polygons)));
    if (status != WF_OK || polygons.npolys == 0)
        return status;
    /* So heights are gathered outward from each polygon's middle. Taken from its region, which may end just under
     * where it began, they can be another storey's. */
    std::fill_n(polygons.regs, polygons.npolys, RC_MULTIPLE_REGS);
    /* Complaints about detail cost no floor, and the caller checks that each polygon is covered. */
    if (!rcBuildPolyMeshDetail(&log, polygons, floor, DETAIL_SPACING, DETAIL_ERROR, *detail))
        return log.verdict(false);
    return hand_over(tile, polygons, *detail);
}

wf_status bake(listener &log, const wf_recast_tile &tile)
{
    const owned<rcCompactHeightfield> floor(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
    wf_status status = floor ? find_floor(log, tile, *floor) : WF_NO_MEMORY;
    if (status != WF_OK || floor->spanCount == 0)
        return status;
    for (const partition method : {partition::watershed, partition::layers, partition::monotone}) {
        log.complaint[0] = '\0';
        status = make_polygons(log, tile, method, *floor);
        if (status != WF_INTERNAL)
            break;
    }
    return status;
}

} // namespace

wf_status wf_recast_bake(const wf_recast_tile *tile, wf_error *error)
{
    listener log;
    wf_status status = WF_NO_MEMORY;
    try {
        status = bake(log, *tile);
    } catch (...) {
        return WF_NO_MEMORY;
    }
    if (status == WF_INTERNAL)
        (void)std::snprintf(error->message, sizeof error->message, "%s", log.complaint);
    return status;
}
