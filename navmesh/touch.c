#include "navmesh/touch.h"

#include "navmesh/exact/shapes.h"

enum { MOST_ADVANCES = 2 * WF_BARRIER_MAX_CORNERS };

typedef struct probe {
    const wf_ray *ray;
    const wf_barrier *barrier;
    double slack;
    wf_touch first;
} probe;

static wf_point point_along(const wf_ray *ray, double distance)
{
    const wf_xy at = wf_ray_point(ray, distance);
    return (wf_point){at.x, at.y, 0};
}

/* Advances to the tangent at the outline's nearest point, again and again: a convex shape lies wholly beyond it. */
static void close_in(probe *p, double distance, double end, wf_xy normal)
{
    const double reach = p->barrier->reach;
    for (int i = 0; i < MOST_ADVANCES && distance <= end && distance < p->first.distance; i++) {
        const wf_point at = point_along(p->ray, distance), nearest = wf_barrier_nearest(p->barrier, at);
        const double gap = wf_point_distance(at, nearest);
        const bool arrived = gap <= reach + p->slack;
        /* So near a side, the last tangent gives a truer normal than two points that all but coincide. */
        if (gap > reach && (i == 0 || gap > p->slack))
            normal = (wf_xy){(at.x - nearest.x) / gap, (at.y - nearest.y) / gap};
        const double rate = -wf_xy_dot(normal, p->ray->heading);
        if (gap > reach && rate <= 0)
            return;
        if (arrived) {
            p->first = (wf_touch){p->barrier, distance, normal};
            return;
        }
        distance += (gap - reach - p->slack / 2) / rate;
    }
}

/* `band` is floor at the barrier's heights. */
static bool cross_band(void *context, const wf_shape *band)
{
    probe *p = context;
    const wf_ray *ray = p->ray;
    double begin = ray->begin, end = ray->end;
    wf_xy normal = {-ray->heading.x, -ray->heading.y};
    for (const wf_half *half = band->halves; half < band->halves + band->count; half++) {
        const double excess = wf_half_excess(half, ray->from), rate = wf_xy_dot(half->normal, ray->heading);
        if (rate > 0) {
            end = fmin(end, -excess / rate);
        } else if (rate < 0 && -excess / rate > begin) {
            begin = -excess / rate;
            normal = half->normal;
        } else if (rate == 0 && excess > 0) {
            return true;
        }
    }
    close_in(p, begin, end, normal);
    return true;
}

wf_touch wf_ray_touch(const wf_navmesh *mesh, const wf_ray *ray, wf_barriers barriers)
{
    probe p = {ray, NULL, mesh->slack, {NULL, INFINITY, {0, 0}}};
    const wf_point from = point_along(ray, ray->begin), to = point_along(ray, ray->end);
    for (size_t i = 0; i < barriers.count && ray->length > 0; i++) {
        p.barrier = &barriers.items[i];
        if (!wf_barrier_is_near(p.barrier, from, to, mesh->slack))
            continue;
        const wf_barrier band = {.min = {-INFINITY, -INFINITY, p.barrier->min.z},
                                 .max = {INFINITY, INFINITY, p.barrier->max.z}};
        if (band.min.z == -INFINITY && band.max.z == INFINITY)
            close_in(&p, ray->begin, ray->end, (wf_xy){-ray->heading.x, -ray->heading.y});
        else
            wf_visit_barred(&(wf_barring){.mesh = mesh, .barriers = &band, .count = 1}, ray->face, mesh->slack,
                            cross_band, &p);
    }
    return p.first;
}
