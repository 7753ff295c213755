/* A small living world with a clock of its own. Whatever goes wrong fails the running test.
 *
 * yard, 9 by 3, has a wall at x = 4 with a gap at y = 2, and the places west (0,0) and east (8,0). The link stairs
 * leads from east to crypt1, and door from there to crypt2, which has the place tomb and the link exit back to west. */
#ifndef WF_TESTS_KEEP_H
#define WF_TESTS_KEEP_H

#include "api/stored/live.h"
#include "tests/support/files.h"

typedef struct wf_keep {
    void *folder;
    wf_test_path source, file;
    wf_live *live;
    atomic_int seconds, warnings;
    wf_error error; /* of the last edit */
    wf_outline outlines[16];
    size_t outline_count;
    char listing[1024];
} wf_keep;

/* A cmocka set-up and its tear-down. */
int wf_keep_begin(void **state);
int wf_keep_end(void **state);
#define wf_test_in_keep(test) cmocka_unit_test_setup_teardown(test, wf_keep_begin, wf_keep_end)

/* Closes it, lets the seconds pass, and opens it again. */
void wf_keep_restart(wf_keep *keep, int seconds);
void wf_keep_pass(wf_keep *keep, int seconds);
/* However small the zone. Only before the first edit. */
void wf_keep_carve_everywhere(wf_keep *keep);

wf_change wf_keep_change(wf_change_type type, const char *name);
/* Its outline lasts until sixteen more have been made. */
wf_change wf_keep_cell(wf_keep *keep, wf_change_type type, const char *name, const char *zone, double x, double y);
/* From place to place, costing 1. */
wf_change wf_keep_link(const char *name, const char *from, const char *to);
/* Of both crypts. */
wf_change wf_keep_instance(const char *name);
wf_change wf_keep_timed(wf_change change, double lifetime);

wf_status wf_keep_edit_all(wf_keep *keep, const wf_change *changes, size_t count);
#define wf_keep_try(keep, ...)                                                                                         \
    wf_keep_edit_all((keep), (wf_change[]){__VA_ARGS__}, sizeof((wf_change[]){__VA_ARGS__}) / sizeof(wf_change))
#define wf_keep_edit(keep, ...) assert_string_equal(wf_keep_try(keep, __VA_ARGS__) ? (keep)->error.message : "", "")

/* In whole seconds, between places; minus the status where there is no route. */
int wf_keep_cost_in(const wf_world *world, const char *from, const char *to);
int wf_keep_cost(wf_keep *keep, const char *from, const char *to);
uint64_t wf_keep_revision(wf_keep *keep);

/* Adds such as "block rock@10, " to the listing of the keep that is its context, where 10 is when it expires. */
bool wf_keep_note(void *context, const wf_edit_record *record);
/* The changes in force. */
const char *wf_keep_list(wf_keep *keep);

#endif
