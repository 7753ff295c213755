#include "data/import/bake/detail.h"
#include "tests/data/test_bake_scene.h"

static void test_a_floor_keeps_its_height_and_loses_a_radius(void **state)
{
    (void)state;
    add_floor(0, 0, 10, 10, 1.23);
    bake();
    assert_float_equal(floor_at(5, 5, 1.23).height, 1.23, 1e-9);
    assert_true(on_floor(0.8, 5, 1.23) && on_floor(5, 9.2, 1.23));
    assert_false(on_floor(0.45, 5, 1.23) || on_floor(5, 9.55, 1.23));
    assert_string_equal(baked.warning.message, "");
}

static void test_tiles_join_far_from_the_origin(void **state)
{
    (void)state;
    add_floor(7e6, -7e6, 7e6 + 60, -7e6 + 50, 9000);
    bake();
    assert_int_equal(baked.tiles, 9);
    assert_int_equal(baked.mended.islands, 1);
    assert_true(fabs(mesh_area() - 58.7 * 48.7) < 40);
}

static double hill(double x, double y)
{
    return 2.5 * sin(x / 5) * cos(y / 6);
}

static void add_hills(int side)
{
    for (int y = 0; y < side; y++)
        for (int x = 0; x < side; x++)
            add_face(4, (wf_point[]){{x, y, hill(x, y)},
                                     {x + 1, y, hill(x + 1, y)},
                                     {x + 1, y + 1, hill(x + 1, y + 1)},
                                     {x, y + 1, hill(x, y + 1)}});
}

/* Every wall of the mesh must be near a pillar or the rim: any other is a crack between tiles. */
static void test_hills_have_no_cracks_and_keep_clear_of_pillars(void **state)
{
    (void)state;
    enum { SIDE = 60, PILLARS = 25 };
    wf_dice dice = {5, 0};
    wf_point pillars[PILLARS];
    add_hills(SIDE);
    for (int i = 0; i < PILLARS; i++) {
        wf_point at = pillars[i] = (wf_point){wf_roll(&dice, 20, 580) / 10.0, wf_roll(&dice, 20, 580) / 10.0, 0};
        add_box((wf_point){at.x - 0.4, at.y - 0.4, -5}, (wf_point){at.x + 0.4, at.y + 0.4, 9});
    }
    bake();
    const wf_faces *faces = &baked.mesh.faces;
    for (uint32_t face = 0; face < wf_face_count(faces); face++)
        for (uint32_t first = faces->first.items[face], end = faces->first.items[face + 1], i = first; i < end; i++) {
            if (baked.mesh.across.items[i] != WF_NONE)
                continue;
            wf_point a = faces->vertices.items[faces->corners.items[i]];
            wf_point b = faces->vertices.items[faces->corners.items[i + 1 < end ? i + 1 : first]];
            double x = (a.x + b.x) / 2, y = (a.y + b.y) / 2, clearance = fmin(fmin(x, SIDE - x), fmin(y, SIDE - y));
            for (int k = 0; k < PILLARS; k++)
                clearance = fmin(clearance,
                                 hypot(fmax(fabs(x - pillars[k].x) - 0.4, 0), fmax(fabs(y - pillars[k].y) - 0.4, 0)));
            assert_in_range((int)(clearance * 100), 33, 100);
        }
    int found = 0;
    for (int i = 0; i < 500; i++) {
        double x = wf_roll(&dice, 10, 590) / 10.0, y = wf_roll(&dice, 10, 590) / 10.0;
        footing under = floor_at(x, y, hill(x, y));
        found += under.face != WF_NONE;
        assert_true(under.face == WF_NONE || fabs(under.height - hill(x, y)) < 0.25);
    }
    assert_in_range(found, 460, 500);
}

static void test_a_narrow_path_follows_its_hills(void **state)
{
    (void)state;
    for (int x = 0; x < 40; x++)
        add_face(4,
                 (wf_point[]){
                     {x, 0, hill(x, 0)}, {x + 1, 0, hill(x + 1, 0)}, {x + 1, 2, hill(x + 1, 0)}, {x, 2, hill(x, 0)}});
    bake();
    for (int x = 1; x < 40; x++)
        for (int y = 8; y <= 12; y++)
            assert_true(fabs(floor_at(x, y / 10.0, hill(x, 0)).height - hill(x, 0)) < 0.2);
}

