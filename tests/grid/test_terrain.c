/* Weights, heights, thin walls, radii, barriers, diagonals and cell sizes, mixed, against the plain rules. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "core/flood.h"
#include "index/climb.h"
#include "tests/support/plain_terrain.h"

enum { MOST_SHAPES = 4 };

typedef struct scene {
    wf_dice dice;
    wf_plain_terrain land;
    const wf_ground *ground;
    const wf_ground_kind *kind;
    int cells, start;
    wf_barrier shapes[MOST_SHAPES];
    wf_reweight reweights[WF_PLAIN_TERRAINS];
    wf_walker walker;
    wf_plain_walker anyone, plain; /* a zeroed walker, and `walker` */
    double *best;                  /* for `walker`, from `start` */
    wf_ground_scratch scratch;     /* shared by all scenes, as a worker's is */
    wf_points points;
    wf_spots spots;
} scene;

static int any_floor(scene *s)
{
    return wf_plain_random_floor(&s->land.flat, &s->dice);
}

static void choose_walker(scene *s)
{
    static const double weights[] = {INFINITY, INFINITY, 1, 1, 0.3, 9};
    const double size = s->land.cell_size;
    s->walker = (wf_walker){.barriers = s->shapes, .reweights = s->reweights};
    s->walker.radius = wf_chance(&s->dice, 25) ? wf_roll(&s->dice, 1, 7) * size / 4 : 0;
    for (uint32_t i = 0; i < WF_PLAIN_TERRAINS; i++)
        if (wf_chance(&s->dice, 25))
            s->reweights[s->walker.reweight_count++] =
                (wf_reweight){s->land.terrains[i].terrain, weights[wf_roll(&s->dice, 0, 5)]};
    while (s->walker.barrier_count < MOST_SHAPES && wf_chance(&s->dice, 55)) {
        const wf_point low = wf_plain_terrain_centre(&s->land, any_floor(s));
        wf_barrier *shape = &s->shapes[s->walker.barrier_count++];
        *shape = (wf_barrier){low, low, wf_roll(&s->dice, 0, 12) * size * 0.37, NULL, 0};
        shape->max.x += wf_roll(&s->dice, 0, 9) * size * 0.7;
        shape->min.z -= wf_roll(&s->dice, 0, 2);
        shape->max.z += wf_roll(&s->dice, 0, 2);
    }
}

static void for_random_scenes(uint64_t count, bool any_walker, void (*check)(scene *))
{
    scene s = {0};
    for (uint64_t seed = 0; seed < count; seed++) {
        s.dice = (wf_dice){seed, 0};
        s.land = wf_plain_terrain_random(&s.dice, seed % 12 ? 24 : 100);
        s.ground = s.land.ground;
        s.kind = s.ground->kind;
        s.cells = s.land.flat.width * s.land.flat.height;
        if (any_walker)
            choose_walker(&s);
        s.anyone = wf_plain_walker_make(&s.land, &(wf_walker){0});
        s.plain = wf_plain_walker_make(&s.land, &s.walker);
        s.start = any_floor(&s);
        wf_plain_search search = wf_plain_efforts(&s.plain, s.start);
        s.best = search.costs;
        s.spots.count = 0;
        check(&s);
        wf_plain_search_free(&search);
        wf_plain_walker_free(&s.plain);
        wf_plain_walker_free(&s.anyone);
        wf_plain_terrain_free(&s.land);
    }
    wf_ground_scratch_free(&s.scratch);
    wf_array_free(&s.points);
    wf_array_free(&s.spots);
}

static bool is_close(double effort, double best)
{
    return effort == best || (best < INFINITY && fabs(effort - best) <= 1e-6 * best);
}

static wf_walk walk_to(scene *s, int goal)
{
    s->points.count = 0;
    return (wf_walk){.from = wf_plain_terrain_spot(&s->land, s->start),
                     .to = wf_plain_terrain_spot(&s->land, goal),
                     .shape = goal % 2 ? WF_PATH_TURNS : WF_PATH_CELLS,
                     .points = &s->points,
                     .walker = s->walker};
}

static void check_search(scene *s)
{
    for (int i = 0; i < 12; i++) {
        const int goal = any_floor(s);
        wf_walk walk = walk_to(s, goal);
        assert_int_equal(s->kind->search(s->ground, &s->scratch, &walk),
                         s->best[goal] < INFINITY ? WF_OK : WF_NO_ROUTE);
        if (s->best[goal] == INFINITY)
            continue;
        wf_plain_check_walk(&s->plain, &walk);
        assert_true(is_close(walk.effort, s->best[goal]));
        assert_true(s->kind->admits(s->ground, &s->walker, &walk.to));
    }
}

