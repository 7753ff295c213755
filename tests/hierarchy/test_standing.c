/* Standing blocks and closed links, against Dijkstra's search over a world whose cells have been taken out. */
#include "hierarchy/plan/many/survey.h"
#include "tests/hierarchy/test_standing_trial.h"

static void check_route(trial *t)
{
    wf_route_options options = t->options;
    const wf_trip *trip = route(t, t->world, &options);
    t->seen->dearer += trip && t->best < INFINITY && trip->cost < t->best - 1e-3;
    options.path = (wf_path_shape)wf_roll(&t->dice, WF_PATH_TURNS, WF_PATH_ENDS);
    options.alternatives = (uint32_t)wf_roll(&t->dice, 0, 1);
    options.algorithm = wf_chance(&t->dice, 25) ? WF_ALGORITHM_ASTAR : WF_ALGORITHM_AUTO;
    trip = route(t, t->snapshot, &options);
    assert_same_cost(trip ? trip->cost : INFINITY, t->best);
    *(trip ? &t->seen->found : &t->seen->refused) += 1;
    for (size_t i = 0; trip && i <= trip->alternative_count; i++) {
        const wf_trip *one = i ? wf_trip_alternative(trip, i - 1) : trip;
        assert_int_equal(one->revision, 1);
        wf_plain_check_route(&t->after, one, t->ends[0], t->ends[1], options.path);
    }
}

static void check_many(trial *t)
{
    const wf_position both[] = {t->from, t->to};
    double costs[4];
    assert_int_equal(wf_matrix(t->planner, both, 2, both, 2, &t->options, costs, NULL), WF_OK);
    assert_same_cost(costs[1], t->best);
    assert_same_cost(costs[2], plain_cost(t, t->ends[1], t->ends[0]));
    const wf_trip *trip = NULL;
    (void)wf_nearest(t->planner, &t->from, NULL, &t->to, 1, &t->options, &trip, NULL);
    assert_same_cost(trip ? trip->cost : INFINITY, t->best);
    const wf_chain_options by_cost = {sizeof by_cost, WF_BY_COST, t->options.traveller};
    trip = NULL;
    (void)wf_chain(t->planner, &t->from, &t->to, &by_cost, &trip, NULL);
    assert_same_cost(trip ? trip->cost : INFINITY, t->best);
}

/* Counts the pairs within a zone with blocks that were answered with no route of their own. */
static void check_wide_matrix(trial *t)
{
    enum { SITES = 7 };
    wf_position sites[SITES] = {t->from, t->to};
    for (int i = 2; i < SITES; i++) {
        const wf_plain_site site = wf_plain_random_site(&t->plain, &t->dice);
        sites[i] = can_be_end(t, site) ? wf_plain_position(&t->plain, site) : t->from;
    }
    double costs[SITES * SITES];
    assert_int_equal(wf_matrix(t->planner, sites, SITES, sites, SITES, &t->options, costs, NULL), WF_OK);
    assert_same_cost(costs[1], t->best);
    for (int i = 0; i < SITES * SITES; i++) {
        const wf_trip *trip = NULL;
        (void)wf_route(t->planner, &sites[i / SITES], &sites[i % SITES], &t->options, &trip, NULL);
        assert_same_cost(costs[i], trip ? trip->cost : INFINITY);
    }
    wf_survey *survey = t->planner->extras[WF_EXTRA_MANY].memory;
    survey->trip.trip.cost = -1;
    assert_int_equal(wf_matrix(t->planner, &t->from, 1, &t->to, 1, &t->options, costs, NULL), WF_OK);
    t->seen->trusted += survey->trip.trip.cost == -1 && t->best > 0 && t->best < INFINITY &&
                        wf_zone_has_blocks(&t->planner->asked, (uint32_t)t->ends[0].zone);
}

/* It can only walk, so it never does better than the best route. */
static void check_search(trial *t)
{
    wf_search *search;
    const wf_trip *trip = NULL;
    bool finished = false;
    if (t->ends[0].zone != t->ends[1].zone)
        return;
    assert_int_equal(wf_search_create(&search, NULL), WF_OK);
    wf_status status = wf_search_begin(search, t->planner, &t->from, &t->to, &t->options, NULL);
    assert_int_equal(wf_planner_set_world(t->planner, t->world, NULL), WF_OK);
    while (status == WF_OK && !finished)
        status = wf_search_step(search, 7, &finished, NULL);
    assert_true(status == WF_OK || status == WF_NO_ROUTE);
    if (status == WF_OK) {
        assert_int_equal(wf_search_get_trip(search, &trip, NULL), WF_OK);
        wf_plain_check_route(&t->after, trip, t->ends[0], t->ends[1], WF_PATH_TURNS);
        assert_true(trip->cost > t->best - 1e-3);
    }
    *(trip ? &t->seen->found : &t->seen->refused) += 1;
    wf_search_destroy(search);
}

