/* Finds where two floors differ, seen from above, by cutting both along the same lines. A grid has a line through each
 * row of cells, so its areas are exact. */
#include <math.h>

#include "core/ground.h"
#include "tools/wayfare/diff/diff.h"

enum { MESH_LINES = 1024, MOST_PATCHES = 8, PATCH_GAP = 8 /* lines */ };
enum { OPENED, CLOSED, ALTERED, SORTS };

/* A third side, on which the old thin walls count up and the new ones down. */
enum { WALLS = WF_SIDES };

/* Where a line enters or leaves a piece of one side's floor. */
typedef struct floor_edge {
    double at;
    int32_t line;
    int8_t side, step;
} floor_edge;

typedef struct changed_patch {
    double box[4]; /* both minima, then both maxima */
} changed_patch;

typedef struct floor_scan {
    const wf_diff_side *sides;
    wf_zone_info zones[WF_SIDES];
    double first_line, spacing;
    bool by_cells; /* both are grids, and their cells coincide */
    bool painted;  /* an edit has set terrain somewhere */
    int side;
    bool out_of_memory;
    WF_ARRAY(floor_edge) edges;
    double areas[SORTS];
    changed_patch patches[MOST_PATCHES];
    size_t patch_count;
} floor_scan;

static double line_at(const floor_scan *scan, int32_t line)
{
    return scan->first_line + line * scan->spacing;
}

static bool cut_piece(void *context, const wf_point *corners, size_t count)
{
    floor_scan *scan = context;
    const uint32_t up = scan->zones[scan->side].up;
    double low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        low = fmin(low, wf_to_ground_axes(corners[i], up).y);
        high = fmax(high, wf_to_ground_axes(corners[i], up).y);
    }
    for (int32_t line = (int32_t)floor((low - scan->first_line) / scan->spacing); line_at(scan, line) < high; line++) {
        const double y = line_at(scan, line);
        double left = INFINITY, right = -INFINITY;
        for (size_t i = 0; i < count; i++) {
            const wf_point a = wf_to_ground_axes(corners[i], up), b = wf_to_ground_axes(corners[(i + 1) % count], up);
            if ((a.y <= y) != (b.y <= y)) {
                const double x = a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y);
                left = fmin(left, x);
                right = fmax(right, x);
            }
        }
        scan->out_of_memory |=
            left < right && !(wf_array_push(&scan->edges, (floor_edge){left, line, (int8_t)scan->side, 1}) &&
                              wf_array_push(&scan->edges, (floor_edge){right, line, (int8_t)scan->side, -1}));
    }
    return !scan->out_of_memory;
}

static bool cut_walls(void *context, const wf_raster_row *row)
{
    floor_scan *scan = context;
    const double size = row->cell_size, left = row->origin[0] - size / 2;
    const int32_t line = (int32_t)lround((row->origin[1] - scan->first_line) / size + row->number);
    for (uint32_t x = 0, before = 0; x <= row->width && !scan->out_of_memory; x++) {
        const uint32_t walls = x < row->width ? row->cells[x] & (WF_RASTER_WALL_X | WF_RASTER_WALL_Y) : 0U;
        const int step = ((int)walls - (int)before) * (scan->side == WF_OLD ? 1 : -1);
        scan->out_of_memory =
            step && !wf_array_push(&scan->edges, (floor_edge){left + x * size, line, WALLS, (int8_t)step});
        before = walls;
    }
    return !scan->out_of_memory;
}

static double gap_between(const double *a, const double *b)
{
    return fmax(fmax(a[0] - b[2], b[0] - a[2]), fmax(a[1] - b[3], b[1] - a[3]));
}

