/* The page: for each journey a heading and rows of panels with their captions, then a key. */
#include "tools/wayfare/picture/picture.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "tools/wayfare/picture/pen.h"

/* In pixels. */
enum {
    PAGE_WIDTH = 1080,
    MARGIN = 28,
    GAP = 20,
    HEADING_HEIGHT = 92,
    TITLE_HEIGHT = 30,
    CAPTION_HEIGHT = 26,
    KEY_HEIGHT = 44,
};

enum { COLUMNS = 3 };

#define DOT " \u00B7 "

/* One journey's part of the page. */
typedef struct section {
    const wf_journey *journey;
    WF_ARRAY(wf_panel) panels;
    double top;
} section;

typedef struct sheet {
    const wf_plan *plan;
    section *sections; /* one for each of the plan's journeys */
    size_t panel_count;
    double height;
} sheet;

static bool add_panel(sheet *page, section *part, const wf_spot *spot)
{
    for (size_t i = 0; i < part->panels.count; i++)
        if (wf_panel_holds(&part->panels.items[i], spot))
            return true;
    wf_panel panel = {.plan = page->plan, .zone = spot->zone, .number = ++page->panel_count};
    return wf_array_push(&part->panels, panel);
}

static bool leaves_from(const wf_step *step, const wf_panel *panel)
{
    return step->link && wf_panel_holds(panel, &step->from);
}

/* Returns the row's height. */
static double lay_out_row(const wf_journey *journey, wf_panel *panels, size_t count, double top)
{
    double pitch = (PAGE_WIDTH - 2.0 * MARGIN + GAP) / (double)count, width = floor(pitch - GAP);
    double height = round(width * (count == 1 ? 0.62 : count == 2 ? 0.7 : 0.84));
    size_t most_captions = 0;
    for (size_t i = 0; i < count; i++) {
        panels[i].left = round(MARGIN + pitch * (double)i);
        panels[i].top = top + TITLE_HEIGHT;
        panels[i].width = width;
        panels[i].height = height;
        size_t captions = 0;
        for (size_t k = 0; k < journey->steps.count; k++)
            captions += leaves_from(&journey->steps.items[k], &panels[i]);
        most_captions = captions > most_captions ? captions : most_captions;
    }
    return TITLE_HEIGHT + height + (double)most_captions * CAPTION_HEIGHT + GAP;
}

/* Panels are shared out evenly and every row fills the page, so no count leaves a hole. */
static bool lay_out_section(sheet *page, section *part)
{
    const wf_journey *journey = part->journey;
    for (size_t i = 0; i < journey->steps.count; i++)
        if (!add_panel(page, part, &journey->steps.items[i].from) ||
            !add_panel(page, part, &journey->steps.items[i].to))
            return false;
    const size_t count = part->panels.count;
    part->top = page->height;
    page->height += HEADING_HEIGHT;
    for (size_t rows = (count + COLUMNS - 1) / COLUMNS, done = 0; rows > 0; rows--) {
        size_t in_row = (count - done) / rows;
        page->height += lay_out_row(journey, part->panels.items + done, in_row, page->height);
        done += in_row;
    }
    return true;
}

typedef struct headline {
    char text[4 * sizeof(wf_words)];
} headline;

static headline title_of(const wf_plan *plan)
{
    headline title;
    const size_t stops = plan->stops.count;
    const wf_words via = stops == 1 ? plan->stops.items[0].label : wf_say_count(stops, "stop");
    (void)snprintf(title.text, sizeof title.text, "%s \u2192 %s%s%s%s", plan->from.text, stops ? via.text : "",
                   stops ? " \u2192 " : "", plan->goal.label.text, plan->falls_short ? " (not reached)" : "");
    return title;
}

static void draw_rule(FILE *out, double y)
{
    fprintf(out, "<path d=\"M%d %.1fH%d\" stroke=\"#e2ddd0\"/>\n", MARGIN, y, PAGE_WIDTH - MARGIN);
}

static void draw_heading(FILE *out, const sheet *page, size_t index)
{
    const section *part = &page->sections[index];
    const char *idle = page->plan->falls_short ? "no way nearer" : "already there";
    headline summary;
    (void)snprintf(summary.text, sizeof summary.text, "%s" DOT "%s", wf_journey_summary(part->journey, DOT).text,
                   part->panels.count ? wf_say_count(part->panels.count, "zone").text : idle);
    const double room = PAGE_WIDTH - 2 * MARGIN;
    if (index > 0)
        draw_rule(out, part->top + 6.5);
    wf_pen_write(out, &(wf_lettering){index ? 20 : 24, WF_INK_TEXT, "start", true}, (wf_pixel){MARGIN, part->top + 48},
                 room, index ? wf_plan_say_alternative(page->plan, index).text : title_of(page->plan).text);
    wf_pen_write(out, &(wf_lettering){15, WF_INK_FAINT, "start", false}, (wf_pixel){MARGIN, part->top + 74}, room,
                 summary.text);
}

