#include "navmesh/exact/necks.h"

/* Whether the line from `at` to some wall nearer than `width` leaves the face by this side, and does meet a wall. */
static bool wall_lies_beyond(wf_spread *spread, wf_xy at, uint32_t side, double width)
{
    const wf_navmesh *mesh = spread->mesh;
    const wf_corner *own = &mesh->corners[side];
    const wf_xy end = wf_side_end(mesh, side);
    wf_spread_from_point(spread, mesh->corners[own->twin].face, at, width);
    for (uint32_t wall; (wall = wf_spread_next_wall(spread)) != WF_NONE;) {
        const wf_xy a = mesh->corners[wall].at, b = wf_side_end(mesh, wall);
        /* A little in from the wall's ends, and on to the full width, so that the ray cannot just graze it. */
        const wf_xy foot = wf_nearest_between(wf_xy_between(a, b, 1e-6), wf_xy_between(b, a, 1e-6), at);
        if (!wf_line_parts(at, foot, own->at, end, mesh->slack))
            continue;
        wf_ray ray = wf_ray_begin(own->face, at, wf_xy_between(at, foot, width / wf_xy_distance(at, foot)));
        while (ray.state == WF_RAY_GOING)
            wf_ray_step(mesh, &ray);
        if (ray.state == WF_RAY_BLOCKED && wf_is_left_by(end, own->at, wf_ray_point(&ray, ray.end), mesh->slack))
            return true;
    }
    return false;
}

/* The neck runs from corner `from`; the sides up to `to` are before it, and those from `resume` on are after it. */
static void mark(wf_banks *banks, uint32_t count, uint32_t from, uint32_t to, uint32_t resume, uint32_t bit)
{
    for (uint32_t i = from; i != to; i = (i + 1) % count)
        banks[i].before |= bit;
    for (uint32_t i = resume; i != from; i = (i + 1) % count)
        banks[i].after |= bit;
}

void wf_find_necks(wf_spread *spread, uint32_t face, double width, wf_banks *banks)
{
    const wf_navmesh *mesh = spread->mesh;
    const uint32_t first = mesh->faces[face].first, count = mesh->faces[face].count;
    const wf_corner *corners = mesh->corners + first;
    for (uint32_t i = 0; i < count; i++)
        banks[i] = (wf_banks){0, 0, wf_wall_at(mesh, first + i) != WF_NONE};
    uint32_t bit = 1;
    for (uint32_t from = 0; from < count && bit; from++) {
        const wf_xy at = corners[from].at;
        for (uint32_t side = 0; side < count && banks[from].at_wall; side++) {
            const uint32_t next = corners[side].next - first;
            if (side == from || next == from || !wf_is_near_segment(corners[side].at, corners[next].at, at, width))
                continue;
            if (from < side && banks[side].at_wall && wf_xy_distance(at, corners[side].at) < width) {
                mark(banks, count, from, side, side, bit);
                bit <<= 1;
            }
            if (corners[side].twin == WF_NONE || wall_lies_beyond(spread, at, first + side, width)) {
                mark(banks, count, from, side, next, bit);
                bit <<= 1;
            }
        }
    }
}

/* A passage is at its narrowest where the circle on the line across it holds no wall. */
static bool is_narrowest(const wf_navmesh *mesh, const wf_ids *walls, wf_xy a, wf_xy b)
{
    const wf_xy middle = wf_xy_between(a, b, 0.5);
    const double radius = wf_xy_distance(a, b) / 2 - mesh->slack;
    for (size_t i = 0; i < walls->count; i++)
        if (wf_is_near_segment(mesh->corners[walls->items[i]].at, wf_side_end(mesh, walls->items[i]), middle, radius))
            return false;
    return true;
}

bool wf_step_crosses_neck(const wf_navmesh *mesh, const wf_ids *walls, wf_xy from, wf_xy to, double width)
{
    for (size_t i = 0; i < 2 * walls->count; i++) {
        const wf_xy a = i % 2 ? wf_side_end(mesh, walls->items[i / 2]) : mesh->corners[walls->items[i / 2]].at;
        if (!wf_is_near_segment(from, to, a, width))
            continue;
        for (size_t j = 0; j < walls->count; j++) {
            const uint32_t wall = walls->items[j];
            const wf_xy b = wf_nearest_between(mesh->corners[wall].at, wf_side_end(mesh, wall), a);
            if (wf_xy_distance(a, b) < width && wf_line_parts(a, b, from, to, mesh->slack) &&
                !(wf_is_left_by(from, to, a, mesh->slack) && wf_is_left_by(from, to, b, mesh->slack)) &&
                !(wf_is_left_by(to, from, a, mesh->slack) && wf_is_left_by(to, from, b, mesh->slack)) &&
                is_narrowest(mesh, walls, a, b))
                return true;
        }
    }
    return false;
}