static void a_search_matches_dijkstra_for_any_walker(void **state)
{
    (void)state;
    for_random_scenes(600, true, check_search);
}

static void check_indexed_walk(scene *s, const wf_sketch *sketch, const wf_index *index, wf_climb *climbs, int goal)
{
    wf_walk walk = walk_to(s, goal);
    wf_seeds seeds = {0};
    wf_ids crossings = {0}, spare = {0}, nodes = {0};
    assert_true(wf_array_reserve(&seeds, sketch->most_seeds));
    for (wf_side side = WF_FORWARD; side <= WF_BACKWARD; side++) {
        s->kind->attach(sketch, side ? &walk.to : &walk.from, side, &seeds);
        wf_climb_run(&climbs[side], index, side, &seeds, NULL);
    }
    const wf_seed meeting = wf_climbs_meet(&climbs[0], &climbs[1]);
    const wf_cost direct = s->kind->direct(sketch, &walk.from, &walk.to),
                  cost = meeting.cost < direct ? meeting.cost : direct;
    assert_true(is_close(cost < WF_NO_COST ? (double)cost * s->ground->effort_per_cost : INFINITY, s->best[goal]));
    if (meeting.cost < direct) {
        uint32_t ends[2];
        for (int side = 0; side < 2; side++)
            assert_int_equal(wf_climb_trace(&climbs[side], index, meeting.node, &crossings, &ends[side]), WF_OK);
        assert_true(wf_array_push(&nodes, ends[0]));
        assert_int_equal(wf_index_unpack(index, &crossings, &spare, &nodes), WF_OK);
    }
    if (cost < WF_NO_COST) {
        assert_int_equal(s->kind->refine(sketch, &s->scratch, nodes.items, nodes.count, &walk), WF_OK);
        wf_plain_check_walk(&s->plain, &walk);
        assert_true(is_close(walk.effort, s->best[goal]) && walk.from.area == walk.to.area);
        assert_true(s->kind->least_effort(s->ground, &walk.from, &walk.to) <= walk.effort * (1 + 1e-12));
    }
    wf_array_free(&seeds);
    wf_array_free(&crossings);
    wf_array_free(&spare);
    wf_array_free(&nodes);
}

static void check_index(scene *s)
{
    const wf_spot pin = wf_plain_terrain_spot(&s->land, any_floor(s));
    uint32_t pin_node;
    wf_sketch *sketch;
    wf_graph graph;
    wf_index *index;
    wf_climb climbs[2];
    assert_int_equal(s->kind->sketch(s->ground, &pin, 1, &pin_node, &sketch), WF_OK);
    assert_int_equal(s->kind->connect(sketch, 1 << 26, 1, &graph), WF_OK);
    assert_int_equal(wf_index_make(&graph, 1 << 26, 1, &index), WF_OK);
    assert_int_equal(s->kind->renumber(sketch, index->rank), WF_OK);
    assert_true(wf_climb_create(&climbs[0], sketch->node_count) && wf_climb_create(&climbs[1], sketch->node_count));
    for (int i = 0; i < 40; i++)
        check_indexed_walk(s, sketch, index, climbs, any_floor(s));
    wf_climb_free(&climbs[0]);
    wf_climb_free(&climbs[1]);
    wf_index_destroy(index);
    wf_graph_free(&graph);
    s->kind->destroy_sketch(sketch);
}

static void the_index_matches_dijkstra(void **state)
{
    (void)state;
    for_random_scenes(200, false, check_index);
}

static void make_one_terrain_heavy(scene *s, double weight)
{
    s->land.terrains[1].weight = weight;
    wf_ground_destroy(s->land.ground);
    s->ground = s->land.ground = wf_plain_terrain_ground(&s->land);
    wf_plain_walker_free(&s->plain);
    s->plain = wf_plain_walker_make(&s->land, &s->walker);
    wf_plain_search search = wf_plain_efforts(&s->plain, s->start);
    memcpy(s->best, search.costs, (size_t)s->cells * sizeof *s->best);
    wf_plain_search_free(&search);
}

static void check_heavy(scene *s)
{
    make_one_terrain_heavy(s, 1000);
    check_index(s);
    s->land.flat.diagonal = 0;
    make_one_terrain_heavy(s, 1e30);
    for (int i = 0; i < 4; i++)
        check_search(s);
    wf_sketch *sketch;
    if (s->kind->weight_of(s->ground, s->land.terrains[0].terrain) > 0 &&
        s->kind->weight_of(s->ground, s->land.terrains[1].terrain) > 0)
        assert_int_equal(s->kind->sketch(s->ground, NULL, 0, NULL, &sketch), WF_TOO_LARGE);
}

