/* Size classes on a hall and a yard: which sibling answers, what is shared, and what a big traveller is told. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

#include "hierarchy/plan/planner.h"
#include "tests/support/plain_world.h"

enum { HALL, YARD, WIDTH = 21, HEIGHT = 11, SWAMP = 2 };

/* The hall is cut at x = 10 by a wall with a gap of one cell at y = 2, and one of three at y = 7 that is all swamp. */
static wf_ground *make_ground(bool hall)
{
    uint8_t cells[WIDTH * HEIGHT];
    memset(cells, WF_PLAIN_FLOOR, sizeof cells);
    for (int y = 0; hall && y < HEIGHT; y++)
        cells[y * WIDTH + 10] = y >= 6 && y <= 8 ? WF_PLAIN_FLOOR | SWAMP << WF_PLAIN_TERRAIN_SHIFT : y == 2;
    return wf_plain_grid_ground(&(wf_plain_grid){
        .width = WIDTH, .height = HEIGHT, .diagonal = 2, .cells = cells, .weights = hall ? wf_plain_weights : NULL});
}

static void count_warning(void *context, const wf_diagnostic *warning)
{
    assert_non_null(strstr(warning->message, "exact, but slower"));
    ++*(int *)context;
}

typedef struct castle {
    wf_world *world;
    wf_planner *planner;
    int warnings;
    wf_error error;
} castle;

static wf_traveller sized(double radius, const wf_named_value *terrain)
{
    wf_traveller who = WF_TRAVELLER_INIT;
    who.radius = radius;
    who.terrains = (wf_value_list){terrain, terrain != NULL};
    return who;
}

static castle open_castle(const wf_traveller *stored, size_t count)
{
    static const char *const names[] = {"a", "b", "c", "d", "e", "f", "g", "h", "i"};
    castle c = {0};
    wf_blueprint blueprint = {0};
    for (uint32_t i = HALL; i <= YARD; i++) {
        assert_true(wf_array_push(&blueprint.grounds, make_ground(i == HALL)));
        assert_true(wf_array_push(
            &blueprint.zones, (wf_zone_def){.name = i == HALL ? "hall" : "yard", .ground = i, .speed = 1, .snap = 2}));
    }
    /* The hatch is against the wall. */
    for (int hatch = 0; hatch < 2; hatch++)
        assert_true(wf_array_push(&blueprint.links, (wf_link_def){.name = hatch ? "hatch" : "gate",
                                                                  .kind = "door",
                                                                  .data = "",
                                                                  .from = {HALL, {hatch ? 0 : 18, 2, 0}},
                                                                  .to = {YARD, {5, 5, 0}}}));
    assert_true(wf_array_push(&blueprint.terrains, (wf_terrain_def){.name = "swamp", .id = SWAMP, .weight = 2}));
    for (size_t i = 0; i < count; i++)
        assert_true(wf_array_push(&blueprint.travellers, (wf_traveller_def){names[i], stored[i], .cited = {0}}));
    const wf_make_options options = {.threads = 1, .on_unindexed = count_warning, .context = &c.warnings};
    assert_int_equal(wf_world_make(&blueprint, &options, &c.world, NULL), WF_OK);
    assert_int_equal(wf_planner_create(c.world, &c.planner, NULL), WF_OK);
    return c;
}

static void close_castle(const castle *c)
{
    wf_planner_destroy(c->planner);
    wf_world_close(c->world);
}

/* From the hall at this x to the yard; NULL if it fails. */
static const wf_trip *cross(castle *c, wf_traveller who, double x, double snap)
{
    wf_route_options options = WF_ROUTE_OPTIONS_INIT;
    options.traveller = &who;
    options.snap = snap;
    const wf_trip *trip = NULL;
    return wf_route(c->planner, &(wf_position){"hall", 2, {x, 2, 0}}, &(wf_position){"yard", 2, {5, 5, 0}}, &options,
                    &trip, &c->error) == WF_OK
               ? trip
               : NULL;
}

static void assert_crosses(castle *c, wf_traveller who, double cost)
{
    const wf_trip *trip = cross(c, who, 3, 0);
    wf_assert_close(trip ? trip->cost : -1, cost);
}

static const wf_named_value no_swamp = {"swamp", INFINITY}, quick_swamp = {"swamp", 0.5}, same_swamp = {"swamp", 2};

static void travellers_alike_share_a_sibling_and_its_index(void **state)
{
    (void)state;
    castle c = open_castle((wf_traveller[]){sized(0.5, &same_swamp), sized(0.8, NULL), sized(1, NULL)}, 3);
    assert_int_equal(c.world->siblings.count, 1);
    assert_crosses(&c, sized(0.4, NULL), 3);
    assert_ptr_equal(c.planner->world, c.world);
    assert_crosses(&c, sized(0.9, NULL), 26);
    assert_true(c.planner->world == c.world->siblings.items[0] && c.planner->profile.index && !c.planner->profile.fits);
    assert_crosses(&c, sized(0.6, NULL), 26);
    assert_ptr_equal(c.planner->world, c.world);
    close_castle(&c);
}

