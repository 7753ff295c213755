#include "tests/support/stages.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

#include "navmesh/navmesh.h"
#include "waypoints/waypoints.h"

#define MESH_SPREAD 3.0 /* so that a hole is wider than the tolerance */
#define MESH_RISE 1.5   /* and the deck more than two jumps above the hills */

static const wf_make_options ONE_THREAD = {.threads = 1};

double wf_stage_between(wf_stage *stage, double low, double high)
{
    return low + (high - low) * wf_roll(&stage->dice, 0, 1 << 20) / (1 << 20);
}

wf_point wf_stage_upright(const wf_stage *stage, wf_point at)
{
    return stage->y_up ? (wf_point){at.x, at.z, at.y} : at;
}

wf_position wf_stage_anywhere(wf_stage *stage)
{
    const char *zone = stage->plain.zones[0].name;
    if (stage->def.kind == WF_STAGE_ROADS)
        return (wf_position){zone, 2, stage->waypoints[wf_roll(&stage->dice, 0, WF_STAGE_WAYPOINTS - 1)]};
    if (stage->def.kind == WF_STAGE_STOREYS) {
        uint64_t seed = (uint64_t)wf_roll(&stage->dice, 0, 1 << 30);
        uint32_t face;
        return (wf_position){zone, 3, wf_stage_upright(stage, wf_test_mesh_point(&stage->mesh, &seed, &face))};
    }
    wf_position position = wf_plain_position(&stage->plain, wf_plain_random_site(&stage->plain, &stage->dice));
    const wf_plain_grid *grid = wf_stage_zone(stage, position)->grid;
    position.at.x = grid->origin_x + (position.at.x - grid->origin_x) * stage->cell;
    position.at.y = grid->origin_y + (position.at.y - grid->origin_y) * stage->cell;
    return position;
}

const wf_plain_zone *wf_stage_zone(const wf_stage *stage, wf_position position)
{
    return &stage->plain.zones[position.name[strlen("zone")] - '0'];
}

int wf_stage_cell(const wf_stage *stage, wf_position position)
{
    const wf_plain_grid *grid = wf_stage_zone(stage, position)->grid;
    const double x = (position.at.x - grid->origin_x) / stage->cell + 0.5,
                 y = (position.at.y - grid->origin_y) / stage->cell + 0.5;
    return x >= 0 && y >= 0 && x < grid->width && y < grid->height ? (int)y * grid->width + (int)x : -1;
}

static double weight_of_cell(const wf_stage *stage, const wf_plain_grid *grid, int cell)
{
    if (!grid->weights || cell < 0)
        return 1;
    const double own = stage->plain.who.weights[grid->cells[cell] >> WF_PLAIN_TERRAIN_SHIFT & 3];
    return own > 0 ? own : wf_plain_weight(grid, cell);
}

double wf_stage_slowness(wf_stage *stage, wf_position *position)
{
    const wf_plain_zone *zone = wf_stage_zone(stage, *position);
    if (zone->grid)
        return weight_of_cell(stage, zone->grid, wf_stage_cell(stage, *position)) / zone->speed;
    if (stage->def.kind == WF_STAGE_ROADS)
        return 1 / zone->speed;
    wf_floor_point floor = WF_FLOOR_POINT_INIT;
    assert_int_equal(wf_locate(stage->planner, position, NULL, &floor, NULL), WF_OK);
    position->at = floor.position.at;
    return floor.terrain_weight / zone->speed;
}

static bool is_in_trigger(const wf_plain_world *plain, const wf_plain_link *link, int zone, wf_point at)
{
    return wf_plain_trigger_holds(plain, link, 0, zone, at) || wf_plain_trigger_holds(plain, link, 1, zone, at);
}

bool wf_stage_bars(const wf_stage *stage, wf_position position)
{
    const wf_plain_world *plain = &stage->plain;
    const wf_plain_zone *zone = wf_stage_zone(stage, position);
    wf_point at = wf_stage_upright(stage, position.at);
    if (!zone->grid)
        return at.x >= stage->door[0].x && at.x <= stage->door[1].x && at.y >= stage->door[0].y &&
               at.y <= stage->door[1].y;
    const int cell = wf_stage_cell(stage, position), number = (int)(zone - plain->zones);
    if (cell < 0)
        return false;
    at = wf_plain_centre(zone->grid, cell);
    for (const wf_plain_patch *patch = plain->patches; patch < plain->patches + plain->patch_count; patch++)
        if (patch->zone == number && at.x >= patch->min_x && at.x <= patch->max_x && at.y >= patch->min_y &&
            at.y <= patch->max_y &&
            !wf_plain_condition_holds(plain->region_conditions[patch->region], plain->who.attrs))
            return true;
    for (int i = 0; i < plain->link_count; i++)
        if (is_in_trigger(plain, &plain->links[i], number, at))
            return true;
    return isinf(weight_of_cell(stage, zone->grid, cell));
}

