/* Mending: each kind of damage by hand, and all at once on random meshes whose sound form is known. */
#include "navmesh/mend/mend.h"
#include "navmesh/navmesh.h"
#include "tests/support/dice.h"
#include "tests/support/meshes.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define assert_near(a, b, slack) assert_true(fabs((a) - (b)) <= (slack))

typedef struct bench {
    wf_faces faces;
    wf_relief relief;
    wf_mend_options options;
    wf_mesh mesh;
    wf_mend_report report;
    wf_error error;
} bench;

static void clear(bench *at)
{
    wf_faces_free(&at->faces);
    wf_relief_free(&at->relief);
    wf_mesh_free(&at->mesh);
    at->options = (wf_mend_options)WF_MEND_OPTIONS_INIT;
}

static int set_up(void **state)
{
    *state = wf_allocate(bench, 1);
    if (*state)
        clear(*state);
    return *state == NULL;
}

static int tear_down(void **state)
{
    clear(*state);
    free(*state);
    return 0;
}

/* With vertices of its own, as exporters write faces. */
static void add_points(bench *at, const wf_point *points, size_t count, uint8_t terrain)
{
    wf_faces *faces = &at->faces;
    assert_true(faces->first.count > 0 || wf_array_push(&faces->first, 0));
    for (size_t i = 0; i < count; i++)
        assert_true(wf_array_push(&faces->corners, (uint32_t)faces->vertices.count) &&
                    wf_array_push(&faces->vertices, points[i]));
    assert_true(wf_array_push(&faces->first, (uint32_t)faces->corners.count) &&
                wf_array_push(&faces->terrains, terrain));
}

#define add_face(at, ...) add_points(at, (wf_point[]){__VA_ARGS__}, WF_COUNT_OF(((wf_point[]){__VA_ARGS__})), 0)

static void add_box(bench *at, double x0, double y0, double x1, double y1, double z)
{
    add_face(at, {x0, y0, z}, {x1, y0, z}, {x1, y1, z}, {x0, y1, z});
}

static wf_status try_mend(bench *at)
{
    wf_mesh_free(&at->mesh);
    wf_status status = wf_mesh_mend(&at->faces, &at->relief, &at->options, &at->mesh, &at->report, &at->error);
    if (status != WF_OK)
        return status;
    wf_test_assert_sound(&at->mesh);
    wf_ground *ground;
    assert_int_equal(wf_navmesh_create(&(wf_navmesh_def){.mesh = &at->mesh, .up = 2}, &ground), WF_OK);
    assert_int_equal(ground->area_count, at->report.islands);
    wf_ground_destroy(ground);
    return WF_OK;
}

/* Returns the number of islands. */
static uint32_t mend(bench *at)
{
    if (try_mend(at) != WF_OK)
        fail_msg("face %u: %s", at->report.bad_face, at->error.message);
    return at->report.islands;
}

static void assert_refused(bench *at, uint32_t face, const char *cause)
{
    assert_int_equal(try_mend(at), WF_BAD_SOURCE);
    if (!strstr(at->error.message, cause))
        fail_msg("\"%s\" is not in: %s", cause, at->error.message);
    assert_int_equal(at->report.bad_face, face);
    assert_null(at->mesh.faces.vertices.items);
    clear(at);
}

typedef struct extent {
    double area, walls;
} extent;

static extent measure(const wf_mesh *mesh)
{
    const wf_faces *faces = &mesh->faces;
    extent sum = {0, 0};
    for (uint32_t face = 0; face < wf_face_count(faces); face++)
        for (uint32_t first = faces->first.items[face], end = faces->first.items[face + 1], i = first; i < end; i++) {
            wf_point a = faces->vertices.items[faces->corners.items[i]];
            wf_point b = faces->vertices.items[faces->corners.items[i + 1 < end ? i + 1 : first]];
            sum.area += (a.x * b.y - a.y * b.x) / 2;
            sum.walls += mesh->across.items[i] == WF_NONE ? hypot(a.x - b.x, a.y - b.y) : 0;
        }
    return sum;
}

static double height_at(const bench *at, double x, double y)
{
    double height;
    assert_int_not_equal(wf_test_mesh_face_at(&at->mesh, (wf_point){x, y, 0}, &height), WF_NONE);
    return height;
}

