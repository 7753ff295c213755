/* Travellers on a small rail network, through the public header: budgets, bases, and what is refused. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>

#include <cmocka.h>

#include "hierarchy/world/profile.h"
#include "tests/support/plain_world.h"
#include "waypoints/waypoints.h"

enum { HOME, JUNCTION, CITY, STATIONS, CROWD = WF_PREPARED_TRAVELLERS + 8 };
static const wf_point STATION_POINTS[STATIONS] = {{0, 0, 0}, {100, 0, 0}, {100, 50, 0}};

static void add_train(wf_blueprint *blueprint, const char *name, int from, int to, double cost, int price,
                      const char *condition)
{
    assert_true(wf_array_push(&blueprint->links, (wf_link_def){.name = name,
                                                               .kind = "train",
                                                               .data = "",
                                                               .from = {0, STATION_POINTS[from]},
                                                               .to = {0, STATION_POINTS[to]},
                                                               .cost = cost,
                                                               .price = price,
                                                               .condition = condition}));
}

/* More travellers than are prepared. Each has a rank, and the budget of the first. */
static void add_crowd(wf_blueprint *blueprint)
{
    for (int i = 0; i < CROWD; i++) {
        char *name = wf_arena_take(&blueprint->text, 16);
        wf_named_value *rank = wf_arena_take(&blueprint->text, sizeof *rank);
        (void)snprintf(name, 16, "rank%d", i + 1);
        *rank = (wf_named_value){"rank", i + 1};
        wf_traveller_def def = {name, WF_TRAVELLER_INIT, .cited = {0}};
        def.traveller.attrs = (wf_value_list){rank, 1};
        def.traveller.base = i == 0 ? NULL : "rank1";
        def.traveller.budget = i == 0 ? 100 : WF_UNSET;
        assert_true(wf_array_push(&blueprint->travellers, def));
    }
}

typedef struct railway {
    wf_world *world;
    wf_planner *planner;
} railway;

static int open_railway(void **state)
{
    static railway line;
    wf_blueprint blueprint = {0};
    wf_ground *ground = NULL;
    assert_int_equal(wf_waypoints_create(STATION_POINTS, STATIONS, 2, &ground), WF_OK);
    assert_true(wf_array_push(&blueprint.grounds, ground));
    assert_true(wf_array_push(&blueprint.zones, (wf_zone_def){.name = "rails", .speed = 1, .snap = 2}));
    assert_true(
        wf_array_push(&blueprint.waypoints, (wf_waypoint_def){"home", {0, STATION_POINTS[HOME]}, .cited = {0}}));
    assert_true(wf_array_push(&blueprint.waypoints,
                              (wf_waypoint_def){"junction", {0, STATION_POINTS[JUNCTION]}, .cited = {0}}));
    assert_true(wf_array_push(&blueprint.roads, (wf_road_def){0, 1, false, 0, -1, .cited = {0}}));
    add_train(&blueprint, "express", HOME, JUNCTION, 10, 60, "");
    add_train(&blueprint, "toll", JUNCTION, CITY, 5, 60, "");
    add_train(&blueprint, "royal", HOME, CITY, 1, 0, "rank >= 40");
    wf_traveller_def heir = {"heir", WF_TRAVELLER_INIT, .cited = {0}};
    heir.traveller.base = "rank40";
    wf_traveller_def thrifty = {"thrifty", WF_TRAVELLER_INIT, .cited = {0}};
    thrifty.traveller.base = "heir";
    thrifty.traveller.budget = 0;
    assert_true(wf_array_push(&blueprint.travellers, heir) && wf_array_push(&blueprint.travellers, thrifty));
    add_crowd(&blueprint);
    assert_int_equal(wf_world_make(&blueprint, &(wf_make_options){.threads = 1}, &line.world, NULL), WF_OK);
    assert_int_equal(wf_planner_create(line.world, &line.planner, NULL), WF_OK);
    *state = &line;
    return 0;
}

static int close_railway(void **state)
{
    railway *line = *state;
    wf_planner_destroy(line->planner);
    wf_world_close(line->world);
    return 0;
}

static wf_status go_to_city(void **state, const wf_traveller *traveller, const wf_trip **trip, wf_error *error)
{
    wf_route_options options = WF_ROUTE_OPTIONS_INIT;
    options.traveller = traveller;
    return wf_route(((railway *)*state)->planner, &(wf_position){"rails", 2, {1, 1, 0}},
                    &(wf_position){"rails", 2, STATION_POINTS[CITY]}, &options, trip, error);
}

