/* The text formats of meshes, and the stored one, each by itself. */
#include <math.h>

#include "core/hash.h"
#include "data/import/mesh/soup.h"
#include "data/store/packing.h"
#include "tables/decimal.h"
#include "tables/mesh.h"
#include "tests/data/checks.h"

#define SQUARE "v 0 0 0\nv 2.5 0 0\nv 2.5 1 -3\nv 0 1 -3\n"
#define JSON_SQUARE "\"vertices\": [0,0,0, 2.5,0,0, 2.5,1,-3, 0,1,-3]"

static wf_soup soup;
static wf_map_problem problem;

static wf_status read_text(const char *text, bool json)
{
    wf_names terrains = {0};
    wf_bytes file = {0};
    assert_true(wf_names_add(&terrains, "deep water", 9) && wf_names_add(&terrains, "mud", 4));
    assert_true(wf_bytes_append(&file, text, strlen(text)));
    wf_soup_free(&soup);
    problem = (wf_map_problem){0};
    wf_status status =
        json ? wf_read_json_mesh(&file, &soup, &problem) : wf_read_obj(&file, &terrains, &soup, &problem);
    wf_array_free(&file);
    wf_names_free(&terrains);
    return status;
}

static void assert_is_the_square(const char *text, bool json)
{
    if (read_text(text, json) != WF_OK || problem.what.message[0])
        fail_msg("%s\nin:\n%s", problem.what.message, text);
    const uint32_t corners[] = {0, 1, 2, 0, 2, 3};
    const wf_point vertices[] = {{0, 0, 0}, {2.5, 0, 0}, {2.5, 1, -3}, {0, 1, -3}};
    assert_int_equal(wf_face_count(&soup.faces), 2);
    assert_int_equal(soup.faces.vertices.count, 4);
    assert_memory_equal(soup.faces.corners.items, corners, sizeof corners);
    assert_memory_equal(soup.faces.vertices.items, vertices, sizeof vertices);
}

static void assert_refused(const char *text, bool json, const char *expected)
{
    char told[sizeof problem + 32];
    assert_int_equal(read_text(text, json), WF_BAD_SOURCE);
    (void)snprintf(told, sizeof told, "%u:%u %s", problem.line, problem.column, problem.what.message);
    assert_contains(told, expected);
}

static void every_spelling_of_an_obj_reads_alike(void **state)
{
    (void)state;
    static const char *const texts[] = {
        SQUARE "f 1 2 3\nf 1 3 4",
        SQUARE "vt 0 0\nvn 0 1 0\ns off\nmtllib a.mtl\nl 1 2\nf 1/1 2/1 3/1\nf 1//1 3/1/1 4//\n",
        SQUARE "f -4 -3 -2\nf -4/-1 -2/-1 -1/-1\n",
        "f 1 2 3\nf 1 3 4\n" SQUARE,
        SQUARE "f 1 2 \\\n 3\nf 1\\\n3 4 # the second\n",
        "\xEF\xBB\xBF# made here\r\n\r\nv  -0 0 0\r\n\tv\t25E-1 0 0 1\r\nv +2.50 1. -3 .5 .5 .5\rv 0 1 -3 \r\nf 1 2 "
        "3\r\nf 1 3 4\r\n",
        "v 0 0 0\nv 2,5 0 0\nv 2,500 1 -3,000\nv 0 1 -3\nf 1 2 3\nf 1 3 4\n",
    };
    for (size_t i = 0; i < WF_COUNT_OF(texts); i++)
        assert_is_the_square(texts[i], false);
}

static void groups_and_materials_give_areas(void **state)
{
    (void)state;
#define FACE "\nf 1 2 3 4\n"
    assert_int_equal(read_text(SQUARE FACE "g area_3" FACE "usemtl mud" FACE "usemtl stone" FACE "g floor Area7" FACE
                                           "o deep water" FACE "g area 255" FACE "o area51b" FACE,
                               false),
                     WF_OK);
    const uint8_t areas[] = {0, 3, 4, 3, 7, 9, 255, 0};
    assert_int_equal(soup.faces.terrains.count, sizeof areas);
    assert_memory_equal(soup.faces.terrains.items, areas, sizeof areas);
}

