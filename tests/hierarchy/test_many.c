/* Nearest, matrix and reach against wf_route pair by pair, and against plain Dijkstra, on seeded random worlds. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

#include "hierarchy/plan/many/survey.h"
#include "navmesh/navmesh.h"
#include "tests/support/meshes.h"
#include "tests/support/plain_world.h"
#include "tests/support/rounds.h"

enum { ENDS = 5, PLACES = WF_PLAIN_PLACES, MOST_ZONES = WF_PLAIN_ZONES };

static const char *const place_names[PLACES] = {"place0", "place1", "place2", "place3",
                                                "place4", "place5", "place6", "place7"};
static const char *const zone_names[MOST_ZONES] = {"zone0", "zone1", "zone2", "zone3", "zone4", "zone5"};

typedef struct trial {
    wf_world *world;
    wf_planner *planner;
    wf_route_options options;
    wf_position from[ENDS], to[ENDS];
    double costs[ENDS * ENDS];
    int found, refused;
} trial;

static void open_trial(trial *t, wf_world *world)
{
    t->world = world;
    t->options = (wf_route_options)WF_ROUTE_OPTIONS_INIT;
    assert_int_equal(wf_planner_create(world, &t->planner, NULL), WF_OK);
}

static void close_trial(trial *t)
{
    wf_planner_destroy(t->planner);
    wf_world_close(t->world);
}

static void assert_cost(double got, double expected)
{
    if (isinf(expected) ? !isinf(got) : !(fabs(got - expected) <= 1e-3 + 1e-5 * expected))
        fail_msg("the cost is %.6f, not %.6f", got, expected);
}

static double capped(const trial *t, double cost)
{
    return t->options.max_cost < 0 || cost <= t->options.max_cost ? cost : INFINITY;
}

static double route_cost(trial *t, const wf_position *from, const wf_position *to)
{
    wf_route_options options = t->options;
    options.max_cost = WF_UNSET;
    const wf_trip *trip = NULL;
    const wf_status status = wf_route(t->planner, from, to, &options, &trip, NULL);
    assert_true(status == WF_OK || status == WF_NO_ROUTE);
    const double cost = capped(t, status == WF_OK ? trip->cost : INFINITY);
    t->found += !isinf(cost);
    t->refused += isinf(cost) != 0;
    return cost;
}

static void check_matrix(trial *t)
{
    assert_int_equal(wf_matrix(t->planner, t->from, ENDS, t->to, ENDS, &t->options, t->costs, NULL), WF_OK);
    for (int i = 0; i < ENDS * ENDS; i++)
        assert_cost(t->costs[i], route_cost(t, &t->from[i / ENDS], &t->to[i % ENDS]));
}

/* `goals` are the targets, or the places that have the tag. */
static const wf_trip *check_nearest(trial *t, const char *tag, const wf_position *goals, size_t count)
{
    double costs[PLACES], least = INFINITY;
    for (size_t i = 0; i < count; i++)
        least = fmin(least, costs[i] = route_cost(t, t->from, &goals[i]));
    const wf_trip *trip = NULL;
    assert_int_equal(
        wf_nearest(t->planner, t->from, tag, tag ? NULL : goals, tag ? 0 : count, &t->options, &trip, NULL),
        isinf(least) ? WF_NO_ROUTE : WF_OK);
    if (!trip)
        return NULL;
    assert_in_range(trip->target, 0, count - 1);
    assert_cost(trip->cost, least);
    assert_cost(costs[trip->target], least);
    assert_string_equal(trip->target_name, goals[trip->target].axes ? "" : goals[trip->target].name);
    return trip;
}

typedef struct visits {
    double zones[MOST_ZONES], places[PLACES], last_cost;
    wf_reached_type last_type;
} visits;

static bool note_visit(void *context, wf_reached_type type, const char *name, double cost)
{
    visits *seen = context;
    double *slot = (type == WF_REACHED_ZONE ? seen->zones : seen->places) + (name[strlen(name) - 1] - '0');
    assert_true(isinf(*slot) && (type > seen->last_type || (type == seen->last_type && cost >= seen->last_cost)));
    *slot = seen->last_cost = cost;
    seen->last_type = type;
    return true;
}

static visits reach(trial *t)
{
    visits seen = {.last_cost = 0};
    for (int i = 0; i < PLACES; i++)
        seen.zones[i % MOST_ZONES] = seen.places[i] = INFINITY;
    assert_int_equal(wf_reach(t->planner, t->from, &t->options, note_visit, &seen, NULL), WF_OK);
    return seen;
}

