/* Judging walks: time, walls, storeys, roads and proposed paths. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#include "tests/support/court.h"

/* Up and down a slanting line, rounded to cells. */
static void pace_about(double haste, double hertz, int count)
{
    for (int i = 0; i < count; i++) {
        const double along = fabs(fmod(4 * haste * i / hertz, 36) - 18);
        wf_sighted(i / hertz, "field", round(0.96 * along), round(0.28 * along));
    }
}

static void a_road_is_joined_only_at_a_waypoint(void **state)
{
    (void)state;
    for (int y = 5; y > 0; y--)
        wf_sighted(0.2 * (5 - y), "isle", 23, y);
    for (int x = 0; x < 13; x++)
        wf_sighted(1 + x / 12.0, "isle", 23 + x, 0);
    assert_memory_equal(wf_court_ruling(), "too_fast", strlen("too_fast"));
}

static void a_one_way_road_lends_no_pace_against_it(void **state)
{
    (void)state;
    for (int i = 0; i <= 280; i++)
        wf_sighted(i / 20.0, "isle", 22 + fabs(i % 56 - 28.0) / 2, 7);
    assert_memory_equal(wf_court_ruling(), "too_fast", strlen("too_fast"));
}

/* Up and down a slanting line, exactly. */
static void shuttle(double step, int steps_a_leg, double haste)
{
    for (int i = 0; i < 100 * steps_a_leg; i++) {
        const double along = step * fabs(fmod(i, 2 * steps_a_leg) - steps_a_leg);
        wf_sighted(i * step / (4 * haste), "field", 0.96 * along, 0.28 * along);
    }
}

static void turns_hide_no_speed_where_steps_are_exact_or_long(void **state)
{
    (void)state;
    wf_expect_ruling("valid", shuttle(1, 8, 1));
    shuttle(1, 8, 1.2);
    assert_memory_equal(wf_court_ruling(), "too_fast", strlen("too_fast"));
    wf_expect_ruling("valid", shuttle(8, 1, 1));
    shuttle(8, 1, 1.2);
    assert_memory_equal(wf_court_ruling(), "too_fast", strlen("too_fast"));
}

static void rounding_and_slack_do_not_add_up(void **state)
{
    (void)state;
    wf_expect_ruling("valid", pace_about(1, 20, 20000));
    pace_about(1.5, 10, 600);
    assert_memory_equal(wf_court_ruling(), "too_fast", 8);
    wf_expect_ruling("too_fast 2", wf_sighted(0, "field", 0, 3), wf_sighted(100, "field", 0, 3),
                     wf_sighted(100.1, "field", 12, 3));
    assert_true(wf_court.verdict->last_valid.at.x == 0 && wf_court.verdict->last_valid.at.y == 3);
    wf_expect_ruling("valid", wf_sighted(0, "field", 0, 3), wf_sighted(2, "field", 4, 3), wf_sighted(2, "field", 6, 3),
                     wf_sighted(2, "field", 8, 3));
    wf_expect_ruling("bad_time 1", wf_sighted(5, "field", 0, 3), wf_sighted(4.9, "field", 0, 3));
    wf_expect_ruling("off_floor 0", wf_sighted(0, "field", -3, 3));
    assert_null(wf_court.verdict->last_valid.name);
}

static void walls_are_gone_round(void **state)
{
    (void)state;
    wf_expect_ruling("valid", wf_sighted(0, "field", 19, 0), wf_sighted(3, "field", 21, 0));
    wf_expect_ruling("too_fast 1", wf_sighted(0, "field", 19, 0), wf_sighted(0.5, "field", 21, 0));
    wf_expect_ruling("valid", wf_sighted(0, "field", 19, 0), wf_sighted(0.3, "field", 20.3, 0),
                     wf_sighted(0.6, "field", 19, 0));
    wf_expect_ruling("too_fast 2", wf_sighted(0, "field", 19, 0), wf_sighted(0.3, "field", 20.3, 0),
                     wf_sighted(0.6, "field", 21, 0));
    wf_expect_ruling("valid", wf_sighted(0, "field", 20.1, 0), wf_sighted(0.3, "field", 19, 0));
    wf_expect_ruling("no_way 1", wf_sighted(0, "isle", 9, 3), wf_sighted(60, "isle", 12, 3));
    wf_court.traveller.attrs = (wf_value_list){&(wf_named_value){"key", 1}, 1};
    wf_court.traveller.avoid_regions = (wf_name_list){(const char *[]){"gate"}, 1};
    wf_expect_ruling("valid", wf_sighted(0, "isle", 9, 3), wf_sighted(1, "isle", 12, 3));
}

