/* Draws random worlds and travellers, and hands them to the library. */
#include "tests/support/plain_world.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

const double wf_plain_weights[WF_PLAIN_TERRAINS] = {1, 0.5, 2, 3.25};

/* In a varied world most are roomy, or big travellers would seldom get anywhere. */
static wf_plain_site site_in(const wf_plain_world *plain, wf_dice *dice, int zone)
{
    const wf_plain_grid *grid = plain->zones[zone].grid;
    int cell = wf_plain_random_floor(grid, dice);
    for (int tries = 0; plain->varied && tries < 6 && !wf_plain_has_room(grid, cell, 0, 0, 1.5); tries++)
        cell = wf_plain_random_floor(grid, dice);
    return (wf_plain_site){zone, cell};
}

wf_plain_site wf_plain_random_site(const wf_plain_world *plain, wf_dice *dice)
{
    return site_in(plain, dice, wf_roll(dice, 0, plain->zone_count - 1));
}

static wf_plain_site link_end(const wf_plain_world *plain, wf_dice *dice, int links_so_far)
{
    if (links_so_far == 0 || wf_chance(dice, 80))
        return wf_plain_random_site(plain, dice);
    const wf_plain_link *earlier = &plain->links[wf_roll(dice, 0, links_so_far - 1)];
    return wf_chance(dice, 50) ? earlier->from : earlier->to;
}

static wf_plain_link random_link(const wf_plain_world *plain, wf_dice *dice, const char *word, int number)
{
    wf_plain_link link = {.trigger = -1, .hub = -1};
    (void)snprintf(link.name, sizeof link.name, "%s%d", word, number);
    link.from = link_end(plain, dice, *word == 'l' ? number : 0);
    link.to = link_end(plain, dice, *word == 'l' ? number : 0);
    link.both_ways = wf_chance(dice, 40);
    link.cost = wf_chance(dice, 30) ? 0 : wf_roll(dice, 1, 200) / 10.0;
    link.price = wf_chance(dice, 50) ? 0 : wf_roll(dice, 1, 5);
    link.kind = wf_roll(dice, 0, WF_PLAIN_KINDS - 1);
    return link;
}

void wf_plain_world_random(wf_plain_world *plain, wf_dice *dice, int longest_side)
{
    *plain = (wf_plain_world){.zone_count = wf_roll(dice, 1, WF_PLAIN_ZONES)};
    for (int i = 0; i < plain->zone_count; i++) {
        if (i == 0 || wf_chance(dice, 75))
            plain->grids[plain->grid_count++] = wf_plain_grid_random(dice, longest_side);
        wf_plain_zone *zone = &plain->zones[i];
        *zone =
            (wf_plain_zone){"", &plain->grids[plain->grid_count - 1], wf_roll(dice, 1, 30) / 4.0, plain->node_count};
        (void)snprintf(zone->name, sizeof zone->name, "zone%d", i);
        plain->node_count += zone->grid->width * zone->grid->height;
    }
    plain->link_count = wf_roll(dice, 0, wf_chance(dice, 30) ? WF_PLAIN_LINKS : 4 * plain->zone_count);
    const int very_dear = wf_chance(dice, 15) ? 30 : 0;
    for (int i = 0; i < plain->link_count; i++) {
        plain->links[i] = random_link(plain, dice, "link", i);
        plain->links[i].cost += wf_chance(dice, very_dear) ? wf_roll(dice, 100000, 900000) : 0;
    }
    for (int i = 0; i < WF_PLAIN_PLACES; i++)
        plain->places[i] = wf_plain_random_site(plain, dice);
}

void wf_plain_world_vary(wf_plain_world *plain, wf_dice *dice)
{
    plain->varied = true;
    for (int i = 0; i < plain->grid_count; i++)
        wf_plain_grid_vary(&plain->grids[i], dice, wf_plain_weights);
    for (wf_plain_link *link = plain->links; link < plain->links + plain->link_count; link++)
        if (wf_chance(dice, 70)) {
            link->from = site_in(plain, dice, link->from.zone);
            link->to = site_in(plain, dice, link->to.zone);
        }
}

