#include "tests/support/detour_library.h"

#include <recastnavigation/DetourCommon.h>
#include <recastnavigation/DetourNavMesh.h>
#include <recastnavigation/DetourNavMeshBuilder.h>
#include <recastnavigation/DetourNavMeshQuery.h>
#include <recastnavigation/Recast.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <memory>
#include <random>
#include <vector>

namespace
{

using Bytes = std::vector<uint8_t>;
using Point = std::array<float, 3>;

constexpr float CELL = 0.3F, CELL_HEIGHT = 0.2F;
constexpr int TILE_CELLS = 24, BORDER = 4, HEIGHT = 9, CLIMB = 3, RADIUS = 1;
constexpr float TILE = TILE_CELLS * CELL;
constexpr uint32_t SET_MAGIC = 0x4D534554;
constexpr size_t SET_HEADER = 40, LONG_LINK = 16;

void require(bool done, const char *what)
{
    if (!done) {
        std::fprintf(stderr, "Recast or Detour could not %s\n", what);
        std::abort();
    }
}

template <typename Item> Item *copy_out(const std::vector<Item> &items)
{
    auto *copy = static_cast<Item *>(std::calloc(items.size() + 1, sizeof(Item)));
    require(copy != nullptr, "allocate");
    std::copy(items.begin(), items.end(), copy);
    return copy;
}

struct Level {
    std::mt19937_64 dice;
    std::vector<float> corners, ends, radii;
    std::vector<uint8_t> areas, directions, link_areas;
    std::vector<unsigned short> link_flags;
    std::vector<unsigned> link_ids;

    float roll(float low, float high)
    {
        return low + (high - low) * static_cast<float>(dice() >> 40) / 0x1p24F;
    }