/* A budget and the places to avoid belong to one route, and a track is many. */
static void set_grids(wf_stage *stage)
{
    wf_plain_world *plain = &stage->plain;
    wf_plain_world_random(plain, &stage->dice, stage->def.side);
    if (wf_chance(&stage->dice, 50))
        wf_plain_world_vary(plain, &stage->dice);
    wf_plain_world_enrich(plain, &stage->dice);
    plain->who = wf_plain_random_traveller(plain, &stage->dice);
    plain->who.has_budget = false;
    plain->who.avoided_zones = plain->who.avoided_regions = 0;
    if (stage->def.frugal) {
        plain->who.avoided_kinds = plain->who.avoided_links = plain->who.unlisted_kinds = 0;
        plain->who.radius = 0;
        memset(plain->who.penalties, 0, sizeof plain->who.penalties);
        for (int i = 0; i < plain->link_count; i++)
            plain->links[i].trigger = -1;
    }
    stage->world = wf_plain_world_make(plain, &ONE_THREAD);
}

static wf_ground *set_scaled(wf_stage *stage)
{
    static const double sizes[] = {0.25, 0.5, 2.5, 32};
    wf_plain_world *plain = &stage->plain;
    stage->cell = sizes[wf_roll(&stage->dice, 0, WF_COUNT_OF(sizes) - 1)];
    plain->grids[plain->grid_count++] = wf_plain_grid_random(&stage->dice, stage->def.side);
    plain->zones[0].grid = plain->grids;
    plain->zones[0].speed *= stage->cell;
    return wf_plain_grid_ground_with(plain->grids, (wf_grid_def){.cell_size = stage->cell});
}

static void spread_points(wf_points *points)
{
    for (wf_point *at = points->items; at < points->items + points->count; at++)
        *at = (wf_point){at->x * MESH_SPREAD, at->y * MESH_SPREAD, at->z * MESH_RISE};
}

static void furnish_storeys(wf_stage *stage, wf_blueprint *blueprint)
{
    static const char *const ladders[] = {"ladder0", "ladder1", "ladder2"};
    for (int i = wf_roll(&stage->dice, -1, WF_COUNT_OF(ladders) - 1); i >= 0; i--) {
        wf_link_def link = {.name = ladders[i], .kind = "kind0", .data = "", .both_ways = i != 1};
        link.from.at = wf_stage_anywhere(stage).at;
        link.to.at = wf_stage_anywhere(stage).at;
        link.cost = wf_roll(&stage->dice, 0, 5);
        link.condition = i == 2 ? "key" : "";
        assert_true(wf_array_push(&blueprint->links, link));
    }
    if (wf_chance(&stage->dice, 80))
        return;
    const wf_point at = wf_stage_upright(stage, wf_stage_anywhere(stage).at);
    stage->door[0] = (wf_point){at.x, at.y - 12, -INFINITY};
    stage->door[1] = (wf_point){at.x + 2, at.y + 12, INFINITY};
    assert_true(
        wf_array_push(&blueprint->regions, (wf_region_def){"door", "key", 0, wf_stage_upright(stage, stage->door[0]),
                                                           wf_stage_upright(stage, stage->door[1]), .cited = {0}}));
}

