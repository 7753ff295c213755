#include "data/import/tiled/shapes.h"

#include <math.h>
#include <string.h>

#include "core/text.h"
#include "tables/decimal.h"

#define HALF_TURN 3.14159265358979323846
#define HAIR 1e-6     /* in tiles: to touch a cell is not to overlap it */
#define OVERSHOOT 0.1 /* in tiles: what a rectangle that was drawn by hand is forgiven on each side */

enum { ELLIPSE_CORNERS = 64 };

static wf_tiled_pair turned(const wf_tiled_frame *frame, wf_tiled_pair at)
{
    return (wf_tiled_pair){at.x * frame->across.x + at.y * frame->down.x,
                           at.x * frame->across.y + at.y * frame->down.y};
}

static wf_tiled_pair framed(const wf_tiled_frame *frame, wf_tiled_pair at)
{
    const wf_tiled_pair step = turned(frame, at);
    return (wf_tiled_pair){frame->origin.x + step.x, frame->origin.y + step.y};
}

wf_tiled_frame wf_tiled_within(wf_tiled_frame outer, wf_tiled_frame inner)
{
    return (wf_tiled_frame){framed(&outer, inner.origin), turned(&outer, inner.across), turned(&outer, inner.down)};
}

wf_tiled_frame wf_tiled_pose(wf_tiled_reading *reading, const wf_tiled_node *object)
{
    const double angle = wf_tiled_number(reading, object, "rotation", 0) * HALF_TURN / 180;
    return (wf_tiled_frame){{wf_tiled_number(reading, object, "x", 0), wf_tiled_number(reading, object, "y", 0)},
                            {cos(angle), sin(angle)},
                            {-sin(angle), cos(angle)}};
}

const wf_tiled_shape *wf_tiled_unit_square(void)
{
    static wf_tiled_pair corners[] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    static const wf_tiled_shape square = {WF_TILED_RECTANGLE, corners, 4, {{0, 0}, {1, 0}, {0, 1}}, NULL};
    return &square;
}

static bool read_coordinate(const char **text, double *value)
{
    const char *at = *text + strspn(*text, ", ");
    const size_t length = strcspn(at, ", ");
    *text = at + length;
    return wf_decimal_parse(at, length, '.', value) && fabs(*value) <= WF_TILED_MAX_NUMBER;
}

static bool read_corners(wf_tiled_reading *reading, const wf_tiled_node *node, wf_tiled_shape *shape)
{
    const char *const points = wf_tiled_text(node, "points"), *at = points;
    for (const char *comma = points; (comma = strchr(comma, ',')); comma++)
        shape->count++;
    reading->nodes += shape->count; /* a template's are read for each use */
    if (reading->nodes > WF_TILED_MAX_NODES)
        return wf_tiled_fail(reading, node, "the map has more than the limit of %d corners", WF_TILED_MAX_NODES);
    shape->corners = wf_tiled_take(reading, (shape->count + 1) * sizeof *shape->corners);
    bool sound = shape->corners && shape->count > 0;
    for (size_t i = 0; sound && i < shape->count; i++)
        sound = read_coordinate(&at, &shape->corners[i].x) && read_coordinate(&at, &shape->corners[i].y);
    return (sound && !at[strspn(at, " ")]) ||
           wf_tiled_fail(reading, node, "the %s's points must be pairs of numbers, not %s", node->tag,
                         wf_quote(points).text);
}

/* In the unit square. */
static bool make_ellipse(wf_tiled_reading *reading, wf_tiled_shape *shape)
{
    shape->form = WF_TILED_POLYGON;
    shape->count = ELLIPSE_CORNERS;
    shape->corners = wf_tiled_take(reading, ELLIPSE_CORNERS * sizeof *shape->corners);
    for (size_t i = 0; shape->corners && i < ELLIPSE_CORNERS; i++) {
        const double angle = 2 * HALF_TURN * (double)i / ELLIPSE_CORNERS;
        shape->corners[i] = (wf_tiled_pair){(1 + cos(angle)) / 2, (1 + sin(angle)) / 2};
    }
    return shape->corners != NULL;
}

