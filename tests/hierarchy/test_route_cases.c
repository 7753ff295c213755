/* A route's options on each kind of ground, the work that they take, and how they fail. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "hierarchy/plan/route/routing.h"
#include "navmesh/navmesh.h"
#include "tests/support/meshes.h"
#include "tests/support/plain_world.h"
#include "waypoints/waypoints.h"

/* Adds the one zone, "field". */
static wf_planner *open_blueprint(wf_blueprint *blueprint, wf_ground *ground)
{
    wf_world *world;
    wf_planner *planner;
    blueprint->hash = "field";
    assert_true(wf_array_push(&blueprint->grounds, ground));
    assert_true(wf_array_push(&blueprint->zones, (wf_zone_def){.name = "field", .speed = 1, .snap = 2}));
    assert_int_equal(wf_world_make(blueprint, &(wf_make_options){.threads = 1}, &world, NULL), WF_OK);
    assert_int_equal(wf_planner_create(world, &planner, NULL), WF_OK);
    return planner;
}

/* With a locked strip from x = 10 to 11, which on a grid runs up to y = `strip_end`. */
static wf_planner *open_field(wf_ground *ground, double strip_end)
{
    wf_blueprint blueprint = {0};
    const wf_region_def strip = {"strip",     "key", 0, {10, -INFINITY, -INFINITY}, {11, strip_end, INFINITY},
                                 .cited = {0}};
    assert_true(wf_array_push(&blueprint.regions, strip));
    return open_blueprint(&blueprint, ground);
}

static void close_field(wf_planner *planner)
{
    wf_world *world = (wf_world *)planner->world;
    wf_planner_destroy(planner);
    wf_world_close(world);
}

static wf_planner *open_grid(double strip_end)
{
    uint8_t cells[120 * 120];
    memset(cells, WF_PLAIN_FLOOR, sizeof cells);
    return open_field(
        wf_plain_grid_ground(&(wf_plain_grid){.width = 120, .height = 120, .diagonal = sqrt(2), .cells = cells}),
        strip_end);
}

static size_t searches_made(const wf_planner *planner)
{
    return ((const wf_routing *)planner->extras[WF_EXTRA_ROUTE].memory)->searches;
}

static void a_wide_circle_takes_few_searches(void **state)
{
    (void)state;
    const wf_position from = {"field", 2, {2, 60, 0}}, to = {"field", 2, {70, 60, 0}};
    wf_route_options options = WF_ROUTE_OPTIONS_INIT;
    options.within = 40;
    const wf_trip *trip;
    wf_planner *open = open_grid(0), *gated = open_grid(INFINITY), *screened = open_grid(62);
    assert_int_equal(wf_route(open, &from, &to, &options, &trip, NULL), WF_OK);
    wf_assert_close(trip->cost, 28);
    assert_int_equal(searches_made(open), 1);
    assert_int_equal(wf_route(gated, &from, &to, &options, &trip, NULL), WF_NO_ROUTE);
    assert_in_range(searches_made(gated), 2, 4);
    assert_int_equal(wf_route(screened, &from, &to, &options, &trip, NULL), WF_OK);
    wf_assert_close(trip->cost, 26 + 3 * sqrt(2));
    assert_in_range(searches_made(screened), 2, 40);
    close_field(screened);
    close_field(open);
    close_field(gated);
}

static void options_work_on_a_navmesh(void **state)
{
    (void)state;
    wf_mesh mesh = wf_test_mesh(&(wf_test_mesh_def){.seed = 1, .columns = 30, .rows = 20});
    wf_ground *ground;
    assert_int_equal(wf_navmesh_create(&(wf_navmesh_def){.mesh = &mesh, .up = 1}, &ground), WF_OK);
    wf_mesh_free(&mesh);
    wf_planner *planner = open_field(ground, INFINITY);
    const wf_position west = {"field", 3, {2, 0, 10}}, middle = {"field", 3, {13, 0, 10}},
                      east = {"field", 3, {25, 0, 10}};
    for (int i = 0; i < 4; i++) {
        wf_traveller traveller = WF_TRAVELLER_INIT;
        traveller.radius = i / 2 ? 0.5 : 0;
        wf_route_options options = WF_ROUTE_OPTIONS_INIT;
        options.traveller = &traveller;
        options.algorithm = i % 2 ? WF_ALGORITHM_EXACT : WF_ALGORITHM_AUTO;
        options.within = 4;
        options.partial = true;
        const wf_trip *trip;
        assert_int_equal(wf_route(planner, &middle, &east, &options, &trip, NULL), WF_OK);
        assert_true(trip->reached && fabs(trip->cost - 8) < 0.05 && searches_made(planner) < 30);
        assert_int_equal(wf_route(planner, &west, &east, &options, &trip, NULL), WF_OK);
        assert_true(!trip->reached && trip->cost > 7.99 - traveller.radius && trip->cost < 8.01);
    }
    close_field(planner);
}

