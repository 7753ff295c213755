/* Detour's navmesh sets, against Detour's own library. */
#include "tests/data/checks.h"

#include "data/import/detour.h"
#include "navmesh/navmesh.h"
#include "tests/support/detour_library.h"
#include "tests/support/dice.h"
#include "tests/support/meshes.h"

#include <dirent.h>
#include <math.h>

#define SAMPLES "../shared/files/detour"

/* Offsets in a set with 32-bit references. */
enum { FIRST_TILE = 48, POLYGON_COUNT = FIRST_TILE + 24, VERTEX_COUNT = FIRST_TILE + 28, VERTICES = FIRST_TILE + 100 };

static wf_bytes bake(uint64_t seed, int tiles, wf_test_set_format format)
{
    wf_bytes set = {0};
    set.items = wf_test_bake_set(seed, tiles, format, &set.count);
    return set;
}

static wf_detour_set read_sound(wf_bytes bytes)
{
    wf_detour_set set;
    wf_error error;
    assert_true(wf_detour_recognise(bytes.items, bytes.count));
    if (wf_detour_read(bytes.items, bytes.count, &set, &error) != WF_OK)
        fail_msg("%s", error.message);
    wf_test_assert_sound(&set.mesh);
    return set;
}

static uint32_t face_at(const wf_mesh *mesh, wf_point at)
{
    double height;
    uint32_t face = wf_test_mesh_face_at(mesh, at, &height);
    if (face == WF_NONE || fabs(height - at.z) > 0.01)
        fail_msg("the floor at (%g, %g) is at %g, not %g", at.x, at.y, height, at.z);
    return face;
}

/* From island to island, by the connections. */
static bool *find_reach(const wf_detour_set *set, const uint32_t *islands, size_t count)
{
    bool *reaches = wf_allocate(bool, count *count);
    assert_non_null(reaches);
    for (size_t i = 0; i < count; i++)
        reaches[i * count + i] = true;
    for (size_t i = 0; i < set->connections.count; i++) {
        const wf_off_mesh *link = &set->connections.items[i];
        size_t from = islands[face_at(&set->mesh, link->from)], to = islands[face_at(&set->mesh, link->to)];
        reaches[from * count + to] = true;
        reaches[to * count + from] |= link->both_ways;
    }
    for (size_t by = 0; by < count; by++)
        for (size_t from = 0; from < count; from++)
            for (size_t to = 0; to < count; to++)
                reaches[from * count + to] |= reaches[from * count + by] && reaches[by * count + to];
    return reaches;
}

typedef struct tally {
    size_t both_ways, one_way, no_way; /* pairs of polygons */
    size_t unwalkable, unattached;
} tally;

static void assert_agrees_with_detour(wf_bytes bytes, const char *name, tally *seen)
{
    wf_detour_set set = read_sound(bytes);
    wf_test_survey survey = wf_test_survey_set(bytes.items, bytes.count);
    assert_true(survey.count + set.report.slivers >= set.report.faces_given && survey.count <= set.report.faces_given);
    uint32_t count, *islands = wf_test_mesh_islands(&set.mesh, &count), *homes = wf_allocate(uint32_t, survey.count);
    assert_int_equal(count, set.report.islands);
    assert_non_null(homes);
    for (size_t i = 0; i < survey.count; i++) {
        const float *at = survey.probes[i].at;
        uint32_t face = face_at(&set.mesh, (wf_point){at[0], at[2], at[1]});
        assert_int_equal(set.mesh.faces.terrains.items[face], survey.probes[i].area);
        homes[i] = islands[face];
    }
    bool *reaches = find_reach(&set, islands, count);
    for (size_t from = 0; from < survey.count; from++)
        for (size_t to = 0; to < survey.count; to++) {
            bool there = survey.reaches[from * survey.count + to], back = survey.reaches[to * survey.count + from];
            if (reaches[homes[from] * count + homes[to]] != there)
                fail_msg("%s: Detour finds %s way from polygon %zu to %zu", name, there ? "a" : "no", from, to);
            ++*(there && back ? &seen->both_ways : there ? &seen->one_way : &seen->no_way);
        }
    seen->unwalkable += set.unwalkable;
    seen->unattached += set.unattached;
    free(reaches);
    free(homes);
    free(islands);
    free(survey.probes);
    free(survey.reaches);
    wf_detour_set_free(&set);
}