static void test_near_vertices_are_welded_and_far_ones_are_not(void **state)
{
    bench *at = *state;
    add_face(at, {0, 0, 0}, {1, 0, 0}, {1, 1, 0});
    add_face(at, {0, 0, 0}, {0, 1, 0}, {0.999, 1, 0});
    add_box(at, 1.004, 0, 2, 1, 0);
    assert_int_equal(mend(at), 2);
    assert_string_equal(wf_mend_summarise(&at->report).text,
                        "3 faces became 2 polygons in 2 islands; welded 1 repeated vertex, welded 1 near-duplicate "
                        "vertex, turned 1 face wound the other way");
    assert_int_equal(at->mesh.relief.first.count, 0);
}

static void test_floors_never_join_at_a_lone_vertex(void **state)
{
    bench *at = *state;
    add_box(at, 0, 0, 1, 1, 0);
    add_box(at, 1, 1, 2, 2, 0);
    add_face(at, {0.5, 0, 0}, {0, -1, 0}, {1, -1, 0});
    assert_int_equal(mend(at), 3);
    assert_int_equal(at->report.pinches, 1);
    assert_int_equal(at->report.stitched, 0);
}

static void test_tile_borders_join_where_they_overlap_and_keep_their_heights(void **state)
{
    bench *at = *state;
    add_box(at, 0, 0, 4, 4, 0);
    add_box(at, 4.0004, 1, 6, 2, 0.2);
    add_box(at, 4, 3, 6, 7, -0.3);
    assert_int_equal(mend(at), 1);
    assert_int_equal(at->report.stitched, 2);
    assert_near(measure(&at->mesh).walls, 16 + 6 + 12 - 4, 0.01);
    assert_near(height_at(at, 3.9, 3.9), 0, 1e-9);
    assert_near(height_at(at, 4.1, 1.5), 0.2, 1e-9);
    assert_near(height_at(at, 4.1, 3.9), -0.3, 1e-9);
    at->options.step = 0.25;
    assert_int_equal(mend(at), 2);
}

static void test_storeys_and_the_side_of_a_ramp_stay_apart(void **state)
{
    bench *at = *state;
    add_box(at, 0, 0, 4, 4, 0);
    add_box(at, 0, 0, 4, 4, 1.8);
    add_box(at, 4, 1, 8, 3, 1.8);
    add_face(at, {0, 4, 0}, {4, 4, 0.9}, {4, 5, 0.9}, {0, 5, 0});
    assert_int_equal(mend(at), 3);
    assert_int_equal(at->report.stitched, 1);
}

static void test_two_floors_within_a_step_of_one_edge_are_both_reached(void **state)
{
    bench *at = *state;
    add_box(at, 0, 0, 4, 4, 0);
    add_box(at, 4, 0, 8, 4, 0.3);
    add_box(at, 4, 1, 8, 3, -0.4);
    assert_int_equal(mend(at), 1);
}

static void test_a_side_may_have_more_neighbours_than_a_face_has_corners(void **state)
{
    bench *at = *state;
    add_box(at, 0, 0, 3000, 10, 0);
    for (int i = 0; i < 1500; i++)
        add_box(at, 2 * i, 10, 2 * i + 1, 11, 0);
    assert_int_equal(mend(at), 1);
    assert_near(measure(&at->mesh).area, 31500, 1e-6);
}

static void test_slivers_and_doubles_go_and_the_way_through_stays(void **state)
{
    bench *at = *state;
    add_face(at, {0, 0, 0}, {2, 2, 0}, {0, 2, 0});
    add_face(at, {0, 0, 0}, {1, 1, 0}, {2, 2, 0});
    add_face(at, {0, 0, 0}, {2, 0, 0}, {1, 1, 0});
    add_face(at, {1, 1, 0}, {2, 0, 0}, {2, 2, 0});
    add_face(at, {1, 1, 0}, {1, 1, 0}, {2, 2, 0});
    add_face(at, {0, 2, 0}, {2, 2, 0}, {0, 0, 0});
    assert_int_equal(mend(at), 1);
    assert_int_equal(at->report.slivers, 2);
    assert_int_equal(at->report.doubles, 1);
    assert_near(measure(&at->mesh).walls, 8, 1e-9);
}

