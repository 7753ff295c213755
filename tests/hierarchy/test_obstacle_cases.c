/* Obstacles on each kind of ground, what is called optimal, and the search in steps. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "hierarchy/plan/planner.h"
#include "navmesh/navmesh.h"
#include "tests/support/meshes.h"
#include "tests/support/plain_world.h"
#include "waypoints/waypoints.h"

/* Three zones that no link joins: an open grid, an open navmesh, and a graph of a short road and a long way round. */
static int open_world(void **state)
{
    static const wf_point stations[] = {{0, 0, 0}, {40, 0, 0}, {20, 15, 0}};
    static const char *const names[] = {"grid", "mesh", "graph"};
    uint8_t cells[40 * 40];
    memset(cells, WF_PLAIN_FLOOR, sizeof cells);
    wf_ground *grounds[3] = {
        wf_plain_grid_ground(&(wf_plain_grid){.width = 40, .height = 40, .diagonal = sqrt(2), .cells = cells})};
    wf_mesh mesh = wf_test_mesh(&(wf_test_mesh_def){.seed = 1, .columns = 30, .rows = 20});
    assert_int_equal(wf_navmesh_create(&(wf_navmesh_def){.mesh = &mesh, .up = 1}, &grounds[1]), WF_OK);
    wf_mesh_free(&mesh);
    assert_int_equal(wf_waypoints_create(stations, 3, 2, &grounds[2]), WF_OK);
    wf_blueprint blueprint = {.hash = "three"};
    for (uint32_t i = 0; i < 3; i++)
        assert_true(
            wf_array_push(&blueprint.grounds, grounds[i]) &&
            wf_array_push(&blueprint.zones, (wf_zone_def){.name = names[i], .ground = i, .speed = 1, .snap = 2}) &&
            wf_array_push(&blueprint.waypoints, (wf_waypoint_def){names[i], {2, stations[i]}, .cited = {0}}) &&
            wf_array_push(&blueprint.roads, (wf_road_def){i, (i + 1) % 3, true, 0, -1, .cited = {0}}));
    wf_world *world;
    assert_int_equal(wf_world_make(&blueprint, &(wf_make_options){.threads = 1}, &world, NULL), WF_OK);
    return (int)wf_planner_create(world, (wf_planner **)state, NULL);
}

static int close_world(void **state)
{
    wf_world *world = (wf_world *)((wf_planner *)*state)->world;
    wf_planner_destroy(*state);
    wf_world_close(world);
    return 0;
}

static wf_position at(const char *zone, double x, double y)
{
    return strcmp(zone, "mesh") == 0 ? (wf_position){zone, 3, {x, 0, y}} : (wf_position){zone, 2, {x, y, 0}};
}

static wf_outline circle(double x, double y, double radius)
{
    return (wf_outline){sizeof(wf_outline), NULL, {x, y}, {x, y}, radius, -DBL_MAX, DBL_MAX, NULL, 0};
}

static wf_route_options round_one(const wf_outline *obstacle, const wf_traveller *traveller)
{
    wf_route_options options = WF_ROUTE_OPTIONS_INIT;
    options.obstacles = obstacle;
    options.obstacle_count = obstacle != NULL;
    options.traveller = traveller;
    return options;
}

/* NULL if there is none. */
static const wf_trip *route(wf_planner *planner, wf_position from, wf_position to, wf_route_options options)
{
    const wf_trip *trip = NULL;
    const wf_status status = wf_route(planner, &from, &to, &options, &trip, NULL);
    assert_int_equal(status, trip ? WF_OK : WF_NO_ROUTE);
    return trip;
}

/* From (15, 10), at the points of the first walk. */
static double nearest_approach(const wf_trip *trip)
{
    const wf_leg *leg = wf_trip_leg(trip, 0);
    double least = INFINITY;
    for (const wf_point *point = leg->points; point < leg->points + leg->point_count; point++)
        least = fmin(least, hypot(point->x - 15, (leg->from.axes == 3 ? point->z : point->y) - 10));
    return least;
}

