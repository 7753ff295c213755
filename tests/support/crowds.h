/* Crowds with no world, and the hard rule by plain geometry. Lengths are in cells, and cell (x, y) spans x to x + 1.
 * Whatever goes wrong fails the running test. */
#ifndef WF_TESTS_CROWDS_H
#define WF_TESTS_CROWDS_H

#include "crowd/roster.h"

enum { WF_TEST_MOST_BLOCKS = 64 };

typedef struct wf_test_crowd {
    wf_crowd *crowd;
    uint8_t *floor;
    wf_unit *before; /* the last tick */
    struct wf_test_block {
        uint32_t id; /* 0 once it is dropped */
        wf_crowd_obstacle shape;
    } blocks[WF_TEST_MOST_BLOCKS];
    uint32_t block_count;
} wf_test_crowd;

wf_vector wf_test_vector(double x, double y);

/* Each row of the picture ends in a newline, and '#' is a wall. With none, the floor is open and as large as `def`
 * says. Whatever else is 0 in `def` gets a default. */
wf_test_crowd wf_test_crowd_make(const char *picture, wf_crowd_def def);
void wf_test_crowd_free(wf_test_crowd *test);

/* Returns the slot. `speed` is in cells a second. */
uint32_t wf_test_crowd_add(wf_test_crowd *test, double x, double y, double radius, double speed);

/* As wf_crowd_raise and wf_crowd_drop, so that the checks know of the block. The first gives 0 if it is refused. */
uint32_t wf_test_crowd_raise(wf_test_crowd *test, wf_crowd_obstacle shape);
void wf_test_crowd_drop(wf_test_crowd *test, uint32_t id);

/* No unit overlaps terrain or a unit that it heeds. */
void wf_test_crowd_check(wf_test_crowd *test);
/* One tick, through all of which that holds, and in which no unit goes too fast. */
void wf_test_crowd_step(wf_test_crowd *test);

#endif
