/* Finds things by where they lie: the ground is cut into squares, each with a list of what may touch it. */
#ifndef WF_DATA_IMPORT_BAKE_BINS_H
#define WF_DATA_IMPORT_BAKE_BINS_H

#include <math.h>

#include "core/ground.h"

typedef struct wf_box {
    wf_point min, max;
} wf_box;

#define WF_EMPTY_BOX ((wf_box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

static inline void wf_box_include(wf_box *box, wf_point at)
{
    box->min = (wf_point){fmin(box->min.x, at.x), fmin(box->min.y, at.y), fmin(box->min.z, at.z)};
    box->max = (wf_point){fmax(box->max.x, at.x), fmax(box->max.y, at.y), fmax(box->max.z, at.z)};
}

static inline wf_box wf_box_around(wf_point at, double reach)
{
    return (wf_box){{at.x - reach, at.y - reach, at.z - reach}, {at.x + reach, at.y + reach, at.z + reach}};
}

typedef struct wf_bins {
    wf_point origin;
    double side;
    uint32_t columns, rows;
    uint32_t *first, *items;
} wf_bins;

typedef wf_box wf_box_fn(const void *context, uint32_t item);

/* The caller keeps `bounds` to a sane number of squares. WF_TOO_LARGE if the lists would be absurdly long. Free the
 * bins either way. */
wf_status wf_bins_fill(wf_bins *bins, wf_box bounds, double side, uint32_t count, wf_box_fn *box_of,
                       const void *context);
void wf_bins_free(wf_bins *bins);

typedef struct wf_bin {
    const uint32_t *items;
    uint32_t count;
} wf_bin;

/* What may lie over or under a point. */
wf_bin wf_bins_at(const wf_bins *bins, wf_point at);

/* Replaces `found` with what may lie over or under a box, in order and once each. False when memory runs out. */
bool wf_bins_gather(const wf_bins *bins, wf_box box, wf_ids *found);

#endif
