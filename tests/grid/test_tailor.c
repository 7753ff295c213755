/* Grids with terrain, cliffs, thin walls and any cell size, tailored and indexed for a walker with a radius and
 * weights of their own, against Dijkstra's search by the rules spelt out. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "hierarchy/world/make.h"
#include "tests/support/plain_grid.h"

#ifndef SEEDS
#define SEEDS 60
#endif

enum { WIDTH = 72, HEIGHT = 24, CELLS = WIDTH * HEIGHT, TERRAINS = 3, STEP_UP = 1, STEP_DOWN = 3 };

typedef struct land {
    uint8_t floor[CELLS / 8], walls[2][CELLS / 8], terrain[CELLS];
    uint16_t heights[CELLS];
    double cell_size, radius; /* the radius is in cells */
    double weights[TERRAINS]; /* the walker's */
    bool steps[2][CELLS];     /* there is room to step to the next cell along each axis */
} land;

static bool has(const uint8_t *bitmap, int cell)
{
    return bitmap[cell / 8] >> cell % 8 & 1;
}

static void flip(uint8_t *bitmap, int cell)
{
    bitmap[cell / 8] ^= (uint8_t)(1 << cell % 8);
}

static bool is_floor(const land *map, int x, int y)
{
    return x >= 0 && y >= 0 && x < WIDTH && y < HEIGHT && has(map->floor, y * WIDTH + x);
}

static bool is_wall(const land *map, int x, int y, int axis)
{
    const int cell = y * WIDTH + x;
    return !is_floor(map, x, y) || !is_floor(map, x + !axis, y + axis) || has(map->walls[axis], cell) ||
           abs(map->heights[cell] - map->heights[cell + (axis ? WIDTH : 1)]) > STEP_DOWN;
}

/* Whether the disc overlaps no wall on its way from a cell to the one at this offset. */
static bool has_room(const land *map, int cell, int dx, int dy)
{
    for (int y = -4; y <= 4; y++)
        for (int x = -4; x <= 4; x++)
            for (int axis = 0; axis < 2; axis++) {
                const double left = x + (axis ? -0.5 : 0.5), top = y + (axis ? 0.5 : -0.5);
                if (is_wall(map, cell % WIDTH + x, cell / WIDTH + y, axis) &&
                    hypot(fmax(fmax(left - dx, -x - 0.5), 0), fmax(fmax(top - dy, -y - 0.5), 0)) < map->radius)
                    return false;
            }
    return true;
}

static void draw(land *map, wf_dice *dice)
{
    const double radii[] = {0.3, 0.6, 1.2, 1.5, 1.55}, weights[] = {0.5, 1, 3.5, INFINITY};
    *map = (land){.cell_size = wf_chance(dice, 50) ? 1 : 0.3, .radius = radii[wf_roll(dice, 0, 4)]};
    memset(map->floor, 0xFF, sizeof map->floor);
    for (int i = 0; i < 18; i++)
        flip(i % 3 ? map->walls[i % 3 - 1] : map->floor, wf_roll(dice, 0, CELLS - 1));
    for (int i = 0; i < 16; i++) {
        const int left = wf_roll(dice, 0, WIDTH - 1), top = wf_roll(dice, 0, HEIGHT - 1), side = wf_roll(dice, 1, 12);
        const int value = wf_roll(dice, 1, i % 2 ? TERRAINS - 1 : STEP_DOWN + 2);
        for (int y = top; y < top + side && y < HEIGHT; y++)
            for (int x = left; x < left + side && x < WIDTH; x++)
                if (i % 2)
                    map->terrain[y * WIDTH + x] = (uint8_t)value;
                else
                    map->heights[y * WIDTH + x] = (uint16_t)value;
    }
    for (int i = 0; i < TERRAINS; i++)
        map->weights[i] = i ? weights[wf_roll(dice, 0, 3)] : 1.25;
    for (int cell = 0; cell < CELLS; cell++)
        for (int axis = 0; axis < 2; axis++)
            map->steps[axis][cell] = has(map->floor, cell) && has_room(map, cell, !axis, axis);
}

static double weight_at(const land *map, int cell)
{
    return map->weights[map->terrain[cell]];
}

static bool can_step(const land *map, int from, int to)
{
    return to >= 0 && to < CELLS && map->steps[abs(to - from) > 1][from < to ? from : to] &&
           weight_at(map, to) < INFINITY && map->heights[to] - map->heights[from] <= STEP_UP;
}

static wf_plain_search flood(const land *map, int start)
{
    wf_plain_search search = wf_plain_search_begin(CELLS);
    wf_plain_search_offer(&search, start, 0);
    for (int from; (from = wf_plain_search_pop(&search)) >= 0;)
        for (int way = 0; way < 9; way++) {
            const int dx = way % 3 - 1, dy = (way / 3 - 1) * WIDTH, to = from + dx + dy;
            const bool open = dx && dy ? can_step(map, from, from + dx) && can_step(map, from + dx, to) &&
                                             can_step(map, from, from + dy) && can_step(map, from + dy, to)
                                       : to != from && can_step(map, from, to);
            if (open)
                wf_plain_search_offer(&search, to,
                                      search.costs[from] + (dx && dy ? sqrt(2) : 1) * map->cell_size *
                                                               (weight_at(map, from) + weight_at(map, to)) / 2);
        }
    return search;
}

