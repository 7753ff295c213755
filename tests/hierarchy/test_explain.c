/* Explanations on seeded random worlds: what they ask for is granted, and plain Dijkstra says whether it helped. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "core/bits.h"
#include "hierarchy/world/world.h"
#include "tests/support/plain_world.h"
#include "tests/support/rounds.h"

static const char *const causes[] = {
    "requires", "avoid_kind", "only_kinds", "avoid_link",   "avoid_zone", "avoid_region", "budget",   "max_cost",
    "trigger",  "not_in",     "one_way",    "disconnected", "used",       "costlier",     "dead_end", "out_of_reach"};

typedef struct tally {
    int causes[WF_COUNT_OF(causes)], several, with_stop, through_junctions, through_budgets, radii, terrains;
} tally;

/* A copy may be changed freely: it shares only the grids. */
typedef struct journey {
    wf_plain_world plain;
    wf_plain_site halts[3];
    int halt_count;
    double max_cost;
    int link; /* that it must take, or -1. Own casts come after the world's links */
} journey;

static bool is(const wf_reason *reason, const char *cause)
{
    return strcmp(reason->cause, cause) == 0;
}

static int number_in(const char *name)
{
    return (int)strtol(name + strcspn(name, "0123456789"), NULL, 10);
}

static const wf_plain_link *link_of(const wf_plain_world *plain, int link)
{
    return link < plain->link_count ? &plain->links[link] : &plain->who.casts[link - plain->link_count];
}

/* ---- The plain answer ---- */

static double stage_cost(const wf_plain_world *plain, wf_plain_site from, wf_plain_site to)
{
    double *costs = wf_plain_costs(plain, from);
    const double cost = costs[wf_plain_node(plain, to)];
    free(costs);
    return cost;
}

/* With a budget, every way of sharing it between the stages is tried. */
static double route_cost(const journey *j)
{
    wf_plain_world plain = j->plain;
    if (j->halt_count == 2) {
        const wf_plain_answer best = wf_plain_best(&plain, j->halts[0], j->halts[1], WF_BY_COST, true);
        return best.found ? best.cost : INFINITY;
    }
    double least = INFINITY;
    for (int first = 0; first <= (plain.who.has_budget ? j->plain.who.budget : 0); first++) {
        plain.who.budget = first;
        const double before = stage_cost(&plain, j->halts[0], j->halts[1]);
        plain.who.budget = j->plain.who.budget - first;
        least = before < least ? fmin(least, before + stage_cost(&plain, j->halts[1], j->halts[2])) : least;
    }
    return least;
}

static bool holds(const wf_plain_world *plain, uint64_t zones, uint64_t regions, wf_plain_site site)
{
    wf_plain_traveller who = {.avoided_zones = zones, .avoided_regions = regions};
    if (site.zone >= 0)
        wf_plain_spare(plain, &who, site);
    return who.avoided_zones != zones || who.avoided_regions != regions;
}

static bool may_use(const wf_plain_world *plain, int number)
{
    const wf_plain_traveller *who = &plain->who;
    const wf_plain_link *link = link_of(plain, number);
    return !holds(plain, who->avoided_zones, who->avoided_regions, link->from) &&
           !holds(plain, who->avoided_zones, who->avoided_regions, link->to) &&
           !((who->avoided_kinds | who->unlisted_kinds) >> link->kind & 1) &&
           wf_plain_condition_holds(link->condition, who->attrs) && !(who->avoided_links >> number & 1);
}

/* From the start to where a row is boarded: for a cast, to any cell where it can be. */
static double cost_to_board(const wf_plain_world *plain, const double *costs, const wf_plain_link *link,
                            wf_plain_site site)
{
    double least = site.zone >= 0 ? costs[wf_plain_node(plain, site)] : INFINITY;
    for (int zone = 0; zone < plain->zone_count && site.zone < 0; zone++)
        for (int cell = 0; cell < plain->zones[zone].grid->width * plain->zones[zone].grid->height; cell++)
            if (!holds(plain, link->not_in_zones, link->not_in_regions, (wf_plain_site){zone, cell}))
                least = fmin(least, costs[wf_plain_node(plain, (wf_plain_site){zone, cell})]);
    return least;
}

