/* Shapes on navmeshes, against small steps along walks and against random points, on seeded random meshes. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "navmesh/surface.h"
#include "tests/support/dice.h"
#include "tests/support/meshes.h"

enum { COLUMNS = 12, ROWS = 7, MOST_SHAPES = 5 };

typedef struct scene {
    wf_dice dice;
    uint64_t seed;
    wf_mesh mesh;
    wf_ground *ground;
    wf_barrier shapes[MOST_SHAPES];
    size_t shape_count;
    wf_ground_scratch scratch;
    wf_points points;
    wf_spots spots;
    int telling; /* how many cases could have shown a fault */
} scene;

/* Whole and half numbers, so that on square meshes edges lie along sides and walls. */
static wf_barrier random_shape(wf_dice *dice)
{
    const int style = wf_roll(dice, 0, 9);
    wf_point low = {wf_roll(dice, -1, 2 * COLUMNS) / 2.0, 0, -INFINITY};
    low.y = wf_roll(dice, -1, 2 * ROWS) / 2.0;
    wf_barrier shape = {low, {low.x, low.y, INFINITY}, style < 4 ? wf_roll(dice, 1, 10) / 4.0 : 0, NULL, 0};
    if (style >= 3) {
        shape.max.x += wf_roll(dice, 1, 8) / 2.0;
        shape.max.y += wf_roll(dice, 1, 8) / 2.0;
    }
    if (style >= 8) {
        shape.min.y = -INFINITY;
        shape.max.y = INFINITY;
    }
    if (wf_chance(dice, 30))
        *(wf_chance(dice, 50) ? &shape.min.z : &shape.max.z) = wf_chance(dice, 50) ? 0.4 : wf_roll(dice, 0, 3);
    return shape;
}

static void for_random_scenes(uint64_t count, int least_telling, void (*check)(scene *))
{
    scene s = {0};
    for (uint64_t seed = 0; seed < count; seed++) {
        s.dice = (wf_dice){s.seed = seed, 0};
        s.mesh = wf_test_mesh(&(wf_test_mesh_def){.seed = seed,
                                                  .columns = COLUMNS,
                                                  .rows = ROWS,
                                                  .holes = (double)(seed % 5) * 0.08,
                                                  .hills = seed % 3 ? 0.8 : 0,
                                                  .storey = seed % 4 == 1,
                                                  .square = seed % 7 < 3,
                                                  .merged = seed % 11 < 5});
        assert_int_equal(
            wf_navmesh_create(&(wf_navmesh_def){.mesh = &s.mesh, .up = (uint32_t)wf_roll(&s.dice, 0, 2)}, &s.ground),
            WF_OK);
        s.shape_count = (size_t)wf_roll(&s.dice, 0, MOST_SHAPES);
        for (size_t i = 0; i < s.shape_count; i++)
            s.shapes[i] = random_shape(&s.dice);
        s.spots.count = 0;
        check(&s);
        wf_ground_destroy(s.ground);
        wf_mesh_free(&s.mesh);
    }
    wf_ground_scratch_free(&s.scratch);
    wf_array_free(&s.points);
    wf_array_free(&s.spots);
    assert_in_range(s.telling, least_telling, INT32_MAX);
}

static wf_spot random_spot(scene *s)
{
    uint32_t face;
    const wf_point at = wf_test_mesh_point(&s->mesh, &s->seed, &face);
    return wf_face_spot((const wf_navmesh *)s->ground, face, (wf_xy){at.x, at.y});
}

/* By a shape grown by `margin` in every direction. */
static bool is_held(const scene *s, wf_point at, double margin)
{
    for (const wf_barrier *shape = s->shapes; shape < s->shapes + s->shape_count; shape++) {
        const wf_barrier grown = {{shape->min.x, shape->min.y, shape->min.z - margin},
                                  {shape->max.x, shape->max.y, shape->max.z + margin},
                                  shape->reach + margin,
                                  shape->corners,
                                  shape->corner_count};
        if (wf_barrier_holds(&grown, wf_to_ground_axes(at, s->ground->up)))
            return true;
    }
    return false;
}

static bool walk_between(scene *s, wf_spot from, wf_spot to, wf_walker walker)
{
    s->points.count = 0;
    wf_walk walk = {.from = from, .to = to, .shape = WF_PATH_TURNS, .points = &s->points, .walker = walker};
    const wf_status status = s->ground->kind->search(s->ground, &s->scratch, &walk);
    assert_true(status == WF_OK || status == WF_NO_ROUTE);
    return status == WF_OK;
}

