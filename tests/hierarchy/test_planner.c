/* The planner against Dijkstra's search over every cell, on seeded random worlds. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "hierarchy/plan/planner.h"
#include "tests/support/plain_world.h"
#include "tests/support/rounds.h"

typedef struct tally {
    int found, refused, left_its_zone, unindexed_zones, indexed_zones, extra_gates;
    int hub_rides, casts_after_walks, roads, spent_all;
    int by_class, by_near_class, by_root, discounted; /* routes found for those with a radius or weights */
} tally;

static void ask_route(const wf_plain_world *plain, wf_planner *planner, const wf_traveller *traveller, wf_dice *dice,
                      tally *seen)
{
    const wf_plain_site from = wf_plain_random_site(plain, dice);
    wf_plain_site to = wf_plain_random_site(plain, dice);
    if (wf_chance(dice, 10) && plain->link_count > 0)
        to = plain->links[wf_roll(dice, 0, plain->link_count - 1)].from;
    to = to.zone < 0 ? from : to;
    const wf_position start = wf_plain_position(plain, from), goal = wf_plain_position(plain, to);
    wf_route_options options = WF_ROUTE_OPTIONS_INIT;
    options.traveller = traveller;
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
    const bool in_sibling = planner->world != planner->world->root;
    seen->by_class += in_sibling && !planner->profile.fits;
    seen->by_near_class += in_sibling && planner->profile.fits;
    seen->by_root += !in_sibling && planner->profile.fits;
    seen->discounted += wf_chart_discount(&planner->profile, &planner->world->zones[from.zone]) < 1;
    seen->spent_all += plain->who.has_budget && trip->price > 0 && trip->price == plain->who.budget;
    for (size_t i = 0; i < trip->leg_count; i++) {
        const wf_leg *leg = wf_trip_leg(trip, i);
        const wf_plain_link *link =
            *leg->name == 'l' ? &plain->links[strtol(leg->name + strlen("link"), NULL, 10)] : NULL;
        seen->left_its_zone += from.zone == to.zone && strcmp(leg->to.name, start.name) != 0;
        seen->hub_rides += *leg->entrance != '\0';
        seen->roads += leg->on_road;
        seen->casts_after_walks +=
            link && link->from.zone < 0 && link->hub < 0 && i > 0 && wf_trip_leg(trip, i - 1)->type == WF_LEG_WALK;
    }
}