static void test_concave_faces_are_split(void **state)
{
    bench *at = *state;
    add_face(at, {0, 0, 0}, {0, 3, 0}, {1, 3, 0}, {1, 1, 0}, {2, 1, 0}, {2, 3, 0}, {3, 3, 0}, {3, 0, 0}, {2, 0, 0});
    add_face(at, {5, 0, 0}, {8, 0, 0}, {8, 3, 0}, {5, 3, 0}, {5, 0, 0}, /* and round a hole */
             {6, 1, 0}, {6, 2, 0}, {7, 2, 0}, {7, 1, 0}, {6, 1, 0});
    assert_int_equal(mend(at), 2);
    assert_int_equal(at->report.concave, 2);
    assert_near(measure(&at->mesh).area, 7 + 8, 1e-9);
    assert_near(measure(&at->mesh).walls, 16 + 16, 1e-9);
}

static void test_a_given_relief_survives_merging(void **state)
{
    bench *at = *state;
    add_box(at, 0, 0, 2, 2, 0);
    add_box(at, 2, 0, 4, 2, 0);
    const wf_point peak[] = {{0, 0, 0}, {2, 0, 0}, {2, 2, 0}, {0, 2, 0}, {1, 1, 0.8}};
    for (size_t i = 0; i < WF_COUNT_OF(peak); i++)
        assert_true(wf_array_push(&at->relief.vertices, peak[i]));
    for (uint32_t i = 0; i < 12; i++)
        assert_true(wf_array_push(&at->relief.triangles, i % 3 == 0 ? 4 : (i / 3 + i % 3) % 4));
    for (uint32_t i = 0; i < 3; i++)
        assert_true(wf_array_push(&at->relief.first, i ? 4 : 0));
    mend(at);
    assert_int_equal(at->report.polygons, 1);
    assert_near(height_at(at, 1, 0.5), 0.4, 1e-9);
    assert_near(height_at(at, 3, 1), 0, 1e-9);
    at->relief.triangles.items[5] = 5;
    assert_refused(at, 0, "detail vertex index out of range");
}

static void test_given_seams_are_the_only_joins_and_pass_through_slivers(void **state)
{
    bench *at = *state;
    add_box(at, 0, 0, 1, 2, 0);
    add_face(at, {1, 2, 0}, {1, 0, 0}, {1, 1, 0});
    add_box(at, 1, 0, 2, 1, 0);
    add_box(at, 2, 0, 3, 1, 0);
    add_box(at, 3, 0, 4, 1, 0.9);
    wf_seam seams[] = {{1, 4}, {5, 10}, {12, 18}};
    at->options.seams = &(wf_seams){seams, 3, 3};
    assert_int_equal(mend(at), 2);
    assert_int_equal(at->report.stitched, 2);
}

static void test_bad_faces_are_named(void **state)
{
    bench *at = *state;
    assert_refused(at, WF_NONE, "no faces");
    add_box(at, 0, 0, 1, 1, 0);
    add_box(at, 1, 0, 2, 1, 0);
    at->faces.corners.items[6] = 8;
    assert_refused(at, 1, "vertex index out of range");
    add_box(at, 0, 0, 1, 1, NAN);
    assert_refused(at, 0, "NaN");
    add_box(at, 0, 0, 1e12, 1, 0);
    assert_refused(at, 0, "beyond the limit");
    add_face(at, {0, 0, 0}, {1, 0, 0});
    assert_refused(at, 0, "degenerate");
    add_face(at, {0, 0, 0}, {1, 0, 0}, {2, 0, 0});
    assert_refused(at, 0, "no area");
    add_face(at, {0, 0, 0}, {1, 1, 0}, {1, 0, 0}, {0, 1, 0});
    assert_refused(at, 0, "sides cross");
    add_face(at, {0, 3, 0}, {-2, -3, 0}, {3, 1, 0}, {-3, 1, 0}, {2, -3, 0});
    assert_refused(at, 0, "sides cross");
    add_face(at, {0, 0, 0}, {1, 0, 0}, {0, 1, 0});
    add_face(at, {1, 0, 0}, {0, 0, 0}, {0, -1, 0});
    add_face(at, {0, 0, 0}, {1, 0, 0}, {1, 1, 1});
    assert_refused(at, 2, "non-manifold: it and face 1");
}

