/* Standing blocks and closed links, against Dijkstra's search over a world whose cells have been taken out. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "hierarchy/live/snapshot.h"
#include "hierarchy/plan/planner.h"
#include "hierarchy/world/outline.h"
#include "tests/support/plain_world.h"

enum { MOST_LEGS = 64 };
static const char *const BLOCK_NAMES[WF_PLAIN_OBSTACLES] = {"0", "1", "2", "3", "4", "5"};

typedef struct tally {
    int found, refused, dearer, blamed, stood, fell, moved;
} tally;

typedef struct trial {
    wf_plain_world plain, after; /* as built, and as edited */
    wf_plain_grid grids[WF_PLAIN_ZONES];
    wf_plain_obstacle blocks[WF_PLAIN_OBSTACLES];
    double corners[WF_PLAIN_OBSTACLES][6];
    uint64_t closed;
    wf_dice dice;
    wf_world *world, *snapshot;
    wf_planner *planner;
    wf_plain_site ends[2];
    wf_position from, to;
    wf_route_options options;
    double best;
    tally *seen;
} trial;

static bool is_covered(const trial *t, wf_plain_site site)
{
    for (int i = 0; i < WF_PLAIN_OBSTACLES && site.zone >= 0; i++)
        if (t->blocks[i].zone == site.zone &&
            wf_barrier_holds(&t->blocks[i].shape, wf_plain_position(&t->plain, site).at))
            return true;
    return false;
}

/* Sides and radii that pass through no cell's centre. */
static wf_outline random_outline(trial *t, wf_plain_site site, double *corners)
{
    const wf_point at = wf_plain_position(&t->plain, site).at;
    const int sort = wf_roll(&t->dice, 0, 2);
    const double x = sort ? wf_roll(&t->dice, 0, 2) + 0.137 : 0, y = sort ? wf_roll(&t->dice, 0, 2) + 0.211 : 0;
    memcpy(corners, (double[]){at.x - x, at.y - y, at.x + x, at.y - y, at.x + 0.0171, at.y + y}, sizeof(double[6]));
    return (wf_outline){sizeof(wf_outline),
                        t->plain.zones[site.zone].name,
                        {at.x - x, at.y - y},
                        {at.x + x, at.y + y},
                        sort ? 0 : wf_roll(&t->dice, 0, 4) / 2.0 + 0.113,
                        -100,
                        100,
                        sort == 2 ? corners : NULL,
                        sort == 2 ? 3 : 0};
}

static void enter(wf_ledger *ledger, wf_change_type type, const char *name, const wf_outline *outline)
{
    wf_change change = WF_CHANGE_INIT;
    change.type = type;
    change.name = name;
    change.outline = outline;
    assert_true(wf_ledger_append(ledger, wf_entry_make(&change, ledger->next_serial++, 1, 0)));
}

static void edit(trial *t)
{
    wf_ledger *ledger = wf_ledger_make();
    ledger->revision = ledger->narrowed = 1;
    for (int i = 0; i < WF_PLAIN_OBSTACLES; i++) {
        const wf_plain_site site = wf_plain_random_site(&t->plain, &t->dice);
        const wf_outline outline = random_outline(t, site, t->corners[i]);
        t->blocks[i] = (wf_plain_obstacle){wf_chance(&t->dice, 60) ? site.zone : -1, wf_outline_shape(&outline)};
        if (t->blocks[i].zone >= 0)
            enter(ledger, WF_BLOCK, BLOCK_NAMES[i], &outline);
    }
    for (int i = 0; i < t->plain.link_count; i++)
        if (wf_chance(&t->dice, 20)) {
            t->closed |= UINT64_C(1) << i;
            enter(ledger, WF_CLOSE_LINK, t->plain.links[i].name, NULL);
        }
    assert_int_equal(wf_snapshot_make(t->world, ledger, &t->snapshot, NULL, NULL), WF_OK);
    wf_ledger_release(ledger);
}

