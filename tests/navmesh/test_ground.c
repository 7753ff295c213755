/* Making a navmesh, and finding its floor. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "navmesh/sides.h"
#include "tests/support/meshes.h"

/* Adds a face that has vertices of its own, and walls all round. */
static void add_island(wf_mesh *mesh, const wf_point *corners, uint32_t count)
{
    wf_faces *faces = &mesh->faces;
    assert_true(faces->first.count > 0 || wf_array_push(&faces->first, 0));
    for (uint32_t i = 0; i < count; i++)
        assert_true(wf_array_push(&faces->corners, (uint32_t)faces->vertices.count) &&
                    wf_array_push(&faces->vertices, corners[i]) && wf_array_push(&mesh->across, WF_NONE));
    assert_true(wf_array_push(&faces->first, (uint32_t)faces->corners.count));
    assert_true(wf_array_push(&faces->terrains, (uint8_t)count));
}

static wf_ground *ground_of(const wf_mesh *mesh, uint32_t up)
{
    wf_ground *ground = NULL;
    assert_int_equal(wf_navmesh_create(&(wf_navmesh_def){.mesh = mesh, .up = up}, &ground), WF_OK);
    return ground;
}

static void assert_located(const wf_ground *ground, wf_point at, double snap, wf_point expected)
{
    wf_spot spot;
    assert_true(ground->kind->locate(ground, wf_to_user_axes(at, ground->up), snap, &spot));
    assert_true(wf_same_point(spot.at, wf_to_user_axes(expected, ground->up)));
}

static void the_nearest_storey_wins_whichever_axis_is_up(void **state)
{
    (void)state;
    wf_mesh mesh = {0};
    add_island(&mesh, (wf_point[]){{2, 2, 1.8}, {6, 2, 1.8}, {2, 6, 1.8}}, 3);
    add_island(&mesh, (wf_point[]){{0, 0, 0}, {8, 0, 0}, {8, 8, 0}, {0, 8, 0}}, 4);
    for (uint32_t up = 0; up < 3; up++) {
        wf_ground *ground = ground_of(&mesh, up);
        wf_spot spot;
        assert_int_equal(ground->area_count, 2);
        assert_located(ground, (wf_point){3.1, 2.7, 0.1}, 2, (wf_point){3.1, 2.7, 0});
        assert_located(ground, (wf_point){3.1, 2.7, 1}, 2, (wf_point){3.1, 2.7, 1.8});
        assert_located(ground, (wf_point){3, 1.9, 1.8}, 2, (wf_point){3, 2, 1.8});
        assert_located(ground, (wf_point){8, 0.3, 0}, 0, (wf_point){8, 0.3, 0});
        assert_located(ground, (wf_point){11, 12, 0}, 5, (wf_point){8, 8, 0});
        assert_false(ground->kind->locate(ground, wf_to_user_axes((wf_point){11, 12, 0}, up), 4.99, &spot));
        assert_false(ground->kind->locate(ground, (wf_point){1e300, -1e300, 1e300}, 1e200, &spot));
        assert_true(ground->kind->locate(ground, wf_to_user_axes((wf_point){3, 3, 9}, up), 1e300, &spot));
        assert_int_equal(ground->kind->terrain(ground, &spot), 3);
        wf_ground_destroy(ground);
    }
    wf_mesh_free(&mesh);
}

static double plain_distance_to_floor(const wf_navmesh *mesh, wf_point at)
{
    const wf_xy flat = {at.x, at.y};
    double least = INFINITY;
    for (uint32_t i = 0; i < mesh->corner_count; i++) {
        const uint32_t face = mesh->corners[i].face;
        const bool over = wf_face_holds(mesh, face, flat);
        if (over || mesh->corners[i].twin == WF_NONE)
            least =
                fmin(least,
                     wf_point_distance(at, wf_face_spot(mesh, face, over ? flat : wf_side_nearest(mesh, i, flat)).at));
    }
    return least;
}

