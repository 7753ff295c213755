/* The field's layers, against plain geometry and against a rebuild. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "tests/support/plain_field.h"

enum { SEEDS = 32, HALF = WF_ONE / 2 };

static void check_exits(const wf_plain_field *plain, uint32_t size, int32_t x, int32_t y)
{
    static const int32_t dx[] = {1, 1, 0, -1, -1, -1, 0, 1}, dy[] = {0, 1, 1, 1, 0, -1, -1, -1};
    const wf_crowd *crowd = &plain->crowd;
    const wf_fixed radius = wf_radius_of_size(size);
    const wf_vector at = wf_standing_point(size, x, y);
    for (int way = 0; way < 8; way++) {
        const wf_vector to = wf_standing_point(size, x + dx[way], y + dy[way]);
        const wf_vector sides[] = {{to.x, at.y}, {at.x, to.y}};
        bool open = wf_sweep_fits(crowd, at, to, radius);
        for (int i = 0; i < 2; i++)
            open = open && wf_sweep_fits(crowd, at, sides[i], radius) && wf_sweep_fits(crowd, sides[i], to, radius);
        assert_int_equal(wf_size_exits(crowd, size, x, y) >> way & 1, open);
    }
}

static void sizes_fit_and_step_where_their_discs_do(void **state)
{
    (void)state;
    int fitted = 0, largest_fitted = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        wf_dice dice = {seed, 0};
        wf_plain_field plain;
        wf_make_any_field(&plain, &dice, 90, WF_CROWD_MAX_RADIUS);
        for (int i = 0; i < 2000; i++) {
            const uint32_t size = (uint32_t)wf_roll(&dice, 0, i % 4 ? 3 : 31);
            const int32_t x = wf_roll(&dice, -1, plain.width), y = wf_roll(&dice, -1, plain.height);
            const wf_vector at = wf_standing_point(size, x, y);
            const bool fits = wf_size_fits(&plain.crowd, size, x, y);
            assert_int_equal(fits, wf_plain_field_fits(&plain, at, at, wf_radius_of_size(size)));
            check_exits(&plain, size, x, y);
            fitted += fits;
            largest_fitted += fits && size >= 28;
        }
        wf_plain_field_free(&plain);
    }
    assert_true(fitted > SEEDS * 300 && largest_fitted > 0);
}

static void a_unit_passes_a_door_as_wide_as_itself(void **state)
{
    (void)state;
    for (int32_t door = 1; door <= 6; door++) {
        wf_plain_field plain;
        wf_plain_field_start(&plain, 21, 20, 4 * WF_ONE);
        for (int32_t y = 0; y < 20; y++)
            if (y < 7 || y >= 7 + door)
                wf_plain_field_flip(&plain, plain.floor, 10, y);
        assert_int_equal(wf_field_make(&plain.crowd), WF_OK);
        for (int32_t x = 5; x < 15; x++)
            assert_true(wf_size_exits(&plain.crowd, wf_size_of_radius(door * HALF), x, 7 + door / 2) & 1);
        for (int32_t y = 0; y < 20; y++)
            assert_false(wf_size_fits(&plain.crowd, wf_size_of_radius(door * HALF + 1), 10, y));
        wf_plain_field_free(&plain);
    }
}

static void a_size_meets_the_standing_units_that_it_overlaps(void **state)
{
    (void)state;
    int overlaps = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        wf_dice dice = {seed, 0};
        wf_plain_field plain;
        wf_make_any_field(&plain, &dice, 30, 3 * WF_ONE);
        for (int i = 0; i < 2000; i++) {
            wf_change_a_unit(&plain, &dice);
            const uint32_t size = (uint32_t)wf_roll(&dice, 0, 5);
            const int32_t x = wf_roll(&dice, 0, plain.width - 1), y = wf_roll(&dice, 0, plain.height - 1);
            wf_fixed least_gap = INT32_MAX;
            for (const wf_unit *unit = plain.crowd.units; unit < plain.crowd.units + WF_PLAIN_FIELD_UNITS; unit++) {
                const wf_fixed gap = wf_length(wf_minus(unit->at, wf_standing_point(size, x, y))) - unit->radius -
                                     wf_radius_of_size(size);
                if ((unit->gait == WF_GAIT_STOPPED || unit->gait == WF_GAIT_ARRIVED) && gap < least_gap)
                    least_gap = gap;
            }
            if (wf_size_meets_standing(&plain.crowd, size, x, y))
                assert_true(least_gap < 3 * HALF);
            else
                assert_true(least_gap >= 0 || !wf_size_fits(&plain.crowd, size, x, y));
            overlaps += least_gap < 0;
        }
        wf_plain_field_free(&plain);
    }
    assert_true(overlaps > SEEDS * 50);
}

static uint64_t hash_all_memory(const wf_crowd *crowd)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < crowd->memory.count; i++)
        for (size_t at = 0; at < crowd->memory.items[i].size; at++)
            hash = hash * 1099511628211U + ((const uint8_t *)crowd->memory.items[i].start)[at];
    return hash;
}

static void changes_leave_what_a_rebuild_would(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        wf_dice dice = {seed, 0};
        wf_plain_field plain;
        wf_make_any_field(&plain, &dice, 140, seed % 8 ? 2 * WF_ONE : WF_CROWD_MAX_RADIUS);
        for (int round = 0; round < 5; round++) {
            for (int i = 0; i < 12; i++) {
                wf_change_an_obstacle(&plain, &dice);
                wf_change_a_unit(&plain, &dice);
            }
            const uint64_t changed = hash_all_memory(&plain.crowd);
            /* As in a restore, the facts change behind the field's back. */
            const wf_plain_field before = plain;
            wf_field_obstacle kept[WF_PLAIN_FIELD_OBSTACLES];
            wf_unit units[WF_PLAIN_FIELD_UNITS];
            memcpy(kept, plain.crowd.field->obstacles, sizeof kept);
            memcpy(units, plain.crowd.units, sizeof units);
            wf_change_an_obstacle(&plain, &dice);
            wf_change_a_unit(&plain, &dice);
            plain = before;
            memcpy(plain.crowd.field->obstacles, kept, sizeof kept);
            memcpy(plain.crowd.units, units, sizeof units);
            wf_field_rebuild(&plain.crowd);
            assert_int_equal(hash_all_memory(&plain.crowd), changed);
        }
        wf_plain_field_free(&plain);
    }
}

