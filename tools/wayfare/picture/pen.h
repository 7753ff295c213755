/* The picture's colours, lettering and symbols. */
#ifndef WF_TOOLS_PICTURE_PEN_H
#define WF_TOOLS_PICTURE_PEN_H

#include "tools/wayfare/picture/panel.h"

#define WF_INK_PAGE "#fbf9f4"
#define WF_INK_TEXT "#1e2a35"
#define WF_INK_FAINT "#66737f"
#define WF_INK_BLOCKED "#2b3d4c"
#define WF_INK_RIM "#5c7482"
#define WF_INK_FLOOR "#ece4cf"
#define WF_INK_WALK "#e4502e"
#define WF_INK_LINK "#1f6fd0"
#define WF_INK_ROAD "#f0b429"
#define WF_INK_STOP "#8048c7"
#define WF_INK_START "#1d9a5b"
#define WF_INK_OFFENCE "#d0104c"
#define WF_INK_CLIFF "#4a2c12"
#define WF_INK_LEDGE "#c07a16"

#define WF_STYLE_OBSTACLE "fill=\"#8c1d40\" fill-opacity=\"0.6\" stroke=\"#8c1d40\" stroke-width=\"1.5\""
#define WF_STYLE_BLOCK "fill=\"#6b4a2f\" fill-opacity=\"0.85\" stroke=\"#c07a16\" stroke-width=\"1.5\""
#define WF_STYLE_HALO "fill=\"none\" stroke=\"#fff\" stroke-width=\"5.5\" stroke-opacity=\"0.8\""
#define WF_STYLE_WALK "fill=\"none\" stroke=\"" WF_INK_WALK "\" stroke-width=\"3\""
#define WF_STYLE_ROAD "fill=\"none\" stroke=\"" WF_INK_ROAD "\" stroke-width=\"8.5\""
#define WF_STYLE_UNDER WF_STYLE_WALK " stroke-dasharray=\"0.1 6\""

typedef struct wf_lettering {
    double size;
    const char *colour;
    const char *anchor; /* "start", "middle" or "end" */
    bool bold;
} wf_lettering;

/* Any text at all, as XML character data. */
void wf_pen_escape(FILE *out, const char *text);

/* An estimate on the generous side, since the viewer picks the font. */
double wf_pen_measure(const wf_lettering *lettering, const char *text);

/* One line on the baseline at `at`, ending in an ellipsis if it is wider than `room`. */
void wf_pen_write(FILE *out, const wf_lettering *lettering, wf_pixel at, double room, const char *text);

/* Opens a group in which the stroke "M column row h count" fills that many squares. `corner` is the first's top left.
 */
void wf_pen_begin_squares(FILE *out, const char *name, wf_pixel corner, double side, double opacity);

typedef enum wf_symbol {
    WF_SYMBOL_START,
    WF_SYMBOL_GOAL,
    WF_SYMBOL_STOP,
    WF_SYMBOL_SHORT,
    WF_SYMBOL_DEPARTURE,
    WF_SYMBOL_ARRIVAL,
    WF_SYMBOL_PUT_BACK,
    WF_SYMBOL_OFFENCE
} wf_symbol;

enum { WF_SYMBOL_RADIUS = 10 };

/* `number` counts from 1 the links, for a departure or an arrival, or the stops, which are lettered. */
void wf_pen_symbol(FILE *out, wf_symbol symbol, size_t number, wf_pixel at);

#endif