static void weights_far_apart_are_indexed_truly_or_not_at_all(void **state)
{
    (void)state;
    for_random_scenes(60, false, check_heavy);
}

static void check_flood(scene *s)
{
    const int goal = any_floor(s);
    const wf_walk walk = walk_to(s, goal);
    wf_flood *flood;
    assert_int_equal(s->kind->flood->open(s->ground, &s->walker, &flood), WF_OK);
    assert_int_equal(s->kind->flood->watch(flood, &walk.to), WF_OK);
    assert_int_equal(s->kind->flood->pour(flood, &walk.from, 2, 7), WF_OK);
    wf_wetting wetting = {.effort = INFINITY, .tag = WF_NONE};
    while (wetting.tag == WF_NONE && flood->level < INFINITY)
        assert_int_equal(s->kind->flood->rise(flood, INFINITY, &wetting), WF_OK);
    assert_true(is_close(wetting.effort, s->best[goal] + 2));
    s->kind->flood->close(flood);
}

static void a_flood_takes_any_walker(void **state)
{
    (void)state;
    for_random_scenes(200, true, check_flood);
}

static bool is_held(const scene *s, int cell)
{
    for (size_t i = 0; i < s->walker.barrier_count; i++)
        if (wf_barrier_holds(&s->shapes[i], wf_plain_terrain_centre(&s->land, cell)))
            return true;
    return false;
}

static void check_shapes(scene *s)
{
    const bool inside = wf_chance(&s->dice, 50);
    assert_int_equal(s->kind->rim(s->ground, s->shapes, s->walker.barrier_count, inside, &s->spots), WF_OK);
    bool *on_rim = wf_allocate(bool, s->cells);
    size_t count = 0;
    for (int cell = 0; cell < s->cells; cell++)
        for (int way = 0; way < 9 && is_held(s, cell) != inside; way++) {
            const int dx = way % 3 - 1, dy = way / 3 - 1, next = cell + dy * s->land.flat.width + dx;
            if (wf_plain_step_effort(&s->anyone, cell, dx, dy) < INFINITY && is_held(s, next) == inside) {
                count += !on_rim[next];
                on_rim[next] = true;
            }
        }
    assert_int_equal(s->spots.count, count);
    for (size_t i = 0; i < s->spots.count; i++)
        assert_true(on_rim[wf_plain_terrain_cell(&s->land, s->spots.items[i].at)]);
    free(on_rim);

    wf_walk walk = walk_to(s, any_floor(s));
    walk.walker = (wf_walker){0};
    walk.shape = WF_PATH_CELLS;
    if (s->kind->search(s->ground, &s->scratch, &walk) != WF_OK)
        return;
    bool barred = is_held(s, s->start);
    for (const wf_point *at = s->points.items; at + 1 < s->points.items + s->points.count; at++)
        for (int i = 1; i < 4; i++)
            barred |= is_held(s, wf_plain_terrain_cell(&s->land, (wf_point){at[i % 2].x, at[i / 2].y, 0}));
    assert_int_equal(
        s->kind->is_barred(s->ground, s->points.items, s->points.count, s->shapes, s->walker.barrier_count), barred);
}

static void shapes_heed_heights_and_drops(void **state)
{
    (void)state;
    for_random_scenes(250, true, check_shapes);
}

static void check_approach(scene *s)
{
    wf_walk walk = walk_to(s, any_floor(s));
    const wf_point target = {walk.to.at.x + 0.3 * s->land.cell_size, walk.to.at.y, 0};
    assert_int_equal(
        s->kind->approach(s->ground, &s->scratch, &s->walker, &(wf_spots){&walk.from, 1, 1}, target, &s->spots), WF_OK);
    double least = INFINITY;
    for (int cell = 0; cell < s->cells; cell++) {
        const wf_point at = wf_plain_terrain_centre(&s->land, cell);
        least = s->best[cell] < INFINITY ? fmin(least, hypot(at.x - target.x, at.y - target.y)) : least;
    }
    assert_int_equal(s->spots.count > 0, least < INFINITY);
    for (size_t i = 0; i < s->spots.count; i++) {
        const wf_point at = s->spots.items[i].at;
        assert_true(s->best[wf_plain_terrain_cell(&s->land, at)] < INFINITY);
        assert_true(is_close(hypot(at.x - target.x, at.y - target.y), least));
    }
}

