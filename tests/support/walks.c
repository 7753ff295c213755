#include "tests/support/walks.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#include "navmesh/mend/mend.h"
#include "navmesh/navmesh.h"
#include "tests/support/meshes.h"

wf_field wf_field_of(wf_mesh mesh, const double *weights, double baked_radius)
{
    wf_field field = {.mesh = mesh};
    assert_int_equal(wf_navmesh_create(&(wf_navmesh_def){&mesh, 2, baked_radius, weights}, &field.ground), WF_OK);
    return field;
}

void wf_field_free(wf_field *field)
{
    wf_mesh_free(&field->mesh);
    wf_ground_destroy(field->ground);
    wf_ground_scratch_free(&field->scratch);
    wf_array_free(&field->points);
}

wf_mesh wf_mesh_of_rooms(const double (*rooms)[5], size_t count)
{
    wf_faces faces = {0};
    assert_true(wf_array_push(&faces.first, 0));
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t corner = 0; corner < 4; corner++) {
            const wf_point at = {rooms[i][corner == 1 || corner == 2 ? 2 : 0], rooms[i][corner < 2 ? 1 : 3], 0};
            assert_true(wf_array_push(&faces.vertices, at) && wf_array_push(&faces.corners, 4 * i + corner));
        }
        assert_true(wf_array_push(&faces.first, 4 * i + 4) && wf_array_push(&faces.terrains, (uint8_t)rooms[i][4]));
    }
    wf_mesh mesh;
    wf_mend_report report;
    assert_int_equal(wf_mesh_mend(&faces, NULL, &(wf_mend_options)WF_MEND_OPTIONS_INIT, &mesh, &report, NULL), WF_OK);
    wf_faces_free(&faces);
    return mesh;
}

wf_status wf_field_walk(wf_field *field, wf_point from, wf_point to, wf_walker walker)
{
    const wf_ground *ground = field->ground;
    field->points.count = 0;
    field->walk = (wf_walk){.shape = WF_PATH_TURNS, .points = &field->points, .walker = walker};
    assert_true(ground->kind->locate(ground, from, 1.5, &field->walk.from));
    assert_true(ground->kind->locate(ground, to, 1.5, &field->walk.to));
    return ground->kind->search(ground, &field->scratch, &field->walk);
}
