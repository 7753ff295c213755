#include "navmesh/parts.h"

#define THINNEST_IN_SLACKS 1000

wf_parts wf_parts_of(const wf_navmesh *mesh)
{
    wf_parts cut = {.mesh = mesh, .thinnest = THINNEST_IN_SLACKS * mesh->slack};
    cut.failed = !wf_array_reserve(&cut.parts, mesh->face_count) ||
                 !wf_array_reserve(&cut.corners, mesh->corner_count) ||
                 !wf_array_reserve(&cut.vertices, mesh->vertex_count);
    if (cut.failed)
        return cut;
    for (uint32_t face = 0; face < mesh->face_count; face++)
        cut.parts.items[cut.parts.count++] =
            (wf_part){mesh->faces[face].first, face, WF_NONE, mesh->faces[face].terrain};
    for (uint32_t i = 0; i < mesh->corner_count; i++)
        cut.corners.items[cut.corners.count++] = mesh->corners[i];
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        cut.vertices.items[cut.vertices.count++] = mesh->vertices[i];
    return cut;
}

void wf_parts_free(wf_parts *cut)
{
    wf_array_free(&cut->parts);
    wf_array_free(&cut->corners);
    wf_array_free(&cut->vertices);
    wf_array_free(&cut->clipped);
    wf_array_free(&cut->spare);
}

/* 1 outside the half, -1 inside it, and 0 on its line. */
static int bank_of(const wf_parts *cut, const wf_half *half, wf_xy at)
{
    const double excess = wf_half_excess(half, at);
    return (excess > cut->thinnest) - (excess < -cut->thinnest);
}

static double crossing_share(const wf_half *half, wf_xy a, wf_xy b)
{
    return wf_half_excess(half, a) / (wf_half_excess(half, a) - wf_half_excess(half, b));
}

/* Leaves in `clipped` what of it lies in the half. False if that is next to nothing. */
static bool clip_to_half(wf_parts *cut, const wf_half *half)
{
    const wf_polygon whole = cut->clipped;
    wf_polygon kept = cut->spare;
    bool inside = false;
    kept.count = 0;
    for (size_t i = 0; i < whole.count; i++) {
        const wf_xy a = whole.items[i], b = whole.items[(i + 1) % whole.count];
        const int here = bank_of(cut, half, a);
        inside |= here < 0;
        cut->failed |= here <= 0 && !wf_array_push(&kept, a);
        cut->failed |=
            here * bank_of(cut, half, b) < 0 && !wf_array_push(&kept, wf_xy_between(a, b, crossing_share(half, a, b)));
    }
    cut->clipped = kept;
    cut->spare = whole;
    return inside && !cut->failed;
}

static bool is_plane(const wf_parts *cut, uint32_t part)
{
    const uint32_t *triangles = cut->mesh->relief.first.items + cut->parts.items[part].face;
    return triangles[0] == triangles[1];
}

/* There is room for it. */
static uint32_t add_corner_after(wf_parts *cut, uint32_t before, uint32_t vertex, uint32_t twin)
{
    wf_corner *corners = cut->corners.items;
    const uint32_t added = (uint32_t)cut->corners.count++;
    const wf_point at = cut->vertices.items[vertex];
    corners[added] = (wf_corner){{at.x, at.y}, vertex, corners[before].face, corners[before].next, twin};
    return corners[before].next = added;
}

static void divide_side(wf_parts *cut, uint32_t side, double share)
{
    const wf_corner own = cut->corners.items[side], end = cut->corners.items[own.next];
    const wf_xy at = wf_xy_between(own.at, end.at, share);
    const double low = cut->vertices.items[own.vertex].z, high = cut->vertices.items[end.vertex].z;
    const bool straight =
        is_plane(cut, own.face) || (own.twin != WF_NONE && is_plane(cut, cut->corners.items[own.twin].face));
    const double height =
        straight ? low + share * (high - low) : wf_face_height(cut->mesh, cut->parts.items[own.face].face, at);
    const uint32_t vertex = (uint32_t)cut->vertices.count;
    cut->failed |= !wf_array_push(&cut->vertices, (wf_point){at.x, at.y, height}) ||
                   !wf_array_reserve(&cut->corners, cut->corners.count + 2);
    if (cut->failed)
        return;
    const uint32_t rest = add_corner_after(cut, side, vertex, own.twin);
    if (own.twin == WF_NONE)
        return;
    cut->corners.items[side].twin = add_corner_after(cut, own.twin, vertex, side);
    cut->corners.items[own.twin].twin = rest;
}

/* Joins the corners after these two by a new side. What runs on from the first becomes a new part. */
static void divide_part(wf_parts *cut, uint32_t part, uint32_t before_leaving, uint32_t before_entering)
{
    const uint32_t added = (uint32_t)cut->parts.count, closing = (uint32_t)cut->corners.count;
    const uint32_t leaving = cut->corners.items[before_leaving].next,
                   entering = cut->corners.items[before_entering].next;
    wf_part outside = cut->parts.items[part];
    outside.corner = leaving;
    cut->failed |= !wf_array_reserve(&cut->corners, closing + 2) || !wf_array_push(&cut->parts, outside);
    if (cut->failed)
        return;
    wf_corner *corners = cut->corners.items;
    corners[add_corner_after(cut, before_leaving, corners[leaving].vertex, closing + 1)].next = entering;
    corners[add_corner_after(cut, before_entering, corners[entering].vertex, closing)].next = leaving;
    cut->parts.items[part].corner = entering;
    cut->parts.items[part].sibling = added;
    for (uint32_t at = leaving; corners[at].face != added; at = corners[at].next)
        corners[at].face = added;
}

