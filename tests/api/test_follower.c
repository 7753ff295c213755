/* A follower in a small drawn world that takes edits. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#include "core/array.h"
#include "tests/support/court.h"

#define OPEN "....................\n"
#define WALL "@@@@@@@@@@@@@@@@@@..\n"
#define expect_near(value, wanted) assert_true(fabs((value) - (wanted)) < 1e-6)

/* In `yard` a wall parts row 2 from row 4. The ramp rises by 3 in 4, and the mud from x = 14 on weighs 3. */
static const char *const FILES[][2] = {
    {"yard.map", "type octile\nheight 6\nwidth 20\nmap\n" OPEN OPEN OPEN WALL OPEN OPEN},
    {"ramp.obj", "v 0 0 0\nv 0 0 4\nv 10 0 4\nv 10 0 0\nv 14 3 4\nv 14 3 0\nv 20 3 4\nv 20 3 0\n"
                 "usemtl stone\nf 1 2 3 4\nf 4 3 5 6\nusemtl mud\nf 6 5 7 8\n"},
    {"terrains.csv", "name,id,weight\nstone,1,1\nmud,2,3\n"},
    {"zones.csv", "name,file,speed\nyard,yard.map,2\nisle,yard.map,4\nfar,yard.map,2\nramp,ramp.obj,1\nsky,,1\n"},
    {"places.csv", "name,zone,x,y\nhome,yard,0,0\n"},
    {"waypoints.csv", "name,zone,x,y\na,sky,0,0\nb,sky,100,0\nc,sky,100,100\n"},
    {"roads.csv", "from,to,both_ways,speed\na,b,yes,10\nb,c,yes,50\na,c,yes,1\n"},
    {"travellers.json", "{\"poor\": {\"budget\": 20, \"avoid\": {\"links\": [\"raft\"]}}}"},
    {"links.csv", "name,kind,from_zone,from_x,from_y,to_zone,to_x,to_y,cost,price,hub\n"
                  "ferry,boat,yard,10,0,isle,0,0,5,15,\nswim,,yard,0,2,isle,0,2,100,0,\n"
                  "raft,,yard,0,1,isle,0,1,50,0,\ncheap,,isle,8,0,far,0,0,2,5,\ndear,,isle,8,2,far,0,0,9,10,\n"
                  "in,,far,4,0,,,,1,1,ring\nout,,,,,sky,0,0,2,2,ring\n"}};

static wf_live *live;
static wf_follower *unit;
static wf_route_options wishes;

static wf_position spot(const char *zone, double x, double y)
{
    return (wf_position){zone, 2, {x, y, 0}};
}

static wf_follower_info now(void)
{
    wf_follower_info info = WF_FOLLOWER_INFO_INIT;
    wf_follower_get_info(unit, &info);
    return info;
}

static void start(wf_position from, wf_position to, bool takes_links)
{
    wf_follower_options options = WF_FOLLOWER_OPTIONS_INIT;
    options.takes_links = takes_links;
    options.tolerance = 2.5;
    wf_follower_destroy(unit);
    assert_int_equal(wf_follower_create(&from, &options, &unit, NULL), WF_OK);
    assert_int_equal(wf_follower_go(unit, &to, &wishes, NULL), WF_OK);
}

static wf_follower_info pass(double seconds)
{
    (void)wf_follower_advance(unit, wf_court.planner, seconds, NULL);
    return now();
}

static void push(const char *zone, double x, double y)
{
    const wf_position to = spot(zone, x, y);
    assert_int_equal(wf_follower_place(unit, &to, NULL), WF_OK);
}

static void expect_at(const char *zone, double x, double y)
{
    assert_string_equal(now().position.name, zone);
    expect_near(now().position.at.x, x);
    expect_near(now().position.at.y, y);
}

static void edit(wf_change_type type, const char *name, const wf_outline *outline)
{
    wf_change change = WF_CHANGE_INIT;
    change.type = type;
    change.name = name;
    change.outline = outline;
    uint64_t revision;
    assert_int_equal(wf_live_edit(live, &change, 1, NULL, &revision, NULL), WF_OK);
    wf_world *world = wf_live_snapshot(live);
    assert_int_equal(wf_planner_set_world(wf_court.planner, world, NULL), WF_OK);
    wf_world_close(world);
}

static void block(const char *zone, double min_x, double min_y, double max_x, double max_y)
{
    wf_outline box = {sizeof box, zone, {min_x, min_y}, {max_x, max_y}, 0, -DBL_MAX, DBL_MAX, NULL, 0};
    edit(WF_BLOCK, "rock", &box);
}

