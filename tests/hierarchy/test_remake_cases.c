/* What an instance copies, what a remade world shares, and which entries it refuses. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "hierarchy/live/remake.h"
#include "hierarchy/world/world.h"
#include "tests/support/plain_world.h"

enum { TOWN, CRYPT, VAULT, SIDE = 12, WALL = 8 };

typedef struct realm {
    wf_world *built, *world;
    wf_ledger *ledger;
    wf_planner *planner;
    wf_error error;
} realm;

/* A wall runs down column 8, with a gap in the last row. Each zone has the same ground. */
static int open_realm(void **state)
{
    static const char *const zones[] = {"town", "crypt", "vault"}, *const shunned[] = {"stairs"};
    static const wf_link_def links[] = {
        {.name = "door", .from = {TOWN, {1, 1, 0}}, .to = {CRYPT, {1, 1, 0}}, .both_ways = true, .cost = 1},
        {.name = "stairs", .from = {CRYPT, {5, 1, 0}}, .to = {VAULT, {1, 1, 0}}, .cost = 1},
        {.name = "pit", .from = {TOWN, {3, 3, 0}}, .to = {VAULT, {3, 3, 0}}, .cost = 1},
        {.name = "summons", .from = {.zone = WF_NONE}, .to = {TOWN, {6, 6, 0}}, .cost = 50, .not_in = "vault"},
        {.name = "ring_in", .from = {VAULT, {5, 1, 0}}, .to = {.zone = WF_NONE}, .hub = "rings", .both_ways = true},
        {.name = "ring_out",
         .from = {TOWN, {5, 1, 0}},
         .to = {.zone = WF_NONE},
         .hub = "rings",
         .both_ways = true,
         .cost = 20}};
    uint8_t cells[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++)
        cells[i] = i % SIDE != WALL || i / SIDE == SIDE - 1;
    wf_ground *ground =
        wf_plain_grid_ground(&(wf_plain_grid){.width = SIDE, .height = SIDE, .diagonal = 2, .cells = cells});
    wf_blueprint rows = {0};
    assert_true(wf_array_push(&rows.grounds, ground));
    for (size_t i = 0; i < WF_COUNT_OF(zones); i++)
        assert_true(wf_array_push(&rows.zones, (wf_zone_def){.name = zones[i], .speed = 1}));
    for (size_t i = 0; i < WF_COUNT_OF(links); i++) {
        assert_true(wf_array_push(&rows.links, links[i]));
        rows.links.items[i].kind = rows.links.items[i].data = "portal";
    }
    assert_true(wf_array_push(&rows.places, (wf_place_def){"chest", "loot", {VAULT, {2, 1, 0}}, .cited = {0}}));
    assert_true(
        wf_array_push(&rows.regions, (wf_region_def){"cell", "key", VAULT, {0, 6, 0}, {2, 8, 0}, .cited = {0}}));
    wf_traveller ogre = WF_TRAVELLER_INIT;
    ogre.radius = 0.8;
    ogre.avoid_links = (wf_name_list){shunned, 1};
    assert_true(wf_array_push(&rows.travellers, (wf_traveller_def){"ogre", ogre, .cited = {0}}));
    realm *r = *state = calloc(1, sizeof *r);
    assert_int_equal(wf_world_make(&rows, &(wf_make_options){0}, &r->built, NULL), WF_OK);
    assert_int_equal(wf_planner_create(r->built, &r->planner, NULL), WF_OK);
    r->ledger = wf_ledger_make();
    return 0;
}

static int close_realm(void **state)
{
    realm *r = *state;
    wf_world_close(r->built);
    wf_world_close(r->world);
    wf_planner_destroy(r->planner);
    wf_ledger_release(r->ledger);
    free(r);
    return 0;
}

static wf_status remake(realm *r, bool indexes, const wf_entry **culprit)
{
    wf_world *world = NULL;
    const wf_remaking remaking = {.built = r->built, .earlier = r->world, .ledger = r->ledger, .indexes = indexes};
    const wf_status status = wf_world_remake(&remaking, &world, culprit, &r->error);
    if (status == WF_OK) {
        wf_world_close(r->world);
        r->world = world;
        assert_int_equal(wf_planner_set_world(r->planner, world, NULL), WF_OK);
    }
    return status;
}

