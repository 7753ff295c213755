/* Shortest walks against a visibility graph, and weighted ones against a raster. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "tests/support/meshes.h"
#include "tests/support/walks.h"

#include "navmesh/navmesh.h"

enum { MOST_NODES = 512 };

static const wf_walker exact = {.exact = true};

/* Dijkstra's search over every vertex of the mesh, and then the two ends. */
static double true_length(const wf_mesh *mesh, const wf_spot *from, const wf_spot *to)
{
    const size_t count = mesh->faces.vertices.count + 2;
    wf_spot nodes[MOST_NODES];
    double lengths[MOST_NODES];
    bool done[MOST_NODES] = {false};
    assert_true(count <= MOST_NODES);
    for (size_t i = 0; i < MOST_NODES; i++) {
        nodes[i] = i == count - 1 ? *to : *from;
        lengths[i] = i == count - 2 ? 0 : INFINITY;
    }
    for (uint32_t face = 0; face < wf_face_count(&mesh->faces); face++)
        for (uint32_t i = mesh->faces.first.items[face]; i < mesh->faces.first.items[face + 1]; i++)
            nodes[mesh->faces.corners.items[i]] =
                (wf_spot){mesh->faces.vertices.items[mesh->faces.corners.items[i]], face, 0};
    for (;;) {
        size_t next = count - 1;
        for (size_t i = 0; i < count; i++)
            next = !done[i] && lengths[i] < lengths[next] ? i : next;
        if (next == count - 1)
            return lengths[next];
        done[next] = true;
        const wf_spot *here = &nodes[next];
        for (size_t i = 0; i < count; i++) {
            const double length = lengths[next] + hypot(nodes[i].at.x - here->at.x, nodes[i].at.y - here->at.y);
            if (length < lengths[i] && wf_plain_sees(mesh, here->piece, here->at, nodes[i].piece, nodes[i].at))
                lengths[i] = length;
        }
    }
}

/* Inside a face, at a vertex, or half way along a side. */
static wf_point awkward_point(const wf_mesh *mesh, uint64_t *seed)
{
    uint32_t face;
    const wf_point inside = wf_test_mesh_point(mesh, seed, &face);
    const uint32_t *corners = mesh->faces.corners.items + mesh->faces.first.items[face];
    const wf_point a = mesh->faces.vertices.items[corners[0]], b = mesh->faces.vertices.items[corners[1]];
    const double kind = wf_test_mesh_random(seed);
    return kind < 0.3 ? inside : kind < 0.7 ? a : (wf_point){(a.x + b.x) / 2, (a.y + b.y) / 2, (a.z + b.z) / 2};
}

static void the_length_is_the_visibility_graphs(void **state)
{
    (void)state;
    int found = 0, refused = 0;
    for (uint64_t seed = 0; seed < 48; seed++) {
        const wf_test_mesh_def def = {
            seed, 11, 7, 0.1 + 0.1 * (double)(seed % 3), seed & 8 ? 0.8 : 0, 1, seed & 1, seed & 2, seed & 4};
        wf_field field = wf_field_of(wf_test_mesh(&def), NULL, 0);
        uint64_t chance = seed;
        for (int i = 0; i < 12; i++) {
            const wf_point from = awkward_point(&field.mesh, &chance), to = awkward_point(&field.mesh, &chance);
            const wf_status status = wf_field_walk(&field, from, to, exact);
            const double length = true_length(&field.mesh, &field.walk.from, &field.walk.to);
            assert_int_equal(status, isfinite(length) ? WF_OK : WF_NO_ROUTE);
            assert_true(status != WF_OK || fabs(wf_field_check_walk(&field) - length) < 1e-7);
            found += status == WF_OK;
            refused += status != WF_OK;
        }
        wf_field_free(&field);
    }
    assert_true(found > 300 && refused > 10);
}

