#include <locale.h>
#include <unistd.h>

#include "tests/data/checks.h"

#define ENDS "from_zone,from_x,from_y,to_zone,to_x,to_y"

static imported got;

static void import_table(const char *folder, const char *file, const char *text, bool lenient)
{
    wf_test_write(folder, "room.map", ROOM_MAP);
    wf_test_write(folder, "hall.map", HALL_MAP);
    wf_test_write(folder, file, text);
    import(&got, folder, lenient);
}

static void reads_every_column(void **folder)
{
    wf_test_write(*folder, "zones.csv", "snap,file,name,speed\n,room.map,001-1,\n0.5,hall.map,大厅,6.25\n");
    wf_test_write(*folder, "places.csv", "name,zone,x,y,z,tags\ninn,大厅,4,2,0, bed ;; food;\n");
    import_table(*folder, "links.csv",
                 "data,price,cost,both_ways,kind,name," ENDS "\n"
                 " c r0 ,200,1.5,yes,boat,ferry,001-1,1,2,大厅,4,0\n"
                 "\"a,\"\"b\"\"\nc\",,,,,plain,大厅,0,0,001-1,0.25,0\n",
                 false);
    assert_string_equal(got.told.text, "");
    const wf_blueprint *world = &got.source.blueprint;
    const wf_zone_def *zones = world->zones.items;
    assert_string_equal(zones[0].name, "001-1");
    assert_true(zones[0].speed == 1 && zones[0].snap == 2 && zones[1].speed == 6.25 && zones[1].snap == 0.5);
    const wf_link_def *ferry = &world->links.items[0], *plain = &world->links.items[1];
    assert_string_equal(ferry->kind, "boat");
    assert_string_equal(ferry->data, " c r0 ");
    assert_true(ferry->both_ways && ferry->cost == 1.5 && ferry->price == 200);
    assert_true(ferry->from.zone == 0 && ferry->from.at.y == 2 && ferry->to.zone == 1 && ferry->to.at.x == 4);
    assert_string_equal(plain->kind, "portal");
    assert_string_equal(plain->data, "a,\"b\"\nc");
    assert_true(!plain->both_ways && plain->cost == 0 && plain->price == 0 && plain->to.at.x == 0.25);
    assert_string_equal(world->places.items[0].tags, "bed;food");
}

static void reads_tables_as_people_save_them(void **folder)
{
    static const char *const forms[] = {
        ENDS ",price,both_ways\nroom,1,2,hall,4,0,12,yes",
        "\xEF\xBB\xBF" ENDS ",price,both_ways\r\nroom,1,2,hall,4,0,12,TRUE\r\n",
        ENDS ",price,both_ways\rroom,1,2,hall,4,0,12.0,1\r",
        "from_zone;from_x;from_y;to_zone;to_x;to_y;price;both_ways\nroom;1;2;hall;4;0;12;Y\n;;;;;;;\n",
        "from_zone\tfrom_x\tfrom_y\tto_zone\tto_x\tto_y\tcost\tprice\tboth_ways\nroom\t1\t2\thall\t4\t0\t\t12\t1.0\n",
        "From Zone, FROM_X ,from-y,ToZone,to x,to y,Price,Both ways\n room\xC2\xA0, 1 ,+2, \"hall\" ,4,0,1.2e1,yes\n",
        "sep=,\nOur links,,\n\n# by hand, with care\n" ENDS
        ",price,both_ways,,\n\n# ferries\nroom,1,2,hall,4,0,12,y,,\n",
        ENDS ",price,both_ways,requires,hub\nroom,1,2,hall,4,0,12,yes,, \n",
    };
    for (size_t i = 0; i < WF_COUNT_OF(forms); i++) {
        import_table(*folder, "Links.CSV", forms[i], false);
        assert_string_equal(got.told.text, "");
        assert_int_equal(got.source.blueprint.links.count, 1);
        const wf_link_def *link = got.source.blueprint.links.items;
        assert_string_equal(link->name, "portal:room:1,2>hall:4,0");
        assert_true(link->price == 12 && link->both_ways);
    }
}

static void spaces_after_every_comma_are_not_data(void **folder)
{
    import_table(*folder, "links.csv", ENDS ", data\nroom, 1, 2, hall, 4, 0, knock twice\n", false);
    assert_string_equal(got.source.blueprint.links.items[0].data, "knock twice");
}

