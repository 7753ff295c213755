/* Smooth paths against exact geometry, on seeded random grids. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "grid/smooth/line.h"
#include "tests/support/patchwork.h"
#include "tests/support/plain_world.h"

enum { SEEDS = 600 };

static bool find(wf_patchwork *s, wf_xy from, wf_xy to, wf_walk *walk)
{
    const wf_ground_kind *kind = s->ground->kind;
    *walk = (wf_walk){.shape = WF_PATH_TURNS, .points = &s->points, .walker = s->walker};
    return wf_patchwork_holds(s, from) && wf_patchwork_holds(s, to) &&
           kind->locate(s->ground, wf_patchwork_centre(s, from), 0, &walk->from) &&
           kind->locate(s->ground, wf_patchwork_centre(s, to), 0, &walk->to) &&
           kind->search(s->ground, &s->scratch, walk) == WF_OK;
}

/* Makes the same walk again by depth-first search, which winds and doubles back. */
static void wander(wf_patchwork *s, size_t first, wf_walk *walk)
{
    const wf_hunt_kind *kind = s->ground->kind->hunt;
    wf_hunt hunt = {.algorithm = WF_ALGORITHM_DFS, .walk = *walk};
    s->points.count = first;
    assert_int_equal(kind->begin(s->ground, &hunt), WF_OK);
    assert_int_equal(kind->resume(s->ground, &hunt, UINT64_MAX), WF_OK);
    *walk = hunt.walk;
    wf_ground_scratch_free(&hunt.scratch);
}

static void lines_match_exact_geometry(void **state)
{
    (void)state;
    int counts[2] = {0};
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        wf_dice dice = {seed, 0};
        wf_patchwork s;
        wf_patchwork_random(&s, &dice);
        wf_footing footing;
        assert_int_equal(wf_footing_make((wf_grid *)s.ground, wf_grid_memory_of(&s.scratch), &s.walker, &footing),
                         WF_OK);
        for (int i = 0; i < 30; i++) {
            const wf_xy from = wf_patchwork_any_cell(&s, &dice), to = wf_patchwork_any_cell(&s, &dice);
            const wf_cell start = {from.x + WF_TILE, from.y + WF_TILE};
            if (!wf_can_stand(&footing, start))
                continue;
            wf_judgement exact = {.clear = true};
            wf_beeline line;
            wf_judge_line(&s, from, to, &exact);
            const bool clear = wf_beeline_is_clear(&footing, start, (wf_cell){to.x + WF_TILE, to.y + WF_TILE}, &line);
            /* A wide walker is also held to the cells at whose centres it fits. */
            assert_true(clear == exact.clear || (s.quarters && !clear));
            counts[clear]++;
            if (clear)
                wf_assert_close(line.effort * s.def.cell_size, exact.effort);
        }
        wf_patchwork_free(&s);
    }
    assert_true(counts[false] > 500 && counts[true] > 500);
}

/* Whether it became shorter. */
static bool check_walk(wf_patchwork *s, size_t first, wf_walk *walk)
{
    const wf_walk by_steps = *walk;
    const wf_judgement before = wf_judge_points(s, first);
    assert_true(before.clear);
    assert_int_equal(s->ground->kind->smooth(s->ground, &s->scratch, first, walk), WF_OK);
    const wf_judgement after = wf_judge_points(s, first);
    assert_true(after.clear);
    assert_true(after.dearest <= before.dearest && walk->length <= by_steps.length && walk->effort <= by_steps.effort);
    wf_assert_close(walk->length, after.length);
    wf_assert_close(walk->effort, after.effort);
    assert_true(wf_same_point(s->points.items[first], walk->from.at) &&
                wf_same_point(s->points.items[s->points.count - 1], walk->to.at));
    return walk->length < by_steps.length - 1e-6;
}

static void smooth_paths_keep_every_promise(void **state)
{
    (void)state;
    int shortened = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        wf_dice dice = {seed, 0};
        wf_patchwork s;
        wf_patchwork_random(&s, &dice);
        for (int i = 0; i < 10; i++) {
            const wf_xy from = wf_patchwork_any_cell(&s, &dice);
            const size_t first = s.points.count;
            wf_walk walk;
            if (!find(&s, from, wf_patchwork_any_cell(&s, &dice), &walk))
                continue;
            if (i % 3 == 0)
                wander(&s, first, &walk);
            shortened += check_walk(&s, first, &walk);
        }
        wf_patchwork_free(&s);
    }
    assert_true(shortened > 1000);
}

static double smooth_length(wf_patchwork *s, wf_xy from, wf_xy to)
{
    wf_walk walk;
    assert_int_equal(wf_grid_create(&s->def, &s->ground), WF_OK);
    assert_true(find(s, from, to, &walk) && check_walk(s, 0, &walk));
    return walk.length;
}

static void a_path_hugs_a_round_hill(void **state)
{
    (void)state;
    wf_patchwork s;
    wf_patchwork_begin(&s, 89, 89);
    for (int i = 0; i < 89 * 89; i++)
        if (hypot(i % 89 - 44, (int)(i / 89) - 44) <= 30)
            wf_patchwork_block(&s, (wf_xy){i % 89, i / 89});
    const double tangents_and_arc = 2 * sqrt(44 * 44 - 30.5 * 30.5) + 2 * 30.5 * asin(30.5 / 44);
    assert_true(smooth_length(&s, (wf_xy){0, 44}, (wf_xy){88, 44}) < 1.01 * tangents_and_arc);
    wf_patchwork_free(&s);
}

static void a_line_keeps_out_of_a_shape_between_centres(void **state)
{
    (void)state;
    wf_patchwork s;
    wf_patchwork_begin(&s, 21, 8);
    s.barriers[0] = (wf_barrier){{10, 4, -INFINITY}, {10, 4, INFINITY}, 0.9, NULL, 0};
    s.walker = (wf_walker){.barriers = s.barriers, .barrier_count = 1};
    smooth_length(&s, (wf_xy){0, 2}, (wf_xy){17, 4});
    for (size_t i = 1; i < s.points.count; i++)
        assert_false(wf_barrier_meets(s.barriers, s.points.items[i - 1], s.points.items[i]));
    wf_patchwork_free(&s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lines_match_exact_geometry),
        cmocka_unit_test(smooth_paths_keep_every_promise),
        cmocka_unit_test(a_path_hugs_a_round_hill),
        cmocka_unit_test(a_line_keeps_out_of_a_shape_between_centres),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
