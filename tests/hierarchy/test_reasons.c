/* What explanations say, word for word, on small worlds drawn by hand. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

#include "tests/support/files.h"
#include "wayfare.h"

typedef struct scene {
    wf_world *world;
    wf_planner *planner;
    wf_position from, to;
    wf_traveller who;
    wf_route_options options;
    char said[2048];
} scene;

static void open_scene(scene *s, const char *folder)
{
    wf_error error;
    const wf_test_path file = wf_test_join(folder, "test.world");
    *s = (scene){.from = {"harbour", 2, {0, 0, 0}},
                 .to = {"isle", 2, {4, 0, 0}},
                 .who = WF_TRAVELLER_INIT,
                 .options = WF_ROUTE_OPTIONS_INIT};
    s->options.traveller = &s->who;
    if (wf_build(folder, file.text, NULL, &error) != WF_OK ||
        wf_world_open(file.text, NULL, &s->world, &error) != WF_OK)
        fail_msg("%s", error.message);
    assert_int_equal(wf_planner_create(s->world, &s->planner, NULL), WF_OK);
}

/* Three lanes of five cells. */
static void open_lanes(scene *s, const char *folder, const char *links)
{
    char table[2048];
    (void)snprintf(table, sizeof table,
                   "name,from_zone,from_x,from_y,to_zone,to_x,to_y,cost,price,requires,hub,not_in,trigger\n%s", links);
    wf_test_write(folder, "lane.map", "type octile\nheight 1\nwidth 5\nmap\n.....\n");
    wf_test_write(folder, "zones.csv", "name,file\nharbour,lane.map\nreef,lane.map\nisle,lane.map\n");
    wf_test_write(folder, "links.csv", table);
    open_scene(s, folder);
}

static void close_scene(scene *s)
{
    wf_planner_destroy(s->planner);
    wf_world_close(s->world);
}

/* A line for each reason. Without a link, it asks why there is no route. */
static const char *ask(scene *s, const char *link)
{
    const wf_explanation *explanation = NULL;
    const wf_reason *reason;
    wf_error error;
    if ((link ? wf_why_not(s->planner, &s->from, &s->to, link, &s->options, &explanation, &error)
              : wf_explain(s->planner, &s->from, &s->to, &s->options, &explanation, &error)) != WF_OK)
        fail_msg("%s", error.message);
    *s->said = '\0';
    for (size_t i = 0, used = 0; (reason = wf_explanation_reason(explanation, i)); i++)
        used += (size_t)snprintf(s->said + used, sizeof s->said - used, "%s%s: %s", i ? "\n" : "", reason->cause,
                                 reason->message);
    return s->said;
}

static void only_the_failing_parts_are_named(void **state)
{
    static const char *const cases[][2] = {
        {"level >= 40", "level >= 40, but level is 12"},
        {"level > 10 and (rune >= 1 or staff) and not outlaw",
         "(rune >= 1 or staff) and not outlaw, but rune is 0, staff is 0 and outlaw is 1"},
        {"level > 10 and (rune or staff)", "rune or staff, but rune is 0 and staff is 0"},
        {"not (level < 20 or rune)", "level >= 20, but level is 12"},
        {"rune and staff or outlaw and level == 3",
         "(rune and staff) or level == 3, but rune is 0, staff is 0 and level is 12"},
        {"5 <= level < 10", "level < 10, but level is 12"},
        {"rune > level", "rune > level, but rune is 0 and level is 12"},
        {"rune > 0 and rune < 0.5", "rune > 0, but rune is 0"}};
    const wf_named_value attrs[] = {{"level", 12}, {"outlaw", 1}};
    for (size_t i = 0; i < WF_COUNT_OF(cases); i++) {
        char text[256];
        scene s;
        (void)snprintf(text, sizeof text, "ferry-1,harbour,4,0,isle,0,0,,,%s,,,\n", cases[i][0]);
        open_lanes(&s, *state, text);
        s.who.attrs = (wf_value_list){attrs, 2};
        (void)snprintf(text, sizeof text, "requires: ferry-1 needs %s", cases[i][1]);
        assert_string_equal(ask(&s, NULL), text);
        assert_string_equal(ask(&s, "ferry-1"), text);
        close_scene(&s);
    }
}