static void a_bad_obj_is_refused_by_line_and_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {SQUARE "f 1 2 3\nf 1 3 5\n", "6:0 vertex 5 is out of range: the file has 4"},
        {SQUARE "f 1 2 -5\n", "5:7 vertex \"-5\" is out of range"},
        {SQUARE "f 1 2 18446744073709551617\n", "5:7 vertex \"18446744073709551617\" is out of range"},
        {SQUARE "f 0 1 2\n", "5:3 there is no vertex 0"},
        {SQUARE "f 1 2", "5:0 a face needs at least 3 corners, and this one has 2"},
        {SQUARE "f 1 2 \\", "5:0 a face needs at least 3 corners"},
        {SQUARE "f 1 2 3.5\n", "5:7 \"3.5\" is not a vertex's number"},
        {SQUARE "g area_256\n", "5:0 \"area_256\" names area 256"},
        {SQUARE, "0:0 the file has 4 vertices and no faces"},
        {"v 0 NaN 0\n", "1:5 \"NaN\" is not a finite number"},
        {"v 0 0 -inf\n", "1:7 \"-inf\" is not a finite number"},
        {"v 0 0 1.#INF\n", "1:7 \"1.#INF\" is not a finite number"},
        {"v 0 0 1e999\n", "1:7 \"1e999\" is out of range"},
        {"\nv 0 0\n", "2:6 a vertex needs 3 coordinates"},
        {"v 1, 2, 3\n", "1:3 \"1,\" is not a finite number; put spaces alone"},
        {"v1 2 3\n", "1:1 \"v1\" must have a space"},
        {"v 1,5 0 0\nv 0 0.5 0\n", "1:3 \"1,5\" has a comma, but \"0.5\" on line 2"},
        {"v 1,250 0 0\nv 0 0 0\nv 0 0 -12,000\nf 1 2 3\n", "1:3 the comma in \"1,250\" may mark decimals or thousands"},
    };
    for (size_t i = 0; i < WF_COUNT_OF(cases); i++)
        assert_refused(cases[i][0], false, cases[i][1]);
    assert_int_equal(read_text(SQUARE "surf 0 1\nf 1 2 3\n", false), WF_OK);
    assert_int_equal(problem.line, 5);
    assert_contains(problem.what.message, "\"surf\"");
}

static void a_face_has_a_limit_of_corners(void **state)
{
    (void)state;
    char text[4096] = SQUARE "f";
    size_t used = strlen(text);
    for (unsigned i = 0; i <= WF_MESH_MAX_CORNERS; i++)
        used += (size_t)snprintf(text + used, sizeof text - used, " 1");
    assert_int_equal(read_text(text, false), WF_TOO_LARGE);
    assert_contains(problem.what.message, "at most 1024 corners");
}

static void every_spelling_of_json_reads_alike(void **state)
{
    (void)state;
    static const char *const texts[] = {
        "{" JSON_SQUARE ", \"indices\": [0,1,2, 0,2,3]}",
        "\xEF\xBB\xBF {\"Vertices\": [[-0.0,0,0], [2.5,0,0], [2.5,1,-3], [0,1,-3]], \"triangles\": [[0,1,2], "
        "[0,2,3.0]]}",
        "{\"blockVertices\": [], \"blockVertices\": [], \"blockTriangles\": [], \"pathTriangles\": [0,1,2, 0,2,3], "
        "\"pathVertices\": ["
        "{\"x\":0,\"y\":0,\"z\":0}, {\"X\":2.5,\"Y\":0,\"Z\":0}, {\"z\":-3,\"y\":1,\"x\":2.5}, "
        "{\"x\":0,\"y\":1,\"z\":-3}]}",
        "{" JSON_SQUARE ", \"indices\": [0,1,2, 0,2,3], \"areas\": [0, 31]}",
    };
    for (size_t i = 0; i < WF_COUNT_OF(texts); i++)
        assert_is_the_square(texts[i], true);
    assert_int_equal(soup.faces.terrains.items[1], 31);
}

static void bad_json_is_refused_by_element_and_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"{" JSON_SQUARE ", \"indices\": [0,1,2, 0,2,4]}", "the face at indices[3]: 4 is out of range"},
        {"{" JSON_SQUARE ", \"indices\": [0,1,-1]}", "the face at indices[0]: -1 is out of range"},
        {"{" JSON_SQUARE ", \"indices\": [0,1,1.5]}", "indices[0]: a vertex's index must be a whole number"},
        {"{" JSON_SQUARE ", \"indices\": [[0,1,2], [0,1]]}", "indices[1]: a face needs at least 3 corners"},
        {"{" JSON_SQUARE ", \"indices\": [0,1,2,3]}", "\"indices\" has 4 numbers"},
        {"{" JSON_SQUARE ", \"indices\": []}", "\"indices\" is empty"},
        {"{" JSON_SQUARE ", \"indices\": 3}", "\"indices\" must be a list"},
        {"{" JSON_SQUARE ", \"indices\": [0,1,2], \"areas\": [0,0]}", "\"areas\" has 2 items"},
        {"{" JSON_SQUARE ", \"indices\": [0,1,2], \"areas\": [256]}", "areas[0]: 256 is out of range"},
        {"{" JSON_SQUARE "}", "\"indices\" is missing"},
        {"{\"vertices\": [[0,0,0], {\"x\":1,\"y\":2}], \"indices\": [0]}",
         "vertices[1]: a vertex's z must be a number"},
        {"{\"vertices\": [0,\"NaN\",0], \"indices\": [0]}", "vertices[1]: a vertex's y must be a number"},
        {"{\"vertices\":\n[NaN]}", "2:4 the JSON is broken"},
        {"{\"vertices\": [0,", "1:16 the JSON is broken"},
        {"{" JSON_SQUARE ", \"indices\": [0,1,2], \"indices\": [0,2,3]}", "\"indices\" is given more than once"},
        {"{\"tilewidth\": 16}", "it may be a tileset"},
    };
    for (size_t i = 0; i < WF_COUNT_OF(cases); i++)
        assert_refused(cases[i][0], true, cases[i][1]);
}

