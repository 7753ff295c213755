/* A walker's own weights, against a mesh that is made afresh with those weights and without what is impassable. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "hierarchy/world/make.h"
#include "navmesh/mend/mend.h"
#include "navmesh/navmesh.h"
#include "tests/support/meshes.h"
#include "tests/support/walks.h"

#ifndef SEEDS
#define SEEDS 16
#endif

enum { LAVA = 3 };

static wf_mesh random_mesh(uint64_t seed)
{
    return wf_test_mesh(
        &(wf_test_mesh_def){seed, 10, 8, .holes = 0.04 * (double)(seed % 4), .terrains = 4, .square = seed % 3 == 0});
}

static wf_mesh without_lava(const wf_mesh *whole)
{
    const wf_faces *all = &whole->faces;
    wf_faces kept = {.vertices = all->vertices};
    assert_true(wf_array_push(&kept.first, 0));
    for (uint32_t face = 0; face < wf_face_count(all); face++) {
        if (all->terrains.items[face] == LAVA)
            continue;
        for (uint32_t i = all->first.items[face]; i < all->first.items[face + 1]; i++)
            assert_true(wf_array_push(&kept.corners, all->corners.items[i]));
        assert_true(wf_array_push(&kept.first, (uint32_t)kept.corners.count) && wf_array_push(&kept.terrains, 0));
    }
    wf_mesh mesh;
    wf_mend_report report;
    assert_int_equal(wf_mesh_mend(&kept, NULL, &(wf_mend_options)WF_MEND_OPTIONS_INIT, &mesh, &report, NULL), WF_OK);
    kept.vertices = (wf_points){0};
    wf_faces_free(&kept);
    return mesh;
}

static wf_point point_off_lava(const wf_mesh *mesh, uint64_t *chance)
{
    for (uint32_t face;;) {
        const wf_point at = wf_test_mesh_point(mesh, chance, &face);
        if (mesh->faces.terrains.items[face] != LAVA)
            return at;
    }
}

/* A world of one zone, indexed. It takes over the ground. */
static wf_world *world_of(wf_ground *ground)
{
    wf_blueprint blueprint = {.hash = ""};
    assert_true(wf_array_push(&blueprint.grounds, ground));
    assert_true(wf_array_push(&blueprint.zones, (wf_zone_def){.name = "field", .speed = 1, .snap = 2}));
    wf_world *world;
    assert_int_equal(wf_world_make(&blueprint, &(wf_make_options){.threads = 1}, &world, NULL), WF_OK);
    return world;
}

static wf_world *tailored_world(const wf_ground *ground, const wf_walker *walker)
{
    wf_ground *tailored;
    assert_int_equal(ground->kind->tailor(ground, walker, &tailored), WF_OK);
    assert_true(tailored->fingerprint != ground->fingerprint && tailored->free_radius == ground->free_radius);
    return world_of(tailored);
}

static double indexed_cost(wf_world *world, wf_point from, wf_point to)
{
    wf_planner *planner;
    const wf_trip *trip;
    assert_int_equal(wf_planner_create(world, &planner, NULL), WF_OK);
    const wf_status status =
        wf_route(planner, &(wf_position){"field", 3, from}, &(wf_position){"field", 3, to}, NULL, &trip, NULL);
    assert_true(status == WF_OK || status == WF_NO_ROUTE);
    const double cost = status == WF_OK ? trip->cost : INFINITY;
    wf_planner_destroy(planner);
    return cost;
}

static void weights_count_as_if_they_were_the_meshs_own(void **state)
{
    (void)state;
    const wf_reweight reweights[] = {{1, 4}, {2, 0.5}, {77, 9}, {WF_NONE, 2}};
    const wf_walker walker = {.reweights = reweights, .reweight_count = 4};
    double weights[WF_TERRAIN_IDS];
    for (int id = 0; id < WF_TERRAIN_IDS; id++)
        weights[id] = id == 1 ? 4 : id == 2 ? 0.5 : 1;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        wf_field field = wf_field_of(random_mesh(seed), NULL, 0), made = wf_field_of(random_mesh(seed), weights, 0);
        wf_world *world = tailored_world(field.ground, &walker), *made_world = world_of(made.ground);
        uint64_t chance = seed;
        for (int i = 0; i < 10; i++) {
            const wf_point from = point_off_lava(&field.mesh, &chance), to = point_off_lava(&field.mesh, &chance);
            const wf_status status = wf_field_walk(&made, from, to, (wf_walker){0});
            assert_int_equal(wf_field_walk(&field, from, to, walker), status);
            if (status != WF_OK)
                continue;
            wf_assert_near(field.walk.effort, made.walk.effort, 1e-9);
            wf_assert_near(indexed_cost(world, from, to), indexed_cost(made_world, from, to), 1e-9);
        }
        wf_world_close(world);
        wf_world_close(made_world);
        made.ground = NULL;
        wf_field_free(&field);
        wf_field_free(&made);
    }
}

