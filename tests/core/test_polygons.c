/* Barriers of every shape, against plain geometry. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "tests/support/polygons.h"

static wf_point any_point(wf_dice *dice)
{
    const double x = wf_test_between(dice, -6, 6);
    return (wf_point){x, wf_test_between(dice, -6, 6), 0};
}

static void points_and_lines_are_judged_by_their_distance(void **state)
{
    (void)state;
    enum { SAMPLES = 200 };
    int met = 0;
    for (uint64_t seed = 0; seed < 2000; seed++) {
        wf_dice dice = {seed, 0};
        wf_test_corners room;
        const wf_barrier shape = wf_test_barrier(&dice, (wf_point){0, 0, 0}, 4, &room);
        const wf_point a = any_point(&dice), b = any_point(&dice);
        double least = INFINITY;
        for (int i = 0; i <= SAMPLES; i++) {
            const wf_point at = {a.x + (b.x - a.x) * i / SAMPLES, a.y + (b.y - a.y) * i / SAMPLES, 0};
            const double gap = wf_test_gap(&shape, at);
            assert_int_equal(wf_barrier_holds(&shape, at), gap <= 0);
            least = fmin(least, gap);
        }
        const bool meets = wf_barrier_meets(&shape, a, b);
        assert_true(meets ? least <= hypot(b.x - a.x, b.y - a.y) / SAMPLES : least > 0);
        met += meets;
    }
    assert_in_range(met, 300, 1700);
}

static void a_polygon_includes_its_edge_and_only_its_heights(void **state)
{
    (void)state;
    const double corners[] = {0, 0, 9, 3, 0, 6};
    const wf_barrier wedge = {{0, 0, 1}, {9, 6, 2}, 0, corners, 3};
    assert_true(wf_barrier_holds(&wedge, (wf_point){3, 1, 1}) && wf_barrier_holds(&wedge, (wf_point){9, 3, 2}));
    assert_false(wf_barrier_holds(&wedge, (wf_point){4, 1, 1}) || wf_barrier_holds(&wedge, (wf_point){3, 3, 0}));
    assert_true(wf_barrier_meets(&wedge, (wf_point){9, -5, 1}, (wf_point){9, 9, 1}));
    assert_false(wf_barrier_meets(&wedge, (wf_point){2, 3, 0}, (wf_point){22, 3, 2}));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(points_and_lines_are_judged_by_their_distance),
        cmocka_unit_test(a_polygon_includes_its_edge_and_only_its_heights),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
