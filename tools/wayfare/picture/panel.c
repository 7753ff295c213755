#include "tools/wayfare/picture/panel.h"

#include <math.h>

#include "tools/wayfare/picture/ground.h"
#include "tools/wayfare/picture/legend.h"
#include "tools/wayfare/picture/relief.h"

enum { ARROW_SPACING = 72, SYMBOL_SPACING = 2 * WF_SYMBOL_RADIUS + 1 }; /* pixels */
enum { MAX_ARROWS = 100 };                                              /* on one walk */

wf_pixel wf_panel_project_nth(const wf_panel *panel, const json_t *points, size_t index)
{
    wf_spot spot = wf_spot_read(panel->zone, json_array_get(points, index));
    return wf_panel_project(panel, &spot);
}

static double distance(wf_pixel a, wf_pixel b)
{
    return hypot(a.x - b.x, a.y - b.y);
}

void wf_panel_trace(FILE *out, const wf_panel *panel, const json_t *points, bool backwards)
{
    size_t count = json_array_size(points);
    for (size_t i = 0; i < count; i++) {
        wf_pixel at = wf_panel_project_nth(panel, points, backwards ? count - 1 - i : i);
        fprintf(out, "%c%s %s", i ? ' ' : 'M', wf_say_number(at.x, 1).text, wf_say_number(at.y, 1).text);
    }
}

static wf_corner point_along(const wf_panel *panel, const json_t *points, double ahead)
{
    wf_corner a = wf_corner_read(panel, json_array_get(points, 0));
    for (size_t i = 1; i < json_array_size(points); i++) {
        wf_corner b = wf_corner_read(panel, json_array_get(points, i));
        double run = distance(a.at, b.at);
        if (ahead < run)
            return wf_corner_between(a, b, ahead / run);
        ahead -= run;
        a = b;
    }
    return a;
}

/* Each arrowhead has its tip and its tail on the walk, so it follows bends. */
static void draw_arrows(FILE *out, const wf_panel *panel, const wf_storeys *storeys, const json_t *points)
{
    double length = 0;
    for (size_t i = 1; i < json_array_size(points); i++)
        length += distance(wf_panel_project_nth(panel, points, i - 1), wf_panel_project_nth(panel, points, i));
    int arrows = (int)fmin(length / ARROW_SPACING + 0.35, MAX_ARROWS);
    for (int i = 1; i <= arrows; i++) {
        double middle = length * i / (arrows + 1);
        wf_pixel tail = point_along(panel, points, middle - 6).at, tip = point_along(panel, points, middle + 6).at;
        if (wf_storeys_hide(storeys, point_along(panel, points, middle)))
            continue;
        fprintf(out,
                "<path d=\"M-5-5.2 6 0-5 5.2-2.6 0z\" fill=\"" WF_INK_WALK
                "\" transform=\"translate(%.1f %.1f) rotate(%.0f)\"/>\n",
                (tail.x + tip.x) / 2, (tail.y + tip.y) / 2, atan2(tip.y - tail.y, tip.x - tail.x) * 180 / M_PI);
    }
}

/* `edging` holds the attributes of the wider line beneath it. */
static void draw_flat_walk(FILE *out, const wf_panel *panel, const wf_step *walk, const char *edging)
{
    fprintf(out, "<path %s d=\"", edging);
    wf_panel_trace(out, panel, walk->points, false);
    fputs("\"/>\n<path class=\"walk\" " WF_STYLE_WALK " d=\"", out);
    wf_panel_trace(out, panel, walk->points, false);
    fputs("\"/>\n", out);
}

/* A road runs straight between waypoints whatever the floor does, so no storey hides it. */
static void draw_road(FILE *out, const wf_panel *panel, const wf_step *road)
{
    draw_flat_walk(out, panel, road, "class=\"road\" " WF_STYLE_ROAD);
    for (size_t i = 0; i < json_array_size(road->points); i++) {
        const wf_pixel at = wf_panel_project_nth(panel, road->points, i);
        fprintf(out,
                "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"3.6\" fill=\"#fff\" stroke=\"" WF_INK_WALK
                "\" stroke-width=\"1.6\"/>\n",
                at.x, at.y);
    }
}