static void travellers_keep_their_radius_and_are_never_trapped(void **state)
{
    for (int i = 0; i < 6; i++) {
        const char *zone = i % 2 ? "mesh" : "grid";
        const wf_outline unit = circle(15, 10, 2.5);
        wf_traveller traveller = WF_TRAVELLER_INIT;
        traveller.radius = (double[]){0, 0.5, 1.5}[i / 2];
        wf_route_options options = round_one(&unit, &traveller);
        options.path = WF_PATH_CELLS;
        const double passed = nearest_approach(route(*state, at(zone, 5, 10), at(zone, 25, 10), options));
        assert_true(passed > 2.499 + traveller.radius && passed < 3.1 + traveller.radius);
        wf_assert_close(route(*state, at(zone, 14, 10), at(zone, 25, 10), options)->cost, 11);
        assert_true(nearest_approach(route(*state, at(zone, 12, 10), at(zone, 25, 10), options)) > 2.499);
        assert_null(route(*state, at(zone, 5, 10), at(zone, 15, 10), options));
        options.within = 5;
        assert_true(fabs(route(*state, at(zone, 5, 10), at(zone, 15, 10), options)->cost - 5) < 0.05);
        options.within = 0;
        options.partial = true;
        const wf_trip *trip = route(*state, at(zone, 5, 10), at(zone, 15, 10), options);
        assert_true(!trip->reached && fabs(nearest_approach(trip) - 2.7 - traveller.radius) < 0.31);
    }
}

static void an_obstacle_counts_only_in_its_zone_at_its_heights_and_once(void **state)
{
    wf_outline unit = circle(15, 10, 2);
    const wf_position from = at("mesh", 5, 10), to = at("mesh", 25, 10);
    assert_true(route(*state, from, to, round_one(&unit, NULL))->cost > 20.3);
    assert_true(route(*state, from, to, round_one(NULL, NULL))->cost < 20.1);
    unit.low = 5;
    assert_true(route(*state, from, to, round_one(&unit, NULL))->cost < 20.1);
    unit.low = -5;
    unit.zone = "grid";
    assert_true(route(*state, from, to, round_one(&unit, NULL))->cost < 20.1);
}

static void an_obstacle_shuts_a_road(void **state)
{
    const wf_position from = at("graph", 0, 0), to = at("graph", 40, 0);
    const wf_outline on_road = circle(20, 0, 1), on_start = circle(0, 0, 1), on_goal = circle(40, 0, 1);
    wf_assert_close(route(*state, from, to, round_one(&on_road, NULL))->cost, 50);
    wf_assert_close(route(*state, from, to, round_one(&on_start, NULL))->cost, 40);
    const wf_route_options options = round_one(&on_goal, NULL);
    const wf_explanation *why;
    assert_int_equal(wf_explain(*state, &from, &to, &options, &why, NULL), WF_OK);
    assert_int_equal(why->reason_count, 1);
    assert_string_equal(wf_explanation_reason(why, 0)->message, "obstacles[0] is in the way in graph");
}

static void bad_obstacles_are_named(void **state)
{
    wf_outline pair[2] = {circle(1, 1, 1)};
    wf_outline bad[] = {circle(NAN, 0, 1), circle(0, 0, -1), circle(0, 0, 1), circle(0, 0, 1), circle(0, 0, 1)};
    bad[2].min[1] = 1;
    bad[3].high = NAN;
    bad[4].zone = "grit";
    const wf_position ends[] = {at("grid", 5, 5), at("mesh", 5, 5)};
    wf_route_options options = round_one(pair, NULL);
    const wf_trip *trip;
    wf_error error;
    double costs[2];
    assert_int_equal(wf_matrix(*state, ends, 2, ends, 1, &options, costs, &error), WF_BAD_REQUEST);
    assert_non_null(strstr(error.message, "needs a zone"));
    options.obstacle_count = 2;
    for (size_t i = 0; i < WF_COUNT_OF(bad); i++) {
        pair[1] = bad[i];
        assert_int_equal(wf_route(*state, ends, ends, &options, &trip, &error),
                         i < 4 ? WF_BAD_REQUEST : WF_UNKNOWN_NAME);
        assert_non_null(strstr(error.message, "obstacles[1]: "));
    }
    options.obstacle_count = 4097;
    assert_int_equal(wf_route(*state, ends, ends, &options, &trip, NULL), WF_TOO_LARGE);
}

static void only_what_is_proven_is_optimal(void **state)
{
    const wf_position from = at("mesh", 5, 10), to = at("mesh", 25, 12);
    wf_route_options options = WF_ROUTE_OPTIONS_INIT;
    assert_true(route(*state, at("grid", 0, 0), at("grid", 9, 4), options)->optimal);
    assert_false(route(*state, from, to, options)->optimal);
    options.algorithm = WF_ALGORITHM_ASTAR;
    assert_false(route(*state, from, to, options)->optimal);
    options.algorithm = WF_ALGORITHM_EXACT;
    assert_true(route(*state, from, to, options)->optimal);
    options.within = 3;
    assert_false(route(*state, from, to, options)->optimal);
}

