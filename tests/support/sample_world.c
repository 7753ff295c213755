#include "tests/support/sample_world.h"

#include "core/array.h"
#include "core/error.h"
#include "tests/support/dice.h"

/* Out of order, as rows may be. */
static const char *const row_names[WF_SAMPLE_ROWS] = {"k", "c", "h", "a", "l", "e", "b", "j", "d", "i", "f", "g"};
static const uint8_t terrain_ids[] = {0, 0, 7, 200, 9};

enum { GRAPH_WAYPOINTS = 8 };

static void draw_grids(wf_sample_world *sample, wf_dice *dice)
{
    for (int i = 0; i < WF_SAMPLE_CELLS; i++) {
        sample->floor[i] = wf_chance(dice, 88) ? (uint8_t)wf_roll(dice, 1, 255) : 0;
        sample->walls[i] = wf_chance(dice, 10) ? (uint8_t)wf_roll(dice, 1, 3) : 0;
        sample->terrain[i] = terrain_ids[wf_roll(dice, 0, 4)];
        sample->heights[i] = (uint16_t)(254 + wf_roll(dice, 0, 3));
    }
    wf_grid_spec grid = WF_GRID_SPEC_INIT;
    grid.width = WF_SAMPLE_WIDTH;
    grid.height = WF_SAMPLE_HEIGHT;
    grid.floor = sample->floor;
    sample->plain = grid;
    sample->plain.name = "plain";
    sample->plain.walls = sample->walls;
    sample->plain.diagonal = (const double[]){WF_UNSET, 0, 1.5}[wf_roll(dice, 0, 2)];
    grid.name = "hills";
    grid.speed = 3;
    grid.terrain = sample->terrain;
    grid.heights = sample->heights;
    grid.origin[0] = -8;
    grid.origin[1] = 100;
    grid.cell_size = 2;
    grid.height_scale = 0.5;
    grid.step_up = 0.5;
    grid.step_down = 1;
    sample->hills = grid;
}