/* A link that stays inside the zone, as a dotted arc. */
static void draw_jump(FILE *out, const wf_panel *panel, const wf_step *link)
{
    wf_pixel a = wf_panel_project(panel, &link->from), b = wf_panel_project(panel, &link->to);
    fprintf(out,
            "<path class=\"jump\" fill=\"none\" stroke=\"#4b93e8\" stroke-width=\"2.4\" stroke-dasharray=\"0.1 5.5\" "
            "d=\"M%.1f %.1fQ%.1f %.1f %.1f %.1f\"/>\n",
            a.x, a.y, (a.x + b.x) / 2 + (b.y - a.y) / 6, (a.y + b.y) / 2 - (b.x - a.x) / 6, b.x, b.y);
}

/* How near the journey's turns and link ends come to a point of the panel. */
static double clearance(const wf_panel *panel, const wf_journey *journey, wf_pixel point)
{
    double nearest = INFINITY;
    for (size_t i = 0; i < journey->steps.count; i++) {
        const wf_step *step = &journey->steps.items[i];
        if (wf_panel_holds(panel, &step->to))
            nearest = fmin(nearest, distance(point, wf_panel_project(panel, &step->to)));
        if (!wf_panel_holds(panel, &step->from))
            continue;
        nearest = fmin(nearest, distance(point, wf_panel_project(panel, &step->from)));
        for (size_t k = 0; k < json_array_size(step->points); k++)
            nearest = fmin(nearest, distance(point, wf_panel_project_nth(panel, step->points, k)));
    }
    return nearest;
}

/* The left middle of a label: at the bottom left, or in the next corner where the journey leaves room. */
static wf_pixel free_corner(const wf_panel *panel, const wf_journey *journey, double width)
{
    wf_pixel at;
    for (int corner = 0; corner < 4; corner++) {
        at = (wf_pixel){corner % 2 ? panel->width - 6 - width : 6, corner < 2 ? panel->height - 14 : 14};
        if (clearance(panel, journey, (wf_pixel){at.x + width / 4, at.y}) > width / 4 + WF_SYMBOL_RADIUS &&
            clearance(panel, journey, (wf_pixel){at.x + width * 3 / 4, at.y}) > width / 4 + WF_SYMBOL_RADIUS)
            break;
    }
    return at;
}

/* The longest round distance that fits a fifth of the panel. */
static void draw_scale(FILE *out, const wf_panel *panel, const wf_storeys *storeys, const wf_journey *journey)
{
    double most = panel->width / 5 / panel->scale, power = pow(10, floor(log10(most)));
    double span = power * (most >= 5 * power ? 5 : most >= 2 * power ? 2 : 1), bar = span * panel->scale;
    const wf_lettering lettering = {10, "#fff", "start", false};
    wf_words label = wf_say_number(span, 6);
    double own_width = bar + wf_pen_measure(&lettering, label.text) + 17;
    double width = own_width + wf_relief_key_width(panel, storeys);
    wf_pixel at = free_corner(panel, journey, width);
    fprintf(out, "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"16\" rx=\"4\" fill=\"" WF_INK_BLOCKED "\"/>\n",
            at.x, at.y - 8, width);
    fprintf(out, "<path d=\"M%.1f %.1fv4h%.1fv-4\" fill=\"none\" stroke=\"#fff\"/>\n", at.x + 6, at.y - 2, bar);
    wf_pen_write(out, &lettering, (wf_pixel){at.x + bar + 11, at.y + 3.5}, INFINITY, label.text);
    wf_relief_draw_key(out, panel, storeys, (wf_pixel){at.x + own_width, at.y});
}

typedef struct mark {
    wf_symbol symbol;
    size_t number;
    wf_pixel point, at; /* what it marks, and where it is drawn */
} mark;

typedef WF_ARRAY(mark) mark_list;