/* A change that is refused must get the blame, and is taken out again. */
static wf_status edit(realm *r, wf_change change)
{
    wf_entry *entry = wf_entry_make(&change, r->ledger->next_serial++, 1, 0);
    const wf_entry *culprit = NULL;
    assert_true(wf_ledger_append(r->ledger, entry));
    const wf_status status = remake(r, false, &culprit);
    assert_ptr_equal(culprit, status == WF_OK ? NULL : entry);
    if (status != WF_OK)
        wf_entry_release(r->ledger->entries.items[--r->ledger->entries.count]);
    return status;
}

static wf_change change_of(wf_change_type type, const char *name)
{
    wf_change change = WF_CHANGE_INIT;
    change.type = type;
    change.name = name;
    return change;
}

static wf_change dungeon(const char *name)
{
    static const char *const zones[] = {"crypt", "vault"};
    wf_change change = change_of(WF_ADD_INSTANCE, name);
    change.zones = (wf_name_list){zones, 2};
    return change;
}

static wf_position at(const char *zone, double x, double y)
{
    return (wf_position){zone, 2, {x, y, 0}};
}

static wf_change rift(const char *name, wf_position from, wf_position to)
{
    wf_change change = change_of(WF_ADD_LINK, name);
    change.from = from;
    change.to = to;
    return change;
}

/* Negative for no route. */
static double cost_for(realm *r, const char *stored, wf_position from, wf_position to)
{
    wf_traveller who = WF_TRAVELLER_INIT;
    wf_route_options options = WF_ROUTE_OPTIONS_INIT;
    who.base = stored;
    options.traveller = &who;
    const wf_trip *trip = NULL;
    const wf_status status = wf_route(r->planner, &from, &to, &options, &trip, NULL);
    assert_true(status == WF_OK || status == WF_NO_ROUTE);
    return status == WF_OK ? trip->cost : -1;
}

static void an_instance_has_its_ways_out_and_no_way_in(void **state)
{
    realm *r = *state;
    assert_int_equal(edit(r, dungeon("run")), WF_OK);
    const wf_position chest = {"run/chest", 0, {0, 0, 0}}, hall = at("run/crypt", 1, 1);
    wf_assert_close(cost_for(r, NULL, hall, chest), 6);
    wf_assert_close(cost_for(r, NULL, hall, at("town", 1, 1)), 1);
    wf_assert_close(cost_for(r, NULL, chest, at("town", 5, 1)), 23);
    assert_true(cost_for(r, NULL, at("town", 1, 1), hall) < 0);
    assert_true(cost_for(r, NULL, at("town", 1, 1), chest) < 0);
    assert_true(cost_for(r, NULL, hall, at("run/vault", 1, 7)) < 0);
    assert_true(cost_for(r, "ogre", hall, chest) < 0);
    assert_int_equal(edit(r, change_of(WF_REMOVE_LINK, "run/ring_in")), WF_OK);
    assert_true(cost_for(r, NULL, chest, at("town", 6, 6)) < 0); /* no casting in a copy of the vault */
}

static void instances_and_removals_need_no_new_chart(void **state)
{
    realm *r = *state;
    assert_int_equal(edit(r, dungeon("run")), WF_OK);
    assert_int_equal(edit(r, rift("way_in", at("town", 1, 1), at("run/crypt", 1, 1))), WF_OK);
    assert_int_equal(edit(r, change_of(WF_REMOVE_LINK, "stairs")), WF_OK);
    for (size_t i = 0; i < r->world->blueprint.zones.count; i++) {
        const uint32_t original = r->world->zones[i].original;
        assert_ptr_equal(r->world->zones[i].chart, r->built->zones[original].chart);
        assert_ptr_equal(r->world->siblings.items[0]->zones[i].chart,
                         r->built->siblings.items[0]->zones[original].chart);
    }
    wf_assert_close(cost_for(r, "ogre", at("town", 2, 1), at("run/crypt", 2, 1)), 2);
}