static void test_level_geometry_is_sent_to_the_baker(void **state)
{
    bench *at = *state;
    add_box(at, 0, 0, 100, 100, 0);
    add_face(at, {5, 5, 0}, {6, 5, 0}, {6, 5, 2}, {5, 5, 2});
    assert_refused(at, 1, "set `bake`");
    add_face(at, {5, 5, 0}, {6, 5, 0}, {6, 5, 2});
    assert_refused(at, WF_NONE, "set `up`");
    add_box(at, 0, 0, 1, 1, 0);
    add_face(at, {1, 0, 0}, {1, 0, 0.3}, {1, 1, 0.3}, {1, 1, 0}); /* a stair's riser is no wall */
    add_box(at, 1, 0, 2, 1, 0.3);
    assert_int_equal(mend(at), 1);
}

static void test_a_heap_of_faces_is_refused_before_it_takes_long(void **state)
{
    bench *at = *state;
    for (int i = 0; i < 4000; i++)
        add_face(at, {i * 0.01, 0, 0}, {100 + i * 0.01, 0, 0}, {50 + i * 0.01, i % 2 ? 9 : -9, 0});
    assert_int_equal(try_mend(at), WF_TOO_LARGE);
}

/* ---- Random meshes ---- */

static void add_shaken(bench *at, wf_point a, wf_point b, wf_point c, uint8_t terrain, double shake, wf_dice *dice)
{
    bool flip = wf_chance(dice, 30);
    wf_point points[] = {a, flip ? c : b, flip ? b : c};
    for (int i = 0; i < 3; i++) {
        points[i].x += shake * wf_roll(dice, -100, 100) / 100;
        points[i].y += shake * wf_roll(dice, -100, 100) / 100;
    }
    add_points(at, points, 3, terrain);
}

/* Loose triangles, some halved so as to leave a T-junction, and some of those with a sliver in it. */
static void export_badly(bench *at, const wf_mesh *sound, double shake, wf_dice *dice)
{
    const wf_faces *faces = &sound->faces;
    for (uint32_t face = 0; face < wf_face_count(faces); face++)
        for (uint32_t first = faces->first.items[face], i = first + 2; i < faces->first.items[face + 1]; i++) {
            const uint32_t corners[] = {first, i - 1, i};
            int turn = wf_roll(dice, 0, 2);
            wf_point a = faces->vertices.items[faces->corners.items[corners[turn]]];
            wf_point b = faces->vertices.items[faces->corners.items[corners[(turn + 1) % 3]]];
            wf_point c = faces->vertices.items[faces->corners.items[corners[(turn + 2) % 3]]];
            uint8_t terrain = faces->terrains.items[face];
            if (wf_chance(dice, 60)) {
                add_shaken(at, a, b, c, terrain, shake, dice);
                continue;
            }
            double share = wf_roll(dice, 2, 8) / 10.0;
            wf_point cut = {a.x + share * (b.x - a.x), a.y + share * (b.y - a.y), a.z + share * (b.z - a.z)};
            add_shaken(at, a, cut, c, terrain, shake, dice);
            add_shaken(at, cut, b, c, terrain, shake, dice);
            if (wf_chance(dice, 30))
                add_shaken(at, a, b, cut, terrain, shake, dice);
        }
}

static void assert_same_floor(const wf_mesh *sound, const wf_mesh *mended, double slack, uint64_t seed)
{
    extent before = measure(sound), after = measure(mended);
    assert_near(after.area, before.area, slack * 10);
    assert_near(after.walls, before.walls, slack * 10);
    uint32_t old_count, new_count;
    uint32_t *old_islands = wf_test_mesh_islands(sound, &old_count),
             *new_islands = wf_test_mesh_islands(mended, &new_count);
    assert_int_equal(new_count, old_count);
    for (uint32_t i = 0, old_last = 0, new_last = 0; i < 100; i++) {
        uint32_t old_face;
        double height;
        wf_point point = wf_test_mesh_point(sound, &seed, &old_face);
        uint32_t new_face = wf_test_mesh_face_at(mended, point, &height);
        assert_near(height, point.z, slack);
        assert_int_equal(mended->faces.terrains.items[new_face], sound->faces.terrains.items[old_face]);
        assert_true(i == 0 || (old_islands[old_face] == old_last) == (new_islands[new_face] == new_last));
        old_last = old_islands[old_face];
        new_last = new_islands[new_face];
    }
    free(old_islands);
    free(new_islands);
}

