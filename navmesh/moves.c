/* Going straight, and sliding, over a navmesh. */
#include "navmesh/kind.h"
#include "navmesh/sides.h"

/* How far short of a wall a move stops. A point on the wall itself might be found again on its other side. */
static const double SKIN = 1e-3;

typedef struct mover {
    const wf_navmesh *mesh;
    wf_xy at, target;
    uint32_t face;
    uint32_t wall;    /* the last one met, or WF_NONE */
    double allowance; /* how much farther it may go */
} mover;

static wf_xy end_of(const wf_navmesh *mesh, uint32_t side)
{
    return mesh->corners[mesh->corners[side].next].at;
}

static wf_xy normal_of(const wf_navmesh *mesh, uint32_t wall)
{
    const wf_xy from = mesh->corners[wall].at, to = end_of(mesh, wall);
    const double length = wf_xy_distance(from, to);
    return (wf_xy){(from.y - to.y) / length, (to.x - from.x) / length};
}

/* Returns the wall that stopped it, or WF_NONE. */
static uint32_t go_straight(mover *m, wf_xy to)
{
    wf_ray ray = wf_ray_begin(m->face, m->at, to);
    while (ray.state == WF_RAY_GOING)
        wf_ray_step(m->mesh, &ray);
    m->at = wf_ray_point(&ray, ray.end);
    m->face = ray.face;
    m->allowance -= ray.end;
    return ray.wall;
}

static mover cast(const wf_ground *ground, const wf_move *move)
{
    const wf_navmesh *mesh = (const wf_navmesh *)ground;
    mover m = {mesh, wf_plan_view(mesh, move->from.at), wf_plan_view(mesh, move->towards), move->from.piece, WF_NONE,
               0};
    m.allowance = wf_xy_distance(m.at, m.target);
    m.wall = go_straight(&m, m.target);
    return m;
}

static wf_xy at_most(wf_xy from, wf_xy to, double length)
{
    const double whole = wf_xy_distance(from, to);
    return whole <= length ? to : wf_xy_between(from, to, length / whole);
}

/* Whether it is on a wall of its face, or at a corner, where another face's wall may end. */
static bool touches_wall(const mover *m)
{
    const wf_face *face = &m->mesh->faces[m->face];
    const double near = 4 * m->mesh->slack;
    for (uint32_t side = face->first; side < face->first + face->count; side++) {
        const wf_corner *corner = &m->mesh->corners[side];
        const wf_xy offset = wf_xy_minus(m->at, corner->at);
        if (wf_xy_dot(offset, offset) <= near * near ||
            (corner->twin == WF_NONE && wf_xy_dot(normal_of(m->mesh, side), offset) <= near))
            return true;
    }
    return false;
}

static bool is_found_again(const mover *m)
{
    wf_spot found;
    return wf_navmesh_locate(&m->mesh->ground, wf_face_spot(m->mesh, m->face, m->at).at, 0, &found) &&
           wf_faces_meet_at(m->mesh, m->face, found.piece, m->at);
}

static wf_xy middle_of(const wf_navmesh *mesh, const wf_face *face)
{
    wf_xy sum = {0, 0};
    for (uint32_t i = face->first; i < face->first + face->count; i++)
        sum = (wf_xy){sum.x + mesh->corners[i].at.x, sum.y + mesh->corners[i].at.y};
    return (wf_xy){sum.x / face->count, sum.y / face->count};
}

/* Backs off at right angles, which loses none of the way made along the wall. */
static void finish(mover *m, wf_move *move)
{
    const wf_navmesh *mesh = m->mesh;
    const double skin = fmax(SKIN, 16 * mesh->slack);
    move->blocked = m->wall != WF_NONE;
    move->normal = (wf_point){0, 0, 0};
    if (move->blocked) {
        const wf_xy normal = normal_of(mesh, m->wall);
        move->normal = wf_to_user_axes((wf_point){normal.x, normal.y, 0}, mesh->ground.up);
        go_straight(m, (wf_xy){m->at.x + skin * normal.x, m->at.y + skin * normal.y});
    }
    if (touches_wall(m) && (move->blocked || !is_found_again(m)))
        m->at = at_most(m->at, middle_of(mesh, &mesh->faces[m->face]), skin);
    move->stop = wf_face_spot(mesh, m->face, m->at);
}

void wf_navmesh_raycast(const wf_ground *ground, wf_move *move)
{
    mover m = cast(ground, move);
    finish(&m, move);
}

static uint32_t wall_after(const wf_navmesh *mesh, uint32_t wall)
{
    uint32_t corner = mesh->corners[wall].next;
    while (mesh->corners[corner].twin != WF_NONE)
        corner = wf_corner_clockwise(mesh, corner);
    return corner;
}

static uint32_t wall_before(const wf_navmesh *mesh, uint32_t wall)
{
    uint32_t corner = wall;
    while (wf_corner_anticlockwise(mesh, corner) != WF_NONE)
        corner = wf_corner_anticlockwise(mesh, corner);
    return wf_corner_before(mesh, corner);
}

/* The wall just met or, in the corner between two, the one that leads nearer to the target. */
static uint32_t wall_to_follow(const mover *m)
{
    const wf_navmesh *mesh = m->mesh;
    uint32_t other = m->wall;
    if (wf_xy_distance(m->at, mesh->corners[m->wall].at) <= 4 * mesh->slack)
        other = wall_before(mesh, m->wall);
    else if (wf_xy_distance(m->at, end_of(mesh, m->wall)) <= 4 * mesh->slack)
        other = wall_after(mesh, m->wall);
    const double own = wf_xy_distance(wf_side_nearest(mesh, m->wall, m->target), m->target);
    return wf_xy_distance(wf_side_nearest(mesh, other, m->target), m->target) < own ? other : m->wall;
}

/* To the wall's nearest point to the target. True if that is one of its ends, from where it can head on. */
static bool follow_wall(mover *m)
{
    const wf_navmesh *mesh = m->mesh;
    const uint32_t wall = wall_to_follow(m);
    const wf_xy nearest = wf_side_nearest(mesh, wall, m->target);
    const double length = wf_xy_distance(m->at, nearest);
    if (length <= mesh->slack || m->allowance <= 0)
        return false;
    m->wall = wall;
    m->face = mesh->corners[wall].face;
    m->at = at_most(m->at, nearest, m->allowance);
    m->allowance -= length;
    return m->allowance > 0 &&
           (wf_xy_distance(nearest, mesh->corners[wall].at) == 0 || wf_xy_distance(nearest, end_of(mesh, wall)) == 0);
}

void wf_navmesh_slide(const wf_ground *ground, wf_move *move)
{
    mover m = cast(ground, move);
    /* Each turn ends at a vertex nearer than the last, so the count only guards against rounding. */
    for (uint32_t turns = 0; m.wall != WF_NONE && turns < m.mesh->vertex_count && follow_wall(&m); turns++) {
        const uint32_t wall = go_straight(&m, at_most(m.at, m.target, m.allowance));
        if (wall == WF_NONE)
            break;
        m.wall = wall;
    }
    finish(&m, move);
}
