/* Obstacles, with every question and style of walk, terrains, heights and radii, against Dijkstra's search. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "hierarchy/plan/planner.h"
#include "tests/support/plain_world.h"
#include "tests/support/rounds.h"

typedef struct tally {
    int found, refused, dearer, began_inside, blamed, restyled, capped, shortened;
} tally;

typedef struct trial {
    wf_plain_world *plain;
    wf_planner *planner;
    wf_dice *dice;
    wf_plain_site ends[2];
    wf_position from, to;
    wf_outline obstacles[WF_PLAIN_OBSTACLES];
    wf_route_options options;
    double best; /* INFINITY if there is no route */
    tally *seen;
} trial;

static double plain_cost(const trial *t, wf_plain_site from, wf_plain_site to)
{
    const wf_plain_answer best = wf_plain_best(t->plain, from, to, WF_BY_COST, true);
    return best.found ? best.cost : INFINITY;
}

static void assert_same_cost(double got, double expected)
{
    wf_assert_close(fmin(got, 1e12), fmin(expected, 1e12));
}

/* Sides and radii that pass through no cell's centre. */
static void scatter_obstacles(trial *t)
{
    wf_plain_traveller *who = &t->plain->who;
    who->obstacle_count = wf_roll(t->dice, 1, WF_PLAIN_OBSTACLES);
    for (int i = 0; i < who->obstacle_count; i++) {
        const wf_plain_site site = wf_chance(t->dice, 5) ? t->ends[0] : wf_plain_random_site(t->plain, t->dice);
        const wf_position middle = wf_plain_position(t->plain, site);
        const bool round = wf_chance(t->dice, 50);
        const double x = round ? 0 : wf_roll(t->dice, 0, 2) + 0.137, y = round ? 0 : wf_roll(t->dice, 0, 2) + 0.211;
        const wf_barrier shape = {{middle.at.x - x, middle.at.y - y, -1},
                                  {middle.at.x + x, middle.at.y + y, 1},
                                  round ? wf_roll(t->dice, 0, 3) / 2.0 + 0.113 : 0,
                                  NULL,
                                  0};
        who->obstacles[i] = (wf_plain_obstacle){site.zone, shape};
        t->obstacles[i] = (wf_outline){sizeof(wf_outline),
                                       middle.name,
                                       {shape.min.x, shape.min.y},
                                       {shape.max.x, shape.max.y},
                                       shape.reach,
                                       -1,
                                       1,
                                       NULL,
                                       0};
        t->seen->began_inside += site.zone == t->ends[0].zone && wf_barrier_holds(&shape, t->from.at);
    }
    t->options.obstacles = t->obstacles;
    t->options.obstacle_count = (size_t)who->obstacle_count;
}

/* NULL if there is none. */
static const wf_trip *route(const trial *t, const wf_route_options *options)
{
    const wf_trip *trip = NULL;
    const wf_status status = wf_route(t->planner, &t->from, &t->to, options, &trip, NULL);
    assert_int_equal(status, trip ? WF_OK : WF_NO_ROUTE);
    return trip;
}

static void check_route(trial *t)
{
    wf_route_options options = t->options;
    options.path = (wf_path_shape)wf_roll(t->dice, WF_PATH_TURNS, WF_PATH_ENDS);
    options.alternatives = (uint32_t)wf_roll(t->dice, 0, 2);
    const wf_trip *trip = route(t, &options);
    assert_same_cost(trip ? trip->cost : INFINITY, t->best);
    *(trip ? &t->seen->found : &t->seen->refused) += 1;
    if (!trip)
        return;
    assert_true(trip->optimal && trip->expanded == 0);
    wf_plain_check_route(t->plain, trip, t->ends[0], t->ends[1], options.path);
    for (size_t i = 0; i < trip->alternative_count; i++)
        wf_plain_check_route(t->plain, wf_trip_alternative(trip, i), t->ends[0], t->ends[1], options.path);
    options.obstacle_count = 0;
    t->seen->dearer += route(t, &options)->cost < t->best - 1e-3;
}

static void check_near(trial *t)
{
    /* Triggers and heights have rules of their own about where a route may end. */
    if (t->plain->stored_count > 0 || t->plain->varied)
        return;
    const wf_plain_traveller who = t->plain->who;
    const wf_plain_zone *zone = &t->plain->zones[t->ends[1].zone];
    wf_route_options options = t->options;
    options.within = wf_roll(t->dice, 0, 6) / 2.0;
    options.partial = true;
    for (int end = 0; end < 2; end++)
        wf_plain_spare(t->plain, &t->plain->who, t->ends[end]);
    double *costs = wf_plain_costs(t->plain, t->ends[0]), nearest = INFINITY, least = INFINITY;
    t->plain->who = who;
    for (int cell = 0; cell < zone->grid->width * zone->grid->height; cell++) {
        const wf_point at = wf_plain_centre(zone->grid, cell);
        const double cost = costs[zone->first_node + cell],
                     away = fmax(hypot(at.x - t->to.at.x, at.y - t->to.at.y), options.within);
        if (cost < INFINITY && away < nearest + 1e-9) {
            least = away < nearest - 1e-9 ? cost : fmin(least, cost);
            nearest = away;
        }
    }
    free(costs);
    const wf_trip *trip = route(t, &options);
    assert_same_cost(trip ? trip->cost : INFINITY, least);
    assert_true(!trip || trip->reached == (nearest < options.within + 1e-9));
}

