/* Cropping. Zones come in any unit of length, so every rule here is a ratio or a count. */
#include "tools/wayfare/picture/panel.h"

#include <math.h>
#include <string.h>

#include "tools/wayfare/question.h"

enum {
    WALK_MARGIN = 30,    /* pixels between the walk and the panel's edge: room for a mark */
    MAP_MARGIN = 14,     /* the same for a map shown whole */
    ENOUGH_PIECES = 120, /* with fewer pieces of floor in view, nobody could tell where it is */
    MOST_SAMPLES = 512,  /* of a grid's terrain and heights, along each side */
};
static const double CLOSEST_ZOOM = 256; /* compared with the whole map */
static const double LEAST_ZOOM = 2;     /* a crop that gains less is not worth losing the rest for */

typedef struct box {
    double low[2], high[2];
} box;

static const box EMPTY = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};

bool wf_panel_holds(const wf_panel *panel, const wf_spot *spot)
{
    return strcmp(panel->zone, spot->zone) == 0;
}

wf_pixel wf_panel_project(const wf_panel *panel, const wf_spot *spot)
{
    double x = (spot->at[panel->across] - panel->centre[0]) * panel->scale;
    double y = (spot->at[panel->down] - panel->centre[1]) * panel->scale;
    return (wf_pixel){panel->width / 2 + x, panel->height / 2 + (panel->flipped ? -y : y)};
}

static void include(box *bounds, const wf_panel *panel, wf_spot spot)
{
    if (!wf_panel_holds(panel, &spot))
        return;
    const double ground[2] = {spot.at[panel->across], spot.at[panel->down]};
    for (int axis = 0; axis < 2; axis++) {
        bounds->low[axis] = fmin(bounds->low[axis], ground[axis]);
        bounds->high[axis] = fmax(bounds->high[axis], ground[axis]);
    }
}

static box journey_bounds(const wf_panel *panel, const wf_journey *journey)
{
    box bounds = EMPTY;
    if (panel->plan->goal.spot.axes)
        include(&bounds, panel, panel->plan->goal.spot);
    for (size_t i = 0; i < journey->steps.count; i++) {
        const wf_step *step = &journey->steps.items[i];
        include(&bounds, panel, step->from);
        include(&bounds, panel, step->to);
        for (size_t k = 0; wf_panel_holds(panel, &step->from) && k < json_array_size(step->points); k++)
            include(&bounds, panel, wf_spot_read(panel->zone, json_array_get(step->points, k)));
        for (const wf_ground_point *cell = step->searched.items;
             cell && cell < step->searched.items + step->searched.count; cell++)
            include(&bounds, panel, (wf_spot){step->from.zone, {cell->x, cell->y, 0}, 2});
    }
    return bounds;
}

/* Infinite for a single point. */
static double scale_to_fit(const wf_panel *panel, const box *bounds, double margin)
{
    return fmin((panel->width - 2 * margin) / (bounds->high[0] - bounds->low[0]),
                (panel->height - 2 * margin) / (bounds->high[1] - bounds->low[1]));
}

/* Centres on the walk, as far as that wastes no room beyond the map's edge. Returns what is then in view. */
static box aim(wf_panel *panel, const box *walk, const box *map)
{
    box view;
    for (int axis = 0; axis < 2; axis++) {
        double half = (axis ? panel->height : panel->width) / 2 / panel->scale;
        double inset = half - MAP_MARGIN / panel->scale;
        double least = map->low[axis] + inset, most = map->high[axis] - inset;
        double wanted = (walk->low[axis] + walk->high[axis]) / 2;
        panel->centre[axis] = least > most ? (least + most) / 2 : fmin(fmax(wanted, least), most);
        view.low[axis] = panel->centre[axis] - half;
        view.high[axis] = panel->centre[axis] + half;
    }
    return view;
}

static wf_status fetch_floor(wf_panel *panel, const box *view, wf_endpoint *endpoint, wf_error *error)
{
    json_decref(panel->floor);
    panel->floor = NULL;
    json_t *request = json_pack("{ss ss s[ffff]}", "op", "floor", "zone", panel->zone, "rect", view->low[0],
                                view->low[1], view->high[0], view->high[1]);
    if (!request)
        return wf_fail(error, WF_INTERNAL, "cannot frame zone %s", wf_say_name(panel->zone).text);
    wf_status status = wf_endpoint_ask(endpoint, request, &panel->floor, error);
    json_decref(request);
    WF_TRY(status);
    const char *failure = wf_reply_failure(panel->floor);
    if (failure)
        return wf_fail(error, strcmp(failure, "too_large") == 0 ? WF_TOO_LARGE : WF_INTERNAL, "%s",
                       wf_reply_message(panel->floor));
    return WF_OK;
}