static void cut_along(wf_parts *cut, uint32_t part, const wf_half *half)
{
    const uint32_t first = cut->parts.items[part].corner;
    uint32_t side = first, before[2] = {WF_NONE, WF_NONE}; /* leaving the half, and entering it */
    do {
        const wf_corner own = cut->corners.items[side];
        const wf_xy end = cut->corners.items[own.next].at;
        if (bank_of(cut, half, own.at) * bank_of(cut, half, end) < 0)
            divide_side(cut, side, crossing_share(half, own.at, end));
        side = own.next;
    } while (side != first);
    const wf_corner *corners = cut->corners.items;
    do {
        const wf_corner *next = &corners[corners[side].next];
        const int beyond = bank_of(cut, half, corners[next->next].at);
        if (beyond && bank_of(cut, half, next->at) == 0)
            before[beyond < 0] = side;
    } while ((side = corners[side].next) != first);
    if (before[0] != WF_NONE && before[1] != WF_NONE)
        divide_part(cut, part, before[0], before[1]);
}

bool wf_parts_trim(wf_parts *cut, uint32_t part, const wf_shape *shape)
{
    uint32_t side = cut->parts.items[part].corner;
    cut->clipped.count = 0;
    do
        cut->failed |= !wf_array_push(&cut->clipped, cut->corners.items[side].at);
    while ((side = cut->corners.items[side].next) != cut->parts.items[part].corner);
    for (uint32_t i = 0; i < shape->count; i++)
        if (!clip_to_half(cut, &shape->halves[i]))
            return false;
    /* Only a half that bounds the overlap need cut. */
    for (uint32_t i = 0; i < shape->count && !cut->failed; i++) {
        size_t on_line = 0;
        for (size_t k = 0; k < cut->clipped.count; k++)
            on_line += bank_of(cut, &shape->halves[i], cut->clipped.items[k]) == 0;
        if (on_line >= 2)
            cut_along(cut, part, &shape->halves[i]);
    }
    return true;
}

/* What of one of its face's triangles lies over a part. */
static void write_triangle(wf_parts *cut, const wf_part *part, const uint32_t *ids, wf_relief *relief)
{
    const wf_corner *corners = cut->corners.items;
    cut->clipped.count = 0;
    for (int i = 0; i < 3; i++)
        cut->failed |=
            !wf_array_push(&cut->clipped, (wf_xy){relief->vertices.items[ids[i]].x, relief->vertices.items[ids[i]].y});
    uint32_t side = part->corner;
    do {
        const wf_xy heading = wf_heading(corners[side].at, corners[corners[side].next].at),
                    outwards = {heading.y, -heading.x};
        if (!clip_to_half(cut, &(wf_half){outwards, wf_xy_dot(outwards, corners[side].at)}))
            return;
    } while ((side = corners[side].next) != part->corner);
    const uint32_t hub = (uint32_t)relief->vertices.count;
    for (uint32_t i = 0; i < cut->clipped.count; i++) {
        const wf_xy at = cut->clipped.items[i];
        cut->failed |=
            !wf_array_push(&relief->vertices, (wf_point){at.x, at.y, wf_face_height(cut->mesh, part->face, at)});
        cut->failed |=
            i >= 2 && !(wf_array_push(&relief->triangles, hub) && wf_array_push(&relief->triangles, hub + i - 1) &&
                        wf_array_push(&relief->triangles, hub + i));
    }
}

static void write_part(wf_parts *cut, const wf_part *part, wf_mesh *mesh)
{
    const wf_corner *corners = cut->corners.items;
    uint32_t side = part->corner;
    do
        cut->failed |=
            !wf_array_push(&mesh->faces.corners, corners[side].vertex) ||
            !wf_array_push(&mesh->across, corners[side].twin == WF_NONE ? WF_NONE : corners[corners[side].twin].face);
    while ((side = corners[side].next) != part->corner);
    const wf_relief *given = &cut->mesh->relief;
    const bool whole = cut->parts.items[part->face].sibling == WF_NONE;
    for (size_t i = 3 * (size_t)given->first.items[part->face]; i < 3 * (size_t)given->first.items[part->face + 1]; i++)
        if (whole)
            cut->failed |= !wf_array_push(&mesh->relief.triangles, given->triangles.items[i]);
        else if (i % 3 == 0)
            write_triangle(cut, part, given->triangles.items + i, &mesh->relief);
    cut->failed |= !wf_array_push(&mesh->faces.terrains, part->terrain) ||
                   !wf_array_push(&mesh->faces.first, (uint32_t)mesh->across.count) ||
                   !wf_array_push(&mesh->relief.first, (uint32_t)(mesh->relief.triangles.count / 3));
}

wf_status wf_parts_write(wf_parts *cut, wf_mesh *mesh)
{
    const wf_points *relief = &cut->mesh->relief.vertices;
    cut->failed |= !wf_array_push(&mesh->faces.first, 0) || !wf_array_push(&mesh->relief.first, 0);
    for (size_t i = 0; i < cut->vertices.count && !cut->failed; i++)
        cut->failed = !wf_array_push(&mesh->faces.vertices, cut->vertices.items[i]);
    for (size_t i = 0; i < relief->count && !cut->failed; i++)
        cut->failed = !wf_array_push(&mesh->relief.vertices, relief->items[i]);
    for (size_t i = 0; i < cut->parts.count && !cut->failed; i++)
        write_part(cut, &cut->parts.items[i], mesh);
    return cut->failed ? WF_NO_MEMORY : WF_OK;
}
