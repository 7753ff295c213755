/* Each allowance for error goes as far as an error can, and no farther. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "tests/support/court.h"

#define HEAD "type octile\nheight 7\nwidth 13\nmap\n"
#define OPEN ".............\n"
#define SPLIT "......@......\n"

static const char *const FILES[][2] = {
    {"open.map", HEAD OPEN OPEN OPEN OPEN OPEN OPEN OPEN},
    {"spur.map", HEAD SPLIT SPLIT SPLIT SPLIT OPEN OPEN OPEN},
    {"zones.csv", "name,file,speed\nswamp,open.map,0.1\ntrack,open.map,10\nfield,open.map,4\nspur,spur.map,1\n"
                  "porch,open.map,4\nhall,open.map,1\nyard,open.map,1\nheath,open.map,1\nford,open.map,2\n"
                  "moor,open.map,0.125\n"},
    {"terrains.csv", "name,id,weight\nmud,7,100\n"},
    {"regions.csv", "name,zone,min_x,max_x,requires\ngate,porch,6,6,key\nvault,hall,6,12,key\nbar,yard,6,6,key\n"},
    {"waypoints.csv", "name,zone,x,y\na,porch,7,0\nb,porch,7,6\nc,heath,6,3\nd,heath,12,3\ne,ford,3,3\nf,ford,4,3\n"
                      "g,moor,0,0\nh,moor,8,4\n"},
    {"roads.csv", "from,to,both_ways,speed\na,b,yes,20\nc,d,yes,100\ne,f,yes,0.1\ng,h,yes,112\n"},
    {"links.csv", "name,from_zone,from_x,from_y,to_zone,to_x,to_y,cost\nraft,swamp,0,0,track,0,0,5\n"
                  "blink,field,4,3,field,8,3,0\ndrop,yard,5,0,yard,6,3,0\n"
                  "ramp,track,12,0,porch,7,0,0\nhatch,track,12,0,porch,6,3,1\n"}};

static int open_margins(void **state)
{
    (void)state;
    return wf_open_court_of(FILES, WF_COUNT_OF(FILES));
}

/* From the last sample, in even steps. */
static void go_on_to(double x, double y, double seconds, int steps)
{
    const wf_sample from = wf_court.samples[wf_court.count - 1];
    const wf_point at = from.position.at;
    for (int i = 1; i <= steps; i++)
        wf_sighted(from.time + seconds * i / steps, from.position.name, at.x + (x - at.x) * i / steps,
                   at.y + (y - at.y) * i / steps);
}

#define expect_conviction(...) assert_string_not_equal(((void)(__VA_ARGS__), wf_court_ruling()), "valid")

static void a_first_sample_may_be_a_little_off_a_links_start(void **state)
{
    (void)state;
    wf_expect_ruling("valid", wf_sighted(0, "swamp", 0.2, 0.2), wf_sighted(5, "track", 0, 0));
    wf_expect_ruling("too_fast 1", wf_sighted(0, "swamp", 1, 1), wf_sighted(5, "track", 0, 0));
}

static const char *blink_between_stalls(double y)
{
    wf_sighted(0, "field", 0, y);
    go_on_to(4, y, 0.1, 8);
    go_on_to(8, y, 0.9, 1);
    go_on_to(12, y, 0.1, 8);
    return wf_court_ruling();
}

static void a_stall_does_not_turn_a_link_into_a_walk(void **state)
{
    (void)state;
    assert_string_equal(blink_between_stalls(3), "valid");
    assert_string_not_equal(blink_between_stalls(0), "valid");
}

static void a_way_round_pays_for_the_floor_at_its_ends(void **state)
{
    (void)state;
    wf_lay_mud("spur", 4, 5, 1, 4);
    wf_lay_mud("spur", 6, 6, 4, 4);
    wf_lay_mud("spur", 7, 8, 1, 4);
    wf_expect_ruling("valid", wf_sighted(0, "spur", 5, 2), wf_sighted(417, "spur", 7, 2));
    wf_expect_ruling("too_fast 1", wf_sighted(0, "spur", 5, 2), wf_sighted(5, "spur", 7, 2));
}

static void a_road_beside_a_door_does_not_lead_through_it(void **state)
{
    (void)state;
    wf_expect_ruling("valid", wf_sighted(0, "porch", 7, 3), go_on_to(11, 3, 1, 15));
    expect_conviction(wf_sighted(0, "porch", 7, 3), go_on_to(3, 3, 1, 15));
    /* Nor does it displace a slower link that lands in the door. */
    wf_expect_ruling("valid", wf_sighted(0, "track", 12, 0), wf_sighted(1, "porch", 6, 3), go_on_to(3, 3, 1, 15));
}

