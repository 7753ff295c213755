/* The clearance map and tailored grids, against the distance to every wall and Dijkstra's search. */
#include <math.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "grid/clearance.h"
#include "tests/support/plain_grid.h"

#ifndef SEEDS
#define SEEDS 40
#endif

/* In half cells, with the first cell's centre at (0, 0). */
typedef struct box {
    int left, top, right, bottom;
} box;
typedef WF_ARRAY(box) boxes;

static bool is_floor(const wf_plain_grid *plain, int x, int y)
{
    return x >= 0 && y >= 0 && x < plain->width && y < plain->height &&
           plain->cells[y * plain->width + x] & WF_PLAIN_FLOOR;
}

static boxes list_walls(const wf_plain_grid *plain)
{
    boxes walls = {0};
    for (int y = -1; y < plain->height; y++)
        for (int x = -1; x < plain->width; x++)
            for (int dx = 0, dy = 1; dx < 2; dx++, dy--) {
                const bool open = is_floor(plain, x, y) && wf_plain_step(plain, y * plain->width + x, dx, dy) > 0;
                if (!open && (is_floor(plain, x, y) || is_floor(plain, x + dx, y + dy)))
                    assert_true(wf_array_push(&walls, (box){2 * x + dx - dy, 2 * y + dy - dx, 2 * x + 1, 2 * y + 1}));
            }
    return walls;
}

static uint32_t plain_room(const boxes *walls, box swept)
{
    int least = INT32_MAX;
    for (const box *wall = walls->items; wall < walls->items + walls->count; wall++) {
        const int x = wf_greater(wf_greater(wall->left - swept.right, swept.left - wall->right), 0);
        const int y = wf_greater(wf_greater(wall->top - swept.bottom, swept.top - wall->bottom), 0);
        least = wf_lesser(least, x * x + y * y);
    }
    return (uint32_t)least;
}

/* Roomy ground, with a few pillars and lone thin walls. */
static wf_plain_grid hall(wf_dice *dice, int longest_side)
{
    wf_plain_grid plain = {
        .width = wf_roll(dice, 8, longest_side), .height = wf_roll(dice, 8, longest_side), .diagonal = sqrt(2)};
    const int count = plain.width * plain.height;
    plain.cells = wf_allocate(uint8_t, (size_t)count);
    assert_non_null(plain.cells);
    memset(plain.cells, WF_PLAIN_FLOOR, (size_t)count);
    for (int left = wf_roll(dice, 0, 1 << wf_roll(dice, 1, 6)); left > 0; left--)
        plain.cells[wf_roll(dice, 1, count - 1)] =
            (uint8_t)(wf_chance(dice, 30) ? 0 : WF_PLAIN_FLOOR | wf_roll(dice, 1, 3) << 1);
    return plain;
}

static void room_is_the_distance_to_the_nearest_wall(void **state)
{
    (void)state;
    int pinched = 0;
    uint32_t most = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        wf_dice dice = {seed, 0};
        wf_plain_grid plain = seed % 2 ? hall(&dice, seed % 4 == 1 ? 400 : 70) : wf_plain_grid_random(&dice, 150);
        wf_ground *ground = wf_plain_grid_ground(&plain);
        const wf_grid *grid = (const wf_grid *)ground;
        boxes walls = list_walls(&plain);
        for (int i = 0; i < 300; i++) {
            const int at = wf_plain_random_floor(&plain, &dice), x = at % plain.width, y = at / plain.width;
            const wf_cell cell = {x + WF_TILE, y + WF_TILE};
            const uint32_t room = plain_room(&walls, (box){2 * x, 2 * y, 2 * x, 2 * y});
            assert_true(wf_fits_cell(grid, cell, room) && !wf_fits_cell(grid, cell, room + 1));
            assert_int_equal(wf_room_needed(grid, wf_room_radius(grid, room)), room);
            most = room > most ? room : most;
            for (int axis = 0; axis < 2; axis++) {
                const uint32_t step = plain_room(&walls, (box){2 * x, 2 * y, 2 * (x + !axis), 2 * (y + axis)});
                assert_true(step == 0 || wf_fits_step(grid, cell, axis, 1, step));
                assert_false(wf_fits_step(grid, wf_cell_moved(cell, axis, 1), axis, -1, step < 2 ? 2 : step + 1));
                pinched += step > 0 && step + 1 == room && wf_fits_cell(grid, wf_cell_moved(cell, axis, 1), room);
            }
        }
        wf_array_free(&walls);
        wf_ground_destroy(ground);
        free(plain.cells);
    }
    assert_true(pinched > 20 && most > 4 * WF_TILE * WF_TILE);
}

static void radii_between_two_rooms_are_alike(void **state)
{
    (void)state;
    const wf_grid grid = {.ground.grain = 1}, fine = {.ground.grain = 0.3};
    const double radii[] = {0, 0.5, 0.51, 0.7, 0.71, 1, 1.5, 1.51, 2, 2.5};
    const uint32_t rooms[] = {1, 1, 2, 2, 9, 9, 9, 10, 18, 25};
    for (size_t i = 0; i < sizeof rooms / sizeof *rooms; i++)
        assert_int_equal(wf_room_needed(&grid, radii[i]), rooms[i]);
    assert_int_equal(wf_room_needed(&fine, 1.05), 49);
    assert_true(wf_room_needed(&grid, 1e300) > WF_GRID_MAX_CELLS);
}

typedef struct reader {
    const wf_grid *grid;
    uint64_t sum;
} reader;

static void *read_all(void *context)
{
    reader *own = context;
    for (int y = 0; y < own->grid->height; y++)
        for (int x = 0; x < own->grid->width; x++)
            own->sum += wf_clearance_entry(own->grid, (wf_cell){x + WF_TILE, y + WF_TILE});
    return NULL;
}

