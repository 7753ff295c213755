/* Follows a straight line from face to face. Each vertex is judged once as left of the line, right of it or on it,
 * and alike by every face that has it, so rounding cannot lose the line between two faces. */
#include "navmesh/surface.h"

/* Whether the point is to the right of the side, by more than the slack. */
static bool is_beyond(const wf_navmesh *mesh, const wf_corner *side, wf_xy at)
{
    const wf_xy along = wf_xy_minus(mesh->corners[side->next].at, side->at);
    const double left = wf_xy_cross(along, wf_xy_minus(at, side->at));
    return left < 0 && left * left > mesh->slack * mesh->slack * wf_xy_dot(along, along);
}

bool wf_face_holds(const wf_navmesh *mesh, uint32_t face, wf_xy at)
{
    const wf_corner *corner = mesh->corners + mesh->faces[face].first;
    for (const wf_corner *end = corner + mesh->faces[face].count; corner < end; corner++)
        if (is_beyond(mesh, corner, at))
            return false;
    return true;
}

bool wf_faces_meet_at(const wf_navmesh *mesh, uint32_t a, uint32_t b, wf_xy at)
{
    if (a == b)
        return true;
    const wf_corner *own = mesh->corners + mesh->faces[a].first, *other = mesh->corners + mesh->faces[b].first;
    for (uint32_t i = 0; i < mesh->faces[a].count; i++) {
        if (own[i].twin != WF_NONE && mesh->corners[own[i].twin].face == b)
            return true;
        if (wf_xy_distance(own[i].at, at) > 4 * mesh->slack)
            continue;
        for (uint32_t j = 0; j < mesh->faces[b].count; j++)
            if (other[j].vertex == own[i].vertex)
                return true;
    }
    return false;
}

static inline double leftness(const wf_ray *ray, const wf_corner *corner)
{
    return wf_xy_cross(ray->heading, wf_xy_minus(corner->at, ray->from));
}

static inline double progress(const wf_ray *ray, const wf_corner *corner)
{
    return wf_xy_dot(ray->heading, wf_xy_minus(corner->at, ray->from));
}

static void arrive(wf_ray *ray)
{
    ray->end = ray->length;
    ray->state = WF_RAY_ARRIVED;
}

static void block(wf_ray *ray, uint32_t wall)
{
    ray->wall = wall;
    ray->state = WF_RAY_BLOCKED;
}

static void advance(wf_ray *ray, double distance)
{
    ray->end = distance < ray->begin ? ray->begin : distance > ray->length ? ray->length : distance;
}

static void leave_by_side(const wf_navmesh *mesh, wf_ray *ray, uint32_t side)
{
    const wf_corner *right = &mesh->corners[side], *left = &mesh->corners[right->next];
    if (!is_beyond(mesh, right, ray->to)) {
        arrive(ray);
        return;
    }
    const double share = leftness(ray, right) / (leftness(ray, right) - leftness(ray, left));
    advance(ray, progress(ray, right) + share * (progress(ray, left) - progress(ray, right)));
    ray->exit = side;
    ray->by_vertex = false;
    if (right->twin == WF_NONE)
        block(ray, side);
    else
        ray->next_face = mesh->corners[right->twin].face;
}

/* Whether the line goes on from this corner into its face, or along one of its two sides. */
static bool opens_ahead(const wf_navmesh *mesh, const wf_ray *ray, uint32_t corner)
{
    const wf_corner *own = &mesh->corners[corner], *after = &mesh->corners[own->next],
                    *before = &mesh->corners[wf_corner_before(mesh, corner)];
    const double right = leftness(ray, after), left = leftness(ray, before);
    return (right < -mesh->slack && left > mesh->slack) ||
           (fabs(right) <= mesh->slack && progress(ray, after) > progress(ray, own)) ||
           (fabs(left) <= mesh->slack && progress(ray, before) > progress(ray, own));
}

/* Whether going on from this corner means running along a wall, on the side of it that the ray would rather not. */
static bool is_wrong_side(const wf_navmesh *mesh, const wf_ray *ray, uint32_t corner)
{
    const uint32_t wall = ray->keep_left ? wf_corner_before(mesh, corner) : corner;
    const wf_corner *far = &mesh->corners[ray->keep_left ? wall : mesh->corners[wall].next];
    return mesh->corners[wall].twin == WF_NONE && fabs(leftness(ray, far)) <= mesh->slack &&
           progress(ray, far) > progress(ray, &mesh->corners[corner]);
}

/* How squarely the line runs into a wall. */
static double wall_facing(const wf_navmesh *mesh, const wf_ray *ray, uint32_t wall)
{
    const wf_xy from = mesh->corners[wall].at, to = mesh->corners[mesh->corners[wall].next].at;
    return wf_xy_cross(ray->heading, wf_xy_minus(to, from)) / wf_xy_distance(from, to);
}

