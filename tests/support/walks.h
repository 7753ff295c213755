/* Asks a navmesh for walks, and judges them by plain geometry. Here z is up. */
#ifndef WF_TESTS_WALKS_H
#define WF_TESTS_WALKS_H

#include "navmesh/mesh.h"

#define wf_assert_near(value, wanted, tolerance) assert_true(fabs((value) - (wanted)) <= (tolerance))

typedef struct wf_field {
    wf_mesh mesh;
    wf_ground *ground;
    wf_ground_scratch scratch;
    wf_points points; /* of the last walk */
    wf_walk walk;
} wf_field;

/* Takes over the mesh. `weights` may be NULL. */
wf_field wf_field_of(wf_mesh mesh, const double *weights, double baked_radius);
void wf_field_free(wf_field *field);

/* Mends level rectangles, each as least x, least y, most x, most y and terrain, into a mesh. */
wf_mesh wf_mesh_of_rooms(const double (*rooms)[5], size_t count);

/* Searches between the floors nearest to two points. */
wf_status wf_field_walk(wf_field *field, wf_point from, wf_point to, wf_walker walker);

/* Whether a straight line, seen from above, leads from face to face over shared sides. */
bool wf_plain_sees(const wf_mesh *mesh, uint32_t from_face, wf_point from, uint32_t to_face, wf_point to);

/* Fails unless the last walk is on the floor and has the ends asked for. Gives its length from above. */
double wf_field_check_walk(const wf_field *field);

/* From a segment to the nearest wall, among those that have an end within `storey` of its height. */
double wf_plain_clearance(const wf_mesh *mesh, wf_point a, wf_point b, double storey);

/* The effort of a square of a raster for each unit of length; infinite where it is closed. */
typedef double wf_square_fn(const void *context, wf_point centre, uint32_t face);

#define WF_RASTER_STEP 0.05

/* Fine squares over a mesh of one storey, from (-1, -1) to `size` + 1 each way. */
typedef struct wf_raster {
    uint32_t side;
    double *weights;
} wf_raster;

wf_raster wf_raster_of(const wf_mesh *mesh, double size, wf_square_fn *weigh, const void *context);

/* The centre of a random open square; false if it finds none. */
bool wf_raster_pick(const wf_raster *raster, uint64_t *seed, wf_point *centre);

/* By Dijkstra's search in eight directions; infinite if there is no way. */
double wf_raster_effort(const wf_raster *raster, wf_point from, wf_point to);

#endif
