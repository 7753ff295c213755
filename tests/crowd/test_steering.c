#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "tests/support/drills.h"

#ifndef SEEDS
#define SEEDS 2
#endif

static void step_and_check(wf_drill *drill)
{
    wf_drill_step(drill);
    const char *fault = wf_drill_fault(drill);
    if (fault)
        fail_msg("seed %u, tick %u: %s", (unsigned)drill->dice.seed, drill->crowd.clock.tick, fault);
}

/* Until all are at rest, and a while longer, in which none may stir. */
static void settle(wf_drill *drill, uint32_t most_ticks)
{
    const wf_crowd *crowd = &drill->crowd;
    for (uint32_t tick = 0; tick < most_ticks && wf_drill_astir(drill); tick++)
        step_and_check(drill);
    if (wf_drill_astir(drill))
        fail_msg("seed %u: %u units never came to rest", (unsigned)drill->dice.seed, wf_drill_astir(drill));
    for (int tick = 0; tick < WF_DRILL_HZ; tick++) {
        wf_drill_step(drill);
        for (uint32_t slot = 0; slot < crowd->clock.slot_count; slot++)
            assert_memory_equal(&drill->before[slot], &crowd->units[slot].at, sizeof(wf_vector));
    }
}

static void all_arrive(wf_drill *drill, uint32_t most_ticks, double within)
{
    settle(drill, most_ticks);
    for (const wf_unit *unit = drill->crowd.units; unit < drill->crowd.units + drill->crowd.clock.slot_count; unit++)
        if (unit->gait != WF_GAIT_ARRIVED || wf_drill_miss(unit) > within)
            fail_msg("seed %u: unit %u is %g from its goal", (unsigned)drill->dice.seed, unit->id, wf_drill_miss(unit));
    wf_drill_close(drill);
}

static void crowds_cross_in_the_open(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        all_arrive(wf_drill_circle(seed, 4, 40, 1), 420, 0.5);
        all_arrive(wf_drill_blocks(seed, 8, 10, 1), 380, 0.5);
    }
}

/* The straight walk takes 128 ticks. Columns that swerve along with each other take 300. */
static void crossing_columns_do_not_carry_each_other_off(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= SEEDS; seed++)
        all_arrive(wf_drill_crossroads(seed, 10, 3), 270, 0.5);
}

static void mixed_sizes_pass_among_boulders(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= SEEDS; seed++)
        all_arrive(wf_drill_boulders(seed, 120), 1500, 1);
}

static void two_groups_share_a_doorway(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        all_arrive(wf_drill_doorway(seed, 24, 2, 1, 0.5), 2000, 0.5);
        all_arrive(wf_drill_doorway(seed, 16, 1, 10, 0.45), 2000, 0.5);
        all_arrive(wf_drill_doorway(seed, 8, 2, 4, 0.8), 2000, 0.5);
    }
}

static void units_pass_a_doorway_that_they_just_fill(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= SEEDS; seed++)
        all_arrive(wf_drill_doorway(seed, 16, 1, 4, 0.5), 2000, 0.5);
}

static void a_queue_backs_out_round_bends(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        all_arrive(wf_drill_tunnel(seed, 8, 0.4), 2000, 0.5);
        all_arrive(wf_drill_tunnel(seed, 8, 0.5), 2000, 0.5);
    }
}

static void walls_rise_and_fall(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        wf_drill *drill = wf_drill_blocks(seed, 4, 10, 1);
        for (int round = 0; round < 6; round++) {
            int x, y, length;
            do {
                x = drill->side / 2 + wf_roll(&drill->dice, -8, 8);
                y = round == 0 ? 0 : drill->side / 2 + wf_roll(&drill->dice, -20, 5);
                length = round == 0 ? drill->side : wf_roll(&drill->dice, 4, 20);
            } while (!wf_drill_wall(drill, x, y, 1, length, true));
            for (int tick = 0; tick < (round == 0 ? 100 : 25); tick++)
                step_and_check(drill);
            wf_drill_wall(drill, x, y, 1, length, false);
        }
        all_arrive(drill, 1000, 0.5);
    }
}