static void mounts_and_knocks_are_the_games_word(void **state)
{
    (void)state;
    wf_expect_ruling("valid", wf_sighted(0, "field", 0, 7), wf_sighted(1, "field", 16, 7)->speed = 4,
                     wf_sighted(2, "field", 32, 7)->speed = 1);
    wf_expect_ruling("too_fast 2", wf_sighted(0, "field", 0, 7)->speed = 4, wf_sighted(1, "field", 16, 7)->speed = 1,
                     wf_sighted(2, "field", 32, 7));
    wf_expect_ruling("valid", wf_sighted(0, "field", 0, 7), wf_sighted(0, "isle", 30, 7)->forced = true);
    wf_expect_ruling("off_floor 1", wf_sighted(0, "field", 0, 7), wf_sighted(0, "isle", 50, 7)->forced = true);
}

static void smoothing_leaves_a_slow_walker_no_debt(void **state)
{
    (void)state;
    for (int i = 0; i < 560; i++) {
        const double cells = round(0.45 + 0.05 * i / 4 / M_SQRT2);
        wf_sighted(i / 4.0, "bog", cells, cells);
    }
    wf_expect_ruling("valid", 0);
    for (int i = 0; i <= 100; i++)
        wf_sighted(2 * i, "bog", 15 - 0.1 * i, 3);
    wf_court.traveller.casts =
        (wf_cast_list){&(wf_cast){sizeof(wf_cast), "home", NULL, {"isle", 2, {5, 5, 0}}, 60, 0}, 1};
    wf_expect_ruling("valid", wf_sighted(259.5, "bog", 5, 3), wf_sighted(260, "isle", 5, 5));
}

static void rounding_may_pass_a_thin_walls_end_on_the_wrong_side(void **state)
{
    (void)state;
    for (int i = 0; i < 20; i++)
        wf_sighted(i / 4.0, "fence", 0, 0)->position =
            (wf_position){"fence", 3, {i < 3 ? 4.5 + i / 5.0 : 5 + i * i / 90.0, 0, 21.9 - i}};
    wf_expect_ruling("valid", 0);
    for (int i = 0; i < 15; i++)
        wf_sighted(i / 4.0, "fence", 0, 0)->position =
            (wf_position){"fence", 3, {i < 3 ? 4.5 : 5 + i * i / 90.0, 0, 15 - i}};
    assert_memory_equal(wf_court_ruling(), "too_fast", strlen("too_fast"));
}

static void roads_have_their_own_speed_and_direction(void **state)
{
    (void)state;
    wf_expect_ruling("valid", wf_sighted(0, "sky", 0, 0), wf_sighted(10, "sky", 40, 0.5),
                     wf_sighted(30, "sky", 100, 20));
    wf_expect_ruling("too_fast 1", wf_sighted(0, "sky", 90, 0), wf_sighted(2, "sky", 100, 10));
    wf_expect_ruling("off_floor 1", wf_sighted(0, "sky", 0, 0), wf_sighted(99, "sky", 50, 50));
    wf_expect_ruling("no_way 1", wf_sighted(0, "sky", 50, 0), wf_sighted(99, "sky", 30, 0));
    wf_court.options.seconds = 0; /* a fast road alongside takes no tolerance away */
    wf_expect_ruling("valid", wf_sighted(0, "isle", 30, 2), wf_sighted(0, "isle", 30, 1));
    wf_court.options.seconds = WF_UNSET;
    for (int i = 0; i <= 52; i++)
        wf_sighted(i / 24.0, "isle", 12 + i / 2.0, 0);
    wf_expect_ruling("valid", 0);
}

static void storeys_and_gaps_are_told_apart(void **state)
{
    (void)state;
    wf_expect_ruling("valid", wf_sighted_indoors(0, 2, 0, 2), wf_sighted_indoors(0.5, 3, 1.9, 2),
                     wf_sighted_indoors(1, 4, 0, 2));
    wf_expect_ruling("no_way 1", wf_sighted_indoors(0, 2, 0, 2), wf_sighted_indoors(9, 2, 3, 2));
    wf_expect_ruling("valid", wf_sighted_indoors(0, 2, 1.9, 2), wf_sighted_indoors(1, 3, 0, 2));
    wf_expect_ruling("off_floor 1", wf_sighted_indoors(0, 14, 0, 2), wf_sighted_indoors(1, 14, 3, 2));
    wf_expect_ruling("too_fast 1", wf_sighted_indoors(0, 9.9, 0, 0), wf_sighted_indoors(0.2, 11.5, 0, 0));
    wf_expect_ruling("valid", wf_sighted_indoors(0, 8, 0, 5.25), wf_sighted_indoors(2, 14, 0, 5.25));
    wf_court.traveller.radius = 0.5;
    wf_expect_ruling("no_way 1", wf_sighted_indoors(0, 8, 0, 5.25), wf_sighted_indoors(2, 14, 0, 5.25));
}

