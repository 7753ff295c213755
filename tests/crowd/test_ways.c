#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "tests/support/dice.h"
#include "tests/support/marches.h"

#ifndef SEEDS
#define SEEDS 24
#endif

enum { SIDE = 64, HALF = WF_ONE / 2, STEPS = 2000, SQUAD = 12 };

static bool is_at(const wf_crowd *crowd, uint32_t slot, wf_vector at)
{
    return crowd->units[slot].at.x == at.x && crowd->units[slot].at.y == at.y;
}

static uint32_t send_new(wf_crowd *crowd, int x, int y, int goal_x, int goal_y)
{
    const uint32_t slot = wf_march_add(crowd, wf_march_spot(x, y), HALF);
    wf_march_send(crowd, slot, wf_march_spot(goal_x, goal_y));
    return slot;
}

static uint32_t corners_ahead(const wf_crowd *crowd, uint32_t slot)
{
    return wf_ways_ahead(crowd, slot, NULL, 0);
}

/* Rooms within rooms, with doors of all widths, and a few with none. */
static void divide(wf_crowd *crowd, wf_dice *dice, wf_cell_box box, int depth)
{
    const bool upright = box.max_x - box.min_x > box.max_y - box.min_y;
    const int low = upright ? box.min_x : box.min_y, high = upright ? box.max_x : box.max_y;
    const int from = upright ? box.min_y : box.min_x, to = upright ? box.max_y : box.max_x;
    if (!depth || high - low < 6)
        return;
    const int at = wf_roll(dice, low + 2, high - 2), door = wf_roll(dice, from, to);
    const int ends[2][2] = {{from, door - 1}, {door + (wf_chance(dice, 5) ? 0 : wf_roll(dice, 1, 6)), to}};
    for (int i = 0; i < 2; i++)
        if (ends[i][0] <= ends[i][1])
            wf_march_wall(crowd, upright ? at : ends[i][0], upright ? ends[i][0] : at, upright ? at : ends[i][1],
                          upright ? ends[i][1] : at);
    wf_cell_box before = box, after = box;
    *(upright ? &before.max_x : &before.max_y) = at - 1;
    *(upright ? &after.min_x : &after.min_y) = at + 1;
    divide(crowd, dice, before, depth - 1);
    divide(crowd, dice, after, depth - 1);
}

static void flood_plainly(const wf_crowd *crowd, uint32_t size, int x, int y, bool reached[SIDE][SIDE])
{
    reached[y][x] = true;
    for (int i = 0; i < 4; i++) {
        const int next_x = x + (i == 0) - (i == 1), next_y = y + (i == 2) - (i == 3);
        if (next_x >= 0 && next_y >= 0 && next_x < SIDE && next_y < SIDE && !reached[next_y][next_x] &&
            wf_sweep_fits(crowd, wf_standing_point(size, x, y), wf_standing_point(size, next_x, next_y),
                          wf_radius_of_size(size)))
            flood_plainly(crowd, size, next_x, next_y, reached);
    }
}

static wf_vector some_footing(const wf_crowd *crowd, wf_dice *dice, uint32_t size)
{
    for (;;) {
        const int x = wf_roll(dice, 0, SIDE - 1), y = wf_roll(dice, 0, SIDE - 1);
        if (wf_disc_fits(crowd, wf_standing_point(size, x, y), wf_radius_of_size(size)))
            return wf_standing_point(size, x, y);
    }
}

static void shove_all(wf_crowd *crowd, wf_dice *dice)
{
    for (uint32_t slot = 0; slot < crowd->clock.slot_count; slot++) {
        wf_unit *unit = &crowd->units[slot];
        wf_vector to = unit->at;
        to.x += wf_roll(dice, -3 * WF_ONE, 3 * WF_ONE);
        to.y += wf_roll(dice, -3 * WF_ONE, 3 * WF_ONE);
        if (unit->has_goal && wf_sweep_fits(crowd, unit->at, to, wf_radius_of_size(wf_size_of_radius(unit->radius))))
            unit->at = to;
    }
}

