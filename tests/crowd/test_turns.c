#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "crowd/reservations.h"
#include "tests/support/crowds.h"
#include "tests/support/dice.h"

enum { SIDE = 96, MIDDLE = SIDE / 2, MOST_UNITS = 128, TICK_HZ = 15 };

typedef struct outcome {
    uint32_t ticks;
    double mean_stray, worst_stray; /* of each unit's farthest from its straight line, in cells */
} outcome;

static wf_fixed cells(double length)
{
    return (wf_fixed)(length * WF_ONE);
}

/* With a wall down the middle, if it is to have a door of some width. */
static wf_test_crowd make(bool reserves, int door)
{
    char picture[SIDE * (SIDE + 1) + 1] = {0}, *next = picture;
    for (int y = 0; y < SIDE; y++, *next++ = '\n')
        for (int x = 0; x < SIDE; x++)
            *next++ = door && x == MIDDLE && (y < MIDDLE || y >= MIDDLE + door) ? '#' : '.';
    return wf_test_crowd_make(picture,
                              (wf_crowd_def){.max_units = MOST_UNITS, .tick_hz = TICK_HZ, .reserves = reserves});
}

static wf_unit *send(wf_test_crowd *test, double x, double y, double by_x, double by_y, double radius, double speed)
{
    const uint32_t slot = wf_test_crowd_add(test, x, y, radius, speed);
    wf_roster_move(test->crowd, slot, wf_test_vector(x + by_x, y + by_y));
    return &test->crowd->units[slot];
}

/* Until all have arrived, none overlapping. Frees the crowd. */
static outcome play(wf_test_crowd test, uint32_t most_seconds)
{
    const uint32_t count = test.crowd->clock.slot_count;
    wf_vector starts[MOST_UNITS];
    double strays[MOST_UNITS] = {0};
    for (uint32_t slot = 0; slot < count; slot++)
        starts[slot] = test.crowd->units[slot].at;
    for (uint32_t walking = count; walking;) {
        assert_in_range(test.crowd->clock.tick, 0, most_seconds * TICK_HZ);
        wf_test_crowd_step(&test);
        walking = 0;
        for (uint32_t slot = 0; slot < count; slot++) {
            const wf_unit *unit = &test.crowd->units[slot];
            const wf_vector line = wf_minus(unit->goal, starts[slot]);
            const double stray = (double)llabs(wf_cross(line, wf_minus(unit->at, starts[slot]))) / wf_length(line);
            strays[slot] = stray / WF_ONE > strays[slot] ? stray / WF_ONE : strays[slot];
            walking += unit->has_goal;
        }
    }
    outcome result = {.ticks = test.crowd->clock.tick};
    for (uint32_t slot = 0; slot < count; slot++) {
        assert_int_not_equal(test.crowd->units[slot].gait, WF_GAIT_STOPPED);
        result.mean_stray += strays[slot] / count;
        result.worst_stray = strays[slot] > result.worst_stray ? strays[slot] : result.worst_stray;
    }
    wf_test_crowd_free(&test);
    return result;
}

static wf_test_crowd streams(bool reserves, int lanes, int ranks, double spacing, wf_dice *mixed)
{
    wf_test_crowd test = make(reserves, 0);
    for (int i = 0; i < 2 * lanes * ranks; i++) {
        const int lane = i / 2 % lanes, rank = i / 2 / lanes;
        const double across = MIDDLE - 4 + lane * spacing, along = MIDDLE - 12 - rank * spacing;
        const double radius = mixed ? wf_roll(mixed, 3, 11) / 10.0 : 0.5,
                     speed = mixed ? wf_roll(mixed, 30, 50) / 10.0 : 4;
        if (i % 2)
            send(&test, across, along, 0, 55, radius, speed);
        else
            send(&test, along, across, 55, 0, radius, speed);
    }
    return test;
}