static void test_faulty_detail_is_made_again(void **state)
{
    (void)state;
    /* A square, a vertex on a side, one inside, and one not to be trusted. Its one triangle leaves a gap. */
    static const float vertices[] = {0, 0, 0, 0, 0, 8, 8, 0, 8, 8, 0, 0, 0, 1, 4, 4, 1, 4, 6, 999, 3};
    const wf_recast_polygon polygon = {vertices, 4, 7, (const uint8_t[]){0, 1, 2, 0}, 1, {0}, 1};
    wf_detail detail;
    wf_detail_cover(&polygon, (const bool[]){true, true, true, true, true, true, false}, &detail);
    assert_int_equal(detail.count, 5);
    for (size_t i = 0; i < detail.count; i++)
        assert_true(memchr(detail.triangles[i], 5, 3) && !memchr(detail.triangles[i], 6, 3));
}

#define assert_same_array(a, b)                                                                                        \
    do {                                                                                                               \
        assert_int_equal((a).count, (b).count);                                                                        \
        assert_memory_equal((a).items, (b).items, (a).count * sizeof *(a).items);                                      \
    } while (0)

static void count_progress(void *context, const char *stage, uint64_t done, uint64_t total)
{
    uint64_t *calls = context;
    if (strcmp(stage, "baking") == 0 && done == *calls && total == 9)
        ++*calls;
}

static void test_threads_change_nothing_and_each_tile_is_told(void **state)
{
    (void)state;
    add_hills(45);
    add_box((wf_point){18, 18, 2}, (wf_point){26, 26, 3});
    def.settings.drop = 5;
    bake();
    wf_baked alone = baked;
    uint64_t calls = 0;
    def.threads = 4;
    def.progress = (wf_progress){count_progress, &calls};
    assert_int_equal(wf_bake(&def, &baked, NULL), WF_OK);
    assert_int_equal(calls, 10);
    assert_true(alone.jumps.count > 0);
    assert_same_array(alone.mesh.faces.vertices, baked.mesh.faces.vertices);
    assert_same_array(alone.mesh.faces.corners, baked.mesh.faces.corners);
    assert_same_array(alone.mesh.across, baked.mesh.across);
    assert_same_array(alone.mesh.relief.vertices, baked.mesh.relief.vertices);
    assert_same_array(alone.jumps, baked.jumps);
    wf_baked_free(&alone);
}

static bool can_cross(void)
{
    bake();
    return joined(floor_at(2, 3, 0), floor_at(18, 3, 0));
}

static void test_radius_decides_a_doorway(void **state)
{
    (void)state;
    add_floor(0, 0, 20, 6, 0);
    add_box((wf_point){10, 0, 0}, (wf_point){10.2, 2.2, 3});
    add_box((wf_point){10, 3.8, 0}, (wf_point){10.2, 6, 3});
    assert_true(can_cross());
    def.settings.radius = 0.85;
    assert_false(can_cross());
    def.settings.radius = 0;
    assert_true(can_cross());
}

static void test_height_decides_a_lintel(void **state)
{
    (void)state;
    add_floor(0, 0, 20, 6, 0);
    add_box((wf_point){10, 0, 1.8}, (wf_point){11, 6, 3});
    assert_false(can_cross());
    def.settings.height = 1.7;
    assert_true(can_cross());
}

static void test_step_decides_a_kerb(void **state)
{
    (void)state;
    add_floor(0, 0, 20, 6, 0);
    add_box((wf_point){8, 0, 0}, (wf_point){12, 6, 0.7});
    assert_false(can_cross());
    def.settings.step = 0.7;
    assert_true(can_cross());
}

static void add_ridge(double height)
{
    add_floor(0, 0, 7, 6, 0);
    add_face(4, (wf_point[]){{7, 0, 0}, {10, 0, height}, {10, 6, height}, {7, 6, 0}});
    add_face(4, (wf_point[]){{10, 0, height}, {13, 0, 0}, {13, 6, 0}, {10, 6, height}});
    add_floor(13, 0, 20, 6, 0);
}

static void test_slope_decides_a_ridge(void **state)
{
    (void)state;
    add_ridge(3 * tan(55 * M_PI / 180));
    assert_false(can_cross());
    def.settings.slope = 55;
    assert_true(can_cross());
    assert_string_equal(baked.warning.message, "");
}

static void test_slopes_lost_to_a_small_step_are_warned_of(void **state)
{
    (void)state;
    add_ridge(2);
    def.settings.step = 0.02;
    assert_false(can_cross());
    assert_contains(baked.warning.message, "Raise agent_step");
}