/* Few enough that strangers are often of a stored traveller's class, or near it. */
static void vary_traveller(const wf_plain_world *plain, wf_dice *dice, wf_plain_traveller *who)
{
    static const double radii[] = {0, 0, 0.5, 0.6, 0.7, 0.75, 1, 1.5, 1.55}, weights[] = {0.25, 1, 6, INFINITY};
    who->radius = radii[wf_roll(dice, 0, WF_COUNT_OF(radii) - 1)];
    if (plain->stored_count > 0 && wf_chance(dice, 40))
        memcpy(who->weights, plain->stored[wf_roll(dice, 0, plain->stored_count - 1)].weights, sizeof who->weights);
    for (int changes = wf_roll(dice, -1, 2); changes > 0; changes--) {
        const int terrain = wf_roll(dice, 1, WF_PLAIN_TERRAINS - 1);
        who->weights[terrain] = weights[wf_roll(dice, 0, WF_COUNT_OF(weights) - 1)];
    }
}

static uint64_t random_set(wf_dice *dice, int members, int percent)
{
    uint64_t set = 0;
    for (int i = 0; i < members; i++)
        set |= (uint64_t)wf_chance(dice, percent) << i;
    return set;
}

static int random_condition(wf_dice *dice, int percent)
{
    return wf_chance(dice, percent) ? wf_roll(dice, 1, WF_PLAIN_CONDITIONS - 1) : 0;
}

static void add_regions(wf_plain_world *plain, wf_dice *dice)
{
    plain->region_count = wf_roll(dice, 0, WF_PLAIN_REGIONS);
    plain->patch_count = plain->region_count ? wf_roll(dice, plain->region_count, WF_PLAIN_PATCHES) : 0;
    for (int i = 0; i < plain->patch_count; i++) {
        const wf_plain_site site = wf_plain_random_site(plain, dice);
        const wf_point at = wf_plain_centre(plain->zones[site.zone].grid, site.cell);
        wf_plain_patch *patch = &plain->patches[i];
        *patch = (wf_plain_patch){i % plain->region_count, site.zone, at.x, at.y, at.x, at.y};
        patch->min_x -= wf_chance(dice, 15) ? INFINITY : (double)wf_roll(dice, 0, 4);
        patch->max_y += wf_chance(dice, 15) ? INFINITY : (double)wf_roll(dice, 0, 4);
        patch->max_x += wf_roll(dice, 0, 3);
        plain->region_conditions[patch->region] = random_condition(dice, 50);
    }
}

static void enrich_link(const wf_plain_world *plain, wf_dice *dice, wf_plain_link *link, int triggers)
{
    const wf_plain_site missing = {-1, 0};
    link->condition = random_condition(dice, 35);
    if (wf_chance(dice, 25)) {
        link->hub = wf_roll(dice, 0, WF_PLAIN_HUBS - 1);
        *(wf_chance(dice, 50) ? &link->from : &link->to) = missing;
    } else if (wf_chance(dice, 15)) {
        link->from = missing;
        link->both_ways = false;
        link->not_in_regions = random_set(dice, plain->region_count, 70);
        link->not_in_zones = random_set(dice, plain->zone_count, 25);
    }
    if (link->from.zone >= 0 && wf_chance(dice, triggers))
        link->trigger = wf_roll(dice, 0, 4) / 2.0;
    for (int side = 0, digits = link->from.cell; side < 4 && link->trigger >= 0; side++, digits /= 3)
        link->spread[side] = link->both_ways || link->trigger > 1 ? 0 : digits % 3;
}

