/* A walk over a navmesh with no sketch or index: exact, or clear of walls, or round barriers. */
#include "core/barrier.h"
#include "core/error.h"
#include "navmesh/exact/corridor.h"
#include "navmesh/exact/ends.h"
#include "navmesh/exact/intervals.h"
#include "navmesh/exact/pocket.h"
#include "navmesh/kind.h"

#define GUIDE_POINTS 3
#define WEIGHTED_POINTS 7
#define MOST_GUIDES 12
#define SLACK_CELLS 2 /* how far from its corridor a walk with a radius may be straightened */

typedef struct workspace {
    wf_cells cells;
    wf_intervals intervals;
    wf_sampling sampling;
    wf_stepping stepping;
    wf_pocket pocket;
    wf_gates guide, gates;
    wf_ids doubted, chosen; /* faces, and faces or cells */
    wf_bends shortest, lightest;
} workspace;

typedef struct request {
    workspace *work;
    const wf_navmesh *mesh;
    wf_walk *walk;
    size_t first_point;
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
    wf_pocket_free(&work->pocket);
    wf_array_free(&work->guide);
    wf_array_free(&work->gates);
    wf_array_free(&work->doubted);
    wf_array_free(&work->chosen);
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

/* Lays the walk in place of any before. The bends begin with the clear start, and lack the clear goal. */
static wf_status lay(const request *r, wf_bends *bends)
{
    r->walk->points->count = r->first_point;
    if (!wf_array_reserve(bends, bends->count + 1))
        return WF_NO_MEMORY;
    bends->items[bends->count] = r->ends[1];
    return wf_navmesh_lay_walk(r->mesh, bends->items, bends->count + 1, r->walk);
}

static wf_status find_gates(const request *r)
{
    const uint32_t points = r->least_weight < r->most_weight ? WEIGHTED_POINTS : GUIDE_POINTS;
    const wf_corridor_def def = {{r->ends[0], r->ends[1]}, points, r->least_weight, 0};
    return wf_find_corridor(&r->work->sampling, &r->work->cells, &def, &r->work->gates);
}

static wf_status lay_shortest(const request *r)
{
    workspace *work = r->work;
    work->shortest.count = 0;
    if (!wf_array_push(&work->shortest, r->ends[0]))
        return WF_NO_MEMORY;
    WF_TRY(wf_shortest_line(&work->intervals, &work->cells, r->ends, &work->shortest));
    return lay(r, &work->shortest);
}

static bool is_on_lightest_ground(const request *r)
{
    return r->least_weight == r->most_weight || r->walk->effort <= r->walk->length * r->least_weight * (1 + 1e-9);
}

/* Lays a walk through the gates in place of the shortest, if it takes less effort. */
static wf_status try_gates(const request *r)
{
    workspace *work = r->work;
    const double effort = r->walk->effort;
    work->lightest.count = 0;
    if (!wf_array_push(&work->lightest, r->ends[0]))
        return WF_NO_MEMORY;
    WF_TRY(wf_tighten(r->mesh, &work->gates, &work->lightest));
    const wf_status status = lay(r, &work->lightest);
    const bool stands = status == WF_NO_MEMORY || (status == WF_OK && r->walk->effort < effort);
    return stands ? status : lay(r, &work->shortest);
}

static wf_status cross_all_cells(const request *r)
{
    WF_TRY(lay_shortest(r));
    if (is_on_lightest_ground(r))
        return WF_OK;
    if (r->walk->walker.exact) {
        r->walk->refusal = "has terrains of different weights along this walk, so no route over it can be proved "
                           "exact; use the algorithm \"auto\"";
        return WF_BAD_REQUEST;
    }
    WF_TRY(find_gates(r));
    return try_gates(r);
}

/* Every corner of every arc would be a root, so interval search is let loose only beside a corridor. */
static wf_status cross_near_corridor(const request *r)
{
    workspace *work = r->work;
    WF_TRY(find_gates(r));
    if (!wf_array_reserve(&work->chosen, work->gates.count))
        return WF_NO_MEMORY;
    for (work->chosen.count = 0; work->chosen.count < work->gates.count; work->chosen.count++)
        work->chosen.items[work->chosen.count] = work->gates.items[work->chosen.count].cell;
    WF_TRY(wf_cells_confine(&work->cells, &work->chosen, SLACK_CELLS));
    WF_TRY(lay_shortest(r));
    return is_on_lightest_ground(r) ? WF_OK : try_gates(r);
}

static wf_status carve_doubted(const request *r, wf_rest rest)
{
    workspace *work = r->work;
    WF_TRY(wf_cells_reset(&work->cells, &r->barring, r->radius));
    wf_cells_choose_none(&work->cells, rest);
    for (size_t i = 0; i < work->doubted.count; i++)
        wf_cells_choose(&work->cells, work->doubted.items[i]);
    return WF_OK;
}

static bool doubt(workspace *work, uint32_t face)
{
    return !wf_cells_choose(&work->cells, face) || wf_array_push(&work->doubted, face);
}

/* Doubts the faces within so many steps of where the guide could not be followed. */
static wf_status doubt_dead_end(const request *r, uint32_t steps)
{
    workspace *work = r->work;
    const wf_navmesh *mesh = r->mesh;
    size_t gate = work->guide.count - 1, done = work->doubted.count;
    while (gate > 0 && !wf_corridor_entered(&work->cells, work->guide.items[gate].face))
        gate--;
    wf_cells_choose_none(&work->cells, WF_REST_CARVED);
    if (!doubt(work, work->guide.items[gate].face))
        return WF_NO_MEMORY;
    while (steps-- > 0)
        for (const size_t end = work->doubted.count; done < end; done++) {
            const wf_face *face = &mesh->faces[work->doubted.items[done]];
            for (uint32_t i = face->first; i < face->first + face->count; i++)
                if (mesh->corners[i].twin != WF_NONE && !doubt(work, mesh->corners[mesh->corners[i].twin].face))
                    return WF_NO_MEMORY;
        }
    return WF_OK;
}

static wf_status find_guide(const request *r)
{
    workspace *work = r->work;
    WF_TRY(carve_doubted(r, WF_REST_WITHOUT_RADIUS));
    const wf_corridor_def def = {{r->ends[0], r->ends[1]}, GUIDE_POINTS, r->least_weight, work->cells.radius};
    return wf_find_corridor(&work->sampling, &work->cells, &def, &work->guide);
}

/* A guide may pass an open vertex on the wrong hand, so the faces round those are chosen too. */
static void choose_with_fans(wf_cells *cells, uint32_t face)
{
    const wf_navmesh *mesh = cells->mesh;
    wf_cells_choose(cells, face);
    for (uint32_t i = mesh->faces[face].first; i < mesh->faces[face].first + mesh->faces[face].count; i++)
        if (wf_wall_at(mesh, i) == WF_NONE)
            for (uint32_t at = wf_corner_clockwise(mesh, i); at != i; at = wf_corner_clockwise(mesh, at))
                wf_cells_choose(cells, mesh->corners[at].face);
}

static wf_status follow_guide(const request *r)
{
    WF_TRY(carve_doubted(r, WF_REST_LEFT_OUT));
    for (size_t i = 0; i < r->work->guide.count; i++)
        choose_with_fans(&r->work->cells, r->work->guide.items[i].face);
    return cross_near_corridor(r);
}

/* Carving is dear, so a guide is sought over whole faces, and only its own are carved. A guide may lead through a gap
 * that proves too narrow; the faces there are then carved for the next guide too. In the end all are. */
static wf_status cross_with_radius(const request *r)
{
    const bool exact = r->walk->walker.exact;
    r->work->doubted.count = 0;
    for (uint32_t guides = 0; guides < MOST_GUIDES; guides++) {
        WF_TRY(find_guide(r));
        if (exact)
            break;
        const wf_status status = follow_guide(r);
        if (status != WF_NO_ROUTE)
            return status;
        WF_TRY(doubt_dead_end(r, 2 + guides / 2));
    }
    WF_TRY(wf_cells_reset(&r->work->cells, &r->barring, r->radius));
    return exact ? cross_all_cells(r) : cross_near_corridor(r);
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
    cells->lookout = walk->walker.lookout;
    WF_TRY(wf_cells_reset(cells, &r->barring, r->radius));
    for (int end = 0; end < 2 && (cells->radius > 0 || r->barring.count > 0); end++)
        WF_TRY(wf_step_clear(&r->work->stepping, cells, &r->ends[end]));
    if (r->barring.count > 0)
        WF_TRY(wf_look_for_pocket(&r->work->pocket, cells, r->ends));
    return cells->radius > 0 ? cross_with_radius(r) : cross_all_cells(r);
}

static wf_status search(const wf_navmesh *mesh, wf_ground_scratch *scratch, wf_walk *walk)
{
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
        .first_point = walk->points->count,
        .barring = {mesh, walk->walker.barriers, walk->walker.barrier_count, {from, to}, NULL},
        .radius = fmax(walk->walker.radius - mesh->ground.free_radius, 0),
        .ends = {{from, walk->from.piece}, {to, walk->to.piece}},
    };
    const wf_status status = find_walk(&r);
    if (status != WF_OK)
        walk->points->count = r.first_point;
    return status;
}

wf_status wf_navmesh_search(const wf_ground *ground, wf_ground_scratch *scratch, wf_walk *walk)
{
    const wf_navmesh *mesh;
    WF_TRY(wf_navmesh_fit(ground, scratch, &walk->walker, &mesh));
    const wf_spot from = walk->from, to = walk->to;
    const bool seated = wf_navmesh_reseat(mesh, &walk->from) && wf_navmesh_reseat(mesh, &walk->to);
    const wf_status status = seated ? search(mesh, scratch, walk) : WF_NO_ROUTE;
    walk->from = from;
    walk->to = to;
    return status;
}
