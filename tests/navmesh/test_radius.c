/* Walks with a radius, against exact distances to the walls and a fine raster. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "tests/support/meshes.h"
#include "tests/support/walks.h"

typedef struct fit {
    const wf_mesh *mesh;
    double clearance;
} fit;

static double open_if_clear(const void *context, wf_point centre, uint32_t face)
{
    (void)face;
    const fit *f = context;
    return wf_plain_clearance(f->mesh, centre, centre, 1) >= f->clearance ? 1 : INFINITY;
}

/* Leaves out so many stretches at each end. */
static void assert_clear(const wf_field *field, double radius, size_t spared)
{
    wf_field_check_walk(field);
    for (size_t i = spared + 1; i + spared < field->points.count; i++)
        assert_true(wf_plain_clearance(&field->mesh, field->points.items[i - 1], field->points.items[i], 1) >
                    radius - 2e-6);
}

static void walks_are_clear_and_no_wide_gap_is_refused(void **state)
{
    (void)state;
    int found = 0, refused = 0;
    for (uint64_t seed = 0; seed < 32; seed++) {
        const wf_test_mesh_def def = {seed, 9, 9, 0.15, 0, 1, false, seed % 4 == 0, seed & 4};
        wf_field field = wf_field_of(wf_test_mesh(&def), NULL, 0);
        uint64_t chance = seed;
        const double radius = 0.15 + 0.5 * wf_test_mesh_random(&chance);
        const fit roomy = {&field.mesh, 1.01 * radius + 0.01};
        const wf_raster raster = wf_raster_of(&field.mesh, 9, open_if_clear, &roomy);
        wf_point from, to;
        for (int i = 0; i < 10 && wf_raster_pick(&raster, &chance, &from) && wf_raster_pick(&raster, &chance, &to);
             i++) {
            const double length = wf_raster_effort(&raster, from, to);
            const wf_status status = wf_field_walk(&field, from, to, (wf_walker){.radius = radius, .exact = i % 2});
            assert_true(status == WF_OK || (status == WF_NO_ROUTE && isinf(length)));
            found += status == WF_OK;
            refused += status != WF_OK;
            if (status != WF_OK)
                continue;
            assert_clear(&field, radius, 0);
            assert_true(field.walk.length <= (i % 2 ? 1.0001 : 1.1) * length);
        }
        free(raster.weights);
        wf_field_free(&field);
    }
    assert_true(found > 150 && refused > 10);
}

static void quick_and_exact_agree_from_anywhere_on_any_storey(void **state)
{
    (void)state;
    int found = 0;
    for (uint64_t seed = 0; seed < 32; seed++) {
        const wf_test_mesh_def def = {seed, 14, 8, 0.12, seed & 8 ? 0.5 : 0, 1, seed & 1, seed & 2, seed & 4};
        wf_field field = wf_field_of(wf_test_mesh(&def), NULL, 0);
        uint64_t chance = seed;
        for (int i = 0; i < 10; i++) {
            uint32_t face;
            const wf_point from = wf_test_mesh_point(&field.mesh, &chance, &face);
            const wf_point to = wf_test_mesh_point(&field.mesh, &chance, &face);
            const double radius = def.square ? 0.25 * (1 + i % 3) : 0.6 * wf_test_mesh_random(&chance);
            const wf_status status = wf_field_walk(&field, from, to, (wf_walker){.radius = radius, .exact = true});
            const double shortest = status == WF_OK ? wf_field_check_walk(&field) : 0;
            assert_int_equal(wf_field_walk(&field, from, to, (wf_walker){.radius = radius}), status);
            if (status != WF_OK) {
                assert_int_equal(status, WF_NO_ROUTE);
                continue;
            }
            const double length = wf_field_check_walk(&field);
            assert_true(length > shortest - 1e-6 && length < 1.2 * shortest + 1e-6);
            if (!def.storey && def.hills == 0)
                assert_clear(&field, radius, 1);
            found++;
        }
        wf_field_free(&field);
    }
    assert_true(found > 150);
}

