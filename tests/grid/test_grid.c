/* Grid ground against the plain rules, on seeded random grids. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "tests/support/plain_world.h"

static void for_random_grids(uint64_t count, void (*check)(const wf_plain_grid *, const wf_ground *, wf_dice *))
{
    for (uint64_t seed = 0; seed < count; seed++) {
        wf_dice dice = {seed, 0};
        wf_plain_grid grid = wf_plain_grid_random(&dice, seed % 8 ? 30 : 140);
        wf_ground *ground = wf_plain_grid_ground(&grid);
        check(&grid, ground, &dice);
        wf_ground_destroy(ground);
        free(grid.cells);
    }
}

static void check_search(const wf_plain_grid *grid, const wf_ground *ground, wf_dice *dice)
{
    const int start = wf_plain_random_floor(grid, dice);
    wf_plain_search best = wf_plain_flood(grid, start);
    wf_ground_scratch scratch = {0};
    wf_points points = {0};
    for (int i = 0; i < 40; i++, points.count = 0) {
        const int goal = wf_plain_random_floor(grid, dice);
        wf_walk walk = {.from = wf_plain_spot(grid, ground, start),
                        .to = wf_plain_spot(grid, ground, goal),
                        .shape = i % 2 ? WF_PATH_TURNS : WF_PATH_CELLS,
                        .points = &points};
        assert_int_equal(walk.from.area == walk.to.area, isfinite(best.costs[goal]) != 0);
        assert_int_equal(ground->kind->search(ground, &scratch, &walk),
                         isfinite(best.costs[goal]) ? WF_OK : WF_NO_ROUTE);
        if (!isfinite(best.costs[goal]))
            continue;
        wf_assert_close(walk.length, best.costs[goal]);
        wf_assert_close(wf_plain_replay(grid, points.items, points.count, walk.shape), walk.length);
        assert_true(wf_same_point(points.items[0], walk.from.at) &&
                    wf_same_point(points.items[points.count - 1], walk.to.at));
        assert_true(ground->kind->least_effort(ground, &walk.from, &walk.to) <= walk.effort + 1e-9);
    }
    wf_array_free(&points);
    wf_ground_scratch_free(&scratch);
    wf_plain_search_free(&best);
}

static void jump_points_and_areas_match_dijkstra(void **state)
{
    (void)state;
    for_random_grids(500, check_search);
}

static void check_snap(const wf_plain_grid *grid, const wf_ground *ground, wf_dice *dice)
{
    for (int i = 0; i < 20; i++) {
        wf_point at = {grid->origin_x + wf_roll(dice, -60, 10 * grid->width + 60) / 10.0, 0, 0};
        at.y = grid->origin_y + wf_roll(dice, -60, 10 * grid->height + 60) / 10.0;
        const double snap = wf_chance(dice, 10) ? 100 : wf_roll(dice, 0, 12) / 2.0;
        double least = INFINITY;
        for (int cell = 0; cell < grid->width * grid->height; cell++) {
            const wf_point centre = wf_plain_centre(grid, cell);
            if (grid->cells[cell] & WF_PLAIN_FLOOR &&
                hypot(centre.x - floor(at.x + 0.5), centre.y - floor(at.y + 0.5)) <= snap)
                least = fmin(least, hypot(centre.x - at.x, centre.y - at.y));
        }
        wf_spot spot;
        assert_int_equal(ground->kind->locate(ground, at, snap, &spot), least < INFINITY);
        if (least < INFINITY) {
            wf_plain_cell(grid, spot.at);
            wf_assert_close(hypot(spot.at.x - at.x, spot.at.y - at.y), least);
        }
    }
    wf_spot spot;
    assert_false(ground->kind->locate(ground, (wf_point){1e300, -1e300, 0}, 1000, &spot));
}

static void a_position_moves_to_the_nearest_floor_within_snap(void **state)
{
    (void)state;
    for_random_grids(100, check_snap);
}

typedef struct painting {
    const wf_plain_grid *grid;
    int *coats;
} painting;

static bool paint(void *context, const wf_point *corners, size_t count)
{
    const painting *picture = context;
    assert_int_equal(count, 4);
    for (int y = (int)ceil(corners[0].y); y < corners[2].y; y++)
        for (int x = (int)ceil(corners[0].x); x < corners[2].x; x++)
            picture->coats[wf_plain_cell(picture->grid, (wf_point){x, y, 0})]++;
    return true;
}

static void check_floor(const wf_plain_grid *grid, const wf_ground *ground, wf_dice *dice)
{
    const wf_point low = wf_plain_centre(grid, wf_plain_random_floor(grid, dice));
    const double rect[4] = {low.x - 20, low.y - 10, low.x + 70, low.y + 30};
    painting picture = {grid, wf_allocate(int, grid->width * grid->height)};
    ground->kind->visit_floor(ground, rect, paint, &picture);
    for (int cell = 0; cell < grid->width * grid->height; cell++) {
        const wf_point at = wf_plain_centre(grid, cell);
        const bool inside = at.x >= rect[0] && at.y >= rect[1] && at.x <= rect[2] && at.y <= rect[3];
        assert_int_equal(picture.coats[cell], inside && grid->cells[cell] & WF_PLAIN_FLOOR);
    }
    free(picture.coats);
}

static void the_floor_is_listed_once_over(void **state)
{
    (void)state;
    for_random_grids(100, check_floor);
}

static void impossible_sizes_are_refused(void **state)
{
    (void)state;
    wf_ground *ground = NULL;
    assert_int_equal(wf_grid_create(&(wf_grid_def){.width = 0, .height = 4}, &ground), WF_BAD_REQUEST);
    assert_int_equal(wf_grid_create(&(wf_grid_def){.width = WF_GRID_MAX_SIDE + 1, .height = 1}, &ground), WF_TOO_LARGE);
    assert_int_equal(wf_grid_create(&(wf_grid_def){.width = 20000, .height = 20000}, &ground), WF_TOO_LARGE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(jump_points_and_areas_match_dijkstra),
        cmocka_unit_test(a_position_moves_to_the_nearest_floor_within_snap),
        cmocka_unit_test(the_floor_is_listed_once_over),
        cmocka_unit_test(impossible_sizes_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