static void check_reach(trial *t)
{
    const visits seen = reach(t);
    for (int i = 0; i < PLACES; i++)
        assert_cost(seen.places[i], route_cost(t, t->from, &(wf_position){.name = place_names[i]}));
    wf_chain_options options = WF_CHAIN_OPTIONS_INIT;
    options.by = WF_BY_COST;
    options.traveller = t->options.traveller;
    for (size_t i = 0; i < t->world->blueprint.zones.count && t->options.algorithm == WF_ALGORITHM_AUTO; i++) {
        const wf_trip *trip = NULL;
        wf_chain(t->planner, t->from, &(wf_position){.name = zone_names[i]}, &options, &trip, NULL);
        assert_cost(seen.zones[i], capped(t, trip ? trip->cost : INFINITY));
    }
}

/* Returns the trip to the nearest of `to`. */
static const wf_trip *check_against_routes(trial *t)
{
    wf_position even[PLACES / 2];
    for (size_t i = 0; i < PLACES / 2; i++)
        even[i] = (wf_position){.name = place_names[2 * i]};
    check_matrix(t);
    check_reach(t);
    check_nearest(t, "even", even, PLACES / 2);
    return check_nearest(t, NULL, t->to, ENDS);
}

/* ---- Grids ---- */

/* Nobody in particular, a stranger, or a stored traveller, perhaps with a stranger's budget and casts. */
static wf_traveller choose_traveller(wf_plain_world *plain, wf_dice *dice, wf_arena *arena)
{
    wf_traveller given = WF_TRAVELLER_INIT;
    plain->who = (wf_plain_traveller){0};
    if (plain->stored_count == 0)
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
    if (stranger.cast_count > 0) {
        given.casts = whole.casts;
        plain->who.cast_count = stranger.cast_count;
        memcpy(plain->who.casts, stranger.casts, sizeof stranger.casts);
    }
    return given;
}

static void ask_plain_world(trial *t, const wf_plain_world *plain, wf_dice *dice)
{
    wf_plain_site from[ENDS], to[ENDS];
    for (int i = 0; i < ENDS; i++) {
        from[i] = wf_plain_random_site(plain, dice);
        to[i] = wf_chance(dice, 3) ? from[i] : wf_plain_random_site(plain, dice);
        t->from[i] = wf_plain_position(plain, from[i]);
        t->to[i] = wf_plain_position(plain, to[i]);
    }
    t->options.max_cost = wf_chance(dice, 30) ? wf_roll(dice, 0, 30) + 0.0371 : WF_UNSET;
    const wf_trip *nearest = check_against_routes(t);
    if (nearest)
        wf_plain_check_route(plain, nearest, from[0], to[nearest->target], WF_PATH_TURNS);
    for (int i = 0; i < ENDS; i += 2) {
        const wf_plain_answer best = wf_plain_best(plain, from[i], to[i], WF_BY_COST, true);
        assert_cost(t->costs[i * ENDS + i], capped(t, best.found ? best.cost : INFINITY));
    }
}

typedef enum variety { BARE, RICH, VARIED } variety;

static void try_worlds(uint64_t first_seed, uint64_t count, variety kind, wf_make_options options)
{
    trial t = {0};
    for (uint64_t seed = first_seed; seed < first_seed + wf_rounds(count); seed++) {
        wf_dice dice = {seed, 0};
        wf_plain_world plain;
        wf_plain_world_random(&plain, &dice, kind == BARE ? 30 : 14);
        if (kind == VARIED)
            wf_plain_world_vary(&plain, &dice);
        if (kind != BARE)
            wf_plain_world_enrich(&plain, &dice);
        open_trial(&t, wf_plain_world_make(&plain, &options));
        for (int i = 0; i < 3; i++) {
            wf_arena arena = {0};
            const wf_traveller traveller = choose_traveller(&plain, &dice, &arena);
            t.options.traveller = &traveller;
            ask_plain_world(&t, &plain, &dice);
            t.options.traveller = NULL;
            /* Worlds this small never run out of labels by themselves, and rows this short need no thrifty spread. */
            ((wf_survey *)t.planner->extras[WF_EXTRA_MANY].memory)->labels_a_node = seed % 3 ? 2 : 0;
            wf_arena_free(&arena);
        }
        close_trial(&t);
        wf_plain_world_free(&plain);
    }
    wf_assert_enough(t.found > 500 && t.refused > 500);
}

