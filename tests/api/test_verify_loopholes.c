/* Tracks that lean on a road, on slow ground, or on a way too long to search. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include <cmocka.h>

#include "tests/support/court.h"

#define HEAD "type octile\nheight 7\nwidth 13\nmap\n"
#define OPEN ".............\n"
#define SPLIT "......@......\n"

enum { SIDE = 700 };

/* The plain's wall is at x = 350, and has a gap in its last row: 140 seconds from one side to the other at y = 0. */
static char plain_map[64 + SIDE * (SIDE + 1)];

static const char *const FILES[][2] = {
    {"open.map", HEAD OPEN OPEN OPEN OPEN OPEN OPEN OPEN},
    {"spur.map", HEAD SPLIT SPLIT SPLIT SPLIT OPEN OPEN OPEN},
    {"split.map", HEAD SPLIT SPLIT SPLIT SPLIT SPLIT SPLIT SPLIT},
    {"cells.map", "type octile\nheight 1\nwidth 5\nmap\n.@.@.\n"},
    {"nook.map", "type octile\nheight 6\nwidth 4\nmap\n....\n..@.\n@.@.\n...@\n..@.\n....\n"},
    {"plain.map", plain_map},
    {"zones.csv", "name,file,speed\nspur,spur.map,1\ntrack,open.map,10\nbog,open.map,0.25\nhall,open.map,4\n"
                  "porch,open.map,4\nlane,split.map,1\ntunnel,split.map,4\nplain,plain.map,10\nfen,open.map,1\n"
                  "cells,cells.map,1\nnook,nook.map,1\nsky,,1\nstreet,open.map,1\nmire,open.map,1\n"},
    {"terrains.csv", "name,id,weight\nmud,7,100\n"},
    {"regions.csv", "name,zone,min_x,max_x,requires\nvault,hall,6,12,key\ngate,porch,6,6,key\n"},
    {"waypoints.csv", "name,zone,x,y\na,hall,7,3\nb,hall,11,3\nc,porch,7,3\nd,porch,11,3\ne,lane,4,6\nf,lane,4,0\n"
                      "g,tunnel,2,3\nh,tunnel,7,3\ni,sky,0,0\nj,sky,12,0\nk,street,0,0\nl,street,12,0\n"},
    {"roads.csv", "from,to,both_ways,speed\na,b,yes,\nc,d,yes,\ne,f,yes,100\ng,h,yes,\ni,j,no,\nk,l,no,20\nl,k,no,2\n"},
    {"links.csv", "name,from_zone,from_x,from_y,to_zone,to_x,to_y,cost,price\nslide,track,0,0,bog,0,0,0,0\n"
                  "hatch,plain,349,0,plain,351,0,1,5\nchute,track,12,6,mire,3,3,0,0\n"}};

static int open_loopholes(void **state)
{
    (void)state;
    char *next =
        plain_map + snprintf(plain_map, sizeof plain_map, "type octile\nheight %d\nwidth %d\nmap\n", SIDE, SIDE);
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++)
            *next++ = x == SIDE / 2 && y < SIDE - 1 ? '@' : '.';
        *next++ = '\n';
    }
    return wf_open_court_of(FILES, WF_COUNT_OF(FILES));
}

static void a_long_step_may_go_wide_of_slow_ground(void **state)
{
    (void)state;
    wf_lay_mud("fen", 5, 7, 0, 5);
    wf_expect_ruling("valid", wf_sighted(0, "fen", 4, 0), wf_sighted(16, "fen", 8, 0));
    wf_expect_ruling("too_fast 1", wf_sighted(0, "fen", 4, 0), wf_sighted(0.5, "fen", 8, 0));
}

static void a_way_round_is_measured_from_the_samples(void **state)
{
    (void)state;
    wf_expect_ruling("valid", wf_sighted(0, "spur", 5, 0), wf_sighted(7.1, "spur", 7, 0));
    wf_expect_ruling("too_fast 1", wf_sighted(0, "spur", 5, 0), wf_sighted(3, "spur", 7, 0));
}

static void slow_ground_after_a_link_excuses_one_error(void **state)
{
    (void)state;
    wf_expect_ruling("valid", wf_sighted(0, "track", 0, 0), wf_sighted(9, "bog", 3, 0));
    wf_expect_ruling("too_fast 1", wf_sighted(0, "track", 0, 0), wf_sighted(0.1, "bog", 3, 0));
}

static void an_error_at_a_links_end_is_priced_on_the_floor_there(void **state)
{
    (void)state;
    wf_lay_mud("mire", 3, 3, 3, 3);
    wf_expect_ruling("valid", wf_sighted(0, "track", 12, 6), wf_sighted(0.1, "mire", 3.1, 3.1));
    wf_expect_ruling("too_fast 1", wf_sighted(0, "track", 12, 6), wf_sighted(0.1, "mire", 8, 3));
}

static const char *leave_first_wall(double by, double to)
{
    wf_sighted(0, "cells", 1, 0);
    wf_sighted(2, "cells", by, 0);
    wf_sighted(4, "cells", to, 0);
    return wf_court_ruling();
}

