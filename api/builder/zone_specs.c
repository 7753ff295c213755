/* Turns a caller's cells and polygons into the maps that files would give. */
#include "api/builder/builder.h"
#include "core/error.h"
#include "core/text.h"
#include "navmesh/mend/mend.h"
#include "tables/little.h"
#include "tables/mesh.h"
#include "tables/rules.h"

/* With every other column's default. */
static wf_any_def begin_zone(const char *name, double speed, double snap, double cell_size)
{
    wf_any_def row;
    wf_row_clear(&wf_schemas[WF_ZONES], &row);
    row.zone.def.name = name;
    row.zone.def.speed = speed;
    row.zone.grid.cell_size = cell_size;
    if (snap != WF_UNSET)
        row.zone.def.snap = snap;
    else if (cell_size > 0)
        wf_scale_default_snap(&row.zone);
    return row;
}

/* Takes the map over. `status` and `problem` are from making it. */
static wf_status keep_zone(wf_builder *builder, wf_any_def *row, wf_map *map, wf_status status, const wf_error *problem,
                           wf_error *error)
{
    wf_maps *maps = &builder->source.maps;
    row->zone.def.map = (uint32_t)maps->count;
    if (status != WF_OK)
        wf_error_set(error, "zone %s: %s", wf_quote(row->name).text, problem->message);
    else if (!wf_array_reserve(maps, maps->count + 1))
        status = wf_fail_memory(error);
    else if ((status = wf_builder_keep(builder, WF_ZONES, row, error)) == WF_OK)
        maps->items[maps->count++] = *map;
    if (status != WF_OK)
        wf_array_free(&map->bytes);
    return status;
}

static void copy_bits(const wf_grid_spec *grid, const uint8_t *cells, unsigned mask, uint8_t *bitmap)
{
    for (size_t y = 0; y < grid->height; y++)
        for (size_t x = 0; x < grid->width; x++)
            if (cells[y * grid->width + x] & mask)
                wf_map_set_cell(bitmap + y * wf_bitmap_stride(grid->width), x);
}

/* As a picture would have them, with each id for a level of grey. */
static void copy_terrain(const uint8_t *ids, size_t cells, const wf_grid_parts *parts)
{
    bool used[WF_GRID_MAX_TERRAINS] = {false};
    uint8_t ranks[WF_GRID_MAX_TERRAINS] = {0};
    uint32_t count = 0;
    for (size_t i = 0; i < cells; i++)
        used[ids[i]] = true;
    for (uint32_t id = 0; id < WF_GRID_MAX_TERRAINS; id++)
        if (used[id]) {
            wf_write_u32(parts->colours + (size_t)4 * count, id * 0x010101);
            ranks[id] = (uint8_t)count++;
        }
    wf_write_u32(parts->colour_count, count);
    for (size_t i = 0; i < cells; i++)
        parts->terrain[i] = ranks[ids[i]];
}

static wf_status check_cells(const wf_grid_spec *grid, wf_error *error)
{
    if (!grid->floor)
        return wf_fail(error, WF_BAD_SOURCE, "a grid needs its floor");
    if (!grid->heights && (grid->height_scale != 1 || grid->step_up != WF_UNSET || grid->step_down != WF_UNSET))
        return wf_fail(error, WF_BAD_SOURCE, "height_scale, step_up and step_down are for grids with heights");
    for (size_t i = 0; grid->walls && i < (size_t)grid->width * grid->height; i++)
        if (grid->walls[i] > (WF_WALL_PLUS_X | WF_WALL_PLUS_Y))
            return wf_fail(error, WF_BAD_SOURCE, "the walls of cell (%zu, %zu) are %u, but must be from 0 to 3",
                           i % grid->width, i / grid->width, grid->walls[i]);
    return WF_OK;
}

static wf_status map_cells(const wf_grid_spec *grid, wf_map *map, wf_error *error)
{
    if (grid->width == 0 || grid->height == 0)
        return wf_fail(error, WF_BAD_SOURCE, "a grid needs a width and a height");
    WF_TRY(wf_map_begin_grid(map, grid->width, grid->height, error));
    WF_TRY(check_cells(grid, error));
    const void *const overlays[WF_OVERLAY_COUNT] = {grid->walls, grid->terrain, grid->heights};
    for (wf_overlay overlay = 0; overlay < WF_OVERLAY_COUNT; overlay++)
        if (overlays[overlay])
            WF_TRY(wf_map_add_overlay(map, overlay, grid->width, grid->height, error));
    const wf_grid_parts parts = wf_map_grid_parts(map);
    const size_t cells = (size_t)grid->width * grid->height;
    copy_bits(grid, grid->floor, UINT8_MAX, parts.floor);
    if (grid->walls) {
        copy_bits(grid, grid->walls, WF_WALL_PLUS_X, parts.walls_x);
        copy_bits(grid, grid->walls, WF_WALL_PLUS_Y, parts.walls_y);
    }
    if (grid->terrain)
        copy_terrain(grid->terrain, cells, &parts);
    for (size_t i = 0; grid->heights && i < cells; i++) {
        parts.low_heights[i] = (uint8_t)grid->heights[i];
        parts.high_heights[i] = (uint8_t)(grid->heights[i] >> 8);
    }
    return WF_OK;
}

