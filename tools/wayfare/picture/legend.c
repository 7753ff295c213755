#include "tools/wayfare/picture/legend.h"

#include <math.h>
#include <string.h>

#include "tools/wayfare/picture/overlay.h"

enum { FIRST_ROW = 21, ROW_HEIGHT = 28, FOOT = 23 }; /* pixels */

void wf_legend_add_terrain(wf_legend *legend, const wf_swatch *swatch)
{
    for (size_t i = 0; i < legend->terrain_count; i++)
        if (strcmp(legend->terrains[i].meaning.text, swatch->meaning.text) == 0)
            return;
    if (legend->terrain_count < WF_MOST_SWATCHES)
        legend->terrains[legend->terrain_count++] = *swatch;
}

/* Writes the meaning at the cursor, or on a new row, and returns the middle of the sample that goes before it. */
static wf_pixel explain(FILE *out, wf_pixel *cursor, const char *meaning)
{
    const wf_lettering lettering = {12, WF_INK_FAINT, "start", false};
    const double width = fmin(wf_pen_measure(&lettering, meaning), WF_PAGE_WIDTH / 3.0);
    if (cursor->x + 18 + width > WF_PAGE_WIDTH - WF_MARGIN)
        *cursor = (wf_pixel){WF_MARGIN + WF_SYMBOL_RADIUS, cursor->y + ROW_HEIGHT};
    const wf_pixel sample = *cursor;
    wf_pen_write(out, &lettering, (wf_pixel){sample.x + 18, sample.y + 4}, width, meaning);
    cursor->x += width + 48;
    return sample;
}

static void draw_stroke(FILE *out, const char *style, wf_pixel at)
{
    fprintf(out, "<path %s d=\"M%.1f %.1fh19\"/>\n", style, at.x - WF_SYMBOL_RADIUS, at.y);
}

/* Stripes, from left to right. */
static void draw_swatch(FILE *out, const char *const *colours, size_t count, wf_pixel at)
{
    const double width = 2.0 * WF_SYMBOL_RADIUS / (double)count;
    for (size_t i = 0; i < count; i++)
        fprintf(out, "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"16\" fill=\"%s\"/>\n",
                at.x - WF_SYMBOL_RADIUS + width * (double)i, at.y - 8, width, colours[i]);
}

static void explain_journey(FILE *out, wf_pixel *cursor, const wf_legend *legend, const wf_plan *plan)
{
    const bool offends = plan->check.is_track && plan->goal.spot.axes;
    const char *const end = plan->check.is_track ? "end" : "goal";
    const char *const meanings[] = {[WF_SYMBOL_START] = "start",
                                    [WF_SYMBOL_GOAL] = offends ? NULL : end,
                                    [WF_SYMBOL_STOP] = plan->stops.count ? "stop on the way" : NULL,
                                    [WF_SYMBOL_SHORT] = plan->falls_short ? "as near as it gets" : NULL,
                                    [WF_SYMBOL_DEPARTURE] = legend->links ? "take a link" : NULL,
                                    [WF_SYMBOL_ARRIVAL] = legend->links ? "come out of it" : NULL,
                                    [WF_SYMBOL_PUT_BACK] = plan->check.put_back.axes ? "put back here" : NULL,
                                    [WF_SYMBOL_OFFENCE] = offends ? "the sample that fails" : NULL};
    for (size_t symbol = 0; symbol < WF_COUNT_OF(meanings); symbol++)
        if (meanings[symbol])
            wf_pen_symbol(out, (wf_symbol)symbol, 1, explain(out, cursor, meanings[symbol]));
    if (legend->roads) {
        const wf_pixel at = explain(out, cursor, "road");
        draw_stroke(out, WF_STYLE_ROAD, at);
        draw_stroke(out, WF_STYLE_WALK, at);
    }
    if (legend->goes_under)
        draw_stroke(out, WF_STYLE_UNDER, explain(out, cursor, "under another floor"));
    if (legend->searched)
        draw_swatch(out, wf_search_inks, WF_SEARCH_STAGES, explain(out, cursor, "searched, first to last"));
    if (legend->blocks) {
        const wf_pixel at = explain(out, cursor, "block");
        fprintf(out, "<rect x=\"%.1f\" y=\"%.1f\" width=\"16\" height=\"16\" " WF_STYLE_BLOCK "/>\n", at.x - 8,
                at.y - 8);
    }
    if (legend->obstacles) {
        const wf_pixel at = explain(out, cursor, "obstacle");
        fprintf(out, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"8\" " WF_STYLE_OBSTACLE "/>\n", at.x, at.y);
    }
}

static void explain_land(FILE *out, wf_pixel *cursor, const wf_legend *legend)
{
    static const char *const shades[] = {"#b1a38c", "#cec3ad", WF_INK_FLOOR};
    for (size_t i = 0; i < legend->terrain_count; i++)
        draw_swatch(out, &legend->terrains[i].colour, 1, explain(out, cursor, legend->terrains[i].meaning.text));
    if (legend->heights)
        draw_swatch(out, shades, WF_COUNT_OF(shades), explain(out, cursor, "low to high"));
    if (legend->cliffs)
        draw_stroke(out, "stroke=\"" WF_INK_CLIFF "\" stroke-width=\"2.5\"", explain(out, cursor, "cliff or wall"));
    if (legend->drops)
        draw_stroke(out, "stroke=\"" WF_INK_LEDGE "\" stroke-width=\"2.5\"", explain(out, cursor, "one-way ledge"));
}

void wf_legend_draw(wf_page *page, const wf_legend *legend, const wf_plan *plan)
{
    wf_pixel cursor = {WF_MARGIN + WF_SYMBOL_RADIUS, page->height + FIRST_ROW};
    fputs("<g class=\"key\">\n", page->out);
    wf_page_rule(page->out, page->height - 1.5);
    if (plan)
        explain_journey(page->out, &cursor, legend, plan);
    explain_land(page->out, &cursor, legend);
    fputs("</g>\n", page->out);
    page->height = cursor.y + FOOT;
}
