/* A navmesh as plain data. Here x and y are the ground axes, in the order that the user's file has them, and z is
 * height, whichever axis the file calls up. Zeroed structs are empty and ready. */
#ifndef WF_NAVMESH_MESH_H
#define WF_NAVMESH_MESH_H

#include "core/ground.h"

#define WF_MESH_MAX_FACES 8000000U
#define WF_MESH_MAX_CORNERS 1024U /* of one face */
#define WF_TERRAIN_IDS 256

/* Face f has the vertices corners[first[f]] up to corners[first[f + 1]]. Its side i runs from corner i to the next. */
typedef struct wf_faces {
    wf_points vertices;
    wf_ids first; /* one more than there are faces, unless there are none */
    wf_ids corners;
    wf_bytes terrains; /* each face's area id */
} wf_faces;

/* The true height of the ground, as triangles that cover each face. A face with none is a fan of its own corners. */
typedef struct wf_relief {
    wf_points vertices;
    wf_ids first;     /* face f has the triangles first[f] up to first[f + 1]; empty if no face has any */
    wf_ids triangles; /* three vertices each */
} wf_relief;

/* A sound mesh. Its faces are convex, have some area, and run anticlockwise (from x to y); a corner may be straight.
 * Neighbours share a whole side, with the same two vertices. The faces round a vertex form one fan, so floors that
 * only touch at a point have a vertex each. */
typedef struct wf_mesh {
    wf_faces faces;
    wf_ids across; /* for each corner, the face beyond the side that begins there; WF_NONE at a wall */
    wf_relief relief;
} wf_mesh;

static inline uint32_t wf_face_count(const wf_faces *faces)
{
    return (uint32_t)faces->terrains.count;
}

static inline void wf_faces_free(wf_faces *faces)
{
    wf_array_free(&faces->vertices);
    wf_array_free(&faces->first);
    wf_array_free(&faces->corners);
    wf_array_free(&faces->terrains);
}

static inline void wf_relief_free(wf_relief *relief)
{
    wf_array_free(&relief->vertices);
    wf_array_free(&relief->first);
    wf_array_free(&relief->triangles);
}

static inline void wf_mesh_free(wf_mesh *mesh)
{
    wf_faces_free(&mesh->faces);
    wf_array_free(&mesh->across);
    wf_relief_free(&mesh->relief);
}

#endif
