/* The named algorithms against a plain Dijkstra over the footing's steps, on seeded random grids. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "grid/footing.h"
#include "tests/support/plain_world.h"

enum { MOST_SHAPES = 4, TERRAINS = 4 };

typedef struct scene {
    wf_dice dice;
    wf_plain_grid plan;
    wf_ground *ground;
    wf_barrier shapes[MOST_SHAPES];
    wf_reweight reweight;
    wf_walker walker;
    wf_footing footing;
    wf_ground_scratch scratch;
    wf_hunt hunts[2]; /* used again and again, as a game's are */
    wf_points points[2], searched[2], partial;
} scene;

static wf_cell cell_of(const scene *s, int index)
{
    return (wf_cell){index % s->plan.width + WF_TILE, index / s->plan.width + WF_TILE};
}

static int index_of(const scene *s, wf_cell cell)
{
    return (cell.y - WF_TILE) * s->plan.width + cell.x - WF_TILE;
}

/* Lays patches of terrain, and terraces with drops between them, on some of the plans. */
static void make_ground(scene *s, bool mixed)
{
    static const wf_reweight terrains[TERRAINS] = {{0, 1}, {1, 0.7}, {2, 4}, {3, 4}};
    const wf_plain_grid *plan = &s->plan;
    const size_t stride = wf_bitmap_stride((uint32_t)plan->width), size = stride * (size_t)plan->height;
    uint8_t *bits = wf_allocate(uint8_t, 3 * size), *terrain = wf_allocate(uint8_t, 8 * size);
    uint16_t *heights = wf_allocate(uint16_t, 8 * size);
    const int patch = wf_roll(&s->dice, 1, 14);
    for (int i = 0; i < plan->width * plan->height; i++) {
        const int x = i % plan->width, y = i / plan->width;
        for (size_t layer = 0; layer < 3; layer++)
            bits[layer * size + (size_t)y * stride + (size_t)x / 8] |=
                (uint8_t)((plan->cells[i] >> layer & 1) << x % 8);
        wf_dice local = {s->dice.seed, (uint64_t)(x / patch * 1000 + y / patch) * 2};
        terrain[i] = (uint8_t)wf_roll(&local, 0, TERRAINS - 1);
        heights[i] = (uint16_t)wf_roll(&local, 0, 3);
    }
    wf_grid_def def = {(uint32_t)plan->width,
                       (uint32_t)plan->height,
                       bits,
                       bits + size,
                       bits + 2 * size,
                       plan->origin_x,
                       plan->origin_y,
                       .diagonal = plan->diagonal,
                       .four_way = plan->diagonal == 0,
                       .terrains = terrains,
                       .terrain_count = TERRAINS,
                       .height_scale = 1,
                       .step_up = 1,
                       .step_down = 2};
    def.cell_size = mixed && wf_chance(&s->dice, 30) ? 1.25 : 1;
    def.terrain = mixed && wf_chance(&s->dice, 50) ? terrain : NULL;
    def.terrain_count = def.terrain ? TERRAINS : 0;
    def.heights = mixed && wf_chance(&s->dice, 50) ? heights : NULL;
    assert_int_equal(wf_grid_create(&def, &s->ground), WF_OK);
    free(bits);
    free(terrain);
    free(heights);
}

static void set_walker(scene *s, wf_walker walker)
{
    s->walker = walker;
    assert_int_equal(wf_footing_make((wf_grid *)s->ground, wf_grid_memory_of(&s->scratch), &walker, &s->footing),
                     WF_OK);
}

static void free_scene(scene *s)
{
    for (int i = 0; i < 2; i++) {
        wf_ground_scratch_free(&s->hunts[i].scratch);
        wf_array_free(&s->points[i]);
        wf_array_free(&s->searched[i]);
    }
    wf_array_free(&s->partial);
    wf_ground_scratch_free(&s->scratch);
}

static double step_length(const scene *s, int heading)
{
    return (heading % 2 ? s->footing.grid->diagonal : 1) * s->ground->grain;
}

static double step_effort(const scene *s, wf_cell from, int heading)
{
    const double weights =
        wf_cell_weight(&s->footing, from) + wf_cell_weight(&s->footing, wf_cell_towards(from, heading));
    return step_length(s, heading) * weights / 2;
}

static wf_plain_search flood(const scene *s, int start)
{
    wf_plain_search search = wf_plain_search_begin((size_t)s->plan.width * (size_t)s->plan.height);
    if (wf_can_stand(&s->footing, cell_of(s, start)))
        wf_plain_search_offer(&search, start, 0);
    for (int index; (index = wf_plain_search_pop(&search)) >= 0;) {
        const wf_cell cell = cell_of(s, index);
        const unsigned exits = wf_exits(&s->footing, cell, WF_FORWARD);
        for (int heading = 0; heading < WF_HEADING_COUNT; heading++)
            if (exits >> heading & 1)
                wf_plain_search_offer(&search, index_of(s, wf_cell_towards(cell, heading)),
                                      search.costs[index] + step_effort(s, cell, heading));
    }
    return search;
}

