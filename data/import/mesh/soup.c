#include "data/import/mesh/soup.h"

#include "core/error.h"

wf_status wf_soup_add_vertex(wf_soup *soup, wf_point vertex, wf_error *error)
{
    if (soup->faces.vertices.count == WF_MAX_SOUP_VERTICES)
        return wf_fail(error, WF_TOO_LARGE, "a mesh may have at most %d vertices", WF_MAX_SOUP_VERTICES);
    return wf_array_push(&soup->faces.vertices, vertex) ? WF_OK : wf_fail_memory(error);
}

wf_status wf_soup_end_face(wf_soup *soup, uint8_t area, wf_error *error)
{
    wf_faces *faces = &soup->faces;
    if (faces->first.count == 0 && !wf_array_push(&faces->first, 0))
        return wf_fail_memory(error);
    size_t corners = faces->corners.count - faces->first.items[faces->first.count - 1];
    if (corners < 3)
        return wf_fail(error, WF_BAD_SOURCE, "a face needs at least 3 corners, and this one has %zu", corners);
    if (corners > WF_MESH_MAX_CORNERS)
        return wf_fail(error, WF_TOO_LARGE, "a face may have at most %u corners, and this one has %zu",
                       WF_MESH_MAX_CORNERS, corners);
    if (wf_face_count(faces) == WF_MESH_MAX_FACES)
        return wf_fail(error, WF_TOO_LARGE, "a mesh may have at most %u faces", WF_MESH_MAX_FACES);
    if (!wf_array_push(&faces->first, (uint32_t)faces->corners.count) || !wf_array_push(&faces->terrains, area))
        return wf_fail_memory(error);
    return WF_OK;
}

void wf_soup_blame(const wf_soup *soup, uint32_t face, wf_map_problem *problem)
{
    if (face == WF_NONE)
        return;
    const wf_error cause = problem->what;
    if (face < soup->lines.count)
        wf_problem_at(problem, soup->lines.items[face], 0);
    else
        wf_error_set(&problem->what, "the face at %s[%u]: %s", soup->list, face * soup->stride, cause.message);
}

void wf_soup_free(wf_soup *soup)
{
    wf_faces_free(&soup->faces);
    wf_array_free(&soup->lines);
}