static void lists_every_bad_row_by_its_true_line(void **folder)
{
    import_table(*folder, "links.csv",
                 "name,data," ENDS ",cost\r\n"
                 "a,\"two\r\nlines\",rom,0,0,hall,0,0,-1\r\n"
                 "\r\n"
                 "b,,room,3,1,room,11,1,\r\n"
                 "b,,room,,0,hall,40,0,nan\r\n"
                 "c,x,y,room,0,0,hall,0,0,1\r\n",
                 false);
    assert_int_equal(got.status, WF_BAD_SOURCE);
    assert_contains(got.error.message, "has 8 errors and 1 warning");
    static const char *const lines[] = {
        "E links.csv:3:3 from_zone: there is no zone \"rom\"; did you mean \"room\"?\n",
        "E links.csv:3:9 cost: -1 is out of range",
        "W links.csv:5:4 from_x: (3, 1) is off the floor of \"room\", and moves to (",
        "E links.csv:5:7 to_x: (11, 1) is off the floor of \"room\"; the nearest floor is 6 away at (5, 1)",
        "E links.csv:6:1 name: the name \"b\" is already used on line 5",
        "E links.csv:6:4 from_x: the cell is empty",
        "E links.csv:6:7 to_x: (40, 0) is outside \"hall\"",
        "E links.csv:6:9 cost: \"nan\" is not a number",
        "E links.csv:7:10 : the row has 10 cells but the header has 9",
    };
    assert_int_equal(got.told.lines, WF_COUNT_OF(lines));
    const char *rest = got.told.text;
    for (size_t i = 0; rest && i < WF_COUNT_OF(lines); i++) {
        assert_contains(rest, lines[i]);
        rest = strstr(rest, lines[i]);
    }
}

static void a_bad_cell_gets_one_error_or_loses_its_row(void **folder)
{
    static const char *const cases[][3] = {
        {"cost", "\"1,5,0\"", "decimals with a point"},
        {"cost", "\"1,500\"", "write 1.5000 or 1500"},
        {"cost", "0x10", "not a number"},
        {"cost", "1e999", "out of range"},
        {"price", "1.5", "not a whole number"},
        {"both_ways", "2", "neither yes nor no"},
        {"kind", "#REF!", "a formula's error"},
        {"name", "a\x1B[2J", "\"a\\x1B[2J\" holds a control character"},
        {"to_z", "3", "is flat"},
        {"requires", "level >> 3", "at character 8"},
        {"hub", "ring", "a hub's row has one end"},
        {"not_in", "room", "the column is for casts"},
    };
    for (size_t i = 0; i < 2 * WF_COUNT_OF(cases); i++) {
        bool lenient = i % 2;
        char text[256];
        (void)snprintf(text, sizeof text, ENDS ",%s\nroom,0,0,hall,0,0,%s\nroom,1,0,hall,0,0,\n", cases[i / 2][0],
                       cases[i / 2][1]);
        import_table(*folder, "links.csv", text, lenient);
        assert_int_equal(got.status, lenient ? WF_OK : WF_BAD_SOURCE);
        assert_int_equal(got.told.lines, 1);
        assert_contains(got.told.text, lenient ? "W links.csv:2:7" : "E links.csv:2:7");
        assert_contains(got.told.text, cases[i / 2][2]);
        assert_int_equal(got.source.blueprint.links.count, 1);
    }
}

static void a_bad_table_stops_even_a_lenient_build(void **folder)
{
    static const char *const cases[][3] = {
        {"links.csv", ENDS ",requiers\nroom,0,0,hall,0,0,key\n", ":1:7 : unknown column \"requiers\"; did you mean"},
        {"links.csv", ENDS ",Requirements\nroom,0,0,hall,0,0,key\n", "did you mean \"requires\"?"},
        {"links.csv", ENDS ",cost (s)\nroom,0,0,hall,0,0,1\n", "did you mean \"cost\"?"},
        {"links.csv", ENDS ",cost,Cost\nroom,0,0,hall,0,0,1,2\n", "column 7 has this title too"},
        {"links.csv", ENDS ",data\nroom,0,0,hall,0,0,\"open\nroom,1,0,hall,0,0,\n", ":2:7 data: the quote"},
        {"links.csv", "room,0,0,hall,0,0\n", "the first row must hold the columns' titles"},
        {"links.csv", "\xFF\xFEn", "UTF-16"},
        {"links.csv", "PK\3\4", "workbook"},
        {"places.csv", "name,zoen,x,y\na,room,0,0\nb,room,1,0\n", "did you mean \"zone\"?"},
        {"places.csv", "name,x,y\na,0,0\nb,1,0\n", "the column \"zone\" is missing"},
        {"zones.csv", "name,file\n", "lists no zones"},
        {"links.xlsx", "", "the file is empty"},
        {"regions.ods", "", "save it as regions.csv"},
        {"region.csv", "", "call the file regions.csv"},
        {"travellers.json", "{\"a\": {},\n \"a\": {}}", ":2:4 : the JSON is broken: duplicate"},
        {"travellers.json", "[]", "must be an object of named travellers"},
    };
    for (size_t i = 0; i < WF_COUNT_OF(cases); i++) {
        import_table(*folder, cases[i][0], cases[i][1], true);
        assert_int_equal(got.status, WF_BAD_SOURCE);
        assert_contains(got.told.text, cases[i][2]);
        assert_int_equal(got.told.lines, 1);
        assert_int_equal(unlink(wf_test_join(*folder, cases[i][0]).text), 0);
    }
}