static void a_new_port_is_indexed_by_repair_and_only_once(void **state)
{
    realm *r = *state;
    assert_int_equal(edit(r, rift("rift", at("town", 7, 0), at("town", 9, 0))), WF_OK);
    assert_null(r->world->zones[TOWN].chart->index);
    assert_true(wf_world_wants_repair(r->world));
    wf_assert_close(cost_for(r, NULL, at("town", 6, 0), at("town", 10, 0)), 2);

    const atomic_bool cancelled = true;
    wf_world *none = NULL;
    const wf_remaking remaking = {.built = r->built, .ledger = r->ledger, .indexes = true, .cancelled = &cancelled};
    assert_int_equal(wf_world_remake(&remaking, &none, NULL, NULL), WF_CONFLICT);

    assert_int_equal(remake(r, true, NULL), WF_OK);
    const wf_index *index = r->world->zones[TOWN].chart->index;
    assert_non_null(index);
    assert_int_equal(edit(r, dungeon("run")), WF_OK);
    assert_ptr_equal(r->world->zones[TOWN].chart->index, index);
}

static void a_breach_opens_one_zone_of_those_that_share_its_ground(void **state)
{
    realm *r = *state;
    const wf_outline outline = {sizeof outline, "run/crypt", {WALL, 0}, {WALL, 0}, 0, -1e9, 1e9, NULL, 0};
    wf_change breach = change_of(WF_CLEAR, "breach");
    breach.outline = &outline;
    assert_int_equal(edit(r, dungeon("run")), WF_OK);
    assert_int_equal(edit(r, breach), WF_OK);
    const wf_ground *ground = r->world->zones[VAULT + 1].ground;
    assert_int_equal(edit(r, dungeon("next")), WF_OK);
    assert_ptr_equal(r->world->zones[VAULT + 1].ground, ground);
    wf_assert_close(cost_for(r, NULL, at("run/crypt", 7, 0), at("run/crypt", 9, 0)), 2);
    wf_assert_close(cost_for(r, NULL, at("crypt", 7, 0), at("crypt", 9, 0)), 24);
    wf_assert_close(cost_for(r, NULL, at("next/crypt", 7, 0), at("next/crypt", 9, 0)), 24);
}

static void refuse(realm *r, wf_change change, wf_status status, const char *words)
{
    assert_int_equal(edit(r, change), status);
    if (!strstr(r->error.message, words))
        fail_msg("%s", r->error.message);
}

static void a_bad_entry_is_named(void **state)
{
    realm *r = *state;
    const wf_position here = at("town", 0, 0), nowhere = {0};
    assert_int_equal(edit(r, dungeon("run")), WF_OK);
    refuse(r, dungeon("run"), WF_CONFLICT, "run/crypt");
    refuse(r, rift("run/stairs", here, here), WF_CONFLICT, "run/stairs");
    refuse(r, rift("x", here, at("town", WALL, 0)), WF_OFF_MAP, "off the floor");
    refuse(r, rift("x", here, at("twon", 0, 0)), WF_UNKNOWN_NAME, "town");
    refuse(r, rift("x", here, nowhere), WF_BAD_REQUEST, "leads nowhere");
    wf_change link = rift("x", here, here), cast = rift("x", nowhere, here);
    link.condition = "magic >";
    refuse(r, link, WF_BAD_REQUEST, "condition");
    link.cost = -1;
    refuse(r, link, WF_BAD_REQUEST, "cost");
    link.not_in = "town";
    refuse(r, link, WF_BAD_REQUEST, "for casts");
    link.hub = "rings";
    refuse(r, link, WF_BAD_REQUEST, "one end");
    cast.not_in = " crypt ;; moon ";
    refuse(r, cast, WF_BAD_REQUEST, "moon");
    cast.trigger = 1;
    refuse(r, cast, WF_BAD_REQUEST, "trigger");
    cast.both_ways = true;
    refuse(r, cast, WF_BAD_REQUEST, "both ways");
}

#define in_realm(test) cmocka_unit_test_setup_teardown(test, open_realm, close_realm)

int main(void)
{
    const struct CMUnitTest tests[] = {
        in_realm(an_instance_has_its_ways_out_and_no_way_in), in_realm(instances_and_removals_need_no_new_chart),
        in_realm(a_new_port_is_indexed_by_repair_and_only_once),
        in_realm(a_breach_opens_one_zone_of_those_that_share_its_ground), in_realm(a_bad_entry_is_named)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