static bool note_first_place(void *context, wf_reached_type type, const char *name, double cost)
{
    if (type == WF_REACHED_PLACE && strcmp(name, "place0") == 0)
        *(double *)context = cost;
    return true;
}

static void check_many(trial *t)
{
    const wf_plain_site place = t->plain->places[0];
    if (!wf_plain_can_stand(t->plain, &t->plain->who, place))
        return;
    const wf_position starts[] = {t->from, t->to}, goals[] = {t->to, wf_plain_position(t->plain, place)};
    const double expected[] = {t->best, plain_cost(t, t->ends[0], place), 0, plain_cost(t, t->ends[1], place)};
    double costs[4], reached = INFINITY;
    assert_int_equal(wf_matrix(t->planner, starts, 2, goals, 2, &t->options, costs, NULL), WF_OK);
    for (int i = 0; i < 4; i++)
        assert_same_cost(costs[i], expected[i]);
    wf_route_options options = t->options;
    options.algorithm = wf_chance(t->dice, 50) ? WF_ALGORITHM_ASTAR : WF_ALGORITHM_AUTO;
    const wf_trip *trip = NULL;
    (void)wf_nearest(t->planner, &t->from, NULL, goals, 2, &options, &trip, NULL);
    assert_same_cost(trip ? trip->cost : INFINITY, fmin(expected[0], expected[1]));
    assert_true(!trip || trip->optimal);
    assert_int_equal(wf_reach(t->planner, &t->from, &t->options, note_first_place, &reached, NULL), WF_OK);
    assert_same_cost(reached, expected[1]);
}

/* Where only obstacles are blamed, there is a route without them. */
static void check_explanation(trial *t)
{
    const wf_explanation *why;
    if (t->plain->link_count > 0)
        assert_int_equal(wf_why_not(t->planner, &t->from, &t->to, "link0", &t->options, &why, NULL), WF_OK);
    assert_int_equal(wf_explain(t->planner, &t->from, &t->to, &t->options, &why, NULL), WF_OK);
    assert_int_equal(why->reason_count == 0, t->best < INFINITY);
    for (size_t i = 0; i < why->reason_count; i++) {
        const wf_reason *reason = wf_explanation_reason(why, i);
        if (strcmp(reason->cause, "obstacle") != 0)
            return;
        wf_plain_obstacle *blamed = &t->plain->who.obstacles[strtol(reason->message + strlen("obstacles["), NULL, 10)];
        assert_string_equal(reason->zone, t->plain->zones[blamed->zone].name);
        blamed->zone = -1;
    }
    t->seen->blamed += why->reason_count > 0;
    assert_true(plain_cost(t, t->ends[0], t->ends[1]) < INFINITY);
}

static void check_algorithm(trial *t)
{
    wf_route_options options = t->options;
    options.algorithm = (wf_algorithm)wf_roll(t->dice, WF_ALGORITHM_DFS, WF_ALGORITHM_QUICK);
    options.path = wf_chance(t->dice, 50) ? WF_PATH_TURNS : WF_PATH_CELLS;
    options.alternatives = wf_chance(t->dice, 25) ? 2 : 0;
    options.show_search = true;
    options.max_cost = t->best < INFINITY && wf_chance(t->dice, 40) ? t->best + 0.5 : WF_UNSET;
    const wf_trip *best = route(t, &options);
    assert_int_equal(best != NULL, t->best < INFINITY);
    for (size_t i = 0; best && i <= best->alternative_count; i++) {
        const wf_trip *trip = i ? wf_trip_alternative(best, i - 1) : best;
        wf_plain_check_route(t->plain, trip, t->ends[0], t->ends[1], options.path);
        assert_true(options.max_cost == WF_UNSET || trip->cost < options.max_cost + 1e-6);
        assert_true(i < 2 || trip->cost > wf_trip_alternative(best, i - 2)->cost - 1e-4);
        if (trip->optimal)
            wf_assert_close(trip->cost, t->best);
        size_t searched = 0;
        for (const wf_leg *leg = wf_trip_leg(trip, 0); leg && leg < wf_trip_leg(trip, 0) + trip->leg_count; leg++)
            for (size_t k = 0; k < leg->searched_count; k++, searched++)
                wf_plain_site_at(t->plain, (wf_position){leg->from.name, 2, leg->searched[k]});
        assert_true(searched == trip->expanded || options.algorithm == WF_ALGORITHM_QUICK);
        t->seen->restyled += i == 0 && trip->cost > t->best + 1e-3;
    }
    if (best && (options.algorithm == WF_ALGORITHM_DIJKSTRA || options.algorithm == WF_ALGORITHM_ASTAR))
        assert_true(best->optimal);
    t->seen->capped += best && options.max_cost != WF_UNSET;
}