static void a_group_sent_to_one_point_settles_round_it(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= SEEDS; seed++)
        all_arrive(wf_drill_rally(seed, 100), 450, 12);
}

/* Its ranks are too close to walk between, so each latecomer turns others out of their places. Some make do with
 * another place, up to the formation's width away. */
static void a_tight_formation_comes_to_rest(void **state)
{
    (void)state;
    wf_drill *drill = wf_drill_open(48, 0);
    wf_drill_start(drill, 144, 1);
    for (int rank = 0; rank < 12; rank++)
        for (int file = 0; file < 12; file++) {
            double y = 16 + file * 1.1;
            wf_drill_send(drill, wf_drill_add(drill, 16 - rank * 1.1, y, 0.5, 4), 26 + rank * 1.1, y);
        }
    all_arrive(drill, 2000, 12);
}

static void a_lone_unit_slows_and_stops_on_its_goal(void **state)
{
    (void)state;
    wf_drill *drill = wf_drill_open(32, 0);
    wf_drill_start(drill, 1, 1);
    wf_unit *unit = wf_drill_add(drill, 4, 4, 0.5, 4);
    wf_drill_send(drill, unit, 20, 16);
    while (unit->has_goal && drill->crowd.clock.tick < 85) {
        step_and_check(drill);
        assert_true(wf_drill_miss(unit) < 1 || wf_length(unit->velocity) > unit->pace - 8);
    }
    assert_int_equal(unit->gait, WF_GAIT_ARRIVED);
    assert_in_range(wf_length(unit->velocity), 1, unit->pace / 2);
    all_arrive(drill, 0, 0);
}

static void a_goal_that_touches_a_wall_is_reached(void **state)
{
    (void)state;
    wf_drill *drill = wf_drill_open(32, 0);
    wf_drill_start(drill, 2, 1);
    wf_drill_send(drill, wf_drill_add(drill, 4, 4, 0.5, 4), 0.5, 9);
    wf_drill_send(drill, wf_drill_add(drill, 20, 29, 0.5, 4), 31.5, 31.5);
    all_arrive(drill, 80, 0.01);
}

static void one_who_stands_in_a_passage_makes_way_and_goes_back(void **state)
{
    (void)state;
    wf_drill *drill = wf_drill_open(32, 0);
    wf_drill_rock(drill, 12, 0, 8, 16);
    wf_drill_rock(drill, 12, 17, 8, 15);
    wf_drill_start(drill, 2, 1);
    wf_unit *walker = wf_drill_add(drill, 4, 16, 0.4, 4), *sentry = wf_drill_add(drill, 13, 16.5, 0.4, 4);
    wf_drill_send(drill, sentry, 14, 16.5);
    settle(drill, 20);
    wf_drill_send(drill, walker, 28, 16);
    bool gave_way = false;
    while (walker->has_goal && drill->crowd.clock.tick < 400) {
        step_and_check(drill);
        gave_way |= sentry->gait == WF_GAIT_GIVING_WAY;
    }
    assert_true(gave_way);
    all_arrive(drill, 200, 0);
}

static void two_change_places_in_a_dead_end(void **state)
{
    (void)state;
    for (int first = 0; first < 2; first++) {
        wf_drill *drill = wf_drill_open(32, 0);
        wf_drill_rock(drill, 20, 0, 12, 16);
        wf_drill_rock(drill, 20, 17, 12, 15);
        wf_drill_start(drill, 2, 1);
        wf_unit *units[] = {wf_drill_add(drill, 16, 16, 0.4, 4), wf_drill_add(drill, 31, 16.5, 0.4, 4)};
        const double goals[] = {31.5, 10};
        wf_drill_send(drill, units[first], goals[first], 16.5);
        step_and_check(drill);
        wf_drill_send(drill, units[!first], goals[!first], 16.5);
        all_arrive(drill, 900, 0);
    }
}

