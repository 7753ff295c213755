/* Random barriers, most of them polygons, and plain geometry to judge them by. */
#ifndef WF_TESTS_POLYGONS_H
#define WF_TESTS_POLYGONS_H

#include "core/barrier.h"
#include "tests/support/dice.h"

typedef struct wf_test_corners {
    double pairs[2 * WF_BARRIER_MAX_CORNERS];
} wf_test_corners;

/* From `low` up to `high`. */
double wf_test_between(wf_dice *dice, double low, double high);

/* At all heights, within about `size` of `middle`. A polygon's corners are kept in `room`. */
wf_barrier wf_test_barrier(wf_dice *dice, wf_point middle, double size, wf_test_corners *room);

/* How far outside the barrier a point lies, seen from above; negative inside. */
double wf_test_gap(const wf_barrier *barrier, wf_point at);

#endif
