/* How much of each square of a grid is floor, so that a map seen from afar keeps its narrow ways. */
#ifndef WF_OPS_COVER_H
#define WF_OPS_COVER_H

#include "service/ops/call.h"

typedef struct wf_squares {
    const char *zone;
    double first[2]; /* the centre of the first square's first cell */
    double cell_size;
    uint32_t count[2];
    uint32_t side; /* in cells */
} wf_squares;

/* A list with a text for each row, and in that a hexadecimal digit for each square. */
wf_status wf_pack_cover(wf_call *call, const wf_squares *squares);

#endif