static void test_baked_sets_agree_with_detour(void **state)
{
    (void)state;
    tally seen = {0};
    for (uint64_t seed = 0; seed < 40; seed++) {
        char name[32];
        snprintf(name, sizeof name, "seed %d", (int)seed);
        wf_bytes bytes = bake(seed, 4, seed % 2 ? WF_TEST_SET_64 : WF_TEST_SET_32);
        assert_agrees_with_detour(bytes, name, &seen);
        free(bytes.items);
    }
    assert_true(seen.both_ways && seen.one_way && seen.no_way && seen.unwalkable && seen.unattached);
}

/* In this set, the only way to one floor runs along a polygon whose three corners are in line. */
static void test_a_way_along_a_polygon_of_no_width_is_kept(void **state)
{
    (void)state;
    wf_bytes bytes = bake(98, 4, WF_TEST_SET_32);
    assert_agrees_with_detour(bytes, "the set", &(tally){0});
    free(bytes.items);
}

static void test_real_sets_agree_with_detour(void **state)
{
    (void)state;
    const char *chosen = getenv("WAYFARE_DETOUR_SAMPLES"), *folder = chosen ? chosen : SAMPLES;
    DIR *listing = opendir(folder);
    if (!listing) {
        skip();
        return;
    }
    tally seen = {0};
    for (const struct dirent *entry; (entry = readdir(listing));) {
        if (!strstr(entry->d_name, ".bin"))
            continue;
        wf_bytes bytes = wf_test_read(folder, entry->d_name);
        assert_agrees_with_detour(bytes, entry->d_name, &seen);
        wf_array_free(&bytes);
    }
    closedir(listing);
    assert_true(seen.both_ways > 0);
}

static void test_every_format_gives_the_same_set(void **state)
{
    (void)state;
    wf_bytes bytes = bake(1, 3, WF_TEST_SET_32);
    wf_detour_set first = read_sound(bytes);
    free(bytes.items);
    assert_int_equal(first.tiles, 9);
    assert_true(fabs(first.baked_radius - 0.3) < 1e-6 && first.connections.count > 0);
    for (int format = WF_TEST_SET_64; format < WF_TEST_SET_FORMATS; format++) {
        bytes = bake(1, 3, (wf_test_set_format)format);
        wf_detour_set set = read_sound(bytes);
        assert_memory_equal(&set.report, &first.report, sizeof set.report);
        assert_int_equal(set.mesh.relief.vertices.count, first.mesh.relief.vertices.count);
        assert_memory_equal(set.mesh.relief.vertices.items, first.mesh.relief.vertices.items,
                            set.mesh.relief.vertices.count * sizeof(wf_point));
        assert_int_equal(set.connections.count, first.connections.count);
        for (size_t i = 0; i < set.connections.count; i++) {
            assert_true(wf_same_point(set.connections.items[i].to, first.connections.items[i].to));
            assert_int_equal(set.connections.items[i].area, 9);
            assert_in_range(set.connections.items[i].user_id, 1000, 1008);
        }
        wf_detour_set_free(&set);
        free(bytes.items);
    }
    wf_detour_set_free(&first);
}

static uint32_t word_at(wf_bytes bytes, size_t at)
{
    uint32_t word;
    memcpy(&word, bytes.items + at, sizeof word);
    return word;
}

static void assert_refused(const uint8_t *bytes, size_t size, const char *cause)
{
    wf_detour_set set;
    wf_error error;
    assert_int_equal(wf_detour_read(bytes, size, &set, &error), WF_BAD_SOURCE);
    assert_contains(error.message, cause);
    assert_null(set.mesh.faces.vertices.items);
}