wf_tiled_shape *wf_tiled_shape_of(wf_tiled_reading *reading, const wf_tiled_node *object)
{
    wf_tiled_shape *shape = wf_tiled_take(reading, sizeof *shape);
    if (!shape)
        return NULL;
    const wf_tiled_frame pose = wf_tiled_pose(reading, object);
    const wf_tiled_node *polygon = wf_tiled_child(object, "polygon"), *line = wf_tiled_child(object, "polyline");
    if (polygon || line) {
        *shape = (wf_tiled_shape){.form = polygon ? WF_TILED_POLYGON : WF_TILED_LINE, .frame = pose};
        return read_corners(reading, polygon ? polygon : line, shape) ? shape : NULL;
    }
    const double width = wf_tiled_number(reading, object, "width", 0);
    const double height = wf_tiled_number(reading, object, "height", 0);
    *shape = *wf_tiled_unit_square();
    shape->frame = wf_tiled_within(pose, wf_tiled_scale(width, height));
    if (wf_tiled_child(object, "point") || (width == 0 && height == 0)) {
        shape->form = WF_TILED_POINT;
        shape->count = 1;
    } else if (width == 0 || height == 0) {
        shape->form = WF_TILED_LINE;
    } else if (wf_tiled_child(object, "ellipse")) {
        make_ellipse(reading, shape);
    }
    return reading->status == WF_OK ? shape : NULL;
}

/* A thin one keeps half its thickness. */
static wf_tiled_frame forgiven(wf_tiled_frame frame)
{
    const double x = fmin(OVERSHOOT / fmax(hypot(frame.across.x, frame.across.y), HAIR), 0.25);
    const double y = fmin(OVERSHOOT / fmax(hypot(frame.down.x, frame.down.y), HAIR), 0.25);
    return wf_tiled_within(frame, (wf_tiled_frame){{x, y}, {1 - 2 * x, 0}, {0, 1 - 2 * y}});
}

/* Puts the shape's corners in the canvas's, and gives their bounds. */
static bool lay_out(wf_tiled_canvas *canvas, const wf_tiled_node *at, const wf_tiled_shape *shape, wf_tiled_frame frame,
                    wf_tiled_pair bounds[2])
{
    frame = wf_tiled_within(frame, shape->frame);
    if (shape->form == WF_TILED_RECTANGLE)
        frame = forgiven(frame);
    else if (shape->form != WF_TILED_POLYGON) /* on the edge between two cells, it is in the second */
        frame = wf_tiled_within(wf_tiled_shift(4 * HAIR, 4 * HAIR), frame);
    bounds[0] = bounds[1] = framed(&frame, shape->corners[0]);
    if (!wf_array_reserve(&canvas->corners, shape->count))
        return wf_tiled_no_memory(canvas->reading);
    canvas->corners.count = shape->count;
    for (size_t i = 0; i < shape->count; i++) {
        const wf_tiled_pair corner = canvas->corners.items[i] = framed(&frame, shape->corners[i]);
        if (!(fabs(corner.x) <= WF_MAX_COORDINATE && fabs(corner.y) <= WF_MAX_COORDINATE))
            return wf_tiled_fail(canvas->reading, at, "a shape reaches more than %g tiles away", WF_MAX_COORDINATE);
        bounds[0] = (wf_tiled_pair){fmin(bounds[0].x, corner.x), fmin(bounds[0].y, corner.y)};
        bounds[1] = (wf_tiled_pair){fmax(bounds[1].x, corner.x), fmax(bounds[1].y, corner.y)};
    }
    return wf_tiled_spend(canvas->reading, at, shape->count);
}

