/* The C client's answers from a real server, against the library's from the same world. nng's threads carry them. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

#include "tests/support/servers.h"

#define PLACE(name) (&(wf_position){(name), 0, {0, 0, 0}})
#define SAME(field) assert_true(got->field == want->field)
#define SAME_TEXT(field) assert_string_equal(got->field ? got->field : "", want->field ? want->field : "")

static wf_test_server server;
static wf_client *client;
static wf_planner *planner;

static int serve_demo(void **state)
{
    wf_world *world;
    if (wf_test_build_demo(state) || wf_world_open(wf_test_join(*state, "demo.world").text, NULL, &world, NULL))
        return 1;
    server = wf_test_server_plan(*state, "a");
    wf_test_server_start(&server);
    client = wf_test_client(server.url.text, NULL, 1);
    const wf_status status = wf_planner_create(world, &planner, NULL);
    wf_world_close(world);
    return status != WF_OK;
}

static int stop_demo(void **state)
{
    wf_client_close(client);
    wf_planner_destroy(planner);
    wf_test_server_kill(&server);
    return wf_test_remove_folder(state);
}

static void expect_same_points(const wf_point *got, const wf_point *want, size_t count)
{
    for (size_t i = 0; i < count; i++)
        assert_true(got[i].x == want[i].x && got[i].y == want[i].y && got[i].z == want[i].z);
}

static void expect_same_position(const wf_position *got, const wf_position *want)
{
    SAME_TEXT(name), SAME(axes);
    expect_same_points(&got->at, &want->at, 1);
}

static void expect_same_way(const wf_trip *ours, const wf_trip *theirs)
{
    assert_true(ours->cost == theirs->cost && ours->time == theirs->time && ours->price == theirs->price);
    assert_int_equal(ours->leg_count, theirs->leg_count);
    assert_null(wf_trip_leg(ours, ours->leg_count));
    for (size_t i = 0; i < ours->leg_count; i++) {
        const wf_leg *got = wf_trip_leg(ours, i), *want = wf_trip_leg(theirs, i);
        SAME(type), SAME(cost), SAME(length), SAME(point_count), SAME(price), SAME(on_road), SAME(searched_count);
        SAME_TEXT(name), SAME_TEXT(kind), SAME_TEXT(data), SAME_TEXT(entrance);
        expect_same_position(&got->from, &want->from);
        expect_same_position(&got->to, &want->to);
        expect_same_points(got->points, want->points, want->point_count);
        for (size_t k = 0; k < want->searched_count; k++)
            SAME(searched[k].x), SAME(searched[k].y);
        assert_true(!got->times == !want->times);
        if (want->times)
            assert_memory_equal(got->times, want->times, want->point_count * sizeof *want->times);
    }
}

/* Says whether there was a trip. */
static bool expect_same_trip(wf_request *request, wf_status status, const wf_trip *want)
{
    const wf_trip *got;
    wf_error error = {""};
    if (wf_request_get_trip(request, &got, &error) != status)
        fail_msg("expected %s: %s", wf_status_name(status), error.message);
    if (status == WF_OK) {
        SAME(revision), SAME(reached), SAME(optimal), SAME(expanded), SAME(alternative_count), SAME_TEXT(target_name);
        expect_same_way(got, want);
        for (size_t i = 0; i < want->alternative_count; i++)
            expect_same_way(wf_trip_alternative(got, i), wf_trip_alternative(want, i));
    }
    wf_request_close(request);
    return status == WF_OK;
}

static size_t compare_routes(const wf_route_options *options)
{
    static const char *const goals[] = {"lighthouse", "vault", "lookout", "beacon", "temple", "nowhere"};
    wf_request *requests[WF_COUNT_OF(goals)];
    wf_request_options how = WF_REQUEST_OPTIONS_INIT;
    const wf_position start = {"town", 2, {16, 42, 0}};
    size_t found = 0;
    for (size_t i = 0; i < WF_COUNT_OF(goals); i++) {
        how.batched = i % 2;
        requests[i] = wf_client_route(client, &start, PLACE(goals[i]), options, &how);
    }
    for (size_t i = 0; i < WF_COUNT_OF(goals); i++) {
        const wf_trip *want = NULL;
        const wf_status status = wf_route(planner, &start, PLACE(goals[i]), options, &want, NULL);
        found += expect_same_trip(requests[i], status, want);
    }
    return found;
}

