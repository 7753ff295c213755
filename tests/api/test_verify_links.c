/* Judging tracks that take links and casts, or cross shut regions. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "tests/support/court.h"

static void a_wait_pays_for_the_quickest_entrance(void **state)
{
    (void)state;
    wf_expect_ruling("valid", wf_sighted(0, "field", 10, 7), wf_sighted(5, "field", 10, 7), wf_sighted(5, "sky", 0, 0));
}

static void links_take_their_cost_and_their_conditions(void **state)
{
    (void)state;
    wf_court.traveller.avoid_kinds = (wf_name_list){(const char *[]){"boat"}, 1};
    wf_expect_ruling("valid", wf_sighted(0, "field", 4, 0), wf_sighted(32, "isle", 4, 0));
    wf_expect_ruling("valid", wf_sighted(0, "field", 0, 0), wf_sighted(15, "field", 0, 0),
                     wf_sighted(29.9, "field", 0, 0), wf_sighted(30, "isle", 0, 0));
    wf_expect_ruling("too_fast 3", wf_sighted(0, "field", 8, 0), wf_sighted(30, "field", 8, 0),
                     wf_sighted(32, "field", 0, 0), wf_sighted(33, "isle", 0, 0));
    wf_expect_ruling("link_not_allowed 1", wf_sighted(0, "field", 39, 0), wf_sighted(1, "isle", 39, 7)->via = "rift");
    wf_expect_ruling("no_way 1", wf_sighted(0, "isle", 0, 0), wf_sighted(99, "field", 0, 0));
    wf_expect_ruling("too_fast 1", wf_sighted(0, "field", 10, 7), wf_sighted(2, "sky", 0, 0));
    wf_court.options.declared_links = true;
    wf_expect_ruling("link_not_allowed 1", wf_sighted(0, "field", 10, 7), wf_sighted(5, "sky", 0, 0));
    wf_expect_ruling("valid", wf_sighted(0, "field", 10, 7), wf_sighted(5, "sky", 0, 0)->via = "ring-out");
    wf_court.traveller.casts =
        (wf_cast_list){&(wf_cast){sizeof(wf_cast), "blink", NULL, {"isle", 2, {5, 5, 0}}, 8, 0}, 1};
    wf_expect_ruling("valid", wf_sighted(0, "field", 5, 5), wf_sighted(8, "field", 5, 5),
                     wf_sighted(8, "isle", 5, 5)->via = "blink");
    wf_expect_ruling("too_fast 1", wf_sighted(0, "field", 5, 5), wf_sighted(1, "isle", 5, 5)->via = "blink");
    wf_court.traveller.casts.items = &(wf_cast){sizeof(wf_cast), "hop", NULL, {"field", 2, {0, 0, 0}}, 0, 0};
    wf_court.options.declared_links = false; /* a free way to the ferry does not cancel the wait for it */
    wf_expect_ruling("valid", wf_sighted(0, "field", 1, 0), wf_sighted(30, "field", 1, 0),
                     wf_sighted(30, "isle", 0, 0));
}

static void a_route_out_of_a_shut_region_may_cut_across_it(void **state)
{
    (void)state;
    wf_expect_ruling("valid", wf_sighted(0, "cave", 26, 4), wf_sighted(1, "cave", 29, 4), wf_sighted(2, "cave", 32, 4),
                     wf_sighted(3, "cave", 35, 4));
    wf_expect_ruling("valid", wf_sighted(0, "cave", 0, 0), wf_sighted(1, "cave", 29, 4), wf_sighted(2, "cave", 32, 4),
                     wf_sighted(3, "cave", 35, 4));
    wf_expect_ruling("too_fast 1", wf_sighted(0, "cave", 29, 4), wf_sighted(2, "cave", 35, 4));
    wf_expect_ruling("too_fast 2", wf_sighted(0, "cave", 26, 4), wf_sighted(1, "cave", 29, 4)->forced = true,
                     wf_sighted(3, "cave", 35, 4));
    for (int i = 0; i < 20; i++)
        wf_sighted(i, "cave", i ? 29 : 26, i % 2 ? 6 : 2);
    wf_expect_ruling("too_fast 21", wf_sighted(20, "cave", 31, 4), wf_sighted(21, "cave", 34, 4));
}