void wf_plain_world_enrich(wf_plain_world *plain, wf_dice *dice)
{
    add_regions(plain, dice);
    const int triggers = wf_chance(dice, 40) ? 25 : 0;
    for (int i = 0; i < plain->link_count; i++)
        enrich_link(plain, dice, &plain->links[i], triggers);
    plain->road_count = wf_chance(dice, 50) ? wf_roll(dice, 1, WF_PLAIN_ROADS) : 0;
    for (int i = 0; i < plain->road_count; i++) {
        wf_plain_road *road = &plain->roads[i];
        road->from = i > 0 && wf_chance(dice, 60) ? road[-1].to : wf_plain_random_site(plain, dice);
        road->to = site_in(plain, dice, road->from.zone);
        road->both_ways = wf_chance(dice, 60);
        road->speed = wf_chance(dice, 30) ? 0 : wf_roll(dice, 1, 30);
        road->cost = wf_chance(dice, 75) ? -1 : wf_roll(dice, 0, 4);
    }
    for (; plain->stored_count < WF_PLAIN_STORED; plain->stored_count++)
        plain->stored[plain->stored_count] = wf_plain_random_traveller(plain, dice);
}

wf_plain_traveller wf_plain_random_traveller(const wf_plain_world *plain, wf_dice *dice)
{
    wf_plain_traveller who = {.has_budget = wf_chance(dice, 35)};
    who.budget = wf_roll(dice, 0, 8);
    who.speed = wf_chance(dice, 30) ? wf_roll(dice, 1, 12) / 4.0 : 0;
    for (int i = 0; i < WF_PLAIN_ATTRS; i++)
        who.attrs[i] = wf_roll(dice, 0, 3);
    for (int i = 0; i < WF_PLAIN_KINDS; i++)
        who.penalties[i] = wf_chance(dice, 20) ? wf_roll(dice, 1, 9) : 0;
    for (int i = 0; i < plain->zone_count; i++)
        who.speeds[i] = wf_chance(dice, 10) ? wf_roll(dice, 1, 12) / 4.0 : 0;
    who.avoided_kinds = random_set(dice, WF_PLAIN_KINDS, 8);
    who.unlisted_kinds = random_set(dice, WF_PLAIN_KINDS, 5);
    who.avoided_links = random_set(dice, plain->link_count, 4);
    who.avoided_zones = random_set(dice, plain->zone_count, 8);
    who.avoided_regions = random_set(dice, plain->region_count, 20);
    for (; who.cast_count < WF_PLAIN_OWN_CASTS && wf_chance(dice, 15); who.cast_count++) {
        wf_plain_link *cast = &who.casts[who.cast_count];
        *cast = random_link(plain, dice, "own", who.cast_count);
        cast->from.zone = -1;
        cast->both_ways = false;
    }
    if (plain->varied)
        vary_traveller(plain, dice, &who);
    return who;
}

void wf_plain_world_free(wf_plain_world *plain)
{
    for (int i = 0; i < plain->grid_count; i++)
        free(plain->grids[i].cells);
}

wf_position wf_plain_position(const wf_plain_world *plain, wf_plain_site site)
{
    const wf_plain_zone *zone = &plain->zones[site.zone];
    return site.cell < 0 ? (wf_position){.name = zone->name}
                         : (wf_position){zone->name, 2, wf_plain_centre(zone->grid, site.cell)};
}

wf_plain_site wf_plain_site_at(const wf_plain_world *plain, wf_position position)
{
    const int zone = (int)strtol(position.name + strlen("zone"), NULL, 10);
    assert_string_equal(position.name, plain->zones[zone].name);
    return (wf_plain_site){zone, wf_plain_cell(plain->zones[zone].grid, position.at)};
}

static const char *named(wf_arena *arena, const char *word, int number)
{
    char text[32];
    return wf_arena_text(arena, text, (size_t)snprintf(text, sizeof text, "%s%d", word, number));
}

/* Not given at all if it is empty, unless `always`. */
static wf_name_list name_list(wf_arena *arena, const char *word, uint64_t set, bool always)
{
    const char **names = wf_arena_take(arena, 64 * sizeof *names);
    size_t count = 0;
    for (int i = 0; i < 64; i++)
        if (set >> i & 1)
            names[count++] = named(arena, word, i);
    return (wf_name_list){count || always ? names : NULL, count};
}