static void warns_of_what_it_ignores(void **folder)
{
    wf_test_write(*folder, "place.csv", "");
    import_table(*folder, "links.csv", ENDS ",designer,,cost\nroom,0,0,hall,0,0,me,x\n", false);
    assert_int_equal(got.status, WF_OK);
    assert_contains(got.told.text, "W links.csv:1:7 : the unknown column \"designer\" is ignored");
    assert_contains(got.told.text, "W links.csv:2:0 : the row has 8 cells");
    assert_contains(got.told.text, "W links.csv:2:8 : this column has no title");
    assert_contains(got.told.text, "W place.csv:0:0 : the file is ignored; did you mean \"places.csv\"?");
}

static void a_bad_zone_is_not_blamed_on_its_links(void **folder)
{
    wf_test_write(*folder, "links.csv", ENDS "\nmoved,900,900,hall,0,0\nlost,0,0,hall,0,0\nhall,0,0,hall,4,2\n");
    import_table(*folder, "zones.csv", "name,file,cell_size\nmoved,room.map,9000\nlost,Room.map,\nhall,hall.map,\n",
                 false);
    assert_int_equal(got.told.lines, 2);
    assert_contains(got.told.text, "E zones.csv:2:3 cell_size: 9000 is out of range");
    assert_contains(got.told.text, "there is no such file; did you mean \"room.map\"?");
    import(&got, *folder, true);
    assert_int_equal(got.status, WF_OK);
    assert_int_equal(got.told.lines, 4);
    assert_contains(got.told.text, "W links.csv:3:1 from_zone: left out: its zone \"lost\" cannot be used");
    assert_int_equal(got.source.blueprint.zones.count, 1);
    assert_int_equal(got.source.blueprint.links.count, 1);
    assert_int_equal(got.source.blueprint.links.items[0].from.zone, 0);
}

static double cost_of(const char *name)
{
    for (size_t i = 0; i < got.source.blueprint.links.count; i++)
        if (strcmp(got.source.blueprint.links.items[i].name, name) == 0)
            return got.source.blueprint.links.items[i].cost;
    return -1;
}

static void made_names_do_not_depend_on_row_order(void **folder)
{
    static const char *const rows[] = {",room,0,0,hall,0,0,7\n", ",room,0.0,-0,hall,0,0,3\n",
                                       "\"portal:room:0,0>hall:0,0#2\",hall,0,0,room,0,0,9\n"};
    for (size_t first = 0; first < 3; first++) {
        char text[256];
        (void)snprintf(text, sizeof text, "name," ENDS ",cost\n%s%s%s", rows[first], rows[(first + 1) % 3],
                       rows[(first + 2) % 3]);
        import_table(*folder, "links.csv", text, false);
        assert_true(cost_of("portal:room:0,0>hall:0,0") == 3);
        assert_true(cost_of("portal:room:0,0>hall:0,0#2") == 9);
        assert_true(cost_of("portal:room:0,0>hall:0,0#3") == 7);
    }
}

static void survives_any_slip_in_a_table(void **folder)
{
    static const char clean[] = "name," ENDS ",data\na,room,1,2,hall,4,0,\"x,y\"\n,hall,0,0,room,5,2,z\n";
    static const char slips[] = "\",\n\r; \xFF#9";
    size_t refused = 0;
    for (size_t i = 0; i < (sizeof clean - 1) * (sizeof slips - 1); i += 2) {
        char text[sizeof clean];
        memcpy(text, clean, sizeof clean);
        text[i / (sizeof slips - 1)] = slips[i % (sizeof slips - 1)];
        import_table(*folder, "links.csv", text, false);
        assert_int_equal(got.status, strstr(got.told.text, "E links.csv") ? WF_BAD_SOURCE : WF_OK);
        assert_true(got.source.blueprint.links.count == 2 || got.told.lines > 0);
        refused += got.status != WF_OK;
    }
    assert_true(refused > 100);
}

int main(void)
{
    (void)setlocale(LC_ALL, ""); /* the results must be the same in any */
    const struct CMUnitTest tests[] = {
        wf_test_in_folder(reads_every_column),
        wf_test_in_folder(reads_tables_as_people_save_them),
        wf_test_in_folder(spaces_after_every_comma_are_not_data),
        wf_test_in_folder(lists_every_bad_row_by_its_true_line),
        wf_test_in_folder(a_bad_cell_gets_one_error_or_loses_its_row),
        wf_test_in_folder(a_bad_table_stops_even_a_lenient_build),
        wf_test_in_folder(warns_of_what_it_ignores),
        wf_test_in_folder(a_bad_zone_is_not_blamed_on_its_links),
        wf_test_in_folder(made_names_do_not_depend_on_row_order),
        wf_test_in_folder(survives_any_slip_in_a_table),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    wf_source_free(&got.source);
    return failed;
}