/* Where only edits are blamed, there is a route without them. */
static void check_explanation(trial *t)
{
    const wf_explanation *why;
    if (t->plain.link_count > 0) {
        assert_int_equal(wf_why_not(t->planner, &t->from, &t->to, "link0", &t->options, &why, NULL), WF_OK);
        assert_int_equal(strcmp(wf_explanation_reason(why, 0)->cause, "closed") == 0, t->closed & 1);
    }
    assert_int_equal(wf_explain(t->planner, &t->from, &t->to, &t->options, &why, NULL), WF_OK);
    assert_int_equal(why->reason_count == 0, t->best < INFINITY);
    trial granted = *t;
    memset(granted.grids, 0, sizeof granted.grids);
    for (size_t i = 0; i < why->reason_count; i++) {
        const wf_reason *reason = wf_explanation_reason(why, i);
        if (strcmp(reason->cause, "block") == 0)
            granted.blocks[strtol(reason->block, NULL, 10)].zone = -1;
        else if (strcmp(reason->cause, "closed") == 0)
            granted.closed &= ~(UINT64_C(1) << strtol(reason->link + strlen("link"), NULL, 10));
        else
            return;
    }
    t->seen->blamed += why->reason_count > 0;
    rebuild(&granted);
    assert_true(plain_cost(&granted, t->ends[0], t->ends[1]) < INFINITY);
    for (int zone = 0; zone < WF_PLAIN_ZONES; zone++)
        free(granted.grids[zone].cells);
}

/* A point under a block goes to the nearest cell that is left. */
static void check_locating(trial *t)
{
    const wf_plain_site site = wf_plain_random_site(&t->plain, &t->dice);
    const wf_position at = wf_plain_position(&t->plain, site);
    const wf_plain_grid *grid = &t->grids[site.zone];
    double nearest = INFINITY;
    for (int cell = 0; cell < grid->width * grid->height; cell++)
        if (grid->cells[cell] & WF_PLAIN_FLOOR)
            nearest =
                fmin(nearest, hypot(wf_plain_centre(grid, cell).x - at.at.x, wf_plain_centre(grid, cell).y - at.at.y));
    wf_floor_point point = WF_FLOOR_POINT_INIT;
    const wf_status status =
        wf_locate(t->planner, &at, &(wf_surface_options){sizeof(wf_surface_options), 1.5}, &point, NULL);
    assert_int_equal(status, nearest <= 1.5 ? WF_OK : WF_OFF_MAP);
    if (status == WF_OK)
        wf_assert_close(hypot(point.position.at.x - at.at.x, point.position.at.y - at.at.y), nearest);
    t->seen->moved += status == WF_OK && nearest > 0;
}

/* For someone of no size who begins outside them, the same shapes as obstacles do as much. */
static void check_as_obstacles(trial *t)
{
    wf_outline outlines[WF_PLAIN_OBSTACLES];
    wf_route_options options = t->options;
    options.obstacles = outlines;
    for (size_t i = 0; i < t->snapshot->ledger->entries.count; i++)
        if (t->snapshot->ledger->entries.items[i]->change.type == WF_BLOCK)
            outlines[options.obstacle_count++] = *t->snapshot->ledger->entries.items[i]->change.outline;
    if (t->closed || t->plain.who.radius > 0)
        return;
    const wf_trip *trip = route(t, t->world, &options);
    assert_same_cost(trip ? trip->cost : INFINITY, t->best);
    t->seen->found += trip != NULL;
}

/* The reference knows nothing of these options, so the same snapshot without its carved sibling is asked. */
static void check_as_uncarved(trial *t)
{
    wf_world *uncarved;
    wf_route_options options = t->options;
    options.within = wf_chance(&t->dice, 50) ? wf_roll(&t->dice, 1, 4) : 0;
    options.partial = wf_chance(&t->dice, 50);
    assert_int_equal(wf_snapshot_make(t->world, t->snapshot->ledger, &uncarved, NULL, NULL), WF_OK);
    const wf_trip *trip = route(t, uncarved, &options);
    const double cost = trip ? trip->cost : INFINITY;
    trip = route(t, t->snapshot, &options);
    assert_same_cost(trip ? trip->cost : INFINITY, cost);
    t->seen->found += trip && t->planner->world == t->snapshot->carved && t->planner->world->charts.count > 0;
    wf_world_close(uncarved);
}

static void carving_changes_no_answer(void **state)
{
    (void)state;
    assert_true(try_worlds(900000, 60, check_as_uncarved).found > 30);
}

static void routes_are_those_of_a_world_built_afresh(void **state)
{
    (void)state;
    const tally seen = try_worlds(1000, 100, check_route);
    assert_true(seen.found > 100 && seen.refused > 30 && seen.dearer > 10);
}

static void so_are_other_answers(void **state)
{
    (void)state;
    try_worlds(200000, 40, check_many);
}

static void a_matrix_trusts_only_walks_far_from_blocks(void **state)
{
    (void)state;
    const tally seen = try_worlds_of_side(48, 700000, 40, check_wide_matrix);
    assert_true(seen.trusted > 2);
}

static void a_search_in_steps_goes_round_blocks(void **state)
{
    (void)state;
    const tally seen = try_worlds(800000, 60, check_search);
    assert_true(seen.found > 30 && seen.refused > 5);
}

static void explanations_name_what_is_in_the_way(void **state)
{
    (void)state;
    assert_true(try_worlds(300000, 40, check_explanation).blamed > 10);
}

static void a_position_moves_off_a_block(void **state)
{
    (void)state;
    assert_true(try_worlds(500000, 40, check_locating).moved > 5);
}

static void obstacles_may_be_polygons(void **state)
{
    (void)state;
    assert_true(try_worlds(600000, 80, check_as_obstacles).found > 20);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(routes_are_those_of_a_world_built_afresh),
        cmocka_unit_test(so_are_other_answers),
        cmocka_unit_test(a_matrix_trusts_only_walks_far_from_blocks),
        cmocka_unit_test(carving_changes_no_answer),
        cmocka_unit_test(a_search_in_steps_goes_round_blocks),
        cmocka_unit_test(explanations_name_what_is_in_the_way),
        cmocka_unit_test(a_position_moves_off_a_block),
        cmocka_unit_test(obstacles_may_be_polygons),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