static wf_status tell(uint64_t id, wf_status status, const wf_trip *trip)
{
    return wf_follower_tell(unit, &(wf_follower_answer){sizeof(wf_follower_answer), id, status, trip, NULL, true},
                            NULL);
}

static const wf_trip *trip_for(const wf_follower_question *asked)
{
    const wf_trip *trip;
    assert_int_equal(wf_route(wf_court.planner, &asked->from, &asked->to, asked->options, &trip, NULL), WF_OK);
    return trip;
}

static void it_shows_where_it_is_and_what_is_left(void **state)
{
    (void)state;
    start((wf_position){"home", 0, {0, 0, 0}}, spot("isle", 8, 0), false);
    assert_int_equal(now().state, WF_FOLLOWER_WAITING);
    const wf_follower_info info = pass(1.25);
    expect_at("yard", 2.5, 0);
    expect_near(info.heading.x, 1);
    expect_near(info.speed, 2);
    expect_near(info.distance_left, 7.5 + 8);
    expect_near(info.time_left, 3.75 + 5 + 2);
    wf_point corners[2];
    assert_int_equal(wf_follower_get_corners(unit, NULL, 0), 2);
    assert_int_equal(wf_follower_get_corners(unit, corners, 2), 2);
    expect_near(corners[0].x, 2.5);
    expect_near(corners[1].x, 10);
    assert_int_equal(wf_follower_end_link(unit, true, NULL), WF_CONFLICT);
    assert_string_equal(pass(1000).link->name, "ferry");
    assert_int_equal(wf_follower_end_link(unit, true, NULL), WF_OK);
    pass(1);
    expect_at("isle", 4, 0);
    wf_follower_stop(unit);
    assert_int_equal(pass(9).state, WF_FOLLOWER_STOPPED);
    expect_at("isle", 4, 0);
    assert_true(now().stopped && now().spent == 15 && now().distance_left == 0);
}

static void slopes_mud_and_roads_set_the_pace(void **state)
{
    (void)state;
    start((wf_position){"ramp", 3, {1, 0, 2}}, (wf_position){"ramp", 3, {19, 3, 2}}, false);
    pass(9 + 2.5);
    expect_at("ramp", 12, 1.5);
    expect_near(pass(2.5 + 6).speed, 1.0 / 3);
    expect_at("ramp", 16, 3);
    start(spot("sky", 0, 0), spot("sky", 100, 100), false);
    expect_near(pass(5).speed, 10);
    expect_near(pass(6).speed, 50);
    expect_at("sky", 100, 50);
}

static void hubs_and_casts_take_their_time_but_not_their_penalty(void **state)
{
    (void)state;
    const wf_cast hearth = {sizeof hearth, "hearth", NULL, {"far", 2, {2, 0, 0}}, 4, 7};
    wf_court.traveller.casts = (wf_cast_list){&hearth, 1};
    wf_court.traveller.penalties = (wf_value_list){&(wf_named_value){"cast", 3}, 1};
    start(spot("yard", 0, 0), spot("sky", 100, 0), true);
    assert_string_equal(pass(3.9).link->name, "hearth");
    assert_string_equal(pass(0.1 + 1 + 2.9).link->entrance, "in");
    assert_int_equal(pass(1.1).spent, 10);
    expect_at("sky", 10, 0);
    start(spot("yard", 0, 0), spot("sky", 100, 0), false);
    pass(0);
    assert_int_equal(wf_follower_end_link(unit, false, NULL), WF_OK);
    assert_string_equal(pass(99).link->name, "ferry");
}

static void a_refused_link_is_left_out_besides_those_that_the_base_avoids(void **state)
{
    (void)state;
    wf_court.traveller.base = "poor";
    start(spot("yard", 0, 0), spot("isle", 8, 0), false);
    pass(99);
    assert_int_equal(wf_follower_end_link(unit, false, NULL), WF_OK);
    assert_string_equal(pass(99).link->name, "swim");
    assert_int_equal(wf_follower_end_link(unit, false, NULL), WF_OK);
    assert_int_equal(wf_follower_advance(unit, wf_court.planner, 1, NULL), WF_NO_ROUTE);
    assert_int_equal(now().spent, 0);
}

static void a_closed_link_is_gone_round_only_with_the_money_that_is_left(void **state)
{
    (void)state;
    for (int poor = 0; poor < 2; poor++) {
        wf_court.traveller.base = poor ? "poor" : NULL;
        start(spot("yard", 0, 0), spot("far", 0, 0), true);
        assert_int_equal(pass(11).spent, 15);
        edit(WF_CLOSE_LINK, "cheap", NULL);
        assert_int_equal(pass(99).state, poor ? WF_FOLLOWER_NO_ROUTE : WF_FOLLOWER_ARRIVED);
        edit(WF_OPEN_LINK, "cheap", NULL);
        assert_int_equal(pass(99).state, WF_FOLLOWER_ARRIVED);
        assert_int_equal(now().spent, poor ? 20 : 25);
    }
}