static void an_approach_keeps_to_what_the_walker_can_reach(void **state)
{
    (void)state;
    for_random_scenes(250, true, check_approach);
}

static void check_reached(const scene *s, wf_point at)
{
    const int cell = wf_plain_terrain_cell(&s->land, at);
    assert_true(s->best[cell] < INFINITY && at.z == wf_plain_terrain_centre(&s->land, cell).z);
}

static bool count_floor(void *context, const wf_point *corners, size_t count)
{
    scene *s = context;
    const double size = s->land.cell_size;
    assert_int_equal(count, 4);
    for (int y = 0; corners[0].y + (y + 0.5) * size < corners[2].y; y++)
        for (int x = 0; corners[0].x + (x + 0.5) * size < corners[2].x; x++) {
            const int cell = wf_plain_terrain_cell(
                &s->land, (wf_point){corners[0].x + (x + 0.5) * size, corners[0].y + (y + 0.5) * size, 0});
            assert_true(s->anyone.weights[cell] < INFINITY &&
                        corners[3].z == wf_plain_terrain_centre(&s->land, cell).z);
            s->anyone.weights[cell] = INFINITY;
        }
    return true;
}

static void check_moves(scene *s)
{
    const wf_spot from = wf_plain_terrain_spot(&s->land, s->start);
    const double size = s->land.cell_size;
    assert_int_equal(s->kind->terrain(s->ground, &from),
                     s->land.terrain ? s->land.terrains[s->land.terrain[s->start]].terrain : WF_NONE);
    for (int way = 1; way < 9; way += 2) {
        const int dx = way % 3 - 1, dy = way / 3 - 1;
        wf_move move = {.from = from, .towards = {from.at.x + dx * size, from.at.y + dy * size, 0}};
        s->kind->raycast(s->ground, &move);
        assert_int_equal(move.blocked, wf_plain_step_effort(&s->plain, s->start, dx, dy) == INFINITY);
        check_reached(s, move.stop.at);
        move.towards = (wf_point){from.at.x + wf_roll(&s->dice, -30, 30) * size, from.at.y + 9.1 * (dx + dy) * size, 0};
        s->kind->slide(s->ground, &move);
        check_reached(s, move.stop.at);
        const double distance = way * way * size;
        wf_spot spot;
        assert_int_equal(s->kind->random_spot(s->ground, &from, distance, s->dice.seed, &spot), WF_OK);
        check_reached(s, spot.at);
        assert_true(hypot(spot.at.x - from.at.x, spot.at.y - from.at.y) <= distance);
    }
    s->kind->visit_floor(s->ground, (double[]){-1e6, -1e6, 1e6, 1e6}, count_floor, s);
    for (int cell = 0; cell < s->cells; cell++)
        assert_true(s->anyone.weights[cell] == INFINITY);
}

static void moves_and_the_floor_carry_heights_and_climb_no_cliff(void **state)
{
    (void)state;
    for_random_scenes(250, false, check_moves);
}

static void numbers_out_of_range_are_refused(void **state)
{
    (void)state;
    const uint8_t floor = 1, place = 1;
    const uint16_t level = 0;
    const wf_reweight weights[] = {{1, 1}, {2, 0}};
    const wf_grid_def defs[] = {{.cell_size = -1},
                                {.terrain = &place, .terrains = weights, .terrain_count = 1},
                                {.terrain = &place, .terrains = weights, .terrain_count = 2},
                                {.heights = &level},
                                {.heights = &level, .height_scale = 1, .step_up = NAN}};
    for (size_t i = 0; i < WF_COUNT_OF(defs); i++) {
        wf_grid_def def = defs[i];
        def.width = def.height = 1;
        def.floor = &floor;
        wf_ground *ground = NULL;
        assert_int_equal(wf_grid_create(&def, &ground), WF_BAD_REQUEST);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_search_matches_dijkstra_for_any_walker),
        cmocka_unit_test(the_index_matches_dijkstra),
        cmocka_unit_test(weights_far_apart_are_indexed_truly_or_not_at_all),
        cmocka_unit_test(a_flood_takes_any_walker),
        cmocka_unit_test(shapes_heed_heights_and_drops),
        cmocka_unit_test(an_approach_keeps_to_what_the_walker_can_reach),
        cmocka_unit_test(moves_and_the_floor_carry_heights_and_climb_no_cliff),
        cmocka_unit_test(numbers_out_of_range_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
