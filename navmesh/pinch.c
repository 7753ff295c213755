#include "navmesh/pinch.h"

#include "navmesh/sides.h"

enum { MOST_FACES = 64, MOST_WALLS = 64 };
static const double SNUG = 0.99; /* a gap must be narrower than this share of the disc */

typedef struct surroundings {
    uint32_t faces[MOST_FACES], walls[MOST_WALLS];
    uint32_t face_count, wall_count;
} surroundings;

static void include_face(surroundings *near, uint32_t face)
{
    for (uint32_t i = 0; i < near->face_count; i++)
        if (near->faces[i] == face)
            return;
    if (near->face_count < MOST_FACES)
        near->faces[near->face_count++] = face;
}

/* From face to face, so that no other storey's walls count. */
static void gather_walls(const wf_navmesh *mesh, wf_xy centre, double reach, surroundings *near)
{
    for (uint32_t i = 0; i < near->face_count; i++) {
        const wf_face *face = &mesh->faces[near->faces[i]];
        for (uint32_t side = face->first; side < face->first + face->count; side++) {
            if (wf_xy_distance(wf_side_nearest(mesh, side, centre), centre) > reach)
                continue;
            if (mesh->corners[side].twin != WF_NONE)
                include_face(near, mesh->corners[mesh->corners[side].twin].face);
            else if (near->wall_count < MOST_WALLS)
                near->walls[near->wall_count++] = side;
        }
    }
}

/* Where the ray's last step crosses the shortest line from a corner to a wall, if that is shorter than `width`. */
static double neck_crossing(const wf_navmesh *mesh, const wf_ray *ray, wf_xy corner, uint32_t wall, double width)
{
    const wf_xy neck = wf_xy_minus(wf_side_nearest(mesh, wall, corner), corner),
                offset = wf_xy_minus(corner, ray->from);
    const double slant = wf_xy_cross(ray->heading, neck);
    if (slant == 0 || wf_xy_dot(neck, neck) >= width * width)
        return INFINITY;
    const double distance = wf_xy_cross(offset, neck) / slant, share = wf_xy_cross(offset, ray->heading) / slant;
    return share >= 0 && share <= 1 && distance >= ray->begin - mesh->slack && distance <= ray->end + mesh->slack
               ? distance
               : INFINITY;
}

double wf_ray_pinch(const wf_navmesh *mesh, const wf_ray *ray, double radius, uint64_t *work)
{
    surroundings near;
    near.faces[0] = ray->face;
    near.face_count = 1;
    near.wall_count = 0;
    gather_walls(mesh, wf_ray_point(ray, (ray->begin + ray->end) / 2), (ray->end - ray->begin) / 2 + 2 * radius, &near);
    *work += near.face_count + near.wall_count * near.wall_count / 4;
    double first = INFINITY;
    for (uint32_t i = 0; i < near.wall_count; i++) {
        const wf_corner *own = &mesh->corners[near.walls[i]];
        for (uint32_t k = 0; k < near.wall_count; k++)
            if (k != i)
                first = fmin(first, neck_crossing(mesh, ray, own->at, near.walls[k], 2 * SNUG * radius));
    }
    return first;
}
