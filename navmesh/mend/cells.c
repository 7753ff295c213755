/* Turns each face into convex, anticlockwise cells, or into none if it has no area. */
#include "navmesh/mend/mender.h"

#include <string.h>

/* A face's corners. Side i, from corner i to the next, is `sides[i]` of the given ones, or WF_NONE for a cut. */
typedef struct ring {
    uint32_t face, count;
    bool thin, narrow;
    uint32_t points[WF_MESH_MAX_CORNERS], sides[WF_MESH_MAX_CORNERS];
} ring;

static wf_point corner(const wf_mender *mender, const ring *shape, uint32_t at)
{
    return mender->points.items[shape->points[at % shape->count]];
}

/* Thinner than this is rounding error, and stitching closes the gap that dropping it leaves. */
static double hairline(const wf_mender *mender)
{
    return mender->options.weld / 10;
}

/* Leaves out sides of no length. */
static void read_ring(const wf_mender *mender, uint32_t face, ring *shape)
{
    const wf_faces *faces = mender->faces;
    shape->face = face;
    shape->count = 0;
    for (uint32_t side = faces->first.items[face]; side < faces->first.items[face + 1]; side++) {
        uint32_t point = mender->welded[faces->corners.items[side]];
        if (shape->count == 0 ||
            wf_mend_distance(corner(mender, shape, shape->count - 1), mender->points.items[point]) > hairline(mender))
            shape->points[shape->count++] = point;
        shape->sides[shape->count - 1] = side;
    }
    while (shape->count > 1 &&
           wf_mend_distance(corner(mender, shape, shape->count - 1), corner(mender, shape, 0)) <= hairline(mender))
        shape->count--;
}

static double twice_area(const wf_mender *mender, const ring *shape)
{
    double sum = 0;
    for (uint32_t i = 2; i < shape->count; i++)
        sum += wf_mend_turn(corner(mender, shape, 0), corner(mender, shape, i - 1), corner(mender, shape, i));
    return sum;
}

static wf_point farthest_from(const wf_mender *mender, const ring *shape, wf_point from)
{
    wf_point farthest = from;
    double most = 0;
    for (uint32_t i = 0; i < shape->count; i++) {
        double distance = wf_mend_distance(from, corner(mender, shape, i));
        if (distance > most) {
            most = distance;
            farthest = corner(mender, shape, i);
        }
    }
    return farthest;
}

/* How far the corners stray from the line along the face. A bow tie has some width, though its areas cancel. */
static double width_of(const wf_mender *mender, const ring *shape)
{
    wf_point a = farthest_from(mender, shape, corner(mender, shape, 0)), b = farthest_from(mender, shape, a);
    double most = 0;
    for (uint32_t i = 0; i < shape->count; i++)
        most = fmax(most, fabs(wf_mend_turn(a, b, corner(mender, shape, i))));
    return most > 0 ? most / wf_mend_distance(a, b) : 0;
}

static void reverse_ids(uint32_t *ids, uint32_t count)
{
    for (uint32_t i = 0; i < count / 2; i++) {
        uint32_t kept = ids[i];
        ids[i] = ids[count - 1 - i];
        ids[count - 1 - i] = kept;
    }
}

/* The first corner stays first, because its fan gives the face's heights. */
static void reverse(ring *shape)
{
    reverse_ids(shape->points + 1, shape->count - 1);
    reverse_ids(shape->sides, shape->count);
}

static bool is_convex(const wf_mender *mender, const ring *shape)
{
    uint32_t laps = 0; /* a star turns left all the way too, but more than once round */
    for (uint32_t i = 0; i < shape->count; i++) {
        wf_point a = corner(mender, shape, i), b = corner(mender, shape, i + 1), c = corner(mender, shape, i + 2);
        if (!wf_mend_convex(a, b, c))
            return false;
        laps += b.y <= a.y && c.y > b.y;
    }
    return laps == 1;
}

static bool straddles(wf_point a, wf_point b, wf_point c, wf_point d, double slack)
{
    double left = wf_mend_turn(a, b, c), right = wf_mend_turn(a, b, d);
    return (left < 0) != (right < 0) && fmin(fabs(left), fabs(right)) > slack * wf_mend_distance(a, b);
}

static bool crosses_itself(const wf_mender *mender, const ring *shape)
{
    for (uint32_t i = 0; i < shape->count; i++) {
        wf_point a = corner(mender, shape, i), b = corner(mender, shape, i + 1);
        for (uint32_t j = i + 2; j < shape->count; j++) {
            wf_point c = corner(mender, shape, j), d = corner(mender, shape, j + 1);
            if (straddles(a, b, c, d, hairline(mender)) && straddles(c, d, a, b, hairline(mender)))
                return true;
        }
    }
    return false;
}

static wf_status add_cell(wf_mender *mender, const ring *shape, const uint32_t *points, const uint32_t *sides,
                          uint32_t count)
{
    WF_TRY(wf_mend_add_cell(mender, shape->face, points, count));
    if (!wf_array_reserve(&mender->outlines, mender->outlines.count + count))
        return wf_fail_memory(mender->error);
    wf_mend_cell *cell = &mender->cells.items[mender->cells.count - 1];
    cell->thin = shape->thin;
    cell->narrow = shape->narrow;
    cell->outline = (uint32_t)mender->outlines.count;
    cell->outline_count = count;
    for (uint32_t i = 0; i < count; i++) {
        mender->outlines.items[mender->outlines.count++] = points[i];
        if (sides[i] != WF_NONE)
            mender->edge_of_side[sides[i]] = cell->edge + i;
    }
    return WF_OK;
}