/* In by one row and out by another, or by the same. */
static double ride_cost(const journey *j, const wf_plain_link *in, wf_plain_site from, const wf_plain_link *out,
                        wf_plain_site to)
{
    wf_plain_world plain = j->plain;
    const int left = plain.who.has_budget ? plain.who.budget - out->price - (in != out ? in->price : 0) : 0;
    const double ride = out->cost + plain.who.penalties[out->kind] + (in != out ? in->cost : 0);
    double least = INFINITY, last = INFINITY;
    for (int first = 0; first <= left; first++) {
        plain.who.budget = first;
        double *costs = wf_plain_costs(&plain, j->halts[0]);
        const double before = cost_to_board(&plain, costs, in, from);
        free(costs);
        plain.who.budget = left - first;
        least = before < last ? fmin(least, before + ride + stage_cost(&plain, to, j->halts[1])) : least;
        last = before;
    }
    return least;
}

static wf_plain_site hub_end(const wf_plain_link *row, bool entrance)
{
    const wf_plain_site site = entrance ? row->from : row->to;
    return site.zone < 0 && row->both_ways ? (entrance ? row->to : row->from) : site;
}

static double through_cost(const journey *j)
{
    const wf_plain_world *plain = &j->plain;
    const wf_plain_link *link = link_of(plain, j->link);
    if (!may_use(plain, j->link))
        return INFINITY;
    if (link->hub < 0)
        return fmin(ride_cost(j, link, link->from, link, link->to),
                    link->both_ways ? ride_cost(j, link, link->to, link, link->from) : INFINITY);
    double least = INFINITY;
    for (int i = 0; i < 2 * plain->link_count; i++) {
        const wf_plain_link *other = &plain->links[i / 2], *in = i % 2 ? link : other, *out = i % 2 ? other : link;
        if (other != link && other->hub == link->hub && may_use(plain, i / 2) && hub_end(in, true).zone >= 0 &&
            hub_end(out, false).zone >= 0)
            least = fmin(least, ride_cost(j, in, hub_end(in, true), out, hub_end(out, false)));
    }
    return least;
}

static double best_cost(const journey *j)
{
    return j->link < 0 ? route_cost(j) : through_cost(j);
}

static bool is_possible(const journey *j)
{
    const double cost = best_cost(j);
    return cost < INFINITY && cost <= j->max_cost + 1e-4 + 1e-6 * j->max_cost;
}

/* ---- Granting ---- */

static int condition_of(const wf_reason *reason)
{
    int condition = 1;
    while (strcmp(wf_plain_condition_text(condition), reason->condition) != 0)
        assert_true(++condition < WF_PLAIN_CONDITIONS);
    return condition;
}

static void waive(wf_plain_world *plain, int condition)
{
    for (int i = 0; i < plain->link_count; i++)
        plain->links[i].condition *= plain->links[i].condition != condition;
    for (int i = 0; i < plain->region_count; i++)
        plain->region_conditions[i] *= plain->region_conditions[i] != condition;
}

/* A trigger stays where it was, so the way back is a link of its own. */
static void run_backwards(wf_plain_world *plain, const wf_reason *reason, int asked)
{
    if (!*reason->link) {
        plain->roads[number_in(reason->message)].both_ways = true;
        return;
    }
    wf_plain_link *link = &plain->links[number_in(reason->link)];
    if (link->trigger < 0 || link->hub >= 0 || link - plain->links == asked) {
        link->both_ways = true;
        return;
    }
    wf_plain_link *back = &plain->links[plain->link_count++];
    *back = *link;
    back->from = link->to;
    back->to = link->from;
    back->trigger = -1;
    plain->who.avoided_links |= (plain->who.avoided_links >> (link - plain->links) & 1) << (back - plain->links);
}

static void allow_casting(wf_plain_world *plain, wf_plain_link cast)
{
    for (wf_plain_link *link = plain->links; link < plain->links + plain->link_count; link++)
        if (link->not_in_regions == cast.not_in_regions && link->not_in_zones == cast.not_in_zones)
            link->not_in_regions = link->not_in_zones = 0;
}

