/* A small drawn world, and tracks that are written out sample by sample and judged in it. */
#ifndef WF_TESTS_COURT_H
#define WF_TESTS_COURT_H

#include "tests/support/keep.h"

typedef struct wf_courtroom {
    void *folder;
    wf_world *world;
    wf_planner *planner;
    wf_verify_options options;
    wf_traveller traveller;
    wf_sample samples[20000];
    size_t count;
    const wf_verdict *verdict;
} wf_courtroom;

extern wf_courtroom wf_court;

/* Fixtures: the first two for a group, and the last before each test. */
int wf_open_court(void **state);
int wf_close_court(void **state);
int wf_clear_court(void **state);

/* Opens it on another world, of these names and texts. */
int wf_open_court_of(const char *const files[][2], size_t count);

/* Lays terrain 7 on these cells, by edits to the open world. */
void wf_lay_mud(const char *zone, int left, int right, int top, int bottom);

/* Each adds a sample to the track. */
wf_sample *wf_sighted(double time, const char *zone, double x, double y);
void wf_sighted_indoors(double time, double x, double height, double z);

/* Such as "too_fast 3", or "valid". It checks that a sample at a time gives the same, and begins a new track. */
const char *wf_court_ruling(void);

#define wf_expect_ruling(text, ...) assert_string_equal(((void)(__VA_ARGS__), wf_court_ruling()), text)

#endif
