/* The few seeds that strides give, with and without an ancestry, against Dijkstra's search on seeded random grids. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "index/ancestry.h"
#include "tests/support/plain_world.h"

enum { PLENTY = 10000000 };

typedef struct indexed {
    const wf_plain_grid *grid;
    wf_ground *ground;
    wf_sketch *sketch;
    wf_index *index;
    wf_ancestry *ancestry;
    wf_reunion reunion;
    wf_climb climbs[2];
    wf_seeds seeds[2];
    uint32_t pin_node;
} indexed;

static indexed index_grid(const wf_plain_grid *grid, int pin)
{
    indexed made = {.grid = grid, .ground = wf_plain_grid_ground(grid)};
    const wf_ground_kind *kind = made.ground->kind;
    const wf_spot spot = wf_plain_spot(grid, made.ground, pin);
    wf_graph graph;
    assert_int_equal(kind->sketch(made.ground, &spot, 1, &made.pin_node, &made.sketch), WF_OK);
    assert_int_equal(kind->connect(made.sketch, PLENTY, 1, &graph), WF_OK);
    assert_int_equal(wf_index_make(&graph, PLENTY, 1, &made.index), WF_OK);
    assert_int_equal(kind->renumber(made.sketch, made.index->rank), WF_OK);
    assert_int_equal(wf_ancestry_make(made.index, &made.ancestry), WF_OK);
    wf_graph_free(&graph);
    for (int side = 0; side < 2; side++)
        assert_true(wf_climb_create(&made.climbs[side], made.index->node_count) &&
                    wf_array_reserve(&made.seeds[side], made.sketch->most_seeds + 1));
    return made;
}

static void free_indexed(indexed *made)
{
    for (int side = 0; side < 2; side++) {
        wf_climb_free(&made->climbs[side]);
        wf_array_free(&made->seeds[side]);
    }
    wf_reunion_free(&made->reunion);
    wf_ancestry_destroy(made->ancestry);
    wf_index_destroy(made->index);
    made->ground->kind->destroy_sketch(made->sketch);
    wf_ground_destroy(made->ground);
}

static void check_way(indexed *made, wf_walk walk, uint32_t top, double best)
{
    wf_ids crossings = {0}, spare = {0}, nodes = {0};
    wf_points points = {0};
    wf_ground_scratch scratch = {0};
    uint32_t first, last;
    if (top != WF_NONE) {
        assert_int_equal(wf_climb_trace(&made->climbs[0], made->index, top, &crossings, &first), WF_OK);
        assert_int_equal(wf_climb_trace(&made->climbs[1], made->index, top, &crossings, &last), WF_OK);
        assert_true(wf_array_push(&nodes, first));
        assert_int_equal(wf_index_unpack(made->index, &crossings, &spare, &nodes), WF_OK);
    }
    walk.points = &points;
    assert_int_equal(made->ground->kind->refine(made->sketch, &scratch, nodes.items, nodes.count, &walk), WF_OK);
    wf_assert_close(wf_plain_replay(made->grid, points.items, points.count, WF_PATH_TURNS), best);
    assert_true(wf_same_point(points.items[points.count - 1], walk.to.at));
    wf_array_free(&crossings);
    wf_array_free(&spare);
    wf_array_free(&nodes);
    wf_array_free(&points);
    wf_ground_scratch_free(&scratch);
}

/* A pin must be reached by the seeds alone, as a gate is. */
static void check_pair(indexed *made, int start, int goal, bool to_pin, double best)
{
    const wf_ground *ground = made->ground;
    const wf_walk walk = {.from = wf_plain_spot(made->grid, ground, start),
                          .to = wf_plain_spot(made->grid, ground, goal)};
    for (int side = 0; side < 2; side++) {
        ground->kind->attach(made->sketch, side ? &walk.to : &walk.from, (wf_side)side, &made->seeds[side]);
        wf_climb_run(&made->climbs[side], made->index, (wf_side)side, &made->seeds[side], NULL);
    }
    const wf_cost climbed = wf_climbs_meet(&made->climbs[0], &made->climbs[1]).cost;
    wf_climb *const both[] = {&made->climbs[0], &made->climbs[1]};
    assert_int_equal(wf_ancestry_climb(made->ancestry, &made->reunion, made->seeds, both), WF_OK);
    const wf_seed meeting = wf_climbs_meet(&made->climbs[0], &made->climbs[1]);
    assert_int_equal(meeting.cost, climbed);
    const wf_cost direct = to_pin ? WF_NO_COST : ground->kind->direct(made->sketch, &walk.from, &walk.to);
    assert_int_equal(meeting.cost < WF_NO_COST || direct < WF_NO_COST, isfinite(best) != 0);
    if (isfinite(best))
        check_way(made, walk, meeting.cost < direct ? meeting.node : WF_NONE, best);
}

static void check_grid(const wf_plain_grid *grid, wf_dice *dice, int start)
{
    const int pin = wf_plain_random_floor(grid, dice);
    indexed made = index_grid(grid, pin);
    wf_plain_search best = wf_plain_flood(grid, start);
    check_pair(&made, start, pin, true, best.costs[pin]);
    for (int i = 0; i < 100; i++) {
        const int goal = wf_plain_random_floor(grid, dice);
        check_pair(&made, start, goal, false, best.costs[goal]);
    }
    wf_plain_search_free(&best);
    free_indexed(&made);
}

static void walks_match_dijkstra(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 400; seed++) {
        wf_dice dice = {seed, 0};
        wf_plain_grid grid = wf_plain_grid_random(&dice, seed % 16 ? 30 : 140);
        check_grid(&grid, &dice, wf_plain_random_floor(&grid, &dice));
        free(grid.cells);
    }
}

static void ends_that_slide_along_facing_walls_are_joined(void **state)
{
    (void)state;
    static const char picture[] = "....##########"
                                  "....##########"
                                  ".............."
                                  ".............."
                                  "##########...."
                                  "##########....";
    uint8_t cells[sizeof picture - 1];
    for (size_t i = 0; i < sizeof cells; i++)
        cells[i] = picture[i] == '.' ? WF_PLAIN_FLOOR : 0;
    const wf_plain_grid grid = {.width = 14, .height = 6, .diagonal = sqrt(2), .cells = cells};
    indexed made = index_grid(&grid, 13 + 2 * 14);
    check_pair(&made, 0, 14 * 6 - 1, false, 8 + 5 * sqrt(2));
    free_indexed(&made);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(walks_match_dijkstra),
        cmocka_unit_test(ends_that_slide_along_facing_walls_are_joined),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