static bool is_free(const mark_list *marks, const wf_panel *panel, wf_pixel at)
{
    const double edge = WF_SYMBOL_RADIUS + 1;
    if (at.x < edge || at.y < edge || at.x > panel->width - edge || at.y > panel->height - edge)
        return false;
    for (size_t i = 0; i < marks->count; i++)
        if (distance(at, marks->items[i].at) < SYMBOL_SPACING)
            return false;
    return true;
}

/* Tries ever wider rings round a taken point. In a crowd with no room at all, marks overlap. */
static wf_pixel free_place(const mark_list *marks, const wf_panel *panel, wf_pixel point)
{
    for (int ring = 0; ring <= 8; ring++) {
        for (int turn = 0; turn < (ring ? 12 : 1); turn++) {
            double radius = ring * SYMBOL_SPACING * 0.52, angle = turn * M_PI / 6;
            wf_pixel at = {point.x + radius * cos(angle), point.y - radius * sin(angle)};
            if (is_free(marks, panel, at))
                return at;
        }
    }
    return point;
}

static bool add_mark(mark_list *marks, const wf_panel *panel, wf_symbol symbol, size_t number, const wf_spot *spot)
{
    if (!wf_panel_holds(panel, spot))
        return true;
    wf_pixel point = wf_panel_project(panel, spot);
    mark added = {symbol, number, point, free_place(marks, panel, point)};
    return wf_array_push(marks, added);
}

/* The offence comes first, so that it is never the one to make way. */
static bool mark_offence(mark_list *marks, const wf_panel *panel, const wf_spot *start)
{
    const wf_plan *plan = panel->plan;
    return add_mark(marks, panel, WF_SYMBOL_OFFENCE, 0, &plan->goal.spot) &&
           (!plan->check.put_back.axes || (add_mark(marks, panel, WF_SYMBOL_PUT_BACK, 0, &plan->check.put_back) &&
                                           add_mark(marks, panel, WF_SYMBOL_START, 0, start)));
}

static void draw_offending_step(FILE *out, const wf_panel *panel)
{
    const wf_spot *from = &panel->plan->check.put_back, *to = &panel->plan->goal.spot;
    if (!from->axes || !wf_panel_holds(panel, from) || !wf_panel_holds(panel, to))
        return;
    const wf_pixel a = wf_panel_project(panel, from), b = wf_panel_project(panel, to);
    fprintf(out, "<path " WF_STYLE_HALO " d=\"M%.1f %.1f %.1f %.1f\"/>\n", a.x, a.y, b.x, b.y);
    fprintf(out,
            "<path stroke=\"" WF_INK_OFFENCE
            "\" stroke-width=\"3\" stroke-dasharray=\"5 6\" d=\"M%.1f %.1f %.1f %.1f\"/>\n",
            a.x, a.y, b.x, b.y);
}

static bool place_marks(mark_list *marks, const wf_panel *panel, const wf_journey *journey)
{
    const wf_step *first = journey->steps.items, *last = first + journey->steps.count - 1;
    const wf_plan *plan = panel->plan;
    const bool offends = plan->check.is_track && plan->goal.spot.axes;
    bool placed = offends
                      ? mark_offence(marks, panel, &first->from)
                      : add_mark(marks, panel, WF_SYMBOL_START, 0, &first->from) &&
                            add_mark(marks, panel, plan->falls_short ? WF_SYMBOL_SHORT : WF_SYMBOL_GOAL, 0, &last->to);
    if (placed && plan->goal.spot.axes && !offends)
        placed = add_mark(marks, panel, WF_SYMBOL_GOAL, 0, &plan->goal.spot);
    for (size_t i = 0; placed && i < plan->stops.count; i++)
        placed = add_mark(marks, panel, WF_SYMBOL_STOP, i + 1, &plan->stops.items[i].spot);
    for (const wf_step *step = first; placed && step <= last; step++)
        if (step->link)
            placed = add_mark(marks, panel, WF_SYMBOL_DEPARTURE, step->link, &step->from) &&
                     add_mark(marks, panel, WF_SYMBOL_ARRIVAL, step->link, &step->to);
    return placed;
}