/* Returns how many cells it blocked. */
static size_t block_span(const wf_tiled_canvas *canvas, int32_t y, double one, double other)
{
    const double first = fmax(floor(fmin(one, other) + HAIR) - canvas->first_x, 0);
    const double last = fmin(floor(fmax(one, other) - HAIR) - canvas->first_x, canvas->width - 1);
    if (first > last)
        return 0;
    const size_t count = (size_t)(last - first) + 1;
    memset(canvas->cells + (size_t)(y - canvas->first_y) * (size_t)canvas->width + (size_t)first, WF_TILED_BLOCKED,
           count);
    return count;
}

static double x_at_height(wf_tiled_pair a, wf_tiled_pair b, double y)
{
    return a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y);
}

static int by_crossing(const void *left, const void *right)
{
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* A cell that a shape overlaps is either met by an edge, or lies inside along the middle of its row. Returns the work.
 */
static size_t block_row(wf_tiled_canvas *canvas, int32_t y, bool closed)
{
    const size_t count = canvas->corners.count;
    const double top = y + HAIR, bottom = y + 1 - HAIR, middle = y + 0.5;
    double *crossings = canvas->crossings.items;
    size_t crossed = 0, work = 4 * count;
    for (size_t i = 0; i + !closed < count; i++) {
        const wf_tiled_pair a = canvas->corners.items[i], b = canvas->corners.items[(i + 1) % count];
        const double high = fmax(fmin(a.y, b.y), top), low = fmin(fmax(a.y, b.y), bottom);
        if (high > low)
            continue;
        work += a.y == b.y ? block_span(canvas, y, a.x, b.x)
                           : block_span(canvas, y, x_at_height(a, b, high), x_at_height(a, b, low));
        if (closed && (a.y <= middle) != (b.y <= middle))
            crossings[crossed++] = x_at_height(a, b, middle);
    }
    qsort(crossings, crossed, sizeof *crossings, by_crossing);
    for (size_t i = 0; i + 1 < crossed; i += 2)
        work += block_span(canvas, y, crossings[i], crossings[i + 1]);
    return work;
}

bool wf_tiled_block(wf_tiled_canvas *canvas, const wf_tiled_node *at, const wf_tiled_shape *shape, wf_tiled_frame frame)
{
    wf_tiled_pair bounds[2];
    if (shape->form == WF_TILED_POINT)
        return wf_tiled_spend(canvas->reading, at, 1);
    if (!lay_out(canvas, at, shape, frame, bounds))
        return false;
    if (!wf_array_reserve(&canvas->crossings, shape->count + 1))
        return wf_tiled_no_memory(canvas->reading);
    const int32_t last = (int32_t)fmin(floor(bounds[1].y), canvas->first_y + canvas->height - 1);
    for (int32_t y = (int32_t)fmax(floor(bounds[0].y), canvas->first_y); y <= last; y++)
        if (!wf_tiled_spend(canvas->reading, at, block_row(canvas, y, shape->form != WF_TILED_LINE)))
            return false;
    return true;
}

bool wf_tiled_bound(wf_tiled_canvas *canvas, const wf_tiled_node *at, const wf_tiled_shape *shape, wf_tiled_frame frame,
                    wf_tiled_mark *mark)
{
    wf_tiled_pair bounds[2];
    if (!lay_out(canvas, at, shape, frame, bounds))
        return false;
    mark->min_x = (int32_t)floor(bounds[0].x + HAIR);
    mark->min_y = (int32_t)floor(bounds[0].y + HAIR);
    mark->max_x = (int32_t)fmax(floor(bounds[1].x - HAIR), mark->min_x);
    mark->max_y = (int32_t)fmax(floor(bounds[1].y - HAIR), mark->min_y);
    return true;
}

void wf_tiled_canvas_free(wf_tiled_canvas *canvas)
{
    free(canvas->cells);
    wf_array_free(&canvas->corners);
    wf_array_free(&canvas->crossings);
}
