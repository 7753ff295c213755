#include "navmesh/exact/carve.h"

#include <string.h>

/* Far past what memory holds in practice; it keeps every number within 32 bits. */
#define MOST_NUMBERS (UINT32_MAX / 2)

typedef enum placing { INSIDE, OUTSIDE, ASTRIDE } placing;

void wf_carving_reset(wf_carving *carving, const wf_navmesh *mesh, double slack)
{
    carving->vertex_count = mesh->vertex_count;
    carving->line_count = (mesh->corner_count + 1) & ~1U;
    carving->slack = slack;
    carving->failed = false;
}

void wf_carving_free(wf_carving *carving)
{
    wf_array_free(&carving->rims);
    wf_array_free(&carving->pieces);
}

void wf_carving_begin(wf_carving *carving, const wf_navmesh *mesh, uint32_t face)
{
    const uint32_t first = mesh->faces[face].first, count = mesh->faces[face].count;
    carving->pieces.count = 0;
    if (!wf_array_reserve(&carving->rims, count) || !wf_array_push(&carving->pieces, (wf_piece){0, count})) {
        carving->failed = true;
        return;
    }
    for (uint32_t i = 0; i < count; i++)
        carving->rims.items[i] = (wf_rim){mesh->corners[first + i].at, mesh->corners[first + i].vertex, first + i};
    carving->rims.count = count;
}

static placing place(const wf_carving *carving, wf_piece piece, const wf_half *half)
{
    bool inside = false, outside = false;
    for (const wf_rim *rim = carving->rims.items + piece.first, *end = rim + piece.count; rim < end; rim++) {
        const double excess = wf_half_excess(half, rim->at);
        inside |= excess < -carving->slack;
        outside |= excess > carving->slack;
    }
    return !outside ? INSIDE : inside ? ASTRIDE : OUTSIDE;
}

static double rounded_excess(const wf_carving *carving, const wf_half *half, wf_xy at)
{
    const double excess = wf_half_excess(half, at);
    return fabs(excess) <= carving->slack ? 0 : excess;
}

/* The part of a piece that is outside the half (sign 1) or inside it (-1); its new side gets `line`. Both parts
 * give the same places and numbers to the two new vertices. */
static wf_piece cut(wf_carving *carving, wf_piece piece, const wf_half *half, double sign, uint32_t line)
{
    wf_rims *rims = &carving->rims;
    const size_t first = rims->count;
    if (first > MOST_NUMBERS || !wf_array_reserve(rims, first + 2 * (size_t)piece.count)) {
        carving->failed = true;
        return (wf_piece){0, 0};
    }
    const wf_rim *old = rims->items + piece.first;
    double here = sign * rounded_excess(carving, half, old->at);
    for (uint32_t i = 0; i < piece.count; i++) {
        const wf_xy next = old[i + 1 < piece.count ? i + 1 : 0].at;
        const double there = sign * rounded_excess(carving, half, next);
        if (here >= 0)
            rims->items[rims->count++] =
                (wf_rim){old[i].at, old[i].vertex, here == 0 && there < 0 ? line : old[i].line};
        if (here * there < 0)
            rims->items[rims->count++] =
                (wf_rim){wf_xy_between(old[i].at, next, here / (here - there)),
                         carving->vertex_count + (here * sign > 0), here > 0 ? line : old[i].line};
        here = there;
    }
    return (wf_piece){(uint32_t)first, (uint32_t)(rims->count - first)};
}

/* Whether the shape overlaps the piece, and if so which halves bound the overlap: no other need cut it. */
static bool find_bounds(wf_carving *carving, wf_piece piece, const wf_shape *shape, bool *bounds)
{
    const size_t rim_count = carving->rims.count;
    bool overlaps = true;
    for (uint32_t i = 0; i < shape->count && overlaps; i++) {
        const placing placed = place(carving, piece, &shape->halves[i]);
        overlaps = placed != OUTSIDE;
        if (placed == ASTRIDE)
            piece = cut(carving, piece, &shape->halves[i], -1, carving->line_count + i);
    }
    memset(bounds, 0, shape->count * sizeof *bounds);
    for (uint32_t i = piece.first; overlaps && i < piece.first + piece.count; i++)
        if (carving->rims.items[i].line >= carving->line_count)
            bounds[carving->rims.items[i].line - carving->line_count] = true;
    carving->rims.count = rim_count;
    return overlaps;
}

/* Adds what the shape leaves of the piece to the end of the list. */
static void add_remains(wf_carving *carving, wf_piece piece, const wf_shape *shape, const bool *bounds)
{
    for (uint32_t i = 0; i < shape->count && !carving->failed; i++) {
        const placing placed = bounds[i] ? place(carving, piece, &shape->halves[i]) : INSIDE;
        if (placed == INSIDE)
            continue;
        const wf_piece outside =
            placed == OUTSIDE ? piece : cut(carving, piece, &shape->halves[i], 1, carving->line_count);
        carving->failed |= carving->vertex_count > MOST_NUMBERS || carving->line_count > MOST_NUMBERS ||
                           !wf_array_push(&carving->pieces, outside);
        if (placed == OUTSIDE)
            return;
        piece = cut(carving, piece, &shape->halves[i], -1, carving->line_count + 1);
        carving->line_count += 2;
        carving->vertex_count += 2;
    }
}

bool wf_carve(wf_carving *carving, const wf_shape *shape)
{
    for (size_t i = carving->pieces.count; i-- > 0 && !carving->failed;) {
        const wf_piece piece = carving->pieces.items[i];
        bool bounds[WF_SHAPE_HALVES];
        if (!find_bounds(carving, piece, shape, bounds))
            continue;
        carving->pieces.items[i] = carving->pieces.items[--carving->pieces.count];
        add_remains(carving, piece, shape, bounds);
    }
    if (carving->failed)
        carving->pieces.count = 0;
    return carving->pieces.count > 0;
}
