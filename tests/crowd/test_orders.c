/* A crowd under a hail of orders: the hard rule holds, and a snapshot at any tick goes on alike. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "tests/support/crowds.h"
#include "tests/support/dice.h"

enum { TICKS = 150, FOLLOWED = 12 };

static const char YARD[] = "...............#..............\n"
                           "...............#..............\n"
                           "....##.........#......#.......\n"
                           "....##.........#......#.......\n"
                           "......................#.......\n"
                           "......................#.......\n"
                           "..............................\n"
                           "...............#..............\n"
                           "........#......#..............\n"
                           "...............#.....####.....\n"
                           "...............#..............\n"
                           "...............#..............\n"
                           "..###.........................\n"
                           "..............................\n"
                           "...............#..............\n"
                           "...............#..............\n";

static wf_vector any_point(wf_dice *dice)
{
    const wf_fixed x = wf_roll(dice, 0, 30 * WF_ONE);
    return (wf_vector){x, wf_roll(dice, 0, 16 * WF_ONE)};
}

static wf_unit any_unit(wf_dice *dice)
{
    wf_unit model = {.at = any_point(dice)};
    model.radius = wf_roll(dice, WF_ONE / 5, wf_chance(dice, 80) ? WF_ONE / 2 : 3 * WF_ONE / 2);
    model.pace = wf_roll(dice, WF_ONE / 10, WF_ONE / 2);
    model.team = (uint32_t)wf_roll(dice, 0, 3);
    model.ignored_teams[0] = wf_chance(dice, 10);
    model.ignored_ids[2] = (uint32_t)wf_roll(dice, 0, 5);
    return model;
}

static void change_blocks(wf_test_crowd *test, wf_dice *dice, bool checked)
{
    uint32_t id = test->crowd->roster->block_ids[wf_roll(dice, 0, 3)];
    wf_crowd_obstacle shape = {.min = any_point(dice)};
    shape.max = wf_plus(shape.min, wf_scaled(any_point(dice), 1, 8));
    shape.reach = wf_roll(dice, 0, 2) * WF_ONE;
    if (id && checked)
        wf_test_crowd_drop(test, id);
    else if (id)
        wf_crowd_drop(test->crowd, id);
    else if (checked)
        wf_test_crowd_raise(test, shape);
    else
        wf_crowd_raise(test->crowd, &shape, &id);
}

/* They depend only on the seed, the tick and the crowd. */
static void give_orders(wf_test_crowd *test, uint64_t seed, bool checked)
{
    wf_crowd *crowd = test->crowd;
    wf_dice dice = {.seed = seed * 1000 + crowd->clock.tick};
    const wf_vector rally = any_point(&dice);
    for (int i = 0; i < (crowd->clock.tick % 50 ? 2 : 60); i++) {
        const wf_unit model = any_unit(&dice);
        uint32_t slot = wf_roster_find(crowd, (uint32_t)wf_roll(&dice, 0, (int)crowd->roster->books->last_unit_id)),
                 other;
        const int choice = wf_roll(&dice, 0, 9);
        if (slot == WF_NONE || choice < 3) {
            if (wf_roster_add(crowd, &model, &slot) == WF_OK)
                wf_roster_move(crowd, slot, rally);
        } else if (choice == 3) {
            wf_roster_remove(crowd, slot);
        } else if (choice == 4) {
            wf_roster_stop(crowd, slot);
        } else if (choice == 5) {
            wf_roster_ignore(crowd, slot, &model, &other);
        } else {
            wf_roster_move(crowd, slot, choice == 6 ? model.at : rally);
        }
    }
    if (wf_chance(&dice, 15))
        change_blocks(test, &dice, checked);
}

static wf_bytes saved(const wf_crowd *crowd)
{
    wf_bytes bytes = {0};
    bytes.count = wf_crowd_save(crowd, NULL, 0);
    bytes.items = malloc(bytes.count);
    assert_int_equal(wf_crowd_save(crowd, bytes.items, bytes.count), bytes.count);
    return bytes;
}

static void assert_saves_as(const wf_crowd *crowd, wf_bytes expected)
{
    wf_bytes bytes = saved(crowd);
    assert_int_equal(bytes.count, expected.count);
    assert_true(memcmp(bytes.items, expected.items, bytes.count) == 0);
    free(bytes.items);
}

static void restore_at_every_tick(uint64_t seed, wf_crowd_def def)
{
    wf_test_crowd first = wf_test_crowd_make(YARD, def), second = wf_test_crowd_make(YARD, def);
    wf_bytes snapshots[TICKS];
    uint64_t hashes[TICKS];
    for (int tick = 0; tick < TICKS; tick++) {
        give_orders(&first, seed, true);
        wf_test_crowd_check(&first);
        snapshots[tick] = saved(first.crowd);
        wf_test_crowd_step(&first);
        hashes[tick] = wf_crowd_hash(first.crowd);
    }
    assert_true(first.crowd->roster->books->unit_count > 20);
    /* Out of order, so that what the second crowd had in mind before is of no use to it. */
    for (int i = 0; i < TICKS; i++) {
        const int from = i * 67 % TICKS;
        assert_null(wf_crowd_load(second.crowd, snapshots[from].items, snapshots[from].count));
        assert_saves_as(second.crowd, snapshots[from]);
        for (int tick = from; tick < TICKS && tick < from + FOLLOWED; tick++) {
            wf_crowd_tick(second.crowd);
            if (wf_crowd_hash(second.crowd) != hashes[tick])
                fail_msg("seed %d: restored at tick %d, it differs after tick %d", (int)seed, from, tick);
            give_orders(&second, seed, false);
        }
        free(snapshots[from].items);
    }
    wf_test_crowd_free(&first);
    wf_test_crowd_free(&second);
}

