/* The reachable floor nearest to a point. It is sought on the cells where the walker fits: first anywhere in the
 * entries' areas, which is quick, and if no walk leads there, by a flood from the entries. */
#include "core/error.h"
#include "navmesh/exact/ends.h"
#include "navmesh/kind.h"

enum { MOST_TIES = 4, MOST_FAILED_WALKS = 8 };

typedef struct candidate {
    wf_spot spot;
    const wf_spot *entry; /* from which it may be reached */
} candidate;

typedef struct seeker {
    const wf_navmesh *mesh;
    wf_ground_scratch *scratch;
    const wf_walker *walker;
    const wf_spots *entries;
    wf_point target;              /* in ground axes */
    const wf_spot **area_entries; /* for each area, one of its entries or NULL */
    wf_cells cells;
    wf_stepping stepping;
    WF_ARRAY(candidate) candidates;
    wf_queue queue; /* of candidates, by distance */
    wf_bytes flooded;
    wf_ids stack;
    wf_points points;
} seeker;

static double distance_to(const seeker *seek, const wf_spot *spot)
{
    return wf_point_distance(wf_to_ground_axes(spot->at, seek->mesh->ground.up), seek->target);
}

static bool is_barred(const seeker *seek, const wf_spot *spot)
{
    for (size_t i = 0; i < seek->walker->barrier_count; i++)
        if (wf_barrier_holds(&seek->walker->barriers[i], wf_to_ground_axes(spot->at, seek->mesh->ground.up)))
            return true;
    return false;
}

static void offer(seeker *seek, wf_spot spot, const wf_spot *entry)
{
    seek->cells.failed |= !wf_array_push(&seek->candidates, (candidate){spot, entry}) ||
                          !wf_queue_push(&seek->queue, distance_to(seek, &spot), (uint32_t)seek->candidates.count - 1);
}

static void offer_cell(seeker *seek, uint32_t cell, const wf_spot *entry)
{
    const wf_xy at = wf_cell_nearest(&seek->cells, cell, (wf_xy){seek->target.x, seek->target.y});
    offer(seek, wf_face_spot(seek->mesh, seek->cells.cells.items[cell].face, at), entry);
}

/* Staying put is always possible, even too near a wall. */
static void offer_entries(seeker *seek)
{
    seek->candidates.count = seek->queue.count = 0;
    for (size_t i = 0; i < seek->entries->count; i++) {
        const wf_spot *entry = &seek->entries->items[i];
        if (is_barred(seek, entry))
            continue;
        offer(seek, *entry, entry);
        if (!seek->area_entries[entry->area])
            seek->area_entries[entry->area] = entry;
    }
}

static double offer_face(void *context, uint32_t face)
{
    seeker *seek = context;
    if (!wf_cells_go_on(&seek->cells, 0))
        return 0;
    const wf_spot *entry = seek->area_entries[seek->mesh->faces[face].area];
    const wf_span span = entry ? wf_cells_of_face(&seek->cells, face) : (wf_span){0, 0};
    for (uint32_t cell = span.first; cell < span.end; cell++)
        offer_cell(seek, cell, entry);
    const double reach = seek->queue.items[0].key + seek->mesh->slack;
    return reach * reach;
}

static void wet(seeker *seek, uint32_t cell)
{
    while (seek->flooded.count <= cell && !seek->cells.failed)
        seek->cells.failed |= !wf_array_push(&seek->flooded, false);
    if (seek->cells.failed || seek->flooded.items[cell])
        return;
    seek->flooded.items[cell] = true;
    seek->cells.failed |= !wf_array_push(&seek->stack, cell);
}

static wf_status flood_from(seeker *seek, const wf_spot *entry)
{
    wf_cells *cells = &seek->cells;
    wf_bend start = {wf_plan_view(seek->mesh, entry->at), entry->piece};
    const wf_status status = is_barred(seek, entry) ? WF_NO_ROUTE : wf_step_clear(&seek->stepping, cells, &start);
    const uint32_t first = status == WF_OK ? wf_cells_find(cells, start) : WF_NONE;
    if (first != WF_NONE)
        wet(seek, first);
    while (seek->stack.count > 0 && wf_cells_go_on(cells, 0)) {
        const uint32_t cell = seek->stack.items[--seek->stack.count];
        const wf_cell own = cells->cells.items[cell];
        offer_cell(seek, cell, entry);
        for (uint32_t edge = own.first; edge < own.first + own.count; edge++)
            if (wf_cells_twin(cells, edge) != WF_NONE)
                wet(seek, cells->edges.items[edge].beyond);
    }
    return cells->failed ? WF_NO_MEMORY : WF_OK;
}

static bool is_hindered(const seeker *seek)
{
    return seek->walker->radius > seek->mesh->ground.free_radius || seek->walker->barrier_count > 0;
}