/* Quads on a slope, each with vertices of its own, so that they have to be welded. */
static void draw_mesh(wf_sample_world *sample, wf_dice *dice)
{
    static const int around[4][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    uint32_t count = 0;
    for (int quad = 0; quad < WF_SAMPLE_QUADS; quad++) {
        if (wf_chance(dice, 15))
            continue;
        for (uint32_t i = 0; i < 4; i++) {
            const int x = quad % WF_SAMPLE_MESH_SIDE + around[i][0], z = quad / WF_SAMPLE_MESH_SIDE + around[i][1];
            sample->vertices[4 * count + i] = (wf_point){4 * x + z * z % 3 * 0.25, 0.5 * x, 4 * z};
            sample->corners[4 * count + i] = 4 * count + i;
        }
        sample->areas[count] = terrain_ids[wf_roll(dice, 0, 4)];
        sample->sizes[count++] = 4;
    }
    wf_navmesh_spec mesh = WF_NAVMESH_SPEC_INIT;
    mesh.name = "keep";
    mesh.vertices = sample->vertices;
    mesh.corners = sample->corners;
    mesh.vertex_count = mesh.corner_count = (size_t)4 * count;
    mesh.polygon_sizes = sample->sizes;
    mesh.terrain = sample->areas;
    mesh.polygon_count = count;
    sample->mesh = mesh;
}

static wf_position draw_cell(const wf_grid_spec *grid, wf_dice *dice)
{
    int cell;
    do
        cell = wf_roll(dice, 0, WF_SAMPLE_CELLS - 1);
    while (!grid->floor[cell]);
    const int x = cell % WF_SAMPLE_WIDTH, y = cell / WF_SAMPLE_WIDTH;
    return (wf_position){
        grid->name, 2, {grid->origin[0] + x * grid->cell_size, grid->origin[1] + y * grid->cell_size, 0}};
}

static wf_position draw_position(const wf_sample_world *sample, int zone, wf_dice *dice)
{
    if (zone % 4 < 2)
        return draw_cell(zone % 4 ? &sample->hills : &sample->plain, dice);
    if (zone % 4 == 2)
        return sample->waypoints[wf_roll(dice, 0, GRAPH_WAYPOINTS - 1)].position;
    const wf_point corner = sample->vertices[(size_t)4 * (size_t)wf_roll(dice, 0, (int)sample->mesh.polygon_count - 1)];
    return (wf_position){sample->mesh.name, 3, {corner.x + 2, corner.y + 0.25, corner.z + 2}};
}

/* A ring of roads in the graph, and another across the plain. */
static void draw_roads(wf_sample_world *sample, wf_dice *dice)
{
    sample->graph = (wf_graph_spec)WF_GRAPH_SPEC_INIT;
    sample->graph.name = "sea";
    for (int i = 0; i < WF_SAMPLE_ROWS; i++) {
        const bool at_sea = i < GRAPH_WAYPOINTS;
        const wf_position position =
            at_sea ? (wf_position){"sea", 2, {10 * i, wf_roll(dice, 0, 30), 0}} : draw_cell(&sample->plain, dice);
        sample->waypoints[i] = (wf_waypoint_spec){sizeof(wf_waypoint_spec), row_names[i], position};
        wf_road_spec road = WF_ROAD_SPEC_INIT;
        road.from = row_names[i];
        road.to = row_names[at_sea ? (i + 1) % GRAPH_WAYPOINTS : i + 1 < WF_SAMPLE_ROWS ? i + 1 : GRAPH_WAYPOINTS];
        road.both_ways = wf_chance(dice, 70);
        road.speed = wf_chance(dice, 50) ? 4 : WF_UNSET;
        road.cost = wf_chance(dice, 30) ? 2 : WF_UNSET;
        sample->roads[i] = road;
    }
}

/* The last but one is a twin of the first, so that only the order of rows decides between them. The last is a cast. */
static void draw_links(wf_sample_world *sample, wf_dice *dice)
{
    for (int i = 0; i < WF_SAMPLE_ROWS; i++) {
        wf_link_spec link = WF_LINK_SPEC_INIT;
        link.to = draw_position(sample, i + 1, dice);
        link.cost = wf_roll(dice, 0, 5);
        link.price = wf_roll(dice, 0, 3);
        if (i == WF_SAMPLE_ROWS - 1) {
            link.kind = "spell";
            link.not_in = "camp; sea";
            link.cost = 40;
        } else if (i == WF_SAMPLE_ROWS - 2) {
            link = sample->links[0];
        } else {
            link.from = draw_position(sample, i, dice);
            link.both_ways = wf_chance(dice, 80);
            link.condition = wf_chance(dice, 20) ? "level >= 3" : NULL;
            link.trigger = i == 4 ? 1 : WF_UNSET;
        }
        link.name = row_names[i];
        sample->links[i] = link;
    }
}

void wf_sample_world_draw(wf_sample_world *sample, uint64_t seed)
{
    wf_dice dice = {seed, 0};
    sample->seed = seed;
    draw_grids(sample, &dice);
    draw_mesh(sample, &dice);
    draw_roads(sample, &dice);
    draw_links(sample, &dice);
    for (int i = 0; i < WF_SAMPLE_ROWS; i++)
        sample->places[i] =
            (wf_place_spec){sizeof(wf_place_spec), row_names[i], draw_position(sample, i, &dice), "inn"};
    sample->terrains[0] = (wf_terrain_spec){sizeof(wf_terrain_spec), "swamp", 200, 3};
    sample->terrains[1] = (wf_terrain_spec){sizeof(wf_terrain_spec), "road", 7, 0.5};
    sample->regions[0] =
        (wf_region_spec){sizeof(wf_region_spec), "vault", "plain", "level >= 3", {12, 4, 0}, {15, 16, 0}};
    sample->regions[1] = (wf_region_spec){sizeof(wf_region_spec), "camp", "plain", NULL, {0, 0, 0}, {9, 9, 0}};
}

static wf_status add_sample_rows(const wf_sample_world *sample, wf_builder *builder, wf_error *error)
{
    WF_TRY(wf_builder_add_graph(builder, &sample->graph, error));
    WF_TRY(wf_builder_add_grid(builder, &sample->plain, error));
    WF_TRY(wf_builder_add_grid(builder, &sample->hills, error));
    WF_TRY(wf_builder_add_navmesh(builder, &sample->mesh, error));
    for (size_t i = 0; i < WF_COUNT_OF(sample->terrains); i++) {
        WF_TRY(wf_builder_add_terrain(builder, &sample->terrains[i], error));
        WF_TRY(wf_builder_add_region(builder, &sample->regions[i], error));
    }
    for (size_t i = 0; i < WF_SAMPLE_ROWS; i++) {
        WF_TRY(wf_builder_add_waypoint(builder, &sample->waypoints[i], error));
        WF_TRY(wf_builder_add_link(builder, &sample->links[i], error));
        WF_TRY(wf_builder_add_place(builder, &sample->places[i], error));
    }
    for (size_t i = 0; i < WF_SAMPLE_ROWS; i++)
        WF_TRY(wf_builder_add_road(builder, &sample->roads[i], error));
    return WF_OK;
}

wf_status wf_sample_world_make(const wf_sample_world *sample, wf_world **world, wf_error *error)
{
    wf_builder *builder;
    WF_TRY(wf_builder_create(&builder, error));
    wf_status status = add_sample_rows(sample, builder, error);
    if (status == WF_OK)
        status = wf_builder_finish(builder, NULL, world, error);
    wf_builder_destroy(builder);
    return status;
}

static uint64_t hash_trip(uint64_t hash, const wf_trip *trip)
{
    hash = wf_hash_add(wf_hash_number(hash, trip->cost), (uint64_t)trip->price);
    const wf_leg *leg;
    for (size_t i = 0; (leg = wf_trip_leg(trip, i)); i++) {
        hash = wf_hash_text(hash, leg->type == WF_LEG_LINK ? leg->name : leg->from.name);
        for (size_t k = 0; k < leg->point_count; k++)
            hash = wf_hash_number(wf_hash_number(wf_hash_number(hash, leg->points[k].x), leg->points[k].y),
                                  leg->points[k].z);
    }
    return hash;
}

static wf_status try_routes(wf_planner *planner, wf_sample_outcome *outcome, wf_error *error)
{
    wf_traveller veteran = WF_TRAVELLER_INIT;
    veteran.attrs = (wf_value_list){&(wf_named_value){"level", 5}, 1};
    for (int i = 0; i < WF_SAMPLE_ROWS * WF_SAMPLE_ROWS; i++) {
        const wf_position from = {.name = row_names[i / WF_SAMPLE_ROWS]}, to = {.name = row_names[i % WF_SAMPLE_ROWS]};
        wf_route_options options = WF_ROUTE_OPTIONS_INIT;
        options.traveller = i % 5 < 2 ? &veteran : NULL;
        options.path = i % 7 ? WF_PATH_TURNS : WF_PATH_SMOOTH;
        const wf_trip *trip;
        const wf_status status = wf_route(planner, &from, &to, &options, &trip, error);
        if (status != WF_OK && status != WF_NO_ROUTE)
            return status;
        outcome->routes = status == WF_OK ? hash_trip(outcome->routes, trip) : wf_hash_add(outcome->routes, status);
        outcome->found += status == WF_OK;
    }
    return WF_OK;
}

static wf_status try_crowd(const wf_sample_world *sample, wf_crowd *crowd, uint64_t *hash, wf_error *error)
{
    wf_dice dice = {~sample->seed, 0};
    for (int i = 0; i < 20; i++) {
        const wf_point at = draw_cell(&sample->plain, &dice).at, goal = draw_cell(&sample->plain, &dice).at;
        const wf_unit_def def = {.size = sizeof def, .at = {at.x, at.y}, .radius = 0.4, .speed = 4};
        wf_unit_id unit;
        const wf_status status = wf_crowd_add(crowd, &def, &unit, error);
        if (status != WF_CONFLICT && status != WF_OFF_MAP)
            WF_TRY(status == WF_OK ? wf_crowd_move(crowd, unit, goal.x, goal.y, error) : status);
    }
    for (int tick = 0; tick < 60; tick++)
        wf_crowd_step(crowd);
    wf_crowd_info info = WF_CROWD_INFO_INIT;
    wf_crowd_get_info(crowd, &info);
    *hash = info.hash;
    return info.units >= 5 ? WF_OK : WF_INTERNAL;
}

wf_status wf_sample_world_try(const wf_sample_world *sample, const wf_world *world, wf_sample_outcome *outcome,
                              wf_error *error)
{
    *outcome = (wf_sample_outcome){0};
    wf_planner *planner;
    WF_TRY(wf_planner_create(world, &planner, error));
    wf_status status = try_routes(planner, outcome, error);
    wf_planner_destroy(planner);
    WF_TRY(status);
    wf_crowd_options options = WF_CROWD_OPTIONS_INIT;
    options.max_units = 20;
    wf_crowd *crowd;
    WF_TRY(wf_crowd_create(world, sample->plain.name, &options, &crowd, error));
    status = try_crowd(sample, crowd, &outcome->crowd, error);
    wf_crowd_destroy(crowd);
    return status;
}