static void locating_agrees_with_trying_every_face(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 8; seed++) {
        wf_mesh mesh = wf_test_mesh(&(wf_test_mesh_def){seed, 20, 12, 0.3, 1, 1, true, seed & 1, seed & 2});
        wf_ground *ground = ground_of(&mesh, 2);
        uint64_t chance = seed;
        for (int i = 0; i < 300; i++) {
            const double x = 26 * wf_test_mesh_random(&chance) - 3, y = 18 * wf_test_mesh_random(&chance) - 3;
            const wf_point at = {x, y, 4 * wf_test_mesh_random(&chance)};
            const double least = plain_distance_to_floor((const wf_navmesh *)ground, at);
            wf_spot spot, again;
            assert_int_equal(ground->kind->locate(ground, at, 1.5, &spot), least <= 1.5);
            assert_true(ground->kind->locate(ground, at, 100, &spot));
            assert_true(fabs(wf_point_distance(at, spot.at) - least) < 1e-9);
            assert_true(ground->kind->locate(ground, spot.at, 0, &again));
            assert_true(again.at.x == spot.at.x && again.at.y == spot.at.y);
        }
        wf_ground_destroy(ground);
        wf_mesh_free(&mesh);
    }
}

static void heights_and_walks_follow_the_relief(void **state)
{
    (void)state;
    wf_mesh mesh = {0};
    const wf_point points[] = {{0, 0, 0}, {8, 0, 0}, {8, 8, 0}, {0, 8, 0}, {4, 4, 3}};
    add_island(&mesh, points, 4);
    for (uint32_t i = 0; i < 5; i++)
        assert_true(wf_array_push(&mesh.relief.vertices, points[i]));
    for (uint32_t i = 0; i < 12; i++)
        assert_true(wf_array_push(&mesh.relief.triangles, i % 3 == 2 ? 4 : (i / 3 + i % 3) % 4));
    assert_true(wf_array_push(&mesh.relief.first, 0) && wf_array_push(&mesh.relief.first, 4));
    wf_ground *ground = ground_of(&mesh, 2);
    assert_located(ground, (wf_point){2, 4, 2}, 1, (wf_point){2, 4, 1.5});
    wf_points line = {0};
    wf_walk walk = {.from = {.at = {0, 4, 0}}, .to = {.at = {8, 4, 0}}, .points = &line};
    assert_int_equal(wf_navmesh_lay_walk((const wf_navmesh *)ground, NULL, 0, &walk), WF_OK);
    assert_int_equal(line.count, 3);
    assert_true(wf_same_point(line.items[1], points[4]) && walk.length == 10 && walk.effort == 10);
    wf_array_free(&line);
    wf_ground_destroy(ground);
    wf_mesh_free(&mesh);
}

static bool count_piece(void *context, const wf_point *corners, size_t count)
{
    (void)corners;
    *(size_t *)context += count >= 3;
    return true;
}

static void the_floor_is_visited_within_a_rectangle(void **state)
{
    (void)state;
    wf_mesh mesh = {0};
    for (int i = 0; i < 50; i++)
        add_island(&mesh, (wf_point[]){{2 * i, 0, 0}, {2 * i + 1, 0, 0}, {2 * i, 1, 0}}, 3);
    wf_ground *ground = ground_of(&mesh, 1);
    size_t some = 0, all = 0;
    ground->kind->visit_floor(ground, (double[]){9.5, 0.5, 15.5, 7}, count_piece, &some);
    ground->kind->visit_floor(ground, (double[]){-INFINITY, -INFINITY, INFINITY, INFINITY}, count_piece, &all);
    assert_int_equal(some, 3);
    assert_int_equal(all, 50);
    wf_ground_destroy(ground);
    wf_mesh_free(&mesh);
}

