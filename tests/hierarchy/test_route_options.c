/* A route's options, alone and together, against Dijkstra's search over every cell on seeded random worlds. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "hierarchy/plan/route/routing.h"
#include "tests/support/plain_world.h"
#include "tests/support/rounds.h"

enum { MOST_STOPS = 2, MOST_BUDGET = 8, MOST_ALTERNATIVES = 3 };

typedef struct tally {
    int found, refused, over_max_cost, ended_early, set_down_near, off_floor, fell_short, shared_budget, alternatives,
        without_own_cast, with_more_links, owed;
} tally;

typedef struct trial {
    wf_plain_world *plain;
    wf_planner *planner;
    wf_plain_site halts[MOST_STOPS + 2];
    int stages;
    wf_position target;
    wf_route_options options;
    tally *seen;
} trial;

static const wf_plain_grid *goal_grid(const trial *t)
{
    return t->plain->zones[t->halts[t->stages].zone].grid;
}

static double distance(const wf_plain_grid *grid, int cell, wf_point to)
{
    const wf_point at = wf_plain_centre(grid, cell);
    return sqrt((at.x - to.x) * (at.x - to.x) + (at.y - to.y) * (at.y - to.y));
}

/* Whether a cell of the goal's zone is on a trigger that the cell `unless`, which may be -1, is not on. */
static bool is_on_trigger(const trial *t, int cell, int unless)
{
    for (int i = 0; i < 2 * t->plain->link_count; i++) {
        const wf_plain_link *link = &t->plain->links[i / 2];
        const int zone = t->halts[t->stages].zone;
        if (wf_plain_trigger_holds(t->plain, link, i % 2, zone, wf_plain_centre(goal_grid(t), cell)) &&
            (unless < 0 || !wf_plain_trigger_holds(t->plain, link, i % 2, zone, wf_plain_centre(goal_grid(t), unless))))
            return true;
    }
    return false;
}

/* The least cost, by every stop, of each cell of the goal's zone: every way to share the budget is tried. */
static double *plain_costs(const trial *t)
{
    wf_plain_world *plain = t->plain;
    const int budget = plain->who.has_budget ? plain->who.budget : 0,
              cells = goal_grid(t)->width * goal_grid(t)->height;
    const int first_node = plain->zones[t->halts[t->stages].zone].first_node;
    double so_far[MOST_STOPS + 2][MOST_BUDGET + 1] = {{0}}, *least = wf_allocate(double, cells);
    for (int cell = 0; cell < cells; cell++)
        least[cell] = INFINITY;
    for (int stage = 0; stage < t->stages; stage++) {
        for (int all = 0; all <= budget; all++)
            so_far[stage + 1][all] = INFINITY;
        for (int share = t->stages == 1 ? budget : 0; share <= budget; share++) {
            plain->who.budget = share;
            double *costs = wf_plain_costs(plain, t->halts[stage]);
            for (int all = share; all <= budget; all++)
                so_far[stage + 1][all] =
                    fmin(so_far[stage + 1][all],
                         so_far[stage][all - share] + costs[wf_plain_node(plain, t->halts[stage + 1])]);
            for (int cell = 0; cell < cells && stage + 1 == t->stages; cell++)
                least[cell] = fmin(least[cell], so_far[stage][budget - share] + costs[first_node + cell]);
            free(costs);
        }
    }
    return least;
}

static bool is_near_enough(const trial *t, int cell)
{
    const wf_plain_site goal = t->halts[t->stages], before = t->halts[t->stages - 1];
    return cell == goal.cell ||
           (t->options.within > 0 && distance(goal_grid(t), cell, t->target.at) <= t->options.within &&
            (!is_on_trigger(t, cell, goal.cell) || (before.zone == goal.zone && before.cell == cell)));
}

