/* Discs against terrain, exactly as plain geometry has it. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "tests/support/plain_field.h"

enum { SEEDS = 32, HALF = WF_ONE / 2 };

static void discs_and_sweeps_agree_with_plain_geometry(void **state)
{
    (void)state;
    int fitted = 0, open = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        wf_dice dice = {seed, 0};
        wf_plain_field plain;
        wf_make_any_field(&plain, &dice, 50, WF_ONE);
        for (int i = 0; i < 1500; i++) {
            const wf_vector from = wf_any_place(&plain, &dice);
            wf_vector to = from;
            to.x += wf_chance(&dice, 80) ? wf_any_length(&dice, -5, 5) : 0;
            to.y += wf_chance(&dice, 80) ? wf_any_length(&dice, -5, 5) : 0;
            to = i % 8 ? to : wf_any_place(&plain, &dice);
            const wf_fixed radius = wf_any_radius(&dice);
            const bool fits = wf_plain_field_fits(&plain, from, to, radius);
            assert_int_equal(wf_sweep_fits(&plain.crowd, from, to, radius), fits);
            assert_int_equal(wf_disc_fits(&plain.crowd, from, radius), wf_plain_field_fits(&plain, from, from, radius));
            fitted += fits;
            if (wf_is_in_the_open(&plain.crowd, from, radius)) {
                assert_true(wf_plain_field_fits(&plain, from, from, radius + 1));
                open++;
            }
        }
        wf_plain_field_free(&plain);
    }
    assert_in_range(fitted, SEEDS * 200, SEEDS * 1300);
    assert_true(open > SEEDS * 200);
}

/* The widest disc that passes is found by halving, so the two must agree to the last bit. */
static void the_longest_sweeps_are_exact(void **state)
{
    (void)state;
    wf_dice dice = {1, 0};
    wf_plain_field plain;
    wf_plain_field_start(&plain, WF_CROWD_MAX_SIDE, 12, HALF);
    wf_plain_field_flip(&plain, plain.floor, WF_CROWD_MAX_SIDE / 2, 4);
    assert_int_equal(wf_field_make(&plain.crowd), WF_OK);
    for (int i = 0; i < 4; i++) {
        const wf_vector from = {4 * WF_ONE, wf_roll(&dice, 4 * WF_ONE, 5 * WF_ONE)};
        const wf_vector to = {(WF_CROWD_MAX_SIDE - 4) * WF_ONE, wf_roll(&dice, 7 * WF_ONE, 8 * WF_ONE)};
        wf_fixed widest = 0;
        for (wf_fixed step = 2 * WF_ONE; step; step /= 2)
            widest += wf_sweep_fits(&plain.crowd, from, to, widest + step) ? step : 0;
        assert_true(wf_plain_field_fits(&plain, from, to, widest));
        assert_false(wf_plain_field_fits(&plain, from, to, widest + 1));
    }
    const wf_vector far_off = {INT32_MIN, INT32_MAX}, inside = {WF_ONE, WF_ONE};
    assert_false(wf_sweep_fits(&plain.crowd, inside, far_off, WF_ONE));
    assert_false(wf_disc_fits(&plain.crowd, far_off, WF_ONE));
    assert_false(wf_disc_fits(&plain.crowd, inside, INT32_MAX));
    wf_plain_field_free(&plain);
}

static void a_slanting_sweep_may_touch_a_corner(void **state)
{
    (void)state;
    wf_plain_field plain;
    wf_plain_field_start(&plain, 30, 30, HALF);
    wf_plain_field_flip(&plain, plain.floor, 9, 9);
    assert_int_equal(wf_field_make(&plain.crowd), WF_OK);
    /* Half way, it is 3 across and 4 down from the corner. */
    const wf_vector from = {9 * WF_ONE, 17 * WF_ONE}, to = {17 * WF_ONE, 11 * WF_ONE};
    assert_true(wf_sweep_fits(&plain.crowd, from, to, 5 * WF_ONE));
    assert_false(wf_sweep_fits(&plain.crowd, from, to, 5 * WF_ONE + 1));
    wf_plain_field_free(&plain);
}

static void the_nearest_walls_fence_off_all_terrain(void **state)
{
    (void)state;
    int corners = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        wf_dice dice = {seed, 0};
        wf_plain_field plain;
        wf_make_any_field(&plain, &dice, 30, WF_ONE);
        for (int i = 0; i < 300; i++) {
            const wf_vector at = wf_any_place(&plain, &dice);
            const wf_fixed reach = wf_any_radius(&dice);
            wf_vector points[32];
            const uint32_t count = wf_nearest_walls(&plain.crowd, at, reach, points, 32);
            assert_true(count || wf_plain_field_fits(&plain, at, at, reach));
            if (!wf_plain_field_fits(&plain, at, at, 1))
                continue;
            wf_vector probe = at;
            probe.x += wf_roll(&dice, -reach, reach) * 2 / 3;
            probe.y += wf_roll(&dice, -reach, reach) * 2 / 3;
            bool fenced_in = true;
            for (int64_t k = 0, last = 0; k < count; k++) {
                const wf_vector facing = wf_minus(at, points[k]);
                assert_in_range(wf_dot(facing, facing), last, (int64_t)reach * reach);
                assert_false(wf_plain_field_fits(&plain, points[k], points[k], 1));
                assert_true(k > 0 || wf_plain_field_fits(&plain, at, at, wf_length(facing)));
                last = wf_dot(facing, facing);
                fenced_in &= wf_dot(facing, wf_minus(probe, points[k])) > 2 * (int64_t)reach;
            }
            assert_true(!fenced_in || wf_plain_field_fits(&plain, at, probe, 1));
            corners += count > 1;
        }
        wf_plain_field_free(&plain);
    }
    assert_true(corners > SEEDS * 5);
}

static void a_straight_wall_is_one_stretch(void **state)
{
    (void)state;
    wf_plain_field plain;
    wf_plain_field_start(&plain, 20, 20, WF_ONE);
    assert_int_equal(wf_field_make(&plain.crowd), WF_OK);
    wf_vector points[4];
    assert_int_equal(wf_nearest_walls(&plain.crowd, (wf_vector){HALF, 9 * WF_ONE + 5}, 4 * WF_ONE, points, 4), 1);
    assert_int_equal(wf_nearest_walls(&plain.crowd, (wf_vector){HALF, WF_ONE}, 4 * WF_ONE, points, 4), 2);
    assert_memory_equal(points, ((wf_vector[]){{0, WF_ONE}, {HALF, 0}}), 2 * sizeof *points);
    wf_plain_field_free(&plain);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(discs_and_sweeps_agree_with_plain_geometry),
        cmocka_unit_test(the_longest_sweeps_are_exact),
        cmocka_unit_test(a_slanting_sweep_may_touch_a_corner),
        cmocka_unit_test(the_nearest_walls_fence_off_all_terrain),
        cmocka_unit_test(a_straight_wall_is_one_stretch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