/* Every step is legal, no cell comes twice, and the shape, length and effort are as the walk says. */
static void replay(const scene *s, const wf_walk *walk)
{
    const wf_points *points = walk->points;
    bool *passed = wf_allocate(bool, s->plan.width * s->plan.height);
    wf_cell at = wf_piece_cell(walk->from.piece);
    double length = 0, effort = 0;
    passed[index_of(s, at)] = true;
    assert_true(wf_same_point(points->items[0], walk->from.at));
    for (size_t i = 1, last = WF_HEADING_COUNT; i < points->count; i++) {
        const wf_cell to = wf_centre_cell(s->footing.grid, points->items[i]);
        const int steps = wf_greater(abs(to.x - at.x), abs(to.y - at.y));
        int heading = 0;
        while (at.x + steps * wf_heading(heading).x != to.x || at.y + steps * wf_heading(heading).y != to.y)
            assert_true(++heading < WF_HEADING_COUNT);
        assert_true(walk->shape == WF_PATH_CELLS ? steps == 1 : steps > 0 && (size_t)heading != last);
        last = (size_t)heading;
        for (int step = 0; step < steps; step++) {
            assert_true(wf_exits(&s->footing, at, WF_FORWARD) >> heading & 1);
            length += step_length(s, heading);
            effort += step_effort(s, at, heading);
            at = wf_cell_towards(at, heading);
            assert_false(passed[index_of(s, at)]);
            passed[index_of(s, at)] = true;
        }
    }
    assert_true(wf_same_point(points->items[points->count - 1], walk->to.at));
    wf_assert_close(walk->length, length);
    wf_assert_close(walk->effort, effort);
    free(passed);
}

static wf_hunt *begin(scene *s, int which, wf_algorithm algorithm, int start, int goal, wf_path_shape shape)
{
    wf_hunt *hunt = &s->hunts[which];
    s->points[which].count = s->searched[which].count = 0;
    hunt->algorithm = algorithm;
    hunt->searched = &s->searched[which];
    hunt->walk =
        (wf_walk){wf_grid_spot(s->footing.grid, cell_of(s, start)), wf_grid_spot(s->footing.grid, cell_of(s, goal)),
                  shape, &s->points[which], .walker = s->walker};
    assert_int_equal(s->ground->kind->hunt->begin(s->ground, hunt), WF_OK);
    return hunt;
}

static void assert_same_points(const wf_points *a, const wf_points *b)
{
    assert_int_equal(a->count, b->count);
    assert_true(a->count == 0 || memcmp(a->items, b->items, a->count * sizeof *a->items) == 0);
}

/* Looking at the best so far must change nothing. */
static wf_status run_in_slices(scene *s, wf_hunt *hunt)
{
    wf_status status = WF_OK;
    while (status == WF_OK && !hunt->finished) {
        const uint64_t before = hunt->expanded, steps = (uint64_t)wf_roll(&s->dice, 0, 3 + (int)before / 2);
        status = s->ground->kind->hunt->resume(s->ground, hunt, steps);
        assert_true(status == WF_OK && !hunt->finished ? hunt->expanded == before + steps
                                                       : hunt->expanded <= before + steps);
        if (hunt->finished || (status == WF_OK && wf_chance(&s->dice, 80)))
            continue;
        wf_walk partial = {.shape = WF_PATH_TURNS, .points = &s->partial};
        s->partial.count = 0;
        assert_int_equal(s->ground->kind->hunt->best_so_far(s->ground, hunt, &partial), WF_OK);
        replay(s, &partial);
        const wf_ground *ground = s->ground;
        assert_true(ground->kind->least_effort(ground, &partial.to, &hunt->walk.to) <=
                    ground->kind->least_effort(ground, &hunt->walk.from, &hunt->walk.to) + 1e-6);
    }
    return status;
}

static void check_algorithm(scene *s, wf_algorithm algorithm, int start, int goal, double best)
{
    const wf_path_shape shape = (wf_path_shape)wf_roll(&s->dice, WF_PATH_TURNS, WF_PATH_SMOOTH);
    wf_hunt *whole = begin(s, 0, algorithm, start, goal, shape), *sliced = begin(s, 1, algorithm, start, goal, shape);
    const wf_status status = s->ground->kind->hunt->resume(s->ground, whole, UINT64_MAX);
    assert_int_equal(status, isfinite(best) ? WF_OK : WF_NO_ROUTE);
    assert_int_equal(whole->finished, status == WF_OK);
    assert_int_equal(whole->searched->count, whole->expanded);
    assert_int_equal(run_in_slices(s, sliced), status);
    assert_same_points(whole->searched, sliced->searched);
    assert_same_points(whole->walk.points, sliced->walk.points);
    assert_int_equal(whole->optimal, sliced->optimal);
    if (status != WF_OK)
        return;
    replay(s, &whole->walk);
    if (algorithm == WF_ALGORITHM_DIJKSTRA || algorithm == WF_ALGORITHM_ASTAR || algorithm == WF_ALGORITHM_JPS)
        assert_true(whole->optimal);
    if (whole->optimal)
        wf_assert_close(whole->walk.effort, best);
}