static void assert_explains(const char *folder, const char *links, const char *expected)
{
    scene s;
    open_lanes(&s, folder, links);
    assert_string_equal(ask(&s, NULL), expected);
    close_scene(&s);
}

#define SMUGGLER "smuggler,harbour,0,0,reef,0,0,,,outlaw,,,\npatrol,reef,0,0,isle,0,0,,,not outlaw,,,\n"

static void one_condition_may_not_undo_another(void **state)
{
    assert_explains(*state, SMUGGLER "raft,harbour,4,0,reef,4,0,50,,wood,,,\n",
                    "requires: raft needs wood, but wood is 0");
    assert_explains(*state, SMUGGLER "cave,reef,4,0,isle,0,0,50,,torch,,,\n",
                    "requires: smuggler needs outlaw, but outlaw is 0\nrequires: cave needs torch, but torch is 0");
    assert_explains(*state, SMUGGLER,
                    "requires: smuggler needs outlaw, but outlaw is 0\n"
                    "conflict: no attributes were found that meet all the conditions on this way at once; "
                    "patrol needs not outlaw");
    assert_explains(*state,
                    "smuggler,harbour,0,0,reef,0,0,,,outlaw or bribe,,,\npatrol,reef,0,0,isle,0,0,,,not outlaw,,,\n",
                    "requires: smuggler needs bribe, but bribe is 0");
}

static void fewest_obstacles_come_first_and_then_the_cheapest_trip(void **state)
{
    assert_explains(*state,
                    "a,harbour,0,0,reef,0,0,,,oar,,,\nb,reef,0,0,isle,0,0,,,sail,,,\n"
                    "slow,harbour,0,0,isle,0,0,90,,fins,,,\nless-slow,harbour,0,0,isle,0,0,80,,wings,,,\n",
                    "requires: less-slow needs wings, but wings is 0");
    assert_explains(
        *state,
        "a,harbour,0,0,reef,0,0,,,oar,,,\nb,reef,0,0,isle,0,0,,,oar,,,\nslow,harbour,0,0,isle,0,0,90,,fins,,,\n",
        "requires: a needs oar, but oar is 0; the same goes for b");
}

static void the_worlds_own_obstacles_are_named(void **state)
{
    assert_explains(*state, "chute,isle,0,0,harbour,4,0,,,,,,\n",
                    "one_way: chute is one-way, and would have to run backwards, from harbour to isle");
    assert_explains(*state, "home,,,,isle,0,0,,,,,harbour,\n",
                    "not_in: home cannot be cast in harbour, and no way leads out to where it can");
    assert_explains(*state, "pit,harbour,2,0,reef,0,0,,,,,,0\nferry,harbour,4,0,isle,0,0,,,,,,\n",
                    "trigger: the way through harbour cannot get past pit without setting off its trigger");
    assert_explains(*state, "in,harbour,0,0,,,,,,,rings,,\nout,,,,isle,0,0,,,dust,rings,,\n",
                    "requires: out (an exit from hub rings) needs dust, but dust is 0");
    assert_explains(*state, "ferry,harbour,4,0,reef,0,0,,,,,,\n",
                    "disconnected: nothing connects the area round the start (in harbour) to the area round the goal "
                    "(in isle), where no link or road ends");
}

static void limits_come_with_their_shortfall(void **state)
{
    scene s;
    open_lanes(&s, *state, "fast,harbour,0,0,isle,4,0,1,900000,,,,\nslow,harbour,0,0,isle,4,0,30,300,,,,\n");
    assert_string_equal(ask(&s, NULL), "");
    assert_string_equal(ask(&s, "fast"), "used: the best route does use fast");
    assert_string_equal(ask(&s, "slow"), "costlier: the best route through slow would cost 29 more: 30 against 1");
    s.who.budget = 100;
    assert_string_equal(ask(&s, NULL),
                        "budget: needs 200 more gold: the cheapest way has a price of 300, and the budget is 100");
    s.who.budget = 300;
    s.options.max_cost = 0.5;
    assert_string_equal(ask(&s, NULL), "max_cost: the best way costs 30, which is 29.5 more than the max_cost of 0.5");
    close_scene(&s);
}