static void ways_are_found_wherever_a_plain_flood_finds_one(void **state)
{
    (void)state;
    uint32_t arrivals = 0, refusals = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        wf_dice dice = {seed, 0};
        wf_crowd *crowd = wf_march_make(SIDE, SQUAD, seed % 3 ? STEPS : 200);
        divide(crowd, &dice, (wf_cell_box){0, 0, SIDE - 1, SIDE - 1}, wf_roll(&dice, 3, 7));
        bool can[SQUAD];
        const wf_vector rally = some_footing(crowd, &dice, 0);
        for (uint32_t slot = 0; slot < SQUAD; slot++) {
            const bool rallies = seed % 2 && slot < SQUAD / 2;
            const uint32_t size = rallies ? 0 : (uint32_t)wf_roll(&dice, 0, 2);
            const wf_vector at = some_footing(crowd, &dice, size);
            const wf_vector goal = rallies ? rally : some_footing(crowd, &dice, size);
            bool reached[SIDE][SIDE] = {{false}};
            flood_plainly(crowd, size, at.x / WF_ONE, at.y / WF_ONE, reached);
            can[slot] = reached[goal.y / WF_ONE][goal.x / WF_ONE];
            wf_march_add(crowd, at, wf_radius_of_size(size) - (wf_chance(&dice, 50) ? wf_roll(&dice, 0, HALF / 2) : 0));
            wf_march_send(crowd, slot, goal);
        }
        for (int i = 0; i < 10; i++) {
            wf_march_run(crowd, 13);
            shove_all(crowd, &dice);
        }
        wf_march_run(crowd, 2500);
        for (uint32_t slot = 0; slot < SQUAD; slot++) {
            const wf_unit *unit = &crowd->units[slot];
            /* One that is slimmer than its size may find more. */
            if (is_at(crowd, slot, unit->goal) != can[slot] && (can[slot] || unit->radius % HALF == 0))
                fail_msg("seed %d, slot %u", (int)seed, slot);
            assert_int_equal(unit->has_goal, !is_at(crowd, slot, unit->goal));
            arrivals += can[slot];
            refusals += !can[slot];
        }
        wf_march_free(crowd);
    }
    assert_true(arrivals > SEEDS * 3 && refusals > SEEDS);
}

static void a_way_of_many_corners_is_found_on_any_budget(void **state)
{
    (void)state;
    for (uint32_t steps = 1; steps < 5000; steps *= 7) {
        wf_crowd *crowd = wf_march_make(SIDE, 1, steps);
        wf_march_wall(crowd, 0, 12, SIDE - 1, 12);
        for (int x = 1; x < SIDE - 1; x += 2)
            wf_march_wall(crowd, x, x % 4 == 1 ? 0 : 1, x, x % 4 == 1 ? 10 : 11);
        send_new(crowd, 0, 0, SIDE - 1, 5);
        assert_true(wf_march_run(crowd, steps < 100 ? 6000 : 1100));
        assert_true(is_at(crowd, 0, crowd->units[0].goal));
        assert_true(wf_ways_tally_of(crowd).full_searches >= 2);
        wf_march_free(crowd);
    }
}

static void the_cheapest_search_that_will_do_is_used(void **state)
{
    (void)state;
    const struct {
        int wall, most_steps, full_searches, most_ticks;
    } cases[] = {{-1, 8, 0, 51}, {2, 200, 0, 55}, {25, 3000, 1, 145}};
    for (int i = 0; i < 3; i++) {
        wf_crowd *crowd = wf_march_make(SIDE, 1, STEPS);
        if (cases[i].wall >= 0)
            wf_march_wall(crowd, 30, 30 - cases[i].wall, 30, 30 + cases[i].wall);
        send_new(crowd, 20, 30, 40, 30);
        assert_true(wf_march_run(crowd, (uint32_t)cases[i].most_ticks));
        assert_in_range(wf_ways_tally_of(crowd).steps, 1, cases[i].most_steps);
        assert_int_equal(wf_ways_tally_of(crowd).full_searches, cases[i].full_searches);
        wf_march_free(crowd);
    }
}