static void a_change_names_every_cell_that_it_flips(void **state)
{
    (void)state;
    wf_dice dice = {3, 0};
    wf_plain_field plain;
    wf_plain_field_start(&plain, 16, 16, HALF);
    assert_int_equal(wf_field_make(&plain.crowd), WF_OK);
    for (int i = 0; i < 200; i++) {
        const wf_plain_field before = plain;
        const wf_cell_box box = wf_change_an_obstacle(&plain, &dice);
        for (int32_t cell = 0; cell < 16 * 16; cell++) {
            const int32_t x = cell % 16, y = cell / 16;
            if (wf_plain_field_blocks(&plain, x, y) != wf_plain_field_blocks(&before, x, y))
                assert_true(x >= box.min_x && x <= box.max_x && y >= box.min_y && y <= box.max_y);
        }
        for (uint32_t number = 0; number < WF_PLAIN_FIELD_OBSTACLES; number++)
            assert_int_equal(wf_field_is_raised(&plain.crowd, number), plain.raised[number]);
    }
    wf_plain_field_free(&plain);
}

static void too_many_cells_and_sizes_are_refused(void **state)
{
    (void)state;
    wf_crowd crowd = {.def = {.width = 4096, .height = 4096, .max_radius = 4 * WF_ONE + 1}};
    assert_int_equal(wf_field_make(&crowd), WF_TOO_LARGE);
    assert_int_equal(crowd.memory.count, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sizes_fit_and_step_where_their_discs_do),
        cmocka_unit_test(a_unit_passes_a_door_as_wide_as_itself),
        cmocka_unit_test(a_size_meets_the_standing_units_that_it_overlaps),
        cmocka_unit_test(changes_leave_what_a_rebuild_would),
        cmocka_unit_test(a_change_names_every_cell_that_it_flips),
        cmocka_unit_test(too_many_cells_and_sizes_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