static void light_floor_behind_a_door_lends_no_pace(void **state)
{
    (void)state;
    wf_lay_mud("hall", 4, 5, 0, 6);
    wf_expect_ruling("valid", wf_sighted(0, "hall", 5, 0), go_on_to(5.4, 0, 40, 1), go_on_to(5.4, 6, 600, 12));
    expect_conviction(wf_sighted(0, "hall", 5, 0), go_on_to(5.4, 0, 40, 1), go_on_to(5.4, 6, 6, 12));
}

/* The second sample is just off the floor, so that every way to it is looked at. */
static const char *cross_yard(double first_step)
{
    wf_sighted(0, "yard", 5, 0);
    go_on_to(5, -0.55, first_step, 1);
    go_on_to(5, 6, 6.6, 66);
    go_on_to(9, 6, 4, 40);
    return wf_court_ruling();
}

static void a_link_that_fits_worse_than_the_walk_opens_no_door(void **state)
{
    (void)state;
    assert_string_equal(cross_yard(3.7), "valid");
    assert_string_not_equal(cross_yard(0.6), "valid");
}

static void a_road_does_not_shorten_the_walk_to_it(void **state)
{
    (void)state;
    wf_expect_ruling("valid", wf_sighted(0, "heath", 0, 3), wf_sighted(6, "heath", 6, 3));
    wf_expect_ruling("too_fast 1", wf_sighted(0, "heath", 0, 3), wf_sighted(0.1, "heath", 6, 3));
}

static const char *shuttle(double x, double seconds)
{
    wf_sighted(0, "heath", 12, 3);
    for (int i = 0; i < 20; i++)
        go_on_to(i % 2 ? 12 : x, 3, seconds, 1);
    return wf_court_ruling();
}

static void floor_beyond_a_roads_end_must_be_walked(void **state)
{
    (void)state;
    assert_string_equal(shuttle(5.5, 0.06), "valid");
    assert_string_equal(shuttle(4.6, 1.46), "valid");
    assert_string_not_equal(shuttle(4.6, 0.06), "valid");
}

static const char *shuttle_beside(double y)
{
    wf_sighted(0, "heath", 7, y);
    for (int i = 0; i < 20; i++)
        go_on_to(i % 2 ? 7 : 11, y, 0.04, 1);
    return wf_court_ruling();
}

static void floor_beside_a_road_must_be_walked(void **state)
{
    (void)state;
    assert_string_equal(shuttle_beside(3.7), "valid");
    assert_string_not_equal(shuttle_beside(4.4), "valid");
}

static void rounding_beyond_a_roads_end_passes_on_any_line(void **state)
{
    (void)state;
    wf_sighted(0, "moor", 0, 0);
    go_on_to(6, 3, 0.06, 3);
    wf_sighted(4.2, "moor", 9, 4);
    assert_string_equal(wf_court_ruling(), "valid");
}

static const char *weave(double seconds)
{
    wf_sighted(0, "heath", 7, 1.6);
    for (int i = 1; i <= 16; i++)
        go_on_to(7 + i / 4.0, i % 2 ? 4.4 : 1.6, seconds, 28);
    return wf_court_ruling();
}

static void a_road_lends_no_pace_to_whoever_crosses_it(void **state)
{
    (void)state;
    assert_string_equal(weave(2.82), "valid");
    assert_string_not_equal(weave(1.5), "valid");
}

static void a_slow_road_costs_nothing_to_whoever_passes_it(void **state)
{
    (void)state;
    wf_expect_ruling("valid", wf_sighted(0, "ford", 0.5, 3.4), go_on_to(11.3, 3.4, 5.4, 9));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_first_sample_may_be_a_little_off_a_links_start, wf_clear_court),
        cmocka_unit_test_setup(a_stall_does_not_turn_a_link_into_a_walk, wf_clear_court),
        cmocka_unit_test_setup(a_way_round_pays_for_the_floor_at_its_ends, wf_clear_court),
        cmocka_unit_test_setup(a_road_beside_a_door_does_not_lead_through_it, wf_clear_court),
        cmocka_unit_test_setup(light_floor_behind_a_door_lends_no_pace, wf_clear_court),
        cmocka_unit_test_setup(a_link_that_fits_worse_than_the_walk_opens_no_door, wf_clear_court),
        cmocka_unit_test_setup(a_road_does_not_shorten_the_walk_to_it, wf_clear_court),
        cmocka_unit_test_setup(floor_beyond_a_roads_end_must_be_walked, wf_clear_court),
        cmocka_unit_test_setup(floor_beside_a_road_must_be_walked, wf_clear_court),
        cmocka_unit_test_setup(rounding_beyond_a_roads_end_passes_on_any_line, wf_clear_court),
        cmocka_unit_test_setup(a_road_lends_no_pace_to_whoever_crosses_it, wf_clear_court),
        cmocka_unit_test_setup(a_slow_road_costs_nothing_to_whoever_passes_it, wf_clear_court)};
    return cmocka_run_group_tests(tests, open_margins, wf_close_court);
}
