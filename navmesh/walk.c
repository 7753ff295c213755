/* Lays a line, given as seen from above, on the floor: its points, with their heights, its length and its effort. */
#include "core/error.h"
#include "navmesh/surface.h"

/* One straight stretch in the making. Samples of the floor are held back while one line from the last point given
 * passes near them all. */
typedef struct laying {
    const wf_navmesh *mesh;
    wf_walk *walk;
    wf_ray ray;
    double sampled, sampled_height; /* how far along the ray the last sample is */
    double given, given_height;     /* and the last point given */
    double least_slope, most_slope;
    bool out_of_memory;
} laying;

static void give_sample(laying *work)
{
    if (work->sampled == work->given)
        return;
    const wf_xy at = wf_ray_point(&work->ray, work->sampled);
    const wf_point point = wf_to_user_axes((wf_point){at.x, at.y, work->sampled_height}, work->mesh->ground.up);
    work->out_of_memory |= !wf_array_push(work->walk->points, point);
    work->given = work->sampled;
    work->given_height = work->sampled_height;
    work->least_slope = -INFINITY;
    work->most_slope = INFINITY;
}

static void take_sample(laying *work, double distance, double height)
{
    const double run = distance - work->sampled, rise = height - work->sampled_height;
    const double length = sqrt(run * run + rise * rise),
                 slope = (height - work->given_height) / (distance - work->given);
    work->walk->length += length;
    work->walk->effort += length * work->ray.weight;
    if (slope < work->least_slope || slope > work->most_slope)
        give_sample(work);
    const double low = (height - WF_HEIGHT_TOLERANCE - work->given_height) / (distance - work->given);
    const double high = (height + WF_HEIGHT_TOLERANCE - work->given_height) / (distance - work->given);
    work->least_slope = low > work->least_slope ? low : work->least_slope;
    work->most_slope = high < work->most_slope ? high : work->most_slope;
    work->sampled = distance;
    work->sampled_height = height;
}

/* Where the ray next crosses a side of one of its face's triangles, or else leaves the face. */
static double next_crease(const wf_navmesh *mesh, const wf_ray *ray, double after)
{
    const wf_relief *relief = &mesh->relief;
    double next = ray->end;
    for (size_t triangle = relief->first.items[ray->face]; triangle < relief->first.items[ray->face + 1]; triangle++) {
        double left[3], ahead[3];
        for (size_t i = 0; i < 3; i++) {
            const wf_point point = relief->vertices.items[relief->triangles.items[3 * triangle + i]];
            const wf_xy spoke = wf_xy_minus((wf_xy){point.x, point.y}, ray->from);
            left[i] = wf_xy_cross(ray->heading, spoke);
            ahead[i] = wf_xy_dot(ray->heading, spoke);
        }
        for (int i = 0, j = 2; i < 3; j = i++) {
            const bool touches = fabs(left[i]) <= mesh->slack;
            if (!touches && left[i] * left[j] >= 0)
                continue;
            const double at = touches ? ahead[i] : ahead[i] + left[i] / (left[i] - left[j]) * (ahead[j] - ahead[i]);
            next = at > after + 4 * mesh->slack && at < next - 4 * mesh->slack ? at : next;
        }
    }
    return next;
}

static void sample_face(laying *work, const wf_bend *goal)
{
    const wf_navmesh *mesh = work->mesh;
    const wf_ray *ray = &work->ray;
    if (ray->end <= work->sampled + (ray->state == WF_RAY_ARRIVED ? 0 : 4 * mesh->slack))
        return;
    while (work->sampled < ray->end) {
        const double next = next_crease(mesh, ray, work->sampled);
        const uint32_t face = next == ray->length && goal->face != WF_NONE ? goal->face : ray->face;
        take_sample(work, next, wf_face_height(mesh, face, wf_ray_point(ray, next)));
    }
    if (work->walk->shape == WF_PATH_CELLS || ray->state == WF_RAY_ARRIVED)
        give_sample(work);
}

static double last_height(const wf_navmesh *mesh, const wf_walk *walk)
{
    return wf_to_ground_axes(walk->points->items[walk->points->count - 1], mesh->ground.up).z;
}