static wf_ground *ground_of(const land *map)
{
    const wf_reweight terrains[] = {{10, 1}, {11, 1}, {12, 2}};
    const wf_grid_def def = {.width = WIDTH,
                             .height = HEIGHT,
                             .floor = map->floor,
                             .walls_x = map->walls[0],
                             .walls_y = map->walls[1],
                             .origin_x = -10.1,
                             .cell_size = map->cell_size,
                             .terrain = map->terrain,
                             .terrains = terrains,
                             .terrain_count = TERRAINS,
                             .heights = map->heights,
                             .height_scale = 0.1,
                             .step_up = STEP_UP / 10.0,
                             .step_down = STEP_DOWN / 10.0};
    wf_ground *ground;
    assert_int_equal(wf_grid_create(&def, &ground), WF_OK);
    return ground;
}

static wf_position random_stand(const land *map, wf_dice *dice, int *cell)
{
    do
        *cell = wf_roll(dice, 0, CELLS - 1);
    while (!has(map->floor, *cell) || weight_at(map, *cell) == INFINITY || !has_room(map, *cell, 0, 0));
    const int x = *cell % WIDTH, y = *cell / WIDTH;
    return (wf_position){"land", 3, {-10.1 + x * map->cell_size, y * map->cell_size, map->heights[*cell] / 10.0}};
}

static void the_index_of_a_tailored_grid_gives_the_least_effort(void **state)
{
    (void)state;
    int found = 0, refused = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        wf_dice dice = {seed, 0};
        land map;
        draw(&map, &dice);
        const wf_reweight reweights[] = {{12, map.weights[2]}, {11, map.weights[1]}, {10, map.weights[0]}};
        const wf_walker walker = {.radius = map.radius * map.cell_size, .reweights = reweights, .reweight_count = 3};
        wf_ground *ground = ground_of(&map), *tailored;
        assert_int_equal(ground->kind->tailor(ground, &walker, &tailored), WF_OK);
        wf_blueprint blueprint = {.hash = ""};
        assert_true(wf_array_push(&blueprint.grounds, tailored));
        assert_true(wf_array_push(&blueprint.zones, (wf_zone_def){.name = "land", .speed = 1}));
        wf_world *world;
        wf_planner *planner;
        assert_int_equal(wf_world_make(&blueprint, &(wf_make_options){.threads = 1}, &world, NULL), WF_OK);
        assert_int_equal(wf_planner_create(world, &planner, NULL), WF_OK);
        int start, goal;
        const wf_position from = random_stand(&map, &dice, &start);
        wf_plain_search plain = flood(&map, start);
        for (int i = 0; i < 20; i++) {
            const wf_position to = random_stand(&map, &dice, &goal);
            const wf_trip *trip;
            const wf_status status = wf_route(planner, &from, &to, NULL, &trip, NULL);
            assert_int_equal(status, plain.costs[goal] < INFINITY ? WF_OK : WF_NO_ROUTE);
            assert_true(status != WF_OK || fabs(trip->cost - plain.costs[goal]) < 1e-4);
            found += status == WF_OK;
            refused += status != WF_OK;
        }
        wf_plain_search_free(&plain);
        wf_planner_destroy(planner);
        wf_world_close(world);
        wf_ground_destroy(ground);
    }
    assert_true(found > 8 * SEEDS && refused > SEEDS);
}

static void nothing_is_tailored_for_one_who_finds_it_as_it_is(void **state)
{
    (void)state;
    land map;
    draw(&map, &(wf_dice){1, 0});
    wf_ground *ground = ground_of(&map), *tailored = ground;
    const wf_reweight idle[] = {{12, 2}, {99, INFINITY}};
    const wf_walker walker = {.radius = map.cell_size / 2, .reweights = idle, .reweight_count = 2};
    assert_int_equal(ground->kind->tailor(ground, &walker, &tailored), WF_OK);
    assert_null(tailored);
    assert_true(ground->kind->size_of(ground, walker.radius) == 0);
    wf_ground_destroy(ground);
}

static void a_giant_is_left_no_floor(void **state)
{
    (void)state;
    land map;
    draw(&map, &(wf_dice){1, 0});
    wf_ground *ground = ground_of(&map), *tailored;
    assert_int_equal(ground->kind->tailor(ground, &(wf_walker){.radius = WF_MAX_RADIUS}, &tailored), WF_OK);
    assert_false(tailored->kind->locate(tailored, (wf_point){0, 3, 0}, 100, &(wf_spot){0}));
    wf_ground_destroy(tailored);
    wf_ground_destroy(ground);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_index_of_a_tailored_grid_gives_the_least_effort),
        cmocka_unit_test(nothing_is_tailored_for_one_who_finds_it_as_it_is),
        cmocka_unit_test(a_giant_is_left_no_floor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
