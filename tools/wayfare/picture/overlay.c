#include "tools/wayfare/picture/overlay.h"

#include <math.h>
#include <string.h>

#include "tools/wayfare/picture/legend.h"
#include "unicode/compose.h"

const char *const wf_search_inks[WF_SEARCH_STAGES] = {"#b5dcf5", "#8cc3f0", "#6ba4ea", "#5f82e0", "#6560d0"};

static const double LEAST_SQUARE = 1.5; /* pixels */

/* Squares of whole cells that cover the panel. Each holds the stage, from 1, at which the search first came to it. */
typedef struct raster {
    wf_pixel corner;
    double side;
    size_t columns, rows;
    uint8_t *stages;
} raster;

static wf_pixel project_ground(const wf_panel *panel, double x, double y)
{
    wf_spot spot = {.zone = panel->zone};
    spot.at[panel->across] = x;
    spot.at[panel->down] = y;
    return wf_panel_project(panel, &spot);
}

static bool make_raster(raster *squares, const wf_panel *panel, const wf_ground_point *any)
{
    const double cell = panel->cell_size * panel->scale, side = cell * ceil(LEAST_SQUARE / cell);
    const wf_pixel centre = project_ground(panel, any->x, any->y), corner = {centre.x - cell / 2, centre.y - cell / 2};
    *squares = (raster){{corner.x - side * ceil(corner.x / side), corner.y - side * ceil(corner.y / side)},
                        side,
                        (size_t)(panel->width / side) + 2,
                        (size_t)(panel->height / side) + 2,
                        NULL};
    squares->stages = wf_allocate(uint8_t, squares->columns * squares->rows);
    return squares->stages != NULL;
}

static void mark_search(const raster *squares, const wf_panel *panel, const wf_step *walk)
{
    for (size_t i = 0; i < walk->searched.count; i++) {
        const wf_pixel at = project_ground(panel, walk->searched.items[i].x, walk->searched.items[i].y);
        const double column = (at.x - squares->corner.x) / squares->side;
        const double row = (at.y - squares->corner.y) / squares->side;
        if (column < 0 || row < 0 || column >= (double)squares->columns || row >= (double)squares->rows)
            continue;
        uint8_t *stage = &squares->stages[(size_t)row * squares->columns + (size_t)column];
        if (!*stage)
            *stage = (uint8_t)(1 + i * WF_SEARCH_STAGES / walk->searched.count);
    }
}

static void draw_stage(FILE *out, const raster *squares, int stage)
{
    fprintf(out, "<path stroke=\"%s\" d=\"", wf_search_inks[stage - 1]);
    for (size_t row = 0; row < squares->rows; row++) {
        const uint8_t *stages = squares->stages + row * squares->columns;
        for (size_t begin = 0, end = 1, pen = 0; begin < squares->columns; begin = end++) {
            if (stages[begin] != stage)
                continue;
            while (end < squares->columns && stages[end] == stage)
                end++;
            if (pen)
                fprintf(out, "m%zu 0h%zu", begin - pen, end - begin);
            else
                fprintf(out, "\nM%zu %zuh%zu", begin, row, end - begin);
            pen = end;
        }
    }
    fputs("\"/>\n", out);
}

wf_status wf_overlay_draw_search(FILE *out, const wf_panel *panel, const wf_journey *journey, wf_error *error)
{
    raster squares = {.stages = NULL};
    for (const wf_step *step = journey->steps.items; step < journey->steps.items + journey->steps.count; step++) {
        if (!step->searched.count || !wf_panel_holds(panel, &step->from) || !(panel->cell_size > 0))
            continue;
        if (!squares.stages && !make_raster(&squares, panel, step->searched.items))
            return wf_fail_memory(error);
        mark_search(&squares, panel, step);
    }
    if (!squares.stages)
        return WF_OK;
    wf_pen_begin_squares(out, "searched", squares.corner, squares.side, 0.66);
    for (int stage = 1; stage <= WF_SEARCH_STAGES; stage++)
        draw_stage(out, &squares, stage);
    fputs("</g>\n", out);
    free(squares.stages);
    panel->legend->searched = true;
    return WF_OK;
}

