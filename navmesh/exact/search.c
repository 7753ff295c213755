/* A walk over a navmesh with no sketch or index: exact, or clear of walls, or round barriers. */
#include "core/barrier.h"
#include "core/error.h"
#include "navmesh/exact/corridor.h"
#include "navmesh/exact/ends.h"
#include "navmesh/exact/intervals.h"
#include "navmesh/kind.h"

#define GUIDE_POINTS 3
#define WEIGHTED_POINTS 7

typedef struct workspace {
    wf_cells cells;
    wf_intervals intervals;
    wf_sampling sampling;
    wf_stepping stepping;
    wf_gates guide, gates;
    wf_ids fence;
    wf_bends shortest, lightest;
} workspace;

typedef struct request {
    workspace *work;
    const wf_navmesh *mesh;
    wf_walk *walk;
    wf_barring barring;
    double radius;
    double least_weight, most_weight; /* in the walk's area */
    wf_bend ends[2];                  /* after stepping clear */
} request;

static void release(void *memory)
{
    workspace *work = memory;
    wf_cells_free(&work->cells);
    wf_intervals_free(&work->intervals);
    wf_sampling_free(&work->sampling);
    wf_stepping_free(&work->stepping);
    wf_array_free(&work->guide);
    wf_array_free(&work->gates);
    wf_array_free(&work->fence);
    wf_array_free(&work->shortest);
    wf_array_free(&work->lightest);
    free(work);
}

static void weigh_area(request *r)
{
    const wf_navmesh *mesh = r->mesh;
    r->least_weight = r->most_weight = wf_face_weight(mesh, r->walk->from.piece);
    for (uint32_t face = 0; face < mesh->face_count; face++) {
        if (r->least_weight == mesh->least_weight && r->most_weight == mesh->most_weight)
            return;
        if (mesh->faces[face].area != r->walk->from.area)
            continue;
        const double weight = wf_face_weight(mesh, face);
        r->least_weight = weight < r->least_weight ? weight : r->least_weight;
        r->most_weight = weight > r->most_weight ? weight : r->most_weight;
    }
}

static bool is_barred(const request *r, const wf_spot *spot)
{
    for (size_t i = 0; i < r->barring.count; i++)
        if (wf_barrier_holds(&r->barring.barriers[i], wf_to_ground_axes(spot->at, r->mesh->ground.up)))
            return true;
    return false;
}

/* Lays the walk in place of any since `first`. The bends begin with the clear start, and lack the clear goal. */
static wf_status lay(const request *r, wf_bends *bends, size_t first)
{
    r->walk->points->count = first;
    if (!wf_array_reserve(bends, bends->count + 1))
        return WF_NO_MEMORY;
    bends->items[bends->count] = r->ends[1];
    return wf_navmesh_lay_walk(r->mesh, bends->items, bends->count + 1, r->walk);
}

/* Replaces the shortest walk, which has been laid, if a longer one takes less effort. */
static wf_status try_lighter_ground(const request *r, size_t first)
{
    workspace *work = r->work;
    const wf_corridor_def def = {{r->ends[0], r->ends[1]}, WEIGHTED_POINTS, r->least_weight, 0};
    const double effort = r->walk->effort;
    work->lightest.count = 0;
    if (!wf_array_push(&work->lightest, r->ends[0]))
        return WF_NO_MEMORY;
    WF_TRY(wf_find_corridor(&work->sampling, &work->cells, &def, &work->gates));
    WF_TRY(wf_tighten(r->mesh, &work->gates, &work->lightest));
    const wf_status status = lay(r, &work->lightest, first);
    return status == WF_NO_MEMORY || (status == WF_OK && r->walk->effort < effort) ? status
                                                                                   : lay(r, &work->shortest, first);
}

static wf_status cross_cells(const request *r)
{
    workspace *work = r->work;
    wf_walk *walk = r->walk;
    const size_t first = walk->points->count;
    work->shortest.count = 0;
    if (!wf_array_push(&work->shortest, r->ends[0]))
        return WF_NO_MEMORY;
    WF_TRY(wf_shortest_line(&work->intervals, &work->cells, r->ends, &work->shortest));
    WF_TRY(lay(r, &work->shortest, first));
    if (r->least_weight == r->most_weight || walk->effort <= walk->length * r->least_weight * (1 + 1e-9))
        return WF_OK;
    if (!walk->walker.exact)
        return try_lighter_ground(r, first);
    walk->refusal = "has terrains of different weights along this walk, so no route over it can be proved exact; "
                    "use the algorithm \"auto\"";
    return WF_BAD_REQUEST;
}