    void add_quad(Point a, Point b, Point c, Point d, uint8_t area)
    {
        for (const Point &point : {a, b, c, a, c, d})
            corners.insert(corners.end(), point.begin(), point.end());
        areas.insert(areas.end(), 2, area);
    }
};

Point on_hills(float x, float z)
{
    return {x, 0.7F * (std::sin(0.5F * x) + std::cos(0.4F * z)), z};
}

/* A deck at any angle, with a ramp, or walls, or neither. */
void add_building(Level &level, float size)
{
    float x = level.roll(0, size), z = level.roll(0, size), top = level.roll(1, 5), angle = level.roll(0, 6.3F);
    float length = level.roll(2, 8), width = level.roll(1.5F, 5), kind = level.roll(0, 3);
    auto at = [&](float along, float across, float y) {
        return Point{x + along * std::cos(angle) - across * std::sin(angle), y,
                     z + along * std::sin(angle) + across * std::cos(angle)};
    };
    level.add_quad(at(0, 0, top), at(length, 0, top), at(length, width, top), at(0, width, top), 5);
    if (kind < 1)
        level.add_quad(at(-9, 0, -1.5F), at(0, 0, top), at(0, width, top), at(-9, width, -1.5F), 6);
    else if (kind < 2)
        level.add_quad(at(-9, 0, -2), at(length, 0, -2), at(length, 0, top), at(-9, 0, top), RC_NULL_AREA);
    Point from = at(level.roll(-0.5F, length), level.roll(0, width), top);
    Point to = on_hills(x + level.roll(-7, 7), z + level.roll(-7, 7));
    if (level.roll(0, 1) < 0.3F)
        std::swap(from, to);
    for (const Point &point : {from, to})
        level.ends.insert(level.ends.end(), point.begin(), point.end());
    level.radii.push_back(level.roll(0.2F, 1));
    level.directions.push_back(level.roll(0, 1) < 0.5F ? DT_OFFMESH_CON_BIDIR : 0);
    level.link_areas.push_back(9);
    level.link_flags.push_back(level.roll(0, 1) < 0.9F);
    level.link_ids.push_back(static_cast<unsigned>(1000 + level.link_ids.size()));
}

Level make_level(uint64_t seed, int tiles)
{
    Level level;
    level.dice.seed(seed);
    for (int column = 0; column < tiles * 4; column++)
        for (int row = 0; row < tiles * 4; row++) {
            float step = TILE / 4, x = static_cast<float>(column) * step, z = static_cast<float>(row) * step;
            float kind = level.roll(0, 1);
            if (kind > 0.2F)
                level.add_quad(on_hills(x, z), on_hills(x + step, z), on_hills(x + step, z + step),
                               on_hills(x, z + step), kind > 0.85F ? 2 : 1);
        }
    for (int i = 0; i < tiles * tiles; i++)
        add_building(level, static_cast<float>(tiles) * TILE);
    return level;
}

template <typename Type> std::unique_ptr<Type, void (*)(Type *)> own(Type *made, void (*release)(Type *))
{
    require(made != nullptr, "allocate");
    return {made, release};
}

void bake_polygons(const Level &level, int x, int y, rcPolyMesh &mesh, rcPolyMeshDetail &detail)
{
    rcContext context(false);
    const int cells = TILE_CELLS + 2 * BORDER;
    const float min[] = {static_cast<float>(x) * TILE - BORDER * CELL, -3,
                         static_cast<float>(y) * TILE - BORDER * CELL};
    const float max[] = {min[0] + cells * CELL, 8, min[2] + cells * CELL};
    auto solid = own(rcAllocHeightfield(), rcFreeHeightField);
    auto open = own(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
    auto contours = own(rcAllocContourSet(), rcFreeContourSet);
    require(rcCreateHeightfield(&context, *solid, cells, cells, min, max, CELL, CELL_HEIGHT) &&
                rcRasterizeTriangles(&context, level.corners.data(), level.areas.data(),
                                     static_cast<int>(level.areas.size()), *solid, CLIMB),
            "rasterise");
    rcFilterWalkableLowHeightSpans(&context, HEIGHT, *solid);
    require(rcBuildCompactHeightfield(&context, HEIGHT, CLIMB, *solid, *open) &&
                rcErodeWalkableArea(&context, RADIUS, *open) && rcBuildDistanceField(&context, *open) &&
                rcBuildRegions(&context, *open, BORDER, 4, 100) &&
                rcBuildContours(&context, *open, 1.3F, 40, *contours) &&
                rcBuildPolyMesh(&context, *contours, DT_VERTS_PER_POLYGON, mesh) &&
                rcBuildPolyMeshDetail(&context, mesh, *open, 1.2F, 0.15F, detail),
            "bake");
}

/* Empty if the tile has no floor. */
Bytes bake_tile(Level &level, int x, int y, bool with_tree)
{
    auto mesh = own(rcAllocPolyMesh(), rcFreePolyMesh);
    auto detail = own(rcAllocPolyMeshDetail(), rcFreePolyMeshDetail);
    bake_polygons(level, x, y, *mesh, *detail);
    if (mesh->npolys == 0)
        return {};
    for (int i = 0; i < mesh->npolys; i++)
        mesh->flags[i] = level.roll(0, 1) < 0.9F;
    dtNavMeshCreateParams tile{};
    tile.verts = mesh->verts;
    tile.vertCount = mesh->nverts;
    tile.polys = mesh->polys;
    tile.polyFlags = mesh->flags;
    tile.polyAreas = mesh->areas;
    tile.polyCount = mesh->npolys;
    tile.nvp = mesh->nvp;
    tile.detailMeshes = detail->meshes;
    tile.detailVerts = detail->verts;
    tile.detailVertsCount = detail->nverts;
    tile.detailTris = detail->tris;
    tile.detailTriCount = detail->ntris;
    tile.offMeshConVerts = level.ends.data();
    tile.offMeshConRad = level.radii.data();
    tile.offMeshConFlags = level.link_flags.data();
    tile.offMeshConAreas = level.link_areas.data();
    tile.offMeshConDir = level.directions.data();
    tile.offMeshConUserID = level.link_ids.data();
    tile.offMeshConCount = static_cast<int>(level.radii.size());
    tile.tileX = x;
    tile.tileY = y;
    dtVcopy(tile.bmin, mesh->bmin);
    dtVcopy(tile.bmax, mesh->bmax);
    tile.walkableHeight = HEIGHT * CELL_HEIGHT;
    tile.walkableRadius = RADIUS * CELL;
    tile.walkableClimb = CLIMB * CELL_HEIGHT;
    tile.cs = CELL;
    tile.ch = CELL_HEIGHT;
    tile.buildBvTree = with_tree;
    unsigned char *data = nullptr;
    int size = 0;
    require(dtCreateNavMeshData(&tile, &data, &size), "make a tile");
    Bytes bytes(data, data + size);
    dtFree(data);
    return bytes;
}

/* Links are made anew on loading, so changing their size only moves what follows them. */
void resize_links(Bytes &tile, size_t from, size_t to)
{
    dtMeshHeader header;
    std::memcpy(&header, tile.data(), sizeof header);
    auto start = static_cast<ptrdiff_t>(sizeof header + static_cast<size_t>(header.vertCount) * sizeof(Point) +
                                        static_cast<size_t>(header.polyCount) * sizeof(dtPoly));
    tile.erase(tile.begin() + start, tile.begin() + start + header.maxLinkCount * static_cast<ptrdiff_t>(from));
    tile.insert(tile.begin() + start, static_cast<size_t>(header.maxLinkCount) * to, 0);
}

/* Detour's own swap leaves out the connections' user ids, which end the tile. */
void swap_tile(Bytes &tile)
{
    dtMeshHeader header;
    std::memcpy(&header, tile.data(), sizeof header);
    for (ptrdiff_t i = 0; i < header.offMeshConCount; i++) {
        auto end = tile.end() - i * static_cast<ptrdiff_t>(sizeof(dtOffMeshConnection));
        std::reverse(end - 4, end);
    }
    int size = static_cast<int>(tile.size());
    require(dtNavMeshDataSwapEndian(tile.data(), size) && dtNavMeshHeaderSwapEndian(tile.data(), size), "swap bytes");
}

void put(Bytes &bytes, uint32_t word, wf_test_set_format format)
{
    for (int i = 0; i < 4; i++)
        bytes.push_back(static_cast<uint8_t>(word >> 8 * (format == WF_TEST_SET_BIG_ENDIAN ? 3 - i : i)));
}

void put_tile(Bytes &set, Bytes tile, uint32_t reference, wf_test_set_format format)
{
    bool wide = format == WF_TEST_SET_64 || format == WF_TEST_SET_64_PACKED;
    resize_links(tile, sizeof(dtLink), wide ? LONG_LINK : sizeof(dtLink));
    if (format == WF_TEST_SET_BIG_ENDIAN)
        swap_tile(tile);
    put(set, reference, format);
    if (wide)
        put(set, 0x10000, format);
    put(set, static_cast<uint32_t>(tile.size()), format);
    if (format == WF_TEST_SET_64)
        put(set, 0x7FFF, format);
    set.insert(set.end(), tile.begin(), tile.end());
}

int word_at(const uint8_t *bytes)
{
    int word;
    std::memcpy(&word, bytes, sizeof word);
    return word;
}

/* Returns how many polygons there are. */
int load(const uint8_t *bytes, size_t size, dtNavMesh &mesh)
{
    dtNavMeshParams params;
    std::memcpy(&params, bytes + 12, sizeof params);
    params.maxTiles = 1024;
    params.maxPolys = 4096;
    require(dtStatusSucceed(mesh.init(&params)), "start a navmesh");
    bool wide = word_at(bytes + SET_HEADER + 8) != DT_NAVMESH_MAGIC;
    int polygons = 0;
    for (size_t at = SET_HEADER; at < size;) {
        auto length = static_cast<size_t>(word_at(bytes + at + (wide ? 8 : 4)));
        at += wide ? 16 : 8;
        Bytes tile(bytes + at, bytes + at + length);
        at += length;
        resize_links(tile, wide ? LONG_LINK : sizeof(dtLink), sizeof(dtLink));
        polygons += word_at(tile.data() + offsetof(dtMeshHeader, polyCount));
        auto *data = static_cast<unsigned char *>(dtAlloc(tile.size(), DT_ALLOC_PERM));
        require(data != nullptr, "allocate");
        std::copy(tile.begin(), tile.end(), data);
        require(dtStatusSucceed(mesh.addTile(data, static_cast<int>(tile.size()), DT_TILE_FREE_DATA, 0, nullptr)),
                "load a tile");
    }
    return polygons;
}

/* Not the very centre, which may lie on the border between two detail triangles that disagree. */
bool make_probe(const dtNavMeshQuery &query, const dtMeshTile &tile, const dtPoly &polygon, dtPolyRef reference,
                wf_test_probe &probe)
{
    probe = {{0, 0, 0}, polygon.getArea()};
    float whole = 0;
    for (int i = 0; i < polygon.vertCount; i++) {
        float weight = std::sqrt(static_cast<float>(10 + i));
        dtVmad(probe.at, probe.at, tile.verts + 3 * polygon.verts[i], weight);
        whole += weight;
    }
    dtVscale(probe.at, probe.at, 1 / whole);
    float area = 0;
    for (int i = 2; i < polygon.vertCount; i++)
        area += dtTriArea2D(tile.verts + 3 * polygon.verts[0], tile.verts + 3 * polygon.verts[i - 1],
                            tile.verts + 3 * polygon.verts[i]);
    return std::fabs(area) > 1e-3F && dtStatusSucceed(query.getPolyHeight(reference, probe.at, &probe.at[1]));
}

} // namespace

uint8_t *wf_test_bake_set(uint64_t seed, int tiles, wf_test_set_format format, size_t *size)
{
    Level level = make_level(seed, tiles);
    Bytes body, set;
    uint32_t count = 0, tile_size;
    for (int i = 0; i < tiles * tiles; i++) {
        Bytes tile = bake_tile(level, i % tiles, i / tiles, seed % 3 != 0);
        if (!tile.empty())
            put_tile(body, tile, ++count, format);
    }
    std::memcpy(&tile_size, &TILE, sizeof tile_size);
    for (uint32_t word : {SET_MAGIC, 1U, count, 0U, 0U, 0U, tile_size, tile_size, 1024U, 4096U})
        put(set, word, format);
    set.insert(set.end(), body.begin(), body.end());
    *size = set.size();
    return copy_out(set);
}

wf_test_survey wf_test_survey_set(const uint8_t *bytes, size_t size)
{
    auto owned = own(dtAllocNavMesh(), dtFreeNavMesh);
    int polygons = load(bytes, size, *owned);
    const dtNavMesh &mesh = *owned;
    dtNavMeshQuery query;
    dtQueryFilter filter;
    require(dtStatusSucceed(query.init(&mesh, 2 * polygons + 16)), "start a query");
    std::vector<wf_test_probe> probes;
    std::map<dtPolyRef, size_t> probe_of;
    for (int index = 0; index < mesh.getMaxTiles(); index++) {
        const dtMeshTile *tile = mesh.getTile(index);
        for (int i = 0; tile->header && i < tile->header->offMeshBase; i++) {
            dtPolyRef reference = mesh.getPolyRefBase(tile) | static_cast<dtPolyRef>(i);
            wf_test_probe probe;
            if (tile->polys[i].flags != 0 && make_probe(query, *tile, tile->polys[i], reference, probe)) {
                probe_of[reference] = probes.size();
                probes.push_back(probe);
            }
        }
    }
    size_t count = probes.size();
    auto *reaches = static_cast<bool *>(std::calloc(count * count + 1, sizeof(bool)));
    require(reaches != nullptr, "allocate");
    std::vector<dtPolyRef> found(static_cast<size_t>(polygons));
    for (auto [start, row] : probe_of) {
        int found_count = 0;
        require(query.findPolysAroundCircle(start, probes[row].at, 1e9F, &filter, found.data(), nullptr, nullptr,
                                            &found_count, polygons) == DT_SUCCESS,
                "search the whole navmesh");
        std::for_each(found.begin(), found.begin() + found_count, [&, first = row * count](dtPolyRef reached) {
            if (auto probe = probe_of.find(reached); probe != probe_of.end())
                reaches[first + probe->second] = true;
        });
    }
    return {count, copy_out(probes), reaches};
}