static void crossing_streams_keep_to_their_lines(void **state)
{
    (void)state;
    for (int lanes = 1; lanes <= 4; lanes++) {
        const outcome reserving = play(streams(true, lanes, 10, 2, NULL), 40);
        assert_true(reserving.mean_stray < 0.25);
        if (lanes == 2)
            assert_true(reserving.mean_stray < play(streams(false, lanes, 10, 2, NULL), 60).mean_stray / 4);
    }
}

static void so_do_mixed_speeds_and_radii(void **state)
{
    (void)state;
    double strays[2] = {0};
    for (uint64_t run = 0; run < 4; run++)
        strays[run % 2] += play(streams(run % 2, 3, 6, 3, &(wf_dice){run / 2, 0}), 50).mean_stray;
    assert_true(strays[1] < strays[0] / 2);
}

static wf_test_crowd pair_that_would_meet(uint32_t ignored_teams)
{
    wf_test_crowd test = make(true, 0);
    send(&test, 20, 40, 40, 0, 0.5, 4);
    send(&test, 40, 30, 0, 20, 1.5, 2)->ignored_teams[0] = ignored_teams;
    return test;
}

static void one_of_two_slows_unless_it_ignores_the_other(void **state)
{
    (void)state;
    const outcome heeding = play(pair_that_would_meet(0), 13), ignoring = play(pair_that_would_meet(1), 11);
    assert_true(heeding.worst_stray < 0.01 && ignoring.worst_stray < 0.01);
    assert_true(heeding.ticks > ignoring.ticks + 5);
}

static void a_follower_keeps_its_distance_and_at_last_overtakes(void **state)
{
    (void)state;
    wf_test_crowd test = make(true, 0);
    const wf_unit *slow = send(&test, 14, 40, 50, 0, 0.5, 1), *quick = send(&test, 10, 40, 70, 0, 0.5, 5);
    for (int tick = 0; tick < 4 * TICK_HZ; tick++) {
        wf_test_crowd_step(&test);
        assert_true(slow->at.x - quick->at.x > cells(1.2));
        assert_int_equal(quick->at.y, cells(40));
    }
    while (quick->at.x < slow->at.x && test.crowd->clock.tick < 12 * TICK_HZ)
        wf_test_crowd_step(&test);
    assert_true(quick->at.x >= slow->at.x);
    wf_test_crowd_free(&test);
}

static void a_close_file_lets_a_waiting_unit_through(void **state)
{
    (void)state;
    wf_test_crowd test = make(true, 0);
    for (int i = 0; i < 30; i++)
        send(&test, 48 - 1.5 * i, 40, 46, 0, 0.5, 2);
    const wf_unit *lone = send(&test, 47, 34, 0, 12, 0.5, 4);
    while (lone->has_goal && test.crowd->clock.tick < 9 * TICK_HZ)
        wf_test_crowd_step(&test);
    assert_false(lone->has_goal);
    assert_true(play(test, 40).worst_stray < 0.25);
}

static void waiting_is_no_answer_to_those_ahead_who_will_not_clear(void **state)
{
    (void)state;
    wf_test_crowd test = make(true, 0);
    send(&test, 20, 40, 20, 0, 0.5, 4);
    send(&test, 40, 40, -20, 0, 0.5, 4);
    send(&test, 20, 60, 20, 0, 0.5, 4);
    send(&test, 30, 59.5, 0, 0.5, 1, 4);
    play(test, 7);
}

static void a_ring_of_units_each_in_the_next_ones_way_comes_apart(void **state)
{
    (void)state;
    wf_test_crowd test = make(true, 0);
    send(&test, 40, 40, 10, 0, 0.5, 4);
    send(&test, 41.1, 40, 0, 10, 0.5, 4);
    send(&test, 41.1, 41.1, -10, 0, 0.5, 4);
    send(&test, 40, 41.1, 0, -10, 0.5, 4);
    play(test, 12);
}

