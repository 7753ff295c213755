#include "tools/wayfare/picture/storeys.h"

#include <math.h>
#include <string.h>

enum { MOST_PASSES = 8 };         /* pieces that wind over and under each other have no right order */
static const double TOUCH = 0.01; /* pixels */

wf_corner wf_corner_read(const wf_panel *panel, const json_t *point)
{
    const wf_spot spot = wf_spot_read(panel->zone, point);
    return (wf_corner){wf_panel_project(panel, &spot), spot.at[3 - panel->across - panel->down], true};
}

wf_corner wf_corner_between(wf_corner a, wf_corner b, double share)
{
    return (wf_corner){{a.at.x + (b.at.x - a.at.x) * share, a.at.y + (b.at.y - a.at.y) * share},
                       a.height + (b.height - a.height) * share,
                       false};
}

/* Positive where the three run clockwise on the page. */
static double turn(wf_pixel a, wf_pixel b, wf_pixel c)
{
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

static bool holds(const wf_piece *piece, wf_pixel at)
{
    if (at.x < piece->min.x - TOUCH || at.x > piece->max.x + TOUCH || at.y < piece->min.y - TOUCH ||
        at.y > piece->max.y + TOUCH)
        return false;
    for (size_t i = 0; i < piece->count; i++) {
        const wf_pixel a = piece->corners[i].at, b = piece->corners[(i + 1) % piece->count].at;
        if (turn(a, b, at) < -TOUCH * hypot(b.x - a.x, b.y - a.y))
            return false;
    }
    return true;
}

/* Where a row of pixels enters and leaves the piece; the first is right of the second if it misses. */
static void cut_row(const wf_piece *piece, double y, wf_corner ends[2])
{
    ends[0] = (wf_corner){{INFINITY, y}, piece->order, false};
    ends[1] = (wf_corner){{-INFINITY, y}, piece->order, false};
    for (size_t i = 0; i < piece->count; i++) {
        const wf_corner *a = &piece->corners[i], *b = &piece->corners[(i + 1) % piece->count];
        if (a->at.y == b->at.y || y < fmin(a->at.y, b->at.y) || y > fmax(a->at.y, b->at.y))
            continue;
        ends[b->at.y > a->at.y] = wf_corner_between(*a, *b, (y - a->at.y) / (b->at.y - a->at.y));
    }
}

static double height_between(const wf_corner ends[2], double x)
{
    const double width = ends[1].at.x - ends[0].at.x;
    const double share = width > 0 ? fmin(fmax((x - ends[0].at.x) / width, 0), 1) : 0;
    return ends[0].height + (ends[1].height - ends[0].height) * share;
}

bool wf_storeys_hide(const wf_storeys *storeys, wf_corner point)
{
    double own = INFINITY, top = -INFINITY;
    for (size_t i = 0; i < storeys->count; i++) {
        const wf_piece *piece = &storeys->pieces[i];
        if (!holds(piece, point.at))
            continue;
        wf_corner ends[2];
        cut_row(piece, fmin(fmax(point.at.y, piece->min.y), piece->max.y), ends);
        const double height = height_between(ends, point.at.x);
        top = fmax(top, height);
        if (fabs(height - point.height) < fabs(own - point.height))
            own = height;
    }
    return top > own + storeys->slack;
}

static wf_piece make_piece(wf_corner *corners, size_t count)
{
    wf_piece piece = {corners, count, {INFINITY, INFINITY}, {-INFINITY, -INFINITY}, 0, false, false};
    for (const wf_corner *corner = corners; corner < corners + count; corner++) {
        piece.min = (wf_pixel){fmin(piece.min.x, corner->at.x), fmin(piece.min.y, corner->at.y)};
        piece.max = (wf_pixel){fmax(piece.max.x, corner->at.x), fmax(piece.max.y, corner->at.y)};
        piece.order += corner->height / (double)count;
    }
    return piece;
}

static void add_piece(wf_storeys *storeys, const wf_panel *panel, const json_t *polygon)
{
    wf_corner *corners = storeys->corners + storeys->corner_count;
    const size_t count = json_array_size(polygon);
    const bool backwards = !wf_panel_is_clockwise(panel, polygon);
    for (size_t i = 0; i < count; i++) {
        corners[i] = wf_corner_read(panel, json_array_get(polygon, backwards ? count - 1 - i : i));
        storeys->lowest = fmin(storeys->lowest, corners[i].height);
        storeys->highest = fmax(storeys->highest, corners[i].height);
    }
    storeys->corner_count += count;
    if (count >= 3)
        storeys->pieces[storeys->count++] = make_piece(corners, count);
}

/* ---- Bent pieces ---- */

/* How far the corners stray in height from the plane of the largest triangle in their fan. */
static double warp_of(const wf_piece *piece)
{
    const wf_corner *a = piece->corners, *b = a + 1;
    for (const wf_corner *other = a + 2; other + 1 < a + piece->count; other++)
        b = turn(a->at, other->at, other[1].at) > turn(a->at, b->at, b[1].at) ? other : b;
    const wf_corner *c = b + 1;
    const double whole = turn(a->at, b->at, c->at);
    double warp = 0;
    for (const wf_corner *p = a; whole > 0 && p < a + piece->count; p++) {
        const double sum = turn(p->at, b->at, c->at) * a->height + turn(a->at, p->at, c->at) * b->height +
                           turn(a->at, b->at, p->at) * c->height;
        warp = fmax(warp, fabs(sum / whole - p->height));
    }
    return warp;
}

/* The corner, not a straight one, whose neighbours are closest. Cutting there follows a hump from rib to rib. */
static size_t smallest_ear(const wf_piece *piece)
{
    size_t best = 0;
    double least = INFINITY;
    for (size_t i = 0; i < piece->count; i++) {
        const wf_pixel a = piece->corners[(i + piece->count - 1) % piece->count].at;
        const wf_pixel c = piece->corners[(i + 1) % piece->count].at;
        const double span = hypot(c.x - a.x, c.y - a.y);
        if (span < least && turn(a, piece->corners[i].at, c) > TOUCH * span) {
            least = span;
            best = i;
        }
    }
    return best;
}

/* One polygon may be a whole arched bridge, which no single slope can shade. */
static void split_bent_pieces(wf_storeys *storeys)
{
    const double allowed = fmax((storeys->highest - storeys->lowest) / 32, storeys->slack);
    for (wf_piece *piece = storeys->pieces, *end = piece + storeys->count; piece < end; piece++) {
        while (piece->count > 3 && warp_of(piece) > allowed) {
            const size_t tip = smallest_ear(piece), before = (tip + piece->count - 1) % piece->count;
            wf_corner *ear = storeys->corners + storeys->corner_count;
            for (size_t i = 0; i < 3; i++)
                ear[i] = piece->corners[(before + i) % piece->count];
            ear[2].walled = piece->corners[before].walled = false;
            storeys->corner_count += 3;
            storeys->pieces[storeys->count++] = make_piece(ear, 3);
            memmove(piece->corners + tip, piece->corners + tip + 1, (piece->count - tip - 1) * sizeof *ear);
            *piece = make_piece(piece->corners, piece->count - 1);
        }
    }
}

/* ---- Walls ---- */

/* Neighbours share whole sides, and so their middles. */
typedef struct side {
    double middle[3];
    wf_corner *start;
} side;

static int compare_sides(const void *one, const void *other)
{
    const side *a = one, *b = other;
    for (int i = 0; i < 3; i++)
        if (a->middle[i] != b->middle[i])
            return a->middle[i] < b->middle[i] ? -1 : 1;
    return 0;
}

static bool find_walls(wf_storeys *storeys)
{
    side *sides = malloc((storeys->corner_count + 1) * sizeof *sides);
    if (!sides)
        return false;
    size_t count = 0;
    for (const wf_piece *piece = storeys->pieces; piece < storeys->pieces + storeys->count; piece++) {
        for (size_t i = 0; i < piece->count; i++) {
            wf_corner *a = &piece->corners[i], *b = &piece->corners[(i + 1) % piece->count];
            sides[count++] = (side){{a->at.x + b->at.x, a->at.y + b->at.y, a->height + b->height}, a};
        }
    }
    qsort(sides, count, sizeof *sides, compare_sides);
    for (size_t i = 1; i < count; i++)
        if (compare_sides(&sides[i - 1], &sides[i]) == 0)
            sides[i - 1].start->walled = sides[i].start->walled = false;
    free(sides);
    return true;
}

/* ---- Order ---- */

typedef struct dot {
    wf_piece *piece; /* the highest so far */
    double height;
} dot;

typedef struct canvas {
    dot *dots;
    int width, height;
    double slack;
    bool disordered;
} canvas;

static void paint_dot(canvas *page, dot *under, wf_piece *piece, double height)
{
    if (under->piece && under->height > height + page->slack) {
        under->piece->order = fmax(under->piece->order, piece->order + page->slack);
        under->piece->raised = page->disordered = true;
        return;
    }
    if (under->piece && under->height < height - page->slack)
        piece->raised = under->piece->covered = true;
    *under = (dot){piece, height};
}

static int first_dot(double at, int count)
{
    return (int)ceil(fmin(fmax(at, 0), count));
}

static void paint(canvas *page, wf_piece *piece)
{
    for (int y = first_dot(piece->min.y, page->height); y < first_dot(piece->max.y, page->height); y++) {
        wf_corner ends[2];
        cut_row(piece, y, ends);
        for (int x = first_dot(ends[0].at.x, page->width); x < first_dot(ends[1].at.x, page->width); x++)
            paint_dot(page, &page->dots[(size_t)y * (size_t)page->width + (size_t)x], piece, height_between(ends, x));
    }
}

static int compare_pieces(const void *one, const void *other)
{
    const wf_piece *a = one, *b = other;
    if (a->order != b->order)
        return a->order < b->order ? -1 : 1;
    return (a->corners > b->corners) - (a->corners < b->corners);
}

/* Mean heights nearly settle it, but a long slope can pass under a lower deck. Trial paintings find such cases. */
static bool put_in_order(wf_storeys *storeys, const wf_panel *panel)
{
    canvas page = {NULL, (int)panel->width, (int)panel->height, storeys->slack, true};
    const size_t size = (size_t)page.width * (size_t)page.height * sizeof *page.dots;
    page.dots = malloc(size);
    if (!page.dots)
        return false;
    for (int pass = 0; page.disordered && pass < MOST_PASSES; pass++) {
        qsort(storeys->pieces, storeys->count, sizeof *storeys->pieces, compare_pieces);
        memset(page.dots, 0, size);
        page.disordered = false;
        for (size_t i = 0; i < storeys->count; i++)
            paint(&page, &storeys->pieces[i]);
    }
    free(page.dots);
    return true;
}

wf_status wf_storeys_read(wf_storeys *storeys, const wf_panel *panel, wf_error *error)
{
    const json_t *polygons = json_object_get(panel->floor, "polygons");
    size_t corners = 0;
    for (size_t i = 0; i < json_array_size(polygons); i++)
        corners += json_array_size(json_array_get(polygons, i));
    *storeys = (wf_storeys){.corners = calloc(4 * corners + 1, sizeof *storeys->corners), /* room for splitting */
                            .pieces = calloc(corners + 1, sizeof *storeys->pieces),
                            .lowest = INFINITY,
                            .highest = -INFINITY,
                            .slack = 10 * TOUCH / panel->scale};
    if (!storeys->corners || !storeys->pieces)
        return wf_fail_memory(error);
    for (size_t i = 0; i < json_array_size(polygons); i++)
        add_piece(storeys, panel, json_array_get(polygons, i));
    if (!find_walls(storeys))
        return wf_fail_memory(error);
    split_bent_pieces(storeys);
    return put_in_order(storeys, panel) ? WF_OK : wf_fail_memory(error);
}

void wf_storeys_free(wf_storeys *storeys)
{
    free(storeys->corners);
    free(storeys->pieces);
}