static void routes_equal_the_librarys_under_each_option(void **state)
{
    (void)state;
    wf_outline rocks[] = {WF_OUTLINE_INIT, WF_OUTLINE_INIT};
    rocks[0].min[0] = rocks[0].max[0] = 30, rocks[0].min[1] = rocks[0].max[1] = 38, rocks[0].radius = 3;
    rocks[1].corners = (const double[]){60, 40, 66, 40, 63, 46}, rocks[1].corner_count = 3;
    wf_route_options each[10];
    for (size_t i = 0; i < WF_COUNT_OF(each); i++)
        each[i] = (wf_route_options)WF_ROUTE_OPTIONS_INIT;
    each[0].path = WF_PATH_SMOOTH, each[0].snap = 3;
    each[1].algorithm = WF_ALGORITHM_JPS, each[1].show_search = true;
    each[2].max_cost = 30;
    each[3].within = 5, each[3].path = WF_PATH_CELLS;
    each[4].alternatives = 2;
    each[5].via = PLACE("mill"), each[5].via_count = 1;
    each[6].obstacles = rocks, each[6].obstacle_count = 2;
    wf_traveller pauper = WF_TRAVELLER_INIT;
    pauper.budget = 0;
    each[7].partial = true, each[7].traveller = &pauper;
    each[8].max_cost = INFINITY, each[8].show_search = true;
    each[9].timed = true, each[9].refused = (wf_name_list){(const char *[]){"west-gate"}, 1};
    assert_int_equal(compare_routes(NULL), 5);
    for (size_t i = 0; i < WF_COUNT_OF(each); i++)
        assert_true(compare_routes(&each[i]) > 0);
}

static void routes_equal_the_librarys_for_each_traveller(void **state)
{
    (void)state;
    wf_cast cast = WF_CAST_INIT;
    cast.name = "blink", cast.kind = "spell", cast.to = *PLACE("grotto"), cast.cost = 4, cast.price = 7;
    wf_traveller each[10];
    for (size_t i = 0; i < WF_COUNT_OF(each); i++)
        each[i] = (wf_traveller)WF_TRAVELLER_INIT;
    each[0].base = "rider";
    each[1].base = "rider", each[1].avoid_kinds.items = (const char *[]){NULL}; /* empty, but given */
    each[2].attrs = (wf_value_list){&(wf_named_value){"magic", 25}, 1}, each[2].speed = 1.5;
    each[3].budget = 10, each[3].radius = 0.5;
    each[4].penalties = (wf_value_list){&(wf_named_value){"boat", 99}, 1};
    each[5].speeds = (wf_value_list){&(wf_named_value){"wilds", 3}, 1};
    each[6].terrains = (wf_value_list){&(wf_named_value){"track", INFINITY}, 1};
    each[7].casts = (wf_cast_list){&cast, 1};
    each[8].only_kinds = (wf_name_list){(const char *[]){"gate"}, 1};
    each[9].avoid_links = (wf_name_list){(const char *[]){"ferry"}, 1};
    each[9].avoid_zones = (wf_name_list){(const char *[]){"crypt2"}, 1};
    wf_route_options options = WF_ROUTE_OPTIONS_INIT;
    for (options.traveller = each; options.traveller < each + WF_COUNT_OF(each); options.traveller++)
        assert_true(compare_routes(&options) > 0);
}