/* Frees the costs. */
static double least_at_an_end(const trial *t, double *costs)
{
    double least = INFINITY;
    for (int cell = 0; cell < goal_grid(t)->width * goal_grid(t)->height; cell++)
        least = is_near_enough(t, cell) ? fmin(least, costs[cell]) : least;
    free(costs);
    return least;
}

static double plain_best(const trial *t)
{
    return least_at_an_end(t, plain_costs(t));
}

/* Checks each stage as a route of its own, and returns the cell at which the last one ends. */
static int check_stages(const trial *t, const wf_trip *trip)
{
    wf_plain_site here = t->halts[0];
    wf_trip_store stage = {0};
    wf_trip sum = {0};
    size_t next = 0;
    for (int i = 1; i <= t->stages; i++) {
        wf_store_clear(&stage);
        while (next < trip->leg_count &&
               (i == t->stages || wf_plain_node(t->plain, here) != wf_plain_node(t->plain, t->halts[i]))) {
            const wf_leg *leg = wf_trip_leg(trip, next++);
            const double penalty = *leg->kind ? t->plain->who.penalties[leg->kind[strlen("kind")] - '0'] : 0;
            assert_int_equal(wf_store_add(&stage, leg, penalty), WF_OK);
            here = wf_plain_site_at(t->plain, leg->to);
        }
        stage.trip.leg_count = stage.legs.count;
        wf_plain_check_route(t->plain, &stage.trip, t->halts[i - 1], i == t->stages ? here : t->halts[i],
                             t->options.path);
        sum.cost += stage.trip.cost;
        sum.time += stage.trip.time;
        sum.price += stage.trip.price;
    }
    wf_store_free(&stage);
    wf_assert_close(trip->cost, sum.cost);
    wf_assert_close(trip->time, sum.time);
    assert_int_equal(trip->price, sum.price);
    assert_true(!t->plain->who.has_budget || trip->price <= t->plain->who.budget);
    assert_int_equal(here.zone, t->halts[t->stages].zone);
    return here.cell;
}

/* A set of links, in which own casts come after the world's. */
static uint64_t links_of(const wf_trip *trip)
{
    uint64_t set = 0;
    for (size_t i = 0; i < 2 * trip->leg_count; i++) {
        const char *name = i % 2 ? wf_trip_leg(trip, i / 2)->name : wf_trip_leg(trip, i / 2)->entrance;
        if (*name)
            set |= wf_bit((size_t)strtol(name + strcspn(name, "0123456789"), NULL, 10) +
                          (*name == 'o' ? WF_PLAIN_LINKS : 0));
    }
    return set;
}

static double plain_best_without(const trial *t, uint64_t banned)
{
    const wf_plain_traveller who = t->plain->who;
    t->plain->who.avoided_links |= banned;
    for (int i = 0; i < who.cast_count; i++)
        if (banned >> (WF_PLAIN_LINKS + i) & 1)
            t->plain->who.casts[i].cost = INFINITY;
    const double cost = plain_best(t);
    t->plain->who = who;
    return cost;
}

/* Tries every way to pick one link from each route. */
static double plain_next_best(const trial *t, const uint64_t *routes, size_t count)
{
    int picks = 1;
    double least = INFINITY;
    for (size_t i = 0; i < count; i++)
        picks *= wf_count_bits(routes[i]);
    for (int pick = 0; pick < picks; pick++) {
        uint64_t banned = 0;
        int left = pick;
        for (size_t i = 0; i < count; left /= wf_count_bits(routes[i++])) {
            uint64_t links = routes[i];
            for (int skip = left % wf_count_bits(links); skip > 0; skip--)
                links &= links - 1;
            banned |= links & (~links + 1);
        }
        least = fmin(least, plain_best_without(t, banned));
    }
    return least;
}

static bool is_too_dear(const trial *t, double cost)
{
    return cost == INFINITY || (t->options.max_cost != WF_UNSET && cost > t->options.max_cost);
}