/* All but a condition. */
static void grant(journey *j, const wf_reason *reason)
{
    wf_plain_traveller *who = &j->plain.who;
    if (is(reason, "avoid_kind"))
        who->avoided_kinds &= ~(UINT64_C(1) << number_in(reason->kind));
    else if (is(reason, "only_kinds"))
        who->unlisted_kinds &= ~(UINT64_C(1) << number_in(reason->kind));
    else if (is(reason, "avoid_link"))
        who->avoided_links &= ~(UINT64_C(1) << number_in(reason->link));
    else if (is(reason, "avoid_zone"))
        who->avoided_zones &= ~(UINT64_C(1) << number_in(reason->zone));
    else if (is(reason, "avoid_region"))
        who->avoided_regions &= ~(UINT64_C(1) << number_in(reason->region));
    else if (is(reason, "radius"))
        who->radius = round((who->radius - reason->amount) * 1e6) / 1e6;
    else if (is(reason, "terrain"))
        who->weights[number_in(reason->kind)] = 0;
    else if (is(reason, "budget"))
        who->budget += (int)reason->amount;
    else if (is(reason, "max_cost"))
        j->max_cost += reason->amount;
    else if (is(reason, "trigger"))
        j->plain.links[number_in(reason->link)].trigger = -1;
    else if (is(reason, "not_in"))
        allow_casting(&j->plain, j->plain.links[number_in(reason->link)]);
}

static journey granted(const journey *asked, const wf_explanation *explanation, size_t but, bool waiving)
{
    journey j = *asked;
    const wf_reason *reason;
    for (size_t i = 0; (reason = wf_explanation_reason(explanation, i)); i++) {
        if (i != but)
            grant(&j, reason);
        if (i != but && waiving && is(reason, "requires"))
            waive(&j.plain, condition_of(reason));
    }
    for (size_t i = 0; (reason = wf_explanation_reason(explanation, i)); i++)
        if (i != but && is(reason, "one_way"))
            run_backwards(&j.plain, reason, asked->link);
    j.link += j.link >= asked->plain.link_count ? j.plain.link_count - asked->plain.link_count : 0;
    return j;
}

/* Whether the journey is possible, or impossible, for someone whose attributes really meet the reasons' conditions. */
static bool is_so_for_someone(journey j, const wf_explanation *explanation, bool possible)
{
    uint64_t tried[WF_PLAIN_CONDITIONS] = {0};
    for (int choice = 0; choice < 5 * 5 * 5; choice++) {
        const int digits[WF_PLAIN_ATTRS] = {choice % 5, choice / 5 % 5, choice / 25};
        unsigned met = 0, wanted = 0;
        for (int i = 0; i < WF_PLAIN_ATTRS; i++)
            j.plain.who.attrs[i] = digits[i] - 1;
        for (int i = 0; i < WF_PLAIN_CONDITIONS; i++)
            met |= (unsigned)wf_plain_condition_holds(i, j.plain.who.attrs) << i;
        for (size_t i = 0; i < explanation->reason_count; i++)
            if (is(wf_explanation_reason(explanation, i), "requires"))
                wanted |= 1U << condition_of(wf_explanation_reason(explanation, i));
        if ((met & wanted) == wanted && !wf_bitset_has(tried, met) && is_possible(&j) == possible)
            return true;
        wf_bitset_add(tried, met);
    }
    return false;
}

static void check_disconnected(journey j)
{
    wf_plain_traveller *who = &j.plain.who;
    who->avoided_kinds = who->unlisted_kinds = who->avoided_links = who->avoided_zones = who->avoided_regions = 0;
    who->has_budget = false;
    who->radius = 0;
    memset(who->weights, 0, sizeof who->weights);
    for (int i = 1; i < WF_PLAIN_CONDITIONS; i++)
        waive(&j.plain, i);
    for (int i = 0; i < j.plain.link_count; i++) {
        wf_plain_link *link = &j.plain.links[i];
        link->both_ways |= link->from.zone >= 0 || link->hub >= 0;
        link->trigger = -1;
        link->not_in_regions = link->not_in_zones = 0;
    }
    for (int i = 0; i < j.plain.road_count; i++)
        j.plain.roads[i].both_ways = true;
    assert_true(best_cost(&j) == INFINITY);
}

static bool has(const wf_explanation *explanation, const char *cause)
{
    for (size_t i = 0; i < explanation->reason_count; i++)
        if (is(wf_explanation_reason(explanation, i), cause))
            return true;
    return false;
}

/* Where several reasons are given, or one that the traveller cannot help, no single wish was all that stood in the way.
 */
static void check_no_simpler_remedy(journey j)
{
    wf_plain_traveller *who = &j.plain.who;
    uint64_t *wishes[] = {&who->avoided_kinds, &who->unlisted_kinds, &who->avoided_links, &who->avoided_zones,
                          &who->avoided_regions};
    for (size_t i = 0; i < WF_COUNT_OF(wishes); i++)
        for (uint64_t all = *wishes[i], left = all; left; left &= left - 1, *wishes[i] = all) {
            *wishes[i] &= ~wf_bit((size_t)wf_lowest_bit(left));
            assert_false(is_possible(&j));
        }
}