/* Makes `after` from the blocks and closed links as they now are. */
static void rebuild(trial *t)
{
    t->after = t->plain;
    for (int zone = 0; zone < t->plain.zone_count; zone++) {
        wf_barrier shapes[WF_PLAIN_OBSTACLES];
        size_t count = 0;
        for (int i = 0; i < WF_PLAIN_OBSTACLES; i++)
            if (t->blocks[i].zone == zone)
                shapes[count++] = t->blocks[i].shape;
        free(t->grids[zone].cells);
        t->grids[zone] = wf_plain_grid_without(t->plain.zones[zone].grid, shapes, count);
        t->after.zones[zone].grid = &t->grids[zone];
    }
    wf_plain_traveller *who = &t->after.who;
    who->avoided_links |= t->closed;
    for (int i = 0; i < t->plain.link_count; i++)
        who->avoided_links |= (uint64_t)(is_covered(t, t->plain.links[i].from) || is_covered(t, t->plain.links[i].to))
                              << i;
    for (int i = who->cast_count; i-- > 0;)
        if (is_covered(t, who->casts[i].to))
            who->casts[i] = who->casts[--who->cast_count];
    /* A road is cut wherever it crosses a block. */
    for (int i = t->after.road_count; i-- > 0;)
        for (int k = 0; k < WF_PLAIN_OBSTACLES; k++) {
            const wf_plain_road road = t->after.roads[i];
            if (t->blocks[k].zone == road.from.zone &&
                wf_barrier_meets(&t->blocks[k].shape, wf_plain_position(&t->plain, road.from).at,
                                 wf_plain_position(&t->plain, road.to).at)) {
                t->after.roads[i] = t->after.roads[--t->after.road_count];
                break;
            }
        }
}

static double plain_cost(const trial *t, wf_plain_site from, wf_plain_site to)
{
    const wf_plain_answer best = wf_plain_best(&t->after, from, to, WF_BY_COST, true);
    return best.found ? best.cost : INFINITY;
}

static void assert_same_cost(double got, double expected)
{
    wf_assert_close(fmin(got, 1e12), fmin(expected, 1e12));
}

/* NULL if there is none. */
static const wf_trip *route(const trial *t, const wf_world *world, const wf_route_options *options)
{
    const wf_trip *trip = NULL;
    assert_int_equal(wf_planner_set_world(t->planner, world, NULL), WF_OK);
    const wf_status status = wf_route(t->planner, &t->from, &t->to, options, &trip, NULL);
    assert_int_equal(status, trip ? WF_OK : WF_NO_ROUTE);
    return trip;
}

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

static wf_recheck_verdict recheck(trial *t, const wf_trip *trip)
{
    wf_leg_outline legs[MOST_LEGS];
    assert_true(trip->leg_count <= MOST_LEGS);
    for (size_t i = 0; i < trip->leg_count; i++) {
        const wf_leg *leg = wf_trip_leg(trip, i);
        legs[i] = (wf_leg_outline){sizeof *legs,   leg->type == WF_LEG_LINK ? leg->name : NULL,
                                   leg->entrance,  leg->from.name,
                                   leg->points,    leg->point_count,
                                   leg->from.axes, leg->on_road};
    }
    wf_planner *other;
    wf_recheck_verdict verdict = WF_RECHECK_VERDICT_INIT;
    assert_int_equal(wf_planner_create(t->snapshot, &other, NULL), WF_OK);
    assert_int_equal(wf_recheck(other, legs, trip->leg_count, 2, NULL, &verdict, NULL), WF_CONFLICT);
    assert_int_equal(wf_recheck(other, legs, trip->leg_count, 0, t->options.traveller, &verdict, NULL), WF_OK);
    wf_planner_destroy(other);
    return verdict;
}

