/* Writes the cells that are left as a mesh's faces, with one vertex for each fan. */
#include "navmesh/mend/mender.h"

#include "core/sets.h"

#include <string.h>

typedef struct numbering {
    uint32_t *fans, *vertex_of_fan; /* by edge */
    uint32_t *polygon_of_cell;
    bool *point_used;
} numbering;

static bool write_corner(wf_mender *mender, numbering *numbers, uint32_t index, wf_mesh *mesh)
{
    const wf_mend_edge *edge = &mender->edges.items[index];
    uint32_t *vertex = &numbers->vertex_of_fan[wf_sets_leader(numbers->fans, index)];
    if (*vertex == WF_NONE) {
        *vertex = (uint32_t)mesh->faces.vertices.count;
        mender->report->pinches += numbers->point_used[edge->point];
        numbers->point_used[edge->point] = true;
        if (!wf_array_push(&mesh->faces.vertices, mender->points.items[edge->point]))
            return false;
    }
    uint32_t across = edge->twin == WF_NONE ? WF_NONE : numbers->polygon_of_cell[mender->edges.items[edge->twin].cell];
    return wf_array_push(&mesh->faces.corners, *vertex) && wf_array_push(&mesh->across, across);
}

static bool write_polygons(wf_mender *mender, numbering *numbers, wf_mesh *mesh)
{
    memset(numbers->vertex_of_fan, 0xFF, mender->edges.count * sizeof *numbers->vertex_of_fan);
    for (size_t cell = 0; cell < mender->cells.count; cell++)
        if (mender->cells.items[cell].corners > 0)
            numbers->polygon_of_cell[cell] = mender->report->polygons++;
    if (!wf_array_push(&mesh->faces.first, 0))
        return false;
    for (size_t index = 0; index < mender->cells.count; index++) {
        const wf_mend_cell *cell = &mender->cells.items[index];
        if (cell->corners == 0)
            continue;
        for (uint32_t i = 0, edge = cell->edge; i < cell->corners; i++, edge = mender->edges.items[edge].next)
            if (!write_corner(mender, numbers, edge, mesh))
                return false;
        if (!wf_array_push(&mesh->faces.first, (uint32_t)mesh->faces.corners.count) ||
            !wf_array_push(&mesh->faces.terrains, mender->faces->terrains.items[cell->face]))
            return false;
    }
    return true;
}

static uint32_t count_islands(const wf_mesh *mesh, uint32_t *islands)
{
    uint32_t count = wf_face_count(&mesh->faces);
    for (uint32_t face = 0; face < count; face++) {
        islands[face] = face;
        for (uint32_t side = mesh->faces.first.items[face]; side < mesh->faces.first.items[face + 1]; side++)
            if (mesh->across.items[side] < face)
                wf_sets_join(islands, face, mesh->across.items[side]);
    }
    return wf_sets_number(islands, count);
}

static void tell_islands(const wf_mender *mender, const uint32_t *island_of_polygon)
{
    const wf_mend_cell *cells = mender->cells.items;
    memset(mender->options.islands, 0xFF, wf_face_count(mender->faces) * sizeof *mender->options.islands);
    for (uint32_t cell = 0; cell < mender->cells.count; cell++) {
        if (cells[cell].corners == 0)
            continue;
        for (uint32_t part = cell; part != WF_NONE; part = cells[part].merged)
            mender->options.islands[cells[part].face] = *island_of_polygon;
        island_of_polygon++;
    }
}

wf_status wf_mend_write_faces(wf_mender *mender, wf_mesh *mesh)
{
    numbering numbers = {wf_mend_fans(mender), wf_allocate(uint32_t, mender->edges.count),
                         wf_allocate(uint32_t, mender->cells.count), wf_allocate(bool, mender->points.count)};
    bool written = numbers.fans && numbers.vertex_of_fan && numbers.polygon_of_cell && numbers.point_used &&
                   write_polygons(mender, &numbers, mesh);
    if (written)
        mender->report->islands = count_islands(mesh, numbers.polygon_of_cell);
    if (written && mender->options.islands)
        tell_islands(mender, numbers.polygon_of_cell);
    free(numbers.fans);
    free(numbers.vertex_of_fan);
    free(numbers.polygon_of_cell);
    free(numbers.point_used);
    if (!written)
        return wf_fail_memory(mender->error);
    if (mender->report->polygons == 0)
        return wf_mend_refuse(mender, 0, "this face is degenerate, like every other: it is too thin to stand on");
    if (mender->report->polygons > WF_MESH_MAX_FACES)
        return wf_fail(mender->error, WF_TOO_LARGE, "the mesh has %u convex polygons; the limit is %u",
                       mender->report->polygons, WF_MESH_MAX_FACES);
    return WF_OK;
}
