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
    if (wf_xy_dot(aside, aside) > best->squared_distance || wf_face_is_impassable(best->mesh, face))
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

static double try_holding_face(void *context, uint32_t face)
{
    locating *best = context;
    const wf_xy wanted = {best->wanted.x, best->wanted.y};
    if (wf_face_holds(best->mesh, face, wanted))
        offer(best, face, wanted);
    return best->squared_distance;
}

bool wf_navmesh_locate(const wf_ground *ground, wf_point at, double snap, wf_spot *spot)
{
    const wf_navmesh *mesh = (const wf_navmesh *)ground;
    const double reach = snap + 4 * mesh->slack;
    locating best = {mesh, wf_to_ground_axes(at, ground->up), reach * reach, WF_NONE, {0, 0}};
    wf_box_tree_at(&mesh->tree, best.wanted, try_holding_face, &best);
    if (best.face == WF_NONE || best.squared_distance > 0)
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

/* How far along a side the next vertex of the face's relief lies, as a share after `done`; 1 if none does. */
static double next_bend(const wf_navmesh *mesh, const wf_corner *side, double done)
{
    static const double NEAR = 1e-3; /* as a share of the side */
    const wf_relief *relief = &mesh->relief;
    const wf_xy along = wf_xy_minus(mesh->corners[side->next].at, side->at);
    const double squared = wf_xy_dot(along, along);
    double next = 1;
    for (size_t i = 3 * (size_t)relief->first.items[side->face]; i < 3 * (size_t)relief->first.items[side->face + 1];
         i++) {
        const wf_point vertex = relief->vertices.items[relief->triangles.items[i]];
        const wf_xy offset = wf_xy_minus((wf_xy){vertex.x, vertex.y}, side->at);
        const double share = wf_xy_dot(offset, along) / squared;
        if (fabs(wf_xy_cross(along, offset)) <= NEAR * squared && share > done + NEAR && share < 1 - NEAR)
            next = fmin(next, share);
    }
    return next;
}

/* Walls get a corner wherever the ground under them bends, or an arched bridge would be drawn flat. */
static bool visit_face(void *context, uint32_t face)
{
    const visiting *work = context;
    const wf_navmesh *mesh = work->mesh;
    if (wf_face_is_impassable(mesh, face))
        return true;
    const wf_face *own = &mesh->faces[face];
    wf_point corners[WF_MESH_MAX_CORNERS];
    uint32_t count = 0, spare = WF_MESH_MAX_CORNERS - own->count;
    for (const wf_corner *side = mesh->corners + own->first, *end = side + own->count; side < end; side++) {
        corners[count++] = wf_to_user_axes(mesh->vertices[side->vertex], mesh->ground.up);
        for (double share = 0; side->twin == WF_NONE && spare && (share = next_bend(mesh, side, share)) < 1; spare--)
            corners[count++] =
                wf_face_spot(mesh, face, wf_xy_between(side->at, mesh->corners[side->next].at, share)).at;
    }
    return work->visit(work->context, corners, count);
}

void wf_navmesh_visit_floor(const wf_ground *ground, const double *rect, wf_floor_fn *visit, void *context)
{
    visiting work = {(const wf_navmesh *)ground, visit, context};
    wf_box_tree_within(&work.mesh->tree, rect, visit_face, &work);
}