/* A name on the left and figures on the right. Where room is short, the name gives way. */
static void draw_label(FILE *out, const wf_lettering *lettering, wf_pixel at, double room, const char *name,
                       const char *figures)
{
    const wf_lettering faint = {12, WF_INK_FAINT, "end", false};
    wf_pen_write(out, lettering, at, room - wf_pen_measure(&faint, figures) - 6, name);
    if (*figures)
        wf_pen_write(out, &faint, (wf_pixel){at.x + room, at.y}, room, figures);
}

static void draw_title(FILE *out, const wf_panel *panel, const wf_journey *journey)
{
    double walking = 0, on_roads = 0;
    for (const wf_step *step = journey->steps.items; step < journey->steps.items + journey->steps.count; step++)
        if (!step->link && wf_panel_holds(panel, &step->from))
            *(step->on_road ? &on_roads : &walking) += step->cost;
    char walk[128] = "";
    if (walking > 0)
        (void)snprintf(walk, sizeof walk, "walk %.48s%s", wf_say_duration(walking).text, on_roads > 0 ? DOT : "");
    if (on_roads > 0)
        (void)snprintf(walk + strlen(walk), sizeof walk - strlen(walk), "road %.48s", wf_say_duration(on_roads).text);
    draw_label(out, &(wf_lettering){15, WF_INK_TEXT, "start", true}, (wf_pixel){panel->left + 1, panel->top - 9},
               panel->width - 2, panel->zone, walk);
}

static void draw_caption(FILE *out, const wf_panel *panel, const wf_step *link, double y)
{
    char name[2 * sizeof(wf_words) + 16], price[40] = "", figures[128];
    (void)snprintf(name, sizeof name, "%s%s to %s", wf_say_name(link->kind).text, *link->entrance ? " hub" : "",
                   wf_say_name(link->to.zone).text);
    if (link->price)
        (void)snprintf(price, sizeof price, "%sprice %" PRId64, link->cost > 0 ? DOT : "", link->price);
    (void)snprintf(figures, sizeof figures, "%.48s%s", link->cost > 0 ? wf_say_duration(link->cost).text : "", price);
    wf_pen_symbol(out, WF_SYMBOL_DEPARTURE, link->link, (wf_pixel){panel->left + WF_SYMBOL_RADIUS, y});
    draw_label(out, &(wf_lettering){13, WF_INK_TEXT, "start", false}, (wf_pixel){panel->left + 26, y + 4.5},
               panel->width - 27, name, figures);
}

static void draw_captions(FILE *out, const wf_panel *panel, const wf_journey *journey)
{
    double y = panel->top + panel->height + 18;
    for (size_t i = 0; i < journey->steps.count; i++) {
        if (leaves_from(&journey->steps.items[i], panel)) {
            draw_caption(out, panel, &journey->steps.items[i], y);
            y += CAPTION_HEIGHT;
        }
    }
}

/* What the picture has, of all that the key can explain. */
typedef struct contents {
    bool links, roads, goes_under;
} contents;

static contents contents_of(const sheet *page)
{
    contents has = {false, false, false};
    for (const section *part = page->sections; part < page->sections + page->plan->journeys.count; part++) {
        has.links |= part->journey->links > 0;
        for (size_t i = 0; i < part->journey->steps.count; i++)
            has.roads |= part->journey->steps.items[i].on_road;
        for (size_t i = 0; i < part->panels.count; i++)
            has.goes_under |= part->panels.items[i].goes_under;
    }
    return has;
}

/* Beside the sample at `*at`, which then moves on to the next. */
static void write_meaning(FILE *out, wf_pixel *at, const char *meaning)
{
    const wf_lettering lettering = {12, WF_INK_FAINT, "start", false};
    wf_pen_write(out, &lettering, (wf_pixel){at->x + 18, at->y + 4}, INFINITY, meaning);
    at->x += wf_pen_measure(&lettering, meaning) + 48;
}

static void draw_stroke(FILE *out, const char *style, wf_pixel at)
{
    fprintf(out, "<path %s d=\"M%.1f %.1fh19\"/>\n", style, at.x - WF_SYMBOL_RADIUS, at.y);
}

