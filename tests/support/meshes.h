/* Seeded random navmeshes for tests. Whatever goes wrong fails the running test. */
#ifndef WF_TESTS_MESHES_H
#define WF_TESTS_MESHES_H

#include "navmesh/mesh.h"

/* A field of jittered cells, each about 1 across, from (0, 0) to (columns, rows). */
typedef struct wf_test_mesh_def {
    uint64_t seed;
    uint32_t columns, rows;
    double holes;      /* the share of cells left out; from about 0.2 there are islands and lone-vertex touches */
    double hills;      /* the ground's height is from 0 to this, which is at most 1 under a second storey */
    uint32_t terrains; /* area ids are below this; 0 means 1 */
    bool storey;       /* a deck at height 3 over the middle, with a ramp at each end; needs 10 columns and 3 rows */
    bool square;       /* no jitter, so many corners lie in line */
    bool merged;       /* larger convex polygons with a relief, as wf_mesh_mend gives; else triangles and quads */
} wf_test_mesh_def;

/* A sound mesh of at least one face. The caller frees it. */
wf_mesh wf_test_mesh(const wf_test_mesh_def *def);

/* From 0 up to 1. */
double wf_test_mesh_random(uint64_t *seed);

/* A random point inside a random face, in ground axes, at the height of the fan of that face's corners. */
wf_point wf_test_mesh_point(const wf_mesh *mesh, uint64_t *seed, uint32_t *face);

/* By a look at every face: the one that holds a point in ground axes and is nearest to it in height, or WF_NONE.
 * `height` is the relief's there. */
uint32_t wf_test_mesh_face_at(const wf_mesh *mesh, wf_point at, double *height);

/* Each face's island, counted from 0. The caller frees it. */
uint32_t *wf_test_mesh_islands(const wf_mesh *mesh, uint32_t *count);

/* Fails unless the mesh is all that navmesh/mesh.h promises. */
void wf_test_assert_sound(const wf_mesh *mesh);

#endif
