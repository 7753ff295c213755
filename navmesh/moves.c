/* Going straight, and sliding, over a navmesh. */
#include "navmesh/kind.h"
#include "navmesh/sides.h"
#include "navmesh/touch.h"

/* Round a curve a slide takes straight steps, each this share of its radius. */
static const double CURVE_STEP = 0.125;
enum { MOST_TURNS_A_BARRIER = 128, MOST_IDLE_TURNS = 3 };

typedef struct mover {
    const wf_navmesh *mesh;
    wf_xy at, target;
    uint32_t face;
    uint32_t wall;        /* the last thing met is this, unless it is WF_NONE */
    wf_touch touch;       /* or else this, if it has a barrier */
    double allowance;     /* how much farther it may go */
    wf_barriers barriers; /* those near the move */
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

static bool is_blocked(const mover *m)
{
    return m->wall != WF_NONE || m->touch.barrier;
}

/* Notes a barrier as the last thing met, and gives a point of the ray just short of it. */
static wf_xy short_of(mover *m, const wf_ray *ray, wf_touch touch)
{
    m->wall = WF_NONE;
    m->touch = touch;
    return wf_ray_point(ray, fmax(touch.distance - wf_navmesh_skin(m->mesh), 0));
}

/* Returns whether something stopped it. */
static bool go_straight(mover *m, wf_xy to)
{
    wf_ray ray = wf_ray_begin(m->face, m->at, to);
    bool touched = false;
    while (ray.state == WF_RAY_GOING) {
        wf_ray_step(m->mesh, &ray);
        if (touched || m->barriers.count == 0)
            continue;
        const wf_touch touch = wf_ray_touch(m->mesh, &ray, m->barriers);
        touched = touch.barrier;
        if (touched) /* the stop may lie in an earlier face */
            ray = wf_ray_begin(m->face, m->at, short_of(m, &ray, touch));
    }
    m->at = wf_ray_point(&ray, ray.end);
    m->face = ray.face;
    m->allowance -= ray.end;
    if (ray.wall != WF_NONE) {
        m->wall = ray.wall;
        m->touch.barrier = NULL;
    }
    return touched || ray.wall != WF_NONE;
}

/* A slide may stray from the line by as much as it is long. */
static mover cast(const wf_ground *ground, const wf_move *move, bool sliding, wf_few_barriers *room)
{
    const wf_navmesh *mesh = (const wf_navmesh *)ground;
    mover m = {.mesh = mesh,
               .at = wf_plan_view(mesh, move->from.at),
               .target = wf_plan_view(mesh, move->towards),
               .face = move->from.piece,
               .wall = WF_NONE};
    m.allowance = wf_xy_distance(m.at, m.target);
    if (move->barriers.count)
        m.barriers =
            wf_barriers_near(move->barriers, (wf_point){m.at.x, m.at.y, 0}, (wf_point){m.target.x, m.target.y, 0},
                             4 * wf_navmesh_skin(mesh) + (sliding ? m.allowance : 0), room);
    go_straight(&m, m.target);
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

/* At right angles, which loses none of the way made along the wall. */
static void back_off(mover *m, wf_xy normal)
{
    const double skin = wf_navmesh_skin(m->mesh);
    go_straight(m, (wf_xy){m->at.x + skin * normal.x, m->at.y + skin * normal.y});
}

static void finish(mover *m, wf_move *move)
{
    const wf_navmesh *mesh = m->mesh;
    move->blocked = is_blocked(m);
    move->normal = (wf_point){0, 0, 0};
    if (move->blocked) {
        const wf_xy normal = m->touch.barrier ? m->touch.normal : normal_of(mesh, m->wall);
        move->normal = wf_to_user_axes((wf_point){normal.x, normal.y, 0}, mesh->ground.up);
        back_off(m, normal);
    }
    if (touches_wall(m) && (move->blocked || !is_found_again(m))) {
        const wf_xy inner = at_most(m->at, middle_of(mesh, &mesh->faces[m->face]), wf_navmesh_skin(mesh));
        if (!m->barriers.count ||
            !wf_barriers_hold(m->barriers, (wf_point){inner.x, inner.y, wf_face_height(mesh, m->face, inner)}))
            m->at = inner;
    }
    move->stop = wf_face_spot(mesh, m->face, m->at);
}

void wf_navmesh_raycast(const wf_ground *ground, wf_move *move)
{
    wf_few_barriers room;
    mover m = cast(ground, move, false, &room);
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

typedef enum outcome { ENDED, HEADS_ON, MET_ANOTHER } outcome;

/* Within its face. Returns whether a barrier stopped it. */
static bool meets_barrier_on_wall(mover *m, wf_xy to)
{
    wf_ray ray = wf_ray_begin(m->face, m->at, to);
    ray.face = m->face;
    ray.end = ray.length;
    const wf_touch touch = wf_ray_touch(m->mesh, &ray, m->barriers);
    if (touch.barrier) {
        m->at = short_of(m, &ray, touch);
        m->allowance -= touch.distance;
    }
    return touch.barrier;
}

/* To the wall's nearest point to the target. It heads on if that is one of its ends. */
static outcome follow_wall(mover *m)
{
    const wf_navmesh *mesh = m->mesh;
    const uint32_t wall = wall_to_follow(m);
    const wf_xy nearest = wf_side_nearest(mesh, wall, m->target);
    const double length = wf_xy_distance(m->at, nearest);
    if (length <= mesh->slack)
        return ENDED;
    m->wall = wall;
    m->face = mesh->corners[wall].face;
    const wf_xy to = at_most(m->at, nearest, m->allowance);
    if (m->barriers.count && meets_barrier_on_wall(m, to))
        return MET_ANOTHER;
    m->at = to;
    m->allowance -= length;
    return wf_xy_distance(nearest, mesh->corners[wall].at) == 0 || wf_xy_distance(nearest, end_of(mesh, wall)) == 0
               ? HEADS_ON
               : ENDED;
}

/* Along the tangent, until it is abreast of the target or the barrier falls away. */
static outcome follow_barrier(mover *m)
{
    const wf_touch touch = m->touch;
    back_off(m, touch.normal);
    m->wall = WF_NONE;
    m->touch = touch;
    const double ahead = wf_xy_cross(touch.normal, wf_xy_minus(m->target, m->at)), sign = ahead < 0 ? -1 : 1;
    const wf_xy way = {-sign * touch.normal.y, sign * touch.normal.x};
    const wf_point abreast = {m->at.x + fabs(ahead) * way.x, m->at.y + fabs(ahead) * way.y, 0};
    const wf_point last = wf_barrier_nearest(touch.barrier, abreast);
    const double beside = fmax(wf_xy_dot(way, wf_xy_minus((wf_xy){last.x, last.y}, m->at)), 0);
    const double length = beside + CURVE_STEP * touch.barrier->reach + 2 * wf_navmesh_skin(m->mesh);
    return go_straight(m, at_most(m->at, (wf_xy){abreast.x, abreast.y}, fmax(fmin(length, m->allowance), 0)))
               ? MET_ANOTHER
               : HEADS_ON;
}

void wf_navmesh_slide(const wf_ground *ground, wf_move *move)
{
    wf_few_barriers room;
    mover m = cast(ground, move, true, &room);
    /* Along walls each turn ends at a vertex nearer than the last, so the count only guards against rounding. In a
     * nook that a barrier makes, turns stop gaining. */
    size_t turns = m.mesh->vertex_count + MOST_TURNS_A_BARRIER * m.barriers.count;
    for (int idle = 0; is_blocked(&m) && m.allowance > 0 && idle < MOST_IDLE_TURNS && turns > 0; turns--) {
        const double before = wf_xy_distance(m.at, m.target);
        const bool at_barrier = m.touch.barrier;
        const outcome next = at_barrier ? follow_barrier(&m) : follow_wall(&m);
        if (next == ENDED || m.allowance <= 0 ||
            (next == HEADS_ON && !go_straight(&m, at_most(m.at, m.target, m.allowance))))
            break;
        idle = wf_xy_distance(m.at, m.target) < before - wf_navmesh_skin(m.mesh) ? 0 : idle + at_barrier;
    }
    finish(&m, move);
}