static void units_with_goals_close_together_share_a_flow(void **state)
{
    (void)state;
    wf_crowd *crowd = wf_march_make(2 * SIDE, 100, STEPS);
    wf_march_wall(crowd, 60, 0, 60, 110);
    for (int i = 0; i < 100; i++)
        send_new(crowd, 10 + i % 10 * 2, 10 + i / 10 * 2, 100 + i % 10, 10 + i / 10);
    assert_true(wf_march_run(crowd, 700));
    for (uint32_t slot = 0; slot < 100; slot++)
        assert_true(is_at(crowd, slot, crowd->units[slot].goal));
    assert_int_equal(wf_ways_tally_of(crowd).flows, 1);
    assert_int_equal(wf_ways_tally_of(crowd).full_searches, 0);
    wf_march_free(crowd);
}

static void only_the_units_that_a_change_concerns_plan_again(void **state)
{
    (void)state;
    wf_crowd *crowd = wf_march_make(SIDE, 6, STEPS);
    for (int i = 0; i < 6; i++)
        send_new(crowd, 20, 5 + 10 * i, 40, 5 + 10 * i);
    wf_march_run(crowd, 2);
    assert_int_equal(wf_ways_tally_of(crowd).plans, 6);
    const uint32_t wall = wf_march_wall(crowd, 30, 23, 30, 27);
    wf_march_run(crowd, 2);
    assert_int_equal(wf_ways_tally_of(crowd).plans, 7);
    assert_true(corners_ahead(crowd, 2) > 1);
    wf_march_drop(crowd, wall);
    wf_march_run(crowd, 1);
    assert_int_equal(wf_ways_tally_of(crowd).plans, 8);
    assert_int_equal(corners_ahead(crowd, 2), 1);
    wf_march_free(crowd);
}

static void a_long_search_ends_though_the_ground_changes_every_tick(void **state)
{
    (void)state;
    for (int count = 1; count <= 5; count += 4) {
        wf_crowd *crowd = wf_march_make(SIDE, 5, 60);
        wf_march_wall(crowd, 30, 0, 30, 55);
        for (int i = 0; i < count; i++)
            send_new(crowd, 20, 5 + i, 40, 5);
        bool done = false;
        for (int tick = 0; tick < 600 && !done; tick++) {
            const uint32_t pillar = wf_march_wall(crowd, 31, 20, 31, 20);
            done = wf_march_run(crowd, 1);
            wf_march_drop(crowd, pillar);
        }
        assert_true(done);
        wf_march_free(crowd);
    }
}

static void those_cut_off_wait_ever_longer_nearby_and_go_on_when_the_wall_drops(void **state)
{
    (void)state;
    wf_crowd *crowd = wf_march_make(SIDE, 1, STEPS);
    const uint32_t wall = wf_march_wall(crowd, 30, 0, 30, SIDE - 1);
    send_new(crowd, 5, 5, 40, 30);
    assert_false(wf_march_run(crowd, 40 * WF_MARCH_HZ));
    assert_int_equal(wf_ways_tally_of(crowd).failures, 6); /* after 0, 1, 3, 7, 15 and 31 seconds */
    assert_true(is_at(crowd, 0, wf_march_spot(29, 30)));
    wf_march_drop(crowd, wall);
    assert_true(wf_march_run(crowd, 30));
    assert_true(is_at(crowd, 0, crowd->units[0].goal));
    wf_march_free(crowd);
}

static void a_group_that_is_cut_off_does_not_search_one_by_one(void **state)
{
    (void)state;
    wf_crowd *crowd = wf_march_make(SIDE, 50, STEPS);
    wf_march_wall(crowd, 50, 0, 50, SIDE - 1);
    for (int i = 0; i < 50; i++)
        send_new(crowd, 5, 5 + i, 60, 30);
    assert_false(wf_march_run(crowd, 150));
    for (uint32_t slot = 0; slot < 50; slot++)
        assert_true(is_at(crowd, slot, wf_march_spot(49, 30)));
    assert_in_range(wf_ways_tally_of(crowd).full_searches, 1, 5);
    wf_march_free(crowd);
}