static void check_smooth(trial *t)
{
    wf_route_options options = t->options;
    options.path = WF_PATH_SMOOTH;
    const wf_trip *trip = route(t, &options);
    assert_int_equal(trip != NULL, t->best < INFINITY);
    if (!trip)
        return;
    double sum = 0;
    for (size_t i = 0; i < trip->leg_count; i++)
        sum += wf_trip_leg(trip, i)->cost;
    wf_assert_close(trip->cost, sum);
    assert_true(sum < t->best + 1e-4);
    if (sum > t->best - 1e-3)
        return;
    assert_false(trip->optimal);
    t->seen->shortened++;
    options.max_cost = sum;
    assert_non_null(route(t, &options));
    options.max_cost = sum * (1 - 1e-6);
    assert_null(route(t, &options));
}

static void ask(trial t, void (*check)(trial *t))
{
    wf_arena arena = {0};
    t.plain->who = wf_chance(t.dice, 50) ? wf_plain_random_traveller(t.plain, t.dice) : (wf_plain_traveller){0};
    const wf_plain_traveller *who = &t.plain->who;
    const wf_traveller given = wf_plain_given(t.plain, who, &arena);
    t.options = (wf_route_options)WF_ROUTE_OPTIONS_INIT;
    t.options.traveller = &given;
    for (int end = 0; end < 2; end++)
        for (int tries = 0; tries == 0 || (tries < 20 && !wf_plain_can_stand(t.plain, who, t.ends[end])); tries++)
            t.ends[end] = wf_plain_random_site(t.plain, t.dice);
    t.from = wf_plain_position(t.plain, t.ends[0]);
    t.to = wf_plain_position(t.plain, t.ends[1]);
    scatter_obstacles(&t);
    t.best = plain_cost(&t, t.ends[0], t.ends[1]);
    if (wf_plain_can_stand(t.plain, who, t.ends[0]) && wf_plain_can_stand(t.plain, who, t.ends[1]))
        check(&t);
    wf_arena_free(&arena);
}

static tally try_worlds(uint64_t first_seed, uint64_t count, void (*check)(trial *t))
{
    tally seen = {0};
    for (uint64_t seed = first_seed; seed < first_seed + wf_rounds(count); seed++) {
        wf_dice dice = {seed, 0};
        wf_plain_world plain;
        wf_plain_world_random(&plain, &dice, seed % 23 ? 14 : 40);
        if (seed % 5 < 2)
            wf_plain_world_vary(&plain, &dice);
        if (seed % 2)
            wf_plain_world_enrich(&plain, &dice);
        wf_world *world = wf_plain_world_make(
            &plain,
            &(wf_make_options){.threads = 1, .most_arcs = seed % 7 ? 0 : 20, .longest_gate_list = seed % 4 ? 0 : 2});
        trial t = {.plain = &plain, .dice = &dice, .seen = &seen};
        assert_int_equal(wf_planner_create(world, &t.planner, NULL), WF_OK);
        t.planner->patience = seed % 3 ? t.planner->patience : 1;
        for (int i = 0; i < 6; i++)
            ask(t, check);
        wf_planner_destroy(t.planner);
        wf_world_close(world);
        wf_plain_world_free(&plain);
    }
    return seen;
}

static void routes_round_obstacles_are_the_best(void **state)
{
    (void)state;
    const tally seen = try_worlds(1000, 70, check_route);
    wf_assert_enough(seen.found > 100 && seen.refused > 30 && seen.dearer > 10 && seen.began_inside > 10);
    try_worlds(100000, 100, check_near);
}

static void many_goals_and_explanations_heed_them(void **state)
{
    (void)state;
    try_worlds(200000, 30, check_many);
    wf_assert_enough(try_worlds(300000, 40, check_explanation).blamed > 10);
}

/* In this world a walk that is measured late leads to a hub that costs nothing to enter and leave. */
static void a_free_loop_does_not_use_up_the_labels(void **state)
{
    (void)state;
    try_worlds(300383, 1, check_explanation);
}

static void restyled_walks_are_legal_and_within_max_cost(void **state)
{
    (void)state;
    const tally seen = try_worlds(400000, 80, check_algorithm);
    wf_assert_enough(seen.restyled > 5 && seen.capped > 30);
    wf_assert_enough(try_worlds(500000, 40, check_smooth).shortened > 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(routes_round_obstacles_are_the_best),
        cmocka_unit_test(many_goals_and_explanations_heed_them),
        cmocka_unit_test(a_free_loop_does_not_use_up_the_labels),
        cmocka_unit_test(restyled_walks_are_legal_and_within_max_cost),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