static void plain_worlds_match_routes_and_dijkstra(void **state)
{
    (void)state;
    try_worlds(0, 60, BARE, (wf_make_options){.threads = 1});
    try_worlds(1000, 30, BARE, (wf_make_options){.threads = 1, .most_arcs = 300});
}

static void sizes_and_terrains_match_routes_and_dijkstra(void **state)
{
    (void)state;
    try_worlds(5000, 40, VARIED, (wf_make_options){.threads = 1});
    try_worlds(15000, 20, VARIED, (wf_make_options){.threads = 1, .most_arcs = 400, .longest_gate_list = 2});
}

static void every_traveller_matches_routes_and_dijkstra(void **state)
{
    (void)state;
    try_worlds(2000, 250, RICH, (wf_make_options){.threads = 1});
    try_worlds(3000, 60, RICH, (wf_make_options){.threads = 1, .longest_gate_list = 2});
    try_worlds(4000, 60, RICH, (wf_make_options){.threads = 1, .most_arcs = 200});
}

/* ---- Navmeshes: zones 0 and 1, beside the grids of a plain world ---- */

typedef struct mixture {
    wf_plain_world plain;
    wf_mesh mesh;
    wf_dice dice;
} mixture;

enum { MESH_ZONES = 2, MIXED_ZONES = 4, MIXED_LINKS = 12 };

static wf_site mixed_site(mixture *mix)
{
    const int zone = wf_roll(&mix->dice, 0, MIXED_ZONES - 1);
    uint64_t seed = (uint64_t)wf_roll(&mix->dice, 1, 1 << 30);
    uint32_t face;
    if (zone < MESH_ZONES)
        return (wf_site){(uint32_t)zone, wf_test_mesh_point(&mix->mesh, &seed, &face)};
    wf_plain_site site;
    do
        site = wf_plain_random_site(&mix->plain, &mix->dice);
    while (site.zone != 0);
    return (wf_site){(uint32_t)zone, wf_plain_position(&mix->plain, site).at};
}

static wf_position mixed_position(mixture *mix)
{
    const wf_site site = mixed_site(mix);
    return (wf_position){zone_names[site.zone], site.zone < MESH_ZONES ? 3 : 2, site.at};
}

static wf_world *mixed_world(mixture *mix)
{
    wf_blueprint blueprint = {.hash = "mixed"};
    wf_ground *mesh = NULL;
    assert_int_equal(wf_navmesh_create(&(wf_navmesh_def){.mesh = &mix->mesh, .up = 2}, &mesh), WF_OK);
    assert_true(wf_array_push(&blueprint.grounds, mesh));
    assert_true(wf_array_push(&blueprint.grounds, wf_plain_grid_ground(mix->plain.zones[0].grid)));
    for (uint32_t i = 0; i < MIXED_ZONES; i++)
        assert_true(wf_array_push(
            &blueprint.zones, (wf_zone_def){.name = zone_names[i], .ground = i >= MESH_ZONES, .speed = 1, .snap = 2}));
    for (int i = 0; i < MIXED_LINKS; i++) {
        wf_link_def link = {.name = wf_arena_text(&blueprint.text, (char[]){(char)('a' + i)}, 1),
                            .kind = "door",
                            .data = "",
                            .both_ways = i % 2,
                            .cost = i % 3,
                            .price = i % 4};
        link.from = mixed_site(mix);
        link.to = mixed_site(mix);
        assert_true(wf_array_push(&blueprint.links, link));
    }
    for (int i = 0; i < PLACES; i++)
        assert_true(wf_array_push(&blueprint.places, (wf_place_def){place_names[i], i % 2 ? "uneven" : "even",
                                                                    mixed_site(mix), .cited = {0}}));
    wf_world *world = NULL;
    assert_int_equal(wf_world_make(&blueprint, &(wf_make_options){.threads = 1}, &world, NULL), WF_OK);
    return world;
}