static void a_cheat_is_put_back_on_the_storey_that_they_reported(void **state)
{
    (void)state;
    wf_expect_ruling("too_fast 2", wf_sighted_indoors(0, 14, 0, 8), wf_sighted_indoors(1, 17, 1.5, 8),
                     wf_sighted_indoors(1.1, 29, 1.5, 2));
    assert_float_equal(wf_court.verdict->last_valid.at.y, 1.5, 1e-6);
}

static void a_proposed_path_is_walked_as_given(void **state)
{
    (void)state;
    wf_court.options.untimed = true;
    wf_expect_ruling("valid", wf_sighted(0, "field", 3, 4), wf_sighted(0, "field", 0, 0), wf_sighted(0, "isle", 0, 0),
                     wf_sighted(0, "isle", 8, 0));
    assert_float_equal(wf_court.verdict->least_time, 1.25 + 30 + 2, 1e-4);
    wf_expect_ruling("no_way 1", wf_sighted(0, "field", 18, 0), wf_sighted(0, "field", 22, 0));
    wf_expect_ruling("no_way 1", wf_sighted(0, "field", 5, 0), wf_sighted(0, "isle", 0, 0));
    wf_expect_ruling("valid", wf_sighted(0, "sky", 0, 0), wf_sighted(0, "sky", 100, 0), wf_sighted(0, "sky", 100, 100));
    assert_float_equal(wf_court.verdict->least_time, 50, 1e-4);
    wf_expect_ruling("no_way 1", wf_sighted(0, "sky", 0, 0), wf_sighted(0, "sky", 100, 100));
}

static void a_sample_in_a_wall_may_be_on_the_side_that_there_was_time_to_go_round_to(void **state)
{
    (void)state;
    wf_expect_ruling("valid", wf_sighted(0, "field", 19, 0), wf_sighted(3.2, "field", 20.45, 0),
                     wf_sighted(3.3, "field", 21, 0));
    wf_expect_ruling("valid", wf_sighted(0, "field", 19, 0), wf_sighted(3.2, "field", 20.45, 0),
                     wf_sighted(3.3, "field", 19, 0));
    wf_expect_ruling("too_fast 2", wf_sighted(0, "field", 19, 0), wf_sighted(0.4, "field", 20.45, 0),
                     wf_sighted(0.5, "field", 21, 0));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_road_is_joined_only_at_a_waypoint, wf_clear_court),
        cmocka_unit_test_setup(a_one_way_road_lends_no_pace_against_it, wf_clear_court),
        cmocka_unit_test_setup(turns_hide_no_speed_where_steps_are_exact_or_long, wf_clear_court),
        cmocka_unit_test_setup(rounding_and_slack_do_not_add_up, wf_clear_court),
        cmocka_unit_test_setup(walls_are_gone_round, wf_clear_court),
        cmocka_unit_test_setup(mounts_and_knocks_are_the_games_word, wf_clear_court),
        cmocka_unit_test_setup(smoothing_leaves_a_slow_walker_no_debt, wf_clear_court),
        cmocka_unit_test_setup(rounding_may_pass_a_thin_walls_end_on_the_wrong_side, wf_clear_court),
        cmocka_unit_test_setup(roads_have_their_own_speed_and_direction, wf_clear_court),
        cmocka_unit_test_setup(storeys_and_gaps_are_told_apart, wf_clear_court),
        cmocka_unit_test_setup(a_cheat_is_put_back_on_the_storey_that_they_reported, wf_clear_court),
        cmocka_unit_test_setup(a_proposed_path_is_walked_as_given, wf_clear_court),
        cmocka_unit_test_setup(a_sample_in_a_wall_may_be_on_the_side_that_there_was_time_to_go_round_to,
                               wf_clear_court),
    };
    return cmocka_run_group_tests(tests, wf_open_court, wf_close_court);
}