static void two_groups_pass_through_one_doorway(void **state)
{
    (void)state;
    for (int door = 2; door <= 4; door++) {
        wf_test_crowd test = make(true, door);
        for (int column = 0; column < 4; column++)
            for (int row = 0; row < 5; row++) {
                send(&test, MIDDLE - 8 - 2 * column, MIDDLE - 3 + 2 * row, 32, 0, 0.5, 4);
                send(&test, MIDDLE + 9 + 2 * column, MIDDLE - 3 + 2 * row, -32, 0, 0.5, 4);
            }
        play(test, 90);
    }
}

static void a_restored_crossing_goes_on_alike(void **state)
{
    (void)state;
    wf_test_crowd test = streams(true, 3, 6, 2, NULL);
    for (int round = 0; round < 12; round++) {
        const size_t size = wf_crowd_save(test.crowd, NULL, 0);
        uint8_t *bytes = test_malloc(size);
        wf_crowd_save(test.crowd, bytes, size);
        wf_test_crowd copy = make(true, 0);
        assert_null(wf_crowd_load(copy.crowd, bytes, size));
        for (int tick = 0; tick < 13; tick++) {
            wf_test_crowd_step(&test);
            wf_test_crowd_step(&copy);
        }
        assert_int_equal(wf_crowd_hash(copy.crowd), wf_crowd_hash(test.crowd));
        wf_test_crowd_free(&copy);
        test_free(bytes);
    }
    wf_test_crowd_free(&test);
}

static void the_table_lists_every_pair_that_clashes(void **state)
{
    (void)state;
    wf_dice dice = {1, 0};
    wf_test_crowd test = make(false, 0);
    wf_reservations all = {0};
    assert_int_equal(wf_reservations_make(test.crowd, &all), WF_OK);
    for (int row = 0; row < 11; row++)
        for (int column = 0; column < 11; column++) {
            const int by_x = wf_roll(&dice, -30, 30), by_y = wf_roll(&dice, -30, 30), tenths = wf_roll(&dice, 2, 15);
            send(&test, 2 + 4 * column, 2 + 4 * row, by_x, by_y, tenths / 10.0, wf_roll(&dice, 1, 12));
        }
    uint32_t clashes = 0;
    for (uint32_t slice_ticks = 1; slice_ticks < 20; slice_ticks++) {
        wf_test_crowd_step(&test);
        wf_reservations_lay(test.crowd, &all, slice_ticks);
        for (uint32_t a = 0; a < all.count; a++) {
            bool listed[MOST_UNITS] = {0};
            for (uint32_t i = wf_reservations_rivals(&all, a); i-- > 0;)
                listed[all.rivals[i]] = true;
            for (uint32_t b = 0; b < all.count; b++) {
                const wf_reservation *own = &all.items[a], *other = &all.items[b];
                const bool clash =
                    wf_timetables_clash(&own->course, &other->course, own->reach + other->reach) < WF_SLICES;
                clashes += clash;
                assert_true(listed[b] || !clash);
            }
        }
    }
    assert_true(clashes > 1000);
    wf_test_crowd_free(&test);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(crossing_streams_keep_to_their_lines),
        cmocka_unit_test(so_do_mixed_speeds_and_radii),
        cmocka_unit_test(one_of_two_slows_unless_it_ignores_the_other),
        cmocka_unit_test(a_follower_keeps_its_distance_and_at_last_overtakes),
        cmocka_unit_test(a_close_file_lets_a_waiting_unit_through),
        cmocka_unit_test(waiting_is_no_answer_to_those_ahead_who_will_not_clear),
        cmocka_unit_test(a_ring_of_units_each_in_the_next_ones_way_comes_apart),
        cmocka_unit_test(two_groups_pass_through_one_doorway),
        cmocka_unit_test(a_restored_crossing_goes_on_alike),
        cmocka_unit_test(the_table_lists_every_pair_that_clashes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
