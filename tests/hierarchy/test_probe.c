/* The proof that a goal is sealed off, against Dijkstra's search. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "hierarchy/plan/probe.h"
#include "hierarchy/plan/stages.h"
#include "tests/support/plain_world.h"

typedef struct tally {
    int open, sealed, sealed_by_obstacles;
} tally;

static void add_obstacle(wf_plain_world *plain, int zone, wf_barrier shape, wf_outline *outlines)
{
    outlines[plain->who.obstacle_count] = (wf_outline){.size = sizeof(wf_outline),
                                                       .zone = plain->zones[zone].name,
                                                       .min = {shape.min.x, shape.min.y},
                                                       .max = {shape.max.x, shape.max.y},
                                                       .radius = shape.reach,
                                                       .low = -1,
                                                       .high = 1};
    plain->who.obstacles[plain->who.obstacle_count++] = (wf_plain_obstacle){zone, shape};
}

/* Three or four walls round the goal, and a boulder anywhere. */
static void wall_in(wf_plain_world *plain, wf_dice *dice, wf_plain_site goal, int side, wf_outline *outlines)
{
    const wf_point at = wf_plain_position(plain, goal).at;
    const double away = wf_roll(dice, 1, side / 3), in = away - 0.237, out = away + 0.237;
    const double walls[4][4] = {
        {-out, -out, out, -in}, {-out, in, out, out}, {-out, -out, -in, out}, {in, -out, out, out}};
    for (int i = wf_chance(dice, 30); i < 4; i++)
        add_obstacle(plain, goal.zone,
                     (wf_barrier){.min = {at.x + walls[i][0], at.y + walls[i][1], -1},
                                  .max = {at.x + walls[i][2], at.y + walls[i][3], 1}},
                     outlines);
    const wf_plain_site site = wf_plain_random_site(plain, dice);
    const wf_point middle = wf_plain_position(plain, site).at;
    add_obstacle(plain, site.zone,
                 (wf_barrier){.min = {middle.x, middle.y, -1},
                              .max = {middle.x, middle.y, 1},
                              .reach = wf_roll(dice, 0, 3) + 0.113},
                 outlines);
}

static bool begins_in_obstacle(const wf_plain_world *plain, wf_plain_site from)
{
    bool inside = false;
    for (int i = 0; i < plain->who.obstacle_count; i++)
        inside |= plain->who.obstacles[i].zone == from.zone &&
                  wf_barrier_holds(&plain->who.obstacles[i].shape, wf_plain_position(plain, from).at);
    return inside;
}

/* In a `simple` world nothing is let off and nothing leads one way but links, so the probe misses no seal. */
static void ask(wf_plain_world *plain, wf_planner *planner, wf_dice *dice, int side, bool simple, tally *seen)
{
    wf_arena arena = {0};
    wf_outline outlines[WF_PLAIN_OBSTACLES];
    plain->who = simple ? (wf_plain_traveller){0} : wf_plain_random_traveller(plain, dice);
    plain->who.cast_count = 0;
    const wf_traveller given = wf_plain_given(plain, &plain->who, &arena);
    const wf_plain_site from = wf_plain_random_site(plain, dice), to = wf_plain_random_site(plain, dice);
    const wf_position ends[2] = {wf_plain_position(plain, from), wf_plain_position(plain, to)};
    const bool was_open = wf_plain_best(plain, from, to, WF_BY_COST, true).found;
    wall_in(plain, dice, to, side, outlines);
    wf_route_options options = WF_ROUTE_OPTIONS_INIT;
    options.traveller = &given;
    options.obstacles = outlines;
    options.obstacle_count = (size_t)plain->who.obstacle_count;
    const wf_plain_answer best = wf_plain_best(plain, from, to, WF_BY_COST, true);
    if (wf_plain_can_stand(plain, &plain->who, from) && wf_plain_can_stand(plain, &plain->who, to)) {
        const wf_trip *trip = NULL;
        assert_int_equal(wf_route(planner, &ends[0], &ends[1], &options, &trip, NULL),
                         best.found ? WF_OK : WF_NO_ROUTE);
        if (trip)
            wf_assert_close(trip->cost, best.cost);
        assert_int_equal(wf_begin_probe(planner), WF_OK);
        const bool sealed = wf_probe_turn(planner, UINT32_MAX) == WF_NO_ROUTE;
        assert_false(sealed && best.found);
        assert_true(sealed || best.found || !simple || begins_in_obstacle(plain, from));
        seen->open += best.found;
        seen->sealed += sealed;
        seen->sealed_by_obstacles += sealed && was_open;
    }
    wf_arena_free(&arena);
}

static tally try_worlds(uint64_t first_seed, uint64_t count, int side, bool simple)
{
    tally seen = {0};
    for (uint64_t seed = first_seed; seed < first_seed + count; seed++) {
        wf_dice dice = {seed, 0};
        wf_plain_world plain;
        wf_plain_world_random(&plain, &dice, side);
        if (!simple && seed % 3 == 0)
            wf_plain_world_vary(&plain, &dice);
        if (!simple)
            wf_plain_world_enrich(&plain, &dice);
        wf_world *world = wf_plain_world_make(&plain, &(wf_make_options){.threads = 1, .most_arcs = seed % 7 ? 0 : 20});
        wf_planner *planner = NULL;
        assert_int_equal(wf_planner_create(world, &planner, NULL), WF_OK);
        for (int i = 0; i < 8; i++)
            ask(&plain, planner, &dice, side, simple, &seen);
        wf_planner_destroy(planner);
        wf_world_close(world);
        wf_plain_world_free(&plain);
    }
    return seen;
}

static void every_seal_is_found_across_tiles_and_links(void **state)
{
    (void)state;
    const tally small = try_worlds(0, 60, 16, true), large = try_worlds(1000, 5, 110, true);
    assert_true(small.open > 50 && small.sealed_by_obstacles > 30);
    assert_true(large.open > 3 && large.sealed_by_obstacles > 1);
}

static void no_seal_is_imagined_among_gates_casts_triggers_and_drops(void **state)
{
    (void)state;
    const tally seen = try_worlds(2000, 70, 14, false);
    assert_true(seen.open > 50 && seen.sealed_by_obstacles > 30);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_seal_is_found_across_tiles_and_links),
        cmocka_unit_test(no_seal_is_imagined_among_gates_casts_triggers_and_drops),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