static wf_mesh random_mesh(uint64_t seed)
{
    return wf_test_mesh(&(wf_test_mesh_def){.seed = seed,
                                            .columns = 12,
                                            .rows = 9,
                                            .holes = (double)(seed % 5) / 10,
                                            .hills = seed & 1 ? 1 : 0,
                                            .terrains = (uint32_t)(seed % 3),
                                            .storey = seed & 2,
                                            .square = seed & 4});
}

static void test_sound_meshes_keep_their_floor_and_get_fewer_polygons(void **state)
{
    bench *at = *state;
    for (uint64_t seed = 0; seed < 60; seed++) {
        wf_mesh sound = random_mesh(seed);
        at->faces = sound.faces;
        mend(at);
        at->faces = (wf_faces){0};
        assert_same_floor(&sound, &at->mesh, 1e-9, seed);
        assert_int_equal(at->report.stitched + at->report.slivers + at->report.turned + at->report.concave, 0);
        assert_true(at->report.polygons < 0.8 * at->report.faces_given);
        wf_mesh_free(&sound);
    }
}

static void test_bad_exports_are_mended_to_the_floor_they_came_from(void **state)
{
    bench *at = *state;
    const double shakes[] = {0, 1e-6, 1e-4, 4e-4};
    for (uint64_t seed = 0; seed < 240; seed++) {
        wf_mesh sound = random_mesh(seed);
        double shake = shakes[seed / 8 % WF_COUNT_OF(shakes)];
        export_badly(at, &sound, shake, &(wf_dice){seed, 0});
        mend(at);
        assert_same_floor(&sound, &at->mesh, 1e-9 + 10 * shake, seed);
        wf_mesh_free(&sound);
        clear(at);
    }
}

/* On so small a lattice, with steps near the weld distance, every awkward coincidence comes up. */
static void test_nonsense_is_refused_or_made_sound(void **state)
{
    bench *at = *state;
    int accepted = 0;
    for (uint64_t seed = 0; seed < 20000; seed++) {
        wf_dice dice = {seed, 0};
        const double scales[] = {1, 0.1, 0.002};
        double scale = scales[seed % 3], shake = wf_chance(&dice, 50) ? 0.0006 : 0;
        for (int faces = wf_roll(&dice, 1, 8); faces > 0; faces--) {
            wf_point points[6];
            for (int i = 0; i < 6; i++) {
                points[i].x = scale * wf_roll(&dice, 0, 3) + shake * wf_roll(&dice, -1, 1);
                points[i].y = scale * wf_roll(&dice, 0, 3) + shake * wf_roll(&dice, -1, 1);
                points[i].z = 0.2 * wf_roll(&dice, 0, 1);
            }
            add_points(at, points, (size_t)(wf_chance(&dice, 70) ? 3 : wf_roll(&dice, 4, 6)), 0);
        }
        at->options.baked = seed & 1;
        accepted += try_mend(at) == WF_OK;
        clear(at);
    }
    assert_in_range(accepted, 5000, 19000);
}

#define on_bench(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        on_bench(test_near_vertices_are_welded_and_far_ones_are_not),
        on_bench(test_floors_never_join_at_a_lone_vertex),
        on_bench(test_tile_borders_join_where_they_overlap_and_keep_their_heights),
        on_bench(test_storeys_and_the_side_of_a_ramp_stay_apart),
        on_bench(test_two_floors_within_a_step_of_one_edge_are_both_reached),
        on_bench(test_a_side_may_have_more_neighbours_than_a_face_has_corners),
        on_bench(test_slivers_and_doubles_go_and_the_way_through_stays),
        on_bench(test_concave_faces_are_split),
        on_bench(test_a_given_relief_survives_merging),
        on_bench(test_given_seams_are_the_only_joins_and_pass_through_slivers),
        on_bench(test_bad_faces_are_named),
        on_bench(test_level_geometry_is_sent_to_the_baker),
        on_bench(test_a_heap_of_faces_is_refused_before_it_takes_long),
        on_bench(test_sound_meshes_keep_their_floor_and_get_fewer_polygons),
        on_bench(test_bad_exports_are_mended_to_the_floor_they_came_from),
        on_bench(test_nonsense_is_refused_or_made_sound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