static void ask_chain(const wf_plain_world *plain, wf_planner *planner, const wf_traveller *traveller, wf_dice *dice)
{
    wf_plain_site from = wf_plain_random_site(plain, dice), to = wf_plain_random_site(plain, dice);
    from.cell = wf_chance(dice, 50) ? -1 : from.cell;
    to.cell = wf_chance(dice, 50) ? -1 : to.cell;
    const wf_position start = wf_plain_position(plain, from), goal = wf_plain_position(plain, to);
    wf_chain_options options = WF_CHAIN_OPTIONS_INIT;
    options.traveller = traveller;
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

/* Nobody in particular, a stranger, a stored traveller, or one with changes. */
static wf_traveller choose_traveller(wf_plain_world *plain, wf_dice *dice, wf_arena *arena)
{
    wf_traveller given = WF_TRAVELLER_INIT;
    plain->who = (wf_plain_traveller){0};
    if (plain->stored_count == 0 || wf_chance(dice, 10))
        return given;
    const wf_plain_traveller stranger = wf_plain_random_traveller(plain, dice);
    const wf_traveller whole = wf_plain_given(plain, &stranger, arena);
    plain->who = stranger;
    if (wf_chance(dice, 40))
        return whole;
    const int base = wf_roll(dice, 0, 1);
    given.base = base ? "stored1" : "stored0";
    plain->who = plain->stored[base];
    if (stranger.has_budget) {
        given.budget = plain->who.budget = stranger.budget;
        plain->who.has_budget = true;
    }
    if (wf_chance(dice, 70))
        return given;
    given.radius = whole.radius;
    plain->who.radius = stranger.radius > 0 ? stranger.radius : plain->who.radius;
    given.terrains = whole.terrains;
    for (int i = 0; i < WF_PLAIN_TERRAINS; i++)
        plain->who.weights[i] = stranger.weights[i] > 0 ? stranger.weights[i] : plain->who.weights[i];
    given.attrs = whole.attrs;
    for (int i = 0; i < WF_PLAIN_ATTRS; i++)
        plain->who.attrs[i] = stranger.attrs[i] != 0 ? stranger.attrs[i] : plain->who.attrs[i];
    given.avoid_kinds = whole.avoid_kinds;
    plain->who.avoided_kinds = stranger.avoided_kinds ? stranger.avoided_kinds : plain->who.avoided_kinds;
    return given;
}

typedef enum variety { BARE, RICH, VARIED } variety;

static tally try_worlds(uint64_t first_seed, uint64_t count, int longest_side, variety kind, wf_make_options options)
{
    tally seen = {0};
    for (uint64_t seed = first_seed; seed < first_seed + wf_rounds(count); seed++) {
        wf_dice dice = {seed, 0};
        wf_plain_world plain;
        wf_plain_world_random(&plain, &dice, longest_side);
        if (kind == VARIED)
            wf_plain_world_vary(&plain, &dice);
        if (kind != BARE)
            wf_plain_world_enrich(&plain, &dice);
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
            planner->patience = (double[]){0, 1.5, 1e9}[i % 3]; /* floods at once, soon, or never */
            wf_arena arena = {0};
            const wf_traveller traveller = choose_traveller(&plain, &dice, &arena);
            ask_route(&plain, planner, &traveller, &dice, &seen);
            ask_route(&plain, planner, &traveller, &dice, &seen);
            ask_chain(&plain, planner, &traveller, &dice);
            wf_arena_free(&arena);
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
    const tally seen = try_worlds(0, 250, 24, BARE, (wf_make_options){.threads = 1});
    assert_true(seen.unindexed_zones == 0 && seen.left_its_zone > 0);
}

static void worlds_of_several_tiles_match_dijkstra(void **state)
{
    (void)state;
    assert_int_equal(try_worlds(1000, 8, 150, BARE, (wf_make_options){.threads = 3}).unindexed_zones, 0);
}

static void zones_with_extra_gates_match_dijkstra(void **state)
{
    (void)state;
    wf_assert_enough(
        try_worlds(2000, 100, 32, BARE, (wf_make_options){.threads = 1, .longest_gate_list = 2}).extra_gates > 50);
}

static void partly_indexed_worlds_match_dijkstra(void **state)
{
    (void)state;
    const tally seen = try_worlds(3000, 200, 32, BARE, (wf_make_options){.threads = 1, .most_arcs = 300});
    wf_assert_enough(seen.indexed_zones > 50 && seen.unindexed_zones > 50);
}

static void unindexed_worlds_match_dijkstra(void **state)
{
    (void)state;
    wf_assert_enough(try_worlds(4000, 80, 32, BARE, (wf_make_options){.threads = 1, .most_arcs = 1}).unindexed_zones >
                     150);
}

static void every_traveller_matches_dijkstra(void **state)
{
    (void)state;
    const tally seen = try_worlds(5000, 400, 14, RICH, (wf_make_options){.threads = 1});
    wf_assert_enough(seen.hub_rides > 20 && seen.casts_after_walks > 10 && seen.roads > 20 && seen.spent_all > 10);
}

static void every_traveller_matches_dijkstra_with_extra_gates_or_no_index(void **state)
{
    (void)state;
    wf_assert_enough(
        try_worlds(6000, 100, 18, RICH, (wf_make_options){.threads = 1, .longest_gate_list = 2}).extra_gates > 50);
    wf_assert_enough(try_worlds(7000, 100, 18, RICH, (wf_make_options){.threads = 1, .most_arcs = 60}).unindexed_zones >
                     50);
}

static void sizes_terrains_and_heights_match_dijkstra(void **state)
{
    (void)state;
    const tally seen = try_worlds(8000, 70, 14, VARIED, (wf_make_options){.threads = 1});
    wf_assert_enough(seen.by_class > 20 && seen.by_near_class > 5 && seen.by_root > 5 && seen.discounted > 5);
    try_worlds(18000, 15, 18, VARIED, (wf_make_options){.threads = 2, .longest_gate_list = 2});
    try_worlds(28000, 15, 14, VARIED, (wf_make_options){.threads = 1, .most_arcs = 200});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_worlds_match_dijkstra),
        cmocka_unit_test(worlds_of_several_tiles_match_dijkstra),
        cmocka_unit_test(zones_with_extra_gates_match_dijkstra),
        cmocka_unit_test(partly_indexed_worlds_match_dijkstra),
        cmocka_unit_test(unindexed_worlds_match_dijkstra),
        cmocka_unit_test(every_traveller_matches_dijkstra),
        cmocka_unit_test(every_traveller_matches_dijkstra_with_extra_gates_or_no_index),
        cmocka_unit_test(sizes_terrains_and_heights_match_dijkstra),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