wf_status wf_builder_add_grid(wf_builder *builder, const wf_grid_spec *grid, wf_error *error)
{
    wf_grid_spec spec = WF_GRID_SPEC_INIT;
    WF_TRY(wf_builder_read(builder, &spec, grid, error));
    wf_any_def given = begin_zone(spec.name, spec.speed, spec.snap, spec.cell_size), row;
    given.zone.grid = (wf_grid_settings){spec.origin[0],    spec.origin[1], spec.diagonal, spec.cell_size,
                                         spec.height_scale, spec.step_up,   spec.step_down};
    WF_TRY(wf_builder_vet(builder, WF_ZONES, &given, &row, error));
    wf_map map = {0};
    wf_error problem;
    return keep_zone(builder, &row, &map, map_cells(&spec, &map, &problem), &problem, error);
}

static wf_status check_polygon_lists(const wf_navmesh_spec *spec, wf_error *error)
{
    if (!spec->vertices || !spec->corners || spec->polygon_count == 0)
        return wf_fail(error, WF_BAD_SOURCE, "a navmesh needs vertices, corners and at least one polygon");
    if (spec->up > 2)
        return wf_fail(error, WF_BAD_SOURCE, "up is %u, but must be 0, 1 or 2, for x, y or z", spec->up);
    if (spec->polygon_count > WF_MESH_MAX_FACES || spec->vertex_count > 3 * (size_t)WF_MESH_MAX_FACES ||
        spec->corner_count > UINT32_MAX)
        return wf_fail(error, WF_TOO_LARGE, "a mesh may have at most %u polygons, %u vertices and %u corners",
                       WF_MESH_MAX_FACES, 3 * WF_MESH_MAX_FACES, UINT32_MAX);
    uint64_t corners = 0;
    for (size_t i = 0; i < spec->polygon_count; i++)
        corners += spec->polygon_sizes ? spec->polygon_sizes[i] : 3;
    if (corners != spec->corner_count)
        return wf_fail(error, WF_BAD_SOURCE, "its %zu polygons have %llu corners in all, but %zu are given",
                       spec->polygon_count, (unsigned long long)corners, spec->corner_count);
    return WF_OK;
}

static bool copy_faces(const wf_navmesh_spec *spec, wf_faces *faces)
{
    bool copied = wf_array_push(&faces->first, 0);
    for (size_t i = 0; copied && i < spec->vertex_count; i++)
        copied = wf_array_push(&faces->vertices, wf_to_ground_axes(spec->vertices[i], spec->up));
    for (size_t i = 0; copied && i < spec->corner_count; i++)
        copied = wf_array_push(&faces->corners, spec->corners[i]);
    for (size_t i = 0; copied && i < spec->polygon_count; i++) {
        const uint32_t end = faces->first.items[i] + (spec->polygon_sizes ? spec->polygon_sizes[i] : 3);
        const uint8_t terrain = spec->terrain ? spec->terrain[i] : 0;
        copied = wf_array_push(&faces->first, end) && wf_array_push(&faces->terrains, terrain);
    }
    return copied;
}

static wf_status map_polygons(const wf_navmesh_spec *spec, wf_map *map, wf_error *error)
{
    WF_TRY(check_polygon_lists(spec, error));
    wf_faces faces = {0};
    wf_mesh mesh = {0};
    wf_mend_report report = {.bad_face = WF_NONE};
    wf_status status = copy_faces(spec, &faces)
                           ? wf_mesh_mend(&faces, NULL, &(wf_mend_options)WF_MEND_OPTIONS_INIT, &mesh, &report, error)
                           : wf_fail_memory(error);
    if (status == WF_OK) {
        status = wf_mesh_encode(&mesh, spec->up, map, error);
    } else if (report.bad_face != WF_NONE) {
        const wf_error cause = *error;
        wf_error_set(error, "polygon %u: %s", report.bad_face, cause.message);
    }
    wf_mesh_free(&mesh);
    wf_faces_free(&faces);
    return status;
}

wf_status wf_builder_add_navmesh(wf_builder *builder, const wf_navmesh_spec *navmesh, wf_error *error)
{
    wf_navmesh_spec spec = WF_NAVMESH_SPEC_INIT;
    WF_TRY(wf_builder_read(builder, &spec, navmesh, error));
    wf_any_def given = begin_zone(spec.name, spec.speed, spec.snap, 1), row;
    given.zone.def.settings.baked_radius = spec.baked_radius;
    WF_TRY(wf_builder_vet(builder, WF_ZONES, &given, &row, error));
    wf_map map = {0};
    wf_error problem;
    return keep_zone(builder, &row, &map, map_polygons(&spec, &map, &problem), &problem, error);
}

wf_status wf_builder_add_graph(wf_builder *builder, const wf_graph_spec *graph, wf_error *error)
{
    wf_graph_spec spec = WF_GRAPH_SPEC_INIT;
    WF_TRY(wf_builder_read(builder, &spec, graph, error));
    wf_any_def given = begin_zone(spec.name, spec.speed, spec.snap, 1), row;
    WF_TRY(wf_builder_vet(builder, WF_ZONES, &given, &row, error));
    return wf_builder_keep(builder, WF_ZONES, &row, error);
}