static void test_damage_is_named(void **state)
{
    (void)state;
    wf_bytes bytes = bake(2, 2, WF_TEST_SET_32);
    size_t polygon = VERTICES + 12 * word_at(bytes, VERTEX_COUNT), second = FIRST_TILE + word_at(bytes, 44) + 8;
    size_t detail = polygon + 32 * word_at(bytes, POLYGON_COUNT) + 12 * word_at(bytes, VERTEX_COUNT + 4);
    const struct {
        size_t at;
        uint32_t word;
        const char *cause;
    } cases[] = {
        {0, 0x12345678, "not a Detour navmesh set"},
        {0, 0x54534554, "tile cache"},
        {4, 0x8802, "version, at offset 4, is 0x8802"},
        {8, 0, "no tiles"},
        {8, 3, "more bytes follow"},
        {8, UINT32_MAX, "with 4 of its 4294967295 tiles"},
        {44, 99, "too few for a tile's header"},
        {FIRST_TILE, 0, "tile 1, at offset 40: it does not begin with a Detour tile's magic number"},
        {second, 0, "tile 2, at offset"},
        {second + 8, 0, "tile 1 is also at (0, 0)"},
        {FIRST_TILE + 4, 6, "its version is 6"},
        {POLYGON_COUNT, UINT32_MAX, "the counts in its header need"},
        {VERTICES, 0x7FC00000, "the number at offset 148 is NaN"},
        {polygon + 4, 0xFFF0, "polygon 0 has the vertex index 65520, out of range"},
        {polygon + 16, 0x7000, "polygon 0 has the neighbour 28671, out of range"},
        {polygon + 28, 0x00020001, "polygon 0 is degenerate"},
        {polygon + 28, 0xC0030001, "unknown type"},
        {detail + 4, 1U << 30, "the detail mesh of polygon 0 is out of range"},
    };
    for (size_t i = 0; i < WF_COUNT_OF(cases); i++) {
        uint32_t kept = word_at(bytes, cases[i].at);
        memcpy(bytes.items + cases[i].at, &cases[i].word, sizeof kept);
        assert_refused(bytes.items, bytes.count, cases[i].cause);
        memcpy(bytes.items + cases[i].at, &kept, sizeof kept);
    }
    memcpy(bytes.items + polygon + 28, &(uint16_t){1}, 2);
    memcpy(bytes.items + polygon + 16, &(uint16_t){1}, 2);
    assert_refused(bytes.items, bytes.count, "polygon 0 has the neighbour 0, but they share no edge");
    free(bytes.items);
}

static void test_every_truncation_is_named(void **state)
{
    (void)state;
    wf_bytes bytes = bake(3, 2, WF_TEST_SET_64);
    while (--bytes.count > 0) {
        uint8_t *exact = malloc(bytes.count); /* so that the sanitizer sees a read past the end */
        assert_non_null(exact);
        memcpy(exact, bytes.items, bytes.count);
        assert_refused(exact, bytes.count, "truncated");
        free(exact);
    }
    free(bytes.items);
}

static void mutate(uint8_t *bytes, size_t size, wf_dice *dice)
{
    size_t at = (size_t)wf_roll(dice, 0, (int)size - 1), word = at / 4 * 4;
    if (wf_chance(dice, 40))
        bytes[at] ^= (uint8_t)(1 << wf_roll(dice, 0, 7));
    else if (wf_chance(dice, 50))
        bytes[at] = (uint8_t)(wf_chance(dice, 50) ? wf_roll(dice, 0, 255) : wf_roll(dice, -1, 2));
    else
        memmove(bytes + word, bytes + 4 * (size_t)wf_roll(dice, 0, (int)size / 4 - 1), 4);
}

static void test_mutated_sets_are_refused_or_sound(void **state)
{
    (void)state;
    int accepted = 0, refused = 0;
    for (uint64_t seed = 0; seed < 8; seed++) {
        wf_bytes bytes = bake(seed, 2, (wf_test_set_format)(seed % WF_TEST_SET_FORMATS));
        uint8_t *copy = malloc(bytes.count);
        assert_non_null(copy);
        wf_dice dice = {seed, 0};
        for (int round = 0; round < 500; round++) {
            memcpy(copy, bytes.items, bytes.count);
            for (int changes = wf_roll(&dice, 1, 6); changes > 0; changes--)
                mutate(copy, bytes.count, &dice);
            wf_detour_set set;
            wf_error error = {""};
            if (wf_detour_read(copy, bytes.count, &set, &error) != WF_OK) {
                assert_true(error.message[0] != '\0');
                refused++;
                continue;
            }
            wf_test_assert_sound(&set.mesh);
            wf_ground *ground;
            assert_int_equal(wf_navmesh_create(&(wf_navmesh_def){.mesh = &set.mesh, .up = 1}, &ground), WF_OK);
            wf_ground_destroy(ground);
            wf_detour_set_free(&set);
            accepted++;
        }
        free(copy);
        free(bytes.items);
    }
    assert_true(accepted > 100 && refused > 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_baked_sets_agree_with_detour),
        cmocka_unit_test(test_a_way_along_a_polygon_of_no_width_is_kept),
        cmocka_unit_test(test_real_sets_agree_with_detour),
        cmocka_unit_test(test_every_format_gives_the_same_set),
        cmocka_unit_test(test_damage_is_named),
        cmocka_unit_test(test_every_truncation_is_named),
        cmocka_unit_test(test_mutated_sets_are_refused_or_sound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