static void threads_may_race_to_measure(void **state)
{
    (void)state;
    enum { THREADS = 4 };
    wf_plain_grid plain = hall(&(wf_dice){5, 0}, 600);
    wf_ground *shared = wf_plain_grid_ground(&plain), *own = wf_plain_grid_ground(&plain);
    reader readers[THREADS], alone = {(const wf_grid *)own, 0};
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        readers[i] = (reader){(const wf_grid *)shared, 0};
        assert_int_equal(pthread_create(&threads[i], NULL, read_all, &readers[i]), 0);
    }
    read_all(&alone);
    for (int i = 0; i < THREADS; i++) {
        assert_int_equal(pthread_join(threads[i], NULL), 0);
        assert_int_equal(readers[i].sum, alone.sum);
    }
    wf_ground_destroy(shared);
    wf_ground_destroy(own);
    free(plain.cells);
}

/* A copy in which every cell and step that the disc would not fit is closed. */
static wf_plain_grid narrowed(const wf_plain_grid *plain, double radius)
{
    wf_plain_grid copy = wf_plain_grid_without(plain, NULL, 0);
    boxes walls = list_walls(plain);
    for (int at = 0; at < plain->width * plain->height; at++) {
        const int x = 2 * (at % plain->width), y = 2 * (at / plain->width);
        if (sqrt(plain_room(&walls, (box){x, y, x, y})) < 2 * radius) {
            copy.cells[at] = 0;
            continue;
        }
        if (sqrt(plain_room(&walls, (box){x, y, x + 2, y})) < 2 * radius)
            copy.cells[at] |= WF_PLAIN_WALL_X;
        if (sqrt(plain_room(&walls, (box){x, y, x, y + 2})) < 2 * radius)
            copy.cells[at] |= WF_PLAIN_WALL_Y;
    }
    wf_array_free(&walls);
    return copy;
}

static double length_found(const wf_ground *ground, const wf_plain_grid *narrow, int from, int to, double radius)
{
    wf_ground_scratch scratch = {0};
    wf_points points = {0};
    wf_walk walk = {.from = wf_plain_spot(narrow, ground, from),
                    .to = wf_plain_spot(narrow, ground, to),
                    .shape = WF_PATH_TURNS,
                    .points = &points,
                    .walker.radius = radius};
    const wf_status status = ground->kind->search(ground, &scratch, &walk);
    assert_true(status == WF_OK || status == WF_NO_ROUTE);
    const double length = status == WF_OK ? wf_plain_replay(narrow, points.items, points.count, walk.shape) : INFINITY;
    wf_ground_scratch_free(&scratch);
    wf_array_free(&points);
    return length;
}

static void a_disc_walks_as_far_tailored_for_or_not(void **state)
{
    (void)state;
    const double radii[] = {0.6, 0.75, 1.5, 1.55, 2, 2.52, 3.53};
    int found = 0, refused = 0;
    for (uint64_t seed = 0; seed < 2 * SEEDS; seed++) {
        wf_dice dice = {seed, 0};
        const double radius = radii[seed % 7];
        wf_plain_grid plain = seed % 3 ? hall(&dice, 80) : wf_plain_grid_random(&dice, 40);
        wf_plain_grid narrow = narrowed(&plain, radius);
        wf_ground *ground = wf_plain_grid_ground(&plain), *tailored;
        const wf_walker walker = {.radius = radius};
        assert_int_equal(ground->kind->tailor(ground, &walker, &tailored), WF_OK);
        assert_true(tailored->free_radius >= radius && tailored->fingerprint != ground->fingerprint);
        assert_true(tailored->free_radius == ground->kind->size_of(ground, radius));
        bool any = false;
        for (int at = 0; at < plain.width * plain.height; at++) {
            const wf_cell cell = {at % plain.width + WF_TILE, at / plain.width + WF_TILE};
            const bool fits = narrow.cells[at] & WF_PLAIN_FLOOR;
            const wf_tiling *tiling = &((const wf_grid *)tailored)->tiling;
            assert_int_equal(wf_is_floor(tiling, cell), fits);
            assert_int_equal(ground->kind->admits(ground, &walker, &(wf_spot){.piece = wf_cell_piece(cell)}), fits);
            assert_int_equal(wf_opens_x(tiling, cell, 1), fits && wf_plain_step(&narrow, at, 1, 0) > 0);
            assert_int_equal(wf_opens_y(tiling, cell, 1), fits && wf_plain_step(&narrow, at, 0, 1) > 0);
            any |= fits;
        }
        for (int i = 0; i < 4 && any; i++) {
            const int from = wf_plain_random_floor(&narrow, &dice), to = wf_plain_random_floor(&narrow, &dice);
            wf_plain_search flood = wf_plain_flood(&narrow, from);
            const double least = flood.costs[to];
            for (int side = 0; side < 2; side++) {
                const double length = length_found(side ? ground : tailored, &narrow, from, to, radius);
                assert_true(length == least || fabs(length - least) < 1e-6);
            }
            found += isfinite(least);
            refused += !isfinite(least);
            wf_plain_search_free(&flood);
        }
        wf_ground_destroy(tailored);
        wf_ground_destroy(ground);
        free(plain.cells);
        free(narrow.cells);
    }
    assert_true(found > 2 * SEEDS && refused > 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(room_is_the_distance_to_the_nearest_wall),
        cmocka_unit_test(radii_between_two_rooms_are_alike),
        cmocka_unit_test(threads_may_race_to_measure),
        cmocka_unit_test(a_disc_walks_as_far_tailored_for_or_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
