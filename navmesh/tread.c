/* Free movement over a navmesh. */
#include "core/tread.h"

#include "navmesh/kind.h"
#include "navmesh/pinch.h"
#include "navmesh/sides.h"
#include "navmesh/touch.h"

enum { WORK_A_SEARCH = 200 };

static const double STOREY_DOUBT = 2; /* how far the floor may be above or below a straight line over it */
static const double NEARLY_BEST = 0.9;

static double span(const wf_ground *ground, wf_point from, wf_point to)
{
    (void)ground;
    return wf_point_distance(from, to);
}

static bool seat(const wf_ground *ground, wf_spot *spot)
{
    const wf_navmesh *mesh = (const wf_navmesh *)ground;
    const wf_xy at = wf_plan_view(mesh, spot->at);
    if (spot->piece >= mesh->face_count || !wf_face_holds(mesh, spot->piece, at))
        return false;
    spot->area = mesh->faces[spot->piece].area;
    return wf_point_distance(wf_face_spot(mesh, spot->piece, at).at, spot->at) <= WF_HEIGHT_TOLERANCE;
}

static double weight_for(const wf_tread *tread, uint32_t terrain)
{
    for (size_t i = 0; i < tread->walker.reweight_count; i++)
        if (tread->walker.reweights[i].terrain == terrain)
            return tread->walker.reweights[i].weight;
    return ((const wf_navmesh *)tread->ground)->weights[terrain];
}

static wf_xy nearest_on_face(const wf_navmesh *mesh, uint32_t face, wf_xy at)
{
    if (wf_face_holds(mesh, face, at))
        return at;
    wf_xy best = mesh->corners[mesh->faces[face].first].at;
    double least = wf_xy_distance(best, at);
    for (uint32_t side = mesh->faces[face].first, end = side + mesh->faces[face].count; side < end; side++) {
        const wf_xy near = wf_side_nearest(mesh, side, at);
        const double distance = wf_xy_distance(near, at);
        if (distance < least) {
            best = near;
            least = distance;
        }
    }
    return best;
}

typedef struct looking {
    wf_tread *tread;
    const wf_navmesh *mesh;
    wf_point at; /* in ground axes */
    double distance, height;
    wf_stands *stands;
    double weight, least_weight;
} looking;

static double offer_face(void *context, uint32_t face)
{
    looking *look = context;
    const wf_xy wanted = {look->at.x, look->at.y}, near = nearest_on_face(look->mesh, face, wanted);
    const double offset = wf_xy_distance(near, wanted);
    look->tread->work++;
    if (offset <= look->distance && weight_for(look->tread, look->mesh->faces[face].terrain) < INFINITY) {
        const wf_point found = {near.x, near.y, wf_face_height(look->mesh, face, near)};
        const wf_walker *walker = &look->tread->walker;
        if (fabs(found.z - look->at.z) <= look->height &&
            !wf_barriers_hold((wf_barriers){walker->barriers, walker->barrier_count}, found)) {
            wf_stands_offer(look->stands, wf_face_spot(look->mesh, face, near), offset);
            if (offset == 0 && look->tread->graze > 0)
                look->distance = fmin(look->distance, look->tread->graze);
        }
    }
    return look->distance * look->distance;
}

static void find_stands(wf_tread *tread, wf_point at, double distance, double height, wf_stands *stands)
{
    const wf_navmesh *mesh = (const wf_navmesh *)tread->ground;
    looking look = {tread, mesh, wf_to_ground_axes(at, mesh->ground.up), distance, height + mesh->slack, stands, 0, 0};
    wf_box_tree_about(&mesh->tree, look.at, distance * distance, look.height, offer_face, &look);
    /* A face's point may be under a barrier though some of the face is not. */
    const wf_barriers barriers = {tread->walker.barriers, tread->walker.barrier_count};
    wf_spot clear;
    if (barriers.count == 0 || (stands->count > 0 && stands->offsets[0] == 0) ||
        !wf_navmesh_locate_among(tread->ground, barriers, at, hypot(distance, height), &clear))
        return;
    const wf_point found = wf_to_ground_axes(clear.at, mesh->ground.up);
    const double offset = hypot(found.x - look.at.x, found.y - look.at.y);
    if (offset <= distance && fabs(found.z - look.at.z) <= look.height &&
        weight_for(tread, mesh->faces[clear.piece].terrain) < INFINITY)
        wf_stands_offer(stands, clear, offset);
}

