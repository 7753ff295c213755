/* Walks round barriers, against the shapes themselves and a fine raster. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "navmesh/exact/pocket.h"
#include "tests/support/meshes.h"
#include "tests/support/walks.h"

#include "core/barrier.h"

enum { BARRIERS = 5 };

typedef struct scene {
    const wf_mesh *mesh;
    wf_barrier barriers[BARRIERS];
    double radius;
} scene;

static double open_if_free(const void *context, wf_point centre, uint32_t face)
{
    (void)face;
    const scene *s = context;
    for (int i = 0; i < BARRIERS; i++) {
        wf_barrier grown = s->barriers[i];
        grown.reach += WF_RASTER_STEP;
        if (wf_barrier_holds(&grown, centre))
            return INFINITY;
    }
    return wf_plain_clearance(s->mesh, centre, centre, 1) > s->radius + WF_RASTER_STEP ? 1 : INFINITY;
}

/* Some have no thickness, some are round, and on a square mesh they lie along its sides. */
static wf_barrier random_barrier(uint64_t *seed, bool square)
{
    double numbers[5];
    for (int i = 0; i < 5; i++) {
        numbers[i] = wf_test_mesh_random(seed) * (i < 2 ? 8 : 3) - (i < 2 ? 0 : 1);
        numbers[i] = fmax(square ? round(numbers[i]) : numbers[i], 0);
    }
    return (wf_barrier){{numbers[0], numbers[1], -INFINITY},
                        {numbers[0] + numbers[2], numbers[1] + numbers[3], INFINITY},
                        numbers[4] / 2,
                        NULL,
                        0};
}

static void assert_kept_out(const wf_field *field, const wf_barrier *barriers, size_t count)
{
    wf_field_check_walk(field);
    for (size_t i = 1; i < field->points.count; i++)
        for (size_t j = 0; j < count; j++)
            assert_false(wf_barrier_meets(&barriers[j], field->points.items[i - 1], field->points.items[i]));
}

static void walks_keep_out_and_are_as_short_as_a_rasters(void **state)
{
    (void)state;
    int found = 0, refused = 0;
    for (uint64_t seed = 0; seed < 32; seed++) {
        const wf_test_mesh_def def = {seed, 8, 8, 0.18, 0, 1, false, seed & 1, seed & 2};
        wf_field field = wf_field_of(wf_test_mesh(&def), NULL, 0);
        uint64_t chance = seed;
        scene s = {.mesh = &field.mesh, .radius = seed & 4 ? 0.25 : 0};
        for (int i = 0; i < BARRIERS; i++)
            s.barriers[i] = random_barrier(&chance, def.square);
        const wf_raster raster = wf_raster_of(&field.mesh, 8, open_if_free, &s);
        wf_point from, to;
        for (int i = 0; i < 10 && wf_raster_pick(&raster, &chance, &from) && wf_raster_pick(&raster, &chance, &to);
             i++) {
            const double length = wf_raster_effort(&raster, from, to);
            const wf_status status = wf_field_walk(
                &field, from, to,
                (wf_walker){.radius = s.radius, .exact = i % 2, .barriers = s.barriers, .barrier_count = BARRIERS});
            assert_true(status == WF_OK || (status == WF_NO_ROUTE && isinf(length)));
            found += status == WF_OK;
            refused += status != WF_OK;
            if (status != WF_OK)
                continue;
            assert_kept_out(&field, s.barriers, BARRIERS);
            assert_true(field.walk.length <= (i % 2 || s.radius == 0 ? 1.0001 : 1.1) * length);
        }
        free(raster.weights);
        wf_field_free(&field);
    }
    assert_true(found > 150 && refused > 10);
}

static wf_status cross_hall(wf_point from, wf_barrier barrier, double radius, double *length)
{
    const double hall[][5] = {{0, 0, 20, 10}};
    wf_field field = wf_field_of(wf_mesh_of_rooms(hall, 1), NULL, 0);
    const wf_status status =
        wf_field_walk(&field, from, (wf_point){18, 5, 0},
                      (wf_walker){.radius = radius, .exact = true, .barriers = &barrier, .barrier_count = 1});
    if (status == WF_OK)
        assert_kept_out(&field, &barrier, 1);
    *length = field.walk.length;
    wf_field_free(&field);
    return status;
}

static void a_barrier_is_a_shape_within_a_face(void **state)
{
    (void)state;
    const wf_point from = {2, 5, 0};
    const wf_barrier box = {{6, 2, -1}, {14, 8, 1}, 0, NULL, 0}, disc = {{10, 5, 0}, {10, 5, 0}, 4, NULL, 0};
    double length;
    assert_int_equal(cross_hall(from, box, 0, &length), WF_OK);
    wf_assert_near(length, 18, 1e-5);
    assert_int_equal(cross_hall(from, box, 1.9, &length), WF_OK);
    wf_assert_near(length, 18, 1e-5);
    assert_int_equal(cross_hall(from, box, 2.01, &length), WF_NO_ROUTE);
    assert_int_equal(cross_hall(from, disc, 0, &length), WF_OK);
    wf_assert_near(length, 2 * sqrt(48) + 4 * M_PI / 3, 0.03);
    assert_int_equal(cross_hall(from, (wf_barrier){{9, -INFINITY, 0}, {9, INFINITY, 0}, 0, NULL, 0}, 0, &length),
                     WF_NO_ROUTE);
    assert_int_equal(cross_hall(from, (wf_barrier){{9, 0, 0}, {9, 10, 0}, 0, NULL, 0}, 0, &length), WF_NO_ROUTE);
    assert_int_equal(cross_hall(from, (wf_barrier){{9, 0, 2}, {11, 10, 4}, 0, NULL, 0}, 0, &length), WF_OK);
    wf_assert_near(length, 16, 1e-5);
}

