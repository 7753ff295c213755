/* Remade worlds against worlds built afresh from the same rows, over seeded runs of edits. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include <cmocka.h>

#include "hierarchy/live/remake.h"
#include "hierarchy/world/world.h"
#include "tests/support/plain_world.h"
#include "tests/support/rounds.h"

enum { WORLDS = 60, GENERATIONS = 8, QUESTIONS = 12, MOST_NAMES = 256 };

typedef struct run {
    wf_dice dice;
    wf_plain_world plain;
    wf_arena arena;
    wf_world *built;
    int found, refused, in_copies, unindexed_in_siblings, repairs, reworked;
} run;

static const char *numbered(run *r, const char *word, int number)
{
    char *text = wf_arena_take(&r->arena, 32);
    (void)snprintf(text, 32, "%s%d", word, number);
    return text;
}

static wf_position any_position(run *r, const wf_world *world)
{
    const wf_zone *zone = &world->zones[wf_roll(&r->dice, 0, (int)world->blueprint.zones.count - 1)];
    const wf_plain_grid *grid = r->plain.zones[zone->original].grid;
    return (wf_position){zone->def->name, 2, wf_plain_centre(grid, wf_plain_random_floor(grid, &r->dice))};
}

static void describe_link(run *r, const wf_world *world, wf_change *change)
{
    const int sort = wf_roll(&r->dice, 0, 5);
    change->type = WF_ADD_LINK;
    change->from = sort > 1 ? any_position(r, world) : change->from;
    change->to = sort != 2 ? any_position(r, world) : change->to;
    change->hub = sort == 1 || sort == 2 ? numbered(r, "hub", wf_roll(&r->dice, 0, 2)) : NULL;
    change->not_in = sort > 0 ? NULL : r->plain.region_count > 0 ? "region0" : "zone0";
    change->both_ways = sort > 0 && wf_chance(&r->dice, 50);
    change->trigger = sort > 1 && wf_chance(&r->dice, 20) ? 1 : WF_UNSET;
    change->condition = wf_plain_condition_text(wf_chance(&r->dice, 20));
    change->kind = numbered(r, "kind", wf_roll(&r->dice, 0, WF_PLAIN_KINDS));
    change->cost = wf_roll(&r->dice, 0, 5);
    change->price = wf_roll(&r->dice, 0, 3);
}

static wf_entry *any_entry(run *r, const wf_world *world, int serial)
{
    wf_change change = WF_CHANGE_INIT;
    wf_outline outline = WF_OUTLINE_INIT;
    const char *zones[WF_PLAIN_ZONES];
    const int sort = wf_roll(&r->dice, 0, 9);
    change.name = numbered(r, "edit", serial);
    if (sort < 3) {
        change.type = WF_ADD_INSTANCE;
        change.zones.items = zones;
        for (int i = r->plain.zone_count; i-- > 0;)
            if (wf_chance(&r->dice, 40) || (i == 0 && change.zones.count == 0))
                zones[change.zones.count++] = r->plain.zones[i].name;
    } else if (sort < 5) {
        const wf_position at = any_position(r, world);
        outline = (wf_outline){
            sizeof outline, at.name, {at.at.x - 2, at.at.y - 1}, {at.at.x + 2, at.at.y + 3}, 0, -1e9, 1e9, NULL, 0};
        change.type = r->plain.varied && wf_chance(&r->dice, 50) ? WF_SET_TERRAIN : WF_CLEAR;
        change.terrain = numbered(r, "terrain", wf_roll(&r->dice, 0, WF_PLAIN_TERRAINS - 1));
        change.outline = &outline;
    } else if (sort == 5 && r->plain.link_count > 0) {
        change.type = WF_REMOVE_LINK;
        change.name = r->plain.links[wf_roll(&r->dice, 0, r->plain.link_count - 1)].name;
    } else {
        describe_link(r, world, &change);
    }
    return wf_entry_make(&change, (uint64_t)serial, (uint64_t)serial, 0);
}

static bool is_or_copies(const char *name, const char *original)
{
    return strcmp(strchr(name, '/') ? strchr(name, '/') + 1 : name, original) == 0;
}

/* Every name in the table that is one of these, or a copy of one. */
static wf_name_list with_copies(run *r, const wf_world *world, char table, wf_name_list list)
{
    const wf_blueprint *rows = &world->blueprint;
    const size_t count = table == 'z' ? rows->zones.count : table == 'l' ? rows->links.count : world->regions.count;
    const char **names = wf_arena_take(&r->arena, (count + list.count + 1) * sizeof *names);
    wf_name_list all = {list.items ? names : NULL, 0};
    for (size_t k = 0; k < list.count; k++) {
        if (*list.items[k] == 'o') /* their own cast */
            names[all.count++] = list.items[k];
        for (size_t i = 0; i < count; i++) {
            const char *name = table == 'z'   ? rows->zones.items[i].name
                               : table == 'l' ? rows->links.items[i].name
                                              : world->regions.items[i].name;
            if (is_or_copies(name, list.items[k]))
                names[all.count++] = name;
        }
    }
    return all;
}