static wf_status draw_marks(FILE *out, const wf_panel *panel, const wf_journey *journey, wf_error *error)
{
    mark_list marks = {0};
    panel->legend->links |= journey->links > 0;
    bool placed = place_marks(&marks, panel, journey);
    for (size_t i = 0; i < marks.count; i++) {
        wf_pixel point = marks.items[i].point, at = marks.items[i].at;
        if (distance(point, at) > WF_SYMBOL_RADIUS)
            fprintf(out, "<path d=\"M%.1f %.1f %.1f %.1f\" stroke=\"" WF_INK_LINK "\" stroke-width=\"2\"/>\n", point.x,
                    point.y, at.x, at.y);
    }
    for (size_t i = 0; i < marks.count; i++)
        wf_pen_symbol(out, marks.items[i].symbol, marks.items[i].number, marks.items[i].at);
    wf_array_free(&marks);
    return placed ? WF_OK : wf_fail_memory(error);
}

static void draw_walk(FILE *out, wf_panel *panel, const wf_storeys *storeys, const wf_step *walk)
{
    if (walk->on_road) {
        panel->legend->roads = true;
        draw_road(out, panel, walk);
    } else if (panel->flat) {
        draw_flat_walk(out, panel, walk, WF_STYLE_HALO);
    } else {
        panel->legend->goes_under |= wf_relief_draw_walk(out, panel, storeys, walk->points, true);
        wf_relief_draw_walk(out, panel, storeys, walk->points, false);
    }
    draw_arrows(out, panel, walk->on_road ? &(wf_storeys){.count = 0} : storeys, walk->points);
}

static void draw_steps(FILE *out, wf_panel *panel, const wf_storeys *storeys, const wf_journey *journey, bool roads)
{
    for (size_t i = 0; i < journey->steps.count; i++) {
        const wf_step *step = &journey->steps.items[i];
        if (step->on_road != roads || !wf_panel_holds(panel, &step->from) || !wf_panel_holds(panel, &step->to))
            continue;
        if (step->link)
            draw_jump(out, panel, step);
        else
            draw_walk(out, panel, storeys, step);
    }
}

static wf_status draw_map(FILE *out, wf_panel *panel, const wf_storeys *storeys, const wf_journey *journey,
                          wf_error *error)
{
    fprintf(out, "<clipPath id=\"view%zu\"><rect width=\"%.0f\" height=\"%.0f\" rx=\"8\"/></clipPath>\n", panel->number,
            panel->width, panel->height);
    fprintf(out, "<g transform=\"translate(%.0f %.0f)\" clip-path=\"url(#view%zu)\">\n", panel->left, panel->top,
            panel->number);
    fprintf(out, "<rect width=\"%.0f\" height=\"%.0f\" fill=\"" WF_INK_BLOCKED "\"/>\n", panel->width, panel->height);
    WF_TRY(wf_ground_draw(out, panel, storeys, journey, error));
    fprintf(out,
            "<rect width=\"%.0f\" height=\"%.0f\" rx=\"8\" fill=\"none\" stroke=\"" WF_INK_BLOCKED
            "\" stroke-width=\"3\"/>\n",
            panel->width, panel->height);
    draw_scale(out, panel, storeys, journey);
    draw_steps(out, panel, storeys, journey, false);
    draw_steps(out, panel, storeys, journey, true); /* so that their waypoints cover the ends of walks */
    draw_offending_step(out, panel);
    wf_status status = journey->steps.count ? draw_marks(out, panel, journey, error) : WF_OK;
    fputs("</g>\n", out);
    return status;
}

wf_status wf_panel_draw(FILE *out, wf_panel *panel, const wf_journey *journey, wf_error *error)
{
    wf_storeys storeys = {0};
    wf_status status = panel->flat ? WF_OK : wf_storeys_read(&storeys, panel, error);
    if (status == WF_OK)
        status = draw_map(out, panel, &storeys, journey, error);
    wf_storeys_free(&storeys);
    return status;
}
