/* Navmesh zones in a source's tables. */
#include "data/import/importer.h"
#include "tests/data/checks.h"

/* From x = 1 to 11 and z = 0 to 4, at a height of 5. */
#define DECK "v 1 5 0\nv 11 5 0\nv 11 5 4\nv 1 5 4\nf 1 3 2\nf 1 4 3\n"
#define DECK_NOTE "N deck.obj:0:0 : 2 faces became 1 polygon in 1 island\n"

static imported got;

static void import_zones(const char *folder, const char *zones)
{
    wf_test_write(folder, "deck.obj", DECK);
    wf_test_write(folder, "hall.map", HALL_MAP);
    wf_test_write(folder, "zones.csv", zones);
    import(&got, folder, false);
}

static const wf_ground *ground_of(size_t zone)
{
    return got.source.blueprint.grounds.items[got.source.blueprint.zones.items[zone].ground];
}

static void zones_share_a_map_or_ground_only_where_settings_agree(void **folder)
{
    import_zones(*folder, "name,file,mirror_x,baked_radius,up,speed\n"
                          "a,deck.obj,,,,\nb,deck.obj,no,0,Y,3\nc,deck.obj,,0.5,,\nd,deck.obj,yes,,,\n");
    assert_string_equal(got.told.text, DECK_NOTE);
    assert_int_equal(got.source.maps.count, 2);
    assert_int_equal(got.source.blueprint.grounds.count, 3);
    assert_ptr_equal(ground_of(0), ground_of(1));
    assert_true(ground_of(0)->free_radius == 0 && ground_of(2)->free_radius == 0.5);
    assert_true(wf_same_point(ground_of(0)->min, (wf_point){1, 5, 0}));
    assert_true(wf_same_point(ground_of(3)->min, (wf_point){-11, 5, 0}));
}

static void any_axis_may_be_up(void **folder)
{
    wf_test_write(*folder, "x.obj", "v 5 1 0\nv 5 11 0\nv 5 11 4\nf 1 2 3\n");
    wf_test_write(*folder, "z.obj", "v 1 0 5\nv 11 0 5\nv 11 4 5\nf 1 2 3\n");
    import_zones(*folder, "name,file,up,mirror_x\nx,x.obj,x,yes\nz,z.obj,Z,yes\n");
    assert_int_equal(got.status, WF_OK);
    assert_true(ground_of(0)->up == 0 && wf_same_point(ground_of(0)->max, (wf_point){-5, 11, 4}));
    assert_true(ground_of(1)->up == 2 && wf_same_point(ground_of(1)->max, (wf_point){-1, 4, 5}));
}

static void a_column_must_fit_its_zone(void **folder)
{
    static const char *const cases[][2] = {
        {"up\na,hall.map,y", "E zones.csv:2:3 up: the column is for navmeshes"},
        {"mirror_x\na,hall.map,yes", "E zones.csv:2:3 mirror_x: the column is for navmeshes"},
        {"bake\na,hall.map,yes", "E zones.csv:2:3 bake: the column is for navmeshes"},
        {"baked_radius\na,hall.map,1", "E zones.csv:2:3 baked_radius: the column is for navmeshes"},
        {"agent_radius\na,deck.obj,0.5", "E zones.csv:2:3 agent_radius: the column is for level geometry"},
        {"jump_down\na,deck.obj,3", "E zones.csv:2:3 jump_down: the column is for level geometry"},
        {"bake,baked_radius\na,deck.obj,yes,1", "E zones.csv:2:4 baked_radius: a baked zone's baked_radius is"},
        {"bake,agent_radius\na,deck.obj,perhaps,1", "E zones.csv:2:3 bake: \"perhaps\" is neither"},
        {"up\na,deck.obj,north", "E zones.csv:2:3 up: \"north\" is not an axis"},
        {"bake,agent_slope\na,deck.obj,yes,90", "E zones.csv:2:4 agent_slope: 90 is out of range"},
    };
    for (size_t i = 0; i < WF_COUNT_OF(cases); i++) {
        char zones[128];
        (void)snprintf(zones, sizeof zones, "name,file,%s\n", cases[i][0]);
        import_zones(*folder, zones);
        assert_contains(got.told.text, cases[i][1]);
        assert_contains(got.error.message, "has 1 error and 0 warnings");
    }
    import_zones(*folder, "name,file,bake,mirror_x,baked_radius,jump_down\na,hall.map,no,no,0,0\n");
    assert_string_equal(got.told.text, "");
}

static void positions_on_a_mesh_have_three_coordinates(void **folder)
{
    wf_test_write(*folder, "places.csv",
                  "name,zone,x,y,z\nfine,a,2,5.2,1\nflat,a,2,5,\nhigh,a,2,6.5,1\nbeside,a,0,5,1\nmirrored,a,-8,5,1\n");
    wf_test_write(*folder, "links.csv", "from_zone,from_x,from_y,to_zone,to_x,to_y\nb,0,0,a,2,5\n");
    import_zones(*folder, "name,file\na,deck.obj\nb,hall.map\n");
    assert_string_equal(got.told.text, DECK_NOTE
                        "E links.csv:2:0 : the zone \"a\" is a navmesh, so the position needs to_z too\n"
                        "E places.csv:3:5 z: the zone \"a\" is a navmesh, so the position needs z too\n"
                        "W places.csv:4:3 x: (2, 6.5, 1) is off the floor of \"a\", and moves to (2, 5, 1)\n"
                        "W places.csv:5:3 x: (0, 5, 1) is off the floor of \"a\", and moves to (1, 5, 1)\n"
                        "E places.csv:6:3 x: (-8, 5, 1) is outside \"a\", which spans (1, 5, 0) to (11, 5, 4); "
                        "the nearest floor is 9 away at (1, 5, 1), and the zone's snap is 2; with x negated it "
                        "is on the floor, so check the zone's mirror_x\n");
}