static void a_small_push_needs_no_plan_unless_a_wall_is_between(void **state)
{
    (void)state;
    start(spot("yard", 0, 2), spot("yard", 16, 2), false);
    pass(1);
    push("yard", 2, 1.99);
    assert_null(wf_follower_ask(unit));
    push("yard", 2, 1);
    const wf_follower_question *asked = wf_follower_ask(unit);
    assert_int_equal(asked->type, WF_ASK_RAYCAST);
    assert_int_equal(tell(asked->id, WF_OK, NULL), WF_OK);
    assert_null(wf_follower_ask(unit));
    pass(sqrt(10) / 2);
    expect_at("yard", 5, 2);
    push("yard", 5, 4);
    assert_true(pass(1).distance_left > 12);
    assert_true(now().position.at.y >= 4);
    push("isle", 0, 0);
    assert_int_equal(wf_follower_ask(unit)->type, WF_ASK_ROUTE);
}

static void a_steady_nudge_does_not_hold_it_up(void **state)
{
    (void)state;
    start((wf_position){"ramp", 3, {1, 0, 2}}, (wf_position){"ramp", 3, {13, 2.25, 2}}, false);
    for (int frame = 0; frame < 800 && !pass(0.02).stopped; frame++) {
        wf_position really = now().position;
        really.at.z = 2.1;
        assert_int_equal(wf_follower_place(unit, &really, NULL), WF_OK);
    }
    assert_int_equal(now().state, WF_FOLLOWER_ARRIVED);
}

static void it_goes_round_a_block_ahead_but_ignores_one_behind(void **state)
{
    (void)state;
    start(spot("yard", 0, 0), spot("yard", 16, 0), false);
    pass(2.2);
    block("yard", 1, 0, 1, 2);
    expect_near(pass(0).distance_left, 11.6);
    edit(WF_UNBLOCK, "rock", NULL);
    block("yard", 8, 0, 8, 1);
    while (!pass(0.05).stopped)
        assert_false(fabs(now().position.at.x - 8) < 0.5 && now().position.at.y < 1.5);
    expect_at("yard", 16, 0);
    edit(WF_UNBLOCK, "rock", NULL);
}

static void on_a_road_it_plans_from_a_waypoint(void **state)
{
    (void)state;
    start(spot("sky", 0, 0), spot("sky", 100, 100), false);
    pass(4);
    block("sky", 60, -1, 61, 1);
    pass(3);
    expect_at("sky", 10, 0);
    edit(WF_UNBLOCK, "rock", NULL);
    assert_int_equal(pass(1 + sqrt(2e4) + 1e-3).state, WF_FOLLOWER_ARRIVED);
    start(spot("sky", 0, 0), spot("sky", 100, 100), false);
    pass(4);
    const wf_position back = spot("sky", 0, 0);
    assert_int_equal(wf_follower_go(unit, &back, NULL, NULL), WF_OK);
    assert_int_equal(pass(99).state, WF_FOLLOWER_ARRIVED);
    expect_at("sky", 0, 0);
}

static void a_partial_route_goes_on_once_the_way_opens(void **state)
{
    (void)state;
    wishes.partial = true;
    block("far", 8, 0, 8, 2);
    start(spot("far", 0, 0), spot("far", 12, 0), false);
    assert_int_equal(pass(99).state, WF_FOLLOWER_FELL_SHORT);
    expect_at("far", 7, 0);
    edit(WF_UNBLOCK, "rock", NULL);
    assert_int_equal(pass(99).state, WF_FOLLOWER_ARRIVED);
}

static void with_no_route_it_asks_seldom_and_only_after_an_edit(void **state)
{
    (void)state;
    start(spot("far", 0, 0), spot("yard", 0, 0), false);
    int questions[2] = {0, 0};
    for (uint64_t frame = 0; frame < 2000; frame++) {
        wf_follower_notice(unit, frame < 1000 ? 0 : frame);
        const wf_follower_question *asked = wf_follower_ask(unit);
        if (asked && ++questions[frame / 1000])
            assert_int_equal(tell(asked->id, WF_NO_ROUTE, NULL), WF_OK);
        assert_int_equal(wf_follower_advance(unit, NULL, 0.03125, NULL), WF_OK);
        assert_int_equal(now().state, WF_FOLLOWER_NO_ROUTE);
    }
    assert_int_equal(questions[0], 1);
    assert_int_equal(questions[1], 6); /* after 0, 2, 6, 14, 22 and 30 seconds */
}