static void check_random_scenes(uint64_t count, bool mixed)
{
    scene s = {0};
    for (uint64_t seed = 0; seed < count; seed++) {
        s.dice = (wf_dice){seed, 0};
        s.plan = wf_plain_grid_random(&s.dice, seed % 12 ? 30 : 150);
        make_ground(&s, mixed);
        wf_plain_random_shapes(&s.plan, &s.dice, s.shapes, MOST_SHAPES);
        s.reweight = (wf_reweight){(uint32_t)wf_roll(&s.dice, 1, 2), wf_chance(&s.dice, 30) ? INFINITY : 0.3};
        wf_walker walker = {.barriers = s.shapes, .reweights = &s.reweight};
        walker.barrier_count = wf_chance(&s.dice, 40) ? (size_t)wf_roll(&s.dice, 1, MOST_SHAPES) : 0;
        walker.reweight_count = mixed && wf_chance(&s.dice, 30);
        walker.radius = mixed && wf_chance(&s.dice, 20) ? wf_roll(&s.dice, 6, 16) / 10.0 : 0;
        set_walker(&s, walker);
        const int start = wf_plain_random_floor(&s.plan, &s.dice);
        wf_plain_search best = flood(&s, start);
        for (int i = 0; i < 25; i++) { /* quick is cheap, and its ways seldom cross themselves */
            const int goal = wf_plain_random_floor(&s.plan, &s.dice);
            for (int algorithm = i < 3 ? WF_ALGORITHM_DFS : WF_ALGORITHM_QUICK; algorithm <= WF_ALGORITHM_QUICK;
                 algorithm++)
                check_algorithm(&s, (wf_algorithm)algorithm, start, goal, best.costs[goal]);
        }
        wf_plain_search_free(&best);
        wf_ground_destroy(s.ground);
        free(s.plan.cells);
    }
    free_scene(&s);
}

static void agree_with_dijkstra_on_plain_grids(void **state)
{
    (void)state;
    check_random_scenes(150, false);
}

static void agree_with_dijkstra_with_everything_mixed(void **state)
{
    (void)state;
    check_random_scenes(300, true);
}

enum { SIDE = 100 };

/* Open ground, with a cup whose mouth faces the middle of the left edge. */
static int make_cup(void **state)
{
    scene *s = *state = wf_allocate(scene, 1);
    s->plan =
        (wf_plain_grid){.width = SIDE, .height = SIDE, .diagonal = sqrt(2), .cells = wf_allocate(uint8_t, SIDE * SIDE)};
    memset(s->plan.cells, WF_PLAIN_FLOOR, (size_t)SIDE * SIDE);
    for (int i = 30; i <= 70; i++)
        s->plan.cells[i * SIDE + 70] = s->plan.cells[30 * SIDE + i] = s->plan.cells[70 * SIDE + i] = 0;
    make_ground(s, false);
    set_walker(s, (wf_walker){0});
    return 0;
}

static int free_cup(void **state)
{
    scene *s = *state;
    wf_ground_destroy(s->ground);
    free(s->plan.cells);
    free_scene(s);
    free(s);
    return 0;
}

static const wf_hunt *run(scene *s, wf_algorithm algorithm, int start, int goal)
{
    wf_hunt *hunt = begin(s, 0, algorithm, start, goal, WF_PATH_CELLS);
    assert_int_equal(s->ground->kind->hunt->resume(s->ground, hunt, UINT64_MAX), WF_OK);
    return hunt;
}

static void bstar_follows_both_edges_of_a_cup_and_does_not_fill_it(void **state)
{
    const wf_hunt *hunt = run(*state, WF_ALGORITHM_BSTAR, 50 * SIDE, 50 * SIDE + 99);
    int sides[2] = {0, 0}, inside = 0;
    for (size_t i = 0; i < hunt->searched->count; i++) {
        const wf_point at = hunt->searched->items[i];
        inside += at.x > 30 && at.x < 69 && fabs(at.y - 50) < 19;
        sides[at.y > 50] += at.y != 50;
    }
    assert_true(sides[0] > 40 && sides[1] > 40 && inside < 150);
    assert_false(hunt->optimal);
}

static void quick_keeps_to_a_clear_line(void **state)
{
    const wf_hunt *hunt = run(*state, WF_ALGORITHM_QUICK, 0, 23 * SIDE + 99);
    assert_true(hunt->optimal);
    assert_int_equal(hunt->expanded, 100);
    for (size_t i = 0; i < hunt->walk.points->count; i++)
        assert_true(fabs(hunt->walk.points->items[i].y - hunt->walk.points->items[i].x * 23 / 99) <= 0.5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agree_with_dijkstra_on_plain_grids),
        cmocka_unit_test(agree_with_dijkstra_with_everything_mixed),
        cmocka_unit_test_setup_teardown(bstar_follows_both_edges_of_a_cup_and_does_not_fill_it, make_cup, free_cup),
        cmocka_unit_test_setup_teardown(quick_keeps_to_a_clear_line, make_cup, free_cup),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