/* Moves `here` on to `goal`. */
static wf_status lay_stretch(const wf_navmesh *mesh, wf_bend *here, const wf_bend *goal, wf_walk *walk)
{
    const size_t count = walk->points->count;
    const double length = walk->length, effort = walk->effort;
    const double height = last_height(mesh, walk);
    for (int keep_left = 0; keep_left < 2; keep_left++) {
        laying work = {mesh,     walk, wf_ray_begin(here->face, here->at, goal->at), 0, height, 0, height, -INFINITY,
                       INFINITY, false};
        work.ray.keep_left = keep_left;
        while (work.ray.state == WF_RAY_GOING) {
            wf_ray_step(mesh, &work.ray);
            sample_face(&work, goal);
        }
        if (work.out_of_memory)
            return WF_NO_MEMORY;
        if (work.ray.state == WF_RAY_ARRIVED &&
            (goal->face == WF_NONE || wf_faces_meet_at(mesh, work.ray.face, goal->face, goal->at))) {
            *here = (wf_bend){goal->at, work.ray.face};
            return WF_OK;
        }
        walk->points->count = count;
        walk->length = length;
        walk->effort = effort;
    }
    return WF_INTERNAL;
}

static wf_status lay_plain_stretch(const wf_navmesh *mesh, wf_bend *here, const wf_bend *goal, wf_walk *walk)
{
    const double height = last_height(mesh, walk);
    const double length = wf_xy_distance(here->at, goal->at);
    walk->length += length;
    walk->effort += length * wf_face_weight(mesh, goal->face);
    *here = *goal;
    const wf_point point = wf_to_user_axes((wf_point){goal->at.x, goal->at.y, height}, mesh->ground.up);
    return wf_array_push(walk->points, point) ? WF_OK : WF_NO_MEMORY;
}

static bool is_straight(const wf_navmesh *mesh, wf_xy before, wf_xy at, wf_xy after)
{
    const wf_xy in = wf_xy_minus(at, before), out = wf_xy_minus(after, at), whole = wf_xy_minus(after, before);
    const double aside = wf_xy_cross(in, out), slack = mesh->slack / 16;
    return wf_xy_dot(in, out) >= 0 && aside * aside <= slack * slack * wf_xy_dot(whole, whole);
}

/* Whether the last point but one can be left out, because the line neither turns nor changes slope there. */
static bool is_idle(const wf_navmesh *mesh, const wf_point *points)
{
    const wf_xy a = wf_plan_view(mesh, points[-1]), b = wf_plan_view(mesh, points[0]),
                c = wf_plan_view(mesh, points[1]);
    if (!is_straight(mesh, a, b, c))
        return false;
    double heights[3];
    for (int i = 0; i < 3; i++)
        heights[i] = wf_to_ground_axes(points[i - 1], mesh->ground.up).z;
    const double share = wf_xy_distance(a, b) / wf_xy_distance(a, c);
    return fabs(heights[0] + share * (heights[2] - heights[0]) - heights[1]) <= mesh->slack;
}

static void drop_idle_points(const wf_navmesh *mesh, wf_points *points, size_t first)
{
    size_t kept = first + 1;
    for (size_t i = first + 1; i < points->count; i++) {
        points->items[kept++] = points->items[i];
        if (kept - first >= 3 && is_idle(mesh, &points->items[kept - 2])) {
            kept--;
            points->items[kept - 1] = points->items[kept];
        }
    }
    points->count = kept;
}

wf_status wf_navmesh_lay_known_walk(const wf_navmesh *mesh, const wf_bend *bends, size_t count, const uint8_t *plain,
                                    wf_walk *walk)
{
    const wf_bend goal = {wf_plan_view(mesh, walk->to.at), walk->to.piece};
    const size_t first = walk->points->count;
    wf_bend here = {wf_plan_view(mesh, walk->from.at), walk->from.piece};
    walk->length = walk->effort = 0;
    if (!wf_array_push(walk->points, walk->from.at))
        return WF_NO_MEMORY;
    bool quick = false;
    for (size_t i = 0; i <= count; i++) {
        const wf_bend *next = i < count ? &bends[i] : &goal;
        /* Relief may end a little above or below the plain face beside it. */
        quick =
            walk->shape != WF_PATH_CELLS &&
            (wf_navmesh_is_plain(mesh) ||
             (plain && plain[i] && (quick || last_height(mesh, walk) == wf_face_height(mesh, next->face, next->at))));
        if (fabs(next->at.x - here.at.x) > mesh->slack || fabs(next->at.y - here.at.y) > mesh->slack)
            WF_TRY(quick ? lay_plain_stretch(mesh, &here, next, walk) : lay_stretch(mesh, &here, next, walk));
    }
    walk->points->count -= walk->points->count > first + 1;
    if (!wf_array_push(walk->points, walk->to.at))
        return WF_NO_MEMORY;
    if (walk->shape == WF_PATH_TURNS)
        drop_idle_points(mesh, walk->points, first);
    return WF_OK;
}

wf_status wf_navmesh_lay_walk(const wf_navmesh *mesh, const wf_bend *bends, size_t count, wf_walk *walk)
{
    return wf_navmesh_lay_known_walk(mesh, bends, count, NULL, walk);
}