/* Lists the floor under a random walk, in steps of at most 0.01. */
static void tread_random_walk(scene *s, wf_spots *steps)
{
    const wf_spot from = random_spot(s), to = random_spot(s);
    steps->count = 0;
    if (!walk_between(s, from, to, (wf_walker){0}))
        return;
    for (const wf_point *a = s->points.items, *b = a + 1; b < s->points.items + s->points.count; a = b++)
        for (int step = 0, count = (int)(100 * wf_point_distance(*a, *b)) + 1; step <= count; step++) {
            const double share = (double)step / count;
            const wf_point at = {a->x + share * (b->x - a->x), a->y + share * (b->y - a->y),
                                 a->z + share * (b->z - a->z)};
            wf_spot spot;
            assert_true(s->ground->kind->locate(s->ground, at, 0.1, &spot) && wf_array_push(steps, spot));
        }
}

static void check_barred(scene *s)
{
    for (int i = 0; i < 8; i++) {
        tread_random_walk(s, &s->spots);
        bool enters = false, nears = false;
        for (size_t k = 0; k < s->spots.count; k++) {
            enters |= is_held(s, s->spots.items[k].at, 0);
            nears |= is_held(s, s->spots.items[k].at, 0.04);
        }
        if (s->spots.count == 0 || enters != nears)
            continue;
        assert_int_equal(
            s->ground->kind->is_barred(s->ground, s->points.items, s->points.count, s->shapes, s->shape_count), enters);
        s->telling += enters;
    }
}

static void a_walk_is_barred_if_any_step_is(void **state)
{
    (void)state;
    for_random_scenes(100, 200, check_barred);
}

static double distance_to_nearest(const wf_spots *spots, const wf_spot *from)
{
    double least = INFINITY;
    for (size_t i = 0; i < spots->count; i++)
        if (spots->items[i].area == from->area)
            least = fmin(least, wf_point_distance(spots->items[i].at, from->at));
    return least;
}

static void check_rim(scene *s)
{
    wf_spots rims[2] = {{0}};
    for (int inside = 0; inside < 2; inside++) {
        assert_int_equal(s->ground->kind->rim(s->ground, s->shapes, s->shape_count, inside, &rims[inside]), WF_OK);
        for (size_t i = 0; i < rims[inside].count; i++) {
            const wf_spot *spot = &rims[inside].items[i];
            const wf_navmesh *mesh = (const wf_navmesh *)s->ground;
            assert_true(wf_face_holds(mesh, spot->piece, wf_plan_view(mesh, spot->at)));
            assert_int_equal(is_held(s, spot->at, 0), inside);
            assert_true(!inside || distance_to_nearest(&rims[0], spot) < 1e-4);
            assert_true(is_held(s, spot->at, 1e-4));
        }
    }
    for (int i = 0; i < 10; i++) {
        tread_random_walk(s, &s->spots);
        for (size_t k = 1; k < s->spots.count; k++) {
            const wf_spot *step = &s->spots.items[k];
            if (is_held(s, step->at, 0) == is_held(s, step[-1].at, 0) ||
                is_held(s, step->at, 1e-9) == is_held(s, step[-1].at, 1e-9))
                continue;
            /* Half the spacing, on the steepest slope. */
            assert_true(distance_to_nearest(&rims[0], step) < 0.3 && distance_to_nearest(&rims[1], step) < 0.3);
            s->telling++;
        }
    }
    wf_array_free(&rims[0]);
    wf_array_free(&rims[1]);
}

static void every_way_across_an_edge_is_near_a_sample_of_the_rim(void **state)
{
    (void)state;
    for_random_scenes(200, 1000, check_rim);
}

static void check_sliver(scene *s)
{
    const wf_spot spot = random_spot(s);
    const wf_point at = wf_to_ground_axes(spot.at, s->ground->up);
    const wf_barrier halves[] = {{{-INFINITY, -INFINITY, -INFINITY}, {at.x - 1e-4, INFINITY, INFINITY}, 0, NULL, 0},
                                 {{at.x + 1e-4, -INFINITY, -INFINITY}, {INFINITY, INFINITY, INFINITY}, 0, NULL, 0},
                                 {{-INFINITY, -INFINITY, -INFINITY}, {INFINITY, at.y - 1e-4, INFINITY}, 0, NULL, 0},
                                 {{-INFINITY, at.y + 1e-4, -INFINITY}, {INFINITY, INFINITY, INFINITY}, 0, NULL, 0}};
    assert_int_equal(s->ground->kind->rim(s->ground, halves, 4, false, &s->spots), WF_OK);
    assert_true(distance_to_nearest(&s->spots, &spot) < 1e-3);
    s->telling++;
}