/* Two halls, with a door 1 wide at y = 2 and one 3 wide at y = 18. */
static wf_field two_doors(double baked_radius)
{
    const double rooms[][5] = {{0, 0, 10, 20}, {11, 0, 21, 20}, {10, 1.5, 11, 2.5}, {10, 16.5, 11, 19.5}};
    return wf_field_of(wf_mesh_of_rooms(rooms, WF_COUNT_OF(rooms)), NULL, baked_radius);
}

static double length_with(wf_field *field, wf_point from, double radius)
{
    const wf_status status = wf_field_walk(field, from, (wf_point){16, 2, 0}, (wf_walker){.radius = radius});
    assert_true(status == WF_OK || status == WF_NO_ROUTE);
    return status == WF_OK ? wf_field_check_walk(field) : INFINITY;
}

static void a_narrow_door_is_passed_over_for_a_wide_one(void **state)
{
    (void)state;
    const wf_point from = {5, 2, 0};
    wf_field field = two_doors(0), baked = two_doors(0.3);
    wf_assert_near(length_with(&field, from, 0.5), 11, 1e-6);
    assert_in_range(length_with(&field, from, 0.501), 31, 36);
    assert_in_range(length_with(&field, from, 1.5), 31, 38);
    assert_true(isinf(length_with(&field, from, 1.501)));
    assert_true(isinf(length_with(&field, from, 1e300)));
    wf_assert_near(length_with(&baked, from, 0.8), 11, 1e-6);
    assert_in_range(length_with(&baked, from, 0.801), 31, 36);
    wf_field_free(&field);
    wf_field_free(&baked);
}

static void an_end_by_a_wall_steps_clear_but_not_through_a_gap(void **state)
{
    (void)state;
    wf_field field = two_doors(0);
    assert_true(isfinite(length_with(&field, (wf_point){0, 0, 0}, 1)));
    wf_assert_near(field.points.items[1].x, 1, 1e-5);
    wf_assert_near(field.points.items[1].y, 1, 1e-5);
    assert_clear(&field, 1, 1);
    assert_in_range(length_with(&field, (wf_point){9.95, 2, 0}, 1), 30, 38);
    wf_field_free(&field);

    const double rooms[][5] = {{9, 1, 10.4, 3}, {10.4, 1.7, 10.5, 2.3}, {10.5, -5, 21, 9}};
    wf_field closet = wf_field_of(wf_mesh_of_rooms(rooms, WF_COUNT_OF(rooms)), NULL, 0);
    assert_true(isinf(length_with(&closet, (wf_point){10.3, 2, 0}, 1)));
    assert_true(isfinite(length_with(&closet, (wf_point){10.6, 2, 0}, 1)));
    wf_field_free(&closet);
}

static void the_walls_of_a_deck_overhead_do_not_count(void **state)
{
    (void)state;
    const wf_test_mesh_def def = {.columns = 14, .rows = 9, .storey = true, .square = true};
    wf_field field = wf_field_of(wf_test_mesh(&def), NULL, 0);
    const wf_point from = {7, 1.5, 0}, to = {7, 7.5, 0};
    assert_true(wf_plain_clearance(&field.mesh, from, to, 9) == 0);
    assert_int_equal(wf_field_walk(&field, from, to, (wf_walker){.radius = 0.9}), WF_OK);
    wf_assert_near(field.walk.length, 6, 1e-6);
    wf_field_free(&field);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(walks_are_clear_and_no_wide_gap_is_refused),
        cmocka_unit_test(quick_and_exact_agree_from_anywhere_on_any_storey),
        cmocka_unit_test(a_narrow_door_is_passed_over_for_a_wide_one),
        cmocka_unit_test(an_end_by_a_wall_steps_clear_but_not_through_a_gap),
        cmocka_unit_test(the_walls_of_a_deck_overhead_do_not_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
