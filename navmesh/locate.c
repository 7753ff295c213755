/* Finding the floor: near a point, or within a rectangle. */
#include "navmesh/kind.h"
#include "navmesh/sides.h"

typedef struct locating {
    const wf_navmesh *mesh;
    wf_point wanted;
    double squared_distance;
    uint32_t face;
    wf_xy at;
} locating;

static void offer(locating *best, uint32_t face, wf_xy at)
{
    const wf_xy aside = wf_xy_minus(at, (wf_xy){best->wanted.x, best->wanted.y});
    if (wf_xy_dot(aside, aside) > best->squared_distance)
        return;
    const double rise = wf_face_height(best->mesh, face, at) - best->wanted.z;
    const double squared = wf_xy_dot(aside, aside) + rise * rise;
    if (squared < best->squared_distance || (squared == best->squared_distance && face < best->face))
        *best = (locating){best->mesh, best->wanted, squared, face, at};
}

/* A point moves straight up or down, or to a wall. So one above a slope is not drawn uphill. */
static double try_face(void *context, uint32_t face)
{
    locating *best = context;
    const wf_navmesh *mesh = best->mesh;
    const wf_xy wanted = {best->wanted.x, best->wanted.y};
    if (wf_face_holds(mesh, face, wanted)) {
        offer(best, face, wanted);
        return best->squared_distance;
    }
    for (uint32_t side = mesh->faces[face].first, end = side + mesh->faces[face].count; side < end; side++)
        if (mesh->corners[side].twin == WF_NONE)
            offer(best, face, wf_side_nearest(mesh, side, wanted));
    return best->squared_distance;
}

bool wf_navmesh_locate(const wf_ground *ground, wf_point at, double snap, wf_spot *spot)
{
    const wf_navmesh *mesh = (const wf_navmesh *)ground;
    const double reach = snap + 4 * mesh->slack;
    locating best = {mesh, wf_to_ground_axes(at, ground->up), reach * reach, WF_NONE, {0, 0}};
    wf_box_tree_near(&mesh->tree, best.wanted, best.squared_distance, try_face, &best);
    if (best.face == WF_NONE || (isinf(best.squared_distance) && hypot(hypot(at.x, at.y), at.z) > snap))
        return false;
    *spot = wf_face_spot(mesh, best.face, best.at);
    return true;
}

typedef struct visiting {
    const wf_navmesh *mesh;
    wf_floor_fn *visit;
    void *context;
} visiting;

static bool visit_face(void *context, uint32_t face)
{
    const visiting *work = context;
    const wf_navmesh *mesh = work->mesh;
    const wf_face *own = &mesh->faces[face];
    wf_point corners[WF_MESH_MAX_CORNERS];
    for (uint32_t i = 0; i < own->count; i++)
        corners[i] = wf_to_user_axes(mesh->vertices[mesh->corners[own->first + i].vertex], mesh->ground.up);
    return work->visit(work->context, corners, own->count);
}

void wf_navmesh_visit_floor(const wf_ground *ground, const double *rect, wf_floor_fn *visit, void *context)
{
    visiting work = {(const wf_navmesh *)ground, visit, context};
    wf_box_tree_within(&work.mesh->tree, rect, visit_face, &work);
}