/* From another start to the same ends, for a question with no stops. */
static double plain_rest(const trial *t, wf_plain_site from)
{
    trial rest = *t;
    rest.halts[0] = from;
    return least_at_an_end(t, plain_costs(&rest));
}

/* The best route that takes this leg, with every way to share the budget. */
static double plain_best_through(const trial *t, const wf_leg *leg)
{
    const wf_plain_traveller who = t->plain->who;
    const int left = who.has_budget ? who.budget - (int)leg->price : 0;
    double least = INFINITY;
    for (int share = 0; share <= left; share++) {
        t->plain->who.budget = share;
        double *costs = wf_plain_costs(t->plain, t->halts[0]);
        t->plain->who.budget = left - share;
        least = fmin(least, costs[wf_plain_node(t->plain, wf_plain_site_at(t->plain, leg->from))] + leg->cost +
                                plain_rest(t, wf_plain_site_at(t->plain, leg->to)));
        free(costs);
    }
    t->plain->who = who;
    return least;
}

/* A route that adds to the links of an earlier one is the best through one of them, and goes nowhere twice. */
static void check_further(const trial *t, const wf_trip *trip)
{
    bool explained = false;
    for (size_t i = 0; i < trip->leg_count; i++) {
        const wf_leg *leg = wf_trip_leg(trip, i);
        const wf_plain_site from = wf_plain_site_at(t->plain, leg->from), to = wf_plain_site_at(t->plain, leg->to);
        for (size_t k = 0; k <= i; k++)
            assert_int_not_equal(wf_plain_node(t->plain, to),
                                 wf_plain_node(t->plain, wf_plain_site_at(t->plain, wf_trip_leg(trip, k)->from)));
        explained =
            explained || (leg->type == WF_LEG_LINK && plain_rest(t, to) < fmin(plain_rest(t, from), plain_best(t)) &&
                          fabs(plain_best_through(t, leg) - trip->cost) < 1e-4);
    }
    assert_true(explained);
}

/* The cost of walking to the link, taking it and walking on, if that is surely no detour; otherwise INFINITY. */
static double plain_lone_ride(const trial *t, const wf_plain_link *link, wf_plain_site from, wf_plain_site to)
{
    trial there = *t, over = *t;
    there.halts[1] = over.halts[0] = from;
    over.halts[1] = to;
    there.options.within = over.options.within = 0;
    trial on = *t;
    on.halts[0] = to;
    const uint64_t all = UINT64_MAX;
    const double before = plain_best_without(&there, all), after = plain_best_without(&on, all);
    /* Walks that met would make a shorter walk of the whole way. */
    if (before + after + 2 >= plain_best_without(t, all) || before > plain_best(&there) || after > plain_best(&on) ||
        after + 0.02 > fmin(plain_best(t), plain_rest(t, from)))
        return INFINITY;
    const double ride = link->cost + t->plain->who.penalties[link->kind];
    const bool allowed =
        plain_best_without(&over, ~wf_bit((size_t)(link - t->plain->links))) < plain_best_without(&over, all);
    return allowed ? before + ride + after : INFINITY;
}

static void check_none_is_missed(const trial *t, const wf_trip *trip, const uint64_t *routes)
{
    const size_t count = trip->alternative_count;
    const double last = count < t->options.alternatives ? INFINITY : wf_trip_alternative(trip, count - 1)->cost;
    for (int i = 0; i < 2 * t->plain->link_count; i++) {
        const wf_plain_link *link = &t->plain->links[i / 2];
        if (link->from.zone != t->halts[0].zone || link->to.zone != t->halts[1].zone || i % 2 > link->both_ways ||
            (i % 2 && link->from.zone != link->to.zone))
            continue;
        const double cost = plain_lone_ride(t, link, i % 2 ? link->to : link->from, i % 2 ? link->from : link->to);
        if (is_too_dear(t, cost) || cost > last - 1e-4)
            continue;
        bool given = false;
        for (size_t k = 0; k <= count; k++)
            given |= routes[k] >> (i / 2) & 1;
        assert_true(given);
        t->seen->owed++;
    }
}