static void a_goal_in_a_wall_ends_as_near_as_can_be(void **state)
{
    (void)state;
    for (int depth = 2; depth < 30; depth += 18) {
        wf_crowd *crowd = wf_march_make(SIDE, 1, STEPS);
        wf_march_wall(crowd, 30, 0, SIDE - 1, SIDE - 1);
        send_new(crowd, 5, 5, 30 + depth, 30);
        assert_true(wf_march_run(crowd, 120));
        assert_true(is_at(crowd, 0, wf_march_spot(29, 30)));
        wf_march_free(crowd);
    }
}

static void standing_units_are_gone_round_unless_ignored_or_there_is_no_other_way(void **state)
{
    (void)state;
    wf_crowd *crowd = wf_march_make(SIDE, 10, STEPS);
    for (int y = 28; y <= 32; y++)
        crowd->units[wf_march_add(crowd, wf_march_spot(30, y), HALF)].team = 1;
    const uint32_t heeds = send_new(crowd, 20, 30, 40, 30), ignores = send_new(crowd, 20, 30, 40, 30);
    crowd->units[ignores].ignored_teams[0] = 2;
    wf_march_run(crowd, 1);
    assert_int_equal(corners_ahead(crowd, ignores), 1);
    while (!wf_march_run(crowd, 1) && crowd->clock.tick < 100)
        for (uint32_t slot = 0; slot < 5; slot++)
            assert_true(wf_length(wf_minus(crowd->units[heeds].at, crowd->units[slot].at)) > HALF);
    assert_false(crowd->units[heeds].has_goal);

    wf_march_wall(crowd, 30, 0, 30, 27);
    wf_march_wall(crowd, 30, 33, 30, SIDE - 1);
    wf_march_send(crowd, heeds, wf_march_spot(20, 10));
    assert_true(wf_march_run(crowd, 100));
    assert_true(is_at(crowd, heeds, crowd->units[heeds].goal));
    wf_march_free(crowd);
}

static void a_goal_in_a_settled_block_needs_no_search(void **state)
{
    (void)state;
    wf_crowd *crowd = wf_march_make(SIDE, 101, STEPS);
    for (int i = 0; i < 100; i++)
        wf_march_add(crowd, wf_march_spot(30 + i % 10 * 2, 20 + i / 10 * 2), HALF);
    const uint32_t slot = send_new(crowd, 5, 30, 41, 31);
    for (int tick = 0; tick < 200 && !wf_march_run(crowd, 1); tick++)
        wf_ways_note_stuck(crowd, slot);
    assert_false(crowd->units[slot].has_goal);
    assert_in_range(wf_ways_tally_of(crowd).steps, 1, 50);
    wf_march_free(crowd);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ways_are_found_wherever_a_plain_flood_finds_one),
        cmocka_unit_test(a_way_of_many_corners_is_found_on_any_budget),
        cmocka_unit_test(the_cheapest_search_that_will_do_is_used),
        cmocka_unit_test(units_with_goals_close_together_share_a_flow),
        cmocka_unit_test(only_the_units_that_a_change_concerns_plan_again),
        cmocka_unit_test(a_long_search_ends_though_the_ground_changes_every_tick),
        cmocka_unit_test(those_cut_off_wait_ever_longer_nearby_and_go_on_when_the_wall_drops),
        cmocka_unit_test(a_group_that_is_cut_off_does_not_search_one_by_one),
        cmocka_unit_test(a_goal_in_a_wall_ends_as_near_as_can_be),
        cmocka_unit_test(standing_units_are_gone_round_unless_ignored_or_there_is_no_other_way),
        cmocka_unit_test(a_goal_in_a_settled_block_needs_no_search),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