static wf_ground *set_storeys(wf_stage *stage, wf_blueprint *blueprint)
{
    static const char *const terrains[] = {"terrain0", "terrain1", "terrain2"};
    wf_dice *dice = &stage->dice;
    wf_test_mesh_def def = {.seed = stage->def.seed, .storey = true};
    def.columns = (uint32_t)wf_roll(dice, 12, 12 + stage->def.side / 4);
    def.rows = (uint32_t)wf_roll(dice, 5, 9);
    def.holes = wf_roll(dice, 0, 20) / 100.0;
    def.hills = wf_roll(dice, 0, 1);
    def.terrains = wf_chance(dice, 30) ? WF_COUNT_OF(terrains) : 0;
    stage->has_mesh_terrains = def.terrains > 0;
    def.square = wf_chance(dice, 30);
    stage->mesh = wf_test_mesh(&def);
    spread_points(&stage->mesh.faces.vertices);
    stage->y_up = wf_chance(dice, 50);
    if (!stage->def.frugal && wf_chance(dice, 8))
        stage->plain.who.radius = 0.4;
    double weights[WF_TERRAIN_IDS];
    for (uint32_t i = 0; i < WF_TERRAIN_IDS; i++)
        weights[i] = i < def.terrains ? wf_plain_weights[i] : 1;
    for (uint32_t i = 0; i < def.terrains; i++)
        assert_true(wf_array_push(&blueprint->terrains, (wf_terrain_def){terrains[i], i, weights[i], .cited = {0}}));
    wf_ground *ground = NULL;
    assert_int_equal(wf_navmesh_create(&(wf_navmesh_def){&stage->mesh, stage->y_up ? 1 : 2, 0, weights}, &ground),
                     WF_OK);
    furnish_storeys(stage, blueprint);
    return ground;
}

static wf_ground *set_roads(wf_stage *stage, wf_blueprint *blueprint)
{
    for (int i = 0; i < WF_STAGE_WAYPOINTS; i++) {
        char *name = wf_arena_take(&blueprint->text, 24);
        (void)snprintf(name, 24, "waypoint%d", i);
        const int column = i % 4, row = i / 4;
        stage->waypoints[i].x = 20 * column + wf_stage_between(stage, 0, 12);
        stage->waypoints[i].y = 20 * row + wf_stage_between(stage, 0, 12);
        assert_true(
            wf_array_push(&blueprint->waypoints, (wf_waypoint_def){name, {0, stage->waypoints[i]}, .cited = {0}}));
        for (int other = 0; other < i; other++)
            if (other == i - 1 || wf_chance(&stage->dice, 10))
                assert_true(
                    wf_array_push(&blueprint->roads, (wf_road_def){(uint32_t)other, (uint32_t)i,
                                                                   wf_chance(&stage->dice, 80), 0, -1, .cited = {0}}));
    }
    wf_ground *ground = NULL;
    assert_int_equal(wf_waypoints_create(stage->waypoints, WF_STAGE_WAYPOINTS, 2, &ground), WF_OK);
    return ground;
}

static void set_one_zone(wf_stage *stage)
{
    wf_blueprint blueprint = {.hash = "stage"};
    wf_plain_zone *zone = &stage->plain.zones[stage->plain.zone_count++];
    *zone = (wf_plain_zone){"zone0", NULL, wf_roll(&stage->dice, 4, 30) / 4.0, 0};
    wf_ground *ground = stage->def.kind == WF_STAGE_SCALED    ? set_scaled(stage)
                        : stage->def.kind == WF_STAGE_STOREYS ? set_storeys(stage, &blueprint)
                                                              : set_roads(stage, &blueprint);
    assert_true(wf_array_push(&blueprint.grounds, ground));
    assert_true(wf_array_push(&blueprint.zones,
                              (wf_zone_def){.name = zone->name, .speed = zone->speed, .snap = 2 * stage->cell}));
    wf_error error;
    if (wf_world_make(&blueprint, &ONE_THREAD, &stage->world, &error) != WF_OK)
        fail_msg("%s", error.message);
}

void wf_stage_open(wf_stage *stage, wf_stage_def def)
{
    *stage = (wf_stage){.def = def, .dice = {wf_hash_add(def.seed, def.kind), 0}, .door = {{1, 1, 1}}, .cell = 1};
    if (def.kind == WF_STAGE_GRIDS)
        set_grids(stage);
    else
        set_one_zone(stage);
    stage->traveller = wf_plain_given(&stage->plain, &stage->plain.who, &stage->arena);
    assert_int_equal(wf_planner_create(stage->world, &stage->planner, NULL), WF_OK);
}

void wf_stage_close(wf_stage *stage)
{
    wf_planner_destroy(stage->planner);
    wf_world_close(stage->world);
    wf_arena_free(&stage->arena);
    wf_mesh_free(&stage->mesh);
    wf_plain_world_free(&stage->plain);
}
