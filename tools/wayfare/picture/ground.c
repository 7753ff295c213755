#include "tools/wayfare/picture/ground.h"

#include <math.h>

#include "tools/wayfare/picture/land.h"
#include "tools/wayfare/picture/overlay.h"
#include "tools/wayfare/picture/pen.h"
#include "tools/wayfare/picture/relief.h"

bool wf_panel_is_clockwise(const wf_panel *panel, const json_t *polygon)
{
    double area = 0;
    for (size_t i = 0, count = json_array_size(polygon); i < count; i++) {
        wf_pixel a = wf_panel_project_nth(panel, polygon, i), b = wf_panel_project_nth(panel, polygon, (i + 1) % count);
        area += a.x * b.y - b.x * a.y;
    }
    return area > 0;
}

/* The pieces are one path, all wound one way, so shared edges cancel. A thin stroke
 * closes the seams that some viewers leave even so, and a wide one underneath shows only as the rim. */
static void define_floor(FILE *out, const wf_panel *panel)
{
    const json_t *polygons = json_object_get(panel->floor, "polygons");
    fprintf(out, "<defs><path id=\"floor%zu\" d=\"", panel->number);
    for (size_t i = 0; i < json_array_size(polygons); i++) {
        const json_t *polygon = json_array_get(polygons, i);
        wf_panel_trace(out, panel, polygon, !wf_panel_is_clockwise(panel, polygon));
        fputs(i % 8 == 7 ? "z\n" : "z", out);
    }
    fputs("\"/></defs>\n", out);
}

static void draw_floor(FILE *out, const wf_panel *panel)
{
    const size_t number = panel->twin ? panel->twin : panel->number;
    if (!panel->twin)
        define_floor(out, panel);
    fprintf(out, "<use xlink:href=\"#floor%zu\" fill=\"none\" stroke=\"" WF_INK_RIM "\" stroke-width=\"3\"/>\n",
            number);
    fprintf(out,
            "<use xlink:href=\"#floor%zu\" fill=\"" WF_INK_FLOOR "\" stroke=\"" WF_INK_FLOOR
            "\" stroke-width=\"0.4\"/>\n",
            number);
}

/* Dots that shrink as they crowd. */
static void draw_waypoints(FILE *out, const wf_panel *panel)
{
    const json_t *pieces = json_object_get(panel->floor, "polygons");
    const size_t count = json_array_size(pieces);
    const double spacing = sqrt(panel->width * panel->height / (double)(count + 1));
    fprintf(out, "<path class=\"waypoints\" stroke=\"" WF_INK_FLOOR "\" stroke-width=\"%.1f\" d=\"",
            fmin(7, fmax(1.2, spacing / 6)));
    for (size_t i = 0; i < count; i++) {
        const wf_pixel at = wf_panel_project_nth(panel, json_array_get(pieces, i), 0);
        fprintf(out, "M%.1f %.1fh0.1%s", at.x, at.y, i % 8 == 7 ? "\n" : "");
    }
    fputs("\"/>\n", out);
}

/* A panel with a twin refers to the twin's. */
static void draw_layer(FILE *out, const wf_panel *panel, const char *name, void (*draw)(FILE *, const wf_panel *))
{
    if (panel->twin) {
        fprintf(out, "<use xlink:href=\"#%s%zu\"/>\n", name, panel->twin);
        return;
    }
    fprintf(out, "<g id=\"%s%zu\">\n", name, panel->number);
    draw(out, panel);
    fputs("</g>\n", out);
}

wf_status wf_ground_draw(FILE *out, const wf_panel *panel, const wf_storeys *storeys, const wf_journey *journey,
                         wf_error *error)
{
    if (panel->graph)
        draw_waypoints(out, panel);
    else if (panel->flat)
        draw_floor(out, panel);
    else
        wf_relief_draw_floor(out, panel, storeys);
    if (panel->cells)
        draw_layer(out, panel, "land", wf_land_draw);
    WF_TRY(wf_overlay_draw_search(out, panel, journey, error));
    if (panel->cells)
        draw_layer(out, panel, "cliffs", wf_land_draw_cliffs);
    wf_overlay_draw_obstacles(out, panel);
    return WF_OK;
}