static void only_files_that_hold_meshes_become_zones(void **folder)
{
#define TRIANGLE "{\"vertices\": [0,0,0, 1,0,0, 0,0,1], \"indices\": [0,1,2]}"
    wf_test_write(*folder, "a.json", TRIANGLE);
    wf_test_write(*folder, "b.navmesh", "\n" TRIANGLE);
    wf_test_write(*folder, "c.bytes", TRIANGLE);
    wf_test_write(*folder, "units.json", "{\"tip\": \"\\\"vertices\\\": [\", \"orc\": " TRIANGLE ", \"triangles\": 3}");
    wf_test_write(*folder, "cut.json", "{\"tip\": \"\\");
    wf_test_write(*folder, "save.bin", "\1\2\3");
    import(&got, *folder, false);
    assert_int_equal(got.status, WF_OK);
    assert_int_equal(got.source.blueprint.zones.count, 3);
    assert_int_equal(got.source.maps.count, 1);
    wf_test_write(*folder, "broken.json", "{\"vertices\": [0,");
    wf_test_write(*folder, "headed.json", "// exported\n" TRIANGLE);
    import(&got, *folder, false);
    assert_contains(got.told.text, "E headed.json:1:1 : the JSON is broken");
    assert_contains(got.told.text, "E broken.json:1:16 : the JSON is broken");
}

static void a_bad_file_is_reported_once(void **folder)
{
    wf_test_write(*folder, "bad.obj", DECK "f 1 2 9\n");
    import_zones(*folder, "name,file,mirror_x\na,bad.obj,yes\nb,bad.obj,no\n");
    assert_string_equal(got.told.text, "E bad.obj:7:0 : vertex 9 is out of range: the file has 4\n");
}

static void a_connection_with_an_end_off_the_floor_is_left_out(void **folder)
{
    import_zones(*folder, "name,file,speed\na,deck.obj,2\n");
    wf_connection moves[] = {{"jump_down", {2, 5, 0}, {2, 0, 1}, false, 0},
                             {"off_mesh", {2, 5, 0}, {5, 5, 4}, true, 0}};
    const wf_listed_zone zone = {
        .row.def = got.source.blueprint.zones.items[0], .ground = ground_of(0), .where = {"zones.csv", 2, 2, "file"}};
    wf_importer importer = {.source = &got.source};
    wf_import_connections(&importer, &zone, &(wf_mesh_extras){{moves, WF_COUNT_OF(moves), 0}, NULL});
    assert_int_equal(wf_findings_deliver(&importer.findings, *folder, record, &got.told, NULL), WF_OK);
    assert_contains(got.told.text, "W zones.csv:2:2 file: left out: the jump_down link of \"a\" from (2, 5, 0) to");
    assert_true(importer.connections.count == 1 && importer.connections.items[0].cost == 2.5);
    wf_array_free(&importer.connections);
    wf_findings_free(&importer.findings);
}

static void terrains_have_distinct_ids_and_sound_weights(void **folder)
{
    wf_test_write(*folder, "terrains.csv",
                  "name,id,weight\nroad,3,0.5\nmud,3,2\nair,256,1\nice,4,0\nroad,5,\nsand,6,\n");
    wf_test_write(*folder, "hall.map", HALL_MAP);
    import(&got, *folder, true);
    assert_contains(got.told.text, "W terrains.csv:3:2 id: left out: the id 3 is already used on line 2");
    assert_contains(got.told.text, "W terrains.csv:4:2 id: left out: 256 is out of range");
    assert_contains(got.told.text, "W terrains.csv:5:3 weight: left out: 0 is out of range");
    assert_contains(got.told.text, "W terrains.csv:6:1 name: left out: the name \"road\" is already used");
    const wf_terrain_def *terrains = got.source.blueprint.terrains.items;
    assert_int_equal(got.source.blueprint.terrains.count, 2);
    assert_true(terrains[0].weight == 0.5 && terrains[1].id == 6 && terrains[1].weight == 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        wf_test_in_folder(zones_share_a_map_or_ground_only_where_settings_agree),
        wf_test_in_folder(any_axis_may_be_up),
        wf_test_in_folder(a_column_must_fit_its_zone),
        wf_test_in_folder(positions_on_a_mesh_have_three_coordinates),
        wf_test_in_folder(only_files_that_hold_meshes_become_zones),
        wf_test_in_folder(a_bad_file_is_reported_once),
        wf_test_in_folder(a_connection_with_an_end_off_the_floor_is_left_out),
        wf_test_in_folder(terrains_have_distinct_ids_and_sound_weights),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    wf_source_free(&got.source);
    return failures;
}