/* Without a word, they are the attributes. */
static wf_value_list value_list(wf_arena *arena, const char *word, const double *values, int length)
{
    static const char *const attributes[WF_PLAIN_ATTRS] = {"a", "b", "c"};
    wf_named_value *items = wf_arena_take(arena, (size_t)length * sizeof *items);
    size_t count = 0;
    for (int i = 0; i < length; i++)
        if (values[i] != 0)
            items[count++] = (wf_named_value){word ? named(arena, word, i) : attributes[i], values[i]};
    return (wf_value_list){items, count};
}

wf_traveller wf_plain_given(const wf_plain_world *plain, const wf_plain_traveller *who, wf_arena *arena)
{
    wf_traveller given = WF_TRAVELLER_INIT;
    given.speed = who->speed > 0 ? who->speed : WF_UNSET;
    given.budget = who->has_budget ? who->budget : WF_UNSET;
    given.radius = who->radius > 0 ? who->radius : WF_UNSET;
    given.terrains = value_list(arena, "terrain", who->weights, WF_PLAIN_TERRAINS);
    given.attrs = value_list(arena, NULL, who->attrs, WF_PLAIN_ATTRS);
    given.penalties = value_list(arena, "kind", who->penalties, WF_PLAIN_KINDS);
    given.speeds = value_list(arena, "zone", who->speeds, WF_PLAIN_ZONES);
    given.avoid_kinds = name_list(arena, "kind", who->avoided_kinds, false);
    given.avoid_links = name_list(arena, "link", who->avoided_links, false);
    given.avoid_zones = name_list(arena, "zone", who->avoided_zones, false);
    given.avoid_regions = name_list(arena, "region", who->avoided_regions, false);
    if (who->unlisted_kinds)
        given.only_kinds = name_list(arena, "kind", ~who->unlisted_kinds & ((1U << WF_PLAIN_KINDS) - 1), true);
    wf_cast *casts = wf_arena_take(arena, WF_PLAIN_OWN_CASTS * sizeof *casts);
    for (int i = 0; i < who->cast_count; i++) {
        const wf_plain_link *cast = &who->casts[i];
        casts[i] = (wf_cast){sizeof *casts,
                             named(arena, "own", i),
                             named(arena, "kind", cast->kind),
                             wf_plain_position(plain, cast->to),
                             cast->cost,
                             cast->price};
    }
    given.casts = (wf_cast_list){casts, (size_t)who->cast_count};
    return given;
}

bool wf_plain_trigger_holds(const wf_plain_world *plain, const wf_plain_link *link, int end, int zone, wf_point at)
{
    const wf_plain_site site = end ? link->to : link->from;
    if (link->trigger < 0 || end > link->both_ways || site.zone != zone)
        return false;
    const wf_point start = wf_plain_centre(plain->zones[zone].grid, site.cell);
    const int *spread = end ? (const int[4]){0} : link->spread;
    const double across = fmax(start.x - spread[0] - at.x, at.x - start.x - spread[2]);
    const double down = fmax(start.y - spread[1] - at.y, at.y - start.y - spread[3]);
    return hypot(fmax(across, 0), fmax(down, 0)) <= link->trigger;
}

static wf_site site_def(const wf_plain_world *plain, wf_plain_site site)
{
    return site.zone < 0 ? (wf_site){.zone = WF_NONE}
                         : (wf_site){(uint32_t)site.zone, wf_plain_centre(plain->zones[site.zone].grid, site.cell)};
}

static wf_link_def link_def(const wf_plain_world *plain, const wf_plain_link *link, wf_arena *arena)
{
    char not_in[128] = "";
    size_t used = 0;
    for (int i = 0; i < 2 * WF_PLAIN_ZONES; i++)
        if ((i % 2 ? link->not_in_zones : link->not_in_regions) >> i / 2 & 1)
            used += (size_t)snprintf(not_in + used, sizeof not_in - used, "%s%s%d", used ? ";" : "",
                                     i % 2 ? "zone" : "region", i / 2);
    const wf_point start = site_def(plain, link->from).at;
    const int *spread = link->spread;
    return (wf_link_def){
        .name = link->name,
        .kind = named(arena, "kind", link->kind),
        .data = "",
        .from = site_def(plain, link->from),
        .to = site_def(plain, link->to),
        .both_ways = link->both_ways,
        .cost = link->cost,
        .price = link->price,
        .hub = link->hub < 0 ? "" : named(arena, "hub", link->hub),
        .condition = wf_plain_condition_text(link->condition),
        .not_in = wf_arena_text(arena, not_in, used),
        .trigger = link->trigger,
        .has_trigger = link->trigger >= 0,
        .has_trigger_box = link->trigger >= 0 && spread[0] + spread[1] + spread[2] + spread[3] > 0,
        .trigger_box = {start.x - spread[0], start.y - spread[1], start.x + spread[2], start.y + spread[3]}};
}

