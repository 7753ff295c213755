/* A crowd through the public calls, in a zone's own units. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "tests/support/files.h"
#include "wayfare.h"

#define OPEN_ROW "............\n"
#define SPLIT_ROW "......@.....\n"

/* Cells are 2 wide, so the yard spans x from 99 to 123 and y from -11 to 1. Its wall is at x = 112, up to y = -3. */
static const char *const FILES[][2] = {
    {"yard.map", "type octile\nheight 6\nwidth 12\nmap\n" SPLIT_ROW SPLIT_ROW SPLIT_ROW SPLIT_ROW OPEN_ROW OPEN_ROW},
    {"hall.obj", "v 0 0 0\nv 10 0 0\nv 10 0 10\nv 0 0 10\nf 4 3 2 1\n"},
    {"zones.csv", "name,file,cell_size,origin_x,origin_y\nyard,yard.map,2,100,-10\nhall,hall.obj,,,\n"}};

static void *folder;
static wf_live *live;
static wf_world *world;
static wf_crowd *crowd;
static wf_error error;

#define assert_refused(call, status, words)                                                                            \
    do {                                                                                                               \
        assert_int_equal(call, status);                                                                                \
        if (!strstr(error.message, words))                                                                             \
            fail_msg("\"%s\" lacks \"%s\"", error.message, words);                                                     \
    } while (0)

static int open_yard(void **state)
{
    (void)state;
    wf_test_make_folder(&folder);
    for (size_t i = 0; i < WF_COUNT_OF(FILES); i++)
        wf_test_write(folder, wf_test_join("source", FILES[i][0]).text, FILES[i][1]);
    const wf_test_path file = wf_test_join(folder, "world.db");
    if (wf_build(wf_test_join(folder, "source").text, file.text, NULL, &error) ||
        wf_live_open(file.text, NULL, &live, &error))
        fail_msg("%s", error.message);
    world = wf_live_snapshot(live);
    return 0;
}

static int close_yard(void **state)
{
    (void)state;
    wf_crowd_destroy(crowd);
    wf_world_close(world);
    wf_live_close(live);
    return wf_test_remove_folder(&folder);
}

static int new_crowd(void **state)
{
    (void)state;
    wf_crowd_options options = WF_CROWD_OPTIONS_INIT;
    options.max_units = 3;
    options.max_obstacles = 1;
    wf_crowd_destroy(crowd);
    return (int)wf_crowd_create(world, "yard", &options, &crowd, NULL);
}

static wf_status add_at(double x, double y, double radius, double speed)
{
    return wf_crowd_add(crowd, &(wf_unit_def){.size = sizeof(wf_unit_def), {x, y}, radius, speed}, NULL, &error);
}

static wf_unit_info unit_info(wf_unit_id unit)
{
    wf_unit_info info = WF_UNIT_INFO_INIT;
    assert_int_equal(wf_crowd_get_unit(crowd, unit, &info, &error), WF_OK);
    return info;
}

static uint64_t hash_after(int ticks)
{
    wf_crowd_info info = WF_CROWD_INFO_INIT;
    for (int i = 0; i < ticks; i++)
        wf_crowd_step(crowd);
    wf_crowd_get_info(crowd, &info);
    return info.hash;
}

static void a_unit_walks_round_the_wall(void **state)
{
    (void)state;
    assert_int_equal(add_at(102.1, -8, 0.8, 6), WF_OK);
    assert_true(fabs(unit_info(1).at[0] - 102.1) <= 1.0 / 65536);
    assert_int_equal(unit_info(1).state, WF_UNIT_STOPPED);
    assert_int_equal(wf_crowd_move(crowd, 1, 120, -8, &error), WF_OK);
    hash_after(10);
    assert_true(fabs(hypot(unit_info(1).velocity[0], unit_info(1).velocity[1]) - 6) < 0.1);
    wf_point corners[16];
    size_t count;
    assert_int_equal(wf_crowd_get_path(crowd, 1, corners, 16, &count, &error), WF_OK);
    assert_in_range(count, 2, 16);
    assert_true(corners[count - 1].x == 120 && corners[count - 1].y == -8);
    hash_after(100);
    assert_int_equal(unit_info(1).state, WF_UNIT_ARRIVED);
    assert_true(hypot(unit_info(1).at[0] - 120, unit_info(1).at[1] + 8) < 0.5);
}

