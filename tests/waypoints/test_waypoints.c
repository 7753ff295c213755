/* Graph ground: locating against a look at every point, and the rest of the zone interface by example. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "tests/support/dice.h"
#include "waypoints/waypoints.h"

static wf_ground *create(const wf_point *points, size_t count, uint32_t axes)
{
    wf_ground *ground = NULL;
    assert_int_equal(wf_waypoints_create(points, count, axes, &ground), WF_OK);
    return ground;
}

static wf_spot spot_at(const wf_ground *ground, wf_point at)
{
    wf_spot spot;
    assert_true(ground->kind->locate(ground, at, 0, &spot));
    return spot;
}

static wf_point random_point(wf_dice *dice, int width, int depth)
{
    wf_point at = {wf_roll(dice, -width, width), 0, 0};
    at.y = wf_roll(dice, -depth, depth);
    at.z = wf_roll(dice, -3, 3);
    return at;
}

static double squared_distance(wf_point a, wf_point b, uint32_t axes)
{
    return pow(a.x - b.x, 2) + pow(a.y - b.y, 2) + (axes == 3 ? pow(a.z - b.z, 2) : 0);
}

static void a_position_moves_to_the_nearest_waypoint_within_snap(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 200; seed++) {
        wf_dice dice = {seed, 0};
        wf_point points[300];
        const uint32_t axes = 2 + seed % 2;
        const int count = wf_roll(&dice, 0, seed % 3 ? 300 : 5), width = wf_roll(&dice, 0, 40),
                  depth = wf_roll(&dice, 0, 9);
        for (int i = 0; i < count; i++)
            points[i] = random_point(&dice, width, depth);
        wf_ground *ground = create(points, (size_t)count, axes);
        for (int i = 0; i < 100; i++) {
            const wf_point at = random_point(&dice, width + 5, depth + 5);
            const double snap = wf_chance(&dice, 20) ? 1000 : wf_roll(&dice, 0, 5);
            double least = INFINITY;
            for (int k = 0; k < count; k++)
                least = fmin(least, squared_distance(at, points[k], axes));
            wf_spot spot;
            assert_int_equal(ground->kind->locate(ground, at, snap, &spot), least <= snap * snap);
            if (least <= snap * snap)
                assert_true(squared_distance(at, spot.at, axes) == least && spot.area < ground->area_count);
        }
        wf_ground_destroy(ground);
    }
}

static const wf_point stations[] = {{0, 0, 0}, {10, 0, 0}, {10, 0, 5}, {0, 10, 0}, {-0.0, 0, 0}};
static const wf_barrier round_the_second = {{10, 0, -1}, {10, 0, 1}, 2, NULL, 0};

static void each_position_is_one_area_whatever_the_order(void **state)
{
    (void)state;
    wf_ground *all = create(stations, 5, 3), *later = create(stations + 1, 4, 3), *flat = create(stations, 5, 2);
    assert_int_equal(all->area_count, 4);
    assert_int_equal(flat->area_count, 3);
    assert_true(all->fingerprint == later->fingerprint && all->fingerprint != flat->fingerprint);
    assert_true(wf_same_point(all->min, stations[0]) && wf_same_point(all->max, (wf_point){10, 10, 5}));
    for (int i = 0; i < 4; i++) {
        assert_int_equal(spot_at(all, stations[i]).piece, spot_at(later, stations[i]).piece);
        assert_int_not_equal(spot_at(all, stations[i]).area, spot_at(all, stations[(i + 1) % 4]).area);
    }
    wf_ground_destroy(all);
    wf_ground_destroy(later);
    wf_ground_destroy(flat);
}

static void walks_and_moves_go_nowhere(void **state)
{
    (void)state;
    wf_ground *ground = create(stations, 4, 3);
    const wf_spot first = spot_at(ground, stations[0]), second = spot_at(ground, stations[1]);
    wf_points points = {0};
    wf_walk walk = {.from = second, .to = first, .points = &points, .length = 1};
    assert_int_equal(ground->kind->search(ground, NULL, &walk), WF_NO_ROUTE);
    walk.to = second;
    assert_int_equal(ground->kind->search(ground, NULL, &walk), WF_OK);
    assert_true(walk.length == 0 && points.count == 1);
    walk.walker = (wf_walker){.barriers = &round_the_second, .barrier_count = 1};
    assert_int_equal(ground->kind->search(ground, NULL, &walk), WF_NO_ROUTE);
    wf_move move = {.from = first, .towards = second.at};
    ground->kind->slide(ground, &move);
    assert_true(move.blocked && move.stop.piece == first.piece && wf_same_point(move.normal, (wf_point){-1, 0, 0}));
    wf_array_free(&points);
    wf_ground_destroy(ground);
}

static bool count_piece(void *context, const wf_point *corners, size_t count)
{
    assert_true(count == 1 && corners->x == 10);
    return ++*(int *)context > 0;
}

static void shapes_and_targets_pick_waypoints(void **state)
{
    (void)state;
    wf_ground *ground = create(stations, 4, 3);
    int pieces = 0;
    ground->kind->visit_floor(ground, (const double[]){5, -1, 10, 20}, count_piece, &pieces);
    assert_int_equal(pieces, 2);
    wf_spots spots = {0};
    assert_int_equal(ground->kind->rim(ground, &round_the_second, 1, false, &spots), WF_OK);
    assert_int_equal(ground->kind->rim(ground, &round_the_second, 1, true, &spots), WF_OK);
    assert_true(spots.count == 1 && wf_same_point(spots.items[0].at, stations[1]));
    wf_spot entries[4] = {spot_at(ground, stations[0]), spots.items[0], spot_at(ground, stations[3]), spots.items[0]};
    const wf_walker walkers[] = {{0}, {.barriers = &round_the_second, .barrier_count = 1}};
    for (size_t i = 0; i < 2; i++) {
        spots.count = 0;
        assert_int_equal(
            ground->kind->approach(ground, NULL, &walkers[i], &(wf_spots){entries, 4, 4}, (wf_point){9, 9, 0}, &spots),
            WF_OK);
        assert_true(spots.count == 2 - i && wf_same_point(spots.items[1 - i].at, stations[3]));
    }
    wf_array_free(&spots);
    wf_ground_destroy(ground);
}

static void a_sketch_has_only_its_pins(void **state)
{
    (void)state;
    wf_ground *ground = create(stations, 4, 3);
    const wf_ground_kind *kind = ground->kind;
    const wf_spot spots[3] = {spot_at(ground, stations[3]), spot_at(ground, stations[0]), spot_at(ground, stations[1])};
    uint32_t nodes[2];
    wf_sketch *sketch;
    wf_graph graph;
    assert_int_equal(kind->sketch(ground, spots, 2, nodes, &sketch), WF_OK);
    assert_int_equal(kind->connect(sketch, 0, 1, &graph), WF_OK);
    assert_true(graph.node_count == 2 && graph.arcs.count == 0);
    assert_int_equal(kind->renumber(sketch, (const uint32_t[]){1, 0}), WF_OK);
    for (int i = 0; i < 3; i++) {
        wf_seed seed;
        wf_seeds seeds = {&seed, 0, 1};
        kind->attach(sketch, &spots[i], WF_FORWARD, &seeds);
        assert_true(i < 2 ? seeds.count == 1 && seed.node == 1 - nodes[i] && seed.cost == 0 : seeds.count == 0);
        assert_int_equal(kind->direct(sketch, &spots[i], &spots[2]), i < 2 ? WF_NO_COST : 0);
    }
    wf_graph_free(&graph);
    kind->destroy_sketch(sketch);
    wf_ground_destroy(ground);
}

static void impossible_points_are_refused(void **state)
{
    (void)state;
    wf_ground *ground = NULL;
    assert_int_equal(wf_waypoints_create(&(wf_point){0, NAN, 0}, 1, 2, &ground), WF_BAD_REQUEST);
    assert_int_equal(wf_waypoints_create(stations, 1, 4, &ground), WF_BAD_REQUEST);
    assert_int_equal(wf_waypoints_create(stations, WF_WAYPOINTS_MAX + 1, 2, &ground), WF_TOO_LARGE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_position_moves_to_the_nearest_waypoint_within_snap),
        cmocka_unit_test(each_position_is_one_area_whatever_the_order),
        cmocka_unit_test(walks_and_moves_go_nowhere),
        cmocka_unit_test(shapes_and_targets_pick_waypoints),
        cmocka_unit_test(a_sketch_has_only_its_pins),
        cmocka_unit_test(impossible_points_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
