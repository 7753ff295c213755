/* The page: for each journey a heading and rows of panels with their captions, then a key. */
#include "tools/wayfare/picture/picture.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "tools/wayfare/picture/legend.h"

enum { COLUMNS = 3, CAPTION_HEIGHT = 26 /* pixels */ };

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
    wf_legend legend;
} sheet;

static bool add_panel(sheet *page, section *part, const wf_spot *spot)
{
    for (size_t i = 0; i < part->panels.count; i++)
        if (wf_panel_holds(&part->panels.items[i], spot))
            return true;
    wf_panel panel = {.plan = page->plan, .legend = &page->legend, .zone = spot->zone, .number = ++page->panel_count};
    return wf_array_push(&part->panels, panel);
}

static bool leaves_from(const wf_step *step, const wf_panel *panel)
{
    return step->link && wf_panel_holds(panel, &step->from);
}

/* Returns the row's height. */
static double lay_out_row(const wf_journey *journey, wf_panel *panels, size_t count, double top)
{
    double pitch = (WF_PAGE_WIDTH - 2.0 * WF_MARGIN + WF_GAP) / (double)count, width = floor(pitch - WF_GAP);
    double height = round(width * (count == 1 ? 0.62 : count == 2 ? 0.7 : 0.84));
    size_t most_captions = 0;
    for (size_t i = 0; i < count; i++) {
        panels[i].left = round(WF_MARGIN + pitch * (double)i);
        panels[i].top = top + WF_TITLE_HEIGHT;
        panels[i].width = width;
        panels[i].height = height;
        size_t captions = 0;
        for (size_t k = 0; k < journey->steps.count; k++)
            captions += leaves_from(&journey->steps.items[k], &panels[i]);
        most_captions = captions > most_captions ? captions : most_captions;
    }
    return WF_TITLE_HEIGHT + height + (double)most_captions * CAPTION_HEIGHT + WF_GAP;
}

/* Panels are shared out evenly and every row fills the page, so no count leaves a hole. */
static bool lay_out_section(sheet *page, section *part)
{
    const wf_journey *journey = part->journey;
    for (size_t i = 0; i < journey->steps.count; i++)
        if (!add_panel(page, part, &journey->steps.items[i].from) ||
            !add_panel(page, part, &journey->steps.items[i].to))
            return false;
    if (page->plan->check.is_track && page->plan->goal.spot.axes && !add_panel(page, part, &page->plan->goal.spot))
        return false;
    const size_t count = part->panels.count;
    part->top = page->height;
    page->height += WF_HEADING_HEIGHT;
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
    if (plan->check.is_track) {
        (void)snprintf(title.text, sizeof title.text, "%s", plan->check.title.text);
        return title;
    }
    const size_t stops = plan->stops.count;
    const wf_words via = stops == 1 ? plan->stops.items[0].label : wf_say_count(stops, "stop");
    (void)snprintf(title.text, sizeof title.text, "%s \u2192 %s%s%s%s", plan->from.text, stops ? via.text : "",
                   stops ? " \u2192 " : "", plan->goal.label.text, plan->falls_short ? " (not reached)" : "");
    return title;
}

static void draw_heading(FILE *out, const sheet *page, size_t index)
{
    const section *part = &page->sections[index];
    const char *idle = page->plan->falls_short ? "no way nearer" : "already there";
    headline summary;
    (void)snprintf(summary.text, sizeof summary.text, "%s" WF_DOT "%s", wf_journey_summary(part->journey, WF_DOT).text,
                   part->panels.count ? wf_say_count(part->panels.count, "zone").text : idle);
    const wf_words search = wf_plan_say_search(page->plan, index, WF_DOT);
    const size_t used = strlen(summary.text);
    if (*search.text)
        (void)snprintf(summary.text + used, sizeof summary.text - used, WF_DOT "%s", search.text);
    if (index > 0)
        wf_page_rule(out, part->top + 6.5);
    wf_page_heading(out, part->top, index ? 20 : 24,
                    index ? wf_plan_say_alternative(page->plan, index).text : title_of(page->plan).text,
                    page->plan->check.is_track ? page->plan->check.summary.text : summary.text);
}

static void draw_title(FILE *out, const wf_panel *panel, const wf_journey *journey)
{
    double walking = 0, on_roads = 0;
    for (const wf_step *step = journey->steps.items; step < journey->steps.items + journey->steps.count; step++)
        if (!step->link && wf_panel_holds(panel, &step->from))
            *(step->on_road ? &on_roads : &walking) += step->cost;
    char walk[128] = "";
    if (walking > 0)
        (void)snprintf(walk, sizeof walk, "walk %.48s%s", wf_say_duration(walking).text, on_roads > 0 ? WF_DOT : "");
    if (on_roads > 0)
        (void)snprintf(walk + strlen(walk), sizeof walk - strlen(walk), "road %.48s", wf_say_duration(on_roads).text);
    wf_page_title(out, panel, panel->zone, walk);
}

static void draw_caption(FILE *out, const wf_panel *panel, const wf_step *link, double y)
{
    char name[2 * sizeof(wf_words) + 16], price[40] = "", figures[128];
    (void)snprintf(name, sizeof name, "%s%s to %s", wf_say_name(link->kind).text, *link->entrance ? " hub" : "",
                   wf_say_name(link->to.zone).text);
    if (link->price)
        (void)snprintf(price, sizeof price, "%sprice %" PRId64, link->cost > 0 ? WF_DOT : "", link->price);
    (void)snprintf(figures, sizeof figures, "%.48s%s", link->cost > 0 ? wf_say_duration(link->cost).text : "", price);
    wf_pen_symbol(out, WF_SYMBOL_DEPARTURE, link->link, (wf_pixel){panel->left + WF_SYMBOL_RADIUS, y});
    wf_page_label(out, &(wf_lettering){13, WF_INK_TEXT, "start", false}, (wf_pixel){panel->left + 26, y + 4.5},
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
    wf_panel_release(panel);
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
    for (size_t i = 0; i < count; i++) {
        const section *part = &page->sections[i];
        draw_heading(out, page, i);
        for (size_t k = 0; k < part->panels.count; k++)
            WF_TRY(draw_zone(out, &part->panels.items[k], part->journey, endpoint, error));
    }
    return WF_OK;
}

wf_status wf_picture_save(const char *file, const wf_plan *plan, wf_endpoint *endpoint, wf_error *error)
{
    wf_page paper;
    WF_TRY(wf_page_begin(&paper, error));
    sheet page = {.plan = plan, .sections = wf_allocate(section, plan->journeys.count)};
    const wf_status status = page.sections ? draw_page(paper.out, &page, endpoint, error) : wf_fail_memory(error);
    paper.height = page.height;
    if (page.panel_count)
        wf_legend_draw(&paper, &page.legend, plan);
    for (size_t i = 0; page.sections && i < plan->journeys.count; i++)
        wf_array_free(&page.sections[i].panels);
    free(page.sections);
    return wf_page_end(&paper, status, file, title_of(plan).text, error);
}