static wf_status try_walk(seeker *seek, const candidate *goal)
{
    if (!is_hindered(seek))
        return WF_OK;
    wf_walk walk = {.from = *goal->entry,
                    .to = goal->spot,
                    .shape = WF_PATH_ENDS,
                    .points = &seek->points,
                    .walker = *seek->walker};
    walk.walker.exact = false;
    walk.walker.reweight_count = 0; /* the mesh has them already */
    seek->points.count = 0;
    return wf_navmesh_search(&seek->mesh->ground, seek->scratch, &walk);
}

/* Appends the nearest candidates that a walk really reaches. After `patience` that none does, only entries are tried,
 * or with no patience at all, nothing is. */
static wf_status take_nearest(seeker *seek, int patience, wf_spots *spots)
{
    const size_t first = spots->count;
    const double slack = seek->mesh->slack;
    double limit = INFINITY;
    for (int failures = 0;
         seek->queue.count > 0 && seek->queue.items[0].key <= limit && spots->count < first + MOST_TIES;) {
        const wf_queued next = wf_queue_pop(&seek->queue);
        const candidate *goal = &seek->candidates.items[next.item];
        bool wanted = failures <= patience || wf_same_point(goal->spot.at, goal->entry->at);
        for (size_t i = first; i < spots->count; i++)
            wanted = wanted && (spots->items[i].area != goal->spot.area ||
                                wf_point_distance(spots->items[i].at, goal->spot.at) > slack);
        const wf_status status = wanted ? try_walk(seek, goal) : WF_NO_ROUTE;
        if (!wf_cells_go_on(&seek->cells, 0) || status == WF_NO_MEMORY ||
            (status == WF_OK && !wf_array_push(spots, goal->spot)))
            return WF_NO_MEMORY;
        failures += wanted && status != WF_OK;
        if (status == WF_OK || patience == 0)
            limit = fmin(limit, next.key + slack);
    }
    return seek->cells.failed ? WF_NO_MEMORY : WF_OK;
}

static wf_status seek_nearest(seeker *seek, wf_spots *spots)
{
    const wf_navmesh *mesh = seek->mesh;
    const size_t first = spots->count;
    offer_entries(seek);
    if (seek->queue.count == 0)
        return seek->cells.failed ? WF_NO_MEMORY : WF_OK;
    const wf_xy start = wf_plan_view(mesh, seek->candidates.items[0].spot.at);
    const wf_barring barring = {mesh, seek->walker->barriers, seek->walker->barrier_count, {start, start}, NULL};
    WF_TRY(wf_cells_reset(&seek->cells, &barring, fmax(seek->walker->radius - mesh->ground.free_radius, 0)));
    const double reach = seek->queue.items[0].key + mesh->slack;
    wf_box_tree_near(&mesh->tree, seek->target, reach * reach, offer_face, seek);
    WF_TRY(take_nearest(seek, 0, spots));
    if (spots->count > first)
        return WF_OK;
    offer_entries(seek);
    for (size_t i = 0; i < seek->entries->count; i++)
        WF_TRY(flood_from(seek, &seek->entries->items[i]));
    return take_nearest(seek, MOST_FAILED_WALKS, spots);
}

static wf_status approach(const wf_navmesh *mesh, wf_ground_scratch *scratch, const wf_walker *walker,
                          const wf_spots *entries, wf_point target, wf_spots *spots)
{
    seeker seek = {
        .mesh = mesh,
        .scratch = scratch,
        .cells.lookout = walker->lookout,
        .walker = walker,
        .entries = entries,
        .target = wf_to_ground_axes(target, mesh->ground.up),
        .area_entries = wf_allocate(const wf_spot *, mesh->ground.area_count),
    };
    const wf_status status = seek.area_entries ? seek_nearest(&seek, spots) : WF_NO_MEMORY;
    free(seek.area_entries);
    wf_cells_free(&seek.cells);
    wf_stepping_free(&seek.stepping);
    wf_array_free(&seek.candidates);
    wf_array_free(&seek.queue);
    wf_array_free(&seek.flooded);
    wf_array_free(&seek.stack);
    wf_array_free(&seek.points);
    return status;
}

wf_status wf_navmesh_approach(const wf_ground *ground, wf_ground_scratch *scratch, const wf_walker *walker,
                              const wf_spots *entries, wf_point target, wf_spots *spots)
{
    const wf_navmesh *mesh;
    WF_TRY(wf_navmesh_fit(ground, scratch, walker, &mesh));
    wf_spots seated = {0};
    if (entries->count > 0 && !wf_array_reserve(&seated, entries->count))
        return WF_NO_MEMORY;
    for (size_t i = 0; i < entries->count; i++) {
        seated.items[seated.count] = entries->items[i];
        seated.count += wf_navmesh_reseat(mesh, &seated.items[seated.count]);
    }
    const size_t first = spots->count;
    const wf_status status = approach(mesh, scratch, walker, &seated, target, spots);
    for (size_t i = first; i < spots->count; i++)
        spots->items[i].area = ((const wf_navmesh *)ground)->faces[spots->items[i].piece].area;
    wf_array_free(&seated);
    return status;
}
