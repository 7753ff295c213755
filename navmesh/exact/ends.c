#include "navmesh/exact/ends.h"

#include "navmesh/exact/necks.h"

#define LONGEST_STEP 4      /* in radii: enough to leave a corner of 30 degrees */
#define FACE_BIT (1U << 31) /* in the queue: a face yet to be carved, not a cell */

void wf_stepping_free(wf_stepping *memory)
{
    wf_array_free(&memory->walls);
    wf_array_free(&memory->queue);
}

static bool misses_shape(void *context, const wf_shape *shape)
{
    const wf_ray *ray = context;
    double begin = ray->begin, end = ray->end;
    for (const wf_half *half = shape->halves; half < shape->halves + shape->count; half++) {
        const double excess = wf_half_excess(half, ray->from), rate = wf_xy_dot(half->normal, ray->heading);
        if (rate > 0)
            end = fmin(end, -excess / rate);
        else if (rate < 0)
            begin = fmax(begin, -excess / rate);
        else if (excess > 0)
            return true;
    }
    return begin > end;
}

static bool can_step(const wf_stepping *memory, const wf_cells *cells, wf_bend from, wf_bend to)
{
    wf_ray ray = wf_ray_begin(from.face, from.at, to.at);
    while (ray.state == WF_RAY_GOING) {
        wf_ray_step(cells->mesh, &ray);
        if (!wf_visit_barred(&cells->barring, ray.face, 0, misses_shape, &ray))
            return false;
    }
    return ray.state == WF_RAY_ARRIVED && wf_faces_meet_at(cells->mesh, ray.face, to.face, to.at) &&
           !wf_step_crosses_neck(cells->mesh, &memory->walls, from.at, to.at, 2 * cells->radius);
}

static double distance_to_outline(const wf_navmesh *mesh, uint32_t face, wf_xy at)
{
    double least = INFINITY;
    for (uint32_t i = mesh->faces[face].first; i < mesh->faces[face].first + mesh->faces[face].count; i++)
        least = fmin(least, wf_xy_distance(wf_nearest_between(mesh->corners[i].at, wf_side_end(mesh, i), at), at));
    return least;
}

/* Lists the walls that might form a neck across a step, and queues the faces. */
static bool look_round(wf_stepping *memory, wf_cells *cells, wf_bend end, double longest)
{
    wf_spread *spread = &cells->spread;
    memory->walls.count = memory->queue.count = 0;
    wf_spread_from_point(spread, end.face, end.at, longest + 2 * cells->radius);
    for (uint32_t wall; (wall = wf_spread_next_wall(spread)) != WF_NONE;)
        if (!wf_array_push(&memory->walls, wall))
            return false;
    for (size_t i = 0; i < spread->faces.count; i++) {
        const uint32_t face = spread->faces.items[i];
        if (!wf_queue_push(&memory->queue, i ? distance_to_outline(cells->mesh, face, end.at) : 0, face | FACE_BIT))
            return false;
    }
    return true;
}

static double distance_to_cell(const wf_cells *cells, uint32_t cell, wf_xy at)
{
    return wf_xy_distance(wf_cell_nearest(cells, cell, at), at);
}

wf_status wf_step_clear(wf_stepping *memory, wf_cells *cells, wf_bend *end)
{
    const wf_span own = wf_cells_of_face(cells, end->face);
    for (uint32_t cell = own.first; cell < own.end; cell++)
        if (distance_to_cell(cells, cell, end->at) <= cells->mesh->slack)
            return WF_OK;
    const double longest = LONGEST_STEP * cells->radius + 64 * cells->hair;
    cells->failed |= !look_round(memory, cells, *end, longest);
    while (!cells->failed && memory->queue.count > 0 && memory->queue.items[0].key <= longest) {
        const uint32_t item = wf_queue_pop(&memory->queue).item;
        if (item & FACE_BIT) {
            const wf_span span = wf_cells_of_face(cells, item & ~FACE_BIT);
            for (uint32_t cell = span.first; cell < span.end; cell++)
                cells->failed |= !wf_queue_push(&memory->queue, distance_to_cell(cells, cell, end->at), cell);
            continue;
        }
        const wf_bend clear = {wf_cell_nearest(cells, item, end->at), cells->cells.items[item].face};
        if (can_step(memory, cells, *end, clear)) {
            *end = clear;
            return WF_OK;
        }
    }
    return cells->failed ? WF_NO_MEMORY : WF_NO_ROUTE;
}