static void check_alternatives(const trial *t, const wf_trip *trip, int end)
{
    uint64_t routes[MOST_ALTERNATIVES + 1] = {links_of(trip)};
    assert_true(trip->alternative_count <= t->options.alternatives);
    assert_null(wf_trip_alternative(trip, trip->alternative_count));
    for (size_t i = 0; i < trip->alternative_count; i++) {
        const wf_trip *other = wf_trip_alternative(trip, i);
        const int cell = check_stages(t, other);
        routes[i + 1] = links_of(other);
        bool adds = false;
        for (size_t k = 0; k <= i; k++) {
            assert_true(routes[k] != routes[i + 1]);
            adds |= !(routes[k] & ~routes[i + 1]);
        }
        assert_true(other->cost > (i ? wf_trip_alternative(trip, i - 1) : trip)->cost - 1e-4);
        t->seen->with_more_links += adds;
        assert_true(other->reached == trip->reached && !is_too_dear(t, other->cost));
        if (trip->reached) {
            assert_true(is_near_enough(t, cell));
            const double without = plain_next_best(t, routes, i + 1);
            assert_true(other->cost < without + 1e-4 && (adds || other->cost > without - 1e-4));
            if (adds && t->stages == 1)
                check_further(t, other);
        } else {
            wf_assert_close(distance(goal_grid(t), cell, t->target.at), distance(goal_grid(t), end, t->target.at));
        }
        t->seen->alternatives++;
        t->seen->without_own_cast += (routes[0] & ~routes[i + 1]) >> WF_PLAIN_LINKS != 0;
    }
    if (trip->reached && trip->alternative_count < t->options.alternatives)
        assert_true(is_too_dear(t, plain_next_best(t, routes, trip->alternative_count + 1)));
    if (trip->reached && t->stages == 1 && t->options.alternatives > 0)
        check_none_is_missed(t, trip, routes);
}

/* `trip` is NULL if there was said to be none. No cell that is off the triggers may be a better end. */
static void check_partial(const trial *t, const wf_trip *trip)
{
    double *costs = plain_costs(t);
    const int end = trip ? check_stages(t, trip) : -1;
    const double away = trip ? distance(goal_grid(t), end, t->target.at) : INFINITY;
    for (int cell = 0; cell < goal_grid(t)->width * goal_grid(t)->height; cell++) {
        if (costs[cell] == INFINITY || is_on_trigger(t, cell, -1))
            continue;
        const double own = distance(goal_grid(t), cell, t->target.at);
        assert_true(trip && own > away - 1e-9 && (own > away + 1e-9 || costs[cell] > trip->cost - 1e-4));
    }
    if (trip) {
        assert_false(trip->reached || is_too_dear(t, trip->cost));
        wf_assert_close(trip->cost, costs[end]);
        check_alternatives(t, trip, end);
        t->seen->fell_short++;
    }
    free(costs);
}

static void check_reached(const trial *t, const wf_trip *trip, double best)
{
    const int end = check_stages(t, trip);
    const wf_routing *routing = t->planner->extras[WF_EXTRA_ROUTE].memory;
    assert_true(trip->reached && is_near_enough(t, end));
    wf_assert_close(trip->cost, best);
    check_alternatives(t, trip, end);
    t->seen->found++;
    t->seen->ended_early += end != t->halts[t->stages].cell;
    t->seen->set_down_near += end != t->halts[t->stages].cell && trip->leg_count > 0 &&
                              wf_trip_leg(trip, trip->leg_count - 1)->type == WF_LEG_LINK;
    t->seen->shared_budget += t->stages > 1 && routing->searches > (size_t)t->stages;
}

