/* Making corridors, and moving them across vertices. */
#include "navmesh/corridor.h"

#include "navmesh/sides.h"

void wf_corridor_begin(wf_corridor *corridor, const wf_navmesh *mesh, wf_bend start, wf_bend goal)
{
    corridor->mesh = mesh;
    corridor->start = start;
    corridor->goal = goal;
    corridor->face = start.face;
    corridor->portals.count = 0;
    corridor->out_of_memory = false;
}

void wf_corridor_cross(wf_corridor *corridor, uint32_t side, wf_xy at)
{
    const wf_corner *corners = corridor->mesh->corners;
    wf_corridor_enter(corridor, (wf_portal){at, side}, corners[side].twin, corners[corners[side].twin].face);
}

static uint32_t corner_beside(const wf_navmesh *mesh, uint32_t corner, bool clockwise)
{
    return clockwise ? wf_corner_clockwise(mesh, corner) : wf_corner_anticlockwise(mesh, corner);
}

static void go_round(wf_corridor *corridor, uint32_t corner, uint32_t face, bool clockwise)
{
    const wf_navmesh *mesh = corridor->mesh;
    for (; corridor->face != face; corner = corner_beside(mesh, corner, clockwise))
        wf_corridor_cross(corridor, clockwise ? corner : wf_corner_before(mesh, corner), mesh->corners[corner].at);
}

/* The summed weights of the faces on the way, or infinity if a wall comes first. */
static double weight_round(const wf_navmesh *mesh, uint32_t corner, uint32_t face, bool clockwise)
{
    double sum = 0;
    for (uint32_t at = corner; mesh->corners[at].face != face;) {
        sum += wf_face_weight(mesh, mesh->corners[at].face);
        at = corner_beside(mesh, at, clockwise);
        if (at == WF_NONE || at == corner)
            return INFINITY;
    }
    return sum;
}

void wf_corridor_turn(wf_corridor *corridor, uint32_t corner, uint32_t face)
{
    const double clockwise = weight_round(corridor->mesh, corner, face, true);
    const double anticlockwise = weight_round(corridor->mesh, corner, face, false);
    if (!isinf(clockwise) || !isinf(anticlockwise))
        go_round(corridor, corner, face, clockwise <= anticlockwise);
}

/* Goes on to a face that meets the last one at this point. */
static void step_over(wf_corridor *corridor, wf_bend to)
{
    const wf_navmesh *mesh = corridor->mesh;
    const wf_face *face = &mesh->faces[corridor->face];
    for (uint32_t i = face->first; i < face->first + face->count && corridor->face != to.face; i++) {
        const wf_corner *corner = &mesh->corners[i];
        if (corner->twin != WF_NONE && mesh->corners[corner->twin].face == to.face &&
            wf_xy_distance(wf_side_nearest(mesh, i, to.at), to.at) <= 4 * mesh->slack)
            wf_corridor_cross(corridor, i, to.at);
        else if (wf_xy_distance(corner->at, to.at) <= 4 * mesh->slack)
            wf_corridor_turn(corridor, i, to.face);
    }
}

bool wf_corridor_follow(wf_corridor *corridor, wf_xy from, wf_bend to)
{
    const wf_navmesh *mesh = corridor->mesh;
    wf_ray ray = wf_ray_begin(corridor->face, from, to.at);
    for (wf_ray_step(mesh, &ray); ray.state == WF_RAY_GOING; wf_ray_step(mesh, &ray)) {
        if (ray.by_vertex)
            wf_corridor_turn(corridor, ray.exit, ray.next_face);
        else
            wf_corridor_cross(corridor, ray.exit, wf_ray_point(&ray, ray.end));
    }
    if (ray.state == WF_RAY_ARRIVED)
        step_over(corridor, to);
    return ray.state == WF_RAY_ARRIVED && corridor->face == to.face;
}

/* The corner, in the face before a portal, at the portal's left or right end. */
static uint32_t portal_end(const wf_corridor *corridor, size_t portal, wf_hold hold)
{
    const uint32_t side = corridor->portals.items[portal].side;
    return hold == WF_HELD_LEFT ? corridor->mesh->corners[side].next : side;
}

bool wf_knot_is_snag(const wf_corridor *corridor, wf_knot knot)
{
    if (knot.hold == WF_HELD_BY_WEIGHT)
        return false;
    const wf_navmesh *mesh = corridor->mesh;
    const uint32_t corner = portal_end(corridor, knot.portal, knot.hold);
    uint32_t at = corner;
    do {
        if (mesh->corners[at].twin == WF_NONE || wf_side_parts_weights(mesh, at))
            return false;
        at = wf_corner_clockwise(mesh, at);
    } while (at != corner);
    return true;
}

static bool shares_end(const wf_corridor *corridor, size_t portal, wf_knot knot)
{
    const wf_corner *corners = corridor->mesh->corners;
    return corners[portal_end(corridor, portal, knot.hold)].vertex ==
           corners[portal_end(corridor, knot.portal, knot.hold)].vertex;
}

static void copy_portals(const wf_corridor *corridor, size_t begin, size_t end, wf_corridor *copy)
{
    for (size_t i = begin; i < end; i++)
        wf_corridor_cross(copy, corridor->portals.items[i].side, corridor->portals.items[i].at);
}

void wf_corridor_unsnag(const wf_corridor *corridor, const wf_line *line, wf_corridor *freed)
{
    const wf_corner *corners = corridor->mesh->corners;
    size_t copied = 0;
    wf_corridor_begin(freed, corridor->mesh, corridor->start, corridor->goal);
    for (size_t i = 0; i < line->knots.count; i++) {
        const wf_knot knot = line->knots.items[i];
        if (!wf_knot_is_snag(corridor, knot))
            continue;
        size_t first = knot.portal, last = knot.portal;
        while (first > 0 && shares_end(corridor, first - 1, knot))
            first--;
        while (last + 1 < corridor->portals.count && shares_end(corridor, last + 1, knot))
            last++;
        if (first < copied)
            continue;
        copy_portals(corridor, copied, first, freed);
        go_round(freed, portal_end(corridor, first, knot.hold),
                 corners[corners[corridor->portals.items[last].side].twin].face, knot.hold == WF_HELD_LEFT);
        copied = last + 1;
    }
    copy_portals(corridor, copied, corridor->portals.count, freed);
}