static void the_smallest_gap_between_shapes_has_a_rim(void **state)
{
    (void)state;
    for_random_scenes(30, 30, check_sliver);
}

static void check_detour(scene *s)
{
    const wf_walker walker = {.barriers = s->shapes, .barrier_count = s->shape_count};
    wf_spots steps = {0};
    tread_random_walk(s, &steps);
    size_t outside = 0;
    while (outside < steps.count && !is_held(s, steps.items[outside].at, 0))
        outside++;
    if (outside > 0 && outside < steps.count) {
        assert_int_equal(s->ground->kind->rim(s->ground, s->shapes, s->shape_count, false, &s->spots), WF_OK);
        bool reached = false;
        for (size_t i = 0; i < s->spots.count && !reached; i++)
            reached = wf_point_distance(s->spots.items[i].at, steps.items[outside].at) < 0.3 &&
                      walk_between(s, steps.items[0], s->spots.items[i], walker);
        assert_true(reached);
        s->telling++;
    }
    wf_array_free(&steps);
}

static void the_outer_rim_can_be_walked_to_among_its_own_shapes(void **state)
{
    (void)state;
    for_random_scenes(300, 40, check_detour);
}

static bool is_reached(scene *s, const wf_spots *entries, wf_spot spot, wf_walker walker)
{
    for (size_t i = 0; i < entries->count; i++)
        if (walk_between(s, entries->items[i], spot, walker))
            return true;
    return false;
}

/* Whether a walker of that radius stands clear of the walls there, give or take. */
static bool has_room(const scene *s, const wf_spot *spot, double radius)
{
    for (int way = 0; way < 32; way++) {
        wf_point towards = wf_to_ground_axes(spot->at, s->ground->up);
        towards.x += 1.3 * radius * cos(way * M_PI / 16);
        towards.y += 1.3 * radius * sin(way * M_PI / 16);
        wf_move move = {.from = *spot, .towards = wf_to_user_axes(towards, s->ground->up)};
        s->ground->kind->raycast(s->ground, &move);
        if (move.blocked)
            return false;
    }
    return true;
}

static void check_approach(scene *s)
{
    const wf_walker walker = {.radius = wf_chance(&s->dice, 40) ? wf_roll(&s->dice, 1, 6) / 10.0 : 0,
                              .barriers = s->shapes,
                              .barrier_count = s->shape_count};
    wf_spot starts[2];
    for (int i = 0; i < 2; i++)
        starts[i] = random_spot(s);
    const wf_spots entries = {starts, 2, 2};
    const wf_point target = random_spot(s).at;
    assert_int_equal(s->ground->kind->approach(s->ground, &s->scratch, &walker, &entries, target, &s->spots), WF_OK);
    assert_int_equal(s->spots.count == 0, is_held(s, starts[0].at, 0) && is_held(s, starts[1].at, 0));
    for (size_t i = 0; i < s->spots.count; i++)
        assert_true(is_reached(s, &entries, s->spots.items[i], walker));
    if (s->spots.count == 0)
        return;
    /* Each face offers its nearest point as seen from above, which on a slope is not quite its nearest. */
    const double least = wf_point_distance(s->spots.items[0].at, target);
    const double bound = ((const wf_navmesh *)s->ground)->level ? least - 0.03 : 0.7 * least - 0.03;
    for (int i = 0; i < 300; i++) {
        const wf_spot other = random_spot(s);
        if (wf_point_distance(other.at, target) >= bound || !has_room(s, &other, walker.radius))
            continue;
        assert_false(is_reached(s, &entries, other, walker));
        s->telling++;
    }
}

static void an_approach_is_reached_and_nothing_nearer_is(void **state)
{
    (void)state;
    for_random_scenes(300, 1000, check_approach);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_walk_is_barred_if_any_step_is),
        cmocka_unit_test(every_way_across_an_edge_is_near_a_sample_of_the_rim),
        cmocka_unit_test(the_smallest_gap_between_shapes_has_a_rim),
        cmocka_unit_test(the_outer_rim_can_be_walked_to_among_its_own_shapes),
        cmocka_unit_test(an_approach_is_reached_and_nothing_nearer_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