/* A world built afresh knows nothing of copies, so is told of each. */
static wf_traveller spell_out_traveller(run *r, const wf_world *world, wf_traveller who)
{
    who.avoid_zones = with_copies(r, world, 'z', who.avoid_zones);
    who.avoid_links = with_copies(r, world, 'l', who.avoid_links);
    who.avoid_regions = with_copies(r, world, 'r', who.avoid_regions);
    wf_named_value *speeds = wf_arena_take(&r->arena, MOST_NAMES * sizeof *speeds);
    size_t count = 0;
    for (size_t k = 0; k < who.speeds.count; k++) {
        const wf_name_list zones = with_copies(r, world, 'z', (wf_name_list){&who.speeds.items[k].name, 1});
        for (size_t i = 0; i < zones.count; i++)
            speeds[count++] = (wf_named_value){zones.items[i], who.speeds.items[k].value};
    }
    who.speeds = (wf_value_list){speeds, count};
    return who;
}

static const char *spell_out_not_in(run *r, const wf_world *world, const char *list)
{
    char *text = wf_arena_take(&r->arena, (size_t)MOST_NAMES * 16), *end = text;
    for (const char *at = list; *at; at += *at == ';') {
        const char *name = wf_arena_text(&r->arena, at, strcspn(at, ";"));
        const wf_name_list all = with_copies(r, world, *name, (wf_name_list){&name, 1});
        for (size_t i = 0; i < all.count; i++)
            end += sprintf(end, "%s%s", end > text ? ";" : "", all.items[i]);
        at += strlen(name);
    }
    return text;
}

#define copy_rows(table)                                                                                               \
    for (size_t i = 0; i < remade->blueprint.table.count; i++)                                                         \
    assert_true(wf_array_push(&blueprint.table, remade->blueprint.table.items[i]))

/* It borrows the grounds. */
static wf_world *build_afresh(run *r, const wf_world *remade)
{
    wf_blueprint blueprint = {.hash = "afresh"};
    copy_rows(grounds);
    copy_rows(zones);
    copy_rows(links);
    copy_rows(places);
    copy_rows(regions);
    copy_rows(waypoints);
    copy_rows(roads);
    copy_rows(travellers);
    copy_rows(terrains);
    for (size_t i = 0; i < blueprint.links.count; i++)
        blueprint.links.items[i].not_in = spell_out_not_in(r, remade, blueprint.links.items[i].not_in);
    for (size_t i = 0; i < blueprint.travellers.count; i++)
        blueprint.travellers.items[i].traveller =
            spell_out_traveller(r, remade, blueprint.travellers.items[i].traveller);
    wf_world *world = NULL;
    wf_error error;
    if (wf_world_make(&blueprint, &(wf_make_options){0}, &world, &error) != WF_OK)
        fail_msg("%s", error.message);
    return world;
}

static wf_status ask(wf_planner *planner, const wf_position *ends, const wf_traveller *who, int sort, double *cost)
{
    wf_route_options route = WF_ROUTE_OPTIONS_INIT;
    wf_chain_options chain = WF_CHAIN_OPTIONS_INIT;
    route.traveller = chain.traveller = who;
    const wf_trip *trip = NULL;
    const wf_status status = sort == 0   ? wf_chain(planner, &ends[0], &ends[1], &chain, &trip, NULL)
                             : sort == 1 ? wf_nearest(planner, &ends[0], "even", NULL, 0, &route, &trip, NULL)
                                         : wf_route(planner, &ends[0], &ends[1], &route, &trip, NULL);
    *cost = status == WF_OK ? trip->cost : 0;
    return status;
}

