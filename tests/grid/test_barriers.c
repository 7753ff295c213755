/* Shapes on grids against the plain rules, on seeded random grids. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "tests/support/plain_world.h"

enum { MOST_SHAPES = 12 };

typedef struct scene {
    wf_dice dice;
    wf_plain_grid grid, rest; /* with the shapes' cells, and without */
    wf_ground *ground;
    wf_barrier shapes[MOST_SHAPES];
    wf_walker walker;
    wf_ground_scratch scratch; /* shared by all scenes, as a worker's is */
    wf_points points;
    wf_spots spots;
} scene;

static void for_random_scenes(uint64_t count, void (*check)(scene *))
{
    scene s = {0};
    for (uint64_t seed = 0; seed < count; seed++) {
        s.dice = (wf_dice){seed, 0};
        s.grid = wf_plain_grid_random(&s.dice, seed % 6 ? 30 : 200);
        s.ground = wf_plain_grid_ground(&s.grid);
        for (int round = 0; round < 6; round++) {
            s.walker = (wf_walker){.barriers = s.shapes,
                                   .barrier_count = (size_t)wf_roll(&s.dice, 0, round % 2 ? 2 : MOST_SHAPES)};
            wf_plain_random_shapes(&s.grid, &s.dice, s.shapes, s.walker.barrier_count);
            s.rest = wf_plain_grid_without(&s.grid, s.shapes, s.walker.barrier_count);
            s.spots.count = 0;
            check(&s);
            free(s.rest.cells);
        }
        wf_ground_destroy(s.ground);
        free(s.grid.cells);
    }
    wf_ground_scratch_free(&s.scratch);
    wf_array_free(&s.points);
    wf_array_free(&s.spots);
}

static wf_walk walk_between(scene *s, int start, int goal, wf_path_shape shape)
{
    s->points.count = 0;
    return (wf_walk){.from = wf_plain_spot(&s->grid, s->ground, start),
                     .to = wf_plain_spot(&s->grid, s->ground, goal),
                     .shape = shape,
                     .points = &s->points};
}

static void check_search(scene *s)
{
    const int start = wf_plain_random_floor(&s->grid, &s->dice);
    wf_plain_search best = wf_plain_flood(&s->rest, start);
    for (int i = 0; i < 12; i++) {
        const int goal = wf_plain_random_floor(&s->grid, &s->dice);
        const bool open = s->rest.cells[goal] && isfinite(best.costs[goal]);
        wf_walk walk = walk_between(s, start, goal, i % 2 ? WF_PATH_TURNS : WF_PATH_CELLS);
        walk.walker = s->walker;
        assert_int_equal(s->ground->kind->search(s->ground, &s->scratch, &walk), open ? WF_OK : WF_NO_ROUTE);
        if (!open)
            continue;
        wf_assert_close(walk.length, best.costs[goal]);
        wf_assert_close(wf_plain_replay(&s->rest, s->points.items, s->points.count, walk.shape), walk.length);
        assert_true(wf_same_point(s->points.items[s->points.count - 1], walk.to.at));
    }
    wf_plain_search_free(&best);
}

static void barriers_are_like_blocked_cells(void **state)
{
    (void)state;
    for_random_scenes(400, check_search);
}

static void check_barred(scene *s)
{
    for (int i = 0; i < 8; i++) {
        const int start = wf_plain_random_floor(&s->grid, &s->dice);
        const int goal = i ? wf_plain_random_floor(&s->grid, &s->dice) : start;
        wf_walk walk = walk_between(s, start, goal, WF_PATH_CELLS);
        if (s->ground->kind->search(s->ground, &s->scratch, &walk) != WF_OK)
            continue;
        bool barred = !s->rest.cells[start];
        for (const wf_point *at = s->points.items; at + 1 < s->points.items + s->points.count; at++)
            barred |= wf_plain_step(&s->rest, wf_plain_cell(&s->grid, *at), (int)(at[1].x - at->x),
                                    (int)(at[1].y - at->y)) == 0;
        walk = walk_between(s, start, goal, WF_PATH_TURNS);
        assert_int_equal(s->ground->kind->search(s->ground, &s->scratch, &walk), WF_OK);
        assert_int_equal(
            s->ground->kind->is_barred(s->ground, s->points.items, s->points.count, s->shapes, s->walker.barrier_count),
            barred);
    }
}

static void a_walk_is_barred_if_any_step_is(void **state)
{
    (void)state;
    for_random_scenes(300, check_barred);
}

/* Checks that the spots are sound and distinct, and gives a flag for each cell. */
static bool *cells_of_spots(const scene *s)
{
    bool *listed = wf_allocate(bool, s->grid.width * s->grid.height);
    for (const wf_spot *spot = s->spots.items; spot && spot < s->spots.items + s->spots.count; spot++) {
        const int cell = wf_plain_cell(&s->grid, spot->at);
        const wf_spot located = wf_plain_spot(&s->grid, s->ground, cell);
        assert_true(!listed[cell] && spot->piece == located.piece && spot->area == located.area);
        listed[cell] = true;
    }
    return listed;
}