static void turn_round_vertex(const wf_navmesh *mesh, wf_ray *ray, uint32_t corner)
{
    uint32_t walls[2] = {WF_NONE, WF_NONE};
    bool open = false;
    for (int turn = 0; turn < 2; turn++) {
        const bool clockwise = ray->keep_left == (turn == 0);
        uint32_t at = corner, last;
        do {
            if (opens_ahead(mesh, ray, at)) {
                ray->next_face = mesh->corners[at].face;
                open = true;
                if (!is_wrong_side(mesh, ray, at))
                    return;
            }
            last = at;
            at = clockwise ? wf_corner_clockwise(mesh, at) : wf_corner_anticlockwise(mesh, at);
        } while (at != WF_NONE && at != corner);
        walls[turn] = clockwise ? last : wf_corner_before(mesh, last);
    }
    if (!open)
        block(ray, walls[wall_facing(mesh, ray, walls[1]) > wall_facing(mesh, ray, walls[0])]);
}

static void leave_by_vertex(const wf_navmesh *mesh, wf_ray *ray, uint32_t corner)
{
    const wf_corner *own = &mesh->corners[corner];
    if (mesh->least_weight < mesh->most_weight) {
        const uint32_t sides[2] = {corner, wf_corner_before(mesh, corner)}, ends[2] = {own->next, sides[1]};
        for (int i = 0; i < 2; i++) {
            const wf_corner *end = &mesh->corners[ends[i]];
            const uint32_t twin = mesh->corners[sides[i]].twin;
            if (twin != WF_NONE && fabs(leftness(ray, end)) <= mesh->slack && progress(ray, end) < progress(ray, own))
                ray->weight = fmin(ray->weight, wf_face_weight(mesh, mesh->corners[twin].face));
        }
    }
    if (progress(ray, own) >= ray->length - mesh->slack) {
        arrive(ray);
        return;
    }
    advance(ray, progress(ray, own));
    ray->exit = corner;
    ray->by_vertex = true;
    turn_round_vertex(mesh, ray, corner);
}

/* Of the corners on the line, the one that the ray starts at or the first one ahead; failing that the last one behind,
 * or the nearest to the line. */
static uint32_t corner_on_line(const wf_navmesh *mesh, const wf_ray *ray)
{
    const wf_face *face = &mesh->faces[ray->face];
    uint32_t best = face->first;
    double best_off = INFINITY, best_ahead = 0;
    for (uint32_t i = face->first; i < face->first + face->count; i++) {
        const double aside = fabs(leftness(ray, &mesh->corners[i])), off = aside > mesh->slack ? aside : 0;
        const double ahead = progress(ray, &mesh->corners[i]) - ray->begin;
        if (ray->steps == 1 && off == 0 && fabs(ahead) <= mesh->slack)
            return i;
        const bool sooner = best_ahead > 0 ? ahead > 0 && ahead < best_ahead : ahead > best_ahead;
        if (off < best_off || (off == best_off && sooner)) {
            best = i;
            best_off = off;
            best_ahead = ahead;
        }
    }
    return best;
}

void wf_ray_step(const wf_navmesh *mesh, wf_ray *ray)
{
    const wf_face *face = &mesh->faces[ray->next_face];
    ray->face = ray->next_face;
    ray->begin = ray->end;
    ray->weight = mesh->weights[face->terrain];
    if (ray->length <= mesh->slack) {
        arrive(ray);
        return;
    }
    /* No line takes this many steps, but an endless loop must be impossible. */
    if (ray->steps++ > 2 * (size_t)mesh->corner_count) {
        block(ray, face->first);
        return;
    }
    uint32_t side = face->first + face->count - 1;
    double before = leftness(ray, &mesh->corners[side]);
    for (uint32_t i = face->first; i < face->first + face->count; side = i++) {
        const double here = leftness(ray, &mesh->corners[i]);
        if (before < -mesh->slack && here > mesh->slack) {
            leave_by_side(mesh, ray, side);
            return;
        }
        before = here;
    }
    leave_by_vertex(mesh, ray, corner_on_line(mesh, ray));
}

static double effort_keeping(const wf_navmesh *mesh, const wf_bend *from, const wf_bend *to, bool left)
{
    wf_ray ray = wf_ray_begin(from->face, from->at, to->at);
    double effort = 0, height = wf_face_height(mesh, from->face, from->at);
    for (ray.keep_left = left; ray.state == WF_RAY_GOING;) {
        wf_ray_step(mesh, &ray);
        const double run = ray.end - ray.begin;
        const double rise = mesh->level ? 0 : wf_face_height(mesh, ray.face, wf_ray_point(&ray, ray.end)) - height;
        effort += ray.weight * (mesh->level ? run : sqrt(run * run + rise * rise));
        height += rise;
    }
    return wf_ray_reached(mesh, &ray, to->face) ? effort : INFINITY;
}

double wf_straight_effort(const wf_navmesh *mesh, const wf_bend *from, const wf_bend *to)
{
    return effort_keeping(mesh, from, to, false);
}

double wf_stretch_effort(const wf_navmesh *mesh, const wf_bend *from, const wf_bend *to)
{
    if (wf_navmesh_is_plain(mesh))
        return wf_xy_distance(from->at, to->at) * mesh->least_weight;
    const double effort = effort_keeping(mesh, from, to, false);
    return isinf(effort) ? effort_keeping(mesh, from, to, true) : effort;
}