static void ask_mixed_world(trial *t, mixture *mix)
{
    wf_dice *dice = &mix->dice;
    for (int i = 0; i < ENDS; i++) {
        t->from[i] = mixed_position(mix);
        t->to[i] = mixed_position(mix);
    }
    const wf_cast home = {sizeof home, "home", NULL, mixed_position(mix), 4, 1};
    wf_traveller traveller = WF_TRAVELLER_INIT;
    traveller.speed = wf_chance(dice, 40) ? 1.5 : WF_UNSET;
    traveller.radius = wf_chance(dice, 20) ? 0.1 : WF_UNSET;
    traveller.budget = wf_chance(dice, 30) ? 3 : WF_UNSET;
    traveller.casts = (wf_cast_list){&home, wf_chance(dice, 30)};
    t->options.traveller = &traveller;
    t->options.algorithm = wf_chance(dice, 25) ? WF_ALGORITHM_EXACT : WF_ALGORITHM_AUTO;
    t->options.max_cost = wf_chance(dice, 30) ? wf_roll(dice, 3, 15) + 0.0371 : WF_UNSET;
    check_against_routes(t);
    t->options.traveller = NULL;
}

static void navmeshes_match_routes(void **state)
{
    (void)state;
    trial t = {0};
    for (uint64_t seed = 0; seed < 25; seed++) {
        mixture mix = {.dice = {seed, 0},
                       .mesh = wf_test_mesh(&(wf_test_mesh_def){.seed = seed, .columns = 9, .rows = 6, .holes = 0.15})};
        wf_plain_world_random(&mix.plain, &mix.dice, 12);
        open_trial(&t, mixed_world(&mix));
        for (int i = 0; i < 4; i++)
            ask_mixed_world(&t, &mix);
        close_trial(&t);
        wf_mesh_free(&mix.mesh);
        wf_plain_world_free(&mix.plain);
    }
    assert_true(t.found > 500 && t.refused > 100);
}

/* ---- One world, for the edges ---- */

typedef struct fixture {
    wf_plain_world plain;
    wf_dice dice;
    trial t;
    wf_error error;
} fixture;

static int set_up(void **state)
{
    fixture *f = *state = calloc(1, sizeof *f);
    if (!f)
        return -1;
    f->dice.seed = 7;
    wf_plain_world_random(&f->plain, &f->dice, 20);
    open_trial(&f->t, wf_plain_world_make(&f->plain, &(wf_make_options){.threads = 1}));
    for (int i = 0; i < ENDS; i++)
        f->t.from[i] = f->t.to[i] = (wf_position){.name = place_names[i]};
    return 0;
}

static int tear_down(void **state)
{
    fixture *f = *state;
    close_trial(&f->t);
    wf_plain_world_free(&f->plain);
    free(f);
    return 0;
}

static void assert_refused(const fixture *f, wf_status got, wf_status expected, const char *words)
{
    assert_int_equal(got, expected);
    if (!strstr(f->error.message, words))
        fail_msg("\"%s\" lacks \"%s\"", f->error.message, words);
}

static void a_tag_is_matched_whole_and_suggested(void **state)
{
    fixture *f = *state;
    const wf_trip *trip;
    static const char *const asked[][2] = {
        {"evem", "did you mean \"even\"?"}, {"eve", "\"eve\""}, {"ven", "\"ven\""}, {"any;even", "tag"}, {"", "tag"}};
    for (size_t i = 0; i < WF_COUNT_OF(asked); i++)
        assert_refused(f, wf_nearest(f->t.planner, f->t.from, asked[i][0], NULL, 0, NULL, &trip, &f->error),
                       WF_UNKNOWN_NAME, asked[i][1]);
}

