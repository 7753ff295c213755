#include "data/import/bake/detail.h"

#include <string.h>

#include "data/import/bake/shapes.h"

/* In cells. Vertices along a side miss it by the rounding of floats. */
#define ON_THE_LINE 1e-3

static wf_point vertex_of(const wf_recast_polygon *polygon, size_t id)
{
    return (wf_point){polygon->vertices[3 * id], polygon->vertices[3 * id + 2], 0};
}

/* Positive for the winding of Recast's polygons. */
static double turn_of(const wf_recast_polygon *polygon, size_t a, size_t b, size_t c)
{
    return -wf_ground_turn(vertex_of(polygon, a), vertex_of(polygon, b), vertex_of(polygon, c));
}

/* How far `c` is on the inner side of the line from `a` to `b`. */
static double depth_of(const wf_recast_polygon *polygon, size_t a, size_t b, size_t c)
{
    wf_point from = vertex_of(polygon, a), to = vertex_of(polygon, b);
    return turn_of(polygon, a, b, c) / hypot(to.x - from.x, to.y - from.y);
}

static void add(wf_detail *detail, size_t a, size_t b, size_t c)
{
    if (detail->count < WF_COUNT_OF(detail->triangles))
        memcpy(detail->triangles[detail->count++], (uint8_t[]){(uint8_t)a, (uint8_t)b, (uint8_t)c}, 3);
}

static bool keep_recasts(const wf_recast_polygon *polygon, const bool *trusted, wf_detail *detail)
{
    double uncovered = 0;
    for (size_t i = 2; i < polygon->corner_count; i++)
        uncovered += turn_of(polygon, 0, i - 1, i);
    for (size_t i = 0; i < polygon->triangle_count; i++) {
        const uint8_t *ids = &polygon->triangles[4 * i];
        double turn = turn_of(polygon, ids[0], ids[1], ids[2]);
        /* A triangle of no area stands upright on a side, and hides that side's heights. */
        if (!trusted[ids[0]] || !trusted[ids[1]] || !trusted[ids[2]] || turn < 10 * ON_THE_LINE)
            return false;
        add(detail, ids[0], ids[1], ids[2]);
        uncovered -= turn;
    }
    return fabs(uncovered) < 0.05;
}

/* Splits the triangle that holds the vertex, or the two whose side it is on. */
static void insert(const wf_recast_polygon *polygon, size_t vertex, wf_detail *detail)
{
    for (size_t i = detail->count; i-- > 0;) {
        uint8_t ids[3];
        memcpy(ids, detail->triangles[i], 3);
        double depths[3];
        for (int k = 0; k < 3; k++)
            depths[k] = depth_of(polygon, ids[k], ids[(k + 1) % 3], vertex);
        if (fmin(depths[0], fmin(depths[1], depths[2])) < -ON_THE_LINE ||
            (depths[0] > ON_THE_LINE) + (depths[1] > ON_THE_LINE) + (depths[2] > ON_THE_LINE) < 2)
            continue;
        memmove(detail->triangles[i], detail->triangles[--detail->count], 3);
        for (int k = 0; k < 3; k++)
            if (depths[k] > ON_THE_LINE)
                add(detail, ids[k], ids[(k + 1) % 3], vertex);
    }
}

/* Of the angle at `c`. */
static double cotangent(const wf_recast_polygon *polygon, size_t a, size_t b, size_t c)
{
    wf_point from = vertex_of(polygon, a), to = vertex_of(polygon, b), tip = vertex_of(polygon, c);
    return ((from.x - tip.x) * (to.x - tip.x) + (from.y - tip.y) * (to.y - tip.y)) / turn_of(polygon, a, b, c);
}

/* Swaps the side that two triangles share for their other diagonal, if that makes them rounder. */
static bool flip(const wf_recast_polygon *polygon, uint8_t *one, uint8_t *other)
{
    for (int i = 0; i < 3; i++)
        for (int k = 0; k < 3; k++) {
            if (one[i] != other[(k + 1) % 3] || one[(i + 1) % 3] != other[k])
                continue;
            uint8_t a = one[i], b = other[k], c = one[(i + 2) % 3], d = other[(k + 2) % 3];
            if (cotangent(polygon, a, b, c) + cotangent(polygon, b, a, d) > -1e-6 ||
                depth_of(polygon, d, c, a) <= ON_THE_LINE || depth_of(polygon, c, d, b) <= ON_THE_LINE)
                return false;
            memcpy(one, (uint8_t[]){a, d, c}, 3);
            memcpy(other, (uint8_t[]){b, c, d}, 3);
            return true;
        }
    return false;
}

static void make_delaunay(const wf_recast_polygon *polygon, wf_detail *detail)
{
    bool changed = true;
    for (size_t pass = 0; changed && pass < detail->count; pass++) {
        changed = false;
        for (size_t i = 0; i < detail->count; i++)
            for (size_t k = 0; k < i; k++)
                changed |= flip(polygon, detail->triangles[i], detail->triangles[k]);
    }
}

void wf_detail_cover(const wf_recast_polygon *polygon, const bool *trusted, wf_detail *detail)
{
    detail->count = 0;
    if (keep_recasts(polygon, trusted, detail)) {
        /* With no vertex inside, Recast may join far ends of a side straight through a hill. */
        if (detail->count + 2 == polygon->vertex_count)
            make_delaunay(polygon, detail);
        return;
    }
    detail->count = 0;
    for (size_t i = 2; i < polygon->corner_count; i++)
        if (turn_of(polygon, 0, i - 1, i) > 0)
            add(detail, 0, i - 1, i);
    for (size_t vertex = 0; vertex < polygon->vertex_count; vertex++)
        if (trusted[vertex])
            insert(polygon, vertex, detail);
    make_delaunay(polygon, detail);
}
