/* Where a sample has two readings, the one that can be true is kept, and the one that cannot is not. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

#include "tests/support/court.h"

#define OPEN "........................................\n"
#define SPLIT "....................@...................\n"

enum { PLAIN_SIDE = 500 };

static char plain[PLAIN_SIDE * (PLAIN_SIDE + 1) + 64];

/* The house has a low shelf over its far half. The ring's two ends touch at the point 3, 3 alone. */
static const char *const FILES[][2] = {
    {"open.map", "type octile\nheight 4\nwidth 40\nmap\n" OPEN OPEN OPEN OPEN},
    {"split.map", "type octile\nheight 4\nwidth 40\nmap\n" SPLIT SPLIT SPLIT SPLIT},
    {"plain.map", plain},
    {"house.obj", "v 0 0 0\nv 10 0 0\nv 10 0 10\nv 0 0 10\nf 4 3 2 1\n"
                  "v 0 1.5 4\nv 10 1.5 4\nv 10 1.5 10\nv 0 1.5 10\nf 8 7 6 5\n"},
    {"ring.obj", "v 0 0 3\nv 3 0 3\nv 3 0 6\nv 0 0 6\nv 0 0 9\nv 3 0 9\nv 6 0 9\nv 6 0 6\nv 9 0 9\nv 9 0 6\nv 9 0 3\n"
                 "v 6 0 3\nv 9 0 0\nv 6 0 0\nv 3 0 0\nf 4 3 2 1\nf 5 6 3 4\nf 6 7 8 3\nf 7 9 10 8\nf 8 10 11 12\n"
                 "f 12 11 13 14\nf 2 12 14 15\n"},
    {"zones.csv", "name,file,speed\nfield,open.map,4\ngorge,split.map,4\nprison,split.map,4\nplain,plain.map,1\n"
                  "house,house.obj,1\nring,ring.obj,1\n"},
    {"regions.csv", "name,zone,min_x,max_x\ncells,prison,0,19\n"},
    {"waypoints.csv", "name,zone,x,y\na,gorge,0,3\nb,gorge,39,3\n"},
    {"roads.csv", "from,to,both_ways\na,b,yes\n"},
    {"links.csv", "name,to_zone,to_x,to_y,cost,requires,not_in\nescape,prison,39,0,0,,cells\n"
                  "near,field,18,0,0,magic,\nfar,field,24,0,0,magic,\n"}};

/* The plain's wall leaves only the last row open. */
static int open_doubts(void **state)
{
    (void)state;
    char *row =
        plain + snprintf(plain, sizeof plain, "type octile\nheight %d\nwidth %d\nmap\n", PLAIN_SIDE, PLAIN_SIDE);
    for (int y = 0; y < PLAIN_SIDE; y++, row += PLAIN_SIDE + 1) {
        memset(row, '.', PLAIN_SIDE);
        row[PLAIN_SIDE / 2] = y < PLAIN_SIDE - 1 ? '@' : '.';
        row[PLAIN_SIDE] = '\n';
    }
    return wf_open_court_of(FILES, WF_COUNT_OF(FILES));
}

static void a_walk_under_a_shelf_does_not_pay_for_its_height(void **state)
{
    (void)state;
    wf_sighted_indoors(0, 5, 1, 6);
    for (int i = 1; i <= 50; i++)
        wf_sighted_indoors(i / 10.0, 5, 0, 6 - i / 10.0);
    assert_string_equal(wf_court_ruling(), "valid");
}

/* Along the diagonal, through the point where the ring's ends touch. */
static const char *cross_gap_from(double start)
{
    const double places[] = {start, 2.9, 3.5, 4, 4.5};
    for (size_t i = 0; i < WF_COUNT_OF(places); i++)
        wf_sighted((double)i, "ring", 0, 0)->position = (wf_position){"ring", 3, {places[i], 0, 6 - places[i]}};
    return wf_court_ruling();
}

static void faces_that_only_touch_are_two_places(void **state)
{
    (void)state;
    assert_string_equal(cross_gap_from(2.9), "valid");
    assert_string_equal(cross_gap_from(2.5), "too_fast 2");
}

static const char *round_long_wall(double seconds)
{
    wf_sighted(0, "plain", 249, 0);
    for (int i = 0; i < 3; i++)
        wf_sighted(seconds + i, "plain", 250 + i, 0);
    return wf_court_ruling();
}

static void a_search_that_gives_up_rules_no_place_out(void **state)
{
    (void)state;
    assert_string_equal(round_long_wall(1000), "valid");
    assert_string_equal(round_long_wall(650), "too_fast 2");
}

static void not_in_bars_a_cast_from_the_whole_of_a_cell(void **state)
{
    (void)state;
    wf_expect_ruling("valid", wf_sighted(0, "prison", 21, 0), wf_sighted(0.1, "prison", 39, 0));
    wf_expect_ruling("link_not_allowed 1", wf_sighted(0, "prison", 19.4, 0), wf_sighted(0.1, "prison", 39, 0));
}

static void haste_is_not_blamed_on_a_link_that_ends_nearby(void **state)
{
    (void)state;
    for (int i = 0; i <= 4; i++)
        wf_sighted(i, "field", 6 * i, 0);
    assert_string_equal(wf_court_ruling(), "too_fast 4");
    wf_expect_ruling("link_not_allowed 1", wf_sighted(0, "field", 0, 0), wf_sighted(1, "field", 24, 0));
}

/* Down to the road, and along it through the wall, with time to spare. */
static const char *take_bridge_at(int x)
{
    for (int y = 0; y < 3; y++)
        wf_sighted(y, "gorge", x, y);
    for (int i = 0; x + i <= 24; i++)
        wf_sighted(3 + i, "gorge", x + i, 3);
    return wf_court_ruling();
}

static void dawdling_does_not_join_a_road_away_from_its_waypoint(void **state)
{
    (void)state;
    assert_string_equal(take_bridge_at(0), "valid");
    assert_string_equal(take_bridge_at(17), "too_fast 7");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_walk_under_a_shelf_does_not_pay_for_its_height, wf_clear_court),
        cmocka_unit_test_setup(faces_that_only_touch_are_two_places, wf_clear_court),
        cmocka_unit_test_setup(a_search_that_gives_up_rules_no_place_out, wf_clear_court),
        cmocka_unit_test_setup(not_in_bars_a_cast_from_the_whole_of_a_cell, wf_clear_court),
        cmocka_unit_test_setup(haste_is_not_blamed_on_a_link_that_ends_nearby, wf_clear_court),
        cmocka_unit_test_setup(dawdling_does_not_join_a_road_away_from_its_waypoint, wf_clear_court)};
    return cmocka_run_group_tests(tests, open_doubts, wf_close_court);
}
