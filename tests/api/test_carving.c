/* What the background carves, and when a snapshot may use it. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include <cmocka.h>

#include "tests/support/dice.h"
#include "tests/support/keep.h"

static const wf_make_options ANYWHERE = {.least_carved = 1};

static size_t count_carved(wf_keep *keep)
{
    wf_world *world = wf_live_snapshot(keep->live);
    size_t count = 0;
    if (world->carved)
        (void)wf_carved_serials(world->carved, &count);
    wf_world_close(world);
    return count;
}

static void a_sibling_serves_while_its_blocks_stand(void **state)
{
    wf_keep *keep = *state;
    wf_keep_carve_everywhere(keep);
    wf_keep_edit(keep, wf_keep_cell(keep, WF_BLOCK, "rock", "yard", 4, 2), wf_keep_change(WF_CLOSE_LINK, "door"),
                 wf_keep_timed(wf_keep_cell(keep, WF_BLOCK, "spell", "yard", 1, 1), 100));
    wf_live_settle(keep->live);
    assert_int_equal(count_carved(keep), 2);
    assert_int_equal(wf_keep_revision(keep), 1);
    assert_int_equal(wf_keep_cost(keep, "west", "east"), -WF_NO_ROUTE);
    wf_keep_edit(keep, wf_keep_change(WF_UNBLOCK, "spell"));
    assert_int_equal(count_carved(keep), 2);
    wf_keep_edit(keep, wf_keep_change(WF_OPEN_LINK, "door"));
    assert_int_equal(wf_keep_cost(keep, "east", "west"), 30);
    wf_live_settle(keep->live);
    assert_int_equal(count_carved(keep), 1);
    wf_keep_edit(keep, wf_keep_cell(keep, WF_CLEAR, "gap", "yard", 4, 0));
    assert_int_equal(wf_keep_cost(keep, "west", "east"), 8);
    wf_live_settle(keep->live);
    assert_int_equal(count_carved(keep), 1);
    assert_int_equal(wf_keep_cost(keep, "west", "east"), 8);
    wf_keep_edit(keep, wf_keep_change(WF_UNBLOCK, "rock"), wf_keep_change(WF_RESTORE, "gap"));
    assert_int_equal(count_carved(keep), 0);
    assert_int_equal(wf_keep_cost(keep, "west", "east"), 12);
    assert_int_equal(keep->warnings, 0);
}

static void small_zones_are_left_alone(void **state)
{
    wf_keep *keep = *state;
    wf_keep_edit(keep, wf_keep_cell(keep, WF_BLOCK, "rock", "yard", 4, 2), wf_keep_change(WF_CLOSE_LINK, "door"));
    wf_live_settle(keep->live);
    assert_int_equal(count_carved(keep), 0);
}

/* East to west is 12 through the gap, which needs the three cells at its mouth; or else 30 by the crypts. */
static void blocks_come_and_go_in_any_order(void **state)
{
    static const char *const names[] = {"3", "4", "5", "door"};
    wf_keep *keep = *state;
    wf_dice dice = {1, 0};
    unsigned standing = 0;
    int carved = 0;
    wf_keep_carve_everywhere(keep);
    for (int step = 0; step < 80; step++) {
        const int i = wf_roll(&dice, 0, 3);
        const bool lifts = standing >> i & 1;
        if (!lifts && i < 3 && wf_chance(&dice, 50))
            continue;
        wf_keep_edit(keep, i == 3  ? wf_keep_change(lifts ? WF_OPEN_LINK : WF_CLOSE_LINK, names[i])
                           : lifts ? wf_keep_change(WF_UNBLOCK, names[i])
                                   : wf_keep_cell(keep, WF_BLOCK, names[i], "yard", 3 + i, 2));
        standing ^= 1U << i;
        const int cost = !(standing & 7) ? 12 : standing & 8 ? -WF_NO_ROUTE : 30;
        assert_int_equal(wf_keep_cost(keep, "east", "west"), cost);
        if (wf_chance(&dice, 60))
            wf_live_settle(keep->live);
        assert_int_equal(wf_keep_cost(keep, "east", "west"), cost);
        carved += count_carved(keep) > 0;
    }
    assert_true(carved > 10);
}

static size_t count_ripe(wf_keep *keep, wf_ripening *ripening, double edited, double now)
{
    wf_world *world = wf_live_snapshot(keep->live);
    wf_harvest harvest;
    assert_int_equal(wf_ripen(ripening, world, edited, now, &ANYWHERE, &harvest), WF_OK);
    const size_t count = harvest.cuts.count;
    wf_array_free(&harvest.cuts);
    wf_world_close(world);
    return count;
}

static void a_swinging_door_is_carved_only_once(void **state)
{
    wf_keep *keep = *state;
    wf_ripening ripening = {0};
    wf_keep_edit(keep, wf_keep_cell(keep, WF_BLOCK, "rock", "yard", 1, 1));
    assert_int_equal(count_ripe(keep, &ripening, 0, 0.1), 0);
    for (int time = 100; time < 300; time += 20) {
        wf_keep_edit(keep, wf_keep_cell(keep, WF_BLOCK, "gate", "yard", 4, 2));
        assert_int_equal(count_ripe(keep, &ripening, time, time + 9), time == 100 ? 2 : 1);
        wf_keep_edit(keep, wf_keep_change(WF_UNBLOCK, "gate"));
        assert_int_equal(count_ripe(keep, &ripening, time + 10, time + 11), 1);
    }
    wf_keep_edit(keep, wf_keep_cell(keep, WF_BLOCK, "gate", "yard", 4, 2));
    assert_int_equal(count_ripe(keep, &ripening, 10000, 10001), 2);
    wf_array_free(&ripening.seen);
}

/* Pillars give the hall enough corners to be worth carving. */
static void a_world_that_is_only_opened_is_carved_too(void **state)
{
    enum { SIDE = 200 };
    static char map[64 + SIDE * (SIDE + 1)];
    wf_keep *keep = *state;
    char *at = map + snprintf(map, sizeof map, "type octile\nheight %d\nwidth %d\nmap\n", SIDE, SIDE);
    for (int y = 0; y < SIDE; y++, *at++ = '\n')
        for (int x = 0; x < SIDE; x++)
            *at++ = x % 3 == 1 && y % 3 == 1 ? '@' : '.';
    wf_test_write(keep->source.text, "yard.map", map);
    wf_live_close(keep->live);
    keep->live = NULL;
    assert_int_equal(wf_build(keep->source.text, keep->file.text, NULL, NULL), WF_OK);
    wf_keep_restart(keep, 0);
    wf_keep_edit(keep, wf_keep_cell(keep, WF_BLOCK, "rock", "yard", 4, 0));
    for (int brief = 0; brief < 2; brief++) {
        wf_open_options options = WF_OPEN_OPTIONS_INIT;
        options.brief = brief;
        wf_world *world;
        assert_int_equal(wf_world_open(keep->file.text, &options, &world, NULL), WF_OK);
        assert_int_equal(world->carved == NULL, brief);
        assert_int_equal(wf_keep_cost_in(world, "west", "east"), 12);
        wf_world_close(world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        wf_test_in_keep(a_sibling_serves_while_its_blocks_stand),
        wf_test_in_keep(small_zones_are_left_alone),
        wf_test_in_keep(blocks_come_and_go_in_any_order),
        wf_test_in_keep(a_swinging_door_is_carved_only_once),
        wf_test_in_keep(a_world_that_is_only_opened_is_carved_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