/* How far along the ray something other than a wall stops its last step; INFINITY if nothing does. */
static double find_hitch(wf_tread *tread, const wf_ray *ray, double weight, bool *pinched)
{
    const wf_navmesh *mesh = (const wf_navmesh *)tread->ground;
    const wf_walker *walker = &tread->walker;
    double hitch = weight == INFINITY && ray->end > ray->begin ? ray->begin : INFINITY;
    if (walker->barrier_count > 0) {
        const wf_touch touch = wf_ray_touch(mesh, ray, (wf_barriers){walker->barriers, walker->barrier_count});
        hitch = touch.barrier ? fmin(hitch, touch.distance) : hitch;
    }
    if (walker->radius > mesh->ground.free_radius) {
        const double pinch = wf_ray_pinch(mesh, ray, walker->radius - mesh->ground.free_radius, &tread->work);
        *pinched = pinch < hitch;
        hitch = fmin(hitch, pinch);
    }
    return hitch;
}

static wf_stride stride(wf_tread *tread, const wf_spot *from, wf_point towards)
{
    const wf_navmesh *mesh = (const wf_navmesh *)tread->ground;
    const wf_xy start = wf_plan_view(mesh, from->at);
    wf_ray ray = wf_ray_begin(from->piece, start, wf_plan_view(mesh, towards));
    wf_stride made = {.arrived = false};
    double height = wf_to_ground_axes(from->at, mesh->ground.up).z, hitch = INFINITY;
    while (ray.state == WF_RAY_GOING && hitch == INFINITY) {
        wf_ray_step(mesh, &ray);
        const double weight =
            tread->walker.reweight_count ? weight_for(tread, mesh->faces[ray.face].terrain) : ray.weight;
        const double run = ray.end - ray.begin;
        const double reached = wf_face_height(mesh, ray.face, wf_ray_point(&ray, ray.end));
        const double rise = mesh->level ? 0 : reached - height;
        made.effort += run > 0 ? weight * sqrt(run * run + rise * rise) : 0;
        height = reached;
        hitch = find_hitch(tread, &ray, weight, &made.pinched);
    }
    tread->work += ray.steps * (1 + tread->walker.barrier_count / 4) / 2;
    made.arrived = ray.state == WF_RAY_ARRIVED && hitch == INFINITY;
    if (made.arrived) {
        const wf_xy end = wf_ray_point(&ray, ray.end);
        made.stop = (wf_spot){wf_to_user_axes((wf_point){end.x, end.y, height}, mesh->ground.up), ray.face,
                              mesh->faces[ray.face].area};
        return made;
    }
    /* The stop may lie in an earlier face. */
    const double reach = fmax(fmin(hitch, ray.end) - wf_navmesh_skin(mesh), 0);
    for (ray = wf_ray_begin(from->piece, start, wf_ray_point(&ray, reach)); ray.state == WF_RAY_GOING;)
        wf_ray_step(mesh, &ray);
    made.stop = wf_face_spot(mesh, ray.face, wf_ray_point(&ray, ray.end));
    return made;
}

static double weigh_face(void *context, uint32_t face)
{
    looking *look = context;
    const wf_xy at = {look->at.x, look->at.y};
    const double weight = weight_for(look->tread, look->mesh->faces[face].terrain);
    look->tread->work++;
    if (weight < look->weight && wf_xy_distance(nearest_on_face(look->mesh, face, at), at) <= look->distance)
        look->weight = weight;
    return look->weight > look->least_weight ? look->distance * look->distance + look->height * look->height : 0;
}

static double lightest(wf_tread *tread, const wf_spot *spot, double distance)
{
    const wf_navmesh *mesh = (const wf_navmesh *)tread->ground;
    if (tread->walker.reweight_count == 0 && mesh->least_weight == mesh->most_weight)
        return mesh->least_weight;
    looking look = {.tread = tread, .mesh = mesh, .distance = distance, .least_weight = mesh->least_weight};
    for (size_t i = 0; i < tread->walker.reweight_count; i++)
        look.least_weight = fmin(look.least_weight, tread->walker.reweights[i].weight);
    look.weight = weight_for(tread, mesh->faces[spot->piece].terrain);
    if (look.weight > look.least_weight) {
        look.at = wf_to_ground_axes(spot->at, mesh->ground.up);
        wf_box_tree_near(&mesh->tree, look.at, distance * distance, weigh_face, &look);
    }
    return look.weight < INFINITY ? look.weight : look.least_weight;
}

