#include "data/import/bake/patch.h"

static bool append_points(wf_points *whole, const wf_points *part)
{
    for (size_t i = 0; i < part->count; i++)
        if (!wf_array_push(whole, part->items[i]))
            return false;
    return true;
}

static bool append_ids(wf_ids *whole, const wf_ids *part, size_t offset)
{
    for (size_t i = 0; i < part->count; i++)
        if (!wf_array_push(whole, part->items[i] + (uint32_t)offset))
            return false;
    return true;
}

/* The end of the last range is the start of the next. */
static bool append_ranges(wf_ids *whole, const wf_ids *part)
{
    return append_ids(whole, part, whole->count ? whole->items[--whole->count] : 0);
}

static bool append_joins(wf_patch *whole, const wf_patch *part)
{
    uint32_t sides = (uint32_t)whole->faces.corners.count;
    for (size_t i = 0; i < part->seams.count; i++)
        if (!wf_array_push(&whole->seams, (wf_seam){part->seams.items[i].a + sides, part->seams.items[i].b + sides}))
            return false;
    for (size_t i = 0; i < part->hems.count; i++) {
        wf_hem hem = part->hems.items[i];
        hem.face += wf_face_count(&whole->faces);
        hem.side += sides;
        if (!wf_array_push(&whole->hems, hem))
            return false;
    }
    return true;
}

bool wf_patch_append(wf_patch *whole, const wf_patch *part)
{
    wf_faces *faces = &whole->faces;
    wf_relief *relief = &whole->relief;
    return wf_face_count(&part->faces) == 0 ||
           (append_joins(whole, part) && append_ranges(&faces->first, &part->faces.first) &&
            append_ids(&faces->corners, &part->faces.corners, faces->vertices.count) &&
            append_points(&faces->vertices, &part->faces.vertices) &&
            wf_bytes_append(&faces->terrains, part->faces.terrains.items, part->faces.terrains.count) &&
            append_ranges(&relief->first, &part->relief.first) &&
            append_ids(&relief->triangles, &part->relief.triangles, relief->vertices.count) &&
            append_points(&relief->vertices, &part->relief.vertices));
}

void wf_patch_free(wf_patch *patch)
{
    wf_faces_free(&patch->faces);
    wf_relief_free(&patch->relief);
    wf_array_free(&patch->seams);
    wf_array_free(&patch->hems);
}

bool wf_surface_height(const wf_faces *faces, const wf_relief *relief, uint32_t face, wf_point at, double *height)
{
    if (relief->first.count > 0)
        for (size_t i = relief->first.items[face]; i < relief->first.items[face + 1]; i++) {
            wf_triangle triangle = wf_triangle_of(relief->vertices.items, &relief->triangles.items[3 * i]);
            if (wf_triangle_height(&triangle, at, height))
                return true;
        }
    const uint32_t *corners = faces->corners.items;
    for (uint32_t first = faces->first.items[face], i = first + 2; i < faces->first.items[face + 1]; i++) {
        uint32_t blade[] = {corners[first], corners[i - 1], corners[i]};
        wf_triangle triangle = wf_triangle_of(faces->vertices.items, blade);
        if (wf_triangle_height(&triangle, at, height))
            return true;
    }
    return false;
}

static int compare_hems(const void *left, const void *right)
{
    const wf_hem *a = left, *b = right;
    if (a->line != b->line)
        return a->line < b->line ? -1 : 1;
    if (a->low != b->low)
        return a->low < b->low ? -1 : 1;
    return (a->side > b->side) - (a->side < b->side);
}

/* The surfaces are compared, not the sides: a long side may pass far under the hill that it crosses. */
static bool hems_meet(const wf_patch *patch, const wf_hem *a, const wf_hem *b, double gap)
{
    wf_point middle = patch->faces.vertices.items[patch->faces.corners.items[a->side]];
    *(a->line % 2 ? &middle.x : &middle.y) = (b->low + fmin(a->high, b->high)) / 2;
    double on_a = 0, on_b = 0;
    return a->ends_tile != b->ends_tile && wf_surface_height(&patch->faces, &patch->relief, a->face, middle, &on_a) &&
           wf_surface_height(&patch->faces, &patch->relief, b->face, middle, &on_b) && fabs(on_a - on_b) <= gap;
}

bool wf_patch_sew(wf_patch *patch, double gap)
{
    if (patch->hems.count == 0)
        return true;
    qsort(patch->hems.items, patch->hems.count, sizeof(wf_hem), compare_hems);
    const wf_hem *end = patch->hems.items + patch->hems.count;
    for (const wf_hem *a = patch->hems.items; a < end; a++)
        for (const wf_hem *b = a + 1; b < end && b->line == a->line && b->low < a->high; b++)
            if (hems_meet(patch, a, b, gap) && !wf_array_push(&patch->seams, (wf_seam){a->side, b->side}))
                return false;
    return true;
}