static void impassable_terrain_is_as_good_as_gone(void **state)
{
    (void)state;
    const wf_reweight lava = {LAVA, INFINITY};
    int found = 0, refused = 0;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        wf_field field = wf_field_of(random_mesh(seed), NULL, 0),
                 made = wf_field_of(without_lava(&field.mesh), NULL, 0);
        wf_walker walker = {.exact = true, .reweights = &lava, .reweight_count = 1};
        wf_world *world = tailored_world(field.ground, &walker);
        uint64_t chance = seed;
        for (int i = 0; i < 12; i++) {
            const wf_point from = point_off_lava(&field.mesh, &chance), to = point_off_lava(&field.mesh, &chance);
            walker.radius = i % 4 == 0 ? 0.1 : 0;
            const wf_status status =
                wf_field_walk(&made, from, to, (wf_walker){.radius = walker.radius, .exact = true});
            assert_int_equal(wf_field_walk(&field, from, to, walker), status);
            const double least = status == WF_OK ? made.walk.length : INFINITY;
            if (status == WF_OK)
                wf_assert_near(wf_field_check_walk(&field), least, walker.radius > 0 ? 1e-3 : 1e-7);
            if (walker.radius == 0) {
                const double indexed = indexed_cost(world, from, to);
                assert_true(indexed >= least - 1e-7 && indexed <= 1.15 * least);
            }
            found += status == WF_OK;
            refused += status == WF_NO_ROUTE;
        }
        wf_world_close(world);
        wf_field_free(&field);
        wf_field_free(&made);
    }
    assert_true(found > 3 * SEEDS && refused > SEEDS);
}

static void hills_and_storeys_are_cut_too(void **state)
{
    (void)state;
    const wf_reweight reweights[] = {{LAVA, INFINITY}, {1, 2}};
    const wf_walker walker = {.reweights = reweights, .reweight_count = 2};
    int found = 0;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        const wf_test_mesh_def def = {seed, 12, 8, .hills = 0.6, .terrains = 4, .storey = true, .merged = seed % 2};
        wf_field field = wf_field_of(wf_test_mesh(&def), NULL, 0);
        wf_world *world = tailored_world(field.ground, &walker);
        uint64_t chance = seed;
        for (int i = 0; i < 10; i++) {
            const wf_point from = point_off_lava(&field.mesh, &chance), to = point_off_lava(&field.mesh, &chance);
            const wf_status status = wf_field_walk(&field, from, to, walker);
            assert_int_equal(status, indexed_cost(world, from, to) < INFINITY ? WF_OK : WF_NO_ROUTE);
            if (status == WF_OK)
                wf_field_check_walk(&field);
            found += status == WF_OK;
        }
        wf_world_close(world);
        wf_field_free(&field);
    }
    assert_true(found > 2 * SEEDS);
}

static wf_field lava_river(void)
{
    const double rooms[][5] = {{0, 0, 4, 4, LAVA}, {-4, 0, 0, 4, 0}, {4, 0, 8, 4, 0}};
    return wf_field_of(wf_mesh_of_rooms(rooms, 3), NULL, 0);
}

static void one_may_stand_on_the_brink_but_not_within(void **state)
{
    (void)state;
    wf_field field = lava_river();
    const wf_reweight lava = {LAVA, INFINITY}, all[] = {{LAVA, INFINITY}, {0, INFINITY}};
    const wf_walker walker = {.reweights = &lava, .reweight_count = 1};
    const wf_point bank = {-3, 2, 0};
    assert_int_equal(wf_field_walk(&field, bank, (wf_point){0, 2, 0}, walker), WF_OK);
    assert_int_equal(wf_field_walk(&field, (wf_point){1, 2, 0}, (wf_point){2, 2, 0}, walker), WF_NO_ROUTE);
    assert_int_equal(wf_field_walk(&field, bank, bank, (wf_walker){.reweights = all, .reweight_count = 2}),
                     WF_NO_ROUTE);
    assert_int_equal(wf_field_walk(&field, bank, (wf_point){6, 2, 0}, walker), WF_NO_ROUTE);

    wf_spots spots = {0};
    const wf_spots entries = {.items = &field.walk.from, .count = 1};
    assert_int_equal(
        field.ground->kind->approach(field.ground, &field.scratch, &walker, &entries, (wf_point){6, 3, 0}, &spots),
        WF_OK);
    assert_int_equal(spots.count, 1);
    wf_assert_near(hypot(spots.items[0].at.x, spots.items[0].at.y - 3), 0, 1e-9);
    assert_int_equal(spots.items[0].area, field.walk.from.area);
    wf_array_free(&spots);
    assert_int_equal(wf_field_walk(&field, bank, (wf_point){6, 2, 0}, (wf_walker){0}), WF_OK);
    wf_field_free(&field);
}

static void nothing_is_tailored_for_one_who_finds_it_as_it_is(void **state)
{
    (void)state;
    wf_field field = lava_river();
    const wf_reweight idle[] = {{LAVA, 1}, {9, INFINITY}};
    wf_ground *tailored = field.ground;
    const wf_walker walker = {.radius = 2, .reweights = idle, .reweight_count = 2};
    assert_int_equal(field.ground->kind->tailor(field.ground, &walker, &tailored), WF_OK);
    assert_null(tailored);
    assert_true(field.ground->kind->weight_of(field.ground, LAVA) == 1);
    assert_true(field.ground->kind->weight_of(field.ground, 9) == 0);
    wf_field_free(&field);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(weights_count_as_if_they_were_the_meshs_own),
        cmocka_unit_test(impassable_terrain_is_as_good_as_gone),
        cmocka_unit_test(hills_and_storeys_are_cut_too),
        cmocka_unit_test(one_may_stand_on_the_brink_but_not_within),
        cmocka_unit_test(nothing_is_tailored_for_one_who_finds_it_as_it_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