static void one_cast_may_lead_to_where_another_can_be_made(void **state)
{
    (void)state;
    wf_court.traveller.attrs = (wf_value_list){&(wf_named_value){"rune", 1}, 1};
    wf_expect_ruling("link_not_allowed 1", wf_sighted(0, "cave", 10, 3), wf_sighted(1, "bog", 30, 7));
    wf_court.traveller.casts =
        (wf_cast_list){&(wf_cast){sizeof(wf_cast), "hop", NULL, {"isle", 2, {25, 5, 0}}, 0, 0}, 1};
    wf_expect_ruling("valid", wf_sighted(0, "cave", 10, 3), wf_sighted(0.1, "bog", 30, 7));
}

static void slow_ground_beyond_a_link_does_not_pay_for_it(void **state)
{
    (void)state;
    wf_expect_ruling("valid", wf_sighted(0, "cave", 0, 7), wf_sighted(20, "bog", 0, 0));
    wf_expect_ruling("too_fast 1", wf_sighted(0, "cave", 0, 7), wf_sighted(1, "bog", 0, 0));
}

static void a_link_may_end_along_a_shut_door(void **state)
{
    (void)state;
    wf_court.traveller.casts =
        (wf_cast_list){&(wf_cast){sizeof(wf_cast), "hop", NULL, {"isle", 2, {10, 7, 0}}, 1, 0}, 1};
    wf_expect_ruling("valid", wf_sighted(0, "isle", 11, 7), wf_sighted(1.5, "isle", 10.5, 6)->via = "hop",
                     wf_sighted(2, "isle", 10.5, 5), wf_sighted(3, "isle", 7, 5));
    wf_expect_ruling("valid", wf_sighted(0, "isle", 11, 7), wf_sighted(1.5, "isle", 10.4, 6),
                     wf_sighted(2, "isle", 10.4, 5), wf_sighted(3, "isle", 7, 5));
}

static void short_links_are_not_charged_as_walks(void **state)
{
    (void)state;
    for (int i = 0; i < 10; i++)
        wf_sighted(2 * i, "bog", 2.1 + 0.1 * i, 6);
    wf_sighted(18, "bog", 4, 7);
    for (int i = 1; i <= 20; i++)
        wf_sighted(18 + 2 * i, "bog", 4 + 0.1 * i, 7);
    wf_expect_ruling("valid", wf_sighted(58, "bog", 7, 6));
}

static void a_link_to_just_above_the_floor_is_not_taken_for_a_jump(void **state)
{
    (void)state;
    wf_sighted_indoors(0, 14, 0, 8);
    for (int i = 0; i < 12; i++)
        wf_sighted_indoors(1 + i / 4.0, 17 + i, 1.5, 8);
    wf_expect_ruling("valid", 0);
}

static void grant_hop(wf_position to, double cost)
{
    static wf_cast hop;
    hop = (wf_cast){sizeof hop, "hop", NULL, to, cost, 0};
    wf_court.traveller.casts = (wf_cast_list){&hop, 1};
}

/* At the bog's own speed, but the last sample is half a cell ahead of the truth. */
static void wade_for_80_seconds(void)
{
    for (int i = 0; i <= 40; i++)
        wf_sighted(2 * i, "bog", 10 + 0.1 * i + (i == 40 ? 0.5 : 0), 3);
}

static void sight_at_fence(double time, double x, double z)
{
    wf_sighted(time, "fence", 0, 0)->position = (wf_position){"fence", 3, {x, 0, z}};
}

static void the_time_of_a_link_into_a_shut_region_is_no_outing(void **state)
{
    (void)state;
    grant_hop((wf_position){"cave", 2, {26, 4, 0}}, 30);
    wf_expect_ruling("valid", wf_sighted(0, "isle", 30, 3), wf_sighted(31, "cave", 29, 4),
                     wf_sighted(32, "cave", 32, 4), wf_sighted(33, "cave", 35, 4));
}