static void check_remedy(const journey *asked, const wf_explanation *explanation)
{
    if (has(explanation, "disconnected") || has(explanation, "ledge")) {
        check_disconnected(*asked);
        return;
    }
    const journey all = granted(asked, explanation, SIZE_MAX, true);
    assert_true(is_possible(&all));
    if (asked->link < 0 && (explanation->reason_count > 1 || has(explanation, "one_way") ||
                            has(explanation, "trigger") || has(explanation, "not_in")))
        check_no_simpler_remedy(*asked);
    if (has(explanation, "requires") && !has(explanation, "conflict"))
        assert_true(is_so_for_someone(granted(asked, explanation, SIZE_MAX, false), explanation, true));
    const wf_reason *reason;
    for (size_t i = 0; (reason = wf_explanation_reason(explanation, i)); i++) {
        if (is(reason, "dead_end") || is(reason, "out_of_reach") || is(reason, "conflict"))
            continue;
        journey fewer = granted(asked, explanation, i, true);
        fewer.plain.who.budget += is(reason, "budget") ? (int)reason->amount - 1 : 0;
        if (is(reason, "max_cost") && !has(explanation, "requires"))
            wf_assert_close(best_cost(&fewer), all.max_cost);
        else if (!is(reason, "max_cost") && is_possible(&fewer))
            /* A waived condition may have opened a way that is shut to someone who meets it. */
            assert_true(has(explanation, "requires") && is_so_for_someone(fewer, explanation, false));
    }
}

/* ---- The questions ---- */

static void count_causes(const wf_explanation *explanation, tally *seen)
{
    for (size_t i = 0; i < WF_COUNT_OF(causes); i++)
        seen->causes[i] += has(explanation, causes[i]);
    seen->radii += has(explanation, "radius");
    seen->terrains += has(explanation, "terrain");
    seen->several += explanation->reason_count > 1;
}

static const wf_explanation *ask(wf_planner *planner, const journey *j, const wf_traveller *traveller)
{
    const wf_position from = wf_plain_position(&j->plain, j->halts[0]),
                      stop = wf_plain_position(&j->plain, j->halts[1]),
                      to = wf_plain_position(&j->plain, j->halts[j->halt_count - 1]);
    wf_route_options options = WF_ROUTE_OPTIONS_INIT;
    options.traveller = traveller;
    options.max_cost = j->max_cost < INFINITY ? j->max_cost : WF_UNSET;
    options.via = &stop;
    options.via_count = (size_t)j->halt_count - 2;
    const wf_explanation *explanation = NULL;
    wf_error error;
    if ((j->link < 0 ? wf_explain(planner, &from, &to, &options, &explanation, &error)
                     : wf_why_not(planner, &from, &to, link_of(&j->plain, j->link)->name, &options, &explanation,
                                  &error)) != WF_OK)
        fail_msg("%s", error.message);
    return explanation;
}

static void check_why_not(const journey *j, const wf_explanation *explanation, tally *seen)
{
    const wf_reason *first = wf_explanation_reason(explanation, 0);
    const wf_plain_link *link = link_of(&j->plain, j->link);
    assert_non_null(first);
    if (!may_use(&j->plain, j->link) || is(first, "used") || is(first, "costlier"))
        assert_string_equal(first->link, link->name);
    if (!may_use(&j->plain, j->link)) {
        const journey all = granted(j, explanation, SIZE_MAX, true);
        assert_true(may_use(&all.plain, j->link));
        for (size_t i = 0; i < explanation->reason_count; i++) {
            const journey fewer = granted(j, explanation, i, true);
            assert_false(may_use(&fewer.plain, j->link));
        }
    } else if (is_possible(j)) {
        assert_true(explanation->reason_count == 1 && (is(first, "used") || is(first, "costlier")));
        wf_assert_close(route_cost(j) + first->amount, through_cost(j));
        seen->through_junctions += link->from.zone < 0 || link->to.zone < 0;
        seen->through_budgets += j->plain.who.has_budget;
    } else {
        journey unlimited = *j;
        unlimited.plain.who.has_budget = false;
        assert_int_equal(is(first, "dead_end") || is(first, "out_of_reach"), through_cost(&unlimited) == INFINITY);
        check_remedy(j, explanation);
    }
}