static void chains_and_many_goals_equal_the_librarys(void **state)
{
    (void)state;
    const wf_position goals[] = {*PLACE("lighthouse"), *PLACE("temple"), {"wilds", 2, {90, 78, 0}}};
    wf_chain_options by = WF_CHAIN_OPTIONS_INIT;
    by.by = WF_BY_PRICE;
    const wf_trip *want, *got;
    assert_int_equal(wf_chain(planner, PLACE("isle"), PLACE("crypt3"), &by, &want, NULL), WF_OK);
    expect_same_trip(wf_client_chain(client, PLACE("isle"), PLACE("crypt3"), &by, NULL), WF_OK, want);
    assert_int_equal(wf_nearest(planner, PLACE("mill"), "rest", NULL, 0, NULL, &want, NULL), WF_OK);
    expect_same_trip(wf_client_nearest(client, PLACE("mill"), "rest", NULL, 0, NULL, NULL), WF_OK, want);
    assert_int_equal(wf_nearest(planner, PLACE("inn"), NULL, goals, 3, NULL, &want, NULL), WF_OK);
    wf_request *request = wf_client_nearest(client, PLACE("inn"), NULL, goals, 3, NULL, NULL);
    assert_int_equal(wf_request_get_trip(request, &got, NULL), WF_OK);
    assert_int_equal(got->target, 1);
    expect_same_trip(request, WF_OK, want);

    wf_route_options options = WF_ROUTE_OPTIONS_INIT;
    options.max_cost = 30;
    double ours[6], theirs[6];
    assert_int_equal(wf_matrix(planner, goals, 2, goals, 3, &options, theirs, NULL), WF_OK);
    request = wf_client_matrix(client, goals, 2, goals, 3, &options, NULL);
    assert_int_equal(wf_request_get_costs(request, ours, 5, NULL), WF_BAD_REPLY);
    assert_int_equal(wf_request_get_costs(request, ours, 6, NULL), WF_OK);
    assert_memory_equal(ours, theirs, sizeof ours);
    assert_true(isinf(ours[2]));
    wf_request_close(request);
}

static void a_verdict_and_a_ray_equal_the_librarys(void **state)
{
    (void)state;
    wf_sample track[] = {WF_SAMPLE_INIT, WF_SAMPLE_INIT};
    track[0].position = (wf_position){"town", 2, {16, 42, 0}};
    track[1].position = (wf_position){"town", 2, {78, 23, 0}}, track[1].time = 1;
    const wf_verdict *want, *got;
    wf_request *request = wf_client_verify(client, track, 2, NULL, NULL);
    assert_int_equal(wf_verify(planner, track, 2, NULL, &want, NULL), WF_OK);
    assert_int_equal(wf_request_get_verdict(request, &got, NULL), WF_OK);
    assert_false(got->valid);
    SAME(index), SAME(least_time), SAME_TEXT(carry), SAME_TEXT(reason), SAME_TEXT(message);
    expect_same_position(&got->last_valid, &want->last_valid);
    wf_request_close(request);

    wf_stop ours = WF_STOP_INIT, theirs = WF_STOP_INIT;
    request = wf_client_raycast(client, PLACE("inn"), PLACE("temple"), NULL, NULL);
    assert_int_equal(wf_raycast(planner, PLACE("inn"), PLACE("temple"), NULL, &theirs, NULL), WF_OK);
    assert_int_equal(wf_request_get_stop(request, &ours, NULL), WF_OK);
    assert_true(ours.blocked && !ours.reached && ours.distance == theirs.distance);
    expect_same_position(&ours.position, &theirs.position);
    expect_same_points(&ours.normal, &theirs.normal, 1);
    wf_request_close(request);
}

static void refusals_keep_their_code_message_and_reasons(void **state)
{
    (void)state;
    wf_traveller pauper = WF_TRAVELLER_INIT;
    wf_route_options options = WF_ROUTE_OPTIONS_INIT;
    wf_request_options how = WF_REQUEST_OPTIONS_INIT;
    pauper.budget = 10, options.traveller = &pauper, how.explain = true;
    const wf_explanation *theirs;
    wf_request *request = wf_client_route(client, PLACE("inn"), PLACE("lighthouse"), &options, &how);
    assert_int_equal(wf_explain(planner, PLACE("inn"), PLACE("lighthouse"), &options, &theirs, NULL), WF_OK);
    assert_string_equal(wf_request_code(request), "no_route");
    assert_int_equal(wf_request_reasons(request)->reason_count, theirs->reason_count);
    const wf_reason *got = wf_explanation_reason(wf_request_reasons(request), 0),
                    *want = wf_explanation_reason(theirs, 0);
    SAME_TEXT(cause), SAME_TEXT(message), SAME_TEXT(link), SAME_TEXT(condition), SAME(amount);
    wf_test_expect_failure(request, WF_NO_ROUTE, want->message);

    wf_change change = WF_CHANGE_INIT;
    change.type = WF_CLOSE_LINK, change.name = "ferry";
    wf_test_expect_failure(wf_client_edit(client, &change, 1, NULL, NULL), WF_FORBIDDEN, "admin");
    how.deadline = 1e-9;
    wf_test_expect_failure(wf_client_route(client, PLACE("inn"), PLACE("vault"), NULL, &how), WF_DEADLINE, "");
}