static void doubt_about_one_wall_does_not_open_the_next(void **state)
{
    (void)state;
    assert_string_equal(leave_first_wall(1.1, 0), "valid");
    assert_string_equal(leave_first_wall(0.9, 2), "valid");
    assert_string_equal(leave_first_wall(2.9, 2), "valid");
    assert_string_equal(leave_first_wall(2.9, 4), "no_way 2");
}

static void doubt_does_not_creep_round_a_wall_for_nothing(void **state)
{
    (void)state;
    for (int i = 0; i <= 60; i++)
        wf_sighted(i / 30.0, "nook", 3, 4 - i / 30.0);
    assert_string_not_equal(wf_court_ruling(), "valid");
}

static const char *walk_east(const char *zone)
{
    for (int i = 0; i <= 28; i++)
        wf_sighted(i / 16.0, zone, 3 + i / 4.0, 3);
    return wf_court_ruling();
}

static void a_road_behind_a_door_does_not_open_it(void **state)
{
    (void)state;
    assert_string_equal(walk_east("track"), "valid");
    assert_string_equal(walk_east("hall"), "no_way 16");
    assert_string_equal(walk_east("porch"), "no_way 14");
}

static void a_road_needs_footing_at_its_waypoints(void **state)
{
    (void)state;
    static const wf_named_value impassable = {"mud", INFINITY};
    wf_lay_mud("tunnel", 7, 7, 3, 3);
    wf_expect_ruling("valid", wf_sighted(0, "tunnel", 2, 3), wf_sighted(60, "tunnel", 10, 3));
    wf_court.traveller.terrains = (wf_value_list){&impassable, 1};
    wf_expect_ruling("no_way 1", wf_sighted(0, "tunnel", 2, 3), wf_sighted(60, "tunnel", 10, 3));
}

static void a_walk_from_a_road_keeps_its_side_of_a_wall(void **state)
{
    (void)state;
    wf_expect_ruling("valid", wf_sighted(0, "lane", 4, 6), wf_sighted(2, "lane", 5.9, 0), wf_sighted(3, "lane", 5, 0));
    wf_expect_ruling("no_way 2", wf_sighted(0, "lane", 4, 6), wf_sighted(2, "lane", 5.9, 0),
                     wf_sighted(3, "lane", 7, 0));
}

static const char *go_along(const char *zone, double from, double to, double seconds)
{
    for (int i = 0; i <= 50; i++)
        wf_sighted(seconds * i / 50, zone, from + (to - from) * i / 50, 0);
    return wf_court_ruling();
}

static void small_steps_do_not_turn_a_one_way_road_round(void **state)
{
    (void)state;
    assert_string_equal(go_along("sky", 1, 11, 10), "valid");
    assert_string_not_equal(go_along("sky", 11, 1, 10), "valid");
    assert_string_equal(go_along("street", 1, 11, 0.5), "valid");
    assert_string_equal(go_along("street", 11, 1, 5), "valid");
    assert_string_not_equal(go_along("street", 11, 1, 2), "valid");
}

static const char *cross_plain(double wait, double seconds, const char *via)
{
    wf_sighted(0, "plain", 349, 0);
    wf_sighted(wait, "plain", 349, 0);
    wf_sighted(wait + seconds, "plain", 351, 0)->via = via;
    return wf_court_ruling();
}

static void a_way_too_long_to_search_takes_only_its_own_links(void **state)
{
    (void)state;
    wf_court.options.declared_links = true;
    assert_string_equal(cross_plain(0, 140, NULL), "valid");
    assert_string_equal(cross_plain(0, 90, "hatch"), "valid");
    assert_string_not_equal(cross_plain(0, 90, "slide"), "valid");
    assert_string_not_equal(cross_plain(1000, 90, "slide"), "valid");
    wf_court.options.declared_links = false;
    wf_court.traveller.budget = 4;
    assert_string_not_equal(cross_plain(0, 90, NULL), "valid");
    assert_string_not_equal(cross_plain(1000, 90, NULL), "valid");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_long_step_may_go_wide_of_slow_ground, wf_clear_court),
        cmocka_unit_test_setup(a_way_round_is_measured_from_the_samples, wf_clear_court),
        cmocka_unit_test_setup(slow_ground_after_a_link_excuses_one_error, wf_clear_court),
        cmocka_unit_test_setup(an_error_at_a_links_end_is_priced_on_the_floor_there, wf_clear_court),
        cmocka_unit_test_setup(doubt_about_one_wall_does_not_open_the_next, wf_clear_court),
        cmocka_unit_test_setup(small_steps_do_not_turn_a_one_way_road_round, wf_clear_court),
        cmocka_unit_test_setup(doubt_does_not_creep_round_a_wall_for_nothing, wf_clear_court),
        cmocka_unit_test_setup(a_road_behind_a_door_does_not_open_it, wf_clear_court),
        cmocka_unit_test_setup(a_road_needs_footing_at_its_waypoints, wf_clear_court),
        cmocka_unit_test_setup(a_walk_from_a_road_keeps_its_side_of_a_wall, wf_clear_court),
        cmocka_unit_test_setup(a_way_too_long_to_search_takes_only_its_own_links, wf_clear_court)};
    return cmocka_run_group_tests(tests, open_loopholes, wf_close_court);
}