static void test_storeys_join_only_by_their_ramp(void **state)
{
    (void)state;
    add_floor(0, 0, 50, 30, 0);
    add_floor(10, 0, 50, 30, 2.2);
    bake();
    assert_false(joined(floor_at(40, 25, 0), floor_at(40, 25, 2.2)));
    add_face(4, (wf_point[]){{4, 0, 0}, {10, 0, 2.2}, {10, 4, 2.2}, {4, 4, 0}});
    bake();
    assert_true(joined(floor_at(40, 25, 0), floor_at(40, 25, 2.2)));
}

/* One floor that passes over itself, which Recast's first way of dividing a tile can get wrong. */
static void test_a_spiral_is_whole(void **state)
{
    (void)state;
    enum { STEPS = 24, TURNS = 4 };
    double angle = 2 * M_PI / STEPS, rise = 3.0 / STEPS;
    for (int i = 0; i < STEPS * TURNS; i++) {
        double c0 = cos(i * angle), s0 = sin(i * angle), c1 = cos((i + 1) * angle), s1 = sin((i + 1) * angle);
        add_face(4, (wf_point[]){{c0, s0, i * rise},
                                 {4 * c0, 4 * s0, i * rise},
                                 {4 * c1, 4 * s1, (i + 1) * rise},
                                 {c1, s1, (i + 1) * rise}});
    }
    bake();
    for (int i = 3; i < STEPS * TURNS - 2; i++)
        assert_true(joined(floor_at(0, 2.5, 0.75), floor_at(2.5 * cos(i * angle), 2.5 * sin(i * angle), i * rise)));
}

static void test_a_concave_face_keeps_its_shape(void **state)
{
    (void)state;
    add_face(
        8, (wf_point[]){{0, 0, 0}, {12, 0, 0}, {12, 12, 0}, {8, 12, 0}, {8, 4, 0}, {4, 4, 0}, {4, 12, 0}, {0, 12, 0}});
    bake();
    assert_true(joined(floor_at(2, 10, 0), floor_at(10, 10, 0)));
    assert_false(on_floor(6, 6, 0));
}

static void test_terrains_pass_to_the_floor(void **state)
{
    (void)state;
    add_floor(0, 0, 10, 6, 0);
    add_floor(10, 0, 20, 6, 0);
    scene.terrains.items[1] = 200;
    assert_true(can_cross());
    assert_int_equal(baked.mesh.faces.terrains.items[floor_at(9, 3, 0).face], 0);
    assert_int_equal(baked.mesh.faces.terrains.items[floor_at(11, 3, 0).face], 200);
}

static void test_up_and_mirroring_tell_which_side_is_the_top(void **state)
{
    (void)state;
    add_floor(0, 0, 10, 10, 0);
    for (def.up = 0; def.up < 3; def.up++) {
        def.mirrored = def.up == 1;
        bake();
        def.mirrored = !def.mirrored;
        assert_refused(WF_BAD_SOURCE, "wound the wrong way");
    }
}

static void test_mostly_overturned_ground_is_warned_of(void **state)
{
    (void)state;
    add_floor(0, 0, 5, 5, 0);
    add_floor(30, 0, 10, 20, 0);
    bake();
    assert_contains(baked.warning.message, "94% of the level ground looks down");
}

static void test_nothing_to_walk_on_says_why(void **state)
{
    (void)state;
    assert_refused(WF_BAD_SOURCE, "no faces");
    add_face(3, (wf_point[]){{0, 0, 0}, {9, 0, 0}, {0, 1, 9}});
    assert_refused(WF_BAD_SOURCE, "with z as up, every face is steeper");
    add_floor(0, 0, 0.9, 9, 0);
    assert_refused(WF_BAD_SOURCE, "no floor has room for an agent 0.5 in radius");
}

static void test_broken_geometry_is_named(void **state)
{
    (void)state;
    add_floor(0, 0, 9, 9, 0);
    scene.corners.items[2] = 4;
    assert_refused(WF_BAD_SOURCE, "face 1 names a vertex");
    scene.vertices.items[1].y = NAN;
    assert_refused(WF_BAD_SOURCE, "vertex 2");
}