static void check_rim(scene *s)
{
    const bool inside = wf_chance(&s->dice, 50);
    assert_int_equal(s->ground->kind->rim(s->ground, s->shapes, s->walker.barrier_count, inside, &s->spots), WF_OK);
    bool *listed = cells_of_spots(s);
    for (int cell = 0; cell < s->grid.width * s->grid.height; cell++) {
        bool on_rim = false;
        for (int way = 0; way < 9 && !s->rest.cells[cell] == inside; way++)
            on_rim |= wf_plain_step(&s->grid, cell, way % 3 - 1, way / 3 - 1) > 0 &&
                      !s->rest.cells[cell + (way / 3 - 1) * s->grid.width + way % 3 - 1] != inside;
        assert_int_equal(listed[cell], on_rim);
    }
    free(listed);
}

static void the_rim_is_every_cell_with_a_step_across_the_edge(void **state)
{
    (void)state;
    for_random_scenes(200, check_rim);
}

static void check_approach(scene *s)
{
    const int cells = s->grid.width * s->grid.height, margin = wf_chance(&s->dice, 10) ? 2000 : 4;
    wf_point target = {s->grid.origin_x + wf_roll(&s->dice, -margin, 2 * s->grid.width + margin) / 2.0, 0, 0};
    target.y = s->grid.origin_y + wf_roll(&s->dice, -margin, 2 * s->grid.height + margin) / 2.0;
    wf_spot entries[2];
    wf_plain_search floods[2];
    for (int i = 0; i < 2; i++) {
        const int cell = wf_plain_random_floor(&s->grid, &s->dice);
        entries[i] = wf_plain_spot(&s->grid, s->ground, cell);
        floods[i] = wf_plain_flood(&s->rest, cell);
    }
    assert_int_equal(
        s->ground->kind->approach(s->ground, &s->scratch, &s->walker, &(wf_spots){entries, 2, 2}, target, &s->spots),
        WF_OK);
    double least = INFINITY, *distances = wf_allocate(double, cells);
    for (int cell = 0; cell < cells; cell++) {
        const wf_point at = wf_plain_centre(&s->grid, cell);
        const bool reached = s->rest.cells[cell] && isfinite(fmin(floods[0].costs[cell], floods[1].costs[cell]));
        distances[cell] = reached ? pow(at.x - target.x, 2) + pow(at.y - target.y, 2) : INFINITY;
        least = fmin(least, distances[cell]);
    }
    bool *listed = cells_of_spots(s);
    for (int cell = 0; cell < cells; cell++)
        assert_int_equal(listed[cell], least < INFINITY && distances[cell] == least);
    free(listed);
    free(distances);
    wf_plain_search_free(&floods[0]);
    wf_plain_search_free(&floods[1]);
}

static void an_approach_gives_the_nearest_reachable_cells(void **state)
{
    (void)state;
    for_random_scenes(250, check_approach);
}

static void a_four_way_walk_turns_no_more_than_it_must_round_a_barrier(void **state)
{
    (void)state;
    scene s = {.grid = {.width = 100, .height = 100, .cells = wf_allocate(uint8_t, 100 * 100)}};
    memset(s.grid.cells, WF_PLAIN_FLOOR, 100 * 100);
    s.ground = wf_plain_grid_ground(&s.grid);
    const wf_barrier corners[] = {{{90, 0, 0}, {99, 9, 0}, 0, NULL, 0}, {{0, 90, 0}, {9, 99, 0}, 0, NULL, 0}};
    for (size_t count = 0; count <= 2; count++) {
        wf_walk walk = walk_between(&s, 0, 100 * 100 - 1, WF_PATH_TURNS);
        walk.walker = (wf_walker){.barriers = corners, .barrier_count = count};
        assert_int_equal(s.ground->kind->search(s.ground, &s.scratch, &walk), WF_OK);
        wf_assert_close(wf_plain_replay(&s.grid, s.points.items, s.points.count, WF_PATH_TURNS), 198);
        assert_int_equal(s.points.count, count < 2 ? 3 : 4);
    }
    wf_ground_destroy(s.ground);
    wf_ground_scratch_free(&s.scratch);
    wf_array_free(&s.points);
    free(s.grid.cells);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(barriers_are_like_blocked_cells),
        cmocka_unit_test(a_walk_is_barred_if_any_step_is),
        cmocka_unit_test(the_rim_is_every_cell_with_a_step_across_the_edge),
        cmocka_unit_test(an_approach_gives_the_nearest_reachable_cells),
        cmocka_unit_test(a_four_way_walk_turns_no_more_than_it_must_round_a_barrier),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