static bool same_place(wf_point a, wf_point b)
{
    return a.x == b.x && a.y == b.y;
}

/* Whether the triangle that begins at a corner can be cut off, with every other corner `margin` clear of the cut. */
static bool is_ear(const wf_mender *mender, const ring *shape, uint32_t at, double margin)
{
    wf_point a = corner(mender, shape, at), b = corner(mender, shape, at + 1), c = corner(mender, shape, at + 2);
    double slack = margin * wf_mend_distance(a, c);
    if (wf_mend_turn(a, b, c) <= slack || !wf_mend_has_area(a, b, c))
        return false;
    for (uint32_t i = 3; i < shape->count; i++) {
        wf_point other = corner(mender, shape, at + i);
        if (wf_mend_turn(a, b, other) >= 0 && wf_mend_turn(b, c, other) >= 0 && wf_mend_turn(c, a, other) >= -slack &&
            !same_place(other, a) && !same_place(other, b) && !same_place(other, c))
            return false;
    }
    return true;
}

static wf_status find_ear(wf_mender *mender, const ring *shape, uint32_t from, uint32_t *ear)
{
    *ear = WF_NONE;
    for (uint32_t tried = 0; tried < 2 * shape->count && *ear == WF_NONE; tried++) {
        WF_TRY(wf_mend_spend(mender, shape->count / 4));
        if (is_ear(mender, shape, from + tried, tried < shape->count ? hairline(mender) : 0))
            *ear = (from + tried) % shape->count;
    }
    return WF_OK;
}

static wf_status cut_ear(wf_mender *mender, ring *shape, uint32_t ear)
{
    uint32_t tip = (ear + 1) % shape->count, last = (ear + 2) % shape->count;
    uint32_t points[] = {shape->points[ear], shape->points[tip], shape->points[last]};
    uint32_t sides[] = {shape->sides[ear], shape->sides[tip], shape->count == 3 ? shape->sides[last] : WF_NONE};
    shape->sides[ear] = WF_NONE;
    shape->count--;
    memmove(shape->points + tip, shape->points + tip + 1, (shape->count - tip) * sizeof *shape->points);
    memmove(shape->sides + tip, shape->sides + tip + 1, (shape->count - tip) * sizeof *shape->sides);
    return add_cell(mender, shape, points, sides, 3);
}

static wf_status refuse_crossing(wf_mender *mender, const ring *shape)
{
    return wf_mend_refuse(mender, shape->face, "this face is degenerate: seen from above, its sides cross each other");
}

/* A baker's rare twisted polygon is no fault of the user's, so whatever ears it has are kept. */
static wf_status split(wf_mender *mender, ring *shape)
{
    if (!mender->options.baked && crosses_itself(mender, shape))
        return refuse_crossing(mender, shape);
    mender->report->concave++;
    double slack = mender->options.weld *
                   wf_mend_distance(corner(mender, shape, 0), farthest_from(mender, shape, corner(mender, shape, 0)));
    for (uint32_t ear = 0; shape->count >= 3 && twice_area(mender, shape) > 0; ear++) {
        WF_TRY(find_ear(mender, shape, ear, &ear));
        if (ear == WF_NONE)
            break;
        WF_TRY(cut_ear(mender, shape, ear));
    }
    return mender->options.baked || fabs(twice_area(mender, shape)) <= slack ? WF_OK : refuse_crossing(mender, shape);
}

static bool is_mostly_clockwise(const wf_mender *mender, ring *shape)
{
    int64_t votes = 0;
    for (uint32_t face = 0; face < wf_face_count(mender->faces); face++) {
        read_ring(mender, face, shape);
        double area = twice_area(mender, shape);
        votes += (area < 0) - (area > 0);
    }
    return votes > 0;
}

static wf_status add_face(wf_mender *mender, ring *shape, bool mostly_clockwise)
{
    double width = shape->count < 3 ? 0 : width_of(mender, shape);
    if (shape->count < 3 || width <= hairline(mender)) {
        mender->report->slivers++;
        return WF_OK;
    }
    bool clockwise = twice_area(mender, shape) < 0, turned = clockwise != mostly_clockwise;
    if (clockwise)
        reverse(shape);
    mender->report->turned += turned;
    shape->thin = width <= mender->options.weld;
    /* Bakers simplify outlines, which now and then folds a thin triangle over. */
    shape->narrow = shape->thin || (turned && width <= mender->options.step / 2);
    return is_convex(mender, shape) ? add_cell(mender, shape, shape->points, shape->sides, shape->count)
                                    : split(mender, shape);
}

wf_status wf_mend_make_cells(wf_mender *mender)
{
    size_t sides = mender->faces->corners.count;
    mender->edge_of_side = wf_allocate(uint32_t, sides);
    if (!mender->edge_of_side)
        return wf_fail_memory(mender->error);
    memset(mender->edge_of_side, 0xFF, sides * sizeof *mender->edge_of_side);
    ring shape = {0};
    bool mostly_clockwise = is_mostly_clockwise(mender, &shape);
    for (uint32_t face = 0; face < wf_face_count(mender->faces); face++) {
        read_ring(mender, face, &shape);
        WF_TRY(add_face(mender, &shape, mostly_clockwise));
    }
    if (mender->cells.count == 0)
        return wf_mend_refuse(mender, 0, "this face is degenerate, like every other: seen from above it has no area");
    return WF_OK;
}