static void an_overtaken_answer_is_dropped_and_a_lost_one_asked_again(void **state)
{
    (void)state;
    start(spot("yard", 5, 0), spot("yard", 0, 0), false);
    const wf_follower_question old = *wf_follower_ask(unit);
    const wf_trip *stale = trip_for(&old);
    assert_null(wf_follower_ask(unit));
    const wf_position goal = spot("isle", 0, 0);
    assert_int_equal(wf_follower_go(unit, &goal, NULL, NULL), WF_OK);
    const uint64_t id = wf_follower_ask(unit)->id;
    assert_int_equal(tell(old.id, WF_OK, stale), WF_OK);
    assert_int_equal(tell(id, WF_OK, NULL), WF_BAD_REQUEST);
    assert_int_equal(tell(id, WF_TIMEOUT, NULL), WF_OK);
    assert_int_equal(now().state, WF_FOLLOWER_WAITING);
    assert_null(wf_follower_ask(unit));
    assert_int_equal(wf_follower_advance(unit, NULL, 1, NULL), WF_OK);
    const wf_follower_question *again = wf_follower_ask(unit);
    assert_int_equal(tell(again->id, WF_OK, trip_for(again)), WF_OK);
    wf_follower_notice(unit, 1000);
    assert_int_equal(wf_follower_advance(unit, NULL, 99, NULL), WF_OK);
    expect_at("yard", 10, 0);
    assert_int_equal(now().state, WF_FOLLOWER_WAITING); /* for the recheck, before it boards */
}

static void bad_orders_change_nothing(void **state)
{
    (void)state;
    start(spot("yard", 0, 0), spot("yard", 8, 0), false);
    const wf_position lost = spot("yard", NAN, 0), nowhere = spot("moon", 0, 0);
    wf_error error;
    wishes.via = &nowhere;
    wishes.via_count = 1;
    assert_int_equal(wf_follower_go(unit, &nowhere, &wishes, &error), WF_BAD_REQUEST);
    assert_non_null(strstr(error.message, "via"));
    assert_int_equal(wf_follower_place(unit, &lost, NULL), WF_BAD_REQUEST);
    assert_int_equal(wf_follower_advance(unit, NULL, -1, NULL), WF_BAD_REQUEST);
    assert_int_equal(pass(4).state, WF_FOLLOWER_ARRIVED);
    assert_int_equal(wf_follower_go(unit, &nowhere, NULL, NULL), WF_OK);
    assert_int_equal(wf_follower_advance(unit, wf_court.planner, 1, &error), WF_UNKNOWN_NAME);
    assert_non_null(strstr(error.message, "moon"));
    assert_int_equal(pass(99).state, WF_FOLLOWER_FAILED);
}

static int open_yard(void **state)
{
    (void)state;
    wf_open_court_of(FILES, WF_COUNT_OF(FILES));
    return wf_live_open(wf_test_join(wf_court.folder, "world.db").text, NULL, &live, NULL) != WF_OK;
}

static int close_yard(void **state)
{
    wf_follower_destroy(unit);
    wf_live_close(live);
    return wf_close_court(state);
}

static int clear_wishes(void **state)
{
    wishes = (wf_route_options)WF_ROUTE_OPTIONS_INIT;
    wishes.traveller = &wf_court.traveller;
    return wf_clear_court(state);
}

#define TEST(name) cmocka_unit_test_setup(name, clear_wishes)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(it_shows_where_it_is_and_what_is_left),
        TEST(slopes_mud_and_roads_set_the_pace),
        TEST(hubs_and_casts_take_their_time_but_not_their_penalty),
        TEST(a_refused_link_is_left_out_besides_those_that_the_base_avoids),
        TEST(a_closed_link_is_gone_round_only_with_the_money_that_is_left),
        TEST(a_small_push_needs_no_plan_unless_a_wall_is_between),
        TEST(a_steady_nudge_does_not_hold_it_up),
        TEST(it_goes_round_a_block_ahead_but_ignores_one_behind),
        TEST(on_a_road_it_plans_from_a_waypoint),
        TEST(a_partial_route_goes_on_once_the_way_opens),
        TEST(with_no_route_it_asks_seldom_and_only_after_an_edit),
        TEST(an_overtaken_answer_is_dropped_and_a_lost_one_asked_again),
        TEST(bad_orders_change_nothing),
    };
    return cmocka_run_group_tests(tests, open_yard, close_yard);
}