static void ask(trial asked)
{
    trial *t = &asked;
    wf_position stops[MOST_STOPS + 1];
    for (int i = 0; i < t->stages; i++)
        stops[i] = wf_plain_position(t->plain, t->halts[i]);
    t->options.via = stops + 1;
    t->options.via_count = (size_t)t->stages - 1;
    const wf_trip *trip = NULL;
    wf_error error;
    const wf_status status = wf_route(t->planner, stops, &t->target, &t->options, &trip, &error);
    if (status != WF_OK) {
        assert_int_equal(status, WF_NO_ROUTE);
        assert_int_equal(strstr(error.message, "budget") != NULL, t->plain->who.has_budget);
        assert_int_equal(strstr(error.message, "max_cost") != NULL, t->options.max_cost != WF_UNSET);
    }
    for (int i = 0; i <= t->stages; i++)
        wf_plain_spare(t->plain, &t->plain->who, t->halts[i]);
    const double best = plain_best(t);
    if (best == INFINITY && t->options.partial) {
        const double max_cost = t->options.max_cost;
        if (!trip && max_cost != WF_UNSET) {
            t->options.max_cost = WF_UNSET;
            assert_true(wf_route(t->planner, stops, &t->target, &t->options, &trip, NULL) == WF_NO_ROUTE ||
                        trip->cost > max_cost);
        }
        check_partial(t, trip);
        return;
    }
    assert_int_equal(status, is_too_dear(t, best) ? WF_NO_ROUTE : WF_OK);
    t->seen->refused += !trip;
    t->seen->over_max_cost += !trip && best < INFINITY;
    if (trip)
        check_reached(t, trip, best);
}

/* Moves the goal about, perhaps off the floor, as far as `within` allows. */
static void shift_goal(trial *t, wf_dice *dice)
{
    wf_position shifted = t->target;
    shifted.at.x += wf_roll(dice, -9, 9) / 10.1 * t->options.within / 2;
    shifted.at.y += wf_roll(dice, -9, 9) / 10.1 * t->options.within / 2;
    wf_location nearest;
    assert_int_equal(wf_world_locate(t->planner->world, &shifted, t->options.within + 1, &nearest, NULL), WF_OK);
    t->halts[t->stages].cell = wf_plain_cell(goal_grid(t), nearest.spot.at);
    t->target = shifted;
    t->options.snap = 0;
    t->seen->off_floor += wf_world_locate(t->planner->world, &shifted, 0, &nearest, NULL) == WF_OFF_MAP;
}

/* How often each option is given, in percent. */
typedef struct mix {
    int within, partial, via, alternatives, budget;
    bool varied; /* the worlds */
} mix;

static void ask_at_random(trial t, mix often, wf_dice *dice)
{
    wf_arena arena = {0};
    wf_plain_world *plain = t.plain;
    const bool stored = plain->stored_count > 0 && wf_chance(dice, 40);
    wf_plain_traveller who = stored ? plain->stored[0] : wf_plain_random_traveller(plain, dice);
    who.has_budget |= wf_chance(dice, often.budget);
    wf_traveller given = stored ? (wf_traveller)WF_TRAVELLER_INIT : wf_plain_given(plain, &who, &arena);
    given.base = stored ? "stored0" : NULL;
    given.budget = who.has_budget ? who.budget : WF_UNSET;
    plain->who = who;
    t.stages = 1 + (wf_chance(dice, often.via) ? wf_roll(dice, 1, MOST_STOPS) : 0);
    for (int i = 0; i <= t.stages; i++)
        t.halts[i] = wf_plain_random_site(plain, dice);
    t.target = wf_plain_position(plain, t.halts[t.stages]);
    t.options = (wf_route_options)WF_ROUTE_OPTIONS_INIT;
    t.options.traveller = &given;
    t.options.path = (wf_path_shape)wf_roll(dice, WF_PATH_TURNS, WF_PATH_ENDS);
    t.options.max_cost = wf_chance(dice, 20) ? wf_roll(dice, 0, 30) + 0.01234 : WF_UNSET;
    t.options.within = wf_chance(dice, often.within) ? wf_roll(dice, 1, 14) / 2.0 : 0;
    t.options.partial = wf_chance(dice, often.partial);
    if (wf_chance(dice, often.alternatives))
        t.options.alternatives = (uint32_t)wf_roll(dice, 1, t.stages > 1 ? 1 : MOST_ALTERNATIVES);
    if (t.options.within > 0 && wf_chance(dice, 40))
        shift_goal(&t, dice);
    ask(t);
    wf_arena_free(&arena);
}