static void try_question(const wf_plain_world *plain, wf_planner *planner, wf_dice *dice, bool of_link, tally *seen)
{
    journey j = {*plain, .halt_count = !of_link && wf_chance(dice, 20) ? 3 : 2, .link = -1};
    j.max_cost = wf_chance(dice, 15) ? (double)wf_roll(dice, 0, 20) + 0.37 : INFINITY;
    j.plain.who = wf_plain_random_traveller(plain, dice);
    wf_arena arena = {0};
    wf_traveller traveller = WF_TRAVELLER_INIT;
    traveller.base = "stored0";
    if (wf_chance(dice, 20))
        j.plain.who = plain->stored[0];
    else
        traveller = wf_plain_given(plain, &j.plain.who, &arena);
    for (int i = 0; i < j.halt_count; i++) {
        j.halts[i] = wf_plain_random_site(plain, dice);
        wf_plain_spare(plain, &j.plain.who, j.halts[i]);
    }
    if (of_link && plain->link_count > 0)
        j.link = wf_roll(dice, 0, plain->link_count + j.plain.who.cast_count - 1);
    const wf_explanation *explanation = ask(planner, &j, &traveller);
    wf_arena_free(&arena);
    count_causes(explanation, seen);
    seen->with_stop += j.halt_count > 2 && explanation->reason_count > 0;
    if (j.link >= 0)
        check_why_not(&j, explanation, seen);
    else if (is_possible(&j))
        assert_int_equal(explanation->reason_count, 0);
    else
        check_remedy(&j, explanation);
}

enum { FIRST_VARIED_SEED = 100000 };

static tally try_worlds(uint64_t first_seed, uint64_t count, bool of_link, wf_make_options options)
{
    tally seen = {0};
    for (uint64_t seed = first_seed; seed < first_seed + wf_rounds(count); seed++) {
        wf_dice dice = {seed, 0};
        wf_plain_world plain;
        wf_plain_world_random(&plain, &dice, 9);
        plain.link_count = plain.link_count < 20 ? plain.link_count : 20;
        if (seed >= FIRST_VARIED_SEED)
            wf_plain_world_vary(&plain, &dice);
        wf_plain_world_enrich(&plain, &dice);
        wf_world *world = wf_plain_world_make(&plain, &options);
        wf_planner *planner = NULL;
        assert_int_equal(wf_planner_create(world, &planner, NULL), WF_OK);
        for (int i = 0; i < 8; i++)
            try_question(&plain, planner, &dice, of_link, &seen);
        wf_planner_destroy(planner);
        wf_world_close(world);
        wf_plain_world_free(&plain);
    }
    return seen;
}

static void granting_every_reason_opens_a_route(void **state)
{
    (void)state;
    const tally seen = try_worlds(0, 500, false, (wf_make_options){.threads = 1});
    for (size_t i = 0; strcmp(causes[i], "used") != 0; i++)
        wf_assert_enough(seen.causes[i] > 0);
    wf_assert_enough(seen.several > 50 && seen.with_stop > 50);
}

static void why_not_matches_dijkstra(void **state)
{
    (void)state;
    const tally seen = try_worlds(10000, 400, true, (wf_make_options){.threads = 1});
    for (size_t i = 0; i < WF_COUNT_OF(causes); i++)
        wf_assert_enough(seen.causes[i] > 0);
    wf_assert_enough(seen.through_junctions > 50 && seen.through_budgets > 50);
}

static void both_hold_with_no_index(void **state)
{
    (void)state;
    wf_assert_enough(try_worlds(20000, 80, false, (wf_make_options){.threads = 1, .most_arcs = 1}).several > 5);
    wf_assert_enough(try_worlds(30000, 80, true, (wf_make_options){.threads = 1, .most_arcs = 1}).through_junctions >
                     5);
}

static void both_name_a_radius_or_a_terrain(void **state)
{
    (void)state;
    for (int of_link = 0; of_link < 2; of_link++) {
        const tally seen = try_worlds(FIRST_VARIED_SEED, 40, of_link, (wf_make_options){.threads = 1});
        wf_assert_enough(seen.radii > 10 && seen.terrains > 2);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(granting_every_reason_opens_a_route),
        cmocka_unit_test(why_not_matches_dijkstra),
        cmocka_unit_test(both_hold_with_no_index),
        cmocka_unit_test(both_name_a_radius_or_a_terrain),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