/* Cut to just outside the panel, since viewers choke on huge numbers. */
static double near_panel(double pixel, double reach)
{
    return fmin(fmax(pixel, -reach - WF_PAGE_WIDTH), reach + 2 * WF_PAGE_WIDTH);
}

/* A wide stroke with round joins grows it by its radius. */
static void draw_polygon_shape(FILE *out, const wf_panel *panel, const json_t *shape, const char *attributes)
{
    const json_t *corners = json_object_get(shape, "polygon");
    const double radius = json_number_value(json_object_get(shape, "radius")) * panel->scale;
    fprintf(out, "<polygon %s points=\"", attributes);
    for (size_t i = 0; i < json_array_size(corners); i++) {
        const json_t *corner = json_array_get(corners, i);
        const wf_pixel at = project_ground(panel, wf_number_in(corner, 0), wf_number_in(corner, 1));
        fprintf(out, "%s%.1f,%.1f", i ? " " : "", at.x, at.y);
    }
    fprintf(out, "\" style=\"stroke-linejoin:round;stroke-width:%.1f\"/>\n", fmax(1.5, 2 * radius));
}

static void draw_shape(FILE *out, const wf_panel *panel, const json_t *shape, const char *attributes)
{
    if (json_is_array(json_object_get(shape, "polygon"))) {
        draw_polygon_shape(out, panel, shape, attributes);
        return;
    }
    const json_t *rect = json_object_get(shape, "rect");
    const wf_spot centre = wf_spot_read(panel->zone, json_object_get(shape, "at"));
    wf_pixel a =
        centre.axes == 3 ? wf_panel_project(panel, &centre) : project_ground(panel, centre.at[0], centre.at[1]);
    wf_pixel b = a;
    if (json_is_array(rect)) {
        a = project_ground(panel, wf_number_in(rect, 0), wf_number_in(rect, 1));
        b = project_ground(panel, wf_number_in(rect, 2), wf_number_in(rect, 3));
    }
    const double radius = json_number_value(json_object_get(shape, "radius")) * panel->scale;
    /* A box's bounds are included, so on a grid it takes in the whole of the cells on them. */
    const double reach = fmax(2, radius > 0 ? radius : panel->cell_size * panel->scale / 2);
    const double left = near_panel(a.x, reach), top = near_panel(fmin(a.y, b.y), reach);
    fprintf(out, "<rect %s x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" rx=\"%.1f\"/>\n", attributes,
            left - reach, top - reach, near_panel(b.x, reach) - left + 2 * reach,
            near_panel(fmax(a.y, b.y), reach) - top + 2 * reach, radius > 0 ? reach : 0);
}

void wf_overlay_draw_obstacles(FILE *out, const wf_panel *panel)
{
    const json_t *blocks = json_object_get(panel->floor, "blocks");
    for (size_t i = 0; i < json_array_size(blocks); i++) {
        draw_shape(out, panel, json_array_get(blocks, i), "class=\"block\" " WF_STYLE_BLOCK);
        panel->legend->blocks = true;
    }
    const wf_plan *plan = panel->plan;
    wf_arena names = {0};
    for (size_t i = 0; i < json_array_size(plan->obstacles); i++) {
        const json_t *shape = json_array_get(plan->obstacles, i);
        const char *zone = json_string_value(json_object_get(shape, "zone"));
        zone = zone ? wf_compose(zone, &names) : NULL;
        if (strcmp(zone ? zone : plan->journeys.items[0].steps.items[0].from.zone, panel->zone) == 0) {
            draw_shape(out, panel, shape, "class=\"obstacle\" " WF_STYLE_OBSTACLE);
            panel->legend->obstacles = true;
        }
    }
    wf_arena_free(&names);
}