static void options_work_on_a_graph(void **state)
{
    (void)state;
    /* A line of three stations, and one with no line to it. */
    const wf_point stations[] = {{0, 0, 0}, {30, 0, 0}, {40, 0, 0}, {33, 20, 0}};
    const char *const names[] = {"a", "b", "c", "d"};
    wf_blueprint blueprint = {0};
    wf_ground *ground;
    assert_int_equal(wf_waypoints_create(stations, 4, 2, &ground), WF_OK);
    for (uint32_t i = 0; i < 4; i++)
        assert_true(wf_array_push(&blueprint.waypoints, (wf_waypoint_def){names[i], {0, stations[i]}, .cited = {0}}));
    for (uint32_t i = 0; i < 2; i++)
        assert_true(wf_array_push(&blueprint.roads, (wf_road_def){i, i + 1, true, 0, -1, .cited = {0}}));
    wf_planner *planner = open_blueprint(&blueprint, ground);
    const wf_position a = {"field", 2, stations[0]}, b = {"field", 2, stations[1]}, c = {"field", 2, stations[2]},
                      d = {"field", 2, stations[3]};
    const wf_trip *trip;
    wf_route_options options = WF_ROUTE_OPTIONS_INIT;
    options.via = &b;
    options.via_count = 1;
    assert_int_equal(wf_route(planner, &a, &c, &options, &trip, NULL), WF_OK);
    assert_true(trip->leg_count == 2 && trip->cost == 40);
    options.via_count = 0;
    options.within = 10;
    assert_int_equal(wf_route(planner, &a, &c, &options, &trip, NULL), WF_OK);
    assert_true(trip->reached && trip->cost == 30);
    options.partial = true;
    assert_int_equal(wf_route(planner, &c, &d, &options, &trip, NULL), WF_OK);
    assert_true(!trip->reached && trip->cost == 10);
    close_field(planner);
}

static wf_link_def link_along(const char *name, double from_x, double from_y, double to_x, double to_y, double cost)
{
    return (wf_link_def){.name = name,
                         .kind = "",
                         .data = "",
                         .from = {0, {from_x, from_y, 0}},
                         .to = {0, {to_x, to_y, 0}},
                         .both_ways = true,
                         .cost = cost};
}

/* A walk of 100 along y = 0, two ferries beside it, and links that lead nowhere useful. A step aslant costs 2. */
static wf_planner *open_shore(void)
{
    enum { SIDE = 120 };
    uint8_t cells[SIDE * SIDE];
    memset(cells, WF_PLAIN_FLOOR, sizeof cells);
    wf_link_def links[] = {link_along("ferry", 10, 0, 40, 0, 40),   link_along("barge", 60, 0, 90, 0, 55),
                           link_along("shop", 50, 0, 50, 100, 60),  link_along("pier", 0, 9, 0, 5, 5),
                           link_along("return", 110, 0, 95, 0, 11), link_along("back", 50, 3, 49, 3, 3)};
    links[5].both_ways = false;
    links[0].price = links[1].price = 5;
    wf_blueprint blueprint = {0};
    for (size_t i = 0; i < sizeof links / sizeof *links; i++)
        assert_true(wf_array_push(&blueprint.links, links[i]));
    return open_blueprint(&blueprint, wf_plain_grid_ground(&(wf_plain_grid){
                                          .width = SIDE, .height = SIDE, .diagonal = 2, .cells = cells}));
}