static void test_senseless_settings_are_named(void **state)
{
    (void)state;
    static const struct {
        wf_bake_settings settings;
        wf_status status;
        const char *words;
    } cases[] = {{{-1, 2, 0.5, 45, 0, 0}, WF_BAD_SOURCE, "agent_radius must be"},
                 {{0.5, NAN, 0.5, 45, 0, 0}, WF_BAD_SOURCE, "agent_height must be"},
                 {{0.5, 2, 2, 45, 0, 0}, WF_BAD_SOURCE, "less than agent_height"},
                 {{0.5, 2, 0.5, 91, 0, 0}, WF_BAD_SOURCE, "agent_slope must be"},
                 {{0.5, 2, 0.5, 45, 0.4, 0}, WF_BAD_SOURCE, "more than agent_step"},
                 {{0.5, 2, 0.5, 45, 0, 3}, WF_BAD_SOURCE, "bake_cell (3)"},
                 {{0.5, 2, 0.5, 45, 0, 0.01}, WF_TOO_LARGE, "set bake_cell to 0.0317"}};
    add_floor(0, 0, 9, 9, 0);
    for (size_t i = 0; i < WF_COUNT_OF(cases); i++) {
        def.settings = cases[i].settings;
        assert_refused(cases[i].status, cases[i].words);
    }
}

static void test_centimetres_are_refused_until_the_agent_uses_them(void **state)
{
    (void)state;
    add_floor(0, 0, 9000, 4000, 0);
    assert_refused(WF_TOO_LARGE, "not in metres");
    def.settings = (wf_bake_settings){.radius = 50, .height = 200, .step = 50, .slope = 45};
    bake();
    assert_true(joined(floor_at(100, 100, 0), floor_at(8900, 3900, 0)));
}

static void test_great_heights_bake_unless_one_tile_has_them(void **state)
{
    (void)state;
    add_floor(0, 0, 9, 9, 0);
    add_floor(50, 0, 59, 9, 2000);
    add_face(3, (wf_point[]){{0, 0, -5000}, {9, 0, -5000}, {0, 0, 5000}});
    bake();
    assert_true(on_floor(5, 5, 0) && on_floor(55, 5, 2000));
    add_floor(0, 0, 9, 9, 400);
    assert_refused(WF_TOO_LARGE, "heights from 0 to 400");
}

static void test_storeys_past_the_limit_are_refused(void **state)
{
    (void)state;
    for (int i = 0; i < 62; i++)
        add_floor(0, 0, 4, 4, 3 * i);
    bake();
    assert_int_equal(baked.mended.islands, 62);
    add_floor(0, 0, 4, 4, 3 * 62);
    assert_refused(WF_TOO_LARGE, "over 62 floors");
}

static void test_terrains_past_the_limit_are_refused(void **state)
{
    (void)state;
    for (uint8_t i = 0; i < 64; i++) {
        add_floor(i, 0, i + 1, 4, 0);
        scene.terrains.items[i] = i;
    }
    assert_refused(WF_TOO_LARGE, "over 63 terrains");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scene_test(test_a_floor_keeps_its_height_and_loses_a_radius),
        scene_test(test_tiles_join_far_from_the_origin),
        scene_test(test_hills_have_no_cracks_and_keep_clear_of_pillars),
        scene_test(test_a_narrow_path_follows_its_hills),
        scene_test(test_faulty_detail_is_made_again),
        scene_test(test_threads_change_nothing_and_each_tile_is_told),
        scene_test(test_radius_decides_a_doorway),
        scene_test(test_height_decides_a_lintel),
        scene_test(test_step_decides_a_kerb),
        scene_test(test_slope_decides_a_ridge),
        scene_test(test_slopes_lost_to_a_small_step_are_warned_of),
        scene_test(test_storeys_join_only_by_their_ramp),
        scene_test(test_a_spiral_is_whole),
        scene_test(test_a_concave_face_keeps_its_shape),
        scene_test(test_terrains_pass_to_the_floor),
        scene_test(test_up_and_mirroring_tell_which_side_is_the_top),
        scene_test(test_mostly_overturned_ground_is_warned_of),
        scene_test(test_nothing_to_walk_on_says_why),
        scene_test(test_broken_geometry_is_named),
        scene_test(test_senseless_settings_are_named),
        scene_test(test_centimetres_are_refused_until_the_agent_uses_them),
        scene_test(test_great_heights_bake_unless_one_tile_has_them),
        scene_test(test_storeys_past_the_limit_are_refused),
        scene_test(test_terrains_past_the_limit_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