/* An old route that stands can be replayed, and is still the best. A new one is never found wanting. */
static void check_recheck(trial *t)
{
    const wf_trip *trip = route(t, t->world, &t->options);
    if (!trip)
        return;
    const wf_recheck_verdict verdict = recheck(t, trip);
    *(verdict.stands ? &t->seen->stood : &t->seen->fell) += 1;
    assert_int_equal(verdict.best, verdict.stands);
    if (verdict.stands) {
        wf_plain_check_route(&t->after, trip, t->ends[0], t->ends[1], WF_PATH_TURNS);
        assert_same_cost(trip->cost, t->best);
    }
    trip = route(t, t->snapshot, &t->options);
    assert_true(!trip || recheck(t, trip).stands);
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

static bool can_be_end(const trial *t, wf_plain_site site)
{
    return !is_covered(t, site) && wf_plain_can_stand(&t->after, &t->after.who, site);
}

static void ask(trial *t, void (*check)(trial *t))
{
    wf_arena arena = {0};
    t->plain.who = wf_chance(&t->dice, 50) ? wf_plain_random_traveller(&t->plain, &t->dice) : (wf_plain_traveller){0};
    /* A wide traveller keeps clear of a block along a road too, which the reference does not know. */
    t->plain.who.radius = t->plain.road_count > 0 ? 0 : t->plain.who.radius;
    const wf_traveller given = wf_plain_given(&t->plain, &t->plain.who, &arena);
    t->options = (wf_route_options)WF_ROUTE_OPTIONS_INIT;
    t->options.traveller = &given;
    rebuild(t);
    for (int end = 0; end < 2; end++)
        for (int tries = 0; tries == 0 || (tries < 20 && !can_be_end(t, t->ends[end])); tries++)
            t->ends[end] = wf_plain_random_site(&t->plain, &t->dice);
    t->from = wf_plain_position(&t->plain, t->ends[0]);
    t->to = wf_plain_position(&t->plain, t->ends[1]);
    assert_int_equal(wf_planner_set_world(t->planner, t->snapshot, NULL), WF_OK);
    if (can_be_end(t, t->ends[0]) && can_be_end(t, t->ends[1])) {
        t->best = plain_cost(t, t->ends[0], t->ends[1]);
        check(t);
    }
    wf_arena_free(&arena);
}

/* One planner goes from world to world. */
static tally try_worlds(uint64_t first_seed, uint64_t count, void (*check)(trial *t))
{
    tally seen = {0};
    wf_planner *planner = NULL;
    for (uint64_t seed = first_seed; seed < first_seed + count; seed++) {
        trial t = {.dice = {seed, 0}, .seen = &seen};
        wf_plain_world_random(&t.plain, &t.dice, 16);
        if (seed % 5 < 2)
            wf_plain_world_vary(&t.plain, &t.dice);
        if (seed % 2)
            wf_plain_world_enrich(&t.plain, &t.dice);
        t.world = wf_plain_world_make(&t.plain, &(wf_make_options){.threads = 1, .most_arcs = seed % 7 ? 0 : 20});
        if (!planner)
            assert_int_equal(wf_planner_create(t.world, &planner, NULL), WF_OK);
        t.planner = planner;
        edit(&t);
        for (int i = 0; i < 6; i++)
            ask(&t, check);
        if (seed % 3 == 0)
            assert_int_equal(wf_planner_set_world(planner, NULL, NULL), WF_OK);
        wf_world_close(t.world);
        wf_world_close(t.snapshot);
        for (int zone = 0; zone < WF_PLAIN_ZONES; zone++)
            free(t.grids[zone].cells);
        wf_plain_world_free(&t.plain);
    }
    wf_planner_destroy(planner);
    return seen;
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

static void explanations_name_what_is_in_the_way(void **state)
{
    (void)state;
    assert_true(try_worlds(300000, 40, check_explanation).blamed > 10);
}

static void a_route_that_stands_can_be_replayed(void **state)
{
    (void)state;
    const tally seen = try_worlds(400000, 80, check_recheck);
    assert_true(seen.stood > 50 && seen.fell > 30);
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
        cmocka_unit_test(explanations_name_what_is_in_the_way),
        cmocka_unit_test(a_route_that_stands_can_be_replayed),
        cmocka_unit_test(a_position_moves_off_a_block),
        cmocka_unit_test(obstacles_may_be_polygons),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