static void compare_with_fresh(run *r, wf_planner *planner, const wf_world *remade)
{
    wf_world *fresh = build_afresh(r, remade);
    wf_planner *reference = NULL;
    assert_int_equal(wf_planner_create(fresh, &reference, NULL), WF_OK);
    assert_int_equal(wf_planner_set_world(planner, remade, NULL), WF_OK);
    for (int i = 0; i < QUESTIONS; i++) {
        wf_traveller who = WF_TRAVELLER_INIT;
        const wf_plain_traveller stranger = wf_plain_random_traveller(&r->plain, &r->dice);
        if (i % 3 == 1)
            who = wf_plain_given(&r->plain, &stranger, &r->arena);
        else if (i % 3 == 2 && r->plain.stored_count > 0)
            who.base = numbered(r, "stored", wf_roll(&r->dice, 0, r->plain.stored_count - 1));
        const wf_traveller spelt = spell_out_traveller(r, remade, who);
        const wf_position ends[2] = {any_position(r, remade), any_position(r, remade)};
        const int sort = wf_roll(&r->dice, 0, 5);
        double got, wanted;
        const wf_status status = ask(reference, ends, &spelt, sort, &wanted);
        assert_int_equal(ask(planner, ends, &who, sort, &got), status);
        wf_assert_close(got, wanted);
        r->found += status == WF_OK;
        r->refused += status == WF_NO_ROUTE;
        r->in_copies += status == WF_OK && strchr(ends[0].name, '/');
    }
    wf_planner_destroy(reference);
    fresh->blueprint.grounds.count = 0;
    wf_world_close(fresh);
}

static wf_world *remake(run *r, const wf_world *earlier, wf_ledger *ledger, bool indexes)
{
    wf_world *world = NULL;
    wf_error error;
    const wf_remaking remaking = {r->built, earlier, ledger, indexes, NULL, {.longest_gate_list = 3}};
    if (wf_world_remake(&remaking, &world, NULL, &error) != WF_OK)
        fail_msg("%s", error.message);
    for (size_t i = 0; i < world->siblings.count; i++)
        for (size_t k = 0; k < world->siblings.items[i]->charts.count; k++)
            r->unindexed_in_siblings += !world->siblings.items[i]->charts.items[k]->index;
    r->reworked += world->blueprint.grounds.count > r->built->blueprint.grounds.count;
    assert_false(indexes && wf_world_wants_repair(world));
    return world;
}

/* Takes back any entry but an instance, which others may need. */
static void drop_an_entry(run *r, wf_entries *entries)
{
    const size_t at = (size_t)wf_roll(&r->dice, 0, (int)entries->count - 1);
    if (entries->items[at]->change.type == WF_ADD_INSTANCE)
        return;
    wf_entry_release(entries->items[at]);
    memmove(entries->items + at, entries->items + at + 1, (--entries->count - at) * sizeof(wf_entry *));
}

static void live_a_while(run *r)
{
    wf_world *worlds[2 * GENERATIONS + 1] = {r->built};
    int count = 1;
    wf_ledger *ledger = wf_ledger_make();
    wf_planner *planner = NULL;
    assert_int_equal(wf_planner_create(r->built, &planner, NULL), WF_OK);
    for (int serial = 0; serial < GENERATIONS; serial++) {
        if (ledger->entries.count > 0 && wf_chance(&r->dice, 25))
            drop_an_entry(r, &ledger->entries);
        assert_true(wf_ledger_append(ledger, any_entry(r, worlds[count - 1], serial)));
        wf_world *quick = worlds[count] = remake(r, worlds[count - 1], ledger, false);
        count++;
        compare_with_fresh(r, planner, quick);
        if (wf_world_wants_repair(quick) && wf_chance(&r->dice, 50)) {
            worlds[count++] = remake(r, quick, ledger, true);
            compare_with_fresh(r, planner, worlds[count - 1]);
            wf_world *again = remake(r, worlds[count - 1], ledger, false);
            assert_false(wf_world_wants_repair(again));
            wf_world_close(again);
            r->repairs++;
        }
    }
    wf_ledger_release(ledger);
    /* Any one generation is whole without the others. */
    for (; count > 1; count--) {
        const int at = wf_roll(&r->dice, 0, count - 1);
        wf_world_close(worlds[at]);
        worlds[at] = worlds[count - 1];
    }
    assert_int_equal(wf_planner_set_world(planner, worlds[0], NULL), WF_OK);
    compare_with_fresh(r, planner, worlds[0]);
    wf_world_close(worlds[0]);
    wf_planner_destroy(planner);
}

static void answers_equal_those_of_a_world_built_afresh(void **state)
{
    (void)state;
    static run r;
    for (uint64_t seed = 0; seed < wf_rounds(WORLDS); seed++) {
        r.dice = (wf_dice){seed, 0};
        wf_plain_world_random(&r.plain, &r.dice, 14);
        if (seed % 2)
            wf_plain_world_vary(&r.plain, &r.dice);
        wf_plain_world_enrich(&r.plain, &r.dice);
        r.built = wf_plain_world_make(&r.plain, &(wf_make_options){.longest_gate_list = 3});
        live_a_while(&r);
        wf_plain_world_free(&r.plain);
        wf_arena_free(&r.arena);
    }
    wf_assert_enough(r.found > 1000 && r.refused > 100 && r.in_copies > 100);
    wf_assert_enough(r.unindexed_in_siblings > 20 && r.repairs > 50 && r.reworked > 50);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(answers_equal_those_of_a_world_built_afresh)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