static void two_who_cannot_both_have_their_places_come_to_rest(void **state)
{
    (void)state;
    wf_drill *drill = wf_drill_open(32, 0);
    wf_drill_rock(drill, 20, 0, 12, 16);
    wf_drill_rock(drill, 20, 17, 12, 15);
    wf_drill_start(drill, 2, 1);
    wf_drill_send(drill, wf_drill_add(drill, 29, 16.5, 0.4, 4), 30.5, 16.5);
    wf_drill_send(drill, wf_drill_add(drill, 16, 16, 0.4, 4), 31.5, 16.5);
    all_arrive(drill, 900, 3);
}

/* A few giants, each with scores of neighbours, at up to the longest step there is. */
static void no_size_or_speed_breaks_the_rule(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        wf_drill *drill = wf_drill_open(24, seed);
        wf_dice *dice = &drill->dice;
        wf_drill_rock(drill, 10, 10, 1, 5);
        wf_drill_start(drill, 200, 1);
        while (drill->crowd.clock.slot_count < 200) {
            double radius = drill->crowd.clock.slot_count < 6 ? 2 : wf_roll(dice, 2, 40) / 100.0;
            double speed = wf_chance(dice, 30) ? 4 * WF_DRILL_HZ : wf_roll(dice, 0, 20),
                   x = wf_roll(dice, 0, 240) / 10.0;
            wf_unit *unit = wf_drill_add(drill, x, wf_roll(dice, 0, 240) / 10.0, radius, speed);
            if (unit) {
                unit->team = unit->id % 3;
                unit->ignored_teams[0] = unit->team == 1 ? 1U << 2 : 0;
            }
        }
        for (int tick = 0; tick < 120; tick++) {
            for (int order = 0; order < 5; order++) {
                wf_unit *unit = &drill->crowd.units[wf_roll(dice, 0, 199)];
                int x = wf_roll(dice, 8, 14);
                wf_drill_send(drill, unit, x, wf_roll(dice, 8, 14));
            }
            step_and_check(drill);
        }
        wf_drill_close(drill);
    }
}

static void threads_change_nothing(void **state)
{
    (void)state;
    wf_drill *one = wf_drill_blocks(1, 10, 120, 1), *three = wf_drill_blocks(1, 10, 120, 3);
    for (int tick = 0; tick < 60; tick++) {
        wf_drill_step(one);
        wf_drill_step(three);
    }
    assert_memory_equal(one->crowd.units, three->crowd.units, 2400 * sizeof(wf_unit));
    wf_drill_close(one);
    wf_drill_close(three);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(crowds_cross_in_the_open),
                                       cmocka_unit_test(crossing_columns_do_not_carry_each_other_off),
                                       cmocka_unit_test(mixed_sizes_pass_among_boulders),
                                       cmocka_unit_test(two_groups_share_a_doorway),
                                       cmocka_unit_test(units_pass_a_doorway_that_they_just_fill),
                                       cmocka_unit_test(a_queue_backs_out_round_bends),
                                       cmocka_unit_test(walls_rise_and_fall),
                                       cmocka_unit_test(a_group_sent_to_one_point_settles_round_it),
                                       cmocka_unit_test(a_tight_formation_comes_to_rest),
                                       cmocka_unit_test(a_lone_unit_slows_and_stops_on_its_goal),
                                       cmocka_unit_test(a_goal_that_touches_a_wall_is_reached),
                                       cmocka_unit_test(one_who_stands_in_a_passage_makes_way_and_goes_back),
                                       cmocka_unit_test(two_change_places_in_a_dead_end),
                                       cmocka_unit_test(two_who_cannot_both_have_their_places_come_to_rest),
                                       cmocka_unit_test(no_size_or_speed_breaks_the_rule),
                                       cmocka_unit_test(threads_change_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