static void draw_key(FILE *out, const sheet *page)
{
    const contents has = contents_of(page);
    const char *const meanings[] = {[WF_SYMBOL_START] = "start",
                                    [WF_SYMBOL_GOAL] = "goal",
                                    [WF_SYMBOL_STOP] = page->plan->stops.count ? "stop on the way" : NULL,
                                    [WF_SYMBOL_SHORT] = page->plan->falls_short ? "as near as it gets" : NULL,
                                    [WF_SYMBOL_DEPARTURE] = has.links ? "take a link" : NULL,
                                    [WF_SYMBOL_ARRIVAL] = has.links ? "come out of it" : NULL};
    wf_pixel at = {MARGIN + WF_SYMBOL_RADIUS, page->height - KEY_HEIGHT / 2.0 - 1};
    fputs("<g class=\"key\">\n", out);
    draw_rule(out, page->height - KEY_HEIGHT - 1.5);
    for (size_t symbol = 0; symbol < WF_COUNT_OF(meanings); symbol++) {
        if (meanings[symbol]) {
            wf_pen_symbol(out, (wf_symbol)symbol, 1, at);
            write_meaning(out, &at, meanings[symbol]);
        }
    }
    if (has.roads) {
        draw_stroke(out, WF_STYLE_ROAD, at);
        draw_stroke(out, WF_STYLE_WALK, at);
        write_meaning(out, &at, "road");
    }
    if (has.goes_under) {
        draw_stroke(out, WF_STYLE_UNDER, at);
        write_meaning(out, &at, "under another floor");
    }
    fputs("</g>\n", out);
}

static wf_status draw_zone(FILE *out, wf_panel *panel, const wf_journey *journey, wf_endpoint *endpoint,
                           wf_error *error)
{
    wf_status status = wf_panel_frame(panel, journey, endpoint, error);
    fputs("<g class=\"zone\">\n", out);
    draw_title(out, panel, journey);
    if (status == WF_OK)
        status = wf_panel_draw(out, panel, journey, error);
    draw_captions(out, panel, journey);
    fputs("</g>\n", out);
    json_decref(panel->floor);
    return status;
}

static wf_status draw_page(FILE *out, sheet *page, wf_endpoint *endpoint, wf_error *error)
{
    const size_t count = page->plan->journeys.count;
    for (size_t i = 0; i < count; i++) {
        page->sections[i].journey = &page->plan->journeys.items[i];
        if (!lay_out_section(page, &page->sections[i]))
            return wf_fail_memory(error);
    }
    page->height += page->panel_count ? KEY_HEIGHT : 0;
    fprintf(out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" width=\"%d\" "
            "height=\"%.0f\" viewBox=\"0 0 %d %.0f\" font-family=\"Segoe UI, Helvetica, Arial, sans-serif\" "
            "stroke-linejoin=\"round\" stroke-linecap=\"round\">\n",
            PAGE_WIDTH, page->height, PAGE_WIDTH, page->height);
    fputs("<title>", out);
    wf_pen_escape(out, title_of(page->plan).text);
    fprintf(out, "</title>\n<rect width=\"%d\" height=\"%.0f\" rx=\"12\" fill=\"" WF_INK_PAGE "\"/>\n", PAGE_WIDTH,
            page->height);
    for (size_t i = 0; i < count; i++) {
        const section *part = &page->sections[i];
        draw_heading(out, page, i);
        for (size_t k = 0; k < part->panels.count; k++)
            WF_TRY(draw_zone(out, &part->panels.items[k], part->journey, endpoint, error));
    }
    if (page->panel_count)
        draw_key(out, page);
    fputs("</svg>\n", out);
    return ferror(out) ? wf_fail_memory(error) : WF_OK;
}

static wf_status write_file(const char *file, const char *text, size_t size, wf_error *error)
{
    FILE *out = fopen(file, "w");
    bool written = out && fwrite(text, 1, size, out) == size;
    if ((out && fclose(out) != 0) || !written)
        return wf_fail(error, WF_IO_ERROR, "cannot write %s: %s", file, strerror(errno));
    return WF_OK;
}

wf_status wf_picture_save(const char *file, const wf_plan *plan, wf_endpoint *endpoint, wf_error *error)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return wf_fail_memory(error);
    sheet page = {.plan = plan, .sections = wf_allocate(section, plan->journeys.count)};
    wf_status status = page.sections ? draw_page(out, &page, endpoint, error) : wf_fail_memory(error);
    if (fclose(out) != 0 && status == WF_OK)
        status = wf_fail_memory(error);
    if (status == WF_OK)
        status = write_file(file, text, size, error);
    for (size_t i = 0; page.sections && i < plan->journeys.count; i++)
        wf_array_free(&page.sections[i].panels);
    free(page.sections);
    free(text);
    return status;
}