static tally try_worlds(uint64_t first_seed, int count, int longest_side, mix often)
{
    tally seen = {0};
    for (uint64_t seed = first_seed; seed < first_seed + wf_rounds((uint64_t)count); seed++) {
        wf_dice dice = {seed, 0};
        wf_plain_world plain;
        wf_plain_world_random(&plain, &dice, longest_side);
        if (often.varied)
            wf_plain_world_vary(&plain, &dice);
        if (seed % 4)
            wf_plain_world_enrich(&plain, &dice);
        const wf_make_options making = {
            .threads = 1, .most_arcs = seed % 7 ? 0 : 20, .longest_gate_list = (uint32_t)(seed % 3)};
        wf_world *world = wf_plain_world_make(&plain, &making);
        trial t = {.plain = &plain, .seen = &seen};
        assert_int_equal(wf_planner_create(world, &t.planner, NULL), WF_OK);
        for (int i = 0; i < 6; i++)
            ask_at_random(t, often, &dice);
        wf_planner_destroy(t.planner);
        wf_world_close(world);
        wf_plain_world_free(&plain);
    }
    return seen;
}

static void within_ends_at_the_cheapest_floor_near_the_goal(void **state)
{
    (void)state;
    const tally seen = try_worlds(1000, 200, 20, (mix){.within = 100});
    wf_assert_enough(seen.ended_early > 200 && seen.set_down_near > 20 && seen.off_floor > 20 &&
                     seen.over_max_cost > 5);
}

static void partial_ends_at_the_nearest_reachable_floor(void **state)
{
    (void)state;
    wf_assert_enough(try_worlds(20000, 200, 16, (mix){.partial = 100}).fell_short > 40);
}

static void stops_share_one_budget(void **state)
{
    (void)state;
    const tally seen = try_worlds(40000, 150, 9, (mix){.via = 100, .budget = 80});
    wf_assert_enough(seen.shared_budget > 10 && seen.refused > 50);
}

static void alternatives_are_the_next_best(void **state)
{
    (void)state;
    const tally seen = try_worlds(60000, 120, 9, (mix){.alternatives = 100});
    wf_assert_enough(seen.alternatives > 100 && seen.without_own_cast > 2);
    wf_assert_enough(seen.with_more_links > 30 && seen.owed > 10);
}

static void options_work_together(void **state)
{
    (void)state;
    const tally seen = try_worlds(80000, 150, 9, (mix){50, 50, 50, 50, 20, false});
    wf_assert_enough(seen.ended_early > 50 && seen.fell_short > 10 && seen.alternatives > 30);
}

static void options_work_with_sizes_terrains_and_heights(void **state)
{
    (void)state;
    const tally seen = try_worlds(100000, 50, 11, (mix){40, 50, 20, 40, 10, true});
    wf_assert_enough(seen.ended_early > 3 && seen.fell_short > 3 && seen.alternatives > 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(within_ends_at_the_cheapest_floor_near_the_goal),
        cmocka_unit_test(partial_ends_at_the_nearest_reachable_floor),
        cmocka_unit_test(stops_share_one_budget),
        cmocka_unit_test(alternatives_are_the_next_best),
        cmocka_unit_test(options_work_together),
        cmocka_unit_test(options_work_with_sizes_terrains_and_heights),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
