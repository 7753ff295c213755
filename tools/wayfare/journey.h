/* The reply to a route or a chain, read once for the itinerary and the picture. */
#ifndef WF_TOOLS_JOURNEY_H
#define WF_TOOLS_JOURNEY_H

#include <jansson.h>

#include "core/array.h"
#include "tools/wayfare/words.h"
#include "wayfare.h"

typedef struct wf_spot {
    const char *zone;
    double at[3];
    size_t axes;
} wf_spot;

typedef struct wf_step {
    size_t link; /* counts the journey's links from 1; 0 for a walk */
    wf_spot from, to;
    double cost;
    double length;                  /* walks only */
    const json_t *points;           /* walks only */
    const char *name, *kind, *data; /* links only */
    int64_t price;                  /* links only */
} wf_step;

/* Borrows from the reply. Free `steps`, also after a failure. */
typedef struct wf_journey {
    const char *from, *to; /* as the user typed them */
    WF_ARRAY(wf_step) steps;
    size_t links;
    double cost, walked;
    int64_t price;
} wf_journey;

wf_status wf_journey_read(wf_journey *journey, const json_t *reply, wf_error *error);

/* Such as "2 min 14 s, 3 links, 412 on foot, price 200". */
wf_words wf_journey_summary(const wf_journey *journey, const char *separator);

/* Reads [x, y] or [x, y, z]. Anything else has no axes. */
wf_spot wf_spot_read(const char *zone, const json_t *point);

/* Reads a map of `zone` and `at`. */
wf_spot wf_position_read(const json_t *position);

/* On stdout. `with_points` lists each walk's points under it. */
void wf_print_itinerary(const wf_journey *journey, bool with_points);

#endif