static void a_lone_vertex_is_no_way_through(void **state)
{
    (void)state;
    const double rooms[][5] = {{0, 0, 1, 1}, {1, 1, 2, 2}, {0, -1, 3, 0}, {2, 0, 3, 2}};
    wf_field field = wf_field_of(wf_mesh_of_rooms(rooms, WF_COUNT_OF(rooms)), NULL, 0);
    assert_int_equal(wf_field_walk(&field, (wf_point){0.5, 0.5, 0}, (wf_point){1.5, 1.5, 0}, exact), WF_OK);
    wf_assert_near(field.walk.length, 2 + sqrt(2), 1e-6);
    wf_field_free(&field);
}

static void exact_is_refused_unless_it_can_be_proved(void **state)
{
    (void)state;
    const double rooms[][5] = {{0, 0, 20, 4, 1}, {0, 4, 20, 8, 0}, {30, 0, 34, 4, 1}};
    double weights[WF_TERRAIN_IDS];
    for (int id = 0; id < WF_TERRAIN_IDS; id++)
        weights[id] = id + 1;
    wf_field field = wf_field_of(wf_mesh_of_rooms(rooms, WF_COUNT_OF(rooms)), weights, 0);
    assert_int_equal(wf_field_walk(&field, (wf_point){1, 5, 0}, (wf_point){19, 7, 0}, exact), WF_OK);
    assert_int_equal(wf_field_walk(&field, (wf_point){31, 1, 0}, (wf_point){33, 1, 0}, exact), WF_OK);
    wf_assert_near(field.walk.effort, 4, 1e-6);
    assert_int_equal(wf_field_walk(&field, (wf_point){1, 2, 0}, (wf_point){19, 2, 0}, exact), WF_BAD_REQUEST);
    assert_non_null(field.walk.refusal);
    assert_int_equal(field.points.count, 0);
    /* The best walk leaves the heavy ground at 30 degrees, and follows its edge. */
    assert_int_equal(wf_field_walk(&field, (wf_point){1, 2, 0}, (wf_point){19, 2, 0}, (wf_walker){0}), WF_OK);
    wf_assert_near(field.walk.effort, 18 + 4 * sqrt(3), 1e-3);
    wf_field_free(&field);
}

static double weigh(const void *context, wf_point centre, uint32_t face)
{
    const wf_mesh *mesh = context;
    return wf_plain_clearance(mesh, centre, centre, 1) > WF_RASTER_STEP ? 1.0 + 2 * mesh->faces.terrains.items[face]
                                                                        : INFINITY;
}

static void weighted_walks_are_as_light_as_a_rasters(void **state)
{
    (void)state;
    double weights[WF_TERRAIN_IDS], total = 0, raster_total = 0;
    for (int id = 0; id < WF_TERRAIN_IDS; id++)
        weights[id] = 1 + 2 * id;
    for (uint64_t seed = 0; seed < 8; seed++) {
        const wf_test_mesh_def def = {seed, 7, 7, 0.1, 0, 3, false, seed & 1, seed & 2};
        wf_field field = wf_field_of(wf_test_mesh(&def), weights, 0);
        const wf_raster raster = wf_raster_of(&field.mesh, 7, weigh, &field.mesh);
        uint64_t chance = seed;
        wf_point from, to;
        for (int i = 0; i < 10 && wf_raster_pick(&raster, &chance, &from) && wf_raster_pick(&raster, &chance, &to);
             i++) {
            const double effort = wf_raster_effort(&raster, from, to);
            if (isinf(effort))
                continue;
            assert_int_equal(wf_field_walk(&field, from, to, (wf_walker){0}), WF_OK);
            wf_field_check_walk(&field);
            assert_true(field.walk.effort < 1.03 * effort + 0.1);
            total += field.walk.effort;
            raster_total += effort;
        }
        free(raster.weights);
        wf_field_free(&field);
    }
    assert_true(total < raster_total && total > 0.8 * raster_total);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_length_is_the_visibility_graphs),
        cmocka_unit_test(a_lone_vertex_is_no_way_through),
        cmocka_unit_test(exact_is_refused_unless_it_can_be_proved),
        cmocka_unit_test(weighted_walks_are_as_light_as_a_rasters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
