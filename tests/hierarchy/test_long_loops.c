/* A question that spends its time in one long loop polls all along it, and is held to its planner's memory. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "core/array.h"
#include "wayfare.h"

enum { SIDE = 243, MESH_SIDE = 63, FEWEST_POLLS = 6 };

static wf_planner *planner;

/* Pillars, and two long walls that lead a search for the far corner astray. */
static bool is_open(int x, int y, int side)
{
    const bool wall = (y == side / 3 && x > 3) || (y == 2 * side / 3 && x < side - 4);
    return !wall && !(x % 5 == 4 && y % 5 == (x / 5 % 2 ? 4 : 2) && x < side - 5);
}

static void add_field(wf_builder *builder)
{
    static uint8_t floor[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++)
        floor[i] = is_open(i % SIDE, i / SIDE, SIDE);
    wf_grid_spec grid = WF_GRID_SPEC_INIT;
    grid.name = "field";
    grid.width = grid.height = SIDE;
    grid.floor = floor;
    assert_int_equal(wf_builder_add_grid(builder, &grid, NULL), WF_OK);
}

static void add_mesh(wf_builder *builder)
{
    static wf_point vertices[6 * MESH_SIDE * MESH_SIDE];
    static uint32_t corners[WF_COUNT_OF(vertices)];
    static const int offsets[6][2] = {{0, 0}, {0, 1}, {1, 1}, {0, 0}, {1, 1}, {1, 0}};
    uint32_t count = 0;
    for (int y = 0; y < MESH_SIDE; y++)
        for (int x = 0; x < MESH_SIDE; x++)
            for (int k = 0; k < 6 && is_open(x, y, MESH_SIDE); k++, count++) {
                vertices[count] = (wf_point){4.0 * (x + offsets[k][0]), 0, 4.0 * (y + offsets[k][1])};
                corners[count] = count;
            }
    wf_navmesh_spec mesh = WF_NAVMESH_SPEC_INIT;
    mesh.name = "mesh";
    mesh.vertices = vertices;
    mesh.corners = corners;
    mesh.vertex_count = mesh.corner_count = count;
    mesh.polygon_count = count / 3;
    assert_int_equal(wf_builder_add_navmesh(builder, &mesh, NULL), WF_OK);
}

static int make_planner(void **state)
{
    (void)state;
    wf_builder *builder;
    wf_world *world;
    assert_int_equal(wf_builder_create(&builder, NULL), WF_OK);
    add_field(builder);
    add_mesh(builder);
    assert_int_equal(wf_builder_finish(builder, NULL, &world, NULL), WF_OK);
    assert_int_equal(wf_planner_create(world, &planner, NULL), WF_OK);
    wf_builder_destroy(builder);
    wf_world_close(world);
    return 0;
}

static int destroy_planner(void **state)
{
    (void)state;
    wf_planner_destroy(planner);
    return 0;
}

typedef struct long_route {
    const char *name;
    double radius;
    wf_algorithm algorithm;
    bool on_mesh;
} long_route;

static wf_status cross(const long_route *how)
{
    const wf_position from =
        how->on_mesh ? (wf_position){"mesh", 3, {SIDE, 0, 6}} : (wf_position){"field", 2, {SIDE - 2, 1, 0}};
    const wf_position to =
        how->on_mesh ? (wf_position){"mesh", 3, {6, 0, SIDE}} : (wf_position){"field", 2, {1, SIDE - 2, 0}};
    wf_traveller traveller = WF_TRAVELLER_INIT;
    wf_route_options options = WF_ROUTE_OPTIONS_INIT;
    traveller.radius = how->radius;
    options.traveller = &traveller;
    options.algorithm = how->algorithm;
    const wf_trip *trip;
    return wf_route(planner, &from, &to, &options, &trip, NULL);
}

static bool lose_patience(void *polls)
{
    return ++*(int *)polls == FEWEST_POLLS;
}

static void a_long_route_can_be_stopped_either_way(void **state)
{
    int polls = 0;
    wf_planner_set_interrupt(planner, lose_patience, &polls);
    assert_int_equal(cross(*state), WF_DEADLINE);
    wf_planner_set_interrupt(planner, NULL, NULL);
    wf_planner_limit_memory(planner, 10000);
    assert_int_equal(cross(*state), WF_TOO_LARGE);
    wf_planner_limit_memory(planner, 0);
    assert_int_equal(cross(*state), WF_OK);
}

int main(void)
{
    static long_route routes[] = {
        {"bfs", .algorithm = WF_ALGORITHM_BFS},
        {"dijkstra", .algorithm = WF_ALGORITHM_DIJKSTRA},
        {"astar", .algorithm = WF_ALGORITHM_ASTAR},
        {"jps", .algorithm = WF_ALGORITHM_JPS},
        {"a radius on a grid", .radius = 0.7},
        {"exact on a mesh", .algorithm = WF_ALGORITHM_EXACT, .on_mesh = true},
        {"a radius on a mesh", .radius = 0.7, .on_mesh = true},
    };
    struct CMUnitTest tests[WF_COUNT_OF(routes)];
    for (size_t i = 0; i < WF_COUNT_OF(routes); i++)
        tests[i] = (struct CMUnitTest){routes[i].name, a_long_route_can_be_stopped_either_way, NULL, NULL, &routes[i]};
    return cmocka_run_group_tests(tests, make_planner, destroy_planner);
}