static void bad_arguments_make_failed_requests(void **state)
{
    (void)state;
    wf_client *none;
    assert_int_equal(wf_client_open(NULL, 0, NULL, &none, NULL), WF_BAD_REQUEST);
    assert_int_equal(wf_client_open((const char *[]){"localhost"}, 1, NULL, &none, NULL), WF_BAD_REQUEST);
    wf_change block = WF_CHANGE_INIT;
    wf_route_options options = WF_ROUTE_OPTIONS_INIT;
    options.via_count = 2;
    wf_test_expect_failure(wf_client_route(client, NULL, PLACE("inn"), NULL, NULL), WF_BAD_REQUEST, "from needs");
    wf_test_expect_failure(wf_client_route(client, PLACE("inn"), PLACE("inn"), &options, NULL), WF_BAD_REQUEST, "via");
    wf_test_expect_failure(wf_client_info(client, &(wf_request_options){0}), WF_BAD_REQUEST, "size is not set");
    wf_test_expect_failure(wf_client_info(NULL, NULL), WF_BAD_REQUEST, "NULL");
    wf_test_expect_failure(wf_client_edit(client, &block, 1, NULL, NULL), WF_BAD_REQUEST, "needs an outline");
    wf_test_expect_failure(wf_client_call(client, "\x81", 1, NULL), WF_BAD_REQUEST, "cut short");
    wf_test_expect_failure(NULL, WF_NO_MEMORY, "memory");
}

static void a_generic_call_gets_the_servers_own_refusal(void **state)
{
    (void)state;
    uint8_t nested[40];
    memset(nested, 0x91, sizeof nested);
    nested[sizeof nested - 1] = 0;
    const void *bytes;
    size_t size;
    wf_request *request = wf_client_call(client, nested, sizeof nested, NULL);
    assert_int_equal(wf_request_get_bytes(request, &bytes, &size, NULL), WF_OK);
    assert_non_null(memmem(bytes, size, "too_large", strlen("too_large")));
    wf_test_expect_failure(request, WF_TOO_LARGE, "nested");
}

static void a_game_loop_gets_each_request_once_unless_it_was_cancelled(void **state)
{
    (void)state;
    int seen[300] = {0};
    wf_request_options how = WF_REQUEST_OPTIONS_INIT;
    wf_request *requests[WF_COUNT_OF(seen)];
    for (size_t i = 0; i < WF_COUNT_OF(seen); i++) {
        how.context = &seen[i], how.batched = i % 2;
        requests[i] = wf_client_info(client, &how);
    }
    assert_true(wf_request_wait(requests[0], INFINITY));
    for (size_t i = 0; i < WF_COUNT_OF(seen); i += 3)
        wf_request_close(requests[i]);
    for (wf_request *request; (request = wf_client_next(client, INFINITY)); wf_request_close(request)) {
        wf_world_info info = WF_WORLD_INFO_INIT;
        assert_int_equal(wf_request_get_info(request, &info, NULL), WF_OK);
        assert_true(info.zones > 1 && strlen(info.hash) > 8);
        ++*(int *)wf_request_context(request);
    }
    for (size_t i = 0; i < WF_COUNT_OF(seen); i++)
        assert_int_equal(seen[i], i % 3 != 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(routes_equal_the_librarys_under_each_option),
        cmocka_unit_test(routes_equal_the_librarys_for_each_traveller),
        cmocka_unit_test(chains_and_many_goals_equal_the_librarys),
        cmocka_unit_test(a_verdict_and_a_ray_equal_the_librarys),
        cmocka_unit_test(refusals_keep_their_code_message_and_reasons),
        cmocka_unit_test(bad_arguments_make_failed_requests),
        cmocka_unit_test(a_generic_call_gets_the_servers_own_refusal),
        cmocka_unit_test(a_game_loop_gets_each_request_once_unless_it_was_cancelled),
    };
    return cmocka_run_group_tests(tests, serve_demo, stop_demo);
}