static double weight_near(wf_tread *tread, wf_point at, double distance)
{
    const wf_navmesh *mesh = (const wf_navmesh *)tread->ground;
    looking look = {tread, mesh, wf_to_ground_axes(at, mesh->ground.up), distance, STOREY_DOUBT, NULL, INFINITY, 0};
    wf_box_tree_near(&mesh->tree, look.at, distance * distance + look.height * look.height, weigh_face, &look);
    return look.weight;
}

/* Among several weights there is no exact search, but the usual one comes near. Gives 0 if it fails. */
static double weighted_effort(wf_tread *tread, const wf_spot *from, const wf_spot *to, wf_points *points)
{
    wf_walk walk = {.from = *from, .to = *to, .shape = WF_PATH_ENDS, .points = points, .walker = tread->walker};
    walk.walker.exact = false;
    walk.walker.radius = 0;
    tread->work += WORK_A_SEARCH;
    if (wf_navmesh_search(tread->ground, tread->scratch, &walk) != WF_OK)
        return 0;
    return NEARLY_BEST * walk.effort - tread->graze * (lightest(tread, from, 0) + lightest(tread, to, 0));
}

/* The shortest walk as seen from above, whatever its terrain. Each half of any walk lies near its own end. */
static wf_status detour(wf_tread *tread, const wf_spot *from, const wf_spot *to, double most, double *effort)
{
    const wf_navmesh *mesh = (const wf_navmesh *)tread->ground;
    if (tread->work > tread->most_work)
        return WF_TOO_LARGE;
    wf_reweight even[WF_TERRAIN_IDS];
    wf_points points = {0};
    wf_walk walk = {.from = *from, .to = *to, .shape = WF_PATH_TURNS, .points = &points, .walker = tread->walker};
    walk.walker.exact = true;
    walk.walker.reweights = even;
    walk.walker.reweight_count = 0;
    const bool mixed = mesh->least_weight < mesh->most_weight || tread->walker.reweight_count > 0;
    for (uint32_t id = 0; mixed && id < WF_TERRAIN_IDS; id++)
        if (mesh->spans[id] > 0 && weight_for(tread, id) + mesh->weights[id] != 2 * mesh->least_weight)
            even[walk.walker.reweight_count++] =
                (wf_reweight){id, weight_for(tread, id) < INFINITY ? mesh->least_weight : INFINITY};
    const wf_status status = wf_navmesh_search(tread->ground, tread->scratch, &walk);
    double length = 0;
    for (size_t i = 1; status == WF_OK && i < points.count; i++)
        length += wf_xy_distance(wf_plan_view(mesh, points.items[i - 1]), wf_plan_view(mesh, points.items[i]));
    /* Stepping clear of walls at the ends is no part of the least. */
    length = fmax(length - 4 * fmax(tread->walker.radius - mesh->ground.free_radius, 0), 0);
    length =
        hypot(length, wf_to_ground_axes(to->at, mesh->ground.up).z - wf_to_ground_axes(from->at, mesh->ground.up).z);
    tread->work += WORK_A_SEARCH + (status == WF_OK ? 20 * points.count * points.count : mesh->ground.size);
    *effort = length * (lightest(tread, from, length / 2) + lightest(tread, to, length / 2)) / 2;
    if (status == WF_OK && walk.walker.reweight_count > 0 && *effort <= most)
        *effort = fmax(*effort, weighted_effort(tread, from, to, &points));
    wf_array_free(&points);
    return status == WF_OK && *effort > most ? WF_NO_ROUTE : status;
}

static bool joins(const wf_ground *ground, const wf_spot *one, const wf_spot *other)
{
    const wf_navmesh *mesh = (const wf_navmesh *)ground;
    const wf_xy at = wf_plan_view(mesh, one->at);
    wf_ray ray = wf_ray_begin(one->piece, at, at);
    wf_ray_step(mesh, &ray);
    return wf_ray_reached(mesh, &ray, other->piece);
}

const wf_tread_kind wf_navmesh_tread = {span, seat, find_stands, stride, lightest, weight_near, detour, joins};