static void a_goal_in_a_wall_or_off_the_map_is_approached(void **state)
{
    (void)state;
    assert_int_equal(add_at(102, -8, 1, 6) || add_at(102, -2, 1, 6), WF_OK);
    assert_int_equal(wf_crowd_move(crowd, 1, 111.5, -8, &error) || wf_crowd_move(crowd, 2, 104, 500, &error), WF_OK);
    hash_after(150);
    assert_true(unit_info(1).state == WF_UNIT_ARRIVED && hypot(unit_info(1).at[0] - 110, unit_info(1).at[1] + 8) < 1);
    assert_true(unit_info(2).state == WF_UNIT_ARRIVED && hypot(unit_info(2).at[0] - 104, unit_info(2).at[1]) < 1);
}

static void bad_units_are_refused(void **state)
{
    (void)state;
    assert_int_equal(add_at(110, -8, 1, 1), WF_OK);
    assert_refused(add_at(110.01, -5, 1, 1), WF_OFF_MAP, "(110.01, -5) would be inside a wall");
    assert_refused(add_at(0, 0, 1, 1), WF_OFF_MAP, "off the map");
    assert_refused(add_at(108.01, -8, 1, 1), WF_CONFLICT, "overlap the one at (110, -8)");
    assert_refused(add_at(1e300, 0, 1, 1), WF_TOO_LARGE, "fixed-point range: x must be from -8093 to 8315");
    assert_refused(add_at(102, NAN, 1, 1), WF_BAD_REQUEST, "y must be");
    assert_refused(add_at(102, -5, 4.1, 1), WF_TOO_LARGE, "max_radius");
    assert_refused(add_at(102, -5, 0, 1), WF_BAD_REQUEST, "radius");
    assert_refused(add_at(102, -5, 1, 121), WF_TOO_LARGE, "the most is 120");
    assert_refused(add_at(102, -5, 1, -1), WF_BAD_REQUEST, "speed");
    assert_refused(add_at(102, -5, 1, NAN), WF_BAD_REQUEST, "speed");
    assert_refused(wf_crowd_add(crowd, NULL, NULL, &error), WF_BAD_REQUEST, "NULL");
    assert_int_equal(add_at(108, -8, 1, 1) || add_at(106, -8, 1, 0), WF_OK);
    assert_refused(add_at(104, -8, 1, 1), WF_TOO_LARGE, "full");
}

static void stale_ids_are_noticed(void **state)
{
    (void)state;
    assert_int_equal(add_at(102, -8, 1, 1), WF_OK);
    for (wf_unit_id unit = 2; unit < 12; unit++) {
        assert_int_equal(add_at(106, -8, 1, 1), WF_OK);
        assert_true(unit_info(1).at[0] == 102 && unit_info(unit).at[0] == 106);
        assert_int_equal(wf_crowd_remove(crowd, unit, &error), WF_OK);
        assert_refused(wf_crowd_stop(crowd, unit, &error), WF_UNKNOWN_NAME, "has been removed");
    }
    assert_refused(wf_crowd_move(crowd, 12, 102, -8, &error), WF_UNKNOWN_NAME, "no unit with id 12");
    assert_refused(wf_crowd_remove(crowd, 0, &error), WF_UNKNOWN_NAME, "no unit");
    assert_refused(wf_crowd_move(crowd, 1, INFINITY, 0, &error), WF_TOO_LARGE, "the goal");
}

static void units_that_overlap_must_go_on_ignoring(void **state)
{
    (void)state;
    wf_unit_def ghost = {sizeof ghost, {102, -8}, 1, 1, 40, {0, {0, 0, 1, 0}}};
    assert_int_equal(add_at(102, -8, 1, 1) || wf_crowd_add(crowd, &ghost, NULL, &error), WF_OK);
    assert_refused(wf_crowd_ignore(crowd, 2, NULL, &error), WF_CONFLICT, "would overlap");
    assert_refused(wf_crowd_ignore(crowd, 2, &(wf_ignored){.units = {9}}, &error), WF_UNKNOWN_NAME, "id 9");
    assert_int_equal(wf_crowd_ignore(crowd, 1, &(wf_ignored){.teams = UINT64_C(1) << 40}, &error), WF_OK);
    assert_int_equal(wf_crowd_ignore(crowd, 2, NULL, &error), WF_OK);

    wf_find_query query = {sizeof query, WF_FIND_CONE, {108, -8}, {100, -8}, 5, 10, UINT64_C(1) << 40};
    wf_unit_id found[2];
    size_t count;
    assert_int_equal(wf_crowd_find(crowd, &query, found, 2, &count, &error), WF_OK);
    assert_true(count == 1 && found[0] == 2);
    query.to[0] = 108;
    assert_refused(wf_crowd_find(crowd, &query, found, 2, &count, &error), WF_BAD_REQUEST, "no direction");
}