static double cost_for(void **state, const wf_traveller *traveller)
{
    const wf_trip *trip = NULL;
    const wf_status status = go_to_city(state, traveller, &trip, NULL);
    assert_true(status == WF_OK || status == WF_NO_ROUTE);
    return status == WF_OK ? trip->cost : -1;
}

static void a_dear_first_leg_does_not_hide_the_free_one(void **state)
{
    wf_traveller traveller = WF_TRAVELLER_INIT;
    traveller.budget = 120;
    wf_assert_close(cost_for(state, &traveller), 15);
    traveller.budget = 100;
    const wf_trip *trip = NULL;
    assert_int_equal(go_to_city(state, &traveller, &trip, NULL), WF_OK);
    assert_true(trip->cost == 105 && trip->price == 60 && trip->leg_count == 2 && wf_trip_leg(trip, 0)->on_road);
    traveller.budget = 59.9;
    wf_assert_close(cost_for(state, &traveller), -1);
}

static void a_traveller_builds_on_a_base_whether_or_not_it_is_prepared(void **state)
{
    wf_traveller traveller = WF_TRAVELLER_INIT;
    const char *const bases[] = {"rank2", "rank39"};
    for (size_t i = 0; i < WF_COUNT_OF(bases); i++) {
        traveller.base = bases[i];
        traveller.speed = WF_UNSET;
        wf_assert_close(cost_for(state, &traveller), 105);
        traveller.speed = 2;
        wf_assert_close(cost_for(state, &traveller), 55);
    }
    traveller.base = "rank40";
    wf_assert_close(cost_for(state, &traveller), 1);
    traveller.attrs = (wf_value_list){&(wf_named_value){"luck", 7}, 1};
    wf_assert_close(cost_for(state, &traveller), 1);
    wf_assert_close(cost_for(state, NULL), 15);
}

static void a_base_that_changes_no_cost_still_hands_its_own_base_on(void **state)
{
    wf_traveller traveller = WF_TRAVELLER_INIT;
    traveller.base = "thrifty";
    traveller.attrs = (wf_value_list){&(wf_named_value){"luck", 7}, 1};
    wf_assert_close(cost_for(state, &traveller), 1);
}

static void expect_refusal(void **state, const wf_traveller *traveller, wf_status status, const char *words)
{
    const wf_trip *trip = NULL;
    wf_error error;
    assert_int_equal(go_to_city(state, traveller, &trip, &error), status);
    if (!strstr(error.message, words))
        fail_msg("%s", error.message);
    wf_assert_close(cost_for(state, NULL), 15);
}

static void a_bad_traveller_is_refused_and_leaves_no_trace(void **state)
{
    const wf_traveller nobody = WF_TRAVELLER_INIT;
    wf_traveller who = nobody;
    who.base = "rnak3";
    expect_refusal(state, &who, WF_UNKNOWN_NAME, "did you mean \"rank3\"");
    who = nobody;
    who.speed = 0;
    expect_refusal(state, &who, WF_BAD_REQUEST, "speed must be from");
    who = nobody;
    who.attrs = (wf_value_list){(wf_named_value[]){{"rank", 50}, {"luck", NAN}}, 2};
    expect_refusal(state, &who, WF_BAD_REQUEST, "\"luck\"");
    who = nobody;
    who.penalties = (wf_value_list){&(wf_named_value){"train", -1}, 1};
    expect_refusal(state, &who, WF_BAD_REQUEST, "the penalty for \"train\"");
    who = nobody;
    who.avoid_links = (wf_name_list){(const char *[]){"express", "tol"}, 2};
    expect_refusal(state, &who, WF_UNKNOWN_NAME, "no link \"tol\"; did you mean \"toll\"");
    who = nobody;
    who.casts = (wf_cast_list){&(wf_cast){sizeof(wf_cast), "hearth", NULL, {"rails", 2, {50, 50, 0}}, 1, 0}, 1};
    expect_refusal(state, &who, WF_OFF_MAP, "cast \"hearth\"");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_dear_first_leg_does_not_hide_the_free_one),
        cmocka_unit_test(a_traveller_builds_on_a_base_whether_or_not_it_is_prepared),
        cmocka_unit_test(a_base_that_changes_no_cost_still_hands_its_own_base_on),
        cmocka_unit_test(a_bad_traveller_is_refused_and_leaves_no_trace),
    };
    return cmocka_run_group_tests(tests, open_railway, close_railway);
}