static void assert_refused(wf_mesh *mesh)
{
    wf_ground *ground;
    assert_int_equal(wf_navmesh_create(&(wf_navmesh_def){.mesh = mesh, .up = 2}, &ground), WF_BAD_WORLD);
    wf_mesh_free(mesh);
}

static void unsound_faces_are_refused(void **state)
{
    (void)state;
    const wf_point shapes[][5] = {{{0, 0, 0}, {0, 2, 0}, {1, 3, 0}, {2, 2, 0}, {2, 0, 0}},  /* clockwise */
                                  {{0, 0, 0}, {2, 0, 0}, {2, 2, 0}, {1, 1, 0}, {0, 2, 0}},  /* concave */
                                  {{0, 0, 0}, {2, 0, 0}, {2, 0, 0}, {2, 2, 0}, {0, 2, 0}},  /* a side of no length */
                                  {{0, 0, 0}, {3, 2, 0}, {-1, 2, 0}, {2, 0, 0}, {1, 3, 0}}, /* a star */
                                  {{0, 0, NAN}, {2, 0, 0}, {2, 2, 0}, {1, 3, 0}, {0, 2, 0}}};
    wf_mesh mesh = {0};
    assert_refused(&mesh);
    for (size_t i = 0; i < WF_COUNT_OF(shapes); i++) {
        add_island(&mesh, shapes[i], 5);
        assert_refused(&mesh);
    }
    add_island(&mesh, (wf_point[]){{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, 3);
    add_island(&mesh, (wf_point[]){{0, 0, 0}, {-1, 0, 0}, {0, -1, 0}}, 3);
    mesh.faces.corners.items[3] = 0; /* two fans at one vertex */
    assert_refused(&mesh);
}

static void damaged_ids_are_refused(void **state)
{
    (void)state;
    for (int damage = 0; damage < 5; damage++) {
        wf_mesh mesh = wf_test_mesh(&(wf_test_mesh_def){.columns = 4, .rows = 4});
        uint32_t shared = 0;
        while (mesh.across.items[shared] == WF_NONE)
            shared++;
        uint32_t *const targets[] = {&mesh.across.items[shared], &mesh.across.items[shared],
                                     &mesh.faces.corners.items[5], &mesh.faces.first.items[2],
                                     &mesh.faces.first.items[0]};
        *targets[damage] = damage == 0 ? WF_NONE : 9999;
        assert_refused(&mesh);
    }
}

static void the_fingerprint_covers_heights_and_weights(void **state)
{
    (void)state;
    wf_mesh mesh = wf_test_mesh(&(wf_test_mesh_def){.columns = 4, .rows = 4, .terrains = 3});
    double weights[WF_TERRAIN_IDS];
    for (int id = 0; id < WF_TERRAIN_IDS; id++)
        weights[id] = 1 + id;
    wf_ground *grounds[4] = {ground_of(&mesh, 2), ground_of(&mesh, 2)};
    assert_int_equal(wf_navmesh_create(&(wf_navmesh_def){.mesh = &mesh, .up = 2, .weights = weights}, &grounds[2]),
                     WF_OK);
    mesh.faces.vertices.items[mesh.faces.corners.items[0]].z += 0.25;
    grounds[3] = ground_of(&mesh, 2);
    for (int i = 1; i < 4; i++) {
        assert_int_equal(grounds[i]->fingerprint == grounds[0]->fingerprint, i == 1);
        wf_ground_destroy(grounds[i]);
    }
    wf_ground_destroy(grounds[0]);
    wf_mesh_free(&mesh);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_nearest_storey_wins_whichever_axis_is_up),
        cmocka_unit_test(locating_agrees_with_trying_every_face),
        cmocka_unit_test(heights_and_walks_follow_the_relief),
        cmocka_unit_test(the_floor_is_visited_within_a_rectangle),
        cmocka_unit_test(unsound_faces_are_refused),
        cmocka_unit_test(damaged_ids_are_refused),
        cmocka_unit_test(the_fingerprint_covers_heights_and_weights),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
