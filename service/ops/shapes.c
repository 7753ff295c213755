#include "service/ops/shapes.h"

#include "core/ground.h"

wf_status wf_read_height_span(const wf_field *field, void *into)
{
    double *heights = wf_scratch_take(field->scratch, 2 * sizeof *heights);
    if (!heights)
        return wf_fail_memory(field->error);
    WF_TRY(wf_read_numbers(field, 2, 2, "[low, high]", heights));
    if (heights[0] > heights[1])
        return wf_field_fail(field, "must be [low, high], but %g is above %g", heights[0], heights[1]);
    *(const double **)into = heights;
    return WF_OK;
}

static wf_status read_polygon_corner(const wf_field *field, void *into)
{
    return wf_read_numbers(field, 2, 2, "two coordinates along the ground axes", into);
}

wf_status wf_read_polygon(const wf_field *field, void *into)
{
    wf_shape *shape = into;
    void *corners;
    WF_TRY(wf_read_items(field, read_polygon_corner, 2 * sizeof(double), &corners, &shape->corner_count));
    shape->corners = corners;
    return shape->corner_count >= 3 ? WF_OK : wf_field_fail(field, "must have at least 3 corners");
}

wf_status wf_shape_check(const wf_field *map, const wf_shape *shape)
{
    const int given = (shape->rect != NULL) + (shape->centre.axes > 0) + (shape->corners != NULL);
    if (given != 1)
        return wf_field_fail(map, "needs \"at\" and \"radius\" for a circle, \"rect\" for a box, or \"polygon\"%s",
                             given ? ", but only one of them" : "");
    if (shape->centre.axes && shape->radius < 0)
        return wf_field_fail(map, "needs the key \"radius\"");
    return WF_OK;
}

static wf_status read_shape(const wf_field *field, void *into)
{
    wf_shape *shape = into;
    *shape = WF_SHAPE_INIT;
    const wf_key keys[] = {WF_SHAPE_KEYS(*shape)};
    WF_TRY(wf_read_map(field, WF_KEYS(keys)));
    return wf_shape_check(field, shape);
}

wf_status wf_read_shapes(const wf_field *field, void *into)
{
    wf_shape_list *shapes = into;
    void *items;
    WF_TRY(wf_read_items(field, read_shape, sizeof *shapes->items, &items, &shapes->count));
    shapes->items = items;
    return WF_OK;
}

void wf_shape_outline(const wf_shape *shape, wf_point centre, wf_outline *obstacle)
{
    *obstacle = (wf_outline)WF_OUTLINE_INIT;
    obstacle->zone = shape->zone;
    obstacle->radius = shape->radius > 0 ? shape->radius : 0;
    obstacle->corners = shape->corners;
    obstacle->corner_count = shape->corner_count;
    const double point[4] = {centre.x, centre.y, centre.x, centre.y}, *rect = shape->rect ? shape->rect : point;
    memcpy(obstacle->min, rect, sizeof obstacle->min);
    memcpy(obstacle->max, rect + 2, sizeof obstacle->max);
}

/* A unit stands on one storey, though its position may be given well above its feet. */
static wf_status stand_on_floor(const wf_call *call, const wf_shape *shape, wf_point *centre, wf_outline *obstacle)
{
    wf_zone_info zone = WF_ZONE_INFO_INIT;
    WF_TRY(wf_zone_get_info(call->world, shape->zone, &zone, call->error));
    *centre = wf_to_ground_axes(shape->centre.at, zone.up);
    if (zone.cell_size > 0 || zone.axes < 3)
        return WF_OK;
    wf_floor_point feet = WF_FLOOR_POINT_INIT;
    const wf_position position = {shape->zone, 3, shape->centre.at};
    const double height = wf_locate(call->planner, &position, NULL, &feet, NULL) == WF_OK ? feet.height : centre->z;
    obstacle->low = height - shape->radius;
    obstacle->high = height + shape->radius;
    return WF_OK;
}

wf_status wf_shape_place(const wf_call *call, const wf_shape *shape, wf_outline *obstacle)
{
    wf_point centre = shape->centre.at;
    wf_outline storey = WF_OUTLINE_INIT;
    if (shape->centre.axes == 3)
        WF_TRY(stand_on_floor(call, shape, &centre, &storey));
    wf_shape_outline(shape, centre, obstacle);
    obstacle->low = shape->heights ? shape->heights[0] : storey.low;
    obstacle->high = shape->heights ? shape->heights[1] : storey.high;
    return WF_OK;
}

static wf_status find_zone(const wf_call *call, const wf_position *position, double snap, const char **zone)
{
    wf_floor_point found = WF_FLOOR_POINT_INIT;
    wf_surface_options options = WF_SURFACE_OPTIONS_INIT;
    options.snap = snap;
    if (position->axes == 0)
        WF_TRY(wf_locate(call->planner, position, &options, &found, call->error));
    *zone = position->axes ? position->name : found.position.name;
    return WF_OK;
}

wf_status wf_shapes_to_obstacles(const wf_call *call, const wf_shape_list *shapes, const wf_position *start,
                                 wf_route_options *options)
{
    if (shapes->count == 0)
        return WF_OK;
    wf_outline *obstacles = wf_scratch_take(call->scratch, shapes->count * sizeof *obstacles);
    if (!obstacles)
        return wf_fail_memory(call->error);
    for (size_t i = 0; i < shapes->count; i++) {
        wf_shape shape = shapes->items[i];
        if (!shape.zone && shape.centre.axes == 3)
            WF_TRY(find_zone(call, start, options->snap, &shape.zone));
        WF_TRY(wf_shape_place(call, &shape, &obstacles[i]));
        obstacles[i].zone = shapes->items[i].zone; /* the library refuses a default where there are several starts */
    }
    options->obstacles = obstacles;
    options->obstacle_count = shapes->count;
    return WF_OK;
}