static void bad_questions_name_the_cause(void **state)
{
    fixture *f = *state;
    trial *t = &f->t;
    wf_error *error = &f->error;
    const wf_trip *trip;
    t->to[3] = (wf_position){"zone0", 2, {1e6, 0, 0}};
    assert_refused(f, wf_matrix(t->planner, t->from, ENDS, t->to, ENDS, NULL, t->costs, error), WF_OFF_MAP, "to[3]: ");
    assert_refused(f, wf_matrix(t->planner, t->to, ENDS, t->from, 1, NULL, t->costs, error), WF_OFF_MAP, "from[3]: ");
    assert_refused(f, wf_nearest(t->planner, t->from, NULL, t->to, ENDS, NULL, &trip, error), WF_OFF_MAP, "targets[3]");
    assert_refused(f, wf_nearest(t->planner, t->from, NULL, t->to, 0, NULL, &trip, error), WF_BAD_REQUEST, "either");
    assert_refused(f, wf_nearest(t->planner, t->from, "any", t->to, 1, NULL, &trip, error), WF_BAD_REQUEST, "not both");
    assert_refused(f, wf_matrix(t->planner, t->from, 2001, t->to, 2000, NULL, t->costs, error), WF_TOO_LARGE, "2001");
    assert_refused(f, wf_matrix(t->planner, t->from, 1, t->to, 100001, NULL, t->costs, error), WF_TOO_LARGE, "\"to\"");
    assert_refused(f, wf_matrix(t->planner, NULL, 1, t->to, 1, NULL, t->costs, error), WF_BAD_REQUEST, "missing");
    assert_refused(f, wf_reach(t->planner, t->from, NULL, NULL, NULL, error), WF_BAD_REQUEST, "answer");
    t->options.max_cost = NAN;
    assert_refused(f, wf_reach(t->planner, t->from, &t->options, note_visit, NULL, error), WF_BAD_REQUEST, "max_cost");
    t->options.partial = true;
    assert_refused(f, wf_reach(t->planner, t->from, &t->options, note_visit, NULL, error), WF_BAD_REQUEST, "partial");
    assert_int_equal(wf_matrix(t->planner, NULL, 0, t->from, ENDS, NULL, NULL, error), WF_OK);
}

static void a_cost_of_exactly_max_cost_is_kept(void **state)
{
    fixture *f = *state;
    trial *t = &f->t;
    int tried = 0;
    for (int i = 0; i < PLACES; i++) {
        const wf_position goal = {.name = place_names[i]};
        t->options.max_cost = WF_UNSET;
        const double cost = route_cost(t, t->from, &goal);
        for (int short_of = 0; short_of < 2 && !isinf(cost) && cost > 0; short_of++, tried++) {
            t->options.max_cost = cost - 1e-5 * short_of * (1 + cost);
            assert_int_equal(wf_matrix(t->planner, t->from, 1, &goal, 1, &t->options, t->costs, NULL), WF_OK);
            assert_cost(t->costs[0], short_of ? INFINITY : cost);
            assert_cost(reach(t).places[i], t->costs[0]);
            assert_int_equal(check_nearest(t, NULL, &goal, 1) == NULL, short_of);
        }
    }
    assert_true(tried > 0);
}

static bool stop_at_once(void *context, wf_reached_type type, const char *name, double cost)
{
    (void)type, (void)name, (void)cost;
    ++*(int *)context;
    return false;
}

static void a_visitor_can_stop(void **state)
{
    fixture *f = *state;
    int calls = 0;
    assert_int_equal(wf_reach(f->t.planner, f->t.from, NULL, stop_at_once, &calls, NULL), WF_OK);
    assert_int_equal(calls, 1);
}

static void long_rows_make_no_trips_and_give_their_memory_back(void **state)
{
    enum { LONG = 20000 };
    fixture *f = *state;
    trial *t = &f->t;
    static wf_position goals[LONG];
    static double costs[2 * LONG];
    for (int i = 0; i < LONG; i++)
        goals[i] = wf_plain_position(&f->plain, wf_plain_random_site(&f->plain, &f->dice));
    assert_int_equal(wf_matrix(t->planner, t->from, 2, goals, LONG, NULL, costs, NULL), WF_OK);
    const wf_survey *survey = t->planner->extras[WF_EXTRA_MANY].memory;
    assert_int_equal(survey->trip.legs.capacity, 0);
    for (int i = 0; i < 2 * LONG; i += 37)
        assert_cost(costs[i], route_cost(t, &t->from[i / LONG], &goals[i % LONG]));
    const wf_trip *trip;
    assert_int_equal(wf_nearest(t->planner, t->from, NULL, goals, LONG, NULL, &trip, NULL), WF_OK);
    assert_int_equal(survey->goals.capacity + survey->queue.capacity, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plain_worlds_match_routes_and_dijkstra),
        cmocka_unit_test(every_traveller_matches_routes_and_dijkstra),
        cmocka_unit_test(sizes_and_terrains_match_routes_and_dijkstra),
        cmocka_unit_test(navmeshes_match_routes),
        cmocka_unit_test_setup_teardown(a_tag_is_matched_whole_and_suggested, set_up, tear_down),
        cmocka_unit_test_setup_teardown(bad_questions_name_the_cause, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_cost_of_exactly_max_cost_is_kept, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_visitor_can_stop, set_up, tear_down),
        cmocka_unit_test_setup_teardown(long_rows_make_no_trips_and_give_their_memory_back, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