static void an_end_may_be_just_outside_but_not_within(void **state)
{
    (void)state;
    const wf_barrier box = {{6, 2, -1}, {14, 8, 1}, 0, NULL, 0}, disc = {{10, 5, 0}, {10, 5, 0}, 4, NULL, 0};
    double length;
    assert_int_equal(cross_hall((wf_point){7, 5, 0}, box, 0, &length), WF_NO_ROUTE);
    assert_int_equal(cross_hall((wf_point){6, 5, 0}, box, 0, &length), WF_NO_ROUTE);
    assert_int_equal(cross_hall((wf_point){6 - 1e-7, 5, 0}, box, 0, &length), WF_OK);
    const wf_point beside = {10 - 4.0001 * cos(M_PI / 24), 5 + 4.0001 * sin(M_PI / 24), 0};
    assert_int_equal(cross_hall(beside, disc, 0, &length), WF_OK);
}

static void a_pocket_is_known_from_within(void **state)
{
    (void)state;
    const double hall[][5] = {{0, 0, 20, 10}};
    wf_field field = wf_field_of(wf_mesh_of_rooms(hall, 1), NULL, 0);
    const wf_navmesh *mesh = (const wf_navmesh *)field.ground;
    const wf_barrier walls[] = {{.min = {15, 3, -1}, .max = {16, 7, 1}},
                                {.min = {15, 3, -1}, .max = {21, 4, 1}},
                                {.min = {15, 6, -1}, .max = {21, 7, 1}}};
    wf_bend ends[2];
    for (int end = 0; end < 2; end++) {
        wf_spot spot;
        assert_true(field.ground->kind->locate(field.ground, (wf_point){end ? 18 : 2, 5, 0}, 1, &spot));
        ends[end] = (wf_bend){wf_plan_view(mesh, spot.at), spot.piece};
    }
    wf_cells cells = {0};
    wf_pocket pocket = {0};
    for (size_t count = 1; count <= 3; count++) {
        assert_int_equal(wf_cells_reset(&cells, &(wf_barring){mesh, walls, count, {ends[0].at, ends[1].at}, NULL}, 0),
                         WF_OK);
        assert_int_equal(wf_look_for_pocket(&pocket, &cells, ends), count < 3 ? WF_OK : WF_NO_ROUTE);
    }
    wf_pocket_free(&pocket);
    wf_cells_free(&cells);
    wf_field_free(&field);
}

/* The barrier is a range of heights everywhere, so it follows the hills' contours and cuts the ramps. */
static void heights_are_heeded_on_slopes_and_storeys(void **state)
{
    (void)state;
    int turned = 0, refused = 0;
    for (uint64_t seed = 0; seed < 24; seed++) {
        const wf_test_mesh_def def = {seed, 12, 8, 0.05, 1, 1, seed & 1, false, seed & 2};
        const wf_barrier band = {{-INFINITY, -INFINITY, 0.85}, {INFINITY, INFINITY, 2}, 0, NULL, 0};
        const wf_barrier core = {{-INFINITY, -INFINITY, 0.87}, {INFINITY, INFINITY, 1.98}, 0, NULL, 0};
        wf_field field = wf_field_of(wf_test_mesh(&def), NULL, 0);
        uint64_t chance = seed;
        for (int i = 0; i < 40; i++) {
            uint32_t face;
            const wf_point from = wf_test_mesh_point(&field.mesh, &chance, &face);
            const wf_point to = wf_test_mesh_point(&field.mesh, &chance, &face);
            if (wf_field_walk(&field, from, to, (wf_walker){0}) != WF_OK)
                continue;
            const double free_length = wf_field_check_walk(&field);
            const wf_barrier wider = {{-INFINITY, -INFINITY, 0.83}, {INFINITY, INFINITY, 2.02}, 0, NULL, 0};
            bool met = false;
            for (size_t j = 1; j < field.points.count; j++)
                met |= wf_barrier_meets(&wider, field.points.items[j - 1], field.points.items[j]);
            const wf_status status = wf_field_walk(
                &field, from, to, (wf_walker){.radius = 0, .exact = true, .barriers = &band, .barrier_count = 1});
            assert_true(status == WF_OK || (met && status == WF_NO_ROUTE));
            refused += status != WF_OK;
            if (status != WF_OK)
                continue;
            assert_kept_out(&field, &core, 1);
            const bool longer = wf_field_check_walk(&field) > free_length + 1e-6;
            assert_true(met || !longer);
            turned += longer;
        }
        wf_field_free(&field);
    }
    assert_true(turned > 10 && refused > 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(walks_keep_out_and_are_as_short_as_a_rasters),
        cmocka_unit_test(a_barrier_is_a_shape_within_a_face),
        cmocka_unit_test(an_end_may_be_just_outside_but_not_within),
        cmocka_unit_test(a_pocket_is_known_from_within),
        cmocka_unit_test(heights_are_heeded_on_slopes_and_storeys),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
