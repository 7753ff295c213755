/* What a wf_builder refuses, and what it says. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#include "tests/support/sample_world.h"

static wf_sample_world sample;

static void expect_refusal(wf_status wanted, const char *saying)
{
    wf_world *world = NULL;
    wf_error error = {""};
    const wf_status status = wf_sample_world_make(&sample, &world, &error);
    if (status != wanted || !strstr(error.message, saying))
        fail_msg("wanted \"%s\", but got %s: %s", saying, wf_status_name(status), error.message);
    assert_null(world);
}

#define REFUSED_AS(status, change, saying) (wf_sample_world_draw(&sample, 1), (change), expect_refusal(status, saying))
#define REFUSED(change, saying) REFUSED_AS(WF_BAD_SOURCE, change, saying)

static void bad_zones_are_refused(void **state)
{
    (void)state;
    REFUSED(sample.plain.name = NULL, "column name: a name cannot be empty");
    REFUSED(sample.plain.name = "\xff", "is not UTF-8");
    REFUSED(sample.plain.name = "sea", "table zones, row \"sea\", column name: another row");
    REFUSED(sample.plain.speed = NAN, "column speed");
    REFUSED(sample.plain.cell_size = 0, "column cell_size: 0 is out of range");
    REFUSED(sample.plain.diagonal = 3, "column diagonal");
    REFUSED(sample.plain.step_up = 3, "for grids with heights");
    REFUSED(sample.plain.floor = NULL, "zone \"plain\": a grid needs its floor");
    REFUSED(sample.plain.width = 0, "a width and a height");
    REFUSED(sample.walls[WF_SAMPLE_WIDTH + 2] = 4, "cell (2, 1)");
    REFUSED_AS(WF_TOO_LARGE, sample.plain.width = 1U << 31, "the limits are");
    REFUSED_AS(WF_BAD_REQUEST, sample.plain.size = 0, "size is not set");
    REFUSED(sample.mesh.up = 3, "up is 3");
    REFUSED(sample.mesh.corner_count--, "corners in all");
    REFUSED(sample.sizes[0] = UINT32_MAX, "corners in all");
    REFUSED(sample.corners[9] = 9999, "zone \"keep\": polygon 2: this face has a vertex index out of range");
    REFUSED(sample.vertices[0].y = INFINITY, "polygon 0");
}

static void bad_rows_are_refused(void **state)
{
    (void)state;
    REFUSED(sample.links[0].to.name = "hils", "column to_zone: no zone \"hils\" has been added; did you mean");
    REFUSED(sample.links[0].to.name = NULL, "the link leads nowhere");
    REFUSED(sample.links[0].to.axes = 0, "a position needs a zone");
    REFUSED(sample.links[0].to.at.x = NAN, "a position needs a zone");
    REFUSED(sample.links[0].cost = -1, "table links, row \"k\", column cost");
    REFUSED(sample.links[0].price = INT64_MAX, "column price");
    REFUSED(sample.links[0].condition = "level >=", "column requires");
    REFUSED(sample.links[0].not_in = "sea", "the column is for casts");
    REFUSED(sample.regions[0].min.x = 99, "is above the maximum");
    REFUSED(sample.regions[0].min.x = NAN, "column min_x");
    REFUSED(sample.terrains[0].id = 256, "column id");
    REFUSED(sample.terrains[0].weight = 0, "column weight");
    REFUSED(sample.roads[0].to = NULL, "column to_waypoint");
    REFUSED(sample.roads[0].speed = 0, "column speed");
}

static void rows_that_do_not_fit_together_are_refused(void **state)
{
    (void)state;
    REFUSED(sample.places[0].position.at.x = 500, "place \"k\" is off the floor");
    REFUSED(sample.places[3].position.axes = 2, "column z: it must be a number");
    REFUSED((sample.places[0].position = (wf_position){"plain", 3, {1, 1, 1}}), "it must be 0 in a flat zone");
    REFUSED(sample.waypoints[1].position = sample.waypoints[0].position, "on this spot");
    REFUSED(sample.waypoints[1].position.axes = 3, "in a zone with three axes");
    REFUSED(sample.roads[0].to = sample.roads[0].from, "to itself");
    REFUSED(sample.roads[0].to = "g", "a road stays in one zone");
    REFUSED(sample.terrains[0].id = 7, "another terrain has this id");
    REFUSED(sample.links[WF_SAMPLE_ROWS - 1].not_in = "nowhere", "which is no region or zone");
    REFUSED((sample.links[1].has_trigger_box = true, sample.links[1].both_ways = false), "starts outside its trigger");
    REFUSED((sample.regions[1].name = "vault", sample.regions[1].condition = "key"), "a region has one condition");
}

static void a_builder_outlasts_refusals_and_can_be_used_again(void **state)
{
    (void)state;
    wf_builder *builder;
    wf_world *world;
    assert_int_equal(wf_builder_create(&builder, NULL), WF_OK);
    assert_int_equal(wf_builder_add_grid(builder, NULL, NULL), WF_BAD_REQUEST);
    for (int round = 0; round < 2; round++) {
        assert_int_equal(wf_builder_finish(builder, NULL, &world, NULL), WF_BAD_SOURCE);
        char name[] = "yard";
        wf_grid_spec grid = WF_GRID_SPEC_INIT;
        grid.name = name;
        grid.width = grid.height = 2;
        assert_int_equal(wf_builder_add_grid(builder, &grid, NULL), WF_BAD_SOURCE);
        grid.floor = (const uint8_t[]){1, 1, 1, 1};
        assert_int_equal(wf_builder_add_grid(builder, &grid, NULL), WF_OK);
        name[0] = 'h';
        wf_region_spec everywhere = WF_REGION_SPEC_INIT;
        everywhere.name = everywhere.zone = "yard";
        assert_int_equal(wf_builder_add_region(builder, &everywhere, NULL), WF_OK);
        assert_int_equal(wf_builder_finish(builder, NULL, &world, NULL), WF_OK);
        wf_world_info info = WF_WORLD_INFO_INIT;
        wf_world_get_info(world, &info);
        assert_int_equal(info.zones, 1);
        assert_string_equal(info.hash, "");
        wf_world_close(world);
    }
    wf_builder_destroy(builder);
    wf_builder_destroy(NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(bad_zones_are_refused), cmocka_unit_test(bad_rows_are_refused),
                                       cmocka_unit_test(rows_that_do_not_fit_together_are_refused),
                                       cmocka_unit_test(a_builder_outlasts_refusals_and_can_be_used_again)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