/* Waypoints stand on the very edge of their zone's box, and may all be in one line or be only one. */
static void pad(box *map)
{
    const double extent = fmax(map->high[0] - map->low[0], map->high[1] - map->low[1]);
    const double margin = extent > 0 ? extent / 12 : 1;
    for (int axis = 0; axis < 2; axis++) {
        map->low[axis] -= margin;
        map->high[axis] += margin;
    }
}

/* A grid or a flat map is drawn as its file is, rows downward. A 3D one is seen from above, with right-handed axes. */
static wf_status learn_zone(wf_panel *panel, box *map, wf_endpoint *endpoint, wf_error *error)
{
    WF_TRY(fetch_floor(panel, &(box){{0, 0}, {0, 0}}, endpoint, error));
    panel->cell_size = json_number_value(json_object_get(panel->floor, "cell_size"));
    panel->flat = panel->cell_size > 0 || json_integer_value(json_object_get(panel->floor, "axes")) != 3;
    json_int_t up = panel->flat ? 2 : json_integer_value(json_object_get(panel->floor, "up"));
    panel->across = up == 0 ? 1 : 0;
    panel->down = up == 2 ? 1 : 2;
    panel->flipped = !panel->flat && up != 1;
    *map = EMPTY;
    include(map, panel, wf_spot_read(panel->zone, json_object_get(panel->floor, "min")));
    include(map, panel, wf_spot_read(panel->zone, json_object_get(panel->floor, "max")));
    panel->graph = strcmp(wf_text_at(panel->floor, "kind"), "graph") == 0;
    panel->flat |= panel->graph;
    if (panel->graph)
        pad(map);
    return WF_OK;
}

static wf_status zoom_out_to_landmarks(wf_panel *panel, const box *walk, const box *map, wf_endpoint *endpoint,
                                       wf_error *error)
{
    double whole = scale_to_fit(panel, map, MAP_MARGIN);
    if (!isfinite(whole) || whole <= 0)
        return wf_fail(error, WF_INTERNAL, "zone %s has no extent", wf_say_name(panel->zone).text);
    panel->scale = fmin(scale_to_fit(panel, walk, WALK_MARGIN), whole * CLOSEST_ZOOM);
    for (;;) {
        bool is_whole = panel->scale < whole * LEAST_ZOOM;
        if (is_whole)
            panel->scale = whole;
        box view = aim(panel, walk, map);
        WF_TRY(fetch_floor(panel, &view, endpoint, error));
        if (is_whole || panel->close_up || json_array_size(json_object_get(panel->floor, "polygons")) >= ENOUGH_PIECES)
            return WF_OK;
        panel->scale /= 1.5;
    }
}

static wf_status fetch_cells(wf_panel *panel, wf_endpoint *endpoint, wf_error *error)
{
    if (!(panel->cell_size > 0))
        return WF_OK;
    const double x = panel->width / 2 / panel->scale, y = panel->height / 2 / panel->scale;
    json_t *request =
        json_pack("{ss ss s[ffff] si}", "op", "cells", "zone", panel->zone, "rect", panel->centre[0] - x,
                  panel->centre[1] - y, panel->centre[0] + x, panel->centre[1] + y, "samples", MOST_SAMPLES);
    const wf_status status = request ? wf_endpoint_ask(endpoint, request, &panel->cells, error) : wf_fail_memory(error);
    json_decref(request);
    WF_TRY(status);
    if (wf_reply_failure(panel->cells))
        return wf_fail(error, WF_INTERNAL, "%s", wf_reply_message(panel->cells));
    if (!json_array_size(json_object_get(panel->cells, "terrains")) &&
        !json_array_size(json_object_get(panel->cells, "cliffs")) &&
        json_integer_value(json_object_get(panel->floor, "axes")) != 3) {
        json_decref(panel->cells);
        panel->cells = NULL;
    }
    return WF_OK;
}

void wf_panel_release(wf_panel *panel)
{
    json_decref(panel->floor);
    json_decref(panel->cells);
    panel->floor = panel->cells = NULL;
}

wf_status wf_panel_frame(wf_panel *panel, const wf_journey *journey, wf_endpoint *endpoint, wf_error *error)
{
    box map;
    WF_TRY(learn_zone(panel, &map, endpoint, error));
    if (panel->plan->goal.spot.axes) /* it may be off the map */
        include(&map, panel, panel->plan->goal.spot);
    box walk = journey_bounds(panel, journey);
    wf_status status = zoom_out_to_landmarks(panel, &walk, &map, endpoint, error);
    if (status != WF_TOO_LARGE)
        return status == WF_OK ? fetch_cells(panel, endpoint, error) : status;
    wf_cli_warn("zone %s is drawn without its floor: %s", wf_say_name(panel->zone).text,
                wf_reply_message(panel->floor));
    wf_panel_release(panel);
    return WF_OK;
}