static void a_zone_without_the_terrain_keeps_its_chart(void **state)
{
    (void)state;
    castle c = open_castle((wf_traveller[]){sized(0, &no_swamp), sized(1, NULL), sized(1, &no_swamp)}, 3);
    wf_world *const *siblings = c.world->siblings.items;
    assert_int_equal(c.world->siblings.count, 3);
    assert_ptr_equal(siblings[0]->zones[YARD].chart, c.world->zones[YARD].chart);
    assert_ptr_equal(siblings[2]->zones[YARD].chart, siblings[1]->zones[YARD].chart);
    assert_crosses(&c, sized(1, &quick_swamp), 24.5);
    assert_ptr_equal(c.planner->world, siblings[1]);
    assert_true(wf_chart_fits(&c.planner->profile, &siblings[1]->zones[YARD]));
    assert_false(wf_chart_fits(&c.planner->profile, &siblings[1]->zones[HALL]));
    assert_null(cross(&c, sized(1, &no_swamp), 3, 0));
    close_castle(&c);
}

static void classes_past_the_limit_are_warned_of_and_still_right(void **state)
{
    (void)state;
    wf_named_value weights[WF_MAX_SIZE_CLASSES + 1];
    wf_traveller stored[WF_MAX_SIZE_CLASSES + 1];
    for (int i = 0; i <= WF_MAX_SIZE_CLASSES; i++) {
        weights[i] = (wf_named_value){"swamp", 3 + i};
        stored[i] = sized(1, &weights[i]);
    }
    castle c = open_castle(stored, WF_COUNT_OF(stored));
    assert_true(c.warnings == 1 && c.world->siblings.count == WF_MAX_SIZE_CLASSES);
    assert_crosses(&c, stored[WF_MAX_SIZE_CLASSES], 24 + weights[WF_MAX_SIZE_CLASSES].value);
    close_castle(&c);
}

static void a_tight_start_moves_within_snap_or_is_refused(void **state)
{
    (void)state;
    castle c = open_castle(NULL, 0);
    const wf_trip *trip = cross(&c, sized(1, NULL), 0, WF_ZONE_SNAP);
    assert_true(trip && wf_trip_leg(trip, 0)->from.at.x == 1 && wf_trip_leg(trip, 0)->from.at.y == 2);
    assert_null(cross(&c, sized(1, NULL), 0, 0));
    assert_string_equal(c.error.message, "the start in zone \"hall\" has no room for a radius of 1");
    close_castle(&c);
}

static void bad_terrains_name_the_cause(void **state)
{
    (void)state;
    castle c = open_castle(NULL, 0);
    assert_null(cross(&c, sized(0, &(wf_named_value){"swmap", 3}), 3, 0));
    assert_non_null(strstr(c.error.message, "there is no terrain \"swmap\""));
    assert_null(cross(&c, sized(0, &(wf_named_value){"swamp", 0}), 3, 0));
    assert_non_null(strstr(c.error.message, "the weight of terrain \"swamp\" must be from"));
    close_castle(&c);
}

static void one_planner_serves_worlds_of_any_size_in_turn(void **state)
{
    (void)state;
    castle c = open_castle((wf_traveller[]){sized(1, NULL)}, 1);
    for (uint64_t seed = 0; seed < 20; seed++) {
        wf_dice dice = {seed, 0};
        wf_plain_world plain;
        wf_plain_world_random(&plain, &dice, 4 + 2 * (int)seed);
        wf_world *other = wf_plain_world_make(&plain, &(wf_make_options){.threads = 1});
        assert_int_equal(wf_bind_planner(c.planner, other), WF_OK);
        const wf_plain_site from = wf_plain_random_site(&plain, &dice), to = wf_plain_random_site(&plain, &dice);
        const wf_position start = wf_plain_position(&plain, from), goal = wf_plain_position(&plain, to);
        const wf_plain_answer best = wf_plain_best(&plain, from, to, WF_BY_COST, true);
        double cost;
        assert_int_equal(wf_matrix(c.planner, &start, 1, &goal, 1, NULL, &cost, NULL), WF_OK);
        wf_assert_close(isinf(cost) ? -1 : cost, best.found ? best.cost : -1);
        assert_int_equal(wf_bind_planner(c.planner, c.world), WF_OK);
        wf_world_close(other);
        wf_plain_world_free(&plain);
        assert_crosses(&c, sized(seed % 2 ? 1 : 0.6, NULL), 26);
    }
    close_castle(&c);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(travellers_alike_share_a_sibling_and_its_index),
        cmocka_unit_test(a_zone_without_the_terrain_keeps_its_chart),
        cmocka_unit_test(classes_past_the_limit_are_warned_of_and_still_right),
        cmocka_unit_test(a_tight_start_moves_within_snap_or_is_refused),
        cmocka_unit_test(bad_terrains_name_the_cause),
        cmocka_unit_test(one_planner_serves_worlds_of_any_size_in_turn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
