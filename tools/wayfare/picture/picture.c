/* The page: a heading, rows of panels with their captions, and a key. */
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

typedef struct sheet {
    const wf_journey *journey;
    WF_ARRAY(wf_panel) panels;
    double height;
} sheet;

static bool add_panel(sheet *page, const wf_spot *spot)
{
    for (size_t i = 0; i < page->panels.count; i++)
        if (wf_panel_holds(&page->panels.items[i], spot))
            return true;
    wf_panel panel = {.zone = spot->zone, .number = page->panels.count + 1};
    return wf_array_push(&page->panels, panel);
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
static void lay_out(sheet *page)
{
    size_t count = page->panels.count;
    double top = HEADING_HEIGHT;
    for (size_t rows = (count + COLUMNS - 1) / COLUMNS, done = 0; rows > 0; rows--) {
        size_t in_row = (count - done) / rows;
        top += lay_out_row(page->journey, page->panels.items + done, in_row, top);
        done += in_row;
    }
    page->height = top + (count ? KEY_HEIGHT : 0);
}

static void draw_heading(FILE *out, const sheet *page)
{
    const wf_journey *journey = page->journey;
    char title[2 * sizeof(wf_words) + 8], summary[2 * sizeof(wf_words) + 8];
    (void)snprintf(title, sizeof title, "%s \u2192 %s", wf_say_name(journey->from).text, wf_say_name(journey->to).text);
    (void)snprintf(summary, sizeof summary, "%s" DOT "%s", wf_journey_summary(journey, DOT).text,
                   page->panels.count ? wf_say_count(page->panels.count, "zone").text : "already there");
    fputs("<title>", out);
    wf_pen_escape(out, title);
    fprintf(out, "</title>\n<rect width=\"%d\" height=\"%.0f\" rx=\"12\" fill=\"" WF_INK_PAGE "\"/>\n", PAGE_WIDTH,
            page->height);
    const double room = PAGE_WIDTH - 2 * MARGIN;
    wf_pen_write(out, &(wf_lettering){24, WF_INK_TEXT, "start", true}, (wf_pixel){MARGIN, 48}, room, title);
    wf_pen_write(out, &(wf_lettering){15, WF_INK_FAINT, "start", false}, (wf_pixel){MARGIN, 74}, room, summary);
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
    double seconds = 0;
    for (size_t i = 0; i < journey->steps.count; i++)
        if (!journey->steps.items[i].link && wf_panel_holds(panel, &journey->steps.items[i].from))
            seconds += journey->steps.items[i].cost;
    char walk[64] = "";
    if (seconds > 0)
        (void)snprintf(walk, sizeof walk, "walk %.48s", wf_say_duration(seconds).text);
    draw_label(out, &(wf_lettering){15, WF_INK_TEXT, "start", true}, (wf_pixel){panel->left + 1, panel->top - 9},
               panel->width - 2, panel->zone, walk);
}

static void draw_caption(FILE *out, const wf_panel *panel, const wf_step *link, double y)
{
    char name[2 * sizeof(wf_words) + 8], price[40] = "", figures[128];
    (void)snprintf(name, sizeof name, "%s to %s", wf_say_name(link->kind).text, wf_say_name(link->to.zone).text);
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

static void draw_key(FILE *out, const sheet *page)
{
    static const char *const meanings[] = {[WF_SYMBOL_START] = "start",
                                           [WF_SYMBOL_GOAL] = "goal",
                                           [WF_SYMBOL_DEPARTURE] = "take a link",
                                           [WF_SYMBOL_ARRIVAL] = "come out of it"};
    const wf_lettering lettering = {12, WF_INK_FAINT, "start", false};
    double x = MARGIN + WF_SYMBOL_RADIUS, y = page->height - KEY_HEIGHT / 2.0 - 1;
    fprintf(out, "<g class=\"key\">\n<path d=\"M%d %.1fH%d\" stroke=\"#e2ddd0\"/>\n", MARGIN,
            page->height - KEY_HEIGHT - 1.5, PAGE_WIDTH - MARGIN);
    for (wf_symbol symbol = 0; symbol <= (page->journey->links ? WF_SYMBOL_ARRIVAL : WF_SYMBOL_GOAL); symbol++) {
        wf_pen_symbol(out, symbol, 1, (wf_pixel){x, y});
        wf_pen_write(out, &lettering, (wf_pixel){x + 16, y + 4}, INFINITY, meanings[symbol]);
        x += wf_pen_measure(&lettering, meanings[symbol]) + 48;
    }
    bool goes_under = false;
    for (size_t i = 0; i < page->panels.count; i++)
        goes_under |= page->panels.items[i].goes_under;
    if (goes_under) {
        fprintf(out, "<path " WF_STYLE_UNDER " d=\"M%.1f %.1fh19\"/>\n", x - WF_SYMBOL_RADIUS, y);
        wf_pen_write(out, &lettering, (wf_pixel){x + 16, y + 4}, INFINITY, "under another floor");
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
    const wf_journey *journey = page->journey;
    for (size_t i = 0; i < journey->steps.count; i++)
        if (!add_panel(page, &journey->steps.items[i].from) || !add_panel(page, &journey->steps.items[i].to))
            return wf_fail_memory(error);
    lay_out(page);
    fprintf(out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" width=\"%d\" "
            "height=\"%.0f\" viewBox=\"0 0 %d %.0f\" font-family=\"Segoe UI, Helvetica, Arial, sans-serif\" "
            "stroke-linejoin=\"round\" stroke-linecap=\"round\">\n",
            PAGE_WIDTH, page->height, PAGE_WIDTH, page->height);
    draw_heading(out, page);
    for (size_t i = 0; i < page->panels.count; i++)
        WF_TRY(draw_zone(out, &page->panels.items[i], journey, endpoint, error));
    if (page->panels.count)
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

wf_status wf_picture_save(const char *file, const wf_journey *journey, wf_endpoint *endpoint, wf_error *error)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return wf_fail_memory(error);
    sheet page = {.journey = journey};
    wf_status status = draw_page(out, &page, endpoint, error);
    if (fclose(out) != 0 && status == WF_OK)
        status = wf_fail_memory(error);
    if (status == WF_OK)
        status = write_file(file, text, size, error);
    wf_array_free(&page.panels);
    free(text);
    return status;
}
