#include "tests/data/test_bake_scene.h"

/* A shelf 3 high, whose only ledge over the yard runs along x = 10. */
static void add_shelf_and_yard(void)
{
    add_floor(0, 0, 10, 30, 3);
    add_wall(10, 0, 10, 30, 0, 3);
    add_floor(10, 0, 20, 30, 0);
    def.settings.drop = 3;
}

static size_t count_jumps(void)
{
    bake();
    return baked.jumps.count;
}

static void test_jumps_go_down_and_are_spaced_along_the_ledge(void **state)
{
    (void)state;
    add_shelf_and_yard();
    assert_in_range(count_jumps(), 7, 10);
    for (size_t i = 0; i < baked.jumps.count; i++) {
        wf_jump jump = baked.jumps.items[i];
        assert_true(on_floor(jump.from.x, jump.from.y, 3) && on_floor(jump.to.x, jump.to.y, 0));
        assert_float_equal(jump.from.z, 3, 1e-6);
        assert_float_equal(jump.to.z, 0, 1e-6);
        assert_true(jump.to.x - jump.from.x < 2.6);
        for (size_t k = 0; k < i; k++)
            assert_true(fabs(baked.jumps.items[k].from.y - jump.from.y) >= 2.99);
    }
}

static void test_no_jumps_unless_asked_for_or_past_the_drop(void **state)
{
    (void)state;
    add_shelf_and_yard();
    def.settings.drop = 0;
    assert_int_equal(count_jumps(), 0);
    def.settings.drop = 2.9;
    assert_int_equal(count_jumps(), 0);
}

static void test_a_railing_leaves_jumps_only_at_its_gap(void **state)
{
    (void)state;
    add_shelf_and_yard();
    add_wall(9.95, 0, 9.95, 14, 3, 4);
    add_wall(9.95, 16.5, 9.95, 30, 3, 4);
    assert_int_equal(count_jumps(), 1);
    assert_float_equal(baked.jumps.items[0].from.y, 15.25, 1);
}

static void test_no_jumps_through_a_steep_roof(void **state)
{
    (void)state;
    add_shelf_and_yard();
    def.settings.slope = 5;
    add_face(4, (wf_point[]){{10, 0, 2.9}, {14, 0, 2.2}, {14, 30, 2.2}, {10, 30, 2.9}});
    assert_int_equal(count_jumps(), 0);
}

static void test_a_jump_ends_on_the_first_floor_below(void **state)
{
    (void)state;
    add_shelf_and_yard();
    add_floor(10, 0, 20, 30, -3);
    def.settings.drop = 10;
    assert_true(count_jumps() > 0);
    for (size_t i = 0; i < baked.jumps.count; i++)
        assert_float_equal(baked.jumps.items[i].to.z, 0, 1e-6);
}

static void test_a_narrow_walkway_has_jumps_to_both_sides(void **state)
{
    (void)state;
    add_floor(0, 0, 20, 4, 0);
    add_box((wf_point){9, 0, 0}, (wf_point){11, 4, 1.5});
    def.settings.drop = 2;
    assert_int_equal(count_jumps(), 2);
    assert_true((baked.jumps.items[0].to.x < 9) != (baked.jumps.items[1].to.x < 9));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scene_test(test_jumps_go_down_and_are_spaced_along_the_ledge),
        scene_test(test_no_jumps_unless_asked_for_or_past_the_drop),
        scene_test(test_a_railing_leaves_jumps_only_at_its_gap),
        scene_test(test_no_jumps_through_a_steep_roof),
        scene_test(test_a_jump_ends_on_the_first_floor_below),
        scene_test(test_a_narrow_walkway_has_jumps_to_both_sides),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
