/* Random worlds under blocks and closed links, each beside a plain one from which those have been taken out. */
#ifndef WF_TEST_STANDING_TRIAL_H
#define WF_TEST_STANDING_TRIAL_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "hierarchy/live/ripening.h"
#include "hierarchy/live/snapshot.h"
#include "hierarchy/plan/planner.h"
#include "hierarchy/world/outline.h"
#include "tests/support/plain_world.h"

static const char *const BLOCK_NAMES[WF_PLAIN_OBSTACLES] = {"0", "1", "2", "3", "4", "5"};

typedef struct tally {
    int found, refused, dearer, blamed, stood, fell, moved, trusted;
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

/* Most of what stands is carved, and the rest lies on top. */
static void carve(trial *t)
{
    wf_ripening ripening = {0};
    wf_harvest harvest;
    wf_carving carving = {.root = t->world, .options.least_carved = 1};
    wf_dice dice = t->dice;
    assert_int_equal(wf_ripen(&ripening, t->snapshot, 0, 1, &carving.options, &harvest), WF_OK);
    for (size_t i = 0; i < harvest.cuts.count; i++)
        if (wf_chance(&dice, 80))
            assert_true(wf_array_push(&carving.cuts, harvest.cuts.items[i]));
    wf_world *carved;
    assert_int_equal(wf_world_carve(&carving, &carved), WF_OK);
    assert_true(wf_snapshot_take_carved(t->snapshot, carved));
    wf_world_close(carved);
    wf_array_free(&carving.cuts);
    wf_array_free(&harvest.cuts);
    wf_array_free(&ripening.seen);
}

/* One planner goes from world to world. */
static tally try_worlds_of_side(int longest_side, uint64_t first_seed, uint64_t count, void (*check)(trial *t))
{
    tally seen = {0};
    wf_planner *planner = NULL;
    for (uint64_t seed = first_seed; seed < first_seed + count; seed++) {
        trial t = {.dice = {seed, 0}, .seen = &seen};
        wf_plain_world_random(&t.plain, &t.dice, longest_side);
        if (seed % 5 < 2)
            wf_plain_world_vary(&t.plain, &t.dice);
        if (seed % 2)
            wf_plain_world_enrich(&t.plain, &t.dice);
        t.world = wf_plain_world_make(&t.plain, &(wf_make_options){.threads = 1, .most_arcs = seed % 7 ? 0 : 20});
        if (!planner)
            assert_int_equal(wf_planner_create(t.world, &planner, NULL), WF_OK);
        t.planner = planner;
        edit(&t);
        if (seed % 4 < 2)
            carve(&t);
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

static tally try_worlds(uint64_t first_seed, uint64_t count, void (*check)(trial *t))
{
    return try_worlds_of_side(16, first_seed, count, check);
}

#endif
