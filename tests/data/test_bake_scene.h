/* What the tests of baking share: a scene to draw in, with z up, and questions about what it baked to. */
#ifndef WF_TESTS_DATA_TEST_BAKE_SCENE_H
#define WF_TESTS_DATA_TEST_BAKE_SCENE_H

#include "core/sets.h"
#include "data/import/bake/bake.h"
#include "data/import/bake/patch.h"
#include "navmesh/navmesh.h"
#include "tests/data/checks.h"
#include "tests/support/dice.h"

static wf_faces scene;
static wf_bake_def def;
static wf_baked baked;

static inline int open_scene(void **state)
{
    (void)state;
    def = (wf_bake_def){.geometry = &scene, .settings = WF_BAKE_DEFAULTS, .up = 2};
    return 0;
}

static inline int close_scene(void **state)
{
    (void)state;
    wf_faces_free(&scene);
    wf_baked_free(&baked);
    return 0;
}

#define scene_test(test) cmocka_unit_test_setup_teardown(test, open_scene, close_scene)

static inline void add_face(size_t count, const wf_point *corners)
{
    assert_true(scene.first.count > 0 || wf_array_push(&scene.first, 0));
    for (size_t i = 0; i < count; i++)
        assert_true(wf_array_push(&scene.corners, (uint32_t)scene.vertices.count) &&
                    wf_array_push(&scene.vertices, corners[i]));
    assert_true(wf_array_push(&scene.first, (uint32_t)scene.corners.count) && wf_array_push(&scene.terrains, 0));
}

/* With x0 past x1, it looks down. */
static inline void add_floor(double x0, double y0, double x1, double y1, double z)
{
    add_face(4, (wf_point[]){{x0, y0, z}, {x1, y0, z}, {x1, y1, z}, {x0, y1, z}});
}

static inline void add_wall(double x0, double y0, double x1, double y1, double low, double high)
{
    add_face(4, (wf_point[]){{x0, y0, low}, {x1, y1, low}, {x1, y1, high}, {x0, y0, high}});
}

static inline void add_box(wf_point min, wf_point max)
{
    add_floor(min.x, min.y, max.x, max.y, max.z);
    add_floor(max.x, min.y, min.x, max.y, min.z);
    add_wall(min.x, min.y, max.x, min.y, min.z, max.z);
    add_wall(max.x, min.y, max.x, max.y, min.z, max.z);
    add_wall(max.x, max.y, min.x, max.y, min.z, max.z);
    add_wall(min.x, max.y, min.x, min.y, min.z, max.z);
}

/* A ground can be made only of a sound mesh. */
static inline void bake(void)
{
    wf_error error;
    wf_baked_free(&baked);
    if (wf_bake(&def, &baked, &error) != WF_OK)
        fail_msg("%s", error.message);
    wf_ground *ground = NULL;
    assert_int_equal(wf_navmesh_create(&(wf_navmesh_def){.mesh = &baked.mesh, .up = 2}, &ground), WF_OK);
    wf_ground_destroy(ground);
}

static inline void assert_refused(wf_status status, const char *words)
{
    wf_error error = {""};
    wf_baked_free(&baked);
    assert_int_equal(wf_bake(&def, &baked, &error), status);
    assert_contains(error.message, words);
    assert_int_equal(wf_face_count(&baked.mesh.faces), 0);
}

typedef struct footing {
    uint32_t face; /* WF_NONE off the floor */
    double height;
} footing;

static inline footing floor_at(double x, double y, double z)
{
    footing under = {0, 0};
    for (; under.face < wf_face_count(&baked.mesh.faces); under.face++)
        if (wf_surface_height(&baked.mesh.faces, &baked.mesh.relief, under.face, (wf_point){x, y, z}, &under.height) &&
            fabs(under.height - z) < 1)
            return under;
    return (footing){WF_NONE, 0};
}

static inline bool on_floor(double x, double y, double z)
{
    return floor_at(x, y, z).face != WF_NONE;
}

/* Both must be on the floor. */
static inline bool joined(footing a, footing b)
{
    static uint32_t leaders[4096];
    const wf_faces *faces = &baked.mesh.faces;
    assert_true(a.face != WF_NONE && b.face != WF_NONE && wf_face_count(faces) <= WF_COUNT_OF(leaders));
    for (uint32_t face = 0; face < wf_face_count(faces); face++) {
        leaders[face] = face;
        for (uint32_t i = faces->first.items[face]; i < faces->first.items[face + 1]; i++)
            if (baked.mesh.across.items[i] < face)
                wf_sets_join(leaders, face, baked.mesh.across.items[i]);
    }
    return a.face != WF_NONE && b.face != WF_NONE && wf_sets_leader(leaders, a.face) == wf_sets_leader(leaders, b.face);
}

static inline double mesh_area(void)
{
    const wf_faces *faces = &baked.mesh.faces;
    const wf_point *at = faces->vertices.items;
    const uint32_t *corners = faces->corners.items;
    double area = 0;
    for (uint32_t face = 0; face < wf_face_count(faces); face++)
        for (uint32_t first = faces->first.items[face], i = first + 2; i < faces->first.items[face + 1]; i++)
            area += wf_ground_turn(at[corners[first]], at[corners[i - 1]], at[corners[i]]) / 2;
    return area;
}

#endif