/* The box swallows the patches that are near it; and if there is no room for another, the nearest. */
static void add_patch(floor_scan *scan, changed_patch patch)
{
    while (scan->patch_count > 0) {
        changed_patch *nearest = scan->patches;
        for (changed_patch *other = scan->patches; other < scan->patches + scan->patch_count; other++)
            if (gap_between(other->box, patch.box) < gap_between(nearest->box, patch.box))
                nearest = other;
        if (scan->patch_count < MOST_PATCHES && gap_between(nearest->box, patch.box) > PATCH_GAP * scan->spacing)
            break;
        for (int i = 0; i < 4; i++)
            patch.box[i] = (i < 2 ? fmin : fmax)(patch.box[i], nearest->box[i]);
        *nearest = scan->patches[--scan->patch_count];
    }
    scan->patches[scan->patch_count++] = patch;
}

/* On a grid, a patch's bounds are the centres of its outer cells, as a region's are. */
static void note_stretch(floor_scan *scan, int sort, double left, double right, double y)
{
    const double inset = scan->by_cells ? scan->spacing / 2 : 0;
    scan->areas[sort] += (right - left) * scan->spacing;
    add_patch(scan, (changed_patch){{left + inset, y, right - inset, y}});
}

static const wf_surface_options NO_SNAP = {sizeof NO_SNAP, 0};

static bool find_cell(const floor_scan *scan, int side, double x, double y, wf_floor_point *point)
{
    *point = (wf_floor_point)WF_FLOOR_POINT_INIT;
    const wf_position at = {scan->zones[side].name, 2, {x, y, 0}};
    return wf_locate(scan->sides[side].planner, &at, &NO_SNAP, point, NULL) == WF_OK;
}

static bool step_is_barred(const floor_scan *scan, int side, const wf_floor_point *from, double x, double y)
{
    wf_stop stop = WF_STOP_INIT;
    const wf_position to = {scan->zones[side].name, 2, {x, y, 0}};
    return wf_raycast(scan->sides[side].planner, &from->position, &to, &NO_SNAP, &stop, NULL) != WF_OK || stop.blocked;
}

/* Whether a thin wall has come or gone between the cell and a neighbour that is floor on both sides. */
static bool wall_differs(const floor_scan *scan, const wf_floor_point *cells, double x, double y)
{
    wf_floor_point next;
    return step_is_barred(scan, WF_OLD, &cells[WF_OLD], x, y) != step_is_barred(scan, WF_NEW, &cells[WF_NEW], x, y) &&
           find_cell(scan, WF_OLD, x, y, &next) && find_cell(scan, WF_NEW, x, y, &next);
}

static bool is_plain(const floor_scan *scan, const wf_floor_point *cells)
{
    return !scan->painted && scan->zones[WF_OLD].axes == 2 && scan->zones[WF_NEW].axes == 2 &&
           cells[WF_OLD].terrain_id == WF_NO_TERRAIN && cells[WF_NEW].terrain_id == WF_NO_TERRAIN;
}

/* Trying a step is slow, so it only confirms what the rasters of walls suggest: they leave out gated regions. */
static void compare_cells(floor_scan *scan, double left, double right, double y, bool try_steps)
{
    const double size = scan->spacing;
    for (long cell = 0, count = lround((right - left) / size); cell < count; cell++) {
        const double x = left + ((double)cell + 0.5) * size;
        wf_floor_point cells[WF_SIDES];
        if (!find_cell(scan, WF_OLD, x, y, &cells[WF_OLD]) || !find_cell(scan, WF_NEW, x, y, &cells[WF_NEW]))
            continue;
        if (!try_steps && is_plain(scan, cells))
            return;
        if (cells[WF_OLD].terrain_id != cells[WF_NEW].terrain_id || cells[WF_OLD].height != cells[WF_NEW].height ||
            (try_steps && (wall_differs(scan, cells, x + size, y) || wall_differs(scan, cells, x, y + size))))
            note_stretch(scan, ALTERED, x - size / 2, x + size / 2, y);
    }
}

static int along_lines(const void *left, const void *right)
{
    const floor_edge *a = left, *b = right;
    return a->line != b->line ? (a->line > b->line) - (a->line < b->line) : (a->at > b->at) - (a->at < b->at);
}