static void add_riches(const wf_plain_world *plain, wf_blueprint *blueprint)
{
    wf_arena *arena = &blueprint->text;
    for (const wf_plain_patch *patch = plain->patches; patch < plain->patches + plain->patch_count; patch++)
        assert_true(wf_array_push(&blueprint->regions,
                                  (wf_region_def){named(arena, "region", patch->region),
                                                  wf_plain_condition_text(plain->region_conditions[patch->region]),
                                                  (uint32_t)patch->zone,
                                                  {patch->min_x, patch->min_y, -INFINITY},
                                                  {patch->max_x, patch->max_y, INFINITY},
                                                  .cited = {0}}));
    for (int i = 0; i < plain->road_count; i++) {
        const wf_plain_road *road = &plain->roads[i];
        assert_true(wf_array_push(&blueprint->waypoints, (wf_waypoint_def){named(arena, "from", i),
                                                                           site_def(plain, road->from), .cited = {0}}));
        assert_true(wf_array_push(&blueprint->waypoints,
                                  (wf_waypoint_def){named(arena, "to", i), site_def(plain, road->to), .cited = {0}}));
        assert_true(
            wf_array_push(&blueprint->roads, (wf_road_def){2 * (uint32_t)i, 2 * (uint32_t)i + 1, road->both_ways,
                                                           road->speed, road->cost, .cited = {0}}));
    }
    for (int i = 0; plain->varied && i < WF_PLAIN_TERRAINS; i++)
        assert_true(wf_array_push(
            &blueprint->terrains,
            (wf_terrain_def){.name = named(arena, "terrain", i), .id = i, .weight = wf_plain_weights[i]}));
    for (int i = 0; i < plain->stored_count; i++)
        assert_true(wf_array_push(&blueprint->travellers,
                                  (wf_traveller_def){named(arena, "stored", i),
                                                     wf_plain_given(plain, &plain->stored[i], arena), .cited = {0}}));
}

wf_world *wf_plain_world_make(const wf_plain_world *plain, const wf_make_options *options)
{
    wf_blueprint blueprint = {.hash = "plain"};
    for (int i = 0; i < plain->grid_count; i++)
        assert_true(wf_array_push(&blueprint.grounds, wf_plain_grid_ground(&plain->grids[i])));
    for (const wf_plain_zone *zone = plain->zones; zone < plain->zones + plain->zone_count; zone++)
        assert_true(wf_array_push(&blueprint.zones, (wf_zone_def){.name = zone->name,
                                                                  .ground = (uint32_t)(zone->grid - plain->grids),
                                                                  .speed = zone->speed,
                                                                  .snap = plain->varied ? 0 : 2}));
    for (int i = 0; i < plain->link_count; i++)
        assert_true(wf_array_push(&blueprint.links, link_def(plain, &plain->links[i], &blueprint.text)));
    for (int i = 0; i < WF_PLAIN_PLACES; i++)
        assert_true(wf_array_push(&blueprint.places,
                                  (wf_place_def){named(&blueprint.text, "place", i), i % 2 ? "any" : "any;even",
                                                 site_def(plain, plain->places[i]), .cited = {0}}));
    add_riches(plain, &blueprint);
    wf_world *world = NULL;
    wf_error error;
    if (wf_world_make(&blueprint, options, &world, &error) != WF_OK)
        fail_msg("%s", error.message);
    return world;
}