static void decimals_agree_with_the_c_library(void **state)
{
    (void)state;
    for (uint64_t i = 0; i < 20000; i++) {
        const uint64_t bits = wf_hash_add(1, i);
        char text[64];
        (void)snprintf(text, sizeof text, "%.*g", (int)(bits % 19) + 1,
                       ldexp((double)(bits >> 11) - 0x1p52, (int)(bits / 32 % 160) - 130));
        double value = 0;
        assert_true(wf_decimal_parse(text, strlen(text), '.', &value));
        assert_true(value == strtod(text, NULL));
    }
    static const char *const wrong[] = {"", "-", ".", "1e", "1e+", "0x1", "1.2.3", "+-1", "1 ", "e5"};
    for (size_t i = 0; i < WF_COUNT_OF(wrong); i++)
        assert_false(wf_decimal_parse(wrong[i], strlen(wrong[i]), '.', &(double){0}));
}

#define LEND(...)                                                                                                      \
    {                                                                                                                  \
        __VA_ARGS__, WF_COUNT_OF(__VA_ARGS__), 0                                                                       \
    }

static wf_map stored_square(void)
{
    wf_point vertices[] = {{0.1, 0, 1e-300}, {2, 0, 0}, {2, 1.0 / 3, 0}, {0.1, 1, 0}};
    uint32_t first[] = {0, 3, 6}, corners[] = {0, 1, 2, 0, 2, 3}, across[] = {WF_NONE, WF_NONE, 1, 0, WF_NONE, WF_NONE};
    uint32_t relief_first[] = {0, 0, 1}, triangles[] = {0, 2, 3};
    uint8_t terrains[] = {0, 200};
    const wf_mesh mesh = {{LEND(vertices), LEND(first), LEND(corners), LEND(terrains)},
                          LEND(across),
                          {LEND(vertices), LEND(relief_first), LEND(triangles)}};
    wf_map map = {0};
    assert_int_equal(wf_mesh_encode(&mesh, 1, &map, NULL), WF_OK);
    return map;
}

static void a_stored_mesh_comes_back_exactly(void **state)
{
    (void)state;
    wf_map map = stored_square(), again = {0};
    wf_mesh mesh = {0};
    uint32_t up = 0;
    assert_int_equal(map.bytes.count, 24 + 4 * 24 + 2 * 4 + 2 * 6 * 4 + 4 * 24 + 2 * 4 + 3 * 4 + 2);
    assert_int_equal(wf_mesh_decode(&map.bytes, &mesh, &up, NULL), WF_OK);
    assert_true(mesh.faces.vertices.items[2].y == 1.0 / 3 && mesh.relief.vertices.items[0].z == 1e-300);
    assert_int_equal(mesh.faces.terrains.items[1], 200);
    assert_int_equal(wf_mesh_encode(&mesh, up, &again, NULL), WF_OK);
    assert_string_equal(wf_map_digest(&again).text, wf_map_digest(&map).text);
    wf_mesh_free(&mesh);
    wf_array_free(&map.bytes);
    wf_array_free(&again.bytes);
}

static wf_status make_ground(const wf_map *map)
{
    wf_ground *ground = NULL;
    wf_status status = wf_map_make_ground(map, &(wf_ground_plan){0}, &(wf_terrains){0}, &ground, NULL);
    wf_ground_destroy(ground);
    return status;
}

static void a_damaged_stored_mesh_is_refused_or_still_sound(void **state)
{
    (void)state;
    wf_map map = stored_square();
    const size_t size = map.bytes.count;
    for (map.bytes.count = 0; map.bytes.count < size; map.bytes.count++)
        assert_int_equal(make_ground(&map), WF_BAD_WORLD);
    assert_int_equal(make_ground(&map), WF_OK);
    size_t refused = 0;
    for (size_t bit = 0; bit < 8 * size; bit++) {
        map.bytes.items[bit / 8] ^= (uint8_t)(1U << bit % 8);
        wf_status status = make_ground(&map);
        assert_true(status == WF_OK || status == WF_BAD_WORLD);
        refused += status == WF_BAD_WORLD;
        map.bytes.items[bit / 8] ^= (uint8_t)(1U << bit % 8);
    }
    assert_true(refused > 8 * 24 + 32 * 12); /* the header's bits, and those of the corners and neighbours */
    wf_array_free(&map.bytes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_spelling_of_an_obj_reads_alike),
        cmocka_unit_test(groups_and_materials_give_areas),
        cmocka_unit_test(a_bad_obj_is_refused_by_line_and_cause),
        cmocka_unit_test(a_face_has_a_limit_of_corners),
        cmocka_unit_test(every_spelling_of_json_reads_alike),
        cmocka_unit_test(bad_json_is_refused_by_element_and_cause),
        cmocka_unit_test(decimals_agree_with_the_c_library),
        cmocka_unit_test(a_stored_mesh_comes_back_exactly),
        cmocka_unit_test(a_damaged_stored_mesh_is_refused_or_still_sound),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    wf_soup_free(&soup);
    return failures;
}
