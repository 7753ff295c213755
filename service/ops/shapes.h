/* Circles, boxes and polygons on the ground, as requests give them. */
#ifndef WF_OPS_SHAPES_H
#define WF_OPS_SHAPES_H

#include "service/ops/call.h"
#include "service/ops/wording.h"

/* A shape as it was written. What three coordinates mean is not known until its zone is. */
typedef struct wf_shape {
    const char *zone;
    wf_position centre; /* without a name */
    const double *rect, *heights;
    const double *corners;
    size_t corner_count;
    double radius;
} wf_shape;
#define WF_SHAPE_INIT ((wf_shape){.radius = WF_UNSET})

wf_reader wf_read_height_span; /* const double *: low, then high */
wf_reader wf_read_polygon;     /* wf_shape: its corners */

/* For any map that holds a shape among keys of its own. */
/* clang-format off */
#define WF_SHAPE_KEYS(shape) \
    WF_OPTIONAL("zone", wf_read_name, &(shape).zone), \
    WF_OPTIONAL("at", wf_read_coordinates, &(shape).centre), \
    WF_OPTIONAL("radius", wf_read_amount, &(shape).radius), \
    WF_OPTIONAL("rect", wf_read_rect, &(shape).rect), \
    WF_OPTIONAL("polygon", wf_read_polygon, &(shape)), \
    WF_OPTIONAL("heights", wf_read_height_span, &(shape).heights)
/* clang-format on */

/* Whether the keys read from this map make one shape. */
wf_status wf_shape_check(const wf_field *map, const wf_shape *shape);

/* A checked shape, at every height, with its centre given in ground axes. */
void wf_shape_outline(const wf_shape *shape, wf_point centre, wf_outline *obstacle);

/* Puts a checked shape into ground axes. It needs its zone only if its centre has three coordinates. */
wf_status wf_shape_place(const wf_call *call, const wf_shape *shape, wf_outline *obstacle);

typedef struct wf_shape_list {
    const wf_shape *items;
    size_t count;
} wf_shape_list;

wf_reader wf_read_shapes; /* wf_shape_list */

/* Fills in the options' obstacles. Shapes without a zone are in that of `start`. */
wf_status wf_shapes_to_obstacles(const wf_call *call, const wf_shape_list *shapes, const wf_position *start,
                                 wf_route_options *options);

#endif
