/* Ways, as whole crowds walk them. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "crowd/ways.h"
#include "tests/support/crowds.h"
#include "tests/support/dice.h"

#ifndef SEEDS
#define SEEDS 3
#endif

static uint32_t raise_box(wf_test_crowd *test, double min_x, double min_y, double max_x, double max_y)
{
    return wf_test_crowd_raise(test,
                               (wf_crowd_obstacle){wf_test_vector(min_x, min_y), wf_test_vector(max_x, max_y), 0});
}

static bool all_arrive(wf_test_crowd *test, int ticks)
{
    for (; ticks; ticks--) {
        uint32_t walking = 0;
        for (uint32_t slot = 0; slot < test->crowd->clock.slot_count; slot++)
            walking += test->crowd->units[slot].has_goal;
        if (!walking)
            return true;
        wf_test_crowd_step(test);
    }
    return false;
}

/* A wall down the middle with a gap at its far end, and units on the left that are bound for the right. */
static wf_test_crowd divided_field(uint32_t search_steps, int count)
{
    wf_test_crowd test = wf_test_crowd_make(
        NULL, (wf_crowd_def){.width = 64, .height = 64, .max_units = 32, .tick_hz = 10, .search_steps = search_steps});
    raise_box(&test, 32, 0, 33, 4);
    raise_box(&test, 32, 5, 33, 58);
    for (int i = 0; i < count; i++)
        wf_roster_move(test.crowd, wf_test_crowd_add(&test, 10.5, 2.5 + 3 * i, i % 4 == 3 ? 0.9 : 0.5, 4),
                       wf_test_vector(50.5, 2.5 + 3 * i));
    return test;
}

static void a_door_that_a_unit_will_not_leave_is_given_up_for_a_far_one(void **state)
{
    (void)state;
    for (int count = 1; count < 10; count += 6) {
        wf_test_crowd test = divided_field(2000, count);
        wf_test_crowd_add(&test, 32.5, 4.5, 0.5, 0);
        assert_true(all_arrive(&test, 1200));
        for (int slot = 0; slot < count; slot++)
            assert_true(test.crowd->units[slot].at.x > 48 * WF_ONE);
        wf_test_crowd_free(&test);
    }
}

static void units_arrive_though_walls_come_and_go(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        wf_dice dice = {seed, 0};
        wf_test_crowd test = divided_field(seed % 2 ? 100 : 2000, 12);
        uint32_t walls[4] = {0};
        for (int i = 0; i < 24; i++) {
            const int x = wf_roll(&dice, 0, 40), y = wf_roll(&dice, 0, 62);
            if (walls[i % 4])
                wf_test_crowd_drop(&test, walls[i % 4]);
            walls[i % 4] = i >= 20 ? 0
                           : i % 3 ? raise_box(&test, x, 0, x + 1, y + 2)
                                   : raise_box(&test, 0, y, x, y + 1);
            all_arrive(&test, wf_roll(&dice, 1, 20));
        }
        if (!all_arrive(&test, 900))
            fail_msg("seed %d", (int)seed);
        for (int slot = 0; slot < 12; slot++)
            assert_true(test.crowd->units[slot].at.x > 48 * WF_ONE);
        wf_test_crowd_free(&test);
    }
}

static void a_restore_carries_on_with_the_searches_under_way(void **state)
{
    (void)state;
    wf_test_crowd first = divided_field(90, 12), second = divided_field(90, 0);
    static uint8_t bytes[1 << 20];
    for (int round = 0; round < 30; round++) {
        const size_t size = wf_crowd_save(first.crowd, bytes, sizeof bytes);
        assert_in_range(size, 1, sizeof bytes);
        assert_null(wf_crowd_load(second.crowd, bytes, size));
        for (int tick = 0; tick < 7; tick++) {
            wf_crowd_tick(first.crowd);
            wf_crowd_tick(second.crowd);
        }
        assert_true(wf_crowd_hash(first.crowd) == wf_crowd_hash(second.crowd));
        wf_crowd_tick(second.crowd); /* so that whatever a restore left behind would be wrong */
    }
    assert_true(wf_ways_tally_of(first.crowd).flows && wf_ways_tally_of(first.crowd).full_searches);
    wf_test_crowd_free(&first);
    wf_test_crowd_free(&second);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_door_that_a_unit_will_not_leave_is_given_up_for_a_far_one),
        cmocka_unit_test(units_arrive_though_walls_come_and_go),
        cmocka_unit_test(a_restore_carries_on_with_the_searches_under_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
