/* Finding the floor: near a point, or within a rectangle. */
#include "navmesh/exact/carve.h"
#include "navmesh/exact/shapes.h"
#include "navmesh/kind.h"
#include "navmesh/sides.h"
#include "navmesh/touch.h"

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

/* What barriers leave of one face at a time. */
typedef struct remains {
    wf_barring barring;
    double margin;
    wf_carving carving;
} remains;

static bool carve_barrier(void *carving, const wf_shape *shape)
{
    return wf_carve(carving, shape);
}

/* Returns whether the face has lost anything. */
static bool find_remains(remains *left, uint32_t face)
{
    const wf_navmesh *mesh = left->barring.mesh;
    wf_carving *carving = &left->carving;
    if (carving->failed) {
        carving->pieces.count = 0;
        return true;
    }
    wf_carving_reset(carving, mesh, mesh->slack);
    wf_carving_begin(carving, mesh, face);
    wf_visit_barred(&left->barring, face, left->margin, carve_barrier, carving);
    return carving->pieces.count != 1 || carving->pieces.items[0].first != 0;
}

typedef struct escaping {
    locating best;
    remains left;
} escaping;

static double try_remains(void *context, uint32_t face)
{
    escaping *work = context;
    if (!find_remains(&work->left, face))
        return try_face(&work->best, face);
    const wf_carving *carving = &work->left.carving;
    const wf_xy wanted = {work->best.wanted.x, work->best.wanted.y};
    for (size_t piece = 0; piece < carving->pieces.count; piece++) {
        const wf_rim *rims = carving->rims.items + carving->pieces.items[piece].first;
        bool inside = true;
        for (uint32_t i = 0, count = carving->pieces.items[piece].count, before = count - 1; i < count; before = i++) {
            inside &= !wf_is_left_by(rims[i].at, rims[before].at, wanted, 0);
            offer(&work->best, face, wf_nearest_between(rims[before].at, rims[i].at, wanted));
        }
        if (inside)
            offer(&work->best, face, wanted);
    }
    return work->best.squared_distance;
}

/* A point just outside a round part, the nearest way out from `at`, so that its polygon gets a side there. */
static wf_xy way_out(const wf_barrier *barrier, wf_point at)
{
    const wf_point core = wf_barrier_nearest(barrier, at);
    const double gap = wf_point_distance(core, at);
    return wf_xy_between((wf_xy){core.x, core.y}, (wf_xy){at.x, at.y}, gap > 0 ? 1.5 * barrier->reach / gap : 0);
}

bool wf_navmesh_locate_among(const wf_ground *ground, wf_barriers barriers, wf_point at, double snap, wf_spot *spot)
{
    const wf_navmesh *mesh = (const wf_navmesh *)ground;
    if (!wf_navmesh_locate(ground, at, snap, spot))
        return false;
    const wf_point wanted = wf_to_ground_axes(at, ground->up), found = wf_to_ground_axes(spot->at, ground->up);
    const wf_barrier *holder = barriers.items;
    while (holder < barriers.items + barriers.count && !wf_barrier_holds(holder, found))
        holder++;
    if (holder == barriers.items + barriers.count)
        return true;
    /* A position on a barrier's very edge moves off it, even with no snap. */
    const double skin = wf_navmesh_skin(mesh), reach = snap + 2 * skin;
    wf_few_barriers room;
    const wf_barriers near = wf_barriers_near(barriers, wanted, wanted, reach + skin, &room);
    const wf_xy out = way_out(holder, wanted);
    escaping work = {
        {mesh, wanted, reach * reach, WF_NONE, {0, 0}},
        {.barring = {.mesh = mesh, .barriers = near.items, .count = near.count, .ends = {out, out}}, .margin = skin}};
    wf_box_tree_near(&mesh->tree, wanted, work.best.squared_distance, try_remains, &work);
    const bool escaped = work.best.face != WF_NONE && !work.left.carving.failed;
    if (escaped)
        *spot = wf_face_spot(mesh, work.best.face, work.best.at);
    wf_carving_free(&work.left.carving);
    return escaped;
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

typedef struct touring {
    visiting whole;
    remains left;
    wf_points corners;
} touring;

static bool visit_remains(void *context, uint32_t face)
{
    touring *work = context;
    const wf_navmesh *mesh = work->whole.mesh;
    wf_carving *carving = &work->left.carving;
    if (wf_face_is_impassable(mesh, face) || !find_remains(&work->left, face))
        return visit_face(&work->whole, face);
    carving->failed |= !wf_array_reserve(&work->corners, carving->rims.count);
    for (size_t i = 0; i < carving->pieces.count && !carving->failed; i++) {
        const wf_piece piece = carving->pieces.items[i];
        for (uint32_t k = 0; k < piece.count; k++)
            work->corners.items[k] = wf_face_spot(mesh, face, carving->rims.items[piece.first + k].at).at;
        if (!work->whole.visit(work->whole.context, work->corners.items, piece.count))
            return false;
    }
    return !carving->failed;
}

wf_status wf_navmesh_visit_floor_among(const wf_ground *ground, wf_barriers barriers, const double *rect,
                                       wf_floor_fn *visit, void *context)
{
    const wf_navmesh *mesh = (const wf_navmesh *)ground;
    touring work = {.whole = {mesh, visit, context},
                    .left = {.barring = {.mesh = mesh, .barriers = barriers.items, .count = barriers.count},
                             .margin = 4 * mesh->slack}};
    wf_box_tree_within(&mesh->tree, rect, visit_remains, &work);
    const bool failed = work.left.carving.failed;
    wf_carving_free(&work.left.carving);
    wf_array_free(&work.corners);
    return failed ? WF_NO_MEMORY : WF_OK;
}