static void a_link_into_a_shut_region_counts_though_a_walk_was_quicker(void **state)
{
    (void)state;
    grant_hop((wf_position){"cave", 2, {26, 4, 0}}, 3);
    wf_court.options.declared_links = true;
    wf_expect_ruling("valid", wf_sighted(0, "cave", 28, 4), wf_sighted(4, "cave", 29, 4)->via = "hop",
                     wf_sighted(5, "cave", 32, 4), wf_sighted(6, "cave", 35, 4));
    for (int i = 0; i < 20; i++) /* an earlier stay in it has lapsed */
        wf_sighted(i, "cave", i ? 29 : 26, i % 2 ? 6 : 2);
    wf_expect_ruling("valid", wf_sighted(24, "cave", 29, 4)->via = "hop", wf_sighted(25, "cave", 32, 4),
                     wf_sighted(26, "cave", 35, 4));
    wf_expect_ruling("too_fast 3", wf_sighted(0, "cave", 28, 4), wf_sighted(0.5, "cave", 29, 4)->via = "hop",
                     wf_sighted(1.5, "cave", 31, 4), wf_sighted(2.5, "cave", 35, 4));
}

static void a_link_to_a_waypoint_counts_though_a_walk_was_quicker(void **state)
{
    (void)state;
    grant_hop((wf_position){"isle", 2, {12, 0, 0}}, 0);
    wf_court.options.declared_links = true;
    wf_sighted(0, "isle", 20, 2);
    for (int i = 0; i <= 18; i++)
        wf_sighted(0.7 + i / 12.0, "isle", 20 + i, 0)->via = i == 0 ? "hop" : NULL;
    wf_expect_ruling("valid", 0);
}

static void a_walk_to_one_side_of_a_wall_counts_though_a_link_to_the_other_was_quicker(void **state)
{
    (void)state;
    grant_hop((wf_position){"fence", 3, {5.1, 0, 8}}, 0);
    wf_expect_ruling("valid", sight_at_fence(0, 4, 5), sight_at_fence(0.3, 5.1, 8), sight_at_fence(1, 3, 8));
    wf_expect_ruling("too_fast 2", sight_at_fence(0, 4, 19), sight_at_fence(0.3, 5.1, 8), sight_at_fence(1, 3, 8));
}

static void rounding_on_slow_ground_is_not_owed_after_leaving_it(void **state)
{
    (void)state;
    wf_expect_ruling("valid", wade_for_80_seconds(), wf_sighted(80, "field", 0, 7)->forced = true,
                     wf_sighted(80, "field", 3.5, 7));
    wf_expect_ruling("too_fast 42", wade_for_80_seconds(), wf_sighted(80, "field", 0, 7)->forced = true,
                     wf_sighted(80, "field", 8, 7));
    grant_hop((wf_position){"field", 2, {0, 7, 0}}, 0);
    wf_expect_ruling("valid", wade_for_80_seconds(), wf_sighted(80, "field", 0, 7), wf_sighted(80, "field", 3.5, 7));
    wf_expect_ruling("too_fast 42", wade_for_80_seconds(), wf_sighted(80, "field", 0, 7),
                     wf_sighted(80, "field", 8, 7));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_wait_pays_for_the_quickest_entrance, wf_clear_court),
        cmocka_unit_test_setup(links_take_their_cost_and_their_conditions, wf_clear_court),
        cmocka_unit_test_setup(a_route_out_of_a_shut_region_may_cut_across_it, wf_clear_court),
        cmocka_unit_test_setup(one_cast_may_lead_to_where_another_can_be_made, wf_clear_court),
        cmocka_unit_test_setup(slow_ground_beyond_a_link_does_not_pay_for_it, wf_clear_court),
        cmocka_unit_test_setup(a_link_may_end_along_a_shut_door, wf_clear_court),
        cmocka_unit_test_setup(short_links_are_not_charged_as_walks, wf_clear_court),
        cmocka_unit_test_setup(a_link_to_just_above_the_floor_is_not_taken_for_a_jump, wf_clear_court),
        cmocka_unit_test_setup(the_time_of_a_link_into_a_shut_region_is_no_outing, wf_clear_court),
        cmocka_unit_test_setup(a_link_into_a_shut_region_counts_though_a_walk_was_quicker, wf_clear_court),
        cmocka_unit_test_setup(a_link_to_a_waypoint_counts_though_a_walk_was_quicker, wf_clear_court),
        cmocka_unit_test_setup(a_walk_to_one_side_of_a_wall_counts_though_a_link_to_the_other_was_quicker,
                               wf_clear_court),
        cmocka_unit_test_setup(rounding_on_slow_ground_is_not_owed_after_leaving_it, wf_clear_court),
    };
    return cmocka_run_group_tests(tests, wf_open_court, wf_close_court);
}