static void sweep_lines(floor_scan *scan)
{
    if (scan->edges.count > 0)
        qsort(scan->edges.items, scan->edges.count, sizeof(floor_edge), along_lines);
    int depths[WALLS + 1] = {0};
    for (size_t i = 0; i + 1 < scan->edges.count; i++) {
        const floor_edge *edge = &scan->edges.items[i];
        depths[edge->side] += edge->step;
        const bool was = depths[WF_OLD] > 0, is = depths[WF_NEW] > 0;
        if (edge[1].at - edge->at < 1e-3 * scan->spacing) /* rounding */
            continue;
        if (was != is)
            note_stretch(scan, is ? OPENED : CLOSED, edge->at, edge[1].at, line_at(scan, edge->line));
        else if (is && scan->by_cells)
            compare_cells(scan, edge->at, edge[1].at, line_at(scan, edge->line), depths[WALLS] != 0);
    }
}

static bool is_whole_cells(double length, double size)
{
    return fabs(remainder(length, size)) < 1e-4 * size;
}

static void choose_lines(floor_scan *scan)
{
    const wf_zone_info *was = &scan->zones[WF_OLD], *is = &scan->zones[WF_NEW];
    const double low = fmin(wf_to_ground_axes(was->min, was->up).y, wf_to_ground_axes(is->min, is->up).y);
    const double high = fmax(wf_to_ground_axes(was->max, was->up).y, wf_to_ground_axes(is->max, is->up).y);
    const double size = is->cell_size;
    scan->by_cells = size > 0 && size == was->cell_size && (high - low) / size < INT32_MAX / 2.0 &&
                     is_whole_cells(was->min.x - is->min.x, size) && is_whole_cells(was->min.y - is->min.y, size);
    scan->spacing = scan->by_cells ? size : fmax(high - low, 1e-3) / MESH_LINES;
    scan->first_line = low + scan->spacing / 2;
}

static double to_hundredths(double value)
{
    return round(value * 100) / 100 + 0.0;
}

static json_t *report_floor(const floor_scan *scan)
{
    json_t *boxes = json_array();
    for (size_t i = 0; i < scan->patch_count; i++) {
        const double *box = scan->patches[i].box;
        if (json_array_append_new(boxes, json_pack("[ffff]", to_hundredths(box[0]), to_hundredths(box[1]),
                                                   to_hundredths(box[2]), to_hundredths(box[3]))) != 0) {
            json_decref(boxes);
            return NULL;
        }
    }
    const double unit = scan->by_cells ? scan->spacing * scan->spacing : 1;
    return json_pack("{ss sf sf sf so}", "unit", scan->by_cells ? "cells" : "area", "opened",
                     to_hundredths(scan->areas[OPENED] / unit), "closed", to_hundredths(scan->areas[CLOSED] / unit),
                     "altered", to_hundredths(scan->areas[ALTERED] / unit), "boxes", boxes);
}

wf_status wf_compare_floors(const wf_diff_side *sides, const char *const zones[WF_SIDES], json_t **floor,
                            wf_error *error)
{
    floor_scan scan = {.sides = sides, .zones = {WF_ZONE_INFO_INIT, WF_ZONE_INFO_INIT}};
    for (int side = 0; side < WF_SIDES; side++)
        WF_TRY(wf_zone_get_info(sides[side].world, zones[side], &scan.zones[side], error));
    choose_lines(&scan);
    wf_status status = WF_OK;
    for (scan.side = 0; status == WF_OK && scan.side < WF_SIDES; scan.side++) {
        const wf_diff_side *side = &sides[scan.side];
        scan.painted |= side->painted;
        status = wf_zone_visit_floor(side->world, zones[scan.side], NULL, cut_piece, &scan, error);
        if (status == WF_OK && scan.by_cells)
            status = wf_export_cells(side->planner, zones[scan.side], NULL, NULL, cut_walls, &scan, error);
    }
    if (status == WF_OK && !scan.out_of_memory)
        sweep_lines(&scan);
    wf_array_free(&scan.edges);
    WF_TRY(status);
    if (scan.patch_count > 0)
        *floor = report_floor(&scan);
    return scan.out_of_memory || (scan.patch_count > 0 && !*floor) ? wf_fail_memory(error) : WF_OK;
}