static void searches_in_steps_agree_with_routes(void **state)
{
    enum { COUNT = WF_ALGORITHM_QUICK - WF_ALGORITHM_DFS + 1 };
    const wf_position from = at("grid", 5, 10), to = at("grid", 25, 12);
    wf_search *searches[COUNT];
    wf_trip whole[COUNT];
    for (int i = 0; i < COUNT; i++) {
        wf_outline unit = circle(15, 10, 2 + i);
        wf_traveller traveller = WF_TRAVELLER_INIT;
        traveller.speed = 1 + i;
        wf_route_options options = round_one(&unit, &traveller);
        options.algorithm = (wf_algorithm)(WF_ALGORITHM_DFS + i);
        options.path = (wf_path_shape)(i % 4);
        options.show_search = true;
        whole[i] = *route(*state, from, to, options);
        assert_int_equal(wf_search_create(&searches[i], NULL), WF_OK);
        assert_int_equal(wf_search_begin(searches[i], *state, &from, &to, &options, NULL), WF_OK);
    }
    for (uint64_t frame = 1, running = COUNT; running > 0; frame++) {
        running = COUNT;
        for (int i = 0; i < COUNT; i++) {
            const wf_trip *trip;
            bool finished;
            assert_int_equal(wf_search_step(searches[i], 3, &finished, NULL), WF_OK);
            assert_int_equal(wf_search_get_trip(searches[i], &trip, NULL), WF_OK);
            assert_true(trip->reached == finished && trip->expanded <= 3 * frame);
            const wf_leg *leg = wf_trip_leg(trip, 0);
            assert_true(!leg || (wf_same_point(leg->points[0], from.at) && leg->searched_count == trip->expanded &&
                                 wf_same_point(leg->points[leg->point_count - 1], finished ? to.at : leg->to.at)));
            assert_true(!finished || (fabs(trip->cost - whole[i].cost) < 1e-9 && trip->expanded == whole[i].expanded &&
                                      trip->optimal == whole[i].optimal));
            running -= finished;
        }
    }
    for (int i = 0; i < COUNT; i++)
        wf_search_destroy(searches[i]);
}

static void a_search_in_steps_says_why_it_fails(void **state)
{
    const wf_position from = at("grid", 5, 10), to = at("grid", 25, 10), mesh = at("mesh", 5, 10);
    const wf_outline wall = {sizeof wall, NULL, {15, -1}, {15, 50}, 0, 0, 0, NULL, 0};
    wf_route_options options = round_one(&wall, NULL);
    wf_search *search;
    const wf_trip *trip;
    bool finished;
    assert_int_equal(wf_search_create(&search, NULL), WF_OK);
    assert_int_equal(wf_search_begin(search, *state, &from, &to, &options, NULL), WF_OK);
    assert_int_equal(wf_search_step(search, UINT64_MAX, &finished, NULL), WF_NO_ROUTE);
    assert_int_equal(wf_search_get_trip(search, &trip, NULL), WF_OK);
    assert_true(finished && !trip->reached && trip->cost == 9);
    assert_int_equal(wf_search_begin(search, *state, &from, &from, NULL, NULL), WF_OK);
    assert_int_equal(wf_search_step(search, 1, &finished, NULL), WF_OK);
    assert_int_equal(wf_search_get_trip(search, &trip, NULL), WF_OK);
    assert_true(trip->reached && trip->leg_count == 0);
    assert_int_equal(wf_search_begin(search, *state, &from, &mesh, NULL, NULL), WF_BAD_REQUEST);
    assert_int_equal(wf_search_begin(search, *state, &mesh, &mesh, NULL, NULL), WF_BAD_REQUEST);
    options.partial = true;
    assert_int_equal(wf_search_begin(search, *state, &from, &to, &options, NULL), WF_BAD_REQUEST);
    assert_int_equal(wf_search_step(search, 1, &finished, NULL), WF_BAD_REQUEST);
    wf_search_destroy(search);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(travellers_keep_their_radius_and_are_never_trapped),
        cmocka_unit_test(an_obstacle_counts_only_in_its_zone_at_its_heights_and_once),
        cmocka_unit_test(an_obstacle_shuts_a_road),
        cmocka_unit_test(bad_obstacles_are_named),
        cmocka_unit_test(only_what_is_proven_is_optimal),
        cmocka_unit_test(searches_in_steps_agree_with_routes),
        cmocka_unit_test(a_search_in_steps_says_why_it_fails),
    };
    return cmocka_run_group_tests(tests, open_world, close_world);
}