/* `costs` ends with 0. */
static void expect_costs(wf_planner *planner, const wf_route_options *options, const double *costs)
{
    const wf_position from = {"field", 2, {0, 0, 0}}, to = {"field", 2, {100, 0, 0}};
    const wf_trip *trip;
    assert_int_equal(wf_route(planner, &from, &to, options, &trip, NULL), WF_OK);
    wf_assert_close(trip->cost, costs[0]);
    for (size_t i = 0; i < trip->alternative_count; i++)
        wf_assert_close(wf_trip_alternative(trip, i)->cost, costs[i + 1]);
    assert_true(costs[trip->alternative_count + 1] == 0);
}

static void a_further_link_is_offered_but_no_detour(void **state)
{
    (void)state;
    wf_planner *planner = open_shore();
    wf_traveller traveller = WF_TRAVELLER_INIT;
    wf_route_options options = WF_ROUTE_OPTIONS_INIT;
    options.traveller = &traveller;
    options.alternatives = WF_MAX_ALTERNATIVES;
    for (int shape = WF_PATH_TURNS; shape <= WF_PATH_ENDS; shape++) {
        options.path = (wf_path_shape)shape;
        expect_costs(planner, &options, (double[]){100, 110, 125, 0});
    }
    options.via = &(wf_position){"field", 2, {20, 0, 0}};
    options.via_count = 1;
    expect_costs(planner, &options, (double[]){100, 125, 130, 0});
    options.via_count = 0;
    options.within = 10;
    options.max_cost = 100;
    expect_costs(planner, &options, (double[]){90, 100, 0});
    traveller.budget = 4;
    expect_costs(planner, &options, (double[]){90, 0});
    close_field(planner);
}

static void expect_failure(wf_planner *planner, double goal_x, const wf_route_options *options, wf_status status,
                           const char *words)
{
    const wf_position from = {"field", 2, {2, 60, 0}}, to = {"field", 2, {goal_x, 60, 0}};
    const wf_trip *trip;
    wf_error error;
    assert_int_equal(wf_route(planner, &from, &to, options, &trip, &error), status);
    if (!strstr(error.message, words))
        fail_msg("%s", error.message);
}

static void failures_name_their_cause(void **state)
{
    (void)state;
    wf_planner *planner = open_grid(INFINITY);
    const wf_position stops[] = {{"field", 2, {5, 5, 0}}, {"field", 2, {50, 5, 0}}, {"field", 2, {500, 5, 0}}};
    const wf_route_options plain = WF_ROUTE_OPTIONS_INIT;
    wf_route_options options = plain;
    options.within = NAN;
    expect_failure(planner, 5, &options, WF_BAD_REQUEST, "within must be");
    options.within = 10;
    expect_failure(planner, -10.5, &options, WF_OFF_MAP, "no floor within 10 of the goal");
    expect_failure(planner, 50, &options, WF_NO_ROUTE, "to within 10 of the goal");
    options = plain;
    options.max_cost = -2;
    expect_failure(planner, 5, &options, WF_BAD_REQUEST, "max_cost must be");
    options.max_cost = 6;
    options.partial = true;
    expect_failure(planner, 50, &options, WF_NO_ROUTE, "within a max_cost of 6");
    options = plain;
    options.alternatives = WF_MAX_ALTERNATIVES + 1;
    expect_failure(planner, 5, &options, WF_TOO_LARGE, "at most 16 alternatives");
    options = plain;
    options.via_count = 2;
    expect_failure(planner, 5, &options, WF_BAD_REQUEST, "via is missing");
    options.via = stops;
    expect_failure(planner, 5, &options, WF_NO_ROUTE, "to stop 2 in zone");
    options.via_count = 3;
    expect_failure(planner, 5, &options, WF_OFF_MAP, "stop 3: ");
    options.via_count = WF_MAX_STOPS + 1;
    expect_failure(planner, 5, &options, WF_TOO_LARGE, "at most 100 stops");
    close_field(planner);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wide_circle_takes_few_searches), cmocka_unit_test(options_work_on_a_navmesh),
        cmocka_unit_test(options_work_on_a_graph),          cmocka_unit_test(a_further_link_is_offered_but_no_detour),
        cmocka_unit_test(failures_name_their_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