static bool admit(workspace *work, uint32_t face)
{
    return !wf_cells_admit(&work->cells, face) || wf_array_push(&work->fence, face);
}

/* Keeps the cells to the guide's faces, and to those within so many steps of them. */
static wf_status put_up_fence(const request *r, uint32_t steps)
{
    workspace *work = r->work;
    const wf_navmesh *mesh = r->mesh;
    work->fence.count = 0;
    for (size_t i = 0; i < work->guide.count; i++)
        if (!admit(work, work->guide.items[i].face))
            return WF_NO_MEMORY;
    for (size_t done = 0; steps-- > 0;)
        for (const size_t end = work->fence.count; done < end; done++) {
            const wf_face *face = &mesh->faces[work->fence.items[done]];
            for (uint32_t i = face->first; i < face->first + face->count; i++)
                if (mesh->corners[i].twin != WF_NONE && !admit(work, mesh->corners[mesh->corners[i].twin].face))
                    return WF_NO_MEMORY;
        }
    return WF_OK;
}

/* Carving is dear, so a cheap search says where to do it. That search can miss a narrow gap; then the fence widens,
 * and at last goes. */
static wf_status cross_with_radius(const request *r)
{
    static const uint32_t fences[] = {1, 8};
    workspace *work = r->work;
    const wf_corridor_def def = {{r->ends[0], r->ends[1]}, GUIDE_POINTS, r->least_weight, work->cells.radius};
    WF_TRY(wf_cells_reset(&work->cells, &r->barring, 0));
    WF_TRY(wf_find_corridor(&work->sampling, &work->cells, &def, &work->guide));
    for (size_t i = 0; i < WF_COUNT_OF(fences) && !r->walk->walker.exact; i++) {
        WF_TRY(wf_cells_reset(&work->cells, &r->barring, r->radius));
        WF_TRY(put_up_fence(r, fences[i]));
        const wf_status status = cross_cells(r);
        if (status != WF_NO_ROUTE)
            return status;
    }
    WF_TRY(wf_cells_reset(&work->cells, &r->barring, r->radius));
    return cross_cells(r);
}

static wf_status find_walk(request *r)
{
    const wf_walk *walk = r->walk;
    wf_cells *cells = &r->work->cells;
    if (walk->from.area != walk->to.area || is_barred(r, &walk->from) || is_barred(r, &walk->to))
        return WF_NO_ROUTE;
    if (wf_same_point(walk->from.at, walk->to.at) && walk->from.piece == walk->to.piece)
        return wf_navmesh_lay_walk(r->mesh, NULL, 0, r->walk);
    weigh_area(r);
    WF_TRY(wf_cells_reset(cells, &r->barring, r->radius));
    for (int end = 0; end < 2 && (cells->radius > 0 || r->barring.count > 0); end++)
        WF_TRY(wf_step_clear(&r->work->stepping, cells, &r->ends[end]));
    return cells->radius > 0 ? cross_with_radius(r) : cross_cells(r);
}

wf_status wf_navmesh_search(const wf_ground *ground, wf_ground_scratch *scratch, wf_walk *walk)
{
    const wf_navmesh *mesh = (const wf_navmesh *)ground;
    wf_ground_scratch *own = wf_navmesh_scratch(scratch, WF_SCRATCH_SEARCH);
    if (own && !own->memory)
        *own = (wf_ground_scratch){calloc(1, sizeof(workspace)), release};
    if (!own || !own->memory)
        return WF_NO_MEMORY;
    const wf_xy from = wf_plan_view(mesh, walk->from.at), to = wf_plan_view(mesh, walk->to.at);
    request r = {
        .work = own->memory,
        .mesh = mesh,
        .walk = walk,
        .barring = {mesh, walk->walker.barriers, walk->walker.barrier_count, {from, to}},
        .radius = fmax(walk->walker.radius - ground->free_radius, 0),
        .ends = {{from, walk->from.piece}, {to, walk->to.piece}},
    };
    const size_t first = walk->points->count;
    const wf_status status = find_walk(&r);
    if (status != WF_OK)
        walk->points->count = first;
    return status;
}
