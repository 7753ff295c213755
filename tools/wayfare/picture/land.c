#include "tools/wayfare/picture/land.h"

#include <math.h>

#include "tools/wayfare/picture/legend.h"

enum { COLUMN, ROW, LENGTH, TERRAIN, HEIGHT }; /* the items of a run */
enum { AXIS = 2, CLOSED, BOTH_WAYS = 3 };      /* and of a cliff */
enum { HEIGHT_BANDS = 12 };

static double side_of(const wf_panel *panel)
{
    return json_number_value(json_object_get(panel->cells, "spacing")) * panel->scale;
}

static void begin_layer(FILE *out, const wf_panel *panel, const char *name)
{
    const wf_spot first = wf_spot_read(panel->zone, json_object_get(panel->cells, "first"));
    const wf_pixel centre = wf_panel_project(panel, &first);
    const double half = panel->cell_size * panel->scale / 2;
    wf_pen_begin_squares(out, name, (wf_pixel){centre.x - half, centre.y - half}, side_of(panel), 1);
}

/* Ends a path with the runs whose `item` is from `least` to under `most`. */
static void trace_runs(FILE *out, const json_t *runs, size_t item, double least, double most)
{
    double row = -1, end = 0, length = 0;
    fputs(" d=\"", out);
    for (size_t i = 0; i < json_array_size(runs); i++) {
        const json_t *run = json_array_get(runs, i);
        if (wf_number_in(run, item) < least || wf_number_in(run, item) >= most)
            continue;
        const double column = wf_number_in(run, COLUMN);
        const bool same_row = wf_number_in(run, ROW) == row;
        if (length > 0 && (!same_row || column > end)) {
            fprintf(out, "h%.0f", length);
            length = 0;
        }
        row = wf_number_in(run, ROW);
        if (length == 0)
            fprintf(out, same_row ? "m%.0f %.0f" : "\nM%.0f %.0f", same_row ? column - end : column,
                    same_row ? 0 : row);
        length += wf_number_in(run, LENGTH);
        end = column + wf_number_in(run, LENGTH);
    }
    if (length > 0)
        fprintf(out, "h%.0f", length);
    fputs("\"/>\n", out);
}

/* Quick ground is sandy, slow ground is greener and darker the slower it is, and impassable ground is red. */
static const char *ink_for(double weight)
{
    static const struct {
        double below;
        const char *ink;
    } inks[] = {{0.6, "#f2c66d"}, {1, "#f0d69c"}, {1.75, "#cfdca4"},    {2.5, "#adcb8c"},
                {4, "#86b586"},   {8, "#69a596"}, {INFINITY, "#5b8fa3"}};
    for (size_t i = 0; i < WF_COUNT_OF(inks); i++)
        if (weight < inks[i].below)
            return inks[i].ink;
    return "#c9776b";
}

static void draw_terrain(FILE *out, const wf_panel *panel, const json_t *terrain)
{
    const char *name = wf_text_at(terrain, "name");
    const json_t *own = json_object_get(panel->plan->terrains, name);
    const double id = json_number_value(json_object_get(terrain, "id"));
    const double weight =
        json_is_null(own) ? INFINITY : json_number_value(own ? own : json_object_get(terrain, "weight"));
    if (weight == 1)
        return;
    wf_swatch swatch = {ink_for(weight), {""}};
    (void)snprintf(swatch.meaning.text, sizeof swatch.meaning.text, "%.200s%s%.32s", wf_say_name(name).text,
                   isinf(weight) ? ", impassable" : " \u00D7", isinf(weight) ? "" : wf_say_number(weight, 3).text);
    wf_legend_add_terrain(panel->legend, &swatch);
    fprintf(out, "<path stroke=\"%s\"", swatch.colour);
    trace_runs(out, json_object_get(panel->cells, "runs"), TERRAIN, id, id + 1);
}

static void draw_heights(FILE *out, const wf_panel *panel)
{
    const json_t *runs = json_object_get(panel->cells, "runs");
    double low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < json_array_size(runs); i++) {
        low = fmin(low, wf_number_in(json_array_get(runs, i), HEIGHT));
        high = fmax(high, wf_number_in(json_array_get(runs, i), HEIGHT));
    }
    if (!(low < high))
        return;
    panel->legend->heights = true;
    begin_layer(out, panel, "heights");
    const double band = (high - low) / HEIGHT_BANDS;
    for (int i = 0; i < HEIGHT_BANDS - 1; i++) { /* the highest is not shaded */
        fprintf(out, "<path stroke=\"#40290f\" stroke-opacity=\"%.3f\"", 0.34 * (1 - i / (HEIGHT_BANDS - 1.0)));
        trace_runs(out, runs, HEIGHT, low + band * i, low + band * (i + 1));
    }
    fputs("</g>\n", out);
}

void wf_land_draw(FILE *out, const wf_panel *panel)
{
    const json_t *terrains = json_object_get(panel->cells, "terrains");
    begin_layer(out, panel, "terrain");
    for (size_t i = 0; i < json_array_size(terrains); i++)
        draw_terrain(out, panel, json_array_get(terrains, i));
    fputs("</g>\n", out);
    draw_heights(out, panel);
}

/* Returns whether there were any. */
static bool draw_edges(FILE *out, const wf_panel *panel, bool both_ways)
{
    const json_t *cliffs = json_object_get(panel->cells, "cliffs");
    const double side = side_of(panel);
    size_t count = 0;
    fprintf(out, "<path stroke=\"%s\" stroke-width=\"%.3g\" stroke-linecap=\"round\" d=\"",
            both_ways ? WF_INK_CLIFF : WF_INK_LEDGE, fmin(2.5, fmax(1, side / 2.5)) / side);
    for (size_t i = 0; i < json_array_size(cliffs); i++) {
        const json_t *cliff = json_array_get(cliffs, i);
        if ((wf_number_in(cliff, CLOSED) == BOTH_WAYS) != both_ways)
            continue;
        const bool along_x = wf_number_in(cliff, AXIS) == 0;
        fprintf(out, "%sM%g %g%s", count++ % 8 ? "" : "\n", wf_number_in(cliff, COLUMN) + along_x,
                wf_number_in(cliff, ROW) + (along_x ? -0.5 : 0.5), along_x ? "v1" : "h1");
    }
    fputs("\"/>\n", out);
    return count > 0;
}

void wf_land_draw_cliffs(FILE *out, const wf_panel *panel)
{
    begin_layer(out, panel, "cliffs");
    panel->legend->drops |= draw_edges(out, panel, false);
    panel->legend->cliffs |= draw_edges(out, panel, true);
    fputs("</g>\n", out);
}