static void doors_stops_and_within_are_heeded(void **state)
{
    scene s;
    const wf_position stop = {"reef", 2, {4, 0, 0}};
    wf_test_write(*state, "regions.csv", "name,zone,min_x,max_x,requires\nvault,isle,3,4,key\n");
    open_lanes(&s, *state,
               "ferry,harbour,4,0,isle,0,0,,,,,,\nout,harbour,0,0,reef,0,0,2,,,,,\nback,reef,0,0,harbour,0,0,3,,,,,\n"
               "skiff,reef,4,0,isle,0,0,20,,,,,\n");
    assert_string_equal(ask(&s, NULL), "requires: entering vault needs key, but key is 0");
    assert_string_equal(ask(&s, "ferry"), "dead_end: the traveller cannot get on to the goal from where ferry leads\n"
                                          "requires: entering vault needs key, but key is 0");
    s.options.within = 2;
    assert_string_equal(ask(&s, NULL), "");
    s.options.via = &stop;
    s.options.via_count = 1;
    assert_string_equal(ask(&s, "skiff"), "costlier: the best route through skiff would cost 9 more: 28 against 19");
    close_scene(&s);
}

/* Two rooms, and a passage 1.01 wide between them. */
static void a_radius_comes_with_one_that_fits(void **state)
{
    scene s;
    wf_test_write(*state, "cave.obj",
                  "v 0 0 0\nv 10 0 0\nv 10 0 4\nv 10 0 5.01\nv 10 0 10\nv 0 0 10\n"
                  "v 14 0 4\nv 14 0 5.01\nv 14 0 0\nv 24 0 0\nv 24 0 10\nv 14 0 10\n"
                  "f 1 6 5\nf 1 5 4\nf 1 4 3\nf 1 3 2\nf 3 4 8\nf 3 8 7\nf 10 9 7\nf 10 7 8\nf 10 8 12\nf 10 12 11\n");
    open_scene(&s, *state);
    s.from = (wf_position){"cave", 3, {5, 0, 5}};
    s.to = (wf_position){"cave", 3, {19, 0, 5}};
    s.who.radius = 2;
    assert_string_equal(ask(&s, NULL), "radius: a radius of 2 is too large for the way, but 0.5 would fit");
    s.who.radius = 0.5;
    assert_string_equal(ask(&s, NULL), "");
    close_scene(&s);
}

static void own_casts_are_known_by_name(void **state)
{
    scene s;
    wf_error error;
    const wf_explanation *explanation;
    const char *const names[] = {"hearth"}, *const kinds[] = {"cast"};
    const wf_cast cast = {sizeof cast, "hearth", NULL, {"isle", 2, {4, 0, 0}}, 1, 0};
    open_lanes(&s, *state, "ferry,harbour,4,0,reef,0,0,,,,,,\n");
    s.who.casts = (wf_cast_list){&cast, 1};
    s.who.avoid_links = (wf_name_list){names, 1};
    s.who.avoid_kinds = (wf_name_list){kinds, 1};
    assert_string_equal(ask(&s, NULL), "avoid_kind: hearth is of kind cast, which the traveller avoids\n"
                                       "avoid_link: hearth is a link that the traveller avoids");
    assert_int_equal(wf_why_not(s.planner, &s.from, &s.to, "herth", &s.options, &explanation, &error), WF_UNKNOWN_NAME);
    assert_non_null(strstr(error.message, "did you mean \"hearth\""));
    assert_int_equal(wf_why_not(s.planner, &s.from, &s.to, "fery", &s.options, &explanation, &error), WF_UNKNOWN_NAME);
    assert_non_null(strstr(error.message, "did you mean \"ferry\""));
    assert_int_equal(wf_why_not(s.planner, &s.from, &s.to, NULL, NULL, &explanation, NULL), WF_BAD_REQUEST);
    assert_int_equal(wf_explain(s.planner, &s.from, &s.to, NULL, NULL, NULL), WF_BAD_REQUEST);
    close_scene(&s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        wf_test_in_folder(only_the_failing_parts_are_named),
        wf_test_in_folder(one_condition_may_not_undo_another),
        wf_test_in_folder(fewest_obstacles_come_first_and_then_the_cheapest_trip),
        wf_test_in_folder(the_worlds_own_obstacles_are_named),
        wf_test_in_folder(limits_come_with_their_shortfall),
        wf_test_in_folder(doors_stops_and_within_are_heeded),
        wf_test_in_folder(a_radius_comes_with_one_that_fits),
        wf_test_in_folder(own_casts_are_known_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