static void blocks_come_and_go(void **state)
{
    (void)state;
    wf_outline outline = {.size = sizeof outline, .min = {104, -6}, .max = {104, -6}, .radius = 100};
    wf_block_id block;
    assert_int_equal(add_at(104.5, -6, 1, 1), WF_OK);
    assert_refused(wf_crowd_block(crowd, &outline, &block, &error), WF_CONFLICT,
                   "(104.5, -6), which has no free place");
    outline.radius = 1;
    assert_int_equal(wf_crowd_block(crowd, &outline, &block, &error), WF_OK);
    assert_true(unit_info(1).at[0] == 106 && unit_info(1).at[1] == -6);
    assert_refused(add_at(104, -6, 1, 1), WF_OFF_MAP, "wall");
    assert_refused(wf_crowd_block(crowd, &outline, NULL, &error), WF_TOO_LARGE, "max_obstacles");
    assert_int_equal(wf_crowd_unblock(crowd, block, &error), WF_OK);
    assert_refused(wf_crowd_unblock(crowd, block, &error), WF_UNKNOWN_NAME, "no block");
    assert_int_equal(add_at(104, -6, 1, 1), WF_OK);
}

static void the_hash_remembers_and_a_snapshot_goes_back(void **state)
{
    (void)state;
    uint8_t bytes[4096];
    size_t size, needed;
    assert_int_equal(add_at(102, -8, 1, 6), WF_OK);
    assert_int_equal(wf_crowd_snapshot(crowd, NULL, 0, &needed, &error), WF_OK);
    assert_refused(wf_crowd_snapshot(crowd, bytes, needed - 1, &size, &error), WF_TOO_LARGE, "room");
    assert_int_equal(wf_crowd_snapshot(crowd, bytes, sizeof bytes, &size, &error), WF_OK);
    assert_int_equal(size, needed);
    const uint64_t quiet = hash_after(5);
    assert_refused(wf_crowd_restore(crowd, bytes, size - 4, &error), WF_BAD_REQUEST, "damaged");
    assert_int_equal(wf_crowd_restore(crowd, bytes, size, &error) || add_at(120, 0, 1, 1), WF_OK);
    hash_after(1);
    assert_int_equal(wf_crowd_remove(crowd, 2, &error), WF_OK);
    assert_int_not_equal(hash_after(4), quiet);
    assert_int_equal(wf_crowd_restore(crowd, bytes, size, &error), WF_OK);
    assert_int_equal(hash_after(5), quiet);
}

static void a_crowd_needs_a_grid_and_heeds_its_blocks(void **state)
{
    (void)state;
    wf_crowd *other;
    wf_crowd_options options = WF_CROWD_OPTIONS_INIT;
    options.tick_hz = 0;
    assert_refused(wf_crowd_create(world, "hall", NULL, &other, &error), WF_BAD_REQUEST, "needs a grid");
    assert_refused(wf_crowd_create(world, "yart", NULL, &other, &error), WF_UNKNOWN_NAME, "yard");
    assert_refused(wf_crowd_create(world, "yard", &options, &other, &error), WF_BAD_REQUEST, "tick_hz");

    const wf_outline outline = {sizeof outline, "yard", {101, -9}, {103, -7}, 0, -DBL_MAX, DBL_MAX, NULL, 0};
    wf_change change = WF_CHANGE_INIT;
    change.name = "cart";
    change.outline = &outline;
    assert_int_equal(wf_live_edit(live, &change, 1, NULL, NULL, &error), WF_OK);
    wf_world *later = wf_live_snapshot(live);
    wf_crowd_destroy(crowd);
    assert_int_equal(wf_crowd_create(later, "yard", NULL, &crowd, &error), WF_OK);
    wf_world_close(later);
    assert_refused(add_at(102, -8, 1, 1), WF_OFF_MAP, "wall");
    assert_int_equal(add_at(104, -8, 1, 1), WF_OK);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test_setup(a_unit_walks_round_the_wall, new_crowd),
                                       cmocka_unit_test_setup(a_goal_in_a_wall_or_off_the_map_is_approached, new_crowd),
                                       cmocka_unit_test_setup(bad_units_are_refused, new_crowd),
                                       cmocka_unit_test_setup(stale_ids_are_noticed, new_crowd),
                                       cmocka_unit_test_setup(units_that_overlap_must_go_on_ignoring, new_crowd),
                                       cmocka_unit_test_setup(blocks_come_and_go, new_crowd),
                                       cmocka_unit_test_setup(the_hash_remembers_and_a_snapshot_goes_back, new_crowd),
                                       cmocka_unit_test_setup(a_crowd_needs_a_grid_and_heeds_its_blocks, new_crowd)};
    return cmocka_run_group_tests(tests, open_yard, close_yard);
}
