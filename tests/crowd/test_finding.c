/* Finding units, against a look at every one of them. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "crowd/finding.h"
#include "tests/support/crowds.h"
#include "tests/support/dice.h"

enum { SIDE = 60, UNITS = 300 };

static wf_vector any_point(wf_dice *dice, int margin)
{
    /* Whole cells make ties, and discs that just touch. */
    const int grain = wf_chance(dice, 50) ? WF_ONE : 1, low = -margin * WF_ONE / grain;
    const wf_fixed x = wf_roll(dice, low, SIDE * WF_ONE / grain - low) * grain;
    return (wf_vector){x, wf_roll(dice, low, SIDE * WF_ONE / grain - low) * grain};
}

static void change_units(wf_crowd *crowd, wf_dice *dice, int tries)
{
    for (int i = 0; i < tries; i++) {
        wf_unit model = {.at = any_point(dice, 0), .pace = WF_ONE / 3};
        model.radius = wf_roll(dice, 1, 6) * WF_ONE / 4;
        model.team = (uint32_t)wf_roll(dice, 0, 63);
        uint32_t slot = wf_roster_find(crowd, (uint32_t)wf_roll(dice, 0, (int)crowd->roster->books->last_unit_id));
        if (slot != WF_NONE && wf_chance(dice, 20))
            wf_roster_remove(crowd, slot);
        if (wf_roster_add(crowd, &model, &slot) == WF_OK && wf_chance(dice, 20))
            wf_roster_move(crowd, slot, any_point(dice, 0));
    }
}

/* From the disc's edge to the shape. */
static double plain_gap(const wf_finding *finding, const wf_unit *unit)
{
    const double x = unit->at.x - finding->at.x, y = unit->at.y - finding->at.y, to_x = finding->to.x - finding->at.x,
                 to_y = finding->to.y - finding->at.y, distance = hypot(x, y);
    if (finding->shape == WF_FIND_BOX)
        return hypot(fmax(0, fabs(x - to_x / 2) - fabs(to_x / 2)), fmax(0, fabs(y - to_y / 2) - fabs(to_y / 2))) -
               unit->radius;
    if (finding->shape == WF_FIND_NEAREST && finding->radius == 0)
        return -INFINITY;
    const double off =
        fabs(remainder(atan2(y, x) - atan2(to_y, to_x), 2 * M_PI)) - finding->half_angle * 2 * M_PI / WF_TURN;
    if (finding->shape != WF_FIND_CONE || off <= 0)
        return distance - finding->radius - unit->radius;
    const double along = fmin(finding->radius, fmax(0, distance * cos(off)));
    return hypot(distance * cos(off) - along, distance * sin(off)) - unit->radius;
}

static int64_t square_from(const wf_finding *finding, const wf_unit *unit)
{
    return wf_dot(wf_minus(unit->at, finding->at), wf_minus(unit->at, finding->at));
}

/* False where a cone's rounding might decide. */
static bool find_plainly(const wf_crowd *crowd, const wf_finding *finding, const wf_unit **units, size_t *count)
{
    for (const wf_unit *unit = crowd->units; unit < crowd->units + crowd->clock.slot_count; unit++) {
        if (unit->gait == WF_GAIT_NONE || !(finding->teams >> unit->team & 1))
            continue;
        const double gap = plain_gap(finding, unit);
        if (finding->shape == WF_FIND_CONE && fabs(gap) < WF_ONE / 500.0)
            return false;
        if (gap > 0)
            continue;
        const int64_t square = square_from(finding, unit);
        size_t at = (*count)++;
        for (; at > 0 && square_from(finding, units[at - 1]) + (units[at - 1]->id > unit->id) > square; at--)
            units[at] = units[at - 1];
        units[at] = unit;
    }
    return true;
}

static size_t compare_one(const wf_crowd *crowd, wf_dice *dice, wf_find_shape shape)
{
    wf_finding finding = {.shape = shape, .at = any_point(dice, 5)};
    finding.to = wf_plus(finding.at, wf_scaled(wf_minus(any_point(dice, 5), finding.at), 1, 1 << wf_roll(dice, 0, 16)));
    finding.radius = wf_roll(dice, 0, wf_chance(dice, 80) ? 12 : 80) * WF_ONE / 2;
    finding.half_angle =
        (uint32_t)(wf_chance(dice, 30) ? wf_roll(dice, 0, 2) * WF_TURN / 4 : wf_roll(dice, 0, WF_TURN / 2));
    finding.teams = wf_chance(dice, 50) ? UINT64_MAX : wf_hash_add(0, dice->rolls);
    const size_t room = (size_t)(wf_chance(dice, 70) ? wf_roll(dice, 0, 9) : UNITS);
    const wf_unit *expected[UNITS];
    size_t count = 0;
    if ((finding.at.x == finding.to.x && finding.at.y == finding.to.y) ||
        !find_plainly(crowd, &finding, expected, &count))
        return 0;
    uint32_t ids[UNITS + 1] = {0};
    const size_t written = count < room ? count : room;
    assert_int_equal(wf_find_units(crowd, &finding, ids, room), shape == WF_FIND_NEAREST ? written : count);
    for (size_t i = 0; i < written; i++)
        assert_int_equal(ids[i], expected[i]->id);
    assert_int_equal(ids[room], 0);
    return written;
}

static void every_shape_finds_what_a_plain_look_does(void **state)
{
    (void)state;
    wf_dice dice = {.seed = 1};
    wf_test_crowd test = wf_test_crowd_make(NULL, (wf_crowd_def){.width = SIDE, .height = SIDE, .max_units = UNITS});
    size_t found[4] = {0};
    for (int round = 0; round < 40; round++) {
        wf_crowd_tick(test.crowd);
        change_units(test.crowd, &dice, round);
        for (int i = 0; i < 200; i++)
            found[i % 4] += compare_one(test.crowd, &dice, (wf_find_shape)(i % 4));
    }
    for (int shape = 0; shape < 4; shape++)
        assert_true(found[shape] > 1000);
    wf_test_crowd_free(&test);
}

static void the_farthest_points_do_not_overflow(void **state)
{
    (void)state;
    wf_test_crowd test = wf_test_crowd_make(NULL, (wf_crowd_def){.width = WF_CROWD_MAX_SIDE, .height = 4});
    wf_test_crowd_add(&test, WF_CROWD_MAX_SIDE - 1, 2, 1, 1);
    for (int shape = 0; shape < 4; shape++) {
        const wf_finding finding = {(wf_find_shape)shape,
                                    wf_test_vector(-4096, -4096),
                                    wf_test_vector(WF_CROWD_MAX_SIDE + 4096, 4100),
                                    INT32_MAX,
                                    WF_TURN / 8,
                                    1};
        uint32_t id = 0;
        assert_int_equal(wf_find_units(test.crowd, &finding, &id, 1), 1);
        assert_int_equal(id, 1);
    }
    wf_test_crowd_free(&test);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_shape_finds_what_a_plain_look_does),
                                       cmocka_unit_test(the_farthest_points_do_not_overflow)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