static void a_restored_crowd_goes_on_alike(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 4; seed++)
        restore_at_every_tick(
            seed, (wf_crowd_def){.max_units = 48, .search_steps = seed & 2 ? 100 : 0, .reserves = seed & 1});
}

/* As another version might have written it, with a good checksum. */
static const char *load_with_word_raised(wf_crowd *crowd, wf_bytes bytes, size_t word)
{
    uint64_t checksum = 0;
    bytes.items[4 * word + 3]++;
    for (const uint8_t *at = bytes.items; at < bytes.items + bytes.count - 8; at += 4)
        checksum = wf_hash_add(checksum, at[0] + 256U * (at[1] + 256U * (at[2] + 256U * at[3])));
    for (size_t i = 0; i < 8; i++)
        bytes.items[bytes.count - 8 + i] = (uint8_t)(checksum >> 8 * i);
    const char *refusal = wf_crowd_load(crowd, bytes.items, bytes.count);
    bytes.items[4 * word + 3]--;
    return refusal;
}

static void a_snapshot_that_does_not_fit_changes_nothing(void **state)
{
    (void)state;
    wf_test_crowd test = wf_test_crowd_make(YARD, (wf_crowd_def){0}),
                  hasty = wf_test_crowd_make(YARD, (wf_crowd_def){.tick_hz = 60}),
                  open = wf_test_crowd_make(NULL, (wf_crowd_def){.width = 30, .height = 16});
    give_orders(&test, 1, true);
    wf_bytes old = saved(test.crowd);
    wf_crowd_tick(test.crowd);
    wf_bytes now = saved(test.crowd);
    assert_string_equal(wf_crowd_load(hasty.crowd, old.items, old.count), "was made with other options");
    assert_string_equal(wf_crowd_load(open.crowd, old.items, old.count), "was made on another floor");
    for (size_t at = 0; at < old.count; at += 1 + at / 50) {
        assert_non_null(wf_crowd_load(test.crowd, old.items, at));
        old.items[at] ^= 16;
        assert_non_null(wf_crowd_load(test.crowd, old.items, old.count));
        old.items[at] ^= 16;
    }
    assert_string_equal(load_with_word_raised(test.crowd, old, 1), "was made under other rules");
    assert_string_equal(load_with_word_raised(test.crowd, old, 8), "was made by another version");
    assert_saves_as(test.crowd, now);
    free(old.items);
    free(now.items);
    wf_test_crowd_free(&test);
    wf_test_crowd_free(&hasty);
    wf_test_crowd_free(&open);
}

static void assert_stands_at(const wf_test_crowd *test, uint32_t slot, double x, double y)
{
    assert_int_equal(test->crowd->units[slot].at.x, wf_test_vector(x, y).x);
    assert_int_equal(test->crowd->units[slot].at.y, wf_test_vector(x, y).y);
}

static void a_block_moves_units_to_their_own_side_of_a_wall(void **state)
{
    (void)state;
    wf_test_crowd test = wf_test_crowd_make(".#........\n", (wf_crowd_def){0});
    const uint32_t covered = wf_test_crowd_add(&test, 2.5, 0.5, 0.5, 1),
                   beside = wf_test_crowd_add(&test, 6.5, 0.5, 0.5, 1);
    assert_true(wf_test_crowd_raise(&test, (wf_crowd_obstacle){wf_test_vector(2, 0), wf_test_vector(6, 1), 0}));
    assert_stands_at(&test, beside, 6.5, 0.5);
    assert_stands_at(&test, covered, 7.5, 0.5);
    wf_test_crowd_free(&test);
}

static void a_block_that_leaves_no_room_changes_nothing(void **state)
{
    (void)state;
    wf_test_crowd test = wf_test_crowd_make(".#........\n", (wf_crowd_def){0});
    const wf_crowd_obstacle shape = {wf_test_vector(2, 0), wf_test_vector(10, 1), 0};
    const uint32_t first = wf_test_crowd_add(&test, 2.5, 0.5, 0.5, 1),
                   second = wf_test_crowd_add(&test, 6.5, 0.5, 0.5, 1);
    wf_bytes before = saved(test.crowd);
    assert_false(wf_test_crowd_raise(&test, shape));
    assert_saves_as(test.crowd, before);
    wf_roster_remove(test.crowd, second);
    assert_true(wf_test_crowd_raise(&test, shape));
    assert_stands_at(&test, first, 0.5, 0.5);
    free(before.items);
    wf_test_crowd_free(&test);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_restored_crowd_goes_on_alike),
                                       cmocka_unit_test(a_snapshot_that_does_not_fit_changes_nothing),
                                       cmocka_unit_test(a_block_moves_units_to_their_own_side_of_a_wall),
                                       cmocka_unit_test(a_block_that_leaves_no_room_changes_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
