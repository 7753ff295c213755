/* The planner against Dijkstra's search over every cell, on seeded random worlds. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "hierarchy/world/world.h"
#include "tests/support/plain_world.h"

typedef struct tally {
    int found, refused, left_its_zone, unindexed_zones, indexed_zones, extra_gates;
} tally;

static void ask_route(const wf_plain_world *plain, wf_planner *planner, wf_dice *dice, tally *seen)
{
    const wf_plain_site from = wf_plain_random_site(plain, dice);
    wf_plain_site to = wf_plain_random_site(plain, dice);
    if (wf_chance(dice, 10) && plain->link_count > 0)
        to = plain->links[wf_roll(dice, 0, plain->link_count - 1)].from;
    const wf_position start = wf_plain_position(plain, from), goal = wf_plain_position(plain, to);
    wf_route_options options = WF_ROUTE_OPTIONS_INIT;
    options.path = (wf_path_shape)wf_roll(dice, WF_PATH_TURNS, WF_PATH_ENDS);
    const wf_plain_answer best = wf_plain_best(plain, from, to, WF_BY_COST, true);
    const wf_trip *trip = NULL;
    assert_int_equal(wf_route(planner, &start, &goal, &options, &trip, NULL), best.found ? WF_OK : WF_NO_ROUTE);
    seen->found += best.found;
    seen->refused += !best.found;
    if (!best.found)
        return;
    wf_plain_check_route(plain, trip, from, to, options.path);
    wf_assert_close(trip->cost, best.cost);
    for (size_t i = 0; i < trip->leg_count && from.zone == to.zone; i++)
        seen->left_its_zone += strcmp(wf_trip_leg(trip, i)->to.name, start.name) != 0;
}

static void ask_chain(const wf_plain_world *plain, wf_planner *planner, wf_dice *dice)
{
    wf_plain_site from = wf_plain_random_site(plain, dice), to = wf_plain_random_site(plain, dice);
    from.cell = wf_chance(dice, 50) ? -1 : from.cell;
    to.cell = wf_chance(dice, 50) ? -1 : to.cell;
    const wf_position start = wf_plain_position(plain, from), goal = wf_plain_position(plain, to);
    wf_chain_options options = WF_CHAIN_OPTIONS_INIT;
    options.by = (wf_chain_measure)wf_roll(dice, WF_BY_HOPS, WF_BY_PRICE);
    const wf_plain_answer best = wf_plain_best(plain, from, to, options.by, true);
    const wf_trip *trip = NULL;
    assert_int_equal(wf_chain(planner, &start, &goal, &options, &trip, NULL), best.found ? WF_OK : WF_NO_ROUTE);
    if (!best.found)
        return;
    wf_plain_check_chain(plain, trip, from, to);
    wf_assert_close(trip->cost, best.cost);
    if (options.by != WF_BY_COST)
        assert_int_equal(options.by == WF_BY_HOPS ? (int64_t)trip->leg_count : trip->price, best.count);
}

static tally try_worlds(uint64_t first_seed, uint64_t count, int longest_side, wf_make_options options)
{
    tally seen = {0};
    for (uint64_t seed = first_seed; seed < first_seed + count; seed++) {
        wf_dice dice = {seed, 0};
        wf_plain_world plain;
        wf_plain_world_random(&plain, &dice, longest_side);
        wf_world *world = wf_plain_world_make(&plain, &options);
        for (int i = 0; i < plain.zone_count; i++) {
            const wf_chart *chart = world->zones[i].chart;
            seen.indexed_zones += chart->index != NULL;
            seen.unindexed_zones += chart->index == NULL;
            seen.extra_gates += wf_chart_gate_count(chart) > chart->port_count;
        }
        wf_planner *planner = NULL;
        assert_int_equal(wf_planner_create(world, &planner, NULL), WF_OK);
        for (int i = 0; i < 5; i++) {
            ask_route(&plain, planner, &dice, &seen);
            ask_route(&plain, planner, &dice, &seen);
            ask_chain(&plain, planner, &dice);
        }
        wf_planner_destroy(planner);
        wf_world_close(world);
        wf_plain_world_free(&plain);
    }
    assert_true(seen.found > 0 && seen.refused > 0);
    return seen;
}

static void small_worlds_match_dijkstra(void **state)
{
    (void)state;
    const tally seen = try_worlds(0, 250, 24, (wf_make_options){.threads = 1});
    assert_true(seen.unindexed_zones == 0 && seen.left_its_zone > 0);
}

static void worlds_of_several_tiles_match_dijkstra(void **state)
{
    (void)state;
    assert_int_equal(try_worlds(1000, 30, 150, (wf_make_options){.threads = 3}).unindexed_zones, 0);
}

static void zones_with_extra_gates_match_dijkstra(void **state)
{
    (void)state;
    assert_true(try_worlds(2000, 100, 32, (wf_make_options){.threads = 1, .longest_gate_list = 2}).extra_gates > 50);
}

static void partly_indexed_worlds_match_dijkstra(void **state)
{
    (void)state;
    const tally seen = try_worlds(3000, 200, 32, (wf_make_options){.threads = 1, .most_arcs = 300});
    assert_true(seen.indexed_zones > 50 && seen.unindexed_zones > 50);
}

static void unindexed_worlds_match_dijkstra(void **state)
{
    (void)state;
    assert_true(try_worlds(4000, 80, 32, (wf_make_options){.threads = 1, .most_arcs = 1}).unindexed_zones > 150);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_worlds_match_dijkstra),
        cmocka_unit_test(worlds_of_several_tiles_match_dijkstra),
        cmocka_unit_test(zones_with_extra_gates_match_dijkstra),
        cmocka_unit_test(partly_indexed_worlds_match_dijkstra),
        cmocka_unit_test(unindexed_worlds_match_dijkstra),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
