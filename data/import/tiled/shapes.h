/* Objects' outlines, and the cells that they cover. */
#ifndef WF_IMPORT_TILED_SHAPES_H
#define WF_IMPORT_TILED_SHAPES_H

#include "data/import/tiled/document.h"

typedef struct wf_tiled_pair {
    double x, y;
} wf_tiled_pair;

/* Takes (x, y) to origin + x across + y down. */
typedef struct wf_tiled_frame {
    wf_tiled_pair origin, across, down;
} wf_tiled_frame;

typedef enum wf_tiled_form { WF_TILED_RECTANGLE, WF_TILED_POLYGON, WF_TILED_LINE, WF_TILED_POINT } wf_tiled_form;

typedef struct wf_tiled_shape {
    wf_tiled_form form;
    wf_tiled_pair *corners;
    size_t count;
    wf_tiled_frame frame; /* from the corners to the pixels of the object's layer or tile */
    const struct wf_tiled_shape *next;
} wf_tiled_shape;

enum { WF_TILED_BLOCKED = 1, WF_TILED_PAINTED = 2 };

/* The map's cells. Its units are tiles, and tile (x, y) reaches from there to (x + 1, y + 1). */
typedef struct wf_tiled_canvas {
    wf_tiled_reading *reading;
    int32_t first_x, first_y, width, height;
    uint8_t *cells;
    WF_ARRAY(wf_tiled_pair) corners; /* scratch */
    WF_ARRAY(double) crossings;      /* likewise */
} wf_tiled_canvas;

/* First `inner`, then `outer`. */
wf_tiled_frame wf_tiled_within(wf_tiled_frame outer, wf_tiled_frame inner);

static inline wf_tiled_frame wf_tiled_shift(double x, double y)
{
    return (wf_tiled_frame){{x, y}, {1, 0}, {0, 1}};
}

static inline wf_tiled_frame wf_tiled_scale(double x, double y)
{
    return (wf_tiled_frame){{0, 0}, {x, 0}, {0, y}};
}

/* An object's position and rotation. */
wf_tiled_frame wf_tiled_pose(wf_tiled_reading *reading, const wf_tiled_node *object);

/* The outline of an object that is no tile; NULL after failing. */
wf_tiled_shape *wf_tiled_shape_of(wf_tiled_reading *reading, const wf_tiled_node *object);

/* The square from (0, 0) to (1, 1). */
const wf_tiled_shape *wf_tiled_unit_square(void);

/* Blocks each cell that the shape overlaps. `frame` leads on from the shape's own to tiles; `at` is blamed. */
bool wf_tiled_block(wf_tiled_canvas *canvas, const wf_tiled_node *at, const wf_tiled_shape *shape,
                    wf_tiled_frame frame);

/* Gives a mark the tiles of the shape's bounds. */
bool wf_tiled_bound(wf_tiled_canvas *canvas, const wf_tiled_node *at, const wf_tiled_shape *shape, wf_tiled_frame frame,
                    wf_tiled_mark *mark);

void wf_tiled_canvas_free(wf_tiled_canvas *canvas);

#endif
